// Two releases or two periods, side by side.
import { html } from '../../viewer/ui/dom.js';
import { grouped } from '../../viewer/ui/format.js';
import { apiFilterOf, changed, currentAddress, transactionAddress } from '../address.js';
import { ask } from '../api.js';
import { isoTime, relativeChange } from '../format.js';
import { outcomeMenu, placeMenus, releaseMenu } from '../parts/filters.js';
import { changeTag, exampleLink, functionName } from '../parts/functions.js';
import { awaited, grid, link, notice, panel } from '../parts/panel.js';
import { failureRate, meanFee } from '../parts/summary.js';

/** @import { Child } from '../../viewer/ui/dom.js' */

const SIDES = ['base_release', 'base_from', 'base_to', 'release', 'from', 'to'];
const [FUNCTIONS_SHOWN, MOST_SHOWN] = [25, 1000];

/**
 * What came before the release or the period that the reader was looking at. With neither, the last two releases, or
 * else the two halves of the stored time.
 * @param {Visit} visit
 * @returns {Params}
 */
function usualSides(visit) {
  const { releases, first, last } = visit.store;
  const { release, from, to } = apiFilterOf(visit);
  const end = Number(to) || (last || 0) + 1;
  if (from) return { from, period: null, base_from: Math.max(0, 2 * Number(from) - end), base_to: from };
  const names = releases.map(({ name }) => name);
  const after = String(release || names[names.length - 1]);
  if (names.indexOf(after) > 0) return { base_release: names[names.indexOf(after) - 1], release: after };
  const middle = Math.ceil(((first || 0) + end - 1) / 2);
  return release ? {} : { base_to: middle, from: middle };
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {string} label
 */
function timeField(visit, name, label) {
  const given = visit.params[name];
  const input = html('input', {
    id: name,
    type: 'datetime-local',
    step: 1,
    value: /^\d{1,11}$/.test(given) ? isoTime(Number(given)) : null,
  });
  // A browser leaves out seconds that are 0, so the text differs from what it was given even with no edit.
  const seconds = (/** @type {string} */ text) => text && Date.parse(`${text}Z`) / 1000;
  function apply() {
    if (input.isConnected && seconds(input.value) !== seconds(input.defaultValue))
      location.hash = changed(visit, { [name]: seconds(input.value) });
  }
  // It changes with each digit that is typed, so it counts once the reader is done.
  input.addEventListener('blur', apply);
  input.addEventListener('keydown', ({ key }) => key === 'Enter' && apply());
  return html('label', {}, label, input);
}

/**
 * @param {Visit} visit
 * @param {string} prefix
 * @param {string} title
 */
function sidePanel(visit, prefix, title) {
  const fields = html(
    'div',
    { class: 'app-filters app-side' },
    releaseMenu(visit, `${prefix}release`),
    timeField(visit, `${prefix}from`, 'from'),
    timeField(visit, `${prefix}to`, 'to'),
  );
  return panel(`${prefix}side`, title, 'A release, a period in UTC, or both.', fields);
}

/** @type {(before: Child, after: Child) => HTMLElement} */
const pair = (before, after) => html('span', {}, html('span', { class: 'quiet' }, before, ' → '), after);

/** @param {ComparedSide} side */
const meanOf = ({ success_cpu: cpu }) => cpu && Math.round(cpu.total / cpu.count);

/** @param {number | null | undefined} number */
const figure = (number) => (typeof number === 'number' ? grouped(number) : '–');

/**
 * @param {Visit} visit
 * @param {EntryPoint} entry
 */
function transactionLink(visit, entry) {
  return html('a', { class: 'name', href: transactionAddress(visit, entry) }, entry.label);
}

/**
 * @param {number} shown
 * @param {number} total
 * @param {string | null} more The address that shows more.
 */
function pager(shown, total, more) {
  return (
    total > shown &&
    html(
      'p',
      { class: 'app-pager' },
      html('span', {}, `${grouped(shown)} of ${grouped(total)}`),
      more && link(more, 'Show more'),
    )
  );
}

/**
 * @param {Visit} visit
 * @param {Comparison} comparison
 */
function transactionTable(visit, { transactions }) {
  if (transactions.length === 0) return notice('Neither side has any calls.');
  const change = (/** @type {number | null} */ before, /** @type {number | null} */ after) =>
    before === null || after === null ? '–' : changeTag(before, after);
  return grid(
    [
      { title: 'Transaction', cell: (it) => transactionLink(visit, it) },
      { title: 'Count', figure: true, cell: ({ base, head }) => pair(grouped(base.count), grouped(head.count)) },
      { title: 'Mean CPU', figure: true, cell: ({ base, head }) => pair(figure(meanOf(base)), figure(meanOf(head))) },
      { title: 'Change', figure: true, cell: ({ base, head }) => change(meanOf(base), meanOf(head)) },
      {
        title: 'p95',
        figure: true,
        cell: ({ base, head }) => pair(figure(base.success_cpu?.p95), figure(head.success_cpu?.p95)),
      },
      {
        title: 'Failure rate',
        figure: true,
        cell: ({ base, head }) => pair(base.count ? failureRate(base) : '–', head.count ? failureRate(head) : '–'),
      },
      {
        title: 'Mean fee',
        hint: 'The resource fee, in stroops',
        figure: true,
        cell: ({ base, head }) => pair(meanFee(base), meanFee(head)),
      },
    ],
    transactions,
  );
}

/**
 * @param {Visit} visit
 * @param {Comparison['functions']} functions
 */
function functionTable(visit, functions) {
  if (functions.length === 0)
    return notice('No function differs, among the transactions that have profiles on both sides.');
  const slight = (/** @type {FunctionChange} */ { before, after }) =>
    html(
      'span',
      { class: 'quiet app-slight', title: 'Small, or within what chance would give' },
      relativeChange(before.mean, after.mean),
    );
  return grid(
    [
      { title: 'Function', cell: (it) => functionName(it.function) },
      { title: 'Transaction', cell: (it) => transactionLink(visit, it.transaction) },
      { title: 'Mean CPU', figure: true, cell: ({ before, after }) => pair(grouped(before.mean), grouped(after.mean)) },
      {
        title: 'Difference',
        figure: true,
        cell: ({ before, after }) =>
          `${after.mean < before.mean ? '−' : '+'}${grouped(Math.abs(after.mean - before.mean))}`,
      },
      {
        title: 'Change',
        figure: true,
        cell: (it) => (it.significant ? changeTag(it.before.mean, it.after.mean) : slight(it)),
      },
      {
        title: 'Examples',
        cell: (it) =>
          html(
            'span',
            {},
            exampleLink(it.before.example, it.function, 'Before'),
            ' · ',
            exampleLink(it.after.example, it.function, 'After'),
          ),
      },
    ],
    functions,
  );
}

/** @param {Visit} given */
export function comparePage(given) {
  document.title = 'Compare · soroprof';
  // `chosen` tells sides that the reader has opened up to all calls from sides that have not been set yet.
  const isChosen = ['chosen', 'base_release', 'base_from', 'base_to'].some((name) => given.params[name]);
  const sides = isChosen ? {} : usualSides(given);
  history.replaceState(null, '', changed(given, { ...sides, chosen: 'true' }));
  const visit = { ...given, params: currentAddress().params };
  const { params } = visit;
  /** @type {Promise<Comparison>} */
  const answer = ask(
    'compare',
    {
      ...Object.fromEntries([...SIDES, 'network', 'contract', 'outcome', 'call'].map((name) => [name, params[name]])),
      limit: MOST_SHOWN,
    },
    visit.signal,
  );
  return html(
    'div',
    { class: 'app-page', role: 'main' },
    html(
      'div',
      { class: 'app-filters' },
      ...placeMenus(visit),
      outcomeMenu(visit),
      params.call && link(changed(visit, { call: null }), 'Show all transactions'),
    ),
    html('div', { class: 'app-pair' }, sidePanel(visit, 'base_', 'Before'), sidePanel(visit, '', 'After')),
    panel(
      'compared-transactions',
      'Transactions',
      'CPU is of the calls that succeeded. The largest change first.',
      awaited(visit, answer, (it) =>
        html('div', {}, transactionTable(visit, it), pager(it.transactions.length, it.total_transactions, null)),
      ),
    ),
    panel(
      'compared-functions',
      'Functions',
      "Each one's own CPU instructions, in one call of its transaction.",
      awaited(visit, answer, ({ functions, total_functions: total }) => {
        const shown = params.all ? functions : functions.slice(0, FUNCTIONS_SHOWN);
        return html(
          'div',
          {},
          functionTable(visit, shown),
          pager(shown.length, total, params.all ? null : changed(visit, { all: 'true' })),
        );
      }),
    ),
  );
}

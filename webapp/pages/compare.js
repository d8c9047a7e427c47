// Two releases or two periods, side by side.
import { html } from '../../viewer/ui/dom.js';
import { grouped } from '../../viewer/ui/format.js';
import { addressOf, changed } from '../address.js';
import { ask } from '../api.js';
import { isoTime, relativeChange } from '../format.js';
import { placeMenus, releaseMenu } from '../parts/filters.js';
import { changeTag, exampleLink, functionName } from '../parts/functions.js';
import { awaited, grid, link, notice, panel } from '../parts/panel.js';
import { failureRate, meanFee } from '../parts/summary.js';

/** @import { Child } from '../../viewer/ui/dom.js' */

const SIDES = ['base_release', 'base_from', 'base_to', 'release', 'from', 'to'];
const SHOWN = 25;

/**
 * The last two releases, or else the two halves of the stored time.
 * @param {StoreInfo} store
 * @returns {Record<string, string>}
 */
function usualSides({ releases, first, last }) {
  if (releases.length > 1)
    return { base_release: releases[releases.length - 2].name, release: releases[releases.length - 1].name };
  const middle = String(Math.ceil(((first || 0) + (last || 0)) / 2));
  return { base_to: middle, from: middle };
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
  const apply = () => (location.hash = changed(visit, { [name]: input.value && Date.parse(`${input.value}Z`) / 1000 }));
  // It changes with each digit that is typed, so it counts once the reader is done.
  input.addEventListener('blur', () => input.value !== input.defaultValue && input.isConnected && apply());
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
function transactionLink({ params }, { network, call, label }) {
  return html(
    'a',
    { class: 'name', href: addressOf('transaction', { network, call, contract: params.contract }) },
    label,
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
 * @param {Comparison} comparison
 */
function functionTable(visit, { functions }) {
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
  const visit = SIDES.some((name) => given.params[name])
    ? given
    : { ...given, params: { ...given.params, ...usualSides(given.store) } };
  const { params } = visit;
  /** @type {Promise<Comparison>} */
  const answer = ask(
    'compare',
    {
      ...Object.fromEntries([...SIDES, 'network', 'contract', 'call'].map((name) => [name, params[name]])),
      limit: SHOWN,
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
      params.call && link(changed(visit, { call: null }), 'Show all transactions'),
    ),
    html('div', { class: 'app-pair' }, sidePanel(visit, 'base_', 'Before'), sidePanel(visit, '', 'After')),
    panel(
      'compared-transactions',
      'Transactions',
      'CPU is of the calls that succeeded. The largest change first.',
      awaited(visit, answer, (it) => transactionTable(visit, it)),
    ),
    panel(
      'compared-functions',
      'Functions',
      "Each one's own CPU instructions, in one call of its transaction.",
      awaited(visit, answer, (it) => functionTable(visit, it)),
    ),
  );
}

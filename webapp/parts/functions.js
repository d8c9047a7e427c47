// "Slowest Functions", "Most Regressed Functions" and "Most Improved Functions".
import { html, svg } from '../../viewer/ui/dom.js';
import { counted, grouped, pathEnd } from '../../viewer/ui/format.js';
import { meter, tag } from '../../viewer/ui/marks.js';
import { eventAddress, transactionAddress } from '../address.js';
import { ask } from '../api.js';
import { relativeChange, rounded, timeOf } from '../format.js';
import { awaited, grid, link, notice, panel } from './panel.js';

const SLOWEST_SHOWN = 10;
const SHIFTS_SHOWN = 4;

/**
 * @param {CauseKind} kind
 * @param {boolean} rose
 */
function causeInWords(kind, rose) {
  const state = `Likely: ${rose ? 'growing' : 'shrinking'} state`;
  return {
    upgrade: 'Wasm upgrade',
    protocol: 'Protocol change',
    prices: 'Price change',
    state,
    mix: 'Likely: a different mix of calls',
    unknown: 'Cause unknown',
  }[kind];
}

/** @param {TrackedFunction} func */
export function functionName({ name, kind, contract, contract_name: contractName, definition }) {
  const owner = contractName && !name.startsWith(`${contractName}::`) && `in ${contractName}`;
  const place = definition
    ? pathEnd(definition, 36)
    : kind === 'host' || kind === 'phase'
      ? `host ${kind === 'host' ? 'call' : 'work'}`
      : '';
  return html(
    'span',
    { title: contract },
    html('span', { class: 'name' }, name),
    html('span', { class: 'app-aside' }, [place, owner].filter(Boolean).join(' ')),
  );
}

/**
 * @param {number} id
 * @param {TrackedFunction} func
 * @param {string} text
 */
export function exampleLink(id, func, text) {
  return link(eventAddress(id, { search: func.name }), text);
}

/**
 * @param {number} before
 * @param {number} after
 */
export function changeTag(before, after) {
  return tag(relativeChange(before, after), after > 1.01 * before ? 'bad' : after < 0.99 * before ? 'good' : 'plain');
}

/**
 * @param {Visit} visit
 * @param {SlowFunction} func
 */
function callers(visit, { transactions, transaction_count: count }) {
  const links = transactions.map((entry) =>
    html(
      'a',
      {
        class: 'name',
        href: transactionAddress(visit, entry),
        title: `${rounded(entry.cpu)} instructions in ${counted(entry.count, 'call')}`,
      },
      entry.label,
    ),
  );
  return html(
    'span',
    { class: 'app-callers' },
    ...links,
    count > links.length && html('span', { class: 'quiet' }, `and ${grouped(count - links.length)} more`),
  );
}

/** @param {Coverage} coverage */
function coverageNote({ cpu, profiled_cpu: profiled, without_profile: calls, example, cause }) {
  return html(
    'p',
    { id: 'coverage', class: 'app-notice' },
    `This covers ${rounded(profiled)} of ${rounded(cpu)} instructions. The rest is in ${counted(calls, 'call')} with no profile`,
    example && cause ? html('span', {}, ', such as ', link(eventAddress(example), 'this one'), `: ${cause}.`) : '.',
  );
}

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
export function slowestPanel(visit, filter) {
  /** @type {Promise<{ items: SlowFunction[], coverage: Coverage }>} */
  const answer = ask('functions', { ...filter, limit: SLOWEST_SHOWN }, visit.signal);
  const table = awaited(visit, answer, ({ items }) => {
    if (items.length === 0) return notice('None of these calls has a profile.');
    return grid(
      [
        { title: 'Function', cell: functionName },
        {
          title: 'Total',
          figure: true,
          cell: ({ cpu }) =>
            html(
              'span',
              { class: 'app-share', title: grouped(cpu.total) },
              meter(cpu.total, items[0].cpu.total),
              rounded(cpu.total),
            ),
        },
        { title: 'Profiles', hint: 'The calls in which it ran', figure: true, cell: ({ cpu }) => grouped(cpu.count) },
        { title: 'p50', figure: true, cell: ({ cpu }) => grouped(cpu.p50) },
        { title: 'p95', figure: true, cell: ({ cpu }) => grouped(cpu.p95) },
        { title: 'Called in', cell: (func) => callers(visit, func) },
        { title: 'Example', cell: (func) => exampleLink(func.example, func, 'Profile') },
      ],
      items,
    );
  });
  const rest = awaited(visit, answer, ({ coverage }) => coverage.without_profile > 0 && coverageNote(coverage));
  return panel(
    'slowest',
    'Slowest Functions',
    'By their own CPU instructions, without those of what they call.',
    table,
    rest,
  );
}

/**
 * The function's mean over time, from zero, with a mark where it changed.
 * @param {FunctionShift} shift
 */
function sparkline({ means, time, before, after }) {
  const [width, height] = [120, 34];
  const [first, last] = [means[0][0], means[means.length - 1][0]];
  const most = Math.max(1, ...means.map(([, cpu]) => cpu));
  const x = (/** @type {number} */ at) => 2 + (width - 4) * Math.min(1, (at - first) / (last - first || 1));
  const points = means.map(([at, cpu]) => `${x(at)},${height - 2 - ((height - 4) * cpu) / most}`);
  return svg(
    'svg',
    { class: `app-spark ${after.mean > before.mean ? 'bad' : 'good'}`, width, height, 'aria-hidden': 'true' },
    svg('line', { class: 'app-release', x1: x(time), x2: x(time), y1: 0, y2: height }),
    svg('polyline', { points: points.join(' ') }),
  );
}

/**
 * @param {Visit} visit
 * @param {FunctionShift} shift
 */
function shiftRow(visit, shift) {
  const { function: func, transaction, before, after, cause } = shift;
  const figures = html(
    'span',
    { title: `${grouped(before.mean)} to ${grouped(after.mean)} CPU instructions a call` },
    `${rounded(before.mean)} → ${rounded(after.mean)} `,
  );
  return html(
    'li',
    {},
    html(
      'div',
      {},
      html('p', {}, functionName(func)),
      html(
        'p',
        { class: 'quiet' },
        html('a', { class: 'name', href: transactionAddress(visit, transaction) }, transaction.label),
        ` from ${timeOf(shift.time, false)}`,
      ),
    ),
    sparkline(shift),
    html(
      'div',
      { class: 'app-figure' },
      html('p', {}, figures, changeTag(before.mean, after.mean)),
      html('p', {}, exampleLink(before.example, func, 'Before'), ' · ', exampleLink(after.example, func, 'After')),
    ),
    html('p', { class: 'app-cause' }, tag(causeInWords(cause.kind, after.mean > before.mean), 'plain'), cause.evidence),
  );
}

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
export function trendPanels(visit, filter) {
  /** @type {Promise<Trends>} */
  const answer = ask('trends', { ...filter, limit: SHIFTS_SHOWN }, visit.signal);
  /** @type {(name: 'regressed' | 'improved', title: string) => HTMLElement} */
  const trendPanel = (name, title) => {
    const list = awaited(visit, answer, ({ [name]: shifts }) => {
      if (shifts.length === 0) return notice(`No function has ${name} in these calls.`);
      return html('ul', { class: 'app-shifts' }, ...shifts.map((shift) => shiftRow(visit, shift)));
    });
    return panel(name, title, 'Mean CPU a call.', list);
  };
  return html(
    'div',
    { class: 'app-pair' },
    trendPanel('regressed', 'Most Regressed Functions'),
    trendPanel('improved', 'Most Improved Functions'),
  );
}

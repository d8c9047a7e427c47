// The panel beside every view: all that is known of the selection, or with none an overview.
import { typeCosts } from '../model/charges.js';
import { sumOver } from '../model/profile.js';
import { button, html, setChildren } from '../ui/dom.js';
import { capitalized, grouped } from '../ui/format.js';
import { swatch } from '../ui/marks.js';
import { kindOf } from '../views/box_looks.js';
import { suspicionTag } from '../views/calls.js';
import { meaningOf } from '../views/cost_types.js';
import { SELF_AND_TOTAL } from '../views/listings.js';
import { change, feeOf, framesOf, hostCallsOn } from '../views/storage.js';
import { hasCode } from '../views/tabs.js';
import {
  byCostType,
  byFunction,
  byGroup,
  byLine,
  callersAndCallees,
  chargedWith,
  costliestPath,
} from './breakdowns.js';
import { facts, section, withShare } from './sections.js';

/** @import { Selected } from '../model/selection.js' */
/** @import { Session } from '../session.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * @param {Session} session
 * @param {number[]} nodes Those of the thing itself.
 * @param {number[]} own Those whose own cost counts as its own.
 * @param {number[]} [within] Those that its total is made of, if not all beneath it.
 */
function costFacts(session, nodes, own, within) {
  const { profile, metric, whole, data } = session;
  /** @param {Metric} each */
  const total = (each) =>
    withShare(within ? sumOver(within, each.values) : profile.totalOf(nodes, each), profile.whole(each));
  const others = [profile.metric('cpu'), profile.metric('memory')].filter(
    (each) => each !== metric && profile.whole(each) > 0,
  );
  const skipped = (sumOver(own, profile.nodes.billed) - sumOver(own, profile.nodes.executed)) * data.cpuPerFuel;
  return /** @type {[string, Child][]} */ ([
    [capitalized(metric.label), total(metric)],
    ['of which its own', withShare(sumOver(own, metric.values), whole)],
    ...others.map((each) => [capitalized(each.label), total(each)]),
    ['CPU billed, not run', skipped > 0 && withShare(skipped, data.report.cost.cpu)],
  ]);
}

/** @param {number} count */
function callCount(count) {
  return /** @type {[string, Child]} */ ([
    'Calls',
    count > 0 && html('span', {}, grouped(count), html('span', { class: 'share' })),
  ]);
}

/** @param {Child[]} children */
function prose(...children) {
  return html('p', { class: 'prose' }, ...children);
}

/** @type {Record<string, (session: Session, selected: Selected) => Child[]>} */
const bodies = {
  frame(session, { box, nodes }) {
    const { tree, profile, metric } = session;
    if (!box) return [];
    return [
      facts([...costFacts(session, nodes, nodes, tree.nodesWithin([box])), callCount(box.calls)]),
      byLine(session, 'Its total, by line', profile.outermost(nodes), profile.totals(metric)),
      byCostType(session, nodes),
    ];
  },
  function(session, { func, nodes: everywhere }) {
    const { tree, profile, metric } = session;
    if (!func) return [];
    const nodes = everywhere.filter((node) => tree.boxOf[node]);
    // In a reshaped tree a function owns the cost of what was hidden beneath it.
    const own = profile.nodesWhere((node) => tree.boxOf[node]?.func === func || tree.boxOf[node]?.call.func === func);
    return [
      facts([
        ...costFacts(session, nodes, own, tree.nodesWithin(tree.boxes.filter((box) => box.func === func))),
        callCount(sumOver(nodes, profile.nodes.calls)),
      ]),
      ...callersAndCallees(session, func),
      byLine(session, 'Its total, by line', profile.outermost(nodes), profile.totals(metric)),
      byCostType(session, own),
    ];
  },
  call(session, { id }) {
    const { data, profile } = session;
    const span = data.spans[id];
    const line = profile.calledFrom(span.node);
    const value = (/** @type {string} */ text) => html('code', { class: 'value' }, text);
    return [
      span.suspicion && prose(suspicionTag(span), span.suspicion.reason),
      facts([
        ['CPU instructions', withShare(span.end - span.start, data.report.cost.cpu)],
        ['Began after', withShare(span.start, data.report.cost.cpu)],
        ['Called from', line && html('code', {}, line)],
      ]),
      section('Arguments', ...span.arguments.map(value)),
      section(span.ok ? 'Result' : 'Error', span.result && value(span.result)),
      costliestPath(session, span.node),
    ];
  },
  line(session, { id, nodes }) {
    const line = session.lines.lineOf[id];
    if (!line) return [];
    const text = line.file.text?.[line.number - 1];
    // These have the names that the gutter and the list of the costliest lines give them.
    const [[, total], [, self], ...others] = costFacts(session, nodes, line.charged);
    return [
      text && html('code', { class: 'value' }, text.trim()),
      facts([[`Total ${session.metric.label}`, total], ['of which self', self], ...others]),
      html('p', { class: 'more' }, SELF_AND_TOTAL),
      byFunction(session, line.charged),
      byCostType(session, line.charged),
    ];
  },
  type(session, { id, title }) {
    const { cost } = session.data.report;
    const { count = 0, cpu = 0, memory = 0 } = typeCosts(session.profile).find(({ type }) => type === id) || {};
    return [
      prose(meaningOf(title)),
      facts([
        ['CPU instructions', withShare(cpu, cost.cpu)],
        ['Bytes of memory', withShare(memory, cost.memory)],
        ['Count', callCount(count)[1]],
      ]),
      chargedWith(session, id),
    ];
  },
  group(session, { nodes }) {
    const { metric, whole } = session;
    return [
      facts([[`Its own ${metric.label}`, withShare(sumOver(nodes, metric.values), whole)]]),
      byFunction(session, nodes),
      byLine(session, 'Its own cost, by line', nodes, metric.values),
    ];
  },
  key(session, { id }) {
    const { profile, metric, data } = session;
    const use = (data.report.storage || [])[id];
    const nodes = hostCallsOn(session, use);
    return [
      use.contract && html('p', { class: 'code' }, use.contract),
      !use.used && prose('It is in the footprint, and the call never used it.'),
      facts([
        [
          `${capitalized(metric.label)} in host calls`,
          nodes.length > 0 && withShare(profile.totalOf(nodes, metric), session.whole),
        ],
        ['CPU to decode it', use.decode_cpu > 0 && withShare(use.decode_cpu, data.report.cost.cpu)],
      ]),
      facts([
        ['Declared', use.writable ? 'read and write' : 'read only'],
        ['Reads', use.reads !== null && grouped(use.reads)],
        ['Writes', use.writes !== null && grouped(use.writes)],
        ['Bytes', change(data.report, use.size_before, use.size_after)],
        [
          'Lives until ledger',
          change(data.report, use.live_until_before, use.live_until_after ?? use.live_until_before),
        ],
        ['Fee, in stroops', grouped(feeOf(use))],
        ['of which rent', use.rent > 0 && grouped(use.rent)],
      ]),
      byLine(session, 'Its host calls, by line', profile.outermost(nodes), profile.totals(metric)),
      byFunction(session, framesOf(session, use)),
    ];
  },
  advice(session, { id, nodes }) {
    const { profile, metric, data, state } = session;
    const advice = (data.report.advice || [])[id];
    const words = [
      prose(html('b', {}, advice.saving)),
      prose(advice.finding),
      prose(html('b', {}, 'Change: '), advice.change),
      ...(advice.gives_up ? [prose(html('b', {}, 'Gives up: '), advice.gives_up)] : []),
    ];
    return [
      ...(state.view === 'advice' ? [] : words),
      byLine(session, 'Its frames’ total, by line', profile.outermost(nodes), profile.totals(metric)),
      byFunction(session, nodes),
    ];
  },
};

/**
 * @param {Session} session
 * @param {Selected} selected
 */
function heading(session, { title, func, nodes }) {
  const { state, profile } = session;
  /** @param {number} node */
  const isInCode = (node) =>
    profile.nodes.charged[node] !== 0 ||
    [node, profile.nodes.parent[node]].some((it) => profile.funcOf(it).kind === 'wasm');
  const showsCode = hasCode(session.data) && (Boolean(func?.wasm) || nodes.some(isInCode));
  const reshapes = func && func.id !== 0 && func.id !== state.focus;
  return [
    button({ class: 'close', 'aria-label': 'Deselect', title: 'Deselect (Escape)' }, () => session.select(''), '×'),
    html('h2', { class: func ? 'code' : '' }, func && swatch(func.color), title),
    func && html('p', {}, kindOf(session, func)),
    func?.definition && html('p', { class: 'code' }, func.definition),
    func?.contract && html('p', { class: 'code' }, func.contract),
    nodes.length > 0 &&
      html(
        'div',
        { class: 'actions' },
        button(
          { id: 'to-flamegraph', title: 'Open the flamegraph here (g)' },
          () => session.showFlamegraph(),
          'Flamegraph',
        ),
        showsCode && button({ id: 'to-source', title: 'Open its code (s)' }, () => session.showSource(), 'Source'),
        reshapes &&
          button({ id: 'focus', title: 'Keep only what this function does (f)' }, () => session.focusOn(func), 'Focus'),
        reshapes &&
          button({ id: 'hide', title: 'Give its own cost to its callers (h)' }, () => session.hide(func), 'Hide'),
      ),
  ];
}

/** @param {Session} session */
function overview(session) {
  const { metric, whole } = session;
  if (session.data.report.fidelity === 'incomplete')
    return [
      html('h2', {}, 'Not replayed'),
      prose("These are the chain's totals. A breakdown needs the entries that are missing."),
    ];
  const all = [...metric.values.keys()];
  // Where most code has no lines, the costliest of the few that do would mislead.
  const hasLines =
    sumOver(
      all.filter((node) => session.profile.nodes.charged[node] !== 0),
      metric.values,
    ) >
    whole / 3;
  return [
    html('h2', {}, `${grouped(whole)} ${metric.label}`),
    byGroup(session),
    hasLines ? byLine(session, 'Costliest lines, by self', all, metric.values) : byFunction(session, all),
  ];
}

export class Details {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.element = html('aside', { id: 'details', 'aria-label': 'Details' });
    /** Tells a screen reader where the keys have moved to in a chart. */
    this.spoken = html('p', { class: 'spoken', 'aria-live': 'polite' });
  }

  draw() {
    const { session } = this;
    const { selected, metric, state } = session;
    session.cached('details', [selected, metric, state.view === 'advice'], () => {
      setChildren(
        this.element,
        ...(selected
          ? [...heading(session, selected), ...bodies[selected.kind](session, selected)]
          : overview(session)),
      );
      this.element.scrollTop = 0;
      setChildren(this.spoken, selected?.box && `${selected.title}, ${grouped(selected.box.total)} ${metric.label}`);
    });
  }
}

// The ways to split a cost, as sections of the details panel. Each row selects what it names.
import { chargedIn, forEachCharge, typeCosts } from '../model/charges.js';
import { neighbours } from '../model/functions.js';
import { lineLabel } from '../model/lines.js';
import { html } from '../ui/dom.js';
import { counted, pathEnd } from '../ui/format.js';
import { entryButton, ranking, section, sumsBy } from './sections.js';

/** @import { Func } from '../model/profile.js' */
/** @import { Session } from '../session.js' */

const FEW = 5;

/**
 * @param {Session} session
 * @param {string} title
 * @param {Iterable<[Func, number]>} values
 * @param {number} [whole]
 */
function funcSection(session, title, values, whole = session.whole) {
  const { profile } = session;
  /** @param {Func} func */
  const describe = (func) => {
    const isShared = profile.funcs.some(({ name, contract }) => name === func.name && contract !== func.contract);
    const owner = isShared && func.contract ? `${profile.contractName(func.contract)} · ` : '';
    return { label: owner + func.name, color: func.color, go: () => session.select(`function-${func.id}`) };
  };
  return section(title, ...ranking(values, 8, whole, describe));
}

/** @param {Session} session */
export function byGroup(session) {
  const { profile, metric, data, whole } = session;
  const sums = sumsBy(
    metric.values.keys(),
    (node) => profile.funcOf(node).swatch,
    (node) => metric.values[node],
  );
  const describe = (/** @type {number} */ index) => {
    const { label, contract, color } = data.legend[index];
    return { label: contract ? `${label} contract` : label, color, go: () => session.select(`group-${index}`) };
  };
  return section('By kind of work', ...ranking(sums, 8, whole, describe));
}

/**
 * @param {Session} session
 * @param {number[]} nodes
 */
export function byFunction(session, nodes) {
  const { profile, metric } = session;
  return funcSection(
    session,
    'Costliest functions, by self',
    sumsBy(
      nodes,
      (node) => profile.funcOf(node),
      (node) => metric.values[node],
    ),
  );
}

/**
 * @param {Session} session
 * @param {string} title
 * @param {number[]} nodes
 * @param {ArrayLike<number>} values
 */
export function byLine(session, title, nodes, values) {
  const sums = sumsBy(
    nodes,
    (node) => session.lines.lineOf[node],
    (node) => values[node],
  );
  const entries = ranking(sums, FEW, session.whole, (line) => ({
    label: pathEnd(lineLabel(line)),
    detail: line.file.text?.[line.number - 1]?.trim(),
    go: () => session.showSource(`line-${line.nodes[0]}`),
  }));
  return section(title, ...entries);
}

/**
 * @param {Session} session
 * @param {number[]} nodes
 */
export function byCostType(session, nodes) {
  const { profile, data } = session;
  const unit = chargedIn(session.metric);
  const values = typeCosts(profile, nodes).map((cost) => /** @type {[number, number]} */ ([cost.type, cost[unit]]));
  const entries = ranking(values, FEW, data.report.cost[unit], (type) => ({
    label: data.costTypes[type],
    go: () => session.select(`type-${type}`),
  }));
  return section(`Its own ${unit === 'cpu' ? 'CPU' : 'memory'}, by cost type`, ...entries);
}

/**
 * @param {Session} session
 * @param {number} type
 */
export function chargedWith(session, type) {
  const { profile, data } = session;
  const unit = chargedIn(session.metric);
  /** @type {Map<Func, number>} */
  const sums = new Map();
  forEachCharge(profile, (node, charge) => {
    if (charge.type === type) sums.set(profile.funcOf(node), (sums.get(profile.funcOf(node)) || 0) + charge[unit]);
  });
  return funcSection(session, `Its ${unit === 'cpu' ? 'CPU' : 'memory'}, by function`, sums, data.report.cost[unit]);
}

/**
 * @param {Session} session
 * @param {Func} func
 */
export function callersAndCallees(session, func) {
  const { callers, callees } = neighbours(session.tree, func);
  return [funcSection(session, 'Callers', callers), funcSection(session, 'Callees', callees)];
}

/**
 * The tree keeps one node for all the calls on a path, so this is theirs together.
 * @param {Session} session
 * @param {number} node
 */
export function costliestPath(session, node) {
  const { profile, metric } = session;
  const totals = profile.totals(metric);
  const { calls } = profile.nodes;
  if (totals[node] === 0) return false;
  const steps = profile.costliestPath(node, metric).map((step) => {
    const { name, color } = profile.funcOf(step);
    const line = profile.lineOf(step) || profile.calledFrom(step);
    return entryButton(
      {
        label: name,
        detail: pathEnd(line),
        color,
        value: totals[step],
        go: () => session.showFlamegraph(`frame-${step}`),
      },
      totals[node],
    );
  });
  const basis = calls[node] > 1 ? `the ${counted(calls[node], 'call')} made from here, together` : 'this call';
  return section(
    'Costliest code path',
    html('p', { class: 'more' }, `Shares of the ${metric.label} of ${basis}.`),
    html('div', { class: 'path' }, ...steps),
  );
}

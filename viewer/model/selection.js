// Whatever is selected, in whichever view, comes down to a set of nodes, which every other view can show.
import { forEachCharge } from './charges.js';
import { lineLabel } from './lines.js';

/** @import { Session } from '../session.js' */
/** @import { Func } from './profile.js' */
/** @import { Box } from './tree.js' */

/**
 * @typedef {object} Found
 * @property {string} title
 * @property {number[]} nodes
 * @property {Func} [func]
 * @property {Box} [box]
 */

/** @typedef {Found & { kind: string, id: number, has: Set<number> }} Selected */

/** @type {Record<string, (session: Session, id: number, text: string) => Found | null | undefined>} */
const finders = {
  frame({ tree }, _, address) {
    const box = tree.find(address);
    return { title: box.func.name, func: box.func, box, nodes: tree.nodesOf(box) };
  },
  function({ profile }, id) {
    const func = profile.funcs[id];
    const column = func?.kind === 'key' ? profile.nodes.key : profile.nodes.func;
    return func && { title: func.name, func, nodes: profile.nodesWhere((node) => column[node] === id) };
  },
  call({ profile }, id) {
    const span = profile.data.spans[id];
    return span && { title: profile.funcOf(span.node).name, func: profile.funcOf(span.node), nodes: [span.node] };
  },
  line({ lines }, node) {
    const line = lines.lineOf[node];
    return line && { title: lineLabel(line), nodes: line.nodes };
  },
  type({ profile }, id) {
    /** @type {Set<number>} */
    const nodes = new Set();
    forEachCharge(profile, (node, { type }) => type === id && nodes.add(node));
    return nodes.size === 0 ? null : { title: profile.data.costTypes[id], nodes: [...nodes] };
  },
  group({ profile }, id) {
    const swatch = profile.data.legend[id];
    return swatch && { title: swatch.label, nodes: profile.nodesWhere((node) => profile.funcOf(node).swatch === id) };
  },
  key({ profile }, id) {
    const use = profile.data.report.storage?.[id];
    return use && { title: use.key, nodes: use.nodes };
  },
  advice({ profile }, id) {
    const advice = profile.data.report.advice?.[id];
    return advice && { title: advice.title, nodes: advice.nodes };
  },
};

/**
 * @param {Session} session
 * @param {string} name A kind and an id: "function-12".
 * @returns {Selected | null} Null if it names nothing.
 */
export function resolveSelection(session, name) {
  const [kind, text = ''] = name.split('-');
  const id = parseInt(text, 10);
  const found = Object.keys(finders).includes(kind) ? finders[kind](session, id, text) : null;
  return found ? { ...found, kind, id, has: new Set(found.nodes) } : null;
}

/**
 * The node whose line stands for a selection: the first line of one of the author's functions, and for anything else
 * the line that most of it is charged to.
 * @param {Session} session
 * @param {Selected} selected
 * @returns {number} 0 if it has none.
 */
export function nodeWithLine({ profile, metric }, { nodes, func }) {
  const { line, charged } = profile.nodes;
  const own = func ? nodes.filter((node) => charged[node] === node) : [];
  if (own.length > 0) return own.reduce((first, node) => (line[node] < line[first] ? node : first));
  // A contract's own frame is charged to no line, so the line that called it stands for it.
  const lineOf = (/** @type {number} */ node) => charged[node] || charged[profile.nodes.parent[node]] || 0;
  const costOf = (/** @type {number} */ node) => profile.totalOf([node], metric);
  const placed = nodes.filter(lineOf);
  return placed.length === 0 ? 0 : lineOf(placed.reduce((most, node) => (costOf(node) > costOf(most) ? node : most)));
}

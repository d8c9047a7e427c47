// The call in the order in which it ran. Samples say what was running; spans add the exact edges of calls.

/** @import { Box, Tree } from './tree.js' */

/** @typedef {{ box: Box, start: number, end: number }} Slice */
/** @typedef {{ cpu: number, node: number }} Moment `node` ran up to `cpu`. */

/** @param {PageData} data */
function spanEdges({ spans, nodes }) {
  /** @type {Moment[]} */
  const edges = [];
  /** @type {number[]} */
  const open = [];
  /** @param {number} parent */
  const closeTo = (parent) => {
    while (open.length > 0 && open[open.length - 1] !== parent) {
      const { end, node } = spans[/** @type {number} */ (open.pop())];
      edges.push({ cpu: end, node });
    }
  };
  spans.forEach(({ parent, start, node }, index) => {
    closeTo(parent);
    edges.push({ cpu: start, node: nodes.parent[node] });
    open.push(index);
  });
  closeTo(-1);
  return edges;
}

/** @param {PageData} data */
function moments(data) {
  const samples = data.timeline.cpu.map((cpu, index) => ({ cpu, node: data.timeline.node[index] }));
  // The sort is stable, so a sample comes before an edge at the same place.
  return [...samples, ...spanEdges(data), { cpu: data.report.cost.cpu, node: 0 }].sort((a, b) => a.cpu - b.cpu);
}

/**
 * In the order in which they begin, so a slice comes before those inside it.
 * @param {Tree} tree
 */
export function slicesOf(tree) {
  /** @type {Slice[]} */
  const slices = [];
  /** @type {Slice[]} By depth. */
  const open = [];
  let start = 0;
  for (const { cpu, node } of moments(tree.profile.data)) {
    const entered = [];
    let box = tree.boxOf[node];
    for (; box && open[box.depth]?.box !== box; box = box.parent) entered.push(box);
    open.length = box ? box.depth + 1 : 0;
    if (cpu === start) continue;
    for (const each of entered.reverse()) {
      open.push({ box: each, start, end: cpu });
      slices.push(open[each.depth]);
    }
    for (const slice of open) slice.end = cpu;
    start = cpu;
  }
  return slices;
}

// Costs by function, whatever the path that led to it. A storage key's cost is its host call's own.

/** @import { Func } from './profile.js' */
/** @import { Box, Tree } from './tree.js' */

/**
 * @typedef {object} FunctionCost
 * @property {Func} func
 * @property {number} self
 * @property {number} total Recursion is counted once.
 * @property {number} calls
 */

/**
 * Calls `enter` on each box before its children, and `leave` after them, without recursing.
 * @param {Tree} tree
 * @param {(box: Box) => void} enter
 * @param {(box: Box) => void} leave
 */
function depthFirst(tree, enter, leave) {
  const open = [tree.root];
  const visited = [0];
  enter(tree.root);
  while (open.length > 0) {
    const box = open[open.length - 1];
    const child = box.children[visited[visited.length - 1]++];
    if (child) {
      enter(child);
      open.push(child);
      visited.push(0);
    } else {
      leave(box);
      open.pop();
      visited.pop();
    }
  }
}

/** @param {Tree} tree */
export function functionCosts(tree) {
  const { funcs } = tree.profile;
  const costs = funcs.map((func) => ({ func, self: 0, total: 0, calls: 0 }));
  const depth = new Int32Array(funcs.length);
  depthFirst(
    tree,
    (box) => {
      const cost = costs[box.call.func.id];
      cost.self += box.self;
      if (box.call !== box) return;
      cost.calls += box.calls;
      if (depth[box.func.id]++ === 0) cost.total += box.total;
    },
    (box) => {
      if (box.call === box) depth[box.func.id]--;
    },
  );
  return costs.filter((cost) => cost.total > 0);
}

/**
 * What passes between `func` and each function next to it. Recursion is counted once for each pair.
 * @param {Tree} tree
 * @param {Func} func
 */
export function neighbours(tree, func) {
  /** @param {(box: Box, parent: Box) => Func | null} otherEnd */
  const edges = (otherEnd) => {
    /** @type {Map<Func, number>} */
    const values = new Map();
    const depth = new Int32Array(tree.profile.funcs.length);
    depthFirst(
      tree,
      (box) => {
        const other = box.parent && otherEnd(box, box.parent);
        if (other && depth[other.id]++ === 0) values.set(other, (values.get(other) || 0) + box.total);
      },
      (box) => {
        const other = box.parent && otherEnd(box, box.parent);
        if (other) depth[other.id]--;
      },
    );
    return values;
  };
  return {
    callers: edges((box, parent) => (box.func === func ? parent.call.func : null)),
    callees: edges((box, parent) => (box.func.kind !== 'key' && parent.call.func === func ? box.func : null)),
  };
}

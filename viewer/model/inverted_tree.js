// A tree read from its leaves: first the functions that spent, then who called them.
// Whole, it would be as large as the tree times its depth, so boxes are made as they are asked for.
import { Box } from './tree.js';

/** @import { Func } from './profile.js' */
/** @import { Tree } from './tree.js' */

/**
 * @typedef {object} Stacks The stacks that pass through a box.
 * @property {Box[]} leaves Where each one's cost was spent.
 * @property {Box[]} reached How far towards the root each has been followed.
 */

export class InvertedTree {
  /** @param {Tree} upright */
  constructor(upright) {
    this.upright = upright;
    this.root = new Box({ ...upright.root.func, name: 'all functions, by their own cost' }, null, 0);
    this.root.total = upright.root.total;
    this.depth = upright.depth + 1;
    /** @type {Map<Box, Stacks>} */
    this.stacks = new Map([[this.root, { leaves: upright.boxes, reached: [] }]]);
    /** @type {Set<Box>} */
    this.expanded = new Set();
  }

  /** @param {Box} box */
  stacksOf(box) {
    return /** @type {Stacks} */ (this.stacks.get(box));
  }

  /** @param {Box} box */
  childrenOf(box) {
    if (this.expanded.has(box)) return box.children;
    this.expanded.add(box);
    const { leaves, reached } = this.stacksOf(box);
    /** @type {Map<Func, Stacks & { box: Box }>} */
    const children = new Map();
    leaves.forEach((leaf, index) => {
      const next = (box === this.root ? leaf : reached[index].parent)?.call;
      if (!next) return;
      let child = children.get(next.func);
      if (!child) {
        child = { box: new Box(next.func, box, next.node), leaves: [], reached: [] };
        children.set(next.func, child);
        this.stacks.set(child.box, child);
      }
      child.box.total += leaf.self;
      child.leaves.push(leaf);
      child.reached.push(next);
    });
    box.children = [...children.values()].map((child) => child.box).sort((a, b) => b.total - a.total);
    return box.children;
  }

  /** @param {Box} box */
  addressOf(box) {
    const ids = [];
    for (let at = box; at.parent; at = at.parent) ids.push(at.func.id);
    return ids.reverse().join('.');
  }

  /**
   * As much of the address as names something here.
   * @param {string} address
   */
  find(address) {
    let box = this.root;
    for (const id of address.split('.')) {
      const child = this.childrenOf(box).find(({ func }) => String(func.id) === id);
      if (!child) break;
      box = child;
    }
    return box;
  }

  /**
   * The nodes whose cost is in the total of any of `boxes`.
   * @param {Box[]} boxes
   */
  nodesWithin(boxes) {
    const { upright } = this;
    if (boxes.includes(this.root)) return upright.nodesWithin([upright.root]);
    const leaves = new Set(boxes.flatMap((box) => this.stacksOf(box).leaves));
    return upright.profile.nodesWhere((node) => leaves.has(/** @type {Box} */ (upright.boxOf[node])));
  }
}

// The profile's nodes, merged into the boxes that a flamegraph draws, in the shape that the reader asked for.

/** @import { Func, Profile } from './profile.js' */

/**
 * @typedef {object} Shape
 * @property {number} focus Only what this function does is kept. The root's, 0, keeps everything.
 * @property {number[]} hidden Functions whose cost goes to their callers.
 * @property {boolean} collapseRecursion
 * @property {boolean} collapseLibraries
 */

/** @type {Shape} */
export const WHOLE = { focus: 0, hidden: [], collapseRecursion: false, collapseLibraries: false };

/** One function on one path, whatever its lines. */
export class Box {
  /**
   * @param {Func} func
   * @param {Box | null} parent
   * @param {number} node The first that it stands for.
   */
  constructor(func, parent, node) {
    this.func = func;
    this.parent = parent;
    this.node = node;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {Box[]} */
    this.children = [];
    /** Its place among an upright tree's boxes. */
    this.id = 0;
    this.calls = 0;
    this.self = 0;
    this.total = 0;
  }

  /** The box of the call itself, when this one is only its storage key. @returns {Box} */
  get call() {
    return this.func.kind === 'key' && this.parent ? this.parent : this;
  }

  /** @param {Box} other */
  isWithin(other) {
    /** @type {Box | null} */
    let box = this;
    while (box && box !== other) box = box.parent;
    return box !== null;
  }
}

export class Tree {
  /**
   * @param {Profile} profile
   * @param {Metric} metric
   * @param {Shape} shape
   */
  constructor(profile, metric, shape) {
    this.profile = profile;
    this.metric = metric;
    this.root = new Box(profile.funcs[shape.focus], null, 0);
    /** Parents come before their children. */
    this.boxes = [this.root];
    /** @type {(Box | null)[]} By node, where its own cost went: nowhere, outside the focus. */
    this.boxOf = [];
    /** The same as ids, or -1, which are much quicker to scan. */
    this.boxIds = new Int32Array(profile.size);
    this.merge(shape);
    this.depth = 0;
    for (let index = this.boxes.length - 1; index >= 0; index--) {
      const box = this.boxes[index];
      box.total += box.self;
      if (box.parent) box.parent.total += box.total;
      if (box.total > 0) this.depth = Math.max(this.depth, box.depth);
    }
  }

  /** @param {Shape} shape */
  merge(shape) {
    const { nodes, funcs, size } = this.profile;
    const hidden = new Set(shape.hidden);
    /** @type {Map<Box, Map<Func, Box>>} Only for boxes with too many children to scan. */
    const indexes = new Map();
    /** @type {(parent: Box, func: Func, node: number) => Box} */
    const enter = (parent, func, node) => {
      const index = parent.children.length > 8 ? indexes.get(parent) : undefined;
      let box = index ? index.get(func) : parent.children.find((child) => child.func === func);
      if (!box) {
        box = new Box(func, parent, node);
        parent.children.push(box);
        box.id = this.boxes.push(box) - 1;
        if (index) index.set(func, box);
        else if (parent.children.length > 8) indexes.set(parent, new Map(parent.children.map((it) => [it.func, it])));
      }
      box.calls += nodes.calls[node];
      return box;
    };

    for (let node = 0; node < size; node++) {
      const func = funcs[nodes.func[node]];
      const key = nodes.key[node];
      let box = node === 0 ? null : this.boxOf[nodes.parent[node]];
      if (!box) {
        if (func === this.root.func || (key !== 0 && key === shape.focus)) {
          box = this.root;
          box.calls += nodes.calls[node];
        }
      } else if (!hidden.has(func.id) && !(shape.collapseLibraries && func.library)) {
        const earlier = shape.collapseRecursion ? nearest(box, func) : null;
        if (earlier) earlier.calls += nodes.calls[node];
        box = earlier || enter(box, func, node);
      }
      if (box && box.func === func && key !== 0 && !hidden.has(key)) box = enter(box, funcs[key], node);
      if (box) box.self += this.metric.values[node];
      this.boxOf.push(box);
      this.boxIds[node] = box ? box.id : -1;
    }
  }

  /** @param {Box} box */
  childrenOf(box) {
    return box.children;
  }

  /**
   * A name for the box that holds in a tree of any shape.
   * @param {Box} box
   */
  addressOf(box) {
    if (box === this.root) return '';
    return box.func.kind === 'key' ? `${box.node}k` : String(box.node);
  }

  /**
   * The root, if the address names nothing here.
   * @param {string} address
   */
  find(address) {
    const box = this.boxOf[parseInt(address, 10)] || this.root;
    return address.endsWith('k') ? box : box.call;
  }

  /**
   * The nodes whose own cost is the box's, or its keys'.
   * @param {Box} box
   */
  nodesOf(box) {
    const marked = new Uint8Array(this.boxes.length);
    for (const each of [box, ...box.children.filter((child) => child.call === box)]) marked[each.id] = 1;
    return this.nodesIn(marked);
  }

  /**
   * The nodes whose cost is in the total of any of `boxes`.
   * @param {Box[]} boxes
   */
  nodesWithin(boxes) {
    const marked = new Uint8Array(this.boxes.length);
    const open = [...boxes];
    for (let box = open.pop(); box; box = open.pop()) {
      if (marked[box.id]) continue;
      marked[box.id] = 1;
      for (const child of box.children) open.push(child);
    }
    return this.nodesIn(marked);
  }

  /** @param {Uint8Array} marked By box. */
  nodesIn(marked) {
    const found = [];
    for (let node = 0; node < this.boxIds.length; node++) {
      if (this.boxIds[node] >= 0 && marked[this.boxIds[node]]) found.push(node);
    }
    return found;
  }

  /**
   * The boxes of the functions that pass `test`, the costliest first, and their value, counted once.
   * @param {(func: Func) => boolean} test
   */
  search(test) {
    const boxes = [];
    let value = 0;
    /** @type {[Box, boolean][]} */
    const open = [[this.root, false]];
    for (let next = open.pop(); next; next = open.pop()) {
      const [box, counted] = next;
      const found = box.total > 0 && test(box.func);
      if (found) boxes.push(box);
      if (found && !counted) value += box.total;
      for (const child of box.children) open.push([child, counted || found]);
    }
    return { boxes: boxes.sort((a, b) => b.total - a.total), value };
  }
}

/**
 * @param {Box | null} box
 * @param {Func} func
 */
function nearest(box, func) {
  while (box && box.func !== func) box = box.parent;
  return box;
}

/**
 * The deepest box that holds all of `boxes`.
 * @param {Box[]} boxes
 */
export function commonAncestor(boxes) {
  return boxes.reduce((common, box) => {
    while (common.parent && !box.isWithin(common)) common = common.parent;
    return common;
  });
}

// One reader's state, what follows from it, and the moves that lead from one view to another.
import { InvertedTree } from './model/inverted_tree.js';
import { Lines } from './model/lines.js';
import { Profile } from './model/profile.js';
import { isFound, nodesOnLine, queryOf, searchTree } from './model/search.js';
import { resolveSelection } from './model/selection.js';
import { commonAncestor, Tree, WHOLE } from './model/tree.js';

/** @import { Func } from './model/profile.js' */
/** @import { Box } from './model/tree.js' */
/** @import { State } from './state.js' */

/** The views that focusing, hiding and collapsing apply to. */
const SHAPED_VIEWS = ['flamegraph', 'timeline', 'functions'];

export class Session {
  /**
   * @param {PageData} data
   * @param {State} state
   * @param {(changes: Partial<State>) => void} changed
   */
  constructor(data, state, changed) {
    this.data = data;
    this.profile = new Profile(data);
    this.state = state;
    this.changed = changed;
    /** @type {Map<string, { inputs: unknown[], value: unknown }>} */
    this.cache = new Map();
  }

  /** @param {Partial<State>} changes */
  update(changes) {
    this.state = { ...this.state, ...changes };
    this.changed(changes);
  }

  /**
   * Computes the value again only when one of its inputs is another.
   * @template T
   * @param {string} name
   * @param {unknown[]} inputs
   * @param {() => T} compute
   */
  cached(name, inputs, compute) {
    let entry = this.cache.get(name);
    if (!entry || entry.inputs.some((input, index) => input !== inputs[index])) {
      entry = { inputs, value: compute() };
      this.cache.set(name, entry);
    }
    return /** @type {T} */ (entry.value);
  }

  get metric() {
    return this.profile.metric(this.state.metric);
  }

  /** The whole call's value in the metric: every share on the page is of this. */
  get whole() {
    return this.profile.whole(this.metric);
  }

  get isShaped() {
    return SHAPED_VIEWS.includes(this.state.view);
  }

  /** @returns {Tree} */
  get tree() {
    const shape = this.isShaped ? this.state : WHOLE;
    const inputs = [this.metric, shape.focus, String(shape.hidden), shape.collapseRecursion, shape.collapseLibraries];
    return this.cached('tree', inputs, () => new Tree(this.profile, this.metric, shape));
  }

  /** @returns {Tree | InvertedTree} */
  get flameTree() {
    const { tree } = this;
    return this.state.invert ? this.cached('inverted', [tree], () => new InvertedTree(tree)) : tree;
  }

  /** @returns {Lines} */
  get lines() {
    return this.cached('lines', [], () => new Lines(this.profile));
  }

  get selected() {
    return this.cached('selected', [this.state.select, this.tree], () => resolveSelection(this, this.state.select));
  }

  get query() {
    return queryOf(this.state.search);
  }

  /**
   * Whether the search finds any of `texts`, ignoring case.
   * @param {(string | null)[]} texts
   */
  finds(...texts) {
    const { query } = this;
    return query !== '' && texts.some((text) => text !== null && isFound(text, query));
  }

  /** @returns {(func: Func) => boolean} */
  get findsFunc() {
    return this.cached('finds', [this.query], () => {
      if (this.query === '') return () => false;
      const found = this.profile.funcs.map((func) => this.finds(func.name, func.contract, func.definition));
      return (/** @type {Func} */ func) => found[func.id];
    });
  }

  /** The nodes that stand on the line that the search names, if it names one. */
  get foundOnLine() {
    return this.cached('found on line', [this.query], () => nodesOnLine(this.profile, this.query));
  }

  /** What the search finds in the tree, by name and by line. */
  get found() {
    const { tree, findsFunc } = this;
    return this.cached('found', [tree, findsFunc], () => searchTree(tree, findsFunc, this.foundOnLine));
  }

  /** @param {string} view */
  open(view) {
    this.update({ view, sort: '' });
  }

  /** @param {string} select */
  select(select) {
    this.update({ select, code: '' });
  }

  /** @param {string} [select] */
  showSource(select = this.state.select) {
    this.update({ view: 'source', select, code: '', sort: '' });
  }

  /**
   * Opens the flamegraph around the selection, in a shape and a metric that can show it.
   * @param {string} [select]
   */
  showFlamegraph(select = this.state.select) {
    this.state = { ...this.state, view: 'flamegraph', select, code: '', sort: '', invert: false };
    const nodes = this.selected?.nodes || [];
    if (nodes.some((node) => this.tree.boxOf[node]?.call.func !== this.profile.funcOf(node)))
      this.state = { ...this.state, ...WHOLE };
    if (this.profile.totalOf(nodes, this.metric) === 0) {
      const telling = this.data.metrics.find((metric) => this.profile.totalOf(nodes, metric) > 0);
      if (telling) this.state = { ...this.state, metric: telling.name };
    }
    const { tree } = this;
    const boxes = /** @type {Box[]} */ (nodes.map((node) => tree.boxOf[node]?.call).filter(Boolean));
    const drawn = boxes.filter(({ total }) => total > 0);
    const around = drawn.length > 0 ? drawn : boxes;
    this.update({
      view: 'flamegraph',
      select,
      zoom: around.length === 0 ? '' : tree.addressOf(commonAncestor(around)),
    });
  }

  /** @param {Func} func */
  focusOn(func) {
    const hidden = this.state.hidden.filter((id) => id !== func.id);
    this.update({
      view: this.isShaped ? this.state.view : 'flamegraph',
      focus: func.id,
      hidden,
      zoom: '',
      select: `function-${func.id}`,
    });
  }

  /** @param {Func} func */
  hide(func) {
    if (func.id === 0 || func.id === this.state.focus) return;
    const hidden = [...new Set([...this.state.hidden, func.id])];
    this.update({ view: this.isShaped ? this.state.view : 'flamegraph', hidden, select: '' });
  }
}

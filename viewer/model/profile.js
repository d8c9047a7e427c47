// The page's data, with names for its columns and the sums that every view needs.

/**
 * @typedef {object} Func What a frame stands for: a function, a phase, a contract call or a storage key.
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {string} contract
 * @property {string} definition
 * @property {string} wasm
 * @property {string} color
 * @property {number} swatch
 * @property {boolean} library
 */

export class Profile {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.nodes = data.nodes;
    this.size = data.nodes.parent.length;
    const { strings, name, kind, contract, definition, wasm, color, swatch, library } = data.functions;
    /** @type {Func[]} */
    this.funcs = name.map((_, id) => ({
      id,
      name: strings[name[id]],
      kind: strings[kind[id]],
      contract: strings[contract[id]],
      definition: strings[definition[id]],
      wasm: strings[wasm[id]],
      color: strings[color[id]],
      swatch: swatch[id],
      library: library[id] === 1,
    }));
    this.contractNames = new Map(data.legend.filter((it) => it.contract).map((it) => [it.contract, it.label]));
    /** @type {Map<Metric, Float64Array>} */
    this.totalsByMetric = new Map();
  }

  /**
   * CPU, if there is none of that name.
   * @param {string} name
   */
  metric(name) {
    return this.data.metrics.find((metric) => metric.name === name) || this.data.metrics[0];
  }

  /**
   * Each node's own value plus those of all beneath it.
   * @param {Metric} metric
   */
  totals(metric) {
    let totals = this.totalsByMetric.get(metric);
    if (!totals) {
      totals = new Float64Array(metric.values);
      for (let node = this.size - 1; node > 0; node--) totals[this.nodes.parent[node]] += totals[node];
      this.totalsByMetric.set(metric, totals);
    }
    return totals;
  }

  /** @param {Metric} metric */
  whole(metric) {
    return this.totals(metric)[0];
  }

  /** @param {number} node */
  funcOf(node) {
    return this.funcs[this.nodes.func[node]];
  }

  /** @param {string | null} address */
  contractName(address) {
    if (!address) return '';
    return this.contractNames.get(address) || `${address.slice(0, 4)}…${address.slice(-4)}`;
  }

  /**
   * "src/lib.rs:12", or empty.
   * @param {number} node
   */
  lineOf(node) {
    const { file, line } = this.nodes;
    return line[node] === 0 ? '' : `${this.data.files[file[node]]}:${line[node]}`;
  }

  /**
   * The author's line that made the call which `node` stands for, or empty.
   * @param {number} node
   */
  calledFrom(node) {
    return this.lineOf(this.nodes.charged[this.nodes.parent[node]]);
  }

  /** @param {(node: number) => boolean} test */
  nodesWhere(test) {
    const found = [];
    for (let node = 0; node < this.size; node++) if (test(node)) found.push(node);
    return found;
  }

  /**
   * Those of `nodes` that have none of the others above them, so that no cost is counted twice.
   * @param {number[]} nodes
   */
  outermost(nodes) {
    const { parent } = this.nodes;
    // A pass over the whole tree is wasted on the few nodes that most callers have.
    if (nodes.length < 200) {
      const chosen = new Set(nodes);
      return [...chosen].filter((node) => !this.stack(node).some((above) => above !== node && chosen.has(above)));
    }
    const covered = new Uint8Array(this.size);
    for (const node of nodes) covered[node] = 1;
    const found = covered[0] ? [0] : [];
    for (let node = 1; node < this.size; node++) {
      if (covered[parent[node]]) covered[node] = 1;
      else if (covered[node]) found.push(node);
    }
    return found;
  }

  /**
   * The value of `nodes` and of all beneath them.
   * @param {number[]} nodes
   * @param {Metric} metric
   */
  totalOf(nodes, metric) {
    return sumOver(this.outermost(nodes), this.totals(metric));
  }

  /**
   * From the root to `node`.
   * @param {number} node
   */
  stack(node) {
    const stack = [node];
    for (let at = node; at !== 0; at = this.nodes.parent[at]) stack.push(this.nodes.parent[at]);
    return stack.reverse();
  }

  /**
   * From `node` to its costliest child, and so on for as long as that costs more than its parent's own work.
   * @param {number} node
   * @param {Metric} metric
   */
  costliestPath(node, metric) {
    const totals = this.totals(metric);
    const costliest = new Int32Array(this.size);
    for (let child = node + 1; child < this.size; child++) {
      const parent = this.nodes.parent[child];
      if (costliest[parent] === 0 || totals[child] > totals[costliest[parent]]) costliest[parent] = child;
    }
    const path = [node];
    for (let at = node; costliest[at] !== 0 && totals[costliest[at]] > metric.values[at]; at = costliest[at]) {
      path.push(costliest[at]);
    }
    return path;
  }
}

/**
 * @param {number[]} indices
 * @param {ArrayLike<number>} column
 */
export function sumOver(indices, column) {
  let sum = 0;
  for (const index of indices) sum += column[index];
  return sum;
}

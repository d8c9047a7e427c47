// The profile's nodes, merged into the boxes that a flamegraph draws.

export class Model {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    /** @type {Map<string, Float64Array>} */
    this.totalsByMetric = new Map();
    /** @type {Box} */
    this.root = { label: data.frames[0].name, frame: data.frames[0], parent: null, children: [], depth: 0, nodes: [0] };
    /** @type {Box[]} Parents come before their children. */
    this.boxes = [this.root];
    this.merge();
  }

  merge() {
    const { frames, nodes } = this.data;
    /** @type {Map<Box, Map<string, Box>>} */
    const childrenByName = new Map();
    const boxOfNode = [this.root];
    for (let node = 1; node < nodes.parent.length; node++) {
      const frame = frames[nodes.frame[node]];
      let box = boxOfNode[nodes.parent[node]];
      // A host call's storage key gets a box of its own, above the call's.
      for (const label of frame.key ? [frame.name, frame.key] : [frame.name]) {
        const siblings = childrenByName.get(box) || new Map();
        childrenByName.set(box, siblings);
        const identity = `${label}\n${frame.contract}\n${frame.definition}`;
        if (!siblings.has(identity)) {
          const child = { label, frame, parent: box, children: [], depth: box.depth + 1, nodes: [] };
          siblings.set(identity, child);
          box.children.push(child);
          this.boxes.push(child);
        }
        box = siblings.get(identity);
        box.nodes.push(node);
      }
      boxOfNode.push(box);
    }
  }

  /** @param {string} name */
  metric(name) {
    return this.data.metrics.find((metric) => metric.name === name) || this.data.metrics[0];
  }

  /**
   * Each node's own value plus those of all beneath it.
   * @param {string} metric
   */
  totals(metric) {
    let totals = this.totalsByMetric.get(metric);
    if (!totals) {
      totals = Float64Array.from(this.metric(metric).values);
      const { parent } = this.data.nodes;
      for (let node = totals.length - 1; node > 0; node--) totals[parent[node]] += totals[node];
      this.totalsByMetric.set(metric, totals);
    }
    return totals;
  }

  /**
   * @param {Box} box
   * @param {ArrayLike<number>} column
   */
  sum(box, column) {
    return box.nodes.reduce((sum, node) => sum + column[node], 0);
  }

  /**
   * @param {Box} box
   * @param {string} metric
   */
  total(box, metric) {
    return this.sum(box, this.totals(metric));
  }

  /**
   * "src/lib.rs:12", or empty.
   * @param {number} node
   */
  lineOf(node) {
    const { files, nodes } = this.data;
    return nodes.line[node] === 0 ? '' : `${files[nodes.file[node]]}:${nodes.line[node]}`;
  }
}

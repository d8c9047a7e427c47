import { html, setChildren } from './dom.js';
import { grouped, percent } from './format.js';

/** @typedef {import('./model.js').Model} Model */
/** @typedef {[string, string]} Row */

/**
 * The few largest of `values`, as rows.
 * @param {Map<string, number>} values
 * @returns {Row[]}
 */
function largest(values) {
  return [...values]
    .filter(([name, value]) => name !== '' && value > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)
    .map(([name, value]) => [name, grouped(value)]);
}

/**
 * @param {Map<string, number>} values
 * @param {string} name
 * @param {number} value
 */
function add(values, name, value) {
  values.set(name, (values.get(name) || 0) + value);
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {string} metric
 * @returns {Row[]}
 */
function figures(model, box, metric) {
  const { nodes } = model.data;
  /** @param {string} name */
  const share = (name) => {
    const value = model.total(box, name);
    return `${grouped(value)} (${percent(value, model.total(model.root, name))})`;
  };
  /** @type {Row[]} */
  const rows = [
    ['CPU instructions', share('cpu')],
    ['of which its own', grouped(model.sum(box, model.metric('cpu').values))],
    ['Memory, in bytes', share('memory')],
  ];
  if (metric !== 'cpu' && metric !== 'memory') rows.push([model.metric(metric).label, share(metric)]);
  const calls = model.sum(box, nodes.calls);
  if (calls > 0) rows.push(['Calls', grouped(calls)]);
  const billed = model.sum(box, nodes.billed);
  if (billed > 0) rows.push(['Fuel billed / run', `${grouped(billed)} / ${grouped(model.sum(box, nodes.executed))}`]);
  return rows;
}

/**
 * @param {Model} model
 * @param {Box} box
 * @param {string} metric
 * @returns {[string, Row[]][]}
 */
function sections(model, box, metric) {
  const { nodes, costTypes } = model.data;
  const totals = model.totals(metric);
  const [lines, callers, types] = [new Map(), new Map(), new Map()];
  const column = metric === 'memory' ? 3 : 2;
  for (const node of box.nodes) {
    add(lines, model.lineOf(node), totals[node]);
    add(callers, model.lineOf(nodes.parent[node]), totals[node]);
    const flat = nodes.types[node];
    for (let at = 0; at < flat.length; at += 4) add(types, costTypes[flat[at]], flat[at + column]);
  }
  return [
    ['', figures(model, box, metric)],
    ['Lines', largest(lines)],
    ['Called from', largest(callers)],
    [`Cost types (${metric === 'memory' ? 'bytes' : 'CPU'})`, largest(types)],
  ];
}

export class Tooltip {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.element = html('div', { id: 'tooltip', role: 'tooltip', hidden: '' });
  }

  hide() {
    this.element.hidden = true;
  }

  /**
   * @param {Box} box
   * @param {string} metric
   * @param {MouseEvent} pointer
   */
  show(box, metric, pointer) {
    const { frame } = box;
    const table = html('table');
    for (const [title, rows] of sections(this.model, box, metric)) {
      if (title && rows.length > 0) table.append(html('tr', {}, html('th', { colspan: 2 }, title)));
      for (const [name, value] of rows) table.append(html('tr', {}, html('td', {}, name), html('td', {}, value)));
    }
    const kind = frame.category === 'guest' ? frame.kind : `${frame.kind} · ${frame.category.replace('_', ' ')}`;
    setChildren(
      this.element,
      html('strong', {}, box.label === frame.key ? `${frame.name} ${frame.key}` : box.label),
      html('p', {}, frame.definition ? `${kind} · ${frame.definition}` : kind),
      frame.contract ? html('p', {}, frame.contract) : null,
      table,
    );
    this.element.hidden = false;
    const { width, height } = this.element.getBoundingClientRect();
    const below = pointer.clientY + 18;
    const top = below + height < innerHeight ? below : pointer.clientY - height - 12;
    this.element.style.left = `${Math.max(8, Math.min(pointer.clientX + 12, innerWidth - width - 20))}px`;
    this.element.style.top = `${Math.max(8, top)}px`;
  }
}

import { setChildren, svg } from './dom.js';
import { clipped } from './format.js';

const ROW_HEIGHT = 20;
const LETTER_WIDTH = 7.3;
const THINNEST = 0.5;
const MATCH_COLOR = 'rgb(230, 0, 230)';

/**
 * @typedef {object} FlameView
 * @property {string} metric
 * @property {Box} zoom The box that fills the width.
 * @property {Set<Box>} matches
 */

/** The root is at the bottom. Only boxes wide enough to see become elements. */
export class Flamegraph {
  /** @param {import('./model.js').Model} model */
  constructor(model) {
    this.model = model;
    this.element = svg('svg', { id: 'flamegraph', role: 'group', 'aria-label': 'Flamegraph' });
    /** @type {WeakMap<Element, Box>} */
    this.boxByElement = new WeakMap();
  }

  /** @param {Event} event */
  boxAt(event) {
    const group = event.target instanceof Element ? event.target.closest('.frame') : null;
    return (group && this.boxByElement.get(group)) || null;
  }

  /**
   * @param {FlameView} view
   * @param {number} width
   */
  layOut(view, width) {
    const placed = [];
    for (let box = view.zoom.parent; box; box = box.parent) placed.push({ box, x: 0, width });
    const scale = width / (this.model.total(view.zoom, view.metric) || 1);
    const open = [{ box: view.zoom, x: 0, width }];
    for (let next = open.pop(); next; next = open.pop()) {
      placed.push(next);
      let { x } = next;
      for (const box of next.box.children) {
        const boxWidth = this.model.total(box, view.metric) * scale;
        if (boxWidth >= THINNEST) open.push({ box, x, width: boxWidth });
        x += boxWidth;
      }
    }
    return placed;
  }

  /**
   * @param {FlameView} view
   * @param {number} fullWidth
   */
  draw(view, fullWidth) {
    const placed = this.layOut(view, fullWidth);
    const height = ROW_HEIGHT * (1 + placed.reduce((most, { box }) => Math.max(most, box.depth), 0));
    const groups = document.createDocumentFragment();
    for (const { box, x, width } of placed) {
      const y = height - (box.depth + 1) * ROW_HEIGHT;
      const matched = view.matches.has(box);
      const letters = Math.floor((width - 8) / LETTER_WIDTH);
      const group = svg(
        'g',
        { class: `frame${matched ? ' match' : ''}${box.depth < view.zoom.depth ? ' ancestor' : ''}`, 'data-name': box.label },
        svg('rect', { x, y, width, height: ROW_HEIGHT - 1, rx: 2, fill: matched ? MATCH_COLOR : box.frame.color }),
        letters < 3 ? null : svg('text', { x: x + 4, y: y + 14 }, clipped(box.label, letters)),
      );
      this.boxByElement.set(group, box);
      groups.append(group);
    }
    this.element.setAttribute('width', String(fullWidth));
    this.element.setAttribute('height', String(height));
    setChildren(this.element, groups);
  }
}

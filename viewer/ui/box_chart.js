// Rows of labelled boxes, as SVG. The flamegraph, the timeline and the exported image all draw with it.
import { dispatchKey, html, setChildren, svg } from './dom.js';
import { fitted } from './format.js';

export const LETTER_WIDTH = 7.25;
const NARROWEST_LABEL = 4 * LETTER_WIDTH + 8;
/** With more boxes than this, those too narrow for a label are drawn as one shape for each colour. */
const MOST_ELEMENTS = 1200;
export const MATCH_COLOR = 'rgb(230, 0, 230)';

/**
 * @template T
 * @typedef {object} Placed
 * @property {T} item
 * @property {number} x
 * @property {number} width
 * @property {number} row Counted from the root.
 * @property {string} label
 * @property {string} color
 * @property {boolean} match
 * @property {'' | 'selected' | 'ancestor' | 'dimmed'} look
 */

/** @typedef {{ width: number, rows: number, rowHeight: number, upward: boolean }} Grid */

/**
 * @param {Grid} grid
 * @param {number} row
 */
function topOf({ rows, rowHeight, upward }, row) {
  return (upward ? rows - 1 - row : row) * rowHeight;
}

/**
 * @template T
 * @param {Placed<T>[]} boxes
 * @param {Grid} grid
 * @param {(item: T) => string} [titleOf] For an image, which has no tooltip of ours.
 */
export function drawBoxes(boxes, grid, titleOf) {
  const drawing = document.createDocumentFragment();
  const height = grid.rowHeight - 1;
  /** @type {Map<string, string>} */
  const outlines = new Map();
  for (const { item, x, width, row, label, color, match, look } of boxes) {
    const y = topOf(grid, row);
    const fill = match ? MATCH_COLOR : color;
    const shown = width > 6 ? width - 1 : Math.max(width - 0.4, 0.7);
    if (boxes.length > MOST_ELEMENTS && width < NARROWEST_LABEL && look !== 'selected') {
      const style = `${fill}|${look}`;
      outlines.set(
        style,
        `${outlines.get(style) || ''}M${x.toFixed(1)} ${y}h${shown.toFixed(1)}v${height}H${x.toFixed(1)}z`,
      );
      continue;
    }
    const letters = Math.floor((width - 8) / LETTER_WIDTH);
    const group = svg(
      'g',
      { class: `frame ${look}${match ? ' match' : ''}`, 'data-name': label },
      svg('rect', { x, y, width: shown, height, rx: width > 6 ? 2 : 0, fill }),
      width >= NARROWEST_LABEL && svg('text', { x: x + 4, y: y + height / 2 + 4 }, fitted(label, letters)),
      titleOf && svg('title', {}, titleOf(item)),
    );
    drawing.append(group);
  }
  for (const [style, d] of outlines) {
    const [fill, look] = style.split('|');
    drawing.prepend(svg('path', { class: `slivers ${look}`, d, fill }));
  }
  return drawing;
}

/**
 * @template T
 * @typedef {object} ChartEvents
 * @property {(item: T | null, pointer: MouseEvent) => void} hover
 * @property {(item: T) => void} pick The keys moved to it.
 * @property {(item: T) => void} open It was clicked, or Enter was pressed on it.
 */

/** @template T */
export class BoxChart {
  /**
   * @param {string} id
   * @param {string} label
   * @param {ChartEvents<T>} events
   */
  constructor(id, label, events) {
    this.events = events;
    this.drawing = svg('svg', { id });
    this.outline = svg('rect', { class: 'pointed', rx: 2 });
    this.element = html('div', { class: 'chart', tabindex: 0, role: 'application', 'aria-label': label }, this.drawing);
    /** @type {Placed<T>[]} */
    this.boxes = [];
    /** @type {Grid} */
    this.grid = { width: 0, rows: 0, rowHeight: 0, upward: false };
    /** @type {T | null} Where the keys are. */
    this.cursor = null;

    this.drawing.addEventListener('mousemove', (event) => this.point(this.boxAt(event), event));
    this.drawing.addEventListener('mouseleave', (event) => this.point(undefined, event));
    this.drawing.addEventListener('click', (event) => {
      const box = this.boxAt(event);
      this.point(undefined, event);
      if (!box) return;
      this.cursor = box.item;
      events.open(box.item);
    });
    this.element.addEventListener('keydown', (event) =>
      dispatchKey(event, {
        ArrowLeft: () => this.moveAlong(-1),
        ArrowRight: () => this.moveAlong(1),
        ArrowUp: () => this.moveAcross(this.grid.upward ? 1 : -1),
        ArrowDown: () => this.moveAcross(this.grid.upward ? -1 : 1),
        Enter: () => this.cursor && events.open(this.cursor),
      }),
    );
  }

  /**
   * Rows grow a little to fill the room, and scroll when there are too many for it.
   * @param {number} rows
   * @param {boolean} upward
   * @param {(width: number) => Placed<T>[]} layOut
   */
  draw(rows, upward, layOut) {
    const { element } = this;
    const fromRoot = this.grid.upward
      ? element.scrollHeight - element.clientHeight - element.scrollTop
      : element.scrollTop;
    const keepsPlace = upward === this.grid.upward;
    const view = /** @type {HTMLElement} */ (element.parentElement);
    const room = [...view.children].reduce(
      (left, other) => left - (other === element ? 0 : other.clientHeight),
      view.clientHeight,
    );
    const tallest = view.clientWidth > 700 ? 40 : 30;
    const rowHeight = Math.max(19, Math.min(tallest, Math.floor(room / rows)));
    this.drawing.setAttribute('height', String(rows * rowHeight));
    this.grid = { width: element.clientWidth, rows, rowHeight, upward };
    const scrolled = keepsPlace ? fromRoot : 0;
    element.scrollTop = upward ? element.scrollHeight - element.clientHeight - scrolled : scrolled;
    this.boxes = layOut(this.grid.width);
    this.drawing.setAttribute('width', String(this.grid.width));
    setChildren(this.drawing, drawBoxes(this.boxes, this.grid));
  }

  /** Scrolls to the box that the keys are on, and returns its element if it is selected. */
  reveal() {
    const box = this.current();
    if (!box) return null;
    const { element, grid } = this;
    const top = topOf(grid, box.row);
    const margin = Math.min(3 * grid.rowHeight, element.clientHeight / 3);
    element.scrollTop = Math.min(
      top - margin,
      Math.max(element.scrollTop, top + grid.rowHeight + margin - element.clientHeight),
    );
    const selected = this.boxes.filter(({ look }) => look === 'selected');
    return this.drawing.querySelectorAll('.selected')[selected.indexOf(box)] || null;
  }

  /** @param {MouseEvent} pointer */
  boxAt(pointer) {
    const { left, top } = this.drawing.getBoundingClientRect();
    const [x, y] = [pointer.clientX - left, pointer.clientY - top];
    const fromTop = Math.floor(y / this.grid.rowHeight);
    const row = this.grid.upward ? this.grid.rows - 1 - fromTop : fromTop;
    return this.boxes.find((box) => box.row === row && box.x <= x && x < box.x + box.width);
  }

  /**
   * @param {Placed<T> | undefined} box
   * @param {MouseEvent} pointer
   */
  point(box, pointer) {
    this.element.classList.toggle('pointing', Boolean(box));
    this.outline.remove();
    if (box) {
      const place = {
        x: box.x,
        y: topOf(this.grid, box.row),
        width: Math.max(box.width - 1, 1),
        height: this.grid.rowHeight - 1,
      };
      for (const [name, value] of Object.entries(place)) this.outline.setAttribute(name, String(value));
      this.drawing.append(this.outline);
    }
    this.events.hover(box ? box.item : null, pointer);
  }

  current() {
    const selected = this.boxes.filter(({ look }) => look === 'selected');
    return (
      selected.find(({ item }) => item === this.cursor) ||
      selected[0] ||
      this.boxes.find(({ item }) => item === this.cursor)
    );
  }

  /** @param {Placed<T> | undefined} box */
  moveTo(box) {
    if (!box) return;
    this.cursor = box.item;
    this.events.pick(box.item);
    this.reveal();
  }

  /** @param {number} direction */
  moveAlong(direction) {
    const from = this.current();
    if (!from) return this.moveTo(this.boxes.find(({ row }) => row === 0));
    const row = this.boxes.filter((box) => box.row === from.row).sort((a, b) => a.x - b.x);
    return this.moveTo(row[row.indexOf(from) + direction]);
  }

  /**
   * To the caller, or to the widest callee.
   * @param {number} direction
   */
  moveAcross(direction) {
    const from = this.current();
    if (!from) return this.moveTo(this.boxes.find(({ row }) => row === 0));
    /** @param {Placed<T>} box */
    const overlap = (box) => Math.min(box.x + box.width, from.x + from.width) - Math.max(box.x, from.x);
    const touching = this.boxes.filter((box) => box.row === from.row + direction && overlap(box) > 1e-6);
    return this.moveTo(touching.sort((a, b) => overlap(b) - overlap(a))[0]);
  }
}

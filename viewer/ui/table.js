// A table that makes elements only for the rows in sight, so that its length costs nothing.
import { button, dispatchKey, html, setChildren } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} name
 * @property {Child} [heading] In place of the name.
 * @property {string} width A grid track.
 * @property {string | null} [narrow] Its width in a narrow table, or null to be left out of one.
 * @property {boolean} [spare] It is left out unless the table is wide.
 * @property {string} [style] Its cells' class.
 * @property {string} [hint]
 * @property {(row: T) => Child} cell
 * @property {(row: T) => number | string} [sortBy] Figures go from the largest, and text from A.
 */

/**
 * @template T
 * @typedef {object} Contents
 * @property {Column<T>[]} columns
 * @property {T[]} rows
 * @property {(row: T) => string} look A row's classes.
 * @property {number} current The index of the selected row, or -1.
 * @property {string} [sort]
 */

/**
 * @template T
 * @typedef {object} TableEvents
 * @property {(row: T) => void} pick
 * @property {(row: T) => void} open
 * @property {(sort: string) => void} [sort]
 */

const NARROW = 720;
const WIDE = 1020;
const SPARE_ROWS = 10;

/**
 * @template T
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {string} sort A column's name, after a minus for the other way round.
 */
export function sorted(rows, columns, sort) {
  const sortBy = columns.find(({ name }) => name === sort.replace(/^-/, ''))?.sortBy;
  if (!sortBy) return rows;
  const sign = sort.startsWith('-') ? -1 : 1;
  const keyed = rows.map((row) => ({ row, key: sortBy(row) }));
  keyed.sort(
    ({ key: a }, { key: b }) => sign * (typeof a === 'number' ? Number(b) - a : Number(a > b) - Number(a < b)),
  );
  return keyed.map(({ row }) => row);
}

/** @template T */
export class Table {
  /**
   * @param {string} id
   * @param {string} label
   * @param {number} rowHeight
   * @param {TableEvents<T>} events
   */
  constructor(id, label, rowHeight, events) {
    this.id = id;
    this.rowHeight = rowHeight;
    this.events = events;
    this.head = html('div', { class: 'head', role: 'row' });
    this.body = html('div', { class: 'body', role: 'rowgroup' });
    this.element = html(
      'div',
      { id, class: 'table', tabindex: 0, role: 'grid', 'aria-label': label },
      this.head,
      this.body,
    );
    this.element.style.setProperty('--row', `${rowHeight}px`);
    /** @type {Contents<T>} */
    this.contents = { columns: [], rows: [], look: () => '', current: -1 };
    /** The row that the keys are on. */
    this.cursor = -1;

    this.element.addEventListener('scroll', () => this.drawRows());
    this.body.addEventListener('click', (event) => {
      const index = Math.floor((event.clientY - this.body.getBoundingClientRect().top) / rowHeight);
      // The first click replaces the row's element, so the browser would report no double click.
      if (event.detail === 2 && index === this.cursor) events.open(this.contents.rows[index]);
      else this.moveTo(index);
    });
    const page = () => Math.floor(this.element.clientHeight / rowHeight) - 2;
    this.element.addEventListener('keydown', (event) => {
      if (event.target !== this.element) return;
      dispatchKey(event, {
        ArrowDown: () => this.moveTo(this.cursor + 1),
        ArrowUp: () => this.moveTo(this.cursor - 1),
        PageDown: () => this.moveTo(this.cursor + page()),
        PageUp: () => this.moveTo(this.cursor - page()),
        Home: () => this.moveTo(0),
        End: () => this.moveTo(Infinity),
        Enter: () => this.cursor >= 0 && events.open(this.contents.rows[this.cursor]),
      });
    });
  }

  /** @param {Contents<T>} contents */
  draw(contents) {
    const narrow = this.element.clientWidth < NARROW;
    const columns = contents.columns.filter(
      (column) => !(narrow && column.narrow === null) && !(column.spare && this.element.clientWidth < WIDE),
    );
    this.element.classList.toggle('narrow', narrow);
    const isNew = contents.rows !== this.contents.rows;
    const moved = isNew || contents.current !== this.contents.current;
    this.contents = { ...contents, columns };
    this.element.style.setProperty(
      '--columns',
      columns.map((column) => (narrow && column.narrow) || column.width).join(' '),
    );
    this.element.setAttribute('aria-rowcount', String(contents.rows.length + 1));
    this.body.style.height = `${contents.rows.length * this.rowHeight}px`;
    const focused = [...this.head.children].findIndex((cell) => cell.contains(document.activeElement));
    setChildren(this.head, ...columns.map((column) => this.heading(column)));
    this.head.children[focused]?.querySelector('button')?.focus();
    if (isNew) this.element.scrollTop = 0;
    if (moved) this.cursor = contents.current;
    if (moved || this.element.scrollTop === 0) this.reveal(contents.current, true);
    this.drawRows();
  }

  /** @param {Column<T>} column */
  heading({ name, heading = name, style, hint, sortBy }) {
    const { sort = '', rows } = this.contents;
    const attributes = { role: 'columnheader', class: style, title: hint };
    if (!sortBy) return html('div', attributes, heading);
    const largestFirst = (rows.length > 0 && typeof sortBy(rows[0]) === 'number') === (sort === name);
    const order = largestFirst ? 'descending' : 'ascending';
    return html(
      'div',
      { ...attributes, 'aria-sort': sort.replace(/^-/, '') === name ? order : null },
      button({}, () => this.events.sort?.(sort === name ? `-${name}` : name), heading),
    );
  }

  drawRows() {
    const { columns, rows, look } = this.contents;
    const first = Math.max(0, Math.floor(this.element.scrollTop / this.rowHeight) - SPARE_ROWS);
    const count = Math.ceil(this.element.clientHeight / this.rowHeight) + 2 * SPARE_ROWS;
    this.body.style.paddingTop = `${first * this.rowHeight}px`;
    const elements = rows.slice(first, first + count).map((row, offset) => {
      const index = first + offset;
      const place = {
        id: `${this.id}-${index}`,
        'aria-rowindex': index + 2,
        'aria-selected': String(index === this.cursor),
      };
      const cells = columns.map(({ style, cell }) => html('div', { role: 'gridcell', class: style }, cell(row)));
      return html('div', { ...place, role: 'row', class: `row ${look(row)}` }, ...cells);
    });
    setChildren(this.body, ...elements);
    if (this.cursor < 0) this.element.removeAttribute('aria-activedescendant');
    else this.element.setAttribute('aria-activedescendant', `${this.id}-${this.cursor}`);
  }

  /**
   * @param {number} index
   * @param {boolean} centre Whether a row that is out of sight goes to the middle, or just inside the edge.
   */
  reveal(index, centre) {
    const { element, rowHeight } = this;
    const top = index * rowHeight;
    const room = element.clientHeight - this.head.offsetHeight - rowHeight;
    if (index < 0 || (top >= element.scrollTop && top <= element.scrollTop + room)) return;
    element.scrollTop = centre ? top - room / 2 : Math.min(top, Math.max(element.scrollTop, top - room));
  }

  /**
   * @param {number} wanted
   * @param {boolean} [centre]
   */
  moveTo(wanted, centre = false) {
    const { rows } = this.contents;
    if (rows.length === 0) return;
    const index = Math.max(0, Math.min(wanted, rows.length - 1));
    this.reveal(index, centre);
    this.events.pick(rows[index]);
    this.cursor = index;
    this.drawRows();
  }
}

// The boxes that a page is made of, and what they show while they wait or when they have nothing.
import { html, setChildren } from '../../viewer/ui/dom.js';
import { capitalized } from '../../viewer/ui/format.js';
import { Refusal } from '../api.js';

/** @import { Child } from '../../viewer/ui/dom.js' */

/** @param {Child[]} words */
export function notice(...words) {
  return html('p', { class: 'app-notice' }, ...words);
}

/** @param {unknown} error */
export function failure(error) {
  const cause = capitalized(error instanceof Error ? error.message : String(error));
  return html(
    'div',
    { class: 'banner bad', role: 'alert' },
    html('p', {}, html('b', {}, `${cause}.`), error instanceof Refusal && ` ${error.remedy}`),
  );
}

/**
 * An element that is filled when the answer comes.
 * @template T
 * @param {Visit} visit
 * @param {Promise<T>} answer
 * @param {(answer: T, element: HTMLElement) => Child | void} draw
 * @param {string} [className]
 */
export function awaited({ signal }, answer, draw, className = '') {
  const element = html('div', { class: className, 'aria-busy': 'true' });
  answer
    .then((value) => {
      const content = !signal.aborted && draw(value, element);
      if (content) setChildren(element, content);
    })
    .catch((error) => signal.aborted || setChildren(element, failure(error)))
    .finally(() => element.removeAttribute('aria-busy'));
  return element;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child} remark
 * @param {Child[]} content
 */
export function panel(id, title, remark, ...content) {
  const heading = html(
    'div',
    { class: 'app-heading' },
    html('h2', { id: `${id}-title` }, title),
    html('p', {}, remark),
  );
  return html('section', { id, class: 'app-panel', 'aria-labelledby': `${id}-title` }, heading, ...content);
}

/**
 * @param {string} href
 * @param {Child[]} children
 */
export function link(href, ...children) {
  return html('a', { href }, ...children);
}

/**
 * @template Row
 * @typedef {{ title: string, hint?: string, figure?: boolean, cell: (row: Row) => Child }} Column
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function grid(columns, rows) {
  const classOf = (/** @type {Column<Row>} */ { figure }) => (figure ? 'app-figure' : null);
  const head = html(
    'tr',
    {},
    ...columns.map((column) => html('th', { scope: 'col', class: classOf(column), title: column.hint }, column.title)),
  );
  const body = rows.map((row) =>
    html('tr', {}, ...columns.map((column) => html('td', { class: classOf(column) }, column.cell(row)))),
  );
  return html('div', { class: 'app-grid' }, html('table', {}, html('thead', {}, head), html('tbody', {}, ...body)));
}

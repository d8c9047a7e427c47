import { button, html, setChildren } from '../ui/dom.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} heading
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number} [figure] A column that has one can be sorted by it, the largest first.
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function sortableTable(columns, rows) {
  const body = html('tbody');
  /** @param {Column<Row>} column */
  const classOf = (column) => (column.figure ? 'figure' : null);
  const headings = columns.map((column) =>
    html(
      'th',
      { class: classOf(column), scope: 'col' },
      column.figure ? button({}, () => draw(column), column.heading) : column.heading,
    ),
  );

  /** @param {Column<Row>} [sorted] */
  function draw(sorted) {
    const figure = sorted?.figure || (() => 0);
    headings.forEach((heading, index) =>
      heading.setAttribute('aria-sort', columns[index] === sorted ? 'descending' : 'none'),
    );
    setChildren(body);
    for (const row of [...rows].sort((one, other) => figure(other) - figure(one)))
      body.append(html('tr', {}, ...columns.map((column) => html('td', { class: classOf(column) }, column.cell(row)))));
  }

  draw();
  return html('div', { class: 'scrolls' }, html('table', {}, html('thead', {}, html('tr', {}, ...headings)), body));
}

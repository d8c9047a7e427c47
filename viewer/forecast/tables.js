// The calls of a forecast, and its bill split in four ways.
import { sortableTable } from '../suite/sortable.js';
import { button, html, setChildren } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { inXlm, PARTS } from './parts.js';

/** @import { Column } from '../suite/sortable.js' */

const ROWS_AT_FIRST = 8;

/**
 * @template Row
 * @param {string} heading
 * @param {(row: Row) => number} figure
 * @param {(figure: number) => string} write
 * @returns {Column<Row>}
 */
function figureColumn(heading, figure, write) {
  return { heading, figure, cell: (row) => write(figure(row)) };
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function section(title, rows, columns) {
  const element = html('section');
  /** @param {number} shown */
  const draw = (shown) =>
    setChildren(
      element,
      html('h2', {}, title),
      sortableTable(columns, rows.slice(0, shown)),
      shown < rows.length && button({ class: 'link' }, () => draw(rows.length), `Show all ${grouped(rows.length)}`),
    );
  draw(ROWS_AT_FIRST);
  return rows.length > 0 && element;
}

/**
 * @param {string} heading
 * @param {ChargeRow[]} rows
 * @param {string} nameless What a row with no name stands for.
 */
function split(heading, rows, nameless = '') {
  /** @type {Column<ChargeRow>[]} */
  const columns = [
    {
      heading,
      cell: (row) => (row.name ? html('code', {}, row.name) : html('span', { class: 'quiet' }, nameless)),
    },
    figureColumn('Total', (row) => row.total, inXlm),
    ...PARTS.map(({ name, label }) => figureColumn(label, (/** @type {ChargeRow} */ row) => row[name], inXlm)),
  ];
  return section(`By ${heading.toLowerCase()}, in XLM`, rows, columns);
}

/** @param {ForecastData} data */
export function tables(data) {
  /** @param {number} rate */
  const aDay = (rate) => (rate >= 1000 ? grouped(Math.floor(rate)) : String(Number(rate.toPrecision(4))));
  /** @type {Column<{ name: string }>} */
  const call = { heading: 'Call', cell: (row) => html('code', {}, row.name) };
  /** @type {Column<RecurringCall>[]} */
  const recurring = [
    call,
    figureColumn('A day', (row) => row.per_day, aDay),
    figureColumn('New users a day', (row) => row.new_users_per_day, aDay),
    figureColumn('Succeed', (row) => row.succeeded, grouped),
    figureColumn('Fail', (row) => row.failed, grouped),
    figureColumn('Calls, XLM', (row) => row.calls, inXlm),
    figureColumn('Rent, XLM', (row) => row.rent, inXlm),
  ];
  /** @type {Column<CallPrice>[]} */
  const prices = [
    call,
    figureColumn('Fee without rent', (row) => row.fee_without_rent, grouped),
    figureColumn('Rent, on new entries', (row) => row.rent, grouped),
  ];
  return [
    section('The calls', data.recurring, recurring),
    section('One call, in stroops', data.prices, prices),
    html(
      'div',
      { class: 'splits' },
      split('Contract', data.by_contract),
      split('Function', data.by_function),
      split('Kind of key', data.by_key, 'No key: instructions, events and size'),
      split('Source line', data.by_line, 'No source line'),
    ),
  ];
}

// The cost table, and what is listed after it.
import { html } from '../ui/dom.js';
import { grouped, percent } from '../ui/format.js';
import { sortableTable } from './sortable.js';

/** @import { Column } from './sortable.js' */

/**
 * @param {string} heading
 * @param {'cpu' | 'memory' | 'fee_without_rent' | 'rent'} measure
 * @returns {Column<SuiteFunction>}
 */
function spreadColumn(heading, measure) {
  return {
    heading,
    figure: (row) => row[measure].median,
    cell(row) {
      const { least, median, most } = row[measure];
      return html(
        'span',
        {},
        grouped(median),
        least < most && html('small', {}, `${grouped(least)} to ${grouped(most)}`),
      );
    },
  };
}

/** @param {SuiteData} data */
function functionTable(data) {
  /** @type {(row: SuiteFunction, kind: string) => string} */
  const address = (row, kind) => `./${encodeURIComponent(data.folder)}/${row.page}.${kind}.html`;
  /** @type {Column<SuiteFunction>[]} */
  const columns = [
    {
      heading: 'Function',
      cell: (row) =>
        html(
          'span',
          {},
          html('a', { class: 'name', href: address(row, 'sum') }, `${row.contract}::${row.function}`),
          ' ',
          html('span', { class: 'warn' }, row.notes),
          row.not_build_of && html('small', {}, `not today's build of ${row.not_build_of}`),
        ),
    },
    {
      heading: 'Calls',
      figure: (row) => row.calls,
      cell: (row) =>
        html('span', {}, grouped(row.calls), row.failed > 0 && html('small', {}, `${grouped(row.failed)} failed`)),
    },
    spreadColumn('Fee without rent', 'fee_without_rent'),
    spreadColumn('Rent', 'rent'),
    {
      heading: 'Rent a day',
      figure: (row) => row.rent_per_day ?? 0,
      cell: (row) => (row.rent_per_day === null ? '' : grouped(row.rent_per_day)),
    },
    spreadColumn('CPU instructions', 'cpu'),
    spreadColumn('Memory, bytes', 'memory'),
    {
      heading: 'Tightest limit',
      figure: ({ tightest_limit: limit }) => limit.used / limit.allowed,
      cell: ({ tightest_limit: { name, used, allowed } }) =>
        html(
          'span',
          { class: used > allowed ? 'bad' : null },
          percent(used, allowed),
          html('small', {}, name.replace(/_/g, ' ')),
        ),
    },
    {
      heading: 'Costliest call',
      cell: (row) => html('a', { class: 'name', href: address(row, 'costliest') }, row.costliest.test),
    },
  ];
  return sortableTable(columns, data.functions);
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function section(title, rows, columns) {
  return rows.length > 0 && html('section', {}, html('h2', {}, title), sortableTable(columns, rows));
}

/** @param {SuiteData} data */
export function costsView(data) {
  return [
    html(
      'section',
      {},
      functionTable(data),
      html('ul', { class: 'quiet' }, ...data.notes.map((note) => html('li', {}, note))),
    ),
    section(`Code, with its rent for the ${grouped(data.rent_ledgers)} ledgers that an upload lives`, data.contracts, [
      { heading: 'Contract', cell: (row) => html('code', {}, row.name) },
      { heading: 'Wasm, bytes', figure: (row) => row.wasm_bytes, cell: (row) => grouped(row.wasm_bytes) },
      { heading: 'Code rent, stroops', figure: (row) => row.code_rent, cell: (row) => grouped(row.code_rent) },
      {
        heading: data.isPartial ? 'Not called by the chosen tests' : 'Not called by any test',
        cell: (row) => html('code', {}, row.uncalled.join(', ')),
      },
    ]),
    section('Calls whose result differed from the test’s', data.differing, [
      { heading: 'Call', cell: (row) => html('code', {}, row.call) },
      { heading: 'Difference', cell: (row) => row.difference },
    ]),
    section('Calls that were not profiled', data.not_profiled, [
      { heading: 'Function', cell: (row) => html('code', {}, row.function) },
      { heading: 'Calls', figure: (row) => row.calls, cell: (row) => grouped(row.calls) },
      { heading: 'Because', cell: (row) => row.reason },
    ]),
  ];
}

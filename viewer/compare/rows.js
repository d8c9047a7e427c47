// The functions, lines or storage keys that changed.
import { queryOf } from '../model/search.js';
import { html } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { sorted, Table } from '../ui/table.js';
import { relative, signed, toneOf } from './changes.js';
import { isMatch, presenceOf } from './paths.js';

/** @import { Column } from '../ui/table.js' */

/** @typedef {'lines' | 'functions' | 'keys'} Kind */

const NOUNS = { lines: 'line', functions: 'function', keys: 'storage key' };

/**
 * An empty table may mean that nothing changed, but also that nothing could be compared, or was found.
 * @param {DiffData} data
 * @param {Kind} kind
 * @param {number} measure
 * @param {string} search
 */
function whyEmpty(data, kind, measure, search) {
  const [all, noun] = [data[kind], NOUNS[kind]];
  if (all.length === 0 && kind === 'lines') {
    const { before, after } = data;
    if (before.hasLines && after.hasLines)
      return 'No contract has source lines in both runs, so no lines can be compared.';
    const lacking =
      before.hasLines || after.hasLines ? `The run ${before.hasLines ? 'after' : 'before'} has no` : 'Neither run has';
    return `${lacking} source lines, so none can be compared. A contract has them when soroprof builds it.`;
  }
  if (all.length === 0) return `Neither run has a ${noun} with a cost.`;
  const query = queryOf(search);
  const found = all.filter((row) => query === '' || isMatch(row, query));
  if (found.length === 0) return `No ${noun} matches “${search.trim()}”.`;
  const others = data.measures.filter((_, at) =>
    found.some((row) => (row.before?.[at] ?? 0) !== (row.after?.[at] ?? 0)),
  );
  const which = query === '' ? noun : `${noun} that matches “${search.trim()}”`;
  return others.length === 0
    ? `No ${which} changed.`
    : `No ${which} changed in ${data.measures[measure]}, only in ${others.join(' and ')}.`;
}

export class ChangedRows {
  /**
   * @param {(sort: string) => void} sort
   * @param {(row: DiffRow) => void} pick
   */
  constructor(sort, pick) {
    /** @type {Table<DiffRow>} */
    this.table = new Table('changes', 'What changed', 24, { pick, open: () => {}, sort });
    this.caption = html('div', { class: 'caption quiet' });
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  /**
   * @param {DiffData} data
   * @param {Kind} kind
   * @param {{ measure: number, search: string, sort: string }} state
   */
  draw(data, kind, { measure, search, sort }) {
    /** @param {DiffRow} row */
    const before = (row) => (row.before ? row.before[measure] : 0);
    /** @param {DiffRow} row */
    const after = (row) => (row.after ? row.after[measure] : 0);
    /** @param {DiffRow} row */
    const change = (row) => after(row) - before(row);
    /** @type {Column<DiffRow>[]} */
    const columns = [
      {
        name: 'Change',
        width: '110px',
        style: 'figure',
        cell: (row) => html('span', { class: toneOf(change(row)) }, signed(change(row))),
        sortBy: (row) => Math.abs(change(row)),
      },
      {
        name: '%',
        width: '90px',
        narrow: null,
        style: 'figure',
        cell: (row) => presenceOf(row.before, row.after) || relative(before(row), after(row)),
      },
      {
        name: 'Before',
        width: '110px',
        narrow: null,
        style: 'figure',
        cell: (row) => grouped(before(row)),
        sortBy: before,
      },
      {
        name: 'After',
        width: '110px',
        narrow: null,
        style: 'figure',
        cell: (row) => grouped(after(row)),
        sortBy: after,
      },
      { name: 'Name', width: 'minmax(120px, 2fr)', style: 'name', cell: (row) => row.name, sortBy: (row) => row.name },
      {
        name: 'In',
        width: 'minmax(80px, 1fr)',
        style: 'name quiet',
        cell: (row) => row.place,
        sortBy: (row) => row.place,
      },
    ];
    const query = queryOf(search);
    const rows = data[kind].filter((row) => change(row) !== 0 && (query === '' || isMatch(row, query)));
    const sum = signed(rows.reduce((total, row) => total + change(row), 0));
    this.caption.textContent =
      rows.length > 0
        ? `${grouped(rows.length)} ${query === '' ? '' : 'that match '}changed, by ${sum} in all.`
        : whyEmpty(data, kind, measure, search);
    this.table.draw({ columns, rows: sorted(rows, columns, sort), look: () => '', current: -1, sort });
  }
}

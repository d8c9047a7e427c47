// The functions, lines or storage keys that changed.
import { html } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { sorted, Table } from '../ui/table.js';
import { relative, signed, toneOf } from './changes.js';
import { presenceOf } from './paths.js';

/** @import { Column } from '../ui/table.js' */

export class ChangedRows {
  /** @param {(sort: string) => void} sort */
  constructor(sort) {
    /** @type {Table<DiffRow>} */
    this.table = new Table('changes', 'What changed', 24, { pick: () => {}, open: () => {}, sort });
    this.caption = html('div', { class: 'caption quiet' });
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  /**
   * @param {DiffRow[]} all
   * @param {{ measure: number, query: string, sort: string }} state
   */
  draw(all, { measure, query, sort }) {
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
    const rows = all.filter((row) => change(row) !== 0 && `${row.name} ${row.place}`.toLowerCase().includes(query));
    this.caption.textContent =
      rows.length > 0
        ? `${grouped(rows.length)} changed, by ${signed(rows.reduce((sum, row) => sum + change(row), 0))} in all.`
        : 'Nothing here changed.';
    this.table.draw({ columns, rows: sorted(rows, columns, sort), look: () => '', current: -1, sort });
  }
}

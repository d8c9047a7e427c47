// What every view is, and the pieces that several are made of.
import { html } from '../ui/dom.js';
import { grouped, percent } from '../ui/format.js';
import { meter, swatch } from '../ui/marks.js';

/** @import { Func } from '../model/profile.js' */
/** @import { Column } from '../ui/table.js' */

/**
 * @typedef {object} Matches What the search found in one view.
 * @property {number} count
 * @property {number | null} value What they cost, with nothing counted twice.
 * @property {boolean} [isLine] Whether that is a line's total, and so only a part of the functions that are marked.
 * @property {Metric} metric That of `value`.
 * @property {(index: number) => void} goTo
 * @property {() => void} [peek] Scrolls to the first, and leaves the selection as it is.
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {HTMLElement} keys What has the keyboard while the view does.
 * @property {() => void} draw It is in the page, and has its size.
 * @property {() => Element | null} [reveal] Scrolls to the selection, and returns what marks it. A table needs none.
 * @property {() => Matches} matches Called after `draw`, when there is a search.
 */

/** The line above a view, for its own controls and for what a reader must know of it. */
export function caption() {
  return html('div', { class: 'caption' });
}

/** @param {string} text */
export function remark(text) {
  return html('span', { class: 'remark' }, text);
}

/** @param {Func} func */
export function funcName(func) {
  return html('span', { class: 'name', title: func.name }, swatch(func.color), func.name);
}

/**
 * A figure, and beside it its share of the whole.
 * @template T
 * @param {string} name
 * @param {(row: T) => number} valueOf
 * @param {number} whole
 * @param {string} [hint]
 * @returns {Column<T>}
 */
export function shareColumn(name, valueOf, whole, hint) {
  const figure = `${Math.max(grouped(whole).length, 5)}ch`;
  return {
    name,
    hint,
    width: `calc(${figure} + 132px)`,
    narrow: `calc(${figure} + 18px)`,
    style: 'figure shared',
    sortBy: valueOf,
    cell(row) {
      const value = valueOf(row);
      const share = html('span', { class: 'share' }, percent(value, whole), meter(value, whole));
      return value > 0 && html('span', {}, grouped(value), share);
    },
  };
}

/**
 * The indices of the rows that pass `test`.
 * @template T
 * @param {T[]} rows
 * @param {(row: T) => boolean} test
 */
export function indicesWhere(rows, test) {
  /** @type {number[]} */
  const indices = [];
  rows.forEach((row, index) => test(row) && indices.push(index));
  return indices;
}

/**
 * @template T
 * @param {import('../ui/table.js').Table<T>} table
 * @param {number[]} found Indices of its rows.
 * @param {number} value
 * @param {Metric} metric
 * @returns {Matches}
 */
export function rowMatches(table, found, value, metric) {
  return {
    count: found.length,
    value,
    metric,
    goTo: (index) => table.moveTo(found[index], true),
    peek: () => table.reveal(found[0] ?? -1, true),
  };
}

// The pieces that the details panel is made of.
import { button, html } from '../ui/dom.js';
import { grouped, percent } from '../ui/format.js';
import { meter, swatch } from '../ui/marks.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * @typedef {object} Entry
 * @property {string} label
 * @property {number} value
 * @property {string} [detail]
 * @property {string} [color]
 * @property {() => void} go
 */

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function section(title, ...children) {
  return children.some(Boolean) && html('section', { 'aria-label': title }, html('h3', {}, title), ...children);
}

/** @param {([string, Child] | false)[]} rows Those with nothing to say are left out. */
export function facts(rows) {
  const said = rows.flatMap((row) => (row && row[1] ? [html('dt', {}, row[0]), html('dd', {}, row[1])] : []));
  return html('dl', {}, ...said);
}

/**
 * @param {number} value
 * @param {number} whole
 */
export function withShare(value, whole) {
  return html('span', {}, grouped(value), html('span', { class: 'share' }, percent(value, whole)));
}

/**
 * @param {Entry} entry
 * @param {number} whole
 */
export function entryButton({ label, value, detail, color, go }, whole) {
  const line = html(
    'span',
    { class: 'line' },
    html('span', { class: 'label' }, color && swatch(color), label),
    withShare(value, whole),
  );
  return button({ class: 'entry', title: label }, go, line, detail && html('small', {}, detail), meter(value, whole));
}

/**
 * The largest few of `values`, without sorting them all.
 * @template T
 * @param {Iterable<[T, number]>} values
 * @param {number} most
 * @param {number} whole
 * @param {(key: T) => Omit<Entry, 'value'>} describe
 */
export function ranking(values, most, whole, describe) {
  /** @type {[T, number][]} */
  const largest = [];
  let count = 0;
  for (const pair of values) {
    if (pair[1] === 0) continue;
    count++;
    if (largest.length === most && pair[1] <= largest[most - 1][1]) continue;
    largest.push(pair);
    largest.sort((a, b) => b[1] - a[1]).splice(most);
  }
  const more = count > most && html('p', { class: 'more' }, `and ${grouped(count - most)} more`);
  return [...largest.map(([key, value]) => entryButton({ ...describe(key), value }, whole)), more];
}

/**
 * Sums `valueOf` each item under its key. Items with no key are left out.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K | null} keyOf
 * @param {(item: T) => number} valueOf
 */
export function sumsBy(items, keyOf, valueOf) {
  /** @type {Map<K, number>} */
  const sums = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== null) sums.set(key, (sums.get(key) || 0) + valueOf(item));
  }
  return sums;
}

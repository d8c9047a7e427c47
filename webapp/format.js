// Figures and times, as the app's pages write them. Times are UTC, as the ledger's are.
import { grouped } from '../viewer/ui/format.js';

export const HOUR = 3600;
export const DAY = 24 * HOUR;
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/**
 * To three digits, where there is no room for all: "1.65M".
 * @param {number} number
 */
export function rounded(number) {
  if (number < 10000) return grouped(Math.round(number));
  const short = Number(number.toPrecision(3));
  const step = Math.min(4, Math.floor(Math.log10(short) / 3));
  return `${Number((short / 1000 ** step).toPrecision(3))}${' kMBT'[step]}`;
}

/**
 * @param {number} before
 * @param {number} after
 */
export function relativeChange(before, after) {
  if (before === after) return '0%';
  if (before === 0) return 'new';
  if (after === 0) return 'gone';
  const share = (100 * Math.abs(after - before)) / before;
  return `${after > before ? '+' : '−'}${share < 0.05 ? '<0.1' : share < 100 ? share.toFixed(1) : grouped(Math.round(share))}%`;
}

/** @param {number} seconds */
export function isoTime(seconds) {
  return new Date(1000 * seconds).toISOString().slice(0, 19);
}

/** @param {number} seconds */
export function dayOf(seconds) {
  const date = new Date(1000 * seconds);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
}

/**
 * @param {number} seconds
 * @param {boolean} [withSeconds]
 */
export function clockOf(seconds, withSeconds = seconds % 60 !== 0) {
  return isoTime(seconds).slice(11, withSeconds ? 19 : 16);
}

/**
 * @param {number} seconds
 * @param {boolean} [withSeconds]
 */
export function timeOf(seconds, withSeconds) {
  return `${dayOf(seconds)} ${clockOf(seconds, withSeconds)}`;
}

/** @param {string} address */
export function abbreviated(address) {
  return `${address.slice(0, 4)}…${address.slice(-4)}`;
}

// How a change is written and coloured. Red and blue can be told apart with any common colour blindness.
import { grouped } from '../ui/format.js';

const UNCHANGED = [214, 216, 224];
const DEARER = [245, 95, 85];
const CHEAPER = [80, 160, 250];

/** @param {number} change */
export function signed(change) {
  return change === 0 ? '0' : `${change > 0 ? '+' : '−'}${grouped(Math.abs(change))}`;
}

/**
 * A real change never reads as none, nor a part that is left as all gone.
 * @param {number} before
 * @param {number} after
 */
export function relative(before, after) {
  if (before === after || before === 0) return '';
  const share = Math.abs((100 * (after - before)) / before);
  if (share < 0.005) return `${after > before ? '+' : '−'}${share.toPrecision(1)}%`;
  return after > before ? `+${share.toFixed(2)}%` : `−${(after > 0 ? Math.min(share, 99.99) : share).toFixed(2)}%`;
}

/**
 * "1,200 → 900 (−300, −25.00%)".
 * @param {number} before
 * @param {number} after
 */
export function fromTo(before, after) {
  const change = before === after ? ['no change'] : [signed(after - before), relative(before, after)];
  return `${grouped(before)} → ${grouped(after)} (${change.filter(Boolean).join(', ')})`;
}

/** @param {number} change */
export function toneOf(change) {
  if (change === 0) return 'quiet';
  return change > 0 ? 'dearer' : 'cheaper';
}

/**
 * Deeper for a larger part of its own cost. The least change still shows.
 * @param {number} before
 * @param {number} after
 */
export function colorOf(before, after) {
  const depth = before === after ? 0 : 0.15 + (0.85 * Math.abs(after - before)) / Math.max(before, after);
  const full = after > before ? DEARER : CHEAPER;
  return `rgb(${UNCHANGED.map((grey, channel) => Math.round(grey + (full[channel] - grey) * depth)).join(', ')})`;
}

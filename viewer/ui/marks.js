// Small drawings that go with a name or a figure.
import { html } from './dom.js';

/** @param {string} color */
export function swatch(color) {
  const element = html('i', { class: 'swatch' });
  element.style.background = color;
  return element;
}

/**
 * A track, filled from `start` to `end` of `whole`.
 * @param {number} start
 * @param {number} end
 * @param {number} whole
 * @param {string} [color]
 */
export function stretch(start, end, whole, color = '') {
  const filled = html('i');
  filled.style.left = `${(100 * start) / (whole || 1)}%`;
  filled.style.width = `${Math.min(100, (100 * (end - start)) / (whole || 1))}%`;
  filled.style.background = color;
  return html('span', { class: 'meter', 'aria-hidden': 'true' }, end > start && filled);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function meter(part, whole) {
  return stretch(0, part, whole, part > whole ? 'var(--bad)' : '');
}

/**
 * @param {string} text
 * @param {'good' | 'bad' | 'warn' | 'plain'} tone
 */
export function tag(text, tone) {
  return html('span', { class: `tag ${tone}` }, text);
}

// Keeps an open page up to date, and says how old its figures are.
import { counted } from '../viewer/ui/format.js';
import { ask } from './api.js';
import { clockOf, DAY, HOUR } from './format.js';

const MILLISECONDS_BETWEEN_LOOKS = 5000;

/** @param {number} time */
function ageOf(time) {
  const seconds = Math.max(0, Math.round(Date.now() / 1000 - time));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 2 * HOUR) return `${Math.floor(seconds / 60)} min`;
  return seconds < 2 * DAY ? `${Math.floor(seconds / HOUR)} h` : counted(Math.floor(seconds / DAY), 'day');
}

/** A page that is drawn again would take from the reader what they are typing, pointing at or copying. */
function isInUse() {
  const busy = 'input:focus, select:focus, :active, details[open], .chart:hover, #percentile-chart:hover, [aria-busy]';
  return document.hidden || document.querySelector(busy) !== null || getSelection()?.isCollapsed === false;
}

/**
 * @param {Visit} visit
 * @param {() => void} redraw
 */
export function keepFresh({ store, signal, path }, redraw) {
  const drawn = `Updated ${clockOf(Math.floor(Date.now() / 1000), true)} UTC`;
  /** @param {string} remark */
  function say(remark) {
    const element = document.getElementById('freshness');
    if (element) element.textContent = drawn + (store.last ? ` · latest call ${ageOf(store.last)} ago` : '') + remark;
  }
  async function look() {
    if (signal.aborted) return;
    /** @type {StoreInfo | null} */
    const now = document.hidden ? store : await ask('store', {}, signal).catch(() => null);
    if (signal.aborted) return;
    // One call's page has nothing that changes.
    const isBehind = now !== null && path[0] !== 'event' && JSON.stringify(now) !== JSON.stringify(store);
    if (isBehind && !isInUse()) return redraw();
    say(now === null ? ' · the server does not answer' : isBehind ? ' · there are newer calls' : '');
    setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
  }
  say('');
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

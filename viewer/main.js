// The standalone page: the viewer on the data beside it, with its state in the URL's fragment.
import { mount } from './mount.js';
import { fromFragment, toFragment } from './state.js';

/** @import { State } from './state.js' */

/**
 * Back undoes a move to another place, but not every keystroke of a search.
 * @param {State} state
 */
function placeOf({ view, zoom, invert, focus, hidden }) {
  return JSON.stringify([view, zoom, invert, focus, hidden]);
}

/**
 * @param {HTMLElement} element
 * @param {PageData} data
 */
function start(element, data) {
  let retry = 0;
  /** @param {State} state */
  function remember(state) {
    const address = `#${toFragment(state, data)}`;
    clearTimeout(retry);
    try {
      if (placeOf(state) === placeOf(fromFragment(location.hash, data))) history.replaceState(null, '', address);
      else history.pushState(null, '', address);
    } catch (error) {
      // Safari allows only so many changes in half a minute, and a sandboxed frame none.
      if (!(error instanceof DOMException)) throw error;
      retry = setTimeout(() => remember(state), 5000);
    }
  }
  const viewer = mount(element, data, { state: fromFragment(location.hash, data), onChange: remember });
  addEventListener('hashchange', () => viewer.setState(fromFragment(location.hash, data)));
}

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) start(app, JSON.parse(source.textContent || ''));

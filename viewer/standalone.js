// The viewer in a page of its own, with its state in the URL's fragment.
import { remember } from './history.js';
import { mount } from './mount.js';
import { fromFragment, isMove, toFragment } from './state.js';

/**
 * @param {HTMLElement} element
 * @param {PageData} data
 */
export function start(element, data) {
  const current = () => fromFragment(location.hash, data);
  const editor = window.acquireVsCodeApi?.();
  const viewer = mount(element, data, {
    state: current(),
    onChange: (state) => remember(`#${toFragment(state, data)}`, isMove(current(), state)),
    onLine: editor && ((file, line) => editor.postMessage({ file, line })),
  });
  addEventListener('hashchange', () => viewer.setState(current()));
}

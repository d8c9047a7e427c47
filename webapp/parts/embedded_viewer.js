// The viewer within a page of the app, with its state in the app's address.
import { remember } from '../../viewer/history.js';
import { mount } from '../../viewer/mount.js';
import { fromFragment, initialState, isMove, toFragment } from '../../viewer/state.js';
import { addressOf, currentAddress, queryOf } from '../address.js';

/**
 * @param {Visit} visit
 * @param {HTMLElement} element
 * @param {PageData} data
 */
export function mountViewer(visit, element, data) {
  const current = () => fromFragment(queryOf(currentAddress().params), data);
  const { unmount } = mount(element, data, {
    state: current(),
    onChange(state) {
      const { params } = currentAddress();
      for (const name of Object.keys(initialState(data))) delete params[name];
      const view = Object.fromEntries(new URLSearchParams(toFragment(state, data)));
      remember(addressOf(visit.path.join('/'), { ...params, ...view }), isMove(current(), state));
    },
  });
  visit.signal.addEventListener('abort', unmount);
}

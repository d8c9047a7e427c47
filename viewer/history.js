// Keeps a page's state in its address.

let retry = 0;

/**
 * @param {string} fragment With its `#`.
 * @param {boolean} isMove Back undoes a move to another place, but not every keystroke of a search.
 */
export function remember(fragment, isMove) {
  clearTimeout(retry);
  try {
    if (isMove) history.pushState(null, '', fragment);
    else history.replaceState(null, '', fragment);
  } catch (error) {
    // Safari allows only so many changes in half a minute, and a sandboxed frame none.
    if (!(error instanceof DOMException)) throw error;
    const { hash } = location;
    retry = setTimeout(() => location.hash === hash && remember(fragment, isMove), 5000);
  }
}

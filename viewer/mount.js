// The viewer, for any page to put in an element of its own. It touches neither the URL nor the rest of the page.
import { nodeWithLine } from './model/selection.js';
import { Details } from './parts/details.js';
import { exportButtons } from './parts/exports.js';
import { header } from './parts/header.js';
import { Help, shortcuts } from './parts/shortcuts.js';
import { Toolbar } from './parts/toolbar.js';
import { Session } from './session.js';
import { initialState } from './state.js';
import { dispatchKey, html, isInWindow, scrollWindowTo, setChildren } from './ui/dom.js';
import { Tooltip } from './ui/tooltip.js';
import { tabsFor } from './views/tabs.js';

/** @import { State } from './state.js' */
/** @import { View } from './views/view.js' */

/**
 * @param {HTMLElement} element It gives the viewer its height.
 * @param {PageData} data
 * @param {{ state?: State, onChange?: (state: State) => void, onLine?: (file: string, line: number) => void }} [options]
 * `onLine` gets the source line of what the reader selects.
 * @returns {{ setState: (state: State) => void, unmount: () => void }}
 */
export function mount(element, data, { state = initialState(data), onChange, onLine } = {}) {
  const tabs = tabsFor(data);
  const session = new Session(data, state, (changes) => {
    draw();
    if ('select' in changes || 'view' in changes) reveal('select' in changes && 'view' in changes);
    onChange?.(session.state);
    const node = onLine && 'select' in changes && session.selected ? nodeWithLine(session, session.selected) : 0;
    if (node) onLine?.(data.files[data.nodes.file[node]], data.nodes.line[node]);
  });
  const tooltip = new Tooltip();
  const help = new Help();
  const details = new Details(session);
  const focusView = () => currentView().keys.focus({ preventScroll: true });
  const toolbar = new Toolbar(session, tabs, focusView);
  const stage = html('div', { class: 'stage', role: 'tabpanel' });
  const main = html('main', {}, toolbar.found, stage);
  const root = html(
    'div',
    { class: 'soroprof' },
    header(session, [...exportButtons(session), help.button]),
    toolbar.element,
    html('div', { class: 'panes' }, main, details.element),
    tooltip.element,
    help.element,
    details.spoken,
  );

  /** @type {Map<string, View>} Each is made when it is first opened. */
  const views = new Map();
  function currentView() {
    const tab = tabs.find(({ name }) => name === session.state.view) || tabs[0];
    session.state.view = tab.name;
    const view = views.get(tab.name) || new tab.View(session, tooltip);
    views.set(tab.name, view);
    return view;
  }

  function draw() {
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    const view = currentView();
    tooltip.hide();
    toolbar.draw();
    if (view.element.parentNode !== stage) setChildren(stage, view.element);
    details.draw();
    view.draw();
    toolbar.showMatches(session.query === '' ? null : view.matches());
    // Drawing replaces buttons, and a reader at the keyboard must not lose their place.
    if (focused && !root.contains(focused))
      ((focused.id && document.getElementById(focused.id)) || view.keys).focus({ preventScroll: true });
  }

  /**
   * Scrolls the view to the selection, and the page to the view.
   * @param {boolean} isJump The reader asked to be taken there, so the view comes even if it has nothing to mark.
   */
  function reveal(isJump) {
    if (!session.selected) return;
    const view = currentView();
    const marked = view.reveal ? view.reveal() : view.element.querySelector('.row[aria-selected="true"], .current');
    // What was clicked is in sight, and must stay under the pointer for a second click.
    if (isJump || (marked && !isInWindow(marked))) main.scrollIntoView({ block: 'nearest' });
    if (marked instanceof SVGElement) scrollWindowTo(marked);
    else marked?.scrollIntoView({ block: 'nearest' });
  }

  const actions = shortcuts(session, toolbar, help, focusView);
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { target } = event;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
    if (target === document.body && event.key.startsWith('Arrow')) focusView();
    if (target === document.body || (target instanceof Node && root.contains(target))) dispatchKey(event, actions);
  }

  setChildren(element, root);
  draw();
  reveal(false);
  const sizeOf = () => `${stage.clientWidth} ${stage.clientHeight}`;
  let drawnSize = sizeOf();
  const observer = new ResizeObserver(() => {
    if (sizeOf() !== drawnSize) currentView().draw();
    drawnSize = sizeOf();
  });
  observer.observe(stage);
  document.addEventListener('keydown', onKey);

  return {
    setState(next) {
      session.state = next;
      draw();
      reveal(false);
    },
    unmount() {
      observer.disconnect();
      document.removeEventListener('keydown', onKey);
      root.remove();
    },
  };
}

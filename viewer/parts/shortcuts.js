// The keys that work in every view, and the panel that lists them.
import { button, html } from '../ui/dom.js';
import { flip } from '../views/shape_controls.js';

/** @import { Session } from '../session.js' */
/** @import { Toolbar } from './toolbar.js' */

const KEYS = [
  ['1 … 9', 'Open a view'],
  ['← ↑ ↓ →', 'Move the selection'],
  ['Enter', 'Zoom to it, or open the flamegraph there'],
  ['0', 'Reset the zoom'],
  ['+ − [ ]', 'Zoom and pan the timeline'],
  ['/', 'Search'],
  ['n N', 'Go to the next or the previous match'],
  ['m', 'Change the metric'],
  ['g s', 'Show the selection in the flamegraph, or its source'],
  ['f h', 'Focus on the selected function, or hide it'],
  ['u', 'Undo all focusing and hiding'],
  ['i', 'Invert the flamegraph'],
  ['r l', 'Collapse recursion, or library frames'],
  ['Esc', 'Deselect, then clear the search'],
  ['?', 'Show or hide this list'],
];

export class Help {
  constructor() {
    const rows = KEYS.flatMap(([keys, meaning]) => [
      html('dt', {}, ...keys.split(' ').map((key) => (key === '…' ? key : html('kbd', {}, key)))),
      html('dd', {}, meaning),
    ]);
    const close = button({ class: 'close', 'aria-label': 'Close' }, () => this.toggle(), '×');
    this.element = html(
      'div',
      { id: 'help', role: 'dialog', 'aria-label': 'Keys', hidden: '' },
      close,
      html('h2', {}, 'Keys'),
      html('dl', {}, ...rows),
    );
    this.button = button({ class: 'keys', title: 'Keyboard shortcuts (?)' }, () => this.toggle(), 'Keys');
  }

  toggle() {
    this.element.hidden = !this.element.hidden;
  }
}

/**
 * @param {Session} session
 * @param {Toolbar} toolbar
 * @param {Help} help
 * @param {() => void} focusView
 * @returns {Record<string, () => void>}
 */
export function shortcuts(session, toolbar, help, focusView) {
  const { metrics } = session.data;
  /** @param {() => void} move */
  const intoView = (move) => () => {
    move();
    focusView();
  };
  return {
    ...Object.fromEntries(toolbar.tabs.map(({ name }, index) => [index + 1, intoView(() => session.open(name))])),
    0: () => session.update(session.state.view === 'timeline' ? { range: [] } : { zoom: '' }),
    '/'() {
      toolbar.search.focus();
      toolbar.search.select();
    },
    n: () => toolbar.stepBy(1),
    N: () => toolbar.stepBy(-1),
    m: () => session.update({ metric: metrics[(metrics.indexOf(session.metric) + 1) % metrics.length].name }),
    g: intoView(() => session.showFlamegraph()),
    s: intoView(() => toolbar.tabs.some(({ name }) => name === 'source') && session.showSource()),
    f: () => session.selected?.func && session.focusOn(session.selected.func),
    h: () => session.selected?.func && session.hide(session.selected.func),
    u: () => session.update({ focus: 0, hidden: [] }),
    i: () => flip(session, 'invert'),
    r: () => flip(session, 'collapseRecursion'),
    l: () => flip(session, 'collapseLibraries'),
    '?': () => help.toggle(),
    Escape() {
      if (!help.element.hidden) help.toggle();
      else session.update(session.selected ? { select: '' } : { search: '' });
    },
  };
}

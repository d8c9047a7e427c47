// The controls of the views that can be reshaped, and the legend of their colours.
import { button, html } from '../ui/dom.js';
import { clipped } from '../ui/format.js';
import { swatch } from '../ui/marks.js';

/** @import { Session } from '../session.js' */

/**
 * @param {Session} session
 * @param {'invert' | 'collapseRecursion' | 'collapseLibraries'} name
 */
export function flip(session, name) {
  session.update({ [name]: !session.state[name], ...(name === 'invert' ? { zoom: '' } : {}) });
}

/**
 * @param {Session} session
 * @param {'invert' | 'collapseRecursion' | 'collapseLibraries'} name
 * @param {string} label
 * @param {string} title
 */
export function toggle(session, name, label, title) {
  return button(
    { id: name, class: 'toggle', title, 'aria-pressed': String(session.state[name]) },
    () => flip(session, name),
    label,
  );
}

/** @param {Session} session */
export function shapeControls(session) {
  const { state, profile } = session;
  /** @type {(verb: string, id: number, undo: () => void) => HTMLElement} */
  const chip = (verb, id, undo) => {
    const { name } = profile.funcs[id];
    return button(
      { class: 'chip', title: `${verb} ${name}. Click to undo.` },
      undo,
      `${verb} `,
      html('b', {}, clipped(name, 28)),
      ' ×',
    );
  };
  const hasLibraries = session.cached('has libraries', [], () => profile.funcs.some(({ library }) => library));
  return [
    toggle(session, 'collapseRecursion', 'Collapse recursion', 'Fold a function into its own earlier frame (r)'),
    hasLibraries &&
      toggle(session, 'collapseLibraries', 'Collapse libraries', 'Give the cost of library code to its caller (l)'),
    state.focus !== 0 && chip('Focused on', state.focus, () => session.update({ focus: 0, zoom: '' })),
    ...state.hidden.map((id) =>
      chip('Hiding', id, () => session.update({ hidden: state.hidden.filter((it) => it !== id) })),
    ),
  ];
}

/**
 * Only the colours that have some width in `metric`.
 * @param {Session} session
 * @param {Metric} metric
 */
export function legend(session, metric) {
  const { profile } = session;
  const drawn = session.cached('legend', [metric], () => {
    const swatches = new Set();
    profile.totals(metric).forEach((total, node) => total > 0 && swatches.add(profile.funcOf(node).swatch));
    return swatches;
  });
  return session.data.legend.map(({ label, contract, color }, index) => {
    const name = `group-${index}`;
    const pressed = session.state.select === name;
    const attributes = { id: name, title: contract || null, 'aria-pressed': String(pressed) };
    return (
      drawn.has(index) &&
      button(attributes, () => session.select(pressed ? '' : name), swatch(color), clipped(label, 30))
    );
  });
}

// All that a reader can change, and its form in a URL's fragment.

/**
 * @typedef {object} State
 * @property {string} view
 * @property {string} metric
 * @property {string} search
 * @property {string} select See model/selection.js.
 * @property {string} zoom The address of the box that fills the flamegraph.
 * @property {boolean} invert
 * @property {number} focus
 * @property {number[]} hidden
 * @property {boolean} collapseRecursion
 * @property {boolean} collapseLibraries
 * @property {number[]} range The CPU at the timeline's two ends; empty for all of it.
 * @property {string} sort A column's name, after a minus for the other way round.
 * @property {string} code The listing that the source view shows; empty to follow the selection.
 */

/**
 * @param {PageData} data
 * @returns {State}
 */
export function initialState(data) {
  return {
    view: 'flamegraph',
    metric: data.metric,
    search: '',
    select: '',
    zoom: '',
    invert: false,
    focus: 0,
    hidden: [],
    collapseRecursion: false,
    collapseLibraries: false,
    range: [],
    sort: '',
    code: '',
  };
}

/**
 * Only what differs from the page as it opens.
 * @param {State} state
 * @param {PageData} data
 */
export function toFragment(state, data) {
  const initial = new Map(Object.entries(initialState(data)));
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(state)) {
    if (String(value) !== String(initial.get(name)))
      fields.set(name, Array.isArray(value) ? value.join('.') : String(value));
  }
  return fields.toString();
}

/**
 * Anyone can type a fragment, so what makes no sense in it is ignored.
 * @param {string} fragment
 * @param {PageData} data
 * @returns {State}
 */
export function fromFragment(fragment, data) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ''));
  const initial = initialState(data);
  /** @param {'view' | 'search' | 'select' | 'zoom' | 'sort' | 'code'} name */
  const text = (name) => fields.get(name) || initial[name];
  /** @type {(name: string, end: number) => number[]} */
  const numbers = (name, end) => {
    const words = (fields.get(name) || '').split('.');
    return words.filter((word) => /^\d+$/.test(word) && Number(word) < end).map(Number);
  };
  const functions = data.functions.name.length;
  const range = numbers('range', data.report.cost.cpu + 1);
  return {
    view: text('view'),
    metric: data.metrics.find(({ name }) => name === fields.get('metric'))?.name || initial.metric,
    search: text('search'),
    select: text('select'),
    zoom: text('zoom'),
    invert: fields.get('invert') === 'true',
    focus: numbers('focus', functions)[0] || 0,
    hidden: numbers('hidden', functions).filter((id) => id !== 0),
    collapseRecursion: fields.get('collapseRecursion') === 'true',
    collapseLibraries: fields.get('collapseLibraries') === 'true',
    range: range.length === 2 && range[0] < range[1] ? range : [],
    sort: text('sort'),
    code: text('code'),
  };
}

/**
 * Whether the reader has gone to another place, which Back should undo.
 * @param {State} from
 * @param {State} to
 */
export function isMove(from, to) {
  const names = /** @type {const} */ (['view', 'zoom', 'range', 'invert', 'focus', 'hidden']);
  return names.some((name) => String(from[name]) !== String(to[name]));
}

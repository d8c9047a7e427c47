// How the selection and the search show on a box, and what hovering over one says.
import { sumOver } from '../model/profile.js';
import { html } from '../ui/dom.js';
import { capitalized, grouped, percent } from '../ui/format.js';
import { swatch } from '../ui/marks.js';

/** @import { Func } from '../model/profile.js' */
/** @import { Box } from '../model/tree.js' */
/** @import { Session } from '../session.js' */

/** Selections of these kinds are in many places, which dimming the rest makes easy to see. */
const SCATTERED = ['type', 'group', 'key', 'advice'];

/**
 * Matches are never told by their colour alone: all else is dimmed.
 * @param {Session} session
 * @param {boolean} byFunc For boxes that are not those of the session's tree.
 * @returns {(box: Box) => { match: boolean, look: '' | 'selected' | 'dimmed' }}
 */
export function boxLooks(session, byFunc) {
  const { selected, tree, profile, findsFunc, query } = session;
  /** @type {Set<Box | Func | null | undefined>} */
  const chosen = session.cached(byFunc ? 'chosen functions' : 'chosen boxes', [selected], () => {
    if (!selected) return new Set();
    if (byFunc) return new Set(selected.nodes.map((node) => profile.funcOf(node)));
    if (selected.box) return new Set([selected.box]);
    const ofKey = selected.func?.kind === 'key' || selected.kind === 'key' || selected.kind === 'advice';
    const boxes = selected.nodes.map((node) => (ofKey ? tree.boxOf[node] : tree.boxOf[node]?.call));
    return new Set(boxes.filter((box) => selected.kind !== 'function' || box?.func === selected.func));
  });
  const found = session.foundOnLine.length > 0 ? session.found : null;
  const scattered = selected !== null && SCATTERED.includes(selected.kind);
  return (box) => {
    const match = findsFunc(box.func) || Boolean(byFunc ? found?.holderFuncs.has(box.func) : found?.holders.has(box));
    if (chosen.has(byFunc ? box.func : box))
      return { match, look: selected?.kind === 'type' || selected?.kind === 'group' ? '' : 'selected' };
    const isKeyOfChosen = scattered && !byFunc && chosen.has(box.call);
    return { match, look: !match && !isKeyOfChosen && (scattered || query !== '') ? 'dimmed' : '' };
  };
}

/**
 * "host call · storage", "inlined function".
 * @param {Session} session
 * @param {Func} func
 */
export function kindOf(session, func) {
  /** @type {Record<string, string>} */
  const kinds = {
    phase: 'host’s own work',
    contract: 'contract call',
    wasm: 'Wasm function',
    inlined: 'inlined function',
    host: 'host call',
    key: 'storage key',
  };
  const group = session.data.legend[func.swatch];
  return `${func.library ? 'library, ' : ''}${kinds[func.kind]}${func.id === 0 || func.kind === 'contract' ? '' : ` · ${group.label}`}`;
}

/**
 * @param {Session} session
 * @param {Box} box
 * @param {number[]} within The nodes whose cost is the box's.
 * @param {string} [note]
 */
export function describeBox(session, box, within, note) {
  const { profile, metric, state } = session;
  const { func } = box;
  const metrics = new Set([profile.metric('cpu'), profile.metric('memory'), metric]);
  const rows = [...metrics].map((each) => {
    const value = sumOver(within, each.values);
    return [capitalized(each.label), grouped(value), percent(value, profile.whole(each))];
  });
  if (!(state.invert && state.view === 'flamegraph')) {
    const self = box.children.reduce((sum, child) => sum + (child.call === box ? child.self : 0), box.self);
    rows.splice([...metrics].indexOf(metric) + 1, 0, ['of which its own', grouped(self), percent(self, session.whole)]);
    if (box.calls > 0) rows.push(['Calls', grouped(box.calls), '']);
  }
  const caller = session.lines.lineOf[profile.nodes.parent[box.node]];
  const lineOfCall = !func.definition && box.parent && !state.invert && caller;
  return [
    html('strong', {}, swatch(func.color), func.name),
    html('p', {}, kindOf(session, func)),
    func.definition && html('p', { class: 'code' }, func.definition),
    lineOfCall && html('p', { class: 'code' }, `first called from ${lineOfCall.file.path}:${lineOfCall.number}`),
    func.contract && html('p', { class: 'code' }, func.contract),
    note && html('p', { class: 'note' }, note),
    html('table', {}, ...rows.map((cells) => html('tr', {}, ...cells.map((cell) => html('td', {}, cell))))),
  ];
}

// The call paths of both runs as one tree, in one measure.
import { isFound } from '../model/search.js';

/**
 * @typedef {object} Path
 * @property {number} id
 * @property {DiffRow} func
 * @property {Path | null} parent
 * @property {Path[]} children
 * @property {number} depth
 * @property {'' | 'new' | 'removed'} presence
 * @property {number} ownBefore
 * @property {number} ownAfter
 * @property {number} before
 * @property {number} after
 * @property {number} either The sum, over it and all beneath, of the larger own cost: room for both runs.
 */

/**
 * @param {DiffFigures} before
 * @param {DiffFigures} after
 */
export function presenceOf(before, after) {
  if (!before) return 'new';
  return after ? '' : 'removed';
}

/**
 * @param {DiffData} data
 * @param {number} measure
 * @returns {Path[]} By id, so the root is first.
 */
export function pathsOf(data, measure) {
  /** @type {Path[]} */
  const paths = [];
  for (const [parentId, func, was, is] of data.paths) {
    const parent = paths.length > 0 ? paths[parentId] : null;
    const [before, after] = [was ? was[measure] : 0, is ? is[measure] : 0];
    /** @type {Path} */
    const path = {
      id: paths.length,
      func: data.functions[func],
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      presence: presenceOf(was, is),
      ownBefore: before,
      ownAfter: after,
      before,
      after,
      either: Math.max(before, after),
    };
    parent?.children.push(path);
    paths.push(path);
  }
  for (const path of [...paths].reverse()) {
    path.children.sort((a, b) => b.either - a.either);
    if (!path.parent) continue;
    path.parent.before += path.before;
    path.parent.after += path.after;
    path.parent.either += path.either;
  }
  return paths;
}

/**
 * @param {DiffRow} row
 * @param {string} query
 */
export function isMatch({ name, place }, query) {
  return query !== '' && isFound(`${name} ${place}`, query);
}

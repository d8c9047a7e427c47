// What a search finds: any text, or a source line as the page writes it, "src/lib.rs:64".
import { sumOver } from './profile.js';

/** @import { Func, Profile } from './profile.js' */
/** @import { Box, Tree } from './tree.js' */

/** @param {string} search A long path is shown without its start, and may be copied so. */
export function queryOf(search) {
  return search.trim().toLowerCase().replace(/^…\//, '');
}

/** @param {string} query */
function lineNumberIn(query) {
  return Number(query.match(/(?:^|\.\w+):(\d+)$/)?.[1] ?? 0);
}

/**
 * Ignores case. Line 6 is not found in line 64.
 * @param {string} text
 * @param {string} query
 */
export function isFound(text, query) {
  const lower = text.toLowerCase();
  if (!lower.includes(query)) return false;
  return lineNumberIn(query) === 0 || lower.split(query).some((rest, index) => index > 0 && !/^\d/.test(rest));
}

/**
 * @param {Profile} profile
 * @param {string} query
 */
export function nodesOnLine(profile, query) {
  const number = lineNumberIn(query);
  if (number === 0) return [];
  return profile.nodesWhere((node) => profile.nodes.line[node] === number && isFound(profile.lineOf(node), query));
}

/**
 * A box is a function with all its lines, so a line finds the box that holds it, but counts only its own total.
 * @param {Tree} tree
 * @param {(func: Func) => boolean} findsFunc
 * @param {number[]} onLine
 */
export function searchTree(tree, findsFunc, onLine) {
  const { profile, metric, boxOf } = tree;
  const named = tree.search(findsFunc);
  const holders = new Set(/** @type {Box[]} */ (onLine.map((node) => boxOf[node]?.call).filter((box) => box?.total)));
  const holderFuncs = new Set([...holders].map(({ func }) => func));
  if (holders.size === 0) return { ...named, holders, holderFuncs, isLine: false };
  const counted = new Uint8Array(profile.size);
  for (const node of onLine) counted[node] = 1;
  for (let node = 1; node < profile.size; node++) counted[node] |= counted[profile.nodes.parent[node]];
  for (const node of tree.nodesWithin(named.boxes)) counted[node] = 1;
  const nodes = profile.nodesWhere((node) => counted[node] === 1 && boxOf[node] !== null);
  return {
    boxes: [...new Set([...named.boxes, ...holders])].sort((a, b) => b.total - a.total),
    value: sumOver(nodes, metric.values),
    holders,
    holderFuncs,
    isLine: named.boxes.length === 0,
  };
}

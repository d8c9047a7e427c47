// Costs by source line. Library code and host calls are charged to the author's line that led to them.

/** @import { Profile } from './profile.js' */

/**
 * @typedef {object} SourceLine
 * @property {SourceFile} file
 * @property {number} number
 * @property {number[]} nodes Those that stand on the line.
 * @property {number[]} charged Those whose own cost is the line's.
 */

/**
 * @typedef {object} SourceFile Where two have one path, each path starts with its crate.
 * @property {string} path
 * @property {string} wasm
 * @property {string} contract
 * @property {string[] | null} text
 * @property {Map<number, SourceLine>} lines
 */

export class Lines {
  /** @param {Profile} profile */
  constructor(profile) {
    const { nodes, data } = profile;
    /** @type {Map<number, SourceFile>} */
    const files = new Map();
    /** @type {(SourceLine | null)[]} By node, the line that it is charged to. */
    this.lineOf = [];
    for (let node = 0; node < profile.size; node++) {
      const charged = nodes.charged[node];
      let line = charged === 0 || charged === node ? null : this.lineOf[charged];
      if (charged !== 0 && charged === node) {
        const { wasm, contract } = profile.funcOf(node);
        const index = nodes.file[node];
        const path = data.files[index];
        const text = data.sources.find((it) => it.file === path)?.lines || null;
        const file = files.get(index) || { path, wasm, contract, text, lines: new Map() };
        files.set(index, file);
        const number = nodes.line[node];
        line = /** @type {SourceLine} */ (file.lines.get(number) || { file, number, nodes: [], charged: [] });
        file.lines.set(number, line);
        line.nodes.push(node);
      }
      if (line) line.charged.push(node);
      this.lineOf.push(line);
    }
    this.files = [...files.values()];
  }
}

/** @param {SourceLine} line */
export function lineLabel(line) {
  return `${line.file.path}:${line.number}`;
}

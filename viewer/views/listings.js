// The code that the source view can show: a file of source, or the instructions of a Wasm function.
import { sumOver } from '../model/profile.js';
import { html } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { tag } from '../ui/marks.js';
import { highlighted } from '../ui/rust_syntax.js';
import { shareColumn } from './view.js';

/** @import { SourceFile } from '../model/lines.js' */
/** @import { Session } from '../session.js' */
/** @import { Column } from '../ui/table.js' */

export const SELF_AND_TOTAL =
  'Self includes the library code, host calls and asset contracts that a line runs. Total adds all else that it calls.';

/**
 * @typedef {object} CodeRow
 * @property {string} place A line's number, or an instruction's offset.
 * @property {string} text
 * @property {number} self
 * @property {number} total
 * @property {number} billed Fuel.
 * @property {number} executed
 * @property {number[]} nodes Those that stand on a line.
 */

/**
 * @typedef {object} Listing
 * @property {CodeRow[]} rows
 * @property {Column<CodeRow>[]} columns
 * @property {string} remark
 * @property {SourceFile} [file]
 * @property {Metric} metric
 */

/**
 * @param {Session} session
 * @returns {Column<CodeRow>}
 */
function skippedColumn({ data }) {
  return {
    name: 'Not run',
    hint: 'CPU instructions billed for code that a branch then skipped',
    width: '84px',
    narrow: null,
    style: 'figure warn',
    cell: ({ billed, executed }) => billed > executed && grouped((billed - executed) * data.cpuPerFuel),
  };
}

/** @param {CodeRow} row */
export function neverRan({ billed, executed }) {
  return billed > 0 && executed === 0;
}

/**
 * @param {(text: string) => Node} format
 * @returns {Column<CodeRow>}
 */
function codeColumn(format) {
  /** @param {CodeRow} row */
  const cell = (row) =>
    html('span', { title: row.text.trim() }, format(row.text), neverRan(row) && tag('billed, never run', 'warn'));
  return { name: 'Code', width: 'minmax(0, 1fr)', narrow: 'minmax(560px, 1fr)', style: 'code', cell };
}

/**
 * A figure on a tint that deepens with it.
 * @param {string} name
 * @param {CodeRow[]} rows
 * @param {number} whole
 * @param {string} hint
 * @returns {Column<CodeRow>}
 */
function heatColumn(name, rows, whole, hint) {
  const most = rows.reduce((found, { self }) => Math.max(found, self), 0);
  /** @param {CodeRow} row */
  const cell = ({ self }) => {
    const element = html('span', {}, grouped(self));
    element.style.background = `rgba(var(--heat), ${0.55 * Math.sqrt(self / most)})`;
    return self > 0 && element;
  };
  return { name, hint, width: `calc(${Math.max(grouped(whole).length, 6)}ch + 18px)`, style: 'figure heat', cell };
}

/**
 * Without its text, a file is only the lines that cost something.
 * @param {Session} session
 * @param {SourceFile} file
 * @returns {Listing}
 */
export function sourceListing(session, file) {
  const { profile, metric, whole } = session;
  const { text } = file;
  const numbers = new Set([...(text || []).map((_, index) => index + 1), ...file.lines.keys()]);
  const rows = [...numbers]
    .sort((a, b) => a - b)
    .map((number) => {
      const { nodes = [], charged = [] } = file.lines.get(number) || {};
      return {
        place: String(number),
        text: text ? text[number - 1] || '' : `in ${profile.funcOf(nodes[0]).name}`,
        self: sumOver(charged, metric.values),
        total: profile.totalOf(nodes, metric),
        billed: sumOver(charged, profile.nodes.billed),
        executed: sumOver(charged, profile.nodes.executed),
        nodes,
      };
    });
  /** @type {Column<CodeRow>} */
  const total = shareColumn(
    'Total',
    (row) => row.total,
    whole,
    'With the functions and the contracts that the line calls',
  );
  return {
    rows,
    metric,
    file,
    remark: `In ${metric.label}. ${text ? SELF_AND_TOTAL : 'This page does not hold the text of this file.'}`,
    columns: [
      { ...total, sortBy: undefined, narrow: null },
      heatColumn('Self', rows, whole, 'The line’s own code, with the library code and the host calls that it runs'),
      { name: 'Line', width: '52px', narrow: '42px', style: 'figure quiet', cell: ({ place }) => place },
      codeColumn(text ? highlighted : (name) => html('code', { class: 'quiet' }, name)),
      skippedColumn(session),
    ],
  };
}

/**
 * @param {Session} session
 * @param {WasmFunction} code
 * @returns {Listing}
 */
export function wasmListing(session, code) {
  const { data, profile } = session;
  const rows = code.offset.map((offset, at) => {
    const cpu = code.billed[at] * data.cpuPerFuel;
    const text = '  '.repeat(Math.min(code.depth[at], 20)) + data.wasm.texts[code.text[at]];
    return {
      place: offset.toString(16),
      text,
      self: cpu,
      total: cpu,
      billed: code.billed[at],
      executed: code.executed[at],
      nodes: [],
    };
  });
  return {
    rows,
    metric: profile.metric('cpu'),
    remark: 'In CPU instructions, without what the calls cost.',
    columns: [
      heatColumn('Billed', rows, data.report.cost.cpu, 'Over every call of this function'),
      { name: 'Offset', hint: 'In hex', width: '72px', style: 'figure quiet', cell: ({ place }) => place },
      codeColumn((text) => html('code', {}, text)),
      skippedColumn(session),
    ],
  };
}

// Cost in the gutter of the source, or of the Wasm where there is no source.
import { lineLabel } from '../model/lines.js';
import { sumOver } from '../model/profile.js';
import { classes, html, setChildren } from '../ui/dom.js';
import { clipped, counted, pathEnd } from '../ui/format.js';
import { Table } from '../ui/table.js';
import { neverRan, sourceListing, wasmListing } from './listings.js';
import { caption, indicesWhere, remark, rowMatches } from './view.js';

/** @import { Session } from '../session.js' */
/** @import { CodeRow, Listing } from './listings.js' */

export class SourceView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Table<CodeRow>} */
    this.table = new Table('source', 'Code', 21, {
      pick: ({ nodes }) => nodes.length > 0 && session.update({ select: `line-${nodes[0]}`, code: this.picker.value }),
      open: ({ nodes }) => (nodes.length > 0 ? session.showFlamegraph(`line-${nodes[0]}`) : undefined),
    });
    /** @type {Map<string, () => Listing>} By the name that the state's `code` gives it. */
    this.listings = new Map();
    this.picker = html('select', { id: 'listing', 'aria-label': 'File or function' }, ...this.choices());
    this.picker.addEventListener('change', () => session.update({ code: this.picker.value }));
    this.remark = remark('');
    this.caption = caption();
    this.caption.append(this.picker, this.remark);
    this.keys = this.table.element;
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  choices() {
    const { session } = this;
    const { profile, data } = session;
    const contracts = new Map(
      profile.funcs.filter(({ kind }) => kind === 'contract').map((func) => [func.wasm, func.contract]),
    );
    /** @type {(name: string, wasm: string, label: string, list: () => Listing) => HTMLElement} */
    const option = (name, wasm, label, list) => {
      this.listings.set(name, list);
      return html(
        'option',
        { value: name },
        `${profile.contractName(contracts.get(wasm) || null)} · ${clipped(label, 70)}`,
      );
    };
    const files = session.lines.files.map((file, index) =>
      option(`file-${index}`, file.wasm, pathEnd(file.path, 70), () => sourceListing(session, file)),
    );
    const functions = data.wasm.functions.map((code, index) =>
      option(`wasm-${index}`, code.wasm, code.name, () => wasmListing(session, code)),
    );
    const leftOut = data.wasm.leftOut > 0 ? ` (${counted(data.wasm.leftOut, 'more is', 'more are')} left out)` : '';
    return [
      files.length > 0 && html('optgroup', { label: 'Source files' }, ...files),
      functions.length > 0 &&
        html('optgroup', { label: `Wasm functions, the costliest first${leftOut}` }, ...functions),
    ];
  }

  /**
   * The line that the most of those nodes' cost is charged to.
   * @param {number[]} nodes
   * @param {ArrayLike<number>} values
   */
  costliestLine(nodes, values) {
    const { lineOf } = this.session.lines;
    const sums = new Map();
    for (const node of nodes) if (lineOf[node]) sums.set(lineOf[node], (sums.get(lineOf[node]) || 0) + values[node]);
    /** @type {import('../model/lines.js').SourceLine | undefined} */
    const line = [...sums].sort((a, b) => b[1] - a[1])[0]?.[0];
    return line;
  }

  /** Where the selection is, or with none where the most is spent. It prefers text to Wasm, and Wasm to bare line numbers. */
  target() {
    const { selected, profile, metric, lines, data } = this.session;
    let nodes = selected?.nodes || profile.nodesWhere((node) => Boolean(lines.lineOf[node]?.file.text));
    // A contract call has no code of its own, so it is shown by what it runs.
    if (selected?.func?.kind === 'contract' && selected.func.wasm) {
      nodes = profile.nodesWhere(
        (node) => selected.has.has(profile.nodes.parent[node]) && profile.funcOf(node).kind === 'wasm',
      );
    }
    const line = this.costliestLine(nodes, selected ? profile.totals(metric) : metric.values);
    const byLine = line && { code: `file-${lines.files.indexOf(line.file)}`, place: String(line.number), call: '' };
    if (byLine && (line.file.text || selected?.kind === 'line')) return byLine;
    const guest =
      nodes.length === 0
        ? undefined
        : profile
            .stack(nodes[0])
            .reverse()
            .find((node) => profile.funcOf(node).kind === 'wasm');
    const index = data.wasm.functions.findIndex(
      (it) => guest && it.wasm === profile.funcOf(guest).wasm && it.index === profile.nodes.index[guest],
    );
    if (index >= 0)
      return {
        code: `wasm-${index}`,
        place: '',
        call: `call ${selected?.box?.call.func.name ?? selected?.func?.name}`,
      };
    return byLine || { code: data.wasm.functions.length > 0 ? 'wasm-0' : 'file-0', place: '', call: '' };
  }

  draw() {
    const { session } = this;
    const { selected, metric, state, lines } = session;
    const target = session.cached('source target', [selected, metric], () => this.target());
    const code = this.listings.has(state.code) ? state.code : target.code;
    const list = /** @type {() => Listing} */ (this.listings.get(code));
    const listing = session.cached('listing', [code, metric], list);
    const { rows, columns } = listing;
    const related = new Set(selected?.nodes.map((node) => lines.lineOf[node]?.nodes));
    const isNew = rows !== this.table.contents.rows;
    /** @param {CodeRow} row */
    const isTarget = (row) => code === target.code && (row.place === target.place || row.text.trim() === target.call);
    const current = rows.findIndex((row) => row.total > 0 && isTarget(row));
    this.listing = listing;
    this.picker.value = code;
    setChildren(this.remark, listing.remark);
    this.table.draw({
      columns,
      rows,
      current: selected ? current : -1,
      look: (row) => classes({ related: related.has(row.nodes), skipped: neverRan(row), match: this.finds(row) }),
    });
    if (isNew && !selected) this.table.reveal(current, true);
  }

  /** @param {CodeRow} row */
  finds({ text, place }) {
    const { session } = this;
    const file = this.listing?.file;
    // A file's name alone would find every row.
    const label = file && session.query.endsWith(`:${place}`) ? `${file.path}:${place}` : null;
    return session.finds(text, label);
  }

  /** A line that the search names is found in the other files too. */
  matches() {
    const { session } = this;
    const { rows, metric, file } = /** @type {Listing} */ (this.listing);
    const found = indicesWhere(rows, (row) => this.finds(row));
    const elsewhere = session.lines.files
      .flatMap((other) => (other === file || session.foundOnLine.length === 0 ? [] : [...other.lines.values()]))
      .filter((line) => session.finds(lineLabel(line)));
    const nodes = [...found.map((index) => rows[index]), ...elsewhere].flatMap((line) => line.nodes);
    const value =
      nodes.length > 0
        ? session.profile.totalOf(nodes, metric)
        : sumOver(
            found,
            rows.map((row) => row.self),
          );
    const here = rowMatches(this.table, found, value, metric);
    // The steps keep the order of the files, whichever of them is open.
    const { files } = session.lines;
    const earlier = elsewhere.filter((line) => file && files.indexOf(line.file) < files.indexOf(file)).length;
    return {
      ...here,
      count: found.length + elsewhere.length,
      isLine: session.foundOnLine.length > 0,
      goTo(/** @type {number} */ index) {
        if (index >= earlier && index < earlier + found.length) here.goTo(index - earlier);
        else session.showSource(`line-${elsewhere[index < earlier ? index : index - found.length].nodes[0]}`);
      },
    };
  }
}

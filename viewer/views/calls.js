// The waterfall: each call to a contract, to auth, to storage and to events, on an axis of CPU.
import { button, classes, dispatchKey, html, setChildren } from '../ui/dom.js';
import { counted, grouped } from '../ui/format.js';
import { stretch, swatch, tag } from '../ui/marks.js';
import { Table } from '../ui/table.js';
import { caption, indicesWhere, remark } from './view.js';

/** @import { Session } from '../session.js' */
/** @import { Column } from '../ui/table.js' */

/** @typedef {{ id: number, span: Span, depth: number, last: number }} Call `last` is the last call inside it. */

const DEEPEST_INDENT = 12;

/** @param {Span[]} spans */
function callsOf(spans) {
  /** @type {Call[]} */
  const calls = [];
  spans.forEach((span, id) =>
    calls.push({ id, span, depth: span.parent < 0 ? 0 : calls[span.parent].depth + 1, last: id }),
  );
  for (const { span, last } of [...calls].reverse()) {
    if (span.parent >= 0) calls[span.parent].last = Math.max(calls[span.parent].last, last);
  }
  return calls;
}

/** @param {Span} span */
export function suspicionTag(span) {
  return span.suspicion && tag(span.suspicion.tag, span.ok ? 'warn' : 'bad');
}

export class CallsView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.calls = callsOf(session.data.spans);
    this.rows = this.calls;
    /** @type {Set<Call>} */
    this.folded = new Set();
    /** @type {Table<Call>} */
    this.table = new Table('calls', 'Calls, in order', 26, {
      pick: ({ id }) => session.select(`call-${id}`),
      open: ({ id }) => session.showFlamegraph(`call-${id}`),
    });
    this.caption = caption();
    this.keys = this.table.element;
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
    this.keys.addEventListener('keydown', (event) =>
      dispatchKey(event, {
        ArrowLeft: () => this.foldOrLeave(),
        ArrowRight: () => this.fold(this.rows[this.table.cursor], false),
      }),
    );
  }

  /**
   * @param {Call | undefined} call
   * @param {boolean} folded
   */
  fold(call, folded) {
    if (!call || call.last === call.id) return;
    if (folded) this.folded.add(call);
    else this.folded.delete(call);
    this.listRows();
    const { scrollTop } = this.keys;
    this.session.select(`call-${call.id}`);
    this.keys.scrollTop = scrollTop;
  }

  listRows() {
    this.rows = [];
    for (let id = 0; id < this.calls.length; id++) {
      const call = this.calls[id];
      this.rows.push(call);
      if (this.folded.has(call)) id = call.last;
    }
  }

  foldOrLeave() {
    const call = this.rows[this.table.cursor];
    if (!call) return;
    if (call.last > call.id && !this.folded.has(call)) this.fold(call, true);
    else if (call.span.parent >= 0) this.goTo(call.span.parent);
  }

  /** @param {number} id */
  goTo(id) {
    const hiding = [...this.folded].filter((call) => call.id < id && id <= call.last);
    for (const call of hiding) this.folded.delete(call);
    if (hiding.length > 0) this.listRows();
    this.session.select(`call-${id}`);
  }

  goToNextSuspect() {
    const suspects = this.calls.filter(({ span }) => span.suspicion);
    const from = this.rows[this.table.cursor]?.id ?? -1;
    this.goTo((suspects.find(({ id }) => id > from) || suspects[0]).id);
  }

  /** @param {Call} call */
  finds({ span }) {
    const { session } = this;
    return (
      session.findsFunc(session.profile.funcOf(span.node)) ||
      session.finds(...span.arguments, span.result, span.suspicion?.tag ?? null) ||
      (session.foundOnLine.length > 0 && session.finds(session.profile.calledFrom(span.node)))
    );
  }

  /** @param {Call} call */
  describe(call) {
    const { span, depth } = call;
    const func = this.session.profile.funcOf(span.node);
    const folded = this.folded.has(call);
    const twisty = html('span', {
      class: classes({ twisty: true, open: call.last > call.id && !folded, shut: folded }),
    });
    twisty.style.marginLeft = `calc(${Math.min(depth, DEEPEST_INDENT)} * var(--indent))`;
    twisty.addEventListener('click', (event) => {
      event.stopPropagation();
      this.fold(call, !folded);
    });
    const result = span.result === '' || span.result === '()' ? '' : ` → ${span.result}`;
    return html(
      'span',
      { class: 'name' },
      twisty,
      swatch(func.color),
      suspicionTag(span),
      html(func.kind === 'contract' ? 'b' : 'span', {}, func.name),
      html('span', { class: 'quiet' }, `(${span.arguments.join(', ')})`),
      html('span', { class: span.ok ? '' : 'bad' }, result),
    );
  }

  /** @returns {Column<Call>[]} */
  get columns() {
    const { profile, data } = this.session;
    const whole = data.report.cost.cpu;
    return [
      { name: 'Call', width: 'minmax(0, 5fr)', narrow: 'minmax(0, 1fr)', cell: (call) => this.describe(call) },
      {
        name: 'CPU',
        width: `calc(${grouped(whole).length}ch + 24px)`,
        style: 'figure',
        cell: ({ span }) => grouped(span.end - span.start),
      },
      {
        name: 'When',
        heading: html('span', { class: 'ends' }, html('span', {}, '0'), html('span', {}, grouped(whole))),
        hint: 'The CPU instructions spent when the call began and ended',
        width: 'minmax(0, 2fr)',
        narrow: '64px',
        style: 'waterfall',
        cell: ({ span }) => stretch(span.start, span.end, whole, profile.funcOf(span.node).color),
      },
    ];
  }

  draw() {
    const { selected, data } = this.session;
    const suspects = data.spans.filter((span) => span.suspicion).length;
    const leftOut =
      data.spansLeftOut > 0 ? ` ${counted(data.spansLeftOut, 'later call is', 'later calls are')} left out.` : '';
    setChildren(
      this.caption,
      suspects > 0 &&
        button({ id: 'suspect' }, () => this.goToNextSuspect(), 'Next suspect ', tag(grouped(suspects), 'warn')),
      remark(`${counted(data.spans.length, 'call')}, without those on objects and ledger info.${leftOut}`),
    );
    const isCall = selected?.kind === 'call';
    /** @param {Call} call */
    const isSelected = ({ id, span }) =>
      isCall ? id === selected.id : selected !== null && selected.has.has(span.node);
    this.table.draw({
      columns: this.columns,
      rows: this.rows,
      look: (call) => classes({ related: isSelected(call), match: this.finds(call) }),
      current: this.rows.findIndex(isSelected),
    });
  }

  matches() {
    const found = indicesWhere(this.calls, (call) => this.finds(call));
    let [value, countedTo] = [0, -1];
    for (const { id, span, last } of found.map((index) => this.calls[index])) {
      if (id <= countedTo) continue;
      value += span.end - span.start;
      countedTo = last;
    }
    return {
      count: found.length,
      value,
      metric: this.session.profile.metric('cpu'),
      goTo: (/** @type {number} */ index) => this.goTo(found[index]),
      peek: () => this.table.reveal(this.rows.indexOf(this.calls[found[0]]), true),
    };
  }
}

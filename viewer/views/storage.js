import { classes, html, setChildren } from '../ui/dom.js';
import { counted, grouped } from '../ui/format.js';
import { tag } from '../ui/marks.js';
import { sorted, Table } from '../ui/table.js';
import { caption, indicesWhere, remark, rowMatches, shareColumn } from './view.js';

/** @import { Session } from '../session.js' */
/** @import { Column } from '../ui/table.js' */

/** @typedef {StorageUse & { id: number, cost: number }} Key */

/**
 * "120", "120 → 140" or "none → 140"; empty if there never was one. A call that failed changed nothing.
 * @param {RunReport} report
 * @param {number | null} before
 * @param {number | null} after
 */
export function change({ status }, before, after) {
  const [from, to] = [before, status === 'success' ? after : before].map((value) =>
    value === null ? 'none' : grouped(value),
  );
  if (from !== to) return `${from} → ${to}`;
  return before === null ? '' : from;
}

/**
 * The contract calls that load an instance or code are among its nodes too, but what they go on to do is not its cost.
 * @param {Session} session
 * @param {StorageUse} use
 */
export function hostCallsOn({ profile }, use) {
  return use.nodes.filter((node) => profile.funcOf(node).kind === 'host' && profile.nodes.key[node] !== 0);
}

/**
 * Its host calls, and the frames of its fees. A nonce or a trustline has only the latter.
 * @param {Session} session
 * @param {StorageUse} use
 */
export function framesOf(session, use) {
  return [...hostCallsOn(session, use), ...use.nodes.filter((node) => session.profile.funcOf(node).kind === 'phase')];
}

/** @param {StorageUse} use */
export function feeOf(use) {
  return use.read_fee + use.write_fee + use.rent;
}

export class StorageView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Table<Key>} */
    this.table = new Table('storage', 'Storage keys', 26, {
      pick: ({ id }) => session.select(`key-${id}`),
      open: ({ id }) => session.showFlamegraph(`key-${id}`),
      sort: (sort) => session.update({ sort }),
    });
    this.caption = caption();
    this.keys = this.table.element;
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  /** @returns {Column<Key>[]} */
  get columns() {
    const { profile, whole, metric, data } = this.session;
    /** @param {Key} key */
    const contractOf = (key) => profile.contractName(key.contract);
    /** @type {(name: string, width: string, valueOf: (key: Key) => number | null, hint?: string) => Column<Key>} */
    const figure = (name, width, valueOf, hint) => ({
      name,
      width,
      hint,
      narrow: null,
      style: 'figure',
      sortBy: (key) => valueOf(key) ?? -1,
      cell: (key) =>
        html('span', { class: valueOf(key) ? '' : 'quiet' }, valueOf(key) === null ? '–' : grouped(valueOf(key) ?? 0)),
    });
    const [isFee, isCpu] = [metric.name === 'fee', metric.name === 'cpu'];
    /** @type {(needed: boolean, column: Column<Key>) => Column<Key>} What the metric needs stays at any width. */
    const keptIf = (needed, column) => (needed ? { ...column, narrow: column.width } : { ...column, spare: true });
    const hostCalls = shareColumn(
      'Host calls',
      (/** @type {Key} */ { cost }) => cost,
      whole,
      `The ${metric.label} of the host calls that touch it`,
    );
    return [
      {
        name: 'Key',
        width: 'minmax(0, 1fr)',
        cell: ({ key, used }) => html('span', { class: 'name', title: key }, !used && tag('unused', 'warn'), key),
        sortBy: ({ key }) => key.toLowerCase(),
      },
      { name: 'Contract', width: '100px', narrow: null, style: 'quiet', cell: contractOf, sortBy: contractOf },
      figure('Reads', '64px', ({ reads }) => reads, 'A dash stands where the host logs none'),
      figure('Writes', '66px', ({ writes }) => writes, 'A dash stands where the host logs none'),
      {
        ...figure('Bytes', '112px', (key) => key.size_after || key.size_before || 0),
        cell: (key) => change(data.report, key.size_before, key.size_after),
      },
      keptIf(
        isFee,
        figure('Rent', '80px', ({ rent }) => rent, 'In stroops'),
      ),
      {
        ...figure('Fee', '80px', feeOf, 'For reading it, writing it and its rent, in stroops'),
        narrow: isFee ? '80px' : null,
      },
      keptIf(
        isCpu,
        figure('Decoding', '86px', ({ decode_cpu: cpu }) => cpu, 'In CPU instructions'),
      ),
      {
        ...hostCalls,
        width: `calc(${Math.max(grouped(whole).length, 9)}ch + 132px)`,
        narrow: isFee ? null : `${Math.max(90, 8 * grouped(whole).length + 12)}px`,
      },
    ];
  }

  /** @param {Key} key */
  finds({ key, contract, lines }) {
    return this.session.finds(key, contract, ...lines);
  }

  draw() {
    const { session, columns } = this;
    const { selected, profile, metric } = session;
    const sort = session.state.sort || (metric.name === 'fee' ? 'Fee' : 'Host calls');
    const rows = session.cached('key rows', [sort, metric], () => {
      const keys = (session.data.report.storage || []).map((use, id) => ({
        ...use,
        id,
        cost: profile.totalOf(hostCallsOn(session, use), metric),
      }));
      return sorted(keys, columns, sort);
    });
    /** @param {Key} key */
    const isSelected = ({ id, nodes }) =>
      selected?.kind === 'key' ? id === selected.id : nodes.some((node) => selected?.has.has(node));
    setChildren(
      this.caption,
      remark(
        `${counted(rows.length, 'key')} in the footprint. Rent and fee are in stroops, and the host calls on a key in ${metric.label}.`,
      ),
    );
    this.table.draw({
      columns,
      rows,
      sort,
      look: (key) => classes({ related: isSelected(key), match: this.finds(key) }),
      current: rows.findIndex(isSelected),
    });
  }

  matches() {
    const { profile, metric } = this.session;
    const { rows } = this.table.contents;
    const found = indicesWhere(rows, (key) => this.finds(key));
    const value = profile.totalOf(
      found.flatMap((index) => framesOf(this.session, rows[index])),
      metric,
    );
    return rowMatches(this.table, found, value, metric);
  }
}

import { chargedIn, typeCosts } from '../model/charges.js';
import { classes, html, setChildren } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { sorted, Table } from '../ui/table.js';
import { caption, indicesWhere, remark, rowMatches, shareColumn } from './view.js';

/** @import { TypeCost } from '../model/charges.js' */
/** @import { Session } from '../session.js' */
/** @import { Column } from '../ui/table.js' */

/** @type {[RegExp, string][]} */
const MEANINGS = [
  [/^WasmInsnExec$/, 'The contract’s own Wasm instructions'],
  [/^MemAlloc$/, 'Allocating memory, linear memory included'],
  [/^MemCpy$/, 'Copying bytes in the host'],
  [/^MemCmp$/, 'Comparing bytes, as in finding a key'],
  [/^DispatchHostFunction$/, 'Crossing from the contract to the host'],
  [/^VisitObject$/, 'Reaching a host object by its handle'],
  [/^ValSer$/, 'Encoding XDR'],
  [/^ValDeser$/, 'Decoding XDR'],
  [/^InvokeVmFunction$/, 'Crossing from the host to the contract'],
  [/^ParseWasm/, 'Parsing a module that was not cached'],
  [/^InstantiateWasm|^Vm\w*Instantiation$/, 'Building a VM, at every call of a contract'],
  [/Hash$/, 'Hashing'],
  [/Ed25519|Ecdsa|Sec1/, 'Keys and signatures'],
  [/^Int256/, '256-bit arithmetic'],
  [/^Bls12381|^Bn254/, 'Arithmetic on a pairing curve'],
  [/^ChaCha20/, 'Drawing random bytes'],
];

/** @param {string} name */
export function meaningOf(name) {
  return MEANINGS.find(([pattern]) => pattern.test(name))?.[1] || '';
}

export class CostTypesView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.costs = typeCosts(session.profile);
    /** @type {Table<TypeCost>} */
    this.table = new Table('cost-types', 'Cost types', 26, {
      pick: ({ type }) => session.select(`type-${type}`),
      open: ({ type }) => session.showFlamegraph(`type-${type}`),
      sort: (sort) => session.update({ sort }),
    });
    this.caption = caption();
    this.keys = this.table.element;
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  /** @returns {Column<TypeCost>[]} */
  get columns() {
    const { costTypes, report } = this.session.data;
    /** @param {TypeCost} cost */
    const nameOf = ({ type }) => costTypes[type];
    return [
      {
        name: 'Cost type',
        width: 'minmax(0, 1fr)',
        cell: (cost) => html('span', { class: 'name' }, nameOf(cost)),
        sortBy: nameOf,
      },
      { name: 'For', width: 'minmax(0, 1.1fr)', spare: true, style: 'quiet', cell: (cost) => meaningOf(nameOf(cost)) },
      {
        name: 'Count',
        width: '96px',
        narrow: null,
        style: 'figure',
        cell: ({ count }) => grouped(count),
        sortBy: ({ count }) => count,
      },
      shareColumn('CPU', ({ cpu }) => cpu, report.cost.cpu),
      shareColumn('Memory', ({ memory }) => memory, report.cost.memory),
    ];
  }

  /** @param {TypeCost} cost */
  finds({ type }) {
    return this.session.finds(this.session.data.costTypes[type]);
  }

  draw() {
    const { session, columns } = this;
    const { selected, profile } = session;
    const sort = session.state.sort || (chargedIn(session.metric) === 'cpu' ? 'CPU' : 'Memory');
    const rows = session.cached('type rows', [sort], () => sorted(this.costs, columns, sort));
    const isType = selected?.kind === 'type';
    const related = new Set(selected && !isType ? typeCosts(profile, selected.nodes).map(({ type }) => type) : []);
    setChildren(this.caption, remark('The bill as the host’s budget lists it. Each column sums to the call’s figure.'));
    this.table.draw({
      columns,
      rows,
      sort,
      look: (cost) => classes({ related: related.has(cost.type), match: this.finds(cost) }),
      current: isType ? rows.findIndex(({ type }) => type === selected.id) : -1,
    });
  }

  matches() {
    const { rows } = this.table.contents;
    const unit = chargedIn(this.session.metric);
    const found = indicesWhere(rows, (cost) => this.finds(cost));
    const value = found.reduce((sum, index) => sum + rows[index][unit], 0);
    return rowMatches(this.table, found, value, this.session.profile.metric(unit));
  }
}

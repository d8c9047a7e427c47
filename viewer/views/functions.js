import { functionCosts } from '../model/functions.js';
import { searchTree } from '../model/search.js';
import { classes, html, setChildren } from '../ui/dom.js';
import { counted, grouped } from '../ui/format.js';
import { sorted, Table } from '../ui/table.js';
import { shapeControls } from './shape_controls.js';
import { caption, funcName, indicesWhere, remark, rowMatches, shareColumn } from './view.js';

/** @import { FunctionCost } from '../model/functions.js' */
/** @import { Func } from '../model/profile.js' */
/** @import { Session } from '../session.js' */
/** @import { Column } from '../ui/table.js' */

export class FunctionsView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Table<FunctionCost>} */
    this.table = new Table('functions', 'Functions', 26, {
      pick: ({ func }) => session.select(`function-${func.id}`),
      open: ({ func }) => session.showFlamegraph(`function-${func.id}`),
      sort: (sort) => session.update({ sort }),
    });
    this.caption = caption();
    this.keys = this.table.element;
    this.element = html('div', { class: 'view' }, this.caption, this.table.element);
  }

  /** @returns {Column<FunctionCost>[]} */
  get columns() {
    const { profile, whole } = this.session;
    /** @param {FunctionCost} cost */
    const contractOf = ({ func }) => profile.contractName(func.contract);
    return [
      {
        name: 'Function',
        width: 'minmax(0, 1fr)',
        cell: ({ func }) => funcName(func),
        sortBy: ({ func }) => func.name.toLowerCase(),
      },
      { name: 'Contract', width: '110px', narrow: null, style: 'quiet', cell: contractOf, sortBy: contractOf },
      shareColumn('Self', ({ self }) => self, whole, 'What it spent itself'),
      shareColumn('Total', ({ total }) => total, whole, 'With all that it called'),
      {
        name: 'Calls',
        width: '84px',
        narrow: null,
        style: 'figure',
        cell: ({ func, calls }) =>
          func.kind === 'inlined' ? html('span', { class: 'quiet' }, 'inlined') : grouped(calls),
        sortBy: ({ calls }) => calls,
      },
    ];
  }

  /** @param {Func} func */
  finds(func) {
    const { session } = this;
    return session.findsFunc(func) || (session.foundOnLine.length > 0 && session.found.holderFuncs.has(func));
  }

  draw() {
    const { session, columns } = this;
    const { tree, selected, metric } = session;
    const sort = session.state.sort || 'Self';
    const rows = session.cached('function rows', [tree, sort], () => sorted(functionCosts(tree), columns, sort));
    const funcs = session.cached(
      'selected functions',
      [selected],
      () => new Set(selected?.nodes.map((node) => session.profile.funcOf(node))),
    );
    const chosen = selected?.box ? selected.box.call.func : selected?.func;
    setChildren(
      this.caption,
      ...shapeControls(session),
      remark(`${counted(rows.length, 'function')}, in ${metric.label}.`),
    );
    this.table.draw({
      columns,
      rows,
      sort,
      look: ({ func }) => classes({ related: funcs.has(func), match: this.finds(func) }),
      current: rows.findIndex(({ func }) => func === chosen),
    });
  }

  matches() {
    const { tree, findsFunc, foundOnLine, metric } = this.session;
    const found = indicesWhere(this.table.contents.rows, ({ func }) => this.finds(func));
    const { value, isLine } = searchTree(tree, (func) => func.kind !== 'key' && findsFunc(func), foundOnLine);
    return { ...rowMatches(this.table, found, value, metric), isLine };
  }
}

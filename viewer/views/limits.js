// Every limit with its three figures, and the fee in its parts.
import { classes, html, setChildren } from '../ui/dom.js';
import { capitalized, grouped, percent, xlm } from '../ui/format.js';
import { meter, stretch, tag } from '../ui/marks.js';

/** @import { Session } from '../session.js' */
/** @import { Child } from '../ui/dom.js' */

export const STROOPS_IN_XLM = 1e7;

/**
 * The bound that says most: one that was broken, else the network's, else the transaction's own.
 * @param {RunReport} report
 * @param {Pick<Limit, 'name' | 'used' | 'declared' | 'allowed'>} limit
 */
export function boundOf(report, { name, used, declared, allowed }) {
  // The host can refuse a charge without counting it, so a call that ran out may have used less than it had.
  if (report.limit === name && (name === 'cpu' || name === 'memory')) {
    const value = report.budget[name];
    return { value, word: value === declared ? 'declared' : 'allowed', broken: true };
  }
  if (declared !== null && (used > declared || allowed === null))
    return { value: declared, word: 'declared', broken: used > declared };
  return allowed === null ? null : { value: allowed, word: 'allowed', broken: used > allowed };
}

/**
 * @param {number} used
 * @param {{ value: number, broken: boolean }} bound
 */
export function limitMeter(used, { value, broken }) {
  return broken ? stretch(0, 1, 1, 'var(--bad)') : meter(used, value);
}

/**
 * @param {string} tagName
 * @param {Child[]} cells
 * @param {string[]} styles
 */
function cellsOf(tagName, cells, styles) {
  return cells.map((cell, index) => html(tagName === 'th' ? 'th' : 'td', { class: styles[index] }, cell));
}

export class LimitsView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.element = html('div', { id: 'limits', class: 'view sheet', tabindex: 0 });
    this.keys = this.element;
  }

  /**
   * @param {string[]} headings
   * @param {string[]} styles
   * @param {[string, ...Child[]][]} rows
   */
  table(headings, styles, rows) {
    const body = rows.map((cells) =>
      html('tr', { class: classes({ match: this.session.finds(cells[0]) }) }, ...cellsOf('td', cells, styles)),
    );
    return html('table', {}, html('tr', {}, ...cellsOf('th', headings, styles)), ...body);
  }

  limits() {
    const { report } = this.session.data;
    const rows = (report.limits || []).map((limit) => {
      const { label, used, declared, allowed, basis } = limit;
      const bound = boundOf(report, limit);
      const over = bound?.broken && tag(used > bound.value ? 'over' : 'ran out', 'bad');
      const share =
        bound &&
        html(
          'span',
          { class: 'share' },
          percent(used, bound.value),
          limitMeter(used, bound),
          html('span', { class: 'bound' }, `of ${bound.word}`),
        );
      const [asked, most] = [declared, allowed].map((value) => (value === null ? '–' : grouped(value)));
      return /** @type {[string, ...Child[]]} */ ([
        capitalized(label),
        html('span', {}, over, grouped(used)),
        asked,
        most,
        share,
        basis,
      ]);
    });
    return [
      html('h2', {}, 'Limits'),
      html('p', {}, 'What the call used, what its transaction declared, and what the network allows.'),
      this.table(
        ['Resource', 'Used', 'Declared', 'Allowed', '', 'Basis'],
        ['', 'figure', 'figure', 'figure', 'wide', 'wide quiet'],
        rows,
      ),
    ];
  }

  /** @param {Fee} fee */
  fee(fee) {
    const rows = [...fee.parts]
      .sort((a, b) => b.stroops - a.stroops)
      .map(({ name, stroops }) => {
        const share = html('span', { class: 'share' }, percent(stroops, fee.total), meter(stroops, fee.total));
        return /** @type {[string, ...Child[]]} */ ([capitalized(name), grouped(stroops), share]);
      });
    return [
      html('h2', {}, 'Resource fee'),
      html(
        'p',
        {},
        `${grouped(fee.total)} stroops (${xlm(fee.total / STROOPS_IN_XLM)}), ${fee.basis}: ${grouped(fee.non_refundable)} non-refundable and `,
        `${grouped(fee.refundable)} refundable, of which ${grouped(fee.rent)} is rent. The inclusion fee comes on top.`,
      ),
      rows.length > 0 && this.table(['Part', 'Stroops', ''], ['', 'figure', 'long'], rows),
    ];
  }

  draw() {
    const { fee } = this.session.data.report;
    setChildren(this.element, ...this.limits(), ...(fee ? this.fee(fee) : []));
  }

  matches() {
    const found = this.element.querySelectorAll('.match');
    return {
      count: found.length,
      value: null,
      metric: this.session.metric,
      goTo: (/** @type {number} */ index) => found[index].scrollIntoView({ block: 'nearest' }),
    };
  }
}

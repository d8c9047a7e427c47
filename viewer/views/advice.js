import { button, classes, dispatchKey, html, setChildren } from '../ui/dom.js';
import { capitalized, counted, grouped, xlm } from '../ui/format.js';
import { indicesWhere } from './view.js';

/** @import { Session } from '../session.js' */

export const NO_ADVICE = 'Nothing that soroprof knows how to find is worth changing.';

/**
 * "saves about 3 stroops · 1,200 CPU instructions".
 * @param {Advice} advice
 */
export function savingOf({ cpu, stroops, xlm_per_year: yearly, worst_fee: worst, basis }) {
  const parts = [
    stroops && counted(stroops, 'stroop'),
    cpu && `${grouped(cpu)} CPU instructions`,
    yearly && yearly > 0 && `${xlm(Number(yearly.toPrecision(4)))} a year`,
    worst && `${counted(worst, 'stroop')} of the worst fee`,
  ].filter(Boolean);
  return parts.length === 0 ? '' : `saves ${basis === 'measured' ? '' : 'about '}${parts.join(' · ')}`;
}

export class AdviceView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.advice = session.data.report.advice || [];
    this.element = html('div', { id: 'advice', class: 'view sheet', tabindex: 0 });
    this.keys = this.element;
    this.element.addEventListener('keydown', (event) => {
      if (event.target !== this.element) return;
      dispatchKey(event, {
        ArrowDown: () => this.goTo(this.current + 1),
        ArrowUp: () => this.goTo(this.current - 1),
        Enter: () => this.current >= 0 && session.showFlamegraph(),
      });
    });
  }

  get current() {
    const { selected } = this.session;
    return selected?.kind === 'advice' ? selected.id : -1;
  }

  /** @param {number} index */
  goTo(index) {
    if (!this.advice[index]) return;
    this.session.select(`advice-${index}`);
    this.element.children[index].scrollIntoView({ block: 'nearest' });
  }

  /** @param {Advice} advice */
  finds({ title, finding, change, line }) {
    return this.session.finds(title, finding, change, line);
  }

  /**
   * @param {Advice} advice
   * @param {number} index
   */
  card(advice, index) {
    const { session } = this;
    const name = `advice-${index}`;
    const related = this.current < 0 && advice.nodes.some((node) => session.selected?.has.has(node));
    const card = html(
      'article',
      { class: classes({ current: index === this.current, related, match: this.finds(advice) }) },
      html('h2', {}, html('span', { class: 'rank' }, String(index + 1)), capitalized(advice.title)),
      html('p', { class: 'saving' }, advice.saving),
      html('p', {}, advice.finding),
      html('p', {}, html('b', {}, 'Change: '), advice.change),
      advice.gives_up && html('p', {}, html('b', {}, 'Gives up: '), advice.gives_up),
      advice.nodes.length > 0 && button({}, () => session.showFlamegraph(name), 'Show its frames'),
      advice.line && button({ class: 'code' }, () => session.showSource(name), advice.line),
    );
    card.addEventListener(
      'click',
      ({ target }) => target instanceof HTMLButtonElement || getSelection()?.toString() || session.select(name),
    );
    return card;
  }

  draw() {
    const cards = this.advice.map((advice, index) => this.card(advice, index));
    const [verdict, reason] =
      this.session.data.report.status === 'success'
        ? [NO_ADVICE, 'None of it reaches 1% of the CPU or of the fee.']
        : ['No waste was found in the part that ran.', 'The header says why the call failed.'];
    const none = html('div', { class: 'empty' }, html('h2', {}, verdict), html('p', {}, reason));
    setChildren(this.element, ...(cards.length > 0 ? cards : [none]));
  }

  /** Savings are of several resources, so they have no sum in one metric. */
  matches() {
    const found = indicesWhere(this.advice, (advice) => this.finds(advice));
    return {
      count: found.length,
      value: null,
      metric: this.session.metric,
      goTo: (/** @type {number} */ index) => this.goTo(found[index]),
    };
  }
}

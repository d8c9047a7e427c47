// What all views share: the tabs, the metric and the search.
import { button, dispatchKey, html, setChildren } from '../ui/dom.js';
import { capitalized, counted, grouped, percent } from '../ui/format.js';

/** @import { Session } from '../session.js' */
/** @import { Tab } from '../views/tabs.js' */
/** @import { Matches } from '../views/view.js' */

export class Toolbar {
  /**
   * @param {Session} session
   * @param {Tab[]} tabs
   * @param {() => void} leave Gives the keyboard back to the view.
   */
  constructor(session, tabs, leave) {
    this.session = session;
    this.tabs = tabs;
    /** @type {Matches | null} */
    this.matches = null;
    /** The match that was last stepped to, and the search that it belongs to. */
    this.step = { index: -1, of: '' };

    const advice = session.data.report.advice?.length;
    this.buttons = tabs.map(({ name, label }, index) => {
      const count =
        name === 'advice' && Boolean(advice) && html('span', { class: 'count', 'aria-hidden': 'true' }, String(advice));
      return button(
        { id: `tab-${name}`, role: 'tab', title: `Key ${index + 1}` },
        () => session.open(name),
        label,
        count,
      );
    });
    const tabList = html('nav', { role: 'tablist' }, ...this.buttons);
    tabList.addEventListener('keydown', (event) =>
      dispatchKey(event, { ArrowLeft: () => this.turn(-1), ArrowRight: () => this.turn(1) }),
    );

    const options = session.data.metrics.map(({ name, label }) =>
      html('option', { value: name, title: label }, name === 'cpu' ? 'CPU' : capitalized(name.replace('-', ' '))),
    );
    this.metric = html('select', { id: 'metric', 'aria-label': 'Metric', title: 'Metric (m)' }, ...options);
    this.metric.addEventListener('change', () => session.update({ metric: this.metric.value }));

    this.search = html('input', {
      id: 'search',
      type: 'text',
      placeholder: 'Search',
      'aria-label': 'Search',
      autocomplete: 'off',
      spellcheck: 'false',
    });
    this.search.addEventListener('input', () => {
      session.update({ search: this.search.value });
      this.matches?.peek?.();
    });
    this.search.addEventListener('keydown', (event) =>
      dispatchKey(event, { Enter: () => this.stepBy(event.shiftKey ? -1 : 1), Escape: leave }),
    );
    const clear = button({ id: 'clear' }, () => session.update({ search: '' }), 'Clear');

    this.status = html('output', { id: 'status' });
    this.found = html(
      'div',
      { class: 'found' },
      this.status,
      button({ id: 'previous', title: 'Shift+Enter, or N' }, () => this.stepBy(-1), 'Previous'),
      button({ id: 'next', title: 'Enter, or n' }, () => this.stepBy(1), 'Next'),
    );
    this.element = html(
      'div',
      { class: 'toolbar' },
      tabList,
      html('div', { class: 'tools' }, this.metric, this.search, clear),
    );
  }

  /** @param {number} direction */
  turn(direction) {
    const { tabs, session } = this;
    const index = (tabs.findIndex(({ name }) => name === session.state.view) + direction + tabs.length) % tabs.length;
    session.open(tabs[index].name);
    this.buttons[index].focus();
  }

  /** @param {number} direction */
  stepBy(direction) {
    const { matches, step } = this;
    if (!matches || matches.count === 0) return;
    step.index = (Math.max(step.index, direction > 0 ? -1 : 0) + direction + matches.count) % matches.count;
    matches.goTo(step.index);
    this.showMatches(this.matches);
  }

  draw() {
    const { state, query } = this.session;
    this.buttons.forEach((tab, index) => {
      const isOpen = this.tabs[index].name === state.view;
      tab.setAttribute('aria-selected', String(isOpen));
      tab.tabIndex = isOpen ? 0 : -1;
      const list = /** @type {HTMLElement} */ (tab.parentElement);
      if (isOpen) list.scrollLeft = tab.offsetLeft - (list.clientWidth - tab.offsetWidth) / 2;
    });
    this.metric.value = state.metric;
    if (this.search.value !== state.search) this.search.value = state.search;
    this.found.hidden = query === '';
  }

  /** @param {Matches | null} matches */
  showMatches(matches) {
    const { state, query, profile } = this.session;
    const of = [query, state.view, state.metric, state.sort, matches?.count].join('\n');
    if (of !== this.step.of) this.step = { index: -1, of };
    this.matches = matches;
    if (!matches) return setChildren(this.status);
    const { count, value, metric, isLine } = matches;
    const place = this.step.index < 0 ? '' : `${grouped(this.step.index + 1)} of `;
    const cost = value
      ? `: ${isLine ? 'the line and what it calls take ' : ''}${grouped(value)} ${metric.label}, ${percent(value, profile.whole(metric))} of the total`
      : '';
    return setChildren(this.status, html('b', {}, `${place}${counted(count, 'match', 'matches')}`), cost);
  }
}

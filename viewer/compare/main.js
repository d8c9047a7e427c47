// The page of `soroprof compare --profile`. The view, the measure and the zoom are in the URL's fragment.
import { button, html, setChildren } from '../ui/dom.js';
import { capitalized, grouped } from '../ui/format.js';
import { Tooltip } from '../ui/tooltip.js';
import { relative, signed, toneOf } from './changes.js';
import { Flames } from './flames.js';
import { pathsOf } from './paths.js';
import { ChangedRows } from './rows.js';

/** @import { Path } from './paths.js' */

/** @type {Record<string, string>} */
const VIEWS = {
  difference: 'Difference',
  sides: 'Side by side',
  lines: 'Lines',
  functions: 'Functions',
  keys: 'Storage',
};

/** @param {DiffData} data */
function fromFragment(data) {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, list: unknown[], otherwise: number) => number} */
  const index = (name, list, otherwise) =>
    /^\d+$/.test(given.get(name) || '') && Number(given.get(name)) < list.length ? Number(given.get(name)) : otherwise;
  return {
    view: Object.keys(VIEWS).find((view) => view === given.get('view')) || 'difference',
    measure: index('measure', data.measures, data.measure),
    zoom: index('zoom', data.paths, 0),
  };
}

/** @param {DiffData} data */
function findings(data) {
  const [verdict, ...changes] = data.behaviour;
  return html(
    'div',
    { class: 'findings' },
    ...data.warnings.map((warning) => html('p', { class: 'warn' }, `Warning: ${warning}`)),
    html('p', { id: 'behaviour', class: data.sameBehaviour ? 'good' : 'bad' }, verdict),
    ...changes.map((change) => html('p', { class: 'code' }, change)),
    data.notes.length > 0 && html('p', { class: 'quiet' }, data.notes.join(' ')),
  );
}

class ComparePage {
  /**
   * @param {HTMLElement} element
   * @param {DiffData} data
   */
  constructor(element, data) {
    this.data = data;
    this.state = { ...fromFragment(data), selected: -1, query: '', sort: 'Change' };
    this.trees = data.measures.map((_, measure) => pathsOf(data, measure));
    this.tooltip = new Tooltip();
    /** @param {'before' | 'after' | 'either'} side */
    const flames = (side) => new Flames(side, this.tooltip, (change) => this.update(change));
    this.difference = [flames('either')];
    this.sides = [flames('before'), flames('after')];
    this.rows = new ChangedRows((sort) => this.update({ sort }));
    this.cards = this.trees.map(([root], measure) => this.card(root, measure));
    this.tabs = Object.keys(VIEWS).map((view) =>
      button({ role: 'tab', 'data-view': view }, () => this.update({ view }), VIEWS[view]),
    );
    this.stage = html('div', { class: 'stage' });
    this.shown = '';

    const search = html('input', { id: 'search', type: 'search', placeholder: 'Search', 'aria-label': 'Search' });
    search.addEventListener('input', () => this.update({ query: search.value.toLowerCase() }));
    const reset = button({ id: 'reset' }, () => this.update({ zoom: 0, selected: -1 }), 'Reset Zoom');
    element.className = 'soroprof comparison';
    setChildren(
      element,
      html(
        'div',
        { class: 'lead' },
        html('h1', {}, data.call),
        html('div', { class: 'totals' }, ...this.cards),
        findings(data),
      ),
      html(
        'div',
        { class: 'toolbar' },
        html('nav', { role: 'tablist' }, ...this.tabs),
        html('div', { class: 'tools' }, reset, search),
      ),
      this.stage,
      this.tooltip.element,
    );
    addEventListener('resize', () => this.draw());
    addEventListener('hashchange', () => this.update(fromFragment(data)));
    this.draw();
  }

  /**
   * @param {Path} root
   * @param {number} measure
   */
  card({ before, after }, measure) {
    return button(
      { class: 'total', title: 'Draw and rank by this' },
      () => this.update({ measure }),
      html('span', { class: 'quiet' }, capitalized(this.data.measures[measure])),
      html(
        'strong',
        { class: toneOf(after - before) },
        before === after ? 'no change' : `${signed(after - before)}  ${relative(before, after)}`,
      ),
      html('span', {}, `${grouped(before)} → ${grouped(after)}`),
    );
  }

  /** @param {Partial<ComparePage['state']>} change */
  update(change) {
    const { view, measure, zoom } = Object.assign(this.state, change);
    const now = fromFragment(this.data);
    if (now.view !== view || now.measure !== measure || now.zoom !== zoom)
      location.hash = `view=${view}&measure=${measure}&zoom=${zoom}`;
    this.draw();
  }

  draw() {
    const { data, state } = this;
    const { view, measure } = state;
    this.tooltip.hide();
    this.cards.forEach((card, index) => card.setAttribute('aria-pressed', String(index === measure)));
    for (const tab of this.tabs) tab.setAttribute('aria-selected', String(tab.dataset.view === view));
    const graphs = view === 'difference' || view === 'sides' ? this[view] : [];
    if (this.shown !== view)
      setChildren(
        this.stage,
        graphs.length > 0
          ? html('div', { class: 'graphs' }, ...graphs.map(({ element }) => element))
          : this.rows.element,
      );
    this.shown = view;
    if (view === 'lines' || view === 'functions' || view === 'keys') this.rows.draw(data[view], state);

    const paths = this.trees[measure];
    let zoom = paths[state.zoom];
    while (zoom.either === 0 && zoom.parent) zoom = zoom.parent;
    const rows = 1 + paths.reduce((deepest, path) => (path.either > 0 ? Math.max(deepest, path.depth) : deepest), 0);
    for (const graph of graphs)
      graph.draw({ zoom, selected: state.selected, query: state.query, unit: data.measures[measure] }, rows);
  }
}

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) new ComparePage(app, JSON.parse(source.textContent || ''));

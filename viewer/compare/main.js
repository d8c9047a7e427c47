// The page of `soroprof compare --profile`. What the reader has chosen is in the URL's fragment.
import { remember } from '../history.js';
import { queryOf } from '../model/search.js';
import { button, html, scrollWindowTo, setChildren } from '../ui/dom.js';
import { capitalized, counted, grouped } from '../ui/format.js';
import { notes } from '../ui/notes.js';
import { Tooltip } from '../ui/tooltip.js';
import { fromTo, relative, signed, toneOf } from './changes.js';
import { Flames } from './flames.js';
import { isMatch, pathsOf } from './paths.js';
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
    selected: index('selected', data.paths, -1),
    search: given.get('search') || '',
    sort: given.get('sort') || 'Change',
  };
}

/**
 * What only one of the runs has stands out.
 * @param {DiffData} data
 */
function runNames({ before, after }) {
  /** @type {(title: string, side: DiffSide, other: DiffSide) => HTMLElement[]} */
  const row = (title, side, other) => [
    html('dt', {}, title),
    html(
      'dd',
      { id: `run-${title.toLowerCase()}` },
      ...[side.call, ...side.details].flatMap((text, index) => [
        index > 0 && ' · ',
        html(
          text === other.call || other.details.includes(text) ? 'span' : 'b',
          { class: index === 0 ? 'code' : null },
          text,
        ),
      ]),
    ),
  ];
  return html('dl', { class: 'runs' }, ...row('Before', before, after), ...row('After', after, before));
}

/** @param {DiffData} data */
function findings(data) {
  const [verdict, ...changes] = data.behaviour;
  return notes(
    ...data.warnings.map((warning) => html('p', { class: 'warn' }, `Warning: ${warning}`)),
    html('p', { id: 'behaviour', class: data.sameBehaviour ? 'good' : 'bad' }, verdict),
    ...changes.map((change) => html('p', { class: 'code' }, change)),
    data.notes.length > 0 && html('p', { class: 'quiet' }, data.notes.join(' ')),
  );
}

/**
 * The contracts whose code costs more or less to keep.
 * @param {DiffData} data
 */
function codeRent({ code }) {
  const changed = code.filter(({ rent, bytes }) => rent[0] !== rent[1] || bytes[0] !== bytes[1]);
  if (changed.length === 0) return code.length > 0 && html('p', { class: 'rents quiet' }, 'Code rent is unchanged.');
  return html(
    'div',
    { class: 'rents' },
    ...changed.map(({ name, bytes, rent }) =>
      html(
        'p',
        {},
        'Code rent of ',
        html('b', { class: 'code' }, name),
        ', in stroops: ',
        html('span', { class: toneOf(rent[1] - rent[0]) }, fromTo(...rent)),
        html('span', { class: 'quiet' }, ` for ${grouped(bytes[0])} → ${grouped(bytes[1])} bytes`),
      ),
    ),
  );
}

class ComparePage {
  /**
   * @param {HTMLElement} element
   * @param {DiffData} data
   */
  constructor(element, data) {
    this.data = data;
    this.state = fromFragment(data);
    this.trees = data.measures.map((_, measure) => pathsOf(data, measure));
    this.tooltip = new Tooltip();
    /** @param {'before' | 'after' | 'either'} side */
    const flames = (side) => new Flames(side, this.tooltip, (change) => this.update(change));
    this.difference = [flames('either')];
    this.sides = [flames('before'), flames('after')];
    this.rows = new ChangedRows(
      (sort) => this.update({ sort }),
      (row) => this.showRow(row),
    );
    /** The figures that hovering gives, for the keys and for touch. */
    this.figures = html('p', { id: 'figures', 'aria-live': 'polite' });
    this.cards = this.trees.map(([root], measure) => this.card(root, measure));
    this.tabs = Object.keys(VIEWS).map((view) =>
      button({ role: 'tab', 'data-view': view }, () => this.update({ view }), VIEWS[view]),
    );
    this.stage = html('div', { class: 'stage' });
    this.shown = '';
    this.revealed = '';

    this.search = html('input', { id: 'search', type: 'search', placeholder: 'Search', 'aria-label': 'Search' });
    this.search.addEventListener('input', () => this.update({ search: this.search.value }));
    this.found = html('output', { id: 'status', class: 'found' });
    const reset = button({ id: 'reset' }, () => this.update({ zoom: 0, selected: -1 }), 'Reset Zoom');
    element.className = 'soroprof comparison';
    setChildren(
      element,
      html(
        'div',
        { class: 'lead' },
        html('h1', {}, data.call),
        runNames(data),
        html('div', { class: 'totals' }, ...this.cards),
        codeRent(data),
        findings(data),
      ),
      html(
        'div',
        { class: 'toolbar' },
        html('nav', { role: 'tablist' }, ...this.tabs),
        html('div', { class: 'tools' }, reset, this.search),
      ),
      this.found,
      this.stage,
      this.figures,
      this.tooltip.element,
    );
    addEventListener('resize', () => this.draw());
    addEventListener('hashchange', () => {
      this.state = fromFragment(data);
      this.draw();
    });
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
    const { view, measure, zoom, selected, search, sort } = Object.assign(this.state, change);
    const fields = new URLSearchParams({ view, measure: String(measure), zoom: String(zoom) });
    if (selected >= 0) fields.set('selected', String(selected));
    if (search !== '') fields.set('search', search);
    if (sort !== 'Change') fields.set('sort', sort);
    const now = fromFragment(this.data);
    remember(`#${fields}`, now.view !== view || now.measure !== measure || now.zoom !== zoom);
    this.draw();
  }

  /**
   * @param {DiffRow} row
   * @param {string} figures
   */
  showFigures({ name, place }, figures) {
    const unit = capitalized(this.data.measures[this.state.measure]);
    setChildren(
      this.figures,
      html('b', { class: 'code' }, name),
      html('span', { class: 'quiet' }, ` ${place}`),
      html('br'),
      `${unit}: ${figures}`,
    );
  }

  /** @param {DiffRow} row */
  showRow(row) {
    const { measure } = this.state;
    this.showFigures(row, fromTo(row.before?.[measure] ?? 0, row.after?.[measure] ?? 0));
  }

  /** @param {Path} path */
  showPath({ func, before, after, ownBefore, ownAfter }) {
    this.showFigures(func, `${fromTo(before, after)} in all, and ${fromTo(ownBefore, ownAfter)} of its own`);
  }

  draw() {
    const { data, state } = this;
    const { view, measure } = state;
    this.tooltip.hide();
    this.cards.forEach((card, index) => card.setAttribute('aria-pressed', String(index === measure)));
    for (const tab of this.tabs) tab.setAttribute('aria-selected', String(tab.dataset.view === view));
    const graphs = view === 'difference' || view === 'sides' ? this[view] : [];
    const paths = this.trees[measure];
    const query = queryOf(state.search);
    if (this.search.value !== state.search) this.search.value = state.search;
    this.found.hidden = query === '' || graphs.length === 0;
    this.found.textContent = counted(
      paths.filter((path) => path.either > 0 && isMatch(path.func, query)).length,
      'match',
      'matches',
    );
    if (graphs.length > 0 && state.selected >= 0) this.showPath(paths[state.selected]);
    else
      setChildren(
        this.figures,
        html('span', { class: 'quiet' }, 'Click, or use the arrow keys, to see the figures here.'),
      );
    if (this.shown !== view)
      setChildren(
        this.stage,
        graphs.length > 0
          ? html('div', { class: 'graphs' }, ...graphs.map(({ element }) => element))
          : this.rows.element,
      );
    this.shown = view;
    if (view === 'lines' || view === 'functions' || view === 'keys') this.rows.draw(data, view, state);

    let zoom = paths[state.zoom];
    while (zoom.either === 0 && zoom.parent) zoom = zoom.parent;
    const rows = 1 + paths.reduce((deepest, path) => (path.either > 0 ? Math.max(deepest, path.depth) : deepest), 0);
    for (const graph of graphs)
      graph.draw({ zoom, selected: state.selected, query, unit: data.measures[measure] }, rows);
    if (this.revealed === `${view} ${state.selected}`) return;
    this.revealed = `${view} ${state.selected}`;
    for (const { chart } of state.selected < 0 ? [] : graphs) {
      const marked = chart.reveal();
      // The figures stay at the foot of the window.
      if (marked) scrollWindowTo(marked, this.figures.offsetHeight);
    }
  }
}

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) new ComparePage(app, JSON.parse(source.textContent || ''));

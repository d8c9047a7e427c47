// One contract's function: its figures, the sum of its profiles, and its single calls.

import { html } from '../../viewer/ui/dom.js';
import { counted, grouped } from '../../viewer/ui/format.js';
import { addressOf, apiFilterOf, changed, filterOf } from '../address.js';
import { apiAddress, ask } from '../api.js';
import { alertList } from '../parts/alerts.js';
import { mountViewer } from '../parts/embedded_viewer.js';
import { eventTable } from '../parts/events.js';
import { filterBar } from '../parts/filters.js';
import { slowestPanel, trendPanels } from '../parts/functions.js';
import { awaited, link, notice, panel } from '../parts/panel.js';
import { percentilesPanel } from '../parts/percentile_chart.js';
import { summaryCards } from '../parts/summary.js';

const EVENTS_SHOWN = 15;

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
function flamegraphPanel(visit, filter) {
  /** @type {Promise<PageData>} */
  const answer = ask('viewer', filter, visit.signal);
  const words = html('span', {}, 'The exact sum of the profiles.');
  const viewer = awaited(visit, answer, (data, element) => {
    const profiles = data.nodes.calls[0];
    if (profiles === 0) return notice('None of these calls has a profile.');
    words.textContent = `The exact sum of ${counted(profiles, 'profile')}: ${grouped(data.report.cost.cpu)} CPU instructions.`;
    element.classList.add('app-sum');
    mountViewer(visit, element, data);
  });
  return panel(
    'flamegraph',
    'Aggregated Flamegraph',
    html(
      'span',
      {},
      words,
      html('span', { class: 'app-keys' }, link(apiAddress('pprof', filter), 'Download merged pprof')),
    ),
    viewer,
  );
}

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
function eventsPanel(visit, filter) {
  const offset = Number(visit.params.offset) || 0;
  /** @type {Promise<EventList>} */
  const answer = ask('events', { ...filter, offset, limit: EVENTS_SHOWN }, visit.signal);
  const table = awaited(visit, answer, ({ items, total }) => {
    if (items.length === 0) return notice('No calls match these filters.');
    const end = offset + items.length;
    const pager = html(
      'p',
      { class: 'app-pager' },
      html('span', {}, `${grouped(offset + 1)} to ${grouped(end)} of ${grouped(total)}`),
      offset > 0 && link(changed(visit, { offset: Math.max(0, offset - EVENTS_SHOWN) }), 'Previous'),
      end < total && link(changed(visit, { offset: end }), 'Next'),
    );
    return html('div', {}, eventTable(items, false), pager);
  });
  return panel(
    'events',
    'Events',
    'The costliest first. A waterfall needs a whole trace, which is kept for some.',
    table,
  );
}

/** @param {Visit} visit */
export function transactionPage(visit) {
  const { call = '', network } = visit.params;
  const filter = { ...apiFilterOf(visit), call };
  const [address, ...rest] = call.split('::');
  const known = visit.store.contracts.find((it) => it.address === address);
  const label = known ? [known.name, ...rest].join('::') : call;
  document.title = `${label} · soroprof`;
  /** @type {Promise<TransactionList>} */
  const answer = ask('transactions', filter, visit.signal);
  return html(
    'div',
    { class: 'app-page', role: 'main' },
    html(
      'div',
      {},
      html('h1', {}, label),
      html(
        'p',
        { class: 'where' },
        html('span', {}, network),
        rest.length > 0 && html('span', {}, html('code', {}, address)),
        link(addressOf('compare', { ...filterOf(visit), call }), 'Compare periods or releases'),
      ),
    ),
    filterBar(visit, false),
    awaited(visit, answer, ({ all }) => summaryCards(all), 'app-cards-room'),
    alertList(visit, filter),
    percentilesPanel(visit, filter),
    flamegraphPanel(visit, filter),
    eventsPanel(visit, filter),
    trendPanels(visit, filter),
    slowestPanel(visit, filter),
  );
}

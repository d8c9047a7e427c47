// The first page: all transactions, and what has changed.
import { html } from '../../viewer/ui/dom.js';
import { grouped } from '../../viewer/ui/format.js';
import { apiFilterOf, changed, transactionAddress } from '../address.js';
import { apiAddress, ask } from '../api.js';
import { rounded } from '../format.js';
import { alertList } from '../parts/alerts.js';
import { filterBar } from '../parts/filters.js';
import { slowestPanel, trendPanels } from '../parts/functions.js';
import { awaited, grid, link, notice, panel } from '../parts/panel.js';
import { percentilesPanel } from '../parts/percentile_chart.js';
import { failureRate, headroom, meanFee, summaryCards } from '../parts/summary.js';

const [SHOWN_AT_FIRST, MOST_SHOWN] = [15, 1000];

/**
 * @param {Visit} visit
 * @param {TransactionList} list
 */
function transactionTable(visit, { items, total }) {
  if (total === 0) return notice('No calls match these filters.');
  const network = (/** @type {EntryPoint} */ it) =>
    visit.store.networks.length > 1 && html('span', { class: 'app-aside' }, it.network);
  const percentiles = /** @type {const} */ (['p50', 'p75', 'p95', 'p99']).map((name) => ({
    title: name,
    figure: true,
    cell: (/** @type {TrafficSummary} */ { cpu }) => (cpu ? grouped(cpu[name]) : '–'),
  }));
  const table = grid(
    [
      {
        title: 'Transaction',
        cell: (it) =>
          html(
            'span',
            {},
            html('a', { class: 'name', href: transactionAddress(visit, it), title: it.call }, it.label),
            network(it),
          ),
      },
      { title: 'Count', figure: true, cell: ({ count }) => grouped(count) },
      {
        title: 'Total CPU',
        figure: true,
        cell: ({ cpu }) => (cpu ? html('span', { title: grouped(cpu.total) }, rounded(cpu.total)) : '–'),
      },
      ...percentiles,
      { title: 'Failure rate', figure: true, cell: failureRate },
      { title: 'Mean fee', hint: 'The resource fee, in stroops', figure: true, cell: meanFee },
      {
        title: 'Headroom',
        hint: "What its largest successful call left of the tightest of the network's limits",
        figure: true,
        cell: headroom,
      },
    ],
    items,
  );
  const more = items.length < MOST_SHOWN && link(changed(visit, { all: 'true' }), 'Show more');
  return html(
    'div',
    {},
    table,
    total > items.length &&
      html('p', { class: 'app-pager' }, html('span', {}, `${grouped(items.length)} of ${grouped(total)}`), more),
  );
}

/** @param {Visit} visit */
export function overviewPage(visit) {
  const filter = apiFilterOf(visit);
  /** @type {Promise<TransactionList>} */
  const answer = ask(
    'transactions',
    { ...filter, limit: visit.params.all ? MOST_SHOWN : SHOWN_AT_FIRST },
    visit.signal,
  );
  const remark = html(
    'span',
    {},
    'The most CPU instructions first.',
    html('span', { class: 'app-keys' }, link(apiAddress('pprof', filter), 'Download merged pprof')),
  );
  return html(
    'div',
    { class: 'app-page', role: 'main' },
    filterBar(visit, true),
    awaited(visit, answer, ({ all }) => summaryCards(all), 'app-cards-room'),
    alertList(visit, filter),
    percentilesPanel(visit, filter),
    panel(
      'transactions',
      'Transactions',
      remark,
      awaited(visit, answer, (list) => transactionTable(visit, list)),
    ),
    trendPanels(visit, filter),
    slowestPanel(visit, filter),
  );
}

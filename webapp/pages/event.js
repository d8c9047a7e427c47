// One call, in the viewer.

import { html, setChildren } from '../../viewer/ui/dom.js';
import { capitalized, grouped } from '../../viewer/ui/format.js';
import { transactionAddress } from '../address.js';
import { apiAddress, ask } from '../api.js';
import { timeOf } from '../format.js';
import { mountViewer } from '../parts/embedded_viewer.js';
import { costOf, outcomeTag } from '../parts/events.js';
import { awaited, link } from '../parts/panel.js';
import { card } from '../parts/summary.js';

/**
 * @param {Visit} visit
 * @param {EventReport} report
 
 */
function trail(visit, report) {
  const { event } = report;
  const network = ['mainnet', 'testnet', 'futurenet', 'local'].includes(report.network)
    ? ` --network ${report.network}`
    : '';
  const again =
    report.transaction &&
    html(
      'span',
      {},
      ' ',
      html('code', {}, `soroprof debug ${report.transaction} --ledger ${report.ledger}${network} --profile`),
      ' shows them.',
    );
  return html(
    'p',
    { id: 'trail', class: 'app-trail' },
    link(transactionAddress(visit, { network: report.network, call: event.call }), `← All calls of ${report.call}`),
    event.release && html('span', {}, `Release ${event.release}`),
    event.has_trace && html('span', {}, link(apiAddress(`events/${event.id}/trace`), 'Download trace')),
    event.has_profile &&
      !event.has_trace &&
      html('span', {}, 'Its whole trace was not kept, so it has no waterfall, arguments or advice.', again),
  );
}

/** @param {EventReport} report */
function withoutProfile(report) {
  const { fee } = report.event;
  const reason = report.fidelity === 'incomplete' ? report.cause : 'the network stopped it before the host ran';
  return html(
    'div',
    { id: 'not-replayed', class: 'app-page' },
    html(
      'div',
      {},
      html('h1', {}, report.call),
      html(
        'p',
        { class: 'where' },
        html(
          'span',
          {},
          `${capitalized(report.network)}, ledger ${report.ledger}, ${timeOf(report.close_time, true)} UTC`,
        ),
        html('code', {}, report.name),
      ),
    ),
    html(
      'div',
      { class: 'cards' },
      card('Outcome', outcomeTag(report), report.result),
      card('CPU instructions, by the chain', costOf(report, 'cpu')),
      card('Memory in bytes, by the chain', costOf(report, 'memory')),
      card('Resource fee in stroops', fee === null ? '–' : grouped(fee)),
    ),
    html(
      'div',
      { class: 'banner' },
      html('p', {}, html('b', {}, 'This call has no profile. '), `${capitalized(reason || '')}.`),
    ),
    report.missing.length > 0 &&
      html(
        'div',
        {},
        html('b', {}, 'Missing'),
        html('ul', { class: 'caveats' }, ...report.missing.map((key) => html('li', { class: 'name' }, key))),
      ),
  );
}

/**
 * @param {Visit} visit
 * @returns {Promise<{ report: EventReport, data: PageData | null }>}
 */
async function load({ path, signal }) {
  const address = `events/${encodeURIComponent(path[1])}`;
  /** @type {EventReport} */
  const report = await ask(address, {}, signal);
  return { report, data: report.event.has_profile ? await ask(`${address}/viewer`, {}, signal) : null };
}

/** @param {Visit} visit */
export function eventPage(visit) {
  return awaited(
    visit,
    load(visit),
    ({ report, data }, element) => {
      document.title = `${report.call} · soroprof`;
      const room = html('div', { class: 'app-viewer' });
      setChildren(element, trail(visit, report), data ? room : withoutProfile(report));
      if (data) mountViewer(visit, room, data);
    },
    'app-event',
  );
}

// A table of single calls.
import { html } from '../../viewer/ui/dom.js';
import { capitalized, clipped, grouped } from '../../viewer/ui/format.js';
import { tag } from '../../viewer/ui/marks.js';
import { eventAddress } from '../address.js';
import { timeOf } from '../format.js';
import { grid, link } from './panel.js';

/** @param {EventReport} report */
export function outcomeTag({ status }) {
  return tag(capitalized(status.replace('_', ' ')), status === 'success' ? 'good' : 'bad');
}

/**
 * A call that the host never ran, or whose node kept no figures, has none.
 * @param {EventReport} report
 * @param {keyof Figures} name
 */
export function costOf({ cost }, name) {
  return cost.cpu === 0 ? '–' : grouped(cost[name]);
}

/** @param {EventReport} report */
function views({ event, cause }) {
  if (!event.has_profile) return html('span', { class: 'quiet', title: cause }, 'Not replayed');
  return html(
    'span',
    {},
    link(eventAddress(event.id), 'Profile'),
    event.has_trace && ' · ',
    event.has_trace && link(eventAddress(event.id, { view: 'calls' }), 'Waterfall'),
  );
}

/**
 * @param {EventReport[]} reports
 * @param {boolean} withCall
 */
export function eventTable(reports, withCall) {
  const call = {
    title: 'Transaction',
    cell: (/** @type {EventReport} */ it) => html('span', { class: 'name' }, it.call),
  };
  return grid(
    [
      {
        title: 'Event',
        cell: (it) =>
          html(
            'a',
            { class: 'name', href: eventAddress(it.event.id), title: it.name },
            clipped(it.name, it.transaction ? 13 : 40),
          ),
      },
      ...(withCall ? [call] : []),
      { title: 'Time, UTC', cell: (it) => timeOf(it.close_time, true) },
      { title: 'Outcome', cell: outcomeTag },
      { title: 'Release', cell: ({ event }) => event.release || '–' },
      { title: 'CPU', figure: true, cell: (it) => costOf(it, 'cpu') },
      { title: 'Memory', figure: true, cell: (it) => costOf(it, 'memory') },
      {
        title: 'Fee',
        hint: 'The resource fee, in stroops',
        figure: true,
        cell: ({ event }) => (event.fee === null ? '–' : grouped(event.fee)),
      },
      { title: 'Open', cell: views },
    ],
    reports,
  );
}

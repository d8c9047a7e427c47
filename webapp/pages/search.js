// The calls whose hash starts with some digits. If there is just one, it opens that.
import { html } from '../../viewer/ui/dom.js';
import { eventAddress } from '../address.js';
import { ask } from '../api.js';
import { eventTable } from '../parts/events.js';
import { awaited, notice, panel } from '../parts/panel.js';

/** @param {Visit} visit */
export function searchPage(visit) {
  const { hash = '?' } = visit.params;
  /** @type {Promise<EventList>} */
  const answer = ask('events', { hash }, visit.signal);
  const found = awaited(visit, answer, ({ items }) => {
    if (items.length === 1) return location.replace(eventAddress(items[0].event.id));
    return items.length > 0
      ? eventTable(items, true)
      : notice(
          'No stored call has this hash. ',
          html('code', {}, 'soroprof debug HASH'),
          ' profiles one that was not ingested.',
        );
  });
  return html('div', { class: 'app-page', role: 'main' }, panel('found', 'Search', html('code', {}, hash), found));
}

// What needs attention, above all else on a page.
import { html } from '../../viewer/ui/dom.js';
import { counted } from '../../viewer/ui/format.js';
import { tag } from '../../viewer/ui/marks.js';
import { transactionAddress } from '../address.js';
import { ask } from '../api.js';
import { awaited } from './panel.js';

const SHOWN = 4;
const KINDS = /** @type {const} */ ({
  budget_failure: ['Budget', 'bad'],
  low_headroom: ['Headroom', 'bad'],
  heading_for_limit: ['Forecast', 'warn'],
  regression: ['Regression', 'warn'],
});

/**
 * @param {Visit} visit
 * @param {Alert} alert
 */
function alertRow(visit, alert) {
  const [word, tone] = KINDS[alert.kind];
  const href = transactionAddress(visit, alert, alert.kind === 'budget_failure' ? { outcome: 'out_of_resources' } : {});
  const name = html('a', { class: 'name', href }, alert.label);
  return html(
    'li',
    {},
    html('span', {}, tag(word, tone)),
    html('p', {}, name, html('b', {}, ` ${alert.title}. `), html('span', { class: 'quiet' }, alert.detail)),
  );
}

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
export function alertList(visit, filter) {
  /** @type {Promise<{ items: Alert[] }>} */
  const answer = ask('alerts', filter, visit.signal);
  return awaited(visit, answer, ({ items }) => {
    const rows = items.map((alert) => alertRow(visit, alert));
    const rest =
      rows.length > SHOWN &&
      html(
        'details',
        {},
        html('summary', {}, counted(rows.length - SHOWN, 'more alert')),
        html('ul', {}, ...rows.slice(SHOWN)),
      );
    return (
      rows.length > 0 &&
      html(
        'section',
        { id: 'alerts', class: 'app-panel app-alerts', 'aria-label': 'Alerts' },
        html('ul', {}, ...rows.slice(0, SHOWN)),
        rest,
        !filter.from &&
          !filter.to &&
          html('p', { class: 'app-pager' }, 'Alerts cover the last 7 days of calls, unless a period is chosen.'),
      )
    );
  });
}

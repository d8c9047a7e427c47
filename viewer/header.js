import { html } from './dom.js';
import { grouped, percent } from './format.js';

/**
 * @param {string} title
 * @param {Node | string} figure
 * @param {(Node | string | null)[]} details
 */
function card(title, figure, ...details) {
  return html('div', { class: 'card' }, html('h2', {}, title), html('p', { class: 'figure' }, figure), ...details);
}

/**
 * @param {string} title
 * @param {number} used
 * @param {number} limit
 * @param {string} whose
 */
function usageCard(title, used, limit, whose) {
  if (limit === 0) return card(title, grouped(used));
  const bar = html('span', { class: used > limit ? 'over' : '' });
  bar.style.width = `${Math.min(100, (100 * used) / limit)}%`;
  return card(
    title,
    grouped(used),
    html('div', { class: 'meter' }, bar),
    html('p', {}, `${percent(used, limit)} of the ${grouped(limit)} ${whose}`),
  );
}

/** @param {PageData} data */
export function header({ report, where, fidelityReason, caveats }) {
  const tones = { exact: 'good', unchecked: '', differs: 'bad', incomplete: 'bad' };
  const outcome = html('span', { class: report.status === 'success' ? 'good' : 'bad' }, report.status.replace('_', ' '));
  return html(
    'header',
    {},
    html('h1', {}, report.call),
    html('p', { class: 'where' }, report.transaction ? `${report.transaction} · ${where}` : where),
    html(
      'div',
      { class: 'cards' },
      card('Outcome', outcome, html('p', {}, report.result)),
      usageCard('CPU instructions', report.cost.cpu, report.budget.cpu, report.transaction ? 'declared' : 'allowed'),
      usageCard('Memory, in bytes', report.cost.memory, report.budget.memory, 'allowed'),
      card('Fidelity', html('span', { class: tones[report.fidelity] }, report.fidelity), html('p', {}, fidelityReason)),
    ),
    caveats.length === 0 ? null : html('ul', { class: 'caveats' }, ...caveats.map((text) => html('li', {}, text))),
  );
}

/** @param {PageData} data */
export function legend(data) {
  const items = data.legend.map(({ label, contract, color }) => {
    const swatch = html('i');
    swatch.style.background = color;
    return html('li', contract ? { title: contract } : {}, swatch, label);
  });
  return html('ul', { class: 'legend', 'aria-label': 'Colours' }, ...items);
}

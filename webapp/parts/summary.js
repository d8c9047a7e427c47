// The figures of many calls: as cards, and as the cells of a table.
import { html } from '../../viewer/ui/dom.js';
import { counted, grouped, percent, xlm } from '../../viewer/ui/format.js';
import { stretch } from '../../viewer/ui/marks.js';
import { rounded } from '../format.js';

/** @import { Child } from '../../viewer/ui/dom.js' */

const STROOPS_IN_XLM = 1e7;
const NEAR_LIMIT = 0.8;

/**
 * @param {string} title
 * @param {Child} figure
 * @param {Child[]} details
 */
export function card(title, figure, ...details) {
  return html(
    'div',
    { class: 'card' },
    html('h2', {}, title),
    html('p', { class: 'headline' }, figure),
    ...details.map((it) => it && html('p', {}, it)),
  );
}

/** @param {number} stroops From 1 XLM up, it is rounded to hundredths. */
function inXlm(stroops) {
  return stroops < STROOPS_IN_XLM ? stroops / STROOPS_IN_XLM : Math.round((100 * stroops) / STROOPS_IN_XLM) / 100;
}

/** @param {TrafficSummary} summary */
export function failureRate({ failed, count }) {
  return failed === 0
    ? html('span', { class: 'quiet' }, '0%')
    : html('span', { class: 'bad', title: counted(failed, 'failure') }, percent(failed, count));
}

/** @param {TrafficSummary} summary */
export function meanFee({ fee }) {
  return fee ? grouped(Math.round(fee.total / fee.count)) : '–';
}

/** @param {TrafficSummary} summary */
export function headroom({ tightest_limit: limit }) {
  if (!limit || limit.allowed === 0) return '–';
  const isLow = limit.used >= NEAR_LIMIT * limit.allowed;
  return html(
    'span',
    {
      class: `app-headroom ${isLow ? 'bad' : ''}`,
      title: `At most ${grouped(limit.used)} of ${grouped(limit.allowed)} ${limit.label}`,
    },
    stretch(0, limit.used, limit.allowed, isLow ? 'var(--bad)' : ''),
    percent(Math.max(0, limit.allowed - limit.used), limit.allowed),
  );
}

/** @param {TrafficSummary} summary */
export function summaryCards(summary) {
  const { count, replayed, failed, cpu, fee, tightest_limit: limit } = summary;
  const unmeasured = count - (cpu?.count || 0);
  return html(
    'div',
    { id: 'summary', class: 'cards' },
    card(
      'Calls',
      grouped(count),
      replayed < count ? `${grouped(count - replayed)} without a profile` : count > 0 && 'All have a profile',
    ),
    card(
      'CPU instructions, p50',
      cpu ? grouped(cpu.p50) : '–',
      cpu && `${rounded(cpu.total)} in all`,
      unmeasured > 0 && `${grouped(unmeasured)} with no figure left out`,
    ),
    card(
      'CPU instructions, p95',
      cpu ? grouped(cpu.p95) : '–',
      cpu && `p75 ${rounded(cpu.p75)} · p99 ${rounded(cpu.p99)}`,
    ),
    card('Failure rate', count > 0 ? failureRate(summary) : '–', count > 0 && counted(failed, 'failure')),
    card(
      'Mean resource fee',
      html('span', {}, meanFee(summary), fee && html('small', {}, ' stroops')),
      fee && `${xlm(inXlm(fee.total))} in all`,
    ),
    card('Least headroom', headroom(summary), limit && `In ${limit.label}`),
  );
}

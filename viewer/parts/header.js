// The first questions: what was called, how it ended, how far to trust it, what it used and what to change.
import { button, classes, html } from '../ui/dom.js';
import { brief, bytes, capitalized, counted, grouped, percent, xlm } from '../ui/format.js';
import { meter, tag } from '../ui/marks.js';
import { notes } from '../ui/notes.js';
import { NO_ADVICE, savingOf } from '../views/advice.js';
import { boundOf, limitMeter, STROOPS_IN_XLM } from '../views/limits.js';

/** @import { Session } from '../session.js' */
/** @import { Child } from '../ui/dom.js' */

/** How many of the other limits a short window has room for. */
const FULLEST_SHOWN = 4;

/**
 * @param {string} title
 * @param {Child} figure
 * @param {Child[]} details
 */
function card(title, figure, ...details) {
  return html('div', { class: 'card' }, html('h2', {}, title), html('p', { class: 'headline' }, figure), ...details);
}

/**
 * @param {string} title
 * @param {RunReport} report
 * @param {keyof Figures} name
 */
function budgetCard(title, report, name) {
  const limit = report.limits?.find((it) => it.name === name) || {
    name,
    used: report.cost[name],
    declared: null,
    allowed: null,
  };
  const bound = boundOf(report, limit);
  if (!bound) return card(title, grouped(limit.used));
  const room = `${name === 'memory' ? bytes(bound.value) : brief(bound.value)} ${bound.word}`;
  const needed = bound.broken && report.needed;
  // A second run that ran out too says only that more is needed, and only of what it passed.
  const isKnown = needed && (!needed.more_than || needed[name] > bound.value);
  const element = card(
    title,
    html('span', { class: classes({ bad: bound.broken }) }, grouped(limit.used)),
    limitMeter(limit.used, bound),
    report.limit === name
      ? html('p', {}, html('b', { class: 'bad' }, '✕ Ran out'), ` of ${room}`)
      : html('p', {}, `${percent(limit.used, bound.value)} of ${room}`),
    isKnown && html('p', {}, `It needs ${needed.more_than ? 'more than ' : ''}${grouped(needed[name])}`),
  );
  element.id = `${name}-card`;
  element.classList.toggle('broken', bound.broken);
  return element;
}

/**
 * @param {Fee} fee
 * @param {Paid} [paid]
 */
function feeCard(fee, paid) {
  const rent = fee.rent > 0 && html('p', {}, `${percent(fee.rent, fee.total)} of it is rent`);
  return card(
    `Resource fee, ${fee.basis}`,
    html('span', {}, grouped(fee.total), html('small', {}, ' stroops')),
    html('p', {}, xlm(fee.total / STROOPS_IN_XLM)),
    rent,
    paid && html('p', {}, `${grouped(paid.total)} paid, with ${grouped(paid.inclusion_fee)} for inclusion`),
  );
}

/**
 * @param {RunReport} report
 * @param {Limit[]} limits
 */
function otherLimitsCard(report, limits) {
  /** @param {Limit} limit */
  const fullness = (limit) => limit.used && limit.used / (boundOf(report, limit)?.value ?? Infinity);
  const fullest = [...limits].sort((a, b) => fullness(b) - fullness(a)).slice(0, FULLEST_SHOWN);
  const rows = limits.map((limit) => {
    const { label, used } = limit;
    const bound = boundOf(report, limit);
    const title = `${capitalized(label)}: ${grouped(used)}${bound ? ` of ${grouped(bound.value)} ${bound.word}` : ''}`;
    const over = bound?.broken;
    const share = bound && bound.value > 0 ? percent(used, bound.value) : grouped(used);
    return html(
      'li',
      { title, class: classes({ bad: over, slack: !over && !fullest.includes(limit) }) },
      html('span', {}, capitalized(label)),
      meter(used, bound ? bound.value : Infinity),
      html('b', {}, share),
    );
  });
  return html('ul', { class: 'card limits', 'aria-label': 'The other limits' }, ...rows);
}

/** @param {Session} session */
function failureBanner(session) {
  const { report, failure, site } = session.data;
  const cause = report.failure;
  const [first, ...details] = cause ? [cause.message, ...cause.details] : report.post_mortem || [];
  if (!first) return null;
  // A post-mortem says where it tripped.
  const place = report.status === 'failed' && (site || (failure && session.profile.funcOf(failure.node).name));
  return html(
    'div',
    { id: 'failure', class: 'banner bad' },
    html(
      'p',
      {},
      html('b', {}, first),
      ` ${details.join(' ')}`,
      place && ` ${site ? 'At' : 'In'} ${place}${cause?.site?.text ? ': ' : '.'}`,
      place && cause?.site?.text && html('code', {}, cause.site.text),
      cause?.remedy && html('span', { class: 'remedy' }, cause.remedy),
    ),
    failure && button({ class: 'link' }, () => session.showFlamegraph(`frame-${failure.node}`), 'Show where'),
  );
}

/** @param {RunReport} report */
function riskBanner({ risks = [] }) {
  const sentences = risks.map(({ message }) => message).join(' ');
  return (
    sentences &&
    html('div', { id: 'risks', class: 'banner' }, html('p', {}, html('b', { class: 'warn' }, 'At risk: '), sentences))
  );
}

/** @param {RunReport} report */
function logList({ log = [] }) {
  const lines = log.map(({ name, text }) => html('li', {}, `${name} logged `, html('code', {}, text)));
  return lines.length > 0 && html('ul', { id: 'log', class: 'caveats' }, ...lines);
}

/** @param {Session} session */
function adviceBanner(session) {
  const { advice, status } = session.data.report;
  if (!advice) return null;
  const [top] = advice;
  // What to change in a call that failed is said above, and it is not nothing.
  if (!top && status !== 'success') return null;
  if (!top) return html('div', { id: 'top-advice', class: 'banner good' }, html('p', {}, NO_ADVICE));
  const saving = savingOf(top);
  return html(
    'div',
    { id: 'top-advice', class: 'banner' },
    html(
      'p',
      {},
      html('span', { class: 'quiet' }, 'Top advice: '),
      html('b', {}, capitalized(top.title)),
      top.line && html('code', {}, ` ${top.line}`),
      saving && html('span', { class: 'quiet' }, `\u00a0· ${saving}`),
    ),
    button(
      { class: 'link' },
      () => session.update({ view: 'advice', select: 'advice-0', code: '' }),
      advice.length > 1 ? `See all ${advice.length}` : 'What to change',
    ),
  );
}

/**
 * Sets options as code, which also keeps a line from breaking between their dashes.
 * @param {string} text
 */
function withFlags(text) {
  return text.split(/(--[a-z][a-z-]*)/).map((part, index) => (index % 2 === 1 ? html('code', {}, part) : part));
}

/** @param {PageData} data */
function caveatList({ report, fidelityReason, caveats }) {
  const doubt = report.fidelity === 'differs' ? [`This profile differs from the chain: ${fidelityReason}.`] : [];
  const items = [...doubt, ...caveats].map((text) => html('li', {}, ...withFlags(text)));
  return items.length > 0 && html('ul', { class: 'caveats' }, ...items);
}

/**
 * @param {Session} session
 * @param {HTMLElement[]} actions
 */
export function header(session, actions) {
  const { data } = session;
  const { report } = data;
  const others = (report.limits || []).filter(({ name }) => name !== 'cpu' && name !== 'memory');
  const succeeded = report.status === 'success';
  const outcome = html(
    'span',
    { class: succeeded ? 'good' : 'bad' },
    `${succeeded ? '✓' : '✕'} ${capitalized(report.status.replace('_', ' '))}`,
  );
  const tones = /** @type {const} */ ({ exact: 'good', unchecked: 'plain', differs: 'bad', incomplete: 'bad' });
  const paths = data.sources.map(({ file }) => file);
  const source =
    paths.length > 0 &&
    html(
      'span',
      { id: 'holds-source', title: paths.join('\n') },
      tag(`Holds source: ${counted(paths.length, 'file')}`, 'warn'),
    );
  return html(
    'header',
    {},
    html('div', { class: 'title' }, html('h1', {}, report.call), html('div', { class: 'actions' }, source, ...actions)),
    html(
      'p',
      { class: 'where' },
      html(
        'span',
        { id: 'fidelity' },
        tag(data.isLocal ? 'Measured here' : `Fidelity: ${report.fidelity}`, tones[report.fidelity]),
        report.fidelity !== 'differs' &&
          (data.isLocal ? 'On the official host.' : `${capitalized(data.fidelityReason)}.`),
      ),
      html('span', {}, capitalized(data.where)),
      report.transaction && html('code', {}, report.transaction),
    ),
    html(
      'div',
      { class: classes({ cards: true, full: others.length > 0 }) },
      !data.isSum &&
        card(
          'Outcome',
          outcome,
          report.result &&
            html('p', { class: 'result', title: report.result }, `${succeeded ? 'Returned ' : ''}${report.result}`),
        ),
      budgetCard('CPU instructions', report, 'cpu'),
      budgetCard('Memory, in bytes', report, 'memory'),
      report.fee && feeCard(report.fee, report.paid),
      others.length > 0 && otherLimitsCard(report, others),
    ),
    notes(failureBanner(session), riskBanner(report), adviceBanner(session), logList(report), caveatList(data)),
  );
}

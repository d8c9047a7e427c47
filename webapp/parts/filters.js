// The choices that narrow a page. Each changes the address, and so can be undone with Back.
import { html } from '../../viewer/ui/dom.js';
import { apiFilterOf, changed } from '../address.js';
import { abbreviated, clockOf, DAY, dayOf, HOUR, isoTime, timeOf } from '../format.js';
import { link } from './panel.js';

/** @type {[string, number][]} */
const PERIODS = [
  ['Last hour of calls', HOUR],
  ['Last 24 hours of calls', DAY],
  ['Last 7 days of calls', 7 * DAY],
  ['Last 30 days of calls', 30 * DAY],
];

/**
 * @param {string} id
 * @param {string} label
 * @param {string[][]} options Each a value and its text.
 * @param {string} chosen
 * @param {(value: string) => string} addressFor
 */
function menu(id, label, options, chosen, addressFor) {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  const select = html(
    'select',
    { id, 'aria-label': label, class: chosen ? 'chip' : null },
    ...all.map(([value, text]) => html('option', { value }, text)),
  );
  select.value = chosen;
  select.addEventListener('change', () => (location.hash = addressFor(select.value)));
  return select;
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {string} anything What it says when it leaves nothing out.
 * @param {string[][]} options
 */
function filterMenu(visit, name, anything, options) {
  return menu(name, name.replace('_', ' '), [['', anything], ...options], visit.params[name] || '', (value) =>
    changed(visit, { [name]: value }),
  );
}

/** @param {Visit} visit */
export function placeMenus(visit) {
  const { networks, contracts } = visit.store;
  const titleOf = (/** @type {string} */ name, /** @type {string} */ address) =>
    name === abbreviated(address) ? name : `${name} (${abbreviated(address)})`;
  return [
    filterMenu(
      visit,
      'network',
      'All networks',
      networks.map((name) => [name, name]),
    ),
    filterMenu(
      visit,
      'contract',
      'All contracts',
      contracts.map(({ name, address }) => [address, titleOf(name, address)]),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {string} [name]
 */
export function releaseMenu(visit, name = 'release') {
  return filterMenu(
    visit,
    name,
    'All releases',
    visit.store.releases.map((release) => [release.name, release.name]),
  );
}

/** @param {Visit} visit */
export function outcomeMenu(visit) {
  return filterMenu(visit, 'outcome', 'All outcomes', [
    ['success', 'Succeeded'],
    ['any_failure', 'All failures'],
    ['out_of_resources', 'Out of any resource'],
    ['over_budget', 'Out of CPU or memory'],
    ['failed', 'Failed in another way'],
  ]);
}

/** @param {Visit} visit */
function periodMenu(visit) {
  const { from = '', to = '', period = '' } = visit.params;
  const options = [['', 'All time'], ...PERIODS.map(([text, seconds]) => [String(seconds), text])];
  const words = (/** @type {string} */ time, /** @type {string} */ otherwise) =>
    /^\d{1,11}$/.test(time) ? timeOf(Number(time)) : otherwise;
  const chosen = period || (from || to ? 'range' : '');
  if (chosen === 'range') options.push([chosen, `${words(from, 'The start')} to ${words(to, 'the latest')} UTC`]);
  return menu('period', 'period', options, chosen, (value) => changed(visit, { from: null, to: null, period: value }));
}

/**
 * The dates of the stored calls that the period covers.
 * @param {Visit} visit
 */
function dates(visit) {
  const { from, to } = apiFilterOf(visit);
  const first = Math.max(Number(from) || 0, visit.store.first || 0);
  const last = Math.min((Number(to) || Infinity) - 1, visit.store.last || 0);
  const date = (/** @type {number} */ time) => `${dayOf(time)} ${isoTime(time).slice(0, 4)} ${clockOf(time, false)}`;
  return first <= last && html('span', { id: 'dates', class: 'quiet' }, `${date(first)} to ${date(last)} UTC`);
}

/**
 * @param {Visit} visit
 * @param {boolean} withPlaces False on a page that is of one contract already.
 */
export function filterBar(visit, withPlaces) {
  const names = [...(withPlaces ? ['network'] : []), 'contract', 'release', 'outcome', 'from', 'to', 'period'];
  const clear =
    names.some((name) => visit.params[name]) &&
    link(changed(visit, Object.fromEntries(names.map((name) => [name, null]))), 'Clear filters');
  const [network, contract] = placeMenus(visit);
  return html(
    'div',
    { class: 'app-filters' },
    withPlaces && network,
    (withPlaces || visit.params.contract) && contract,
    releaseMenu(visit),
    outcomeMenu(visit),
    periodMenu(visit),
    dates(visit),
    clear,
  );
}

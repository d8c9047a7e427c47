// The page of a forecast: the bill, its course over the days, its splits, and its flamegraph.
import { start } from '../standalone.js';
import { html, setChildren } from '../ui/dom.js';
import { capitalized, percent } from '../ui/format.js';
import { chart } from './chart.js';
import { inXlm, PARTS } from './parts.js';
import { tables } from './tables.js';

/** @param {ForecastData} data */
function cards(data) {
  /** @type {(title: string, stroops: number, detail: string) => HTMLElement} */
  const card = (title, stroops, detail) =>
    html(
      'div',
      { class: 'card' },
      html('h2', {}, title),
      html('p', { class: 'headline' }, inXlm(stroops), html('small', {}, ' XLM')),
      html('p', {}, detail),
    );
  return html(
    'div',
    { class: 'totals' },
    card('Total', data.total, `For ${data.days} ${data.days === 1 ? 'day' : 'days'}`),
    ...PARTS.map(({ name, label, meaning }) =>
      card(label, data[name], `${percent(data[name], data.total)}: ${meaning}`),
    ),
  );
}

/** @param {Advice} advice */
function adviceItem(advice) {
  return html(
    'li',
    {},
    html('h3', {}, advice.title, advice.line && html('span', { class: 'quiet' }, `, at ${advice.line}`)),
    html('p', {}, advice.saving),
    html('p', { class: 'quiet' }, advice.finding),
    html('p', {}, html('b', {}, 'Change: '), advice.change),
    advice.gives_up && html('p', {}, html('b', {}, 'Gives up: '), advice.gives_up),
  );
}

/** @param {ForecastData} data */
function bill(data) {
  const events = data.events.flatMap(([label, sentence]) => [
    html('dt', { class: label === 'Fails' ? 'bad' : null }, label),
    html('dd', {}, capitalized(sentence)),
  ]);
  return html(
    'div',
    { class: 'soroprof bill' },
    html('h1', {}, 'Forecast'),
    html('p', { class: 'quiet' }, data.headline),
    cards(data),
    html('dl', {}, ...events),
    ...data.doubts.map((line) => html('p', { class: 'warn' }, line)),
    html('section', {}, html('h2', {}, 'Cost over time'), chart(data)),
    data.advice.length > 0 &&
      html(
        'section',
        { id: 'yearly-advice' },
        html('h2', {}, 'Advice, by what it saves in a year'),
        html('ol', {}, ...data.advice.map(adviceItem)),
      ),
    ...tables(data),
    html(
      'section',
      {},
      html('h2', {}, 'It assumes'),
      html('ul', {}, ...data.assumptions.map((line) => html('li', {}, line))),
    ),
  );
}

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) {
  /** @type {ForecastData} */
  const data = JSON.parse(source.textContent || '');
  const flamegraph = html('div', { id: 'flamegraph' });
  setChildren(app, bill(data), flamegraph);
  start(flamegraph, data.profile);
}

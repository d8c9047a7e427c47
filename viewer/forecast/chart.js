// What has been paid by the end of each day, with the four parts of the bill on top of each other.
import { html, setChildren, svg } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { inXlm, PARTS } from './parts.js';

const HEIGHT = 260;
const MARGIN = { left: 64, right: 16, top: 10, bottom: 24 };

/**
 * From 0 to `most` or just past it, in steps of 1, 2 or 5 times a power of ten.
 * @param {number} most
 */
function ticksUpTo(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = power * ([1, 2, 5].find((times) => most / (power * times) <= 6) ?? 10);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, index) => index * step);
}

/**
 * For each part, what it has come to by each day.
 * @param {ForecastData} data
 */
function runningTotals(data) {
  return PARTS.map(({ name }) => {
    let sum = 0;
    return data.by_day[name].map((stroops) => (sum += stroops));
  });
}

/**
 * @param {ForecastData} data
 * @param {number} width
 * @param {(day: number) => void} onDay
 */
function drawing(data, width, onDay) {
  const ticks = ticksUpTo(data.total);
  const span = width - MARGIN.left - MARGIN.right;
  const bottom = HEIGHT - MARGIN.bottom;
  /** @param {number} day */
  const x = (day) => MARGIN.left + (span * day) / data.days;
  /** @param {number} stroops */
  const y = (stroops) => bottom - ((bottom - MARGIN.top) * stroops) / ticks[ticks.length - 1];
  /** @param {number[]} heights */
  const points = (heights) => heights.map((stroops, day) => `${x(day).toFixed(1)},${y(stroops).toFixed(1)}`);

  let below = data.by_day.deploy.map(() => 0);
  const areas = runningTotals(data).map((totals, index) => {
    const floor = points(below).reverse();
    below = below.map((stroops, day) => stroops + totals[day]);
    return svg('polygon', { class: PARTS[index].name, points: [...points(below), ...floor].join(' ') });
  });
  const cursor = svg('path', { class: 'cursor' });
  const image = svg(
    'svg',
    { width, height: HEIGHT, role: 'img', 'aria-label': 'What has been paid by each day, in XLM' },
    ...ticks.flatMap((stroops) => [
      svg('path', { class: 'rule', d: `M${MARGIN.left} ${y(stroops)}h${span}` }),
      svg('text', { x: MARGIN.left - 6, y: y(stroops) + 4, 'text-anchor': 'end' }, inXlm(stroops).replace(/\.00$/, '')),
    ]),
    ...ticksUpTo(data.days)
      .filter((day) => day <= data.days)
      .map((day) => svg('text', { x: x(day), y: HEIGHT - 6, 'text-anchor': 'middle' }, grouped(day))),
    ...areas,
    cursor,
  );
  image.addEventListener('pointermove', (event) => {
    const share = (event.clientX - image.getBoundingClientRect().left - MARGIN.left) / span;
    const day = Math.round(Math.min(Math.max(share, 0), 1) * data.days);
    cursor.setAttribute('d', `M${x(day)} ${MARGIN.top}V${bottom}`);
    onDay(day);
  });
  return image;
}

/** @param {ForecastData} data */
export function chart(data) {
  const totals = runningTotals(data);
  const legend = html('p', { class: 'legend' });
  /** @param {number} day */
  const showDay = (day) =>
    setChildren(
      legend,
      html('b', {}, `XLM by day ${grouped(day)}`),
      ...PARTS.map(({ name, label }, index) =>
        html('span', {}, html('i', { class: name }), `${label} ${inXlm(totals[index][day])}`),
      ),
    );
  showDay(data.days);
  const plot = html('div', { class: 'plot' });
  new ResizeObserver(() => setChildren(plot, drawing(data, plot.clientWidth, showDay))).observe(plot);
  return html('div', { id: 'over-time' }, legend, plot);
}

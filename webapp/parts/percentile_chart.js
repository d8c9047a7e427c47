// "Profiles by Percentiles". Dragging over it, or choosing buckets with the keys, filters the page.
import { dispatchKey, html, setChildren, svg } from '../../viewer/ui/dom.js';
import { counted, grouped } from '../../viewer/ui/format.js';
import { changed } from '../address.js';
import { ask } from '../api.js';
import { clockOf, DAY, dayOf, HOUR, rounded, timeOf } from '../format.js';
import { awaited, notice, panel } from './panel.js';

const LINES = /** @type {const} */ (['p99', 'p95', 'p75', 'p50']);
const [HEIGHT, TOP, LEFT, RIGHT, BARS, AXIS] = [250, 22, 52, 16, 30, 22];
const BASE = HEIGHT - AXIS - BARS - 8;
const TIME_STEPS = [
  5,
  15,
  60,
  300,
  900,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
  7 * DAY,
  30 * DAY,
  365 * DAY,
];

/**
 * A round step, of which four or fewer reach `most`.
 * @param {number} most
 */
function stepFor(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  return power * ([1, 2, 2.5, 5].find((it) => 4 * it * power >= most) || 10);
}

class PercentileChart {
  /**
   * @param {Visit} visit
   * @param {PercentileSeries} series
   */
  constructor(visit, series) {
    this.visit = visit;
    this.series = series;
    this.start = Math.floor(series.from / series.width) * series.width;
    this.slots = Math.ceil((series.to - this.start) / series.width);
    this.width = 0;
    /** @type {number | null} The bucket at which a drag began. */
    this.anchor = null;
    this.pointed = this.slots - 1;
    this.band = svg('rect', { class: 'app-band', y: TOP, height: HEIGHT - AXIS - TOP, width: 0 });
    this.image = svg('svg', { height: HEIGHT, 'aria-hidden': 'true' });
    this.readout = html('div', { class: 'app-readout', role: 'status', hidden: '' });
    const label = 'CPU percentiles over time. Arrow keys move, Space starts a period, and Enter filters by it.';
    this.element = html(
      'div',
      { id: 'percentile-chart', class: 'app-chart', tabindex: 0, role: 'group', 'aria-label': label },
      this.image,
      this.readout,
    );
    this.listen();
  }

  /** @param {number} time */
  x(time) {
    return LEFT + ((time - this.start) / (this.slots * this.series.width)) * (this.width - LEFT - RIGHT);
  }

  /** @param {number} slot */
  timeAt(slot) {
    return this.start + slot * this.series.width;
  }

  draw() {
    this.width = this.element.clientWidth;
    const { items, width } = this.series;
    const step = stepFor(Math.max(...items.map(({ cpu }) => cpu?.p99 || 0)));
    const levels = Math.max(1, Math.ceil(Math.max(...items.map(({ cpu }) => cpu?.p99 || 0)) / step));
    const y = (/** @type {number} */ cpu) => BASE - (cpu / (levels * step)) * (BASE - TOP);
    const rules = Array.from({ length: levels + 1 }, (_, level) => [
      svg('line', { class: 'app-rule', x1: LEFT, x2: this.width - RIGHT, y1: y(level * step), y2: y(level * step) }),
      svg('text', { x: LEFT - 8, y: y(level * step) + 4, 'text-anchor': 'end' }, rounded(level * step)),
    ]);
    // A line is broken where calls stopped for a while, and a bucket that stands alone is a dot.
    const lines = LINES.map((name) => {
      let last = -Infinity;
      const moves = items.map(({ start, cpu }) => {
        if (!cpu) return '';
        const point = `${this.x(start + width / 2)} ${y(cpu[name])}`;
        const joined = start <= last + 2 * width;
        last = start;
        return joined ? `L${point}` : `M${point}m-1.5 0h3m-1.5 0`;
      });
      return svg('path', { class: `app-line app-${name}`, d: moves.join('') });
    });
    this.image.setAttribute('width', String(this.width));
    setChildren(this.image, ...rules.flat(), this.band, ...this.bars(), ...this.ticks(), ...this.releases(), ...lines);
  }

  bars() {
    const { items, width } = this.series;
    const most = Math.max(...items.map(({ count }) => count));
    /** @type {(start: number, count: number, name: string) => SVGElement} */
    const bar = (start, count, name) => {
      const height = count === 0 ? 0 : Math.max(1, (BARS * count) / most);
      return svg('rect', {
        class: name,
        x: this.x(start) + 0.5,
        width: Math.max(1, this.x(start + width) - this.x(start) - 1),
        y: HEIGHT - AXIS - height,
        height,
      });
    };
    const title = svg('text', { x: LEFT - 8, y: HEIGHT - AXIS - 6, 'text-anchor': 'end' }, 'Calls');
    return [
      title,
      ...items.flatMap(({ start, count, failed }) => [
        bar(start, count, 'app-calls'),
        bar(start, failed, 'app-failures'),
      ]),
    ];
  }

  ticks() {
    const end = this.timeAt(this.slots);
    const least = ((end - this.start) * 90) / (this.width - LEFT - RIGHT);
    const step = TIME_STEPS.find((it) => it >= least) || Math.ceil(least / DAY) * DAY;
    const ticks = [];
    for (let time = Math.ceil(this.start / step) * step; this.x(time) < this.width - 28; time += step) {
      ticks.push(
        svg(
          'text',
          { x: this.x(time), y: HEIGHT - 6, 'text-anchor': 'middle' },
          time % DAY === 0 ? dayOf(time) : clockOf(time, step < 60),
        ),
      );
    }
    return ticks;
  }

  releases() {
    let free = 0;
    return this.visit.store.releases.flatMap(({ name, first }) => {
      const x = this.x(first);
      if (first < this.series.from || first >= this.series.to) return [];
      const label = x >= free && svg('text', { x: x + 4, y: TOP - 8 }, name);
      if (label) free = x + 7 * name.length + 12;
      return [svg('line', { class: 'app-release', x1: x, x2: x, y1: TOP - 18, y2: BASE }), label];
    });
  }

  /** @param {number} slot */
  point(slot) {
    this.pointed = Math.max(0, Math.min(this.slots - 1, slot));
    const [from, to] = this.period();
    this.band.setAttribute('x', String(this.x(from)));
    this.band.setAttribute('width', String(this.x(to) - this.x(from)));
    const bucket = this.anchor === null && this.series.items.find(({ start }) => start === from);
    const cpu = bucket && bucket.cpu;
    const rows = cpu ? LINES.map((name) => html('p', {}, key(name), html('b', {}, grouped(cpu[name])))) : [];
    const calls = bucket
      ? `${counted(bucket.count, 'call')}, ${grouped(bucket.failed)} failed`
      : this.anchor === null && 'No calls';
    setChildren(
      this.readout,
      html('b', {}, `${timeOf(from)} to ${timeOf(to)}`),
      calls && html('p', { class: 'quiet' }, calls),
      ...rows,
    );
    this.readout.hidden = false;
    const room = this.readout.offsetWidth + 8;
    this.readout.style.left = `${Math.max(0, this.x(to) + room < this.width ? this.x(to) + 8 : this.x(from) - room)}px`;
  }

  period() {
    const ends = [this.pointed, this.anchor ?? this.pointed];
    return [this.timeAt(Math.min(...ends)), this.timeAt(Math.max(...ends) + 1)];
  }

  rest() {
    this.anchor = null;
    this.readout.hidden = true;
    this.band.setAttribute('width', '0');
  }

  choose() {
    const [from, to] = this.period();
    const { params } = this.visit;
    location.hash = changed(this.visit, {
      from: Math.max(from, Number(params.from || 0)),
      to: Math.min(to, Number(params.to || Infinity)),
    });
  }

  listen() {
    const { element } = this;
    const follow = (/** @type {PointerEvent} */ { clientX }) => {
      const x = clientX - element.getBoundingClientRect().left - LEFT;
      this.point(Math.floor((x / (this.width - LEFT - RIGHT)) * this.slots));
    };
    element.addEventListener('pointermove', follow);
    element.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      follow(event);
      this.anchor = this.pointed;
    });
    element.addEventListener('pointerup', () => {
      if (this.anchor !== null && this.anchor !== this.pointed) this.choose();
      this.anchor = null;
    });
    for (const name of ['pointerleave', 'pointercancel', 'blur']) element.addEventListener(name, () => this.rest());
    element.addEventListener('keydown', (event) =>
      dispatchKey(event, {
        ArrowLeft: () => this.point(this.pointed - 1),
        ArrowRight: () => this.point(this.pointed + 1),
        ' ': () => (this.anchor = this.pointed),
        Enter: () => this.choose(),
        Escape: () => this.rest(),
      }),
    );
    const observer = new ResizeObserver(() => element.clientWidth !== this.width && this.draw());
    observer.observe(element);
    this.visit.signal.addEventListener('abort', () => observer.disconnect());
  }
}

/** @param {string} name */
function key(name) {
  return html('span', { class: 'app-key' }, html('i', { class: `app-${name}` }), name);
}

/**
 * @param {Visit} visit
 * @param {Params} filter
 */
export function percentilesPanel(visit, filter) {
  /** @type {Promise<PercentileSeries>} */
  const answer = ask('percentiles', filter, visit.signal);
  const chart = awaited(
    visit,
    answer,
    (series) =>
      series.items.length === 0 ? notice('No calls match these filters.') : new PercentileChart(visit, series).element,
    'app-chart-room',
  );
  const remark = html(
    'span',
    {},
    'CPU instructions a call, by UTC. Drag over a period to filter the page.',
    html('span', { class: 'app-keys' }, ...[...LINES].reverse().map(key)),
  );
  return panel('percentiles', 'Profiles by Percentiles', remark, chart);
}

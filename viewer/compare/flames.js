// One flamegraph of the overlaid tree: of the run before, the run after, or both at once.
import { BoxChart } from '../ui/box_chart.js';
import { html, setChildren } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { colorOf, relative, signed, toneOf } from './changes.js';
import { isMatch } from './paths.js';

/** @import { Placed } from '../ui/box_chart.js' */
/** @import { Tooltip } from '../ui/tooltip.js' */
/** @import { Path } from './paths.js' */

/** @typedef {{ zoom: Path, selected: number, query: string, unit: string }} Sight */

/** @param {Path} path */
function describe(path) {
  /** @type {(label: string, before: number, after: number) => HTMLElement} */
  const row = (label, before, after) =>
    html(
      'tr',
      {},
      ...[label, grouped(before), grouped(after)].map((cell) => html('td', {}, cell)),
      html('td', { class: toneOf(after - before) }, signed(after - before)),
      html('td', {}, relative(before, after)),
    );
  return [
    html('strong', {}, path.func.name),
    html('p', { class: 'code' }, path.func.place),
    path.presence && html('p', {}, `This call path is ${path.presence}.`),
    html(
      'table',
      {},
      html('tr', { class: 'quiet' }, ...['', 'Before', 'After', 'Change', ''].map((cell) => html('td', {}, cell))),
      row('In all', path.before, path.after),
      row('Its own', path.ownBefore, path.ownAfter),
    ),
  ];
}

/** @param {Path} path */
function labelOf({ func, presence, before, after }) {
  return before === after ? func.name : `${func.name} (${presence || signed(after - before)})`;
}

export class Flames {
  /**
   * @param {'before' | 'after' | 'either'} side
   * @param {Tooltip} tooltip
   * @param {(change: { zoom?: number, selected: number }) => void} update
   */
  constructor(side, tooltip, update) {
    this.side = side;
    /** @type {BoxChart<Path>} */
    this.chart = new BoxChart(side, 'Flamegraph. The arrow keys move, and Enter zooms.', {
      hover: (path, pointer) => tooltip.follow(path, pointer, () => (path ? describe(path) : [])),
      pick: (path) => update({ selected: path.id }),
      open: (path) => update({ zoom: path.id, selected: path.id }),
    });
    this.caption = html('div', { class: 'caption' });
    this.element = html('div', { class: `flames ${side}` }, this.caption, this.chart.element);
  }

  /**
   * Side by side, both have one scale, so that a saving shows as a narrower graph.
   * @param {Sight} sight
   * @param {number} fullWidth
   */
  layOut({ zoom, selected, query }, fullWidth) {
    const { side } = this;
    /** @type {(path: Path, x: number, width: number) => Placed<Path>} */
    const place = (path, x, width) => {
      const match = isMatch(path.func, query);
      const faded = path.depth < zoom.depth || (query !== '' && !match) ? 'dimmed' : '';
      const label = side === 'either' ? labelOf(path) : path.func.name;
      return {
        item: path,
        x,
        width,
        row: path.depth,
        label,
        color: colorOf(path.before, path.after),
        match,
        look: path.id === selected ? 'selected' : faded,
      };
    };
    const scale = fullWidth / (side === 'either' ? zoom.either : Math.max(zoom.before, zoom.after));
    /** @type {Placed<Path>[]} */
    const placed = [];
    for (let path = zoom.parent; path; path = path.parent) placed.unshift(place(path, 0, fullWidth));
    if (zoom[side] === 0) return placed;
    // The list is its own queue.
    for (let next = placed.push(place(zoom, 0, zoom[side] * scale)) - 1; next < placed.length; next++) {
      let { x } = placed[next];
      for (const path of placed[next].item.children) {
        const width = path[side] * scale;
        if (width >= 0.5) placed.push(place(path, x, width));
        x += width;
      }
    }
    return placed;
  }

  /**
   * @param {Sight} sight
   * @param {number} rows
   */
  draw(sight, rows) {
    const { side } = this;
    const { zoom, unit } = sight;
    if (side === 'either') {
      setChildren(
        this.caption,
        html('span', { class: 'dearer' }, '■ costs more'),
        html('span', { class: 'cheaper' }, '■ costs less'),
        html(
          'span',
          { class: 'remark' },
          'A frame has room for its larger cost, so what was removed still shows. Click one to zoom.',
        ),
      );
    } else {
      setChildren(
        this.caption,
        html('strong', {}, side === 'before' ? 'Before' : 'After'),
        html('span', { class: 'quiet' }, `${grouped(zoom[side])} ${unit}`),
      );
    }
    this.chart.draw(rows, true, (width) => this.layOut(sight, width));
  }
}

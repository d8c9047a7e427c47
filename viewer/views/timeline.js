import { slicesOf } from '../model/slices.js';
import { BoxChart } from '../ui/box_chart.js';
import { button, dispatchKey, html, setChildren } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { boxLooks, describeBox } from './box_looks.js';
import { MemoryTrack } from './memory_track.js';
import { legend, shapeControls } from './shape_controls.js';
import { caption, remark } from './view.js';

/** @import { Slice } from '../model/slices.js' */
/** @import { Session } from '../session.js' */
/** @import { Placed } from '../ui/box_chart.js' */
/** @import { Tooltip } from '../ui/tooltip.js' */

export class TimelineView {
  /**
   * @param {Session} session
   * @param {Tooltip} tooltip
   */
  constructor(session, tooltip) {
    this.session = session;
    /** @type {BoxChart<Slice>} */
    this.chart = new BoxChart(
      'timeline',
      'Timeline. The arrow keys move, Enter zooms, and plus and minus change the scale.',
      {
        hover: (slice, pointer) => tooltip.follow(slice, pointer, () => (slice ? this.describe(slice) : [])),
        pick: (slice) => session.select(this.nameOf(slice)),
        open: (slice) => session.update({ range: [slice.start, slice.end], select: this.nameOf(slice), code: '' }),
      },
    );
    this.memory = new MemoryTrack(session, tooltip, (from, to) => this.show(from, to));
    this.caption = caption();
    this.legend = html('div', { class: 'legend', role: 'group', 'aria-label': 'Colours' });
    this.keys = this.chart.element;
    this.element = html('div', { class: 'view' }, this.caption, this.memory.element, this.chart.element, this.legend);
    this.element.addEventListener('keydown', (event) =>
      dispatchKey(event, {
        '+': () => this.rescale(0.5, 0),
        '=': () => this.rescale(0.5, 0),
        '-': () => this.rescale(2, 0),
        '[': () => this.rescale(1, -0.25),
        ']': () => this.rescale(1, 0.25),
      }),
    );
  }

  get slices() {
    const { tree } = this.session;
    return this.session.cached('slices', [tree], () => slicesOf(tree));
  }

  get range() {
    const { state, data } = this.session;
    return state.range.length === 2 ? state.range : [0, data.report.cost.cpu];
  }

  /** @param {Slice} slice */
  nameOf({ box }) {
    return `frame-${this.session.tree.addressOf(box)}`;
  }

  /** @param {Slice} slice */
  describe({ box, start, end }) {
    const note = `Here it ran from about ${grouped(start)} to ${grouped(end)}. Every run of it on this path, exactly:`;
    return describeBox(this.session, box, this.session.tree.nodesWithin([box]), note);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const whole = this.session.data.report.cost.cpu;
    const length = Math.min(whole, Math.max(Math.round(to - from), 10));
    const start = Math.max(0, Math.min(Math.round(from), whole - length));
    this.session.update({ range: length === whole ? [] : [start, start + length] });
  }

  /**
   * @param {number} factor
   * @param {number} shift In widths of the view.
   */
  rescale(factor, shift) {
    const [from, to] = this.range;
    const middle = (from + to) / 2 + shift * (to - from);
    this.show(middle - ((to - from) * factor) / 2, middle + ((to - from) * factor) / 2);
  }

  /** @param {number} fullWidth */
  layOut(fullWidth) {
    const [from, to] = this.range;
    const scale = fullWidth / (to - from);
    const lookOf = boxLooks(this.session, false);
    /** @type {Placed<Slice>[]} */
    const placed = [];
    /** @type {number[]} By row, where the last slice ended. */
    const filled = [];
    for (const slice of this.slices) {
      const { box } = slice;
      const x = (Math.max(slice.start, from) - from) * scale;
      const width = (Math.min(slice.end, to) - from) * scale - x;
      if (width <= 0 || (width < 1 && x < filled[box.depth])) continue;
      filled[box.depth] = x + Math.max(width, 1);
      placed.push({
        item: slice,
        x,
        width: Math.max(width, 0.7),
        row: box.depth,
        label: box.func.name,
        color: box.func.color,
        ...lookOf(box),
      });
    }
    return placed;
  }

  draw() {
    const { session, chart, slices } = this;
    setChildren(
      this.caption,
      ...shapeControls(session),
      remark(
        `In CPU instructions, sampled every ${grouped(session.data.timeline.step)}. Drag across the memory to zoom.`,
      ),
      button({ id: 'reset', title: 'Show the whole call (0)' }, () => session.update({ range: [] }), 'Reset Zoom'),
    );
    setChildren(this.legend, ...legend(session, session.profile.metric('cpu')));
    const rows = slices.reduce((most, { box }) => Math.max(most, box.depth + 1), 1);
    chart.draw(rows, false, (width) => this.layOut(width));
    this.memory.draw(this.range, chart.grid.width);
  }

  reveal() {
    return this.chart.reveal();
  }

  /** The share is the tree's, which is exact: what is too brief for a sample has no slice. */
  matches() {
    const { session } = this;
    const { findsFunc } = session;
    const { value, holders, isLine } = session.found;
    const found = this.slices.filter(({ box }) => findsFunc(box.func) || holders.has(box));
    return {
      count: found.length,
      value,
      isLine,
      metric: session.metric,
      goTo: (/** @type {number} */ index) => this.goTo(found[index]),
    };
  }

  /** @param {Slice} slice */
  goTo(slice) {
    const length = slice.end - slice.start;
    if (!this.chart.boxes.some(({ item, width }) => item === slice && width >= 8))
      this.show(slice.start - 8 * length, slice.end + 8 * length);
    this.chart.cursor = slice;
    this.session.select(this.nameOf(slice));
    this.chart.reveal();
  }
}

import { BoxChart } from '../ui/box_chart.js';
import { button, html, setChildren } from '../ui/dom.js';
import { boxLooks, describeBox } from './box_looks.js';
import { legend, shapeControls, toggle } from './shape_controls.js';
import { caption, remark } from './view.js';

/** @import { Box } from '../model/tree.js' */
/** @import { Session } from '../session.js' */
/** @import { Placed } from '../ui/box_chart.js' */
/** @import { Tooltip } from '../ui/tooltip.js' */

/**
 * The zoomed box fills the width, on top of its callers. Of boxes that share a pixel, the first is drawn.
 * @param {Session} session
 * @param {number} fullWidth
 */
export function layOutFlames(session, fullWidth) {
  const tree = session.flameTree;
  const lookOf = boxLooks(session, session.state.invert);
  const zoom = zoomedBox(session);
  /** @type {Placed<Box>[]} */
  const placed = [];
  /** @type {(box: Box, x: number, width: number) => Placed<Box>} */
  const place = (box, x, width) => {
    const { match, look } = lookOf(box);
    return { item: box, x, width, row: box.depth, label: box.func.name, color: box.func.color, match, look };
  };
  if (zoom.total === 0) return placed;
  for (let box = zoom.parent; box; box = box.parent) {
    const ancestor = place(box, 0, fullWidth);
    placed.unshift({ ...ancestor, look: ancestor.look || (ancestor.match ? '' : 'ancestor') });
  }
  const scale = fullWidth / zoom.total;
  /** @type {number[]} By row, where the last box ended. */
  const filled = [];
  // The list is its own queue, so each row is filled from the left.
  for (let next = placed.push(place(zoom, 0, fullWidth)) - 1; next < placed.length; next++) {
    let { x } = placed[next];
    for (const box of tree.childrenOf(placed[next].item)) {
      const width = box.total * scale;
      if (width >= 1 || (width > 0 && x >= (filled[box.depth] || 0))) {
        placed.push(place(box, x, Math.max(width, 0.7)));
        filled[box.depth] = x + Math.max(width, 1);
      }
      x += width;
    }
  }
  return placed;
}

/**
 * A box that costs nothing in this metric has no width to fill the view with.
 * @param {Session} session
 */
function zoomedBox(session) {
  let box = session.flameTree.find(session.state.zoom);
  while (box.total === 0 && box.parent) box = box.parent;
  return box;
}

export class FlamegraphView {
  /**
   * @param {Session} session
   * @param {Tooltip} tooltip
   */
  constructor(session, tooltip) {
    this.session = session;
    /** @type {BoxChart<Box>} */
    this.chart = new BoxChart('flamegraph', 'Flamegraph. The arrow keys move, and Enter zooms.', {
      hover: (box, pointer) =>
        tooltip.follow(box, pointer, () =>
          box ? describeBox(session, box, session.flameTree.nodesWithin([box])) : [],
        ),
      pick: (box) => session.select(this.nameOf(box)),
      open: (box) =>
        session.update({
          zoom: session.flameTree.addressOf(box),
          select: box.parent ? this.nameOf(box) : '',
          code: '',
        }),
    });
    this.caption = caption();
    this.legend = html('div', { class: 'legend', role: 'group', 'aria-label': 'Colours' });
    this.keys = this.chart.element;
    this.element = html('div', { class: 'view' }, this.caption, this.chart.element, this.legend);
    this.zoom = '';
  }

  /** @param {Box} box */
  nameOf(box) {
    const { state, tree } = this.session;
    if (!state.invert) return `frame-${tree.addressOf(box)}`;
    return box.parent ? `function-${box.func.id}` : '';
  }

  draw() {
    const { session, chart } = this;
    const { state, flameTree, metric } = session;
    setChildren(
      this.caption,
      toggle(session, 'invert', 'Invert', 'Start from the functions that spend, with their callers beneath (i)'),
      ...shapeControls(session),
      remark(flameTree.root.total === 0 ? `There are no ${metric.label} here.` : ''),
      button({ id: 'reset', title: 'Show the whole graph (0)' }, () => session.update({ zoom: '' }), 'Reset Zoom'),
    );
    setChildren(this.legend, ...legend(session, metric));
    chart.draw(flameTree.depth + 1, !state.invert, (width) => layOutFlames(session, width));
    if (this.zoom !== state.zoom) {
      this.zoom = state.zoom;
      if (!chart.current()) chart.cursor = zoomedBox(session);
      chart.reveal();
    }
  }

  reveal() {
    return this.chart.reveal();
  }

  /** An inverted graph repeats a function under each that it calls, so there the search steps by function. */
  matches() {
    const { session } = this;
    const { state } = session;
    const { boxes, value, isLine } = session.found;
    const stops = state.invert ? [...new Map(boxes.map((box) => [box.func, box])).values()] : boxes;
    return {
      count: stops.length,
      value,
      isLine,
      metric: session.metric,
      goTo: (/** @type {number} */ index) => this.goTo(stops[index]),
    };
  }

  /** @param {Box} box */
  goTo(box) {
    const { session, chart } = this;
    const { state, tree } = session;
    const legible = 30;
    const inSight = chart.boxes.some(({ item, width }) => item === box && width >= legible);
    let around = box;
    while (around.parent && (box.total / around.parent.total) * chart.grid.width >= legible) around = around.parent;
    const zoom = state.invert ? '' : tree.addressOf(around);
    session.update({ select: this.nameOf(box), code: '', zoom: inSight ? state.zoom : zoom });
    chart.reveal();
  }
}

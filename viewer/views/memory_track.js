// The memory held as the call runs, and the axis that it shares with the timeline beneath it.
import { html, setChildren, svg } from '../ui/dom.js';
import { brief, grouped } from '../ui/format.js';

/** @import { Session } from '../session.js' */
/** @import { Tooltip } from '../ui/tooltip.js' */

const TOP = 22;
const FLOOR = 78;
const HEIGHT = 100;

/**
 * Round figures between two others, at least `gap` apart.
 * @param {number} from
 * @param {number} to
 * @param {number} gap
 */
function ticks(from, to, gap) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(gap, 1)));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= gap) || 10);
  const found = [];
  for (let tick = Math.ceil(from / step) * step; tick < to - gap / 2; tick += step) found.push(tick);
  return found;
}

export class MemoryTrack {
  /**
   * @param {Session} session
   * @param {Tooltip} tooltip
   * @param {(from: number, to: number) => void} zoom
   */
  constructor(session, tooltip, zoom) {
    this.data = session.data;
    this.drawing = svg('svg', { id: 'memory', height: HEIGHT, role: 'img', 'aria-label': 'Memory held' });
    this.dragged = svg('rect', { class: 'dragged', height: FLOOR });
    this.element = html('div', { class: 'track' }, this.drawing);
    this.from = 0;
    this.scale = 1;

    /** @type {number | null} */
    let anchor = null;
    /** @param {MouseEvent} event */
    const xOf = (event) => event.clientX - this.drawing.getBoundingClientRect().left;
    this.element.addEventListener('pointerdown', (event) => {
      anchor = xOf(event);
      this.element.setPointerCapture(event.pointerId);
    });
    this.element.addEventListener('pointermove', (event) => {
      const x = xOf(event);
      const sample = this.sampleBefore(this.from + x / this.scale);
      tooltip.follow(anchor === null && sample >= 0 && `sample ${sample}`, event, () => this.describe(sample));
      if (anchor === null) return;
      this.dragged.setAttribute('x', String(Math.min(anchor, x)));
      this.dragged.setAttribute('width', String(Math.abs(x - anchor)));
      this.drawing.append(this.dragged);
    });
    this.element.addEventListener('pointerup', (event) => {
      const [left, right] = [anchor ?? xOf(event), xOf(event)].sort((a, b) => a - b);
      if (right - left > 4) zoom(this.from + left / this.scale, this.from + right / this.scale);
    });
    this.element.addEventListener('lostpointercapture', () => {
      anchor = null;
      this.dragged.remove();
    });
    this.element.addEventListener('pointerleave', () => tooltip.hide());
  }

  /** @param {number} cpu */
  sampleBefore(cpu) {
    const after = this.data.timeline.cpu.findIndex((at) => at > cpu);
    return (after < 0 ? this.data.timeline.cpu.length : after) - 1;
  }

  /** @param {number} sample */
  describe(sample) {
    const { cpu, memory } = this.data.timeline;
    return [
      html('strong', {}, `${grouped(memory[sample])} bytes`),
      html('p', {}, `held after ${grouped(cpu[sample])} CPU instructions`),
    ];
  }

  /**
   * @param {number[]} range
   * @param {number} width
   */
  draw([from, to], width) {
    const { timeline, report } = this.data;
    this.from = from;
    this.scale = width / (to - from || 1);
    const most = Math.max(report.cost.memory, ...timeline.memory, 1);
    /** @param {number} cpu */
    const xOf = (cpu) => Math.max(-2, Math.min((cpu - from) * this.scale, width + 2));
    const steps = timeline.cpu.map(
      (cpu, at) => `H${xOf(cpu).toFixed(1)}V${(FLOOR - ((FLOOR - TOP) * timeline.memory[at]) / most).toFixed(1)}`,
    );
    const curve = `M-2 ${FLOOR}${steps.join('')}H${width + 2}`;
    const axis = ticks(from, to, 100 / this.scale).flatMap((tick) => [
      svg('path', { class: 'rule', d: `M${Math.round(xOf(tick)) + 0.5} ${TOP}V${HEIGHT - 4}` }),
      svg('text', { x: xOf(tick) + 5, y: HEIGHT - 7 }, brief(tick)),
    ]);
    this.drawing.setAttribute('width', String(width));
    setChildren(
      this.drawing,
      ...axis,
      svg('path', { class: 'area', d: `${curve}V${FLOOR}z` }),
      svg('path', { class: 'curve', d: curve }),
      svg(
        'text',
        { x: 0, y: 13 },
        report.cost.memory === 0 ? 'No memory was recorded' : `Memory held, up to ${grouped(report.cost.memory)} bytes`,
      ),
    );
  }
}

import { html, setChildren } from './dom.js';

/** @import { Child } from './dom.js' */

export class Tooltip {
  constructor() {
    this.element = html('div', { id: 'tooltip', role: 'tooltip', hidden: '' });
    /** @type {unknown} */
    this.subject = null;
  }

  hide() {
    this.subject = null;
    this.element.hidden = true;
  }

  /**
   * @param {unknown} subject Nothing, to hide it. It is described once, however the pointer moves over it.
   * @param {MouseEvent} pointer
   * @param {() => Child[]} describe
   */
  follow(subject, pointer, describe) {
    if (!subject) return this.hide();
    if (subject !== this.subject) setChildren(this.element, ...describe());
    this.subject = subject;
    this.element.hidden = false;
    const { width, height } = this.element.getBoundingClientRect();
    const below = pointer.clientY + 18;
    const top = below + height < innerHeight ? below : pointer.clientY - height - 14;
    this.element.style.left = `${Math.max(8, Math.min(pointer.clientX + 12, innerWidth - width - 20))}px`;
    this.element.style.top = `${Math.max(8, top)}px`;
  }
}

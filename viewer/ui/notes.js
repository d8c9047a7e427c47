import { button, html } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * All that a header says in sentences. However much that is, the views keep their room until the reader asks.
 * @param {Child[]} children
 */
export function notes(...children) {
  const text = html('div', { id: 'notes' }, ...children);
  const more = button({ id: 'more-notes', class: 'link', 'aria-controls': 'notes', hidden: '' }, () => {
    text.classList.toggle('open');
    label();
  });
  function label() {
    const isOpen = text.classList.contains('open');
    more.hidden = !isOpen && text.scrollHeight <= text.clientHeight + 1;
    more.textContent = isOpen ? 'Less' : 'More';
    more.setAttribute('aria-expanded', String(isOpen));
  }
  const observer = new ResizeObserver(label);
  for (const each of [text, ...text.children]) observer.observe(each);
  return html('div', { class: 'notes' }, text, more);
}

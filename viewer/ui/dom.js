// Elements are made from text nodes and attributes, never from markup: names come from strangers.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | null | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== null && value !== undefined) node.setAttribute(name, String(value));
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Element} node
 * @param {Child[]} children
 */
export function setChildren(node, ...children) {
  node.textContent = '';
  fill(node, {}, children);
}

/**
 * The names whose condition holds, as a class attribute.
 * @param {Record<string, unknown>} conditions
 */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(' ');
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = html('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', action);
  return element;
}

/**
 * Runs the action that is named after a key, and keeps the key from doing anything else.
 * @param {KeyboardEvent} event
 * @param {Record<string, () => void>} actions
 */
export function dispatchKey(event, actions) {
  if (event.ctrlKey || event.metaKey || event.altKey || !Object.keys(actions).includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  actions[event.key]();
}

/** @param {Element} element */
export function isInWindow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

/**
 * Scrolls the window alone. Given a part of a drawing, Firefox’s scrollIntoView() goes to the top of the drawing.
 * @param {Element} element
 * @param {number} [covered] How much of the window’s foot does not count.
 */
export function scrollWindowTo(element, covered = 0) {
  const { top, bottom } = element.getBoundingClientRect();
  scrollBy(0, Math.min(Math.floor(top), Math.max(0, Math.ceil(bottom - innerHeight + covered))));
}

// The one way to build DOM. A string is always text, so nothing from an app or a flow can become markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/**
 * Attributes by name. `onclick` and the like take functions, `style` takes an object of CSS properties,
 * `class` may be a list with gaps, and null, undefined and false leave an attribute out.
 * @typedef {Record<string, unknown> | null} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Replace all that is in `parent`.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(2)) {
    if (child || child === 0) fragment.append(child instanceof Node ? child : String(child));
  }
  parent.replaceChildren(fragment);
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Attributes | undefined} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || (value === false && !name.startsWith('aria-'))) continue;
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name === 'style') {
      for (const [property, given] of Object.entries(value)) element.style.setProperty(property, given);
    } else {
      element.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(' ') : String(value));
    }
  }
  if (children.length) fill(element, ...children);
  return element;
}

/**
 * Whether a key press belongs to a field or to the browser, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const inField = event.target instanceof Element && event.target.matches('input, textarea, select');
  return inField || event.metaKey || event.ctrlKey || event.altKey;
}

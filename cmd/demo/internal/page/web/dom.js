/**
 * Returns an element that index.html is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * Makes an element. Strings become text, never markup, as players' names must.
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(element: HTMLElement, text: string) => void} */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets the --share, from 0 to 1, that the style sheets draw bars and gauges from.
 * @type {(element: HTMLElement, share: number, name?: string) => void}
 */
export function fill(element, share, name = "--share") {
  element.style.setProperty(name, share.toFixed(3));
}

/** @type {(element: HTMLElement, milliseconds: number, from?: number) => void} */
export function flash(element, milliseconds, from = 1) {
  element.animate([{ opacity: from }, { opacity: from, offset: 0.4 }, { opacity: 0 }], milliseconds);
}

/** @type {(seconds: number) => string} */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

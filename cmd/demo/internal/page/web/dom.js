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

/** @type {WeakMap<HTMLElement, string>} */
const built = new WeakMap();

/**
 * Gives an element new children, but only if what they are made from has changed.
 * @template T
 * @param {HTMLElement} element
 * @param {T} data
 * @param {(data: T) => (string | Node)[]} build
 */
export function render(element, data, build) {
  const key = JSON.stringify([data]);
  if (built.get(element) !== key) element.replaceChildren(...build(data));
  built.set(element, key);
}

/** @type {(who: {name: string, team: number}) => HTMLElement} */
export const nameOf = ({ name, team }) => make("span", `name team${team}`, name);

/**
 * Sets the --share, from 0 to 1, that the style sheets draw bars and gauges from.
 * @type {(element: HTMLElement, share: number, name?: string) => void}
 */
export function fill(element, share, name = "--share") {
  element.style.setProperty(name, share.toFixed(3));
}

/** @type {(seconds: number) => string} */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
/** @type {(seconds: number) => string} */
export const fineClock = (seconds) => `${clock(seconds)}.${Math.floor(seconds * 10) % 10}`;

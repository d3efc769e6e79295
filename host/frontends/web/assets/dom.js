/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} text in which `this` is code
 * @returns {(Node | string)[]}
 */
export const withCode = (text) =>
  text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{style?: string, name?: string}} [options] `name` is what a screen reader says in place of the label
 * @returns {HTMLButtonElement}
 */
export function button(label, action, { style = "", name = undefined } = {}) {
  const element = make("button", style, label);
  element.type = "button";
  if (name) element.setAttribute("aria-label", name);
  element.addEventListener("click", action);
  return element;
}

/**
 * Replaces an element's content unless it would look the same, so that no redrawing swallows a tap or a half-typed
 * word, and no screen reader repeats itself. The keyboard's focus stays within it.
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 * @param {string} [meaning] differs whenever the same content would do something else
 */
export function fill(parent, children, meaning = "") {
  const look = meaning + make("div", "", ...children.map((child) => (child instanceof Node ? child.cloneNode(true) : child))).innerHTML;
  if (looks.get(parent) === look) return;
  looks.set(parent, look);
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children);
  if (!focused) return;
  const controls = [...parent.querySelectorAll("button, input")].filter((control) => control instanceof HTMLElement);
  (controls.find((control) => control.isEqualNode(focused)) ?? parent).focus({ preventScroll: true });
}

/** @type {WeakMap<HTMLElement, string>} */
const looks = new WeakMap();

/**
 * The server has escaped all text, and the page's policy would run no script in it.
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {(names: string[]) => string} */
export const inWords = (names) => new Intl.ListFormat("en-GB").format(names);

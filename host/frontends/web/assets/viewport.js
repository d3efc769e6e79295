// Zooms and pans a map by finger, wheel, button and key. It moves the painted picture, so its size costs nothing.

import { button, make } from "./dom.js";

/** @import { Point } from "./targets.js" */

const MOST_SCALE = 3;
/** Below this, a map's labels cannot be read, so it opens on the player's own part. */
const LEAST_READABLE_SCALE = 0.62;
const DRAG_PX = 8;

export class Viewport {
  /** The screen's pixels for one of the map's units, and where the map's corner lies. */
  #view = { scale: 1, x: 0, y: 0 };
  #size = { width: 0, height: 0 };
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  #travel = 0;
  #restTimer = 0;
  #isSteered = false;
  #sheet = make("div", "sheet");
  element = make("div", "viewport", this.#sheet);

  constructor() {
    const { element } = this;
    const zoom = (/** @type {number} */ factor) => this.#zoom(factor, { x: element.clientWidth / 2, y: element.clientHeight / 2 });
    const buttons = [button("+", () => zoom(1.5), { name: "Zoom in" }), button("−", () => zoom(1 / 1.5), { name: "Zoom out" })];
    element.append(make("div", "zoom", ...buttons));
    Object.assign(element, { tabIndex: 0, role: "group", ariaLabel: "Map. The arrow keys move it." });
    element.addEventListener("keydown", (event) => {
      const shift = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
      if (!shift) return;
      event.preventDefault();
      this.#pan(shift[0] ?? 0, shift[1] ?? 0);
    });
    element.addEventListener("wheel", (event) => {
      const before = this.#view.scale;
      this.#zoom(Math.exp(-Math.sign(event.deltaY) * 0.15), this.#pointOf(event));
      if (this.#view.scale !== before) event.preventDefault();
    }, { passive: false });
    element.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#fingers.clear();
      this.#travel = this.#fingers.size * DRAG_PX;
      this.#fingers.set(event.pointerId, this.#pointOf(event));
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) addEventListener(name, ({ pointerId }) => this.#fingers.delete(pointerId));
    // The end of a drag is no tap.
    element.addEventListener("click", (event) => this.#travel >= DRAG_PX && event.detail > 0 && event.stopPropagation(), true);
    new ResizeObserver(() => this.#frame()).observe(element);
  }

  /**
   * A map of the same size as the one before is seen from the same place.
   * @param {SVGSVGElement} map
   */
  show(map) {
    const { width, height } = map.viewBox.baseVal;
    if (width !== this.#size.width || height !== this.#size.height) this.#isSteered = false;
    this.#size = { width, height };
    const overlay = /** @type {SVGSVGElement} */ (map.cloneNode(false));
    overlay.setAttribute("class", "overlay");
    overlay.ariaHidden = "true";
    for (const layer of [map, overlay]) layer.style.width = `${width}px`;
    this.#sheet.replaceChildren(map, overlay);
    this.element.className = `viewport ${map.classList.contains("board") ? "of-board" : map.classList.contains("chart") ? "of-space" : ""}`;
    this.element.style.setProperty("--shape", `${width / height}`);
    this.#frame();
  }

  #fittingScale() {
    return Math.min(this.element.clientWidth / this.#size.width, this.element.clientHeight / this.#size.height);
  }

  #frame() {
    if (this.element.clientWidth === 0 || this.#size.width === 0) return;
    if (!this.#isSteered) {
      const own = [...this.#sheet.querySelectorAll(".mine")].map((mine) => ({ x: Number(mine.getAttribute("data-x")), y: Number(mine.getAttribute("data-y")) }));
      const middle = (/** @type {"x" | "y"} */ axis) => own.map((point) => point[axis]).sort((one, other) => one - other)[own.length >> 1] ?? 0;
      const scale = own.length > 0 ? Math.max(this.#fittingScale(), LEAST_READABLE_SCALE) : this.#fittingScale();
      this.#view = { scale, x: this.element.clientWidth / 2 - middle("x") * scale, y: this.element.clientHeight / 2 - middle("y") * scale };
    }
    this.#place();
  }

  #place() {
    const view = this.#view;
    const within = (/** @type {number} */ start, /** @type {number} */ room) => (room >= 0 ? room / 2 : Math.min(0, Math.max(room, start)));
    view.scale = Math.max(this.#fittingScale(), Math.min(view.scale, MOST_SCALE));
    view.x = within(view.x, this.element.clientWidth - this.#size.width * view.scale);
    view.y = within(view.y, this.element.clientHeight - this.#size.height * view.scale);
    this.#sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
    this.element.classList.toggle("zoomed", view.scale > this.#fittingScale() * 1.01);
  }

  /** While it moves the browser keeps the picture that it has, and paints it sharply again once it rests. */
  #steer() {
    this.#isSteered = true;
    this.#sheet.style.willChange = "transform";
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => (this.#sheet.style.willChange = ""), 300);
    this.#place();
  }

  /** @type {(x: number, y: number) => void} */
  #pan(x, y) {
    this.#view.x += x;
    this.#view.y += y;
    this.#steer();
  }

  /** @type {(wanted: number, centre: Point) => void} */
  #zoom(wanted, centre) {
    const view = this.#view;
    const factor = Math.max(this.#fittingScale(), Math.min(view.scale * wanted, MOST_SCALE)) / view.scale;
    this.#view = { scale: view.scale * factor, x: centre.x + (view.x - centre.x) * factor, y: centre.y + (view.y - centre.y) * factor };
    this.#steer();
  }

  /** @param {MouseEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#fingers.get(event.pointerId);
    if (!before) return;
    const now = this.#pointOf(event);
    const other = [...this.#fingers].find(([id]) => id !== event.pointerId)?.[1];
    const moved = Math.hypot(now.x - before.x, now.y - before.y);
    if (this.#travel + moved < DRAG_PX) return;
    this.#travel += moved;
    this.#fingers.set(event.pointerId, now);
    if (!other) return this.#pan(now.x - before.x, now.y - before.y);
    this.#pan((now.x - before.x) / 2, (now.y - before.y) / 2);
    const apart = (/** @type {Point} */ point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
    this.#zoom(apart(now) / apart(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
  }
}

// Marks on the map and on cards what may be tapped, and draws the orders that are not yet run.

import { choicesOf, composer, partsOf, view } from "./composer.js";
import { verdicts } from "./draft.js";
import { axisOf, pointOf, targetsOf, trace } from "./targets.js";

/**
 * @import { Part } from "./api.js"
 * @import { Point, Target } from "./targets.js"
 */

const STYLES = ["able", "choice", "chosen", "ordered"];

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/** @type {(at: Point, radius: number, style: string) => SVGElement} */
const ring = ({ x, y }, radius, style) => shape("circle", { cx: x, cy: y, r: radius, class: style });

/** @type {(from: Point, to: Point, style: string) => SVGElement} */
function arrow(from, to, style) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const neck = Math.max(length - 20, 12);
  const outline = `M10 -3H${neck}V-9L${neck + 15} 0L${neck} 9V3H10Z`;
  return shape("path", { d: outline, class: style, transform: `translate(${from.x} ${from.y}) rotate(${degrees})` });
}

/** @type {(targets: Target[]) => Point[]} from the top left */
const pointsOf = (targets) => targets.flatMap((target) => pointOf(target) ?? []).sort((one, other) => one.y - other.y || one.x - other.x);

/** @type {(first: Point, last: Point, style: string) => SVGElement} points into a row or column from its edge */
function arrowInto(first, last, style) {
  const along = (/** @type {number} */ distance) => ({
    x: first.x + (first.y === last.y ? distance : 0),
    y: first.y + (first.x === last.x ? distance : 0),
  });
  return arrow(along(-36), along(20), style);
}

/** @type {(parts: Part[], style: string, caption: string) => SVGElement[]} */
function drawOrder(parts, style, caption) {
  const stops = trace(parts).map(pointsOf).filter((points) => points.length > 0);
  const [first] = stops.at(-1) ?? [];
  const last = stops.at(-1)?.at(-1);
  if (!first || !last) return [];
  if (first !== last) return [arrowInto(first, last, style)];
  const path = stops.filter((points) => points.length === 1).flat();
  const drawn = path.slice(1).map((point, index) => arrow(path[index] ?? point, point, path.length > 2 && index === 0 && parts[1]?.object ? `${style} faint` : style));
  const start = path[0] ?? first;
  const label = shape("text", { x: start.x, y: start.y - 24, class: "caption" });
  label.textContent = caption;
  return [...(drawn.length > 0 ? drawn : [ring(start, 19, `${style} hollow`)]), label];
}

/** @type {() => {targets: Target[], style: string}[]} */
function highlights() {
  const { making } = composer;
  const shown = making?.start ?? making?.starts[0];
  if (!making || !shown) {
    return (view.offers?.offers ?? []).flatMap((offer) => {
      if (offer.object !== view.offers?.player) return [{ targets: targetsOf({ ...offer, parameter: null }), style: "able" }];
      const firsts = offer.next ? choicesOf({ offer, picks: [] }, offer.next) : [];
      return firsts.map(({ pick, targets }) => ({ targets, style: axisOf(pick.parameter) && offer.parameters === 1 ? "choice" : "able" }));
    });
  }
  const choices = making.start && view.next ? choicesOf({ offer: shown.offer, picks: making.picks }, view.next) : [];
  return [
    ...trace(partsOf(shown.offer, making.start ? making.picks : shown.picks)).map((targets) => ({ targets, style: "chosen" })),
    ...choices.map(({ targets }) => ({ targets, style: "choice" })),
  ];
}

export function showOverlay() {
  const map = document.querySelector("#stage svg.map");
  for (const element of document.querySelectorAll(STYLES.map((style) => `#play [data-id].${style}`).join())) element.classList.remove(...STYLES);
  const isBoard = map?.classList.contains("board");
  const marks = highlights();
  /** @type {SVGElement[]} */
  const drawn = [];
  for (const { verdict, gist } of verdicts() ?? []) {
    if (!gist) continue;
    drawn.push(...drawOrder(gist.parts, verdict === "ok" ? "plan" : "plan doubt", isBoard ? "" : gist.command));
    marks.push(...trace(gist.parts).map((targets) => ({ targets, style: "ordered" })));
  }
  const seen = new Set();
  for (const { targets, style } of marks) {
    for (const target of targets) target instanceof HTMLElement && target.classList.add(style);
    const [point] = pointsOf(targets);
    if (!point || style === "ordered" || (style === "able" && isBoard) || seen.has(`${style} ${point.x} ${point.y}`)) continue;
    seen.add(`${style} ${point.x} ${point.y}`);
    drawn.push(ring(point, style === "choice" ? (isBoard ? 10 : 15) : isBoard ? 26 : 17, style));
  }
  // An element of its own spares the browser from painting a large map again at every tap.
  const overlay = document.querySelector("#stage svg.overlay");
  overlay?.replaceChildren(...drawn);
}

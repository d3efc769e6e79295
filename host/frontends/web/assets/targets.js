// Finds what stands on the page for an object, a square, a column or a direction. docs/maps.md gives the conventions.

import { byId } from "./dom.js";

/**
 * @import { Part } from "./api.js"
 * @typedef {HTMLElement | SVGElement} Target
 * @typedef {{x: number, y: number}} Point
 */

/** In degrees, anticlockwise from the east. */
const BEARINGS = new Map(
  ["e east right", "ne northeast", "n north up", "nw northwest", "w west left", "sw southwest", "s south down", "se southeast"]
    .flatMap((names, index) => names.split(" ").map((name) => [name, 45 * index])),
);
/** In the map's units, a little more than the diagonal of a tile. */
const NEXT_DOOR = 95;

/** @type {Map<string, Target[]>} */
let index = new Map();
/** @type {Target[]} Those of the map's objects and squares that stand on nothing else. */
let places = [];

/** @type {(parent: ParentNode, selector: string) => Target[]} */
const all = (parent, selector) => [...parent.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement || found instanceof SVGElement);

/** @type {(target: Target) => Point | null} */
export const pointOf = ({ dataset }) => (dataset.x ? { x: Number(dataset.x), y: Number(dataset.y) } : null);

/** @type {(target: Target) => string} such as `e4`, or empty */
export const squareOf = ({ dataset }) => (dataset.file ? `${dataset.file}${dataset.rank}` : "");

/** To be called whenever the map or the listings are replaced. */
export function findTargets() {
  index = new Map();
  const targets = all(byId("play", HTMLElement), "[data-id], [data-x]");
  for (const target of targets) {
    const { id, at, column, row, file, rank } = target.dataset;
    const keys = [`id ${id}`, ...(column ? [`id ${at}`, `square ${squareOf(target)}`] : [])];
    if (column) keys.push(`column ${column}`, `column ${file}`, `row ${row}`, `row ${rank}`);
    for (const key of new Set(keys.map((each) => each.toLowerCase()))) index.get(key)?.push(target) ?? index.set(key, [target]);
  }
  places = targets.filter(({ dataset }) => dataset.x && (dataset.column || !dataset.at));
}

/** @type {(parameter: string | null) => "column" | "row" | null} */
export function axisOf(parameter) {
  if (["column", "col", "file", "x"].includes(parameter ?? "")) return "column";
  return ["row", "rank", "y"].includes(parameter ?? "") ? "row" : null;
}

/** @type {(from: Point, bearing: number) => Target[]} */
function neighbour(from, bearing) {
  return places.filter((place) => {
    const { x, y } = pointOf(place) ?? from;
    const turn = Math.abs((((Math.atan2(from.y - y, x - from.x) * 180) / Math.PI - bearing + 540) % 360) - 180);
    return Math.hypot(x - from.x, y - from.y) > 1 && Math.hypot(x - from.x, y - from.y) < NEXT_DOOR && turn < 20;
  });
}

/** @type {(target: Target) => Target} */
const placeUnder = (target) => (target.dataset.at && !target.dataset.column && index.get(`id ${target.dataset.at}`)?.find(pointOf)) || target;

/**
 * @param {Part} part of an order
 * @param {Target[][]} earlier the targets of the parts before it
 * @returns {Target[]}
 */
export function targetsOf({ parameter, label, object }, earlier = []) {
  if (object !== null) return index.get(`id ${object}`) ?? [];
  const word = label.toLowerCase();
  const axis = axisOf(parameter);
  if (axis) {
    // A column after a row, or a row after a column, is one square.
    const line = index.get(`${axis} ${word}`) ?? [];
    const crossing = line.filter((square) => (earlier.at(-1)?.length ?? 0) > 1 && earlier.at(-1)?.includes(square));
    return crossing.length === 1 ? crossing : line;
  }
  const bearing = BEARINGS.get(word);
  const start = earlier.at(-1)?.find(pointOf);
  const from = start && pointOf(placeUnder(start));
  if (bearing !== undefined && from) return neighbour(from, bearing);
  return /^\d+$/.test(word) ? [] : (index.get(`square ${word}`) ?? []);
}

/** @type {(parts: Part[]) => Target[][]} the targets of each part */
export function trace(parts) {
  /** @type {Target[][]} */
  const found = [];
  for (const part of parts) found.push(targetsOf(part, found));
  return found;
}

/** @type {(tapped: Target, targets: Target[]) => boolean} whether a tap is on one of them, or on what stands there */
export const hits = (tapped, targets) =>
  targets.some((target) => target === tapped || (target.dataset.id && [tapped.dataset.id, tapped.dataset.at].includes(target.dataset.id)));

/** @type {(targets: Target[]) => boolean} */
export const arePlaces = (targets) => targets.some((target) => pointOf(target) && placeUnder(target) === target);

/**
 * A finger is wider than a planet, so a tap on empty space goes to what is near.
 * @param {MouseEvent} event
 * @returns {Target | null}
 */
export function tappedIn({ target, clientX, clientY }) {
  const REACH_PX = 26;
  if (!(target instanceof Element) || target.closest("button, summary")) return null;
  const exact = target.closest("[data-id], [data-x]");
  if (exact instanceof HTMLElement || exact instanceof SVGElement) return exact;
  const map = target.closest("svg.map");
  if (!(map instanceof SVGSVGElement)) return null;
  const box = map.getBoundingClientRect();
  const scale = box.width / map.viewBox.baseVal.width;
  const away = (/** @type {Target} */ place) => {
    const { x, y } = pointOf(place) ?? { x: 0, y: 0 };
    return Math.hypot(box.left + x * scale - clientX, box.top + y * scale - clientY);
  };
  return places.filter((place) => away(place) < REACH_PX).sort((one, other) => away(one) - away(other))[0] ?? null;
}

/** @type {(part: Part) => string} without an id that is not needed, and with its square if it stands on a board */
export function wordsFor({ label, object }) {
  const targets = object === null ? [] : (index.get(`id ${object}`) ?? []);
  const square = targets.map(squareOf).find(Boolean);
  const own = label.replace(/^your /, "");
  if (square) return `${own.replace(/ \(?\d+\)?$/, "")} ${square}`;
  const isAlone = targets.length > 0 && !targets.some(({ textContent }) => textContent?.includes(`(${object})`));
  return isAlone ? own.replace(` (${object})`, "") : own;
}

// The states of the chosen object's class. The browser lays the boxes out, and the arrows are drawn between them.

import { bench } from "./bench_model.js";
import { lineList } from "./bench_text.js";
import { button, byId, make } from "./dom.js";

/** @import { ChartState, Inspection } from "./bench_model.js" */

/** @type {Set<string>} Both hold `Class.State`. */
const opened = new Set();
/** @type {Set<string>} */
const hidden = new Set();
/** @type {Map<string, HTMLElement>} */
const boxes = new Map();

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {DOMRect} box
 * @param {DOMPoint} toward
 * @returns {DOMPoint} where the line from the box's middle leaves it
 */
function edgeOf(box, toward) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const share = Math.min(box.width / 2 / Math.abs(toward.x - x), box.height / 2 / Math.abs(toward.y - y));
  return new DOMPoint(x + (toward.x - x) * share, y + (toward.y - y) * share);
}

/** @type {(from: DOMRect, to: DOMRect) => SVGElement[]} It bends to the left, so that a way back does not cover it. */
function arrow(from, to) {
  const [dx, dy] = [to.x + to.width / 2 - from.x - from.width / 2, to.y + to.height / 2 - from.y - from.height / 2];
  const bend = new DOMPoint(from.x + from.width / 2 + dx / 2 + dy / 7, from.y + from.height / 2 + dy / 2 - dx / 7);
  const [start, end] = [edgeOf(from, bend), edgeOf(to, bend)];
  const middle = new DOMPoint((start.x + end.x) / 2 + (end.y - start.y) / 7, (start.y + end.y) / 2 - (end.x - start.x) / 7);
  const angle = (Math.atan2(end.y - middle.y, end.x - middle.x) * 180) / Math.PI;
  return [
    shape("path", { d: `M${start.x} ${start.y}Q${middle.x} ${middle.y} ${end.x} ${end.y}` }),
    shape("path", { class: "head", d: "M0 0l-7 -3.5v7z", transform: `translate(${end.x} ${end.y}) rotate(${angle})` }),
  ];
}

function drawArrows() {
  const chart = byId("chart", HTMLElement);
  const origin = chart.getBoundingClientRect();
  const rectOf = (/** @type {Element} */ element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  const arrows = (bench.inspection?.transitions ?? []).flatMap(({ from, to }) => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end || start === end) return [];
    // Of a state round the other, the title stands for the whole.
    const ends = [start, end].map((box) => rectOf(box.contains(start) && box.contains(end) ? (box.querySelector("summary") ?? box) : box));
    return ends[0] && ends[1] ? arrow(ends[0], ends[1]) : [];
  });
  chart.querySelector("svg")?.replaceChildren(...arrows);
}

/**
 * @param {Inspection} inspection
 * @param {ChartState} state
 */
function boxOf(inspection, { name, initial, condition, members }) {
  const key = `${inspection.object?.class}.${name}`;
  const ways = inspection.transitions
    .filter(({ from, to }) => from === name || (to === name && from === ""))
    .map(({ from, to, causes }) => `${from === name ? `→ ${to || "ends"}` : "← from any state"}: ${causes.join(", ")}`);
  const hide = () => {
    hidden.add(key);
    showChart();
  };
  const lines = [...(condition ? [`while \`${condition}\``] : []), ...members, ...ways];
  const details = make("details", "", make("summary", "", name, make("span", "quiet", initial ? " at first" : "")), lineList(lines), button("Hide", hide, { style: "textual" }));
  details.open = opened.has(key);
  details.addEventListener("toggle", () => {
    opened[details.open ? "add" : "delete"](key);
    drawArrows();
  });
  const isActive = inspection.object?.attributes.some((attribute) => attribute.name === name && attribute.value === "true");
  const box = make("div", `state${condition ? " derived" : ""}${isActive ? " active" : ""}`, details, statesIn(inspection, name));
  boxes.set(name, box);
  return box;
}

/** @type {(inspection: Inspection, outer: string) => HTMLElement} */
function statesIn(inspection, outer) {
  const shown = inspection.states.filter((state) => state.outer === outer && !hidden.has(`${inspection.object?.class}.${state.name}`));
  return make("div", "states", ...shown.map((state) => boxOf(inspection, state)));
}

export function showChart() {
  const chart = byId("chart", HTMLElement);
  const { inspection } = bench;
  boxes.clear();
  if (!inspection?.object || inspection.states.length === 0) return chart.replaceChildren();
  const prefix = `${inspection.object.class}.`;
  const restorers = [...hidden].filter((key) => key.startsWith(prefix)).map((key) =>
    button(`Show ${key.slice(prefix.length)}`, () => {
      hidden.delete(key);
      showChart();
    }),
  );
  chart.replaceChildren(make("h3", "", `States of ${inspection.object.class}`), statesIn(inspection, ""), make("div", "row", ...restorers), shape("svg", { "aria-hidden": "true" }));
  drawArrows();
}

addEventListener("resize", drawArrows);

// The objects at the chosen moment, and the story behind a value.

import { bench, choice, choose, chosenEntry } from "./bench_model.js";
import { lineList, objectLink, withObjects } from "./bench_text.js";
import { button, byId, fill, make } from "./dom.js";

/** @import { Attribute, Inspection } from "./bench_model.js" */

/** @type {Map<string, boolean>} whether the designer has opened or closed each class */
const opened = new Map();

/** @param {Inspection["classes"][number]} type */
function classList({ name, count, objects }) {
  const links = objects.map(({ id, label }) => objectLink(label.slice(name.length), id));
  const more = count > objects.length ? [make("span", "quiet", `and ${count - objects.length} more`)] : [];
  const summary = make("summary", "", name, make("span", "quiet", ` ${count}`));
  const details = make("details", "", summary, make("div", "row", ...links, ...more));
  details.open = choice.search !== "" || (opened.get(name) ?? count <= 8);
  summary.addEventListener("click", () => opened.set(name, !details.open));
  return details;
}

/** @param {Attribute} attribute */
function attributeRows({ name, value, isStat }) {
  const isOpen = name === choice.attribute;
  const explain = () => choose({ attribute: isOpen ? "" : name });
  // A value that names objects leads to them, and has its story beside it.
  const content = /#\d/.test(value)
    ? [...withObjects(value), " ", button("why?", explain, { style: "textual where" })]
    : [button(value, explain, { style: "textual" })];
  const row = make("tr", "", make("th", "", name, ...(isStat ? [make("span", "quiet", " stat")] : [])), make("td", "", ...content));
  if (!isOpen || !bench.story) return [row];
  const story = make("td", "", lineList(bench.story.trimEnd().split("\n").slice(1).map((line) => line.slice(2)), { quotesSource: true }));
  story.colSpan = 2;
  return [row, make("tr", "", story)];
}

function momentText() {
  const turn = chosenEntry()?.turn ?? 0;
  const wave = bench.waves.find(({ commit }) => commit === choice.commit);
  const title = turn === 0 ? "the set-up" : `turn ${turn}`;
  return wave || chosenEntry()?.waitingStep ? `During ${title}${wave?.step ? `, in ${wave.step}` : ""}` : `After ${title}`;
}

export function showInspector() {
  if (!bench.inspection || !bench.state) return;
  const { classes, object } = bench.inspection;
  const options = [new Option("The whole truth", ""), ...bench.state.seats.map(({ name }) => new Option(`As ${name} sees it`, name))];
  fill(byId("eyes", HTMLSelectElement), options);
  byId("eyes", HTMLSelectElement).value = choice.eyes;
  fill(byId("objects", HTMLElement), classes.filter(({ count }) => count > 0).map(classList));
  const content = object
    ? [make("h3", "", object.label), make("p", "quiet", `${momentText()}. Click a value to see why it is so.`), make("table", "", ...object.attributes.flatMap(attributeRows))]
    : [make("p", "quiet", choice.eyes ? `${choice.eyes} does not see the chosen object now.` : "The chosen object does not exist at this moment.")];
  fill(byId("object", HTMLElement), content);
}

export function startInspector() {
  const eyes = byId("eyes", HTMLSelectElement);
  const search = byId("search", HTMLInputElement);
  eyes.addEventListener("change", () => choose({ eyes: eyes.value }));
  search.addEventListener("input", () => choose({ search: search.value }));
}

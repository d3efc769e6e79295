// The buttons with which an order is put together. They offer all that the map does, for keyboards and screen readers.

import { cancel, choicesOf, chooseOffer, choosePicks, chooseStart, chooseSubject, composer, done, partsOf, view } from "./composer.js";
import { button, byId, fill, make, withCode } from "./dom.js";
import { game } from "./game.js";
import { changed } from "./shared.js";
import { wordsFor } from "./targets.js";

/**
 * @import { Next, Offers } from "./api.js"
 * @import { Making, Pick, Start } from "./composer.js"
 */

const MOST_NUMBER_BUTTONS = 12;
const MOST_BUTTONS = 60;
const FEWEST_TO_SEARCH = 16;

const search = byId("search", HTMLInputElement);

/** @type {(name: string) => string} */
const spaced = (name) => name.replace(/([a-z])([A-Z])/g, (_, last, first) => `${last} ${first.toLowerCase()}`);

/** @type {(name: string, buttons: HTMLElement[]) => HTMLElement[]} */
function group(name, buttons) {
  const chips = make("div", "chips", ...buttons);
  chips.role = "group";
  chips.ariaLabel = name;
  return buttons.length > 0 ? [chips] : [];
}

/** @type {(buttons: HTMLElement[]) => HTMLElement[]} */
function narrowed(buttons) {
  if (buttons.length < FEWEST_TO_SEARCH) return buttons;
  search.hidden = false;
  const fitting = buttons.filter(({ textContent }) => textContent?.toLowerCase().includes(search.value.trim().toLowerCase()));
  const rest = fitting.length > MOST_BUTTONS ? [make("span", "quiet", `and ${fitting.length - MOST_BUTTONS} more`)] : [];
  return [...fitting.slice(0, MOST_BUTTONS), ...rest];
}

/** @type {(name: string, value: string, range?: {from: number, to: number}) => HTMLInputElement} */
function field(name, value, range) {
  const input = make("input", "");
  input.ariaLabel = name;
  input.defaultValue = value;
  input.required = true;
  if (range) Object.assign(input, { type: "number", min: range.from, max: range.to });
  return input;
}

/** @type {(picks: Pick[], index: number, range: {from: number, to: number}) => HTMLElement} */
function amountPicker(picks, index, range) {
  const { parameter, word } = /** @type {Pick} */ (picks[index]);
  const set = (/** @type {number} */ number) => {
    const text = `${Math.min(Math.max(Math.round(number) || 0, range.from), range.to)}`;
    void choosePicks(picks.map((pick, place) => (place === index ? { ...pick, word: text, label: text } : pick)));
  };
  const input = field(spaced(parameter ?? ""), word, range);
  input.addEventListener("change", () => set(input.valueAsNumber));
  const less = button("−", () => set(Number(word) - 1), { name: "One less" });
  const more = button("+", () => set(Number(word) + 1), { name: "One more" });
  return make("div", "chips", make("span", "", spaced(parameter ?? "")), less, input, more, make("span", "quiet", `of ${range.to}`));
}

/** @type {(picks: Pick[]) => HTMLElement[]} */
function itemList(picks) {
  const items = picks.flatMap((pick, index) => {
    if (!pick.inList) return [];
    const others = picks.filter((_, place) => place !== index);
    const words = wordsFor(pick);
    const up = () => choosePicks([...others.slice(0, index - 1), pick, ...others.slice(index - 1)]);
    const buttons = [button("×", () => choosePicks(others), { name: `Leave out ${words}`, style: "small" })];
    if (picks[index - 1]?.inList) buttons.unshift(button("↑", up, { name: `Put ${words} earlier`, style: "small" }));
    return [make("li", "", make("div", "", make("span", "", words), ...buttons))];
  });
  return items.length > 0 ? [make("ol", "items", ...items)] : [];
}

/** @type {(start: Start, next: Next) => HTMLElement[]} */
function nextPicker(start, next) {
  const { parameter, choices, more } = next;
  if (!parameter || (choices.length === 0 && !parameter.typed)) return [];
  const name = spaced(parameter.name);
  const { from, to } = parameter;
  const range = from !== null && to !== null && (more || choices.length > MOST_NUMBER_BUTTONS) ? { from, to } : undefined;
  if (!range && !parameter.typed) {
    const buttons = choicesOf(start, next).map(({ pick }) => button(wordsFor(pick), () => choosePicks([...start.picks, pick])));
    return [make("p", "quiet", `Choose ${name}:`), ...group(name, narrowed(buttons))];
  }
  const input = field(name, "", range);
  const form = make("form", "chips", make("span", "", range ? `${name} (${from} to ${to})` : name), input, make("button", "", "OK"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const label = input.value.trim();
    const word = parameter.type === "string" ? `"${label.replaceAll('"', "'")}"` : label;
    void choosePicks([...start.picks, { parameter: parameter.name, label, object: null, word, inList: parameter.list }]);
  });
  return [form];
}

/** @type {(making: Making) => HTMLElement[]} */
function makingPickers({ starts, start, picks }) {
  const shown = start ?? starts[0];
  if (!shown) return [];
  const isQuestion = game.desk?.asking;
  const parts = partsOf(shown.offer, (start ? picks : shown.picks).filter(({ inList, range }) => !inList && !range));
  const title = [...parts.map(wordsFor), ...(starts.length === 1 && !isQuestion ? [spaced(shown.offer.command)] : [])];
  const ways = [
    ...(start && view.next?.legal ? [button(!isQuestion || picks.length > 0 ? "Done" : view.next.parameter?.list ? "None of these" : "Use the default", done, { style: "strong" })] : []),
    ...(isQuestion && picks.length === 0 ? [] : [button("Cancel", cancel)]),
  ];
  const commands = starts.map((each) => {
    const element = button(spaced(each.offer.command), () => chooseStart(each));
    element.ariaPressed = `${each.offer.order === start?.offer.order}`;
    return element;
  });
  return [
    make("div", "heading", make("strong", "", title.join(" · ")), ...ways),
    ...(starts.length > 1 ? group("Command", commands) : []),
    ...(start && !isQuestion && start.offer.help ? [make("p", "help quiet", ...withCode(start.offer.help))] : []),
    ...picks.flatMap(({ range }, index) => (range ? [amountPicker(picks, index, range)] : [])),
    ...itemList(picks),
    ...(start && view.next ? nextPicker({ offer: start.offer, picks }, view.next) : []),
  ];
}

/** @type {(offers: Offers) => HTMLElement[]} */
function menu({ player, offers }) {
  const subjects = new Map(offers.filter(({ object }) => object !== player).map((offer) => [offer.object, offer]));
  const own = offers.filter(({ object }) => object === player);
  return [
    ...group("What to order", narrowed([...subjects.values()].map((offer) => button(wordsFor({ ...offer, parameter: null }), () => chooseSubject(offer.object))))),
    ...group("Your own commands", own.map((offer) => button(spaced(offer.command), () => chooseOffer(offer), { style: "own" }))),
  ];
}

export function showPickers() {
  const { making } = composer;
  const pickers = byId("pickers", HTMLElement);
  const listed = byId("listed", HTMLInputElement).checked;
  const wasSearching = !search.hidden;
  search.hidden = true;
  const content = making ? makingPickers(making) : view.offers && listed ? menu(view.offers) : [];
  fill(pickers, content, JSON.stringify([making, view.next, making ? null : view.offers]));
  if (wasSearching && search.hidden) search.value = "";
  pickers.ariaBusy = `${view.waiting > 0}`;
  fill(byId("hitch", HTMLElement), view.hitch ? withCode(view.hitch) : []);
}

export function startPickers() {
  search.addEventListener("input", changed);
  byId("listed", HTMLElement).addEventListener("change", changed);
  addEventListener("keydown", ({ key }) => key === "Escape" && composer.making && cancel());
}

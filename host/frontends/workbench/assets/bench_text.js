// Makes links of the objects and source places that the server's lines name.

import { bench, choose } from "./bench_model.js";
import { button, byId, make, withCode } from "./dom.js";

const PLACE = /^(.*) {2}\[(.+):(\d+):\d+\](.*)$/;

/** @type {(path: string) => string[]} */
const linesOf = (path) => (bench.sources.files[path] ?? bench.sources.files[path.slice(bench.sources.root.length)] ?? "").split(/\r\n|\r|\n/);

/**
 * @param {string} title
 * @param {...(Node | string)} content
 */
export function openDialog(title, ...content) {
  const dialog = byId("dialog", HTMLDialogElement);
  const heading = make("h2", "", title);
  heading.id = "dialog-title";
  dialog.replaceChildren(make("div", "row", heading, button("Close", () => dialog.close())), ...content);
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {string} path
 * @param {number} line
 */
function showSource(path, line) {
  const rows = linesOf(path).map((text, index) => make(index + 1 === line ? "mark" : "span", "", `${String(index + 1).padStart(4)}  ${text}\n`));
  openDialog(path, make("pre", "", ...rows));
  rows[line - 1]?.scrollIntoView({ block: "center" });
}

/** @type {(label: string, id: number) => HTMLButtonElement} */
export const objectLink = (label, id) => button(label, () => choose({ id, attribute: "" }), { style: "textual" });

/** @type {(text: string) => (Node | string)[]} */
export const withObjects = (text) =>
  text.split(/(\b\p{L}\w*#\d+)/u).flatMap((part, index) => (index % 2 ? [objectLink(part, Number(part.split("#")[1]))] : withCode(part)));

/**
 * @param {string[]} lines each may end in a place, as `  [ship.pbml:5:3]`
 * @param {{style?: string, quotesSource?: boolean}} [options]
 */
export function lineList(lines, { style = "", quotesSource = false } = {}) {
  const items = lines.map((line) => {
    const [, text = line, path, number, rest = ""] = PLACE.exec(line) ?? [];
    const item = make("li", "", ...withObjects(text + rest));
    if (path === undefined) return item;
    item.append(" ", button(`${path.split("/").at(-1)}:${number}`, () => showSource(path, Number(number)), { style: "textual where" }));
    if (quotesSource) item.append(make("code", "source", linesOf(path)[Number(number) - 1]?.trim() ?? ""));
    return item;
  });
  return make("ul", `lines ${style}`, ...items);
}

/** @type {(label: string, isPressed: boolean, action: () => unknown) => HTMLButtonElement} */
export function toggle(label, isPressed, action) {
  const element = button(label, action);
  element.setAttribute("aria-pressed", String(isPressed));
  return element;
}

// Lays the reports out: the map and the objects as they are, all that happened since the player acted, and the past.

import { explain, getDetails, getReportPage } from "./api.js";
import { button, byId, make, parse, withCode } from "./dom.js";
import { linesOf } from "./draft.js";
import { game, onNews } from "./game.js";
import { changed } from "./shared.js";
import { findTargets } from "./targets.js";
import { Viewport } from "./viewport.js";
import { wordOutcomes } from "./wording.js";

/** @import { Desk } from "./api.js" */

const TURNS_AT_ONCE = 8;
const NEWS = ["orders", "messages", "changes"].map((part) => `[data-part="${part}"]`).join();

const viewport = new Viewport();
/** @type {string[]} */
let refusals = [];
let pastTurn = 0;
let detailsAsked = 0;

/** Of the lines that the player last sent. */
export const latestRefusals = () => refusals;

/** @type {(page: string) => DocumentFragment} */
const contentOf = (page) => parse(page.slice(page.indexOf(">", page.indexOf("<main")) + 1, page.lastIndexOf("</main>")));

/** @param {ParentNode} content */
function letKeysScroll(content) {
  for (const wide of content.querySelectorAll(".scroll, .block")) wide.setAttribute("tabindex", "0");
}

/** @type {(content: DocumentFragment, turn: number, desk: Desk) => HTMLElement} */
function chapterOf(content, turn, desk) {
  if (turn === desk.actedIn) {
    wordOutcomes(content);
    const sent = linesOf(desk.ran.text);
    // A turn with priority lists all its orders, and only the latest of them are news.
    const latest = [...content.querySelectorAll(".outcomes li")].slice(desk.waitingStep === null ? 0 : -sent.length);
    refusals = latest.filter((item) => item.querySelector(".bad")).slice(0, 3).map((item) => `Refused: ${item.querySelector("code")?.textContent ?? "all your orders"}: ${item.querySelector("p")?.textContent}`);
    changed();
  }
  const missed = desk.missed.includes(turn) ? [" ", make("span", "tag warning", "ran without your orders")] : [];
  const parts = [...content.querySelectorAll(NEWS)];
  for (const part of parts) {
    const heading = part.querySelector("h2");
    const isLong = part.matches('[data-part="changes"]') && parts.length > 1;
    if (isLong && heading) part.replaceChildren(make("details", "", make("summary", "", "What changed"), ...[...part.children].slice(1)));
    else heading?.replaceWith(make("h3", "", heading.textContent ?? ""));
  }
  const chapter = make("section", "chapter", make("h2", "", content.querySelector("h1")?.textContent ?? "", ...missed), ...parts);
  letKeysScroll(chapter);
  chapter.hidden = parts.length === 0 && missed.length === 0;
  return chapter;
}

/**
 * Adds the turns from `turn` back to the player's latest act, a few at a time.
 * @type {(feed: HTMLElement, turn: number, desk: Desk) => Promise<void>}
 */
async function extendFeed(feed, turn, desk) {
  const more = (/** @type {string} */ label) => {
    const element = button(label, () => {
      element.remove();
      void extendFeed(feed, turn, desk);
    });
    feed.append(element);
  };
  try {
    for (let count = 0; turn >= Math.max(desk.actedIn, 1) && feed.isConnected; turn -= 1, count += 1) {
      if (count === TURNS_AT_ONCE) return more(`Show the ${turn - desk.actedIn + 1} turns before`);
      const page = await getReportPage(turn);
      if (feed.isConnected) feed.append(chapterOf(contentOf(page), turn, desk));
    }
  } catch (error) {
    more(`${explain(error)} Try again`);
  }
}

/** @param {Desk} desk */
function showPresent(desk) {
  const content = contentOf(game.page);
  const map = content.querySelector("svg.map");
  const stage = byId("stage", HTMLElement);
  const legend = content.querySelector(".legend") ?? "";
  stage.replaceChildren(...(map instanceof SVGSVGElement ? [viewport.element, legend] : []));
  if (map instanceof SVGSVGElement) viewport.show(map);
  byId("play", HTMLElement).classList.toggle("has-map", map !== null);
  hideDetails();

  refusals = [];
  const feed = make("div", "", chapterOf(content, desk.turn, desk));
  byId("feed", HTMLElement).replaceChildren(feed);
  void extendFeed(feed, desk.turn - 1, desk);
  const objects = byId("objects", HTMLElement);
  objects.replaceChildren(...[...content.children].filter((part) => part.matches("section")));
  letKeysScroll(objects);
  findTargets();
}

export function hideDetails() {
  detailsAsked += 1;
  byId("details", HTMLElement).replaceChildren();
}

/** @param {number} id */
export async function showDetails(id) {
  const asked = ++detailsAsked;
  const content = await getDetails(id).then(parse, (/** @type {unknown} */ error) => make("p", "", ...withCode(explain(error))));
  if (asked !== detailsAsked) return;
  const heading = make("h2", "unseen", "Details");
  byId("details", HTMLElement).replaceChildren(heading, content);
}

/** @param {number} turn */
export async function showPast(turn) {
  const { desk } = game;
  if (!desk) return;
  pastTurn = Math.max(desk.firstTurn, Math.min(turn, desk.turn));
  const wanted = pastTurn;
  byId("earlier", HTMLButtonElement).disabled = wanted === desk.firstTurn;
  byId("later", HTMLButtonElement).disabled = wanted === desk.turn;
  const content = await getReportPage(wanted).then(contentOf, (/** @type {unknown} */ error) => make("p", "", explain(error)));
  letKeysScroll(content);
  if (wanted === pastTurn) byId("report", HTMLElement).replaceChildren(content);
}

export function startStory() {
  onNews((desk, before) => {
    if (desk.revision !== before?.revision || desk.basis !== before.basis) showPresent(desk);
  });
  byId("earlier", HTMLElement).addEventListener("click", () => showPast(pastTurn - 1));
  byId("later", HTMLElement).addEventListener("click", () => showPast(pastTurn + 1));
}

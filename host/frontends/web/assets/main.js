import { explain, getRules } from "./api.js";
import { showBanner } from "./banner.js";
import { startComposer, tap } from "./composer.js";
import { byId, make, parse } from "./dom.js";
import { startDraft } from "./draft.js";
import { follow, game, onNews, refresh } from "./game.js";
import { showMessages, startMessages } from "./messages.js";
import { showOverlay } from "./overlay.js";
import { showPanel, startPanel } from "./panel.js";
import { showPickers, startPickers } from "./pickers.js";
import { changed, onChange } from "./shared.js";
import { hideDetails, showDetails, showPast, startStory } from "./story.js";
import { tappedIn } from "./targets.js";

const tabs = [...document.querySelectorAll("nav button")].filter((tab) => tab instanceof HTMLElement);

async function showRules() {
  const rules = byId("rules", HTMLElement);
  rules.replaceChildren(await getRules().then(parse, (/** @type {unknown} */ error) => make("p", "", explain(error))));
  for (const wide of rules.querySelectorAll("pre, table")) wide.setAttribute("tabindex", "0");
}

/** @param {string} name */
function openTab(name) {
  document.body.dataset.tab = name;
  for (const tab of tabs) tab.ariaCurrent = String(tab.dataset.tab === name);
  if (name === "rules") void showRules();
  if (name === "past") void showPast(Infinity);
  changed();
}

/** @param {MouseEvent} event */
async function tapOnPlay(event) {
  const tapped = tappedIn(event);
  const isOnMap = event.target instanceof Element && event.target.closest("svg.map") !== null;
  if (!tapped) return isOnMap ? hideDetails() : undefined;
  const wasPick = await tap(tapped);
  if (!isOnMap || wasPick) return;
  // A piece on a board shows all that there is to it, unless the player asks again with nothing to order.
  if (tapped.dataset.id && !(tapped.dataset.column && document.querySelector("#stage .chosen, #stage .plan"))) await showDetails(Number(tapped.dataset.id));
  else hideDetails();
}

startDraft();
startStory();
startComposer();
startPickers();
startPanel();
startMessages();
onNews((_, before) => {
  if (before) return;
  byId("table", HTMLElement).hidden = false;
  const hasThingsToTap = document.querySelector("#stage svg.map, #objects .card") !== null;
  byId("listed", HTMLInputElement).checked = !hasThingsToTap || matchMedia("(min-width: 60rem)").matches;
});
for (const show of [showBanner, showPickers, showPanel, showOverlay, showMessages]) onChange(show);
for (const tab of tabs) tab.addEventListener("click", () => openTab(tab.dataset.tab ?? "play"));
byId("play", HTMLElement).addEventListener("click", (event) => void tapOnPlay(event));
// Another link is another player, who must find nothing of this one's.
addEventListener("hashchange", () => location.reload());
// A phone that wakes has often lost its connections without a word.
document.addEventListener("visibilitychange", () => document.hidden || !game.desk || refresh().catch(() => {}));
setInterval(() => (game.trouble ? changed() : showBanner()), 1000);
openTab("play");
void follow();

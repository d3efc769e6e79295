import { explain, getReport, getRules, getStatus } from "./api.js";
import { chooseSubject } from "./builder.js";
import { resetDesk, startDesk } from "./desk.js";
import { byId } from "./dom.js";
import { showPlayers } from "./players.js";

const POLL_MS = 2000;

const trouble = byId("trouble", HTMLElement);
const report = byId("report", HTMLElement);
const tabs = [...document.querySelectorAll("nav button")].filter((tab) => tab instanceof HTMLElement);

let revision = 0;
let latestTurn = 0;
let shownTurn = 0;
let errands = Promise.resolve();

/**
 * Work is done in the order asked, so that no late answer covers a newer one.
 * @param {() => Promise<void>} work
 */
function enqueue(work) {
  errands = errands.then(work).then(
    () => {
      trouble.hidden = true;
    },
    (/** @type {unknown} */ error) => {
      trouble.textContent = explain(error);
      trouble.hidden = false;
    },
  );
}

/** @param {number} turn */
async function showReport(turn) {
  const page = await getReport(turn);
  // The server has escaped all text, and the page's policy would run no script in it.
  report.innerHTML = page.slice(page.indexOf("<main"), page.lastIndexOf("</body>"));
  shownTurn = turn;
  byId("earlier", HTMLButtonElement).disabled = turn === 0;
  byId("later", HTMLButtonElement).disabled = byId("latest", HTMLButtonElement).disabled = turn === latestTurn;
}

async function refresh() {
  const status = await getStatus();
  const isAwaited = status.awaited.includes(status.player);
  document.title = `${isAwaited ? "• " : ""}${status.game}: ${status.player}`;
  byId("game", HTMLElement).textContent = status.game;
  for (const tab of tabs) tab.classList.toggle("due", isAwaited && tab.dataset.tab === "orders");
  showPlayers(status);
  if (status.revision === revision) return;
  latestTurn = status.turn;
  await Promise.all([showReport(status.turn), resetDesk(status)]);
  revision = status.revision;
  byId("table", HTMLElement).hidden = false;
}

async function showRules() {
  byId("rules", HTMLElement).innerHTML = await getRules();
}

/** @param {string} name */
function openTab(name) {
  document.body.dataset.tab = name;
  for (const tab of tabs) tab.ariaCurrent = String(tab.dataset.tab === name);
  if (name === "rules") enqueue(showRules);
}

async function poll() {
  enqueue(refresh);
  await errands;
  setTimeout(() => void poll(), document.hidden ? 5 * POLL_MS : POLL_MS);
}

for (const tab of tabs) tab.addEventListener("click", () => openTab(tab.dataset.tab ?? "report"));
byId("earlier", HTMLElement).addEventListener("click", () => enqueue(() => showReport(Math.max(shownTurn - 1, 0))));
byId("later", HTMLElement).addEventListener("click", () =>
  enqueue(() => showReport(Math.min(shownTurn + 1, latestTurn))),
);
byId("latest", HTMLElement).addEventListener("click", () => enqueue(() => showReport(latestTurn)));
report.addEventListener("click", ({ target }) => {
  const id = target instanceof Element ? target.closest("[data-id]")?.getAttribute("data-id") : null;
  if (id) chooseSubject(Number(id));
});
// Another link is another player, who must find nothing of this one's.
addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", () => enqueue(refresh));
startDesk((work) => {
  enqueue(work);
  enqueue(refresh);
});
openTab("report");
void poll();

import { explain, Refusal } from "./api.js";
import { showChart } from "./bench_chart.js";
import { showInspector, startInspector } from "./bench_inspector.js";
import { adopt, ask, attempt, bench, choose, complain, painters } from "./bench_model.js";
import { openDialog, toggle } from "./bench_text.js";
import { showTimeline, startTimeline } from "./bench_timeline.js";
import { button, byId, fill, make, pause, withCode } from "./dom.js";

/** @import { Seat, State } from "./bench_model.js" */

const RETRY_MS = 1500;
const PLAYERS = { person: "by hand", world: "botOrders", random: "random", search: "search" };

let seated = "";

/** @param {State} state */
function verdictOf({ verdict: { failed, isOfChange, milliseconds, difference }, failure }) {
  if (bench.trouble && !failure) return [make("span", "tag bad", "Trouble"), ` ${bench.trouble}`];
  if (failed) return [make("span", "tag bad", "Error"), " The last good game stays until this is mended."];
  if (failure) return [make("span", "tag bad", "Error"), " The turn could not run. Its orders are kept."];
  if (!isOfChange) return [make("span", "quiet", "Save a file of the world, and the game is played again with the same orders.")];
  const replayed = make("span", "tag good", `Replayed in ${milliseconds} ms`);
  if (!difference) return [replayed, " The game comes out the same."];
  const { entry, id, attribute, text } = difference;
  const show = () => choose({ entry, commit: null, eyes: "", ...(id === null ? {} : { id, attribute }) });
  return [replayed, " It first differs ", ...withCode(text), ". ", button("Show me", show, { style: "textual" })];
}

/** @type {(state: State, seat: Seat) => HTMLElement} */
function seatControls({ hasOwnBot }, { name, playedBy, awaited }) {
  const current = playedBy === "world" && !hasOwnBot ? "random" : playedBy;
  const kinds = Object.entries({ [current]: current, ...PLAYERS }).filter(([kind]) => kind !== "world" || hasOwnBot);
  const select = make("select", "", ...kinds.map(([kind, label]) => new Option(label, kind, kind === current, kind === current)));
  select.setAttribute("aria-label", `Who plays ${name}`);
  select.addEventListener("change", () => attempt(() => ask("seat", { name, playedBy: select.value }, "")));
  const sit = () => {
    seated = name;
    showFrame();
  };
  const tab = toggle(awaited ? `${name} •` : name, name === seated, sit);
  tab.title = awaited ? "The turn waits for this player" : "Show this player's page";
  return make("span", "", tab, select);
}

function showFrame() {
  const { state } = bench;
  if (!state) return;
  const seat = state.seats.find(({ name }) => name === seated) ?? state.seats.find(({ playedBy }) => playedBy === "person") ?? state.seats[0];
  seated = seat?.name ?? "";
  const page = byId("page", HTMLIFrameElement);
  if (seat && !page.src.endsWith(seat.token)) page.src = `./#${seat.token}`;
  document.title = `${state.world}: PbML workbench`;
  byId("world", HTMLElement).textContent = state.world;
  byId("run", HTMLButtonElement).disabled = state.over;
  fill(byId("verdict", HTMLElement), verdictOf(state), state.revision);
  fill(byId("seats", HTMLElement), state.seats.map((each) => seatControls(state, each)));
  const errors = byId("errors", HTMLElement);
  errors.textContent = state.verdict.failed ? state.verdict.diagnostics : state.failure || state.verdict.diagnostics;
  errors.className = state.verdict.failed || state.failure ? "bad" : "";
}

function offerTest() {
  const title = make("input", "");
  title.value = `${bench.state?.entries.at(-1)?.turn} turns as they were played`;
  title.setAttribute("aria-label", "The test's name");
  const save = () =>
    attempt(async () => {
      const { code, fault, file } = await ask("test", {}, title.value);
      const outcome = fault ? `It was not saved, since it would fail: ${fault}. Copy it, and mend it by hand.` : `It passes, and is now in ${file}.`;
      openDialog("The play as a test", make("p", "", ...withCode(outcome)), make("pre", "", code));
    });
  const help = "The test gives the orders of every finished turn, and asserts how the players stand.";
  openDialog("Save as a test", make("p", "", help), make("div", "row", title, button("Save", save, { style: "strong" })));
}

async function follow() {
  for (let mark = ""; ; ) {
    try {
      const news = await ask("state", { since: mark });
      if (news.mark !== mark) await adopt(news.state);
      mark = news.mark;
    } catch (error) {
      mark = "";
      complain(explain(error));
      if (!bench.state) byId("verdict", HTMLElement).textContent = explain(error);
      if (error instanceof Refusal && error.status === 401) return;
      await pause(RETRY_MS);
    }
  }
}

painters.push(showFrame, showTimeline, showInspector, showChart);
startTimeline();
startInspector();
byId("run", HTMLElement).addEventListener("click", () => attempt(() => ask("run", {}, "")));
byId("record", HTMLElement).addEventListener("click", offerTest);
void follow();

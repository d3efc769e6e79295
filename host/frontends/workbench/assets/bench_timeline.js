// The turns of the game, and the waves of the chosen one.

import { ask, attempt, bench, choice, choose, chosenEntry } from "./bench_model.js";
import { lineList, toggle } from "./bench_text.js";
import { button, byId, fill, make } from "./dom.js";

/** @import { Entry, Topic, Wave } from "./bench_model.js" */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(entry: Entry) => string} */
const titleOf = ({ turn, waitingStep }) => (turn === 0 ? "Set-up" : waitingStep ? `${turn}…` : `${turn}`);

/** @param {Wave} wave */
function summaryOf({ phase, step, votes, events, deeds }) {
  const parts = [counted(deeds.count, "change")];
  if (events.count > 0) parts.push(`${counted(events.count, "event")} delivered`);
  if (votes.count > 0) parts.push(`${counted(votes.count, "vote")} to go again`);
  return (step === phase ? "" : `${step}: `) + parts.join(", ");
}

/** @type {(topic: Topic, style: string) => HTMLElement[]} */
const linesOf = ({ count, lines }, style) =>
  count === 0 ? [] : [lineList(count > lines.length ? [...lines, `and ${count - lines.length} more`] : lines, { style })];

/** @param {Entry} entry */
function waveList(entry) {
  let heading = "";
  const rows = bench.waves.flatMap((wave) => {
    const goesRound = bench.waves.some(({ phase, round }) => phase === wave.phase && round > 1);
    const before = heading;
    heading = (wave.phase || (entry.turn === 0 ? "Set-up" : "Between phases")) + (goesRound ? `, round ${wave.round}` : "");
    const isChosen = wave.commit === choice.commit;
    return [
      ...(heading === before ? [] : [make("h3", "", heading)]),
      toggle(summaryOf(wave), isChosen, () => choose({ entry: entry.id, commit: wave.commit })),
      ...(isChosen ? [...linesOf(wave.votes, "votes"), ...linesOf(wave.events, "events"), ...linesOf(wave.deeds, "")] : []),
    ];
  });
  const end = entry.waitingStep ? `Turn ${entry.turn} waits in ${entry.waitingStep}` : `End of ${entry.turn === 0 ? "the set-up" : `turn ${entry.turn}`}`;
  return [...rows, toggle(end, choice.commit === null, () => choose({ entry: entry.id, commit: null }))];
}

/** @param {-1 | 1} direction */
function step(direction) {
  const entries = bench.state?.entries ?? [];
  const entry = chosenEntry();
  if (!entry) return;
  const stops = [...bench.waves.map(({ commit }) => commit), null];
  const commit = stops[stops.indexOf(choice.commit) + direction];
  const neighbour = entries[entries.indexOf(entry) + direction];
  if (commit !== undefined) void choose({ entry: entry.id, commit });
  else if (neighbour) void choose({ entry: neighbour.id, commit: direction > 0 ? 0 : null });
}

/** @type {(route: string, parameters: Record<string, number>) => Promise<void>} */
const changeLine = (route, parameters) =>
  attempt(() => {
    Object.assign(choice, { entry: null, commit: null });
    return ask(route, parameters, "");
  });

export function showTimeline() {
  const entry = chosenEntry();
  if (!bench.state || !entry) return;
  const { entries, branches } = bench.state;
  fill(byId("turns", HTMLElement), entries.map((each) => toggle(titleOf(each), each === entry, () => choose({ entry: each.id, commit: null }))), String(entries.map(({ id }) => id)));
  fill(byId("waves", HTMLElement), waveList(entry), `${bench.state.revision} ${entry.id}`);
  fill(byId("branches", HTMLElement), branches.map((turn, branch) => button(`Back to the line that reached turn ${turn}`, () => changeLine("return", { branch }))));
  byId("branch", HTMLButtonElement).disabled = entry === entries.at(-1);
  byId("now", HTMLButtonElement).disabled = choice.entry === null;
  document.querySelector('#waves [aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
}

export function startTimeline() {
  byId("back", HTMLElement).addEventListener("click", () => step(-1));
  byId("forward", HTMLElement).addEventListener("click", () => step(1));
  byId("now", HTMLElement).addEventListener("click", () => choose({ entry: null, commit: null }));
  byId("branch", HTMLElement).addEventListener("click", () => changeLine("branch", { entry: chosenEntry()?.id ?? 0 }));
}

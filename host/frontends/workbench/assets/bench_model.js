// What the workbench knows of the game, and what the designer has chosen to look at.

import { call } from "./api.js";

/**
 * @typedef {{name: string, token: string, playedBy: string, awaited: boolean}} Seat
 * @typedef {{id: number, turn: number, waitingStep: string}} Entry
 * @typedef {{entry: number, id: number | null, attribute: string, text: string}} Difference
 * @typedef {{diagnostics: string, failed: boolean, isOfChange: boolean, milliseconds: number,
 *   difference: Difference | null}} Verdict
 * @typedef {{world: string, revision: string, over: boolean, hasOwnBot: boolean, failure: string, verdict: Verdict,
 *   seats: Seat[], entries: Entry[], branches: number[]}} State
 * @typedef {{count: number, lines: string[]}} Topic
 * @typedef {{commit: number, phase: string, step: string, round: number, votes: Topic, events: Topic,
 *   deeds: Topic}} Wave
 * @typedef {{name: string, value: string, isStat: boolean, isState: boolean}} Attribute
 * @typedef {{name: string, outer: string, initial: boolean, condition: string, members: string[]}} ChartState
 * @typedef {{classes: {name: string, count: number, objects: {id: number, label: string}[]}[],
 *   object: {label: string, class: string, attributes: Attribute[]} | null, states: ChartState[],
 *   transitions: {from: string, to: string, causes: string[]}[]}} Inspection
 * @typedef {{root: string, files: Record<string, string>}} Sources
 */

export const choice = {
  /** @type {number | null} null follows the game as it is played */
  entry: null,
  /** @type {number | null} null for the end of the entry */
  commit: null,
  /** The object that is inspected. */
  id: 1,
  /** The one whose story is open, or empty. */
  attribute: "",
  /** A player's name, or empty for the whole truth. */
  eyes: "",
  search: "",
};

export const bench = {
  /** @type {State | null} */
  state: null,
  /** @type {Sources} */
  sources: { root: "", files: {} },
  /** @type {Wave[]} those of the chosen entry */
  waves: [],
  /** @type {Inspection | null} */
  inspection: null,
  story: "",
  trouble: "",
};

/** @type {(() => void)[]} */
export const painters = [];
const paint = () => painters.forEach((painter) => painter());

/** @type {(route: string, parameters?: Record<string, string | number>, body?: string) => Promise<any>} */
export const ask = async (route, parameters, body) => JSON.parse(await call(`bench/${route}`, parameters, body));

/** @returns {Entry | undefined} */
export const chosenEntry = () => bench.state?.entries.find(({ id }) => id === choice.entry) ?? bench.state?.entries.at(-1);

let wavesOf = "";
let queue = Promise.resolve();

async function fetchChosen() {
  const entry = chosenEntry()?.id ?? 0;
  const key = `${bench.state?.revision} ${entry}`;
  if (key !== wavesOf) bench.waves = (await ask("waves", { entry })).waves;
  wavesOf = key;
  if (choice.commit !== null) choice.commit = bench.waves.find(({ commit }) => commit >= (choice.commit ?? 0))?.commit ?? null;
  const { id, attribute, eyes, search } = choice;
  const instant = { entry, commit: choice.commit ?? "", id };
  bench.inspection = await ask("inspect", { ...instant, eyes, search });
  const hasStory = bench.inspection?.object?.attributes.some(({ name }) => name === attribute);
  bench.story = hasStory ? (await ask("why", { ...instant, attribute })).story : "";
}

/** @param {() => Promise<unknown>} work which runs after all earlier work, and whose failure is shown */
export function attempt(work) {
  const told = (/** @type {unknown} */ error) => void (bench.trouble = error instanceof Error ? error.message : "");
  queue = queue.then(work).then(() => told(null), told).then(paint);
  return queue;
}

/** @param {Partial<typeof choice>} change */
export const choose = (change) =>
  attempt(() => {
    Object.assign(choice, change);
    return fetchChosen();
  });

/** @param {State} state */
export const adopt = (state) =>
  attempt(async () => {
    const isNew = state.revision !== bench.state?.revision;
    bench.state = state;
    if (!isNew) return;
    bench.sources = await ask("sources");
    await fetchChosen();
  });

/** @param {string} trouble */
export function complain(trouble) {
  bench.trouble = trouble;
  paint();
}

// Puts an order together from taps, one choice at a time. All that it offers comes from the server's legal orders.

import { explain, getNext, getOffers, Refusal } from "./api.js";
import { addLine, draft, edit, linesOf } from "./draft.js";
import { game, isPlaying, watched } from "./game.js";
import { changed, onChange, remembered } from "./shared.js";
import { arePlaces, axisOf, hits, targetsOf, trace } from "./targets.js";

/**
 * @import { Choice, Next, Offer, Offers, Part } from "./api.js"
 * @import { Target } from "./targets.js"
 *
 * @typedef {Part & {word: string, inList?: boolean, range?: {from: number, to: number}}} Pick
 *   An argument or an item. One with a `range` is a number that was filled in, and that the player may change.
 * @typedef {{offer: Offer, picks: Pick[]}} Start
 * @typedef {{starts: Start[], start: Start | null, picks: Pick[]}} Making
 *   `starts` are the commands for what was tapped first, and `start` is the one that is chosen.
 */

export const composer = remembered("making", { making: /** @type {Making | null} */ (null) });

export const view = {
  /** @type {Offers | null} What may follow the draft. */
  offers: null,
  /** @type {Next | null} How the order in the making may go on. */
  next: null,
  /** Why the latest step came to nothing, or empty. */
  hitch: "",
  /** How many steps wait for the server. */
  waiting: 0,
};

let surveyed = "";
let queue = Promise.resolve();

/**
 * Steps are taken in the order of the taps, however slow the server is.
 * @param {() => Promise<void> | void} work
 */
function step(work) {
  view.waiting += 1;
  changed();
  queue = queue.then(work).catch((/** @type {unknown} */ error) => {
    view.hitch = explain(error);
  }).finally(() => {
    view.waiting -= 1;
    changed();
  });
  return queue;
}

/** @type {(offer: Offer, picks: Pick[]) => string} */
const orderOf = (offer, picks) => [offer.order, ...picks.map(({ word }) => word)].join(" ");

/** @type {(offer: Offer, picks: Pick[]) => Part[]} */
export const partsOf = (offer, picks) =>
  offer.object === view.offers?.player ? picks : [{ parameter: null, label: offer.label, object: offer.object }, ...picks];

/** @type {(start: Start, next: Next, choice: Choice) => Pick} */
const pickOf = ({ offer, picks }, next, { order, label, object }) => ({
  word: order.slice(orderOf(offer, picks).length + 1),
  parameter: next.parameter?.name ?? null,
  inList: next.parameter?.list,
  label,
  object,
});

/** @type {(start: Start, next: Next) => {pick: Pick, targets: Target[]}[]} */
export function choicesOf(start, next) {
  const earlier = trace(partsOf(start.offer, start.picks));
  return next.choices.map((choice) => pickOf(start, next, choice)).map((pick) => ({ pick, targets: targetsOf(pick, earlier) }));
}

/**
 * A number in the middle of an order is filled in, so that a move needs taps only on the map.
 * @param {Start} start
 * @returns {Promise<{picks: Pick[], next: Next}>}
 */
async function lookAhead({ offer, picks }) {
  const next = (picks.length === 0 && offer.next) || (await watched(getNext(draft.text, orderOf(offer, picks))));
  const { parameter, choices, more } = next;
  const usual = more ? choices[0] : choices.at(-1);
  const isAmount = parameter?.type === "int" && !parameter.list && !axisOf(parameter.name) && !next.legal;
  if (!isAmount || !usual || parameter.from === null || parameter.to === null || picks.length + 1 >= offer.parameters) {
    return { picks, next };
  }
  const range = { from: parameter.from, to: parameter.to };
  return lookAhead({ offer, picks: [...picks, { ...pickOf({ offer, picks }, next, usual), range }] });
}

/** @param {Start} start */
function finish({ offer, picks }) {
  composer.making = view.next = null;
  addLine(orderOf(offer, picks));
}

/**
 * @param {Pick[]} wanted
 * @param {boolean} [mayFinish]
 */
async function goOn(wanted, mayFinish = true) {
  const { making } = composer;
  if (!making?.start) return;
  const { picks, next } = await lookAhead({ offer: making.start.offer, picks: wanted });
  making.picks = picks;
  view.next = next;
  view.hitch = "";
  if (next.choices.length > 0 || next.parameter?.typed) return;
  // Several items are left to be put in order, and a number that was filled in to be changed.
  const needsLook = picks.filter(({ inList }) => inList).length > 1 || picks.at(-1)?.range;
  if (!next.legal) view.hitch = "The rules do not allow that now.";
  else if (mayFinish && !needsLook) finish({ offer: making.start.offer, picks });
}

/** @param {Start[]} starts */
async function likeliest(starts) {
  if (starts.length === 1) return starts[0] ?? null;
  /** @type {Start | null} */
  let withTargets = null;
  for (const start of starts.filter(({ offer, picks }) => offer.parameters > picks.length)) {
    const { picks, next } = await lookAhead(start);
    const targets = choicesOf({ offer: start.offer, picks }, next).flatMap((choice) => choice.targets);
    if (arePlaces(targets)) return start;
    if (targets.length > 0) withTargets ??= start;
  }
  return withTargets;
}

/** @param {Start[]} starts */
async function begin(starts) {
  const start = await likeliest(starts);
  composer.making = { starts, start, picks: start?.picks ?? [] };
  view.next = null;
  view.hitch = "";
  await goOn(composer.making.picks);
}

/** @type {(id: number | null, text: string) => Promise<Start[]>} */
async function startsOfSubject(id, text) {
  const { offers } = await watched(getOffers(text, id ?? "player"));
  return offers.filter(({ object }) => object === id).map((offer) => ({ offer, picks: [] }));
}

/**
 * The commands of what was tapped, or else the player's own commands that begin with it.
 * @type {(tapped: Target, offers: Offers, text: string) => Promise<Start[]>}
 */
async function startsFor(tapped, { player, offers }, text) {
  const isSubject = (/** @type {string | undefined} */ id) => Number(id) !== player && offers.some(({ object }) => `${object}` === id);
  if (isSubject(tapped.dataset.id)) return startsOfSubject(Number(tapped.dataset.id), text);
  const starts = offers.flatMap((offer) => {
    const found = offer.next && choicesOf({ offer, picks: [] }, offer.next).find(({ targets }) => hits(tapped, targets));
    return found ? [{ offer, picks: [found.pick] }] : [];
  });
  return starts.length === 0 && isSubject(tapped.dataset.at) ? startsOfSubject(Number(tapped.dataset.at), text) : starts;
}

/** @param {Target} tapped */
async function pickTapped(tapped) {
  const { making } = composer;
  if (!making?.start || !view.next) return false;
  const choices = choicesOf({ offer: making.start.offer, picks: making.picks }, view.next);
  const found = choices.find(({ pick }) => `${pick.object}` === tapped.dataset.id) ?? choices.find(({ targets }) => hits(tapped, targets));
  if (!found) return false;
  await goOn([...making.picks, found.pick]);
  await pickRestOfSquare(tapped, found.pick);
  return true;
}

/** @type {(tapped: Target, pick: Pick | undefined) => Promise<void>} */
async function pickRestOfSquare(tapped, pick) {
  const [given, wanted] = [axisOf(pick?.parameter ?? null), axisOf(view.next?.parameter?.name ?? null)];
  if (given && wanted && given !== wanted) await pickTapped(tapped);
}

/**
 * @param {Target} tapped
 * @returns {Promise<boolean>} whether it went into an order that was already begun
 */
export async function tap(tapped) {
  let wasPick = false;
  await step(async () => {
    await survey();
    wasPick = await pickTapped(tapped);
    if (wasPick || !view.offers || game.desk?.asking) return;
    const first = composer.making?.starts[0];
    composer.making = view.next = null;
    if (first && hits(tapped, trace(partsOf(first.offer, first.picks))[0] ?? [])) return;
    let starts = await startsFor(tapped, view.offers, draft.text);
    // Where one order is all that may be given, another takes its place.
    if (starts.length === 0 && linesOf(draft.text).length === 1) {
      starts = await startsFor(tapped, await watched(getOffers("", "player")), "");
      if (starts.length > 0) edit("");
    }
    if (starts.length === 0) return;
    await begin(starts);
    await pickRestOfSquare(tapped, starts[0]?.picks[0]);
  });
  return wasPick;
}

/** @param {number | null} id */
export const chooseSubject = (id) => step(async () => begin(await startsOfSubject(id, draft.text)));

/** @param {Offer} offer */
export const chooseOffer = (offer) => step(() => begin([{ offer, picks: [] }]));

/** @param {Start} start */
export const chooseStart = (start) =>
  step(() => {
    if (composer.making) composer.making.start = start;
    return goOn(start.picks);
  });

/** @param {Pick[]} picks */
export const choosePicks = (picks) => step(() => goOn(picks));

export const done = () =>
  step(() => {
    const { making } = composer;
    if (making?.start && view.next?.legal) finish({ offer: making.start.offer, picks: making.picks });
  });

export const cancel = () =>
  step(() => {
    composer.making = view.next = null;
    view.hitch = "";
    if (game.desk?.asking) surveyed = "";
  });

/** Resolves when every tap so far has been dealt with. */
export const settled = () => queue;

/** An order in the making outlasts a reload and a rival's act, for as long as it stays legal. */
async function resume() {
  const { making } = composer;
  if (!making) return;
  for (const { offer } of making.start ? [...making.starts, making.start] : making.starts) delete offer.next;
  try {
    await goOn(making.picks, false);
    if (making.start || view.offers?.offers.some(({ order }) => order === making.starts[0]?.offer.order)) return;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  composer.making = view.next = null;
  view.hitch = "The order that you had begun cannot be given any more.";
}

const moment = () => `${game.desk?.basis} ${draft.text}`;

async function survey() {
  const wanted = moment();
  if (surveyed === wanted) return;
  view.offers = isPlaying() ? await watched(getOffers(draft.text, "player")) : null;
  view.hitch = "";
  await resume();
  surveyed = wanted;
  const [question] = view.offers?.offers ?? [];
  if (!question?.question || composer.making) return;
  const start = { offer: question, picks: [] };
  composer.making = { starts: [start], start, picks: [] };
  await goOn([], false);
}

export function startComposer() {
  let failedAt = -Infinity;
  onChange(() => {
    if (!game.desk || view.waiting > 0 || surveyed === moment() || performance.now() < failedAt + 1000) return;
    void step(() =>
      survey().catch((/** @type {unknown} */ error) => {
        failedAt = performance.now();
        throw error;
      }),
    );
  });
}

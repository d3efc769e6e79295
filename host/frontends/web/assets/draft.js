// The player's orders as this device has them, and how they get to the server exactly once.

import { checkOrders, explain, newKey, Refusal, submitOrders } from "./api.js";
import { pause } from "./dom.js";
import { game, onNews, refresh, watched } from "./game.js";
import { changed, remembered } from "./shared.js";

/**
 * @import { Answer, Desk, Submission, Verdict } from "./api.js"
 * @typedef {{text: string, remedy?: "discard" | "adopt"}} Notice
 */

const CHECK_DELAY_MS = 250;
const RETRY_MS = 1500;
/** Sending is off for this long after a send, and after the game moves, so that no tap is taken for another moment. */
const AFTER_SENDING_MS = 800;
const AFTER_NEWS_MS = 350;

export const draft = remembered("draft", {
  text: "",
  /** @type {Notice | null} */
  notice: null,
  /** @type {(Submission & {passes: boolean}) | null} It is on its way, or may have arrived. */
  outbox: null,
  /** @type {{basis: string, sheet: Desk["sheet"], ran: string, wasAwaited: boolean, deadline: number | null} | null} */
  seen: null,
});

/** @type {{text: string, basis: string, lines: Verdict[]}} */
let checked = { text: "", basis: "", lines: [] };
let checkTimer = 0;
let heldUntil = 0;

/** @type {(text: string) => string[]} */
export const linesOf = (text) => text.split(/\r\n?|\n/).map((line) => line.trim()).filter(Boolean);

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => linesOf(one).join("\n") === linesOf(other).join("\n");

/** @type {(text: string, taken: string) => string} */
function without(text, taken) {
  const left = linesOf(taken);
  const isLeft = (/** @type {string} */ line) => {
    const index = left.indexOf(line.trim());
    if (index >= 0) left.splice(index, 1);
    return index < 0;
  };
  return text.split("\n").filter(isLeft).join("\n").replace(/^\s+/, "");
}

/** Whether the server has just these orders. */
export const isStored = () => isSame(draft.text, game.desk?.sheet.text ?? "");

export const maySend = () => draft.outbox === null && performance.now() >= heldUntil;

/** @type {() => Verdict[] | null} gives null while the text has yet to be checked */
export function verdicts() {
  if (!draft.text.trim()) return [];
  return checked.text === draft.text && checked.basis === game.desk?.basis ? checked.lines : null;
}

/** @param {number} milliseconds */
function holdSending(milliseconds) {
  heldUntil = Math.max(heldUntil, performance.now() + milliseconds);
  setTimeout(changed, milliseconds + 20);
}

async function check() {
  const [text, basis] = [draft.text, game.desk?.basis ?? ""];
  if (verdicts()) return;
  try {
    const { lines } = await watched(checkOrders(text));
    if (text === draft.text) checked = { text, basis, lines };
  } catch (error) {
    if (!(error instanceof Refusal)) return checkSoon(RETRY_MS);
    checked = { text, basis, lines: [{ line: 0, text: "All of it", verdict: "refused", reason: error.message, tried: false }] };
  }
  changed();
}

/** @param {number} delay */
function checkSoon(delay) {
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => void check(), delay);
}

/**
 * @param {string} text
 * @param {boolean} [isTyped]
 */
export function edit(text, isTyped = false) {
  draft.text = text;
  draft.notice = null;
  checkSoon(isTyped ? CHECK_DELAY_MS : 0);
  changed();
}

/** @param {string} line */
export const addLine = (line) => edit(`${draft.text.replace(/(.)\n*$/, "$1\n")}${line}\n`);

/** @param {number} number from 1 */
export const removeLine = (number) => edit(draft.text.split("\n").filter((_, index) => index !== number - 1).join("\n"));

/**
 * Brings the draft in line with what has run and with what the server holds, and says what the player would miss.
 * @param {Desk} desk
 */
function reconcile(desk) {
  const { seen, outbox } = draft;
  const hasRun = seen !== null && desk.ran.mark !== seen.ran;
  const hasMoved = seen !== null && desk.basis !== seen.basis;
  const wasStored = !outbox && isSame(draft.text, seen?.sheet.text ?? "");
  const isOwn = outbox !== null && isSame(outbox.text, desk.sheet.text);
  if (hasMoved) draft.notice = null;
  if (hasRun) draft.text = without(draft.text, desk.ran.text);

  if (desk.sheet.mark !== seen?.sheet.mark && !isOwn) {
    const isFromElsewhere = seen !== null && !isSame(draft.text, desk.sheet.text) && !(hasRun && !desk.sheet.text);
    if (wasStored) draft.text = desk.sheet.text.replace(/\r\n?/g, "\n");
    if (isFromElsewhere && wasStored) draft.notice = { text: "Your orders were changed from another device or by mail." };
    if (isFromElsewhere && !wasStored && desk.sheet.text) {
      draft.notice = { text: "Other orders were sent from another device or by mail. Those here are not sent.", remedy: "adopt" };
    }
  }
  if (hasMoved) {
    const wasLate = seen.wasAwaited && !outbox && seen.deadline !== null && Date.now() + game.skew >= seen.deadline * 1000;
    const news = wasLate ? `Time ran out, and play went on with${hasRun ? " your saved" : "out your"} orders. ` : "";
    if (!outbox && draft.text.trim() && !isSame(draft.text, desk.sheet.text)) {
      draft.notice = { text: `${news || "The game has moved on. "}The lines below were not sent, and have not run.`, remedy: "discard" };
    } else if (news) {
      draft.notice = { text: news };
    }
    holdSending(AFTER_NEWS_MS);
  }
  const { basis, sheet, deadline } = desk;
  draft.seen = { basis, sheet, ran: desk.ran.mark, wasAwaited: desk.awaited.includes(desk.player), deadline };
  checkSoon(0);
}

/**
 * Sends the outbox until the server has answered. Its key makes every attempt but one harmless.
 * @param {Submission & {passes: boolean}} outbox
 * @returns {Promise<Answer | null>} null if it was refused whole
 */
async function deliver({ passes, ...submission }) {
  /** @type {Answer | Refusal | null} */
  let outcome = null;
  for (let isSettled = false; !isSettled; ) {
    try {
      outcome ??= await watched(submitOrders(submission)).catch((/** @type {unknown} */ error) => {
        if (error instanceof Refusal) return error;
        throw error;
      });
      await refresh();
      isSettled = true;
    } catch (error) {
      isSettled = error instanceof Refusal;
      await pause(RETRY_MS);
    }
  }
  draft.outbox = null;
  const answer = outcome instanceof Refusal ? null : outcome;
  // A pass is meant for one moment alone.
  if (passes && !answer?.stored) draft.text = draft.text.replace(/(^|\n)pass\n$/, "$1");
  if (!answer) draft.notice = { text: explain(outcome), remedy: draft.notice?.remedy };
  checkSoon(0);
  changed();
  return answer;
}

/**
 * @param {{text?: string, ready?: boolean, sound?: boolean, passes?: boolean}} how `sound` asks the server to store
 *   nothing that is empty or in doubt, and `passes` ends the orders with a pass
 * @param {Desk} desk the moment at which the player decided
 * @returns {Promise<Answer | null>}
 */
export function send({ text = undefined, ready = true, sound = false, passes = false }, desk) {
  if (draft.outbox) return Promise.resolve(null);
  if (passes) addLine("pass");
  const moment = { turn: desk.turnToOrder, basis: desk.basis, replaces: desk.sheet.mark };
  draft.outbox = { text: text ?? draft.text, ready, sound, passes, key: newKey(), ...moment };
  draft.notice = null;
  holdSending(AFTER_SENDING_MS);
  changed();
  return deliver(draft.outbox);
}

export function startDraft() {
  onNews(reconcile);
  if (draft.outbox) void deliver(draft.outbox);
}

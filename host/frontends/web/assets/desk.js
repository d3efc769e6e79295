// Where orders are written, checked and submitted.

import { checkOrders, explain, getCommands, getOrders, submitOrders } from "./api.js";
import { offerCommands, startBuilder } from "./builder.js";
import { byId, make, withCode } from "./dom.js";

/** @import { Status, Verdict } from "./api.js" */

const CHECK_DELAY_MS = 300;
const VERDICT_STYLES = { ok: "good", warning: "warning", refused: "bad" };

const editor = byId("orders", HTMLTextAreaElement);
const verdicts = byId("verdicts", HTMLElement);
const receipt = byId("receipt", HTMLElement);
const submitButton = byId("submit", HTMLButtonElement);
const passButton = byId("pass", HTMLButtonElement);

let turn = 0;
/** What the server has of the editor's text. */
let submitted = "";
let checkTimer = 0;

/** @param {Verdict[]} lines */
function showVerdicts(lines) {
  const items = lines.map(({ text, verdict, reason }) =>
    make(
      "li",
      "",
      make("span", `tag ${VERDICT_STYLES[verdict]}`, verdict),
      make("div", "", make("code", "", text), make("p", "", ...withCode(reason))),
    ),
  );
  verdicts.replaceChildren(...items);
}

async function check() {
  const text = editor.value;
  try {
    const lines = text.trim() ? (await checkOrders(turn, text)).lines : [];
    if (text === editor.value) showVerdicts(lines);
  } catch (error) {
    if (text === editor.value) verdicts.replaceChildren(make("p", "", explain(error)));
  }
}

function noteEdit() {
  receipt.textContent = editor.value === submitted ? "" : "Not yet submitted.";
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => void check(), CHECK_DELAY_MS);
}

/** @param {string} line */
function addLine(line) {
  editor.value += `${editor.value === "" || editor.value.endsWith("\n") ? "" : "\n"}${line}\n`;
  editor.scrollTop = editor.scrollHeight;
  noteEdit();
}

async function submit() {
  const text = editor.value;
  submitButton.disabled = passButton.disabled = true;
  try {
    const answer = await submitOrders(turn, text);
    submitted = text;
    showVerdicts(answer.lines);
    const refused = answer.lines.filter((line) => line.verdict === "refused").length;
    const kept = answer.lines.length - refused;
    const count = `${kept} ${kept === 1 ? "order" : "orders"}`;
    receipt.textContent = `Submitted ${count} for turn ${answer.turn}${refused ? `; ${refused} refused` : ""}.`;
  } catch (error) {
    receipt.textContent = `Not submitted. ${explain(error)}`;
  } finally {
    submitButton.disabled = passButton.disabled = false;
  }
}

/**
 * For a game that has moved on. Text that was never submitted stays in the editor.
 * @param {Status} status
 */
export async function resetDesk(status) {
  const playing = !status.over && status.players.some(({ name, playing }) => name === status.player && playing);
  byId("desk", HTMLElement).hidden = !playing;
  if (!playing) return;
  const [commands, pending] = await Promise.all([getCommands(), getOrders()]);
  turn = status.turnToOrder;
  byId("orders-title", HTMLElement).textContent = `Orders for turn ${turn}`;
  passButton.hidden = status.waitingStep === null || status.asking;
  offerCommands(commands);
  if (editor.value === submitted) editor.value = pending.text ?? "";
  submitted = (pending.text ?? "").replace(/\r\n?/g, "\n");
  verdicts.replaceChildren();
  noteEdit();
  if (pending.text !== null && editor.value === submitted) receipt.textContent = `Submitted for turn ${turn}.`;
}

/** @param {(work: () => Promise<void>) => void} thenRefresh does the work, and then looks how the game stands */
export function startDesk(thenRefresh) {
  startBuilder(addLine);
  editor.addEventListener("input", noteEdit);
  submitButton.addEventListener("click", () => thenRefresh(submit));
  passButton.addEventListener("click", () => {
    addLine("pass");
    thenRefresh(submit);
  });
  addEventListener("beforeunload", (event) => {
    if (editor.value !== submitted && editor.value.trim()) event.preventDefault();
  });
}

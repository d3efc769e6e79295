// Shows the draft line by line, says whether the server has it, and sends it.

import { cancel, composer, settled, view } from "./composer.js";
import { button, byId, fill, make, withCode } from "./dom.js";
import { draft, edit, isStored, linesOf, maySend, removeLine, send, verdicts } from "./draft.js";
import { game, isAwaited, isPlaying } from "./game.js";
import { changed } from "./shared.js";
import { latestRefusals } from "./story.js";
import { wordLine } from "./wording.js";

/** @import { Desk, Verdict } from "./api.js" */

const editor = byId("orders", HTMLTextAreaElement);

/** @type {(question: string, details: Node[], yes: string) => Promise<boolean>} */
function ask(question, details, yes) {
  const dialog = byId("question", HTMLDialogElement);
  dialog.returnValue = "";
  const title = make("h2", "", question);
  title.id = "question-title";
  const answers = [button("Go back", () => dialog.close(), { style: "strong" }), button(yes, () => dialog.close("yes"))];
  dialog.replaceChildren(title, ...details, make("div", "actions", ...answers));
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** @type {(line: Verdict, withButton: boolean) => HTMLElement} */
function itemOf(checked, withButton) {
  const { line, verdict, reason, tried, gist } = checked;
  const [style, tag] = { ok: tried ? ["good", "legal"] : ["", "not tried"], warning: ["warning", "doubtful"], refused: ["bad", "refused"] }[verdict];
  const words = wordLine(checked);
  const body = make("div", "", make(gist ? "span" : "code", "", words), make("p", "", ...withCode(reason)));
  const remove = withButton && line > 0 ? [button("×", () => removeLine(line), { name: `Take back ${words}`, style: "small" })] : [];
  return make("li", "", make("span", `tag ${style}`, tag ?? ""), body, ...remove);
}

/** @type {(desk: Desk, passes: boolean) => Promise<void>} */
async function sendWithCare(desk, passes) {
  if (!maySend()) return;
  await settled();
  if (composer.making?.start && (!desk.asking || composer.making.picks.length > 0)) {
    const note = make("p", "", "It is not among your orders until all its choices are made.");
    if (!(await ask("An order is unfinished", [note], passes ? "Pass without it" : "Send without it"))) return;
  }
  void cancel();
  const hasNothingToOrder = view.offers?.offers.length === 0 && !draft.text.trim();
  const answer = await send({ sound: !hasNothingToOrder, passes }, desk);
  if (!answer || answer.stored) return;
  const doubts = answer.lines.filter(({ verdict }) => verdict !== "ok");
  const list = make("ul", "outcomes", ...doubts.map((line) => itemOf(line, false)));
  const question = doubts.length === 0 ? "Let this turn go by without orders?" : doubts.length === answer.lines.length ? "None of this will work as things stand" : "Some of this will not work as things stand";
  if (!(await ask(question, [list], doubts.length === 0 ? "Send no orders" : "Send anyway"))) return;
  if ((await send({ passes }, desk))?.stored === false) {
    draft.notice = { text: "Every line is refused, so your earlier orders stand." };
    changed();
  }
}

/** @type {(desk: Desk) => HTMLButtonElement[]} */
function actionsFor(desk) {
  const { sheet, waitingStep } = desk;
  const hasLines = linesOf(draft.text).length > 0;
  const holdsPriority = waitingStep !== null && !desk.asking && isAwaited();
  const withdraw = () => send({ text: "", ready: false }, desk);
  const save = () => send({ ready: false }, desk);
  if (isStored() && sheet.ready) {
    return [waitingStep === null && (isAwaited() || desk.awaited.length > 0 || !desk.auto) && hasLines ? button("Not ready after all", save) : button("Take back", withdraw)];
  }
  const actions = [];
  if (hasLines || (isAwaited() && waitingStep === null)) {
    const label = hasLines ? "Send" : view.offers?.offers.length === 0 ? "Next turn" : "Send no orders";
    const isMain = hasLines || view.offers?.offers.length === 0;
    actions.push(button(label, () => sendWithCare(desk, false), { style: isMain ? "strong" : "" }));
  }
  if (holdsPriority) actions.push(button(hasLines ? "Send and pass" : "Pass", () => sendWithCare(desk, true), { style: hasLines ? "" : "strong" }));
  const mayWait = desk.deadline !== null || !desk.auto || desk.players.filter(({ bot }) => !bot).length > 2 || desk.awaited.length > 1;
  if (hasLines && !isStored() && waitingStep === null && mayWait) actions.push(button("Save for later", save));
  if (!hasLines && sheet.mark !== "none") actions.push(button("Withdraw", withdraw));
  return actions;
}

/** @type {(desk: Desk) => string} */
function receiptFor({ sheet, turnToOrder }) {
  if (draft.outbox) return "Sending…";
  if (!isStored()) return sheet.mark === "none" ? "Not sent yet." : "Changed: the server has your earlier orders.";
  if (sheet.ready) return `Sent for turn ${turnToOrder}.`;
  return sheet.mark === "none" ? "" : "Saved. They run with the turn, but the game still waits for you.";
}

/** @type {(desk: Desk) => HTMLElement[]} */
function noticesFor(desk) {
  const notices = latestRefusals().map((words) => make("p", "notice bad", ...withCode(words)));
  if (draft.notice) {
    const { text, remedy } = draft.notice;
    const mend = remedy === "adopt" ? button("Use those", () => edit(desk.sheet.text)) : remedy && button("Discard", () => edit(""));
    notices.push(make("p", "notice", make("span", "", text), mend || ""));
  }
  const queued = desk.waitingStep === null ? [] : (game.report?.orders.filter(({ waiting }) => waiting) ?? []);
  if (queued.length > 0 && desk.sheet.mark === "none") {
    const takeBack = button("Take back", () => {
      if (!maySend()) return;
      edit("no orders\n");
      void send({}, desk);
    });
    notices.push(make("p", "notice", make("span", "", `Waiting to run: ${queued.map(({ text }) => text).join("; ")}`), takeBack));
  }
  return notices;
}

export function showPanel() {
  const { desk } = game;
  const panel = byId("panel", HTMLElement);
  panel.hidden = !isPlaying();
  if (!desk || panel.hidden) return;
  if (editor.value !== draft.text) editor.value = draft.text;
  editor.hidden = !byId("typed", HTMLInputElement).checked;
  const moment = desk.basis + desk.sheet.mark;
  fill(byId("notices", HTMLElement), noticesFor(desk), moment);
  const lines = verdicts();
  const list = byId("lines", HTMLElement);
  if (lines) fill(list, lines.map((line) => itemOf(line, true)), draft.text);
  list.ariaBusy = `${lines === null}`;
  list.inert = lines === null;
  const actions = byId("actions", HTMLElement);
  fill(actions, actionsFor(desk), moment);
  for (const action of actions.querySelectorAll("button")) action.ariaDisabled = `${!maySend()}`;
  fill(byId("receipt", HTMLElement), [receiptFor(desk)]);
}

export function startPanel() {
  editor.addEventListener("input", () => edit(editor.value, true));
  byId("typed", HTMLElement).addEventListener("change", changed);
  // The buttons are not truly disabled, since that would take the keyboard's focus from them.
  byId("actions", HTMLElement).addEventListener("click", (event) => maySend() || event.stopPropagation(), true);
}

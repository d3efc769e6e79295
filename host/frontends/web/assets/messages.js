// Messages between players.

import { explain, getMessages, newKey, sendMessage } from "./api.js";
import { byId, fill, inWords, make } from "./dom.js";
import { game, onNews, watched } from "./game.js";
import { changed, remembered } from "./shared.js";

/** @import { Message } from "./api.js" */

/** `key` stays while the message does, so that sending it again after an outage cannot double it. */
const kept = remembered("message", { text: "", to: /** @type {string[]} */ ([]), key: newKey(), read: 0 });

const editor = byId("message", HTMLTextAreaElement);
/** @type {Message[]} */
const messages = [];
let isFetching = false;

async function catchUp() {
  if (isFetching) return;
  isFetching = true;
  try {
    while (messages.length < (game.desk?.messages ?? 0)) {
      const more = await getMessages(messages.length);
      if (more.length === 0) break;
      messages.push(...more);
      byId("thread", HTMLElement).prepend(...more.map(itemOf).reverse());
    }
  } catch {
    setTimeout(() => void catchUp(), 2000);
  }
  isFetching = false;
  changed();
}

/** @type {(message: Message) => HTMLElement} */
function itemOf({ from, to, turn, time, text }) {
  const when = new Date(time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const heading = make("p", "quiet", make("strong", "", from), ` to ${to.length === 0 ? "all" : inWords(to)} · turn ${turn} · ${when}`);
  return make("li", from === game.desk?.player ? "sent" : "", heading, make("p", "long", text));
}

/** @type {(name: string, label: string) => HTMLElement} */
function recipientBox(name, label) {
  const box = make("input", "");
  Object.assign(box, { type: "checkbox", defaultChecked: kept.to.includes(name) });
  box.addEventListener("change", () => {
    const others = name === "all" ? [] : kept.to.filter((each) => each !== name && each !== "all");
    Object.assign(kept, { to: box.checked ? [...others, name] : others, key: newKey() });
    changed();
  });
  return make("label", "toggle", box, label);
}

async function send() {
  const result = byId("message-result", HTMLElement);
  const { to, text, key } = kept;
  if (!text.trim()) return;
  try {
    await watched(sendMessage(to, text, key));
    if (kept.key === key) Object.assign(kept, { text: "", key: newKey() });
    result.textContent = "";
  } catch (error) {
    result.textContent = explain(error);
  }
  changed();
}

export function showMessages() {
  const { desk } = game;
  if (!desk) return;
  if (document.body.dataset.tab === "messages") kept.read = messages.length;
  const unread = messages.slice(kept.read).filter(({ from }) => from !== desk.player).length;
  byId("messages-tab", HTMLElement).hidden = !desk.mayWrite && desk.messages === 0;
  fill(byId("unread", HTMLElement), unread > 0 ? [`${unread}`] : []);
  byId("compose", HTMLElement).hidden = !desk.mayWrite;
  const others = desk.players.filter(({ name, bot }) => !bot && name !== desk.player);
  fill(byId("recipients", HTMLElement), [recipientBox("all", "Everyone"), ...others.map(({ name }) => recipientBox(name, name))]);
  if (editor.value !== kept.text) editor.value = kept.text;
}

export function startMessages() {
  onNews(() => void catchUp());
  editor.addEventListener("input", () => {
    Object.assign(kept, { text: editor.value, key: newKey() });
    changed();
  });
  byId("compose", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void send();
  });
}

// The server's routes, which docs/routes.md describes.

/**
 * @typedef {{name: string, bot: boolean, playing: boolean, hasOrders: boolean, winner: boolean}} Player
 * @typedef {{game: string, player: string, revision: number, turn: number, turnToOrder: number,
 *   waitingStep: string | null, asking: boolean, over: boolean, paused: boolean, auto: boolean,
 *   deadline: number | null, stalled: boolean, awaited: string[], players: Player[], basis: string,
 *   sheet: {mark: string, text: string, ready: boolean}, ran: {mark: string, text: string}, firstTurn: number,
 *   actedIn: number, missed: number[], mayWrite: boolean, messages: number}} Desk
 * @typedef {{mark: string, now: number, desk: Desk}} News
 * @typedef {{prompt?: string, question?: {prompt: string}, orders: {text: string, waiting: boolean}[]}} Report
 * @typedef {{parameter: string | null, label: string, object: number | null}} Part
 * @typedef {{line: number, text: string, verdict: "ok" | "warning" | "refused", reason: string, tried: boolean,
 *   gist?: {command: string, parts: Part[]}}} Verdict
 * @typedef {{stored: boolean, lines: Verdict[]}} Answer
 * @typedef {{text: string, ready: boolean, sound: boolean, turn: number, basis: string, replaces: string,
 *   key: string}} Submission
 * @typedef {{order: string, label: string, object: number | null}} Choice
 * @typedef {{name: string, type: string, list: boolean, typed: boolean, from: number | null,
 *   to: number | null}} Parameter
 * @typedef {{legal: boolean, parameter: Parameter | null, choices: Choice[], more: boolean}} Next
 * @typedef {Choice & {command: string, help: string, question: boolean, parameters: number, next?: Next}} Offer
 * @typedef {{player: number, offers: Offer[]}} Offers
 * @typedef {{number: number, turn: number, time: number, from: string, to: string[], text: string}} Message
 */

/** The server holds a request for news for 10 s, so only a longer silence means trouble. */
const PATIENCE_MS = 15000;

/** The server's own words for why it will not do something. Any other error leaves open whether it was done. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {Record<string, string | number | boolean>} [parameters]
 * @param {string} [body] makes it a POST
 * @returns {Promise<string>}
 */
export async function call(route, parameters = {}, body = undefined) {
  const query = Object.entries(parameters).map(
    ([name, value]) => `${name}=${encodeURIComponent(typeof value === "boolean" ? Number(value) : value)}`,
  );
  const response = await fetch(`api/${route}?${query.join("&")}`, {
    method: body === undefined ? "GET" : "POST",
    // A browser sends no fragment, so the token reaches no log and no referrer.
    headers: { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` },
    body,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const text = await response.text();
  if (response.ok) return text;
  if (response.status > 500 || response.status === 408) throw new Error(`status ${response.status}`);
  throw new Refusal(JSON.parse(text).error, response.status);
}

/** @type {(since?: string) => Promise<News | null>} gives null if nothing has changed for a while */
export const getNews = async (since = "") => JSON.parse((await call("desk", { since })) || "null");

/** @type {(turn: number) => Promise<Report>} */
export const getReport = async (turn) => JSON.parse(await call("report", { turn }));

/** @type {(turn: number) => Promise<string>} */
export const getReportPage = (turn) => call("report", { format: "html", turn });

/** @type {(id: number) => Promise<string>} */
export const getDetails = (id) => call("details", { id });

/** @type {() => Promise<string>} */
export const getRules = () => call("rules", { format: "html" });

/** @type {(text: string) => Promise<Answer>} */
export const checkOrders = async (text) => JSON.parse(await call("check", { gists: true }, text));

/** @type {(submission: Submission) => Promise<Answer>} */
export const submitOrders = async ({ text, ...terms }) => JSON.parse(await call("orders", terms, text));

/** @type {(text: string, ahead: number | "player") => Promise<Offers>} */
export const getOffers = async (text, ahead) => JSON.parse(await call("choices", { ahead }, text));

/** @type {(text: string, order: string) => Promise<Next>} */
export const getNext = async (text, order) => JSON.parse(await call("choices", { order }, text));

/** @type {(after: number) => Promise<Message[]>} */
export const getMessages = async (after) => JSON.parse(await call("messages", { after })).messages;

/** @type {(to: string[], text: string, key: string) => Promise<string>} */
export const sendMessage = (to, text, key) => call("messages", { to: to.join(","), key }, text);

/** @type {() => string} under which the server does a thing once, however often it is asked */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @type {(error: unknown) => string} a sentence for the player */
export const explain = (error) => (error instanceof Refusal ? error.message : "The server does not answer.");

// The server's routes, which docs/web.md describes.

/**
 * @typedef {{name: string, bot: boolean, playing: boolean, hasOrders: boolean, winner: boolean}} Player
 * @typedef {{game: string, player: string, revision: number, turn: number, turnToOrder: number,
 *   waitingStep: string | null, asking: boolean, over: boolean, auto: boolean, deadline: number | null,
 *   stalled: boolean, awaited: string[], players: Player[]}} Status
 * @typedef {{name: string, type: string, list: boolean, default: string | null, help: string,
 *   choices: string[]}} Parameter
 * @typedef {{name: string, usage: string, help: string, step: string, state: string | null,
 *   parameters: Parameter[]}} Command
 * @typedef {{id: number, class: string, label: string, address: string, commands: number[]}} Subject
 * @typedef {{subjects: Subject[], commands: Command[]}} Commands
 * @typedef {{line: number, text: string, verdict: "ok" | "warning" | "refused", reason: string}} Verdict
 * @typedef {{turn: number, lines: Verdict[]}} Answer
 */

/** The server's own words for why it will not do something. */
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {string} [body] makes it a POST
 * @returns {Promise<Response>}
 */
async function call(route, body) {
  // A browser sends no fragment, so the token reaches no log and no referrer.
  const token = encodeURIComponent(location.hash.slice(1));
  const response = await fetch(`api/${route}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${token}` },
    body,
  });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/** @type {() => Promise<Status>} */
export const getStatus = async () => (await call("status")).json();

/** @type {(turn: number) => Promise<string>} */
export const getReport = async (turn) => (await call(`report?format=html&turn=${turn}`)).text();

/** @type {() => Promise<string>} */
export const getRules = async () => (await call("rules?format=html")).text();

/** @type {() => Promise<Commands>} */
export const getCommands = async () => (await call("commands")).json();

/** @type {() => Promise<{turn: number, text: string | null}>} */
export const getOrders = async () => (await call("orders")).json();

/** @type {(turn: number, text: string) => Promise<Answer>} */
export const checkOrders = async (turn, text) => (await call(`check?turn=${turn}`, text)).json();

/** @type {(turn: number, text: string) => Promise<Answer>} */
export const submitOrders = async (turn, text) => (await call(`orders?turn=${turn}`, text)).json();

/**
 * @param {unknown} error
 * @returns {string} a sentence for the player
 */
export function explain(error) {
  if (!(error instanceof Refusal)) return "The server cannot be reached.";
  return `${error.message.charAt(0).toUpperCase()}${error.message.slice(1)}.`;
}

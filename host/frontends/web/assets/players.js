// Who is awaited, and when the turn will run.

import { byId, make } from "./dom.js";

/** @import { Player, Status } from "./api.js" */

/**
 * @param {Player} player
 * @param {Status} status
 * @returns {HTMLElement | string}
 */
function tagOf(player, status) {
  if (status.over) return player.winner ? make("span", "tag good", "winner") : "";
  if (!player.playing) return make("span", "tag", "out");
  if (player.hasOrders) return make("span", "tag good", "orders in");
  if (status.awaited.includes(player.name)) return make("span", "tag warning", "awaited");
  return make("span", "tag", player.bot ? "bot" : "need not order");
}

/**
 * @param {Status} status
 * @returns {string}
 */
function paceOf(status) {
  if (status.over) return "The game is over.";
  if (status.stalled) return "The turn could not be run. Orders are kept, and the host has the details.";
  const step = status.waitingStep === null ? "" : `The turn waits in ${status.waitingStep}. `;
  if (!status.auto) return `${step}The host runs each turn.`;
  if (status.deadline === null) return `${step}Play goes on when nobody is awaited.`;
  const time = new Date(status.deadline * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${step}Play goes on when nobody is awaited, or on ${time}.`;
}

/** @param {Status} status */
export function showPlayers(status) {
  byId("pace", HTMLElement).textContent = paceOf(status);
  const items = status.players.map((player) =>
    make("li", "", make(player.name === status.player ? "strong" : "span", "", player.name), tagOf(player, status)),
  );
  byId("players", HTMLElement).replaceChildren(...items);
}

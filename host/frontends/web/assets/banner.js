// The top of the page: whose move it is, what is wanted, and the time left. And the list of players.

import { byId, fill, inWords, make, withCode } from "./dom.js";
import { game, isAwaited, isPlaying } from "./game.js";

/** @import { Desk, Player } from "./api.js" */

/** @type {(desk: Desk) => string} */
function headlineOf(desk) {
  const winners = desk.players.filter(({ winner }) => winner).map(({ name }) => (name === desk.player ? "you" : name));
  if (desk.over) return winners.length === 0 ? "The game is over, with no winner" : `The game is over: ${inWords(winners)} won`;
  if (!isPlaying()) return "You are out of the game";
  if (desk.stalled) return "The turn could not be run";
  if (isAwaited()) return desk.asking ? "A question for you" : "Your move";
  if (desk.awaited.length > 3) return `Waiting for ${desk.awaited.length} players`;
  if (desk.awaited.length > 0) return `Waiting for ${inWords(desk.awaited)}`;
  if (!desk.auto || desk.paused) return "Waiting for the host";
  return desk.deadline === null ? "Waiting for the turn to run" : "Waiting for the others, or the deadline";
}

/** @type {(desk: Desk) => string} */
function wishOf(desk) {
  if (!isPlaying()) return "";
  if (desk.stalled) return "Orders are kept, and the host has the details.";
  const step = desk.waitingStep === null ? "" : ` (${desk.waitingStep})`;
  if (desk.sheet.ready) return "Your orders are in.";
  const usual = desk.waitingStep === null ? `Give your orders for turn ${desk.turnToOrder}.` : "Act, or pass.";
  return (game.report?.question?.prompt || game.report?.prompt || (isAwaited() ? usual : "")) + step;
}

/** @type {(desk: Desk) => string} */
function timeOf({ paused, deadline, over }) {
  if (over) return "";
  if (paused) return "Paused";
  if (deadline === null) return "No time limit";
  const left = Math.ceil(deadline - (Date.now() + game.skew) / 1000);
  if (left <= 0) return "Time is up";
  if (left >= 86400) return `${Math.floor(left / 86400)} d ${Math.floor(left / 3600) % 24} h left`;
  if (left >= 3600) return `${Math.floor(left / 3600)} h ${Math.floor(left / 60) % 60} min left`;
  return `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")} left`;
}

/** @type {(player: Player, desk: Desk) => HTMLElement | string} */
function tagOf(player, desk) {
  if (desk.over) return player.winner ? make("span", "tag good", "winner") : "";
  if (!player.playing) return make("span", "tag", "out");
  if (player.hasOrders) return make("span", "tag good", "orders in");
  if (desk.awaited.includes(player.name)) return make("span", "tag warning", "awaited");
  return player.bot ? make("span", "tag", "bot") : "";
}

export function showBanner() {
  const { desk, trouble } = game;
  fill(byId("trouble", HTMLElement), trouble ? [trouble] : []);
  if (!desk) return;
  document.title = `${isAwaited() ? "• " : ""}${desk.game}: ${desk.player}`;
  byId("banner", HTMLElement).classList.toggle("due", isAwaited());
  fill(byId("headline", HTMLElement), [headlineOf(desk)]);
  fill(byId("wish", HTMLElement), withCode(wishOf(desk)));
  const clock = byId("clock", HTMLElement);
  fill(clock, [timeOf(desk)]);
  clock.classList.toggle("short", isAwaited() && !desk.paused && desk.deadline !== null && desk.deadline * 1000 - Date.now() - game.skew < 60000);
  const items = desk.players.map((player) => make("li", "", make(player.name === desk.player ? "strong" : "span", "", player.name), " ", tagOf(player, desk)));
  fill(byId("players", HTMLElement), items);
}

// Follows the game on the server. What the rest of the page sees of it is always of one moment.

import { explain, getNews, getReport, getReportPage, Refusal } from "./api.js";
import { pause } from "./dom.js";
import { changed } from "./shared.js";

/** @import { Desk, News, Report } from "./api.js" */

const RETRY_MS = 1500;
const SLOW_MS = 4000;

export const game = {
  /** @type {Desk | null} */
  desk: null,
  /** @type {Report | null} */
  report: null,
  /** The latest report, as HTML. */
  page: "",
  /** What to add to this device's clock to get the server's, in milliseconds. */
  skew: 0,
  /** Why what is shown may be out of date, or empty. */
  trouble: "",
};

/** @type {((desk: Desk, before: Desk | null) => void)[]} */
const listeners = [];
let latest = { mark: "", now: 0 };
let queue = Promise.resolve();

/** @param {(desk: Desk, before: Desk | null) => void} listener */
export const onNews = (listener) => listeners.push(listener);

export const isAwaited = () => game.desk?.awaited.includes(game.desk.player) ?? false;

export const isPlaying = () =>
  !game.desk?.over && (game.desk?.players.some(({ name, playing }) => playing && name === game.desk?.player) ?? false);

/**
 * The reports come first, so that orders are never tied to a moment that the player has not been shown.
 * @param {News} news
 */
async function adopt({ mark, now, desk }) {
  if (now <= latest.now && latest.now - now < 60) return;
  const skew = now * 1000 - Date.now();
  const before = game.desk;
  if (desk.revision !== before?.revision || desk.basis !== before.basis) {
    [game.report, game.page] = await Promise.all([getReport(desk.turn), getReportPage(desk.turn)]);
  }
  latest = { mark, now };
  Object.assign(game, { desk, skew });
  for (const listener of listeners) listener(desk, before);
}

/** @param {string} trouble */
function setTrouble(trouble) {
  game.trouble = trouble;
  changed();
}

/**
 * @template Result
 * @param {Promise<Result>} request
 * @returns {Promise<Result>} the same, but says so meanwhile if it takes long
 */
export async function watched(request) {
  const timer = setTimeout(() => setTrouble("The server is slow to answer. Your orders are kept here."), SLOW_MS);
  try {
    const result = await request;
    setTrouble("");
    return result;
  } catch (error) {
    setTrouble(error instanceof Refusal ? "" : "The server does not answer. Your orders are kept here; trying again…");
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** @param {News | null} news */
function take(news) {
  const adopted = queue.then(() => (news ? adopt(news) : undefined));
  queue = adopted.catch(() => {});
  return watched(adopted);
}

export const refresh = async () => take(await watched(getNews()));

export async function follow() {
  for (let isLost = true; ; ) {
    try {
      await (isLost ? refresh() : take(await getNews(latest.mark)));
      isLost = false;
    } catch (error) {
      isLost = true;
      setTrouble(error instanceof Refusal ? error.message : `${explain(error)} Your orders are kept here; trying again…`);
      if (error instanceof Refusal && error.status === 401) return;
      await pause(RETRY_MS);
    }
  }
}

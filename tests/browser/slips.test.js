// No slip, delay or outage costs a turn.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { newGame, pbml, proxy, reportOf, serve, submit, writeWorld } from "./support.js";
import { visit } from "./visitor.js";

const TALLY = `
  class Player {
    int gold = 9;
    preview command spend(int amount in 1..4) handles MAIN { dec gold by amount; }
    command gamble(int stake) handles MAIN { require stake < 5, "too bold"; }
    command pay(Player payee, int amount in 1..3) handles MAIN { }
  }`;
const TABLE = `
  class Card { public string name; }
  class World { enter { for (name in ["Ash", "Birch", "Cedar"]) new Card { name: name }; } }
  class Player {
    command knock() handles priority { }
    command point(Player target, int times in 1..3) handles priority { }
    command shuffle() handles priority { ask self to arrange(); }
    /// Put the cards in order.
    command arrange(Card[] cards in all(Card) count 3) handles question { Game::tell(self, [card.name for card in cards].join(" ")); }
  }`;
const PRIORITY = "MAIN priority\n";
const ALONE = ["--player", "ann"];

const isSubmission = ({ method, url }) => method === "POST" && url.startsWith("/api/orders");
const textsOf = (game, player, ...options) => reportOf(game, player, ...options).orders.map(({ text }) => text);

async function start(t, source, { phases, seats, pace } = {}) {
  const game = newGame(t, source.includes("class") ? writeWorld(t, source, phases) : source, seats);
  const links = await serve(t, game, 1, pace);
  const relay = await proxy(t, links.ann);
  return { game, relay, link: links.ann, ann: await visit(t, relay.link) };
}

test("a double tap on Pass passes once", async (t) => {
  const { game, ann } = await start(t, TABLE, { phases: PRIORITY, seats: ALONE });
  const point = await ann.find("#actions button", /^Pass$/);
  for (const gap of [0, 30, 250]) await pause(gap).then(() => ann.tapAt(point));
  await ann.sees("#feed h2", /Turn 2/);
  await ann.find("#actions button", /^Pass$/);
  assert.equal(reportOf(game, "ann").turn, 2);
});

test("a pass whose answer is lost is sent again, also after a reload, and counts once", async (t) => {
  const { game, ann, relay } = await start(t, TABLE, { phases: PRIORITY, seats: ALONE });
  relay.fate = (asked) => (isSubmission(asked) ? "unanswered" : undefined);
  await ann.press("Pass");
  await ann.sees("#feed h2", /Turn 2/);
  await ann.page.reload();
  await ann.sees("#receipt", /Sending/);
  relay.fate = () => undefined;
  await ann.find("#actions button", /^Pass$/);
  assert.ok(relay.exchanges.filter(({ url }) => url.startsWith("/api/orders")).length >= 2);
  assert.deepEqual([reportOf(game, "ann").turn, await ann.draft()], [2, ""]);
});

test("out of turn there is no Pass, a typed one can be taken back, and a rival's act leaves a half-made order", async (t) => {
  const { game, ann } = await start(t, TABLE, { phases: PRIORITY });
  await ann.press("Pass");
  await ann.sees("#headline", /Waiting for bob/);
  assert.deepEqual(await ann.texts("#actions button"), []);
  await ann.type("pass");
  await ann.press("Send");
  await ann.sees("#receipt", /Sent/);
  submit(game, "bob", "knock");
  await ann.sees("#notices", /Waiting to run: pass/);
  await ann.find("#panel");
  await pause(900);
  await ann.press("Take back");
  await ann.sees("#receipt", /Sent/);
  submit(game, "bob", "pass");
  await ann.sees("#headline", /Your move/);

  await ann.press("point");
  await ann.press("bob");
  await ann.sees("#pickers", /Choose times/);
  pbml("upgrade", game, "--world", writeWorld(t, `${TABLE} class World { int later; }`, PRIORITY));
  await ann.page.reload();
  await ann.press("2");
  await ann.sees("#lines", /point bob, 2/);
});

test("an unfinished order, an empty sheet and an illegal move are each asked about", async (t) => {
  const { game, ann } = await start(t, "chess");
  await ann.tapSquare("e2");
  await ann.sees("#pickers", /Choose goal/);
  await ann.press("Send no orders");
  await ann.sees("dialog", /unfinished/);
  await ann.press("Send without it");
  await ann.sees("dialog", /without orders/);
  await ann.press("Go back");
  for (const line of ["e5", "99: go"]) {
    await ann.type(line);
    await ann.press("Send");
    await ann.sees("dialog", /None of this will work/);
    if (line === "e5") await ann.audit("asked");
    await ann.press("Go back");
  }
  assert.deepEqual(JSON.parse(pbml("status", game, "--format", "json")).awaited, ["ann"]);
  assert.equal(reportOf(game, "ann").turn, 0);
});

test("an order that was not tried is not called legal, and its refusal stays in sight", async (t) => {
  const { ann } = await start(t, TALLY, { seats: ALONE });
  await ann.type("spend 1\ngamble 7");
  await ann.counts("#lines li", 2);
  await ann.sees("#lines", /legalspend 1.*not triedgamble 7/);
  await ann.press("Send");
  await ann.sees("#notices", /Refused: gamble 7: too bold/);
});

test("a draft outlasts a reload, saved orders run at the deadline, and only unsent lines stay", async (t) => {
  const { game, ann } = await start(t, TALLY, { seats: ALONE, pace: ["--deadline", "7s"] });
  pbml("pause", game);
  await ann.type("spend 1\n");
  await ann.page.reload();
  await ann.sees("#lines", /spend 1/);
  await ann.press("Save for later");
  await ann.sees("#receipt", /Saved/);
  await ann.sees("#headline", /Your move/);
  await ann.type("spend 1\nspend 2");
  pbml("resume", game);
  await ann.sees("#clock", /0:0\d left/);
  await ann.sees("#notices", /Time ran out.*your saved orders.*not sent/);
  assert.deepEqual([textsOf(game, "ann", "--turn", "1"), await ann.draft()], [["spend 1"], "spend 2"]);
});

test("orders from another device are shown, and are not overwritten unseen", async (t) => {
  const { game, ann, relay } = await start(t, TALLY);
  await ann.type("spend 1");
  await ann.press("Send");
  await ann.sees("#receipt", /Sent/);
  submit(game, "ann", "spend 2");
  await ann.sees("#notices", /another device/);
  assert.equal(await ann.draft(), "spend 2");

  await ann.type("spend 3");
  const send = await ann.find("#actions button", /^Send$/);
  relay.fate = async (asked) => void (isSubmission(asked) && submit(game, "ann", "gamble 1"));
  await ann.tapAt(send);
  await ann.sees("#notices", /changed from elsewhere/);
  await ann.press("Use those");
  await ann.sees("#receipt", /Sent/);
  assert.equal(await ann.draft(), "gamble 1");
});

test("a slow or absent server is reported, and stored orders are never called unsent", async (t) => {
  const { game, ann, relay } = await start(t, TALLY);
  await ann.type("spend 1");
  relay.delayOf = (asked) => (isSubmission(asked) ? 4800 : 0);
  await ann.press("Send");
  await ann.sees("#trouble", /slow/);
  assert.deepEqual(await ann.texts("#receipt"), ["Sending…"]);
  await ann.sees("#receipt", /Sent for turn 1/);

  relay.fate = () => "lost";
  submit(game, "bob", "spend 1");
  await ann.sees("#trouble", /does not answer/);
  relay.fate = () => undefined;
  await ann.sees("#feed h2", /Turn 1/);
  await ann.counts("#trouble", 0);
  assert.equal(await ann.draft(), "");
});

test("every turn since the player last acted is shown", async (t) => {
  const game = newGame(t, writeWorld(t, `${TALLY} class World { toll() handles MAIN { Game::tellAll("bell {Game::turn()}"); } }`));
  pbml("run", game);
  submit(game, "ann", "spend 1");
  for (let turn = 2; turn <= 12; turn += 1) pbml("run", game);
  const ann = await visit(t, (await serve(t, game)).ann);
  await ann.press("Show the 2 turns before");
  await ann.counts("#feed .messages li", 11);
  assert.equal((await ann.texts("#feed .warning")).length, 10);
});

test("the items of an answer can be put in order", async (t) => {
  const { ann } = await start(t, TABLE, { phases: PRIORITY, seats: ALONE });
  await ann.press("shuffle");
  await ann.press("Send");
  await ann.sees("#wish", /Put the cards in order/);
  for (const card of ["Birch", "Ash", "Cedar"]) await ann.press(`${card}.*`);
  await ann.tap('[aria-label^="Put Cedar"]');
  await ann.sees(".items", /Birch.*Cedar.*Ash/);
  await ann.audit("ordering");
  await ann.press("Done");
  await ann.press("Send");
  await ann.sees("#feed .messages", /Birch Cedar Ash/);
});

// Secrets, players' text, messages and large maps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { newGame, pbml, proxy, reportOf, serve, submit, writeWorld } from "./support.js";
import { PHONE, visit } from "./visitor.js";

test("a player is sent no secret of a rival's, and their token goes only in its header", async (t) => {
  const game = newGame(t, "galaxy");
  const links = await serve(t, game);
  const relay = await proxy(t, links.ann);
  const ann = await visit(t, relay.link);
  const homeOf = (player, id) => reportOf(game, player).objects.find((object) => object.class === "Planet" && object.owner === id).attributes.name;
  const [mine, theirs] = [homeOf("ann", 1), homeOf("bob", 2)];
  submit(game, "bob", `# motto-of-bob\n${theirs}: build 2`);
  await ann.sees("#players li", /bob orders in/);
  await ann.type(`${mine}: build 2`);
  await ann.press("Send");
  await ann.sees("#feed h2", /turn 1/i);

  const everything = relay.exchanges.map(({ answer }) => answer).join("\n");
  assert.ok(everything.includes(`${mine}: build`) && everything.includes(`${mine}, of ann`), "the search would find no secret");
  for (const secret of [new URL(links.bob).hash.slice(1), "motto-of-bob", "918273645", `${theirs}: build`, `${theirs}, of`]) {
    assert.ok(!everything.includes(secret), `ann was sent "${secret}"`);
  }
  const token = new URL(links.ann).hash.slice(1);
  for (const { url, headers: { authorization, ...others } } of relay.exchanges) {
    assert.ok(!(url + JSON.stringify(others)).includes(token));
    assert.equal(authorization, url.startsWith("/api/") ? `Bearer ${token}` : undefined);
  }
});

test("what a player writes stays text on another's page, and a message reaches only its readers", async (t) => {
  const markup = "<img src=x onerror=alert(1)></main><script>alert(2)</script>";
  const world = writeWorld(t, `
    class Flag { public string name; public string symbol; public int x; public int y; command wave(Flag to) handles MAIN { } }
    class Player {
      /// Plants <b>a flag</b>.
      command plant(string words) handles MAIN {
        new Flag { name: words, symbol: words, owner: Game::players()[0] };
        Game::tellAll(words, words);
      }
    }`);
  const game = newGame(t, world, ["ann", "bob", "cy"].flatMap((name) => ["--player", name]));
  submit(game, "bob", `plant ${markup}\n`);
  pbml("run", game);
  pbml("config", game, "--messages", "on");
  const ann = await visit(t, (await serve(t, game)).ann);
  const literally = /<img src=x onerror=alert\(1\)><\/main>/;
  await ann.sees("#feed .messages li", literally);
  await ann.tapOnMap("<img");
  await ann.sees("#details h3", literally);
  await ann.sees("#pickers button", literally);
  pbml("message", game, "bob", markup, "--to", "ann");
  await ann.press("Messages 1");
  await ann.sees("#thread li", literally);
  await ann.press("cy");
  await ann.page.type("#message", "Shall we?");
  await ann.press("Send message");
  await ann.sees("#thread .sent", /ann to cy.*Shall we\?/);
  assert.match(pbml("message", game, "cy"), /Shall we/);
  assert.doesNotMatch(pbml("message", game, "bob"), /Shall we/);
  await ann.audit("messages");
  await ann.press("Rules");
  await ann.sees("#rules", /<b>a flag<\/b>/);
  assert.equal((await ann.page.$$("body :is(img, script, b)")).length, 0);
});

test("a wrong link says so and shows nothing", async (t) => {
  const stranger = await visit(t, `${(await serve(t, newGame(t, "galaxy"))).ann}0`);
  await stranger.sees("#trouble", /token is missing or wrong/);
  assert.doesNotMatch((await stranger.texts("body"))[0], /ann\b|bob|galaxy/);
});

test("a map of 5,000 regions is dragged and pinched without a change to its picture, and a tap finds its region", async (t) => {
  const world = writeWorld(t, `
    class Region { public float x, y; public string terrain; public int number; }
    class World {
      enter {
        for (n in 0..5000) {
          var cell = Hex::fromOffset(n % 100, n / 100);
          new Region { x: Hex::x(cell), y: Hex::y(cell), terrain: n % 7 < 2 ? "sea" : "hills", number: n, owner: n == 2550 ? Game::players()[0] : null };
        }
      }
    }`);
  const ann = await visit(t, (await serve(t, newGame(t, world))).ann, PHONE);
  const before = await ann.find("#stage .mine");
  await ann.page.evaluate("globalThis.edits = 0; new MutationObserver(() => edits++).observe(document.querySelector('svg.map'), { subtree: true, attributes: true, childList: true })");
  const finger = await ann.page.touchscreen.touchStart(before.x, before.y);
  for (const share of [1, 2, 3]) await finger.move(before.x - 20 * share, before.y - 10 * share);
  await finger.end();
  await ann.until("the map has not followed the finger", async () => Math.abs((await ann.find("#stage .mine")).x - before.x + 60) < 2);
  assert.deepEqual(await ann.texts("#details .card"), []);

  const widthOf = () => ann.page.$eval("svg.map", (map) => map.getBoundingClientRect().width);
  const width = await widthOf();
  const fingers = [await ann.page.touchscreen.touchStart(100, before.y), await ann.page.touchscreen.touchStart(160, before.y)];
  for (const x of [180, 200, 220]) await fingers[1].move(x, before.y);
  for (const each of fingers) await each.end();
  await ann.until("the map has not grown", async () => (await widthOf()) > 1.5 * width);
  // A browser takes a tap just after a swipe for the wish to stop it.
  await pause(1000);
  await ann.tap("#stage .mine");
  await ann.sees("#details .card", /number2550/);
  assert.equal(await ann.page.evaluate("edits"), 0);
});

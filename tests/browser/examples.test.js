// Each example is played by touch on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { newGame, pbml, reportOf, serve, submit } from "./support.js";
import { visit } from "./visitor.js";

const ordersOf = (game, player, ...options) => reportOf(game, player, ...options).orders.map(({ text, accepted }) => [text, accepted]);

test("Connect Four takes two taps a move, and is played to its end", async (t) => {
  const game = newGame(t, "connect-four");
  const ann = await visit(t, (await serve(t, game)).ann);
  for (const move of [1, 2, 3, 4]) {
    await ann.sees("#headline", /Your move/);
    await ann.counts("#stage .shape", 2 * move - 2);
    await ann.tapSquare("45");
    await ann.sees("#lines", /legal.*drop 4/);
    if (move === 3) await ann.audit("connect-four");
    await ann.press("Send");
    await ann.counts("#stage .shape", 2 * move - 1);
    if (move < 4) submit(game, "bob", "drop 1");
  }
  await ann.sees("#headline", /you won/);
  assert.equal(ann.taps, 8);
});

test("chess takes three taps a move, Black's board is turned, and another move replaces the first", async (t) => {
  const game = newGame(t, "chess");
  const links = await serve(t, game);
  const [ann, bob] = [await visit(t, links.ann), await visit(t, links.bob)];
  const heights = async (visitor) => (await visitor.find('[data-file="a"][data-rank="1"]')).y - (await visitor.find('[data-file="a"][data-rank="8"]')).y;
  assert.ok((await heights(ann)) > 0 && (await heights(bob)) < 0);

  await ann.tapSquare("g1");
  await ann.counts(".overlay .choice", 2);
  await ann.audit("chess-choosing");
  await ann.tapSquare("h3");
  await ann.sees("#lines", /Knight g1: go h3/);
  ann.taps = 0;
  for (const [visitor, from, to] of [[ann, "f2", "f3"], [bob, "e7", "e5"], [ann, "g2", "g4"], [bob, "d8", "h4"]]) {
    await visitor.sees("#headline", /Your move/);
    await visitor.tapSquare(from);
    await visitor.tapSquare(to);
    await visitor.sees("#lines", new RegExp(`${from}: go ${to}`));
    if (from === "d8") await bob.audit("chess");
    await visitor.press("Send");
    await visitor.sees("#headline", /Waiting|over/);
  }
  await ann.sees("#headline", /bob won/);
  assert.equal(ann.taps, 6);
});

test("a move of chess is made by keyboard alone", async (t) => {
  const game = newGame(t, "chess");
  const ann = await visit(t, (await serve(t, game)).ann);
  const reach = async (name, key) => {
    await ann.find("#panel :is(button, label)", name);
    // Past the page's end, Firefox gives the focus to its own controls.
    const liesBehind = await ann.page.$$eval("#panel :is(button, label)", (all, source) => {
      const goal = all.find((each) => new RegExp(source).test(each.textContent));
      return goal.compareDocumentPosition(goal.ownerDocument.activeElement) === goal.DOCUMENT_POSITION_FOLLOWING;
    }, name.source);
    if (liesBehind) await ann.page.keyboard.down("Shift");
    await ann.until(`Tab does not reach ${name}`, async () => {
      await ann.page.keyboard.press("Tab");
      return name.test(await ann.page.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).textContent"));
    });
    if (liesBehind) await ann.page.keyboard.up("Shift");
    await ann.page.keyboard.press(key);
  };
  if (ann.screen.hasTouch) await reach(/^List$/, " ");
  for (const name of [/^Pawn e2$/, /^e4$/, /^Send$/]) await reach(name, "Enter");
  await ann.sees("#headline", /Waiting for bob/);
  assert.match(ordersOf(game, "ann")[0].join(), /go e4,true/);
});

test("in Diplomacy a move is two taps, and a bounce and its support are drawn", async (t) => {
  const game = newGame(t, "diplomacy", ["a", "e", "f", "g"].flatMap((name) => ["--player", name]));
  const france = await visit(t, (await serve(t, game, 4)).f);
  await france.tapOnMap("Paris");
  await france.counts(".overlay .choice", 4);
  await france.tapOnMap("Burgundy");
  await france.sees("#lines", /move .*Paris, .*Burgundy/);
  await france.tapOnMap("Brest");
  await france.press("support");
  await france.tapOnMap("Marseilles");
  await france.audit("diplomacy-choosing");
  await france.tapOnMap("Gascony");
  await france.counts("#lines .good", 2);
  await france.audit("diplomacy-planned");
  await france.press("Send");
  await france.sees("#receipt", /Sent for turn 1/);
  for (const [player, text] of [["a", "A vie H"], ["e", "F lon - eng"], ["g", "A mun - bur"]]) submit(game, player, text);
  await france.sees("#feed .outcomes li", /^ran.*bounces/);
  assert.deepEqual(await france.texts("#feed .outcomes .good"), []);
  await france.counts("#stage .cross", 3);
  await france.counts("#stage .dashed", 1);
  await france.audit("diplomacy");
});

test("in galaxy a fleet is sent with two taps, and a planet shows its details", async (t) => {
  const game = newGame(t, "galaxy", ["--player", "ann", "--bot", "bob"]);
  const planets = reportOf(game, "ann").objects.filter((object) => object.class === "Planet");
  const home = planets.find(({ owner }) => owner === 1);
  const away = ({ attributes }) => Math.hypot(attributes.x - home.attributes.x, attributes.y - home.attributes.y);
  const next = planets.sort((one, other) => away(one) - away(other))[1];
  const ann = await visit(t, (await serve(t, game, 1)).ann);
  await ann.tapOnMap(home.attributes.name);
  await ann.sees("#details .card", /ships/);
  await ann.tap('#pickers [aria-label="One less"]');
  await ann.sees("#pickers", /Choose destination/);
  await ann.audit("galaxy-choosing");
  await ann.tapOnMap(next.attributes.name);
  await ann.counts(".overlay .plan", 1);
  await ann.press("Send");
  await ann.sees("#feed h2", /turn 1/i);
  assert.deepEqual(ordersOf(game, "ann"), [[`${home.id}: send ${home.attributes.ships - 1} ${next.id}`, true]]);
  await ann.audit("galaxy");
  await ann.press("Reports");
  await ann.press("‹ Earlier");
  await ann.sees("#report h1", /turn 0/i);
  await ann.audit("galaxy-past");
  await ann.press("Rules");
  await ann.sees("#rules", /Builds ships/);
  await ann.audit("galaxy-rules");
});

test("in empire a unit walks to the hex that is tapped", async (t) => {
  const game = newGame(t, "empire", ["--player", "ann", "--bot", "bob"]);
  const ann = await visit(t, (await serve(t, game, 1)).ann);
  await ann.counts("#stage polygon.coloured", 7);
  await ann.tap("#stage .mine[data-at]");
  await ann.counts(".overlay .choice", 6);
  await ann.audit("empire-choosing");
  const east = await ann.page.$$eval("#stage g:has(polygon.coloured)", (hexes) => hexes.sort((one, other) => other.dataset.x - one.dataset.x)[0].dataset.id);
  await ann.tap(`#stage [data-id="${east}"]`);
  await ann.press("Done");
  await ann.sees("#lines", /legal.*move E/);
  await ann.press("Send");
  await ann.sees("#feed .outcomes li", /^ran.*move E/);
  await ann.audit("empire");
});

test("in duel a card is played by a tap, and a question has a picker", async (t) => {
  const game = newGame(t, "duel", ["--player", "ann", "--bot", "bob"]);
  const ann = await visit(t, (await serve(t, game, 1)).ann);
  await ann.sees("#headline", /Your move/);
  if (ann.screen.hasTouch) await ann.press("List");
  await ann.press("mulligan");
  await ann.press("Send");
  await ann.sees("#headline", /A question/);
  await ann.audit("duel-question");
  await ann.press("(yes|true)");
  await ann.press("Send");
  await ann.sees("#headline", /Your move/);
  await ann.until("no card can be played", async () => {
    await ann.find("#actions button", /^Pass$/);
    if ((await ann.texts(".card.able")).length > 0) return true;
    await ann.press("Pass");
    return false;
  });
  await ann.tap(".card.able");
  await ann.sees("#lines", /legal.*play/);
  await ann.audit("duel");
  await ann.press("Send");
  await ann.sees("#feed .outcomes li", /^ran.*play/);
});

test("the worlds without orders go on at one tap", async (t) => {
  for (const world of ["civilization", "dogfight", "guards", "life", "risk", "takeoff"]) {
    const game = newGame(t, world, ["--player", "ann", ...(world === "life" ? [] : ["--player", "bob"])]);
    if (world !== "life") pbml("seat", game, "bob", "--remove");
    const ann = await visit(t, (await serve(t, game, 1)).ann);
    await ann.press("Next turn");
    await ann.until(`${world} stands still`, () => reportOf(game, "ann").turn === 1);
    await ann.audit(world);
  }
});

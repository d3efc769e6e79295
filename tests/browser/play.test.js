import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launchBrowser, pbml, ROOT, scratchFolder, serve, visit } from "./support.js";

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };
const SEED = "918273645";

const browser = await launchBrowser();
after(() => browser.close());

const objectsSeenBy = (game, player, turn) =>
  JSON.parse(pbml("report", game, player, "--turn", `${turn}`, "--format", "json")).objects;

async function openTab(page, name) {
  const tab = page.locator(`nav button[data-tab="${name}"]`);
  if (await tab.isVisible()) await tab.click();
}

async function submit(page, count, turn) {
  await page.locator("#verdicts .good").nth(count - 1).waitFor();
  const answered = page.waitForResponse((response) => response.url().endsWith(`/api/orders?turn=${turn}`));
  await page.click("#submit");
  assert.equal((await (await answered).json()).stored, true);
}

/** Builds ships with the form, and sends some to the nearest planet by typing. */
async function playTurn({ page, home, neighbour, motto }, turn) {
  await page.locator("#report h1", { hasText: `Turn ${turn - 1}` }).waitFor();
  await page.locator("#orders-title", { hasText: `turn ${turn}` }).waitFor({ state: "attached" });
  await openTab(page, "orders");
  await page.fill("#orders", `# ${motto}\n${home}: sned 1 ${neighbour}`);
  await page.locator("#verdicts li", { hasText: /refused.*send/ }).waitFor();
  await page.fill("#orders", `# ${motto}\n${home}: send 1 ${neighbour}`);
  await page.selectOption("#subject", { label: home });
  await page.selectOption("#command", { label: "build" });
  await page.fill("#parameters [name=count]", "2");
  await page.click("#add");
  assert.match(await page.inputValue("#orders"), new RegExp(`\n${home}: build 2\n$`));
  await submit(page, 2, turn);
}

function homeAndNeighbour(objects, id) {
  const planets = objects.filter((object) => object.class === "Planet");
  const home = planets.find((planet) => planet.owner === id);
  const distance = ({ attributes }) => Math.hypot(attributes.x - home.attributes.x, attributes.y - home.attributes.y);
  const neighbour = planets.sort((one, other) => distance(one) - distance(other))[1];
  return { homeId: home.id, home: home.attributes.name, neighbour: neighbour.attributes.name };
}

test("two players play two turns of galaxy, and neither is sent a secret of the other", async (t) => {
  const game = join(scratchFolder(t), "galaxy");
  pbml("new", game, "--world", join(ROOT, "examples", "galaxy"), "--player", "ann", "--player", "bob", "--seed", SEED);
  const links = await serve(t, game, 2);
  const players = [];
  for (const [name, link] of links) {
    const id = players.length + 1;
    const visitor = await visit(browser, link, name === "bob" ? PHONE : {});
    const token = new URL(link).hash.slice(1);
    const planets = homeAndNeighbour(objectsSeenBy(game, name, 0), id);
    players.push({ name, token, motto: `motto-of-${name}`, ...visitor, ...planets });
  }
  const [ann, bob] = players;

  for (const turn of [1, 2]) {
    await playTurn(ann, turn);
    await ann.page.locator("#players li", { hasText: /ann.*orders in/ }).waitFor();
    await ann.page.locator("#players li", { hasText: /bob.*awaited/ }).waitFor();
    await playTurn(bob, turn);
    await openTab(bob.page, "report");
  }

  for (const { page, home } of players) {
    await page.locator("#report h1", { hasText: "Turn 2" }).waitFor();
    assert.equal(await page.locator("#report .outcomes .good").count(), 2);
    await page.locator("#report svg.map text", { hasText: home }).waitFor();
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page is too wide");
    await page.click("#earlier");
    await page.locator("#report h1", { hasText: "Turn 1" }).waitFor();
    await openTab(page, "rules");
    await page.locator("#rules", { hasText: "Builds ships" }).waitFor();
  }

  for (const [reader, rival] of [[ann, bob], [bob, ann]]) {
    assert.deepEqual(reader.errors, []);
    const responses = await Promise.all(reader.responses);
    const everything = responses.map(({ headers, body }) => JSON.stringify(headers) + body).join("\n");
    const rivalsFleets = [1, 2].flatMap((turn) => {
      const seen = new Set(objectsSeenBy(game, reader.name, turn).map((object) => object.id));
      return objectsSeenBy(game, rival.name, turn).filter((object) => object.class === "Fleet" && !seen.has(object.id));
    });
    const secrets = [rival.token, rival.motto, SEED, `${rival.home}: send`, `${rival.home}: build`];
    for (const secret of [...secrets, ...rivalsFleets.map((fleet) => fleet.attributes.name)]) {
      assert.ok(!everything.includes(secret), `${reader.name} was sent "${secret}"`);
    }
    assert.ok(everything.includes(`${reader.home}: send`), "the search would not find a secret");

    // The rival's home is on every map, but whose it is and what it holds are not.
    const rowOf = ({ homeId }) => new RegExp(`<td>${homeId}</td>(.*?)</tr>`, "g");
    const rows = [...everything.matchAll(rowOf(rival))];
    assert.ok(rows.length >= 3);
    for (const [, cells] of rows) assert.equal(cells.match(/<td>[^<?]/g).length, 2, `more than x and y: ${cells}`);
    assert.ok(everything.includes(`${reader.home}, of ${reader.name}`));
    assert.ok(!everything.includes(`${rival.home}, of`));

    for (const request of reader.requests) {
      const { authorization, ...headers } = await request.allHeaders();
      assert.equal(new URL(request.url()).origin, new URL(links.get("ann")).origin);
      assert.ok(!(request.url().split("#")[0] + JSON.stringify(headers)).includes(reader.token));
      assert.equal(authorization, request.url().includes("/api/") ? `Bearer ${reader.token}` : undefined);
    }
  }
});

test("what a player writes stays text on another's page", async (t) => {
  const markup = "<img src=x onerror=alert(1)></main><script>alert(2)</script>";
  const folder = scratchFolder(t);
  const [world, game] = [join(folder, "world"), join(folder, "game")];
  mkdirSync(world);
  writeFileSync(join(world, "0.phases"), "MAIN\n");
  writeFileSync(
    join(world, "main.pbml"),
    `class Flag { public string name; public string symbol; public int x; public int y; command wave(Flag to) handles MAIN { } }
     class Player {
       /// Plants <b>a flag</b>.
       command plant(string words) handles MAIN {
         new Flag { name: words, symbol: words, owner: Game::players()[0] };
         Game::tellAll(words, words);
       }
     }`,
  );
  pbml("new", game, "--world", world, "--player", "ann", "--player", "bob");
  writeFileSync(join(game, "orders", "bob.txt"), `plant ${markup}\n`);
  pbml("run", game);

  const { page, errors } = await visit(browser, (await serve(t, game, 2)).get("ann"));
  await page.locator("#report .messages li", { hasText: markup }).waitFor();
  await page.fill("#orders", markup);
  await page.locator("#verdicts code", { hasText: markup }).waitFor();
  await openTab(page, "rules");
  await page.locator("#rules", { hasText: "<b>a flag</b>" }).waitFor();
  assert.equal(await page.locator("body :is(img, script, b)").count(), 0);
  assert.deepEqual(errors, []);
});

test("a wrong link says so and shows nothing", async (t) => {
  const game = join(scratchFolder(t), "galaxy");
  pbml("new", game, "--world", join(ROOT, "examples", "galaxy"), "--player", "ann", "--player", "bob");
  const { page } = await visit(browser, `${(await serve(t, game, 2)).get("ann")}0`);
  await page.locator("#trouble", { hasText: "token is missing or wrong" }).waitFor();
  assert.doesNotMatch(await page.textContent("body"), /ann|bob|galaxy/);
});

// `pbml serve WORLD`.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { pbml, ROOT, serve, tutorialWorld, writeWorld } from "./support.js";
import { visit } from "./visitor.js";

async function open(t, world, options) {
  const { workbench } = await serve(t, world, 1, options);
  return Object.assign(await visit(t, workbench, { width: 1440, height: 850 }), { link: new URL(workbench) });
}

function edit(file, before, after) {
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(before));
  writeFileSync(file, text.replace(before, after));
}

/** Sends orders from the players' page in the frame. */
async function order(designer, text) {
  const frame = await (await designer.page.$("#page")).contentFrame();
  await frame.locator("#actions button").wait();
  if (!(await frame.$eval("#typed", (box) => box.checked))) await frame.locator("#typed").click();
  await frame.locator("#orders").fill(text);
  await frame.waitForFunction(`document.querySelectorAll("#lines li .good").length === ${text.split("\n").length}`);
  await frame.locator("#actions button.strong").click();
}

async function runTurns(designer, first, last) {
  for (let turn = first; turn <= last; ++turn) {
    await designer.press("Run the turn");
    await designer.sees("#waves > button", new RegExp(`End of turn ${turn}`));
  }
}

test("the tutorial's fault is found, mended and kept as a test", async (t) => {
  const world = tutorialWorld(t, "In the workbench");
  const designer = await open(t, world, ["--player", "ann", "--player", "bob"]);
  await designer.sees("#object h3", /ann/);
  await order(designer, "build\nbuild");
  await designer.sees("#seats button", /^ann$/);
  await runTurns(designer, 1, 2);
  await designer.tap("#object td button", /^10$/);
  await designer.sees("#object code.source", /for \(_wall in 1\.\.walls\)/);
  assert.equal((await designer.texts("#object .lines li")).filter((line) => line.includes("Player.tolls")).length, 1);
  await designer.audit("workbench");

  edit(join(world, "walls.pbml"), "1..walls", "0..walls");
  await designer.sees("#verdict", /first differs in turn 1, gold of Player#1 "ann" was 8, and is now 9/);
  await designer.sees("#object td button", /^12$/);

  await designer.press("Save as a test");
  await designer.press("Save");
  await designer.sees("dialog", /It passes[^]*Test::orders\(alice, "build\\nbuild"\)[^]*assert alice.gold == 12/);
  assert.match(pbml("test", world, "--filter", "as they were"), /1 passed/);
});

test("errors, deleted files and endless loops leave the last good game", async (t) => {
  const world = writeWorld(t, "class Player {\n  public int n;\n  count() handles MAIN { inc n by 7; }\n}\n");
  const file = join(world, "main.pbml");
  const designer = await open(t, world, ["--max-steps", "100000"]);
  await designer.sees("#object h3", /alice/);
  await runTurns(designer, 1, 2);
  for (const [before, after, error] of [
    ["by 7", "by seven", /unknown-name[^]*inc n by seven/],
    ["by seven", "by 7 / (7 - n * 7)", /division-by-zero[^]*in turn 2/],
    ["inc n by 7 / (7 - n * 7);", "while (n == 0) {}", /too many loop passes/],
  ]) {
    edit(file, before, after);
    await designer.sees("#errors", error);
    await designer.sees("#object td button", /^14$/);
  }
  rmSync(world, { recursive: true });
  await designer.sees("#errors", /cannot read/);
  await designer.audit("workbench-error");
  await runTurns(designer, 3, 3);

  const ask = (path, token, method = "GET") => fetch(new URL(path, designer.link), { method, headers: { Authorization: `Bearer ${token}` } });
  const token = designer.link.hash.slice(1);
  const { state } = await (await ask("/api/bench/state", token)).json();
  assert.equal((await ask("/api/bench/sources", state.seats[0].token)).status, 401);
  for (const path of ["inspect", "waves?entry=99", "why?entry=1&id=9&attribute=%00", "nothing"]) assert.ok((await ask(`/api/bench/${path}`, token)).status < 500);
  assert.equal((await ask("/api/bench/return?branch=7", token, "POST")).status, 409);
});

test("a turn that fails is shown, and runs once the rule is mended", async (t) => {
  const world = writeWorld(t, "class Player {\n  public int n;\n  count() handles MAIN { inc n by 7 / n; }\n}\n");
  const designer = await open(t, world, []);
  await designer.sees("#object h3", /alice/);
  await designer.press("Run the turn");
  await designer.sees("#errors", /division-by-zero[^]*inc n by 7 \/ n/);
  edit(join(world, "main.pbml"), "7 / n", "7");
  await designer.counts("#errors", 0);
  await runTurns(designer, 1, 1);
});

test("the timeline steps through waves and branches, and the inspector keeps to a player's eyes", async (t) => {
  const world = writeWorld(t, `
    event Hit(int n);
    class Player {
      public int hull = 9;
      int secret = 5;
      stat speed = 1;
      effect speed += 2 when (hull < 9);
      fire() handles FIGHT { emit Hit(1) to self; if (Game::round() < 2) vote again; }
      on Hit(int n) { dec hull by n; }
    }`, "FIGHT\n");
  const designer = await open(t, world, []);
  await designer.sees("#object h3", /alice/);
  await runTurns(designer, 1, 2);
  await designer.tap("#turns button", /^1$/);
  await designer.sees("#waves > button", /End of turn 1/);
  await designer.tap("#waves > button", /2 votes to go again/);
  await designer.sees("#waves .votes li", /"bob" in Player.fire: vote again/);
  await designer.sees("#object td button", /^9$/);
  await designer.press("›");
  await designer.sees("#waves .events li", /Hit\(1\) is delivered to/);
  await designer.sees("#object td button", /^8$/);
  await designer.tap("#object td button", /^3$/);
  await designer.sees("#object .lines li", /\+2 from/);
  await designer.audit("workbench-waves");
  await designer.press("‹");
  await designer.sees("#object .lines li", /inactive/);

  await designer.page.select("#eyes", "bob");
  await designer.until("the secret shows", async () => !(await designer.texts("#object th")).includes("secret"));
  await designer.press("Branch here");
  await designer.counts("#turns button", 2);
  await designer.press("Back to the line that reached turn 2");
  await designer.counts("#turns button", 3);
});

test("states are drawn, lit, opened and hidden", async (t) => {
  const designer = await open(t, join(ROOT, "examples", "guards"), []);
  await designer.sees("#objects summary");
  await designer.page.type("#search", "guard#");
  await designer.counts("#objects summary", 1);
  await designer.tap("#objects button");
  await designer.sees("#chart .state.active");
  assert.ok((await designer.page.$$("#chart path.head")).length >= 2);
  await designer.audit("workbench-states");
  const states = (await designer.texts("#chart summary")).length;
  await designer.tap("#chart .state.active summary");
  await designer.sees("#chart details[open] li", /→/);
  await designer.tap("#chart details[open] > button", /Hide/);
  await designer.until("it is still shown", async () => (await designer.texts("#chart summary")).length < states);
});

test("a bot takes a seat, and a game of priority becomes a test", async (t) => {
  const world = writeWorld(t, readFileSync(join(ROOT, "tests", "worlds", "nim", "main.pbml")), "PLAY priority\n");
  const designer = await open(t, world, ["--player", "ann", "--bot", "rival"]);
  await designer.sees("#waves > button", /waits in PLAY/);
  await designer.page.select("#seats select", "random");
  await designer.sees("#seats button", /^ann$/);
  await runTurns(designer, 1, 1);
  await designer.press("Save as a test");
  await designer.press("Save");
  await designer.sees("dialog", /It passes[^]*pass/);
});

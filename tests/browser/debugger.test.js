// `pbml dap`, driven by the client that the protocol's authors test with.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { DebugClient } from "@vscode/debugadapter-testsupport";

import { atEnd, newGame, PBML, scratchFolder, submit, tutorialWorld, writeWorld } from "./support.js";

const THREAD = { threadId: 1 };
const SOURCE = `int twice(int n) {
  var result = n * 2;
  return result;
}
struct Leg { int length; string[] stops; }
class Player {
  public int gold = 10;
  map<string, Leg> legs;
  enter { set legs["north"] to Leg { length: 3, stops: ["Vega"] }; }
  earn() handles MAIN {
    for (i in 0..3) {
      inc gold by twice(i);
    }
    print("{name} is done");
  }
  command pay(int n) handles MAIN {
    require n <= gold, "too dear";
    dec gold by 100 / n;
  }
}
`;

class Debugger extends DebugClient {
  output = "";

  static async start(t) {
    const client = new Debugger(PBML, "dap", "pbml");
    client.defaultTimeout = 30000;
    await client.start();
    atEnd(t, () => client.stop());
    client.on("output", ({ body }) => (client.output += body.output));
    return client;
  }

  /** Launches, and gives the first stop, or nothing if there is none. */
  async begin(launch, configure = () => {}) {
    await this.launch(launch);
    await configure();
    return this.run("configurationDone");
  }

  async breakAt(path, ...breakpoints) {
    return (await this.setBreakpointsRequest({ source: { path }, breakpoints })).body.breakpoints;
  }

  async run(command) {
    const ended = new Promise((resolve) => {
      const finish = ({ event, body }) => {
        this.off("stopped", finish).off("terminated", finish);
        resolve(event === "stopped" ? body : undefined);
      };
      this.on("stopped", finish).on("terminated", finish);
    });
    await this.send(command, THREAD);
    const stop = await ended;
    this.frames = stop && (await this.stackTraceRequest(THREAD)).body.stackFrames;
    return stop && { ...stop, place: this.frames.map(({ name, line }) => `${name}:${line}`).join(" ") };
  }

  async parts(variablesReference) {
    return Object.fromEntries((await this.variablesRequest({ variablesReference })).body.variables.map((part) => [part.name, part]));
  }

  async scope(name, depth = 0) {
    const { scopes } = (await this.scopesRequest({ frameId: this.frames[depth].id })).body;
    return scopes.find((scope) => scope.name === name).variablesReference;
  }

  async values(name, depth = 0) {
    return Object.values(await this.parts(await this.scope(name, depth))).map((part) => `${part.name}=${part.value}`);
  }

  async evaluate(expression, depth = 0) {
    return (await this.evaluateRequest({ expression, frameId: this.frames[depth].id })).body.result;
  }
}

test("it stops on a condition, steps every way, and shows each frame", async (t) => {
  const program = writeWorld(t, SOURCE);
  const client = await Debugger.start(t);
  const stop = await client.begin({ program, players: ["ann", "bob"] }, async () => {
    const placed = await client.breakAt(join(program, "main.pbml"), { line: 12, condition: 'i == 2 && name == "bob"' }, { line: 14, condition: "gild" }, { line: 20 });
    assert.deepEqual(placed.map(({ verified }) => verified), [true, false, false]);
    assert.match(placed[1].message, /gild/);
  });
  assert.deepEqual([stop.reason, stop.place, client.frames[0].source.path], ["breakpoint", "Player.earn:12", join(program, "main.pbml")]);
  assert.deepEqual(await client.values("Locals"), ['self=Player#2 "bob"', "i=2"]);
  assert.deepEqual(await client.values("Pending writes"), ["1=inc gold by 0", "2=inc gold by 2"]);
  const { legs } = await client.parts(await client.scope("self"));
  const { stops } = await client.parts((await client.parts(legs.variablesReference))['["north"]'].variablesReference);
  assert.equal(stops.value, "[Vega]");

  assert.equal((await client.run("stepIn")).place, "twice:2 Player.earn:12");
  assert.equal((await client.run("next")).place, "twice:3 Player.earn:12");
  assert.deepEqual(await client.values("Locals"), ["n=2", "result=4"]);
  assert.equal(await client.evaluate("[pending(p.gold) + twice(i) for p in Game::players()]", 1), "[14, 16]");
  for (const [expression, cause] of [["Random::chance(0.5)", /pure/], ["1 / (n - 2)", /zero/], ["1); int f() { return (2", /not an expression/]]) {
    await assert.rejects(client.evaluate(expression), cause);
  }
  assert.equal((await client.run("stepBack")).place, "twice:2 Player.earn:12");
  assert.equal((await client.run("stepOut")).place, "Player.earn:14");
  assert.equal(await client.run("continue"), undefined);
  assert.equal(client.output, "ann is done\nbob is done\n");
});

test("it stops at errors, at failed requires if asked, and at writes", async (t) => {
  const orders = scratchFolder(t);
  mkdirSync(join(orders, "2"));
  writeFileSync(join(orders, "2", "ann.txt"), "pay 99\npay 0\npay 5\n");
  const client = await Debugger.start(t);
  const launch = { program: writeWorld(t, SOURCE), players: ["ann"], orders, turns: 2 };
  const refused = await client.begin(launch, () => client.setExceptionBreakpointsRequest({ filters: ["errors", "require"] }));
  assert.deepEqual([refused.text, refused.place], ["`require` failed: too dear", "Player.pay:17"]);
  assert.equal((await client.run("continue")).place, "Player.pay:18");
  assert.match((await client.exceptionInfoRequest(THREAD)).body.description, /zero/);
  assert.equal(await client.evaluate("n"), "0");
  const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference: await client.scope("self"), name: "gold" })).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  const written = await client.run("continue");
  assert.deepEqual([written.reason, written.text], ["data breakpoint", 'Player#1 "ann": dec gold by 20']);
});

test("a stored game is debugged from the world's file, and is not changed", async (t) => {
  const world = writeWorld(t, SOURCE);
  const program = newGame(t, world);
  submit(program, "bob", "pay 4");
  const before = readFileSync(join(program, "game.db"));
  const client = await Debugger.start(t);
  await client.hitBreakpoint({ program }, { path: join(world, "main.pbml"), line: 18 });
  await client.run("next");
  assert.match((await client.values("Locals")).join(), /ann/);
  assert.equal(await client.run("continue"), undefined);
  assert.deepEqual(readFileSync(join(program, "game.db")), before);
});

test("the tutorial's fault is found from its failing test", async (t) => {
  const program = tutorialWorld(t, "In the workbench");
  const client = await Debugger.start(t);
  const stop = await client.begin({ program, test: "each wall earns a toll" }, () => client.breakAt(join(program, "walls.pbml"), { line: 11, condition: "walls > 0" }));
  assert.match(stop.place, /^Player.tolls:11 test "each wall earns a toll":/);
  assert.deepEqual([await client.evaluate("walls"), await client.evaluate("[n for n in 1..walls]")], ["2", "[1]"]);
  await client.breakAt(join(program, "walls.pbml"));
  assert.equal((await client.run("continue")).reason, "exception");
  assert.equal(await client.evaluate("alice.gold"), "8");
});

test("an endless loop can be paused, and bad messages get an answer", async (t) => {
  const program = writeWorld(t, "class World {\n  spin() handles MAIN {\n    for (var n = 0; true; n++)\n      n += 0;\n  }\n}\n");
  const client = await Debugger.start(t);
  for (const body of ["{", "[1]", "[".repeat(100000)]) client.outputStream.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  for (const [command, given, cause] of [
    ["fly", {}, /not supported/],
    ["next", THREAD, /not stopped/],
    ["launch", { program: 7 }, /wrong type/],
    ["launch", { program: join(program, "gone") }, /gone/],
    ["launch", { program, test: "none" }, /no test/],
    ["launch", { program: writeWorld(t, "class {") }, /error\[syntax\]/],
  ]) {
    await assert.rejects(client.send(command, given), cause);
  }
  await client.launch({ program });
  await client.configurationDoneRequest();
  await new Promise((resolve) => setTimeout(resolve, 200));
  assert.equal((await client.run("pause")).reason, "pause");
  assert.equal((await client.run("next")).reason, "step");
  assert.ok(Number(await client.evaluate("n")) > 100);
});

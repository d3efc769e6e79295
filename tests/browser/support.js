// Starts games, servers and browsers for the tests. Every server is the test's own, on a free loopback port.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import puppeteer from "puppeteer-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PBML = resolve(process.env.PBML_BIN ?? join(ROOT, "build", "bin"), "pbml");

export const pbml = (...words) => execFileSync(PBML, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

const undoings = new WeakMap();

/**
 * Undoes something when the test ends. The latest goes first, so a server has ended before its folder is removed, and
 * one that fails does not keep back the rest, whose processes would hold the run open.
 */
export function atEnd(test, undo) {
  if (!undoings.has(test)) {
    undoings.set(test, []);
    test.after(async () => {
      const failures = [];
      for (const each of undoings.get(test)) await Promise.resolve().then(each).catch((error) => failures.push(error));
      if (failures.length > 0) throw new AggregateError(failures, `the test could not clear up: ${failures}`);
    });
  }
  undoings.get(test).unshift(undo);
}

let launched;
after(async () => (await launched)?.close());

/** `PBML_BROWSER` names it: chromium, the default, or firefox. */
export function browser() {
  const isFirefox = process.env.PBML_BROWSER === "firefox";
  const name = isFirefox ? "firefox-esr" : "chromium";
  // Chromium's sandbox does not start for root.
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  launched ??= puppeteer.launch({
    browser: isFirefox ? "firefox" : "chrome",
    executablePath: process.env.PBML_BROWSER_PATH ?? execFileSync("which", [name], { encoding: "utf8" }).trim(),
    args: isFirefox ? [] : args,
  });
  return launched;
}

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "pbml-browser-"));
  atEnd(test, () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function writeWorld(test, source, phases = "MAIN\n") {
  const world = join(scratchFolder(test), "world");
  mkdirSync(world);
  writeFileSync(join(world, "0.phases"), phases);
  writeFileSync(join(world, "main.pbml"), source);
  return world;
}

/** The world as the tutorial has it when it comes to a heading. */
export function tutorialWorld(test, heading) {
  const [page] = readFileSync(join(ROOT, "docs", "tutorial.md"), "utf8").split(`\n### ${heading}\n`);
  const world = join(scratchFolder(test), "raid");
  mkdirSync(world);
  for (const [, name, text] of page.matchAll(/`raid\/(\S+)`:\n\n```.*\n([^]*?)```/g)) writeFileSync(join(world, name), text);
  return world;
}

/** `world` is a folder, or the name of an example. */
export function newGame(test, world, options = ["--player", "ann", "--player", "bob"]) {
  const game = join(scratchFolder(test), "game");
  pbml("new", game, "--world", resolve(ROOT, "examples", world), "--seed", "918273645", ...options);
  return game;
}

export const reportOf = (game, player, ...options) => JSON.parse(pbml("report", game, player, "--format", "json", ...options));

export function submit(game, player, text) {
  execFileSync(PBML, ["submit", game, "--player", player], { input: text, stdio: "pipe" });
}

/** Serves until the test ends, and returns the first `count` links, by name. */
export async function serve(test, game, count = 2, options = ["--auto"]) {
  const server = spawn(PBML, ["serve", game, "--port", "0", ...options], {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, TMPDIR: scratchFolder(test) },
  });
  const ended = once(server, "exit");
  atEnd(test, async () => {
    server.kill("SIGKILL");
    await ended;
  });
  const links = {};
  for await (const line of createInterface(server.stdout)) {
    links[line.slice(0, line.lastIndexOf(" "))] = line.slice(line.lastIndexOf(" ") + 1);
    if (Object.keys(links).length === count) break;
  }
  server.stdout.resume();
  return links;
}

/**
 * Stands between a page and its server, and records what passes. Its `fate` decides what becomes of each request: it
 * may wait, and may give "lost" for one that never arrives, or "unanswered" for one whose answer never does.
 */
export async function proxy(test, link) {
  const target = new URL(link);
  const relay = { fate: () => undefined, exchanges: [] };
  const server = createServer(async (asked, answer) => {
    const fate = await relay.fate(asked);
    if (fate === "lost") return answer.writeHead(502).end();
    const { method, url, headers } = asked;
    const onward = request({ host: target.hostname, port: target.port, method, path: url, headers }, async (reply) => {
      const body = Buffer.concat(await reply.toArray().catch(() => []));
      relay.exchanges.push({ url, headers, answer: JSON.stringify(reply.headers) + body });
      if (fate === "unanswered") return answer.writeHead(504).end();
      await pause(relay.delayOf?.(asked) ?? 0);
      answer.writeHead(reply.statusCode, reply.headers).end(body);
    });
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  await once(server.listen(0, target.hostname), "listening");
  atEnd(test, () => server.close().closeAllConnections());
  relay.link = `http://${target.hostname}:${server.address().port}/${target.hash}`;
  return relay;
}

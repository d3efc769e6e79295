// Starts games, servers and Chromium for the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PBML = resolve(process.env.PBML_BIN ?? join(ROOT, "build", "bin"), "pbml");

export const pbml = (...words) => execFileSync(PBML, words, { encoding: "utf8", stdio: "pipe" });

export function launchBrowser() {
  // Chromium's sandbox does not start for root.
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    chromiumSandbox: process.getuid() !== 0,
  });
}

export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "pbml-browser-"));
  test.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Serves a game on a free port of this machine until the test ends, and returns the links by player. */
export async function serve(test, game, players) {
  const server = spawn(PBML, ["serve", game, "--port", "0", "--auto"], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  test.after(async () => {
    server.kill();
    await ended;
  });
  const links = new Map();
  for await (const line of createInterface(server.stdout)) {
    links.set(line.slice(0, line.lastIndexOf(" ")), line.slice(line.lastIndexOf(" ") + 1));
    if (links.size === players) break;
  }
  return links;
}

/** Opens a link in a browser profile of its own, and records all that passes. */
export async function visit(browser, link, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  const visitor = { page, requests: [], responses: [], errors: [] };
  page.on("request", (request) => visitor.requests.push(request));
  page.on("response", (response) => {
    const record = response.text().then((body) => ({ headers: response.headers(), body }));
    // A poll may be cut off when its test ends. A test that reads the records still sees any failure.
    record.catch(() => {});
    visitor.responses.push(record);
  });
  page.on("pageerror", (error) => visitor.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && visitor.errors.push(message.text()));
  await page.goto(link);
  return visitor;
}

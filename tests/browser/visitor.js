// Uses the page as a player does.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import axe from "axe-core";

import { atEnd, browser } from "./support.js";

export const PHONE = { width: 375, height: 667, hasTouch: true };
export const DESKTOP = { width: 1280, height: 800 };
const PATIENCE_MS = Number(process.env.PBML_PATIENCE_MS ?? 30000);

class Visitor {
  errors = [];
  taps = 0;

  constructor(page, screen) {
    Object.assign(this, { page, screen });
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** The texts of the elements that fit the selector and are shown. */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.filter((each) => each.checkVisibility()).map((each) => each.textContent));
  }

  async until(what, holds) {
    for (const end = Date.now() + PATIENCE_MS; !(await holds()); await pause(25)) {
      if (Date.now() > end) assert.fail(`${what}; the page has: ${(await this.texts("#state, #panel, #verdict, #errors, #object, dialog")).join().replace(/\s+/g, " ")} ${this.errors}`);
    }
  }

  sees(selector, pattern = /(?:)/) {
    return this.until(`no ${selector} with ${pattern}`, async () => (await this.texts(selector)).some((text) => pattern.test(text)));
  }

  counts(selector, count) {
    return this.until(`not ${count} of ${selector}`, async () => (await this.texts(selector)).length === count);
  }

  /** Where on the screen an element can be tapped, once the page is at rest. */
  async find(selector, pattern = /(?:)/) {
    let point = null;
    const locate = (all, source) => {
      const found = all.find((each) => each.checkVisibility() && new RegExp(source).test(each.textContent));
      if (!found || found.ariaDisabled === "true" || found.ownerDocument.querySelector('#panel [aria-busy="true"]')) return null;
      (found.closest(".viewport") ?? found).scrollIntoView({ block: "nearest", inline: "nearest" });
      const map = found.closest("svg.map");
      const box = (map ?? found).getBoundingClientRect();
      if (!map) return { x: box.left + Math.min(box.width / 2, 40), y: box.top + box.height / 2 };
      const scale = box.width / map.viewBox.baseVal.width;
      return { x: box.left + found.dataset.x * scale, y: box.top + found.dataset.y * scale };
    };
    await this.until(`nothing to tap in ${selector} with ${pattern}`, async () => (point = await this.page.$$eval(selector, locate, pattern.source)));
    return point;
  }

  tapAt({ x, y }) {
    this.taps += 1;
    return this.screen.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y);
  }

  async tap(selector, pattern) {
    await this.tapAt(await this.find(selector, pattern));
  }

  press(label) {
    return this.tap("dialog[open] button, body:not(:has(dialog[open])) :is(button, .toggle)", new RegExp(`^${label}$`));
  }

  tapSquare(name) {
    return this.tap(`#stage [data-file="${name[0]}"][data-rank="${name[1]}"]`);
  }

  tapOnMap(title) {
    return this.tap("#stage [data-id]", new RegExp(`^${title}`));
  }

  async type(text) {
    if ((await this.texts("#orders")).length === 0) await this.press("Type");
    await this.sees("#orders");
    await this.page.$eval("#orders", (editor) => editor.select());
    await this.page.keyboard.press("Backspace");
    await this.page.type("#orders", text);
  }

  draft() {
    return this.page.$eval("#orders", (editor) => editor.value);
  }

  /** Fails on what axe finds serious, on an error in a script, and on a page that is too wide. */
  async audit(name) {
    if (process.env.PBML_SCREENSHOTS) await this.page.screenshot({ path: join(process.env.PBML_SCREENSHOTS, `${name}.png`) });
    assert.deepEqual(this.errors, []);
    assert.ok(await this.page.evaluate("(document.querySelector('#reading') ?? document.body).scrollWidth <= innerWidth"), "the page is too wide");
    if (process.env.PBML_BROWSER === "firefox") return;
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate("axe.run({ exclude: [['svg']] }, { iframes: false, resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  }
}

/** Opens a link on a device of its own. */
export async function visit(test, link, screen = process.env.PBML_SCREEN === "desktop" ? DESKTOP : PHONE) {
  const device = await (await browser()).createBrowserContext();
  atEnd(test, () => device.close());
  const page = await device.newPage();
  const visitor = new Visitor(page, screen);
  await page.setViewport(screen);
  await page.goto(link);
  return visitor;
}

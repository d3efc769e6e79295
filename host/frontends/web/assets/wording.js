// Orders that are built by tapping name objects by their ids. This puts them into words.

import { remembered } from "./shared.js";
import { wordsFor } from "./targets.js";

/** @import { Verdict } from "./api.js" */

const MOST_KEPT = 300;

/** A report quotes a line as it was sent, when the objects that it names may be gone. */
const kept = remembered("wording", { lines: /** @type {[string, string][]} */ ([]) });

/** @type {(line: Verdict) => string} */
export function wordLine({ text, gist }) {
  if (!gist) return text;
  const subject = gist.parts.filter(({ parameter }) => parameter === null).map((part) => `${wordsFor(part)}:`);
  const rest = gist.parts.filter(({ parameter }) => parameter !== null).map(wordsFor);
  const words = [...subject, gist.command, rest.join(", ")].join(" ").trim();
  const namesById = gist.parts.some(({ object }) => text.split(/[\s:]+/).includes(`${object}`));
  if (namesById) kept.lines = [...kept.lines.filter(([other]) => other !== text).slice(-MOST_KEPT), [text, words]];
  return words;
}

/** @param {ParentNode} report of the turn that the player's latest orders were for */
export function wordOutcomes(report) {
  const words = new Map(kept.lines);
  for (const line of report.querySelectorAll(".outcomes code")) line.textContent = words.get(line.textContent ?? "") ?? line.textContent;
}

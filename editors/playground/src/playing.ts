// The mode in which a person solves the puzzle in its picture.
import { element, onClick } from "./dom.ts";
import { solver } from "./engine.ts";
import { Figure } from "./figure.ts";
import type { Entries } from "./protocol.ts";
import { run, say, showFigures, showText, showWarnings, withoutPicture } from "./result.ts";
import { keep, work } from "./work.ts";

const figure = new Figure((field, text) => {
  enter({ ...work.entries, [field.name]: text });
  void refresh();
});

function enter(entries: Entries): void {
  work.entries = Object.fromEntries(Object.entries(entries).filter(([, text]) => text));
  keep();
}

/** Returns whether it is solved. */
async function draw(): Promise<boolean> {
  const { svg, fields, is_solved, warnings } = await solver
    .ask({
      ask: "play",
      project: work.project,
      entries: work.entries,
    })
    .catch(withoutPicture);
  figure.draw(svg);
  figure.lay(fields);
  showFigures([figure]);
  showText("");
  showWarnings(warnings);
  const hidden = fields.find((field) => field.is_undrawn)?.name.split("[")[0];
  const how = fields.some((field) => field.keys === "switch")
    ? "Click to mark a place, and again to cross it out."
    : `Choose a cell, and type its value${hidden ? ` in \`${hidden}\`, which is not drawn` : ""}.`;
  const wrong = fields.find((field) => field.is_wrong);
  if (wrong) say(`“${wrong.text}” is no value for ${wrong.name}`, "bad");
  else say(is_solved ? "Solved. Well done!" : how, is_solved ? "good" : "plain");
  return is_solved;
}

export function refresh(limit?: number): Promise<void> {
  return run("Drawing", async () => void (await draw()), limit);
}

async function hint(): Promise<void> {
  const { text, svg, found, wrong } = await solver.ask({
    ask: "hint",
    project: work.project,
    entries: work.entries,
  });
  if (svg) enter({ ...work.entries, ...found });
  const [isSolved, [first = "", ...reasons]] = [await draw(), text.split("\n")];
  if (svg) figure.draw(svg);
  figure.markWrong(wrong);
  const ending = svg && isSolved ? ", and that solves it" : "";
  say(`${svg ? "Hint: " : ""}${first}${ending}`, wrong.length > 0 ? "bad" : "plain");
  showText(reasons.join("\n"));
  element("caption").textContent = svg
    ? "Green is what follows, yellow its reasons, and blue its rules."
    : "";
}

onClick("hint", () => run("Looking for a hint", hint));
onClick("restart", () => {
  if (Object.keys(work.entries).length > 0 && confirm("Rub out all your entries?")) enter({});
  return refresh();
});

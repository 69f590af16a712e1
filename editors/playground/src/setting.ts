// The mode in which clues are typed into the picture, or generated.
import { PATIENCE } from "./assistance.ts";
import { element, messageOf, onClick } from "./dom.ts";
import { checker, solver, Stopped } from "./engine.ts";
import { Figure, MOST_FIELDS } from "./figure.ts";
import type { Field, File } from "./protocol.ts";
import {
  run,
  say,
  showFigures,
  showProgress,
  showText,
  showWarnings,
  toneOf,
  withoutPicture,
} from "./result.ts";
import { grade } from "./solving.ts";
import { branch, changes, edit, filesWith, openNew, work } from "./work.ts";

/** The clues are written one after another, each into the data that the last one left. */
let writing = Promise.resolve();

const figure = new Figure((field, text, cell) => {
  writing = writing.then(() => write(field, text, cell));
});

/** What the model has refused stays on show, by the field's name, until that is typed in again. */
const refused = new Map<string, { text: string; cause: string }>();
changes.addEventListener("opened", () => refused.clear());

/**
 * Puts data that the solver has written in place of the user's. If that drops more than the
 * `clues` that it is meant to, such as a comment or the layout, the old piece of work stays.
 */
function rewrite(file: File, clues: number): void {
  const words = (text = ""): string[] => text.match(/[^\s,[\]]+/g) ?? [];
  const lost = new Map<string, number>();
  const old = work.project.files.find((it) => it.name === file.name);
  for (const word of words(old?.text)) lost.set(word, (lost.get(word) ?? 0) + 1);
  for (const word of words(file.text)) lost.set(word, (lost.get(word) ?? 0) - 1);
  if ([...lost.values()].reduce((sum, times) => sum + Math.max(times, 0), 0) > clues) branch();
  edit({ files: filesWith(file) });
}

async function write({ name }: Field, text: string, cell: number): Promise<void> {
  const { project } = work;
  const file = await checker
    .askWithin(PATIENCE, { ask: "set_clue", project, cell, text })
    .catch((error) => {
      return error instanceof Stopped
        ? "the model is too slow to load; edit the data instead"
        : messageOf(error);
    });
  if (project !== work.project) return;
  refused.delete(name);
  if (typeof file === "string") refused.set(name, { text, cause: file });
  if (typeof file !== "string") rewrite(file, 1);
  else if (figure.dom.isConnected) void refresh();
}

/** Draws the clues, and says whether they leave no solution, one or several. */
export function refresh(limit?: number): Promise<void> {
  const job = async (): Promise<void> => {
    const { project } = work;
    const { svg, fields, blank, warnings } = await solver
      .ask({ ask: "clues", project })
      .catch(withoutPicture);
    if (blank && project === work.project) return rewrite(blank, 0);
    figure.draw(svg);
    figure.lay(
      fields.map((it) => ({ ...it, ...refused.get(it.name), is_wrong: refused.has(it.name) })),
    );
    showFigures([figure]);
    showText("");
    showWarnings(warnings);
    const isTyped = fields.length > 0 && fields.length <= MOST_FIELDS;
    if (!element("caption").textContent) {
      element("caption").textContent = isTyped
        ? "Choose a cell, and type its clue."
        : "These clues are not a grid to type in, so change them in the data or the model.";
    }
    const last = await solver.ask({ ask: "start", project, goal: "unique" }, (step) =>
      showProgress(step.status),
    );
    showWarnings(last.warnings);
    const verdict = last.status.replace(/^several solutions:[^;]*/, "several solutions");
    const causes = [...refused].map(
      ([name, it]) => `“${it.text}” in ${name} is not kept: ${it.cause}`,
    );
    if (causes.length > 0) say(`Without the clue in red: ${verdict}`, "bad");
    else say(verdict, toneOf(last.status));
    showText(causes.join("\n"));
  };
  return run("Checking", job, limit);
}

async function generate(): Promise<void> {
  const typed = element<HTMLInputElement>("size").value.trim();
  const [, rows, columns = rows] =
    /^([1-9]\d{0,2})(?:\s*[x×]\s*([1-9]\d{0,2}))?$/i.exec(typed) ?? [];
  if (typed && !rows) throw new Error("write the size as rows by columns, such as 8x8");
  const [size, level] = [
    typed ? [rows, columns].map(Number) : null,
    element<HTMLSelectElement>("level").value,
  ];
  const [{ project }, seed] = [work, Math.floor(Math.random() * 2 ** 32)];
  const file = await solver.ask({ ask: "generate", project, level, size, seed }).catch((error) => {
    throw error instanceof Stopped
      ? error
      : new Error(`this model cannot make such a puzzle\n${messageOf(error)}`);
  });
  openNew({ title: work.title, project: { ...project, files: filesWith(file) }, entries: {} });
}

onClick("generate", () => run("Generating", generate));
onClick("regrade", () => run("Grading", grade));

// The mode in which the solver finds, counts, explains and grades.
import { element, onClick } from "./dom.ts";
import { solver, unlessStopped } from "./engine.ts";
import { Figure } from "./figure.ts";
import type { Goal, Request, Step } from "./protocol.ts";
import { run, say, showFigures, showProgress, showText, showWarnings, toneOf } from "./result.ts";
import { changes, isLinked, work } from "./work.ts";

const PROMPT = "Press Solve to see its solution.";
const OFFER = `Opened from a link. ${PROMPT}`;

const next = element<HTMLButtonElement>("next");

/** Follows a search. A check of uniqueness keeps both its solutions on show. */
async function follow(request: Request<"start" | "next">): Promise<void> {
  const [showsEach, project] = [request.ask === "start" && request.goal === "unique", work.project];
  let shown: Figure[] = [];
  const show = ({ solution, warnings }: Step): void => {
    showWarnings(warnings);
    if (!solution) return;
    const figure = new Figure();
    figure.draw(solution.svg);
    figure.describe(solution.is_drawn ? "The solution" : solution.text, !solution.is_drawn);
    showFigures((shown = showsEach ? [...shown, figure] : [figure]));
    showText("", solution.text);
  };
  const last = await solver.ask(request, (step) => {
    show(step);
    showProgress(step.status);
  });
  show(last);
  say(last.status, toneOf(last.status));
  next.disabled = !last.may_have_more || project !== work.project;
  if (next.disabled && document.activeElement === next) element("solve").focus();
}

/** The bare puzzle. Returns whether the model draws one. */
async function showPuzzle(): Promise<boolean> {
  const grid = await solver.ask({ ask: "puzzle", project: work.project }).catch(unlessStopped);
  const figure = new Figure();
  if (grid) figure.draw(grid.svg);
  showFigures(grid ? [figure] : []);
  showWarnings(grid?.warnings ?? []);
  return Boolean(grid);
}

function afresh(doing: string, job: () => Promise<void>, limit?: number): Promise<void> {
  next.disabled = true;
  showFigures([]);
  showText("");
  showWarnings([]);
  return run(doing, job, limit);
}

export function search(goal: Goal): Promise<void> {
  const job = async (): Promise<void> => {
    const { project } = work;
    if (goal === "count") await showPuzzle();
    await follow({ ask: "start", project, goal });
  };
  return afresh(goal === "count" ? "Counting" : "Solving", job);
}

/** What is shown unasked: never the solution of a drawn puzzle, nor of anything from a link. */
export function offer(limit?: number): void {
  const job = async (): Promise<void> => {
    const isDrawn = await showPuzzle();
    if (isLinked()) say(OFFER);
    else if (isDrawn) say(PROMPT);
    else await follow({ ask: "start", project: work.project, goal: "solve" });
  };
  void afresh("Loading", job, limit);
}

export async function grade(): Promise<void> {
  const { status, warnings } = await solver.ask({ ask: "grade", project: work.project });
  say(status, toneOf(status));
  showWarnings(warnings);
}

async function explain(): Promise<void> {
  const { project } = work;
  await showPuzzle();
  const { status, text, warnings } = await solver.ask({ ask: "explain", project });
  say(status, toneOf(status));
  showText(text);
  showWarnings(warnings);
}

changes.addEventListener("edited", () => {
  next.disabled = true;
  if (element("status").textContent === OFFER) say(PROMPT);
});
onClick("solve", () => search("solve"));
onClick("count", () => search("count"));
onClick("unique", () => search("unique"));
onClick("next", () => {
  const isRunning = !element<HTMLButtonElement>("stop").disabled;
  const job = (): Promise<void> =>
    follow({ ask: "next" }).catch((error) => {
      next.disabled = true;
      throw error;
    });
  return isRunning || run("Solving", job);
});
onClick("explain", () => afresh("Explaining", explain));
onClick("grade", () => afresh("Grading", () => showPuzzle().then(grade)));

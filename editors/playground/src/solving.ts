// The mode in which the solver finds, counts, explains and grades.
import { element, onClick } from "./dom.ts";
import { solver, unlessStopped } from "./engine.ts";
import { Figure } from "./figure.ts";
import type { Goal, Request, Step } from "./protocol.ts";
import { run, say, showFigures, showProgress, showText, showWarnings, toneOf } from "./result.ts";
import { changes, isLinked, work } from "./work.ts";

const PROMPT = "Press Solve to run it.";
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
    figure.describe(solution.is_drawn ? "The solution" : solution.text);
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

/** The bare puzzle, if the model draws one. */
async function showPuzzle(): Promise<void> {
  const grid = await solver.ask({ ask: "clues", project: work.project }).catch(unlessStopped);
  const figure = new Figure();
  if (grid) figure.draw(grid.svg);
  showFigures(grid ? [figure] : []);
  showWarnings(grid?.warnings ?? []);
}

function afresh(doing: string, job: () => Promise<void>, limit?: number): Promise<void> {
  next.disabled = true;
  showFigures([]);
  showText("");
  showWarnings([]);
  return run(doing, job, limit);
}

export function search(goal: Goal, limit?: number): Promise<void> {
  const job = async (): Promise<void> => {
    const { project } = work;
    if (goal === "count") await showPuzzle();
    await follow({ ask: "start", project, goal });
  };
  return afresh(goal === "count" ? "Counting" : "Solving", job, limit);
}

/** For work that has come by a link. */
export function offer(limit: number): Promise<void> {
  const job = async (): Promise<void> => {
    await showPuzzle();
    say(isLinked() ? OFFER : PROMPT);
  };
  return afresh("Drawing", job, limit);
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

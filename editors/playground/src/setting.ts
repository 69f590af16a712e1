// The mode in which a puzzle is set in its picture, or generated.
import { Board } from "./board.ts";
import { element, make, messageOf, notify, onClick } from "./dom.ts";
import { drawer, PATIENCE, scout, solver, Stopped } from "./engine.ts";
import { type Action, inTurn } from "./gestures.ts";
import { History } from "./history.ts";
import type { File, Project, SettingView, Size } from "./protocol.ts";
import {
  run,
  say,
  showFigures,
  showProgress,
  showText,
  showWarnings,
  type Tone,
  toneOf,
  withoutPicture,
} from "./result.ts";
import { grade } from "./solving.ts";
import { branch, changes, edit, filesWith, isFromBoard, isKept, openNew, work } from "./work.ts";

const KEY = "A green candidate would leave just one solution.";
/** How long a trial of the generator may take, in milliseconds, and the size of a second one. */
const TRIAL = 4000;
const SMALL: Size = [4, 4];

const candidates = element<HTMLInputElement>("candidates");
const sizeField = element<HTMLInputElement>("size");
const board = new Board(act);
const history = new History<File[]>("set", (files) => {
  const old = work.project.files;
  edit({ files }, "gesture");
  refresh();
  return old;
});

let tool: string | null = null;
let size: Size = [6, 6];
/** What has been found of a project, which stays on show while that is the same. */
let verdict: { project: Project; words: string; tone: Tone; svg?: string } | undefined;
/** Candidates may be the solution, so they wait for the first change unless the user has chosen. */
let hasChosenCandidates = false;
/** The model that the offer to generate is for. */
let scouted = "";

function showTools(view: SettingView): void {
  const names = [...element("tools").querySelectorAll("input")].map((it) => it.value);
  tool = view.tool;
  sizeField.hidden = element("blank").hidden = !tool;
  if (String(names) === String(view.tools)) return;
  const choice = (name: string): HTMLElement => {
    const onchange = (): void =>
      inTurn(() => {
        tool = name;
        return act({ gesture: null, isSecondary: false, isFinal: false });
      });
    const radio = make("input", { type: "radio", name: "tool", value: name, onchange });
    radio.checked = name === tool;
    return make("label", {}, radio, name.replaceAll("_", " "));
  };
  element("tools").replaceChildren(...view.tools.map(choice));
}

function show(view: SettingView): void {
  const known = !view.file && verdict?.project === work.project ? verdict : undefined;
  showFigures([board]);
  board.show(view.board, known?.svg);
  showTools(view);
  showWarnings(view.warnings);
  [size, sizeField.placeholder] = [view.size, view.size.join("x")];
  if (known) say(known.words, known.tone);
}

async function act({ gesture, isFinal }: Action): Promise<string> {
  const { project } = work;
  const view = await drawer.askWithin(PATIENCE, { ask: "set", project, tool, gesture });
  if (project !== work.project) return "";
  if (isFinal && view.file) {
    history.record(project.files);
    // If the solver's own way to write the data drops something, the old piece of work stays.
    if (view.drops_text) branch();
    edit({ files: filesWith(view.file) }, "gesture");
    candidates.checked ||= !hasChosenCandidates;
  }
  if (!board.dom.isConnected) return "";
  show(view);
  if (isFinal && view.file) void run("Checking", judge);
  return view.typed;
}

/** Says whether there is no solution, one or several, and then shows why. */
async function judge(): Promise<void> {
  const { project } = work;
  showText("");
  const conclude = (words: string, tone: Tone, svg?: string): void => {
    verdict = { project, words, tone, svg };
    say(words, tone);
    if (svg) board.draw(svg);
  };
  const last = await solver
    .ask({ ask: "start", project, goal: "unique" }, (step) => showProgress(step.status))
    .catch((error) => {
      if (error instanceof Stopped) throw error;
      conclude(`not finished: ${messageOf(error).replace(/^error: |\n[^]*/g, "")}`, "doubtful");
    });
  if (!last) return;
  const [words, tone] = [
    last.status.replace(/^(several solutions):[^;]*/, "$1"),
    toneOf(last.status),
  ];
  const has_solution = tone !== "bad";
  conclude(words, tone);
  if (has_solution && !candidates.checked) return;
  showProgress(words, tone);
  const { svg, conflict } = await solver.ask({ ask: "evidence", project, has_solution });
  conclude(has_solution ? words : "no solution: what is marked cannot all hold", tone, svg);
  showText(conflict.join("\n"));
  if (tone === "doubtful") element("key").textContent = KEY;
}

/** Only if a trial makes a puzzle. */
async function offerToGenerate(): Promise<void> {
  const { project } = work;
  const model = JSON.stringify([project.model, project.parameters]);
  if (model === scouted) return;
  [scouted, element("generating").hidden] = [model, true];
  scout.stop();
  for (const trial of [size, SMALL]) {
    const asked = scout.askWithin(TRIAL, {
      ask: "generate",
      project,
      level: "",
      size: trial,
      seed: 0,
    });
    const puzzle = await asked.catch(() => undefined);
    if (model !== scouted) return;
    element("generating").hidden = !puzzle;
    if (puzzle) return;
  }
}

export function refresh(limit?: number): void {
  const job = async (ensureLatest: () => void): Promise<void> => {
    const { project } = work;
    const view = await drawer
      .ask({ ask: "set", project, tool, gesture: null })
      .catch(withoutPicture);
    ensureLatest();
    if (view.file && project === work.project) edit({ files: filesWith(view.file) }, "page");
    verdict = undefined;
    show(view);
    void offerToGenerate();
    await judge();
  };
  drawer.stop();
  void run("Checking", job, limit);
}

function wantedSize(): Size {
  const typed = sizeField.value.trim();
  const [, rows, columns = rows] =
    /^([1-9]\d{0,2})(?:\s*[x×]\s*([1-9]\d{0,2}))?$/i.exec(typed) ?? [];
  if (typed && !rows) throw new Error("write the size as rows by columns, such as 8x8");
  return typed ? [Number(rows), Number(columns)] : size;
}

function openWith(file: File): void {
  const wasKept = isKept();
  openNew({ title: work.title, project: { ...work.project, files: filesWith(file) }, entries: {} });
  if (wasKept) notify("action", "The last puzzle is kept under Examples.");
}

async function startBlank(): Promise<void> {
  openWith(await solver.ask({ ask: "blank", project: work.project, size: wantedSize() }));
}

async function generate(): Promise<void> {
  const level = element<HTMLSelectElement>("level").value;
  const [{ project }, seed] = [work, Math.floor(Math.random() * 2 ** 32)];
  openWith(await solver.ask({ ask: "generate", project, level, size: wantedSize(), seed }));
}

changes.addEventListener("opened", () => {
  [tool, candidates.checked, hasChosenCandidates, sizeField.value] = [null, false, false, ""];
  element("tools").replaceChildren();
});
changes.addEventListener("edited", (event) => isFromBoard(event) || history.clear());
candidates.onchange = () => {
  hasChosenCandidates = true;
  inTurn(() => refresh());
};
onClick("blank", () => inTurn(() => void run("Clearing", startBlank)));
onClick("generate", () => inTurn(() => void run("Generating", generate)));
onClick("regrade", () => inTurn(() => void run("Grading", grade)));

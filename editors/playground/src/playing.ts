// The mode in which a person solves the puzzle in its picture.
import { Board } from "./board.ts";
import { element, onClick } from "./dom.ts";
import { drawer, PATIENCE, solver } from "./engine.ts";
import { type Action, inTurn } from "./gestures.ts";
import { History } from "./history.ts";
import type { Entries, GameView, Move } from "./protocol.ts";
import {
  interrupt,
  run,
  say,
  showFigures,
  showText,
  showWarnings,
  withoutPicture,
} from "./result.ts";
import { changes, keep, work } from "./work.ts";

const KEY = "Green is what follows, yellow its reasons, and blue its rules.";

const pencil = element("pencil");
const board = new Board(act);
const history = new History<Entries>("play", (entries) => {
  const old = work.entries;
  work.entries = entries;
  keep();
  refresh();
  return old;
});

function enter(entries: Entries): void {
  const text = (all: Entries): string => JSON.stringify(Object.entries(all).sort());
  if (text(entries) === text(work.entries)) return;
  history.record(work.entries);
  work.entries = entries;
  keep();
}

function show(position: GameView): void {
  showFigures([board]);
  board.show(position.board);
  showText(position.reason);
  showWarnings(position.warnings);
  say(position.status, position.tone);
}

async function play(move: Move, isFinal: boolean): Promise<string> {
  const { project, entries } = work;
  if (isFinal) interrupt();
  const position = await drawer.askWithin(PATIENCE, { ask: "play", project, entries, move });
  if (project !== work.project || entries !== work.entries) return "";
  if (isFinal) enter(position.entries);
  if (board.dom.isConnected) show(position);
  return position.typed;
}

function act({ gesture, isSecondary, isFinal }: Action): Promise<string> {
  return play({ gesture, is_pencil: isSecondary !== (pencil.ariaPressed === "true") }, isFinal);
}

export function refresh(limit?: number): void {
  const job = async (ensureLatest: () => void): Promise<void> => {
    const { project, entries } = work;
    const position = await drawer.ask({ ask: "play", project, entries }).catch(withoutPicture);
    ensureLatest();
    show(position);
  };
  drawer.stop();
  void run("Drawing", job, limit);
}

async function hint(): Promise<void> {
  const { project, entries } = work;
  const position = await solver.ask({ ask: "hint", project, entries });
  if (project !== work.project || entries !== work.entries) return;
  enter(position.entries);
  show(position);
  if (position.focus) board.reveal(position.focus);
  if (!position.reason) return;
  element("advice").textContent = KEY;
  element("text").scrollIntoView({ block: "nearest" });
}

// The entries are gone if the data has changed, and so must their history be.
changes.addEventListener("emptied", () => history.clear());
onClick("hint", () => inTurn(() => void run("Looking for a hint", hint)));
onClick("check", () => inTurn(() => play({ is_handed_in: true }, true)));
onClick("pencil", () => inTurn(() => (pencil.ariaPressed = String(pencil.ariaPressed !== "true"))));
pencil.onmousedown = (event) => event.preventDefault();
onClick("restart", () =>
  inTurn(() => {
    enter({});
    refresh();
  }),
);

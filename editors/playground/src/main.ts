// Starts the page, and switches between its modes.
import "./exchange.ts";
import "./files.ts";

import { dropFragment, setState } from "./address.ts";
import { element, make, messageOf, notify, offerCopy, onClick } from "./dom.ts";
import { loadSolver } from "./engine.ts";
import { reopen } from "./gallery.ts";
import { inTurn } from "./gestures.ts";
import { linkedWork, linkTo } from "./link.ts";
import * as playing from "./playing.ts";
import { say, showFigures, showText, showWarnings } from "./result.ts";
import * as setting from "./setting.ts";
import { offer, search } from "./solving.ts";
import { changes, isFromBoard, openLinked, work } from "./work.ts";

/** How long a run may take that nobody pressed a button for, in milliseconds. */
const BRIEFLY = 3000;
/** How long after an edit a picture is drawn again. */
const DELAY = 40;

const MODES = {
  solve: offer,
  set: setting.refresh,
  play: playing.refresh,
};
type Mode = keyof typeof MODES;

const radios = [...document.querySelectorAll<HTMLInputElement>("#modes input")];
let mode: Mode = "solve";
/** Whether a link is being opened, which starts on the bare puzzle whatever the mode was. */
let isArriving = false;
let timer: number | undefined;

function setMode(next: Mode): void {
  mode = next;
  clearTimeout(timer);
  for (const radio of radios) radio.checked = radio.value === mode;
  for (const tools of document.querySelectorAll<HTMLElement>("[data-mode]"))
    tools.hidden = !tools.dataset.mode?.includes(mode);
  // The history keeps it over a reload.
  setState(mode);
  showFigures([]);
  showText("");
}

/** Opens the work in the address. If there is none that can be read, it does the `fallback`. */
async function followLink(fallback?: () => void): Promise<void> {
  const linked = await linkedWork(location.hash).catch(messageOf);
  if (typeof linked === "object") {
    isArriving = true;
    openLinked(linked);
    isArriving = false;
    return;
  }
  fallback?.();
  if (linked === undefined) return;
  dropFragment();
  notify("action", linked);
}

/** Ctrl+Enter solves, and outside the editors Ctrl+Z and Ctrl+Y are for the board. */
function followShortcut(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey)) return;
  const key = event.key.toLowerCase();
  const isInText = (event.target as Element).closest(
    "#sources, dialog, textarea, input:not([type])",
  );
  if (key === "enter") {
    setMode("solve");
    void search("solve");
  } else if ((key === "z" || key === "y") && mode !== "solve" && !isInText) {
    element(`${mode}-${key === "y" || event.shiftKey ? "redo" : "undo"}`).click();
  } else {
    return;
  }
  event.preventDefault();
}

changes.addEventListener("opened", () => {
  showWarnings([]);
  const isBegun = Object.keys(work.entries).length > 0;
  setMode(isArriving ? "solve" : isBegun ? "play" : mode);
  MODES[mode](BRIEFLY);
});

changes.addEventListener("edited", (event) => {
  clearTimeout(timer);
  if (mode === "solve") element("stale").hidden = false;
  else if (!isFromBoard(event)) timer = window.setTimeout(() => inTurn(redraw), DELAY);
});

function redraw(): void {
  if (mode !== "solve") MODES[mode]();
}

async function start(): Promise<void> {
  await loadSolver();
  for (const radio of radios) {
    radio.onchange = () =>
      inTurn(() => {
        setMode(radio.value as Mode);
        MODES[mode](mode === "solve" ? BRIEFLY : undefined);
      });
  }
  addEventListener("keydown", followShortcut);
  addEventListener("hashchange", () => void followLink());
  onClick("share", async () => offerCopy("Link", await linkTo(work)));
  mode = (Object.keys(MODES) as Mode[]).find((it) => it === history.state) ?? mode;
  await followLink(reopen);
  for (const part of document.querySelectorAll<HTMLElement>("[inert]")) part.inert = false;
}

start().catch((error) => {
  say("The solver has not been loaded", "bad");
  notify(
    "action",
    messageOf(error),
    make("button", { onclick: () => location.reload() }, "Try again"),
  );
});

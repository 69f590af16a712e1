// Starts the page, and switches between its modes.
import "./files.ts";

import { dropFragment, setState } from "./address.ts";
import { element, make, messageOf, notify, onClick } from "./dom.ts";
import { loadSolver } from "./engine.ts";
import { reopen } from "./gallery.ts";
import { linkedWork, linkTo } from "./link.ts";
import * as playing from "./playing.ts";
import { say, showFigures, showWarnings } from "./result.ts";
import * as setting from "./setting.ts";
import { offer, search } from "./solving.ts";
import { changes, isLinked, openLinked, work } from "./work.ts";

/** How long a run may take that nobody pressed a button for, in milliseconds. */
const BRIEFLY = 3000;
/** How long after an edit a picture is drawn again. */
const DELAY = 40;

const MODES = {
  solve: (limit?: number) => search("solve", limit),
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
    tools.hidden = tools.dataset.mode !== mode;
  // The history keeps it over a reload, which must not give a player the solution.
  setState(mode);
  showFigures([]);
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

async function share(): Promise<void> {
  const link = await linkTo(work);
  const field = make("input", {
    value: link,
    readOnly: true,
    ariaLabel: "Link",
    onfocus: () => field.select(),
  });
  // There is no clipboard on a page that is served without TLS.
  const copy = async (): Promise<void> => navigator.clipboard.writeText(link);
  notify(
    "action",
    await copy().then(
      () => "This link has been copied:",
      () => "Copy this link:",
    ),
    field,
  );
}

changes.addEventListener("opened", () => {
  showWarnings([]);
  // Someone who is in the middle of a puzzle must not be shown its solution.
  const isBegun = Object.keys(work.entries).length > 0;
  setMode(isArriving ? "solve" : isBegun ? "play" : mode);
  void (isLinked() && mode === "solve" ? offer(BRIEFLY) : MODES[mode](BRIEFLY));
});

changes.addEventListener("edited", () => {
  clearTimeout(timer);
  if (mode === "solve") element("stale").hidden = false;
  else timer = window.setTimeout(() => void MODES[mode](), DELAY);
});

async function start(): Promise<void> {
  await loadSolver();
  for (const radio of radios) {
    radio.onchange = () => {
      setMode(radio.value as Mode);
      void MODES[mode](mode === "solve" ? BRIEFLY : undefined);
    };
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    setMode("solve");
    void search("solve");
  });
  addEventListener("hashchange", () => void followLink());
  onClick("share", share);
  mode = (Object.keys(MODES) as Mode[]).find((it) => it === history.state) ?? mode;
  await followLink(reopen);
}

void start().then(
  () => (document.body.inert = false),
  (error) => say(messageOf(error), "bad"),
);

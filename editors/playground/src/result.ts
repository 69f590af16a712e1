// The pane of results, and the one job at a time that fills it.
import { download, element, messageOf, onClick } from "./dom.ts";
import { drawer, solver, Stopped } from "./engine.ts";
import type { Figure } from "./figure.ts";
import { fileStem } from "./sources.ts";

export type Tone = "plain" | "good" | "doubtful" | "bad";

const status = element("status");
const stop = element<HTMLButtonElement>("stop");
let figures: Figure[] = [];
/** The number of the latest job. */
let latest = 0;
let progress = "";
/** What had the focus when it began. */
let starter: Element | null = null;

export function say(words: string, tone: Tone = "plain"): void {
  status.textContent = words.charAt(0).toUpperCase() + words.slice(1);
  status.className = tone;
}

/** How the solver's verdicts are coloured. */
export function toneOf(verdict: string): Tone {
  return verdict.startsWith("no solution")
    ? "bad"
    : verdict.startsWith("several")
      ? "doubtful"
      : "good";
}

export function showFigures(shown: Figure[]): void {
  // Putting a figure back would take the focus from it.
  if (shown.length !== figures.length || shown.some((it, at) => it !== figures[at])) {
    element("figures").replaceChildren(...shown.map((figure) => figure.dom));
    for (const id of ["caption", "advice"]) element(id).textContent = "";
  }
  figures = shown;
  element<HTMLButtonElement>("download").disabled = shown.length === 0;
}

/** Passes a failure on, once the picture that it has outdated is gone. */
export function withoutPicture(error: unknown): never {
  if (!(error instanceof Stopped)) showFigures([]);
  throw error;
}

/** `plain` is a solution that is on show as a picture too. */
export function showText(text: string, plain = ""): void {
  Object.assign(element("text"), { textContent: text, hidden: !text });
  [element("plain-text").textContent, element("plain").hidden] = [plain, !plain];
}

export function showWarnings(warnings: string[]): void {
  const text = warnings.join("\n\n");
  Object.assign(element("warnings"), { textContent: text, hidden: !text });
}

export function showProgress(words: string, tone: Tone = "plain"): void {
  say((progress = words), tone);
}

function setBusy(isBusy: boolean): void {
  if (!isBusy && document.activeElement === stop) {
    const isUsable =
      starter instanceof HTMLElement && starter.matches("main :enabled:not(#stop), .cm-content");
    const chief = document.querySelector<HTMLElement>("[data-mode]:not([hidden]) button:enabled");
    (isUsable ? (starter as HTMLElement) : chief)?.focus();
  }
  [stop.disabled, status.ariaBusy] = [!isBusy, String(isBusy)];
}

function stopAll(): void {
  solver.stop();
  drawer.stop();
}

/** Ends any job, and says nothing of it. */
export function interrupt(): void {
  latest++;
  solver.stop();
  setBusy(false);
}

/**
 * Stops any other job, and does this one. A later job ends it by stopping the solver, so after
 * awaiting anything else it must call `ensureLatest`. One that nobody asked for has a `limit`, in
 * milliseconds.
 */
export async function run(
  doing: string,
  job: (ensureLatest: () => void) => Promise<void>,
  limit?: number,
): Promise<void> {
  interrupt();
  const [number, start] = [latest, performance.now()];
  const ensureLatest = (): void => {
    if (number !== latest) throw new Stopped();
  };
  const seconds = (): string => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  [progress, starter, element("stale").hidden, element("key").textContent] = [
    "",
    document.activeElement,
    true,
    "",
  ];
  say(`${doing}…`);
  setBusy(true);
  const clock = setInterval(
    () => number === latest && !progress && say(`${doing}… ${seconds()}`),
    500,
  );
  const deadline = limit && setTimeout(() => number === latest && stopAll(), limit);
  try {
    await job(ensureLatest);
  } catch (error) {
    if (number !== latest) return;
    if (error instanceof Stopped) {
      const reached = progress && ` It had reached: ${progress}.`;
      const advice = limit ? " Press a button to run it for longer." : "";
      say(`Stopped after ${seconds()}, unfinished.${reached}${advice}`, "doubtful");
    } else {
      const [first = "", ...rest] = messageOf(error).split("\n");
      say(first, "bad");
      showWarnings([]);
      showText(rest.join("\n"));
    }
  } finally {
    clearInterval(clock);
    clearTimeout(deadline);
    if (number === latest) setBusy(false);
  }
}

onClick("stop", stopAll);
onClick("print", () => print());
onClick("download", () =>
  download(`${fileStem()}.svg`, figures.at(-1)?.svg ?? "", "image/svg+xml"),
);

// The pane of results, and the one job at a time that fills it.
import { download, element, messageOf, onClick } from "./dom.ts";
import { solver, Stopped } from "./engine.ts";
import type { Figure } from "./figure.ts";
import { fileStem } from "./sources.ts";

export type Tone = "plain" | "good" | "doubtful" | "bad";

const status = element("status");
const stop = element<HTMLButtonElement>("stop");
let figures: Figure[] = [];
/** The number of the latest job. */
let latest = 0;
let progress = "";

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
    element("caption").textContent = "";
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

export function showProgress(words: string): void {
  say((progress = words));
}

function setBusy(isBusy: boolean): void {
  [stop.disabled, status.ariaBusy] = [!isBusy, String(isBusy)];
}

/**
 * Stops any other job, and does this one. Each of its steps must await the solver, which is how a
 * later job ends it. One that nobody asked for has a `limit`, in milliseconds.
 */
export async function run(doing: string, job: () => Promise<void>, limit?: number): Promise<void> {
  const [number, start] = [++latest, performance.now()];
  const seconds = (): string => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  solver.stop();
  [progress, element("stale").hidden] = ["", true];
  say(`${doing}…`);
  setBusy(true);
  const clock = setInterval(
    () => number === latest && !progress && say(`${doing}… ${seconds()}`),
    500,
  );
  const deadline = limit && setTimeout(() => number === latest && solver.stop(), limit);
  try {
    await job();
  } catch (error) {
    if (number !== latest) return;
    if (error instanceof Stopped) {
      const advice = limit
        ? "Press a button to run it for longer"
        : progress && `It had reached: ${progress}`;
      say(`Stopped after ${seconds()}, unfinished. ${advice}`, "doubtful");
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

onClick("stop", () => solver.stop());
onClick("print", () => print());
onClick("download", () =>
  download(`${fileStem()}.svg`, figures.at(-1)?.svg ?? "", "image/svg+xml"),
);

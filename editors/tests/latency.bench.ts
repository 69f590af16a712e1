// How soon a move is drawn, and a setter's verdict comes. It prints the table in docs/benchmarks.md.
import type { Page } from "@playwright/test";

import { choose, field, mode, says, test } from "./page.ts";

const ROUNDS = 20;

/** From the next key or release of the mouse, to the frame after the picture or the verdict is there. */
async function timed(
  page: Page,
  until: "picture" | "verdict",
  act: () => Promise<void>,
): Promise<number> {
  const watch = await page.evaluateHandle((until) => {
    let start = 0;
    for (const type of ["keydown", "pointerup"])
      addEventListener(type, (event) => (start = event.timeStamp), { once: true, capture: true });
    const taken = new Promise<number>((resolve) => {
      const end = (): unknown => requestAnimationFrame(() => resolve(performance.now() - start));
      const status = document.getElementById("status") ?? document.body;
      const observer = new MutationObserver(() => {
        if (!start || !/solution/.test(status.textContent)) return;
        observer.disconnect();
        end();
      });
      if (until === "verdict") observer.observe(status, { childList: true });
      else document.querySelector("figure img")?.addEventListener("load", end, { once: true });
    });
    return { taken };
  }, until);
  await act();
  const taken = await watch.evaluate((it) => it.taken);
  // About as fast as a person types.
  await page.waitForTimeout(250);
  return taken;
}

function report(what: string, times: number[]): void {
  times.sort((a, b) => a - b);
  const at = (share: number): number => Math.round(times[Math.ceil(share * times.length) - 1] ?? 0);
  console.log(`| ${what} | ${at(0.5)} | ${at(1)} |`);
}

/** The fields that hold something, or those that do not, spread over the grid. */
async function some(page: Page, areBlank: boolean): Promise<[string, string][]> {
  await page.locator("figure button").first().waitFor();
  const all = await page
    .locator("figure button")
    .evaluateAll((buttons) =>
      buttons.map((it): [string, string] => [it.ariaLabel ?? "", it.ariaDescription ?? ""]),
    );
  const wanted = all.filter(([, state]) => (state === "blank") === areBlank);
  return wanted.filter((_, at) => at % Math.ceil(wanted.length / ROUNDS) === 0);
}

test("moves and verdicts", async ({ page }) => {
  console.log("| | Median ms | Worst ms |\n|---|---|---|");
  for (const [title, key] of [
    ["Sudoku", "5"],
    ["Killer sudoku", "5"],
    ["Slitherlink", "Enter"],
    ["Nonogram", "Enter"],
  ] as const) {
    await mode(page, "Solve");
    await choose(page, title);
    await mode(page, "Play");
    const times = [];
    for (const [name] of await some(page, true)) {
      await field(page, name).focus();
      times.push(await timed(page, "picture", () => page.keyboard.press(key)));
    }
    report(`A move: ${title}`, times);
  }
  for (const title of ["Sudoku", "Thermo sudoku", "Killer sudoku"]) {
    await mode(page, "Solve");
    await choose(page, title);
    await mode(page, "Set");
    await says(page, "The solution is unique");
    const times = [];
    for (const [name] of await some(page, false)) {
      await field(page, name).focus();
      times.push(await timed(page, "verdict", () => page.keyboard.press("Delete")));
      times.push(await timed(page, "verdict", () => page.keyboard.press("ControlOrMeta+z")));
    }
    report(`A verdict: ${title}`, times);
  }
});

// What the tests do on the page. Any test fails if the page throws, or asks another site for something.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { ROOT } from "../playground/build/examples.ts";

export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(`${baseURL}/`) && !url.startsWith("data:")) faults.push(url);
    });
    await page.goto("/");
    await says(page, "Press Solve");
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** What the command prints. `cargo test` builds it. */
export function cpsolve(args: string[], input = ""): string {
  const ran = spawnSync(resolve(ROOT, "target/debug/cpsolve"), args, {
    cwd: ROOT,
    input,
    encoding: "utf8",
  });
  if (ran.error) throw ran.error;
  return ran.stdout;
}

export const button = (page: Page, name: string): Locator =>
  page.getByRole("button", { name, exact: true });
export const editor = (page: Page, name: "Model" | "Data"): Locator =>
  page.getByRole("textbox", { name, exact: true });
export const says = (page: Page, words: string | RegExp): Promise<void> =>
  expect(page.getByRole("status")).toContainText(words);
export const mode = (page: Page, name: string): Promise<void> =>
  page.getByRole("radio", { name, exact: true }).check();

export async function choose(page: Page, title: string): Promise<void> {
  await button(page, "Examples").click();
  await page.locator(".cards").getByRole("button", { name: title, exact: true }).click();
}

export async function write(page: Page, name: "Model" | "Data", text: string): Promise<void> {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function start(page: Page, model: string): Promise<void> {
  await button(page, "New").click();
  await write(page, "Model", model);
}

export async function picture(page: Page): Promise<string> {
  const source = (await page.locator("figure img").last().getAttribute("src")) ?? "";
  return decodeURIComponent(source.slice(source.indexOf(",") + 1));
}

export const field = (page: Page, name: string): Locator =>
  page.locator("figure").getByRole("button", { name, exact: true });
/** What a field says that it holds. */
export const holds = (page: Page, name: string, state: string | RegExp): Promise<void> =>
  expect(field(page, name)).toHaveAttribute("aria-description", state);

export async function middle(page: Page, name: string): Promise<{ x: number; y: number }> {
  const box = await field(page, name).boundingBox();
  if (!box) throw new Error(`${name} is not on show`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** With the mouse, through the middles of some fields. */
export async function drag(page: Page, names: string[]): Promise<void> {
  for (const [at, name] of names.entries()) {
    const { x, y } = await middle(page, name);
    await page.mouse.move(x, y, { steps: at ? 3 : 1 });
    if (at === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Each may be held, as in `Shift+ArrowUp`. */
export async function press(page: Page, keys: string): Promise<void> {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** Opens an example to be set, on a blank grid. */
export async function blank(page: Page, title: string, size: string): Promise<void> {
  await choose(page, title);
  await mode(page, "Set");
  await says(page, "The solution is unique");
  await page.getByLabel("Size").fill(size);
  await button(page, "Blank grid").click();
  await expect(page.getByLabel("Size")).toHaveAttribute("placeholder", `${size}x${size}`);
}

export const LATIN = `param clues[2, 2]
var grid[2, 2] in 1..2
given(grid, clues)
latin(grid)
draw text(grid)`;

/** The cages of a 4×4 Killer, each as a drag and a total. */
export const KILLER: [string[], string][] = [
  [["r1c1", "r1c2"], "3"],
  [["r1c3", "r2c3"], "4"],
  [["r2c1", "r3c1"], "5"],
  [["r3c3", "r3c4", "r4c4", "r4c3"], "10"],
  [["r2c2", "r3c2"], "5"],
  [["r4c1"], "4"],
];

/** It would take years. */
export const ENDLESS = `var mark[24] in 0..600
strictly_increasing(mark)
all_different(mark[j] - mark[i] for i in 1..24, j in i + 1..24)
`;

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
    await says(page, "Solved");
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
  page.getByRole("radio", { name }).check();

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

/** It would take years. */
export const ENDLESS = `var mark[24] in 0..600
strictly_increasing(mark)
all_different(mark[j] - mark[i] for i in 1..24, j in i + 1..24)
`;

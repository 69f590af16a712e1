// On a phone, with nothing but fingers.
import { expect, type Page } from "@playwright/test";

import { blank, button, choose, field, holds, KILLER, middle, mode, says, test } from "./page.ts";

test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

async function swipe(page: Page, names: string[]): Promise<void> {
  await page.locator("figure img").scrollIntoViewIfNeeded();
  const session = await page.context().newCDPSession(page);
  for (const [at, name] of names.entries()) {
    const touchPoints = [await middle(page, name)];
    await session.send("Input.dispatchTouchEvent", {
      type: at ? "touchMove" : "touchStart",
      touchPoints,
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

async function keys(page: Page, ...texts: string[]): Promise<void> {
  for (const key of texts) await page.getByLabel("Keypad").getByText(key, { exact: true }).tap();
}

test("a Killer is set and played with the keypad", async ({ page }) => {
  await blank(page, "Killer sudoku", "4");
  for (const [cells, total] of KILLER) {
    await swipe(page, cells);
    await keys(page, total);
  }
  await says(page, "The solution is unique");
  await mode(page, "Play");
  await holds(page, "r1c1", "blank");
  await button(page, "Pencil").tap();
  await field(page, "r1c1").tap();
  await keys(page, "2", "1");
  await holds(page, "r1c1", "pencilled 1 2");
  await button(page, "Pencil").tap();
  await button(page, "Hint").tap();
  await says(page, "Hint");
  await expect(page.locator("#text")).toBeInViewport({ ratio: 0.9 });
  await expect(page.locator("figure img")).toBeInViewport({ ratio: 0.9 });
  for (const [at, digit] of [..."1234341221434321"].entries()) {
    await field(page, `r${Math.floor(at / 4) + 1}c${(at % 4) + 1}`).tap();
    await keys(page, digit);
  }
  await says(page, "Solved");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("a finger shades cells of a large grid, once it is zoomed", async ({ page }) => {
  await choose(page, "Nonogram");
  await mode(page, "Play");
  const width = async (): Promise<number> => (await field(page, "r1c1").boundingBox())?.width ?? 0;
  const small = await width();
  for (let step = 0; step < 3; step++) await button(page, "Zoom in").tap();
  expect(await width()).toBeCloseTo(3 * small, 0);
  await field(page, "r2c4").scrollIntoViewIfNeeded();
  await page.locator(".viewport").scrollIntoViewIfNeeded();
  await field(page, "r2c2").tap();
  await holds(page, "r2c2", "filled");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  for (let step = 0; step < 3; step++) await button(page, "Zoom out").tap();
  await swipe(page, ["r5c1", "r5c4", "r5c8"]);
  for (const name of ["r5c1", "r5c6", "r5c8"]) await holds(page, name, "filled");
  await holds(page, "r5c9", "blank");
});

test("a tap on an underlined error says what is wrong", async ({ page }) => {
  await button(page, "New").tap();
  await page
    .getByRole("textbox", { name: "Model", exact: true })
    .fill("var x in 1..3\nx = yonder\n");
  await page.locator(".cm-lintRange-error").tap();
  await expect(page.locator("#model .problem")).toContainText("`yonder`");
});

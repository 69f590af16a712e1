// Work is kept, linked to, opened and saved.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { expect } from "@playwright/test";

import {
  button,
  choose,
  editor,
  ENDLESS,
  mode,
  picture,
  says,
  start,
  test,
  write,
} from "./page.ts";

const link = (work: unknown): string =>
  `/#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

test("work survives a reload, an example and another tab", async ({ page, context }) => {
  await write(page, "Model", "var mine in 4..4");
  await write(page, "Data", " ");
  await page.reload();
  await says(page, "Solved");
  await expect(editor(page, "Model")).toHaveText("var mine in 4..4");
  const other = await context.newPage();
  await other.goto("/");
  await says(other, "Solved");
  await write(other, "Model", "var theirs in 5..5");
  await write(page, "Model", "var mine in 6..6");
  await choose(page, "Masyu");
  await expect(editor(page, "Model")).toContainText("pearl");
  for (const [at, text] of ["var mine in 6..6", "var theirs in 5..5"].entries()) {
    await button(page, "Examples").click();
    await page.getByRole("listitem").nth(at).getByRole("button").first().click();
    await expect(editor(page, "Model")).toHaveText(text);
  }
});

test("full storage is a message", async ({ page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may fit.
      }
    }
  });
  await write(page, "Model", ENDLESS);
  await expect(page.getByRole("alert")).toContainText("cannot keep your work");
});

test("a link carries the model and the data, and runs nothing", async ({ page, browser }) => {
  const solved = await picture(page);
  await button(page, "Copy link").click();
  const other = await browser.newPage();
  await other.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await says(other, "Press Solve");
  expect(await picture(other)).not.toBe(solved);
  await button(other, "Solve").click();
  await says(other, "Solved");
  expect(await picture(other)).toBe(solved);

  await page.goto(link({ title: "", project: { model: ENDLESS, files: [], parameters: "" } }));
  await says(page, "Press Solve");
  await expect(button(page, "Stop")).toBeDisabled();
});

test("a bad link is refused", async ({ page }) => {
  const huge = link({ title: " ".repeat(30e6) });
  for (const [url, words] of [
    [huge, "2 MB"],
    [link({ project: { model: 7, files: [] } }), "damaged"],
    [huge.slice(0, 99), "cut short"],
  ] as const) {
    await page.goto("about:blank");
    await page.goto(url);
    await says(page, "Solved");
    await expect(page.getByRole("alert")).toContainText(words);
  }
});

test("text stays text", async ({ page }) => {
  const text = "</text></pre><img src=x onerror=alert(1)><u>";
  const model = `# ${text}\nlet w = "${text}"\nvar g[1, 1] in 1..2\n"{w}": g[1, 1] = 1\ndraw text(g), corner("r1c1", w)\nshow w`;
  await page.goto(
    link({ title: text, project: { model, files: [{ name: text, text: "" }], parameters: "" } }),
  );
  await says(page, "Press Solve");
  await button(page, "Solve").click();
  await expect(page.locator("figure img")).toBeVisible();
  expect(await picture(page)).toContain("&lt;img");
  await mode(page, "Play");
  await button(page, "Hint").click();
  await expect(page.locator("#text")).toContainText(text);
  await button(page, "Examples").click();
  await expect(page.getByRole("listitem")).toContainText(text);
  await expect(page.locator("u, img[src=x]")).toHaveCount(0);
});

test("files open in any encoding, and the model and its picture save and print", async ({
  page,
}) => {
  const model =
    'use "lib_Sum.cp"\nparam größe[n]\nvar x in 0..99\nx = twice(sum(größe))\nshow "x is {x}"';
  const file = (name: string, buffer: Buffer) => ({ name, mimeType: "text/plain", buffer });
  await page
    .locator("#chooser")
    .setInputFiles([
      file("lib_Sum.cp", Buffer.from("def twice(a) = 2 * a\r\n")),
      file("Sum.cp", Buffer.from(`\ufeff${model}`, "utf16le")),
      file("sizes.csv", Buffer.from("größe\r\n3\r\n4\r\n", "latin1")),
    ]);
  await expect(page.getByAltText("x is 14")).toBeVisible();
  await page.locator("#chooser").setInputFiles(file("more.txt", Buffer.from("1;2;3")));
  await expect(page.getByAltText("x is 12")).toBeVisible();
  for (const [name, saved, text] of [
    ["Save model", "sum.cp", model],
    ["Download picture", "sum.svg", await picture(page)],
  ] as const) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, name).click(),
    ]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
      saved,
      text,
    ]);
  }
  await page.locator("#chooser").setInputFiles(file("book.xlsx", Buffer.from("PK\x03\x04\x00")));
  await expect(page.getByRole("alert")).toContainText(
    "Cannot open book.xlsx: it is not a text file",
  );
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("figure img")).toBeVisible();
  await expect(page.locator("#sources")).toBeHidden();
});

test("it fits a phone, and follows the dark", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 640 });
  await choose(page, "Slitherlink");
  for (const name of ["Set clues", "Play", "Solve"]) {
    await mode(page, name);
    await expect(page.locator("figure img")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  }
  await start(page, "var x in 1..2");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("#model .cm-editor")).toHaveCSS("background-color", "rgb(30, 34, 41)");
});

// Work is kept, linked to, opened and saved.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { expect, type Page, test as plain } from "@playwright/test";

import { ROOT } from "../playground/build/examples.ts";
import {
  button,
  choose,
  editor,
  ENDLESS,
  field,
  holds,
  mode,
  picture,
  says,
  start,
  test,
  write,
} from "./page.ts";

const link = (work: unknown): string =>
  `/#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

const piece = (model: string) => ({ title: "Sent", project: { model, files: [], parameters: "" } });

/** The model of each piece in storage, in alphabetical order. */
const keptModels = (page: Page): Promise<string[]> =>
  page.evaluate(() =>
    Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith("cpsolve.work."))
      .map(([, text]) => (JSON.parse(text) as { project: { model: string } }).project.model)
      .sort(),
  );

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
  await expect.poll(() => keptModels(page)).toEqual(["var theirs in 5..5"]);
  await write(page, "Model", "var mine in 6..6");
  await choose(page, "Masyu");
  await expect(editor(page, "Model")).toContainText("pearl");
  for (const [at, text] of ["var mine in 6..6", "var theirs in 5..5"].entries()) {
    await button(page, "Examples").click();
    await page.getByRole("listitem").nth(at).getByRole("button").first().click();
    await expect(editor(page, "Model")).toHaveText(text);
  }
});

test("a list that another tab has outdated loses nothing", async ({ page, context }) => {
  await start(page, "var a in 1..1");
  const other = await context.newPage();
  // A tab in the background may hear of no change.
  await other.addInitScript(() =>
    addEventListener("storage", (it) => it.stopImmediatePropagation()),
  );
  await other.goto("/");
  await says(other, "Solved");
  await button(other, "Examples").click();
  await write(page, "Model", "var b in 2..2");
  await expect.poll(() => keptModels(other)).toEqual(["var b in 2..2"]);
  await button(other, "Delete Untitled").click();
  await write(page, "Model", "var c in 3..3");
  await expect.poll(() => keptModels(other)).toEqual(["var c in 3..3"]);
  await expect(other.getByRole("listitem")).toHaveCount(1);
  await other.getByRole("listitem").getByRole("button").first().click();
  await editor(other, "Model").press("ControlOrMeta+End");
  await other.keyboard.type("0");
  expect(await keptModels(other)).toEqual(["var c in 3..30"]);
});

test("work from a link is kept once, and still runs nothing", async ({ page }) => {
  const sent = link(piece("var sent in 1..2"));
  for (const url of [sent, "about:blank", sent, "about:blank", "/"]) {
    await page.goto(url);
    if (url !== "about:blank") await says(page, "Opened from a link");
  }
  await choose(page, "Masyu");
  expect(await keptModels(page)).toEqual(["var sent in 1..2"]);
});

test("what is said of a link goes when the work changes", async ({ page }) => {
  await page.goto(link(piece("var x in 1..2")));
  await says(page, "Opened from a link");
  await button(page, "Copy link").click();
  await expect(page.getByRole("alert")).toContainText("link");
  await write(page, "Model", "var y in 1..2");
  await says(page, /^Press Solve/);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.goto("/#v1=damaged");
  await expect(page.getByRole("alert")).toContainText("cannot be opened");
  await page.getByLabel("Title").fill("Mine");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await says(page, "Solved");
  await expect(editor(page, "Model")).toHaveText("var y in 1..2");
});

test("typing leaves the history alone, which may refuse", async ({ page }) => {
  await page.evaluate(() => {
    history.replaceState = () => {
      document.title += "!";
      throw new DOMException("too often", "SecurityError");
    };
  });
  await page.goto(link(piece("var x in 1..2")));
  await says(page, "Opened from a link");
  const title = await page.title();
  await editor(page, "Model").press("ControlOrMeta+End");
  await page.keyboard.type("345");
  expect([await page.title(), await keptModels(page)]).toEqual([title, ["var x in 1..2345"]]);
  await mode(page, "Play");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("data that a typed clue rewrites stays in the list", async ({ page }) => {
  const model = "param clues[2, 2]\nvar g[2, 2] in 1..2\ngiven(g, clues)\ndraw text(g)";
  await start(page, model);
  await write(page, "Data", "# v2\n1 .\n. .");
  await mode(page, "Set");
  for (const cell of ["r1c2", "r2c1"]) await field(page, cell).press("2");
  await expect(editor(page, "Data")).toHaveText("1 22 .");
  expect(await keptModels(page)).toEqual([model, model]);
});

test("the link and the stored work of a release open whole", async ({ page }) => {
  const stored = (name: string): string =>
    readFileSync(`${ROOT}/tests/released/3745803/${name}`, "utf8").trim();
  const isWhole = async (): Promise<void> => {
    await holds(page, "r1c2", "2");
    await expect(page.getByLabel("Title")).toHaveValue("Größe");
    await expect(page.getByLabel("Parameters")).toHaveValue("n = 3");
    await expect(page.getByLabel("File", { exact: true }).locator("option")).toHaveText([
      "rules.cp",
      "clues.txt",
    ]);
    await mode(page, "Solve");
    await button(page, "Count").click();
    await says(page, /^1 solution/);
  };
  await page.evaluate((items) => {
    sessionStorage.clear();
    Object.assign(localStorage, JSON.parse(items));
  }, stored("storage.json"));
  await page.reload();
  await isWhole();
  await choose(page, "Masyu");
  await page.goto(`/${stored("link.txt")}`);
  await says(page, "Opened from a link");
  await mode(page, "Play");
  await isWhole();
});

test("full storage is a message, until there is room", async ({ page }) => {
  await start(page, `# ${"old ".repeat(999)}`);
  await choose(page, "Masyu");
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
  await button(page, "Copy link").click();
  await expect(page.getByRole("alert")).toContainText(["cannot keep your work", "link"]);
  await write(page, "Data", " ");
  await button(page, "Examples").click();
  await button(page, "Delete Untitled").click();
  expect(await keptModels(page)).toEqual([ENDLESS]);
  await expect(page.locator("#storage-notice")).toBeHidden();
});

test("a link carries the model and the data, and runs nothing", async ({ page, browser }) => {
  await button(page, "Solve").click();
  await says(page, "Solved");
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
    ["/#v2=abc", "it is of version 2"],
  ] as const) {
    await page.goto("about:blank");
    await page.goto(url);
    await says(page, "Press Solve");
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

test("pieces of work have different titles, and a deletion can be undone", async ({ page }) => {
  await start(page, "var a in 1..1");
  await start(page, "var b in 2..2");
  await expect(page.getByLabel("Title")).toHaveValue("Untitled (2)");
  for (const model of ["var c in 3..3", "var d in 4..4"]) {
    await page.goto(link(piece(model)));
    await expect(editor(page, "Model")).toHaveText(model);
  }
  await button(page, "Examples").click();
  await expect(page.locator("li span")).toHaveText([
    "Sent (2)",
    "Sent",
    "Untitled (2)",
    "Untitled",
  ]);
  await button(page, "Delete Untitled").click();
  expect(await keptModels(page)).not.toContain("var a in 1..1");
  await page.keyboard.press("Enter");
  expect(await keptModels(page)).toContain("var a in 1..1");
});

plain("a solver that cannot be downloaded is a message", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("The solver could not be downloaded");
  await button(page, "Try again").click();
  await says(page, "Press Solve");
});

test("it fits a phone, and follows the dark", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 640 });
  await choose(page, "Slitherlink");
  for (const name of ["Set", "Play", "Solve"]) {
    await mode(page, name);
    await expect(page.locator("figure img")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  }
  await start(page, "var x in 1..2");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("#model .cm-editor")).toHaveCSS("background-color", "rgb(30, 34, 41)");
});

// The buttons of the Solve mode, and the editors.
import { expect } from "@playwright/test";

import {
  button,
  choose,
  cpsolve,
  editor,
  mode,
  ENDLESS,
  picture,
  says,
  start,
  test,
  write,
} from "./page.ts";

test("it lists each solution once, counts them and checks uniqueness", async ({ page }) => {
  await start(page, 'var x, y in 1..3\nx < y\nshow "{x}{y}"');
  await page.keyboard.press("ControlOrMeta+Enter");
  const seen = [];
  for (const status of ["Solved", "Solution 2", "Solution 3"]) {
    await says(page, status);
    seen.push(await page.locator("figure img").getAttribute("alt"));
    await button(page, "Next").click();
  }
  await says(page, "There are no more: 3 solutions in all");
  expect(seen.sort()).toEqual(["12\n", "13\n", "23\n"]);
  await expect(button(page, "Next")).toBeDisabled();
  await button(page, "Count").click();
  await says(page, /^3 solutions$/);
  await button(page, "Unique?").click();
  await says(page, "Several solutions");
  await expect(page.locator("figure")).toHaveCount(2);
  await write(page, "Model", "var x, y in 1..3\nx < y\nx + y = 4\ny < x");
  await expect(page.locator("#stale")).toBeVisible();
  await button(page, "Explain").click();
  await says(page, "these 2 constraints conflict");
  await expect(page.locator("#text")).toContainText("y < x");
});

test("it grades as the command does, and takes parameters", async ({ page }) => {
  await button(page, "Grade").click();
  await says(page, cpsolve(["grade", "examples/masyu.cp", "examples/data/masyu.txt"]).trim());
  await choose(page, "Queens");
  await page.getByLabel("Parameters").fill("n = 10");
  await button(page, "Count").click();
  await says(page, "724 solutions");
  await page.getByLabel("Parameters").fill("10");
  await button(page, "Count").click();
  await says(page, "`10` sets no parameter");
});

test("it ranks objectives, lists broken wishes and finds the fewest steps", async ({ page }) => {
  await choose(page, "Wedding tables");
  await button(page, "Solve").click();
  await says(page, "optimal objectives: 1 in broken wishes, 4, 4");
  expect(await picture(page)).toMatch(/keep\sthem\sapart/);
  await choose(page, "Water jugs");
  await page.getByLabel("Parameters").fill("least steps = 0..5");
  await button(page, "Solve").click();
  await says(page, /^No solution for steps in 0..5$/);
});

test("a long run shows its gap, and a stop does not look like an answer", async ({ page }) => {
  await start(page, `${ENDLESS.replace("600", "6000")}minimize mark[24]`);
  await button(page, "Solve").click();
  await says(page, /best so far \d+ \| bound \d+, gap/);
  await button(page, "Stop").click();
  await says(page, /^Stopped after .* unfinished.*gap/);
  await expect(button(page, "Solve")).toBeFocused();
  expect(await picture(page)).toContain("mark");
  await page.reload();
  await says(page, /^Stopped after .* unfinished.*best so far \d+/);
  await write(page, "Model", "var x in 1..7");
  await button(page, "Count").click();
  await says(page, "7 solutions");
});

test("running out of memory is a message", async ({ page }) => {
  const model = "let all = [[i * j for j in 1..9000000] for i in 1..1]";
  const greedy = [..."abcdefgh"].map((name) => model.replace("all", name)).join("\n");
  await start(page, greedy);
  await button(page, "Solve").click();
  await says(page, "Out of memory");
  await expect(editor(page, "Model")).toContainText("let h =");
  await choose(page, "Sudoku");
  await button(page, "Solve").click();
  await says(page, "Solved");
});

test("errors are underlined in the model and in the data", async ({ page }) => {
  await start(page, 'param grid[2, 2]\nvar x in 1..3\nshow "😀", y\nx % 2 = 0');
  await expect(page.locator("#model .cm-lintRange-error")).toHaveText(["y", "%"]);
  await write(page, "Model", "param grid[2, 2]\nvar x in 1..grid[2, 2]");
  await write(page, "Data", "1 2\n3 oops");
  await expect(page.locator("#data .cm-lintRange-error")).toHaveText(["oops"]);
  await expect(page.locator("#model .cm-lintRange-error")).toHaveCount(0);
  await button(page, "Solve").click();
  await expect(page.locator("#text")).toContainText("data.txt:2:3");
});

test("the editor completes, explains and finds names", async ({ page }) => {
  await start(page, "var width in 1..3\nabs(width) = 1\n");
  await page.keyboard.type("cardina");
  await expect(page.getByRole("option", { name: /^cardinality/ })).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.type("(1, 2");
  await expect(page.locator(".explanation b")).toHaveText("values");
  await page.keyboard.press("ArrowUp");
  await editor(page, "Model").getByText("abs", { exact: true }).hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("the distance from 0");
  for (const key of ["Home", ...Array<string>(5).fill("ArrowRight"), "F12"])
    await page.keyboard.press(key);
  await expect(page.locator("#model .cm-activeLine")).toHaveText("var width in 1..3");
});

test("warnings stand beside every kind of result", async ({ page }) => {
  const model = "var g[1, 2] in 1..2\nvar i in 1..1\nfor i in 1..2 { g[1, i] = i }\ndraw text(g)";
  const warnings = page.getByLabel("Warnings");
  await start(page, model);
  for (const [name, words] of [
    ["Solve", "Solved"],
    ["Count", "1 solution"],
    ["Explain", /solution/],
    ["Grade", "Grade "],
  ] as const) {
    await button(page, name).click();
    await says(page, words);
    await expect(warnings).toContainText("model.cp:3:5");
  }
  for (const name of ["Set", "Play"]) {
    await mode(page, name);
    await expect(warnings).toBeVisible();
    await write(page, "Model", model.replace("var i", "var j"));
    await expect(warnings).toBeHidden();
    await write(page, "Model", model);
  }
});

test("Enter starts a line, though a completion is on offer", async ({ page }) => {
  await start(page, "param n = 1\nvar x in 1..3\n");
  await page.keyboard.type("x > n");
  await page.getByRole("option", { name: /^neighbours/ }).hover();
  await page.keyboard.press("Enter");
  await expect(editor(page, "Model").locator(".cm-line").nth(2)).toHaveText("x > n");
  await expect(editor(page, "Model").locator(".cm-line")).toHaveCount(4);
});

test("a long answer in text stays large enough to read", async ({ page }) => {
  await start(page, 'var x in 1..1\nfor k in 1..200 { show "line {k} has {x}" }');
  await button(page, "Solve").click();
  await says(page, "Solved");
  const width = Number(/viewBox="0 0 ([\d.]+)/.exec(await picture(page))?.[1]);
  expect((await page.locator("figure img").boundingBox())?.width).toBeGreaterThan(0.85 * width);
});

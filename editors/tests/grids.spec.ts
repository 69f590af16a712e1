// Typing clues into a picture, and playing in one.
import { readFileSync } from "node:fs";

import { expect, test as plain } from "@playwright/test";

import { examples, load } from "../playground/build/examples.ts";
import {
  button,
  choose,
  cpsolve,
  editor,
  mode,
  picture,
  says,
  start,
  test,
  write,
} from "./page.ts";

const LATIN = `param clues[2, 2]
var grid[2, 2] in 1..2
given(grid, clues)
latin(grid)
draw text(grid)`;

test("clues are typed into the grid, which says how many solutions they leave", async ({
  page,
}) => {
  await start(page, LATIN);
  await mode(page, "Set clues");
  await says(page, "Several solutions");
  await page.getByLabel("r1c1").press("7");
  await expect(page.locator("#text")).toContainText("a clue here is in");
  await page.keyboard.type("12");
  await says(page, "The solution is unique");
  for (const key of ["ArrowRight", "ArrowDown", "1"]) await page.keyboard.press(key);
  await says(page, "No solution");
  await expect(editor(page, "Data").locator(".cm-line")).toHaveText(["2 .", ". 1", ""]);
  await page.keyboard.press("Backspace");
  await says(page, "The solution is unique");
});

test("a clue that the model refuses is not kept, and the rest of the data is", async ({ page }) => {
  await choose(page, "Tents");
  await mode(page, "Set clues");
  await page.getByLabel("r1c1").press("q");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Delete");
  await says(page, "Without the clue in red: the solution is unique");
  await expect(page.locator("#text")).toContainText("“q” in r1c1 is not kept");
  await expect(page.getByLabel("r1c1")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("r1c1").press("x");
  await says(page, "No solution");
  await page.keyboard.press("Backspace");
  await says(page, "The solution is unique");
  await expect(editor(page, "Data")).toContainText('"columns": [4, 0, 0, 3, 0, 4, 0]');
});

test("a clue may take several keys, and comments are kept", async ({ page }) => {
  await choose(page, "Yajilin");
  await write(page, "Data", "# Mine\n\n. . .\n. . .\n. . .\n#the end");
  await mode(page, "Set clues");
  await page.getByLabel("r2c2").press("0");
  await says(page, "in red");
  await page.keyboard.press("e");
  await says(page, /^The solution is unique/);
  await expect(editor(page, "Data")).toHaveText(/^# Mine#the end[ .]*0e[ .]*$/);
  await write(page, "Data", "1 2 3\n4 5");
  await says(page, "Error");
  await expect(page.locator("figure")).toHaveCount(0);
});

test("a generated puzzle is unique on the command line too", async ({ page }, info) => {
  await mode(page, "Set clues");
  await page.getByLabel("Size").fill("5x6");
  await button(page, "Generate").click();
  await expect(page.locator("figure input")).toHaveCount(30);
  await says(page, "The solution is unique");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save data").click(),
  ]);
  await file.saveAs(info.outputPath("new.txt"));
  expect(cpsolve(["examples/masyu.cp", info.outputPath("new.txt"), "--count"])).toBe("1\n");
  expect(readFileSync(info.outputPath("new.txt"), "utf8").trim().split("\n")).toHaveLength(5);
});

test("a number puzzle is played, with hints and mistakes", async ({ page }) => {
  await start(page, LATIN);
  await write(page, "Data", "1 .\n. .");
  await mode(page, "Play");
  await expect(page.locator("figure input")).toHaveCount(3);
  await page.getByLabel("grid[1, 2]").press("7");
  await says(page, "“7” is no value for grid[1, 2]");
  await page.getByLabel("grid[1, 2]").press("1");
  await button(page, "Hint").click();
  await says(page, "This entry is wrong: r1c2 is 1");
  await expect(page.getByLabel("grid[1, 2]")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("grid[1, 2]").press("2");
  await button(page, "Hint").click();
  await says(page, "Hint: r2c1 is 2");
  await expect(page.locator("#text")).toContainText("column 1");
  // The green of a hint's target.
  expect(await picture(page)).toContain("#b9edb9");
  await page.goto("about:blank");
  await page.goto("/");
  await expect(page.getByLabel("grid[2, 1]")).toHaveValue("2");
  await page.getByLabel("grid[2, 2]").press("1");
  await says(page, "Solved");
});

test("a loop is drawn by keyboard", async ({ page }) => {
  await write(page, "Data", "b . .\n. . .\n. . b");
  await mode(page, "Play");
  await expect(page.locator("figure button")).toHaveCount(12);
  await page.getByLabel("across[1, 1]").press("Space");
  for (const key of ["ArrowRight", "Space"]) await page.keyboard.press(key);
  await expect(page.getByLabel("across[1, 2]")).toHaveAttribute("aria-pressed", "true");
  for (const key of ["ArrowDown", "ArrowLeft", "Space"]) await page.keyboard.press(key);
  for (const name of ["down[2, 1]", "down[1, 3]", "down[2, 3]", "across[3, 1]"])
    await page.getByLabel(name).click();
  await says(page, "Click to mark");
  await page.getByLabel("across[3, 2]").click();
  await says(page, "Solved");
});

plain("hints solve each drawn example, and its clues can be typed again", () => {
  const solver = load();
  let [played, typed] = [0, 0];
  for (const { name, project } of examples().filter((it) => /^ *draw /m.test(it.project.model))) {
    const { svg, fields } = solver.ask({ ask: "clues", project });
    const cell = fields.findIndex((field) => field.text);
    if (cell >= 0) {
      const file = solver.ask({ ask: "set_clue", project, cell, text: fields[cell]?.text ?? "" });
      expect(solver.ask({ ask: "clues", project: { ...project, files: [file] } }).svg, name).toBe(
        svg,
      );
      typed++;
    }
    const verdict = [...solver.search({ ask: "start", project, goal: "unique" })].at(-1)?.status;
    if (verdict !== "the solution is unique") continue;
    let entries = {};
    const first = solver.ask({ ask: "play", project, entries });
    expect(first.is_solved, name).toBe(false);
    // Each hint starts afresh, so the large ones and the hard variant would take too long.
    if (first.fields.length > 150 || name === "variant_sudoku") continue;
    for (let hint; (hint = solver.ask({ ask: "hint", project, entries })).svg;)
      entries = { ...entries, ...hint.found };
    const end = solver.ask({ ask: "play", project, entries });
    expect([end.is_solved, end.fields.length > 0], name).toEqual([true, true]);
    played++;
  }
  expect(Math.min(played, typed)).toBeGreaterThan(15);
});

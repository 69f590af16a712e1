// Puzzles are set in their pictures, generated, pasted in and copied out.
import { readFileSync, writeFileSync } from "node:fs";

import { expect, type Page, test as plain } from "@playwright/test";

import { examples, load } from "../playground/build/examples.ts";
import { attempt } from "../playground/src/dom.ts";
import {
  blank,
  button,
  choose,
  cpsolve,
  drag,
  editor,
  field,
  holds,
  KILLER,
  LATIN,
  middle,
  mode,
  picture,
  press,
  says,
  start,
  test,
  write,
} from "./page.ts";

const SUDOKU = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

async function paste(page: Page, text: string): Promise<void> {
  await page.getByLabel("Paste a puzzle").fill(text);
  await page.keyboard.press("Enter");
}

test("clues are typed, and each change gets its verdict and its evidence", async ({ page }) => {
  await start(page, LATIN);
  await mode(page, "Set");
  await says(page, "Several solutions");
  await field(page, "r1c1").click();
  await press(page, "7");
  await says(page, "“7” cannot go in r1c1, which takes 1 to 2");
  await press(page, "1 2");
  await says(page, "The solution is unique");
  await press(page, "ArrowRight ArrowDown 1");
  await says(page, "No solution: what is marked cannot all hold");
  expect((await picture(page)).split("#ffd6d6")).toHaveLength(3);
  await expect(page.locator("#text")).toContainText("grid[2, 2] = 1");
  await expect(editor(page, "Data").locator(".cm-line")).toHaveText(["2 .", ". 1", ""]);
  await press(page, "Backspace");
  await says(page, "The solution is unique");
  await press(page, "ControlOrMeta+z");
  await says(page, "No solution");
  await press(page, "Delete ArrowUp ArrowLeft Delete");
  await says(page, "Several solutions");
  // Each candidate would decide the puzzle.
  await expect.poll(async () => (await picture(page)).split("#0b7a27").length).toBe(9);
});

test("a Killer is set from nothing by mouse, and played to its end @firefox", async ({
  page,
}, info) => {
  await blank(page, "Killer sudoku", "4");
  for (const [cells, total] of KILLER) {
    await drag(page, cells);
    await page.keyboard.type(total);
  }
  await says(page, "The solution is unique");
  await holds(page, "r1c2", "cage 1, total 3");
  writeFileSync(info.outputPath("killer.json"), await editor(page, "Data").innerText());
  const answer = cpsolve([
    "examples/killer_sudoku.cp",
    info.outputPath("killer.json"),
    "--all",
    "--json",
  ]);
  const grids = answer.match(/"grid": \[\[.*?\]\]/g) ?? [];
  expect(grids).toHaveLength(1);

  await field(page, "r1c1").click();
  await press(page, "9");
  await says(page, "No solution: what is marked");
  await expect(page.locator("#text")).toHaveText(/^the cage r1c1 r1c2 makes 9/);
  expect((await picture(page)).split(/#ffd6d6|#ffe3e3/)).toHaveLength(3);
  await press(page, "ControlOrMeta+z Delete");
  await holds(page, "r1c2", "cage 1");
  await press(page, "Delete");
  await holds(page, "r1c2", "blank");
  await holds(page, "r1c3", /^cage 1,/);
  await press(page, "ControlOrMeta+z ControlOrMeta+z");
  await holds(page, "r1c2", "cage 1, total 3");

  await mode(page, "Play");
  await holds(page, "r1c1", "blank");
  for (const [at, digit] of (grids[0]?.match(/\d/g) ?? []).entries())
    await field(page, `r${Math.floor(at / 4) + 1}c${(at % 4) + 1}`).press(digit);
  await says(page, "Solved");
});

test("regions are set by keyboard alone, and a letter names one in either case @firefox", async ({
  page,
}) => {
  await blank(page, "Jigsaw sudoku", "2");
  await says(page, "Not finished: the region at r1c1 has 4 cells, not 2");
  await page.getByRole("radio", { name: "clues" }).press("ArrowRight");
  await expect(page.locator("#advice")).toContainText("new region");
  await press(page, "Tab Tab Tab Tab");
  await expect(field(page, "r1c1")).toBeFocused();
  await press(page, "Shift+ArrowRight ArrowDown Space");
  await holds(page, "r1c2", "region A");
  await holds(page, "r2c2", "region B");
  await press(page, "ArrowLeft b");
  await holds(page, "r2c1", "region B");
  await says(page, "Several solutions");
});

test("lines are dragged, and dots and pearls are clicked", async ({ page }) => {
  await blank(page, "Thermo sudoku", "4");
  await mode(page, "thermometers");
  await expect(page.locator("#advice")).toContainText("Drag along");
  await drag(page, ["r1c1", "r2c2", "r2c3", "r3c3", "r2c3", "r2c4"]);
  await expect(editor(page, "Data")).toContainText('"r1c1 r2c2 r2c3 r2c4"');
  await mode(page, "white dots");
  await holds(page, "r1c1", "blank");
  const [left, right] = [await middle(page, "r4c1"), await middle(page, "r4c2")];
  await page.mouse.click(left.x + 0.45 * (right.x - left.x), left.y);
  await holds(page, "r4c2", "on r4c1 r4c2");
  await page.mouse.click(left.x + 0.55 * (right.x - left.x), left.y);
  await holds(page, "r4c2", "blank");

  await blank(page, "KenKen", "2");
  await drag(page, ["r1c1", "r1c2"]);
  await press(page, "2 /");
  await holds(page, "r1c2", "cage 1, operation over, target 2");

  await blank(page, "Masyu", "3");
  for (const name of ["r1c1", "r1c1", "r3c3", "r3c3"]) await field(page, name).click();
  await says(page, "The solution is unique");
  await expect(editor(page, "Data").locator(".cm-line")).toHaveText([
    "b . .",
    ". . .",
    ". . b",
    "",
  ]);
});

test("clues stand at corners and beside the grid, and may take several keys", async ({ page }) => {
  await blank(page, "Gokigen", "2");
  await field(page, "the top left of r2c2").click();
  await press(page, "4");
  await says(page, "The solution is unique");
  await blank(page, "Skyscrapers", "2");
  await field(page, "right of row 2").click();
  await press(page, "2");
  await says(page, "The solution is unique");
  await expect(editor(page, "Data")).toContainText('"right": [0, 2]');

  await choose(page, "Yajilin");
  await write(page, "Data", "# Mine\n\n. . .\n. . .\n. . .\n#the end");
  await expect(page.locator("figure button")).toHaveCount(9);
  await field(page, "r2c2").click();
  await press(page, "0 E");
  await holds(page, "r2c2", "0e");
  await expect(editor(page, "Data")).toHaveText(/^# Mine#the end[ .]*0e[ .]*$/);
  await write(page, "Data", "1 2 3\n4 5");
  await says(page, "Error");
  await expect(page.locator("figure")).toHaveCount(0);
});

test("Generate is offered where it works, and its puzzle is unique", async ({ page }, info) => {
  await mode(page, "Set");
  await page.getByLabel("Size").fill("5x6");
  await button(page, "Generate").click();
  await expect(page.locator("figure button")).toHaveCount(30);
  await says(page, "The solution is unique");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Save data").click(),
  ]);
  await file.saveAs(info.outputPath("new.txt"));
  expect(cpsolve(["examples/masyu.cp", info.outputPath("new.txt"), "--count"])).toBe("1\n");
  expect(readFileSync(info.outputPath("new.txt"), "utf8").trim().split("\n")).toHaveLength(5);
  await choose(page, "Numberlink");
  await says(page, "The solution is unique");
  await expect(button(page, "Generate")).toBeHidden();
  await choose(page, "Killer sudoku");
  await page.getByLabel("Size").fill("6");
  await button(page, "Generate").click();
  await expect(page.locator("figure button")).toHaveCount(36);
  await says(page, "The solution is unique");
});

test("digits and addresses are pasted in, and copied out", async ({ page }) => {
  await mode(page, "Play");
  await field(page, "r1c1-r1c2").focus();
  await page.evaluate(
    (text) => {
      const clipboardData = { getData: () => text };
      document.activeElement?.dispatchEvent(
        Object.assign(new Event("paste", { bubbles: true }), { clipboardData }),
      );
    },
    SUDOKU.replaceAll(".", "0"),
  );
  await expect(page.getByLabel("Title")).toHaveValue("Sudoku");
  await button(page, "Copy digits").click();
  await expect(page.getByLabel("Grid", { exact: true })).toHaveValue(SUDOKU);
  for (const [model, data] of [
    ["slitherlink", "slitherlink.txt"],
    ["killer_sudoku", "killer_sudoku.json"],
    ["heyawake", "heyawake.json"],
  ]) {
    const address = cpsolve([`examples/${model}.cp`, `examples/data/${data}`, "--link"]).trim();
    await paste(page, address);
    await expect(page.getByLabel("Paste a puzzle")).toHaveValue("");
    await button(page, "Copy address").click();
    await expect(page.getByLabel("Address", { exact: true })).toHaveValue(address);
  }
  await button(page, "Copy digits").click();
  await expect(page.getByRole("alert")).toContainText("digits cannot say its `regions`");
  await paste(page, "https://puzz.link/p?mochikoro/2/2/1i");
  await expect(page.getByRole("alert")).toContainText("mochikoro");
  await paste(page, "12 hello");
  await expect(page.getByRole("alert")).toContainText("neither a link nor a grid");
});

plain("each example's clues are typed again, typed on a blank grid, and pasted back", () => {
  const solver = load();
  let [rewritten, copied] = [0, 0];
  for (const { name, project } of examples()) {
    const puzzle = solver.ask({ ask: "puzzle", project });
    if (!puzzle) continue;
    const { board, tool, size } = solver.ask({ ask: "set", project, tool: null, gesture: null });
    const clue = board.fields.find((it) => /^\w$/.test(it.state));
    if (!clue) continue;
    const { spot, state: key } = clue;
    const erased = solver.ask({ ask: "set", project, tool, gesture: { is: "erase", spot } });
    expect(erased.board.svg, name).not.toBe(board.svg);
    const without = { ...project, files: erased.file ? [erased.file] : [] };
    const typed = solver.ask({
      ask: "set",
      project: without,
      tool,
      gesture: { is: "key", spot, before: "", key },
    });
    expect(typed.board.svg, name).toBe(board.svg);
    const fresh = { ...project, files: [solver.ask({ ask: "blank", project, size })] };
    const gesture = { is: "key", spot, before: "", key } as const;
    expect(solver.ask({ ask: "set", project: fresh, tool, gesture }).file, name).not.toBeNull();
    const digits = attempt(() => solver.ask({ ask: "copy", project, form: "digits" }));
    const pasted = digits && solver.ask({ ask: "paste", project: fresh, text: digits }).project;
    if (pasted) expect(solver.ask({ ask: "puzzle", project: pasted })?.svg, name).toBe(puzzle.svg);
    [rewritten, copied] = [rewritten + 1, copied + Number(Boolean(pasted))];
  }
  expect(Math.min(rewritten, copied)).toBeGreaterThan(15);
});

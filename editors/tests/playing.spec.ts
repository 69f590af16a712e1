// Puzzles are played in their pictures, by mouse and by keyboard.
import { expect, test as plain } from "@playwright/test";

import { examples, load } from "../playground/build/examples.ts";
import {
  button,
  choose,
  drag,
  field,
  holds,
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

const RED = "#ffd6d6";

test("a number puzzle has pencil marks, undo, and its broken rules marked @firefox", async ({
  page,
}) => {
  await choose(page, "Sudoku");
  await write(page, "Data", `53${".".repeat(79)}`);
  await mode(page, "Play");
  await field(page, "r1c3").click();
  await press(page, "3 2");
  await holds(page, "r1c3", "2");
  await press(page, "0");
  await says(page, "“0” cannot go in r1c3, which takes 1 to 9");
  await press(page, "ArrowDown Shift+Digit4 Shift+Digit7 Shift+Digit1 Shift+Digit4");
  await holds(page, "r2c3", "pencilled 1 7");
  await expect(page.locator("#caption")).toHaveText("r2c3: pencilled 1 7");
  await field(page, "r1c9").click();
  await press(page, "5");
  await says(page, "A rule is broken: row 1");
  await expect(page.locator("figure [aria-invalid=true]")).toHaveAccessibleName("r1c9");
  expect((await picture(page)).split(RED)).toHaveLength(3);
  await press(page, "ControlOrMeta+z ControlOrMeta+z");
  await holds(page, "r2c3", "pencilled 1 4 7");
  expect(await picture(page)).not.toContain(RED);
  await button(page, "Redo").click();
  await holds(page, "r2c3", "pencilled 1 7");
  await button(page, "Restart").click();
  await holds(page, "r1c3", "blank");
  await button(page, "Undo").click();
  await holds(page, "r1c3", "2");
  await page.reload();
  await holds(page, "r2c3", "pencilled 1 7");
});

test("a full grid that is wrong says so, and hints find the mistake", async ({ page }) => {
  await start(page, LATIN);
  await write(page, "Data", "1 .\n. .");
  await mode(page, "Play");
  await field(page, "r1c2").click();
  await press(page, "2 ArrowDown 2 ArrowLeft 2");
  await says(page, "The grid is full, but it breaks a rule");
  await button(page, "Hint").click();
  await says(page, "This entry is wrong: r2c2 is 2");
  await expect(field(page, "r2c2")).toHaveAttribute("aria-invalid", "true");
  await field(page, "r2c2").press("Delete");
  await button(page, "Hint").click();
  await says(page, "Hint: r2c2 is 1, and that solves it");
  await expect(page.locator("#text")).toContainText(/(row|column) 2/);
  await expect(page.locator("#text")).toBeInViewport();
  await expect(field(page, "r2c2")).toBeInViewport();
});

test("a loop is drawn by dragging, and a drag along it rubs it out @firefox", async ({ page }) => {
  await write(page, "Data", "b . .\n. . .\n. . b");
  await mode(page, "Play");
  const [first, second] = [await middle(page, "r1c1-r1c2"), await middle(page, "r1c1-r2c1")];
  const step = 2 * (first.x - second.x);
  const through = async (...cells: number[][]): Promise<void> => {
    for (const [at, [row = 0, column = 0]] of cells.entries()) {
      await page.mouse.move(second.x + step * (column - 1), first.y + step * (row - 1));
      if (at === 0) await page.mouse.down();
    }
  };
  await through([1, 1], [1, 3], [3, 3]);
  await holds(page, "r2c3-r3c3", "on the line");
  await page.mouse.up();
  await through([3, 3], [2, 3]);
  await page.mouse.up();
  await holds(page, "r2c3-r3c3", "blank");
  await field(page, "r2c1-r2c2").click({ button: "right" });
  await holds(page, "r2c1-r2c2", "not on the line");
  await button(page, "Check").click();
  await says(page, "No rule is broken so far, but this one is not met yet");
  await through([2, 3], [3, 3], [3, 1], [1, 1]);
  await page.mouse.up();
  await says(page, "Solved");
  await button(page, "Undo").click();
  await holds(page, "r3c1-r3c2", "blank");
  await holds(page, "r1c2-r1c3", "on the line");
});

test("a loop and some shading are entered by keyboard alone", async ({ page }) => {
  await choose(page, "Slitherlink");
  await write(page, "Data", "4 .");
  await page.getByRole("radio", { name: "Solve" }).focus();
  await press(page, "ArrowLeft");
  await holds(page, "the top of r1c1", "blank");
  await press(page, "Tab Tab Tab Tab Tab Tab");
  await expect(field(page, "the top of r1c1")).toBeFocused();
  await press(page, "Space ArrowDown Space ArrowLeft Space ArrowRight ArrowRight Shift+Space");
  await holds(page, "the right of r1c2", "not on the line");
  await field(page, "the bottom of r1c1").press("Enter");
  await says(page, "Solved");

  await start(page, "var on[2, 3] in bool\nall(on[1, ..]) and not any(on[2, ..])\ndraw shade(on)");
  await field(page, "r1c1").focus();
  await page.keyboard.down("Shift");
  await press(page, "ArrowRight ArrowRight");
  await page.keyboard.up("Shift");
  await says(page, "Solved");
  await press(page, "ControlOrMeta+z");
  await holds(page, "r1c1", "blank");
});

test("regions are painted, and bridges are doubled", async ({ page }) => {
  await choose(page, "Shikaku");
  await write(page, "Data", "2 . .\n. 4 .");
  await mode(page, "Play");
  await drag(page, ["r1c2", "r1c3"]);
  await says(page, "Drag from a clue");
  await drag(page, ["r1c1", "r2c1"]);
  await drag(page, ["r2c2", "r1c2", "r1c3", "r2c3"]);
  await says(page, "Solved");

  await choose(page, "Hashi");
  await write(page, "Data", "2 . 3\n. . .\n. . 1");
  await holds(page, "r1c3-r3c3", "blank");
  for (const name of ["r1c1-r1c3", "r1c3-r3c3"]) await field(page, name).click();
  await says(page, "The grid is full, but it breaks a rule");
  await field(page, "r1c1-r1c3").click();
  await says(page, "Solved");
});

test("the solution is never shown unasked, and entries do not outlive their data", async ({
  page,
}) => {
  const bare = await picture(page);
  await mode(page, "Play");
  await field(page, "r1c1-r1c2").click();
  await holds(page, "r1c1-r1c2", "on the line");
  await page.getByRole("radio", { name: "Play" }).press("ArrowRight");
  await says(page, "Press Solve");
  expect(await picture(page)).toBe(bare);
  await mode(page, "Set");
  await says(page, "The solution is unique");
  expect(await picture(page)).toBe(bare);
  await mode(page, "Play");
  await write(page, "Data", "b . .\n. . .\n. . b");
  await expect(page.locator("figure button")).toHaveCount(12);
  await holds(page, "r1c1-r1c2", "blank");
  await button(page, "Examples").click();
  await page.getByRole("listitem").last().getByRole("button").first().click();
  await holds(page, "r1c1-r1c2", "on the line");
});

plain("hints solve each small drawn example, and break no rule on the way", () => {
  const solver = load();
  let played = 0;
  for (const { name, project } of examples()) {
    if (!solver.ask({ ask: "puzzle", project })) continue;
    let view = solver.ask({ ask: "play", project, entries: {} });
    expect(view.status, name).toBe("");
    // Each hint starts afresh, so the large ones would take too long.
    if (view.board.fields.length === 0 || view.board.fields.length > 50) continue;
    const verdict = [...solver.search({ ask: "start", project, goal: "unique" })].at(-1)?.status;
    if (verdict !== "the solution is unique") continue;
    while (view.tone === "plain") {
      const hint = solver.ask({ ask: "hint", project, entries: view.entries });
      expect(hint.status, name).toMatch(/^hint/);
      view = solver.ask({ ask: "play", project, entries: hint.entries });
    }
    expect(view.status, name).toMatch(/^solved/);
    played++;
  }
  expect(played).toBeGreaterThan(20);
});

plain("a rule is called broken only if no solution has the entries that are marked", () => {
  const solver = load();
  const model = `var g[3, 3] in 1..3
latin(g)
"the corners make 8": g[1, 1] + g[1, 3] + g[3, 1] + g[3, 3] = 8
g[1, 2] < g[2, 2]
draw text(g)`;
  const project = { model, files: [], parameters: "" };
  const grids = Array.from({ length: 3 ** 9 }, (_, code) =>
    [...code.toString(3).padStart(9, "0")].map((it) => Number(it) + 1),
  );
  const solutions = grids.filter((g) => {
    const at = (cell: number): number => g[cell] ?? 0;
    const lines = [0, 1, 2].flatMap((k) => [
      [3 * k, 3 * k + 1, 3 * k + 2],
      [k, k + 3, k + 6],
    ]);
    return (
      lines.every((line) => new Set(line.map(at)).size === 3) &&
      at(0) + at(2) + at(6) + at(8) === 8 &&
      at(1) < at(4)
    );
  });
  let [seed, fouls, solved] = [1, 0, 0];
  const random = (count: number): number => (seed = (seed * 48271) % 2147483647) % count;
  for (let round = 0; round < 400; round++) {
    const base = solutions[random(solutions.length)] ?? [];
    const grid = base.map((value) => (random(8) === 0 ? random(4) : value));
    const filled = grid.flatMap((value, cell) =>
      value ? [[`g[${Math.floor(cell / 3) + 1}, ${(cell % 3) + 1}]`, String(value)]] : [],
    );
    const entries = Object.fromEntries(filled) as Record<string, string>;
    const { board, tone } = solver.ask({ ask: "play", project, entries });
    const marked = board.fields.flatMap((it, cell) => (it.is_broken ? [cell] : []));
    const isSolution = solutions.some((it) => String(it) === String(grid));
    expect(tone === "good", String(grid)).toBe(isSolution);
    if (!grid.includes(0)) expect(marked.length > 0, String(grid)).toBe(!isSolution);
    if (marked.length > 0)
      expect(solutions.filter((it) => marked.every((cell) => it[cell] === grid[cell]))).toEqual([]);
    [fouls, solved] = [fouls + Number(marked.length > 0), solved + Number(isSolution)];
  }
  expect(Math.min(fouls, solved)).toBeGreaterThan(50);
});

// Opens links in pzpr, which is puzz.link's own library, and has it check a solution of each.
//
// Each line of standard input is `{"address": …, "solution": …}`, where the solution is as `--json` prints
// it. Each line of output has the `address` as pzpr writes it, and the `faults` that it finds. It is `null`
// for a genre that this version lacks.
const { readFileSync } = require("node:fs");
// @ts-expect-error It has no types.
const pzpr = require("pzpr");

/** @typedef {Record<string, any>} Solution */

const TRIANGLES = ["none", "", "sw", "se", "ne", "nw"];

/**
 * Calls `enter` with each value of a grid, and its place in half cells.
 * @param {unknown[][] | undefined} grid
 * @param {(value: any, x: number, y: number) => void} enter
 */
function each(grid, enter) {
  grid?.forEach((row, r) => row.forEach((value, c) => enter(value, 2 * c + 1, 2 * r + 1)));
}

/**
 * @param {any} board
 * @param {string} genre
 * @param {Solution} solution
 */
function fillIn(board, genre, solution) {
  const shift = genre === "slither" ? -1 : 0;
  each(solution.across, (on, x, y) => (board.getb(x + 1 + shift, y + shift).line = Number(on)));
  each(solution.down, (on, x, y) => (board.getb(x + shift, y + 1 + shift).line = Number(on)));
  for (const name of ["shaded", "rock", "sea", "star", "light", "filled", "mine"])
    each(solution[name], (on, x, y) => (board.getc(x, y).qans = Number(on)));
  // This version has the outline of a cave for its answer.
  if (genre === "bag")
    for (const border of Array.from(board.border)) {
      const [first, second] = border.sidecell.map((/** @type {any} */ it) => it.isnull || it.qans === 1);
      border.line = Number(first !== second);
    }
  each(solution.tent, (on, x, y) => (board.getc(x, y).anum = on ? 2 : -1));
  each(solution.black, (on, x, y) => (board.getc(x, y).anum = on ? 2 : 1));
  each(solution.rising, (on, x, y) => (board.getc(x, y).qans = on ? 32 : 31));
  each(solution.half, (half, x, y) => (board.getc(x, y).qans = TRIANGLES.indexOf(half)));
  each(solution.digit, (digit, x, y) => digit && (board.getc(x - 2, y - 2).anum = digit));
  each(solution.grid ?? solution.height, (value, x, y) => {
    const number = typeof value === "number" ? value : "ABCDEFGH".indexOf(value) + 1;
    if (number > 0 && board.getc(x, y).qnum < 0) board.getc(x, y).anum = number;
  });
  const pieces = solution.room ?? solution.galaxy ?? (genre === "fillomino" ? solution.grid : undefined);
  each(pieces, (label, x, y) => {
    const [row, column] = [(y - 1) / 2, (x - 1) / 2];
    if (column > 0) board.getb(x - 1, y).qans = Number(pieces[row][column - 1] !== label);
    if (row > 0) board.getb(x, y - 1).qans = Number(pieces[row - 1][column] !== label);
  });
  for (const [span, count] of Object.entries(solution.bridges ?? {})) {
    const [top, left, bottom, right] = (span.match(/\d+/g) ?? []).map((it) => 2 * Number(it) - 1);
    for (let x = left + 1; x < right && count; x += 2) board.getb(x, top).line = count;
    for (let y = top + 1; y < bottom && count; y += 2) board.getb(left, y).line = count;
  }
  board.rebuildInfo();
}

/** @param {{ address: string, solution: Solution }} question */
function answer({ address, solution }) {
  if (!pzpr.variety(/\?(\w+)/.exec(address)?.[1]).valid) return null;
  const puzzle = new pzpr.Puzzle().open(address);
  const own = puzzle.getURL();
  fillIn(puzzle.board, puzzle.pid, solution);
  const result = puzzle.check(true);
  return { address: own, faults: result.complete ? [] : [result.text] };
}

for (const line of readFileSync(0, "utf8").trim().split("\n"))
  console.log(JSON.stringify(answer(JSON.parse(line))));

#!/usr/bin/env python3
"""Time the installed Python package: sudokus beside CP-SAT's Python API, Ctrl-C, and memory in a long listing.

Run it from the checkout, with cpsolve and ortools installed.
"""
import itertools
import os
import resource
import signal
import statistics
import threading
import time
from collections.abc import Callable

from ortools.sat.python import cp_model as cp

import cpsolve

Clues = list[list[int | None]]
SUDOKU = cpsolve.Model("examples/sudoku.cp")
RULER = """
    var mark[30] in 0..9000
    strictly_increasing(mark); all_different(b - a for [a, b] in pairs(mark)); minimize mark[30]
"""


def by_cpsolve(clues: Clues) -> object:
    return SUDOKU.solve(clues=clues)["grid"]


def by_a_new_model(clues: Clues) -> object:
    return cpsolve.Model(SUDOKU.text).solve(clues=clues)["grid"]


def by_cpsat(clues: Clues) -> object:
    model = cp.CpModel()
    grid = [[model.new_int_var(clue or 1, clue or 9, "") for clue in row] for row in clues]
    for i in range(9):
        model.add_all_different(grid[i])
        model.add_all_different(row[i] for row in grid)
        model.add_all_different(grid[i // 3 * 3 + r][i % 3 * 3 + c] for r in range(3) for c in range(3))
    solver = cp.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return [[solver.value(cell) for cell in row] for row in grid]


def milliseconds(solve: Callable[[Clues], object], clues: Clues) -> float:
    start = time.perf_counter()
    solve(clues)
    return 1e3 * (time.perf_counter() - start)


def sudokus() -> None:
    puzzles = [puzzle.data["clues"] for puzzle in SUDOKU.generate(count=200, seed=1)]
    assert all(by_cpsolve(clues) == by_cpsat(clues) for clues in puzzles)
    for solve in (by_cpsolve, by_a_new_model, by_cpsat) * 2:
        times = [milliseconds(solve, clues) for clues in puzzles]
        print(f"{solve.__name__}: median {statistics.median(times):.3f} ms, mean {statistics.mean(times):.3f} ms")


def interrupt(name: str, work: Callable[[], object]) -> None:
    delays = []
    for after in (0.11, 0.53, 1.37):
        start = time.perf_counter()
        threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            work()
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - start - after)
    print(f"Ctrl-C in {name}: at most {max(delays):.3f} s")


def listing() -> None:
    solutions = cpsolve.Model("var x[12] in 1..12; all_different(x)").solutions()
    for count in (100_000, 900_000):
        start = time.perf_counter()
        assert sum(1 for _ in itertools.islice(solutions, count)) == count
        seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"{count} more solutions: {seconds:.1f} s, peak {peak / 1024:.1f} MB")


listing()
interrupt("an optimum", cpsolve.Model(RULER).solve)
interrupt("a count", lambda: cpsolve.Model("examples/magic_square.cp").count(n=6))
interrupt("compiling", cpsolve.Model("var x[1500] in 1..1500; for [a, b] in pairs(x) { a * b != 7 }").solve)
interrupt("generating", lambda: SUDOKU.generate(box=5))
# This is last, since CP-SAT takes Python's handler of Ctrl-C away.
sudokus()

#!/usr/bin/env python3
"""Solve each sudoku in a file with CP-SAT on one thread, and prove its solution the only one.

Prints the number of such puzzles, and the seconds that the loop took, without Python's start-up.
"""
import sys
import time
from pathlib import Path

from ortools.sat.python import cp_model as cp


class Counter(cp.CpSolverSolutionCallback):
    """Counts solutions, up to two."""

    def __init__(self) -> None:
        super().__init__()
        self.count = 0

    def on_solution_callback(self) -> None:
        self.count += 1
        if self.count == 2:
            self.stop_search()


def is_unique(cells: list[str]) -> bool:
    model = cp.CpModel()
    bounds = [(1, 9) if cell == "." else (int(cell), int(cell)) for cell in cells]
    grid = [model.new_int_var(low, high, "") for low, high in bounds]
    for i in range(9):
        corner = i // 3 * 27 + i % 3 * 3
        model.add_all_different(grid[9 * i : 9 * i + 9])
        model.add_all_different(grid[i::9])
        model.add_all_different(grid[corner + 9 * r + c] for r in range(3) for c in range(3))
    solver, counter = cp.CpSolver(), Counter()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    return solver.solve(model, counter) == cp.OPTIMAL and counter.count == 1


puzzles = [grid.split() for grid in Path(sys.argv[1]).read_text().split("\n\n")]
start = time.perf_counter()
print(sum(map(is_unique, puzzles)), time.perf_counter() - start)

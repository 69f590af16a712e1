#!/usr/bin/env python3
"""Race cpsolve and a peer on the instance of middle size of each MiniZinc Challenge model, for 10 s on one thread.

Usage: challenge.py MINIZINC FOLDER OURS.msc PEER.msc

FOLDER holds some years of MiniZinc/mzn-challenge. An instance that the peer cannot compile and run is
left out. The exit status is 1 if two answers contradict each other.
"""
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Result(NamedTuple):
    proved: bool
    # Smaller is better, and None means no solution.
    cost: int | None

    def rank(self) -> tuple[bool, int, bool]:
        return self.cost is None and not self.proved, self.cost or 0, not self.proved

    def refutes(self, other: "Result") -> bool:
        return other.proved and self.cost is not None and (other.cost is None or self.cost < other.cost)


def solve(minizinc: str, solver: str, files: list[Path]) -> Result | None:
    """None if it does not compile."""
    flags = ["-f", "-p", "1", "-s", "--solver-time-limit", "10000", "--output-mode", "dzn", "--output-objective"]
    command = ["timeout", "35", minizinc, "--solver", solver, *flags, *map(str, files)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return None
    if "----------" not in done.stdout:
        return Result("UNSATISFIABLE" in done.stdout, None)
    goal = re.findall(r'method="(\w+)"', done.stdout)[0]
    if goal == "satisfy":
        return Result(True, 0)
    value = int(re.findall(r"_objective = (-?\d+)", done.stdout)[-1])
    return Result("==========" in done.stdout, value if goal == "minimize" else -value)


def main() -> None:
    minizinc, folder, *solvers = sys.argv[1:]
    tally = Counter[str]()
    for problem in sorted(path for path in Path(folder).glob("*/*") if list(path.glob("*.mzn"))):
        data = [file for file in problem.rglob("*") if file.suffix in (".dzn", ".json") and file.stem != "metadata"]
        data.sort(key=lambda file: (file.stat().st_size, file.name))
        files = [min(problem.glob("*.mzn")), *data[len(data) // 2 :][:1]]
        ours, peer = (solve(minizinc, solver, files) for solver in solvers)
        print(problem.parent.name, problem.name, ours, peer, flush=True)
        if peer is None or ours is None:
            tally["not compared" if peer is None else "behind"] += 1
            continue
        tally["proved"] += ours.proved
        tally["proved by the peer"] += peer.proved
        tally["ahead" if ours.rank() < peer.rank() else "behind" if ours.rank() > peer.rank() else "level"] += 1
        tally["contradictions"] += ours.refutes(peer) or peer.refutes(ours)
    print(dict(tally))
    sys.exit(tally["contradictions"] > 0)


if __name__ == "__main__":
    main()

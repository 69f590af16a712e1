#!/usr/bin/env python3
"""Count the solutions of a model of `benches/models/ways.cp` with Ganak, or the pentominoes with xcover.

Usage: ways_peers.py NAME N ENCODING. Prints the count, and the seconds that counting took, without
Python's start-up, the encoding or xcover's compilation.

Every auxiliary variable is a gate that the others determine, so the count needs no projection. A sum is
encoded by its `diagram` of partial sums, or by binary `adders`; `xcover` is the third encoding.
"""
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise, product

Cell = tuple[int, int]
# A term of a sum: each value that it may have, with the literal that says so.
Term = Sequence[tuple[int, int]]
TRUE = 1
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
PENTOMINOES = [
    ".## ##. .#.", "#####", "#### #...", "##.. .###", "## ## #.", "### .#. .#.",
    "#.# ###", "#.. #.. ###", "#.. ##. .##", ".#. ### .#.", "#### .#..", "##. .#. .##",
]


class Formula:
    """Clauses, and the gates and constraints that make them."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.size = TRUE
        self.clauses = [[TRUE]]

    def new(self, count: int) -> list[int]:
        self.size += count
        return list(range(self.size - count + 1, self.size + 1))

    def any(self, literals: Iterable[int]) -> int:
        parts = list(set(literals) - {-TRUE})
        if TRUE in parts or len(parts) <= 1:
            return TRUE if TRUE in parts else (parts or [-TRUE])[0]
        [gate] = self.new(1)
        self.clauses += [[-gate, *parts]] + [[gate, -part] for part in parts]
        return gate

    def all(self, *literals: int) -> int:
        return -self.any(-literal for literal in literals)

    def differ(self, a: int, b: int) -> int:
        if TRUE in (abs(a), abs(b)):
            return -a * b
        [gate] = self.new(1)
        self.clauses += [[-gate, a, b], [-gate, -a, -b], [gate, -a, b], [gate, a, -b]]
        return gate

    def at_most_one(self, literals: Iterable[int]) -> None:
        self.clauses += [[-a, -b] for a, b in combinations(literals, 2)]

    def one_of(self, literals: list[int]) -> list[int]:
        self.clauses.append(literals)
        self.at_most_one(literals)
        return literals

    def integer(self, values: Sequence[int]) -> list[Term]:
        """The terms of a new variable with evenly spaced values: one for each bit, if they are many."""
        if len(values) <= 10:
            return [list(zip(values, self.one_of(self.new(len(values)))))]
        # These are used only from 0, in a sum that leaves no room for a larger value.
        bits = self.new((len(values) - 1).bit_length())
        return [[(0, -bit), (values[1] << at, bit)] for at, bit in enumerate(bits)]

    def total(self, terms: Sequence[Term], total: int) -> None:
        if self.encoding == "diagram":
            sums, rest = {0: TRUE}, sum(max(term)[0] for term in terms)
            for term in terms:
                rest -= max(term)[0]
                ways: dict[int, list[int]] = {}
                for (before, state), (value, literal) in product(sums.items(), term):
                    if total - rest <= before + value <= total:
                        ways.setdefault(before + value, []).append(self.all(state, literal))
                    else:
                        self.clauses.append([-state, -literal])
                sums = {after: self.any(moves) for after, moves in ways.items()}
            return
        digits = [-TRUE] * total.bit_length()
        for term in terms:
            self.clauses += [[-literal] for value, literal in term if value > total]
            carry = -TRUE
            for at, digit in enumerate(digits):
                bit = self.any(literal for value, literal in term if value >> at & 1)
                half = self.differ(digit, bit)
                digits[at], carry = self.differ(half, carry), self.any([self.all(digit, bit), self.all(half, carry)])
            self.clauses.append([-carry])
        self.clauses += [[digit if total >> at & 1 else -digit] for at, digit in enumerate(digits)]

    def count(self, literals: Iterable[int], total: int) -> None:
        self.total([[(0, -literal), (1, literal)] for literal in literals], total)

    def grid(self, n: int) -> dict[Cell, int]:
        return dict(zip(square(n), self.new(n * n)))

    def connected(self, on: dict[Cell, int], joined: Callable[[Cell, Cell], int] = lambda _p, _q: TRUE) -> None:
        """Every true cell is reached from the first, a step at a time."""
        reached, earlier = {}, -TRUE
        for p, literal in on.items():
            reached[p], earlier = self.all(literal, -earlier), self.any([literal, earlier])
        for _ in range(len(on) - 1):
            steps = {p: [self.all(reached[q], joined(q, p)) for q in around(p) if q in on] for p in on}
            reached = {p: self.all(on[p], self.any([reached[p], *steps[p]])) for p in on}
        self.clauses += [[-on[p], reached[p]] for p in on] + [[earlier]]


def square(n: int) -> list[Cell]:
    return [(r, c) for r in range(n) for c in range(n)]


def around(p: Cell) -> list[Cell]:
    return [(p[0] + r, p[1] + c) for r, c in SIDES]


def edges(n: int) -> list[tuple[Cell, Cell]]:
    return [(p, q) for p in square(n) for q in around(p)[:2] if max(q) < n]


def placements(rows: int) -> list[list[int]]:
    """The items of each way to lay a pentomino: its cells, and then its piece."""
    found, columns = set(), 60 // rows
    for piece, picture in enumerate(PENTOMINOES):
        shape = [(r, c) for r, row in enumerate(picture.split()) for c, mark in enumerate(row) if mark == "#"]
        for a, b, swaps, top, left in product([1, -1], [1, -1], [False, True], range(-4, rows + 4), range(-4, columns + 4)):
            cells = [(top + a * (c if swaps else r), left + b * (r if swaps else c)) for r, c in shape]
            if all(0 <= r < rows and 0 <= c < columns for r, c in cells):
                found.add((*sorted(r * columns + c for r, c in cells), 60 + piece))
    return [list(items) for items in sorted(found)]


def encode(f: Formula, name: str, n: int) -> None:
    match name:
        case "apart" | "automaton":
            xs, run = f.new(n), 2 if name == "apart" else 3
            f.clauses += [[-x for x in xs[at : at + run]] for at in range(n - run + 1)]
        case "coins" | "partitions":
            coins = [200, 100, 50, 20, 10, 5, 2, 1] if name == "coins" else range(n, 0, -1)
            f.total([term for coin in coins for term in f.integer(range(0, n + 1, coin))], n)
        case "dice":
            f.total([term for _ in range(n) for term in f.integer(range(6))], 10 * n // 3 - n)
        case "tickets":
            # With each digit of one half taken from 9, the whole has a fixed sum.
            f.total([term for _ in range(2 * n) for term in f.integer(range(10))], 9 * n)
        case "dominoes":
            laid = dict(zip(edges(n), f.new(len(edges(n)))))
            for p in square(n):
                f.one_of([literal for edge, literal in laid.items() if p in edge])
        case "colours":
            colour = {p: f.one_of(f.new(3)) for p in square(n)}
            f.clauses += [[-a, -b] for p, q in edges(n) for a, b in zip(colour[p], colour[q])]
        case "halves":
            on = f.grid(n)
            for line, axis in product(range(n), range(2)):
                f.count([on[p] for p in on if p[axis] == line], n // 2)
        case "kings":
            on = f.grid(n)
            for r, c in square(n - 1):
                f.at_most_one(on[r + a, c + b] for a, b in square(2))
            f.count(on.values(), (n // 2) ** 2)
        case "permutations":
            places = [f.one_of(f.new(n)) for _ in range(n)]
            for column in zip(*places):
                f.one_of(list(column))
            for one, other in pairwise(places):
                f.clauses += [[-one[a], -other[b]] for a, b in square(n) if abs(a - b) == 1]
        case "pentominoes":
            rows = placements(n)
            chosen = f.new(len(rows))
            for item in range(72):
                literals = [literal for literal, items in zip(chosen, rows) if item in items]
                if f.encoding == "diagram":
                    f.count(literals, 1)
                else:
                    f.one_of(literals)
        case "regions":
            f.connected(f.grid(n))
        case "loops":
            on = f.grid(n)
            f.connected(on)
            f.connected({(r - 1, c - 1): -on.get((r - 1, c - 1), -TRUE) for r, c in square(n + 2)})
        case "tours":
            arcs = edges(n) + [(q, p) for p, q in edges(n)]
            used = dict(zip(arcs, f.new(len(arcs))))
            for p, end in product(square(n), range(2)):
                f.one_of([literal for arc, literal in used.items() if arc[end] == p])
            f.connected(dict.fromkeys(square(n), TRUE), lambda p, q: used[p, q])
        case "paths":
            used = dict(zip(edges(n), f.new(len(edges(n)))))
            touching = {p: [literal for edge, literal in used.items() if p in edge] for p in square(n)}
            on = {p: f.any(literals) for p, literals in touching.items()}
            for p, literals in touching.items():
                if p in [(0, 0), (n - 1, n - 1)]:
                    f.one_of(literals)
                else:
                    f.clauses += [[-a, -b, -c] for a, b, c in combinations(literals, 3)]
                    f.clauses += [[-b if b == a else b for b in literals] for a in literals]
            f.connected(on, lambda p, q: used[min(p, q), max(p, q)])
        case _:
            sys.exit(f"there is no model {name}")


def main() -> None:
    name, n, encoding = sys.argv[1], int(sys.argv[2]), sys.argv[3]
    if encoding == "xcover":
        from xcover import covers  # type: ignore[import-not-found]

        rows = placements(n)
        assert len(list(covers([[0, 1], [0], [1]]))) == 2
        start = time.perf_counter()
        count = sum(1 for _ in covers(rows))
    else:
        from pyganak import Counter  # type: ignore[import-not-found]

        formula, counter = Formula(encoding), Counter()
        encode(formula, name, n)
        counter.new_vars(formula.size)
        counter.add_clauses(formula.clauses)
        start = time.perf_counter()
        count = counter.count()
    print(count, time.perf_counter() - start)


if __name__ == "__main__":
    main()

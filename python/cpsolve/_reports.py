"""What the tools give. The fields are those of their JSON, and `str()` is what the command prints."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

Record = dict[str, Any]


@dataclass(frozen=True)
class _Printable:
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")


@dataclass(frozen=True)
class Picture(_Printable):
    """As text, and as SVG."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Explanation(_Printable):
    """Constraints that cannot all hold, each with its `file`, `line`, `text` and `bindings`."""

    status: Literal["satisfiable", "unsatisfiable"]
    conflict: list[Record]


@dataclass(frozen=True)
class Hint(_Printable):
    """The next `values` to fill in, and the `steps` that lead to them."""

    values: list[Record]
    steps: list[Record] = field(repr=False)
    picture: Picture | None = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.picture.svg if self.picture else None


@dataclass(frozen=True)
class Hints(_Printable):
    """Hints in order, and where they lead. `wrong` has the entries that are `mistaken`."""

    status: Literal["unique", "several", "unsatisfiable", "mistaken"]
    hints: list[Hint]
    wrong: list[Record]

    def __iter__(self) -> Iterator[Hint]:
        return iter(self.hints)

    def __len__(self) -> int:
        return len(self.hints)

    def __getitem__(self, index: int) -> Hint:
        return self.hints[index]


@dataclass(frozen=True)
class Grade(_Printable):
    """The whole part of `grade` is its `level`, from 1 for easy to 5 for extreme."""

    grade: float
    level: str
    hardest: str
    steps: int
    unique: bool


@dataclass(frozen=True)
class Puzzle(_Printable):
    """It has one solution. `model.solve(**puzzle.data)` finds that."""

    data: Record
    #: If a range of grades was asked for.
    grade: float | None

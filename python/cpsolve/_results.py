"""Solutions, and what a run came to."""

import base64
import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from . import _core
from ._values import decode, decode_any
from .errors import NoSolution, Stopped

Number = int | Decimal
Status = Literal["satisfiable", "optimal", "unsatisfiable", "unknown"]

_NO_RUN = {"status": "unsatisfiable", "solutions": 0, "complete": True}


def summary_of(search: _core.Search) -> dict[str, Any]:
    text, _ = search.summary()
    return dict(decode_any(text) if text else _NO_RUN)


def check_whole(search: _core.Search) -> None:
    _, is_cut_short = search.summary()
    if is_cut_short:
        raise Stopped(summary_of(search)["solutions"])


class _Kept:
    """All that can be asked of a solution, without its model, for another process."""

    def __init__(self, found: "_core.Found | _Kept") -> None:
        self._json, self._text, self._svg = found.json(), found.text(), found.svg()
        self._named = {name: found.named(name) for name in found.names()}

    def json(self) -> str:
        return self._json

    def names(self) -> list[str]:
        return list(self._named)

    def named(self, name: str) -> str | None:
        return self._named.get(name)

    def text(self) -> str:
        return self._text

    def svg(self) -> str:
        return self._svg


class Solution(Mapping[str, Any]):
    """The value of each `var` by its name. A name that is no `var` is looked up among the `let`s.

    `str()` is what the command prints.
    """

    __slots__ = ("_fields", "_found", "_values")

    def __init__(self, found: _core.Found | _Kept) -> None:
        self._found = found
        self._fields = decode(found.json())
        self._values: dict[str, Any] = self._fields["solution"]

    def __reduce__(self) -> tuple[type["Solution"], tuple[_Kept]]:
        return Solution, (_Kept(self._found),)

    def __getitem__(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        value = self._found.named(name) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return decode_any(value)

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Solution({dict(self)})"

    def __str__(self) -> str:
        return self._found.text().rstrip("\n")

    @property
    def objectives(self) -> list[Number]:
        """The value of each objective, in order of priority."""
        return _each(self._fields, "objective")

    @property
    def objective(self) -> Number | None:
        """That of the first."""
        return next(iter(self.objectives), None)

    @property
    def broken(self) -> list[dict[str, Any]]:
        """The wishes that it breaks, each with its `wish`, `for`, `weight` and `line`."""
        return list(self._fields.get("broken", []))

    def svg(self) -> str:
        """Its picture."""
        return self._found.svg()

    def _repr_svg_(self) -> str:
        return self.svg()


def _each(fields: dict[str, Any], name: str) -> list[Any]:
    """The JSON has a list only for several objectives."""
    return list(fields.get(name + "s", [fields[name]] if name in fields else []))


class Result(Mapping[str, Any]):
    """What `Model.solve` came to. It is true if there is a solution, and has that one's values by name.

    If the time ran out before either answer, asking for its truth or a value raises `Stopped`.
    """

    def __init__(self, search: _core.Search | None) -> None:
        found = search.finish() if search else None
        summary: dict[str, Any] = summary_of(search) if search else {"status": "unknown"}
        self.solution = Solution(found) if found else None
        self.status: Status = summary["status"]
        self.objectives: list[Number] = self.solution.objectives if self.solution else []
        self.objective = self.solution.objective if self.solution else None
        #: For each objective, a value that no solution can beat, if one is known.
        self.bounds: list[Number | None] = (
            list(self.objectives) if self.status == "optimal" else _each(summary, "bound")
        )
        self.bound = next(iter(self.bounds), None)
        #: The value that the option `least` found.
        self.least = search.least if search else None
        self.stats: dict[str, Number] = summary.get("stats", {})

    def _found(self) -> Solution:
        if self.solution is None:
            raise Stopped if self.status == "unknown" else NoSolution("the model has no solution")
        return self.solution

    def __getitem__(self, name: str) -> Any:
        return self._found()[name]

    def __contains__(self, name: object) -> bool:
        return name in self._found()

    def __iter__(self) -> Iterator[str]:
        return iter(self._found())

    def __len__(self) -> int:
        return len(self._found())

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise Stopped
        return self.solution is not None

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Result):
            return (self.status, self.solution) == (other.status, other.solution)
        return self.solution is not None and self.solution == other

    def __repr__(self) -> str:
        values = f": {dict(self.solution)}" if self.solution else ""
        return f"<Result, {self._verdict() or self.status}{values}>"

    def __str__(self) -> str:
        return "\n".join(str(part) for part in (self.solution, self._verdict()) if part)

    def _verdict(self) -> str:
        if self.solution is None:
            return "unknown: the run was cut short" if self.status == "unknown" else "no solution"
        if not self.objectives:
            return ""
        values = ", ".join(map(str, self.objectives))
        return f"optimal objective: {values}" if self.status == "optimal" else f"objective: {values} (not proved best)"

    def _repr_svg_(self) -> str | None:
        return self.solution.svg() if self.solution and not self.objectives else None

    def _repr_html_(self) -> str | None:
        """With an objective, the picture alone would not say whether it is the best."""
        if self.solution is None or not self.objectives:
            return None
        picture = base64.b64encode(self.solution.svg().encode()).decode()
        return (
            f'<img src="data:image/svg+xml;base64,{picture}" alt="{html.escape(str(self.solution))}">'
            f"<p>{html.escape(self._verdict())}</p>"
        )


class Solutions(Iterator[Solution]):
    """It searches only while it is asked for the next. If it is cut short it raises `Stopped`, and does not end."""

    def __init__(self, search: _core.Search, *, improving: bool = False) -> None:
        self._search = search
        self._improving = improving

    def __next__(self) -> Solution:
        try:
            found = self._search.next(self._improving)
        except StopIteration as error:
            raise RuntimeError("a function of the model raised StopIteration") from error
        if found is None:
            check_whole(self._search)
            raise StopIteration
        return Solution(found)


@dataclass(frozen=True)
class Uniqueness:
    """It is true if there is exactly one solution. `solutions` has none, that one, or two of several."""

    solutions: list[Solution]

    def __bool__(self) -> bool:
        return len(self.solutions) == 1

"""A model, and what can be asked of it."""

import os
import random
import re
from numbers import Real
from typing import Any

from . import _core
from ._reports import Explanation, Grade, Hint, Hints, Picture, Puzzle
from ._results import Result, Solutions, Uniqueness, check_whole, summary_of
from ._task import FilePath, Functions, Keywords, Task, signed
from ._values import decode, encode
from .errors import Stopped


class Model:
    """A model in cpsolve's language: its text, or the path of its file.

    `functions` and `constraints` are Python functions that the model may call, in a list or by name in a dict.

    Each method takes the model's parameters by keyword. Its one positional argument is what a data file is to the
    command: a path, or a dict or table that names parameters. Each also takes these options:

    - `time_limit`, in seconds;
    - `threads`, which is every core by default;
    - `seed`, to search in a shuffled order, or `ordered=True` for dictionary order;
    - `learning`, to force clause learning on or off.

    If the model has a parameter with an option's name, the option is spelt with `_` after it.
    """

    def __init__(self, source: FilePath, *, functions: Functions = (), constraints: Functions = ()) -> None:
        text = source if isinstance(source, str) and not re.fullmatch(r"[^\n#]*\.cp", source) else None
        self._path = os.fspath(source) if text is None else "<model>"
        self.text, self.parameters = _core.parameters(self._path, text)
        self._functions = signed(functions)
        self._constraints = signed(constraints)
        self._memory = _core.Memory()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_memory": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _memory=_core.Memory())

    def __repr__(self) -> str:
        return f"Model({self.text if self._path == '<model>' else self._path!r})"

    def solve(self, data: object = None, /, **keywords: Any) -> Result:
        """One solution: with an objective, the best that is found in time.

        `gap=0.02` stops within 2% of the optimum, and `start` is a solution, or a dict with a part of one, to try
        first. `least="steps=0.."` takes the least value of a parameter that has a solution.
        """
        try:
            search = self._search(data, keywords, most=1)
        except Stopped:
            return Result(None)
        return Result(search)

    def solutions(self, data: object = None, /, **keywords: Any) -> Solutions:
        """Every solution, each once. With an objective, these are the optimal ones."""
        return Solutions(self._search(data, keywords, most=None))

    def improving(self, data: object = None, /, **keywords: Any) -> Solutions:
        """Each better solution as it is found. If it ends, the last is optimal, or within the `gap`."""
        return Solutions(self._search(data, keywords, most=1), improving=True)

    def count(self, data: object = None, /, **keywords: Any) -> int:
        """The exact number of solutions. If the time runs out, `Stopped.found` has the count so far."""
        search = self._search(data, keywords, most=0)
        search.finish()
        check_whole(search)
        return int(summary_of(search)["solutions"])

    def unique(self, data: object = None, /, **keywords: Any) -> Uniqueness:
        """Whether there is exactly one solution."""
        return Uniqueness(list(Solutions(self._search(data, keywords, most=2))))

    def candidates(self, data: object = None, /, **keywords: Any) -> dict[str, Any]:
        """Like a solution, but each variable has a list of the values that it takes in any."""
        fields = decode(_core.candidates(self._task(data, self._keywords(keywords))))
        if not fields["complete"]:
            raise Stopped
        return dict(fields["candidates"])

    def explain(self, data: object = None, /, **keywords: Any) -> Explanation:
        """Why there is no solution: a minimal set of constraints that conflict."""
        fields = decode(_core.explain(self._task(data, self._keywords(keywords))))
        if fields["status"] == "unknown" or fields.get("minimal") is False:
            raise Stopped
        return Explanation(fields["words"], fields["status"], fields["conflict"])

    def hints(self, data: object = None, /, **keywords: Any) -> Hints:
        """The steps that a person could take, or the first `most` of them.

        `entries` has what is filled in already, as a solution would, with `None` for the rest.
        """
        given = self._keywords(keywords)
        entries, most = given.option("entries"), given.number("most", 0)
        fields = decode(_core.hints(self._task(data, given), None if entries is None else encode(entries), most))
        hints = []
        for item in fields["hints"]:
            hint, picture = item["hint"], item["picture"] and Picture(**item["picture"])
            hints.append(Hint(hint["words"], hint["values"], hint["steps"], picture))
        standing = fields["standing"]
        text = "".join(hint.text for hint in hints) + ("" if len(hints) == most else standing["words"])
        return Hints(text, standing["status"], hints, standing.get("wrong", []))

    def grade(self, data: object = None, /, **keywords: Any) -> Grade | None:
        """How hard the puzzle is for a person, unless it has no solution."""
        it = decode(_core.grade(self._task(data, self._keywords(keywords))))
        if it is None:
            return None
        return Grade(it["words"], float(it["grade"]), it["level"], it["hardest"], it["steps"], it["unique"])

    def generate(self, data: object = None, /, **keywords: Any) -> list[Puzzle]:
        """`count` different puzzles, or one. There are none if the model has no solution.

        The options `seed`, `size=(rows, columns)`, `grade="easy..hard"` and `symmetric` are the command's.
        `parameter` names the one that holds the clues, if there could be several.
        """
        given = self._keywords(keywords)
        count, size = given.number("count", 0), given.option("size")
        wishes = given.option("parameter"), size and tuple(size), given.option("grade"), given.option("symmetric", False)
        task = self._task(data, given)
        if task.seed is None:
            task.seed = random.getrandbits(32)
        made = decode(_core.generate(task, 1 if count is None else count, *wishes))
        return [Puzzle(it["text"], it["data"], float(it["grade"]) if "grade" in it else None) for it in made]

    def draw(self, data: object = None, /, **keywords: Any) -> Picture:
        """The puzzle without its solution."""
        return Picture(**decode(_core.draw(self._task(data, self._keywords(keywords)))))

    def _keywords(self, keywords: dict[str, Any]) -> Keywords:
        return Keywords(keywords, self.parameters)

    def _search(self, data: object, keywords: dict[str, Any], most: int | None) -> _core.Search:
        given, gap, start = self._keywords(keywords), None, None
        least = given.option("least")
        if most == 1:
            gap, start = given.number("gap", 0, Real), given.option("start")
        return _core.Search(self._task(data, given), most, gap or 0, least, None if start is None else encode(start))

    def _task(self, data: object, given: Keywords) -> Task:
        task = Task(
            self._path,
            self.text,
            self._memory,
            self._functions,
            self._constraints,
            time_limit=given.number("time_limit", 0, Real),
            threads=given.number("threads", 1),
            seed=given.number("seed", 0),
            ordered=given.option("ordered", False),
            learning=given.option("learning"),
        )
        task.add_data(data, given.rest)
        return task

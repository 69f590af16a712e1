"""What cpsolve raises, and what it warns of."""

import inspect
import warnings

Place = tuple[str, int, int]


class Error(Exception):
    """The base of cpsolve's own exceptions."""


class _Report(Exception):
    """`str()` is what the command prints, and `message` the cause in one line. Lines and columns start at 1."""

    def __init__(self, text: str, message: str, place: Place | None) -> None:
        super().__init__(text, message, place)
        self.message = message
        self.file = place[0] if place else None
        self.line = place[1] if place else None
        self.column = place[2] if place else None

    def __str__(self) -> str:
        return str(self.args[0])


class ModelError(_Report, Error):
    """A mistake in a model or its data, with its `message`, `file`, `line` and `column`."""

    def _render_traceback_(self) -> list[str]:
        """In a notebook, the place in the model says more than those in Python."""
        return str(self).splitlines()


class ModelWarning(_Report, UserWarning):
    """Something that is allowed, but probably not meant. It has the same fields as a `ModelError`."""


class NoSolution(Error):
    """A value was asked of a result that has no solution."""


class Stopped(Error):
    """The run was cut short before its answer was complete. It had `found` so many solutions."""

    def __init__(self, found: int = 0) -> None:
        super().__init__(found)
        self.found = found

    def __str__(self) -> str:
        return "the run was cut short before its answer was complete"


def _warn(text: str, message: str, place: Place | None) -> None:
    """Warns at the line that called cpsolve."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(ModelWarning(text, message, place), stacklevel=level)

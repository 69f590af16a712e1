"""What one call hands to the solver."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from ._core import Memory
from ._values import encode

FilePath = str | os.PathLike[str]
Function = Callable[..., Any]
Functions = Iterable[Function] | Mapping[str, Function]


@dataclass
class Task:
    """`src/python/task.rs` reads these fields."""

    path: FilePath
    text: str
    memory: Memory
    functions: list[tuple[str, Function]]
    constraints: list[tuple[str, Function]]
    time_limit: float | None
    threads: int | None
    seed: int | None
    ordered: bool
    learning: bool | None
    data_file: FilePath | None = None
    data_json: str | None = None
    files: list[tuple[str, FilePath]] = field(default_factory=list)
    values: list[tuple[str, str]] = field(default_factory=list)

    def add_data(self, data: object, parameters: Mapping[str, object]) -> None:
        if isinstance(data, str | os.PathLike):
            self.data_file = data
        elif data is not None:
            self.data_json = encode(data)
        for name, value in parameters.items():
            if isinstance(value, os.PathLike):
                self.files.append((name, value))
                continue
            try:
                self.values.append((name, encode(value)))
            except (TypeError, ValueError) as error:
                error.args = (f"in `{name}`: {error}",)
                raise


class Keywords:
    """Those of one call. Each is a parameter if the model has it. `seed_` is the option `seed` in any model."""

    def __init__(self, given: dict[str, Any], parameters: list[str]) -> None:
        self.rest = given
        self._parameters = parameters

    def option(self, name: str, default: Any = None) -> Any:
        for spelling in (name + "_", name):
            if spelling in self.rest and spelling not in self._parameters:
                value = self.rest.pop(spelling)
                return default if value is None else value
        return default

    def number(self, name: str, least: int, kind: type = Integral) -> Any:
        value = self.option(name)
        if value is not None and not (isinstance(value, kind) and value >= least):  # type: ignore[operator]
            wanted = "a number" if kind is Real else "a whole number"
            raise ValueError(f"{name} must be {wanted} that is at least {least}, not {value!r}")
        return value


def signed(functions: Functions) -> list[tuple[str, Function]]:
    """Each with its signature, as the model's messages show it."""
    named = functions.items() if isinstance(functions, Mapping) else [(it.__name__, it) for it in functions]
    return [_signed(name, function) for name, function in named]


def _signed(name: str, function: Function) -> tuple[str, Function]:
    if not name.isidentifier():
        raise ValueError(f"a model cannot call `{name}`; name the function in a dict, as in {{'half': lambda x: …}}")
    parameters = inspect.signature(function).parameters.values()
    places = [it for it in parameters if it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD)]
    if any(it.kind == it.VAR_POSITIONAL for it in parameters):
        if places:
            raise ValueError(f"`{name}` may take *items or named arguments, but not both; take a list for the rest")
        return f"{name}(items...)", lambda items: function(*items)
    names = [it.name if it.default is it.empty else f"{it.name}?" for it in places]
    return f"{name}({', '.join(names)})", function

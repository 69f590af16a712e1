"""Python values to and from the JSON that the solver reads and writes. No number is ever rounded."""

import enum
import json
import sys
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any


def encode(value: Any) -> str:
    if type(value) is int and value.bit_length() <= 64:
        return str(value)
    if type(value) is list:
        return "[" + ", ".join(map(encode, value)) + "]"
    if value is None or _is_missing(value):
        return "null"
    if isinstance(value, enum.Enum) and not isinstance(value, int | str):
        return encode(value.name)
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Integral):
        # Python's own conversion has a limit on digits.
        return str(Decimal(int(value)))
    if isinstance(value, Rational):
        return _decimal(_exactly(value))
    if isinstance(value, float | Decimal) or _is_a(value, "numpy", "floating"):
        return _decimal(Decimal(str(value)))
    if _is_a(value, "numpy", "bool_") or _is_a(value, "numpy", "ndarray") and value.ndim == 0:
        return encode(bool(value) if value.dtype == bool else value[()])
    if _is_a(value, "pandas", "DataFrame"):
        return encode(_rows(value))
    if _is_a(value, "pandas", "Series"):
        # One that was made from a dict has no name.
        is_labelled = value.name is None and not _only_counts(value.index) or _has_labels(value.index)
        return _object(zip(value.index, value.array)) if is_labelled else encode(list(value.array))
    if _is_a(value, "numpy", "matrix"):
        return encode(value.A)
    if isinstance(value, Mapping):
        return _object(value.items())
    if isinstance(value, AbstractSet):
        return encode(sorted(value))
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return encode(list(value))
    raise TypeError(f"a {type(value).__name__} is not data; use numbers, strings, lists, dicts, arrays or tables")


def _is_a(value: object, module: str, name: str) -> bool:
    """It imports nothing: a value of that type can exist only if its module is loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_missing(value: object) -> bool:
    markers = [("pandas", "NA"), ("pandas", "NaT"), ("numpy.ma", "masked")]
    return any(value is getattr(sys.modules.get(module), name, None) for module, name in markers)


def _decimal(number: Decimal) -> str:
    if number.is_infinite():
        raise ValueError("infinity is not data; use a large number, or None for a blank")
    return "null" if number.is_nan() else str(number)


def _exactly(number: Rational) -> Decimal:
    places = int(number.denominator).bit_length()
    digits, rest = divmod(int(number.numerator) * 10**places, int(number.denominator))
    if rest:
        raise ValueError(f"{number} is not a decimal; pass its numerator and its denominator")
    return Decimal(f"{Decimal(digits)}e-{places}")


def _spelt(key: Any) -> str:
    text = encode(key)
    return str(json.loads(text)) if text.startswith('"') else text


def _object(members: Iterable[tuple[Any, Any]]) -> str:
    return "{" + ", ".join(f"{encode(_spelt(key))}: {encode(value)}" for key, value in members) + "}"


def _only_counts(index: Any) -> bool:
    return index.name is None and list(index) in (list(range(len(index))), list(range(1, len(index) + 1)))


def _has_labels(index: Any) -> bool:
    if _only_counts(index):
        return False
    if index.name is None and index.dtype.kind in "iu":
        raise ValueError(
            f"the numbers {index[:3].tolist()}… could be labels, or be left over from sorting or filtering; "
            "use .reset_index(drop=True) to take the rows in order, or .rename_axis('name') to make them labels"
        )
    return True


def _rows(table: Any) -> Any:
    """A grid if its columns have no names, and otherwise a list of records."""
    # Taken column by column, each cell keeps its type.
    rows = [list(row) for row in zip(*(column.array for _, column in table.items()))]
    if not _has_labels(table.columns):
        if not _has_labels(table.index):
            return rows
        if not table.index.is_unique:
            raise ValueError("two rows of this table have the same label")
        return dict(zip(table.index, rows))
    if table.columns.dtype.kind in "iu" and _has_labels(table.index) and table.index.is_unique:
        return {label: dict(zip(table.columns, row)) for label, row in zip(table.index, rows)}
    names = list(table.columns)
    if _has_labels(table.index) and table.index.name not in names:
        names = [table.index.name or "", *names]
        rows = [[label, *row] for label, row in zip(table.index, rows)]
    if len(set(names)) < len(names):
        raise ValueError("two columns of this table have the same name")
    return [dict(zip(names, row)) for row in rows]


class _Keyed(dict[str, Any]):
    """Its keys are strings, and `5` or `(1, 2)` finds the one that is spelt so."""

    def __missing__(self, key: Any) -> Any:
        if isinstance(key, str):
            raise KeyError(key)
        return self[_spelt(key)]


def _fraction_or_dict(fields: dict[str, Any]) -> Any:
    return Fraction(*fields.values()) if list(fields) == ["numerator", "denominator"] else _Keyed(fields)


decode = json.JSONDecoder(parse_float=Decimal, object_hook=_Keyed).decode
# For counts and named expressions, which may be of any size.
decode_any = json.JSONDecoder(
    parse_float=Decimal, parse_int=lambda digits: int(Decimal(digits)), object_hook=_fraction_or_dict
).decode

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from cpsolve import Model, ModelError


def read(declaration, *data, **keywords):
    """What the model makes of its parameter `p`."""
    return Model(f"{declaration}\nlet seen = p").solve(*data, **keywords)["seen"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (10**5000, 10**5000),
        (np.int8(-3), -3),
        (np.array(4), 4),
        (np.True_, True),
        (3.0, 3),
        (0.1, Decimal("0.1")),
        (np.float32(0.1), Decimal("0.1")),
        (1e-7, Decimal("0.0000001")),
        (Decimal("12345678901234567890123456789012.50"), Decimal("12345678901234567890123456789012.5")),
        (Fraction(3, 8), Decimal("0.375")),
        (range(2), [0, 1]),
        ({3, 1}, [1, 3]),
        (((1,), [2, 3]), [[1], [2, 3]]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_numbers_and_lists_are_exact(value, expected):
    assert read("param p", p=value) == expected


@pytest.mark.parametrize(
    "grid",
    [
        [[1, None], [3, 4]],
        [[1, math.nan], [3.0, 4]],
        [[1, Decimal("NaN")], [3, 4]],
        np.array([[1, np.nan], [3, 4]]),
        np.ma.array([[1, 9], [3, 4]], mask=[[0, 1], [0, 0]]),
        pd.DataFrame([[1, None], [3, 4]]),
        pd.DataFrame([[1, pd.NA], [3, 4]], dtype="Int64"),
        "1.34",
        "1, .\r\n3, 4\r\n",
    ],
)
def test_a_blank_is_never_0(grid):
    assert read("param p[2, 2]", p=grid) == [[1, None], [3, 4]]
    with pytest.raises(ModelError, match="blank"):
        Model("param p[2, 2]; var x in 0..9; x = 2 * p[1, 2]").solve(p=grid)


def test_strings_stay_text():
    words = ['a "b" {c}', "é\\", "“x”", "@file", "1 + 1"]
    assert read("param p[n] in text", p=words) == words


def test_labels_are_matched_by_name():
    model = "enum Item = stove, tent; param p[Item]"
    table = pd.DataFrame({"item": ["tent", "stove"], "Other": [0.5, 2**60 + 1], "P": [2**60 + 1, 20]})
    expected = {"stove": 20, "tent": 2**60 + 1}
    for value in [expected, table, table.set_index("item"), table.set_index("item")["P"]]:
        assert read(model, p=value) == expected
    for data in [table, table.set_index("item"), {"p": expected}]:
        assert read(model, data) == expected
    assert read("param p[[5, 1]]", p=pd.Series({1: 7, 5: 8})) == {"5": 8, "1": 7}
    assert read("param p[[5, 1]]", p=[8, 7])[5] == 8
    assert read("param p[[[2, 1], [1, 2]]]", p={(1, 2): 7, (2, 1): 8})[1, 2] == 7

    way = pd.DataFrame([[0, 1], [2, 0]], index=["b", "a"], columns=["b", "a"])
    assert read("enum Town = a, b; param p[Town, Town]", p=way) == {"a": {"a": 0, "b": 2}, "b": {"a": 1, "b": 0}}


def test_numbers_that_could_be_labels_are_not_guessed_at():
    column = pd.Series({1: 10, 2: 20, 5: 50}, name="p")
    grid = pd.DataFrame([[0, 5], [7, 0]], index=[1, 2], columns=[1, 2])
    for value in [column, column.to_frame(), grid.loc[[2, 1]], grid[[2, 1]]]:
        with pytest.raises(ValueError, match="could be labels"):
            read("param p", p=value)
    assert read("param p[[5, 1, 2]]", p=column.rename_axis("coin"))[5] == 50
    assert read("param p[[5, 1, 2]]", column.rename_axis("coin").to_frame())[5] == 50
    assert read("param p[[5, 1, 2]]", p=column.reset_index(drop=True))[5] == 10
    turned = grid.loc[[2, 1], [2, 1]].rename_axis(index="from", columns="to")
    assert read("param p[2, 2]", p=grid) == read("param p[2, 2]", p=turned) == [[0, 5], [7, 0]]


def test_a_table_gives_what_its_file_does(example, data):
    by_file = example("teams").solve(data / "jobs.csv", team=data / "people.csv")
    by_table = example("teams").solve(pd.read_csv(data / "jobs.csv"), team=pd.read_csv(data / "people.csv"))
    assert by_file.objective == by_table.objective == 8
    assert dict(by_file) == dict(by_table)


@pytest.mark.parametrize(
    ("value", "kind", "cause"),
    [
        (math.inf, ValueError, "in `p`: infinity"),
        (Fraction(1, 3), ValueError, "1/3 is not a decimal"),
        (b"1", TypeError, "a bytes is not data"),
        (pd.DataFrame([[1, 2]], columns=["p", "p"]), ValueError, "same name"),
        (None, ModelError, "has no value"),
        ([1, 2, 3], ModelError, "<p>:1:1"),
        ([1, "two"], ModelError, "<p>:1:5"),
    ],
)
def test_bad_data_is_refused(value, kind, cause):
    with pytest.raises(kind, match=cause):
        read("param p[2]", p=value)

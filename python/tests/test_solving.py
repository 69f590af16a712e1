import itertools
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import cpsolve
from cpsolve import Model

PERMUTATIONS = Model("param n\nvar x[n] in 1..n\nall_different(x)")


def test_solutions_are_those_of_a_plain_search():
    expected = [{"x": list(it)} for it in itertools.permutations([1, 2, 3])]
    assert list(PERMUTATIONS.solutions(n=3, ordered=True)) == expected
    assert PERMUTATIONS.solve(n=3) in expected
    assert PERMUTATIONS.count(n=4) == 24


def test_a_count_is_exact_at_any_size():
    assert PERMUTATIONS.count(n=13) == math.factorial(13)
    assert Model("var x[300] in 1..10^18").count() == 10**5400


def test_values_are_pythons_own():
    result = Model("""
        enum Pet = cat, dog
        var has[Pet] in bool; var best in Pet; var grid[2, 2] in 7..7
        has[cat]; not has[dog]; best = dog
        let price = 1.25 * grid[1, 1]; let third = grid[1, 1] / 3; let nothing = 1 div (grid[1, 1] - 7)
        let owned = [pet for pet in Pet where has[pet]]; let sizes = 1..3; let huge = 10^5000 * grid[2, 2]
    """).solve()
    assert dict(result) == {"has": {"cat": True, "dog": False}, "best": "dog", "grid": [[7, 7], [7, 7]]}
    named = [result[name] for name in ["price", "third", "nothing", "owned", "sizes", "huge"]]
    assert named == [Decimal("8.75"), Fraction(7, 3), None, ["cat"], [1, 2, 3], 7 * 10**5000]
    assert (result.status, result.objective, result.bound) == ("satisfiable", None, None)
    with pytest.raises(KeyError):
        result["other"]


def test_objectives_and_wishes(example):
    result = example("budget").solve()
    assert (result.status, result.objective) == ("optimal", 39)
    assert result.objectives == result.bounds == [39, Decimal("58.7"), 4]
    assert result["cost"] == Decimal("58.7")
    assert [it["for"] for it in example("wedding").solve().solution.broken] == [{"a": "gus", "b": "fay"}]
    values = [it.objective for it in example("golomb").improving(n=6)]
    assert values == sorted(set(values), reverse=True)
    assert values[-1] == 17


def test_a_result_can_go_to_another_process(example):
    result = example("budget").solve()
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert (copy["cost"], str(copy), copy._repr_html_()) == (result["cost"], str(result), result._repr_html_())


def test_a_start_and_a_gap():
    model = Model("var x[2] in 1..9; x[1] + x[2] = 10; minimize x[1] * x[2]")
    assert model.solve(start={"x": [9, 1]})["x"] == [9, 1]
    assert model.solve(start=model.solve(start={"x": [1, 9]}))["x"] == [1, 9]
    assert model.solve(gap=0.5).objective <= 18


def test_the_least_value_of_a_parameter(example):
    result = example("water_jugs").solve(least="steps=0..")
    assert (result.least, len(result["litres"])) == (6, 7)
    assert example("water_jugs").solve(least="steps=0..2").status == "unsatisfiable"
    assert example("water_jugs").count(least="steps=0..2") == 0


def test_no_solution():
    model = Model("var x in 1..3; x > 3")
    result = model.solve()
    assert (result.status, bool(result), str(result)) == ("unsatisfiable", False, "no solution")
    assert (model.count(), list(model.solutions()), model.unique().solutions) == (0, [], [])
    with pytest.raises(cpsolve.NoSolution):
        result["x"]


@pytest.mark.parametrize("method", ["count", "candidates", "grade", "hints"])
def test_what_is_cut_short_raises(endless, method):
    with pytest.raises(cpsolve.Stopped):
        getattr(Model(endless), method)(time_limit=0.2)


def test_a_run_that_is_cut_short_never_looks_complete(endless):
    result = Model(endless + "minimize mark[24]").solve(time_limit=0)
    assert result.status == "unknown"
    with pytest.raises(cpsolve.Stopped):
        bool(result)

    solutions = PERMUTATIONS.solutions(n=15, time_limit=1)
    for _ in range(2):
        with pytest.raises(cpsolve.Stopped) as stopped:
            list(solutions)
        assert stopped.value.found > 0

    ruler = Model(endless.replace("24", "13") + "minimize mark[13]")
    result = ruler.solve(time_limit=2, start={"mark": [2**power for power in range(13)]})
    assert result.status == "satisfiable"
    assert result.bound < result.objective
    assert "not proved best" in str(result)
    assert "not proved best" in result._repr_html_()


def test_a_models_own_names_win_over_options():
    model = Model("param seed; param time_limit = 1; var x in 0..seed + time_limit")
    assert model.count(seed=3, time_limit=0, time_limit_=60) == 4
    assert len({model.solve(seed=99, seed_=seed)["x"] for seed in range(9)}) > 1


def test_an_error_has_its_place_and_the_commands_message(tmp_path):
    path = tmp_path / "model.cp"
    path.write_text("var x in 1..3\nx < lenght")
    with pytest.raises(cpsolve.ModelError) as raised:
        Model(str(path)).solve()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line, error.column, error.message) == (str(path), 2, 5, "unknown name `lenght`")
    assert "2 | x < lenght" in str(error)
    with pytest.raises(cpsolve.ModelError, match="<model>:1:"):
        Model("var x in")
    with pytest.raises(cpsolve.ModelError, match="no such file"):
        Model("missing.cp")
    with pytest.raises(cpsolve.ModelError, match="no parameter `timeout`"):
        PERMUTATIONS.solve(n=3, timeout=1)


@pytest.mark.parametrize("option", [{"time_limit": -1}, {"time_limit": math.nan}, {"threads": 0}, {"seed": "a"}])
def test_a_bad_option_is_refused(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        PERMUTATIONS.solve(n=3, **option)


def test_a_warning_points_at_the_caller():
    with pytest.warns(cpsolve.ModelWarning, match="this domain is empty") as caught:
        Model("var x in 9..1").solve()
    assert (caught[0].filename, caught[0].message.line) == (__file__, 1)


@pytest.mark.parametrize(
    "rules",
    [
        "param clues[n, n]; var x[n, n] in 1..n; given(x, clues); latin(x); draw text(x)",
        "param clues[3, 3] in 1..3; var x[3, 3] in 1..3; given(x, clues); latin(x)",
        "param clues[3, 3]; var x[3, 3] in 0..2; given(x, clues); latin(x)",
        "param clues[3, 3]; var x[3, 3] in 1..3; given(x, clues); latin(x); minimize x[1, 1]",
        "param clues[3, 3] blank 0; var x[3, 3] in 1..3; given(x, clues); latin(x); show sum(clues), x",
    ],
)
def test_a_model_that_is_used_again_answers_as_a_new_one_does(rules):
    def answer(model, clues):
        try:
            result = model.solve(clues=clues, ordered=True)
            return result, str(result), result._repr_svg_(), model.count(clues=clues)
        except cpsolve.ModelError as error:
            return str(error)

    used, draws = pickle.loads(pickle.dumps(Model(rules))), random.Random(1)
    for turn in range(80):
        clues = [draws.choices([None, 0, 1, 2, 3, 4], [12, 1, 3, 3, 3, 0.3], k=3) for _ in range(3)]
        if turn % 9 == 0:
            clues[0].append(clues[1].pop())
        elif turn % 4 == 0:
            clues = "".join("." if clue is None else str(clue) for row in clues for clue in row)
        assert answer(used, clues) == answer(Model(rules), clues), clues
    assert (used._memory.answers > 10) == ("minimize" not in rules and "show" not in rules)

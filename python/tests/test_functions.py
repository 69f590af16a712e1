import itertools
import traceback

import pytest

from cpsolve import Model, ModelError, Stopped


def digit_sum(number):
    return sum(map(int, str(number)))


def zigzag(xs, start=0):
    return all((a < b) == (at % 2 == 0) for at, (a, b) in enumerate(itertools.pairwise(xs), start))


@pytest.mark.parametrize("learning", [None, True, False])
@pytest.mark.parametrize("threads", [1, 2])
def test_they_agree_with_brute_force(learning, threads):
    text = "var x[4] in 8..12; zigzag(x) or zigzag(x[1..3], 1); digit_sum(x[1] * x[2]) + 1 > x[4]"
    model = Model(text, functions=[digit_sum], constraints=[zigzag])
    points = map(list, itertools.product(range(8, 13), repeat=4))
    expected = [x for x in points if (zigzag(x) or zigzag(x[:3], 1)) and digit_sum(x[0] * x[1]) + 1 > x[3]]
    assert sorted(it["x"] for it in model.solutions(learning=learning, threads=threads)) == expected
    assert model.count(learning=learning, threads=threads) == len(expected) > 0


def test_arguments_are_pythons_own():
    seen = []
    functions = {"note": lambda *items: seen.append(items) or 0}
    constraints = {"fits": lambda pet, grid, on: (pet, grid, on) == ("dog", [[1], [2, 3]], True) and on is True}
    text = "enum Pet = cat, dog; var p in Pet; var b in bool; fits(p, [[1], 2..3], b); note(1, [2]) = 0"
    assert list(Model(text, functions=functions, constraints=constraints).solutions()) == [{"p": "dog", "b": True}]
    assert set(seen) == {(1, 2)}


@pytest.mark.parametrize("method", ["solve", "count", "unique", "candidates", "explain", "grade"])
@pytest.mark.parametrize(("role", "call"), [("functions", "f(x) = 77"), ("constraints", "f(x)")])
@pytest.mark.parametrize("size", [2, 12])
def test_an_exception_reaches_the_caller_whole(method, role, call, size):
    mine = ZeroDivisionError("mine")

    def f(xs):
        raise mine

    with pytest.raises(ZeroDivisionError) as raised:
        getattr(Model(f"var x[{size}] in 1..9; {call}", **{role: [f]}), method)()
    assert raised.value is mine
    assert traceback.extract_tb(mine.__traceback__)[-1].line == "raise mine"


def test_an_iterator_does_not_go_on_after_an_exception():
    is_armed = False

    def f(xs):
        return 1 // (not is_armed)

    solutions = Model("var x[12] in 1..9; f(x)", constraints=[f]).solutions()
    next(solutions)
    is_armed = True
    with pytest.raises(ZeroDivisionError):
        list(solutions)
    is_armed = False
    with pytest.raises(Stopped):
        next(solutions)


def test_stop_iteration_in_a_function_does_not_end_a_listing():
    solutions = Model("var x[12] in 1..9; f(x)", constraints={"f": lambda xs: next(iter([]))}).solutions
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(solutions())


@pytest.mark.parametrize(
    ("text", "keywords", "kind", "cause"),
    [
        ("f(x) = 1", {"functions": {"f": lambda x: x / 2}}, TypeError, r"`f\(x\)` returned 0.5"),
        ("f(x) = 1", {"functions": {"f": lambda x: 2**63}}, OverflowError, "past 64 bits"),
        ("f(x)", {"constraints": {"f": lambda x: None}}, TypeError, "returned None"),
        ("f(x, x)", {"constraints": {"f": lambda x: True}}, ModelError, "argument"),
        ("x = 1", {"functions": [lambda x: x]}, ValueError, "name the function"),
    ],
)
def test_mistakes_are_named(text, keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        Model(f"var x in 1..3; {text}", **keywords).solve()

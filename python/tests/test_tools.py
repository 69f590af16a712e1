from cpsolve import Model

PRODUCT = Model("param total; var x, y in 1..9\nx * y = total\nx <= y")


def test_uniqueness_and_candidates():
    assert PRODUCT.unique(total=35).solutions == [{"x": 5, "y": 7}]
    assert [bool(PRODUCT.unique(total=total)) for total in (11, 35, 12)] == [False, True, False]
    assert PRODUCT.candidates(total=12) == {"x": [2, 3], "y": [4, 6]}


def test_an_explanation():
    explanation = PRODUCT.explain(total=11)
    assert (explanation.status, [it["line"] for it in explanation.conflict]) == ("unsatisfiable", [2])
    assert "x * y = total" in str(explanation)
    assert PRODUCT.explain(total=12).conflict == []


def test_hints_go_on_from_entries():
    model = Model('var x, y, z in 1..3\n"y is the greater": x < y\n"z is the greatest": y < z')
    hints = model.hints()
    assert hints.status == "unique"
    assert sorted(value["text"] for hint in hints for value in hint.values) == ["x is 1", "y is 2", "z is 3"]
    assert len(model.hints(most=1)) == 1
    mistaken = model.hints(entries={"x": 2, "y": None})
    assert (mistaken.status, str(mistaken)) == ("mistaken", "this entry is wrong: x is 2")


def test_puzzles_are_made_graded_and_drawn(example):
    sudoku = example("sudoku")
    puzzles = sudoku.generate(box=2, count=2, seed=1, grade="easy")
    assert puzzles == sudoku.generate(box=2, count=2, seed=1, grade="easy")
    assert puzzles[0].data != puzzles[1].data
    for puzzle in puzzles:
        assert sudoku.unique(box=2, **puzzle.data)
        assert sudoku.grade(box=2, **puzzle.data).grade == puzzle.grade < 2
        assert sudoku.draw(box=2, **puzzle.data).svg != sudoku.solve(box=2, **puzzle.data).solution.svg()
    assert len(example("slitherlink").generate(size=(2, 3))[0].data["clues"][0]) == 3
    assert PRODUCT.grade(total=11) is None

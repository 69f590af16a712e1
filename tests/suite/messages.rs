//! What a mistake in a model is told. Review changes with `INSTA_UPDATE=always cargo test`.

use crate::command::solve;

fn messages(mistakes: &[&str]) -> String {
    let message = |mistake: &&str| {
        let ran = solve(&format!("var x[3], y in 1..3; enum Pet = cat, dog\n{mistake}"), "");
        assert_eq!((ran.status, &*ran.out), (2, ""), "{mistake}");
        ran.err
    };
    mistakes.iter().map(message).collect::<Vec<_>>().join("\n")
}

#[test]
fn syntax() {
    insta::assert_snapshot!(messages(&[
        "y = ",
        "y = (1 + ]",
        "y 3",
        "let = 3",
        "let a 3",
        "var in in 1..3",
        "var z",
        "for i 1..3 {}",
        "for i in 1..3\ny > i",
        "y = if y > 1 then 2",
        "show \"open",
        "y = 2y",
        "y = 1 or y = 2 xor y = 3",
        "y = 1\n  -x[1] = 2",
        "y = 1 @ 2",
        "sum(x[i] for i in 1..3 if i > 1) = 2",
    ]));
}

#[test]
fn habits_from_other_languages() {
    insta::assert_snapshot!(messages(&[
        "y > 1 /\\ y < 3",
        "y % 2 = 0",
        "!(y = 1)",
        "constraint y > 1",
        "forall(i in 1..3)(x[i] > 1)",
        "forall(x[i] > 1 for i in 1..3)",
        "sum(i in 1..3)(x[i]) = 4",
        "for i in range(3) {}",
        "for i in 1..3:",
        "x[0] = 1",
        "var 1..3: z",
        "solve satisfy",
        "x(1) = 2",
        "y = True",
    ]));
}

#[test]
fn types_and_arguments() {
    insta::assert_snapshot!(messages(&[
        "x = 1",
        "y[1] = 1",
        "y = cat",
        "x[cat] = 1",
        "count(x) = 1",
        "abs(y, 1) = 2",
        "table(x, [[1, 2]])",
        "runs(x, [1])",
        "cardinality(x, [cat], [1])",
        "canonical(x)",
        "if y > 1 { var z in 1..2 }",
        "search x by first_fial",
        "param c[2] blank -1 = [1, -1]\ngiven(x[1..2], c, 0)",
        "var a, b in 0..10^12\na * b + y > a * a",
        "minimize y / 3",
        "def next(i) = x[i + 1]\nfor k in 1..3 { next(k) > 1 }",
    ]));
}

#[test]
fn numbers_wishes_and_lists() {
    insta::assert_snapshot!(messages(&[
        "y < 1e6",
        "y & 7 = 1",
        "y << 2 = 4",
        "var z in 0..",
        "sqrt(y) = 1",
        "isqrt(-1) = y",
        "is_prime(2^64)",
        "digits_in_base(y, 1) = [1]",
        "gcd(y, 0.5) = 1",
        "prefer y",
        "prefer y > 1 weight y",
        "prefer y > 1 weight -1",
        "prefer y > 1 priority 2",
        "def low(a) { prefer a < 2 }\nlow(y)",
        "let [a, b] = x",
        "var z[[1, 5]] in bool; z[2]",
        "circuit(x[1..y])",
        "len(zip(x[1..y], x)) = 1",
        "sum(x[1..6 div (y - 1)]) = 2",
    ]));
}

#[test]
fn labels_and_pictures() {
    insta::assert_snapshot!(messages(&[
        "\"y is small\" y < 2",
        "\"y is small\": let z = 1",
        "\"{y + 1} is small\": y < 2",
        "if y > 1 { \"inner\": x[1] = 1 }",
        "draw x",
        "draw txet(x)",
        "draw text(x)",
        "draw shade([[1, 0, 1]])",
        "draw shade(\"r1c1\", \"pink\")",
        "draw cage()",
        "draw text(cell(10^9, 1), 1)",
    ]));
}

#[test]
fn what_is_valid_but_never_meant_is_refused() {
    let rules = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&rules, "def low(a) = a < 2\nlow(x)").unwrap();
    for (model, cause) in [
        ("var x[2] in 1..2; for i in [1..2] { sum(x[i]) > 1 }", "this loop would run once"),
        ("var x in {1-9}", "the one value -8"),
        (&format!("var x in 1..2; use {:?}", rules.path()), "would drop this"),
    ] {
        let ran = solve(model, "");
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
    let ran = solve("var x in 9..1", "");
    assert!(ran.status == 1 && ran.err.contains("this domain is empty"));
}

#[test]
fn files_in_the_wrong_place_are_refused() {
    let model = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&model, "var x in 1..2").unwrap();
    let path = model.path().to_str().unwrap();
    for (arguments, cause) in [
        (&[path, "--svg", path][..], "would be overwritten"),
        (&["puzzle.txt", "sudoku.cp"], "the model comes first"),
        (&["sudoku.cp", "a.txt", "b.txt"], "b.txt is one file too many"),
    ] {
        let ran = crate::command::run(arguments);
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

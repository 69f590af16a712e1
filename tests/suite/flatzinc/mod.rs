//! FlatZinc files, on the binary itself.

mod compilers;
mod install;
mod minizinc;
mod overrides;
mod random;

use crate::command::{Ran, run};

/// `flags` are split at spaces.
fn solve(text: &str, flags: &str) -> Ran {
    let file = tempfile::NamedTempFile::with_suffix(".fzn").unwrap();
    std::fs::write(&file, text).unwrap();
    run(&flags.split_whitespace().chain(file.path().to_str()).collect::<Vec<_>>())
}

/// The output on one line, with `|` for the end of a solution and `END` for that of the search.
fn brief(text: &str, flags: &str) -> String {
    let ran = solve(text, flags);
    assert_eq!(ran.status, 0, "{ran:?}");
    let out = ran.out.replace("----------", "|").replace("==========", "END");
    out.replace("=====", "").replace([' ', '\n', ';'], "")
}

#[test]
fn the_whole_syntax_is_read_and_the_output_is_standard() {
    let text = r#"% a comment
        predicate unused(array [int,int] of var int: a, var 1..3: b);
        int: k = 0x1F; int: m = -0o17; bool: yes = true; float: f = 1.5e-3;
        set of int: odd = {1,3,5}; array [1..2] of set of int: sets = [{}, 1..2];
        array [1..0] of int: none = [];
        var 0..40: x :: output_var :: mzn_path("a\"; b") :: weight(0.5, [1.0..2.0]);
        var {31, 77}: narrowed :: var_is_introduced = x;
        var bool: b :: output_var = yes;
        var int: y;
        array [1..4] of var int: g :: output_array([0..1, 1..2]) = [x, y, k, 7];
        array [1..0] of var bool: e :: output_array([1..0]) = [];
        constraint int_plus(g[1], m, y) :: domain;
        constraint int_lin_le(none, none, 0);
        solve :: int_search([3, y], input_order, indomain_min, complete) minimize k;"#;
    let out =
        "x = 31;\nb = true;\ng = array2d(0..1, 1..2, [31, 16, 31, 7]);\ne = array1d(1..0, []);\n";
    assert_eq!(solve(text, "").out, format!("{out}----------\n==========\n"));
}

#[test]
fn flags_have_their_flatzinc_meanings() {
    let model = |goal: &str| {
        format!(
            "var 1..3: x :: output_var; var 1..9: hidden;
             solve :: int_search([hidden, x], input_order, indomain_min, complete) {goal};"
        )
    };
    for (goal, flags, out) in [
        ("satisfy", "", "x=1|"),
        ("satisfy", "-a", "x=1|x=2|x=3|END"),
        ("satisfy", "-n 0 -p 2 -r 18446744073709551615 -t 60000", "x=1|x=2|x=3|END"),
        ("satisfy", "-n 2", "x=1|x=2|"),
        ("satisfy", "-n 1 -n 2 -t 1 -t 0 -p 2 -p 1 -r 1 -r 2 -i -i -v -v", "x=1|x=2|"),
        ("satisfy", "-a -a --all-solutions", "x=1|x=2|x=3|END"),
        ("maximize x", "-f -f --free-search", "x=3|END"),
        ("maximize x", "", "x=3|END"),
        ("maximize x", "-f", "x=3|END"),
    ] {
        assert_eq!(brief(&model(goal), flags), out, "{goal} {flags}");
    }
    assert!(brief(&model("maximize x"), "-i").ends_with("x=3|END"));
    assert_eq!(brief("var 1..0: x; solve satisfy;", ""), "UNSATISFIABLE");
    let out = solve(&model("maximize x"), "-s -v").out;
    assert!(out.contains("%%%mzn-stat: objective=3\n") && out.ends_with("%%%mzn-stat-end\n"));
}

#[test]
fn search_annotations_set_the_order() {
    for (rules, first) in [
        ("input_order, indomain_min", "x=1y=4"),
        ("input_order, indomain_max", "x=9y=2"),
        ("input_order, indomain_median", "x=3y=2"),
        ("input_order, indomain_middle", "x=4y=2"),
        ("input_order, indomain_reverse_split", "x=9y=2"),
        ("first_fail, indomain_min", "x=3y=2"),
        ("anti_first_fail, indomain_split", "x=1y=4"),
        ("smallest, indomain_min", "x=1y=4"),
        ("largest, indomain_max", "x=9y=2"),
        ("max_regret, indomain_max", "x=4y=4"),
    ] {
        for restarts in ["restart_none", "restart_luby(1)", "restart_geometric(1.5, 2)"] {
            let text = format!(
                "var {{1,2,3,4,9}}: x :: output_var; var {{2,4}}: y :: output_var;
                 constraint int_lin_le([-1,-1],[x,y],-5); constraint int_lin_le([1,1],[x,y],11);
                 solve :: {restarts} :: seq_search([int_search([x,y], {rules}, complete)]) satisfy;"
            );
            assert_eq!(brief(&text, ""), format!("{first}|"), "{rules}");
        }
    }
}

#[test]
fn an_invented_bound_proves_nothing() {
    let far = "var bool: b; constraint int_le_reif(x, 9000000000000, b);";
    let multiple = "constraint int_mod(x, 9000000000000, 0); constraint int_ne(x, 0);";
    for (rest, flags, out) in [
        ("constraint int_le(5, x); solve minimize x;", "", "x=5|END"),
        ("constraint int_le(x, 5); solve maximize x;", "", "x=5|END"),
        ("constraint int_le(5, x); constraint int_le(x, 4); solve satisfy;", "", "UNSATISFIABLE"),
        (
            "constraint int_times(x, x, 9); solve :: int_search([x], input_order, indomain_min) satisfy;",
            "-a",
            "x=-3|x=3|END",
        ),
        ("constraint int_times(3000000, 3000000, x); solve satisfy;", "-a", "x=9000000000000|END"),
        ("constraint int_le(0, x); solve maximize x;", "", "x=2147483648|"),
        (
            &format!("{far} constraint bool_clause([], [b]); solve minimize x;"),
            "",
            "x=9000000000001|END",
        ),
        (&format!("{multiple} solve satisfy;"), "", "UNKNOWN"),
    ] {
        assert_eq!(brief(&format!("var int: x :: output_var; {rest}"), flags), out, "{rest}");
    }
}

#[test]
fn a_mistake_is_reported_at_its_place() {
    let deep = format!("var 1..3: y :: {}", "a(".repeat(100_000));
    for (line, words) in [
        ("constraint int_le(x, y);", ":2:22 `y` has not been declared"),
        ("constraint int_lte(x, 2);", ":2:12 unknown constraint `int_lte`"),
        ("constraint int_le(x);", ":2:12 expected 2 arguments, not 1"),
        (
            "constraint bool_clause([x], []);",
            ":2:12 argument 1 must be of type `array of var bool`",
        ),
        ("constraint int_lin_le([1, 2], [x], 3);", ":2:12 not 2 and 1"),
        ("constraint cpsolve_table([x, x], [1, 2, 3]);", ":2:12 rows of 2"),
        ("constraint float_le(1.0, 2.0);", ":2:12 no float variables"),
        ("var 0.0..1.0: f;", ":2:5 no float variables"),
        ("var set of 1..3: s;", ":2:5 no set variables"),
        ("var 1..3: x;", ":2:11 declared twice"),
        ("int: big = 9223372036854775808;", ":2:12 2^63"),
        ("array [1..3] of int: a = [1, 2];", ":2:26 array of 3"),
        ("constraint int_le(x, 2)", ":3:1 expected `;`"),
        ("constraint x < 2;", ":2:14 not part of FlatZinc"),
        (&deep, ":2: nesting limit"),
    ] {
        let ran = solve(&format!("var 1..3: x;\n{line}\nsolve satisfy;"), "");
        let (place, cause) = words.split_once(' ').unwrap();
        assert!(ran.status == 2 && ran.err.contains(place) && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_json_form_is_refused_by_name() {
    let text = r#" { "variables": {}, "constraints": [], "solve": { "method": "satisfy" } }"#;
    for suffix in [".fzn.json", ".FZN.JSON", ".fzn"] {
        let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
        std::fs::write(&file, text).unwrap();
        let path = file.path().to_str().unwrap();
        for arguments in [&[path][..], &["-a", "-t", "60000", path], &["check", path]] {
            let ran = run(arguments);
            let is_named = ran.err.contains(":1:2") && ran.err.contains("FlatZinc in JSON");
            assert!(ran.status == 2 && is_named, "{ran:?}");
        }
    }
}

#[test]
fn data_may_have_the_name_of_the_json_form() {
    let file = tempfile::NamedTempFile::with_suffix(".fzn.json").unwrap();
    std::fs::write(&file, r#"{"n": 4}"#).unwrap();
    let ran = run(&["examples/queens.cp", file.path().to_str().unwrap(), "--count"]);
    assert!(ran.status == 0 && ran.out.starts_with('2'), "{ran:?}");
}

#[test]
fn no_truncated_file_is_solved() {
    let text = "var 1..3: x :: output_var;\nconstraint set_in(x, {1, 2});\nsolve minimize x;";
    for length in 0..text.len() {
        let ran = solve(&text[..length], "");
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains("error"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_the_best_solution_so_far() {
    use std::io::{BufRead, BufReader};
    // Market split: any solution is easy, and the optimum is out of reach.
    let mut random = fastrand::Rng::with_seed(1);
    let names: Vec<String> = (0..80).map(|at| format!("b{at}")).collect();
    let mut text: String = names.iter().map(|name| format!("var 0..1: {name};")).collect();
    text += "var 0..99999999999999: gap :: output_var;";
    for _ in 0..4 {
        let weights: Vec<i64> = names.iter().map(|_| random.i64(1..1 << 36)).collect();
        for sign in [1, -1] {
            let signed: Vec<i64> = weights.iter().map(|weight| sign * weight).chain([-1]).collect();
            let half = sign * weights.iter().sum::<i64>() / 2;
            text +=
                &format!("constraint int_lin_le({signed:?}, [{}, gap], {half});", names.join(","));
        }
    }
    let file = tempfile::NamedTempFile::with_suffix(".fzn").unwrap();
    std::fs::write(&file, text + "solve minimize gap;").unwrap();
    let mut child = crate::command::start(".", &["-i", file.path().to_str().unwrap()], "");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("gap = "));
    let kill = format!("kill -TERM {}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(lines.last().unwrap(), "----------");
    assert_eq!(crate::command::finish(child).status, 0);
}

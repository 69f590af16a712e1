//! End to end, through the `minizinc` program.

use std::collections::BTreeSet;
use std::process::Command;

use tempfile::TempDir;

use crate::command::{is_installed, run};

/// A home folder in which cpsolve is installed.
fn home() -> Option<TempDir> {
    let home = is_installed("minizinc").then(|| TempDir::new().unwrap())?;
    let mut install = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
    install.args(["minizinc", "install"]).env("HOME", home.path());
    assert!(install.output().unwrap().status.success());
    Some(home)
}

fn minizinc(home: &TempDir, model: &str, flags: &[&str]) -> String {
    std::fs::write(home.path().join("model.mzn"), format!("include \"globals.mzn\";\n{model}"))
        .unwrap();
    let mut command = Command::new("minizinc");
    command.args(["--solver", "cpsolve", "model.mzn"]).args(flags);
    let output = command.current_dir(home).env("HOME", home.path()).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn each_global_arrives_whole_and_agrees_with_the_standard_decomposition() {
    let Some(home) = home() else { return };
    let declarations =
        "array[0..3] of var 0..3: x; array[2..5] of var 0..2: y; array[1..4] of var bool: b;";
    for (constraint, unused) in [
        ("all_different(x)", "yb"),
        ("alldifferent_except_0(x)", "yb"),
        ("table([x[0], x[1]], [|0, 1|3, 2|7, 0|])", "yb"),
        ("table(b, [|true, false, true, true|false, false, true, false|])", "xy"),
        ("regular(x, 2, 3, [|1, 2, 0|2, 0, 1|], 1, {2})", "yb"),
        ("regular(y, 2, 0..1, array2d(1..2, 0..1, [1, 2, 1, 0]), 1, 1..2)", "xb"),
        ("global_cardinality(x, [1, 3], [y[2], y[3]])", "b"),
        ("global_cardinality_low_up(x, [0, 2], [1, 0], [2, 1])", "yb"),
        ("circuit(x)", "yb"),
        ("subcircuit(x)", "yb"),
        ("inverse(x, array1d(0..3, [y[2], y[3], y[4], y[5] + 1]))", "b"),
        ("connected([1, 2, 3, 1], [2, 3, 4, 3], b, [v > 0 | v in y])", "x"),
        ("lex_less([x[0], x[1], x[2]], [y[2], y[3], y[4], y[5]]) /\\ x[3] = 0", "b"),
        ("lex_lesseq([x[0], x[1], x[2]], [y[2], y[3]]) /\\ x[3] + y[4] + y[5] = 0", "b"),
        ("lex_less([b[1], b[2]], [b[3], b[4]])", "xy"),
        ("cumulative(array1d(x), [2, 1, y[2], 2], [1, 2, 2, y[3]], 3) /\\ y[4] + y[5] = 0", "b"),
        ("disjunctive(array1d(x), [2, 1, y[2], y[3]]) /\\ y[4] + y[5] = 0", "b"),
        ("disjunctive_strict(array1d(x), [2, 1, y[2], y[3]]) /\\ y[4] + y[5] = 0", "b"),
        (
            "diffn([x[0], x[1], 1], [x[2], x[3], 1], [2, 2, y[2]], [2, 1, 1]) /\\ y[3] + y[4] + y[5] = 0",
            "b",
        ),
        (
            "diffn_nonstrict([x[0], x[1]], [x[2], x[3]], [2, y[2]], [3, 1]) /\\ y[3] + y[4] + y[5] = 0",
            "b",
        ),
    ] {
        let fixed = unused.chars().map(|name| format!("constraint sum({name}) = 0;"));
        let model =
            format!("{declarations} constraint {constraint}; {}", fixed.collect::<String>());
        let [ours, standard] = [&["-a"][..], &["-a", "-G", "std"]].map(|flags| {
            minizinc(&home, &model, flags)
                .split("----------\n")
                .map(String::from)
                .collect::<BTreeSet<_>>()
        });
        assert!(ours.len() > 2 && ours.contains("==========\n"), "{constraint}: {ours:?}");
        assert_eq!(ours, standard, "{constraint}");
        let flat = minizinc(&home, &model, &["-c", "--output-fzn-to-stdout"]);
        assert!(flat.contains("constraint cpsolve_"), "{constraint}: {flat}");
    }
}

#[test]
fn models_with_data_sets_and_objectives_are_solved() {
    let Some(home) = home() else { return };
    std::fs::write(home.path().join("data.dzn"), "n = 6;").unwrap();
    let model =
        "int: n; var set of 1..n: s; constraint card(s) = 2; solve maximize sum(i in s)(i);";
    assert_eq!(minizinc(&home, model, &["data.dzn"]), "s = 5..6;\n----------\n==========\n");
    let flags = ["data.dzn", "-a", "-f", "-s", "-p", "2", "-r", "7", "-t", "60000"];
    assert!(minizinc(&home, model, &flags).contains("%%%mzn-stat: objective=11"));
    assert_eq!(
        minizinc(&home, "var 1..9: x; var 1..9: y; constraint x * y = 11;", &[]),
        "=====UNSATISFIABLE=====\n"
    );
    assert!(
        minizinc(&home, "var 1..9: x; var 1..9: y; constraint x / y = 2;", &[])
            .contains("no float")
    );
}

#[test]
fn a_chosen_folder_gets_the_configuration() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(&["minizinc", "install", "--dir", folder.path().to_str().unwrap()]).status, 0);
    let text = std::fs::read_to_string(folder.path().join("cpsolve.msc")).unwrap();
    let configuration: serde_json::Value = serde_json::from_str(&text).unwrap();
    let library = folder.path().join(configuration["mznlib"].as_str().unwrap());
    assert!(library.join("fzn_circuit.mzn").is_file());
}

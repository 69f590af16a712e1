//! Whole models, compiled by MiniZinc.

use std::process::Command;

use tempfile::TempDir;

use super::compilers::{Compiler, Library};
use crate::command::is_installed;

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
fn every_level_of_optimisation_is_served_and_flags_may_repeat() {
    let Some(home) = home() else { return };
    let model = "array[1..4] of var 0..4: x;
        constraint subcircuit(x) /\\ all_different(x) /\\ x[1] = 3 /\\ x[3] = 2 /\\ x[4] = 4;";
    for flags in ["-O0", "-O2", "-O3", "--shave --pre-passes 2", "--sac", "-f -f --fzn-flag -f"] {
        let flags = Vec::from_iter(flags.split(' ').chain(["-a"]));
        let out = minizinc(&home, model, &flags);
        assert!(out.starts_with("x = [3, 1, 2, 4];\n----------\n==========\n"), "{flags:?}: {out}");
    }
}

/// Each model leaves MiniZinc without bounds for some variable, but has few solutions.
fn models_that_imply_their_bounds_are_finished(mut compiler: Compiler) {
    let small = "var -5..5: x; var -3..4: y; constraint";
    let local = "let { var int: z; constraint z = x * y } in";
    for (model, count) in [
        ("var int: x; constraint x * x < 9;", 5),
        ("var int: x; constraint x * x < 0;", 0),
        ("var int: x; var int: y; constraint x * x + y * y < 3;", 9),
        ("var int: x; constraint pow(x, 4) < 27;", 5),
        ("var int: x; constraint x >= 0 /\\ pow(2, x) < 27;", 5),
        ("var int: x; constraint abs(x) < 3 \\/ x * x = 25;", 7),
        ("var int: x; var 1..2: i; constraint [x, x + 1][i] = 3;", 2),
        ("var int: x; var int: y; constraint x * y = 6 \\/ x * y = -4;", 14),
        ("var 1..3: x; var 1..3: y; var int: z; constraint z = x * y \\/ z = 77;", 18),
        ("var bool: b; var int: x; constraint (b -> x = 1) /\\ (b \\/ x = 5000000000);", 2),
        (&format!("{small} ({local} z = 77) \\/ x * x = 7;"), 0),
        (&format!("{small} ({local} z > 15) \\/ x = 0;"), 10),
        (&format!("{small} ({local} z * z * z + z > 7000) \\/ x = 0;"), 9),
    ] {
        let flat = compiler.flatten(model, Library::Ours).out;
        let ran = super::solve(&flat, "-a");
        let end = if count == 0 { "=====UNSATISFIABLE=====\n" } else { "==========\n" };
        assert!(ran.out.ends_with(end) && ran.err.is_empty(), "{model}\n{flat}{ran:?}");
        assert_eq!(ran.out.matches("----------").count(), count, "{model}");
    }
}

#[test]
fn models_that_imply_their_bounds_are_finished_with_the_installed_minizinc() {
    Compiler::installed().into_iter().for_each(models_that_imply_their_bounds_are_finished);
}

#[test]
fn models_that_imply_their_bounds_are_finished_with_the_npm_minizinc() {
    Compiler::npm().into_iter().for_each(models_that_imply_their_bounds_are_finished);
}

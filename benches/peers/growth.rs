//! How time and memory grow with the size of a model.

use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::heading;
use crate::process::{cpsolve, fastest, measured, once, saved};

const LONG_SUM: &str = "var x[n] in 0..9
sum((i mod 7 + 1) * x[i] for i in 1..n) = 10 * n
for i in 1..n / 2 { x[2 * i - 1] + x[2 * i] <= 12 }";
const ALL_DIFFERENT: &str = "var x[n] in 1..n
all_different(x)
for i in 1..n { x[i] != i }";
const TABLE: &str = "var x[4] in 0..999
table(x, [[k mod 1000, k div 1000, k^2 mod 997, k^3 mod 991] for k in 0..n - 1])
x[1] + x[2] = x[3] + 2 * x[4]";
const DATA: &str = "param cells[r, c]
var row in 1..r
maximize [sum(line) for line in cells][row]";
const CUMULATIVE: &str = "let length = [1 + i^2 mod 1009 mod 9 for i in 1..n]
var start[n] in 0..5 * n; var finish in 0..5 * n + 9
cumulative(start, length, [1 + i^3 mod 997 mod 5 for i in 1..n], 10)
for i in 1..n { start[i] + length[i] <= finish }
minimize finish";
const TOUR: &str = "let east = [i^3 mod 10007 mod 1000 for i in 1..n]
let north = [i^4 mod 10009 mod 1000 for i in 1..n]
def distance(a, b) = abs(east[a] - east[b]) + abs(north[a] - north[b])
var next[n] in 1..n
circuit(next)
minimize sum([distance(i, j) for j in 1..n][next[i]] for i in 1..n)";
const CIRCUIT: &str = "var next[n] in 1..n
circuit(next)";

/// The model, and any data.
type Files = Vec<NamedTempFile>;
type Maker = fn(usize) -> Files;

fn sized(model: &str, n: usize) -> Files {
    vec![saved(&format!("let n = {n}\n{model}"), ".cp")]
}

fn with_data(cells: usize) -> Files {
    let mut random = fastrand::Rng::with_seed(0);
    let cell = |at| format!("{}{}", random.u32(..1000), if at % 1000 == 0 { "\n" } else { "," });
    vec![saved(DATA, ".cp"), saved(&(1..=cells).map(cell).collect::<String>(), ".csv")]
}

/// It is solved without a failure.
fn flatzinc(count: usize) -> NamedTempFile {
    let (mut random, mut text) = (fastrand::Rng::with_seed(0), String::new());
    for at in 0..count {
        text += &format!("var 0..9: X_INTRODUCED_{at}_;\n");
        text += &format!("var bool: B_INTRODUCED_{at}_ ::var_is_introduced :: is_defined_var;\n");
    }
    for at in (1..count).rev() {
        let [a, b, c, own] = [random.usize(..at), random.usize(..at), random.usize(..at), at]
            .map(|at| format!("INTRODUCED_{at}_"));
        text += &format!("constraint int_lin_le_reif([1,2,-1],[X_{own},X_{b},X_{c}],9,B_{own});\n");
        text += &format!("constraint bool_clause([B_{own},B_{b}],[B_{c}]);\n");
        text += &format!("constraint int_le(X_{own},X_{a});\n");
    }
    text += "constraint int_le_reif(X_INTRODUCED_0_,0,B_INTRODUCED_0_);\n";
    text += "constraint bool_clause([B_INTRODUCED_0_],[]);\n";
    saved(&(text + "solve satisfy;\n"), ".fzn")
}

pub fn growth() {
    let cases: [(&str, usize, Maker); 5] = [
        ("variables in one sum", 50_000, |n| sized(LONG_SUM, n)),
        ("variables in one all-different", 10_000, |n| sized(ALL_DIFFERENT, n)),
        ("rows in a table", 100_000, |n| sized(TABLE, n)),
        ("cells in a CSV file", 500_000, with_data),
        ("integer variables in FlatZinc", 14_000, |n| vec![flatzinc(n)]),
    ];
    heading(&["Size", "Compile s", "Compile and solve s", "MB"]);
    for (what, usual, files) in cases {
        for size in [usual, 10 * usual] {
            let files = files(size);
            let paths = || files.iter().map(NamedTempFile::path);
            let compiled = fastest(|| once(cpsolve(&["check"]).args(paths())));
            let (solved, megabytes) = measured(cpsolve(&[]).args(paths())).expect(what);
            let [compiled, solved] = [compiled.seconds, solved.seconds];
            println!("| {size} {what} | {compiled:.3} | {solved:.3} | {megabytes:.0} |");
        }
    }
}

pub fn scale() {
    heading(&["Model", "First solution s", "Its value", "Best in 10 s", "Bound", "Seconds", "MB"]);
    let cases =
        [("cumulative", CUMULATIVE, 2000), ("tour", TOUR, 1000), ("circuit", CIRCUIT, 3000)];
    for (name, model, large) in cases {
        for n in [large / 10, large] {
            let files = sized(model, n);
            let run = |flags: &[&str]| {
                let mut command = cpsolve(&["--json", "-t", "10s"]);
                let (timing, megabytes) =
                    measured(command.args(flags).arg(files[0].path())).expect(name);
                let summary = timing.output.lines().last().map(serde_json::from_str::<Value>);
                (summary.expect("it is printed").expect("it is JSON"), timing.seconds, megabytes)
            };
            // Any solution is within this gap.
            let any = if model.contains("minimize") { &["--gap", "100%"][..] } else { &[] };
            let ((first, soon, _), (last, seconds, megabytes)) = (run(any), run(&[]));
            assert_ne!(first["status"], "unknown", "{name} {n}");
            let bound = last.get("bound").unwrap_or(&last["objective"]);
            let values = [&first["objective"], &last["objective"], bound];
            let values = values.map(|value| value.to_string().replace("null", "")).join(" | ");
            println!("| {name} n={n} | {soon:.2} | {values} | {seconds:.2} | {megabytes:.0} |");
        }
    }
}

pub fn loading() {
    let file = flatzinc(140_000);
    let megabytes = file.path().metadata().expect("it was written").len() as f64 / 1e6;
    heading(&[&format!("{megabytes:.0} MB of FlatZinc"), "Seconds", "MB"]);
    for (name, program) in [("cpsolve", env!("CARGO_BIN_EXE_cpsolve")), ("Gecode", "fzn-gecode")] {
        let (timing, memory) = measured(Command::new(program).arg(file.path())).expect(name);
        assert!(timing.output.contains("----------"));
        println!("| {name} | {:.2} | {memory:.0} |", timing.seconds);
    }
}

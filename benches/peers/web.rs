//! The playground's WebAssembly under node, beside MiniZinc's and beside the native library.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use cpsolve::{Event, Loader, Query, Solver};
use serde_json::{Value, json};

use crate::problem::{Data, Problem, Task};
use crate::process::{Timing, timed};
use crate::{geometric_mean, heading};

const MODULE: &str = "target/wasm/wasm32-unknown-unknown/web/cpsolve.wasm";
const PENCIL_PUZZLES: &str = "akari.txt cave.txt fillomino.txt heyawake.json hitori.txt jigsaw_sudoku.json \
    lits.txt masyu.txt numberlink.txt nurikabe.txt shikaku.txt slitherlink.txt star_battle.txt tents.json yajilin.txt";

/// A script that has loaded a solver, and answers each line of JSON with another.
struct Node(Child, BufReader<ChildStdout>);

impl Node {
    fn new(script: &str, argument: &str) -> Node {
        let mut command = Command::new("node");
        command.arg(script).arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("node is installed");
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        Node(child, replies)
    }

    fn time(&mut self, request: &Value) -> Timing {
        let line = format!("{request}\n");
        timed(|| {
            let (input, mut reply) = (self.0.stdin.as_mut().expect("it is piped"), String::new());
            let asked =
                input.write_all(line.as_bytes()).and_then(|()| self.1.read_line(&mut reply));
            assert!(asked.is_ok_and(|length| length > 0), "node has ended; see docs/benchmarks.md");
            reply
        })
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).expect("it is shipped")
}

fn request(name: &str, data: Data, goal: &str) -> Value {
    let mut project =
        json!({"model": read(&format!("examples/{name}.cp")), "files": [], "parameters": ""});
    match data {
        Data::None => {}
        Data::N(n) => project["parameters"] = format!("n = {n}").into(),
        Data::Grid(_, path) | Data::Json(path) => {
            project["files"] = json!([{"name": "data", "text": read(path)}])
        }
    }
    json!({"ask": "start", "goal": goal, "project": project})
}

pub fn web() {
    let ours = &mut Node::new(".ci/node/playground.cjs", MODULE);
    beside_minizinc(ours);
    // SAFETY: the benchmark has one thread.
    unsafe { std::env::set_var("CPSOLVE_VECTORS", "portable") };
    beside_native(ours);
    // SAFETY: as above.
    unsafe { std::env::remove_var("CPSOLVE_VECTORS") };
}

fn beside_minizinc(ours: &mut Node) {
    let mut theirs = Node::new(".ci/node/minizinc.cjs", ".ci/node/node_modules/minizinc");
    heading(&["Model", "cpsolve ms", "MiniZinc ms", "Its rule", "Ratio"]);
    for (name, data, task, count) in [
        ("send_more_money", Data::None, Task::Solve, 1),
        ("sudoku", Data::Grid("clues", "examples/data/sudoku.txt"), Task::Solve, 1),
        ("magic_square", Data::N(4), Task::Count, 7040),
    ] {
        let (problem, counts) = (Problem { name, data, task }, task == Task::Count);
        let own = ours.time(&request(name, data, if counts { "count" } else { "solve" }));
        assert!(own.output.contains(&if counts {
            format!("\"{count} solutions")
        } else {
            "\"solved".into()
        }));
        let with_rule = |rule| {
            let model = read(&format!("benches/models/{name}.mzn"));
            let model = format!("{model}rule = {rule}; {}", problem.minizinc_data());
            let flags = Vec::from_iter(
                ["--solver", "gecode", "model.mzn"]
                    .into_iter()
                    .chain(["-a", "--non-unique"].into_iter().filter(|_| counts)),
            );
            let Timing { seconds, output } =
                theirs.time(&json!({"args": flags, "files": {"model.mzn": model}}));
            assert_eq!(output.matches("----------").count(), count, "{output}");
            (seconds, rule)
        };
        let times = ["dom_w_deg", "first_fail", "input_order"].map(with_rule);
        let (best, rule) =
            times.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are rules");
        let [own, best] = [own.seconds, best].map(|seconds| 1000.0 * seconds);
        println!("| {} | {own:.2} | {best:.0} | {rule} | {:.0} |", problem.title(), best / own);
    }
    println!();
}

/// Each side reads the model and the data, solves, draws, and proves the solution unique.
fn beside_native(ours: &mut Node) {
    heading(&["Puzzle", "WebAssembly ms", "Native ms", "Ratio"]);
    let ratio = |file: &str| {
        let (name, path) =
            (file.split('.').next().unwrap_or(file), &*format!("examples/data/{file}").leak());
        let web = ours.time(&request(name, Data::Json(path), "unique"));
        assert!(web.output.contains("the solution is unique"), "{}", web.output);
        let native = timed(|| {
            let program = Loader::new()
                .data(path)
                .load_file(format!("examples/{name}.cp"))
                .expect("an example");
            let run = Solver::new(program.model()).start(Query::first(2));
            let (mut run, mut svg) = (run.expect("it starts"), String::new());
            while let event = run.step(u64::MAX).expect("it is sound")
                && event != Event::Over
            {
                svg.extend(
                    run.solution()
                        .expect("it is sound")
                        .filter(|_| event == Event::Solution)
                        .map(|it| program.svg(it)),
                );
            }
            svg
        });
        assert_eq!(native.output.matches("<svg").count(), 1);
        let [web, native] = [web.seconds, native.seconds].map(|seconds| 1000.0 * seconds);
        println!("| {name} | {web:.2} | {native:.2} | {:.1} |", web / native);
        web / native
    };
    let ratios = Vec::from_iter(PENCIL_PUZZLES.split_whitespace().map(ratio));
    println!("\nGeometric mean of the ratios: {:.1}", geometric_mean(&ratios));
}

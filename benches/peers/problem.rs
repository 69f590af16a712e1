//! One model with its data, and how each solver is run on it.

use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::process::{Timing, cpsolve, fastest, once};

/// A peer that has not finished by then is stopped.
pub const PEER_LIMIT_SECONDS: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Count,
    Solve,
    Optimise,
}

#[derive(Clone, Copy)]
pub enum Data {
    None,
    N(u32),
    /// A square grid file for the named parameter.
    Grid(&'static str, &'static str),
    Json(&'static str),
}

/// The model is `examples/NAME.cp`, and `benches/models/NAME.mzn` for the peers.
#[derive(Clone, Copy)]
pub struct Problem {
    pub name: &'static str,
    pub data: Data,
    pub task: Task,
}

/// The count, the optimum, or 1 for a solution; `None` if the run was cut short.
pub type Answer = Option<i64>;

impl Problem {
    pub fn title(&self) -> String {
        match self.data {
            Data::N(n) => format!("{} n={n}", self.name),
            _ => self.name.into(),
        }
    }

    pub fn cpsolve(&self, flags: &[&str]) -> Command {
        let mut command = cpsolve(&[&format!("examples/{}.cp", self.name), "--json"]);
        command.args(flags);
        command.args((self.task == Task::Count).then_some("--count"));
        match self.data {
            Data::None => &mut command,
            Data::N(n) => command.arg(format!("-Dn={n}")),
            Data::Grid(_, path) | Data::Json(path) => command.arg(path),
        };
        command
    }

    pub fn time_cpsolve(&self, flags: &[&str]) -> (f64, Answer) {
        let Timing { seconds, output } = fastest(|| once(&mut self.cpsolve(flags)));
        let summary: Value = serde_json::from_str(output.lines().last().unwrap_or_default())
            .expect("a JSON summary");
        let answer =
            summary[if self.task == Task::Optimise { "objective" } else { "solutions" }].as_i64();
        (
            seconds,
            answer.filter(|&answer| {
                summary["complete"] == true || (self.task == Task::Solve && answer == 1)
            }),
        )
    }

    pub fn minizinc_data(&self) -> String {
        let read = |path: &str| std::fs::read_to_string(path).expect("the data file is there");
        match self.data {
            Data::None => String::new(),
            Data::N(n) => format!("n = {n};"),
            Data::Grid(name, path) => {
                let text = read(path);
                let mut cells: Vec<&str> = text.split_whitespace().collect();
                cells.retain(|cell| *cell != "|" && !cell.contains("--"));
                if let [line] = cells[..] {
                    cells = line.split_inclusive(|_| true).collect();
                }
                let side = cells.len().isqrt();
                format!(
                    "{name} = array2d(1..{side}, 1..{side}, [{}]);",
                    cells.join(",").replace('.', "-1")
                )
            }
            Data::Json(path) => {
                let fields: serde_json::Map<String, Value> =
                    serde_json::from_str(&read(path)).expect("a JSON object");
                fields.iter().map(|(name, value)| format!("{name} = {};", padded(value))).collect()
            }
        }
    }

    pub fn minizinc(&self, solver: &str, rule: &str) -> Command {
        let mut command = Command::new("minizinc");
        command.args([
            "--solver",
            &format!("benches/solvers/{solver}.msc"),
            &format!("benches/models/{}.mzn", self.name),
        ]);
        command.args(["-D", &format!("rule = {rule}; {}", self.minizinc_data())]);
        command
    }

    /// Compiles to FlatZinc, which is not timed.
    pub fn flatten(&self, solver: &str, rule: &str) -> NamedTempFile {
        let file = NamedTempFile::with_suffix(".fzn").expect("a temporary file");
        once(self.minizinc(solver, rule).args(["-c", "--no-output-ozn", "--fzn"]).arg(file.path()));
        file
    }

    pub fn peer(&self, program: &str, flatzinc: &NamedTempFile, limit: f64) -> Command {
        let mut command = Command::new(program);
        command.args((self.task == Task::Count).then_some("-a"));
        command.args([
            if program == "fzn-gecode" { "-time" } else { "-t" },
            &((limit * 1000.0) as u64).to_string(),
        ]);
        command.arg(flatzinc.path());
        command
    }

    /// Gecode with the best of its branching rules: that rule, its seconds and its answer.
    pub fn time_gecode(&self) -> (&'static str, f64, Answer) {
        let mut best = ("none", PEER_LIMIT_SECONDS, None);
        let rules = ["dom_w_deg", "first_fail", "input_order", "smallest"];
        for rule in
            rules.into_iter().filter(|&rule| rule != "smallest" || self.task == Task::Optimise)
        {
            let flatzinc = self.flatten("gecode", rule);
            let timing = fastest(|| once(&mut self.peer("fzn-gecode", &flatzinc, best.1 + 0.1)));
            if let Some(answer) =
                self.read_answer(&timing.output).filter(|_| timing.seconds < best.1)
            {
                best = (rule, timing.seconds, Some(answer));
            }
        }
        best
    }

    /// CP-SAT's own solving time, without Python's start-up or the reading of the model.
    pub fn time_cpsat(&self) -> (f64, Answer) {
        let flatzinc = self.flatten("cpsat", "input_order");
        let timing = fastest(|| {
            let output = once(
                self.peer("benches/solvers/fzn_cpsat.py", &flatzinc, PEER_LIMIT_SECONDS).arg("-s"),
            )
            .output;
            let seconds = output
                .lines()
                .find_map(|line| line.strip_prefix("%%%mzn-stat: solveTime=")?.parse().ok());
            Timing { seconds: seconds.expect("the bridge prints its time"), output }
        });
        (timing.seconds, self.read_answer(&timing.output))
    }

    fn read_answer(&self, output: &str) -> Answer {
        let (solutions, is_complete) =
            (output.matches("----------").count() as i64, output.contains("=========="));
        match self.task {
            Task::Solve => (solutions > 0).then_some(1),
            Task::Count => is_complete.then_some(solutions),
            Task::Optimise => {
                // The cost is printed alone, or as the last item of its array.
                let cost = output.split("----------").nth(solutions.max(1) as usize - 1)?;
                let cost = cost
                    .rsplit(|c: char| !c.is_ascii_digit())
                    .find_map(|digits| digits.parse().ok());
                cost.filter(|_| is_complete)
            }
        }
    }
}

/// A JSON list in MiniZinc's syntax. Short rows are padded with zeros.
fn padded(list: &Value) -> String {
    let rows: Vec<&Vec<Value>> =
        list.as_array().into_iter().flatten().filter_map(Value::as_array).collect();
    let Some(width) = rows.iter().map(|row| row.len()).max() else { return list.to_string() };
    let row = |row: &&Vec<Value>| {
        (0..width)
            .map(|at| row.get(at).map_or("0".into(), Value::to_string))
            .collect::<Vec<_>>()
            .join(",")
    };
    format!("[|{}|]", rows.iter().map(row).collect::<Vec<_>>().join("|"))
}

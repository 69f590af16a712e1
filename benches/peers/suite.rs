//! The public MiniZinc benchmark suite, from a folder that holds it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{NamedTempFile, TempDir};

use crate::process::{measured, once, saved};
use crate::{geometric_mean, heading};

const LIMIT_SECONDS: f64 = 10.0;
/// For the check of answers: how many instances of each model, and the time that each gets.
const EACH: usize = 3;
const SHORT_LIMIT_SECONDS: f64 = 3.0;
const CPSOLVE: &str = env!("CARGO_BIN_EXE_cpsolve");

struct Instance {
    files: Vec<PathBuf>,
}

/// What a solver said.
#[derive(Clone, Copy, Debug)]
struct Verdict {
    has_solution: bool,
    objective: Option<i64>,
    /// Whether it found a solution with no objective, or exhausted the search.
    is_final: bool,
    seconds: f64,
    megabytes: f64,
}

/// The configuration, the program and its flags, but for the time limit.
struct Solver(PathBuf, &'static str, &'static [&'static str]);

fn solvers(folder: &TempDir) -> [Solver; 3] {
    once(Command::new(CPSOLVE).args(["minizinc", "install", "--dir"]).arg(folder.path()));
    [
        Solver(folder.path().join("cpsolve.msc"), CPSOLVE, &["-f", "-t"]),
        Solver("benches/solvers/gecode.msc".into(), "fzn-gecode", &["-time"]),
        Solver(
            "benches/solvers/cpsat.msc".into(),
            "benches/solvers/fzn_cpsat.py",
            &["-f", "-s", "-t"],
        ),
    ]
}

fn number<T: std::str::FromStr>(output: &str, before: &str) -> Option<T> {
    output
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix(before)?.trim_end_matches(';').parse().ok())
}

impl Instance {
    fn title(&self) -> String {
        let file = self.files.last().expect("there is a model");
        let family = self.files[0].parent().and_then(Path::file_name).unwrap_or_default();
        format!("{} {}", family.display(), file.file_stem().unwrap_or_default().display())
    }

    /// `None` if MiniZinc fails, or takes too long.
    fn minizinc(&self, solver: &Solver, seconds: f64, more: &[&str]) -> Option<String> {
        let mut command = Command::new("timeout");
        command.arg(seconds.to_string()).args(["minizinc", "--solver"]).arg(&solver.0);
        command.args(["--output-mode", "dzn", "--output-objective"]).args(&self.files).args(more);
        let done = command.output().expect("MiniZinc is installed");
        done.status.success().then(|| String::from_utf8_lossy(&done.stdout).into())
    }

    /// The objective is made an output. Flattening is not timed. CP-SAT's time is its own, without
    /// the bridge's.
    fn solve(&self, solver: &Solver, limit: f64) -> Option<Verdict> {
        let file = NamedTempFile::with_suffix(".fzn").ok()?;
        self.minizinc(solver, 60.0, &["-c", "--no-output-ozn", "--fzn", file.path().to_str()?])?;
        let flatzinc = std::fs::read_to_string(&file).ok()?;
        let goal = flatzinc.trim_end().trim_end_matches(';').rsplit(' ').next()?.to_string();
        let declaration = format!(": {goal}");
        let ends =
            [";", ":", " "].iter().filter_map(|end| flatzinc.find(&format!("{declaration}{end}")));
        if let Some(at) = ends.min() {
            let (before, after) = flatzinc.split_at(at + declaration.len());
            std::fs::write(&file, format!("{before} :: output_var{after}")).ok()?;
        }
        // A peer does not always keep to its own limit.
        let mut command = Command::new("timeout");
        command.args([&(limit + 20.0).to_string(), solver.1]);
        command.args(solver.2).arg((limit * 1000.0).to_string()).arg(file.path());
        let (timing, megabytes) = measured(&command).ok()?;
        let has_solution = timing.output.contains("----------");
        let is_exhausted =
            ["==========", "=UNSATISFIABLE="].iter().any(|end| timing.output.contains(end));
        let objective = goal.parse().ok().or(number(&timing.output, &format!("{goal} = ")));
        Some(Verdict {
            has_solution,
            objective: objective.filter(|_| has_solution),
            is_final: is_exhausted || (has_solution && goal == "satisfy"),
            seconds: number(&timing.output, "%%%mzn-stat: solveTime=").unwrap_or(timing.seconds),
            megabytes,
        })
    }
}

impl Verdict {
    fn answer(&self) -> (bool, Option<i64>) {
        (self.has_solution, self.objective)
    }

    fn cell(&self) -> String {
        match (self.is_final, self.objective) {
            (true, _) => format!("{:.2}", self.seconds),
            (false, Some(best)) => format!("best {best}"),
            (false, None) => "–".into(),
        }
    }
}

/// The instances of `benches/suite.tsv`, with each solver in turn.
pub fn race(suite: &Path) {
    let folder = TempDir::new().expect("a temporary folder");
    let solvers = solvers(&folder);
    heading(&["Instance", "cpsolve s", "Gecode s", "CP-SAT s", "cpsolve MB"]);
    let (mut solved, mut ratios) = ([0; 3], [Vec::new(), Vec::new()]);
    for line in include_str!("../suite.tsv").lines() {
        let instance = Instance { files: line.split('\t').map(|name| suite.join(name)).collect() };
        let solve = |solver: &Solver| instance.solve(solver, LIMIT_SECONDS).expect(line);
        let verdicts = solvers.each_ref().map(solve);
        let mut answers = verdicts.iter().filter(|verdict| verdict.is_final).map(Verdict::answer);
        assert!(answers.next().is_none_or(|first| answers.all(|other| other == first)), "{line}");
        (0..3).for_each(|at| solved[at] += usize::from(verdicts[at].is_final));
        if verdicts.iter().all(|verdict| verdict.is_final) {
            (0..2).for_each(|at| ratios[at].push(verdicts[at + 1].seconds / verdicts[0].seconds));
        }
        let cells = verdicts.each_ref().map(Verdict::cell).join(" | ");
        println!("| {} | {cells} | {:.0} |", instance.title(), verdicts[0].megabytes);
    }
    println!("| **Solved** | {} | |", solved.map(|count| count.to_string()).join(" | "));
    let [gecode, cpsat] = ratios.each_ref().map(|ratios| geometric_mean(ratios));
    let count = ratios[0].len();
    println!(
        "\nOn the {count} that all solve, Gecode takes {gecode:.1} times as long and CP-SAT {cpsat:.1}."
    );
}

/// The first model of each folder with its smallest data files, or its smallest models.
fn small_instances(suite: &Path) -> Vec<Instance> {
    fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
        let entries =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let within = |path: PathBuf| {
            if path.is_dir() {
                files(&path, extension)
            } else {
                Vec::from_iter(
                    Some(path).filter(|path| path.extension() == Some(extension.as_ref())),
                )
            }
        };
        let mut found: Vec<PathBuf> = entries.flat_map(within).collect();
        found.sort_by_cached_key(|path| {
            (path.metadata().map_or(0, |file| file.len()), path.clone())
        });
        found
    }
    let folders = std::fs::read_dir(suite).expect("the suite's folder can be read");
    let mut folders: Vec<PathBuf> = folders.flatten().map(|entry| entry.path()).collect();
    folders.sort();
    let instances = |folder: &PathBuf| -> Vec<Vec<PathBuf>> {
        match (files(folder, "mzn"), files(folder, "dzn")) {
            (models, data) if data.is_empty() => {
                models.into_iter().map(|model| vec![model]).collect()
            }
            (models, data) => (data.into_iter().zip(models.iter().cycle()))
                .map(|(data, model)| vec![model.clone(), data])
                .collect(),
        }
    };
    let lists = folders.iter().flat_map(|folder| instances(folder).into_iter().take(EACH));
    lists.map(|files| Instance { files }).collect()
}

/// Gives each solution back to MiniZinc with Gecode, and asks the peers about each proof.
pub fn check_answers(suite: &Path) {
    let folder = TempDir::new().expect("a temporary folder");
    let [cpsolve, gecode, cpsat] = &solvers(&folder);
    let mut tally = std::collections::BTreeMap::<&str, usize>::new();
    for instance in small_instances(suite) {
        let limit = (SHORT_LIMIT_SECONDS * 1000.0).to_string();
        let output =
            instance.minizinc(cpsolve, 15.0, &["-f", "--fzn-flags", &format!("-t {limit}")]);
        let outcome = match output {
            Some(output) => judge(&instance, &output, [gecode, cpsat]),
            None => "not run: MiniZinc failed or was slow, or the model has floats",
        };
        eprintln!("{}: {outcome}", instance.title());
        *tally.entry(outcome).or_default() += 1;
    }
    heading(&["Outcome", "Instances"]);
    tally.iter().for_each(|(outcome, count)| println!("| {outcome} | {count} |"));
    assert!(!tally.keys().any(|outcome| outcome.starts_with("WRONG")));
}

fn judge(instance: &Instance, output: &str, peers: [&Solver; 2]) -> &'static str {
    let solution = output.rsplit("----------").nth(1);
    let objective: Option<i64> = solution.and_then(|text| number(text, "_objective = "));
    if let Some(solution) = solution {
        let lines = solution.lines().filter(|line| !line.starts_with("_objective"));
        let data = lines.collect::<Vec<_>>().join("\n");
        let echo = |text: &str, suffix: &str| {
            let file = saved(text, suffix);
            let path = file.path().to_str().expect("a plain path");
            instance.minizinc(peers[0], 20.0, &[path, "--allow-multiple-assignments"])
        };
        // As data, values change a model that asks for its variables' bounds. Constraints do not.
        let rules = data.split_terminator(';').filter(|rule| rule.contains('='));
        let rules: String = rules.map(|rule| format!("constraint {rule};\n")).collect();
        let verdict = match echo(&data, ".dzn") {
            Some(accepted) if accepted.contains("----------") => Some(accepted),
            // A rejection stands unless the second try has an answer.
            first => echo(&rules, ".mzn").or(first),
        };
        match verdict {
            None => return "solution that MiniZinc could not take back",
            Some(echo) if !echo.contains("----------") => {
                eprintln!("{solution}\nGecode says: {echo}");
                return "WRONG solution";
            }
            Some(echo)
                if objective
                    .is_some_and(|best| !echo.contains(&format!("_objective = {best};"))) =>
            {
                return "WRONG objective";
            }
            Some(_) => {}
        }
    }
    let claims_optimum = objective.is_some() && output.contains("==========");
    if !claims_optimum && !output.contains("=UNSATISFIABLE=") {
        return if solution.is_some() {
            "solution, accepted by Gecode"
        } else {
            "no answer in time"
        };
    }
    let limits = [(peers[0], 1.0), (peers[1], LIMIT_SECONDS)];
    let mut verdicts = limits.iter().filter_map(|(peer, limit)| instance.solve(peer, *limit));
    match verdicts.find(|verdict| verdict.is_final || (verdict.has_solution && solution.is_none()))
    {
        Some(verdict) if verdict.answer() != (solution.is_some(), objective) => "WRONG proof",
        Some(_) if solution.is_some() => "optimum, accepted by Gecode and proved by a peer too",
        Some(_) => "unsatisfiable, proved by a peer too",
        None if solution.is_some() => "optimum, accepted by Gecode; no peer proves it in time",
        None => "unsatisfiable; no peer decides it in time",
    }
}

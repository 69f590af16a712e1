//! `cpsolve model.fzn`: the flags, output and statistics that MiniZinc expects of a solver.

use std::ffi::OsString;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;

use super::flags::LearningFlag;
use super::terminal::say;
use super::watchdog::{self, LOADING_PATIENCE, promptly};
use crate::formats::flatzinc::FlatZinc;
use crate::language::data::{self, Disk};
use crate::output::progress;
use crate::report::{Error, Stop};
use crate::solver::run::{Ending, Query};
use crate::solver::search::{Options, Statistics};

/// Solves a FlatZinc file. The flags have FlatZinc's meanings.
#[derive(Parser)]
// MiniZinc passes a flag on as often as its own command line and configuration files give it.
#[command(name = "cpsolve", version, args_override_self = true)]
pub(super) struct Flags {
    #[arg(value_name = "MODEL.fzn")]
    model: PathBuf,
    /// Print every solution or, with an objective, each better one
    #[arg(short, long = "all-solutions", alias = "all")]
    all: bool,
    /// With no objective, print at most N solutions; 0 means all
    #[arg(short = 'n', long = "num-solutions", value_name = "N")]
    most: Option<u64>,
    /// With an objective, print each better solution
    #[arg(short, long)]
    intermediate: bool,
    /// Take the search annotations as advice only
    #[arg(short, long = "free-search", alias = "free")]
    free: bool,
    /// Print statistics
    #[arg(short, long, alias = "stats")]
    statistics: bool,
    /// Report the model's size, and what each worker did, to standard error
    #[arg(short, long)]
    verbose: bool,
    /// Use at most N threads
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    parallel: u16,
    /// The seed for random choices
    #[arg(short, long, value_name = "SEED", default_value_t = 0, allow_negative_numbers = true)]
    random_seed: i128,
    /// Stop after this many milliseconds; 0 means never
    #[arg(short, long, value_name = "MS", default_value_t = 0)]
    time_limit: u64,
    /// Whether to learn clauses from failures
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    learning: LearningFlag,
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.as_os_str().to_string_lossy().to_ascii_lowercase().ends_with(suffix)
}

/// The JSON form counts, so that it is refused as what it is.
pub(super) fn is_flatzinc(path: &Path) -> bool {
    has_suffix(path, ".fzn") || has_suffix(path, ".fzn.json")
}

/// Whether the command line is one that solves a FlatZinc file.
pub(super) fn is_meant(arguments: &[OsString]) -> bool {
    let is_subcommand = |word: &OsString| {
        <super::flags::Cli as clap::CommandFactory>::command().find_subcommand(word).is_some()
    };
    let words = || arguments.iter().skip(1).map(Path::new);
    // After a model of our own, any JSON file is data.
    let has_own_model = words().any(|word| has_suffix(word, ".cp") || word == "-");
    words().any(|word| if has_own_model { has_suffix(word, ".fzn") } else { is_flatzinc(word) })
        && !is_subcommand(&arguments[1])
}

pub(super) fn load(path: &Path, is_free: bool, stop: &Stop) -> Result<FlatZinc, Error> {
    let text = data::read_file(&Disk, path).map_err(Error::Invalid)?;
    FlatZinc::parse(&path.display().to_string(), text, is_free, stop)
}

pub(super) fn solve(flags: &Flags, out: &mut impl Write) -> Result<u8, Error> {
    let start = Instant::now();
    let stop =
        watchdog::start((flags.time_limit > 0).then(|| Duration::from_millis(flags.time_limit)));
    let unknown = |out: &mut dyn Write| Ok(writeln!(out, "=====UNKNOWN=====").map(|()| 0)?);
    let instance =
        match promptly(LOADING_PATIENCE, unknown, || load(&flags.model, flags.free, &stop)) {
            Err(Error::Stopped { .. }) => return unknown(out),
            loaded => loaded?,
        };
    for name in instance.ignored().iter().filter(|_| !flags.free) {
        say(format_args!("warning: ignoring the search annotation `{name}`"));
    }
    let (variables, constraints) =
        (instance.model().domains.len() - 1, instance.model().constraints.len());
    if flags.verbose {
        say(format_args!("% {variables} variables, {constraints} constraints"));
    }
    let query = match (flags.most, flags.all) {
        (Some(0), _) | (None, true) => Query::ALL,
        (most, _) => Query::first(most.unwrap_or(1)),
    };
    let (threads, seed) = (usize::from(flags.parallel).min(1024), flags.random_seed as u64);
    let options =
        Options { learning: flags.learning.into(), threads, seed, stop, ..Options::default() };
    let (loaded, mut run) = (Instant::now(), instance.start(&options, query)?);
    let summary = instance.print(&mut run, flags.all || flags.intermediate, out)?;
    if summary.ending == Ending::Inconclusive {
        say(
            "warning: a `var int` has no bounds, so only some of its values were searched; give it a range",
        );
    }
    if flags.verbose {
        progress::workers(&summary).iter().for_each(|line| say(format_args!("% {line}")));
    }
    if flags.statistics {
        let Statistics { nodes, failures, restarts, learned, .. } = summary.statistics;
        let mut print =
            |name: &str, value: &dyn fmt::Display| writeln!(out, "%%%mzn-stat: {name}={value}");
        print("variables", &variables)?;
        print("propagators", &constraints)?;
        print("nSolutions", &summary.solutions)?;
        let counts = [
            ("nodes", nodes),
            ("failures", failures),
            ("restarts", restarts),
            ("nogoods", learned),
        ];
        counts.iter().try_for_each(|(name, count)| print(name, count))?;
        summary.objective.iter().try_for_each(|best| print("objective", best))?;
        summary.bound.iter().try_for_each(|bound| print("objectiveBound", bound))?;
        print("initTime", &format_args!("{:.6}", (loaded - start).as_secs_f64()))?;
        print("solveTime", &format_args!("{:.6}", loaded.elapsed().as_secs_f64()))?;
        writeln!(out, "%%%mzn-stat-end")?;
    }
    // Freeing a large model takes a while, and the process is about to end.
    std::mem::forget((run, instance));
    Ok(0)
}

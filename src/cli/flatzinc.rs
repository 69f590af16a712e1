//! `cpsolve model.fzn`: the flags, output and statistics that MiniZinc expects of a solver.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::Parser;

use super::flags::LearningFlag;
use super::terminal::{self, say};
use super::watchdog::watch;
use super::{Failure, Out};
use crate::formats::flatzinc::{self, Instance};
use crate::language::data;
use crate::report::error::Error;
use crate::report::limits::Stop;
use crate::solver::engine::Assignment;
use crate::solver::run::threads::lock;
use crate::solver::run::{Event, Run};
use crate::solver::search::{Goal, Learning, Options};

/// Solves a FlatZinc file. The flags have FlatZinc's meanings.
#[derive(Parser)]
#[command(name = "cpsolve", version)]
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
    /// Report the model's size to standard error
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
        <super::Cli as clap::CommandFactory>::command().find_subcommand(word).is_some()
    };
    let words = || arguments.iter().skip(1).map(Path::new);
    // After a model of our own, any JSON file is data.
    let has_own_model = words().any(|word| has_suffix(word, ".cp") || word == "-");
    words().any(|word| if has_own_model { has_suffix(word, ".fzn") } else { is_flatzinc(word) })
        && !is_subcommand(&arguments[1])
}

pub(super) fn load(path: &Path, is_free: bool, stop: &Stop) -> Result<Instance, Error> {
    let text = data::read_file(path).map_err(Error::Invalid)?;
    flatzinc::load(&path.display().to_string(), text, is_free, stop)
}

pub(super) fn solve(flags: &Flags, out: &mut impl Out) -> Result<u8, Failure> {
    let start = Instant::now();
    let limit = (flags.time_limit > 0).then(|| Duration::from_millis(flags.time_limit));
    let deadline = limit.and_then(|limit| start.checked_add(limit));
    let stop = terminal::stop_at(deadline);
    let unknown = |out: &mut _| Printed::default().cut_short(out);
    let instance = match watch(Some(&stop), out, unknown, |_| load(&flags.model, flags.free, &stop))
    {
        Err(Error::Stopped { .. }) => return unknown(out),
        loaded => loaded?,
    };
    let model = &instance.model;
    for name in instance.ignored.iter().filter(|_| !flags.free) {
        say(format_args!("warning: ignoring the search annotation `{name}`"));
    }
    let (variables, constraints) = (model.domains.len() - 1, model.constraints.len());
    if flags.verbose {
        say(format_args!("% {variables} variables, {constraints} constraints"));
    }
    let wanted = match (flags.most, flags.all) {
        _ if model.objective.is_some() => 1,
        (Some(0), _) | (None, true) => u64::MAX,
        (most, _) => most.unwrap_or(1),
    };
    let learning = match flags.learning.into() {
        Learning::Auto if model.restarts.is_some() => Learning::On,
        learning => learning,
    };
    let (threads, seed) = (usize::from(flags.parallel).clamp(1, 1024), flags.random_seed as u64);
    let options = Options { learning, threads, seed, stop: stop.clone(), ..Options::default() };
    let loaded = Instant::now();
    let printed = Mutex::default();
    let last_words = |out: &mut _| Printed::cut_short(&mut lock(&printed), out);
    let (run, is_exhausted) = watch(Some(&stop), out, last_words, |out| {
        search(&instance, options, flags, wanted, &printed, out)
    })?;
    let is_complete = is_exhausted && instance.unbounded.covers_all(run.objective());
    if is_exhausted && !is_complete {
        say(
            "warning: a `var int` has no bounds, so only some of its values were searched; give it a range",
        );
    }
    let printed = lock(&printed).conclude(is_complete, out)?;
    if flags.statistics {
        let statistics = run.statistics();
        for (name, value) in [
            ("variables", variables as u64),
            ("propagators", constraints as u64),
            ("nSolutions", printed),
            ("nodes", statistics.nodes),
            ("failures", statistics.failures),
            ("restarts", statistics.restarts),
            ("nogoods", statistics.learned),
        ] {
            writeln!(out, "%%%mzn-stat: {name}={value}")?;
        }
        run.objective()
            .iter()
            .try_for_each(|best| writeln!(out, "%%%mzn-stat: objective={best}"))?;
        writeln!(out, "%%%mzn-stat: initTime={:.6}", (loaded - start).as_secs_f64())?;
        writeln!(out, "%%%mzn-stat: solveTime={:.6}", loaded.elapsed().as_secs_f64())?;
        writeln!(out, "%%%mzn-stat-end")?;
    }
    out.flush()?;
    // Freeing a large model takes a while, and the process is about to end.
    std::mem::forget(run);
    std::mem::forget(instance);
    Ok(0)
}

/// Prints the solutions, and says whether the search was exhausted.
fn search<'a>(
    instance: &'a Instance,
    options: Options,
    flags: &Flags,
    wanted: u64,
    printed: &Mutex<Printed<'a>>,
    out: &Mutex<&mut impl Write>,
) -> Result<(Run<'a>, bool), Failure> {
    let goal = if wanted == 1 { Goal::One } else { Goal::List };
    let (mut run, mut best) = (Run::new(&instance.model, options, goal)?, None);
    loop {
        let event = run.next()?;
        let (mut out, mut printed) = (lock(out), lock(printed));
        if (event == Event::Solution && run.objective().is_none()) || run.objective() != best {
            printed.pending = run.unchecked().map(|values| (instance, values.clone()));
            best = run.objective();
        }
        if event != Event::Tick || flags.all || flags.intermediate {
            printed.print_pending(*out)?;
        }
        match event {
            Event::Solution if run.is_optimal() => return Ok((run, true)),
            Event::Solution if printed.count == wanted => return Ok((run, false)),
            Event::Solution => {}
            Event::Tick => out.flush()?,
            Event::Finished | Event::Stopped => return Ok((run, event == Event::Finished)),
        }
    }
}

#[derive(Default)]
struct Printed<'a> {
    count: u64,
    /// A solution that is printed unless a better one comes.
    pending: Option<(&'a Instance, Assignment)>,
}

impl Printed<'_> {
    fn print_pending(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        if let Some((instance, values)) = self.pending.take() {
            instance.model.verify(&values)?;
            instance.outputs.iter().try_for_each(|output| output.write(&values, out))?;
            writeln!(out, "----------")?;
            self.count += 1;
        }
        Ok(())
    }

    /// Prints the verdict, and returns the number of solutions.
    fn conclude(&mut self, is_complete: bool, out: &mut impl Write) -> Result<u64, Failure> {
        self.print_pending(out)?;
        match (is_complete, self.count) {
            (true, 0) => writeln!(out, "=====UNSATISFIABLE=====")?,
            (true, _) => writeln!(out, "==========")?,
            (false, 0) => writeln!(out, "=====UNKNOWN=====")?,
            (false, _) => {}
        }
        Ok(self.count)
    }

    fn cut_short(&mut self, out: &mut impl Write) -> Result<u8, Failure> {
        self.conclude(false, out).map(|_| 0)
    }
}

pub(super) fn install(folder: Option<PathBuf>, out: &mut impl Write) -> Result<u8, Failure> {
    let folder = folder.or_else(flatzinc::install::usual_folder);
    let folder = folder.ok_or(Error::Invalid("there is no home folder; use --dir".into()))?;
    let path = flatzinc::install::install(&folder).map_err(Error::Invalid)?;
    writeln!(out, "wrote {}", path.display())?;
    Ok(0)
}

//! The command line, for programs that add constraint types to it.

mod candidates;
mod each;
mod ending;
mod explain;
mod flags;
mod flatzinc;
mod generate;
mod merge;
mod opened;
mod printer;
mod progress;
mod solve;
mod stall;
mod terminal;
mod watchdog;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use ending::Ending;
use flags::{Alphametic, Cli, Command, Minizinc, ModelArgs, Solving};
use opened::Opened;
use terminal::{say, say_report};

use crate::formats::alphametic;
use crate::language::compile::{Loader, Registry, Request};
use crate::report::diagnostic::{Diagnostic, Report, Sources, plural};
use crate::report::error::Error;
use crate::report::limits::Stop;
use crate::solver::model::Model;

/// Where results go. The watchdog may write there too.
trait Out: Write + Send {}
impl<W: Write + Send> Out for W {}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Model(#[from] Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    fn report(&self) -> Report {
        match self {
            Failure::Model(Error::Source(report)) => report.clone(),
            other => Diagnostic::unplaced(other.to_string()).report(&Sources::default()),
        }
    }
}

/// Does what the `cpsolve` command does, with the constraint types of `registry`.
///
/// `arguments` start with the program's name, as those of [`std::env::args_os`] do. It installs
/// handlers for Ctrl-C and SIGTERM, so it is meant to be all that `main` does.
pub fn run(
    registry: Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let mut out = BufWriter::new(stall::Watched(io::stdout()));
    let result = match flatzinc::is_meant(&arguments) {
        true => Parser::try_parse_from(arguments).map(|flags| flatzinc::solve(&flags, &mut out)),
        false => Parser::try_parse_from(arguments)
            .map(|cli| dispatch(cli, Loader::new().registry(registry), &mut out)),
    };
    let result =
        result.unwrap_or_else(|usage| Ok(usage.print().map(|()| usage.exit_code() as u8)?));
    exit_status(result, &mut out).into()
}

/// Flushes the output, and reports any failure.
fn exit_status(result: Result<u8, Failure>, out: &mut impl Write) -> u8 {
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 141,
        Err(failure) => {
            say_report(&failure.report());
            2
        }
    }
}

fn dispatch(cli: Cli, loader: Loader, out: &mut impl Out) -> Result<u8, Failure> {
    match cli.command {
        Some(Command::Alphametic(flags)) => word_sum(loader, &flags, out),
        Some(Command::Check(input)) => check(loader, &input, out),
        Some(Command::Merge { files }) => merge::merge(&files, out),
        Some(Command::Minizinc(Minizinc::Install { dir })) => flatzinc::install(dir, out),
        Some(Command::Explain(flags)) => explain::run(loader, &flags, out),
        Some(Command::Generate(flags)) => generate::run(loader, &flags, out),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cpsolve", &mut script);
            Ok(out.write_all(&script).map(|()| 0)?)
        }
        Some(Command::Man) => Ok(clap_mangen::Man::new(Cli::command()).render(out).map(|()| 0)?),
        None => {
            let (input, flags) = (&cli.input, &cli.solving);
            input.refuse_as_outputs(flags.svg.iter().chain(&flags.tree))?;
            let status = solve_model(Opened::new(loader, input)?, flags, out)?;
            if status == 1 && !flags.json && !flags.count && flags.each.is_none() {
                out.flush()?;
                say(format_args!(
                    "help: to see which constraints conflict, run `cpsolve explain {input}`"
                ));
            }
            Ok(status)
        }
    }
}

fn solve_model(mut opened: Opened, flags: &Solving, out: &mut impl Out) -> Result<u8, Failure> {
    if let Some((name, path)) = &flags.each {
        return each::run(&mut opened, flags, (name, path), out);
    }
    let start = Instant::now();
    let options = solve::options(flags, opened.start(&flags.effort, start));
    let last_words = |out: &mut _| solve::finish(&Ending::before_search(flags, start), flags, out);
    let loaded = opened.load_promptly(Request::default(), out, last_words);
    solve::run(loaded, flags, options, start, out)
}

fn check(loader: Loader, input: &ModelArgs, out: &mut impl Write) -> Result<u8, Failure> {
    if let Some(path) = input.model.as_deref().filter(|path| flatzinc::is_flatzinc(path)) {
        return sizes(path, &flatzinc::load(path, false, &Stop::default())?.model, out);
    }
    let opened = Opened::new(loader, input)?;
    let program = opened.load(Request::default())?;
    program.unmentioned.iter().for_each(say_report);
    sizes(&opened.path, program.model(), out)
}

fn sizes(path: &Path, model: &Model, out: &mut impl Write) -> Result<u8, Failure> {
    let visible = model.visible().count();
    let sizes = [
        (visible, "variable"),
        (model.domains.len() - 1 - visible, "helper"),
        (model.constraints.len(), "constraint"),
    ];
    writeln!(
        out,
        "{}: {}",
        path.display(),
        sizes.map(|(count, noun)| plural(count, noun)).join(", ")
    )?;
    Ok(0)
}

fn word_sum(loader: Loader, flags: &Alphametic, out: &mut impl Out) -> Result<u8, Failure> {
    let last = i64::from(flags.base) - 1;
    let digits = flags.digits.clone().unwrap_or((0..=last).into());
    if let Some(digit) = digits.at_or_above(last + 1) {
        return Err(Error::Invalid(format!(
            "--digits has {digit}, and base {} has only 0..{last}",
            flags.base
        ))
        .into());
    }
    let mut sources = Sources::default();
    let (file, _) = sources.add("<puzzle>", &flags.puzzle);
    let rules =
        alphametic::Rules { base: flags.base, digits, allows_leading_zeros: flags.leading_zeros };
    let text = alphametic::model(file, &flags.puzzle, &rules)
        .map_err(|error| Error::Source(error.report(&sources)))?;
    if flags.model {
        write!(out, "{text}")?;
        return Ok(0);
    }
    solve_model(Opened { loader, path: "<the puzzle's --model>".into(), text }, &flags.solving, out)
}

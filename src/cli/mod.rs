//! The command line, for programs that add constraint types to it.

mod ending;
mod flags;
mod flatzinc;
mod merge;
mod progress;
mod solve;
mod terminal;

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

use crate::compile::{Loader, Program, Registry};
use crate::diagnostic::{Diagnostic, Sources, plural};
use crate::error::Error;
use crate::limits::Stop;
use crate::model::Model;
use crate::{alphametic, data};
use ending::Ending;
use flags::{Alphametic, Cli, Command, Input, Minizinc, Solving};
use terminal::{say, say_report};

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Model(#[from] Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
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
    let mut out = BufWriter::new(io::stdout().lock());
    let result = match flatzinc::is_meant(&arguments) {
        true => Parser::try_parse_from(arguments).map(|flags| flatzinc::solve(&flags, &mut out)),
        false => Parser::try_parse_from(arguments)
            .map(|cli| dispatch(cli, Loader::new().registry(registry), &mut out)),
    };
    let result =
        result.unwrap_or_else(|usage| Ok(usage.print().map(|()| usage.exit_code() as u8)?));
    let flushed = out.flush();
    ExitCode::from(match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 141,
        Err(Failure::Model(Error::Source(report))) => {
            say_report(&report);
            2
        }
        Err(other) => {
            say_report(&Diagnostic::unplaced(other.to_string()).report(&Sources::default()));
            2
        }
    })
}

fn dispatch(cli: Cli, loader: Loader, out: &mut impl Write) -> Result<u8, Failure> {
    match cli.command {
        Some(Command::Alphametic(flags)) => word_sum(loader, &flags, out),
        Some(Command::Check(input)) => check(loader, &input, out),
        Some(Command::Merge { files }) => merge::merge(&files, out),
        Some(Command::Minizinc(Minizinc::Install { dir })) => flatzinc::install(dir, out),
        None => {
            let (loader, path, text) = open(loader, &cli.input)?;
            load_and_solve(loader, &path, text, &cli.solving, out)
        }
    }
}

/// A loader with the parameters set, and the model's name and text.
fn open(mut loader: Loader, input: &Input) -> Result<(Loader, PathBuf, String), Failure> {
    for (name, value) in &input.definitions {
        loader = match value.strip_prefix('@') {
            Some(path) => loader.param_file(name, path),
            None => loader.param(name, value),
        };
    }
    if let Some(data) = &input.data {
        loader = loader.data(data);
    }
    loader.ask = io::stdin().is_terminal().then_some(terminal::ask_for_file);
    let (path, text) = match input.model.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => (path, data::read_file(path)),
        None => (
            Path::new("<stdin>"),
            data::read_text(io::stdin())
                .map_err(|cause| format!("cannot read standard input: {cause}")),
        ),
    };
    Ok((loader, path.into(), text.map_err(Error::Invalid)?))
}

fn load(loader: &Loader, path: &Path, text: String) -> Result<Program, Error> {
    let program = loader.load(path, text)?;
    program.warnings().iter().for_each(say_report);
    Ok(program)
}

fn load_and_solve(
    mut loader: Loader,
    path: &Path,
    text: String,
    flags: &Solving,
    out: &mut impl Write,
) -> Result<u8, Failure> {
    let start = Instant::now();
    let deadline = flags.time_limit.and_then(|limit| start.checked_add(limit));
    loader.stop = Stop { deadline, interrupt: Some(terminal::catch_signals()) };
    let ending = match load(&loader, path, text) {
        Ok(program) => solve::solve(&program, flags, loader.stop, start, out)?,
        Err(Error::Stopped { .. }) => Ending {
            elapsed: start.elapsed(),
            shard: flags.shard.map(|shard| (shard, String::new())),
            ..Ending::default()
        },
        Err(error) => return Err(error.into()),
    };
    let lines = if flags.json { vec![ending.json()] } else { ending.lines(flags) };
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    if flags.stats {
        out.flush()?;
        say(ending.statistics_text());
    }
    Ok(ending.exit_status(flags))
}

fn check(loader: Loader, input: &Input, out: &mut impl Write) -> Result<u8, Failure> {
    if let Some(path) = input.model.as_deref().filter(|path| flatzinc::is_flatzinc(path)) {
        return sizes(path, &flatzinc::load(path, false, &Stop::default())?.model, out);
    }
    let (loader, path, text) = open(loader, input)?;
    let program = load(&loader, &path, text)?;
    program.unmentioned.iter().for_each(say_report);
    sizes(&path, program.model(), out)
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

fn word_sum(loader: Loader, flags: &Alphametic, out: &mut impl Write) -> Result<u8, Failure> {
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
    load_and_solve(loader, Path::new("<the puzzle's --model>"), text, &flags.solving, out)
}

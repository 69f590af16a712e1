//! Each subcommand: a call of the library, and the words for its result.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::flags::{Alphametic, Cli, Command, Minizinc, Tool};
use super::hints::{self, or_unknown};
use super::setting::{self, or_too_few};
use super::terminal::{self, say, say_report, say_usage};
use super::watchdog::{
    LONGEST_WRITE, TOOL_PATIENCE, Watched, cause_of_stop, promptly, signal, status_of_stop,
};
use super::{check, examples, flatzinc, install, lsp, sheet, solve};
use crate::formats::alphametic;
use crate::language::compile::{Loader, Registry};
use crate::language::data::Disk;
use crate::report::{Error, Sources, plural};
use crate::tools::{self, Explanation, Verdict};

/// Does what the `cpsolve` command does, with the constraint types and functions of `registry`.
///
/// `arguments` start with the program's name, as those of [`std::env::args_os`] do. It installs
/// handlers for Ctrl-C and SIGTERM, so it is meant to be all that `main` does.
pub fn run(
    registry: Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    let arguments = arguments.into_iter().map(Into::into).collect();
    run_as(std::env::current_exe().ok(), registry, arguments).into()
}

/// The same, where `program` is what other programs are to start. It returns the exit status.
pub(crate) fn run_as(program: Option<PathBuf>, registry: Registry, arguments: Vec<OsString>) -> u8 {
    terminal::prepare(arguments.iter().any(|argument| argument == "--json"));
    let out = &mut BufWriter::with_capacity(LONGEST_WRITE, Watched(io::stdout()));
    let result = if flatzinc::is_meant(&arguments) {
        Parser::try_parse_from(arguments).map(|flags| flatzinc::solve(&flags, out))
    } else {
        Parser::try_parse_from(arguments)
            .map(|cli| dispatch(cli, program, Loader::new().registry(registry), out))
    };
    let result = result.unwrap_or_else(say_usage);
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status,
        Err(Error::Output(io::ErrorKind::BrokenPipe, _)) => 141,
        Err(error) => {
            say_report(&error.report());
            2
        }
    }
}

fn dispatch(
    cli: Cli,
    program: Option<PathBuf>,
    loader: Loader,
    out: &mut impl Write,
) -> Result<u8, Error> {
    match cli.command {
        Some(Command::Alphametic(flags)) => return word_sum(loader, flags, out),
        Some(Command::Check(flags)) => return check::check(loader, &flags, out),
        Some(Command::Example { name: None }) => examples::list(out)?,
        Some(Command::Example { name: Some(name) }) => examples::write(&name, out)?,
        Some(Command::Merge { files }) => {
            let count = tools::merge(&Disk, &files)?;
            return Ok(writeln!(out, "{count}").map(|()| u8::from(count == 0))?);
        }
        Some(Command::Minizinc(Minizinc::Install { dir })) => {
            let folder = dir
                .or_else(install::usual_folder)
                .ok_or("there is no home folder; use --dir".into());
            let path = folder
                .and_then(|folder| install::install(&folder, program))
                .map_err(Error::Invalid)?;
            writeln!(out, "wrote {}", path.display())?
        }
        Some(Command::Explain(flags)) => return explain(loader, &flags, out),
        Some(Command::Hint(flags)) => {
            return or_unknown(hints::hint(loader, &flags, out), flags.tool.json, out);
        }
        Some(Command::Grade(flags)) => {
            return or_unknown(hints::grade(loader, &flags, out), flags.tool.json, out);
        }
        Some(Command::Draw(flags)) => {
            return or_unknown(hints::draw(loader, &flags, out), flags.json, out);
        }
        Some(Command::Generate(flags)) => {
            return or_too_few(setting::generate(loader, &flags, out), out);
        }
        Some(Command::Clues(flags)) => {
            return or_unknown(setting::clues(loader, &flags, out), flags.tool.json, out);
        }
        Some(Command::Sheet(flags)) => return or_too_few(sheet::sheet(loader, &flags, out), out),
        Some(Command::Lsp { .. }) => return lsp::serve(loader),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cpsolve", &mut script);
            out.write_all(&script)?
        }
        Some(Command::Man) => clap_mangen::Man::new(Cli::command()).render(out)?,
        None if cli.prints_model => {
            if cli.input.link().is_none() {
                return Err(Error::Invalid(
                    "--model needs an address at puzz.link or f-puzzles".into(),
                ));
            }
            write!(out, "{}", cli.input.open(loader, false)?.text)?
        }
        None if cli.link => writeln!(out, "{}", cli.input.open(loader, true)?.link()?)?,
        None => {
            let (input, flags) = (cli.input, cli.solving);
            input.refuse_as_outputs(
                flags.svg.iter().chain(&flags.tree),
                &Vec::from_iter(&flags.start),
            )?;
            let status = solve::solve(input.open(loader, flags.each.is_none())?, &flags, out)?;
            let is_one_model = flags.each.is_none() && flags.least.is_none();
            if status == 1 && !flags.json && !flags.count && is_one_model {
                out.flush()?;
                say(format_args!(
                    "help: to see which constraints conflict, run `cpsolve explain {input}`"
                ));
            }
            return Ok(status);
        }
    }
    Ok(0)
}

fn explain(loader: Loader, flags: &Tool, out: &mut impl Write) -> Result<u8, Error> {
    let (template, options, is_json) =
        (flags.input.open(loader, true)?, flags.effort.start(), flags.json);
    let unknown =
        move |out: &mut dyn Write| print_explanation(&Explanation::unknown(), is_json, out);
    let explanation = promptly(TOOL_PATIENCE, unknown, || tools::explain(&template, &options))?;
    explanation.warnings.iter().for_each(say_report);
    print_explanation(&explanation, is_json, out)
}

fn print_explanation(
    explanation: &Explanation,
    is_json: bool,
    out: &mut dyn Write,
) -> Result<u8, Error> {
    let (cause, count) = (cause_of_stop(), plural(explanation.conflict.len(), "constraint"));
    let (status, words) = match (explanation.status, explanation.is_minimal) {
        (Verdict::Satisfiable, _) => (0, explanation.headline()),
        (_, None) => (
            status_of_stop(),
            format!("unknown: {cause} before any solution or conflict was found"),
        ),
        (_, Some(false)) => (
            signal().map_or(1, |signal| 128 + signal),
            format!("no solution: a conflict of {count}, perhaps not minimal ({cause})"),
        ),
        _ => (1, explanation.headline()),
    };
    if is_json {
        writeln!(out, "{}", serde_json::json!(explanation))?
    } else {
        write!(out, "{words}\n{explanation}")?
    }
    Ok(status)
}

fn word_sum(loader: Loader, flags: Alphametic, out: &mut impl Write) -> Result<u8, Error> {
    let last = i64::from(flags.base) - 1;
    let digits = flags.digits.clone().unwrap_or((0..=last).into());
    if let Some(digit) = digits.at_or_above(last + 1) {
        return Err(Error::Invalid(format!(
            "--digits has {digit}, and base {} has only 0..{last}",
            flags.base
        )));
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
    solve::solve(loader.open_text("<the puzzle's --model>", text), &flags.solving, out)
}

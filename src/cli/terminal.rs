//! Everything that goes to standard error, or comes from the keyboard.

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use annotate_snippets::Renderer;

use super::watchdog::{IS_IMPATIENT, Watched, signal};
use crate::output::Spaced;
use crate::report::{Diagnostic, Error, Report, Sources};

/// Whether errors and warnings are lines of JSON.
static IS_JSON: AtomicBool = AtomicBool::new(false);

pub(super) fn prepare(is_json: bool) {
    IS_JSON.store(is_json, Relaxed);
}

/// Whether a terminal would obey escape codes. A Windows console does once it has been asked to.
pub(super) fn has_escape_codes() -> bool {
    anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}

/// Writes a line to standard error. If even that fails, there is nobody left to tell.
pub(super) fn say(line: impl std::fmt::Display) {
    _ = try_say(line);
}

pub(super) fn try_say(line: impl std::fmt::Display) -> std::io::Result<()> {
    writeln!(Watched(anstream::stderr()), "{line}")
}

pub(super) fn styled(report: &Report) -> String {
    report.render(&Renderer::styled())
}

pub(super) fn say_report(report: &Report) {
    say(if IS_JSON.load(Relaxed) { Spaced::text(report) } else { styled(report) });
}

pub(super) fn warn(message: impl Into<String>) {
    say_report(&Diagnostic::unplaced(message).into_warning().report(&Sources::default()));
}

/// Prints the help, or a mistake in the flags. It returns the exit status.
pub(super) fn say_usage(usage: clap::Error) -> Result<u8, Error> {
    if usage.use_stderr() && IS_JSON.load(Relaxed) {
        let text = usage.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        return Err(Error::Invalid(cause.into()));
    }
    usage.print()?;
    Ok(usage.exit_code() as u8)
}

/// A seed for a run that was given none. It is reported, so that the run can be repeated.
pub(super) fn draw_seed() -> u64 {
    let seed = fastrand::u32(..).into();
    say(format_args!("seed: {seed}"));
    seed
}

pub(super) fn ask_for_file(parameter: &str) -> Option<PathBuf> {
    IS_IMPATIENT.store(true, Relaxed);
    _ = write!(std::io::stderr(), "File for `{parameter}`: ");
    let line = std::io::stdin().lock().lines().next();
    IS_IMPATIENT.store(signal().is_some(), Relaxed);
    // Dragging a file onto a terminal puts quotes round its name.
    Some(line?.ok()?.trim().trim_matches(['"', '\'']))
        .filter(|name| !name.is_empty())
        .map(PathBuf::from)
}

/// A line that is redrawn in place, on a terminal only.
pub(super) struct Progress {
    next: Option<Instant>,
    is_drawn: bool,
}

impl Progress {
    pub fn new(start: Instant, is_wanted: bool) -> Progress {
        let is_shown = is_wanted && std::io::stderr().is_terminal() && has_escape_codes();
        let next = if is_shown { Some(start + Duration::from_secs(1)) } else { None };
        Progress { next, is_drawn: false }
    }

    pub fn update(&mut self, line: impl FnOnce() -> String) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            let columns = terminal_size::terminal_size_of(std::io::stderr())
                .map_or(80, |(width, _)| usize::from(width.0));
            let mut width = 0;
            let fits = |&c: &char| {
                width += unicode_width::UnicodeWidthChar::width(c).unwrap_or(0);
                width < columns
            };
            _ = write!(
                std::io::stderr(),
                "\r{}\x1b[K",
                line().chars().take_while(fits).collect::<String>()
            );
            (self.next, self.is_drawn) = (Some(Instant::now() + Duration::from_millis(200)), true);
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }
}

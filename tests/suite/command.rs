//! Runs the `cpsolve` binary.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Each line of a run with `--json`.
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The solutions and the summary.
    pub fn json(&self) -> (Vec<Value>, Value) {
        let mut lines = self.objects();
        let summary = lines.pop().unwrap_or_else(|| panic!("{self:?}"));
        (lines.into_iter().map(|line| line["solution"].clone()).collect(), summary)
    }
}

pub fn start(folder: &str, arguments: &[&str], input: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
    command.current_dir(folder).args(arguments).env("NO_COLOR", "1");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A mistake in the flags ends the process before it reads anything.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        status: output.status.code().unwrap_or_else(|| panic!("killed by a signal: {err}")),
        out,
        err,
    }
}

pub fn run(arguments: &[&str]) -> Ran {
    finish(start(".", arguments, ""))
}

/// Solves a model that is given as text. `flags` are split at spaces.
pub fn solve(model: &str, flags: &str) -> Ran {
    let arguments: Vec<&str> = ["-"].into_iter().chain(flags.split_whitespace()).collect();
    finish(start(".", &arguments, model))
}

/// The same for a subcommand.
pub fn tool(name: &str, model: &str, flags: &str) -> Ran {
    let arguments: Vec<&str> = [name, "-"].into_iter().chain(flags.split_whitespace()).collect();
    finish(start(".", &arguments, model))
}

pub fn saved(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

/// Whether a program that a test needs is there. If not, the test says that it is skipped, or
/// fails under `.ci/run`.
pub fn is_installed(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").stdin(Stdio::null()).output().is_ok();
    if !is_there {
        assert!(std::env::var_os("CPSOLVE_SKIP_NOTHING").is_none(), "`{program}` is not installed");
        let test = std::thread::current().name().unwrap_or_default().to_string();
        // Unlike `eprintln!`, this is not captured.
        _ = writeln!(std::io::stderr(), "skipped {test}: `{program}` is not installed");
    }
    is_there
}

/// The same with a data file, whose name ends in `suffix`.
pub fn solve_with_flags(model: &str, suffix: &str, data: impl AsRef<[u8]>, flags: &str) -> Ran {
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, data).unwrap();
    solve(model, &format!("{} {flags}", file.path().display()))
}

pub fn solve_with(model: &str, suffix: &str, data: impl AsRef<[u8]>) -> Ran {
    solve_with_flags(model, suffix, data, "")
}

#[track_caller]
pub fn assert_refused(ran: &Ran, line: usize, cause: &str) {
    let place = ran.err.lines().nth(1).unwrap_or_default();
    let is_named = place.contains(&format!(":{line}:")) && ran.err.contains(cause);
    assert!(ran.status == 2 && is_named, "{cause}: {ran:?}");
}

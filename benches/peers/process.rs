//! Times whole processes, and work within this one.

use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::NamedTempFile;

pub struct Timing {
    pub seconds: f64,
    pub output: String,
}

pub fn cpsolve(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
    command.args(arguments);
    command
}

pub fn saved(text: &str, suffix: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(suffix).expect("a temporary file");
    std::fs::write(&file, text).expect("there is room");
    file
}

pub fn once(command: &mut Command) -> Timing {
    attempt(command).unwrap_or_else(|cause| panic!("{command:?}: {cause}; see docs/benchmarks.md"))
}

fn attempt(command: &mut Command) -> Result<Timing, String> {
    let start = Instant::now();
    let done = command.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    let seconds = start.elapsed().as_secs_f64();
    let output = String::from_utf8_lossy(&done.stdout).into_owned();
    // Status 3 is cpsolve's time limit.
    match done.status.code() {
        Some(0 | 3) => Ok(Timing { seconds, output }),
        Some(1) if output.starts_with("no solution") => Ok(Timing { seconds, output }),
        _ => Err(String::from_utf8_lossy(&done.stderr).into()),
    }
}

/// The fastest of up to 20 runs: as many as start within three seconds.
pub fn fastest(mut run: impl FnMut() -> Timing) -> Timing {
    let (start, mut best) = (Instant::now(), run());
    for _ in (1..20).take_while(|_| start.elapsed().as_secs() < 3) {
        best = std::cmp::min_by(best, run(), |a, b| a.seconds.total_cmp(&b.seconds));
    }
    best
}

/// The same for work within this process.
pub fn timed(mut work: impl FnMut() -> String) -> Timing {
    fastest(|| {
        let start = Instant::now();
        let output = work();
        Timing { seconds: start.elapsed().as_secs_f64(), output }
    })
}

/// One run, and its peak resident memory in MB, by GNU time.
pub fn measured(command: &Command) -> Result<(Timing, f64), String> {
    let report = NamedTempFile::new().expect("a temporary file");
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-q", "-f", "%M", "-o"]).arg(report.path());
    let timing = attempt(timed.arg(command.get_program()).args(command.get_args()))?;
    let kilobytes = std::fs::read_to_string(&report).expect("GNU time writes its report");
    Ok((timing, kilobytes.trim().parse::<f64>().expect("GNU time prints the peak") / 1024.0))
}

pub fn peak_memory(command: &Command) -> f64 {
    measured(command).expect("it has run before").1
}

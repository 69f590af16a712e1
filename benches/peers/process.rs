//! Times whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Timing {
    pub seconds: f64,
    pub output: String,
}

pub fn once(command: &mut Command) -> Timing {
    let start = Instant::now();
    let done = command.stdin(Stdio::null()).output();
    let seconds = start.elapsed().as_secs_f64();
    let done = done
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; see docs/benchmarks.md"));
    // Status 3 is cpsolve's time limit.
    assert!(
        matches!(done.status.code(), Some(0 | 3)),
        "{command:?}: {}",
        String::from_utf8_lossy(&done.stderr)
    );
    Timing { seconds, output: String::from_utf8_lossy(&done.stdout).into() }
}

/// The fastest of up to 20 runs: as many as start within three seconds.
pub fn fastest(mut run: impl FnMut() -> Timing) -> Timing {
    let (start, mut best) = (Instant::now(), run());
    for _ in (1..20).take_while(|_| start.elapsed().as_secs() < 3) {
        best = std::cmp::min_by(best, run(), |a, b| a.seconds.total_cmp(&b.seconds));
    }
    best
}

/// Peak resident memory in MB, by GNU time.
pub fn peak_memory(command: &Command) -> f64 {
    let mut timed = Command::new("/usr/bin/time");
    timed
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .stdout(Stdio::null());
    let report = timed.output().expect("GNU time is installed").stderr;
    let kilobytes =
        String::from_utf8_lossy(&report).lines().last().and_then(|line| line.parse::<f64>().ok());
    kilobytes.expect("GNU time prints the peak") / 1024.0
}

//! Makes the time limit and Ctrl-C prompt, whatever the solver is doing.
//!
//! The search looks at the clock often. A step that cannot, such as parsing or presolving a huge
//! model, is abandoned: another thread prints what is known, and ends the process.

use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use super::{Failure, Out, terminal};
use crate::report::limits::Stop;
use crate::solver::run::threads::lock;

const POLL: Duration = Duration::from_millis(10);
/// How long the work gets to stop by itself.
const GRACE: Duration = Duration::from_millis(30);

/// Returns what `work` does, unless that overstays the stop: `last_words` then give the exit status.
/// They are never spoken while `work` holds the lock on the output.
pub(super) fn watch<W: Out, T>(
    stop: Option<&Stop>,
    out: &mut W,
    last_words: impl FnOnce(&mut W) -> Result<u8, Failure> + Send,
    work: impl FnOnce(&Mutex<&mut W>) -> T,
) -> T {
    let (out, (working, done)) = (&Mutex::new(out), mpsc::channel::<()>());
    let Some(stop) = stop else { return work(out) };
    let guard = move || {
        let lasts = |time| done.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout);
        let is_late = || stop.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        while lasts(POLL) {
            if (is_late() || terminal::signal().is_some()) && lasts(GRACE) {
                let mut out = lock(out);
                let result = last_words(&mut out);
                std::process::exit(super::exit_status(result, *out).into());
            }
        }
    };
    std::thread::scope(|scope| {
        // With no thread to spare, the work still stops by itself.
        _ = std::thread::Builder::new().spawn_scoped(scope, guard);
        let _until_the_end = working;
        work(out)
    })
}

//! Ends a run that has been told to stop, but is stuck because nobody reads its output.

use std::io::{self, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use super::terminal;

/// How long a reader may take over one write, once the stop has come.
const PATIENCE: Duration = Duration::from_millis(250);
/// Writes are kept this short, so that a slow reader is seen to move.
const CHUNK: usize = 8 << 10;

static BEGUN: AtomicUsize = AtomicUsize::new(0);
static ENDED: AtomicUsize = AtomicUsize::new(0);

/// Standard output or standard error, with its writes counted.
pub(super) struct Watched<W>(pub W);

fn counted<T>(write: impl FnOnce() -> T) -> T {
    BEGUN.fetch_add(1, Relaxed);
    let result = write();
    ENDED.fetch_add(1, Relaxed);
    result
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        counted(|| self.0.write(&bytes[..bytes.len().min(CHUNK)]))
    }

    fn flush(&mut self) -> io::Result<()> {
        counted(|| self.0.flush())
    }
}

/// From now on, the deadline or a signal ends the process if a write does not return.
pub(super) fn guard(deadline: Option<Instant>) {
    let is_due = move || {
        deadline.is_some_and(|deadline| Instant::now() >= deadline) || terminal::signal().is_some()
    };
    _ = Builder::new().spawn(move || {
        loop {
            let ended = ENDED.load(Relaxed);
            let is_writing = BEGUN.load(Relaxed) > ended;
            sleep(PATIENCE);
            if is_writing && ENDED.load(Relaxed) == ended && is_due() {
                // Standard error may be stuck too.
                let cause = terminal::cause_of_stop();
                let last_words =
                    format!("{cause}; the output is cut off, as it was not being read");
                _ = Builder::new().spawn(|| terminal::say(last_words));
                sleep(PATIENCE / 10);
                std::process::exit(terminal::status_of_stop().into());
            }
        }
    });
}

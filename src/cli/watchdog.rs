//! The time limit and signals, and a thread that ends the process if the work cannot heed them:
//! while it waits for a file, parses a huge one, or writes what nobody reads.

use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::report::{Error, Stop};
use crate::solver::threads::lock;

const POLL: Duration = Duration::from_millis(10);
/// Once the stop has come: how long a reader may take over one write, and how long any other work
/// may go without one.
const READER_PATIENCE: Duration = Duration::from_millis(250);
const LAST_RESORT: Duration = Duration::from_secs(3);
pub(super) const LOADING_PATIENCE: Duration = Duration::from_millis(40);
/// How long a tool gets to report what it has.
pub(super) const TOOL_PATIENCE: Duration = Duration::from_millis(300);
/// Writes are kept short, so that a slow reader is seen to move. They grow while it keeps up.
const SHORTEST_WRITE: usize = 8 << 10;
pub(super) const LONGEST_WRITE: usize = 64 << 10;
static NEXT_WRITE: AtomicUsize = AtomicUsize::new(SHORTEST_WRITE);

/// While it is set, the next Ctrl-C ends the process at once.
pub(super) static IS_IMPATIENT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// The writes that have begun, and those that have ended.
static WRITES: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// They print what is known, and return the exit status.
type LastWords = Box<dyn FnOnce(&mut dyn Write) -> Result<u8, Error> + Send>;
static LAST_WORDS: Mutex<Option<(Duration, LastWords)>> = Mutex::new(None);

/// The signal that has come, if any.
pub(super) fn signal() -> Option<u8> {
    Some(SIGNAL.load(Relaxed) as u8).filter(|&signal| signal != 0)
}

pub(super) fn cause_of_stop() -> &'static str {
    if signal().is_some() { "interrupted" } else { "stopped at the time limit" }
}

pub(super) fn status_of_stop() -> u8 {
    signal().map_or(3, |signal| 128 + signal)
}

/// Standard output or standard error, with its writes counted.
pub(super) struct Watched<W>(pub W);

fn counted<T>(write: impl FnOnce() -> T) -> T {
    WRITES[0].fetch_add(1, Relaxed);
    let result = write();
    WRITES[1].fetch_add(1, Relaxed);
    result
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (length, start) = (NEXT_WRITE.load(Relaxed), Instant::now());
        let result = counted(|| self.0.write(&bytes[..bytes.len().min(length)]));
        // The growth is slow, since a pipe takes its first bytes at once whatever its reader does.
        let is_quick = start.elapsed() < POLL;
        NEXT_WRITE.store(
            if is_quick { (length + 512).min(LONGEST_WRITE) } else { SHORTEST_WRITE },
            Relaxed,
        );
        result
    }

    fn flush(&mut self) -> io::Result<()> {
        counted(|| self.0.flush())
    }
}

/// Returns what `work` does, unless that outstays the stop by `patience`. It must print nothing.
pub(super) fn promptly<T>(
    patience: Duration,
    last_words: impl FnOnce(&mut dyn Write) -> Result<u8, Error> + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    *lock(&LAST_WORDS) = Some((patience, Box::new(last_words)));
    let result = work();
    *lock(&LAST_WORDS) = None;
    result
}

/// A stop that comes after the time limit, or with Ctrl-C or SIGTERM. The watch starts now.
pub(super) fn start(limit: Option<Duration>) -> Stop {
    // If a handler cannot be installed, the signal just ends the process.
    _ = flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, IS_IMPATIENT.clone());
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_usize(signal, SIGNAL.clone(), signal as usize);
        _ = flag::register(signal, IS_IMPATIENT.clone());
    }
    let stop = Stop::when(|| signal().is_some()).started(limit);
    let watched = stop.clone();
    // With no thread to spare, the work still stops by itself.
    _ = Builder::new().spawn(move || watch(&watched));
    stop
}

fn watch(stop: &Stop) {
    let (mut ended, mut since) = (0, Instant::now());
    loop {
        sleep(POLL);
        if !stop.is_due() || ended != WRITES[1].load(Relaxed) {
            (ended, since) = (WRITES[1].load(Relaxed), Instant::now());
        }
        // While this is held, the work cannot go on to print.
        let mut armed = lock(&LAST_WORDS);
        let (patience, cause) = if WRITES[0].load(Relaxed) > ended {
            (READER_PATIENCE, "it was not being read")
        } else {
            (LAST_RESORT, "a step did not end")
        };
        if let Some((_, last_words)) = armed.take_if(|armed| since.elapsed() > armed.0) {
            std::process::exit(last_words(&mut io::stdout()).unwrap_or(2).into());
        } else if since.elapsed() > patience {
            // Standard error may be stuck too.
            let words = format!("{}; the output is cut off, as {cause}", cause_of_stop());
            _ = Builder::new().spawn(move || writeln!(io::stderr(), "{words}"));
            sleep(3 * POLL);
            std::process::exit(status_of_stop().into());
        }
    }
}

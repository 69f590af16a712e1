//! How a caller cuts work short.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::failure::{Count, Error};

/// When to give up. The default is never.
///
/// Loading and solving ask it often, from any thread, so it should be quick to answer.
#[derive(Clone, Default)]
pub struct Stop(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Stop {
    /// A stop that comes once `is_due` returns true. It may read the caller's own clock.
    pub fn when(is_due: impl Fn() -> bool + Send + Sync + 'static) -> Stop {
        Stop(Some(Arc::new(is_due)))
    }

    /// The stop for work that starts now. It also comes at the time limit, and once it has come it
    /// stays. Without a limit, the system's clock is never read.
    pub(crate) fn started(&self, limit: Option<Duration>) -> Stop {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        let (inner, has_come) = (self.clone(), AtomicBool::new(false));
        Stop::when(move || {
            if inner.is_due() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                has_come.store(true, Relaxed);
            }
            has_come.load(Relaxed)
        })
    }

    pub(crate) fn is_due(&self) -> bool {
        self.0.as_ref().is_some_and(|is_due| is_due())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_due() { Err(Error::Stopped { found: Count::default() }) } else { Ok(()) }
    }

    /// The items, until the stop comes.
    pub(crate) fn until_due<T>(
        &self,
        items: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        (0..).zip(items).take_while(|(count, _)| count % 64 != 0 || !self.is_due()).map(|it| it.1)
    }
}

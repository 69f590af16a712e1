//! Running things side by side.

use std::sync::Mutex;

/// Calls `work` on up to `threads` threads at once, this one among them.
pub(crate) fn together(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to spare, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Calls `work` on each item, starting them in order.
pub(crate) fn for_each<T: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) + Sync) {
    let threads = threads.min(items.len());
    let items = Mutex::new(items.into_iter());
    let next = || lock(&items).next();
    together(threads, || std::iter::from_fn(next).for_each(&work));
}

/// A panic on another thread ends the run when that thread is joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

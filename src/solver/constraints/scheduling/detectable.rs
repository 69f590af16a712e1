//! Detectable precedences and overload checking (Vilím, 2004), for tasks that run one at a time.
//!
//! If a task cannot end before another's latest start, the other comes first. A task then starts
//! no earlier than all such others can be done. A second copy, on mirrored time, does the ends.

use crate::solver::engine::{Conflict, Domains, Priority, Propagator, Setup, Status, Var, Wake};

#[derive(Clone, Copy)]
struct Task {
    start: Var,
    length: i64,
    /// The bounds of `start` when the run began.
    first: i64,
    last: i64,
}

struct Detectable(Vec<Task>);

/// Each task is a start and the least length that it can have, which is positive.
pub(super) fn post(setup: &mut Setup<'_>, tasks: &[(Var, i64)]) {
    let starts: Vec<Var> = tasks.iter().map(|task| task.0).collect();
    for is_mirrored in [false, true] {
        let task = |&(start, length): &(Var, i64)| Task {
            start: if is_mirrored { -start - length } else { start },
            length,
            first: 0,
            last: 0,
        };
        setup.add(Detectable(tasks.iter().map(task).collect()), Wake::Bounds, &starts);
    }
}

/// The earliest that some tasks can all be done, and from when the ones that decide it run. They
/// come latest first.
fn completion<'a>(tasks: impl Iterator<Item = &'a Task>) -> Option<(i64, i64)> {
    let mut total = 0;
    tasks
        .map(|task| {
            total += task.length;
            (task.first + total, task.first)
        })
        .max()
}

impl Propagator for Detectable {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let tasks = &mut self.0;
        domains.spend(tasks.len() * tasks.len());
        tasks.iter_mut().for_each(|task| {
            (task.first, task.last) = (domains.min(task.start), domains.max(task.start))
        });
        tasks.sort_by_key(|task| -task.first);
        for (index, task) in tasks.iter().enumerate() {
            let deadline = task.last + task.length;
            let due = || tasks.iter().filter(|other| other.last + other.length <= deadline);
            if let Some((end, from)) = completion(due()).filter(|&(end, _)| end > deadline) {
                let squeezed = due().filter(|other| other.first >= from);
                let atoms = squeezed.flat_map(|other| {
                    [other.start.at_least(from), other.start.at_most(end - 1 - other.length)]
                });
                return Err(domains.fail(|why| why.all(atoms)));
            }
            let earliest_end = task.first + task.length;
            let before = || {
                tasks
                    .iter()
                    .enumerate()
                    .filter(|&(at, other)| at != index && other.last < earliest_end)
                    .map(|(_, other)| other)
            };
            if let Some((end, from)) = completion(before()) {
                domains.set_min(task.start, end, |why| {
                    let cited = || before().filter(|other| other.first >= from);
                    let latest = cited().map(|other| other.last).max().unwrap_or(from);
                    why.all(cited().flat_map(|other| {
                        [other.start.at_least(from), other.start.at_most(latest)]
                    }));
                    why.add(task.start.at_least(latest + 1 - task.length));
                })?;
            }
        }
        Ok(Status::Again)
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }
}

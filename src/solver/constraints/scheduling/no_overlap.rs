//! Tasks that run one at a time: a precedence flag for each pair, and detectable precedences.

use super::cumulative::Cumulative;
use super::interval::{Interval, prepare};
use super::{detectable, precedence};
use crate::report::Error;
use crate::solver::engine::{Assignment, Constraint, Setup, Structure, Var};

/// With more tasks there would be too many pairs, and a time-table does the job alone.
const MAX_PAIRED: usize = 200;

/// No two tasks run at the same time.
#[derive(Clone, Debug)]
pub struct NoOverlap(Vec<Interval>);

impl NoOverlap {
    /// The lists must be as long as each other.
    pub fn new(starts: Vec<Var>, lengths: Vec<Var>) -> Result<NoOverlap, Error> {
        Interval::zip(starts, lengths, ["the starts", "the lengths"]).map(NoOverlap)
    }
}

impl Constraint for NoOverlap {
    fn scope(&self) -> Vec<Var> {
        self.0.iter().flat_map(Interval::vars).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut times: Vec<_> = self
            .0
            .iter()
            .map(|task| task.occupied(values))
            .filter(|time| time.start != time.end)
            .collect();
        times.sort_by_key(|time| time.start);
        times.iter().all(|time| time.start < time.end)
            && times.windows(2).all(|pair| pair[0].end <= pair[1].start)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if self.0.len() > setup.threshold(MAX_PAIRED) {
            let tasks = self.0.iter().map(|&time| (time, Var::constant(1))).collect();
            return Cumulative { tasks, capacity: Var::constant(1) }.post(setup);
        } else if !prepare(setup, &self.scope(), self.0.iter().map(|task| task.length)) {
            return;
        }
        for (at, &a) in self.0.iter().enumerate() {
            self.0[at + 1..].iter().for_each(|&b| precedence::separate(setup, &[(a, b)]));
        }
        let least = self.0.iter().map(|task| (task.start, setup.domains().min(task.length)));
        let solid: Vec<(Var, i64)> = least.filter(|task| task.1 > 0).collect();
        if solid.len() > 2 {
            detectable::post(setup, &solid);
        }
    }

    fn structure(&self) -> Structure<'_> {
        let tasks = self.0.iter().map(|time| [time.start, time.length, 1.into()]);
        Structure::Schedule(tasks.collect(), 1.into())
    }
}

/// The same for starts with positive lengths, when other constraints already keep each pair apart.
/// It adds only the reasoning about the whole group.
#[derive(Debug)]
pub(crate) struct OneAtATime(pub Vec<(Var, i64)>);

impl Constraint for OneAtATime {
    fn scope(&self) -> Vec<Var> {
        self.0.iter().map(|task| task.0).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let interval = |&(start, length): &(Var, i64)| Interval { start, length: length.into() };
        NoOverlap(self.0.iter().map(interval).collect()).holds(values)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if prepare(setup, &self.scope(), []) {
            detectable::post(setup, &self.0);
        }
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let starts = case.vars(0..=3, 0..=4);
        NoOverlap::new(starts.clone(), case.vars(starts.len()..=starts.len(), -1..=2)).unwrap()
    });
    crate::solver::testkit::check(|case| {
        let lengths = case.ints(4..=4, 1..=3).into_iter().map(Var::constant).collect();
        NoOverlap::new(case.vars(4..=4, 0..=7), lengths).unwrap()
    });
}

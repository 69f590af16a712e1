//! Large-neighbourhood search (Shaw, 1998): keeps most of a solution, and searches the rest for a
//! better one. When that stops paying it also moves to others that are as good.

use super::selection::{KINDS, Selection};
use crate::solver::engine::{Assignment, Var};
use crate::solver::model::Model;
use crate::solver::random::Rng;
use crate::solver::search::learning::ClauseLearning;
use crate::solver::search::plan::Plan;
use crate::solver::search::statistics::Statistics;
use crate::solver::search::worker::{Aim, Step, Worker};
use crate::solver::tuning::{Route, Tuning};

/// What one kind of neighbourhood has done.
#[derive(Clone, Copy)]
struct Record {
    /// About how many variables it sets free. This follows what can just be searched through.
    freed: f64,
    /// Its improvements and its work, of which the older count for less.
    gains: f64,
    work: f64,
}

pub(crate) struct Neighbourhood {
    search: ClauseLearning,
    selection: Selection,
    records: [Record; KINDS.len()],
    cost: Var,
    /// A solution that is as good as the best, and the most that the next should cost.
    current: Assignment,
    ceiling: i64,
    /// Of this neighbourhood: its kind, the work at its start, and the failure count at which to
    /// give it up.
    kind: usize,
    start: u64,
    deadline: u64,
    /// The neighbourhoods since the last improvement.
    misses: u64,
    random: Rng,
    tuning: &'static Tuning,
}

impl Neighbourhood {
    pub fn new(model: &Model, plan: &Plan) -> Option<Neighbourhood> {
        let cost = model.objective?.cost;
        let selection = Selection::new(model, cost);
        let freed = 5.0 + selection.vars.len() as f64 / 50.0;
        Some(Neighbourhood {
            search: ClauseLearning::new(model, plan.clone()),
            selection,
            records: [Record { freed, gains: 0.0, work: 0.0 }; KINDS.len()],
            cost,
            current: model.lowest(),
            ceiling: i64::MAX,
            kind: 0,
            start: 0,
            deadline: 0,
            misses: 0,
            random: Rng::with_seed(plan.any_seed()),
            tuning: model.tuning,
        })
    }

    /// Each kind gets work in proportion to its recent gains, and a little more.
    fn move_on(&mut self) {
        self.records[self.kind].work += (self.work() - self.start) as f64;
        for record in &mut self.records {
            (record.gains, record.work) = (record.gains * 0.995, record.work * 0.995);
        }
        let most = self.records.iter().fold(1e-9, |most: f64, record| most.max(record.gains));
        let rank =
            |at: &usize| (self.records[*at].work / (self.records[*at].gains / most + 0.15)) as u64;
        self.kind = (0..KINDS.len()).min_by_key(rank).unwrap_or(0);
        let count = self.records[self.kind].freed as usize;
        let mut atoms =
            self.selection.kept(KINDS[self.kind], count, &self.current, &mut self.random);
        (self.start, self.misses) = (self.work(), self.misses + 1);
        let (best, mut guide) = (self.current.value(self.cost), self.current.plain.clone());
        let is_sideways = self.misses > self.tuning.sideways_after && self.random.u8(..3) == 0;
        atoms.push(self.cost.at_most(if is_sideways { best } else { best - 1 }));
        self.search.search_within(&atoms);
        for &x in self.selection.vars.iter().filter(|_| is_sideways) {
            let (min, max) = self.search.bounds(x);
            guide[x.index()] = self.random.i64(min..=max);
        }
        let takes_advice = !is_sideways && self.random.bool();
        self.search.prefer(&guide, takes_advice);
        self.search.spend(30 * self.selection.vars.len() + guide.len());
        self.deadline = self.search.statistics().failures + self.tuning.neighbourhood_failures;
    }
}

impl Worker for Neighbourhood {
    fn run(&mut self, limit: u64) -> Step {
        while self.work() < limit {
            let step = self.search.run(limit.min(self.work() + self.tuning.turn / 4 + 1));
            // It settles at the size where about three neighbourhoods in four are searched to the end.
            let factor = match step {
                Step::Solution => {
                    self.current = self.search.solution();
                    if self.current.value(self.cost) <= self.ceiling {
                        self.tuning.take(Route::NeighbourhoodImproves);
                        self.misses = 0;
                        self.records[self.kind].gains += 1.0;
                        return Step::Solution;
                    }
                    self.tuning.take(Route::Sideways);
                    1.0
                }
                Step::Exhausted => 1.05,
                Step::Paused if self.search.statistics().failures >= self.deadline => 0.86,
                Step::Paused => continue,
                Step::GaveUp => return step,
            };
            let freed = &mut self.records[self.kind].freed;
            *freed = (*freed * factor).min(self.selection.vars.len() as f64).max(2.0);
            self.move_on();
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    /// The more variables, the longer it may take to hit on the right ones.
    fn patience(&self) -> f64 {
        1.2e5 * (self.selection.vars.len() + 1) as f64
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn solution(&mut self) -> Assignment {
        self.search.solution()
    }

    fn aim(&mut self, Aim { best, .. }: Aim<'_>) {
        if best.value(self.cost) <= self.ceiling {
            self.ceiling = best.value(self.cost) - 1;
            self.current.clone_from(best);
            self.move_on();
        }
    }
}

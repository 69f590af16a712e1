//! Large-neighbourhood search (Shaw, 1998): keeps most of a solution, and searches the rest for a
//! better one. When that stops paying it also moves to others that are as good.

use super::selection::{Kind, PLAIN_KINDS, RELAXED_KINDS, Selection};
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
    kind: Kind,
    /// About how many variables it sets free. This follows what can just be searched through.
    freed: f64,
    /// Its improvements and its work, of which the older count for less.
    gains: f64,
    work: f64,
}

pub(crate) struct Neighbourhood {
    search: ClauseLearning,
    selection: Selection,
    records: Vec<Record>,
    /// Whether the search has yet to solve its relaxation at the root.
    is_relaxing: bool,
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
        Neighbourhood::with(ClauseLearning::new(model, plan.clone()), PLAIN_KINDS, model, plan)
    }

    /// A linear relaxation chooses its neighbourhoods, and helps to search them.
    pub fn relaxed(model: &Model, plan: &Plan) -> Option<Neighbourhood> {
        let search = ClauseLearning::relaxed(model, plan.clone())?;
        let this = Neighbourhood::with(search, RELAXED_KINDS, model, plan)?;
        Some(Neighbourhood { is_relaxing: true, ..this })
    }

    fn with(
        search: ClauseLearning,
        kinds: &[Kind],
        model: &Model,
        plan: &Plan,
    ) -> Option<Neighbourhood> {
        let cost = model.objective?.cost;
        let selection = Selection::new(model, cost);
        let freed = 5.0 + (selection.vars.len() as f64 / 50.0).min(50.0);
        Some(Neighbourhood {
            search,
            selection,
            records: kinds
                .iter()
                .map(|&kind| Record { kind, freed, gains: 0.0, work: 0.0 })
                .collect(),
            is_relaxing: false,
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
        self.kind = (0..self.records.len()).min_by_key(rank).unwrap_or(0);
        let Record { kind, freed, .. } = self.records[self.kind];
        let mut atoms = self.selection.kept(kind, freed as usize, &self.current, &mut self.random);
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
            if self.is_relaxing {
                self.selection.roundings = self.search.roundings().into();
                let is_ready = !self.selection.roundings.is_empty() && self.ceiling < i64::MAX;
                if is_ready {
                    self.is_relaxing = false;
                    self.move_on();
                } else if step != Step::Paused || self.search.statistics().restarts > 0 {
                    return Step::GaveUp;
                }
                continue;
            }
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
            let Record { kind, freed, .. } = &mut self.records[self.kind];
            *freed = (*freed * factor).min(self.selection.size(*kind) as f64).max(2.0);
            self.move_on();
        }
        Step::Paused
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    /// The more variables, the longer it may take to hit on the right ones, up to a few seconds.
    fn patience(&self) -> f64 {
        1.2e5 * (self.selection.vars.len() as f64 + 1.0).min(2e3) * self.search.trust()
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
            if !self.is_relaxing {
                self.move_on();
            }
        }
    }
}

//! Chooses the order of a sweep, by estimating the cost of each one that it tries.
//!
//! An estimate runs the program on a sample: at each stage it keeps one batch of the children,
//! evenly spread, and lets each stand for those that were dropped.

use std::sync::Arc;

use super::dataflow::Dataflow;
use super::machine::Machine;
use super::program::{BATCH, Code, Stage};
use super::schedule::Schedule;
use super::shape::Shape;
use super::vectors::Vectors;
use crate::solver::model::Model;
use crate::solver::random::Rng;

/// A program whose buffers need more lanes would not stay in the cache.
const MAX_LANES: usize = 1 << 21;
/// About the work of one operation on one lane, on any processor.
const LISTING_PRICE: f64 = 0.025;
/// How many samples decide whether an order that looks better really is.
const CONFIRMATIONS: usize = 3;

/// What one order is expected to cost.
#[derive(Clone)]
pub(super) struct Estimate {
    pub order: Vec<usize>,
    pub program: Arc<Code>,
    /// For each stage, the nodes that enter it and the work spent in it.
    pub stages: Vec<(f64, f64)>,
    pub solutions: f64,
}

impl Estimate {
    pub fn work(&self) -> f64 {
        self.stages.iter().map(|stage| stage.1).sum()
    }
}

/// The best order so far for counting one model.
pub(crate) struct SweepPlan {
    shape: Shape,
    pub(super) vectors: Vectors,
    pub(super) best: Estimate,
    pub(super) memory: Vec<u64>,
    random: Rng,
    /// The work spent on planning.
    spent: f64,
}

/// The work of trying one candidate.
pub(super) fn price(program: &Code, stage: &Stage, vectors: Vectors) -> f64 {
    let operations = stage.instructions.len() + 2 * (stage.columns + stage.results.len()) + 4;
    // The order of a listing follows from these prices, so it must not know the processor.
    let each = if program.listing.is_some() { LISTING_PRICE } else { vectors.price() };
    operations as f64 * each * if program.is_wide { 2.0 } else { 1.0 }
}

impl SweepPlan {
    /// `None` if a sweep cannot count this model. `hint` is the [`order`](Self::order) that suited
    /// a model like it.
    pub fn new(model: &Model, lists: bool, hint: &[usize]) -> Option<SweepPlan> {
        SweepPlan::with(model, lists, hint, Vectors::detected())
    }

    pub(super) fn with(
        model: &Model,
        lists: bool,
        hint: &[usize],
        vectors: Vectors,
    ) -> Option<SweepPlan> {
        let shape = Shape::new(model, lists)?;
        let greedy = greedy_order(&shape);
        let best = compile(&shape, &greedy)?;
        let random = Rng::with_seed(0);
        let mut plan = SweepPlan {
            shape,
            vectors,
            best: best.clone(),
            memory: Vec::new(),
            random,
            spent: 0.0,
        };
        plan.best = plan.sampled(best, 1);
        if plan.work() > 20.0 * plan.spent {
            let mut hinted: Vec<usize> = (0..greedy.len()).collect();
            hinted.sort_by_cached_key(|&var| {
                hint.iter().position(|&name| name == plan.shape.names[var])
            });
            plan.consider(&hinted);
        }
        Some(plan)
    }

    /// The expected work of the whole count.
    pub fn work(&self) -> f64 {
        self.best.work()
    }

    /// The expected count. It may well be 0 if solutions are rare.
    pub fn solutions(&self) -> f64 {
        self.best.solutions
    }

    pub fn spent(&self) -> f64 {
        self.spent
    }

    /// The open variables of the model, in the order that they are placed.
    pub fn order(&self) -> Vec<usize> {
        self.best.order.iter().map(|&var| self.shape.names[var]).collect()
    }

    /// Tries an order that differs from the best by moving a variable, or those of a sum, forward.
    pub fn improve(&mut self) {
        let mut order = self.best.order.clone();
        let moved = match self.random.choice(&self.shape.sums).filter(|_| self.random.bool()) {
            Some(sum) => sum.terms.iter().map(|term| term.0).collect(),
            None => Vec::from_iter(self.random.choice(order.iter().copied())),
        };
        let last = order.iter().rposition(|var| moved.contains(var)).unwrap_or(0);
        order[self.random.usize(..last.max(1))..].sort_by_cached_key(|var| !moved.contains(var));
        self.consider(&order);
    }

    fn consider(&mut self, order: &[usize]) {
        self.spent += 200.0 * (order.len() + self.shape.sums.len()) as f64 + 1.0;
        let Some(other) =
            compile(&self.shape, order).filter(|other| other.order != self.best.order)
        else {
            return;
        };
        if self.sampled(other.clone(), 1).work() < self.work() {
            // Fresh samples of both, or luck would decide.
            self.best = self.sampled(self.best.clone(), CONFIRMATIONS);
            let other = self.sampled(other, CONFIRMATIONS);
            if other.work() < self.work() {
                self.best = other;
            }
        }
    }

    fn sampled(&mut self, mut estimate: Estimate, samples: usize) -> Estimate {
        let program = estimate.program.clone();
        let mut machine =
            Machine::new(program.clone(), self.vectors, std::mem::take(&mut self.memory));
        (estimate.stages, estimate.solutions) = (vec![(0.0, 0.0); program.stages.len()], 0.0);
        for _ in 0..samples {
            let mut weight = 1.0 / samples as f64;
            machine.add_root();
            for (index, stage) in program.stages.iter().enumerate() {
                let children = machine.children(index);
                estimate.stages[index].0 += weight * machine.waiting[index] as f64;
                estimate.stages[index].1 +=
                    weight * children.len() as f64 * price(&program, stage, self.vectors);
                let kept = children.len().min(BATCH);
                let stride = children.len() as f64 / kept.max(1) as f64;
                let pick = |at: usize| {
                    let (from, to) = (at * children.len() / kept, (at + 1) * children.len() / kept);
                    children[self.random.usize(from..to)]
                };
                machine.keep(index, &(0..kept).map(pick).collect::<Vec<_>>());
                machine.expand(index);
                weight *= stride;
                self.spent += (children.len() + kept * (4 + stage.columns / 4) + 100) as f64;
            }
            estimate.solutions += weight * std::mem::take(&mut machine.solutions) as f64;
        }
        self.memory = machine.into_memory();
        estimate
    }
}

fn compile(shape: &Shape, order: &[usize]) -> Option<Estimate> {
    let schedule = Schedule::new(shape, order)?;
    let program = Arc::new(Code::new(shape, &Dataflow::new(shape, &schedule)));
    let estimate =
        Estimate { order: schedule.order(), program, stages: Vec::new(), solutions: 0.0 };
    (estimate.program.lanes <= MAX_LANES).then_some(estimate)
}

/// Takes next the variable that should have the fewest values left, and favours those that bring
/// an equation near its end.
fn greedy_order(shape: &Shape) -> Vec<usize> {
    let count = shape.domains.len();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; count]);
    let mut taken = vec![0.0f64; shape.groups.len()];
    while order.len() < count {
        let var = shape.forced(&is_placed).unwrap_or_else(|| {
            let mut scores: Vec<f64> =
                shape.domains.iter().map(|bits| bits.count_ones().into()).collect();
            for (score, memberships) in scores.iter_mut().zip(&shape.memberships) {
                // The chance that a value is not among those that the group has used up.
                for &(group, _) in memberships {
                    *score *= 1.0
                        - taken[group]
                            / (f64::from(shape.groups[group].count_ones()) + taken[group].min(0.5));
                }
            }
            for sum in shape.sums.iter().filter(|sum| sum.is_equation()) {
                let open = || sum.terms.iter().filter(|term| !is_placed[term.0]);
                let share = 1.0 - 1.0 / open().count() as f64;
                open().for_each(|term| scores[term.0] *= share * share);
            }
            let open = (0..count).filter(|&var| !is_placed[var]);
            open.min_by(|&a, &b| scores[a].total_cmp(&scores[b])).expect("a variable is left")
        });
        shape.memberships[var].iter().for_each(|member| taken[member.0] += 1.0);
        is_placed[var] = true;
        order.push(var);
    }
    order
}

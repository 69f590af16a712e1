//! One run of the solver, from presolve to the last solution, as a sequence of events.

use rustc_hash::FxHashSet;

use super::method::{Statistics, Step, Tracer};
use super::optimiser::Optimiser;
use super::plan::{Goal, Learning, Order, Plan};
use super::portfolio::Portfolio;
use crate::engine::{Assignment, Atom};
use crate::error::{Count, Error};
use crate::limits::Stop;
use crate::model::{Model, Phase, ValueRule, VarRule};
use crate::presolve::presolve;

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub learning: Learning,
    pub order: Order,
    pub stop: Stop,
    pub assumptions: Vec<Atom>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// See [`Run::solution`]. With an objective, it is optimal.
    Solution,
    /// A little time has passed.
    Tick,
    /// There are no more solutions.
    Finished,
    /// The time limit or the interrupt flag.
    Stopped,
}

pub(crate) struct Run<'a> {
    original: &'a Model,
    options: Options,
    goal: Goal,
    tracer: Option<Tracer<'a>>,
    /// `None` once the search is over.
    portfolio: Option<Portfolio<'a>>,
    /// `Some` until the optimum is proved.
    optimiser: Option<Optimiser>,
    best: Option<Assignment>,
    /// Needed only when the order is given by helpers, which can reach a solution twice.
    seen: Option<FxHashSet<Vec<i64>>>,
    /// Beside `seen`: a count of the solutions, which tells when only repeats are left.
    counter: Option<Box<Run<'a>>>,
    values: Assignment,
    found: u64,
    earlier: Statistics,
}

impl<'a> Run<'a> {
    pub fn new(
        original: &'a Model,
        options: Options,
        goal: Goal,
        tracer: Option<Tracer<'a>>,
    ) -> Result<Run<'a>, Error> {
        original.validate(options.assumptions.iter().map(|atom| atom.var()))?;
        let mut run = Run {
            original,
            options,
            goal,
            tracer,
            portfolio: None,
            optimiser: None,
            best: None,
            seen: None,
            counter: None,
            values: Assignment { plain: Vec::new() },
            found: 0,
            earlier: Statistics::default(),
        };
        run.start(original.clone());
        Ok(run)
    }

    fn start(&mut self, mut model: Model) {
        for atom in &self.options.assumptions {
            model.restrict(atom.var(), &atom.values());
        }
        let Ok(model) = presolve(model) else { return };
        self.values.plain.resize(model.domains.len(), 0);
        self.optimiser = model.objective.map(|objective| {
            let lower = model.domain(objective.cost).bounds().map_or(i64::MIN, |bounds| bounds.0);
            Optimiser::new(objective.cost, lower)
        });
        let plan = self.plan(&model);
        self.portfolio =
            Some(Portfolio::new(self.original, model, plan, self.options.learning, self.tracer));
    }

    fn plan(&mut self, model: &Model) -> Plan {
        let enumerates = self.goal != Goal::One && model.objective.is_none();
        let mut separates = model.is_visible.clone();
        let (mut phases, seed) = match self.options.order {
            Order::Model => (model.phases.clone(), None),
            Order::Free => (Vec::new(), None),
            Order::Random(seed) => (Vec::new(), Some(seed)),
            Order::Dictionary => {
                let vars = model.visible().collect();
                (vec![Phase { vars, var_rule: VarRule::InOrder, value_rule: ValueRule::Min }], None)
            }
        };
        for phase in phases.iter_mut().filter(|_| enumerates) {
            phase
                .vars
                .retain(|x| x.index() != 0 && (self.goal == Goal::List || separates[x.index()]));
            for x in &phase.vars {
                if !std::mem::replace(&mut separates[x.index()], true) {
                    self.seen = Some(FxHashSet::default());
                }
            }
        }
        Plan { phases, seed, enumerates, separates }
    }

    /// Searches until the next event.
    #[inline]
    pub fn next(&mut self) -> Event {
        let Some(portfolio) = &mut self.portfolio else { return Event::Finished };
        let step = match &mut self.optimiser {
            None => portfolio.step(),
            Some(optimiser) => match optimiser.step(portfolio) {
                Step::Exhausted => return self.finish_optimising(),
                _ => Step::Paused,
            },
        };
        match step {
            Step::Solution if !self.is_repeat() => {
                self.found += 1;
                Event::Solution
            }
            Step::Exhausted => {
                self.end_search();
                Event::Finished
            }
            _ if self.has_listed_all() => {
                self.end_search();
                Event::Finished
            }
            _ if self.options.stop.is_due() => Event::Stopped,
            _ => Event::Tick,
        }
    }

    #[inline]
    fn is_repeat(&mut self) -> bool {
        let (Some(seen), Some(portfolio)) = (&mut self.seen, &mut self.portfolio) else {
            return false;
        };
        portfolio.method().read(&mut self.values);
        !seen.insert(self.original.visible().map(|x| self.values.value(x)).collect())
    }

    fn has_listed_all(&mut self) -> bool {
        if self.seen.is_some() && self.counter.is_none() {
            let options = Options { order: Order::Free, ..self.options.clone() };
            self.counter = Run::new(self.original, options, Goal::Count, None).ok().map(Box::new);
        }
        self.counter
            .as_mut()
            .is_some_and(|counter| counter.next() == Event::Finished && counter.found == self.found)
    }

    fn end_search(&mut self) {
        self.earlier = self.statistics();
        self.portfolio = None;
    }

    fn finish_optimising(&mut self) -> Event {
        self.end_search();
        self.best = self.optimiser.take().and_then(|optimiser| optimiser.best);
        let (Some(best), Some(objective)) = (&self.best, self.original.objective) else {
            return Event::Finished;
        };
        if self.goal == Goal::One {
            self.found = 1;
            return Event::Solution;
        }
        let mut model = self.original.clone();
        model.objective = None;
        model.restrict(objective.value, &[best.value(objective.value)].into());
        self.start(model);
        Event::Tick
    }

    /// The solution of the last event or, while optimising, the best so far. It has been checked
    /// against every constraint.
    pub fn solution(&mut self) -> Result<&Assignment, Error> {
        match (&self.optimiser, &mut self.portfolio, &self.best) {
            (Some(Optimiser { best: Some(best), .. }), _, _) => self.values.clone_from(best),
            (_, Some(portfolio), _) if self.found > 0 => portfolio.method().read(&mut self.values),
            (_, _, Some(best)) => self.values.clone_from(best),
            _ => unreachable!("asked for a solution before there was one"),
        }
        self.original.verify(&self.values)?;
        Ok(&self.values)
    }

    /// The best value of the objective so far.
    pub fn objective(&self) -> Option<i64> {
        let best = self.optimiser.as_ref().map_or(&self.best, |optimiser| &optimiser.best);
        Some(best.as_ref()?.value(self.original.objective?.value))
    }

    /// Whether the objective has been proved optimal.
    pub fn is_optimal(&self) -> bool {
        self.best.is_some()
    }

    pub fn found(&self) -> Count {
        Count(self.found.into())
    }

    pub fn statistics(&self) -> Statistics {
        let mut total = self.earlier;
        total += self.portfolio.as_ref().map(Portfolio::statistics).unwrap_or_default();
        total
    }

    /// The decisions in force, first to last, without those that only rule out finished branches.
    pub fn decisions(&self) -> impl Iterator<Item = Atom> + '_ {
        let path = self.portfolio.iter().flat_map(Portfolio::path);
        path.filter(|choice| !choice.is_flipped).map(|choice| choice.atom)
    }
}

//! All the solutions of a model at once: how often each value occurs, and fair draws.
//!
//! Where a count by states suits the model, its diagram answers both. Otherwise they come from more
//! counts, under assumptions.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::candidates::{Candidates, candidates};
use crate::report::{Count, Error};
use crate::solver::count::{Diagram, Progress, StatePlan, States};
use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::Model;
use crate::solver::presolve::settled;
use crate::solver::random::Rng;
use crate::solver::run::{Query, Run, Summary};
use crate::solver::search::{Options, Order};
use crate::solver::tuning::Route;

/// About the work of listing one solution, besides that of finding it.
const LISTING_WORK: u64 = 300;

/// A model whose solutions have been counted.
///
/// ```
/// use cpsolve::tools::Census;
///
/// let program = cpsolve::Loader::new().load_text("var die[30] in 1..6; sum(die) = 31")?;
/// let census = Census::new(program.model(), &Default::default())?;
/// assert_eq!(census.summary().solutions, 30);
/// let first = program.vars("die").unwrap()[0];
/// assert_eq!(census.candidates()?.solutions_with(first, 1).unwrap(), 29);
/// assert_eq!(census.draws(7).take(5).collect::<Result<Vec<_>, _>>()?.len(), 5);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Census {
    /// With its objective fixed at the optimum.
    model: Model,
    options: Options,
    summary: Summary,
    /// What the count took.
    work: u64,
    diagram: Option<Diagram>,
}

impl Census {
    /// Counts the solutions, or the optimal ones. [`Error::Stopped`] if that is cut short.
    pub fn new(model: &Model, options: &Options) -> Result<Census, Error> {
        let options = Options { order: Order::Free, shard: None, ..options.started() };
        // Its work decides whether there is a diagram, and so what a seed draws. That must not
        // depend on the threads.
        let mut run =
            Run::new(model.clone(), &Options { threads: 1, ..options.clone() }, Query::COUNT)?;
        run.next_solution()?;
        let (model, summary) = (run.narrowed(), run.summary());
        let mut census = Census { model, options, summary, work: run.work, diagram: None };
        if census.summary.solutions != 0 {
            let narrowed = settled(census.model.clone());
            census.options.stop.check()?;
            census.model = narrowed.ok_or(Error::broken("propagation"))?;
            census.diagram = census.draw_diagram()?;
        }
        Ok(census)
    }

    /// If states did the count, this takes about as much work again. If not, it seldom ends in
    /// that.
    fn draw_diagram(&self) -> Result<Option<Diagram>, Error> {
        let (Options { memory, stop, .. }, tuning) = (&self.options, self.model.tuning);
        let allowed = 3 * self.work
            + tuning.diagram_work
            + tuning.building_work * self.model.domains.len() as u64;
        let new =
            || States::new(&StatePlan::new(self.model.clone()), Some(&self.summary.solutions.0));
        let Some(mut states) = (*memory > 0).then(new).flatten() else {
            return stop.check().map(|()| None);
        };
        while states.work < allowed {
            let progress = states.run(tuning.turn, *memory, 1);
            stop.check()?;
            self.model.check_outsiders()?;
            match progress {
                Progress::Paused => {}
                Progress::Abandoned => break,
                Progress::Counted(count) if count == self.summary.solutions.0 => {
                    tuning.take(Route::Diagram);
                    return Ok(states.into_diagram());
                }
                Progress::Counted(_) => return Err(Error::broken("a reader")),
            }
        }
        Ok(None)
    }

    /// That of the count.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    fn start(&self, atoms: &[Atom], query: Query) -> Result<Run, Error> {
        let options = Options { assumptions: atoms.to_vec(), ..self.options.clone() };
        Run::new(self.model.clone(), &options, query)
    }

    fn count(&self, atoms: &[Atom]) -> Result<UBig, Error> {
        let mut run = self.start(atoms, Query::COUNT)?;
        run.next_solution()?;
        Ok(run.summary().solutions.0)
    }

    /// The values that each variable takes, with the number of solutions in which it has each.
    pub fn candidates(&self) -> Result<Candidates, Error> {
        let (model, total) = (&self.model, &self.summary.solutions);
        let mut counts = vec![BTreeMap::<i64, UBig>::new(); model.domains.len()];
        let mut add = |var: usize, value, count| *counts[var].entry(value).or_default() += count;
        let one_count_each = self.work.saturating_mul(model.visible().count() as u64);
        if let Some(diagram) = &self.diagram {
            diagram.tally(&self.options.stop, &mut add);
            self.options.stop.check()?;
            let fixed =
                model.visible().map(Var::index).filter(|&var| model.domains[var].len() == 1);
            fixed.for_each(|var| add(var, model.domains[var].nth(0), total.0.clone()));
        } else if total.0 <= (one_count_each / LISTING_WORK).into() {
            let mut run = self.start(&[], Query::ALL)?;
            while let Some(values) = run.next_solution()? {
                model.visible().for_each(|x| add(x.index(), values.value(x), UBig::ONE));
            }
        } else {
            let found = candidates(model, &self.options)?;
            if !found.is_complete {
                return Err(Error::Stopped { found: Count::default() });
            }
            for x in model.visible() {
                let (mut values, mut rest) = (found.of(x), total.0.clone());
                let last = values.pop();
                for value in values {
                    let count = self.count(&[x.equals(value)])?;
                    rest -= &count;
                    add(x.index(), value, count);
                }
                last.into_iter().for_each(|value| add(x.index(), value, rest.clone()));
            }
        }
        Ok(Candidates::counted(counts, total.clone()))
    }

    /// The solutions in a random order, each once. Every one that has not come yet is as likely as
    /// any other to come next. If it is cut short, the last item is [`Error::Stopped`].
    pub fn draws(&self, seed: u64) -> impl Iterator<Item = Result<Assignment, Error>> + '_ {
        let (mut random, mut left) = (Rng::with_seed(seed), self.summary.solutions.0.clone());
        // A Fisher-Yates shuffle of the ranks, which stores only those that have moved.
        let (mut moved, mut known) = (FxHashMap::<UBig, UBig>::default(), FxHashMap::default());
        std::iter::from_fn(move || {
            let place = (!left.is_zero()).then(|| below(&left, &mut random))?;
            left -= 1u8;
            let last = moved.remove(&left).unwrap_or_else(|| left.clone());
            let rank = if place == left {
                last
            } else {
                moved.insert(place.clone(), last).unwrap_or(place)
            };
            Some(self.solution(rank, &mut known).inspect_err(|_| left = UBig::ZERO))
        })
    }

    fn solution(
        &self,
        mut rank: UBig,
        known: &mut FxHashMap<Vec<Atom>, Share>,
    ) -> Result<Assignment, Error> {
        self.options.stop.check()?;
        if let Some(diagram) = &self.diagram {
            return self.completed(diagram.solution(rank));
        }
        self.model.tuning.take(Route::NoDiagram);
        let (mut atoms, mut count) = (Vec::new(), self.summary.solutions.0.clone());
        loop {
            if !known.contains_key(&atoms) {
                known.insert(atoms.clone(), self.share(&atoms, &count)?);
            }
            match &known[&atoms] {
                Share::Listed(all) => {
                    let solution = usize::try_from(rank).ok().and_then(|rank| all.get(rank));
                    return solution.cloned().ok_or(Error::broken("a count"));
                }
                Share::Halved(atom, first) if rank < *first => {
                    count = first.clone();
                    atoms.push(*atom);
                }
                Share::Halved(atom, first) => {
                    (rank, count) = (rank - first, count - first);
                    atoms.push(!*atom);
                }
            }
        }
    }

    /// Finds values for the helpers, given those of the other open variables.
    fn completed(&self, chosen: Vec<(usize, i64)>) -> Result<Assignment, Error> {
        let mut values = self.model.lowest();
        chosen.iter().for_each(|&(var, value)| values.plain[var] = value);
        if self.model.constraints.iter().all(|constraint| constraint.holds(&values)) {
            return Ok(values);
        }
        let atoms =
            Vec::from_iter(chosen.into_iter().map(|(var, value)| Var::new(var).equals(value)));
        self.start(&atoms, Query::ONE)?.collect()?.pop().ok_or(Error::broken("a reader"))
    }

    /// Of the `count` solutions in which some atoms hold.
    fn share(&self, atoms: &[Atom], count: &UBig) -> Result<Share, Error> {
        let narrowed =
            (*count > self.model.tuning.max_listed.into()).then(|| self.model.narrowed(atoms));
        let domains =
            narrowed.flatten().and_then(|model| model.settled_domains()).unwrap_or_default();
        let range = |x: Var| Some((x, domains.get(x.index())?.bounds().filter(|it| it.0 < it.1)?));
        let Some((x, (min, max))) = self.model.visible().find_map(range) else {
            return Ok(Share::Listed(self.start(atoms, Query::ALL)?.collect()?));
        };
        let atom = x.at_most(((i128::from(min) + i128::from(max)) >> 1) as i64);
        Ok(Share::Halved(atom, self.count(&[atoms, &[atom]].concat())?))
    }
}

/// Some of the solutions.
enum Share {
    Listed(Vec<Assignment>),
    /// The atom holds in this many of them, which come first.
    Halved(Atom, UBig),
}

/// Any number below `end`, each as likely as another.
fn below(end: &UBig, random: &mut Rng) -> UBig {
    let mut bytes = vec![0; end.bit_len().div_ceil(8)];
    loop {
        random.fill(&mut bytes);
        if let number = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - end.bit_len())
            && number < *end
        {
            return number;
        }
    }
}

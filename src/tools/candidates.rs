//! The values that each variable takes in some solution.
//!
//! Each question asks for a solution with a value that none so far has, so there are at most two
//! for each candidate, however many solutions there are.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::report::error::Error;
use crate::report::limits;
use crate::solver::engine::{Assignment, IntSet, Structure};
use crate::solver::model::Model;
use crate::solver::presolve::settled;
use crate::solver::run::threads::lock;
use crate::solver::run::{Incremental, solutions};
use crate::solver::search::Options;

pub(crate) struct Candidates {
    /// By variable. They are all empty if there is no solution, and so is that of a helper.
    pub values: Vec<BTreeSet<i64>>,
    pub has_solution: bool,
}

impl Candidates {
    pub fn new(model: &Model) -> Candidates {
        Candidates { values: vec![BTreeSet::new(); model.domains.len()], has_solution: false }
    }

    fn add(&mut self, model: &Model, solution: &Assignment) {
        self.has_solution = true;
        model.visible().for_each(|x| _ = self.values[x.index()].insert(solution.value(x)));
    }

    /// At any moment the values so far are right, though some may be missing.
    pub fn find(this: &Mutex<Candidates>, model: &Model, options: &Options) -> Result<(), Error> {
        let Some(first) = solutions(model, options.clone(), 1)?.pop() else { return Ok(()) };
        lock(this).add(model, &first);
        let mut model = model.clone();
        if let Some(objective) = model.objective.take() {
            model.restrict(objective.value, &[first.value(objective.value)].into());
        }
        let narrowed = settled(model.clone());
        model.check_outsiders()?;
        let model = narrowed.ok_or(Error::broken("propagation"))?;
        let mut is_free = vec![true; model.domains.len()];
        let binding =
            model.constraints.iter().filter(|c| !matches!(c.structure(), Structure::Member(..)));
        binding.flat_map(|constraint| constraint.scope()).for_each(|x| is_free[x.index()] = false);
        let mut prober = Incremental::new(&model, options);
        let mut known = Vec::new();
        for x in model.visible() {
            let unseen =
                IntSet::from_iter(lock(this).values[x.index()].iter().copied()).complement();
            let mut open = model.domain(x).intersection(&unseen).ranges().to_vec();
            while let Some((low, high)) = open.pop() {
                let value = if is_free[x.index()] {
                    low
                } else {
                    let atoms = [&known[..], &[x.at_least(low), x.at_most(high)]].concat();
                    let Some(found) = prober.solutions(&atoms, 1)?.pop() else { continue };
                    lock(this).add(&model, &found);
                    found.value(x)
                };
                lock(this).values[x.index()].insert(value);
                open.extend((low < value).then(|| (low, value - 1)));
                open.extend((value < high).then(|| (value + 1, high)));
                if lock(this).values[x.index()].len() > limits::CANDIDATES {
                    let limit = limits::CANDIDATES;
                    return Err(Error::Invalid(format!(
                        "a variable is past the limit of {limit} candidates"
                    )));
                }
            }
            // What is settled makes later questions easier.
            if lock(this).values[x.index()].len() == 1 && model.domain(x).len() > 1 {
                known.push(x.equals(first.value(x)));
            }
        }
        model.check_outsiders()
    }
}

//! The values that each variable takes in some solution.
//!
//! Each question asks for a solution with a value that none so far has, so there are at most two
//! for each candidate, however many solutions there are.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use crate::language::compile::{Kind, Program};
use crate::output::{Json, Look, Printed, Spaced, Verdict};
use crate::report::{Error, limits};
use crate::solver::engine::{Assignment, IntSet, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::settled;
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;

/// The values that the variables take. If the search was cut short, some may be missing.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// By variable. They are all empty if there is no solution, and so is that of a helper.
    values: Vec<BTreeSet<i64>>,
    /// Whether there is a solution.
    pub status: Verdict,
    /// Whether no value is missing.
    pub is_complete: bool,
}

/// Finds the values that each variable takes in some solution.
///
/// ```
/// let program = cpsolve::Loader::new().load_text("var x, y in 1..9; x * y = 12")?;
/// let found = cpsolve::tools::candidates(program.model(), &Default::default())?;
/// assert_eq!(found.of(program.vars("x").unwrap()[0]), [2, 3, 4, 6]);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub fn candidates(model: &Model, options: &Options) -> Result<Candidates, Error> {
    let values = vec![BTreeSet::new(); model.domains.len()];
    let mut found = Candidates { values, status: Verdict::Unknown, is_complete: false };
    match found.find(model, &options.started()) {
        Err(Error::Stopped { .. }) => Ok(found),
        result => result.map(|()| Candidates { is_complete: true, ..found }),
    }
}

impl Candidates {
    /// Those of one variable, in ascending order.
    pub fn of(&self, x: Var) -> Vec<i64> {
        let values = self.values.get(x.index()).into_iter().flatten();
        IntSet::from_iter(values.map(|&value| x.apply(value))).iter().collect()
    }

    /// Every `var` of the program that they were found for. A grid of single digits gets pencil
    /// marks such as `137`.
    pub fn text(&self, program: &Program) -> String {
        let mut is_digits = vec![false; self.values.len()];
        for output in program.outputs.values().filter(|output| output.dimensions.len() > 1) {
            let mut all = self.values[output.cells()].iter().flatten();
            is_digits[output.cells()].fill(all.all(|value| (0..10).contains(value)));
        }
        program.variables_text(&Look::default(), |var, kind| {
            Printed::Cell(match kind {
                Kind::Integer if is_digits[var] => {
                    self.values[var].iter().map(i64::to_string).collect()
                }
                _ => program.set_text(&self.values[var].iter().copied().collect(), kind),
            })
        })
    }

    /// The same as a JSON object, with `candidates`, `status` and `complete`.
    pub fn json(&self, program: &Program) -> String {
        Spaced::text(&self.record(program))
    }

    pub(crate) fn record(&self, program: &Program) -> impl Serialize {
        #[derive(Serialize)]
        struct Record<'a> {
            candidates: Json<'a>,
            status: Verdict,
            complete: bool,
        }
        let list = |var: usize, kind| {
            Json::List(self.values[var].iter().map(|&it| program.value_json(it, kind)).collect())
        };
        Record {
            candidates: program.variables_json(list),
            status: self.status,
            complete: self.is_complete,
        }
    }

    fn add(&mut self, model: &Model, solution: &Assignment) {
        model.visible().for_each(|x| _ = self.values[x.index()].insert(solution.value(x)));
    }

    /// At any moment the values so far are right, though some may be missing.
    fn find(&mut self, model: &Model, options: &Options) -> Result<(), Error> {
        let first = Run::new(model.clone(), options, Query::ONE)?.collect()?.pop();
        self.status = Verdict::new(first.is_some(), true);
        let Some(first) = first else { return Ok(()) };
        self.add(model, &first);
        let mut model = Model { stop: options.stop.clone(), ..model.clone() };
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
        let mut search = Incremental::new(Arc::new(model.clone()), options);
        let mut known = Vec::new();
        for x in model.visible() {
            let unseen = IntSet::from_iter(self.values[x.index()].iter().copied()).complement();
            let mut open = model.domain(x).intersection(&unseen).ranges().to_vec();
            while let Some((low, high)) = open.pop() {
                let value = if is_free[x.index()] {
                    low
                } else {
                    let atoms = [&known[..], &[x.at_least(low), x.at_most(high)]].concat();
                    let Some(found) = search.solutions(&atoms, 1)?.pop() else { continue };
                    self.add(&model, &found);
                    found.value(x)
                };
                self.values[x.index()].insert(value);
                open.extend((low < value).then(|| (low, value - 1)));
                open.extend((value < high).then(|| (value + 1, high)));
                if self.values[x.index()].len() > limits::CANDIDATES {
                    let limit = limits::CANDIDATES;
                    return Err(Error::Invalid(format!(
                        "a variable is past the limit of {limit} candidates"
                    )));
                }
            }
            // What is settled makes later questions easier.
            if self.values[x.index()].len() == 1 && model.domain(x).len() > 1 {
                known.push(x.equals(first.value(x)));
            }
        }
        model.check_outsiders()
    }
}

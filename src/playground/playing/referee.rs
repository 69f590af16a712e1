//! Finds the rules that some values break. It takes each rule by itself, so it gives away nothing
//! that a player could not see.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use crate::language::compile::Program;
use crate::report::{Error, Stop};
use crate::solver::engine::{Atom, Propagation, Var};
use crate::solver::model::Model;
use crate::solver::presolve::settled;
use crate::solver::run::{Prober, Solver};

/// Values, by their variables.
pub(super) type Filled = BTreeMap<usize, i64>;

pub(super) struct Referee {
    whole: Model,
    prober: RefCell<Prober>,
    /// The variables of each claim.
    scopes: Vec<Vec<usize>>,
    settled: OnceCell<Option<Model>>,
}

/// A rule that cannot hold, and the variables that it cannot hold with.
pub(super) struct Foul {
    pub claim: usize,
    pub vars: Vec<usize>,
}

fn atoms_of(filled: &Filled) -> Vec<Atom> {
    filled.iter().map(|(&var, &value)| Var::new(var).equals(value)).collect()
}

impl Referee {
    pub fn new(program: &Program) -> Result<Referee, Error> {
        let (guarded, selectors) = program.model_with_selectors()?;
        let scopes =
            program.claims.iter().map(|claim| program.graph.vars_under(&[claim.condition], &[]));
        Ok(Referee {
            whole: program.whole_model()?,
            prober: Prober::new(&guarded, selectors, &Stop::default())?.into(),
            scopes: scopes.collect(),
            settled: OnceCell::new(),
        })
    }

    pub fn fouls(&self, filled: &Filled) -> Result<Vec<Foul>, Error> {
        let (mut prober, mut fouls) = (self.prober.borrow_mut(), Vec::new());
        for (claim, scope) in self.scopes.iter().enumerate() {
            let mut own =
                Filled::from_iter(scope.iter().filter_map(|&var| Some((var, *filled.get(&var)?))));
            // One rule may be broken in several places.
            while !own.is_empty() && conflicts(&mut prober, &own, &[claim])? {
                let premises =
                    prober.argue(usize::MAX, None, usize::MAX).unwrap_or_default().premises;
                let mut vars = Vec::from_iter(premises.iter().map(|atom| atom.index()));
                vars.retain(|var| own.remove(var).is_some());
                if vars.is_empty() {
                    break;
                }
                fouls.push(Foul { claim, vars });
            }
        }
        Ok(fouls)
    }

    /// Whether a solution has all these values.
    pub fn accepts(&self, filled: &Filled) -> Result<bool, Error> {
        let all = Vec::from_iter(0..self.scopes.len());
        if conflicts(&mut self.prober.borrow_mut(), filled, &all)? {
            return Ok(false);
        }
        let solver = atoms_of(filled).into_iter().fold(Solver::new(&self.whole), Solver::assume);
        Ok(solver.solve()?.solution().is_some())
    }

    /// The value of a variable, if propagation alone leaves just one.
    pub fn plain_value(&self, var: usize) -> Option<i64> {
        let domain =
            &self.settled.get_or_init(|| settled(self.whole.clone())).as_ref()?.domains[var];
        if domain.len() == 1 { Some(domain.nth(0)) } else { None }
    }
}

fn conflicts(prober: &mut Prober, filled: &Filled, claims: &[usize]) -> Result<bool, Error> {
    prober.know(0, &[])?;
    prober.know(1, &atoms_of(filled))?;
    Ok(prober.apply(0, claims)? == Propagation::Conflict)
}

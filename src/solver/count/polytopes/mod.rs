//! Counts a model of a few wide variables in time that grows with their digits.
//!
//! It splits the domains into *cases* until only equations and inequalities are left to matter, and
//! counts the integer points of each such polytope by Barvinok's method.

mod cases;

use dashu_int::{IBig, UBig};

use crate::solver::engine::{Assignment, IntSet, Outside, Relation, Structure, Var};
use crate::solver::lattice::{Lattice, PointCount, Vector};
use crate::solver::model::Model;
use crate::solver::search::{Statistics, Step, Technique, Worker};

/// The most open variables in a model, and the most corners of one polytope.
const MAX_VARS: usize = 48;
const MAX_CORNERS: usize = 5_000;
/// The work of one multiplication of large numbers.
const MULTIPLICATION: usize = 12;

/// Some of the solutions, and about what part of the work they are.
struct Case {
    model: Model,
    share: f64,
}

pub(crate) struct Polytopes {
    cases: Vec<Case>,
    current: Option<PointCount>,
    /// The shares of the current case, and of those that are over.
    share: f64,
    finished: f64,
    total: UBig,
    work: u64,
}

impl Polytopes {
    /// `None` unless some variable is wide, there are few, and the helpers follow from the others, so
    /// that each point is a solution of its own.
    pub fn new(model: &Model) -> Option<Polytopes> {
        let sizes = model.domains.iter().map(IntSet::len).filter(|&size| size > 1);
        if sizes.clone().count() > MAX_VARS
            || sizes.max()? <= model.tuning.wide
            || model.constraints.iter().any(|it| Outside::of(it).is_some())
            || !helpers_follow(model)
        {
            return None;
        }
        let cases = vec![Case { model: model.clone(), share: 1.0 }];
        Some(Polytopes {
            cases,
            current: None,
            share: 0.0,
            finished: 0.0,
            total: UBig::ZERO,
            work: 0,
        })
    }

    /// Splits a case, or starts to count it, unless it has no solution.
    fn open(&mut self, Case { mut model, share }: Case) {
        self.work += 400 * (model.constraints.len() as u64 + 10) + 10 * model.domains.len() as u64;
        self.share = share;
        let Some(domains) = model.narrowed(&[]).and_then(|model| model.settled_domains()) else {
            return;
        };
        model.domains = domains;
        if let Some(parts) = cases::split(&model) {
            let share = share / parts.len() as f64;
            self.cases.extend(parts.into_iter().map(|model| Case { model, share }));
            self.share = 0.0;
        } else {
            self.current = self.polytope(&model);
        }
    }

    fn polytope(&mut self, model: &Model) -> Option<PointCount> {
        let lowest = model.lowest();
        let open =
            Vec::from_iter((0..model.domains.len()).filter(|&var| model.domains[var].len() > 1));
        let bounds = open.iter().filter_map(|&var| model.domains[var].bounds());
        let (mut lattice, mut inequalities) = (Lattice::new(bounds.collect()), Vec::new());
        for constraint in &model.constraints {
            let (terms, relation, total) = match constraint.structure() {
                Structure::Linear(terms, relation, total) => (terms, relation, total),
                Structure::LinearIf(atom, terms, relation, total) if lowest.satisfies(atom) => {
                    (terms, relation, total)
                }
                // Each holds for all the values that are left, or for none.
                _ if constraint.holds(&lowest) => continue,
                _ => return None,
            };
            let (factors, total) = dense(&terms, total, &open, &lowest);
            match relation {
                Relation::Equal => lattice = lattice.restricted(&factors, &total)?,
                Relation::AtMost => inequalities.push((factors, total)),
                _ if constraint.holds(&lowest) => {}
                _ => return None,
            }
        }
        let mut all = lattice.within_bounds();
        all.extend(inequalities.iter().map(|(factors, total)| lattice.inequality(factors, total)));
        self.work += (MULTIPLICATION * open.len() * (4 * lattice.steps + all.len().pow(2))) as u64;
        Some(PointCount::new(lattice.basis.len(), all))
    }
}

/// A sum's factor for each open variable, and what is left of its total.
fn dense(terms: &[(i64, Var)], total: i64, open: &[usize], fixed: &Assignment) -> (Vector, IBig) {
    let (mut factors, mut total) = (vec![IBig::ZERO; open.len()], IBig::from(total));
    for &(a, x) in terms {
        let (_, sign, shift) = x.parts();
        if let Ok(at) = open.binary_search(&x.index()) {
            factors[at] += IBig::from(a) * sign;
            total -= IBig::from(a) * shift;
        } else {
            total -= IBig::from(a) * fixed.value(x);
        }
    }
    (factors, total)
}

/// Whether each open helper stands for an expression, or is the only unknown of some equation.
fn helpers_follow(model: &Model) -> bool {
    let is_loose = |var: usize| !model.is_visible[var] && model.domains[var].len() > 1;
    let mut loose = Vec::from_iter((0..model.domains.len()).filter(|&var| is_loose(var)));
    if loose.iter().all(|&var| model.is_defined[var]) {
        return true;
    }
    // An expression may be about a helper, so it is known only once all the others are.
    while let Some(known) = model.constraints.iter().find_map(|constraint| {
        let Structure::Linear(terms, Relation::Equal, _) = constraint.structure() else {
            return None;
        };
        let mut unknown = terms.iter().filter(|term| loose.contains(&term.1.index()));
        match (unknown.next(), unknown.next()) {
            (Some(&(factor, x)), None) if factor != 0 => Some(x.index()),
            _ => None,
        }
    }) {
        loose.retain(|&var| var != known);
    }
    loose.iter().all(|&var| model.is_defined[var])
}

impl Worker for Polytopes {
    fn run(&mut self, limit: u64) -> Step {
        while self.work < limit {
            let Some(count) = &mut self.current else {
                self.finished += std::mem::take(&mut self.share);
                let Some(case) = self.cases.pop() else { return Step::Exhausted };
                self.open(case);
                continue;
            };
            match count.step() {
                Ok(steps) if count.corners().0 <= MAX_CORNERS => {
                    self.work += (MULTIPLICATION * steps) as u64
                }
                _ => return Step::GaveUp,
            }
            if let Some(points) = count.result() {
                self.total += points;
                self.current = None;
            }
        }
        Step::Paused
    }

    fn solution(&mut self) -> Assignment {
        unreachable!("a count of polytopes visits no solution");
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn statistics(&self) -> Statistics {
        Statistics::default().by(Technique::Polytopes)
    }

    /// The cases and corners that are left should cost as much as those that are over.
    fn remaining(&self) -> f64 {
        let (known, waiting) = self.current.as_ref().map_or((1, 1), PointCount::corners);
        let done = self.finished + self.share * (known - waiting) as f64 / (known + 1) as f64;
        (self.work + 1) as f64 * (1.0 - done).max(0.0) / done.max(1e-9)
    }

    fn counted(&self) -> UBig {
        self.total.clone()
    }
}

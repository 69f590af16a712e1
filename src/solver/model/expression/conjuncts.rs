//! The plain parts of a condition, for tools that reason about a rule as it was written.

use dashu_int::IBig;

use super::graph::{Condition, Graph, Test};
use super::sum::{Sum, Term};
use crate::solver::engine::{Structure, Var};

/// One of the things that a condition requires. Variables go by their indices.
pub(crate) enum Conjunct {
    /// The variables, each times 1 or -1, have this total.
    Equation(Vec<(i64, usize)>, i64),
    /// At most one of these variables of 0 and 1 is 1.
    AtMostOne(Vec<usize>),
    AllDifferent(Vec<usize>),
    Other,
}

/// The terms and the total of `sum = 0`, if each coefficient is 1 or -1.
fn unit_terms(sum: &Sum) -> Option<(Vec<(i64, usize)>, i64)> {
    let term = |(term, factor): &(Term, IBig)| match (term, i64::try_from(factor)) {
        (Term::Var(var), Ok(sign @ (1 | -1))) => Some((sign, *var as usize)),
        _ => None,
    };
    let terms = sum.terms.iter().map(term).collect::<Option<_>>()?;
    Some((terms, i64::try_from(-&sum.constant).ok()?))
}

impl Graph {
    pub fn conjuncts(&self, condition: Condition) -> Vec<Conjunct> {
        match self.test_of(condition) {
            Test::All(parts) if !condition.is_negated() => {
                parts.iter().flat_map(|&part| self.conjuncts(part)).collect()
            }
            _ => vec![self.conjunct(condition).unwrap_or(Conjunct::Other)],
        }
    }

    fn conjunct(&self, condition: Condition) -> Option<Conjunct> {
        match (self.test_of(condition), condition.is_negated()) {
            (Test::Zero(sum), false) => {
                unit_terms(sum).map(|(terms, total)| Conjunct::Equation(terms, total))
            }
            (Test::Zero(sum), true) => match unit_terms(sum)? {
                (terms, 0) if terms.len() == 2 && terms[0].0 != terms[1].0 => {
                    Some(Conjunct::AllDifferent(vec![terms[0].1, terms[1].1]))
                }
                _ => None,
            },
            (Test::AtMostZero(sum), false) => self.flags_up_to(sum, 1).map(Conjunct::AtMostOne),
            (Test::All(parts), true) if parts.len() == 2 => {
                let flag = |&part: &Condition| match self.test_of(part) {
                    Test::AtMostZero(sum) if part.is_negated() && sum.terms.len() == 1 => {
                        self.flags_up_to(sum, 0)?.pop()
                    }
                    _ => None,
                };
                parts.iter().map(flag).collect::<Option<_>>().map(Conjunct::AtMostOne)
            }
            (Test::Global(index), false) => match self.globals[*index].structure() {
                Structure::AllDifferent(xs) if xs.iter().all(|x| *x == Var::new(x.index())) => {
                    Some(Conjunct::AllDifferent(xs.iter().map(|x| x.index()).collect()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Its variables, if `sum <= 0` says that at most so many of some flags are 1.
    fn flags_up_to(&self, sum: &Sum, most: i64) -> Option<Vec<usize>> {
        let (terms, total) = unit_terms(sum)?;
        let is_flag =
            |&(sign, var): &(i64, usize)| sign == 1 && self.model.domains[var].ranges() == [(0, 1)];
        if total != most || !terms.iter().all(is_flag) {
            return None;
        }
        Some(terms.into_iter().map(|(_, var)| var).collect())
    }
}

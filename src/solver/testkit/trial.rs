//! Walks the whole search tree of one case, and compares each step with brute force.

use std::sync::Arc;

use super::case::Case;
use crate::solver::constraints::Member;
use crate::solver::engine::{
    Assignment, Atom, Constraint, Engine, IntSet, Propagation, Reading, Space, Var,
};
use crate::solver::tuning::{Tuning, USUAL};

/// More work than any propagator needs on domains this small.
const PATIENCE: u64 = 50_000_000;

static LOW_THRESHOLDS: Tuning = Tuning::usual().with_max_threshold(1);

pub(super) struct Trial<'a> {
    case: &'a mut Case,
    engine: Engine,
    learning: bool,
    pub decisions: Vec<Atom>,
    solutions: &'a [Assignment],
}

/// Every assignment of the case's variables that `holds` accepts. It also checks `structure`, and
/// `reader` in a random order.
pub(super) fn brute_force(
    case: &mut Case,
    constraint: &dyn Constraint,
) -> Result<Vec<Assignment>, String> {
    let (mut solutions, scope) = (Vec::new(), constraint.scope());
    let mut ranks = Vec::from_iter(0..case.domains.len());
    case.random.shuffle(&mut ranks);
    let domain = |x: Var| case.domains[x.index()].iter().map(|&value| x.apply(value)).collect();
    let reading = Reading::new(&scope, domain, |var| ranks[var]);
    let reader = (!scope.is_empty()).then(|| constraint.reader(&reading)).flatten();
    if constraint.ties(&reading).iter().flat_map(|tie| &tie.places).any(|&at| at >= scope.len()) {
        return Err("one of its `ties` has a place that its `scope` lacks".into());
    }
    for mut number in 0..case.assignments() {
        let digit = |domain: &Vec<i64>| {
            let value = domain[number % domain.len()];
            number /= domain.len();
            value
        };
        let values = Assignment::new(case.domains.iter().map(digit).collect());
        let holds = constraint.holds(&values);
        if constraint.structure().holds(&values).is_some_and(|meant| meant != holds) {
            return Err(format!("`structure` and `holds` disagree on {}", list(&values)));
        } else if reader.as_ref().is_some_and(|it| it.accepts(&scope, &reading, &values) != holds) {
            let (values, order) = (list(&values), reading.order());
            return Err(format!(
                "`reader` and `holds` disagree on {values}, in the order {order:?}"
            ));
        }
        solutions.extend(holds.then_some(values));
    }
    Ok(solutions)
}

fn list(values: &Assignment) -> String {
    let atoms = (1..values.plain.len()).map(|var| Var::new(var).equals(values.plain[var]));
    format!("{:?}", atoms.collect::<Vec<_>>())
}

impl<'a> Trial<'a> {
    pub fn new(
        case: &'a mut Case,
        constraints: &[Arc<dyn Constraint>],
        solutions: &'a [Assignment],
        learning: bool,
    ) -> Trial<'a> {
        let domain = |(var, values): (usize, &Vec<i64>)| {
            Arc::new(Member::new(Var::new(var), values.iter().copied().collect::<IntSet>()))
                as Arc<dyn Constraint>
        };
        let domains: Vec<_> = case.domains.iter().enumerate().map(domain).collect();
        let tuning = if case.random.u32(..3) == 0 { &LOW_THRESHOLDS } else { &USUAL };
        let constraints = domains.iter().chain(constraints);
        let engine = Engine::new(case.storage.iter().copied(), constraints, learning, tuning);
        Trial { case, engine, learning, decisions: Vec::new(), solutions }
    }

    /// Whether an atom is about a variable of the case, not one that the constraint made.
    fn is_given(&self, atom: Atom) -> bool {
        atom.index() < self.case.domains.len()
    }

    /// Checks the subtree below the current decisions, whose solutions are `expected`.
    pub fn explore(&mut self, expected: &[&Assignment]) -> Result<(), String> {
        let is_alive = self.propagate()?;
        let domains = &self.engine.domains;
        let given = || (0..self.case.domains.len()).map(Var::new);
        let lost = |values: &Assignment| {
            format!("it prunes too much: the solution {} was lost", list(values))
        };
        let is_lost = |values: &&&Assignment| {
            !is_alive || given().any(|x| !domains.contains(x, values.value(x)))
        };
        if let Some(values) = expected.iter().find(is_lost) {
            return Err(lost(values));
        } else if !is_alive {
            return Ok(());
        }
        let open: Vec<Var> = given().filter(|&x| !domains.is_fixed(x)).collect();
        let Some(&x) = self.case.random.choice(&open) else {
            let values = Assignment::new(given().map(|x| domains.min(x)).collect());
            return match (self.can_complete()?, expected.is_empty()) {
                (true, true) => {
                    Err(format!("it accepts too much: {} breaks `holds`", list(&values)))
                }
                (false, false) => Err(lost(&values)),
                _ => Ok(()),
            };
        };
        let values: Vec<i64> = domains.values(x).collect();
        let pick = self.case.size(1..=values.len() - 1);
        let atoms = [
            x.equals(values[pick]),
            x.differs(values[pick]),
            x.at_least(values[pick]),
            x.at_most(values[pick - 1]),
        ];
        let atom = atoms[self.case.size(0..=3)];
        for atom in [atom, !atom] {
            let expected: Vec<&Assignment> =
                expected.iter().copied().filter(|values| values.satisfies(atom)).collect();
            self.under(atom, |trial| trial.explore(&expected))?;
        }
        Ok(())
    }

    /// Whether the constraint's own variables can be given values, once the case's all have them.
    fn can_complete(&mut self) -> Result<bool, String> {
        let domains = &self.engine.domains;
        let Some(x) = (0..self.engine.var_count()).map(Var::new).find(|&x| !domains.is_fixed(x))
        else {
            return Ok(true);
        };
        let atom = x.at_most(domains.min(x));
        let complete = |trial: &mut Trial<'_>| Ok(trial.propagate()? && trial.can_complete()?);
        Ok(self.under(atom, complete)? || self.under(!atom, complete)?)
    }

    fn under<T>(
        &mut self,
        atom: Atom,
        check: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        self.decisions.push(atom);
        self.engine.push_level();
        self.engine.assume(atom).expect("a decision is about an open variable");
        let result = check(self)?;
        self.decisions.pop();
        self.engine.backtrack(self.decisions.len());
        Ok(result)
    }

    /// Returns false on a conflict.
    fn propagate(&mut self) -> Result<bool, String> {
        let outcome = self.engine.propagate(self.engine.work() + PATIENCE);
        if outcome == Propagation::Paused {
            return Err("propagation does not end".into());
        } else if self.learning {
            self.check_reasons(outcome == Propagation::Conflict)?;
        }
        if outcome == Propagation::Fixpoint && !self.engine.is_stable() {
            return Err("a false fixpoint: a propagator can still prune, though it claimed \
                `Fixpoint` or `Done`, or does not watch the change"
                .into());
        }
        Ok(outcome == Propagation::Fixpoint)
    }

    fn check_reasons(&mut self, failed: bool) -> Result<(), String> {
        for step in self.engine.inferences(failed) {
            let (premises, conclusion) = (&step.premises, step.conclusion);
            if let Some(atom) = step.premature {
                return Err(format!(
                    "a wrong reason: {conclusion:?} cites {atom:?}, which was not true"
                ));
            } else if !premises.iter().chain([&conclusion]).all(|&atom| self.is_given(atom)) {
                continue;
            }
            if let Some(link) = &step.link
                && link.premises.iter().all(|&atom| self.is_given(atom))
                && let Some(values) = self.solutions.iter().find(|values| link.is_broken_by(values))
            {
                return Err(format!(
                    "a wrong inequality: that behind {conclusion:?} does not hold in the solution {}",
                    list(values)
                ));
            }
            let refutes = |values: &&Assignment| {
                !values.satisfies(conclusion) && premises.iter().all(|&atom| values.satisfies(atom))
            };
            let Some(values) = self.solutions.iter().find(refutes) else { continue };
            // If the solution is in this subtree, the fault is the pruning and not its reason.
            if !self.decisions.iter().all(|&atom| !self.is_given(atom) || values.satisfies(atom)) {
                return Err(format!(
                    "a wrong reason: {premises:?} does not force {conclusion:?}, as the solution {} shows",
                    list(values)
                ));
            }
        }
        Ok(())
    }
}

//! Splits a model into parts that share no open variable, whose counts multiply.

use std::sync::Arc;

use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::solver::engine::{Assignment, Constraint, IntSet};
use crate::solver::model::Model;
use crate::solver::partition::Partition;

#[derive(Default)]
pub(crate) struct Component {
    pub vars: Vec<usize>,
    constraints: Vec<Arc<dyn Constraint>>,
}

/// The product of the counts that need no search, and the parts that do need one. If the
/// stop comes, the product is 0, which is a lower bound.
pub(crate) fn components(model: &Model) -> (UBig, Vec<Component>) {
    let is_open = |var: &usize| model.domains[*var].len() > 1;
    let mut values = model.lowest();
    let (mut partition, mut anchors) = (Partition::new(model.domains.len()), Vec::new());
    for constraint in model.stop.until_due(&model.constraints) {
        let mut open = constraint.scope().into_iter().map(|x| x.index()).filter(is_open);
        match open.next() {
            Some(first) => {
                open.for_each(|var| partition.join(first, var));
                anchors.push((first, constraint));
            }
            None if constraint.holds(&values) => {}
            None => return (UBig::ZERO, Vec::new()),
        }
    }
    let mut parts = IndexMap::<usize, Component>::new();
    for var in (0..model.domains.len()).filter(is_open) {
        parts.entry(partition.leader(var)).or_default().vars.push(var);
    }
    for (var, constraint) in anchors {
        parts[&partition.leader(var)].constraints.push(constraint.clone());
    }
    // Equal factors are gathered into powers, or a million of them would take minutes.
    let (mut factors, mut left) = (IndexMap::<u128, usize>::new(), Vec::new());
    for part in model.stop.until_due(parts.into_values()) {
        match part.count_by_trying(model, &mut values) {
            Some(count) => *factors.entry(count).or_default() += 1,
            None => left.push(part),
        }
    }
    if model.stop.is_due() {
        return (UBig::ZERO, Vec::new());
    }
    (factors.into_iter().map(|(factor, times)| UBig::from(factor).pow(times)).product(), left)
}

impl Component {
    fn count_by_trying(&self, model: &Model, values: &mut Assignment) -> Option<u128> {
        let size = |var: &usize| model.domains[*var].len();
        if let ([var], []) = (&self.vars[..], &self.constraints[..]) {
            return Some(if model.is_visible[*var] { size(var) } else { 1 });
        }
        let count = self.vars.iter().map(size).fold(1, u128::saturating_mul);
        if count > model.tuning.tiny_part / self.constraints.len() as u128 {
            return None;
        }
        let choices: Vec<Vec<i64>> =
            self.vars.iter().map(|&var| model.domains[var].iter().collect()).collect();
        let mut solutions = FxHashSet::default();
        for mut code in 0..count as usize {
            let mut seen = 0;
            for (&var, choices) in self.vars.iter().zip(&choices) {
                values.plain[var] = choices[code % choices.len()];
                if model.is_visible[var] {
                    seen = seen * choices.len() + code % choices.len();
                }
                code /= choices.len();
            }
            if self.constraints.iter().all(|constraint| constraint.holds(values)) {
                solutions.insert(seen);
            }
        }
        Some(solutions.len() as u128)
    }

    /// The part by itself, with every other variable fixed.
    pub fn model(&self, whole: &Model) -> Model {
        let domain = |(var, domain): (usize, &IntSet)| {
            if domain.len() > 1 && self.vars.binary_search(&var).is_err() {
                [domain.nth(0)].into()
            } else {
                domain.clone()
            }
        };
        Model {
            domains: whole.domains.iter().enumerate().map(domain).collect(),
            is_visible: whole.is_visible.clone(),
            is_defined: whole.is_defined.clone(),
            constraints: self.constraints.clone(),
            tuning: whole.tuning,
            stop: whole.stop.clone(),
            ..Model::new()
        }
    }
}

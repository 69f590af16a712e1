//! A model restated over bit positions, if it is of the kind that a sweep can count.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Assignment, IntSet, Relation, Structure, Var};
use crate::solver::model::Model;

const MAX_VARS: usize = 256;
const MAX_SUMS: usize = 256;
const MAX_GROUPS: usize = 2_048;
/// The largest size of a sum: see [`SweepSum::size`].
pub(super) const MAX_SIZE: i64 = 1 << 50;

/// A weighted sum of bit positions, compared with a constant.
#[derive(Clone)]
pub(super) struct SweepSum {
    pub terms: Vec<(usize, i64)>,
    pub relation: Relation,
    pub total: i64,
}

impl SweepSum {
    /// A bound on every partial sum, with or without the total.
    pub fn size(&self) -> i64 {
        let sizes = self.terms.iter().map(|term| term.1.saturating_abs().saturating_mul(64));
        sizes.fold(self.total.saturating_abs(), i64::saturating_add)
    }

    pub fn is_equation(&self) -> bool {
        self.relation == Relation::Equal
    }
}

/// The open variables are numbered from 0, and bit 0 of each domain is its least value.
pub(super) struct Shape {
    /// Each variable's index in the model.
    pub names: Vec<usize>,
    pub domains: Vec<u64>,
    /// For each variable, its all-different groups and the shift that lines it up in each.
    pub memberships: Vec<Vec<(usize, u32)>>,
    /// The values that each group's members can take between them.
    pub groups: Vec<u64>,
    pub sums: Vec<SweepSum>,
    /// For a listing: the values at bit 0 of the model's variables.
    pub lowest: Option<Assignment>,
}

impl Shape {
    /// `None` if the model is not of this kind, or plainly has no solution.
    pub fn new(model: &Model, lists: bool) -> Option<Shape> {
        let is_open = |&index: &usize| model.domains[index].len() > 1;
        let names: Vec<usize> = (0..model.domains.len()).filter(is_open).collect();
        if names.len() > MAX_VARS {
            return None;
        }
        let word = |domain: &IntSet| {
            let (min, _) = domain.bounds().filter(|&(min, max)| max.abs_diff(min) < 64)?;
            Some(domain.iter().fold(0, |bits, value| bits | 1 << (value - min)))
        };
        let mut shape = Shape {
            domains: names.iter().map(|&name| word(&model.domains[name])).collect::<Option<_>>()?,
            memberships: vec![Vec::new(); names.len()],
            groups: Vec::new(),
            sums: Vec::new(),
            names,
            lowest: lists.then(|| model.lowest()),
        };
        for constraint in &model.constraints {
            match constraint.structure() {
                Structure::Member(x, set) => {
                    if !model.domain(x).iter().all(|value| set.contains(value)) {
                        return None;
                    }
                }
                Structure::AllDifferent(xs) => shape.add_group(model, xs)?,
                Structure::Linear(terms, relation, total) => {
                    shape.add_sum(model, &terms, relation, total)?
                }
                _ => return None,
            }
            if shape.sums.len() > MAX_SUMS || shape.groups.len() > MAX_GROUPS {
                return None;
            }
        }
        (!shape.domains.contains(&0) && shape.determines_helpers(model)).then_some(shape)
    }

    /// The number of an open variable, and the value of the view at bit 0.
    fn locate(&self, model: &Model, x: Var) -> Option<(Option<usize>, i128)> {
        let (min, _) = model.domains[x.index()].bounds()?;
        Some((self.names.binary_search(&x.index()).ok(), x.apply(min).into()))
    }

    fn add_group(&mut self, model: &Model, xs: &[Var]) -> Option<()> {
        let (mut open, mut taken, mut signs) = (Vec::new(), Vec::new(), Vec::new());
        for &x in xs {
            match self.locate(model, x)? {
                (Some(var), origin) => {
                    open.push((var, origin));
                    signs.push(i128::from(x.parts().1));
                }
                (None, value) => taken.push(value),
            }
        }
        signs.dedup();
        let (sign @ [_] | sign @ []) = &signs[..] else { return None };
        let sign = sign.first().copied().unwrap_or(1);
        if has_repeat(&mut taken) || has_repeat(&mut open) {
            return None;
        }
        for &(var, origin) in &open {
            let positions = taken.iter().map(|value| sign * (value - origin));
            positions
                .filter(|at| (0..64).contains(at))
                .for_each(|at| self.domains[var] &= !(1 << at));
        }
        let Some(lowest) = open.iter().map(|member| sign * member.1).min() else { return Some(()) };
        let mut values = 0;
        for &(var, origin) in &open {
            let shift = u32::try_from(sign * origin - lowest).ok();
            let shift =
                shift.filter(|&shift| shift <= self.domains[var].leading_zeros().min(63))?;
            self.memberships[var].push((self.groups.len(), shift));
            values |= self.domains[var] << shift;
        }
        self.groups.push(values);
        Some(())
    }

    fn add_sum(
        &mut self,
        model: &Model,
        stated: &[(i64, Var)],
        relation: Relation,
        total: i64,
    ) -> Option<()> {
        let (mut terms, mut rest) = (Vec::<(usize, i64)>::new(), i128::from(total));
        for &(factor, x) in stated.iter().filter(|term| term.0 != 0) {
            let (var, origin) = self.locate(model, x)?;
            rest = rest.checked_sub(i128::from(factor) * origin)?;
            if let Some(var) = var {
                if !terms.iter().all(|term| term.0 != var) {
                    return None;
                }
                terms.push((var, factor.checked_mul(x.parts().1)?));
            }
        }
        let sum = SweepSum { terms, relation, total: rest.try_into().ok()? };
        match sum.terms[..] {
            [] => relation.holds(0, sum.total).then_some(()),
            _ => (sum.size() <= MAX_SIZE).then(|| self.sums.push(sum)),
        }
    }

    /// Whether equations give each helper one value at most, so that it cannot add to the count.
    fn determines_helpers(&self, model: &Model) -> bool {
        let mut is_known: Vec<bool> =
            self.names.iter().map(|&name| model.is_visible[name]).collect();
        while let Some(var) = self.forced(&is_known) {
            is_known[var] = true;
        }
        !is_known.contains(&false)
    }

    /// A variable that is the only unknown of some equation.
    pub fn forced(&self, is_known: &[bool]) -> Option<usize> {
        self.sums.iter().filter(|sum| sum.is_equation()).find_map(|sum| {
            let mut unknowns = sum.terms.iter().map(|term| term.0).filter(|&var| !is_known[var]);
            unknowns.next().filter(|_| unknowns.next().is_none())
        })
    }

    /// The least and greatest values of `factor` times the position of `var`.
    pub fn range(&self, var: usize, factor: i64) -> (i64, i64) {
        let ends = [Ones(self.domains[var]).next().unwrap_or(0) as u32, self.domains[var].ilog2()];
        let [a, b] = ends.map(|end| factor * i64::from(end));
        (a.min(b), a.max(b))
    }
}

fn has_repeat<T: Ord>(items: &mut [T]) -> bool {
    items.sort_unstable();
    items.windows(2).any(|pair| pair[0] == pair[1])
}

//! Reads a model's structure into a kernel.

use std::sync::Arc;

use super::rules::{KernelRule, KernelTerm};
use super::words::{MAX_VARS, Pending, VarSet, Words};
use super::{Kernel, MAX_RULES};
use crate::solver::engine::bits::Ones;
use crate::solver::engine::constraint::Constraint;
use crate::solver::engine::differences::{Differences, Edge, origin};
use crate::solver::engine::int_set::IntSet;
use crate::solver::engine::store::Store;
use crate::solver::engine::structure::{Relation, Structure};
use crate::solver::engine::var::Var;
use crate::solver::tuning::Tuning;

/// No sum of 64 terms with smaller numbers can overflow, or come near `UNBOUNDED`.
const MAX_NUMBER: i128 = 1 << 44;
const UNBOUNDED: i64 = 1 << 60;

struct KernelBuilder {
    /// Holds the first bounds of each variable.
    store: Store,
    bits: [u64; MAX_VARS],
    degrees: Vec<f32>,
    differences: Differences,
    required: Vec<KernelRule>,
    optional: Vec<KernelRule>,
}

impl Kernel {
    /// `None` if the model is not of the kind that a kernel takes.
    pub fn new(
        domains: &[IntSet],
        constraints: &[Arc<dyn Constraint>],
        tuning: &'static Tuning,
    ) -> Option<Kernel> {
        if domains.len() > MAX_VARS {
            return None;
        }
        let (mut store, mut bits) = (Store::new(tuning), [0; MAX_VARS]);
        for (domain, bits) in domains.iter().zip(&mut bits) {
            let (min, max) = domain.bounds().filter(|&(min, max)| max.abs_diff(min) < 64)?;
            *bits = domain.iter().fold(0, |bits, value| bits | 1 << (value - min));
            store.add(min, max);
        }
        let degrees = vec![0.0; domains.len()];
        let mut builder = KernelBuilder {
            store,
            bits,
            degrees,
            differences: Differences::default(),
            required: Vec::new(),
            optional: Vec::new(),
        };
        constraints.iter().try_for_each(|constraint| builder.add(constraint.structure()))?;
        Some(builder.finish())
    }
}

impl KernelBuilder {
    fn base(&self, x: Var) -> i64 {
        self.store.states[x.index()].base
    }

    fn add(&mut self, structure: Structure<'_>) -> Option<()> {
        match structure {
            Structure::Member(x, set) => {
                let (base, bits) = (self.base(x), self.bits[x.index()]);
                // Presolve has folded memberships into the domains.
                if !Ones(bits).all(|bit| set.contains(x.apply(base + bit as i64))) {
                    return None;
                }
            }
            Structure::AllDifferent(xs) => {
                // A variable is never its own open neighbour, so one that stands twice would be
                // missed.
                if !(1..xs.len()).all(|at| !xs[..at].contains(&xs[at])) {
                    return None;
                }
                self.differ(xs)?;
                self.optional.extend(self.spread(xs));
            }
            Structure::Linear(terms, relation, total) => self.add_sum(&terms, relation, total)?,
            _ => return None,
        }
        (self.required.len() <= MAX_RULES).then_some(())
    }

    fn differ(&mut self, xs: &[Var]) -> Option<()> {
        self.differences
            .add(&self.store, xs)
            .then(|| xs.iter().for_each(|x| self.degrees[x.index()] += 1.0))
    }

    fn spread(&self, xs: &[Var]) -> Option<KernelRule> {
        let origins: Vec<i128> = xs.iter().map(|&x| origin(&self.store, x)).collect();
        let lowest = *origins.iter().min().filter(|_| xs.len() > 2)?;
        let member = |(x, origin): (&Var, &i128)| {
            let shift = u32::try_from(origin - lowest)
                .ok()
                .filter(|&shift| shift <= self.bits[x.index()].leading_zeros())?;
            Some((x.index() as u8, shift))
        };
        xs.iter().zip(&origins).map(member).collect::<Option<_>>().map(KernelRule::Spread)
    }

    fn add_sum(&mut self, stated: &[(i64, Var)], relation: Relation, total: i64) -> Option<()> {
        let (mut terms, mut rest) = (Vec::<KernelTerm>::new(), i128::from(total));
        for &(factor, x) in stated {
            let var = x.index() as u8;
            if i128::from(factor).abs() > MAX_NUMBER || terms.iter().any(|term| term.var == var) {
                return None;
            }
            rest -= i128::from(factor) * i128::from(x.apply(self.base(x)));
            terms.extend(
                (self.bits[x.index()] != 1 && factor != 0)
                    .then_some(KernelTerm { var, factor: factor * x.parts().1 }),
            );
        }
        let total = (rest.abs() <= MAX_NUMBER && terms.len() <= 64).then_some(rest as i64)?;
        if let (
            Relation::NotEqual,
            &[KernelTerm { var: x, factor: a @ (1 | -1) }, KernelTerm { var: y, factor: b }],
        ) = (relation, &terms[..])
            && a == -b
            && let [x, y] = [x, y].map(|var| Var::new(var.into()))
            && let Some(shift) =
                self.base(x).checked_sub(self.base(y)).and_then(|gap| gap.checked_add(a * total))
        {
            return self.differ(&[x, y + shift]);
        }
        terms.iter().for_each(|term| self.degrees[usize::from(term.var)] += 1.0);
        self.required.push(match relation {
            Relation::Equal => KernelRule::Between { terms, least: total, most: total },
            Relation::AtMost => KernelRule::Between { terms, least: -UNBOUNDED, most: total },
            Relation::NotEqual => KernelRule::Avoids { terms, total },
        });
        Some(())
    }

    fn finish(self) -> Kernel {
        let KernelBuilder { store, bits, degrees, mut differences, required, optional } = self;
        differences.finish(&store);
        let first = |count: usize| 1u128.unbounded_shl(count as u32).wrapping_sub(1);
        let required_mask = first(required.len());
        let rules: Vec<KernelRule> = required.into_iter().chain(optional).take(MAX_RULES).collect();
        let scope = |rule: &KernelRule| match rule {
            KernelRule::Between { terms, .. } | KernelRule::Avoids { terms, .. } => {
                terms.iter().map(|term| term.var.into()).collect()
            }
            KernelRule::Spread(members) => members.iter().map(|member| member.0.into()).collect(),
        };
        let scopes: Vec<Vec<u32>> = rules.iter().map(scope).collect();
        let all = first(rules.len());
        let pending = Pending { rules: all, fixed: 0 };
        let mut words =
            Box::new(Words { bits, open: [!0; _], watchers: [0; _], fixed: [0; _], pending });
        let count = degrees.len();
        let (mut neighbours, mut patterns) =
            (vec![VarSet::default(); count], vec![[0; 2]; count * count]);
        for var in 0..count {
            for &Edge { to, pattern, .. } in differences.leaving(var) {
                neighbours[var][to as usize / 64] |= 1 << (to % 64);
                patterns[var * count + to as usize] = [pattern as u64, (pattern >> 63) as u64];
            }
        }
        for (rule, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|&var| words.watchers[var as usize] |= 1 << rule);
        }
        words.watchers[0] = 0;
        for var in (0..degrees.len()).filter(|&var| bits[var] == 1) {
            words.fixed[words.pending.fixed] = var as u8;
            words.pending.fixed += 1;
        }
        Kernel {
            words,
            bases: store.states.iter().map(|state| state.base).collect(),
            degrees,
            neighbours,
            patterns,
            scopes,
            pacings: rules.iter().map(|_| Default::default()).collect(),
            required: required_mask,
            awake: all ^ required_mask,
            alarms: vec![0; rules.len()],
            next_alarm: u64::MAX,
            nodes: 0,
            passed: 0,
            saved: Vec::new(),
            saved_open: Vec::new(),
            culprit: Err([0; 2]),
            work: 0,
            rules,
        }
    }
}

//! Reads a model's structure into a kernel.

use std::sync::Arc;

use super::rules::{KernelRule, KernelTerm};
use super::sieves::KernelSieve;
use super::words::{MAX_VARS, Pending, Slot, VarSet, Words};
use super::{Kernel, MAX_RULES};
use crate::solver::engine::bits::Ones;
use crate::solver::engine::constraint::Constraint;
use crate::solver::engine::differences::{Differences, Edge, origin};
use crate::solver::engine::int_set::IntSet;
use crate::solver::engine::sifted::{SieveRole, Sifted};
use crate::solver::engine::store::Store;
use crate::solver::engine::structure::{Relation, Structure};
use crate::solver::engine::var::{Atom, Var};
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
    /// These always run, as far as there is room for them. The optional ones run while they pay.
    implied: Vec<KernelRule>,
    optional: Vec<KernelRule>,
    state: Vec<u64>,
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
        let least = domains[1..].iter().filter_map(IntSet::bounds).map(|(min, _)| min).min();
        let least = least.filter(|least| least.unsigned_abs() < 1 << 40);
        for (domain, bits) in domains.iter().zip(&mut bits) {
            let (min, max) = domain.bounds().filter(|&(min, max)| max.abs_diff(min) < 64)?;
            // Sieves need words that line up.
            let base =
                least.filter(|&least| least <= min && max.abs_diff(least) < 64).unwrap_or(min);
            *bits = domain.iter().fold(0, |bits, value| bits | 1 << (value - base));
            store.add(base, max);
        }
        let degrees = vec![0.0; domains.len()];
        let mut builder = KernelBuilder {
            store,
            bits,
            degrees,
            differences: Differences::default(),
            required: Vec::new(),
            implied: Vec::new(),
            optional: Vec::new(),
            state: Vec::new(),
        };
        constraints.iter().try_for_each(|constraint| builder.add(&**constraint))?;
        Some(builder.finish())
    }
}

impl KernelBuilder {
    fn base(&self, x: Var) -> i64 {
        self.store.states[x.index()].base
    }

    fn add(&mut self, constraint: &dyn Constraint) -> Option<()> {
        let sifted = Sifted::of(constraint);
        let is_implied = sifted.is_some_and(|it| it.role == SieveRole::Implied);
        let sieve = sifted.and_then(|it| KernelSieve::new(&it.sieve, &self.store, &mut self.state));
        match (constraint.structure(), sieve) {
            (Structure::AllDifferent(xs), sieve) => {
                // A variable is never its own open neighbour, so one that stands twice would be
                // missed.
                if !(1..xs.len()).all(|at| !xs[..at].contains(&xs[at])) {
                    return None;
                }
                self.differ(xs)?;
                match sieve.and_then(|sieve| self.permutation(sieve)) {
                    Some(rule) => self.implied.push(rule),
                    None => self.optional.extend(self.spread(xs)),
                }
            }
            (structure, Some(sieve)) if sieve.sieve.is_optional => {
                self.optional.push(KernelRule::Sieve(sieve));
                if !is_implied {
                    self.add_structure(structure)?;
                }
            }
            (_, Some(sieve)) if is_implied => self.implied.push(KernelRule::Sieve(sieve)),
            (_, Some(sieve)) => {
                sieve.members.iter().for_each(|&var| self.degrees[var.index()] += 1.0);
                self.required.push(KernelRule::Sieve(sieve));
            }
            (structure, None) => self.add_structure(structure)?,
        }
        (self.required.len() <= MAX_RULES).then_some(())
    }

    fn add_structure(&mut self, structure: Structure<'_>) -> Option<()> {
        match structure {
            Structure::Member(x, set) => {
                let (base, bits) = (self.base(x), self.bits[x.index()]);
                // Presolve has folded memberships into the domains.
                if !Ones(bits).all(|bit| set.contains(x.apply(base + bit as i64))) {
                    return None;
                }
            }
            Structure::Linear(terms, relation, total) => self.add_sum(&terms, relation, total)?,
            _ => return None,
        }
        Some(())
    }

    fn differ(&mut self, xs: &[Var]) -> Option<()> {
        self.differences
            .add(&self.store, xs)
            .then(|| xs.iter().for_each(|x| self.degrees[x.index()] += 1.0))
    }

    fn permutation(&self, sieve: KernelSieve) -> Option<KernelRule> {
        let values = sieve.members.iter().fold(0, |all, &var| all | self.bits[var.index()]);
        if values.count_ones() as usize != sieve.members.len() {
            return None;
        }
        Some(KernelRule::Permutation { sieve, values })
    }

    fn spread(&self, xs: &[Var]) -> Option<KernelRule> {
        let origins: Vec<i128> = xs.iter().map(|&x| origin(&self.store, x)).collect();
        let lowest = *origins.iter().min().filter(|_| xs.len() > 2)?;
        let member = |(&x, origin): (&Var, &i128)| {
            let shift = u32::try_from(origin - lowest)
                .ok()
                .filter(|&shift| shift <= self.bits[x.index()].leading_zeros())?;
            Some((Slot::of(x), shift))
        };
        xs.iter().zip(&origins).map(member).collect::<Option<_>>().map(KernelRule::Spread)
    }

    fn add_sum(&mut self, stated: &[(i64, Var)], relation: Relation, total: i64) -> Option<()> {
        let (mut terms, mut rest) = (Vec::<KernelTerm>::new(), i128::from(total));
        for &(factor, x) in stated {
            let var = Slot::of(x);
            if i128::from(factor).abs() > MAX_NUMBER || terms.iter().any(|term| term.var == var) {
                return None;
            }
            rest -= i128::from(factor) * i128::from(x.apply(self.base(x)));
            let (word, factor) = (self.bits[x.index()], factor * x.parts().1);
            if word.is_power_of_two() {
                rest -= i128::from(factor) * i128::from(word.trailing_zeros());
            } else if factor != 0 {
                terms.push(KernelTerm { var, factor });
            }
        }
        let total = (rest.abs() <= MAX_NUMBER && terms.len() <= 64).then_some(rest as i64)?;
        if let (
            Relation::NotEqual,
            &[KernelTerm { var: x, factor: a @ (1 | -1) }, KernelTerm { var: y, factor: b }],
        ) = (relation, &terms[..])
            && a == -b
            && let [x, y] = [x, y].map(|var| Var::new(var.index()))
            && let Some(shift) =
                self.base(x).checked_sub(self.base(y)).and_then(|gap| gap.checked_add(a * total))
        {
            return self.differ(&[x, y + shift]);
        }
        terms.iter().for_each(|term| self.degrees[term.var.index()] += 1.0);
        self.required.push(match relation {
            Relation::Equal => KernelRule::Between { terms, least: total, most: total },
            Relation::AtMost => KernelRule::Between { terms, least: -UNBOUNDED, most: total },
            Relation::NotEqual => KernelRule::Avoids { terms, total },
        });
        Some(())
    }

    fn finish(self) -> Kernel {
        let KernelBuilder {
            store,
            bits,
            degrees,
            mut differences,
            required,
            implied,
            optional,
            state,
        } = self;
        let stated_count = required.len();
        let required = Vec::from_iter(required.into_iter().chain(implied).take(MAX_RULES));
        differences.finish(&store);
        let first = |count: usize| 1u128.unbounded_shl(count as u32).wrapping_sub(1);
        let required_mask = first(required.len());
        let rules: Vec<KernelRule> = required.into_iter().chain(optional).take(MAX_RULES).collect();
        let scope = |rule: &KernelRule| match rule {
            KernelRule::Between { terms, .. } | KernelRule::Avoids { terms, .. } => {
                terms.iter().map(|term| term.var.index() as u32).collect()
            }
            KernelRule::Spread(members) => {
                members.iter().map(|member| member.0.index() as u32).collect()
            }
            KernelRule::Sieve(sieve) | KernelRule::Permutation { sieve, .. } => {
                sieve.members.iter().map(|&var| var.index() as u32).collect()
            }
        };
        let scopes: Vec<Vec<u32>> = rules.iter().map(scope).collect();
        let cost = |(rule, scope): (&KernelRule, &Vec<u32>)| match rule {
            KernelRule::Sieve(it) => 4 + it.sieve.work as u64,
            _ => 4 + scope.len() as u64,
        };
        let costs = rules.iter().zip(&scopes).map(cost).collect();
        let all = first(rules.len());
        let pending = Pending { rules: all, fixed: 0 };
        let mut words = Box::new(Words {
            bits,
            open: [!0; _],
            watchers: [0; _],
            fixed: [Slot::default(); _],
            pending,
            sifted: [0; _],
            state,
        });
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
        for var in (0..degrees.len()).filter(|&var| bits[var].is_power_of_two()) {
            words.fixed[words.pending.fixed] = Slot::new(var);
            words.pending.fixed += 1;
        }
        Kernel {
            words,
            bases: store.states.iter().map(|state| state.base).collect(),
            degrees,
            neighbours,
            patterns,
            scopes,
            costs,
            pacings: rules.iter().map(|_| Default::default()).collect(),
            required: required_mask,
            stated: first(stated_count),
            awake: all ^ required_mask,
            alarms: vec![0; rules.len()],
            next_alarm: u64::MAX,
            nodes: 0,
            passed: 0,
            saved: Vec::new(),
            saved_open: Vec::new(),
            culprit: Err([0; 2]),
            last_fixed: Atom::TRUE,
            work: 0,
            rules,
        }
    }
}

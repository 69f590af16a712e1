//! Deals the branches of a search out to shards, in the same way on every machine.

use std::collections::VecDeque;

use crate::solver::count::{Branch, Symmetries};
use crate::solver::engine::{Atom, Fingerprint, IntSet, Var};
use crate::solver::model::{Model, ValueRule, VarRule};
use crate::solver::search::{Plan, Shard};
use crate::solver::tuning::Route;

const MAX_BRANCHES: usize = 1 << 18;

/// Splits the tree level by level until there are enough branches, as in embarrassingly parallel
/// search (Régin, Rezgui and Malapert, 2013).
pub(super) struct Splitter {
    shard: Shard,
    /// The level that is being split, and what has come of it so far. Both are in search order.
    waiting: VecDeque<Branch>,
    made: Vec<Branch>,
    has_grown: bool,
}

impl Splitter {
    pub fn new(shard: Shard, root: Branch) -> Splitter {
        Splitter { shard, waiting: [root].into(), made: Vec::new(), has_grown: false }
    }

    /// Splits one more branch. At the end it returns this shard's, and a digest of them all.
    pub fn advance(
        &mut self,
        model: &Model,
        plan: &Plan,
        symmetries: Option<&Symmetries>,
    ) -> Option<(Vec<Branch>, String)> {
        let wanted = (plan.tuning.shard_branches * self.shard.total as usize).min(MAX_BRANCHES);
        if self.waiting.is_empty() && std::mem::take(&mut self.has_grown) {
            self.waiting.extend(self.made.drain(..));
        }
        let is_enough = self.waiting.len() + self.made.len() >= wanted;
        let Some(branch) = self.waiting.pop_front_if(|_| !is_enough) else {
            self.made.extend(self.waiting.drain(..));
            if self.made.len() > 1 {
                plan.tuning.take(Route::Shard);
            }
            let all = std::mem::take(&mut self.made);
            let split = digest(&all);
            let own = all
                .into_iter()
                .skip(self.shard.number as usize - 1)
                .step_by(self.shard.total as usize);
            return Some((own.collect(), split));
        };
        let domains = model.narrowed(&branch.atoms)?.settled_domains()?;
        let by_symmetry = symmetries
            .filter(|_| branch.is_symmetric)
            .and_then(|all| all.split(&branch, &domains, &[]));
        let children = by_symmetry.or_else(|| {
            let atoms = values_to_try(model, plan, &domains)
                .filter(|_| branch.atoms.len() < plan.tuning.shard_depth)?;
            Some(atoms.into_iter().map(|atom| branch.narrowed([atom])).collect())
        });
        self.has_grown |= children.is_some();
        self.made.extend(children.unwrap_or(vec![branch]));
        None
    }
}

/// Atoms that divide up the values of the variable that search would take next.
fn values_to_try(model: &Model, plan: &Plan, domains: &[IntSet]) -> Option<Vec<Atom>> {
    let size = |x: &Var| domains[x.index()].len();
    let is_open = |x: &Var| model.is_visible[x.index()] && size(x) > 1;
    let stated = plan.phases.iter().find_map(|phase| {
        let mut open = phase.vars.iter().copied().filter(is_open);
        let x =
            if phase.var_rule == VarRule::InOrder { open.next() } else { open.min_by_key(size) };
        Some((x?, phase.value_rule))
    });
    let (x, rule) = stated
        .or_else(|| Some((model.visible().filter(is_open).min_by_key(size)?, ValueRule::Min)))?;
    let (plain, domain) = (Var::new(x.index()), &domains[x.index()]);
    let mut atoms: Vec<Atom> = if size(&x) <= plan.tuning.max_stepped.into() {
        domain.iter().map(|value| plain.equals(value)).collect()
    } else {
        let (min, max) = domain.bounds()?;
        let lower_half = plain.at_most(((i128::from(min) + i128::from(max)) >> 1) as i64);
        vec![lower_half, !lower_half]
    };
    if x.is_flipped() != (rule == ValueRule::Max) {
        atoms.reverse();
    }
    Some(atoms)
}

/// Which branches there are, in which order, and how many each stands for. With the model and the
/// number of shards, that settles what every shard counts.
fn digest(branches: &[Branch]) -> String {
    let mut fingerprint = Fingerprint::new(&[]);
    fingerprint.list(branches, |fingerprint, branch| {
        fingerprint.atoms(&branch.atoms);
        fingerprint.number(&branch.weight);
    });
    fingerprint.finish()
}

/// What the shards of one search share. `model` has the run's assumptions and optimum in its
/// domains, and `split` is the [`Splitter`]'s digest, or empty if nothing was left to split.
pub(super) fn fingerprint(model: &Model, total: u32, split: &str) -> String {
    let mut fingerprint = Fingerprint::new(&model.domains);
    fingerprint.list(model.visible().map(Var::index), Fingerprint::number);
    fingerprint.list(&model.constraints, |fingerprint, it| fingerprint.constraint(&**it));
    fingerprint.number(total);
    fingerprint.word(split);
    fingerprint.finish()
}

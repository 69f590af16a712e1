//! Deals the branches of a search out to shards, in the same way on every machine.

use super::task::Task;
use crate::solver::count::Branch;
use crate::solver::engine::{Atom, Fingerprint, IntSet, Var};
use crate::solver::model::{Model, ValueRule, VarRule};
use crate::solver::search::{Plan, Shard};
use crate::solver::tuning::Route;

const MAX_BRANCHES: usize = 1 << 18;

/// Keeps a task to one shard's branches, and returns a digest of those of all the shards.
///
/// It splits the tree level by level until there are enough branches, as in embarrassingly parallel
/// search (Régin, Rezgui and Malapert, 2013).
pub(super) fn narrow(task: &mut Task, shard: Shard) -> String {
    let plan = task.plan();
    let wanted = (plan.tuning.shard_branches * shard.total as usize).min(MAX_BRANCHES);
    let mut branches = vec![task.branch.clone()];
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        let mut level = std::mem::take(&mut branches).into_iter();
        while level.len() + branches.len() < wanted
            && !plan.options.stop.is_due()
            && let Some(branch) = level.next()
        {
            let model = task.model.narrowed(&branch.atoms);
            let Some(domains) = model.and_then(|model| model.settled_domains()) else { continue };
            let children = split(task, &branch, &domains);
            has_grown |= children.is_some();
            branches.extend(children.unwrap_or(vec![branch]));
        }
        has_grown &= level.len() == 0;
        branches.extend(level);
    }
    if branches.len() > 1 {
        plan.tuning.take(Route::Shard);
    }
    let digest = digest(&branches);
    let own = branches.into_iter().skip(shard.number as usize - 1).step_by(shard.total as usize);
    task.shard = Some(own.collect());
    digest
}

/// `None` if the branch is to be left whole.
fn split(task: &Task, branch: &Branch, domains: &[IntSet]) -> Option<Vec<Branch>> {
    if branch.is_symmetric
        && let Some(symmetries) = task.problem.symmetries()
        && let Some(children) = symmetries.split(branch, domains, &[])
    {
        return Some(children);
    }
    if branch.atoms.len() >= task.plan().tuning.shard_depth {
        return None;
    }
    let atoms = values_to_try(&task.model, task.plan(), domains)?;
    Some(atoms.into_iter().map(|atom| branch.narrowed([atom])).collect())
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
/// domains, and `split` is the digest from [`narrow`], or empty if nothing was left to split.
pub(super) fn fingerprint(model: &Model, total: u32, split: &str) -> String {
    let mut fingerprint = model.fingerprint();
    fingerprint.number(total);
    fingerprint.word(split);
    fingerprint.finish()
}

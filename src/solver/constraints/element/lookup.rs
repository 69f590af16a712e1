//! `items[index] = result` for constant items. The items are grouped by value, and a value goes
//! when its group has no index left.

use smallvec::SmallVec;

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Atom, Cell, Conflict, Domains, Propagator, Setup, Status, Var, Wake, Why,
};

/// With values further apart, only the bounds of the result are pruned.
const MAX_SPAN: usize = 256;

struct EqualItems {
    value: i64,
    /// The first is the one that was last found to be left.
    indices: SmallVec<[u32; 2]>,
}

struct Lookup {
    index: Var,
    result: Var,
    /// In ascending order.
    groups: Vec<EqualItems>,
    /// How many groups are gone at the low end and at the high end.
    trimmed: [Cell; 2],
    /// A bit for each group that is left, unless only bounds are pruned.
    left: Vec<Cell>,
}

/// The hints for a new lower and upper bound, as opposed to the number of a group.
const ENDS: [u32; 2] = [u32::MAX, u32::MAX - 1];

pub(super) fn post(index: Var, items: &[i64], result: Var, setup: &mut Setup<'_>) {
    let mut entries: Vec<(i64, i64)> = items.iter().copied().zip(0..).collect();
    entries.retain(|entry| setup.domains().contains(index, entry.1));
    entries.sort_unstable();
    let group = |same: &[(i64, i64)]| EqualItems {
        value: same[0].0,
        indices: same.iter().map(|entry| entry.1 as u32).collect(),
    };
    let groups: Vec<EqualItems> = entries.chunk_by(|a, b| a.0 == b.0).map(group).collect();
    let (Some(first), Some(last)) = (groups.first(), groups.last()) else {
        return setup.clause([]);
    };
    let mut left = Vec::new();
    if last.value.abs_diff(first.value) < setup.threshold(MAX_SPAN) as u64 {
        setup.restrict(result, &groups.iter().map(|group| group.value).collect());
        left.extend(groups.chunks(64).map(|chunk| setup.new_cell(!0 >> (64 - chunk.len()))));
    }
    let wake = if left.is_empty() { Wake::Bounds } else { Wake::Domain };
    let trimmed = [0, 0].map(|count| setup.new_cell(count));
    setup
        .add(Lookup { index, result, groups, trimmed, left }, Wake::Domain, &[index])
        .and_on(wake, &[result]);
}

impl EqualItems {
    /// Says whether an index is left, after removing them all if `absence` is true.
    #[inline]
    fn survives(
        &mut self,
        domains: &mut Domains,
        index: Var,
        absence: Atom,
    ) -> Result<bool, Conflict> {
        if domains.is_true(absence) {
            domains.spend(self.indices.len());
            let mut indices = self.indices.iter();
            indices.try_for_each(|&at| domains.remove(index, at.into(), |why| why.add(absence)))?;
            return Ok(false);
        }
        let found = self.indices.iter().position(|&at| domains.contains(index, at.into()));
        domains.spend(1 + found.unwrap_or(self.indices.len()));
        Ok(found.map(|found| self.indices.swap(0, found)).is_some())
    }
}

impl Propagator for Lookup {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Lookup { index, result, groups, trimmed, left } = self;
        let (index, result, count) = (*index, *result, groups.len());
        for (word, &cell) in left.iter().enumerate() {
            for bit in Ones(domains.get(cell)) {
                let (number, group) = (64 * word + bit, &mut groups[64 * word + bit]);
                if !group.survives(domains, index, result.differs(group.value))? {
                    domains.set(cell, domains.get(cell) ^ 1 << bit);
                    domains.remove(result, group.value, |why| why.later(number as u32))?;
                }
            }
        }
        for end in (0..2).filter(|_| left.is_empty()) {
            for gone in domains.get(trimmed[end]) as usize..count {
                let group = &mut groups[[gone, count - 1 - gone][end]];
                let (above, below) = (result.at_least(group.value), result.at_most(group.value));
                if group.survives(domains, index, ![below, above][end])? {
                    domains.set(trimmed[end], gone as u64);
                    domains.enforce([above, below][end], |why| why.later(ENDS[end]))?;
                    break;
                }
            }
        }
        // Pruning one end can empty the group at the other.
        Ok(if left.is_empty() { Status::Again } else { Status::Fixpoint })
    }

    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let (index, groups) = (self.index, &self.groups);
        let only = index.equals(why.min(index));
        if why.is_true(only) {
            return why.add(only);
        } else if goal == Atom::FALSE {
            return crate::solver::engine::whole_scope(why);
        }
        let is_allowed = |group: &EqualItems| goal.about_value(self.result, group.value);
        let ruled_out = match ENDS.iter().position(|&end| end == hint) {
            Some(0) => &groups[..groups.partition_point(|group| !is_allowed(group))],
            Some(_) => &groups[groups.partition_point(is_allowed)..],
            None => std::slice::from_ref(&groups[hint as usize]),
        };
        why.all(
            ruled_out.iter().flat_map(|group| &group.indices).map(|&at| index.differs(at.into())),
        );
    }
}

//! Keeps a count by states to the branches of one shard.

use crate::solver::engine::{Assignment, Atom, Constraint, Reader, Reading, Tie, Var};

/// All the atoms of some branch hold.
#[derive(Debug)]
pub(crate) struct Union(pub Vec<Vec<Atom>>);

impl Constraint for Union {
    fn scope(&self) -> Vec<Var> {
        let mut scope = Vec::from_iter(self.0.iter().flatten().map(|atom| atom.var()));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.0.iter().any(|atoms| atoms.iter().all(|&atom| values.satisfies(atom)))
    }

    /// The residue has a bit for each branch that has failed, until one has held. Then it is all
    /// ones.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (scope, count) = (self.scope(), self.0.len());
        let (mut checks, mut complete) =
            (vec![Vec::new(); scope.len()], vec![Vec::new(); scope.len()]);
        for (branch, atoms) in self.0.iter().enumerate() {
            let turn = |atom: &Atom| reading.turn(scope.partition_point(|&x| x < atom.var()));
            atoms.iter().for_each(|atom| checks[turn(atom)].push((branch, *atom)));
            complete[atoms.iter().map(turn).max().unwrap_or(0)].push(branch);
        }
        Some(Reader::new(count / 64 + 1, move |turn, value, failed| {
            if failed[count / 64] == !0 {
                return true;
            }
            for (branch, atom) in &checks[turn] {
                failed[branch / 64] |= u64::from(!atom.admits(value)) << (branch % 64);
            }
            if complete[turn].iter().any(|branch| failed[branch / 64] >> (branch % 64) & 1 == 0) {
                failed.fill(!0);
            }
            failed.iter().map(|word| word.count_ones() as usize).sum::<usize>() != count
        }))
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        vec![Tie::new(0..reading.order().len(), self.0.len() as f64)]
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let branch = |_| (0..case.size(0..=2)).map(|_| case.atom()).collect();
        Union((0..2).map(branch).collect())
    });
}

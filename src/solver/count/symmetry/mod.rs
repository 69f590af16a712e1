//! Splits a count into branches that are alike under the model's symmetries, so that one branch of
//! each kind is counted, with a weight.
//!
//! The branches partition the solutions and a symmetry maps one branch onto another, so the sum is
//! exact even when some solutions are their own image.

mod graph;
mod group;
#[cfg(test)]
mod tests;

use dashu_int::UBig;
use graph::{LiteralGraph, LiteralRole};
use group::{Group, mix};
use rustc_hash::FxHashSet;

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{Atom, IntSet, Relation, Var};
use crate::solver::model::Model;

/// The solutions in which some atoms hold.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    pub atoms: Vec<Atom>,
    /// How many branches it stands for.
    pub weight: UBig,
    /// Whether symmetries may be left. If so, each atom is `=` or `!=`.
    pub is_symmetric: bool,
}

impl Branch {
    pub fn root(is_symmetric: bool) -> Branch {
        Branch { atoms: Vec::new(), weight: UBig::ONE, is_symmetric }
    }

    /// The part of it in which more atoms hold.
    pub fn narrowed(&self, atoms: impl IntoIterator<Item = Atom>) -> Branch {
        let atoms = self.atoms.iter().copied().chain(atoms).collect();
        Branch { atoms, weight: self.weight.clone(), is_symmetric: false }
    }
}

pub(crate) struct Symmetries(LiteralGraph);

impl Symmetries {
    /// `None` if the model is too large to look at.
    pub fn new(model: &Model) -> Option<Symmetries> {
        LiteralGraph::new(model).map(Symmetries)
    }

    /// The order of the group, and whether that is more than a lower bound.
    pub fn order(&self) -> (UBig, bool) {
        let group = self.group(&[]);
        (group.order, group.is_whole)
    }

    fn group(&self, atoms: &[Atom]) -> Group {
        let role = |(literal, &role): (u64, &LiteralRole)| match role {
            LiteralRole::Pinned => mix(literal, 4),
            _ => role as u64,
        };
        let mut colours: Vec<u64> = (0..).zip(&self.0.roles).map(role).collect();
        for atom in atoms {
            if let Ok(literal) = self.0.literals.binary_search(&(atom.index(), atom.value)) {
                colours[literal] = mix(colours[literal], 5 + u64::from(atom.is_equation()));
            }
        }
        Group::new(&self.0, &colours)
    }

    /// Branches whose weighted counts add up to that of `branch`, if its symmetries save any work.
    /// No solution of it lies outside `domains`. If there are `choices`, lists of literals of which
    /// each solution has exactly one, it is best split on a short one of those.
    pub fn split(
        &self,
        branch: &Branch,
        domains: &[IntSet],
        choices: &[Vec<(usize, i64)>],
    ) -> Option<Vec<Branch>> {
        let mut group = self.group(&branch.atoms);
        let orbits =
            (0..self.0.literals.len()).map(|literal| group.orbits.leader(literal)).collect();
        let splitter = OrbitSplitter { graph: &self.0, branch, domains, orbits, group };
        let numbers = |choice: &Vec<_>| {
            choice.iter().map(|it| self.0.literals.binary_search(it).ok()).collect()
        };
        let mut choices: Vec<Vec<usize>> = choices.iter().filter_map(numbers).collect();
        choices.sort_by_cached_key(Vec::len);
        let rows =
            self.0.rows.iter().filter(|row| row.relation == Relation::Equal && row.is_exclusive());
        let rows = rows.map(|row| row.cells.iter().map(|cell| cell.0 as usize).collect());
        splitter
            .by_row(choices)
            .or_else(|| splitter.by_variable())
            .or_else(|| splitter.by_row(rows))
    }
}

struct OrbitSplitter<'a> {
    graph: &'a LiteralGraph,
    branch: &'a Branch,
    domains: &'a [IntSet],
    /// The leader of each literal's orbit.
    orbits: Vec<usize>,
    group: Group,
}

impl OrbitSplitter<'_> {
    fn atom(&self, literal: usize) -> Atom {
        let (var, value) = self.graph.literals[literal];
        Var::new(var).equals(value)
    }

    fn is_possible(&self, literal: usize) -> bool {
        let (var, value) = self.graph.literals[literal];
        self.domains[var].contains(value)
    }

    fn orbit(&self, literal: usize) -> Vec<usize> {
        (0..self.orbits.len()).filter(|&other| self.orbits[other] == self.orbits[literal]).collect()
    }

    /// A branch that stands for `copies`, out of `images` that the group maps it to.
    fn child(&self, atoms: impl IntoIterator<Item = Atom>, copies: usize, images: usize) -> Branch {
        let child = self.branch.narrowed(atoms);
        Branch {
            weight: child.weight * copies,
            is_symmetric: self.group.order > images.into(),
            ..child
        }
    }

    /// Takes the values of one variable in turn, and branches on which literals of the value's
    /// orbit are true. Where orbits are small, this saves the whole order of the group.
    fn by_variable(&self) -> Option<Vec<Branch>> {
        let degree =
            |&literal: &usize| (self.graph.occurrences[literal].len(), std::cmp::Reverse(literal));
        let is_apt = |&literal: &usize| {
            self.orbits[literal] != literal
                && self.graph.roles[literal] == LiteralRole::Visible
                && self.is_possible(literal)
                && self.domains[self.graph.literals[literal].0].len() > 1
        };
        let busiest = (0..self.orbits.len()).filter(is_apt).max_by_key(degree)?;
        let (mut children, mut excluded) = (Vec::new(), Vec::<usize>::new());
        for (literal, _) in self.graph.of(self.atom(busiest).var()) {
            let literal = literal as usize;
            if !self.is_possible(literal) || excluded.contains(&literal) {
                continue;
            }
            let orbit = self.orbit(literal);
            for (subset, copies) in self.subsets(&orbit)? {
                let inside =
                    orbit.iter().enumerate().map(|(at, &literal)| match subset >> at & 1 {
                        1 => self.atom(literal),
                        _ => !self.atom(literal),
                    });
                let earlier = excluded.iter().map(|&literal| !self.atom(literal));
                children.push(self.child(earlier.chain(inside), copies, copies));
            }
            excluded.extend(orbit);
        }
        Some(children)
    }

    /// One of each kind of non-empty subset whose literals may be true together, and how many
    /// there are of that kind.
    fn subsets(&self, orbit: &[usize]) -> Option<Vec<(u64, usize)>> {
        if orbit.len() > 64 {
            return None;
        }
        let bit =
            |literal: u32| orbit.binary_search(&(literal as usize)).map_or(0, |at| 1u64 << at);
        let mut subsets = vec![0u64];
        for (at, &literal) in orbit.iter().enumerate() {
            let rows =
                self.graph.occurrences[literal].iter().map(|&row| &self.graph.rows[row as usize]);
            let rivals = rows.filter(|row| row.is_exclusive()).flat_map(|row| &row.cells);
            let rivals = rivals.fold(0, |rivals, cell| rivals | bit(cell.0));
            let larger: Vec<u64> = subsets
                .iter()
                .filter(|&subset| subset & rivals == 0)
                .map(|subset| subset | 1 << at)
                .collect();
            subsets.extend(larger);
            if subsets.len() > self.graph.tuning.max_subsets {
                return None;
            }
        }
        let (mut seen, mut kinds) = (FxHashSet::default(), Vec::new());
        for &subset in &subsets[1..] {
            let before = seen.len();
            let mut waiting = Vec::from_iter(seen.insert(subset).then_some(subset));
            while let Some(next) = waiting.pop() {
                let images = self
                    .group
                    .generators
                    .iter()
                    .map(|images| Ones(next).map(|at| bit(images[orbit[at]])).sum());
                waiting.extend(images.filter(|&image: &u64| seen.insert(image)));
            }
            kinds.extend((seen.len() > before).then_some((subset, seen.len() - before)));
        }
        Some(kinds)
    }

    /// Takes a row in which exactly one literal is true, and tries one literal from each orbit.
    fn by_row(&self, rows: impl IntoIterator<Item = Vec<usize>>) -> Option<Vec<Branch>> {
        let is_visible = |literal: &usize| self.graph.roles[*literal] == LiteralRole::Visible;
        let kinds =
            rows.into_iter().filter(|row| row.iter().all(is_visible)).map(|mut literals| {
                literals.retain(|&literal| self.is_possible(literal));
                literals.sort_by_cached_key(|&literal| self.orbits[literal]);
                let kinds = literals.chunk_by(|&a, &b| self.orbits[a] == self.orbits[b]);
                let kinds: Vec<(usize, usize)> = kinds.map(|kind| (kind[0], kind.len())).collect();
                (kinds.len() as f64 / literals.len() as f64, kinds)
            });
        let (_, kinds) =
            kinds.filter(|(share, _)| *share < 1.0).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let child =
            |(literal, copies)| self.child([self.atom(literal)], copies, self.orbit(literal).len());
        Some(kinds.into_iter().map(child).collect())
    }
}

//! What a compilation is to make, and what chance has come to so far.

use indexmap::IndexMap;

use super::brief::{Brief, Form};
use super::{lines, rectangles, regions};
use crate::language::data::Data;
use crate::solver::random::Rng;

/// A solution: the values of each `var`, row by row.
pub(crate) type Planted = IndexMap<String, Vec<i64>>;

#[derive(Clone)]
pub(crate) enum Stage {
    /// Works out the `make`s as far as the first that needs a solution.
    Layout,
    /// States those constraints that need no parameter which is yet to be made.
    Planting,
    /// Works out all the `make`s, with each `var` at its value in a solution.
    Reading(Planted),
}

/// What is to be otherwise than last time.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    /// Which chance is drawn again near the cell. Any other changes only if it must.
    pub chance: Option<usize>,
    pub cell: [i64; 2],
}

#[derive(Clone)]
pub(crate) struct Making {
    pub stage: Stage,
    /// The parameters to make, and the size of those that are grids.
    pub wanted: Vec<String>,
    pub size: Option<[usize; 2]>,
    pub change: Option<Change>,
    pub random: Rng,
    /// Those of the parameters that this compilation has made.
    pub made: Data,
    /// In the order in which they come up, and how many have in this compilation.
    chances: Vec<Chance>,
    pub(super) chances_met: usize,
}

#[derive(Clone)]
pub(super) enum Chance {
    /// The cells of each piece.
    Layout(Brief, Vec<Vec<usize>>),
    Solution(Vec<i64>),
}

impl Making {
    pub fn new(wanted: Vec<String>, size: Option<[usize; 2]>, random: Rng) -> Making {
        Making {
            stage: Stage::Layout,
            wanted,
            size,
            change: None,
            random,
            made: Data::new(),
            chances: Vec::new(),
            chances_met: 0,
        }
    }

    pub fn chance_count(&self) -> usize {
        self.chances.len()
    }

    /// If the chance that was to change has been drawn again, it now stays.
    pub fn keep_chances_so_far(&mut self) {
        if let Some(change) = &mut self.change {
            change.chance = change.chance.filter(|&chance| chance >= self.chances_met);
        }
    }

    pub fn is_complete(&self) -> bool {
        self.made.len() == self.wanted.len()
    }

    /// What the next chance came to last time, and whether it is to change.
    pub(super) fn recall(&self) -> (Option<Chance>, bool) {
        let is_to_change = self.change.is_some_and(|it| it.chance == Some(self.chances_met));
        (self.chances.get(self.chances_met).cloned(), is_to_change)
    }

    pub(super) fn remember(&mut self, chance: Chance) {
        match self.chances.get_mut(self.chances_met) {
            Some(known) => *known = chance,
            None => self.chances.push(chance),
        }
        self.chances_met += 1;
    }

    /// `None` if no such layout is found.
    pub(super) fn pieces(&mut self, brief: &Brief) -> Option<Vec<Vec<usize>>> {
        let (known, is_to_change) = self.recall();
        let random = &mut self.random;
        let Some(Chance::Layout(_, mut pieces)) =
            known.filter(|known| matches!(known, Chance::Layout(old, _) if old == brief))
        else {
            return match brief.form {
                Form::Regions => regions::draw(brief, random),
                Form::Rectangles => rectangles::draw(brief, random),
                Form::Lines => lines::draw(brief, random),
            };
        };
        if let (true, Some(Change { cell, .. })) = (is_to_change, self.change) {
            let cell = brief.grid.nearest(cell);
            match brief.form {
                Form::Regions => regions::vary(brief, &mut pieces, cell, random),
                Form::Rectangles => rectangles::vary(brief, &mut pieces, cell, random),
                Form::Lines => lines::vary(brief, &mut pieces, cell, random),
            }
        }
        Some(pieces)
    }
}

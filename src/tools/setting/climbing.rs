//! Changes a draft near one cell at a time, where two of its solutions differ. A change stays if it
//! leaves no more solutions, until there is one: hill climbing.

use super::maker::{Draft, Maker};
use super::planted::{by_name, cell_of, fixing};
use crate::language::compile::{Change, Making, Planted, Program, Stage};
use crate::report::Error;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::random::Rng;
use crate::solver::search::Order;

/// A draft is given up after so many changes in a row, for each cell, that leave no fewer solutions.
const PATIENCE_PER_CELL: usize = 3;
/// Solutions are counted up to this. With more, only those are that differ near the change.
const MAX_COUNTED: usize = 40;
const REACHES: [u64; 4] = [1, 2, 3, 5];

/// The solutions that agree with one at every variable beyond some reach of a cell.
struct Window {
    solution: Planted,
    cell: [i64; 2],
    reach: u64,
}

impl Window {
    fn atoms(&self, program: &Program) -> Vec<Atom> {
        let is_far =
            |cell: [i64; 2]| (0..2).any(|axis| cell[axis].abs_diff(self.cell[axis]) > self.reach);
        fixing(program, &self.solution, is_far)
    }
}

impl Maker<'_> {
    fn within(
        &self,
        draft: &Draft,
        window: Option<&Window>,
        most: usize,
    ) -> Result<Vec<Assignment>, Error> {
        let fixed = window.map(|window| window.atoms(&draft.program)).unwrap_or_default();
        self.solutions(&draft.program, fixed, Order::Free, most)
    }

    /// `None` if it gets stuck.
    pub fn climb(&self, mut draft: Draft, random: &mut Rng) -> Result<Option<Draft>, Error> {
        let mut found = self.within(&draft, None, MAX_COUNTED)?;
        let patience = PATIENCE_PER_CELL * draft.program.model().visible().count();
        let mut idle = 0;
        while found.len() > 1 && idle < patience {
            idle += 1;
            let kept = draft.planted.clone().unwrap_or_else(|| by_name(&draft.program, &found[0]));
            let cell = difference(&draft.program, &kept, &found, random);
            let (mut window, mut before) = (None, found.len());
            if before == MAX_COUNTED {
                (window, before) = self.least_window(&draft, &kept, cell)?;
            }
            let Some(next) = self.changed(&draft, cell, random)? else { continue };
            if let (Some(window), Some(planted)) = (&mut window, &next.planted) {
                window.solution = planted.clone();
            }
            let mut after = self.within(&next, window.as_ref(), MAX_COUNTED.min(before + 1))?;
            let count = after.len();
            if count == 0 || count > before {
                continue;
            } else if window.is_some() {
                after = self.within(&next, None, MAX_COUNTED)?;
            }
            if !after.is_empty() {
                (draft, found) = (next, after);
                idle = if count < before { 0 } else { idle };
            }
        }
        Ok(if found.len() == 1 { Some(draft) } else { None })
    }

    /// The smallest round a cell that has several solutions, if any has, and how many.
    fn least_window(
        &self,
        draft: &Draft,
        solution: &Planted,
        cell: [i64; 2],
    ) -> Result<(Option<Window>, usize), Error> {
        for reach in REACHES {
            let window = Window { solution: solution.clone(), cell, reach };
            let count = self.within(draft, Some(&window), MAX_COUNTED)?.len();
            if count > 1 {
                return Ok((Some(window), count));
            }
        }
        Ok((None, MAX_COUNTED))
    }

    /// The draft with one chance drawn again near a cell, or else with its solution drawn again there.
    /// `None` if that comes to nothing.
    fn changed(
        &self,
        draft: &Draft,
        cell: [i64; 2],
        random: &mut Rng,
    ) -> Result<Option<Draft>, Error> {
        let mut making = draft.making.clone();
        let choices = making.chance_count() + usize::from(draft.planted.is_some());
        let chance = Some(random.usize(..choices.max(1))).filter(|&it| it < making.chance_count());
        making.change = Some(Change { chance, cell });
        making.random = Rng::with_seed(random.u64(..));
        let mut planted = None;
        if let Some(solution) = draft.planted.clone() {
            making = self.made(making, Stage::Layout)?;
            making.keep_chances_so_far();
            let window = Window { solution, cell, reach: random.u64(..2) };
            planted = self.replanted(&making, window, chance.is_none(), random)?;
            if planted.is_none() {
                return Ok(None);
            }
        }
        let next = match self.draft(making, planted) {
            Err(Error::Source(_)) => return Ok(None),
            next => next?,
        };
        let is_new = next.making.made != draft.making.made;
        match &next.planted {
            Some(planted) if is_new && !self.admits(&next.program, planted)? => Ok(None),
            _ => Ok(if is_new { Some(next) } else { None }),
        }
    }

    /// A solution for a layout, which is the window's own but near its cell. Unless it must differ at that
    /// cell, it is the same if it can be.
    fn replanted(
        &self,
        layout: &Making,
        window: Window,
        must_differ: bool,
        random: &mut Rng,
    ) -> Result<Option<Planted>, Error> {
        let bare = self.run(Box::new(layout.clone()), Stage::Planting)?;
        let mut atoms = window.atoms(&bare);
        if must_differ {
            let here = fixing(&bare, &window.solution, |cell| cell == window.cell);
            atoms.extend(random.choice(here).map(|atom| !atom));
        } else if self.admits(&bare, &window.solution)? {
            return Ok(Some(window.solution));
        }
        self.random_solution(&bare, atoms, random)
    }
}

/// A cell at which one of several solutions is not as the one to keep.
fn difference(
    program: &Program,
    kept: &Planted,
    found: &[Assignment],
    random: &mut Rng,
) -> [i64; 2] {
    let atoms = fixing(program, kept, |_| true);
    let broken =
        found.iter().flat_map(|other| atoms.iter().filter(|&&atom| !other.satisfies(atom)));
    random.choice(Vec::from_iter(broken)).map_or([1, 1], |atom| cell_of(program, atom.var()))
}

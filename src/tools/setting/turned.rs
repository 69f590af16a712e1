//! Questions about a model whose clues are variables, all put to one learning search.

use crate::language::compile::{OpenClues, Program};
use crate::language::data::Datum;
use crate::report::Error;
use crate::solver::constraints::Clause;
use crate::solver::engine::{Assignment, Atom, IntSet, Var};
use crate::solver::random::Rng;
use crate::solver::run::{Answer, Refuter};
use crate::solver::search::Options;

/// The turns for finding out whether a wish can be granted.
const WISH_TURNS: u64 = 3;
/// A clue that can be more things than this is left to follow from the solution.
const MAX_WISHED: u128 = 8;
/// How far from a difference between two solutions the puzzle is drawn again, in rows and columns.
const REACHES: [u64; 6] = [1, 2, 1, 2, 2, 3];

/// A variable of the solution or a clue, and where it is.
struct Site {
    x: Var,
    values: IntSet,
    place: [i64; 2],
    is_clue: bool,
}

pub(super) struct Turned {
    clues: OpenClues,
    sites: Vec<Site>,
    search: Refuter,
    /// That a half turn keeps the pattern of clues.
    is_symmetric: Atom,
    /// The last solution of a puzzle, and the atom that rules it out.
    last: Option<(Assignment, Atom)>,
}

impl Turned {
    /// `None` if no clues give a solution.
    pub fn new(mut program: Program, shape: &[usize], options: &Options) -> Option<Turned> {
        let (clues, mut model) = (program.open_clues.take()?, program.model().clone());
        let distinct = clues.choices.iter().enumerate().filter(|(at, it)| it.alike == *at);
        let codes = IntSet::from_iter(distinct.map(|(_, choice)| choice.code));
        let (blank, is_symmetric) = (clues.choices[0].code, model.helper(0..=1).at_least(1));
        for (x, image) in clues.vars.iter().zip(clues.vars.iter().rev()) {
            model.restrict(*x, &codes);
            model.post(Clause::new([!is_symmetric, x.equals(blank), image.differs(blank)]));
        }
        let solved = model.visible().map(|x| {
            let cell =
                program.output_of(x.index()).map(|(_, it)| (it.cell_of(x.index()), it.first));
            let place = cell.map_or([0; 2], |(cell, first)| {
                cell.unwrap_or([1, (x.index() - first) as i64 + 1])
            });
            Site { x, values: model.domain(x), place, is_clue: false }
        });
        let width = shape.last().map_or(1, |&width| width.max(1)) as i64;
        let given = (0..).zip(&clues.vars).map(|(at, &x)| Site {
            x,
            values: codes.clone(),
            place: [at / width + 1, at % width + 1],
            is_clue: true,
        });
        let sites = solved.chain(given).collect();
        Some(Turned {
            clues,
            sites,
            search: Refuter::new(model, options)?,
            is_symmetric,
            last: None,
        })
    }

    fn atom(&self, cell: usize, clue: &Datum) -> Atom {
        let choice = self.clues.choices.iter().find(|choice| choice.datum == *clue);
        choice.map_or(Atom::FALSE, |it| {
            self.clues.vars[cell].equals(self.clues.choices[it.alike].code)
        })
    }

    fn solve(&mut self, atoms: &[Atom], turns: u64) -> Result<Option<Assignment>, Error> {
        matches!(self.search.ask(atoms, turns)?, Answer::Solution)
            .then(|| self.search.solution())
            .transpose()
    }

    /// Up to two.
    pub fn solutions(&mut self, clues: &[Datum]) -> Result<Vec<Assignment>, Error> {
        let atoms =
            Vec::from_iter(clues.iter().enumerate().map(|(cell, clue)| self.atom(cell, clue)));
        let mut last = self.last.take();
        if let Some((solution, _)) = &last {
            let solved = self.sites.iter().filter(|site| !site.is_clue);
            let same = atoms
                .iter()
                .copied()
                .chain(solved.map(|site| site.x.equals(solution.value(site.x))));
            if self.search.core(&Vec::from_iter(same))?.is_some() {
                last = None;
            }
        }
        if last.is_none() {
            let found = self.solve(&atoms, u64::MAX)?;
            last = found.map(|found| (found.clone(), self.search.other_than(&found)));
        }
        let Some((first, is_other)) = last else { return Ok(Vec::new()) };
        let second = self.solve(&[&atoms[..], &[is_other]].concat(), u64::MAX)?;
        self.last = Some((first.clone(), is_other));
        Ok([first].into_iter().chain(second).collect())
    }

    /// Draws a puzzle that is full of clues and keeps the `fixed` ones. While it has two solutions, it
    /// is drawn again round a place where they differ. It may still have several at the end.
    pub fn fill(
        &mut self,
        fixed: &[Datum],
        is_symmetric: bool,
        random: &mut Rng,
    ) -> Result<Option<Vec<Datum>>, Error> {
        let cells = fixed.iter().enumerate().filter(|(_, clue)| **clue != Datum::Blank);
        let mut always = Vec::from_iter(cells.map(|(cell, clue)| self.atom(cell, clue)));
        always.push(if is_symmetric { self.is_symmetric } else { !self.is_symmetric });
        let Some(first) = self.solve(&always, u64::MAX)? else { return Ok(None) };
        let mut drawn =
            self.grant(first, always.clone(), (0..self.sites.len()).collect(), random)?;
        for reach in REACHES.into_iter().cycle().take(fixed.len() + 20) {
            let [first, second] = &self.solutions(&self.clues_of(&drawn))?[..] else { break };
            let differing = self
                .sites
                .iter()
                .filter(|it| !it.is_clue && first.value(it.x) != second.value(it.x));
            let Some(centre) = random.choice(Vec::from_iter(differing.map(|site| site.place)))
            else {
                break;
            };
            let is_near =
                |site: &Site| (0..2).all(|axis| site.place[axis].abs_diff(centre[axis]) <= reach);
            let (near, far): (Vec<_>, Vec<_>) =
                (0..self.sites.len()).partition(|&at| is_near(&self.sites[at]));
            let kept = far.into_iter().map(|at| self.sites[at].x).map(|x| x.equals(drawn.value(x)));
            let atoms = always.iter().copied().chain(kept).collect();
            drawn = self.grant(drawn, atoms, near, random)?;
        }
        Ok(Some(self.clues_of(&drawn)))
    }

    /// Goes through some sites in a random order, and grants each a wish if the earlier ones allow:
    /// that a variable has a random value, or that a cell has a clue. Which clue comes last.
    fn grant(
        &mut self,
        mut drawn: Assignment,
        mut atoms: Vec<Atom>,
        mut sites: Vec<usize>,
        random: &mut Rng,
    ) -> Result<Assignment, Error> {
        random.shuffle(&mut sites);
        let blank = self.clues.choices[0].code;
        let mut any =
            |site: &Site| site.x.equals(site.values.nth(random.u128(..site.values.len())));
        let sites = Vec::from_iter(sites.into_iter().map(|at| &self.sites[at]));
        let mut wishes = Vec::from_iter(
            sites.iter().map(|it| if it.is_clue { it.x.differs(blank) } else { any(it) }),
        );
        wishes.extend(
            sites.iter().filter(|it| it.is_clue && it.values.len() <= MAX_WISHED).map(|it| any(it)),
        );
        for wish in wishes {
            atoms.push(wish);
            if !drawn.satisfies(wish) {
                match self.solve(&atoms, WISH_TURNS)? {
                    Some(found) => drawn = found,
                    None => _ = atoms.pop(),
                }
            }
        }
        Ok(drawn)
    }

    fn clues_of(&self, drawn: &Assignment) -> Vec<Datum> {
        let choice =
            |&x: &Var| self.clues.choices.iter().find(|choice| choice.code == drawn.value(x));
        self.clues
            .vars
            .iter()
            .map(|x| choice(x).map_or(Datum::Blank, |it| it.datum.clone()))
            .collect()
    }
}

//! Cells that are cut into labelled pieces.
//!
//! It is an exact cover. Each way to lay a piece gets a flag, and exactly one is set for each
//! label. A cell has a label just when a piece of that label lies on it.

use super::linear::Linear;
use crate::report::Error;
use crate::solver::engine::{Assignment, Constraint, IntSet, Relation, Setup, Structure, Var};

/// For each label, the cells that have it are one of its pieces. No cell has any other value.
#[derive(Clone, Debug)]
pub struct Tiling {
    cells: Vec<Var>,
    labels: IntSet,
    /// In order of label, and each in order of place.
    pieces: Vec<(i64, Vec<usize>)>,
}

impl Tiling {
    /// Each row is a label, and then the places of a piece's cells, from 1.
    pub fn new(cells: Vec<Var>, rows: &[Vec<i64>], labels: &[i64]) -> Result<Tiling, Error> {
        let (labels, mut pieces) = (IntSet::from_iter(labels.iter().copied()), Vec::new());
        for row in rows {
            let place = |&place: &i64| super::lists::position(place, 1, cells.len());
            let piece = row.split_first().filter(|it| labels.contains(*it.0));
            let piece = piece.and_then(|(&label, places)| {
                Some((label, places.iter().map(place).collect::<Option<Vec<_>>>()?))
            });
            let (label, mut places) = piece
                .ok_or_else(|| Error::Invalid(format!("{row:?} is not a label and some places")))?;
            places.sort_unstable();
            places.dedup();
            pieces.push((label, places));
        }
        pieces.sort();
        pieces.dedup();
        Ok(Tiling { cells, labels, pieces })
    }
}

fn post_exactly_one(flags: &[Var], setup: &mut Setup<'_>) {
    setup.clause(flags.iter().map(|flag| flag.at_least(1)));
    if flags.len() > setup.threshold(3) {
        return Linear::new(flags.iter().map(|&flag| (1, flag)), Relation::AtMost, 1).post(setup);
    }
    for (at, flag) in flags.iter().enumerate() {
        flags[..at].iter().for_each(|other| setup.clause([flag.at_most(0), other.at_most(0)]));
    }
}

impl Constraint for Tiling {
    fn scope(&self) -> Vec<Var> {
        self.cells.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut labelled = Vec::from_iter(values.values(&self.cells).into_iter().zip(0..));
        labelled.sort_unstable();
        let is_a_piece = |label: i64| {
            let cells = labelled[labelled.partition_point(|it| it.0 < label)..].iter();
            let places = cells.take_while(|it| it.0 == label).map(|it| it.1).collect();
            self.pieces.binary_search(&(label, places)).is_ok()
        };
        labelled.iter().all(|cell| self.labels.contains(cell.0))
            && self.labels.iter().all(is_a_piece)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        let mut covers = vec![Vec::<(i64, Var)>::new(); self.cells.len()];
        for label in self.labels.iter() {
            let pieces = self.pieces[self.pieces.partition_point(|it| it.0 < label)..].iter();
            let mut flags = Vec::new();
            for (_, places) in pieces.take_while(|it| it.0 == label) {
                flags.push(setup.new_var(0, 1));
                places
                    .iter()
                    .for_each(|&place| covers[place].push((label, flags[flags.len() - 1])));
            }
            post_exactly_one(&flags, setup);
        }
        for (&cell, covers) in self.cells.iter().zip(&covers) {
            setup.restrict(cell, &covers.iter().map(|cover| cover.0).collect());
            for alike in covers.chunk_by(|a, b| a.0 == b.0) {
                let has_label = cell.equals(alike[0].0);
                setup.clause(alike.iter().map(|it| it.1.at_least(1)).chain([!has_label]));
                alike.iter().for_each(|it| setup.clause([it.1.at_most(0), has_label]));
            }
        }
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Pieces(&self.cells, &self.labels, &self.pieces)
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let row = |_| [vec![case.int(1..=2)], case.ints(0..=2, 1..=3)].concat();
        let rows = Vec::from_iter((0..12).map(row));
        Tiling::new(case.vars(3..=3, 0..=2), &rows, &[1, 2]).unwrap()
    });
}

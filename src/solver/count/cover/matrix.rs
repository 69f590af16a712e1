//! A model restated as options and items, if it is an exact cover.

use std::collections::BTreeSet;

use crate::solver::engine::{Assignment, Atom, IntSet, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Tuning;

/// One way to cover some items.
#[derive(Default)]
pub(super) struct Piece {
    /// The variables that it sets, by index, and their values.
    pub values: Vec<(usize, i64)>,
    pub items: Vec<usize>,
}

pub(super) struct Matrix {
    pub options: Vec<Piece>,
    pub items: usize,
    /// The items that must be covered. The others may be.
    pub primary: Vec<usize>,
    /// The values when no option is taken.
    pub lowest: Assignment,
    pub tuning: &'static Tuning,
}

#[derive(PartialEq)]
enum Allowance {
    Zero,
    One,
    AtMostOne,
}

impl Matrix {
    pub fn new(model: &Model) -> Option<Matrix> {
        let names =
            Vec::from_iter((0..model.domains.len()).filter(|&name| model.domains[name].len() > 1));
        if !names.iter().all(|&name| model.is_visible[name]) {
            return None;
        }
        let (options, items, primary) = Default::default();
        let matrix =
            Matrix { options, items, primary, lowest: model.lowest(), tuning: model.tuning };
        match &model.constraints[..] {
            [only] if let Structure::Pieces(cells, labels, pieces) = only.structure() => {
                let open = cells
                    .iter()
                    .map(|x| x.index())
                    .filter(|name| names.binary_search(name).is_ok());
                let mut open = Vec::from_iter(open);
                open.sort_unstable();
                let is_plain =
                    open == names && !names.is_empty() && labels.len() <= pieces.len() as u128;
                is_plain.then(|| matrix.with_pieces(model, cells, labels, pieces))
            }
            _ => matrix.with_rows(model, &names),
        }
    }

    /// The items are the cells, and then the labels.
    fn with_pieces(
        mut self,
        model: &Model,
        cells: &[Var],
        labels: &IntSet,
        pieces: &[(i64, Vec<usize>)],
    ) -> Matrix {
        let labels = Vec::from_iter(labels.iter());
        let domains = Vec::from_iter(cells.iter().map(|&x| model.domain(x)));
        for (label, places) in BTreeSet::from_iter(pieces) {
            let fits = |&at: &usize| domains.get(at).is_some_and(|domain| domain.contains(*label));
            if let Ok(rank) = labels.binary_search(label)
                && places.iter().all(fits)
                && places.is_sorted_by(|a, b| a < b)
            {
                let values = places
                    .iter()
                    .map(|&at| (cells[at].index(), cells[at].invert(*label)))
                    .collect();
                self.options
                    .push(Piece { values, items: [&places[..], &[cells.len() + rank]].concat() });
            }
        }
        let items = cells.len() + labels.len();
        Matrix { items, primary: (0..items).collect(), ..self }
    }

    /// Each open variable is an option, and each constraint an item.
    fn with_rows(self, model: &Model, names: &[usize]) -> Option<Matrix> {
        let option = |&name: &usize| {
            let (min, max) = model.domains[name].bounds()?;
            (max.abs_diff(min) == 1).then(|| Piece { values: vec![(name, max)], items: Vec::new() })
        };
        let mut matrix =
            Matrix { options: names.iter().map(option).collect::<Option<_>>()?, ..self };
        let mut is_out = vec![false; names.len()];
        for constraint in &model.constraints {
            let is_open = |x: &Var| names.binary_search(&x.index()).is_ok();
            match matrix.row(&constraint.structure(), names) {
                Some((options, Allowance::Zero)) => {
                    options.iter().for_each(|&it| is_out[it] = true)
                }
                Some((options, allowance)) => {
                    matrix.add_item(&options, allowance == Allowance::One)
                }
                None if constraint.scope().iter().any(is_open) => return None,
                None if !constraint.holds(&matrix.lowest) => return None,
                None => {}
            }
        }
        let mut is_out = is_out.into_iter();
        matrix.options.retain(|_| is_out.next() == Some(false));
        // An option that nothing asks for gets an item of its own, and a rival that is to leave it.
        let (stated, asked) = (matrix.options.len(), matrix.primary.len());
        for option in 0..stated {
            if !matrix.options[option]
                .items
                .iter()
                .any(|item| matrix.primary.binary_search(item).is_ok())
            {
                matrix.options.push(Piece::default());
                matrix.add_item(&[option, matrix.options.len() - 1], true);
            }
        }
        // With more such options than true items, this is no better than search.
        (matrix.options.len() - stated < asked).then_some(matrix)
    }

    fn add_item(&mut self, options: &[usize], is_primary: bool) {
        if is_primary || options.len() > 1 {
            options.iter().for_each(|&option| self.options[option].items.push(self.items));
            self.primary.extend(is_primary.then_some(self.items));
            self.items += 1;
        }
    }

    /// The options of a constraint, and how many of them it allows.
    fn row(&self, structure: &Structure<'_>, names: &[usize]) -> Option<(Vec<usize>, Allowance)> {
        let option = |x: Var| names.binary_search(&x.index()).ok();
        let (mut options, allowance) = match structure {
            Structure::Linear(terms, relation, total) => {
                let (mut options, mut factors, mut room) =
                    (Vec::new(), Vec::new(), i128::from(*total));
                for &(factor, x) in terms {
                    room =
                        room.checked_sub(i128::from(factor) * i128::from(self.lowest.value(x)))?;
                    options.extend(option(x));
                    factors.extend(option(x).map(|_| i128::from(factor) * i128::from(x.parts().1)));
                }
                factors.dedup();
                let allowance = match (relation, &factors[..]) {
                    (_, [0]) => return None,
                    (Relation::Equal, [_]) if room == 0 => Allowance::Zero,
                    (Relation::Equal, &[factor]) if factor == room => Allowance::One,
                    (Relation::AtMost, &[factor]) if (0..factor).contains(&room) => Allowance::Zero,
                    (Relation::AtMost, &[factor]) if (factor..2 * factor).contains(&room) => {
                        Allowance::AtMostOne
                    }
                    _ => return None,
                };
                (options, allowance)
            }
            Structure::Clause(atoms) => {
                let is_true = |atom: &&Atom| self.lowest.satisfies(**atom);
                if atoms.iter().filter(is_true).any(|atom| option(atom.var()).is_none()) {
                    return Some((Vec::new(), Allowance::Zero));
                }
                let open = Vec::from_iter(atoms.iter().filter(|atom| option(atom.var()).is_some()));
                let leaves_out =
                    |atom: &&Atom| is_true(atom) && !atom.admits(self.lowest.value(atom.var()) + 1);
                if !matches!(open.len(), 1 | 2) || !open.iter().all(leaves_out) {
                    return None;
                }
                (
                    open.iter().filter_map(|atom| option(atom.var())).collect(),
                    if open.len() == 1 { Allowance::Zero } else { Allowance::AtMostOne },
                )
            }
            _ => return None,
        };
        options.sort_unstable();
        options.windows(2).all(|pair| pair[0] != pair[1]).then_some((options, allowance))
    }
}

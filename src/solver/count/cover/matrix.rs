//! A model restated as options and items, if it is an exact cover.

use crate::solver::engine::{Assignment, Atom, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Tuning;

pub(super) struct Matrix {
    /// The variable that each option raises by 1, if any, and the option's items.
    pub options: Vec<(Option<usize>, Vec<usize>)>,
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
        let (mut names, mut lowest) = (Vec::new(), Vec::new());
        for (name, domain) in model.domains.iter().enumerate() {
            let (min, max) = domain.bounds()?;
            (min == max || max.abs_diff(min) == 1 && model.is_visible[name]).then_some(())?;
            names.extend((min < max).then_some(name));
            lowest.push(min);
        }
        let options = names.iter().map(|&name| (Some(name), Vec::new())).collect();
        let mut matrix = Matrix {
            options,
            items: 0,
            primary: Vec::new(),
            lowest: Assignment::new(lowest),
            tuning: model.tuning,
        };
        let mut is_out = vec![false; names.len()];
        for constraint in &model.constraints {
            let is_open = |x: &Var| names.binary_search(&x.index()).is_ok();
            match matrix.row(&constraint.structure(), &names) {
                Some((options, Allowance::Zero)) => {
                    options.iter().for_each(|&it| is_out[it] = true)
                }
                Some((options, allowance)) => {
                    matrix.add_item(&options, allowance == Allowance::One)
                }
                None if constraint.scope().iter().any(is_open) => return None,
                None => constraint.holds(&matrix.lowest).then_some(())?,
            }
        }
        let mut is_out = is_out.into_iter();
        matrix.options.retain(|_| is_out.next() == Some(false));
        // An option that nothing asks for gets an item of its own, and a rival that is to leave it.
        let (stated, asked) = (matrix.options.len(), matrix.primary.len());
        for option in 0..stated {
            if !matrix.options[option]
                .1
                .iter()
                .any(|item| matrix.primary.binary_search(item).is_ok())
            {
                matrix.options.push((None, Vec::new()));
                matrix.add_item(&[option, matrix.options.len() - 1], true);
            }
        }
        // With more such options than true items, this is no better than search.
        (matrix.options.len() - stated < asked).then_some(matrix)
    }

    fn add_item(&mut self, options: &[usize], is_primary: bool) {
        if is_primary || options.len() > 1 {
            options.iter().for_each(|&option| self.options[option].1.push(self.items));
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
                (matches!(open.len(), 1 | 2) && open.iter().all(leaves_out)).then_some(())?;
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

//! A model restated as weighted rows over *literals*, the statements `variable = value`.
//!
//! A solution is a set of literals that satisfies every row. So any permutation of the literals
//! that maps rows to rows maps solutions to solutions, whether it moves variables, values or both.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::solver::engine::{Assignment, Atom, Constraint, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Tuning;

const MAX_LITERALS: usize = 20_000;
const MAX_CELLS: usize = 500_000;
/// In place of a weight: the row applies only if one such literal is true.
const CONDITION: i64 = i64::MIN;

/// The weights of the true literals add up to something in this relation to the total.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct LiteralRow {
    pub relation: Relation,
    pub total: i64,
    /// Sorted.
    pub cells: Vec<(u32, i64)>,
}

impl LiteralRow {
    /// Whether no two of its literals can both be true.
    pub fn is_exclusive(&self) -> bool {
        self.total == 1
            && self.relation != Relation::NotEqual
            && self.cells.iter().all(|cell| cell.1 == 1)
    }
}

/// What a symmetry must keep about a literal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LiteralRole {
    Visible,
    Helper,
    /// Its variable is in a constraint that no row describes.
    Pinned,
}

pub(super) struct LiteralGraph {
    /// Sorted, each a variable's index and a value.
    pub literals: Vec<(usize, i64)>,
    pub roles: Vec<LiteralRole>,
    pub rows: IndexSet<LiteralRow, FxBuildHasher>,
    /// The rows of each literal.
    pub occurrences: Vec<Vec<u32>>,
    /// The cells made, and the combinations tried.
    pub size: usize,
    pub tuning: &'static Tuning,
}

impl LiteralGraph {
    /// `None` if the model is too large.
    pub fn new(model: &Model) -> Option<LiteralGraph> {
        let mut graph = LiteralGraph {
            literals: Vec::new(),
            roles: Vec::new(),
            rows: IndexSet::default(),
            occurrences: Vec::new(),
            size: 0,
            tuning: model.tuning,
        };
        for (var, domain) in model.domains.iter().enumerate() {
            if (2..=model.tuning.max_moved_values).contains(&domain.len()) {
                let role =
                    if model.is_visible[var] { LiteralRole::Visible } else { LiteralRole::Helper };
                graph.literals.extend(domain.iter().map(|value| (var, value)));
                graph.roles.resize(graph.literals.len(), role);
                graph.add(Relation::Equal, 1, graph.of(Var::new(var)).map(|l| (l.0, 1)).collect());
                if graph.literals.len() > MAX_LITERALS {
                    return None;
                }
            }
        }
        let mut values = model.lowest();
        for constraint in &model.constraints {
            let scope = constraint.scope();
            let is_narrow = scope
                .iter()
                .all(|x| model.domains[x.index()].len() <= model.tuning.max_moved_values);
            if !is_narrow || graph.describe(model, &**constraint, &mut values).is_none() {
                let literals: Vec<_> = scope.iter().flat_map(|&x| graph.of(x)).collect();
                literals
                    .iter()
                    .for_each(|literal| graph.roles[literal.0 as usize] = LiteralRole::Pinned);
                graph.size += literals.len();
            }
            if graph.size > MAX_CELLS || model.stop.is_due() {
                return None;
            }
        }
        graph.occurrences = vec![Vec::new(); graph.literals.len()];
        for (index, row) in (0..).zip(&graph.rows) {
            row.cells.iter().for_each(|cell| graph.occurrences[cell.0 as usize].push(index));
        }
        Some(graph)
    }

    /// The literals of a variable, each with the value of the view. A fixed variable has none.
    pub fn of(&self, x: Var) -> impl Iterator<Item = (u32, i64)> + '_ {
        let first = self.literals.partition_point(|literal| literal.0 < x.index());
        let own = self.literals[first..].iter().take_while(move |literal| literal.0 == x.index());
        (first as u32..).zip(own.map(move |literal| x.apply(literal.1)))
    }

    fn satisfying(&self, atom: Atom) -> impl Iterator<Item = u32> + '_ {
        self.of(atom.var()).filter(move |literal| atom.admits(literal.1)).map(|literal| literal.0)
    }

    fn add(&mut self, relation: Relation, total: i64, mut cells: Vec<(u32, i64)>) {
        cells.sort_unstable();
        self.size += cells.len();
        self.rows.insert(LiteralRow { relation, total, cells });
    }

    /// Adds rows that say exactly what a constraint says, if it can.
    fn describe(
        &mut self,
        model: &Model,
        constraint: &dyn Constraint,
        values: &mut Assignment,
    ) -> Option<()> {
        let is_true =
            |atom: Atom| model.domains[atom.index()].iter().all(|value| atom.admits(value));
        match constraint.structure() {
            Structure::AllDifferent(xs) => self.add_all_different(model, xs),
            Structure::Clause(atoms) if atoms.iter().any(|&atom| is_true(atom)) => {}
            Structure::Clause(atoms) => {
                let literals: IndexSet<u32> =
                    atoms.iter().flat_map(|&atom| self.satisfying(atom)).collect();
                self.add(Relation::AtMost, -1, literals.into_iter().map(|l| (l, -1)).collect());
            }
            // As forbidden combinations, these show symmetries that swap any two values.
            Structure::Member(..) | Structure::Table(..) => self.tabulate(constraint, values)?,
            Structure::Linear(terms, Relation::NotEqual, _)
            | Structure::LinearIf(_, terms, Relation::Equal | Relation::NotEqual, _)
                if terms.len() <= 2 && self.tabulate(constraint, values).is_some() => {}
            Structure::Linear(terms, relation, total) => {
                self.add_sum(model, &terms, relation, total, &[])?
            }
            Structure::LinearIf(condition, ..) if is_true(!condition) => {}
            Structure::LinearIf(condition, terms, relation, total) => {
                let literals = self.satisfying(condition).filter(|_| !is_true(condition));
                let condition: Vec<_> = literals.map(|literal| (literal, CONDITION)).collect();
                self.add_sum(model, &terms, relation, total, &condition)?
            }
            _ => return None,
        }
        Some(())
    }

    fn add_all_different(&mut self, model: &Model, xs: &[Var]) {
        // For each value, how many more variables may take it, and their literals.
        let mut takers = BTreeMap::<i64, (i64, Vec<(u32, i64)>)>::new();
        for &x in xs {
            for (literal, value) in self.of(x) {
                takers.entry(value).or_insert((1, Vec::new())).1.push((literal, 1));
            }
            if let Some((value, _)) = model.domain(x).bounds().filter(|bounds| bounds.0 == bounds.1)
            {
                takers.entry(value).or_insert((1, Vec::new())).0 -= 1;
            }
        }
        let relation = if takers.len() == xs.len() { Relation::Equal } else { Relation::AtMost };
        for (room, cells) in takers.into_values() {
            if cells.len() as i64 > room {
                self.add(relation, room, cells);
            }
        }
    }

    fn add_sum(
        &mut self,
        model: &Model,
        terms: &[(i64, Var)],
        relation: Relation,
        total: i64,
        condition: &[(u32, i64)],
    ) -> Option<()> {
        // Weights are measured from the middle of each domain, so that reversing the values of
        // all the variables gives the same row with the opposite sign.
        let narrow = |n: i128| i64::try_from(n).ok().filter(|&n| n != CONDITION);
        let (mut cells, mut total) = (Vec::new(), 2 * i128::from(total));
        for &(factor, x) in terms {
            let (min, max) = model.domain(x).bounds()?;
            let (factor, middle) = (i128::from(factor), i128::from(min) + i128::from(max));
            total = total.checked_sub(factor.checked_mul(middle)?)?;
            for (literal, value) in self.of(x) {
                cells.push((literal, narrow(factor.checked_mul(2 * i128::from(value) - middle)?)?));
            }
        }
        let total = narrow(total)?;
        let signs: &[i64] = if relation == Relation::AtMost { &[1] } else { &[1, -1] };
        for sign in signs {
            let signed = cells.iter().map(|&(literal, weight)| (literal, sign * weight));
            self.add(relation, sign * total, signed.chain(condition.iter().copied()).collect());
        }
        Some(())
    }

    fn tabulate(&mut self, constraint: &dyn Constraint, values: &mut Assignment) -> Option<()> {
        let vars: IndexSet<usize> = constraint.scope().iter().map(|x| x.index()).collect();
        let choices = vars.iter().map(|&var| self.of(Var::new(var)).collect::<Vec<_>>());
        let choices: Vec<_> = choices.filter(|literals| !literals.is_empty()).collect();
        let count = choices.iter().try_fold(1, |count: u128, literals| {
            Some(count * literals.len() as u128).filter(|&count| count <= self.tuning.max_tabulated)
        })?;
        for mut code in 0..count as usize {
            let mut cells = Vec::new();
            for literals in &choices {
                let (literal, value) = literals[code % literals.len()];
                values.plain[self.literals[literal as usize].0] = value;
                cells.push((literal, 1));
                code /= literals.len();
            }
            if !constraint.holds(values) {
                self.add(Relation::AtMost, cells.len() as i64 - 1, cells);
            }
        }
        self.size += count as usize;
        Some(())
    }

    /// Whether a permutation of the literals maps every row to a row.
    pub fn is_preserved_by(&self, images: &[u32]) -> bool {
        self.rows.iter().all(|row| {
            row.cells.iter().all(|cell| images[cell.0 as usize] == cell.0) || {
                let image = |&(literal, weight): &(u32, i64)| (images[literal as usize], weight);
                let mut cells: Vec<_> = row.cells.iter().map(image).collect();
                cells.sort_unstable();
                self.rows.contains(&LiteralRow { cells, ..*row })
            }
        })
    }
}

//! A compiled model, with the names and `show` statements that its solutions are printed by.

use indexmap::IndexMap;

use super::value::{Enum, Kind, Value};
use crate::diagnostic::{Report, Span};
use crate::engine::{Atom, Var};
use crate::model::Model;
use crate::symbolic::{Condition, Graph};

#[derive(Clone, Copy)]
pub(crate) struct Dimension {
    pub first: i64,
    pub length: usize,
    pub kind: Kind,
}

impl Dimension {
    pub fn label(&self, position: usize, enums: &[Enum]) -> String {
        self.kind.show(self.first + position as i64, enums)
    }

    pub fn labels<'a>(&'a self, enums: &'a [Enum]) -> impl Iterator<Item = String> + 'a {
        (0..self.length).map(|position| self.label(position, enums))
    }
}

/// One name declared by `var`. Its cells are consecutive variables of the model, row by row.
pub(crate) struct Output {
    pub span: Span,
    pub first: usize,
    pub dimensions: Vec<Dimension>,
    pub kind: Kind,
}

impl Output {
    pub fn cells(&self) -> std::ops::Range<usize> {
        self.first
            ..self.first
                + self.dimensions.iter().map(|dimension| dimension.length).product::<usize>()
    }

    /// `x`, or `square[2, 3]`.
    pub fn cell_name(&self, name: &str, var: usize, enums: &[Enum]) -> String {
        let mut rest = var - self.first;
        let mut indices = Vec::new();
        for dimension in self.dimensions.iter().rev() {
            indices.insert(0, dimension.label(rest % dimension.length, enums));
            rest /= dimension.length;
        }
        if indices.is_empty() { name.into() } else { format!("{name}[{}]", indices.join(", ")) }
    }
}

/// One run of a `show` statement: when it applies, and each item's source text and value.
pub(crate) struct Shown {
    pub guard: Condition,
    pub items: Vec<(String, Value)>,
}

/// A model that has been loaded from text.
pub struct Program {
    pub(crate) graph: Graph,
    pub(crate) outputs: IndexMap<String, Output>,
    pub(crate) enums: Vec<Enum>,
    pub(crate) shows: Vec<Shown>,
    pub(crate) warnings: Vec<Report>,
    /// Warnings for `check` only, since a model may well count free variables on purpose.
    pub(crate) unmentioned: Vec<Report>,
}

impl Program {
    /// The model, for a [`Solver`](crate::Solver).
    pub fn model(&self) -> &Model {
        &self.graph.model
    }

    /// The variables that `var` declared under a name: one, or an array's row by row.
    pub fn vars(&self, name: &str) -> Option<Vec<Var>> {
        Some(self.outputs.get(name)?.cells().map(Var::new).collect())
    }

    /// What is allowed but probably not meant.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// The name of a variable, and what its values stand for.
    pub(crate) fn name_of(&self, var: usize) -> (String, Kind) {
        let place = self.outputs.partition_point(|_, output| output.cells().end <= var);
        match self.outputs.get_index(place).filter(|(_, output)| output.cells().contains(&var)) {
            Some((name, output)) => (output.cell_name(name, var, &self.enums), output.kind),
            None => (format!("helper#{var}"), Kind::Integer),
        }
    }

    pub(crate) fn describe(&self, atom: Atom) -> String {
        match self.name_of(atom.index()) {
            (name, Kind::Bool) => format!("{name} = {}", atom.admits(1)),
            (name, kind) => atom.describe(&name, |value| kind.show(value, &self.enums)),
        }
    }
}

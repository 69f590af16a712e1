//! A compiled model, with the names, `show`s and `draw`s that its solutions are printed by.

use indexmap::IndexMap;

use super::making::state::Making;
use super::origins::Origins;
use super::setting::clues::{Claim, Clues, Given, OpenClues, Parameter};
use super::statements::figure::Drawing;
use super::value::{Enum, Kind, Value};
use super::wishes::Wish;
use crate::report::{Diagnostic, Error, Report, Sources, Span, limits};
use crate::solver::engine::{Assignment, Atom, IntSet, Var};
use crate::solver::model::{Condition, Graph, Model};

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
pub(crate) struct Declared {
    pub span: Span,
    pub first: usize,
    pub dimensions: Vec<Dimension>,
    pub kind: Kind,
    /// As it was declared. The model's own may have been narrowed since.
    pub domain: IntSet,
}

impl Declared {
    pub fn cells(&self) -> std::ops::Range<usize> {
        self.first
            ..self.first
                + self.dimensions.iter().map(|dimension| dimension.length).product::<usize>()
    }

    /// The row and the column of a variable, if this is a grid that is indexed by numbers.
    pub fn cell_of(&self, var: usize) -> Option<[i64; 2]> {
        let [rows, columns] = self.dimensions[..] else { return None };
        let at = var - self.first;
        (rows.kind == Kind::Integer && columns.kind == Kind::Integer).then(|| {
            [
                rows.first + (at / columns.length) as i64,
                columns.first + (at % columns.length) as i64,
            ]
        })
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
    pub(crate) outputs: IndexMap<String, Declared>,
    pub(crate) enums: Vec<Enum>,
    /// Those at the top level of the model.
    pub(crate) lets: IndexMap<String, Value>,
    pub(crate) wishes: Vec<Wish>,
    pub(crate) shows: Vec<Shown>,
    pub(crate) drawing: Option<Drawing>,
    pub(crate) warnings: Vec<Report>,
    /// Warnings for `check` only, since a model may well count free variables on purpose.
    pub(crate) unmentioned: Vec<Report>,
    pub(super) sources: Sources,
    pub(crate) claims: Vec<Claim>,
    pub(crate) origins: Origins,
    pub(super) givens: Vec<Given>,
    pub(crate) parameters: IndexMap<String, Parameter>,
    pub(crate) clues: Option<Clues>,
    pub(crate) open_clues: Option<OpenClues>,
    pub(crate) making: Option<Box<Making>>,
}

pub(crate) fn output_of(
    outputs: &IndexMap<String, Declared>,
    var: usize,
) -> Option<(&String, &Declared)> {
    let place = outputs.partition_point(|_, output| output.cells().end <= var);
    outputs.get_index(place).filter(|(_, output)| output.cells().contains(&var))
}

/// The name of a variable, and what its values stand for.
pub(crate) fn name_of(
    outputs: &IndexMap<String, Declared>,
    enums: &[Enum],
    var: usize,
) -> (String, Kind) {
    match output_of(outputs, var) {
        Some((name, output)) => (output.cell_name(name, var, enums), output.kind),
        None => (format!("helper#{var}"), Kind::Integer),
    }
}

impl Program {
    /// The model, for a [`Solver`](crate::Solver).
    pub fn model(&self) -> &Model {
        &self.graph.model
    }

    /// The variables that `var` declared under a name: one, or an array's row by row.
    pub fn vars(&self, name: &str) -> Option<Vec<Var>> {
        Some(self.outputs.get(name)?.cells().map(|var| self.model().own(Var::new(var))).collect())
    }

    /// What is allowed but probably not meant.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// The name and the declaration that a variable comes from, unless it is a helper.
    pub(crate) fn output_of(&self, var: usize) -> Option<(&String, &Declared)> {
        output_of(&self.outputs, var)
    }

    pub(crate) fn name_of(&self, var: usize) -> (String, Kind) {
        name_of(&self.outputs, &self.enums, var)
    }

    /// The place of a variable along the first dimension of its array.
    pub(crate) fn row_of(&self, var: usize) -> usize {
        let row = |(_, output): (_, &Declared)| {
            Some((var - output.first) * output.dimensions.first()?.length / output.cells().len())
        };
        output_of(&self.outputs, var).and_then(row).unwrap_or(var)
    }

    /// The file and the line of a place, and its text on one line, without comments.
    pub(crate) fn quote(&self, span: Span) -> (&str, usize, String) {
        (&self.sources.get(span.file).name, self.sources.place(span).0, self.sources.one_line(span))
    }

    /// Adds the claims that each objective has its value in the best solution.
    pub(crate) fn claim_objectives(&mut self, best: &Assignment) {
        let objectives = Vec::from_iter(self.model().objectives());
        for (objective, &span) in objectives.into_iter().zip(&self.origins.objectives) {
            let value = best.value(objective.value);
            let name = if objective.is_of_wishes {
                "the weight of broken wishes"
            } else {
                "the objective"
            };
            self.claims.push(Claim {
                condition: self.graph.condition_of(objective.value.equals(value)),
                span,
                call: None,
                bindings: Vec::new(),
                clue: None,
                label: Some(format!(
                    "{name} is at its best, which is {}",
                    objective.unit.text(value)
                )),
                is_outright: false,
                maker: None,
            });
        }
    }

    /// If a claim is a *clue*, its variable and the values that it leaves. A clue comes from `given`,
    /// or is a constraint on one `var` with no label.
    pub(crate) fn as_clue(&self, claim: &Claim) -> Option<(usize, IntSet)> {
        let is_bare = claim.clue.is_some() || claim.label.is_none();
        let allowed = is_bare
            .then(|| self.graph.values_allowed(claim.condition, limits::CLUE_VALUES as u128));
        allowed.flatten().filter(|it| self.model().is_visible[it.0])
    }

    /// The model in which these claims are required, without its objective.
    pub(crate) fn model_of(&self, claims: &[usize]) -> Result<Model, Error> {
        let mut graph = self.graph.clone();
        graph.model.objective = None;
        let required = claims.iter().try_for_each(|&at| graph.require(self.claims[at].condition));
        required.map_err(|wide| Error::Source(Diagnostic::from(wide).report(&self.sources)))?;
        Ok(graph.model)
    }

    /// The same, with every claim required.
    pub(crate) fn whole_model(&self) -> Result<Model, Error> {
        self.model_of(&Vec::from_iter(0..self.claims.len()))
    }

    /// The same for all the claims, each of which is required only if its atom holds.
    pub(crate) fn model_with_selectors(&self) -> Result<(Model, Vec<Atom>), Error> {
        let mut graph = self.graph.clone();
        graph.model.objective = None;
        let selectors =
            Vec::from_iter(self.claims.iter().map(|_| graph.model.helper(0..=1).at_least(1)));
        let mut pairs = selectors.iter().zip(&self.claims);
        let required = pairs.try_for_each(|(&atom, claim)| graph.require_if(atom, claim.condition));
        required.map_err(|wide| Error::Source(Diagnostic::from(wide).report(&self.sources)))?;
        Ok((graph.model, selectors))
    }

    pub(crate) fn describe(&self, atom: Atom) -> String {
        match self.name_of(atom.index()) {
            (name, Kind::Bool) => format!("{name} = {}", atom.admits(1)),
            (name, kind) => atom.describe(&name, |value| kind.show(value, &self.enums)),
        }
    }
}

//! The constraint types that a model can call by name.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;

use super::arguments::Arguments;
use super::arguments::Part::{self, Column, Indices, Items};
use crate::report::error::Error;
use crate::solver::constraints::*;
use crate::solver::engine::{Constraint, Outside};

/// How a function is called, in the form that [`Registry::with`] describes.
pub(super) struct Signature(pub Cow<'static, str>);

impl Signature {
    pub fn name_in(signature: &str) -> &str {
        signature.split('(').next().unwrap_or_default().trim()
    }

    pub fn name(&self) -> &str {
        Signature::name_in(&self.0)
    }

    /// How many arguments it takes, or `None` if it flattens any number into one list.
    pub fn counts(&self) -> Option<RangeInclusive<usize>> {
        let inside =
            self.0.split_once('(').map_or("", |(_, rest)| rest.trim_end().trim_end_matches(')'));
        let most = inside.split(',').filter(|parameter| !parameter.trim().is_empty()).count();
        (!inside.ends_with("...")).then(|| most.saturating_sub(inside.matches('?').count())..=most)
    }
}

type Constructor =
    dyn Fn(&mut Arguments<'_, '_>) -> Result<Arc<dyn Constraint>, Error> + Send + Sync;

pub(super) struct Entry {
    pub signature: Signature,
    pub construct: Box<Constructor>,
}

/// The constraint types that a model can call by name.
pub struct Registry(IndexMap<String, Entry>);

/// The first two arguments, item by item.
const PAIRED: &[(Part, Part)] = &[(Items(0), Items(1))];
/// The first item of the first argument.
const FIRST: Part = Column(0, 0, usize::MAX);

/// The constraint, unless some of its arguments mix enums.
fn alike<C>(
    constraint: Result<C, Error>,
    arguments: &Arguments<'_, '_>,
    pairs: &[(Part, Part)],
) -> Result<C, Error> {
    let constraint = constraint?;
    pairs.iter().try_for_each(|&(a, b)| arguments.alike(a, b)).map(|()| constraint)
}

impl Default for Registry {
    fn default() -> Registry {
        Registry::new()
    }
}

impl Registry {
    /// The built-in constraints.
    pub fn new() -> Registry {
        Registry(IndexMap::new())
            .with("all_different(xs...)", |a| {
                alike(Ok(AllDifferent::new(a.vars()?)), a, &[(Items(0), FIRST)])
            })
            .with("all_different_except(xs, value)", |a| {
                alike(Ok(AllDifferentExcept::new(a.vars()?, a.var()?)), a, PAIRED)
            })
            .with("table(xs, rows)", |a| alike(Table::new(a.vars()?, a.rows()?), a, PAIRED))
            .with("cardinality(xs, values, counts)", |a| {
                alike(Cardinality::new(a.vars()?, a.ints()?, a.vars()?), a, PAIRED)
            })
            .with("regular(xs, moves, start, accepting)", |a| {
                let regular = Regular::new(a.vars()?, &a.rows()?, a.int()?, &a.ints()?);
                alike(regular, a, &[(Items(0), Column(1, 1, 3))])
            })
            .with("runs(xs, lengths)", |a| Regular::runs(a.conditions()?, &a.ints()?))
            .with("lex_less(a, b)", |a| alike(Lex::less(a.vars()?, a.vars()?), a, PAIRED))
            .with("lex_less_eq(a, b)", |a| {
                alike(Lex::less_or_equal(a.vars()?, a.vars()?), a, PAIRED)
            })
            .with("inverse(f, g)", |a| {
                let inverse = Inverse::new(a.indexed_vars()?, a.indexed_vars()?);
                alike(Ok(inverse), a, &[(Items(0), Indices(1)), (Indices(0), Items(1))])
            })
            .with("circuit(next)", |a| {
                let (next, first) = a.indexed_vars()?;
                alike(Ok(Circuit::new(next, first)), a, &[(Items(0), Indices(0))])
            })
            .with("connected(grid)", |a| Connected::new(a.condition_grid()?))
            .with("no_overlap(starts, lengths)", |a| NoOverlap::new(a.vars()?, a.vars()?))
            .with("cumulative(starts, lengths, uses, capacity)", |a| {
                Cumulative::new(a.vars()?, a.vars()?, a.vars()?, a.var()?)
            })
            .with("no_overlap_2d(xs, ys, widths, heights)", |a| {
                NoOverlap2d::new(a.vars()?, a.vars()?, a.vars()?, a.vars()?)
            })
    }

    /// Adds a constraint type, in place of any built-in with its name.
    ///
    /// The signature gives the name and the number of arguments, and is shown in messages:
    /// `"within(xs, gap)"`. A parameter that ends in `?` is optional. With a single parameter that
    /// ends in `...`, any number of arguments are flattened into one list, as for `sum`.
    ///
    /// An [`Error::Invalid`] from `construct` is reported at the call.
    pub fn with<C: Constraint>(
        mut self,
        signature: &str,
        construct: impl Fn(&mut Arguments<'_, '_>) -> Result<C, Error> + Send + Sync + 'static,
    ) -> Registry {
        let signature = Signature(signature.to_string().into());
        let name = signature.name().to_string();
        let construct: Box<Constructor> =
            Box::new(move |arguments| Ok(Outside::wrapped(construct(arguments)?, Some(&name))));
        self.0.insert(signature.name().into(), Entry { signature, construct });
        self
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

//! The constraint types that a model can call by name.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;

use super::arguments::Arguments;
use crate::constraints::*;
use crate::engine::Constraint;
use crate::error::Error;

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

impl Default for Registry {
    fn default() -> Registry {
        Registry::new()
    }
}

impl Registry {
    /// The built-in constraints.
    pub fn new() -> Registry {
        Registry(IndexMap::new())
            .with("all_different(xs...)", |a| Ok(AllDifferent::new(a.vars()?)))
            .with("table(xs, rows)", |a| Table::new(a.columns()?, a.rows()?))
            .with("cardinality(xs, values, counts)", |a| {
                let (xs, values, ()) = (a.vars()?, a.ints()?, a.alike()?);
                Cardinality::new(xs, values, a.vars()?)
            })
            .with("regular(xs, moves, start, accepting)", |a| {
                Regular::new(a.vars()?, &a.rows()?, a.int()?, &a.ints()?)
            })
            .with("runs(xs, lengths)", |a| Regular::runs(a.conditions()?, &a.ints()?))
            .with("lex_less(a, b)", |a| Lex::less(a.columns()?, a.columns()?))
            .with("lex_less_eq(a, b)", |a| Lex::less_or_equal(a.columns()?, a.columns()?))
            .with("inverse(f, g)", |a| Ok(Inverse::new(a.indexed_vars()?, a.indexed_vars()?)))
            .with("circuit(next)", |a| {
                a.indexed_vars().map(|(next, first)| Circuit::new(next, first))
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
        let construct: Box<Constructor> =
            Box::new(move |arguments| Ok(Arc::new(construct(arguments)?)));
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

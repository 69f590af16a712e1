//! The constraint types and functions that a model can call by name.

use super::absent::{empty_tasks, keep_apart};
use super::arguments::Arguments;
use super::arguments::Part::{self, Column, Indices, Items};
use super::cells;
use super::functions::FUNCTIONS;
use super::groups;
use super::lists;
use super::numbers;
use super::rounding;
use super::strings;
use crate::language::compile::compiler::{Action, Builtins, Call, Compiler, Signature};
use crate::language::compile::making::chance;
use crate::language::compile::value::Value;
use crate::report::{Diagnostic, Error};
use crate::solver::constraints::*;
use crate::solver::engine::{Constraint, Outside};
use crate::solver::model::Expr;

/// The constraint types and functions that a model can call by name.
pub struct Registry(pub(crate) Builtins);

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
    /// The built-in constraints and functions.
    pub fn new() -> Registry {
        let functions = [
            FUNCTIONS,
            cells::FUNCTIONS,
            lists::FUNCTIONS,
            strings::FUNCTIONS,
            groups::FUNCTIONS,
            rounding::FUNCTIONS,
            numbers::FUNCTIONS,
            chance::FUNCTIONS,
        ];
        let mut builtins = Builtins::default();
        for &(signature, function) in functions.into_iter().flatten() {
            builtins.add(signature, Action::Call(Box::new(function)));
        }
        builtins.add("given(grid, clues, blank?)", Action::Given);
        builtins.add("is_blank(item, cell?)", Action::IsBlank);
        Registry(builtins)
            .with("all_different(xs...)", |a| {
                a.prepare(keep_apart)?;
                alike(Ok(AllDifferent::new(a.vars()?)), a, &[(Items(0), FIRST)])
            })
            .with("all_different_except(xs, value)", |a| {
                alike(Ok(AllDifferentExcept::new(a.vars()?, a.var()?)), a, PAIRED)
            })
            .with("consecutive(xs...)", |a| Ok(Consecutive::new(a.vars()?)))
            .with("sum_between(xs, a, b, total)", |a| {
                Ok(Sandwich::new(a.vars()?, [a.int()?, a.int()?], a.var()?))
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
            .with("subcircuit(next)", |a| {
                let (next, first) = a.indexed_vars()?;
                alike(Ok(Subcircuit::new(next, first)), a, &[(Items(0), Indices(0))])
            })
            .with("connected(grid, edges?)", |a| match a.remaining() {
                1 => Connected::new(a.condition_grid()?),
                _ => Connected::graph(a.conditions()?, &a.edges_in(0)?),
            })
            .with("loop(edges, used)", |a| Loop::new(&a.edges()?, a.conditions()?))
            .with("tiling(cells, pieces, labels)", |a| {
                alike(Tiling::new(a.vars()?, &a.rows()?, &a.ints()?), a, &[(Items(0), Items(2))])
            })
            .with("forest(edges, used)", |a| Forest::new(&a.edges()?, a.conditions()?))
            .with("no_overlap(starts, lengths)", |a| {
                a.prepare(|compiler, call| empty_tasks(compiler, call, 2))?;
                NoOverlap::new(a.vars()?, a.vars()?)
            })
            .with("cumulative(starts, lengths, uses, capacity)", |a| {
                a.prepare(|compiler, call| empty_tasks(compiler, call, 3))?;
                Cumulative::new(a.vars()?, a.vars()?, a.vars()?, a.var()?)
            })
            .with("no_overlap_2d(xs, ys, widths, heights)", |a| {
                a.prepare(|compiler, call| empty_tasks(compiler, call, 4))?;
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
        self,
        signature: &str,
        construct: impl Fn(&mut Arguments<'_, '_>) -> Result<C, Error> + Send + Sync + 'static,
    ) -> Registry {
        let name = Signature::name_in(signature).to_string();
        self.reading(signature, move |arguments| {
            let constraint = Outside::wrapped(construct(arguments)?, Some(&name));
            arguments.holds(constraint)
        })
    }

    /// Adds a function, whose value is a number. The signature is as for [`with`](Self::with).
    ///
    /// ```
    /// use cpsolve::{Expr, Loader, Registry, Solver};
    ///
    /// let registry = Registry::new().with_function("bits(x)", |a| {
    ///     Ok(Expr::apply([a.var()?], |x| x[0].count_ones().into()))
    /// });
    /// let program = Loader::new().registry(registry).load_text("var x in 0..15; bits(x) + 1 = 3")?;
    /// assert_eq!(Solver::new(program.model()).count()?, 6);
    /// # Ok::<(), cpsolve::Error>(())
    /// ```
    pub fn with_function(
        self,
        signature: &str,
        construct: impl Fn(&mut Arguments<'_, '_>) -> Result<Expr, Error> + Send + Sync + 'static,
    ) -> Registry {
        self.reading(signature, move |arguments| {
            construct(arguments).and_then(|it| arguments.value(&it))
        })
    }

    fn reading(
        mut self,
        signature: &str,
        read: impl Fn(&mut Arguments<'_, '_>) -> Result<Value, Error> + Send + Sync + 'static,
    ) -> Registry {
        let text = signature.to_string();
        let function = move |compiler: &mut Compiler<'_>, call: Call| {
            let span = call.span;
            read(&mut Arguments::new(compiler, call)).map_err(|error| match error {
                Error::Source(report) => report.into_diagnostic(),
                other => Diagnostic::new(span, other.to_string())
                    .hint(format!("it is called as `{text}`")),
            })
        };
        self.0.add(signature, Action::Call(Box::new(function)));
        self
    }
}

//! Expressions as a Rust program writes them.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};
use std::sync::Arc;

use dashu_int::IBig;

use super::graph::{Condition, Graph};
use super::sum::Sum;
use crate::report::Error;
use crate::report::limits::with_stack;
use crate::solver::engine::{Atom, Var};
use crate::solver::model::problem::Model;

/// Adds a node to a graph.
type Recipe<T> = Arc<dyn Fn(&mut Graph) -> Result<T, Error> + Send + Sync>;

/// A whole number that depends on variables, such as `x + 2 * y`. Its arithmetic is exact.
///
/// ```
/// use cpsolve::{Model, Solver};
///
/// let mut model = Model::new();
/// let (x, y) = (model.var(0..=9), model.var(0..=9));
/// model.require((x + 2 * y).equals(12) & !(x - y).abs().at_most(1))?;
/// let area = model.define(x * y)?;
/// model.maximize(area);
/// let outcome = Solver::new(&model).solve()?;
/// assert_eq!(outcome.solution().unwrap().values(&[x, y]), [6, 3]);
/// # Ok::<(), cpsolve::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Expr(Vec<(IBig, Recipe<Sum>)>);

/// A statement about variables. Combine them with `&`, `|` and `!`.
#[derive(Clone)]
pub struct Formula(Recipe<Condition>);

impl Expr {
    fn node(recipe: impl Fn(&mut Graph) -> Result<Sum, Error> + Send + Sync + 'static) -> Expr {
        Expr(vec![(IBig::ONE, Arc::new(recipe))])
    }

    pub(crate) fn build(&self, graph: &mut Graph) -> Result<Sum, Error> {
        let terms = self.0.iter().map(|(a, recipe)| Ok(with_stack(|| recipe(graph))?.scaled(a)));
        Ok(Sum::total(terms.collect::<Result<Vec<_>, Error>>()?))
    }

    /// A Rust function of the arguments' values. It must give a result for any values between
    /// their bounds, and the same one each time.
    pub fn apply(
        arguments: impl IntoIterator<Item = impl Into<Expr>>,
        function: impl Fn(&[i64]) -> i64 + Send + Sync + 'static,
    ) -> Expr {
        let arguments: Vec<Expr> = arguments.into_iter().map(Into::into).collect();
        let function = Arc::new(function);
        Expr::node(move |graph| {
            let sums = arguments.iter().map(|it| it.build(graph)).collect::<Result<_, _>>()?;
            Ok(graph.apply(function.clone(), sums)?)
        })
    }

    /// The greater of the two.
    pub fn max(self, other: impl Into<Expr>) -> Expr {
        let other = other.into();
        Expr::node(move |graph| {
            let items = vec![self.build(graph)?, other.build(graph)?];
            Ok(graph.max(items))
        })
    }

    /// The lesser of the two.
    pub fn min(self, other: impl Into<Expr>) -> Expr {
        -(-self).max(-other.into())
    }

    /// The distance from 0.
    pub fn abs(self) -> Expr {
        self.clone().max(-self)
    }

    /// The statement `self = other`.
    pub fn equals(self, other: impl Into<Expr>) -> Formula {
        (self - other).compared(Graph::is_zero)
    }

    /// The statement `self != other`.
    pub fn differs(self, other: impl Into<Expr>) -> Formula {
        !self.equals(other)
    }

    /// The statement `self <= other`.
    pub fn at_most(self, other: impl Into<Expr>) -> Formula {
        (self - other).compared(Graph::at_most_zero)
    }

    /// The statement `self >= other`.
    pub fn at_least(self, other: impl Into<Expr>) -> Formula {
        other.into().at_most(self)
    }

    fn compared(self, test: fn(&mut Graph, Sum) -> Condition) -> Formula {
        Formula(Arc::new(move |graph| self.build(graph).map(|sum| test(graph, sum))))
    }
}

impl Model {
    /// Requires a statement to hold. It fails if a part of it would need a variable wider than 64
    /// bits, or belongs to another model.
    pub fn require(&mut self, formula: impl Into<Formula>) -> Result<(), Error> {
        self.lower(|graph| formula.into().0(graph).and_then(|it| Ok(graph.require(it)?)))
    }

    /// A helper that equals `expr`, for an objective or a constraint that takes variables.
    pub fn define(&mut self, expr: impl Into<Expr>) -> Result<Var, Error> {
        let x = self.lower(|graph| expr.into().build(graph).and_then(|it| Ok(graph.var(&it)?)))?;
        Ok(self.own(x))
    }

    fn lower<T>(&mut self, work: impl FnOnce(&mut Graph) -> T) -> T {
        let mut graph = Graph::new(std::mem::take(self));
        let result = work(&mut graph);
        *self = graph.model;
        result
    }
}

impl From<Var> for Expr {
    fn from(x: Var) -> Expr {
        Expr::node(move |graph| graph.model.accept(x).map(|()| Sum::of_view(x)))
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Var::constant(value).into()
    }
}

/// 1 if it holds, and 0 if not.
impl From<Formula> for Expr {
    fn from(formula: Formula) -> Expr {
        Expr::node(move |graph| formula.0(graph).map(|condition| graph.truth(condition)))
    }
}

impl From<Atom> for Formula {
    fn from(atom: Atom) -> Formula {
        Formula(Arc::new(move |graph| {
            graph.model.accept(atom.var()).map(|()| graph.condition_of(atom))
        }))
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Expr;
    fn add(mut self, other: T) -> Expr {
        self.0.extend(other.into().0);
        self
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Expr;
    fn sub(self, other: T) -> Expr {
        self + -other.into()
    }
}

impl<T: Into<Expr>> Mul<T> for Expr {
    type Output = Expr;
    fn mul(self, other: T) -> Expr {
        let other = other.into();
        Expr::node(move |graph| {
            let (a, b) = (self.build(graph)?, other.build(graph)?);
            Ok(graph.product(a, b))
        })
    }
}

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        Expr(self.0.into_iter().map(|(a, recipe)| (-a, recipe)).collect())
    }
}

impl<T: Into<Expr>> std::iter::Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Expr {
        terms.fold(Expr::default(), Add::add)
    }
}

/// The operators whose left side is not yet an expression. `x + 3` stays a [`Var`].
macro_rules! operators {
    ($($trait:ident $method:ident { $($left:ty, $right:ty);* })*) => {$($(
        impl $trait<$right> for $left {
            type Output = Expr;
            fn $method(self, other: $right) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    )*)*};
}

operators! {
    Add add { Var, Var; Var, Expr; i64, Var; i64, Expr }
    Sub sub { Var, Var; Var, Expr; i64, Var; i64, Expr }
    Mul mul { Var, Var; Var, Expr; i64, Var; i64, Expr; Var, i64 }
}

impl Not for Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        Formula(Arc::new(move |graph| Ok(!self.0(graph)?)))
    }
}

impl<T: Into<Formula>> BitAnd<T> for Formula {
    type Output = Formula;
    fn bitand(self, other: T) -> Formula {
        let other = other.into();
        Formula(Arc::new(move |graph| {
            let (a, b) = (with_stack(|| self.0(graph))?, other.0(graph)?);
            Ok(graph.both(a, b))
        }))
    }
}

impl<T: Into<Formula>> BitOr<T> for Formula {
    type Output = Formula;
    fn bitor(self, other: T) -> Formula {
        !(!self & !other.into())
    }
}

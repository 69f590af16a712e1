//! A sum in the form that its propagators take.

use std::ops::{Add, Div, Mul, Sub};

use dashu_int::IBig;

use crate::solver::engine::{Atom, Var};

/// An integer type to propagate in.
pub(super) trait Integer:
    Clone
    + Ord
    + Send
    + 'static
    + From<i64>
    + TryInto<i64>
    + TryFrom<IBig>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// Whether it is `i64`.
    const IS_WORD: bool = false;

    /// For a value known to lie within a variable's bounds.
    #[inline]
    fn to_value(self) -> i64 {
        self.try_into().ok().expect("a value between two bounds fits in 64 bits")
    }
}

impl Integer for i64 {
    const IS_WORD: bool = true;
}
impl Integer for i128 {}
impl Integer for IBig {}

/// Positive coefficients on distinct variables, a total, and the condition under which it counts.
#[derive(Clone)]
pub(super) struct Reduced<N> {
    pub terms: Vec<(N, Var)>,
    pub total: N,
    pub condition: Atom,
}

impl Reduced<IBig> {
    pub fn narrowed<N: Integer>(self) -> Reduced<N> {
        let narrow = |n: IBig| N::try_from(n).ok().expect("the caller checked the row's size");
        let terms = self.terms.into_iter().map(|(a, x)| (narrow(a), x)).collect();
        Reduced { terms, total: narrow(self.total), condition: self.condition }
    }
}

impl<N: Integer> Reduced<N> {
    pub fn vars(&self) -> Vec<Var> {
        self.terms.iter().map(|term| term.1).collect()
    }

    /// The row that is at most its total exactly when this one is at least its own.
    pub fn mirrored(&self) -> Reduced<N> {
        let terms = self.terms.iter().map(|(a, x)| (a.clone(), x.mirrored())).collect();
        let total = self
            .terms
            .iter()
            .fold(N::from(0) - self.total.clone(), |total, (a, _)| total - a.clone());
        Reduced { terms, total, condition: self.condition }
    }
}

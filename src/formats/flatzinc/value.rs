//! What an expression stands for, and how it is read as the argument of a constraint.

use std::rc::Rc;

use crate::solver::engine::{Atom, IntSet, Var};

#[derive(Clone)]
pub(super) enum FlatValue<'a> {
    /// A variable or a constant.
    Int(Var),
    Bool(Var),
    Set(IntSet),
    Array(Rc<[FlatValue<'a>]>),
    /// The annotation's name and arguments.
    Annotation(Rc<(&'a str, Vec<FlatValue<'a>>)>),
    /// A float, or the first of a set of them.
    Float(f64),
    Text,
}

/// A type of argument.
pub(super) trait Argument: Sized {
    fn describe() -> String;
    fn read(value: &FlatValue<'_>) -> Option<Self>;
}

macro_rules! argument {
    ($type:ty, $description:literal, $pattern:pat $(if $guard:expr)? => $result:expr) => {
        impl Argument for $type {
            fn describe() -> String {
                $description.into()
            }

            fn read(value: &FlatValue<'_>) -> Option<Self> {
                match value {
                    $pattern $(if $guard)? => Some($result),
                    _ => None,
                }
            }
        }
    };
}

argument!(Var, "var int", FlatValue::Int(x) | FlatValue::Bool(x) => *x);
argument!(i64, "int", FlatValue::Int(x) | FlatValue::Bool(x) if x.index() == 0 => x.offset);
argument!(Atom, "var bool", FlatValue::Bool(x) => x.at_least(1));
argument!(IntSet, "set of int", FlatValue::Set(set) => set.clone());

impl<T: Argument> Argument for Vec<T> {
    fn describe() -> String {
        format!("array of {}", T::describe())
    }

    fn read(value: &FlatValue<'_>) -> Option<Self> {
        let FlatValue::Array(items) = value else { return None };
        let mut read = Vec::with_capacity(items.len());
        items.iter().try_for_each(|item| T::read(item).map(|item| read.push(item)))?;
        Some(read)
    }
}

/// The argument at `place`, from 0.
pub(super) fn argument<T: Argument>(values: &[FlatValue<'_>], place: usize) -> Result<T, String> {
    let read = values.get(place).and_then(T::read);
    read.ok_or_else(|| format!("argument {} must be of type `{}`", place + 1, T::describe()))
}

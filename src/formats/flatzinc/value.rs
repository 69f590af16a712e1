//! What an expression stands for, and how it is read as the argument of a constraint.

use std::rc::Rc;

use crate::solver::engine::{Atom, IntSet, Var};

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// A variable or a constant.
    Int(Var),
    Bool(Var),
    Set(IntSet),
    Array(Rc<[Value<'a>]>),
    /// The annotation's name and arguments.
    Annotation(Rc<(&'a str, Vec<Value<'a>>)>),
    /// A float, or the first of a set of them.
    Float(f64),
    Text,
}

/// A type of argument.
pub(super) trait Argument: Sized {
    fn describe() -> String;
    fn read(value: &Value<'_>) -> Option<Self>;
}

macro_rules! argument {
    ($type:ty, $description:literal, $pattern:pat $(if $guard:expr)? => $result:expr) => {
        impl Argument for $type {
            fn describe() -> String {
                $description.into()
            }

            fn read(value: &Value<'_>) -> Option<Self> {
                match value {
                    $pattern $(if $guard)? => Some($result),
                    _ => None,
                }
            }
        }
    };
}

argument!(Var, "var int", Value::Int(x) | Value::Bool(x) => *x);
argument!(i64, "int", Value::Int(x) | Value::Bool(x) if x.index() == 0 => x.offset);
argument!(Atom, "var bool", Value::Bool(x) => x.at_least(1));
argument!(IntSet, "set of int", Value::Set(set) => set.clone());

impl<T: Argument> Argument for Vec<T> {
    fn describe() -> String {
        format!("array of {}", T::describe())
    }

    fn read(value: &Value<'_>) -> Option<Self> {
        let Value::Array(items) = value else { return None };
        let mut read = Vec::with_capacity(items.len());
        items.iter().try_for_each(|item| T::read(item).map(|item| read.push(item)))?;
        Some(read)
    }
}

/// The argument at `place`, from 0.
pub(super) fn argument<T: Argument>(values: &[Value<'_>], place: usize) -> Result<T, String> {
    let read = values.get(place).and_then(T::read);
    read.ok_or_else(|| format!("argument {} must be of type `{}`", place + 1, T::describe()))
}

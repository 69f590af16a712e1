//! Python functions as the functions and constraint types of a model.

use std::fmt;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::watch::Watch;
use crate::language::compile::{Arguments, Enum, Kind, Registry, Value};
use crate::report::Error;
use crate::solver::engine::{Assignment, Constraint, Var};
use crate::solver::model::Expr;

/// How to make a Python value of an argument, from the values of its variables.
enum Shape {
    Integer,
    Bool,
    Names(Vec<String>),
    List(Vec<Shape>),
}

impl Shape {
    fn of(value: &Value, enums: &[Enum]) -> Shape {
        match value {
            Value::List(list) => {
                Shape::List(list.items.iter().map(|it| Shape::of(it, enums)).collect())
            }
            Value::Set(set, kind) => {
                Shape::List(set.iter().map(|_| Shape::one(*kind, enums)).collect())
            }
            _ => Shape::one(value.kind(), enums),
        }
    }

    fn one(kind: Kind, enums: &[Enum]) -> Shape {
        match kind {
            Kind::Integer => Shape::Integer,
            Kind::Bool => Shape::Bool,
            Kind::Enum(index) => Shape::Names(enums[index as usize].values.clone()),
        }
    }

    fn fill<'py>(
        &self,
        py: Python<'py>,
        values: &mut impl Iterator<Item = i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut next = || values.next().expect("there is a variable for each item");
        match self {
            Shape::Integer => next().into_bound_py_any(py),
            Shape::Bool => (next() != 0).into_bound_py_any(py),
            // An undefined argument may be anything, and the result is then not used.
            Shape::Names(names) => {
                (&names[next().clamp(1, names.len() as i64) as usize - 1]).into_bound_py_any(py)
            }
            Shape::List(items) => {
                let items = items.iter().map(|item| item.fill(py, values));
                Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
        }
    }
}

struct Function {
    signature: String,
    callable: Py<PyAny>,
    watch: Arc<Watch>,
}

/// One call in a model.
struct Call {
    function: Arc<Function>,
    shapes: Vec<Shape>,
    vars: Vec<Var>,
}

impl Call {
    fn read(function: &Arc<Function>, arguments: &mut Arguments<'_, '_>) -> Result<Call, Error> {
        let (mut shapes, mut vars) = (Vec::new(), Vec::new());
        while let Some(value) = arguments.peek().cloned() {
            if value.is_list() {
                vars.extend(arguments.vars()?);
            } else {
                vars.push(arguments.var()?);
            }
            shapes.push(Shape::of(&value, arguments.enums()));
        }
        Ok(Call { function: function.clone(), shapes, vars })
    }

    /// `None` if there has been an exception.
    fn result<T>(
        &self,
        mut values: impl Iterator<Item = i64>,
        read: impl FnOnce(&Bound<'_, PyAny>, &str) -> PyResult<T>,
    ) -> Option<T> {
        let Function { signature, callable, watch } = &*self.function;
        watch.attached(|py| {
            py.check_signals()?;
            let arguments = self.shapes.iter().map(|shape| shape.fill(py, &mut values));
            let arguments = PyTuple::new(py, arguments.collect::<PyResult<Vec<_>>>()?)?;
            read(&callable.bind(py).call1(arguments)?, signature)
        })
    }
}

fn as_integer(result: &Bound<'_, PyAny>, signature: &str) -> PyResult<i64> {
    result.extract().map_err(|error: PyErr| {
        if error.is_instance_of::<PyOverflowError>(result.py()) {
            PyOverflowError::new_err(format!("`{signature}` returned a number past 64 bits"))
        } else {
            PyTypeError::new_err(format!("`{signature}` returned {result:?}, and not an int"))
        }
    })
}

fn as_truth(result: &Bound<'_, PyAny>, signature: &str) -> PyResult<bool> {
    if result.is_none() {
        let cause = format!("`{signature}` returned None; it must return whether it holds");
        return Err(PyTypeError::new_err(cause));
    }
    result.is_truthy()
}

impl Constraint for Call {
    fn scope(&self) -> Vec<Var> {
        self.vars.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.result(self.vars.iter().map(|&x| values.value(x)), as_truth).unwrap_or(false)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {:?}", self.function.signature, self.vars)
    }
}

pub(super) fn registry(
    functions: Vec<(String, Py<PyAny>)>,
    constraints: Vec<(String, Py<PyAny>)>,
    watch: &Arc<Watch>,
) -> Registry {
    let new =
        |(signature, callable)| Arc::new(Function { signature, callable, watch: watch.clone() });
    let mut registry = Registry::new();
    for function in functions.into_iter().map(new) {
        registry = registry.with_function(&function.signature.clone(), move |arguments| {
            let call = Call::read(&function, arguments)?;
            Ok(Expr::apply(call.vars.clone(), move |values| {
                call.result(values.iter().copied(), as_integer).unwrap_or(0)
            }))
        });
    }
    for function in constraints.into_iter().map(new) {
        let signature = function.signature.clone();
        registry = registry.with(&signature, move |arguments| Call::read(&function, arguments));
    }
    registry
}

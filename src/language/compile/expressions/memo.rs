//! Remembers the constant results of defs that took some working out.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::language::compile::value::Value;
use crate::language::syntax::tree::Def;

/// A call of fewer steps is as quick to work out again.
const LEAST_STEPS: u64 = 64;
/// How many items may be kept alive.
const MAX_ITEMS: usize = 2_000_000;

#[derive(PartialEq, Eq, Hash)]
enum Argument {
    Integer(i64),
    Cell([i64; 2]),
    String(Arc<str>),
    /// A def or a list, by its address.
    Shared(usize),
}

#[derive(Default)]
pub(crate) struct Memo {
    /// Each result comes with its arguments, so that no other list can take the address of one.
    results: FxHashMap<Vec<Argument>, (Value, Vec<Value>)>,
    items: usize,
}

fn key(def: &Rc<Def>, values: &[Value]) -> Option<Vec<Argument>> {
    let argument = |value: &Value| match value {
        Value::Integer(number) => number.try_into().ok().map(Argument::Integer),
        Value::Cell(cell) => Some(Argument::Cell(*cell)),
        Value::String(text) => Some(Argument::String(text.clone())),
        Value::List(list) => Some(Argument::Shared(Arc::as_ptr(list) as usize)),
        _ => None,
    };
    values.iter().map(argument).chain([Some(Argument::Shared(Rc::as_ptr(def) as usize))]).collect()
}

impl Memo {
    pub fn recall(&self, def: &Rc<Def>, values: &[Value]) -> Option<Value> {
        let key = def.is_remembered.get().then(|| key(def, values))??;
        Some(self.results.get(&key)?.0.clone())
    }

    /// The def must stand at the top level of its file, so that it sees the same names each time.
    pub fn offer(&mut self, def: &Rc<Def>, values: &[Value], result: &Value, steps: u64) {
        if steps >= LEAST_STEPS
            && self.items < MAX_ITEMS
            && result.is_constant()
            && let Some(key) = key(def, values)
        {
            def.is_remembered.set(true);
            self.items += values.iter().chain([result]).map(|it| it.extent().0).sum::<usize>();
            self.results.insert(key, (result.clone(), values.into()));
        }
    }
}

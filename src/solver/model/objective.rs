//! What makes one solution better than another.

use crate::report::Unit;
use crate::solver::engine::Var;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    pub value: Var,
    /// The view of `value` that is to be made small.
    pub cost: Var,
    /// These two are only for printing it.
    pub unit: Unit,
    pub is_of_wishes: bool,
}

impl Objective {
    pub fn least(value: Var) -> Objective {
        Objective { value, cost: value, unit: Unit::default(), is_of_wishes: false }
    }

    pub fn greatest(value: Var) -> Objective {
        Objective { cost: value.mirrored(), ..Objective::least(value) }
    }

    /// The value that has this cost. That of a value that is maximised is its complement.
    pub fn value_at(&self, cost: i64) -> i64 {
        if self.cost == self.value { cost } else { !cost }
    }
}

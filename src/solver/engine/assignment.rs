//! The values of a solution, or of a candidate for one.

use super::fence::trespass;
use super::var::{Atom, Var};

/// One value for every variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    pub(crate) plain: Vec<i64>,
    /// In place of `plain`, for a constraint from another crate: its scope alone, by index.
    pub(super) scoped: Vec<(usize, i64)>,
}

impl Assignment {
    pub(crate) const fn new(plain: Vec<i64>) -> Assignment {
        Assignment { plain, scoped: Vec::new() }
    }

    pub(super) fn scoped(scoped: Vec<(usize, i64)>) -> Assignment {
        Assignment { plain: Vec::new(), scoped }
    }

    /// The value of `x`.
    ///
    /// # Panics
    /// If `x` belongs to another, larger model.
    #[inline]
    pub fn value(&self, x: Var) -> i64 {
        x.apply(self.get(x.index()))
    }

    /// The values of `xs`, in order.
    pub fn values(&self, xs: &[Var]) -> Vec<i64> {
        xs.iter().map(|&x| self.value(x)).collect()
    }

    /// Whether `atom` holds.
    #[inline]
    pub fn satisfies(&self, atom: Atom) -> bool {
        atom.admits(self.get(atom.index()))
    }

    #[inline]
    fn get(&self, var: usize) -> i64 {
        self.plain.get(var).copied().unwrap_or_else(|| self.get_scoped(var))
    }

    #[cold]
    fn get_scoped(&self, var: usize) -> i64 {
        assert!(!self.scoped.is_empty(), "{:?} belongs to another model", Var::new(var));
        let place = self.scoped.binary_search_by_key(&var, |pair| pair.0);
        self.scoped[place.unwrap_or_else(|_| trespass(var))].1
    }
}

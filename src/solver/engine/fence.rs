//! Keeps the code of a constraint from another crate within its scope.
//!
//! Reading a variable has no way to fail, so a read outside the fence unwinds to [`Fence::guard`].
//! That notes the fault, and the run ends with it before any answer is given.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;

use super::var::Var;

/// What unwinds: the index of a variable that is not in the scope.
struct Trespass(usize);

#[cold]
pub(super) fn trespass(var: usize) -> ! {
    resume_unwind(Box::new(Trespass(var)))
}

pub(super) struct Fence {
    /// The indices of the scope, and of the constant variable, in ascending order.
    pub vars: Vec<usize>,
    /// The first thing that the constraint did wrong.
    pub fault: OnceLock<String>,
}

impl Fence {
    pub fn new(scope: &[Var]) -> Fence {
        let mut vars: Vec<usize> = scope.iter().map(|x| x.index()).chain([0]).collect();
        vars.sort_unstable();
        vars.dedup();
        Fence { vars, fault: OnceLock::new() }
    }

    /// What `code` returns, unless `method`, which it calls, leaves the scope.
    pub fn guard<T>(&self, method: &str, code: impl FnOnce() -> T) -> Option<T> {
        let var = match catch_unwind(AssertUnwindSafe(code)).map_err(|reason| reason.downcast()) {
            Ok(result) => return Some(result),
            Err(Ok::<Box<Trespass>, _>(trespass)) => Var::new(trespass.0),
            Err(Err(panic)) => resume_unwind(panic),
        };
        _ = self.fault.set(format!("its `{method}` uses {var:?}, which its `scope` leaves out"));
        None
    }
}

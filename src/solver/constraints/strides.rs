//! A bound that follows the best of several others can creep round a cycle through all of them at once,
//! as in `top = max(x, y)` with `x < top` and `y < top`. No one inequality shows that. So on a vast domain
//! such a bound moves only in strides, and the search has to choose among the others.

use crate::solver::engine::{Domains, Var};

/// Creeping across a narrower domain takes under a tenth of a second.
const VAST: u64 = 1 << 20;
/// A stride is at least this part of a domain.
const PARTS: u64 = 64;

fn width(x: Var, domains: &Domains) -> u64 {
    domains.max(x).abs_diff(domains.min(x))
}

pub(super) fn is_vast(x: Var, domains: &Domains) -> bool {
    width(x, domains) > VAST
}

/// Whether lowering the greatest value of `x` to `most` would be less than a stride.
pub(super) fn is_creeping(x: Var, most: i64, domains: &Domains) -> bool {
    is_vast(x, domains) && domains.max(x).abs_diff(most) < width(x, domains) / PARTS
}

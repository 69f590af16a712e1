//! A comparison needs only the sign of its sum. So a part that could leave 64 bits may stop at a *cap*,
//! past which it is too large whatever the other parts are, as in `2^a * 3^b = n` for a small `n`.
//!
//! Each function here gives a stand-in that equals its argument while that is within `-cap..=cap`, and is
//! otherwise beyond the cap on the same side. `None` means that there is none that fits.

use dashu_base::Abs;
use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Operation, Range};
use super::sum::{Sum, Term, bits};
use crate::report::limits::with_stack;
use crate::solver::tuning::Route;

fn size((low, high): Range) -> IBig {
    high.max(-low)
}

struct Saturation<'a> {
    graph: &'a mut Graph,
    /// By operation and cap, since one may be a part of many others.
    known: FxHashMap<(u32, IBig), Option<Sum>>,
}

impl Graph {
    /// A sum that has the same sign and, if that can be, no term that is too wide for a variable.
    #[inline]
    pub(super) fn with_same_sign(&mut self, sum: Sum) -> Sum {
        if self.widest <= self.model.tuning.widest_term {
            return sum;
        }
        let mut saturation = Saturation { graph: self, known: FxHashMap::default() };
        saturation.sum(&sum, &IBig::ZERO).unwrap_or(sum)
    }
}

impl Saturation<'_> {
    fn is_wide(&self, range: Range) -> bool {
        bits(&size(range)) > self.graph.model.tuning.widest_term
    }

    /// Its wide terms must not be able to cancel each other.
    fn sum(&mut self, sum: &Sum, cap: &IBig) -> Option<Sum> {
        let (mut rest, mut wide) = (Sum::constant(sum.constant.clone()), Vec::new());
        for (term, coefficient) in &sum.terms {
            match *term {
                Term::Operation(index) if self.is_wide(self.graph.term_range(*term)) => {
                    wide.push((index, coefficient))
                }
                _ => rest.terms.push((*term, coefficient.clone())),
            }
        }
        let range = |&(index, coefficient): &(u32, &IBig)| {
            self.graph.range(&Sum::of(Term::Operation(index)).scaled(coefficient))
        };
        let may_fall = wide.iter().map(range).any(|(low, _)| low < IBig::ZERO);
        let may_rise = wide.iter().map(range).any(|(_, high)| high > IBig::ZERO);
        if wide.len() > 1 && may_fall && may_rise {
            return None;
        }
        let reach = cap + size(self.graph.range(&rest));
        let mut parts = vec![rest];
        for (index, coefficient) in wide {
            let cap = &reach / coefficient.clone().abs();
            parts.push(self.operation(index, cap)?.scaled(coefficient));
        }
        Some(Sum::total(parts))
    }

    fn operation(&mut self, index: u32, cap: IBig) -> Option<Sum> {
        let key = (index, cap);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let cap = &key.1;
        let result = with_stack(|| match self.graph.operation_of(index).clone() {
            // A product with a bounded factor may reach twice the cap.
            _ if bits(cap) > 61 => None,
            Operation::Product(a, b) => self.product(&a, &b, cap),
            Operation::Element(at, items) => {
                let items = self.each_clamped(&items, cap)?;
                Some(self.graph.element(at, items))
            }
            Operation::Max(items) => {
                let items = self.each_clamped(&items, cap)?;
                Some(self.graph.max(items))
            }
            _ => None,
        });
        if result.is_some() {
            self.graph.model.tuning.take(Route::Saturation);
        }
        self.known.insert(key, result.clone());
        result
    }

    fn each_clamped(&mut self, items: &[Sum], cap: &IBig) -> Option<Vec<Sum>> {
        items.iter().map(|item| self.clamped(item, cap)).collect()
    }

    /// A stand-in that goes no more than 1 beyond the cap.
    fn clamped(&mut self, sum: &Sum, cap: &IBig) -> Option<Sum> {
        if let [(Term::Operation(index), coefficient)] = &sum.terms[..]
            && coefficient.is_one()
            && sum.constant.is_zero()
            && let Operation::Element(..) = self.graph.operation_of(*index)
        {
            return self.operation(*index, cap.clone());
        }
        let sum = self.sum(sum, cap)?;
        Some(self.within(sum, Sum::constant(cap + IBig::ONE)))
    }

    /// The nearest to `sum` that is within `-limit..=limit`.
    fn within(&mut self, sum: Sum, limit: Sum) -> Sum {
        let below = self.graph.max(vec![sum.negated(), limit.clone().negated()]).negated();
        self.graph.max(vec![below, limit.negated()])
    }

    fn product(&mut self, a: &Sum, b: &Sum, cap: &IBig) -> Option<Sum> {
        let (a, b) = (self.clamped(a, cap)?, self.clamped(b, cap)?);
        let largest = size(self.graph.range(&a)) * size(self.graph.range(&b));
        if !self.is_wide((IBig::ZERO, largest)) {
            return Some(self.graph.product(a, b));
        }
        // Once `a` is past `cap div |b|`, the product is past the cap.
        self.graph.model.tuning.take(Route::BoundedFactor);
        let divisor = self.graph.max(vec![b.clone(), b.clone().negated(), Sum::constant(1)]);
        let limit = self.graph.quotient(Sum::constant(cap.clone()), divisor).shifted(1);
        let a = self.within(a, limit);
        let is_natural = [&a, &b].iter().all(|factor| self.graph.range(factor).0 >= IBig::ZERO);
        let most = cap * 2 + IBig::ONE;
        let least = if is_natural { IBig::ZERO } else { -&most };
        Some(self.graph.operation(Operation::Product(a, b), (least, most)))
    }
}

//! Builds numeric nodes, folding whatever the ranges of their parts decide.

use dashu_base::Abs;
use dashu_int::IBig;

use super::graph::{Condition, Graph, Operation, Range, Test, TooWide};
use super::lower_numbers::narrow;
use super::sum::{Sum, Term, floor_div_mod};
use crate::solver::constraints::Mapping;
use crate::solver::engine::IntSet;

fn hull(values: impl IntoIterator<Item = IBig>) -> Range {
    let ranges = values.into_iter().map(|value| (value.clone(), value));
    ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

impl Graph {
    pub(super) fn term_range(&self, term: Term) -> Range {
        match term {
            Term::Var(var) => {
                let (min, max) = self.model.domains[var as usize].bounds().unwrap_or((0, 0));
                (min.into(), max.into())
            }
            Term::Operation(index) => self.operations[index as usize].0.clone(),
        }
    }

    /// Bounds that hold in every solution.
    pub fn range(&self, sum: &Sum) -> Range {
        let (mut low, mut high) = (sum.constant.clone(), sum.constant.clone());
        for (term, coefficient) in &sum.terms {
            let (min, max) = self.term_range(*term);
            if coefficient.is_one() {
                (low, high) = (low + min, high + max);
                continue;
            }
            let (least, most) = if *coefficient > IBig::ZERO { (min, max) } else { (max, min) };
            low += coefficient * least;
            high += coefficient * most;
        }
        (low, high)
    }

    /// 1 if the condition holds, and 0 if not.
    pub fn truth(&mut self, condition: Condition) -> Sum {
        if let Some(holds) = condition.as_constant() {
            return Sum::constant(u8::from(holds));
        } else if condition.is_negated() {
            return self.truth(!condition).negated().shifted(1);
        }
        // A two-valued sum is at most 0 exactly when it has its lower value.
        if let Test::AtMostZero(sum) = self.test_of(condition)
            && self.range(sum) == (IBig::ZERO, IBig::ONE)
        {
            return sum.clone().negated().shifted(1);
        }
        self.operation(Operation::Truth(condition), (IBig::ZERO, IBig::ONE))
    }

    pub fn product(&mut self, mut a: Sum, mut b: Sum) -> Sum {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => return b.scaled(factor),
            (_, Some(factor)) => return a.scaled(factor),
            _ => {}
        }
        let mut factor = IBig::ONE;
        for sum in [&mut a, &mut b].into_iter().filter(|sum| sum.constant.is_zero()) {
            factor *= sum.extract_factor();
        }
        let ((a_min, a_max), (b_min, b_max)) = (self.range(&a), self.range(&b));
        let mut range = hull([&a_min * &b_min, &a_min * &b_max, &a_max * &b_min, &a_max * &b_max]);
        if a == b {
            range.0 = IBig::ZERO.clamp(a_min, a_max).pow(2);
        }
        let (a, b) = if a <= b { (a, b) } else { (b, a) };
        self.operation(Operation::Product(a, b), range).scaled(&factor)
    }

    pub fn power(&mut self, base: &Sum, exponent: u64) -> Sum {
        if exponent == 0 {
            return Sum::constant(1);
        }
        let root = self.power(base, exponent / 2);
        let square = self.product(root.clone(), root);
        if exponent % 2 == 1 { self.product(square, base.clone()) } else { square }
    }

    /// The greatest of one or more items.
    pub fn max(&mut self, mut items: Vec<Sum>) -> Sum {
        items.sort();
        items.dedup();
        let ranges: Vec<Range> = items.iter().map(|item| self.range(item)).collect();
        let floor = (0..items.len()).max_by_key(|&at| &ranges[at].0).expect("there is an item");
        let (mut low, high) =
            (ranges[floor].0.clone(), hull(ranges.iter().map(|range| range.1.clone())).1);
        let matters = |(at, _): &(usize, Sum)| *at == floor || ranges[*at].1 > low;
        let mut items: Vec<Sum> =
            items.into_iter().enumerate().filter(matters).map(|(_, item)| item).collect();
        match &items[..] {
            [_] => return items.remove(0),
            [a, b] if *a == b.clone().negated() => low = low.max(IBig::ZERO),
            _ => {}
        }
        self.operation(Operation::Max(items), (low, high))
    }

    /// `divisor`, or 1 where that is 0.
    pub fn nonzero(&mut self, divisor: Sum) -> Sum {
        let is_zero = self.is_zero(divisor.clone());
        divisor.plus(self.truth(is_zero))
    }

    /// Floor division by a divisor that is never 0.
    pub fn quotient(&mut self, a: Sum, b: Sum) -> Sum {
        if b.is_one() {
            return a;
        }
        let ((a_min, a_max), (b_min, b_max)) = (self.range(&a), self.range(&b));
        let divisors = [b_min.clone(), b_max.clone(), IBig::ONE, IBig::NEG_ONE];
        let divisors = divisors.iter().filter(|d| !d.is_zero() && (&b_min..=&b_max).contains(d));
        let range =
            hull(divisors.flat_map(|d| [floor_div_mod(&a_min, d).0, floor_div_mod(&a_max, d).0]));
        self.operation(Operation::Quotient(a, b), range)
    }

    /// The remainder of [`quotient`](Self::quotient).
    pub fn remainder(&mut self, mut a: Sum, b: Sum) -> Sum {
        if let Some(divisor) = b.as_constant() {
            a.terms.iter_mut().for_each(|term| term.1 %= divisor);
            a.terms.retain(|term| !term.1.is_zero());
            a.constant = floor_div_mod(&a.constant, divisor).1;
            let (low, high) = self.range(&a);
            if [low, high].iter().all(|end| floor_div_mod(end, divisor).0.is_zero()) {
                return a;
            }
        }
        let ((a_min, a_max), (b_min, b_max)) = (self.range(&a), self.range(&b));
        let mut range = ((&b_min + IBig::ONE).min(IBig::ZERO), (b_max - IBig::ONE).max(IBig::ZERO));
        if a_min >= IBig::ZERO && b_min >= IBig::ZERO {
            range.1 = range.1.min(a_max.abs());
        }
        self.operation(Operation::Remainder(a, b), range)
    }

    /// A Rust function of some arguments. Its range is found by trying them all, if they are few.
    pub fn apply(&mut self, function: Mapping, arguments: Vec<Sum>) -> Result<Sum, TooWide> {
        let ranges = arguments.iter().map(|argument| narrow(self.range(argument), self.span));
        let ranges = ranges.collect::<Result<Vec<_>, _>>()?;
        let count = ranges.iter().map(IntSet::len).fold(1, u128::saturating_mul);
        let value = |mut number: u128| {
            let digit = |range: &IntSet| {
                let rank = number % range.len();
                number /= range.len();
                range.nth(rank)
            };
            function(&Vec::from_iter(ranges.iter().map(digit))).into()
        };
        let mut range = (i64::MIN.into(), i64::MAX.into());
        if count
            <= self
                .model
                .tuning
                .max_table_steps
                .saturating_sub(self.lowered.tabulated)
                .max(1)
                .into()
        {
            range = hull((0..count).map(value));
            self.lowered.tabulated += count as u64;
        }
        self.functions.push(function);
        Ok(self.operation(Operation::Apply(self.functions.len() - 1, arguments), range))
    }

    /// One of one or more items, by an index from 0. An index out of range gives the first.
    pub fn element(&mut self, index: Sum, mut items: Vec<Sum>) -> Sum {
        let is_binary = items.len() == 2 && self.range(&index) == (IBig::ZERO, IBig::ONE);
        if items.iter().all(|item| *item == items[0]) {
            return items.remove(0);
        } else if let Some(at) = index.as_constant() {
            return items
                .swap_remove(usize::try_from(at).ok().filter(|&at| at < items.len()).unwrap_or(0));
        } else if is_binary && items[0].terms == items[1].terms {
            let step = &items[1].constant - &items[0].constant;
            return items.remove(0).plus(index.scaled(&step));
        }
        let range = hull(items.iter().flat_map(|item| <[IBig; 2]>::from(self.range(item))));
        self.operation(Operation::Element(index, items), range)
    }
}

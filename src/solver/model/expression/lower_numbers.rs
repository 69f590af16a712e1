//! Gives sums and operations variables in the model, each defined by constraints that always have
//! exactly one solution.

use dashu_base::Abs;
use dashu_int::IBig;

use super::graph::{Graph, Operation, Range, TooWide};
use super::sum::{Sum, Term};
use crate::report::Span;
use crate::report::limits::with_stack;
use crate::solver::constraints::{Apply, Clause, Element, Linear, Maximum, Product};
use crate::solver::engine::{Atom, IntSet, Relation, Var};

pub(super) fn narrow((low, high): Range, span: Span) -> Result<IntSet, TooWide> {
    match (i64::try_from(&low), i64::try_from(&high)) {
        (Ok(low), Ok(high)) => Ok((low..=high).into()),
        _ => Err(TooWide {
            span,
            reach: if low.clone().abs() > high.clone().abs() { low } else { high },
        }),
    }
}

impl Graph {
    /// A variable that equals `sum`.
    pub fn var(&mut self, sum: &Sum) -> Result<Var, TooWide> {
        let domain = narrow(self.range(sum), self.span)?;
        if let Some(x) = self.view(sum)? {
            return Ok(x);
        }
        let x = self.model.result(domain);
        let definition =
            self.linear(&sum.clone().minus(Sum::of(Term::Var(x.index() as u32))), Relation::Equal)?;
        self.model.post(definition);
        self.lowered.sums.insert(sum.terms.clone(), (x, sum.constant.clone()));
        Ok(x)
    }

    /// `sum` as a view of a variable that it needs anyway, or that an earlier sum has.
    pub(super) fn view(&mut self, sum: &Sum) -> Result<Option<Var>, TooWide> {
        let (x, sign, known) = match &sum.terms[..] {
            [] => (Var::constant(0), 1, IBig::ZERO),
            [(term, a)] if a.clone().abs().is_one() => {
                (self.term_var(*term)?, if a.is_one() { 1 } else { -1 }, IBig::ZERO)
            }
            _ => match self.lowered.sums.get(&sum.terms) {
                Some((x, constant)) => (*x, 1, constant.clone()),
                None => match self.lowered.sums.get(&sum.clone().negated().terms) {
                    Some((x, constant)) => (*x, -1, -constant),
                    None => return Ok(None),
                },
            },
        };
        let (plain, inner_sign, inner_shift) = x.parts();
        let (sign, shift) =
            (sign * inner_sign, IBig::from(inner_shift) * sign + &sum.constant - known);
        let (min, max) = self.model.domains[plain.index()].bounds().unwrap_or((0, 0));
        let fits =
            [min, max].iter().all(|&end| i64::try_from(IBig::from(end) * sign + &shift).is_ok());
        // A constant may be anything. Other offsets leave room for `mirrored` and for negation.
        let shift = i64::try_from(shift)
            .ok()
            .filter(|shift| fits && (plain.index() == 0 || shift.unsigned_abs() < 1 << 62));
        Ok(shift.map(|shift| if sign == 1 { plain + shift } else { -plain + shift }))
    }

    /// `sum` compared with 0.
    pub(super) fn linear(&mut self, sum: &Sum, relation: Relation) -> Result<Linear, TooWide> {
        let terms = sum.terms.iter().map(|(term, a)| Ok((a.clone(), self.term_var(*term)?)));
        Ok(Linear::exact(terms.collect::<Result<Vec<_>, _>>()?, relation, -&sum.constant))
    }

    pub(super) fn term_var(&mut self, term: Term) -> Result<Var, TooWide> {
        let index = match term {
            Term::Var(var) => return Ok(Var::new(var as usize)),
            Term::Operation(index) => index,
        };
        if let Some(&x) = self.lowered.operations.get(&index) {
            return Ok(x);
        }
        let x = match self.operation_of(index) {
            Operation::Truth(condition) => {
                let atom = self.atom(*condition)?;
                self.indicator(atom)
            }
            _ => match self.tabulate_operation(index) {
                Some(x) => x,
                None => {
                    let (range, facts) = &self.operations[index as usize];
                    let x = self.model.result(narrow(range.clone(), facts.span)?);
                    self.define(index, x)?;
                    x
                }
            },
        };
        self.lowered.operations.insert(index, x);
        Ok(x)
    }

    /// A variable that is 1 when `atom` holds, and otherwise 0.
    fn indicator(&mut self, atom: Atom) -> Var {
        let x = atom.var();
        if self.model.domains[x.index()].bounds() == Some((0, 1))
            && atom.admits(0) != atom.admits(1)
        {
            return if atom.admits(1) { x } else { -x + 1 };
        }
        let flag = self.model.result(0..=1);
        self.model.post(Clause::new([!atom, flag.at_least(1)]));
        self.model.post(Clause::new([atom, flag.at_most(0)]));
        flag
    }

    pub(super) fn vars(&mut self, sums: &[Sum]) -> Result<Vec<Var>, TooWide> {
        sums.iter().map(|sum| self.var(sum)).collect()
    }

    /// Requires `result` to equal an operation.
    pub(super) fn define(&mut self, index: u32, result: Var) -> Result<(), TooWide> {
        let outer = std::mem::replace(&mut self.span, self.operations[index as usize].1.span);
        self.lowered.operations.insert(index, result);
        with_stack(|| self.require_result(self.operation_of(index).clone(), result))?;
        self.span = outer;
        Ok(())
    }

    /// The same for an operation that need not be a node.
    pub fn require_result(&mut self, operation: Operation, result: Var) -> Result<(), TooWide> {
        match operation {
            Operation::Truth(condition) => {
                self.restrict(result, (0..=1).into());
                self.equate(condition, result.at_least(1))?;
            }
            Operation::Product(a, b) => {
                let factors = [self.var(&a)?, self.var(&b)?];
                self.multiply(factors, result);
            }
            Operation::Max(items) => {
                let items = self.vars(&items)?;
                self.model.post(Maximum::new(items, result));
            }
            Operation::Quotient(a, b) => self.divide(a, b, Some(result), None)?,
            Operation::Remainder(a, b) => self.divide(a, b, None, Some(result))?,
            Operation::Element(at, items) => {
                let (at, items) = (self.index_within(&at, items.len())?, self.vars(&items)?);
                self.model.post(Element::new(at, items, result));
            }
            Operation::Apply(function, arguments) => {
                let arguments = self.vars(&arguments)?;
                self.model.post(Apply::new(self.functions[function].clone(), arguments, result));
            }
            Operation::Numeric(function, arguments) => {
                self.require_numeric(function, &arguments, result)?
            }
            Operation::Digit { sum, base, place } => {
                self.require_digit(sum, base, place, result)?
            }
        }
        Ok(())
    }

    /// With a factor that is fixed, or 0 or 1, a linear equation prunes more than bounds do.
    fn multiply(&mut self, [x, y]: [Var; 2], product: Var) {
        for (own, other) in [(x, y), (y, x)] {
            let times = |factor| Linear::new([(factor, other), (-1, product)], Relation::Equal, 0);
            match self.model.domain(own).bounds() {
                Some((low, high)) if low == high => return self.model.post(times(low)),
                Some((0, 1)) => {
                    self.model.post(times(1).only_if(own.at_least(1)));
                    break;
                }
                _ => {}
            }
        }
        self.model.post(Product::new(x, y, product));
    }

    /// A variable that equals `index` if that is below `length`, and otherwise 0.
    fn index_within(&mut self, index: &Sum, length: usize) -> Result<Var, TooWide> {
        let (x, last) = (self.var(index)?, length as i64 - 1);
        if self.model.domain(x).bounds().is_none_or(|(min, max)| min >= 0 && max <= last) {
            return Ok(x);
        }
        let safe = self.model.result(0..=last);
        for value in 1..=last {
            self.model.post(Clause::new([x.differs(value), safe.equals(value)]));
            self.model.post(Clause::new([x.equals(value), safe.differs(value)]));
        }
        Ok(safe)
    }

    /// Posts `a = b * quotient + remainder`, with a remainder between 0 and `b`.
    fn divide(
        &mut self,
        a: Sum,
        b: Sum,
        quotient: Option<Var>,
        remainder: Option<Var>,
    ) -> Result<(), TooWide> {
        let (a_range, b_range) = (self.range(&a), self.range(&b));
        let largest = a_range.0.clone().abs().max(a_range.1.clone().abs());
        let quotient = match quotient {
            Some(x) => x,
            None => {
                let reach =
                    &largest / b.as_constant().map_or(IBig::ONE, |b| b.clone().abs()) + IBig::ONE;
                let reach = reach.min(largest.max(i64::MAX.into()));
                self.model.result(narrow((-&reach, reach), self.span)?)
            }
        };
        let (low, high) =
            ((&b_range.0 + IBig::ONE).min(IBig::ZERO), (&b_range.1 - IBig::ONE).max(IBig::ZERO));
        let multiples = (&a_range.0 - &high, &a_range.1 - &low);
        let remainders = narrow((low, high), self.span)?;
        let remainder = remainder.unwrap_or_else(|| self.model.result(remainders.clone()));
        self.restrict(remainder, remainders);
        let multiple = match b.as_constant() {
            Some(b) => (b.clone(), quotient),
            None => {
                let (b, multiple) =
                    (self.var(&b)?, self.model.result(narrow(multiples, self.span)?));
                self.model.post(Product::new(b, quotient, multiple));
                for (sign, has_sign) in [(1, b.at_least(1)), (-1, b.at_most(0))] {
                    self.model.post(
                        Linear::new([(-sign, remainder)], Relation::AtMost, 0).only_if(has_sign),
                    );
                    self.model.post(
                        Linear::new([(sign, remainder), (-sign, b)], Relation::AtMost, -1)
                            .only_if(has_sign),
                    );
                }
                (IBig::ONE, multiple)
            }
        };
        let dividend = a
            .terms
            .iter()
            .map(|(term, a)| Ok((-a, self.term_var(*term)?)))
            .collect::<Result<Vec<_>, _>>()?;
        let terms = dividend.into_iter().chain([multiple, (IBig::ONE, remainder)]);
        self.model.post(Linear::exact(terms, Relation::Equal, a.constant));
        Ok(())
    }
}

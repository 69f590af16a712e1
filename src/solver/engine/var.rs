//! Variables, seen through an offset and a sign, and atoms, the simplest statements about them.
//!
//! Each variable `x` has two *sides*: `x` itself and its bitwise complement `!x`. Complementing
//! reverses the order of all of `i64` without overflow, so an upper bound is stored as a lower
//! bound on the other side and every operation is written once.

use std::fmt;
use std::ops::{Add, Neg, Not, Sub};

use super::int_set::IntSet;
use super::model_id::ModelId;

/// An integer variable, possibly negated and shifted.
///
/// `x + 3`, `x - 1`, `-x` and [`Var::constant`] are all `Var`s and cost the solver nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    pub(crate) side: u32,
    pub(crate) offset: i64,
    pub(crate) model_id: ModelId,
}

impl Var {
    /// Stands for a view whose offset overflowed. No model accepts it.
    pub(crate) const OVERFLOWED: Var = Var { side: u32::MAX, ..Var::constant(0) };

    /// A variable that has only this value.
    pub const fn constant(value: i64) -> Var {
        // Variable 0 of every model is fixed at 0.
        Var { side: 0, offset: value, model_id: ModelId::UNKNOWN }
    }

    pub(crate) const fn new(index: usize) -> Var {
        Var { side: 2 * index as u32, ..Var::constant(0) }
    }

    pub(crate) const fn index(self) -> usize {
        (self.side / 2) as usize
    }

    pub(crate) const fn is_flipped(self) -> bool {
        self.side & 1 == 1
    }

    /// The plain variable, its sign and a shift, with `self = sign * plain + shift`.
    pub fn parts(self) -> (Var, i64, i128) {
        let flip = i64::from(self.is_flipped());
        (Var::new(self.index()), 1 - 2 * flip, i128::from(self.offset) - i128::from(flip))
    }

    /// `-self - 1`: the same values in the opposite order. Unlike `-self`, it never overflows.
    pub fn mirrored(self) -> Var {
        match self.side {
            0 => Var::constant(!self.offset),
            side => self.with_offset(side ^ 1, self.offset.checked_neg()),
        }
    }

    /// This view's value when the plain variable has the value `plain`.
    #[inline]
    pub(crate) fn apply(self, plain: i64) -> i64 {
        (plain ^ -i64::from(self.is_flipped())).wrapping_add(self.offset)
    }

    /// The plain variable's value when this view has the value `value`, which must be in range.
    #[inline]
    pub(crate) fn invert(self, value: i64) -> i64 {
        value.wrapping_sub(self.offset) ^ -i64::from(self.is_flipped())
    }

    /// The plain variable's values for which this view is in `set`.
    pub(crate) fn preimage(self, set: &IntSet) -> IntSet {
        let (_, sign, shift) = self.parts();
        set.mapped(sign, -i128::from(sign) * shift)
    }

    /// The statement `self >= value`.
    #[inline]
    pub fn at_least(self, value: i64) -> Atom {
        match value.saturating_sub(self.offset) {
            i64::MIN => Atom::TRUE,
            i64::MAX if value.checked_sub(self.offset).is_none() => Atom::FALSE,
            value => Atom::bound(self.side, value),
        }
    }

    /// The statement `self <= value`.
    #[inline]
    pub fn at_most(self, value: i64) -> Atom {
        match value.saturating_sub(self.offset) {
            i64::MAX => Atom::TRUE,
            i64::MIN if value.checked_sub(self.offset).is_none() => Atom::FALSE,
            value => Atom::bound(self.side ^ 1, !value),
        }
    }

    /// The statement `self = value`.
    #[inline]
    pub fn equals(self, value: i64) -> Atom {
        match value.checked_sub(self.offset) {
            Some(_) => {
                Atom { side: self.side & !1, test: Comparison::Equal, value: self.invert(value) }
            }
            None => Atom::FALSE,
        }
    }

    /// The statement `self != value`.
    #[inline]
    pub fn differs(self, value: i64) -> Atom {
        !self.equals(value)
    }

    fn with_offset(self, side: u32, offset: Option<i64>) -> Var {
        match offset {
            Some(offset) if self != Var::OVERFLOWED => Var { side, offset, ..self },
            _ => Var::OVERFLOWED,
        }
    }
}

impl From<i64> for Var {
    fn from(value: i64) -> Var {
        Var::constant(value)
    }
}

impl Add<i64> for Var {
    type Output = Var;
    fn add(self, shift: i64) -> Var {
        self.with_offset(self.side, self.offset.checked_add(shift))
    }
}

impl Sub<i64> for Var {
    type Output = Var;
    fn sub(self, shift: i64) -> Var {
        self.with_offset(self.side, self.offset.checked_sub(shift))
    }
}

impl Neg for Var {
    type Output = Var;
    fn neg(self) -> Var {
        match self.side {
            0 => self.with_offset(0, self.offset.checked_neg()),
            side => self.with_offset(side ^ 1, 1i64.checked_sub(self.offset)),
        }
    }
}

impl fmt::Debug for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (plain, sign, shift) = self.parts();
        let sign = if sign < 0 { "-" } else { "" };
        match (plain.index(), shift) {
            (0, _) => write!(f, "{shift}"),
            (index, 0) => write!(f, "{sign}x{index}"),
            (index, _) => write!(f, "{sign}x{index}{shift:+}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Comparison {
    AtLeast,
    Equal,
    NotEqual,
}

/// A comparison of one variable with a constant: `x >= 3`, `x <= 3`, `x = 3` or `x != 3`.
///
/// Clauses and reasons are made of atoms. `!atom` is the opposite statement.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    /// Always the plain side for `Equal` and `NotEqual`.
    pub(crate) side: u32,
    pub(crate) test: Comparison,
    /// Never `i64::MIN` for `AtLeast`, so that negation cannot overflow.
    pub(crate) value: i64,
}

impl Atom {
    /// The atom that always holds.
    pub const TRUE: Atom = Atom::bound(0, 0);
    /// The atom that never holds.
    pub const FALSE: Atom = Atom::bound(1, 0);

    pub(crate) const fn bound(side: u32, value: i64) -> Atom {
        Atom { side, test: Comparison::AtLeast, value }
    }

    /// The variable that this atom is about, without offset or sign.
    pub fn var(self) -> Var {
        Var::new(self.index())
    }

    pub(crate) const fn index(self) -> usize {
        (self.side / 2) as usize
    }

    /// The same statement, with `x` in place of its variable.
    pub(crate) fn about(self, x: Var) -> Atom {
        match self.test {
            Comparison::AtLeast if self.side & 1 == 1 => x.at_most(!self.value),
            Comparison::AtLeast => x.at_least(self.value),
            Comparison::Equal => x.equals(self.value),
            Comparison::NotEqual => x.differs(self.value),
        }
    }

    /// Whether the atom, which is about the variable of `x`, holds when `x` has this value.
    pub fn about_value(self, x: Var, value: i64) -> bool {
        let (_, sign, shift) = x.parts();
        let plain = i128::from(sign) * (i128::from(value) - shift);
        self.admits(plain.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    pub(crate) fn is_equation(self) -> bool {
        self.test == Comparison::Equal
    }

    /// `Some(v)` if this atom says `x <= v`.
    pub fn upper_bound_of(self, x: Var) -> Option<i64> {
        let is_bound = self.test == Comparison::AtLeast && self.side == x.side ^ 1;
        is_bound.then(|| (!self.value).checked_add(x.offset))?
    }

    /// Whether the atom holds when its variable has this value.
    #[inline]
    pub(crate) fn admits(self, plain: i64) -> bool {
        match self.test {
            Comparison::AtLeast => plain ^ -i64::from(self.side & 1) >= self.value,
            Comparison::Equal => plain == self.value,
            Comparison::NotEqual => plain != self.value,
        }
    }

    /// The values of its variable for which the atom holds.
    pub(crate) fn values(self) -> IntSet {
        match self.test {
            Comparison::AtLeast if self.side & 1 == 1 => (i64::MIN..=!self.value).into(),
            Comparison::AtLeast => (self.value..=i64::MAX).into(),
            Comparison::Equal => [self.value].into(),
            Comparison::NotEqual => IntSet::from([self.value]).complement(),
        }
    }

    /// Whether `other` follows from this atom alone.
    #[inline]
    pub(crate) fn implies(self, other: Atom) -> bool {
        self.index() == other.index()
            && match (self.test, other.test) {
                (Comparison::Equal, _) => other.admits(self.value),
                (Comparison::AtLeast, Comparison::AtLeast) => {
                    self.side == other.side && self.value >= other.value
                }
                (Comparison::AtLeast, Comparison::NotEqual) => !self.admits(other.value),
                _ => self == other,
            }
    }

    /// The atom in ordinary notation, with `name` for its variable.
    pub(crate) fn describe(self, name: &str, value: impl Fn(i64) -> String) -> String {
        match self.test {
            Comparison::AtLeast if self.side & 1 == 1 => {
                format!("{name} <= {}", value(!self.value))
            }
            Comparison::AtLeast => format!("{name} >= {}", value(self.value)),
            Comparison::Equal => format!("{name} = {}", value(self.value)),
            Comparison::NotEqual => format!("{name} != {}", value(self.value)),
        }
    }
}

impl Not for Atom {
    type Output = Atom;
    #[inline]
    fn not(self) -> Atom {
        match self.test {
            Comparison::AtLeast => Atom::bound(self.side ^ 1, -self.value),
            Comparison::Equal => Atom { test: Comparison::NotEqual, ..self },
            Comparison::NotEqual => Atom { test: Comparison::Equal, ..self },
        }
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index() {
            0 => write!(f, "{}", self.admits(0)),
            _ => f.write_str(&self.describe(&format!("{:?}", self.var()), |v| v.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn atoms_of_views_agree_with_wide_arithmetic_at_the_ends_of_i64() {
        let edges = [i64::MIN, i64::MIN + 1, -2, -1, 0, 1, 2, i64::MAX - 1, i64::MAX];
        for offset in [-5, 0, 7] {
            for (view, sign) in [(Var::new(1) + offset, 1), (-Var::new(1) + offset, -1)] {
                for (plain, bound) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))) {
                    let (value, limit) = (sign * plain as i128 + offset as i128, bound as i128);
                    assert_eq!(view.at_least(bound).admits_or_constant(plain), value >= limit);
                    assert_eq!(view.at_most(bound).admits_or_constant(plain), value <= limit);
                    assert_eq!(view.equals(bound).admits_or_constant(plain), value == limit);
                    assert_eq!((!view.at_most(bound)).admits_or_constant(plain), value > limit);
                }
            }
        }
    }

    impl Atom {
        fn admits_or_constant(self, plain: i64) -> bool {
            self.admits(if self.index() == 0 { 0 } else { plain })
        }
    }
}

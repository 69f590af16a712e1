//! Exact decimals, as they are printed.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;

/// Every digit of a number, with no zeros at the end of its decimals. `None` if they never end.
pub(crate) fn decimal_text(number: &RBig) -> Option<String> {
    // A denominator has fewer factors 2 or 5 than it has bits.
    let places = number.denominator().bit_len();
    if UBig::from(10u8).pow(places) % number.denominator() != UBig::ZERO {
        return None;
    }
    let digits = format!("{:.places$}", number.in_expanded(10));
    Some(digits.trim_end_matches('0').trim_end_matches('.').into())
}

/// What 1 in a model's objective stands for: a hundredth, if the objective is a price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    /// It divides a power of ten.
    pub denominator: u64,
}

impl Default for Unit {
    fn default() -> Unit {
        Unit { denominator: 1 }
    }
}

impl Unit {
    /// `None` if its decimals would never end, as a third's do.
    pub fn new(denominator: u64) -> Option<Unit> {
        decimal_text(&RBig::from_parts(1.into(), denominator.into()))?;
        Some(Unit { denominator })
    }

    /// So many of it, as a decimal.
    pub fn text(self, count: i64) -> String {
        let value = RBig::from_parts(count.into(), self.denominator.into());
        decimal_text(&value).expect("the denominator divides a power of ten")
    }
}

//! A sum's reader. Its residue is the sum so far, until the comparison is decided.

use crate::solver::engine::{Atom, Reader, Reading, Relation};

/// The first word of a residue is the sum, or else one of these, which no sum reaches.
const HOLDS: i64 = i64::MAX;
const FAILS: i64 = i64::MIN;

#[derive(Clone, Copy)]
struct Turn {
    /// It is 0 for the condition.
    factor: i64,
    /// The sums so far from which the later turns can come to the total exactly, or to less.
    low: i64,
    high: i64,
}

/// There is a factor for each place but that of the condition, which is the last if there is one.
/// `None` if a partial sum could overflow.
pub(super) fn reader(
    (factors, relation, total): (&[i64], Relation, i64),
    condition: Atom,
    reading: &Reading,
) -> Option<Reader> {
    let (mut turns, mut size, [mut low, mut high]) = (Vec::new(), total.checked_abs()?, [total; 2]);
    for &place in reading.order().iter().rev() {
        let (factor, (min, max)) =
            (factors.get(place).copied().unwrap_or(0), reading.bounds(place));
        let (a, b) = (factor.checked_mul(min)?, factor.checked_mul(max)?);
        size = size
            .checked_add(a.checked_abs()?.max(b.checked_abs()?).max(factor.checked_abs()?))
            .filter(|&it| it < 1 << 61)?;
        turns.push(Turn { factor, low, high });
        (low, high) = (low - a.max(b), high - a.min(b));
    }
    turns.reverse();
    // From this turn on, the comparison is known to be required.
    let required = if condition == Atom::TRUE { 0 } else { reading.turn(factors.len()) };
    let bounds = turns.clone();
    let reader = Reader::new(1, move |turn, value, residue| {
        let (Turn { factor, low, high }, sum) = (turns[turn], residue[0] as i64);
        let sum = match sum.wrapping_add(factor * value) {
            _ if factor == 0 && !condition.about_value(condition.var(), value) => HOLDS,
            _ if sum == HOLDS || sum == FAILS => sum,
            sum => match relation {
                Relation::AtMost if sum <= low => HOLDS,
                Relation::NotEqual if sum < low || sum > high => HOLDS,
                Relation::NotEqual if low == high => FAILS,
                _ if sum < low || sum > high => FAILS,
                _ => sum,
            },
        };
        residue[0] = sum as u64;
        sum != FAILS || turn < required
    });
    Some(reader.within(move |turn, residue| {
        let (Turn { factor, low, high }, sum) = (bounds[turn], residue[0] as i64);
        if factor == 0 || turn < required || sum == HOLDS || relation == Relation::NotEqual {
            return i64::MIN..=i64::MAX;
        }
        // The term lies from `least` to `most`.
        let (least, most) =
            (if relation == Relation::Equal { low - sum } else { -i64::MAX }, high - sum);
        let (least, most) = if factor > 0 { (least, most) } else { (-most, -least) };
        -(-least).div_euclid(factor.abs())..=most.div_euclid(factor.abs())
    }))
}

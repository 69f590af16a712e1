//! A stretch of time, or one side of a rectangle.

use crate::solver::engine::{Assignment, Setup, Var};

/// A start and a length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub start: Var,
    pub length: Var,
}

impl Interval {
    pub fn zip(
        starts: Vec<Var>,
        lengths: Vec<Var>,
        names: [&str; 2],
    ) -> Result<Vec<Interval>, crate::report::Error> {
        crate::solver::constraints::lists::same_length(
            (names[0], starts.len()),
            (names[1], lengths.len()),
        )?;
        Ok(starts
            .into_iter()
            .zip(lengths)
            .map(|(start, length)| Interval { start, length })
            .collect())
    }

    pub fn vars(&self) -> [Var; 2] {
        [self.start, self.length]
    }

    pub fn occupied(&self, values: &Assignment) -> std::ops::Range<i128> {
        let start = i128::from(values.value(self.start));
        start..start + i128::from(values.value(self.length))
    }

    pub fn overlaps(&self, other: &Interval, values: &Assignment) -> bool {
        let (a, b) = (self.occupied(values), other.occupied(values));
        a.start.max(b.start) < a.end.min(b.end)
    }
}

/// Requires `sizes` to be at least 0, and says whether the propagators here can be used: they add
/// values without checking for overflow. If not, the constraint is enforced by its `holds`.
pub(super) fn prepare(
    setup: &mut Setup<'_>,
    scope: &[Var],
    sizes: impl IntoIterator<Item = Var>,
) -> bool {
    sizes.into_iter().for_each(|size| setup.clause([size.at_least(0)]));
    let domains = setup.domains();
    let largest =
        |&x: &Var| u128::from(domains.min(x).unsigned_abs().max(domains.max(x).unsigned_abs()));
    let fits = scope.iter().map(largest).sum::<u128>() < 1 << 61;
    if !fits {
        setup.filter_with_holds();
    }
    fits
}

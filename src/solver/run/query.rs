//! What a run is asked, and how it ended.

use dashu_int::UBig;

use crate::report::{Count, Unit};
use crate::solver::search::{Contribution, Shard, Statistics};

/// Which solutions a run reports, and whether it counts them all. With an objective, the solutions
/// are the optimal ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    pub(crate) most: u64,
    pub(crate) counts: bool,
    pub(crate) cap: Option<u64>,
}

impl Query {
    /// One solution.
    pub const ONE: Query = Query::first(1);
    /// Every solution.
    pub const ALL: Query = Query::first(u64::MAX);
    /// The number of solutions, and none of them.
    pub const COUNT: Query = Query::first(0).and_count();

    /// At most this many solutions.
    pub const fn first(most: u64) -> Query {
        Query { most, counts: false, cap: None }
    }

    /// The same solutions, and then the number of them all.
    pub const fn and_count(self) -> Query {
        Query { counts: true, ..self }
    }

    /// The same, but the count stops at `cap`. If there are that many solutions or more, it is
    /// `cap`, and the ending is [`Ending::Enough`].
    pub const fn and_count_up_to(self, cap: u64) -> Query {
        Query { counts: true, cap: Some(cap), ..self }
    }

    pub(super) fn is_capped(self, found: impl FnOnce() -> UBig) -> bool {
        self.cap.is_some_and(|cap| found() >= cap.into())
    }
}

/// Why a run is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Nothing is left to search.
    Complete,
    /// It has as many solutions as were asked for, or one within the gap that was.
    Enough,
    /// It has been stopped, or has not been run to its end. There may be more, or better,
    /// solutions.
    #[default]
    CutShort,
    /// A FlatZinc variable has no bounds, and the values that were searched did not settle it.
    Inconclusive,
}

/// What a run has found out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Why it is over.
    pub ending: Ending,
    /// How many solutions it has listed or counted.
    pub solutions: Count,
    /// The best value of the objective. If that has decimals, this and the bound are numerators
    /// over [`denominator`](Self::denominator).
    pub objective: Option<i64>,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
    pub(crate) unit: Unit,
    /// How much searching it took.
    pub statistics: Statistics,
    /// With a digest that all the shards of one search share, once they are complete.
    pub(crate) shard: Option<(Shard, String)>,
    pub(crate) workers: Vec<Contribution>,
}

impl Summary {
    /// What the objective and the bound are to be divided by. It is 1 unless they have decimals.
    pub fn denominator(&self) -> u64 {
        self.unit.denominator
    }

    /// The best value of the objective, as it is printed: `25` or `15.05`.
    pub fn objective_text(&self) -> Option<String> {
        self.objective.map(|best| self.unit.text(best))
    }

    /// Whether the best value of the objective is proved to be the optimum.
    pub fn is_optimal(&self) -> bool {
        self.objective.is_some() && self.objective == self.bound
    }

    /// How far the bound is from the best value, as a share of that value's size, or of 1 if it is 0.
    pub fn gap(&self) -> Option<f64> {
        let best = self.objective?;
        Some(best.abs_diff(self.bound?) as f64 / best.unsigned_abs().max(1) as f64)
    }
}

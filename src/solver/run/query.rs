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
    /// The best value of the objective, or of the first of several. If that has decimals, this and the bound are numerators
    /// over [`denominator`](Self::denominator).
    pub objective: Option<i64>,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
    /// The same for each objective, in order of priority.
    pub objectives: Vec<Score>,
    /// How much searching it took.
    pub statistics: Statistics,
    /// With a digest that all the shards of one search share, once they are complete.
    pub(crate) shard: Option<(Shard, String)>,
    pub(crate) workers: Vec<Contribution>,
}

/// How far a run has got with one objective.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// Its value in the best solution. This and the bound are numerators over
    /// [`denominator`](Self::denominator).
    pub value: Option<i64>,
    /// No solution that is as good by the earlier objectives has a better value than this.
    pub bound: Option<i64>,
    /// Whether it is the total weight of some broken wishes.
    pub is_of_wishes: bool,
    pub(crate) unit: Unit,
}

impl Score {
    /// What the value and the bound are to be divided by. It is 1 unless they have decimals.
    pub fn denominator(&self) -> u64 {
        self.unit.denominator
    }

    /// The value as it is printed: `25` or `15.05`.
    pub fn value_text(&self) -> Option<String> {
        Some(self.unit.text(self.value?))
    }

    /// The same for the bound.
    pub fn bound_text(&self) -> Option<String> {
        Some(self.unit.text(self.bound?))
    }

    /// Whether the value has reached the bound.
    pub fn is_optimal(&self) -> bool {
        self.value.is_some() && self.value == self.bound
    }

    /// How far the bound is from the value, as a share of that value's size, or of 1 if it is 0.
    pub fn gap(&self) -> Option<f64> {
        let best = self.value?;
        Some(best.abs_diff(self.bound?) as f64 / best.unsigned_abs().max(1) as f64)
    }
}

impl Summary {
    /// What the objective and the bound are to be divided by. It is 1 unless they have decimals.
    pub fn denominator(&self) -> u64 {
        self.objectives.first().map_or(1, Score::denominator)
    }

    /// The best value of the objective, as it is printed: `25` or `15.05`.
    pub fn objective_text(&self) -> Option<String> {
        self.objectives.first()?.value_text()
    }

    /// Whether the best solution is proved to be optimal, by every objective.
    pub fn is_optimal(&self) -> bool {
        self.objective.is_some() && self.objectives.iter().all(Score::is_optimal)
    }

    /// The [gap](Score::gap) of the first objective that is not proved optimal, or else 0.
    pub fn gap(&self) -> Option<f64> {
        let open = self.objectives.iter().find(|score| !score.is_optimal());
        open.or(self.objectives.first())?.gap()
    }
}

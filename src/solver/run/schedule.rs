//! Who gets the next work, and why.
//!
//! Work is dealt out in rounds. Before each, every worker makes the same [`Report`], and gets a
//! share of the round in proportion to the greatest of three claims:
//!
//! 1. **It is near its end.** The *favourite* is the worker that expects to need the least work, and
//!    claims 1. One that expects to need twice as much claims a sixteenth. This is "shortest
//!    expected remaining time first", smoothed so that near ties share a round.
//! 2. **It is new, or has just found a better solution.** It then claims 2. That falls to 1/2
//!    when it has been idle for as long as its *patience*, and to 1/8 at three times as long.
//!    Plain searches have no patience, and go by their estimates alone.
//! 3. **The floor**, if it searches the whole tree, since any estimate may be wrong. The searches
//!    that are not the favourite divide it between them.
//!
//! An estimate that is too low grows as its worker works, so it corrects itself.
//!
//! The numbers were chosen on hard variant sudokus, and on the benchmarks of `docs/benchmarks.md`.

/// The floor in a search for one solution, a few or an optimum, where estimates are guesses.
const SEARCHING_FLOOR: f64 = 1.0 / 10.0;
/// The floor in a listing or a count, where most come from samples.
const ENUMERATING_FLOOR: f64 = 1.0 / 100.0;
/// About an hour's work. If no estimate is lower, none of them says much, and all claim 1.
const HOPELESS: f64 = 1e12;

pub(super) struct Report {
    /// Whether it is a complete search, which visits each solution.
    pub is_search: bool,
    /// The work that it has done, and its own estimate of what it has left. That is infinite if it
    /// cannot tell, or cannot finish.
    pub work: f64,
    pub remaining: f64,
    /// Its work since it last found a better solution, and how much of that would be no surprise.
    pub idle: f64,
    pub patience: f64,
    /// How far its own bound is from the best solution. `None` if it has proved none.
    pub gap: Option<f64>,
    /// In a listing or a count: the solutions that it has been through, and how many it expects in all.
    pub solutions: f64,
    pub expected_solutions: f64,
}

/// The part of the next round that each worker gets. They add up to 1.
pub(super) fn shares(reports: &[Report], enumerates: bool) -> Vec<f64> {
    let expected = expected_work(reports);
    let least = expected.iter().copied().fold(f64::INFINITY, f64::min);
    let other_searches = reports.iter().filter(|report| report.is_search).count().max(2) - 1;
    let floor =
        if enumerates { ENUMERATING_FLOOR } else { SEARCHING_FLOOR } / other_searches as f64;
    let mut claims = Vec::new();
    for (report, expected) in reports.iter().zip(expected) {
        let nearness = if least < HOPELESS {
            (least / expected).powi(4)
        } else if report.is_search || expected.is_finite() {
            1.0
        } else {
            0.0
        };
        let freshness = 2.0 * (report.patience / (report.patience + report.idle + 1.0)).powi(2);
        let floor = if report.is_search { floor } else { f64::MIN_POSITIVE };
        claims.push(nearness.max(freshness).max(floor));
    }
    let total: f64 = claims.iter().sum();
    claims.iter().map(|claim| claim / total).collect()
}

/// Each worker's own estimate, corrected by what the others have seen.
pub(super) fn expected_work(reports: &[Report]) -> Vec<f64> {
    let gaps = reports.iter().filter(|it| it.is_search).filter_map(|it| it.gap);
    let widest_gap = gaps.fold(1.0, f64::max);
    let solutions = reports.iter().map(|it| it.expected_solutions).fold(0.0, f64::max);
    let expected = |report: &Report| {
        let mut work = report.remaining;
        if let Some(gap) = report.gap {
            // With a better bound than the others, it has less to prove.
            work *= (gap / widest_gap).min(1.0);
        }
        if report.is_search {
            // It must visit all the solutions that anyone expects, at its own pace.
            work =
                work.max((solutions - report.solutions) * report.work / (report.solutions + 1.0));
        }
        debug_assert!(!work.is_nan());
        work.max(1.0)
    };
    reports.iter().map(expected).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEARCH: Report = Report {
        is_search: true,
        work: 1e6,
        remaining: 1e7,
        idle: 1e6,
        patience: 0.0,
        gap: None,
        solutions: 0.0,
        expected_solutions: 0.0,
    };

    /// The second worker's share, over the first's.
    fn ratio(first: Report, second: Report) -> f64 {
        let shares = shares(&[first, second], false);
        (shares[1] / shares[0] * 1e4).round() / 1e4
    }

    #[test]
    fn shares_follow_the_three_claims() {
        let heuristic = || Report { is_search: false, remaining: f64::INFINITY, ..SEARCH };
        assert_eq!(ratio(SEARCH, SEARCH), 1.0);
        assert_eq!(ratio(SEARCH, Report { remaining: 1.25e7, ..SEARCH }), 0.4096);
        assert_eq!(ratio(SEARCH, Report { remaining: f64::INFINITY, ..SEARCH }), 0.1);
        assert_eq!(ratio(SEARCH, heuristic()), 0.0);
        assert_eq!(ratio(SEARCH, Report { patience: 1e6, idle: 0.0, ..heuristic() }), 2.0);
        assert_eq!(ratio(SEARCH, Report { patience: 1e6, idle: 3e6, ..heuristic() }), 0.125);
        assert_eq!(
            ratio(Report { gap: Some(50.0), ..SEARCH }, Report { gap: Some(5.0), ..SEARCH }),
            10.0
        );
        assert_eq!(
            ratio(SEARCH, Report { solutions: 99.0, expected_solutions: 1e3, ..SEARCH }),
            10.0
        );
        let hopeless = |remaining| Report { remaining, ..SEARCH };
        assert_eq!(ratio(hopeless(1e15), hopeless(1e30)), 1.0);
    }
}

//! Bounds consistency (after López-Ortiz, Quimper, Tromp and van Beek, 2003): an interval that
//! holds as many variables as values (a Hall interval) is closed to all the others.
//!
//! Taking the variables by their upper bounds, each gets the least free value from its lower bound
//! on. A run of taken values that reaches the current upper bound is a Hall interval. This raises
//! lower bounds; a second copy, on the mirrored variables, does the upper ones.

use crate::solver::engine::{
    Conflict, Domains, Priority, Propagator, Setup, Status, Var, Wake, Why,
};

struct HallIntervals {
    xs: Vec<Var>,
    /// Maximal runs of taken values, and maximal Hall intervals, both ascending.
    runs: Vec<(i64, i64)>,
    halls: Vec<(i64, i64)>,
}

pub(super) fn post(xs: &[Var], setup: &mut Setup<'_>) {
    for views in [xs.to_vec(), xs.iter().map(|x| x.mirrored()).collect()] {
        setup.add(
            HallIntervals { xs: views, runs: Vec::new(), halls: Vec::new() },
            Wake::Bounds,
            xs,
        );
    }
}

/// Cites those of `xs` that lie within an interval.
fn cite_within(why: &mut Why<'_>, xs: &[Var], (start, end): (i64, i64)) {
    for &x in xs {
        if why.min(x) >= start && why.max(x) <= end {
            why.all([x.at_least(start), x.at_most(end)]);
        }
    }
}

impl Propagator for HallIntervals {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let HallIntervals { xs, runs, halls } = self;
        domains.spend(4 * xs.len());
        xs.sort_by_key(|&x| domains.max(x));
        runs.clear();
        halls.clear();
        for (index, &x) in xs.iter().enumerate() {
            let (min, max) = (domains.min(x), domains.max(x));
            let mut at = runs.partition_point(|run| run.1 < min);
            match runs.get(at).filter(|run| run.0 <= min) {
                Some(run) if run.1 >= max => {
                    let interval = (run.0, max);
                    return Err(domains.fail(|why| cite_within(why, &xs[..=index], interval)));
                }
                Some(_) => runs[at].1 += 1,
                None if at > 0 && runs[at - 1].1 + 1 == min => {
                    at -= 1;
                    runs[at].1 = min;
                }
                None => runs.insert(at, (min, min)),
            }
            if runs.get(at + 1).is_some_and(|next| next.0 - 1 == runs[at].1) {
                runs[at].1 = runs.remove(at + 1).1;
            }
            let hall = halls.get(halls.partition_point(|hall| hall.1 < min));
            if let Some(&(start, end)) = hall.filter(|hall| hall.0 <= min) {
                domains.set_min(x, end + 1, |why| {
                    cite_within(why, &xs[..index], (start, end));
                    why.add(x.at_least(start));
                })?;
            }
            if runs[at].1 == max {
                halls.truncate(halls.partition_point(|hall| hall.0 < runs[at].0));
                halls.push(runs[at]);
            }
        }
        Ok(Status::Again)
    }

    fn priority(&self) -> Priority {
        Priority::Optional
    }
}

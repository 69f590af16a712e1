//! Tasks that share a resource, by time-tabling.
//!
//! A task surely runs from its latest start to its earliest end. Those parts add up to a profile,
//! which bounds the capacity, and pushes each task off the stretches where it would not fit.

use std::cell::OnceCell;

use super::interval::{Interval, prepare};
use crate::report::Error;
use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Priority, Propagator, Setup, Status, Structure, Var,
    Wake, Why,
};

/// At no time do the running tasks use more than the capacity, which is at least 0.
#[derive(Clone, Debug)]
pub struct Cumulative {
    pub(super) tasks: Vec<(Interval, Var)>,
    pub(super) capacity: Var,
}

impl Cumulative {
    /// The lists must all be as long.
    pub fn new(
        starts: Vec<Var>,
        lengths: Vec<Var>,
        uses: Vec<Var>,
        capacity: Var,
    ) -> Result<Cumulative, Error> {
        crate::solver::constraints::lists::same_length(
            ("the starts", starts.len()),
            ("the uses", uses.len()),
        )?;
        let times = Interval::zip(starts, lengths, ["the starts", "the lengths"])?;
        Ok(Cumulative { tasks: times.into_iter().zip(uses).collect(), capacity })
    }

    fn sizes(&self) -> impl Iterator<Item = Var> + '_ {
        self.tasks.iter().flat_map(|(time, used)| [time.length, *used]).chain([self.capacity])
    }

    /// Cites some of `tasks` that run throughout `from..to` and use `needed` in all.
    fn cite_load(
        &self,
        why: &mut Why<'_>,
        (from, to): (i64, i64),
        mut needed: i64,
        tasks: &[usize],
    ) {
        for (Interval { start, length }, used) in tasks.iter().map(|&at| self.tasks[at]) {
            let (least, amount) = (why.min(length), why.min(used).min(needed));
            if amount > 0 && why.max(start) <= from && why.min(start) + least >= to {
                why.all([
                    start.at_most(from),
                    start.at_least(to - least),
                    length.at_least(least),
                    used.at_least(amount),
                ]);
                needed -= amount;
            }
        }
    }
}

impl Constraint for Cumulative {
    fn scope(&self) -> Vec<Var> {
        self.tasks.iter().map(|task| task.0.start).chain(self.sizes()).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let changes = self.tasks.iter().flat_map(|(time, used)| {
            let (time, used) = (time.occupied(values), i128::from(values.value(*used)));
            [(time.start, used), (time.end, -used)]
        });
        // At equal times, what is released comes first.
        let mut changes: Vec<(i128, i128)> = changes.collect();
        changes.sort_unstable();
        let mut load = 0;
        self.sizes().all(|size| values.value(size) >= 0)
            && changes.iter().all(|change| {
                load += change.1;
                load <= values.value(self.capacity).into()
            })
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if prepare(setup, &self.scope(), self.sizes()) {
            setup.add(
                TimeTable {
                    resource: self.clone(),
                    sure: Vec::new(),
                    changes: Vec::new(),
                    profile: Vec::new(),
                    running: Vec::new(),
                },
                Wake::Bounds,
                &self.scope(),
            );
        }
    }

    fn structure(&self) -> Structure<'_> {
        let tasks = self.tasks.iter().map(|&(time, used)| [time.start, time.length, used]);
        Structure::Schedule(tasks.collect(), self.capacity)
    }
}

struct TimeTable {
    resource: Cumulative,
    /// The stretch in which each task surely runs.
    sure: Vec<(i64, i64)>,
    changes: Vec<(i64, i64)>,
    /// Stretches of time, in order, each with its load.
    profile: Vec<(i64, i64, i64)>,
    /// For each stretch, the tasks that surely run in it, once a reason has needed them.
    running: Vec<OnceCell<Vec<usize>>>,
}

impl TimeTable {
    fn build_profile(&mut self, domains: &Domains) {
        let TimeTable { resource, sure, changes, profile, running } = self;
        sure.clear();
        changes.clear();
        profile.clear();
        for &(Interval { start, length }, used) in &resource.tasks {
            let (from, to, used) =
                (domains.max(start), domains.min(start) + domains.min(length), domains.min(used));
            sure.push(if used > 0 { (from, to) } else { (from, from) });
            if from < to && used > 0 {
                changes.extend([(from, used), (to, -used)]);
            }
        }
        changes.sort_unstable();
        let mut load = 0;
        for pair in changes.windows(2) {
            load += pair[0].1;
            profile.extend(
                (load > 0 && pair[0].0 < pair[1].0).then_some((pair[0].0, pair[1].0, load)),
            );
        }
        running.clear();
        running.resize(profile.len(), OnceCell::new());
    }

    fn running(&self, stretch: usize) -> &[usize] {
        let (from, to, _) = self.profile[stretch];
        let covers = |&at: &usize| self.sure[at].0 <= from && to <= self.sure[at].1;
        self.running[stretch].get_or_init(|| (0..self.sure.len()).filter(covers).collect())
    }

    fn push(&self, domains: &mut Domains, at: usize) -> Result<(), Conflict> {
        let (resource, (Interval { start, length }, used)) =
            (&self.resource, self.resource.tasks[at]);
        let (least, amount, most) =
            (domains.min(length), domains.min(used), domains.max(resource.capacity));
        let limit = resource.capacity.at_most(most);
        if least == 0 {
            return if amount > most {
                domains.set_max(length, 0, |why| why.all([used.at_least(most + 1), limit]))
            } else {
                Ok(())
            };
        }
        domains.set_max(used, most, |why| why.all([length.at_least(1), limit]))?;
        let (own_from, own_to) = self.sure[at];
        let blocks = |&(from, to, load): &(i64, i64, i64)| {
            load + amount > most && !(own_from <= from && to <= own_to)
        };
        let cite = |why: &mut Why<'_>, stretch: usize, times: (i64, i64), position| {
            resource.cite_load(why, times, most - amount + 1, self.running(stretch));
            why.all([position, length.at_least(least), used.at_least(amount), limit]);
        };
        // Only the stretches that the task meets at its earliest or its latest matter.
        let first = self.profile.partition_point(|stretch| stretch.1 <= domains.min(start));
        for (number, stretch @ &(from, to, _)) in (first..).zip(&self.profile[first..]) {
            let met = (domains.min(start) + least - 1).min(to - 1);
            domains.spend(1);
            if from > met {
                break;
            } else if blocks(stretch) {
                domains.spend(20);
                domains.set_min(start, to, |why| {
                    cite(why, number, (met, to), start.at_least(met + 1 - least))
                })?;
            }
        }
        let end = self.profile.partition_point(|stretch| stretch.0 < domains.max(start) + least);
        for (number, stretch @ &(from, to, _)) in self.profile[..end].iter().enumerate().rev() {
            let met = domains.max(start).max(from);
            domains.spend(1);
            if met >= to {
                break;
            } else if blocks(stretch) {
                domains.spend(20);
                domains.set_max(start, from - least, |why| {
                    cite(why, number, (from, met + 1), start.at_most(met))
                })?;
            }
        }
        Ok(())
    }
}

impl Propagator for TimeTable {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        self.build_profile(domains);
        domains.spend(4 * self.changes.len());
        let resource = &self.resource;
        if let Some((number, &(from, to, load))) =
            self.profile.iter().enumerate().max_by_key(|it| it.1.2)
        {
            let (middle, load) =
                (from + (to - from) / 2, load.min(domains.max(resource.capacity) + 1));
            domains.set_min(resource.capacity, load, |why| {
                resource.cite_load(why, (middle, middle + 1), load, self.running(number))
            })?;
        }
        for at in 0..resource.tasks.len() {
            if !resource.tasks[at]
                .0
                .vars()
                .iter()
                .chain([&resource.tasks[at].1])
                .all(|&x| domains.is_fixed(x))
            {
                domains.spend(8);
                self.push(domains, at)?;
            }
        }
        Ok(Status::Again)
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let count = case.size(0..=2);
        let [starts, lengths, uses] =
            [0..=3, -1..=2, -1..=2].map(|range| case.vars(count..=count, range));
        Cumulative::new(starts, lengths, uses, case.var(-1..=3)).unwrap()
    });
    crate::solver::testkit::check(|case| {
        let [lengths, uses] =
            [(); 2].map(|()| case.ints(4..=4, 0..=3).into_iter().map(Var::constant).collect());
        Cumulative::new(case.vars(4..=4, 0..=5), lengths, uses, case.var(2..=4)).unwrap()
    });
}

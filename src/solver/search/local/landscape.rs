//! How far an assignment is from a solution, kept up to date as single variables change.

use std::sync::Arc;

use crate::solver::engine::{Assignment, Constraint, Domains, Relation, Structure, Var};
use crate::solver::model::Model;

/// The most values that all the all-different constraints may span together.
const MAX_BUCKETS: usize = 1 << 24;

/// The variables of an all-different that have one value.
#[derive(Clone, Copy, Default)]
pub(super) struct Bucket {
    pub count: u32,
    /// The XOR of their positions, which is the position itself if there is only one.
    pub positions: u32,
}

pub(super) enum Gauge {
    /// `excess` is the sum less the total, and `unit` the cost of being out by one.
    Sum {
        terms: Vec<(i64, Var)>,
        relation: Relation,
        excess: i64,
        unit: f64,
    },
    Distinct {
        xs: Vec<Var>,
        least: i64,
        buckets: Vec<Bucket>,
        clashes: u32,
    },
    Opaque {
        constraint: Arc<dyn Constraint>,
        scope: Vec<Var>,
        holds: bool,
    },
}

impl Gauge {
    #[inline]
    pub fn cost(&self) -> f64 {
        match *self {
            Gauge::Sum { relation: Relation::Equal, excess, unit, .. } => {
                excess.abs() as f64 * unit
            }
            Gauge::Sum { relation: Relation::AtMost, excess, unit, .. } => {
                excess.max(0) as f64 * unit
            }
            Gauge::Sum { excess, .. } => f64::from(excess == 0),
            Gauge::Distinct { clashes, .. } => clashes.into(),
            Gauge::Opaque { holds, .. } => f64::from(!holds),
        }
    }

    /// Measures a constraint, and lists its variables. `None` if its numbers are too large.
    fn new(
        constraint: &Arc<dyn Constraint>,
        domains: &Domains,
        values: &Assignment,
    ) -> Option<(Gauge, Vec<Var>)> {
        Some(match constraint.structure() {
            Structure::Linear(terms, relation, total) => {
                let size = |&(a, x): &(i64, Var)| {
                    a.unsigned_abs() as f64
                        * (domains.min(x) as f64).abs().max((domains.max(x) as f64).abs()).max(1.0)
                };
                if terms.iter().map(size).sum::<f64>() + (total as f64).abs() > 1e18 {
                    return None;
                }
                let excess = terms.iter().map(|&(a, x)| a * values.value(x)).sum::<i64>() - total;
                let unit =
                    1.0 / terms.iter().map(|term| term.0.abs().max(1)).min().unwrap_or(1) as f64;
                let scope = terms.iter().map(|term| term.1).collect();
                (Gauge::Sum { terms, relation, excess, unit }, scope)
            }
            Structure::AllDifferent(xs) if !xs.is_empty() => {
                let least = xs.iter().map(|&x| domains.min(x)).min()?;
                let span = xs
                    .iter()
                    .map(|&x| domains.max(x).abs_diff(least))
                    .max()
                    .filter(|&span| span < MAX_BUCKETS as u64)?;
                let mut buckets = vec![Bucket::default(); span as usize + 1];
                let mut clashes = 0;
                for (position, &x) in (0..).zip(xs) {
                    let bucket = &mut buckets[(values.value(x) - least) as usize];
                    clashes += u32::from(bucket.count > 0);
                    *bucket =
                        Bucket { count: bucket.count + 1, positions: bucket.positions ^ position };
                }
                (Gauge::Distinct { xs: xs.to_vec(), least, buckets, clashes }, xs.to_vec())
            }
            _ => {
                let (scope, holds) = (constraint.scope(), constraint.holds(values));
                (
                    Gauge::Opaque { constraint: constraint.clone(), scope: scope.clone(), holds },
                    scope,
                )
            }
        })
    }
}

pub(super) struct Landscape {
    pub values: Assignment,
    pub gauges: Vec<Gauge>,
    /// For each variable, the gauges that it is in and its position in each.
    pub uses: Vec<Vec<(u32, u32)>>,
    /// The gauges whose cost is not zero, as of the last `commit`.
    pub violated: indexmap::IndexSet<u32, rustc_hash::FxBuildHasher>,
    pub work: u64,
}

impl Landscape {
    pub fn new(model: &Model, domains: &Domains, values: Assignment) -> Option<Landscape> {
        let (mut gauges, mut uses, mut buckets) =
            (Vec::new(), vec![Vec::new(); values.plain.len()], 0);
        for (index, constraint) in (0..).zip(&model.constraints) {
            let (gauge, scope) = Gauge::new(constraint, domains, &values)?;
            if let Gauge::Distinct { buckets: more, .. } = &gauge {
                buckets = Some(buckets + more.len()).filter(|&buckets| buckets <= MAX_BUCKETS)?;
            }
            (0..).zip(scope).for_each(|(position, x)| uses[x.index()].push((index, position)));
            gauges.push(gauge);
        }
        let violated = (0..)
            .zip(&gauges)
            .filter(|(_, gauge)| gauge.cost() > 0.0)
            .map(|(index, _)| index)
            .collect();
        Some(Landscape { values, gauges, uses, violated, work: 0 })
    }

    /// Changes a variable, and returns the change in the total cost.
    #[inline]
    pub fn set(&mut self, var: usize, new: i64) -> f64 {
        let old = std::mem::replace(&mut self.values.plain[var], new);
        let mut change = 0.0;
        for &(index, position) in &self.uses[var] {
            let gauge = &mut self.gauges[index as usize];
            change -= gauge.cost();
            match gauge {
                Gauge::Sum { terms, excess, .. } => {
                    let (a, x) = terms[position as usize];
                    *excess += a * (x.apply(new) - x.apply(old));
                }
                Gauge::Distinct { xs, least, buckets, clashes } => {
                    let x = xs[position as usize];
                    let left = &mut buckets[(x.apply(old) - *least) as usize];
                    *left = Bucket { count: left.count - 1, positions: left.positions ^ position };
                    *clashes -= u32::from(left.count > 0);
                    let joined = &mut buckets[(x.apply(new) - *least) as usize];
                    *clashes += u32::from(joined.count > 0);
                    *joined =
                        Bucket { count: joined.count + 1, positions: joined.positions ^ position };
                }
                Gauge::Opaque { constraint, scope, holds } => {
                    *holds = constraint.holds(&self.values);
                    self.work += 4 * scope.len() as u64;
                }
            }
            change += gauge.cost();
        }
        self.work += 2 * self.uses[var].len() as u64;
        change
    }

    /// Brings `violated` up to date after a variable has changed for good.
    pub fn commit(&mut self, var: usize) {
        for &(index, _) in &self.uses[var] {
            if self.gauges[index as usize].cost() > 0.0 {
                self.violated.insert(index)
            } else {
                self.violated.swap_remove(&index)
            };
        }
        self.work += 4 * self.uses[var].len() as u64;
    }
}

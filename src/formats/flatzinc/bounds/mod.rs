//! Ranges for the variables that were declared as plain `var int`.
//!
//! A bound is *derived* if it leaves the output variables and the objective all the values that
//! they could take. Any other is *invented*, and may cut off solutions, so a search that exhausts
//! it has proved nothing.
//!
//! Bounds are derived by propagation in `intervals`, then by shaving (Martin and Shmoys, 1996): the
//! values past a bound go if assuming them fails, or if `dominance` shows that they add nothing.

mod dominance;
mod facts;
mod intervals;

use dominance::Freedom;
use facts::Facts;
use intervals::{Floors, Intervals};

use super::draft::{Draft, Item, Link};
use crate::solver::engine::Var;

/// How far an invented bound lies beyond zero, or beyond the derived bound on the other side.
const REACH: i128 = 1 << 31;
/// The loosest bound that shaving looks for.
const FAR: i128 = 1 << 62;
/// How many terms shaving may visit, which takes a fraction of a second.
const BUDGET: usize = 20_000_000;

#[derive(Default)]
pub(crate) struct Unbounded {
    /// The variables that have an invented bound, with the floors that they were given.
    invented: Vec<(usize, [i128; 2])>,
    cost: Option<Var>,
    /// Kept only if a bound is invented.
    known: Option<(Facts, Knowledge)>,
}

#[derive(Clone)]
struct Knowledge {
    intervals: Intervals,
    freedoms: Vec<Freedom>,
}

impl Unbounded {
    /// Gives each unbounded variable of the draft its range.
    pub(super) fn bound(draft: &mut Draft) -> Unbounded {
        let mut this = Unbounded { cost: draft.objective.map(|goal| goal.cost), ..Self::default() };
        let vars = std::mem::take(&mut draft.unbounded);
        if vars.is_empty() {
            return this;
        }
        let mut known = Knowledge::declared(draft, &vars);
        // Most variables are defined by a rule, and then the rest of the model need not be read.
        let mut facts = Facts::new(draft, |x| vars.binary_search(&x.index()).is_ok());
        known.intervals.propagate_all(&facts);
        if vars.iter().any(|&var| known.intervals.floors(var).contains(&None)) {
            facts = Facts::new(draft, |_| true);
            known.intervals.propagate_all(&facts);
            known.shave(&facts, &vars);
        }
        if known.intervals.has_failed() {
            draft.items.push(Item::AnyOf(Vec::new(), Link::ALWAYS));
            vars.iter().for_each(|&var| draft.domains[var] = [0].into());
            return this;
        }
        for var in vars {
            let floors = known.intervals.floors(var);
            let given = [0, 1].map(|side| {
                let beyond = -floors[1 - side].unwrap_or(0).max(0) - REACH;
                floors[side].unwrap_or(beyond).clamp((-i64::MAX).into(), i64::MAX.into())
            });
            if !is_within(floors, given) {
                this.invented.push((var, given));
            }
            draft.restrict(Var::new(var), &(given[0] as i64..=-given[1] as i64).into());
        }
        this.known = (!this.invented.is_empty()).then_some((facts, known));
        this
    }

    /// Whether the search covers every solution or, given the best value of the objective, every
    /// better one.
    pub fn covers_all(&self, best: Option<i64>) -> bool {
        let Some((facts, known)) = &self.known else { return true };
        let (Some(cost), Some(best)) = (self.cost, best) else { return false };
        let mut known = known.clone();
        let (plain, sign, _) = cost.parts();
        known.intervals.require(facts, -sign, plain, 1 - i128::from(sign) * i128::from(best));
        known.shave(facts, &Vec::from_iter(self.invented.iter().map(|invented| invented.0)));
        known.intervals.has_failed()
            || (self.invented.iter())
                .all(|&(var, given)| is_within(known.intervals.floors(var), given))
    }
}

fn is_within(floors: Floors, given: [i128; 2]) -> bool {
    floors[0] >= Some(given[0]) && floors[1] >= Some(given[1])
}

impl Knowledge {
    fn declared(draft: &Draft, unbounded: &[usize]) -> Knowledge {
        let ends = |var: usize| {
            let (low, high) = draft.domains[var].bounds().unwrap_or_default();
            let is_known = |&end: &i64| end != -i64::MAX || unbounded.binary_search(&var).is_err();
            [low, -high].map(|end| Some(end).filter(is_known).map(i128::from))
        };
        let floors: Vec<Floors> = (0..draft.domains.len()).map(ends).collect();
        let mut freedoms: Vec<Freedom> = (floors.iter().zip(&draft.domains))
            .map(|(floors, domain)| match floors {
                _ if domain.ranges().len() > 1 => Freedom::Pinned,
                [None, None] => Freedom::AnyInteger,
                [Some(0), Some(-1)] => Freedom::AnyTruth,
                _ => Freedom::WithinBounds,
            })
            .collect();
        let shown = draft.outputs.iter().flat_map(|output| &output.vars).copied();
        for x in shown.chain(draft.objective.map(|goal| goal.cost)) {
            freedoms[x.index()] = Freedom::Pinned;
        }
        Knowledge { intervals: Intervals::new(floors), freedoms }
    }

    /// Looks for the bounds that `vars` lack, until no more are found or the budget is spent.
    fn shave(&mut self, facts: &Facts, vars: &[usize]) {
        let limit = self.intervals.work + BUDGET;
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for (&var, side) in vars.iter().flat_map(|var| [(var, 0), (var, 1)]) {
                if self.intervals.has_failed() || self.intervals.work > limit {
                    return;
                } else if self.intervals.floors(var)[side].is_none() {
                    has_gained |= self.shave_side(facts, var, side);
                }
            }
        }
    }

    /// Bisects for the highest floor that one side of `var` can have, and says whether there is
    /// one.
    fn shave_side(&mut self, facts: &Facts, var: usize, side: usize) -> bool {
        let (x, direction) = (Var::new(var), [1, -1][side]);
        let ceiling = self.intervals.floors(var)[1 - side].map_or(FAR, |floor| FAR.min(-floor));
        let (intervals, freedoms) = (&mut self.intervals, &self.freedoms);
        // If the floor is allowed, whether that is by dominance.
        let mut probe = |floor: i128| {
            intervals.suppose(facts, -direction, x, 1 - floor, |below| {
                if below.has_failed() {
                    Some(false)
                } else {
                    (floor <= 0 && dominance::is_idle(facts, below, freedoms, var)).then_some(true)
                }
            })
        };
        let (mut floor, mut refused) = (-FAR, ceiling + 1);
        let Some(mut is_by_dominance) = probe(floor).filter(|_| floor < refused) else {
            return false;
        };
        while refused - floor > 1 {
            let middle = floor.midpoint(refused);
            match probe(middle) {
                Some(how) => (floor, is_by_dominance) = (middle, how),
                None => refused = middle,
            }
        }
        if is_by_dominance {
            self.freedoms[var] = Freedom::WithinBounds;
        }
        self.intervals.require(facts, direction, x, floor);
        true
    }
}

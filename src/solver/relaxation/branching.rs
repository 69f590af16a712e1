//! Chooses a column with a fractional value to branch on: by reliability branching (Achterberg, Koch
//! and Martin, 2005) to prove, and by rounding the surest to dive for a solution.

use super::programme::Programme;
use super::row::is_fractional;
use crate::solver::engine::Atom;
use crate::solver::tuning::{Route, Tuning};

/// A pseudo-cost is trusted after this many observations.
const RELIABLE: f64 = 4.0;
/// How many columns in a row may be probed without beating the best, and with how many pivots.
const LOOKAHEAD: usize = 6;
const PIVOTS: usize = 12;

/// How much the objective has risen for each unit that a column was pushed, and how often.
#[derive(Clone, Copy, Default)]
struct PseudoCost {
    total: f64,
    count: f64,
}

/// A column, and whether it is pushed up, and how far.
type Push = (usize, bool, f64);

pub(super) struct Branching {
    /// By column, down and up. The last are over all the columns.
    costs: Vec<[PseudoCost; 2]>,
    /// The latest branch, and the objective before it.
    pending: Option<(Push, f64)>,
    /// The simplex's steps that went into probing.
    probing: usize,
    tuning: &'static Tuning,
}

fn push(column: usize, value: f64, is_up: bool) -> Push {
    (column, is_up, if is_up { value.ceil() - value } else { value - value.floor() })
}

impl Branching {
    pub fn new(columns: usize, tuning: &'static Tuning) -> Branching {
        Branching {
            costs: vec![Default::default(); columns + 1],
            pending: None,
            probing: 0,
            tuning,
        }
    }

    fn observe(&mut self, (column, is_up, distance): Push, gain: f64) {
        for at in [column, self.costs.len() - 1].into_iter().filter(|_| gain.is_finite()) {
            let cost = &mut self.costs[at][usize::from(is_up)];
            (cost.total, cost.count) =
                (cost.total + gain.max(0.0) / distance.max(0.01), cost.count + 1.0);
        }
    }

    /// Takes note of the objective after the latest branch, if the search is still there.
    pub fn conclude(&mut self, objective: f64) {
        if let Some((push, before)) = self.pending.take() {
            self.observe(push, objective - before);
        }
    }

    fn estimate(&self, (column, is_up, distance): Push) -> f64 {
        let [own, all] =
            [column, self.costs.len() - 1].map(|at| self.costs[at][usize::from(is_up)]);
        let cost = if own.count > 0.0 { own } else { all };
        distance * (cost.total + 1e-3) / cost.count.max(1.0)
    }

    fn candidates(programme: &Programme) -> Vec<(usize, f64)> {
        let basic = programme.simplex.basis().iter().map(|&at| at as usize);
        let own = basic.filter(|&at| programme.columns.get(at).is_some_and(Option::is_some));
        let is_inside = |&(at, value): &(usize, f64)| {
            is_fractional(value)
                && (programme.bounds[at][0]..programme.bounds[at][1])
                    .contains(&(value.floor() as i64))
        };
        own.map(|at| (at, programme.values()[at])).filter(is_inside).collect()
    }

    pub fn is_whole(programme: &Programme) -> bool {
        Branching::candidates(programme).is_empty()
    }

    fn take(&mut self, programme: &Programme, column: usize, is_up: bool) -> Option<Atom> {
        let value = programme.values()[column];
        self.pending = Some((push(column, value, is_up), programme.simplex.objective()));
        let atom = programme.columns[column]?.at_most(value.floor() as i64);
        Some(if is_up { !atom } else { atom })
    }

    /// Rounds the column that is nearest to `target`, or with none the one that is most nearly 1.
    pub fn dive(
        &mut self,
        programme: &Programme,
        target: impl Fn(usize) -> Option<f64>,
    ) -> Option<Atom> {
        let distance = |(column, value): (usize, f64)| {
            let is_flag = programme.root[column] == [0, 1];
            let goal = target(column).unwrap_or(if is_flag { 1.0 } else { value.round() });
            ((goal - value).abs() + f64::from(!is_flag), column, goal > value)
        };
        let options = Branching::candidates(programme).into_iter().map(distance);
        let (_, column, is_up) = options.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.take(programme, column, is_up)
    }

    /// The column whose two branches raise the objective most, and the branch that raises it less.
    pub fn split(&mut self, programme: &mut Programme, cutoff: f64) -> Option<Atom> {
        let gap = cutoff - programme.simplex.objective();
        let score =
            |gains: [f64; 2]| gains.iter().map(|gain| gain.clamp(1e-4, 1e30)).product::<f64>();
        let candidates = Branching::candidates(programme);
        let mean =
            candidates.iter().map(|it| programme.weights[it.0].abs() as f64 + 1e-9).sum::<f64>()
                / candidates.len() as f64;
        let estimated = |(column, value): (usize, f64)| {
            // Until more is known, a column that costs much is taken to matter much.
            let is_new = self.costs[column].iter().any(|cost| cost.count == 0.0);
            let scale =
                if is_new { (programme.weights[column].abs() as f64 / mean).max(1.0) } else { 1.0 };
            (
                column,
                value,
                [false, true].map(|is_up| scale * self.estimate(push(column, value, is_up))),
            )
        };
        let mut options = Vec::from_iter(candidates.into_iter().map(estimated));
        options.sort_by(|a, b| score(b.2).total_cmp(&score(a.2)));
        let (mut best, mut misses) = ((0.0, options.first()?.0, true), 0);
        for (column, value, mut gains) in options {
            let is_known = self.costs[column].iter().all(|cost| cost.count >= RELIABLE);
            if !is_known && 4 * self.probing < programme.simplex.steps() + self.tuning.turn as usize
            {
                self.tuning.take(Route::StrongBranching);
                let ([low, high], before) = (programme.bounds[column], programme.simplex.steps());
                let branches = [[low as f64, value.floor()], [value.ceil(), high as f64]];
                gains =
                    branches.map(|bounds| programme.simplex.probe(column, bounds, PIVOTS, cutoff));
                self.probing += programme.simplex.steps() - before;
                (0..2).for_each(|side| self.observe(push(column, value, side == 1), gains[side]));
                // A branch that fails at once gives its opposite for free.
                if let Some(side) = gains.iter().position(|&gain| gain >= gap) {
                    return self.take(programme, column, side == 1);
                }
            }
            misses += 1;
            if score(gains) > best.0 {
                (best, misses) = ((score(gains), column, gains[1] <= gains[0]), 0);
            } else if misses >= LOOKAHEAD {
                break;
            }
        }
        self.take(programme, best.1, best.2)
    }
}

//! Finds the least cost. Each solution sets a ceiling for the next.
//!
//! Usually the ceiling is one below the best. While improvements come cheaply it drops by doubling
//! strides, at most half way to the proven lower bound, so that a wide objective does not creep.

use super::method::Step;
use super::portfolio::Portfolio;
use crate::engine::{Assignment, Var};

/// An improvement that takes less work than this, or a small part of all so far, is cheap.
const CHEAP: u64 = 200_000;
/// How many cheap improvements in a row start the strides.
const STREAK: u32 = 6;

/// What one method has been told.
#[derive(Clone, Copy, Default)]
struct Aim {
    /// The best cost at the time, and the ceiling.
    told: Option<(i64, i64)>,
    stride: u64,
    streak: u32,
    /// Its work at the time.
    since: u64,
}

pub(super) struct Optimiser {
    cost: Var,
    pub best: Option<Assignment>,
    /// No solution costs less.
    lower: i64,
    aims: Vec<Aim>,
}

impl Optimiser {
    pub fn new(cost: Var, lower: i64) -> Optimiser {
        Optimiser { cost, best: None, lower, aims: Vec::new() }
    }

    /// `Solution` is an improvement, and `Exhausted` the proof that `best` is optimal.
    pub fn step(&mut self, portfolio: &mut Portfolio<'_>) -> Step {
        let (index, length) = (portfolio.current, portfolio.model.domains.len());
        self.aims.resize(self.aims.len().max(index + 1), Aim::default());
        let aim = &mut self.aims[index];
        let method = portfolio.method();
        let patience = CHEAP + aim.since / 4;
        if let Some(best) = &self.best {
            let cost = best.value(self.cost);
            if cost <= self.lower {
                return Step::Exhausted;
            }
            if aim.stride > 1 && method.work() - aim.since > 8 * patience {
                (aim.stride, aim.told) = (aim.stride / 16, None);
            }
            if aim.told.is_none_or(|(known, _)| known != cost) {
                aim.stride = aim.stride.min(cost.abs_diff(self.lower) / 2).max(1);
                let ceiling = cost.wrapping_sub_unsigned(aim.stride);
                (aim.told, aim.since) = (Some((cost, ceiling)), method.work());
                method.aim(best, ceiling);
            }
        }
        let step = portfolio.step();
        match (step, aim.told) {
            (Step::Solution, told) => {
                let best = self.best.get_or_insert_with(|| Assignment { plain: vec![0; length] });
                portfolio.method().read(best);
                let is_cheap = portfolio.method().work() - aim.since <= patience;
                let gain = told.map_or(0, |(known, _)| known.abs_diff(best.value(self.cost)));
                aim.streak = if is_cheap || aim.stride > 1 { aim.streak + 1 } else { 0 };
                aim.stride = if aim.streak >= STREAK { gain.saturating_mul(2) } else { 1 };
            }
            (Step::Exhausted, Some((_, ceiling))) => {
                (self.lower, aim.told) = (self.lower.max(ceiling + 1), None);
                aim.stride /= 2;
                return Step::Paused;
            }
            _ => {}
        }
        step
    }
}

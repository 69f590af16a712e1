//! A sweep or an exact cover that has taken a job over from search.

use std::sync::{Arc, Mutex};

use super::context::Context;
use super::portfolio::Portfolio;
use crate::solver::count::Walker;
use crate::solver::engine::Assignment;
use crate::solver::search::Technique;
use crate::solver::threads::lock;
use crate::solver::tuning::Route;

pub(super) struct Walk {
    pub walker: Box<dyn Walker>,
    pub technique: Technique,
    /// The work that was expected.
    pub work: f64,
    /// In a listing, the search that it took over from, which has reported some of its solutions.
    earlier: Option<Arc<Mutex<Box<Portfolio>>>>,
    /// In a listing with an order, all the solutions wait here to be sorted.
    unsorted: Option<Vec<Assignment>>,
}

pub(super) enum Walked {
    Paused,
    Finished,
    /// There are too many solutions to sort, so the search must go on after all.
    GaveUp(Box<Portfolio>),
}

/// How many solutions a listing may keep in order to sort them.
pub(super) fn room_to_sort(context: &Context) -> usize {
    let values = context.plan.tuning.max_sorted.min(context.plan.options.memory / size_of::<i64>());
    values / (context.stated.domains.len() + 8)
}

impl Walk {
    pub fn new(walker: Box<dyn Walker>, technique: Technique, context: &Context) -> Walk {
        context.plan.tuning.take(if technique == Technique::Cover {
            Route::Cover
        } else {
            Route::Sweep
        });
        let unsorted = (!context.counts && !context.plan.phases.is_empty()).then(Vec::new);
        Walk { work: walker.remaining().max(1.0), walker, technique, earlier: None, unsorted }
    }

    /// The same, leaving out what a search has listed.
    pub fn after(self, search: Box<Portfolio>) -> Walk {
        Walk { earlier: Some(Arc::new(Mutex::new(search))), ..self }
    }

    /// Works for a turn, and appends any solutions that are ready.
    pub fn advance(&mut self, context: &Context, ready: &mut impl Extend<Assignment>) -> Walked {
        let (tuning, mut listed) = (context.plan.tuning, Vec::new());
        let is_over = self.walker.run(tuning.turn, &mut listed);
        if let Some(search) = self.earlier.as_deref().map(lock) {
            tuning.take(Route::FastListing);
            listed.retain(|values| !search.has_reported(values));
        }
        if let Some(all) = &mut self.unsorted {
            all.append(&mut listed);
            if all.len() > room_to_sort(context) {
                tuning.take(Route::TooManyToSort);
                let search = self
                    .earlier
                    .take()
                    .and_then(Arc::into_inner)
                    .and_then(|it| it.into_inner().ok());
                return Walked::GaveUp(search.expect("a walk that sorts is never split"));
            } else if is_over {
                tuning.take(Route::SortedListing);
                all.sort_by(|a, b| context.plan.compare(a, b));
                listed = std::mem::take(all);
            }
        }
        ready.extend(listed);
        if is_over { Walked::Finished } else { Walked::Paused }
    }

    /// Hands over a good part of what is left, if that is worth while.
    pub fn split(&mut self, context: &Context) -> Option<Walk> {
        let tuning = context.plan.tuning;
        let is_long = self.walker.remaining().max(self.walker.tally().work) > 4.0 * tuning.job_work;
        let walker = (is_long && self.unsorted.is_none()).then(|| self.walker.split())??;
        tuning.take(if self.technique == Technique::Cover {
            Route::CoverDonation
        } else {
            Route::SweepDonation
        });
        Some(Walk { walker, earlier: self.earlier.clone(), unsorted: None, ..*self })
    }
}

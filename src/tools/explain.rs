//! Finds a minimal set of claims that cannot all hold.
//!
//! It drops claims for as long as the rest have no solution: first in large chunks and with little
//! patience, which steers toward a conflict that is easy to see, and at last one by one.

use crate::language::compile::Program;
use crate::report::error::Error;
use crate::solver::model::Model;
use crate::solver::run::{Event, Run};
use crate::solver::search::{Goal, Learning, Options, Order};

/// A rule and the clues alone often conflict. With more rules than this, that is not tried.
const MAX_TRIED_ALONE: usize = 500;
/// How long learning has a question to itself.
const LEARNING_LAPS: u64 = 100;

#[derive(PartialEq)]
enum Verdict {
    /// With the laps that it took.
    Conflict(u64),
    Solution,
    Undecided,
}

struct Shrinker<'a> {
    program: &'a Program,
    options: Options,
    /// They have no solution.
    kept: Vec<usize>,
    report: &'a dyn Fn(&[usize]),
}

/// Reports ever smaller conflicts, as ascending places in the program's claims. Unless it is cut
/// short, the last is minimal, and with none the program has a solution. The program must have been
/// compiled with its claims kept apart.
pub(crate) fn explain(
    program: &Program,
    options: &Options,
    report: &dyn Fn(&[usize]),
) -> Result<(), Error> {
    let options = Options { order: Order::Free, ..options.clone() };
    let mut shrinker = Shrinker { program, options, kept: Vec::new(), report };
    match shrinker.try_only((0..program.claims.len()).collect(), u64::MAX)? {
        Verdict::Conflict(laps) => shrinker.shrink(2 * laps + 2),
        _ => Ok(()),
    }
}

impl Shrinker<'_> {
    fn judge(&self, claims: &[usize], patience: u64) -> Result<Verdict, Error> {
        self.options.stop.check()?;
        let model = self.program.model_of(claims)?;
        if self.options.learning == Learning::Auto {
            // With most of its constraints gone a model is loose, and there learning does best.
            let verdict = self.search(&model, Learning::On, patience.min(LEARNING_LAPS))?;
            if verdict != Verdict::Undecided || patience <= LEARNING_LAPS {
                return Ok(verdict);
            }
        }
        self.search(&model, self.options.learning, patience)
    }

    fn search(&self, model: &Model, learning: Learning, patience: u64) -> Result<Verdict, Error> {
        let mut run = Run::new(model, Options { learning, ..self.options.clone() }, Goal::One)?;
        for laps in 0..patience {
            match run.next()? {
                Event::Tick => {}
                Event::Solution => return run.solution().map(|_| Verdict::Solution),
                Event::Finished => return Ok(Verdict::Conflict(laps)),
                Event::Stopped => return Err(Error::Stopped { found: run.found() }),
            }
        }
        Ok(Verdict::Undecided)
    }

    /// Keeps only `claims`, if they conflict.
    fn try_only(&mut self, claims: Vec<usize>, patience: u64) -> Result<Verdict, Error> {
        let verdict = self.judge(&claims, patience)?;
        if let Verdict::Conflict(_) = verdict {
            (self.report)(&claims);
            self.kept = claims;
        }
        Ok(verdict)
    }

    fn shrink(&mut self, patience: u64) -> Result<(), Error> {
        let claims = &self.program.claims;
        let rules: Vec<usize> = (0..claims.len()).filter(|&at| claims[at].clue.is_none()).collect();
        for &rule in rules.iter().filter(|_| rules.len() < claims.len().min(MAX_TRIED_ALONE)) {
            let with_clues =
                (0..claims.len()).filter(|&at| at == rule || claims[at].clue.is_some());
            if let Verdict::Conflict(_) = self.try_only(with_clues.collect(), 1)? {
                break;
            }
        }
        // If the others can hold without a claim, so can any fewer.
        let mut is_needed = vec![false; claims.len()];
        let sizes = std::iter::successors(Some(self.kept.len() / 2), |&size| Some(size / 3));
        let passes = sizes.take_while(|&size| size > 1).chain([1]).map(|size| (size, patience));
        for (size, patience) in passes.chain([(1, u64::MAX)]) {
            let doubtful: Vec<usize> =
                self.kept.iter().copied().filter(|&at| !is_needed[at]).collect();
            for chunk in doubtful.rchunks(size) {
                let rest = self.kept.iter().copied().filter(|at| chunk.binary_search(at).is_err());
                let verdict = self.try_only(rest.collect(), patience)?;
                is_needed[chunk[0]] = chunk.len() == 1 && verdict == Verdict::Solution;
            }
        }
        Ok(())
    }
}

//! Finds a minimal set of claims that cannot all hold.
//!
//! This is deletion-based search for a minimal unsatisfiable subset. It drops claims for as long as
//! the rest have no solution: first in large chunks and with little patience, which steers toward a
//! conflict that is easy to see, and at last one by one. One learning search answers most of the
//! questions, and each core that it finds drops all the claims outside it.

use std::fmt;

use serde::Serialize;

use super::blame::{Blamed, Caller};
use crate::language::compile::{Program, Request, Template};
use crate::output::{Verdict, printable};
use crate::report::{Error, Report};
use crate::solver::engine::Atom;
use crate::solver::model::Model;
use crate::solver::run::{Answer, Event, Query, Refuter, Run};
use crate::solver::search::{Learning, Options, Order};

/// A rule and the clues alone often conflict. With more rules than this, that is not tried.
const MAX_TRIED_ALONE: usize = 500;
/// How long learning has a question to itself.
const LEARNING_ROUNDS: u64 = 100;

#[derive(PartialEq)]
enum Finding {
    /// With the rounds that it took.
    Conflict(u64),
    Solution,
    Undecided,
}

struct Shrinker<'a> {
    program: &'a Program,
    options: Options,
    /// With the selector of each claim.
    refuter: Option<(Refuter, Vec<Atom>)>,
    /// They have no solution, unless there are none.
    kept: Vec<usize>,
}

/// Why a model has no solution. It displays as the constraints, grouped by statement.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether the model has a solution.
    pub status: Verdict,
    /// If there is a conflict: whether the rest can hold once any one of it is dropped. That is so
    /// unless the search was cut short.
    #[serde(rename = "minimal", skip_serializing_if = "Option::is_none")]
    pub is_minimal: Option<bool>,
    /// Constraints that cannot all hold.
    pub conflict: Vec<Blamed>,
    /// What the compiler warned of.
    #[serde(skip)]
    pub warnings: Vec<Report>,
}

/// Finds a minimal set of the model's constraints and clues that conflict.
///
/// ```
/// let model = "var x, y in 1..9\nx < y\nx + y = 10\ny < x";
/// let template = cpsolve::Loader::new().open_text("model.cp", model);
/// let explanation = cpsolve::tools::explain(&template, &Default::default())?;
/// assert_eq!(Vec::from_iter(explanation.conflict.iter().map(|it| it.line)), [2, 4]);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub fn explain(template: &Template, options: &Options) -> Result<Explanation, Error> {
    let (options, mut explanation) = (options.started(), Explanation::unknown());
    let request = Request { keeps_claims: true, stop: options.stop.clone(), ..Request::default() };
    let result = template.compile_for(request).and_then(|program| {
        let options = Options { order: Order::Free, ..options };
        let mut shrinker = Shrinker { program: &program, options, refuter: None, kept: Vec::new() };
        let result =
            shrinker.try_only((0..program.claims.len()).collect(), u64::MAX).and_then(|finding| {
                explanation.status = Verdict::new(finding == Finding::Solution, true);
                let Finding::Conflict(rounds) = finding else { return Ok(()) };
                let result = shrinker.shrink(2 * rounds + 2);
                explanation.is_minimal = Some(result.is_ok());
                result
            });
        explanation.conflict = shrinker.kept.iter().map(|&at| Blamed::new(&program, at)).collect();
        explanation.warnings = program.warnings().into();
        result
    });
    match result {
        Ok(()) | Err(Error::Stopped { .. }) => Ok(explanation),
        Err(error) => Err(error),
    }
}

impl Explanation {
    /// What it comes to, if the search was not cut short.
    pub(crate) fn headline(&self) -> String {
        match self.conflict.len() {
            _ if self.status == Verdict::Satisfiable => {
                "the model has a solution, so no constraints conflict".into()
            }
            1 => "no solution: this constraint cannot hold within the variables' domains".into(),
            count => format!(
                "no solution: these {count} constraints conflict; drop any one and the rest can hold"
            ),
        }
    }

    pub(crate) fn unknown() -> Explanation {
        Explanation {
            status: Verdict::Unknown,
            is_minimal: None,
            conflict: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = Vec::from_iter(&self.conflict);
        all.sort_by_cached_key(|it| {
            (it.statement.0.file, it.statement.0.start, it.call.as_ref().map(|call| call.line))
        });
        for same in all.chunk_by(|a, b| a.statement == b.statement && a.call == b.call) {
            let Blamed { file, line, statement: (_, source), call, .. } = same[0];
            writeln!(f, "\n{file}:{line}: {source}")?;
            if let Some(Caller { file, line, text }) = call {
                writeln!(f, "  called at {file}:{line}: {text}")?;
            }
            for Blamed { text, bindings, label, .. } in same {
                let clue = (text != source).then(|| text.clone());
                if let (None, Some(label)) = (&clue, label) {
                    writeln!(f, "  {}", printable(label))?;
                    continue;
                }
                let word = if clue.is_some() { "clue" } else { "for" };
                let bindings = bindings.iter().map(|(name, value)| format!("{name} = {value}"));
                let parts = Vec::from_iter(clue.into_iter().chain(bindings));
                if !parts.is_empty() {
                    writeln!(f, "  {word} {}", parts.join(", "))?;
                }
            }
        }
        Ok(())
    }
}

impl Shrinker<'_> {
    fn judge(&self, claims: &[usize], patience: u64) -> Result<Finding, Error> {
        self.options.stop.check()?;
        let model = self.program.model_of(claims)?;
        if self.options.learning == Learning::Auto {
            // With most of its constraints gone a model is loose, and there learning does best.
            let verdict = self.search(&model, Learning::On, patience.min(LEARNING_ROUNDS))?;
            if verdict != Finding::Undecided || patience <= LEARNING_ROUNDS {
                return Ok(verdict);
            }
        }
        self.search(&model, self.options.learning, patience)
    }

    fn search(&self, model: &Model, learning: Learning, patience: u64) -> Result<Finding, Error> {
        let mut run =
            Run::new(model.clone(), &Options { learning, ..self.options.clone() }, Query::ONE)?;
        for rounds in 0..patience {
            match run.step(1)? {
                Event::Solution => return Ok(Finding::Solution),
                Event::Over => {
                    return self.options.stop.check().map(|()| Finding::Conflict(rounds));
                }
                _ => {}
            }
        }
        Ok(Finding::Undecided)
    }

    /// Puts some claims, which are in order, to the learning search.
    fn ask(&mut self, claims: &[usize], turns: u64) -> Result<Answer, Error> {
        let Some((refuter, selectors)) = &mut self.refuter else { return Ok(Answer::Undecided) };
        let others = (0..selectors.len()).filter(|at| claims.binary_search(at).is_err());
        let mut atoms = Vec::from_iter(others.map(|at| !selectors[at]));
        let skipped = atoms.len();
        atoms.extend(claims.iter().map(|&at| selectors[at]));
        let claim = |at: usize| Some(claims[at.checked_sub(skipped)?]);
        Ok(match refuter.ask(&atoms, turns)? {
            Answer::Core(core) => Answer::Core(core.into_iter().filter_map(claim).collect()),
            answer => answer,
        })
    }

    /// Keeps only `claims`, if they conflict.
    fn try_only(&mut self, claims: Vec<usize>, patience: u64) -> Result<Finding, Error> {
        let (verdict, claims) = match self.ask(&claims, patience.min(LEARNING_ROUNDS))? {
            Answer::Solution => (Finding::Solution, claims),
            Answer::Core(core) => (Finding::Conflict(0), core),
            Answer::Undecided => (self.judge(&claims, patience)?, claims),
        };
        if let Finding::Conflict(_) = verdict {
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
            if let Finding::Conflict(_) = self.try_only(with_clues.collect(), 1)? {
                break;
            }
        }
        if self.options.learning != Learning::Off {
            // A claim that can be stated only outright is left to the searches that state it so.
            let guarded = self.program.model_with_selectors().ok();
            self.refuter = guarded
                .and_then(|(model, atoms)| Some((Refuter::new(model, &self.options)?, atoms)));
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
                let rest = Vec::from_iter(rest);
                if rest.len() < self.kept.len() {
                    let verdict = self.try_only(rest, patience)?;
                    is_needed[chunk[0]] = chunk.len() == 1 && verdict == Finding::Solution;
                }
            }
        }
        Ok(())
    }
}

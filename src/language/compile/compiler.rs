//! The interpreter's state. The other files here each add the methods for one part of the language.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::clues::{Claims, Clues, Given, Turning};
use super::figure::Drawing;
use super::memo::Memo;
use super::program::{Declared, Shown};
use super::request::{ClueSource, EnumUse, Input};
use super::scope::{Modules, Scope, Standard};
use super::value::{BlankUse, Enum, Value};
use crate::language::data::{Datum, Files};
use crate::report::{Diagnostic, Sources, Span, Stop, error, limits};
use crate::solver::model::{Condition, Graph};

pub(super) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Maps until the first error. Unlike `collect`, it knows how much room it needs.
#[inline]
pub(super) fn try_map<T, U>(items: &[T], mut map: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    let mut mapped = Vec::with_capacity(items.len());
    for item in items {
        mapped.push(map(item)?);
    }
    Ok(mapped)
}

/// The evaluated arguments of a call.
pub(super) struct Call {
    pub values: SmallVec<[Value; 3]>,
    pub spans: SmallVec<[Span; 4]>,
    pub span: Span,
}

/// How a function is called, in the form that `Registry::with` describes.
pub(super) struct Signature {
    pub text: String,
    /// How many arguments it takes, or `None` if it flattens any number into one list.
    pub counts: Option<RangeInclusive<usize>>,
}

impl Signature {
    pub fn new(text: &str) -> Signature {
        let inside =
            text.split_once('(').map_or("", |(_, rest)| rest.trim_end().trim_end_matches(')'));
        let most = inside.split(',').filter(|parameter| !parameter.trim().is_empty()).count();
        let least = most.saturating_sub(inside.matches('?').count());
        Signature { text: text.into(), counts: (!inside.ends_with("...")).then_some(least..=most) }
    }

    pub fn takes(&self, count: usize) -> bool {
        self.counts.as_ref().is_none_or(|counts| counts.contains(&count))
    }

    pub fn name_in(signature: &str) -> &str {
        signature.split('(').next().unwrap_or_default().trim()
    }

    pub fn name(&self) -> &str {
        Signature::name_in(&self.text)
    }
}

pub(super) type Callee = dyn Fn(&mut Compiler<'_>, Call) -> Result<Value> + Send + Sync;

/// A signature, and what a call does.
pub(super) type Function = (&'static str, &'static Callee);

/// The functions and constraints that are written in Rust, by name.
pub(super) type Builtins = IndexMap<String, (Signature, Box<Callee>), FxBuildHasher>;

pub(super) struct Compiler<'a> {
    pub builtins: &'a Builtins,
    pub stop: [&'a Stop; 2],
    pub files: &'a dyn Files,
    pub sources: Sources,
    pub modules: Modules,
    /// The files being read, outermost first, and the libraries that have been.
    pub open_files: Vec<PathBuf>,
    pub libraries: HashMap<PathBuf, Scope>,
    pub standard: Standard,
    pub memo: Memo,
    /// Where the enums that list no values may find them.
    pub enum_uses: Vec<EnumUse>,
    /// The values that were supplied for parameters not yet reached.
    pub inputs: IndexMap<String, Input>,
    /// What the data says of names that are not parameters.
    pub stated: Vec<(String, Datum)>,
    /// The grids whose blanks `given`, `clued` or `is_blank` have passed over.
    pub clue_grids: HashSet<Arc<str>>,
    /// The `blank` of each parameter that declares one.
    pub declared_blanks: HashMap<String, i64>,
    /// Whether the data, or a list in the model, has had a decimal in it.
    pub has_prices: bool,
    /// By the condition that the blank is used.
    pub blank_uses: IndexMap<Condition, BlankUse>,
    /// How often that has come up, and the conditions under which the expression in hand matters.
    pub blank_reads: usize,
    pub premises: Vec<Condition>,
    /// Whether the model is being compiled only to see if those can happen.
    pub probes_blanks: bool,
    /// The statement in hand, if nothing but constants decides whether it is required.
    pub required_span: Option<Span>,
    pub graph: Graph,
    pub enums: Vec<Enum>,
    pub outputs: IndexMap<String, Declared>,
    pub shows: Vec<Shown>,
    /// If the model draws, and its picture is wanted.
    pub drawing: Option<Drawing>,
    pub objective: Option<Span>,
    /// If the constraints are being kept apart, and not required.
    pub claims: Option<Claims>,
    pub origins: Vec<(usize, Span)>,
    pub givens: Vec<Given>,
    /// The clue parameter that was asked about, and then what has been seen of it.
    pub wanted_clues: Option<(String, ClueSource)>,
    pub clues: Option<Clues>,
    /// The lengths to give blank clues, if the model leaves them open.
    pub clue_shape: Option<&'a [usize]>,
    /// Once the clues have been declared, if they are variables.
    pub turning: Option<Box<Turning>>,
    /// One for each place, however often a loop passes it.
    pub warnings: IndexMap<Option<Span>, Diagnostic>,
    /// Which variables have gone into an expression, outside `show` and `search`.
    pub mentioned: Vec<bool>,
    pub is_constraining: bool,
    pub is_showing: bool,
    pub skips_shows: bool,
    /// While the standard library is at work, the place in the model that called it.
    pub library_call: Option<Span>,
    pub steps: u64,
    pub calls: u64,
    pub call_depth: usize,
    /// How many expressions are being worked out, each inside the last.
    pub depth: usize,
    pub is_stopped: bool,
}

impl Compiler<'_> {
    pub fn warn(&mut self, mut warning: Diagnostic) {
        warning.0.span = self.library_call.or(warning.0.span);
        self.warnings.entry(warning.0.span).or_insert(warning);
    }

    /// Refuses work that would go past the limit on steps.
    pub fn afford(&self, steps: u128, span: Span) -> Result<()> {
        limits::check(
            steps + u128::from(self.steps),
            limits::STEPS,
            "loop turns and other steps",
            span,
        )
    }

    /// Counts steps, and now and then looks at the limit and the clock.
    #[inline]
    pub fn tick(&mut self, steps: u64, span: Span) -> Result<()> {
        self.steps += steps;
        if (self.steps - steps) / 1024 == self.steps / 1024 {
            return Ok(());
        }
        self.check_limits(span)
    }

    #[cold]
    pub fn check_limits(&mut self, span: Span) -> Result<()> {
        self.afford(0, span)?;
        self.is_stopped = self.stop.iter().any(|stop| stop.is_due());
        if self.is_stopped { Err(error!(span, "stopped")) } else { Ok(()) }
    }
}

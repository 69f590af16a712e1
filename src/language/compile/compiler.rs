//! The interpreter's state. The files in the folders here each add the methods for one part of the
//! language.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::Budget;
use super::expressions::memo::Memo;
use super::making::state::Making;
use super::mentions::Mentions;
use super::origins::Origins;
use super::program::{Declared, Shown};
use super::request::Supplied;
use super::scope::{Modules, Scope, Standard};
use super::setting::clues::{Claims, Clues, Given, Parameter, Turning};
pub(crate) use super::signature::Signature;
use super::statements::figure::Drawing;
use super::value::{BlankUse, Enum, Value};
use super::wishes::Wishes;
use crate::language::data::Files;
use crate::report::{Diagnostic, Sources, Span};
use crate::solver::model::{Condition, Graph};

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Maps until the first error. Unlike `collect`, it knows how much room it needs.
#[inline]
pub(crate) fn try_map<T, U>(items: &[T], mut map: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    let mut mapped = Vec::with_capacity(items.len());
    for item in items {
        mapped.push(map(item)?);
    }
    Ok(mapped)
}

/// The evaluated arguments of a call.
pub(crate) struct Call {
    pub values: SmallVec<[Value; 3]>,
    pub spans: SmallVec<[Span; 4]>,
    pub span: Span,
}

pub(crate) type Callee = dyn Fn(&mut Compiler<'_>, Call) -> Result<Value> + Send + Sync;

/// A signature, and what a call does.
pub(crate) type Function = (&'static str, &'static Callee);

/// What a call of a built-in does. Two of them need more than the values of their arguments.
pub(crate) enum Action {
    Call(Box<Callee>),
    /// The tools for setters find the clues by it, and take it apart clue by clue.
    Given,
    /// It asks which list its item was picked from.
    IsBlank,
}

pub(crate) struct Builtin {
    pub signature: Signature,
    pub action: Action,
}

/// The functions and constraints that are written in Rust.
#[derive(Default)]
pub(crate) struct Builtins(IndexMap<String, Builtin, FxBuildHasher>);

impl Builtins {
    /// It replaces any other of its name.
    pub fn add(&mut self, signature: &str, action: Action) {
        let signature = Signature::new(signature);
        self.0.insert(signature.name().into(), Builtin { signature, action });
    }

    pub fn get(&self, name: &str) -> Option<&Builtin> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether one has this name, and takes so many arguments.
    pub fn takes(&self, name: &str, count: usize) -> bool {
        self.get(name).is_some_and(|builtin| builtin.signature.takes(count))
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.get(name).is_some_and(|builtin| matches!(builtin.action, Action::Given))
    }
}

pub(crate) struct Compiler<'a> {
    pub builtins: &'a Builtins,
    pub files: &'a dyn Files,
    pub sources: Sources,
    pub budget: Budget<'a>,
    /// One for each place, however often a loop passes it.
    pub warnings: IndexMap<Option<Span>, Diagnostic>,

    pub modules: Modules,
    pub libraries: Libraries,
    pub standard: Standard,
    pub memo: Memo,
    pub supplied: Supplied<'a>,
    pub blanks: BlankNotes,
    /// Whether the data, or a list in the model, has had a decimal in it.
    pub has_prices: bool,

    pub graph: Graph,
    pub enums: Vec<Enum>,
    pub outputs: IndexMap<String, Declared>,
    pub mentions: Mentions,
    pub origins: Origins,
    pub wishes: Wishes,
    pub showing: Showing,
    pub puzzle: Puzzle,

    pub here: Here,
}

/// What `show` and `draw` have made.
#[derive(Default)]
pub(crate) struct Showing {
    pub lets: IndexMap<String, Value>,
    /// Whether no solution will be printed, so that they need not be worked out.
    pub is_skipped: bool,
    pub shows: Vec<Shown>,
    /// If the model draws, and its picture is wanted.
    pub drawing: Option<Drawing>,
}

/// What is kept for the tools that work with a puzzle's rules and clues.
#[derive(Default)]
pub(crate) struct Puzzle {
    /// If the constraints are being kept apart, and not required.
    pub claims: Option<Claims>,
    pub givens: Vec<Given>,
    pub parameters: IndexMap<String, Parameter>,
    pub clues: Option<Clues>,
    /// Once the clues have been declared, if they are variables.
    pub turning: Option<Box<Turning>>,
    /// If `generate` is making parameters.
    pub making: Option<Box<Making>>,
}

/// What surrounds the expression in hand.
#[derive(Default)]
pub(crate) struct Here {
    /// How many expressions are being worked out, each inside the last.
    pub depth: usize,
    /// While the standard library is at work, the place in the model that called it.
    pub library_call: Option<Span>,
    /// The statement, if nothing but constants decides whether it is required.
    pub required_span: Option<Span>,
    /// The conditions on variables under which it matters.
    pub premises: Vec<Condition>,
}

/// The files that `use` names.
pub(crate) struct Libraries {
    /// Those being read, from the model inwards.
    pub open: Vec<PathBuf>,
    pub loaded: HashMap<PathBuf, Scope>,
}

/// What the model has said of blanks and done with them so far.
#[derive(Default)]
pub(crate) struct BlankNotes {
    /// The `blank` of each parameter that declares one, by the place of its name.
    pub declared: HashMap<Span, i64>,
    /// The grids whose blanks `given`, `clued` or `is_blank` have passed over.
    pub clue_grids: HashSet<Arc<str>>,
    /// By the condition under which the blank is used, and how often one has come up.
    pub uses: IndexMap<Condition, BlankUse>,
    pub reads: usize,
    /// Whether the model is being compiled only to see if those uses can happen.
    pub is_probing: bool,
}

impl Compiler<'_> {
    pub fn warn(&mut self, mut warning: Diagnostic) {
        warning.0.span = self.here.library_call.or(warning.0.span);
        self.warnings.entry(warning.0.span).or_insert(warning);
    }

    /// Counts steps toward the limit.
    #[inline]
    pub fn tick(&mut self, steps: u64, span: Span) -> Result<()> {
        self.budget.tick(steps, span)
    }
}

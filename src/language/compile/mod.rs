//! From a syntax tree, parameters and a registry to a model.
//!
//! The compiler is an interpreter. Constants are worked out, loops are unrolled and defs are
//! expanded; whatever holds variables becomes a node of a [`Graph`], and each statement that is a
//! condition is then required of the graph's model.

mod arguments;
mod arithmetic;
mod calls;
mod claims;
mod coerce;
mod convert;
mod declarations;
mod expression;
mod functions;
mod given;
mod indexing;
mod inputs;
mod libraries;
mod loader;
mod logic;
mod loops;
mod parameters;
pub(crate) mod program;
mod registry;
mod scope;
mod slips;
mod statement;
pub(crate) mod value;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use arguments::{Arguments, Part};
pub(crate) use claims::Claim;
pub(crate) use given::{Board, Clues};
use indexmap::IndexMap;
pub use loader::Loader;
pub(crate) use loader::{ClueSource, Request};
pub use program::Program;
pub(crate) use program::{Declared, Dimension};
pub use registry::Registry;
use scope::{Modules, Scope};
pub(crate) use value::Kind;

use super::syntax;
use super::syntax::tree::StatementKind;
use crate::report::diagnostic::{Diagnostic, Sources, Span};
use crate::report::error::{Count, Error};
use crate::report::limits::{self, Stop};
use crate::solver::model::expression::Graph;
use crate::solver::tuning::USUAL;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Asks the user for the file that holds a parameter.
pub(crate) type Ask = fn(&str) -> Option<PathBuf>;

struct Compiler<'a> {
    registry: &'a Registry,
    stop: &'a Stop,
    ask: Option<Ask>,
    sources: Sources,
    modules: Modules,
    /// The files being read, outermost first, and the libraries that have been.
    open_files: Vec<PathBuf>,
    libraries: HashMap<PathBuf, Scope>,
    prelude: Option<(u32, Scope)>,
    /// The values that were supplied for parameters not yet reached.
    inputs: IndexMap<String, inputs::Input>,
    /// What the data says of names that are not parameters, and the message if they mean nothing.
    stated: Vec<(String, Option<crate::language::data::Datum>, Diagnostic)>,
    graph: Graph,
    enums: Vec<value::Enum>,
    outputs: IndexMap<String, program::Declared>,
    shows: Vec<program::Shown>,
    objective: Option<Span>,
    /// If the constraints are being kept apart, and not required.
    claims: Option<claims::Claims>,
    origins: Vec<(usize, Span)>,
    givens: Vec<given::Given>,
    /// The clue parameter that was asked about, and then what has been seen of it.
    wanted_clues: Option<(String, ClueSource)>,
    clues: Option<Clues>,
    /// One for each place, however often a loop passes it.
    warnings: IndexMap<Option<Span>, Diagnostic>,
    /// Which variables have gone into an expression, outside `show` and `search`.
    mentioned: Vec<bool>,
    is_constraining: bool,
    steps: u64,
    calls: u64,
    call_depth: usize,
    is_stopped: bool,
}

impl<'a> Compiler<'a> {
    fn compile(
        loader: &'a Loader,
        path: &Path,
        text: String,
        request: &'a Request,
    ) -> Result<Program, Error> {
        let mut compiler = Compiler {
            registry: &loader.registry,
            stop: request.stop.as_ref().unwrap_or(&loader.stop),
            ask: loader.ask,
            sources: Sources::default(),
            modules: Modules::default(),
            open_files: vec![path.into()],
            libraries: HashMap::new(),
            prelude: None,
            inputs: IndexMap::new(),
            stated: Vec::new(),
            graph: Graph::new(Span::new(0, 0..0)),
            enums: Vec::new(),
            outputs: IndexMap::new(),
            shows: Vec::new(),
            objective: None,
            claims: request.keeps_claims.then(Default::default),
            origins: Vec::new(),
            givens: Vec::new(),
            wanted_clues: None,
            clues: None,
            warnings: IndexMap::new(),
            mentioned: Vec::new(),
            is_constraining: true,
            steps: 0,
            calls: 0,
            call_depth: 0,
            is_stopped: false,
        };
        compiler.graph.model.tuning = loader.tuning.unwrap_or(&USUAL);
        match compiler.run_model(loader, path, text, request) {
            Ok(()) => Ok(compiler.into_program()),
            Err(_) if compiler.is_stopped => Err(Error::Stopped { found: Count::default() }),
            Err(error) => Err(Error::Source(error.report(&compiler.sources))),
        }
    }

    fn run_model(
        &mut self,
        loader: &Loader,
        path: &Path,
        text: String,
        request: &Request,
    ) -> Result<()> {
        let (file, source) = self.sources.add(path.display().to_string(), text);
        let statements = syntax::parse_model(file, &source.text)?;
        if statements.is_empty() {
            return Err(Diagnostic::new(Span::new(file, 0..0), "this model is empty")
                .hint("start with a variable, as in `var x in 1..9`"));
        }
        let params = statements.iter().filter_map(|statement| {
            if let StatementKind::Param(param) = &statement.kind { Some(param) } else { None }
        });
        let (params, mut settings) = (params.collect::<Vec<_>>(), loader.settings.clone());
        if let Some((name, source)) = &request.clues {
            let name = inputs::clue_parameter(name.as_deref(), &params, &statements)?;
            if let ClueSource::Sized | ClueSource::Text { .. } = source {
                settings.push((name.clone(), inputs::Setting::Later));
            }
            self.wanted_clues = Some((name, source.clone()));
        }
        self.gather_inputs(&params, &settings, loader.data.as_deref())?;
        let mut scope = self.modules.open();
        self.run(&statements, &mut scope, &mut statement::Block::required())?;
        self.check_stated(&scope)
    }

    fn into_program(self) -> Program {
        let report = |warning: Diagnostic| warning.into_warning().report(&self.sources);
        let unmentioned = self.outputs.iter().filter_map(|(name, output)| {
            let free: Vec<usize> =
                output.cells().filter(|&var| self.mentioned.get(var) != Some(&true)).collect();
            let what = match free[..] {
                [] => return None,
                _ if free.len() == output.cells().len() => format!("`{name}`"),
                [only] => format!("`{}`", output.cell_name(name, only, &self.enums)),
                [first, ..] => format!(
                    "`{}`, nor {} more of its cells",
                    output.cell_name(name, first, &self.enums),
                    free.len() - 1
                ),
            };
            let warning = Diagnostic::new(output.span, format!("no constraint mentions {what}"));
            Some(report(warning.note("every value in its domain makes another solution")))
        });
        let (unmentioned, warnings) =
            (unmentioned.collect(), self.warnings.into_values().map(report).collect());
        Program {
            graph: self.graph,
            outputs: self.outputs,
            enums: self.enums,
            shows: self.shows,
            warnings,
            unmentioned,
            sources: self.sources,
            claims: self.claims.unwrap_or_default().made,
            origins: self.origins,
            givens: self.givens,
            clues: self.clues,
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.warnings.entry(warning.0.span).or_insert(warning);
    }

    /// Refuses work that would go past the limit on steps.
    fn afford(&self, steps: u128, span: Span) -> Result<()> {
        match steps + u128::from(self.steps) > limits::STEPS.into() {
            true => Err(Diagnostic::new(
                span,
                format!(
                    "this takes the model past the limit of {} loop turns and other steps",
                    limits::STEPS
                ),
            )),
            false => Ok(()),
        }
    }

    /// Counts steps, and now and then looks at the limit and the clock.
    #[inline]
    fn tick(&mut self, steps: u64, span: Span) -> Result<()> {
        self.steps += steps;
        if (self.steps - steps) / 1024 == self.steps / 1024 {
            return Ok(());
        }
        self.afford(0, span)?;
        self.is_stopped = self.stop.is_due();
        if self.is_stopped { Err(Diagnostic::new(span, "stopped")) } else { Ok(()) }
    }
}

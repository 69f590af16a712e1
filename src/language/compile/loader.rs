//! The public way to load a model from text.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::budget::Budget;
use super::builtins::registry::Registry;
use super::compiler::{Builtins, Compiler, Libraries, Puzzle, Result, Showing};
use super::inputs::files::clue_parameter;
use super::program::Program;
use super::request::{ClueSource, Input, Request, Setting, Supplied};
use super::scope::{Block, Modules};
use super::setting::clues::Claims;
use super::statements::figure::Drawing;
use crate::language::data::{self, Disk, Files, Memory, Remembered};
use crate::language::syntax;
use crate::language::syntax::tree::{Param, Statement, StatementKind};
use crate::report::{Count, Diagnostic, Error, Sources, Span, Stop, error};
use crate::solver::model::{Graph, Model};
use crate::solver::tuning::{Tuning, USUAL};

/// The parser recurses without looking at the stack, as deep as the nesting limit allows.
pub(crate) const PARSER_STACK: usize = 4 << 20;

/// Loads models from text, with values for their parameters.
#[derive(Default)]
pub struct Loader {
    /// Without one, the built-ins are gathered when they are first needed.
    registry: OnceLock<Arc<Registry>>,
    pub(super) settings: Vec<(String, Setting)>,
    pub(super) data: Option<PathBuf>,
    pub(crate) clue_shape: Option<Vec<usize>>,
    pub(crate) stop: Stop,
    files: Option<Box<dyn Files>>,
    /// Whether solutions will not be printed as text, so that `show` and `draw` need not be worked out.
    pub(crate) skips_shows: bool,
    pub(crate) tuning: Option<&'static Tuning>,
}

impl Loader {
    /// A loader that knows the built-in constraints.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Sets the constraint types and functions that models may call.
    pub fn registry(self, registry: Registry) -> Loader {
        Loader { registry: Arc::new(registry).into(), ..self }
    }

    /// Sets a parameter to a constant expression, as `-D name=value` does.
    pub fn param(mut self, name: &str, value: impl ToString) -> Loader {
        self.settings.push((name.into(), Setting::Expression(value.to_string())));
        self
    }

    /// Reads a parameter from a data file, as `-D name=@path` does.
    pub fn param_file(mut self, name: &str, path: impl Into<PathBuf>) -> Loader {
        self.settings.push((name.into(), Setting::File(path.into())));
        self
    }

    /// Sets a parameter to a value in JSON. For a grid, a string is read as the text of a data file.
    pub fn param_json(mut self, name: &str, json: impl Into<String>) -> Loader {
        self.settings.push((name.into(), Setting::Json(json.into())));
        self
    }

    /// Does what `-D name=value` does: a value that starts with `@` names a file.
    #[cfg(any(feature = "cli", feature = "playground"))]
    pub(crate) fn define(self, name: &str, value: &str) -> Loader {
        match value.strip_prefix('@') {
            Some(path) => self.param_file(name, path),
            None => self.param(name, value),
        }
    }

    /// Sets the data file: a grid for the only array parameter, or a table, a JSON object or a
    /// `.dzn` file that names parameters.
    pub fn data(self, path: impl Into<PathBuf>) -> Loader {
        Loader { data: Some(path.into()), ..self }
    }

    /// Sets the size of the puzzles that a [`Generator`](crate::tools::Generator) makes, where the
    /// model takes that from its clues.
    pub fn puzzle_size(self, rows: usize, columns: usize) -> Loader {
        Loader { clue_shape: Some(vec![rows, columns]), ..self }
    }

    /// Sets where files are read from, in place of the [`Disk`].
    pub fn files(self, files: impl Files + 'static) -> Loader {
        Loader { files: Some(Box::new(files)), ..self }
    }

    /// Sets when to give loading up, with [`Error::Stopped`].
    pub fn stop(self, stop: Stop) -> Loader {
        Loader { stop, ..self }
    }

    /// Loads the model in a file.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Program, Error> {
        self.load(path.as_ref(), self.read(path.as_ref())?, Request::default(), self.own_files())
    }

    /// Loads the model in a string. Any file that it `use`s is found from the working folder.
    pub fn load_text(&self, text: &str) -> Result<Program, Error> {
        self.load(Path::new("<model>"), text.into(), Request::default(), self.own_files())
    }

    /// Reads the model in a file, for a tool to compile.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Template, Error> {
        let text = self.read(path.as_ref())?;
        Ok(self.open_text(path.as_ref(), text))
    }

    /// The same for text, which is taken to lie at `path`.
    pub fn open_text(self, path: impl Into<PathBuf>, text: impl Into<String>) -> Template {
        Template { loader: self, path: path.into(), text: text.into(), memory: Memory::default() }
    }

    /// Another with the same constraint types, and nothing else set.
    #[cfg(feature = "cli")]
    pub(crate) fn sibling(&self) -> Loader {
        Loader { registry: self.registry.clone(), ..Loader::default() }
    }

    pub(crate) fn has_data(&self) -> bool {
        self.data.is_some()
    }

    pub(super) fn builtins(&self) -> &Builtins {
        &self.registry.get_or_init(Arc::default).0
    }

    pub(crate) fn own_files(&self) -> &dyn Files {
        self.files.as_deref().unwrap_or(&Disk)
    }

    fn read(&self, path: &Path) -> Result<String, Error> {
        data::read_file(self.own_files(), path)
            .map_err(|message| Error::Source(Error::Invalid(message).report()))
    }

    pub(crate) fn load(
        &self,
        path: &Path,
        text: String,
        request: Request,
        files: &dyn Files,
    ) -> Result<Program, Error> {
        let memory = Memory::default();
        let files = &Remembered(files, &memory);
        stacker::maybe_grow(PARSER_STACK, PARSER_STACK, || {
            let mut compiler = Compiler::new(self, path, &request, files);
            compiler.run_model(self, path, &text, &request).map_err(|it| compiler.failure(it))?;
            if !compiler.blanks.uses.is_empty() {
                let request = Request { keeps_claims: false, ..request.clone() };
                let mut prober = Compiler::new(self, path, &request, files);
                prober.blanks.is_probing = true;
                let probed = prober.run_model(self, path, &text, &request);
                probed
                    .and_then(|()| prober.rule_out_blanks(&self.stop))
                    .map_err(|it| prober.failure(it))?;
            }
            Ok(compiler.into_program())
        })
    }
}

/// The text of a model with its loader, which the [`tools`](crate::tools) compile in ways of their
/// own. They read each of its data files once.
pub struct Template {
    pub(crate) loader: Loader,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    memory: Memory,
}

impl Template {
    /// Compiles it as it stands.
    pub fn compile(&self) -> Result<Program, Error> {
        self.loader.load(&self.path, self.text.clone(), Request::default(), self.loader.own_files())
    }

    /// The names that data may set. It only parses the model.
    pub fn parameters(&self) -> Result<Vec<String>, Error> {
        self.with_statements(|statements| {
            params_in(statements).iter().map(|param| param.name.text.to_string()).collect()
        })
    }

    /// The parameters that it has a `make` for, and that no `-D` sets.
    pub(crate) fn made_parameters(&self) -> Result<Vec<String>, Error> {
        let is_set = |name: &str| self.loader.settings.iter().any(|setting| setting.0 == name);
        self.with_statements(|statements| {
            let is_made = |name: &str| {
                let mut kinds = statements.iter().map(|statement| &statement.kind);
                kinds
                    .any(|kind| matches!(kind, StatementKind::Make(made, _) if *made.text == *name))
            };
            let names = params_in(statements).into_iter().map(|param| param.name.text.to_string());
            names.filter(|name| is_made(name) && !is_set(name)).collect()
        })
    }

    /// The parameter that holds the clues, where the model shows which that is.
    pub(crate) fn clue_parameter(&self) -> Result<Option<String>, Error> {
        self.with_statements(|statements| {
            clue_parameter(None, &params_in(statements), statements, self.loader.builtins()).ok()
        })
    }

    /// The heading and the rules in the comment that it starts with, as in `# Masyu: draw one
    /// loop…`, up to the first empty line.
    pub(crate) fn introduction(&self) -> (Option<String>, String) {
        let lines = self.text.trim_start().lines().map_while(|line| line.strip_prefix('#'));
        let comment =
            Vec::from_iter(lines.map(str::trim).take_while(|line| !line.is_empty())).join(" ");
        match comment.split_once(": ") {
            Some((title, rules)) => (Some(title.into()), rules.into()),
            None => (None, comment),
        }
    }

    pub(crate) fn with_statements<T>(
        &self,
        read: impl FnOnce(&[Statement]) -> T,
    ) -> Result<T, Error> {
        let mut sources = Sources::default();
        let (file, _) = sources.add(self.path.display().to_string(), &self.text);
        let parse = || Ok(read(&syntax::parse_model(file, &self.text)?));
        stacker::maybe_grow(PARSER_STACK, PARSER_STACK, parse)
            .map_err(|error: Diagnostic| Error::Source(error.report(&sources)))
    }

    pub(crate) fn compile_for(&self, request: Request) -> Result<Program, Error> {
        let files = Remembered(self.loader.own_files(), &self.memory);
        self.loader.load(&self.path, self.text.clone(), request, &files)
    }
}

fn params_in(statements: &[Statement]) -> Vec<&Param> {
    let params = statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Param(param) | StatementKind::DataEnum(param) => Some(param),
        _ => None,
    });
    params.collect()
}

impl<'a> Compiler<'a> {
    fn new(loader: &'a Loader, path: &Path, request: &'a Request, files: &'a dyn Files) -> Self {
        let mut model = Model::new();
        model.tuning = loader.tuning.unwrap_or(&USUAL);
        let claims = Claims { keeps_calls_whole: request.keeps_calls_whole, ..Claims::default() };
        Compiler {
            builtins: loader.builtins(),
            files,
            sources: Sources::default(),
            budget: Budget::new([&request.stop, &loader.stop]),
            warnings: IndexMap::new(),
            modules: Modules::default(),
            libraries: Libraries { open: vec![path.into()], loaded: HashMap::new() },
            standard: Default::default(),
            memo: Default::default(),
            supplied: Supplied {
                clue_shape: loader.clue_shape.as_deref(),
                blank_size: request.blank_size,
                is_draft: request.is_draft,
                ..Supplied::default()
            },
            blanks: Default::default(),
            has_prices: false,
            graph: Graph::new(model),
            enums: Vec::new(),
            outputs: IndexMap::new(),
            mentions: Default::default(),
            origins: Default::default(),
            wishes: Default::default(),
            showing: Showing {
                is_skipped: loader.skips_shows || request.skips_shows,
                ..Showing::default()
            },
            puzzle: Puzzle {
                claims: request.keeps_claims.then_some(claims),
                making: request.making.clone(),
                ..Puzzle::default()
            },
            here: Default::default(),
        }
    }

    fn failure(&self, error: Diagnostic) -> Error {
        if self.budget.is_stopped() {
            return Error::Stopped { found: Count::default() };
        }
        Error::Source(error.report(&self.sources))
    }

    fn run_model(
        &mut self,
        loader: &Loader,
        path: &Path,
        text: &str,
        request: &Request,
    ) -> Result<()> {
        let (file, source) = self.sources.add(path.display().to_string(), text);
        let statements = syntax::parse_model(file, &source.text)?;
        if statements.is_empty() {
            return Err(error!(Span::new(file, 0..0), "this model is empty")
                .hint("start with a variable, as in `var x in 1..9`"));
        }
        let (params, mut settings) = (params_in(&statements), loader.settings.clone());
        if let Some((name, value)) = &request.setting {
            settings.push((name.clone(), Setting::Expression(value.to_string())));
        }
        if let Some((name, source)) = &request.clues {
            let name = clue_parameter(name.as_deref(), &params, &statements, self.builtins)?;
            if let ClueSource::Sized | ClueSource::Text { .. } = source {
                settings.push((name.clone(), Setting::Later));
            }
            self.supplied.wanted_clues = Some((name, source.clone()));
        }
        self.note_enum_uses(&params, &statements);
        self.gather_settings(&params, &settings)?;
        if let Some(path) = &loader.data {
            self.share_data_file(&params, path)?;
        }
        for (name, datum) in &request.data {
            let input = Input::Value(datum.clone(), Span::new(file, 0..0));
            self.supplied.inputs.insert(name.clone(), input);
        }
        if !self.showing.is_skipped && statements.iter().any(Statement::draws) {
            self.showing.drawing = Some(Drawing::default());
        }
        let mut scope = self.modules.open();
        if request.making.is_some() {
            return self.run_making(&statements, &mut scope);
        }
        self.run(&statements, &mut scope, &mut Block::required())?;
        self.rank_wishes()?;
        self.showing.drawing.iter_mut().try_for_each(Drawing::finish)?;
        self.check_stated(&scope)
    }

    fn into_program(self) -> Program {
        let report = |warning: Diagnostic| warning.into_warning().report(&self.sources);
        let unmentioned = self.outputs.iter().filter_map(|(name, output)| {
            let free: Vec<usize> = output.cells().filter(|&var| !self.mentions.has(var)).collect();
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
            let warning = error!(output.span, "no constraint mentions {what}");
            Some(report(warning.note("every value in its domain makes another solution")))
        });
        let (unmentioned, warnings) =
            (unmentioned.collect(), self.warnings.into_values().map(report).collect());
        Program {
            graph: self.graph,
            outputs: self.outputs,
            enums: self.enums,
            lets: self.showing.lets,
            wishes: self.wishes.all,
            shows: self.showing.shows,
            drawing: self.showing.drawing,
            warnings,
            unmentioned,
            sources: self.sources,
            claims: self.puzzle.claims.unwrap_or_default().made,
            origins: self.origins,
            givens: self.puzzle.givens,
            parameters: self.puzzle.parameters,
            clues: self.puzzle.clues,
            making: self.puzzle.making,
            open_clues: self.puzzle.turning.map(|turning| turning.clues),
        }
    }
}

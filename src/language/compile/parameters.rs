//! Gives each parameter its value, in the shape that it was declared with.

use std::path::Path;
use std::sync::Arc;

use super::clues::Clues;
use super::compiler::{Compiler, Result};
use super::convert::{Converter, Extent};
use super::domains::Check;
use super::program::Dimension;
use super::request::{ClueSource, Input};
use super::scope::{Meaning, Namespace, Scope};
use super::value::{Kind, List, Value};
use crate::language::data::{self, Datum, Size, Wanted};
use crate::language::syntax::tree::{Name, Node, NodeKind, Param};
use crate::report::{Diagnostic, Span, error, plural};

impl Compiler<'_> {
    pub fn param(&mut self, param: &Param, scope: &mut Scope) -> Result<()> {
        let name = &param.name;
        let mut shape = Vec::new();
        for size in &param.shape {
            shape.push(match &size.kind {
                NodeKind::Name(text)
                    if self.modules.find(scope, Namespace::Values, text).is_none() =>
                {
                    Extent::Open(Name { text: text.clone(), span: size.span })
                }
                _ => Extent::Known(self.dimension(size, scope)?),
            });
        }
        let declared =
            param.blank.as_ref().map(|blank| self.eval_constant(blank, scope)).transpose()?;
        let (blank, blank_kind) = declared.unwrap_or((0, Kind::Integer));
        let mut input = self.inputs.swap_remove(&*name.text);
        let source =
            self.wanted_clues.take_if(|wanted| *wanted.0 == *name.text).map(|wanted| wanted.1);
        let lengths = sizes(&shape)
            .into_iter()
            .map(|size| if let Size::Known(length) = size { Some(length) } else { None });
        let lengths = lengths.collect::<Option<Vec<_>>>().filter(|lengths| !lengths.is_empty());
        let is_blank = matches!(source, Some(ClueSource::Blank | ClueSource::Open));
        let asked = self.clue_shape.filter(|_| is_blank);
        if let Some(asked @ [rows, columns]) = asked
            && (shape.len() != 2 || lengths.as_ref().is_some_and(|lengths| lengths != asked))
        {
            let error = error!(name.span, "`{}` cannot have the size {rows}x{columns}", name.text);
            return Err(error.note("the model sets its shape, so change that with `-D`"));
        }
        match (&source, lengths.or(asked.map(Vec::from))) {
            (Some(ClueSource::Blank | ClueSource::Open | ClueSource::Sized), Some(lengths)) => {
                self.afford_variables(
                    lengths.iter().fold(1, |count, &length| length.max(1).saturating_mul(count)),
                    name.span,
                )?;
                input = Some(Input::Value(
                    data::nest(&mut std::iter::repeat(Datum::Blank), &lengths),
                    name.span,
                ));
            }
            (Some(ClueSource::Sized), None) => return Err(missing(param)),
            _ if is_blank && input.is_none() && param.default.is_none() => {
                return Err(missing(param).note(
                    "only its shape is needed: pass `--size 10x10`, or any grid of the right size",
                ));
            }
            (Some(ClueSource::Value(datum)), _) => {
                input = Some(Input::Value(datum.clone(), name.span))
            }
            (Some(ClueSource::Text { path, line, text }), _) => {
                let (file, _) =
                    self.sources.add_part(path.display().to_string(), text.clone(), *line);
                input = Some(self.parse_data(file, Path::new(""), &name.text)?);
            }
            _ => {}
        }
        if let (None, None, false) = (&input, &param.default, shape.is_empty()) {
            input = self
                .files
                .ask_for(&name.text)
                .map(|path| self.read_input(&path, &name.text))
                .transpose()?;
        }
        let allowed = param.domain.as_ref().map(|it| self.allowed(it, scope, false)).transpose()?;
        let mut reader = Converter {
            blank: match (&allowed, declared) {
                (Some(allowed), None) if allowed.has_words() => Value::String("".into()),
                (Some(allowed), None) if allowed.kind == Kind::Bool => Value::Bool(false),
                _ => Value::of_kind(blank, blank_kind),
            },
            cells: allowed.as_ref().map(|_| Vec::new()),
            has_blanks: false,
            has_zeros: false,
            scope: scope.clone(),
            span: name.span,
        };
        let value = match (&input, &param.default) {
            (Some(Input::Expression(expr)), _) | (None, Some(expr)) => {
                reader.span = expr.span;
                self.eval(expr, scope)?
            }
            (Some(Input::Value(datum, span)), _) => {
                reader.span = *span;
                if *datum == Datum::Blank
                    && declared.is_none()
                    && shape.is_empty()
                    && allowed.is_none()
                {
                    let message = format!("`{}` has no value here, and is read as 0", name.text);
                    self.warn(Diagnostic::new(*span, message).hint("write a number, or delete it"));
                }
                reader.convert(self, datum, &shape)?
            }
            (Some(Input::Sheet(file, is_shared)), _) => {
                reader.span = Span::new(*file, 0..0);
                let wanted = Wanted {
                    name: &name.text,
                    has_blank: declared.is_some(),
                    is_shared: *is_shared,
                    symbols: allowed.map(|allowed| allowed.symbols),
                    ..Wanted::default()
                };
                let read = self.read_sheet(*file, &shape, wanted);
                let (datum, warnings) =
                    read.map_err(|error| error.label(name.span, "read for this parameter"))?;
                warnings.into_iter().for_each(|warning| self.warn(warning));
                reader.convert(self, &datum, &shape)?
            }
            (None, None) => return Err(missing(param)),
        };
        let is_fixed = |leaf: &Value| leaf.is_constant() || matches!(leaf, Value::Text(_));
        if !value.is_constant()
            && !self.flatten(std::slice::from_ref(&value), reader.span)?.iter().all(is_fixed)
        {
            return Err(self.not_constant(reader.span));
        }
        let fitted = self.fit(&value, &mut shape, 0, scope, reader.span);
        let mut value = fitted.map_err(|error| error.label(name.span, "this is the parameter"))?;
        for depth in 0..shape.len() {
            // Below an empty list, no row says how long the rows are.
            self.close(&mut shape, depth, 0, scope)?;
        }
        if let Some(domain) = &param.domain {
            let may_be_blank = declared.is_some() || shape.len() > 1 || source.is_some();
            value = self.check_domain(&value, param, domain, may_be_blank, &mut reader, scope)?;
        }
        if let Some(ClueSource::Open) = source {
            value = self.open_clues(&value, param, &reader.blank, scope)?;
        } else if is_blank {
            value = value.refilled(&mut || reader.blank.clone());
        }
        let has_word_blank = matches!(reader.blank, Value::String(_));
        if let (Value::List(list), true) =
            (&value, declared.is_some() || reader.has_blanks || has_word_blank)
        {
            let list = List {
                blank: (!has_word_blank).then_some(blank),
                has_word_blank,
                has_blanks_and_zeros: declared.is_none() && reader.has_zeros,
                ..List::new(list.items.clone(), list.first, list.index_kind)
            };
            value = Value::List(Arc::new(list));
        }
        if let (Some(_), Value::List(list)) = (source, &value) {
            let (name, list) = (name.text.to_string(), list.clone());
            self.clues = Some(Clues {
                name,
                list,
                has_domain: param.domain.is_some(),
                reads: 0,
                blank: (blank, blank_kind),
            });
        }
        self.declare(scope, name, Meaning::Value(value))
    }

    fn check_domain(
        &mut self,
        value: &Value,
        param: &Param,
        domain: &Node,
        may_be_blank: bool,
        reader: &mut Converter,
        scope: &Scope,
    ) -> Result<Value> {
        let allowed = self.allowed(domain, scope, true)?;
        // A row that was given as one string has no place for each cell.
        let count = self.flatten(std::slice::from_ref(value), reader.span)?.len();
        let cells = reader.cells.take().filter(|cells| cells.len() == count).unwrap_or_default();
        let blank = may_be_blank.then(|| reader.blank.clone());
        let mut check = Check {
            name: &param.name,
            allowed,
            domain: domain.span,
            blank,
            cells: cells.into_iter(),
            span: reader.span,
            has_blanks: false,
            path: Vec::new(),
        };
        let value = self.checked(value, &mut check)?;
        let has_zero = !check.allowed.has_words()
            && check.allowed.kind == Kind::Integer
            && check.allowed.values.contains(0);
        if param.blank.is_none() && check.has_blanks && has_zero {
            let warning = error!(
                domain.span,
                "a blank in `{}` is read as 0, which is a value too", param.name.text
            );
            self.warn(warning.hint("declare the parameter with `blank -1`"));
        }
        Ok(value)
    }

    /// The contents of a grid or a table, and any warnings about it.
    fn read_sheet(
        &self,
        file: u32,
        shape: &[Extent],
        wanted: Wanted,
    ) -> Result<(Datum, Vec<Diagnostic>)> {
        let labels = |extent: &Extent| match extent {
            Extent::Known(dimension @ Dimension { kind: Kind::Enum(_), .. }) => {
                dimension.labels(&self.enums).collect()
            }
            _ => Vec::new(),
        };
        let mut wanted = Wanted {
            shape: &sizes(shape),
            labels: shape.iter().map(labels).collect(),
            words: self.enums.iter().flat_map(|known| &known.values).map(String::as_str).collect(),
            ..wanted
        };
        let datum = data::read_sheet(file, &self.sources.get(file).text, &mut wanted)?;
        Ok((datum, wanted.warnings))
    }

    /// The dimension at `depth`. If it was open, it now has `length`, and its name is declared.
    fn close(
        &mut self,
        shape: &mut [Extent],
        depth: usize,
        length: usize,
        scope: &mut Scope,
    ) -> Result<Dimension> {
        let name = match &shape[depth] {
            Extent::Known(dimension) => return Ok(*dimension),
            Extent::Open(name) => name.clone(),
        };
        let dimension = Dimension { first: 1, length, kind: Kind::Integer };
        for extent in shape
            .iter_mut()
            .filter(|extent| matches!(extent, Extent::Open(other) if other.text == name.text))
        {
            *extent = Extent::Known(dimension);
        }
        self.declare(scope, &name, Meaning::Value(Value::Integer(length.into())))?;
        Ok(dimension)
    }

    fn fit(
        &mut self,
        value: &Value,
        shape: &mut [Extent],
        depth: usize,
        scope: &mut Scope,
        span: Span,
    ) -> Result<Value> {
        if depth == shape.len() {
            return Ok(value.clone());
        }
        let list = self.list(value, span).map_err(|error| {
            error.note(format!("the parameter has {}", plural(shape.len(), "dimension")))
        })?;
        let dimension = self.close(shape, depth, list.items.len(), scope)?;
        if list.items.len() != dimension.length {
            let what = if depth == 0 { "this list" } else { "a row here" };
            let message = format!(
                "{what} has {}, and {} were expected",
                plural(list.items.len(), "item"),
                dimension.length
            );
            return Err(Diagnostic::new(span, message));
        }
        let items = list.items.iter().map(|item| self.fit(item, shape, depth + 1, scope, span));
        Ok(Value::indexed(items.collect::<Result<_>>()?, dimension.first, dimension.kind))
    }
}

fn sizes(shape: &[Extent]) -> Vec<Size> {
    let size = |extent: &Extent| match extent {
        Extent::Known(dimension) => Size::Known(dimension.length),
        Extent::Open(name) => {
            let first = shape
                .iter()
                .position(|other| matches!(other, Extent::Open(other) if other.text == name.text));
            Size::Open(first.unwrap_or(0))
        }
    };
    shape.iter().map(size).collect()
}

fn missing(param: &Param) -> Diagnostic {
    let name = &param.name.text;
    error!(param.name.span, "the parameter `{name}` has no value").lacking_data().hint(match param
        .shape[..]
    {
        [] => format!("pass `-D {name}=…`, or give it a default: `param {name} = …`"),
        _ => format!("name a data file after the model, or pass `-D {name}=@FILE`"),
    })
}

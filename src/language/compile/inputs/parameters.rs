//! Gives each parameter its value, in the shape that it was declared with.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::allowed::Allowed;
use super::convert::{Converter, Extent, sizes};
use super::domains::Check;
use super::files::is_array;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::expressions::blanks::Blanks;
use crate::language::compile::program::Dimension;
use crate::language::compile::request::{ClueSource, Input};
use crate::language::compile::scope::{Meaning, Namespace, Scope};
use crate::language::compile::setting::clues::{Clues, Parameter};
use crate::language::compile::value::{Kind, List, StandIn, Value};
use crate::language::data::{self, Datum, Size, Variety, Wanted};
use crate::language::syntax::tree::{Name, NodeKind, Param};
use crate::report::{Diagnostic, Span, advice, error, plural};

impl Compiler<'_> {
    pub fn param(&mut self, param: &Param, scope: &mut Scope) -> Result<()> {
        let (name, mut shape) = (&param.name, self.shape_of(param, scope)?);
        let source = self.supplied.wanted_clues.take_if(|(wanted, _)| **wanted == *name.text);
        let source = source.map(|(_, source)| source);
        let input = self.input_for(param, &shape, source.as_ref())?;
        let is_supplied = input.is_some();
        let declared = param.blank.as_ref().map(|it| self.eval_constant(it, scope)).transpose()?;
        self.blanks.declared.extend(declared.map(|(blank, _)| (name.span, blank)));
        let allowed = param.domain.as_ref().map(|it| self.allowed(it, scope, false)).transpose()?;
        let is_as_long_as_its_data = matches!(shape[..], [Extent::Open(_)]);
        let mut reader = Converter {
            blanks: blanks_of(param, &shape, declared, allowed.as_ref(), source.as_ref()),
            places: allowed.as_ref().map(|_| Vec::new()),
            scope: scope.clone(),
            span: name.span,
        };
        let value = self.read_value(param, input, &shape, allowed, &mut reader)?;
        let is_one_number = matches!(&value, Value::List(list) if list.is_one_number);
        let fitted = self.fit(&value, &mut shape, 0, scope, reader.span);
        let mut value = fitted.map_err(|error| error.label(name.span, "this is the parameter"))?;
        for depth in 0..shape.len() {
            // Below an empty list, no row says how long the rows are.
            self.close(&mut shape, depth, 0, scope)?;
        }
        let mut declared_domain = None;
        if let Some(domain) = &param.domain {
            let allowed = self.allowed(domain, scope, true)?;
            declared_domain = Some(allowed.clone());
            let may_be_blank = declared.is_some() || shape.len() > 1 || source.is_some();
            // A row that was given as one string has no place for each cell.
            let count = self.flatten(std::slice::from_ref(&value), reader.span)?.len();
            let places = reader.places.take().filter(|places| places.len() == count);
            let mut check = Check {
                name,
                allowed,
                domain: domain.span,
                blanks: may_be_blank.then_some(&reader.blanks),
                places: places.unwrap_or_default().into_iter(),
                span: reader.span,
                path: Vec::new(),
            };
            value = self.checked(&value, &mut check)?;
        }
        let blank = reader.blanks.at(name.span);
        let numbers = declared_domain.as_ref().map(|allowed| allowed.values.clone());
        let has_zero = numbers.as_ref().map(|numbers| numbers.contains(0));
        match source {
            // Clues that are all numbers can be computed with as variables.
            Some(ClueSource::Open)
                if has_zero == Some(false) && reader.blanks.stand_in.is_none() =>
            {
                value = self.open_clues(&value, param, blank.filled(), scope)?;
            }
            Some(ClueSource::Open) => value = self.open_clues(&value, param, &blank, scope)?,
            Some(ClueSource::Blank) => value = value.refilled(&mut || blank.clone()),
            _ => {}
        }
        let has_blanks = matches!(&value, Value::List(list) if list.has_blanks)
            || matches!(source, Some(ClueSource::Value(_) | ClueSource::Open));
        let stand_in = match (declared, has_zero) {
            (Some((number, kind)), _) => StandIn::Value(number, kind),
            _ if matches!(blank, Value::String(_)) => StandIn::Nothing,
            (_, Some(false)) => StandIn::Value(0, Kind::Integer),
            _ if has_blanks => StandIn::Nothing,
            (_, Some(true)) => StandIn::Unclear,
            (None, None) => StandIn::Unstated,
        };
        let value = marked(value, stand_in, is_one_number);
        if let (Some(_), Value::List(list)) = (source, &value) {
            let (name, list) = (name.text.to_string(), list.clone());
            self.puzzle.clues = Some(Clues { name, list, allowed: numbers, reads: 0 });
        }
        let parameter = Parameter {
            value: value.clone(),
            is_supplied,
            allowed: declared_domain,
            is_as_long_as_its_data,
        };
        self.puzzle.parameters.insert(name.text.to_string(), parameter);
        self.declare(scope, name, Meaning::Value(value))
    }

    /// Declares the open sizes of a grid that is yet to be made.
    pub fn declare_sizes(&mut self, param: &Param, scope: &mut Scope) -> Result<()> {
        let mut shape = self.shape_of(param, scope)?;
        let asked = self.puzzle.making.as_ref().and_then(|making| making.size);
        if shape.len() != 2 {
            return Ok(());
        }
        let Some(asked @ [rows, columns]) = asked else {
            return match data::known_lengths(&sizes(&shape)) {
                Some(_) => Ok(()),
                None => Err(missing_shape(param)),
            };
        };
        for (depth, length) in asked.into_iter().enumerate() {
            if self.close(&mut shape, depth, length, scope)?.length != length {
                return Err(wrong_shape(param, rows, columns));
            }
        }
        Ok(())
    }

    fn shape_of(&mut self, param: &Param, scope: &Scope) -> Result<Vec<Extent>> {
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
        Ok(shape)
    }

    /// What a tool or the user has given in place of the default. `source` is for the clues.
    fn input_for(
        &mut self,
        param: &Param,
        shape: &[Extent],
        source: Option<&ClueSource>,
    ) -> Result<Option<Input>> {
        let (name, input) = (&param.name, self.supplied.inputs.swap_remove(&*param.name.text));
        let lengths = data::known_lengths(&sizes(shape)).filter(|lengths| !lengths.is_empty());
        let is_blank = matches!(source, Some(ClueSource::Blank | ClueSource::Open));
        let asked = self.supplied.clue_shape.filter(|_| is_blank);
        if let Some(asked @ [rows, columns]) = asked
            && (shape.len() != 2 || lengths.as_ref().is_some_and(|lengths| lengths != asked))
        {
            return Err(wrong_shape(param, *rows, *columns));
        }
        let is_lacking = input.is_none() && param.default.is_none();
        let is_open_grid = shape.len() == 2 && lengths.is_none() && input.is_none();
        if let Some(size) = self.supplied.blank_size
            && (is_open_grid || is_lacking && !shape.is_empty())
        {
            return self.blank_input(&blank_lengths(shape, size), name.span).map(Some);
        }
        match (source, lengths.or(asked.map(Vec::from))) {
            (Some(ClueSource::Blank | ClueSource::Open | ClueSource::Sized), Some(lengths)) => {
                self.blank_input(&lengths, name.span).map(Some)
            }
            (Some(ClueSource::Sized), None) => Err(missing(param)),
            _ if is_blank && is_lacking => Err(missing_shape(param)),
            (Some(ClueSource::Value(datum)), _) => Ok(Some(Input::Value(datum.clone(), name.span))),
            (Some(ClueSource::Text { path, line, text }), _) => {
                let (file, _) =
                    self.sources.add_part(path.display().to_string(), text.clone(), *line);
                self.parse_data(file, Path::new(""), param).map(Some)
            }
            _ if is_lacking && !shape.is_empty() => {
                let path = self.files.ask_for(&name.text);
                path.map(|path| self.read_input(&path, param)).transpose()
            }
            _ => Ok(input),
        }
    }

    fn blank_input(&mut self, lengths: &[usize], span: Span) -> Result<Input> {
        let count = lengths.iter().fold(1, |count, &it| it.max(1).saturating_mul(count));
        self.afford_variables(count, span)?;
        Ok(Input::Value(data::nest(&mut std::iter::repeat(Datum::Blank), lengths), span))
    }

    fn read_value(
        &mut self,
        param: &Param,
        input: Option<Input>,
        shape: &[Extent],
        allowed: Option<Allowed>,
        reader: &mut Converter,
    ) -> Result<Value> {
        let name = &param.name;
        let (mut datum, may_be_one) = match (&input, &param.default) {
            (Some(Input::Expression(expr)), _) | (None, Some(expr)) => {
                reader.span = expr.span;
                let value = self.eval(expr, &reader.scope)?;
                let is_fixed = |leaf: &Value| leaf.is_constant() || matches!(leaf, Value::Text(_));
                if !value.is_constant()
                    && !self.flatten(std::slice::from_ref(&value), expr.span)?.iter().all(is_fixed)
                {
                    return Err(self.not_constant(expr.span));
                }
                return Ok(value);
            }
            (Some(Input::Value(datum, span)), _) => {
                reader.span = *span;
                (Cow::Borrowed(datum), false)
            }
            (Some(Input::Sheet { rows, others, is_shared }), _) => {
                reader.span = rows.start();
                let labels = |extent: &Extent| match extent {
                    Extent::Known(dimension @ Dimension { kind: Kind::Enum(_), .. }) => {
                        dimension.labels(&self.enums).collect()
                    }
                    _ => Vec::new(),
                };
                let words = self.enums.iter().filter(|known| known.keys.is_none());
                let words = words.flat_map(|known| &known.values);
                let wanted = Wanted {
                    name: &name.text,
                    shape: &sizes(shape),
                    labels: shape.iter().map(labels).collect(),
                    words: words.map(String::as_str).collect(),
                    symbols: allowed.map(|allowed| allowed.symbols),
                    others: others.iter().map(String::as_str).collect(),
                    is_shared: *is_shared,
                };
                let read = rows.sheet().read(&wanted);
                let datum = read.map_err(|it| it.label(name.span, "read for this parameter"))?;
                (Cow::Owned(datum), !is_array(param))
            }
            (None, None) => return Err(missing(param)),
        };
        // A column that repeats its value may be wanted as a list, unless the default is a number.
        let is_number = param.default.as_ref().is_some_and(|default| {
            matches!(
                default.kind,
                NodeKind::Integer(_)
                    | NodeKind::Decimal(_)
                    | NodeKind::Bool(_)
                    | NodeKind::Negate(_)
            )
        });
        let mut is_one_number = false;
        let variety = if may_be_one { datum.variety() } else { None };
        match variety {
            Some(Variety::Repeated(_)) if !is_number => is_one_number = true,
            Some(Variety::Once(value) | Variety::Repeated(value)) => {
                datum = Cow::Owned(value.clone())
            }
            Some(Variety::Several(other)) if is_number => {
                let span = other.span().unwrap_or(reader.span);
                return Err(error!(
                    span,
                    "`{}` is one number, and its column has several", name.text
                ));
            }
            _ => {}
        }
        if datum.is_blank() && reader.blanks.stand_in.is_none() {
            let span = datum.span().unwrap_or(reader.span);
            return Err(
                error!(span, "`{}` has no value here", name.text).hint("write one, or delete it")
            );
        }
        Ok(marked(reader.convert(self, &datum, shape)?, StandIn::Unstated, is_one_number))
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

/// A grid takes its open lengths from the size, and a list of an open length is empty.
fn blank_lengths(shape: &[Extent], size: [usize; 2]) -> Vec<usize> {
    let length = |extent: Size| match extent {
        Size::Known(length) => length,
        Size::Open(depth) if shape.len() == 2 => size[depth],
        Size::Open(_) => 0,
    };
    sizes(shape).into_iter().map(length).collect()
}

fn blanks_of(
    param: &Param,
    shape: &[Extent],
    declared: Option<(i64, Kind)>,
    allowed: Option<&Allowed>,
    source: Option<&ClueSource>,
) -> Blanks {
    let stand_in = match declared {
        Some((number, kind)) => Some(Value::of_kind(number, kind)),
        None if allowed.is_some_and(Allowed::has_words) => Some(Value::String("".into())),
        None => None,
    };
    let kind = allowed.map_or(Kind::Integer, |allowed| allowed.kind);
    let is_named = |it: &Extent| matches!(it, Extent::Known(Dimension { kind: Kind::Enum(_), .. }));
    let is_in_grid = shape.len() > 1 && !shape.iter().any(is_named);
    Blanks {
        parameter: Arc::from(&*param.name.text),
        stand_in,
        kind,
        is_in_grid,
        are_placeholders: matches!(source, Some(ClueSource::Sized)),
    }
}

/// The same, with what only a parameter knows noted in it and in its rows.
fn marked(value: Value, stand_in: StandIn, is_one_number: bool) -> Value {
    match &value {
        Value::List(list) if list.stand_in != stand_in || is_one_number => {
            let items = list.items.iter().map(|item| marked(item.clone(), stand_in, false));
            let plain = List::new(items.collect(), list.first, list.index_kind);
            Value::List(Arc::new(List { stand_in, is_one_number, ..plain }))
        }
        _ => value,
    }
}

fn wrong_shape(param: &Param, rows: usize, columns: usize) -> Diagnostic {
    error!(param.name.span, "`{}` cannot have the size {rows}x{columns}", param.name.text).note(
        format!(
            "the model sets its shape, so change that with {}",
            advice::either("`-D`", "a parameter")
        ),
    )
}

fn missing_shape(param: &Param) -> Diagnostic {
    let size = advice::either("pass `--size 10x10`", "give a size such as 10x10");
    missing(param).note(format!("only its shape is needed: {size}, or any grid of the right size"))
}

fn missing(param: &Param) -> Diagnostic {
    let name = &param.name.text;
    let hint = if param.shape.is_empty() {
        format!("pass {}, or give it a default: `param {name} = …`", advice::setting(name, "…"))
    } else {
        let data = advice::either("name a data file after the model", "write it in the data");
        format!("{data}, or pass {}", advice::setting(name, "@FILE"))
    };
    error!(param.name.span, "the parameter `{name}` has no value").lacking_data().hint(hint)
}

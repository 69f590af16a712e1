//! Reads values of the variables: from the JSON that was printed for them, or from a grid.

use std::path::Path;

use serde_json::{Deserializer, Value};

use crate::language::compile::{Declared, Dimension, Kind, Program};
use crate::language::data::{self, Datum, Sheet, Size, Symbols, Wanted};
use crate::report::{Diagnostic, Error, Sources, Span, error, plural};
use crate::solver::engine::{IntSet, Var};

impl Program {
    /// The values in an object like [`json`](Self::json)'s, for [`Options::start`](crate::Options::start).
    /// Variables may be left out, or `null`. Of the lines that `--json` prints, the last solution is read.
    ///
    /// ```
    /// use cpsolve::{Loader, Options, Solver};
    ///
    /// let program = Loader::new().load_text("var x[2] in 1..9\nx[1] < x[2]\nmaximize x[1]")?;
    /// let mut options = Options::default();
    /// options.start = program.read_json(r#"{"x": [7, 9]}"#)?;
    /// let outcome = Solver::new(program.model()).options(options).solve()?;
    /// assert_eq!(program.json(outcome.solution().unwrap()), r#"{"x": [8, 9]}"#);
    /// # Ok::<(), cpsolve::Error>(())
    /// ```
    pub fn read_json(&self, text: &str) -> Result<Vec<(Var, i64)>, Error> {
        self.single_values(self.marks_in_json(text)?)
    }

    fn single_values(&self, marks: Vec<(Var, IntSet)>) -> Result<Vec<(Var, i64)>, Error> {
        let single = |(x, values): (Var, IntSet)| match values.len() {
            1 => Ok((x, values.nth(0))),
            _ => {
                Err(Error::Invalid(format!("`{}` should be one value", self.name_of(x.index()).0)))
            }
        };
        marks.into_iter().map(single).collect()
    }

    fn marks_in_json(&self, text: &str) -> Result<Vec<(Var, IntSet)>, Error> {
        let mut last = None;
        let is_taken = self.outputs.contains_key("solution");
        for value in Deserializer::from_str(text).into_iter::<Value>() {
            let mut value = value.map_err(|cause| {
                Error::Invalid(format!("it is not the JSON that --json prints: {cause}"))
            })?;
            let inner = &value["solution"];
            if inner.is_object() && (!is_taken || inner.get("solution").is_some()) {
                last = Some(value["solution"].take());
            } else if value["candidates"].is_object() && value["complete"] == true {
                last = Some(value["candidates"].take());
            } else if !(value["stats"]["seconds"].is_number() && value["complete"].is_boolean()) {
                last = Some(value);
            }
        }
        let Some(Value::Object(fields)) =
            last.filter(|it| it.as_object().is_some_and(|it| !it.is_empty()))
        else {
            return Err(Error::Invalid(
                "it holds no solution, which is an object with the variables' names".into(),
            ));
        };
        let mut values = Vec::new();
        for (name, value) in &fields {
            let Some(declared) = self.outputs.get(name) else {
                return Err(Error::Invalid(format!("the model has no variable `{name}`")));
            };
            let place = (name.clone(), declared.first);
            self.read_cells(value, place, &declared.dimensions, declared.kind, &mut values)?;
        }
        Ok(values)
    }

    /// A solver's own entries, for [`Tutor::hints`](crate::tools::Tutor::hints). The text of the file at
    /// `path` is JSON as for [`read_json`](Self::read_json), or a grid for the array `name`, which
    /// may be left out if there is only one. In a grid of conditions, `#` is true and `x` false.
    pub fn read_entries(
        &self,
        name: Option<&str>,
        path: &Path,
        text: &str,
    ) -> Result<Vec<(Var, i64)>, Error> {
        self.single_values(self.read_marks(name, path, text)?)
    }

    /// The same with pencil marks, for [`Tutor::hints_from`](crate::tools::Tutor::hints_from): a list of
    /// values in JSON, or several digits together in a grid whose values are single digits.
    pub fn read_marks(
        &self,
        name: Option<&str>,
        path: &Path,
        text: &str,
    ) -> Result<Vec<(Var, IntSet)>, Error> {
        if name.is_none() && text.trim_start().starts_with('{') {
            let refusal =
                |cause| Error::Invalid(format!("cannot read {}: {cause}", path.display()));
            return self.marks_in_json(text).map_err(refusal);
        }
        let arrays = Vec::from_iter(self.outputs.iter().filter(|it| !it.1.dimensions.is_empty()));
        let names = Vec::from_iter(arrays.iter().map(|it| &**it.0));
        let chosen =
            Vec::from_iter(arrays.iter().filter(|it| name.is_none_or(|name| name == it.0)));
        let [&(name, declared)] = chosen[..] else {
            let path = path.display();
            return Err(Error::Invalid(match names[..] {
                [] => format!("the model has no array of variables, so {path} must be JSON"),
                [first, ..] => format!(
                    "say which of {} the entries are for, as in `{first}=@{path}`",
                    names.join(", ")
                ),
            }));
        };
        let mut sources = Sources::default();
        let (file, _) = sources.add(path.display().to_string(), text);
        self.read_grid(name, declared, file, text)
            .map_err(|error| Error::Source(error.report(&sources)))
    }

    fn read_grid(
        &self,
        name: &str,
        declared: &Declared,
        file: u32,
        text: &str,
    ) -> Result<Vec<(Var, IntSet)>, Diagnostic> {
        let words = match declared.kind {
            Kind::Integer => Vec::new(),
            Kind::Bool => vec!["x".into(), "#".into(), "×".into()],
            Kind::Enum(index) => self.enums[index as usize].values.clone(),
        };
        let shape = Vec::from_iter(declared.dimensions.iter().map(|it| Size::Known(it.length)));
        let symbols = Some(Symbols::Listed(words.clone()));
        let wanted = Wanted { name, shape: &shape, symbols, ..Wanted::default() };
        let mut cells = Vec::new();
        Sheet::Text(file, text).read(&wanted)?.for_each_cell(&mut |cell| cells.push(cell.clone()));
        let mut entries = Vec::new();
        for (var, cell) in declared.cells().zip(cells) {
            let (span, cell) = (cell.span().unwrap_or(Span::new(file, 0..0)), cell.into_bare());
            let domain = &self.model().domains[var];
            let word = |word: &str| data::spelling(&words, word).map(|at| at as i64);
            if let Some(marks) = digit_marks(&cell, declared) {
                entries.push((self.model().own(Var::new(var)), marks));
                continue;
            }
            let value = match (cell, declared.kind) {
                (Datum::Blank, _) => continue,
                (Datum::Integer(number), Kind::Enum(_)) => {
                    word(&number.to_string()).map(|at| at + 1)
                }
                (Datum::Integer(number), _) if number.is_zero() && !domain.contains(0) => continue,
                (Datum::Integer(number), _) => number.try_into().ok(),
                (Datum::Bool(holds), Kind::Bool) => Some(holds.into()),
                (Datum::Word(text), Kind::Bool) => word(&text).map(|at| at % 2),
                (Datum::Word(text), _) => word(&text).map(|at| at + 1),
                _ => None,
            };
            let refusal = || {
                let error =
                    error!(span, "`{}` cannot be this", declared.cell_name(name, var, &self.enums));
                error.note(match declared.kind {
                    Kind::Bool => {
                        "write 1 or `#` for true, 0 or `x` for false, and `.` for a blank".into()
                    }
                    kind => {
                        format!("it is in {}; write `.` for a blank", self.set_text(domain, kind))
                    }
                })
            };
            let value = value.filter(|&value| domain.contains(value)).ok_or_else(refusal)?;
            entries.push((self.model().own(Var::new(var)), [value].into()));
        }
        Ok(entries)
    }

    fn read_cells(
        &self,
        value: &Value,
        (name, first): (String, usize),
        dimensions: &[Dimension],
        kind: Kind,
        values: &mut Vec<(Var, IntSet)>,
    ) -> Result<(), Error> {
        let wrong = |wanted: &str| Error::Invalid(format!("`{name}` should be {wanted}"));
        let [dimension, inner @ ..] = dimensions else {
            let number = |value: &Value| match kind {
                Kind::Integer => value.as_i64().ok_or_else(|| wrong("a whole number")),
                Kind::Bool => value.as_bool().map(i64::from).ok_or_else(|| wrong("true or false")),
                Kind::Enum(index) => {
                    let names = &self.enums[index as usize];
                    value
                        .as_str()
                        .and_then(|text| names.find(text))
                        .ok_or_else(|| wrong(&format!("a value of `{}`", names.name)))
                }
            };
            let marks = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            if !value.is_null() && !marks.is_empty() {
                let marks = marks.iter().map(number).collect::<Result<_, _>>()?;
                values.push((self.model().own(Var::new(first)), marks));
            }
            return Ok(());
        };
        let size: usize = inner.iter().map(|dimension| dimension.length).product();
        for (at, label) in dimension.labels(&self.enums).enumerate().filter(|_| !value.is_null()) {
            let item = match value {
                Value::Array(items) if items.len() == dimension.length => &items[at],
                Value::Object(items)
                    if items.len() == dimension.length && items.contains_key(&label) =>
                {
                    &items[&label]
                }
                Value::Object(_) if dimension.kind != Kind::Integer => {
                    return Err(wrong(&format!(
                        "an object with {}, such as `{label}`",
                        plural(dimension.length, "key")
                    )));
                }
                _ => return Err(wrong(&format!("a list of {}", plural(dimension.length, "item")))),
            };
            self.read_cells(
                item,
                (format!("{name}[{label}]"), first + at * size),
                inner,
                kind,
                values,
            )?;
        }
        Ok(())
    }
}

/// The different digits of a number such as 137, if each is a value and no value has two.
fn digit_marks(cell: &Datum, declared: &Declared) -> Option<IntSet> {
    let (Datum::Integer(number), Kind::Integer, Some((1.., ..=9))) =
        (cell, declared.kind, declared.domain.bounds())
    else {
        return None;
    };
    let text = number.to_string();
    let marks: IntSet =
        text.chars().map(|it| it.to_digit(10).map(i64::from)).collect::<Option<_>>()?;
    let is_plain =
        marks.len() == text.len() as u128 && marks.iter().all(|it| declared.domain.contains(it));
    if is_plain && text.len() > 1 { Some(marks) } else { None }
}

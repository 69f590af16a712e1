//! Reads a solution back from the JSON that was printed for it.

use serde_json::{Deserializer, Value};

use crate::language::compile::{Dimension, Kind, Program};
use crate::report::{Error, plural};
use crate::solver::engine::Var;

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
        let mut last = None;
        let is_taken = self.outputs.iter().any(|output| **output.0 == *"solution");
        for value in Deserializer::from_str(text).into_iter::<Value>() {
            let mut value = value.map_err(|cause| {
                Error::Invalid(format!("it is not the JSON that --json prints: {cause}"))
            })?;
            let inner = &value["solution"];
            if inner.is_object() && (!is_taken || inner.get("solution").is_some()) {
                last = Some(value["solution"].take());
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
            let Some((_, declared)) = self.outputs.iter().find(|output| **output.0 == **name)
            else {
                return Err(Error::Invalid(format!("the model has no variable `{name}`")));
            };
            let place = (name.clone(), declared.first);
            self.read_cells(value, place, &declared.dimensions, declared.kind, &mut values)?;
        }
        Ok(values)
    }

    fn read_cells(
        &self,
        value: &Value,
        (name, first): (String, usize),
        dimensions: &[Dimension],
        kind: Kind,
        values: &mut Vec<(Var, i64)>,
    ) -> Result<(), Error> {
        let wrong = |wanted: &str| Error::Invalid(format!("`{name}` should be {wanted}"));
        let [dimension, inner @ ..] = dimensions else {
            let number = match kind {
                _ if value.is_null() => return Ok(()),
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
            values.push((self.model().own(Var::new(first)), number?));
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

//! What an address comes to: a model, and data to write into it as the defaults of its parameters.

use crate::language::compile::{Loader, Template};
use crate::language::data::{Data, Datum};
use crate::language::syntax::tree::{Param, StatementKind};
use crate::report::Error;

/// What messages call the model of a link.
const NAME: &str = "<the link's --model>";

/// A puzzle from puzz.link or f-puzzles, as a model and its data.
///
/// ```
/// use cpsolve::{Link, Loader};
///
/// let address = "https://puzz.link/p?slither/2/2/3d";
/// let template = Link::read(address)?.open(Loader::new())?;
/// assert!(template.picture()?.text().contains('3'));
/// assert_eq!(template.link()?, address);
/// # Ok::<(), cpsolve::Error>(())
/// ```
#[non_exhaustive]
pub struct Link {
    /// Whether it also has rules in words. They are a comment in its model, and are not obeyed.
    pub has_rules_in_words: bool,
    pub(crate) model: String,
    pub(crate) data: Data,
}

impl Link {
    /// The text of a model that has the data in it.
    pub fn model(&self) -> Result<String, Error> {
        with_defaults(&self.model, &self.data)
    }

    /// That model, for a solver or a tool.
    pub fn open(&self, loader: Loader) -> Result<Template, Error> {
        Ok(loader.open_text(NAME, self.model()?))
    }
}

fn with_defaults(model: &str, data: &Data) -> Result<String, Error> {
    Loader::new().open_text(NAME, model).with_statements(|statements| {
        let mut text = model.to_string();
        for statement in statements.iter().rev() {
            let StatementKind::Param(param) = &statement.kind else { continue };
            let Some(datum) = data.get(&*param.name.text) else { continue };
            let (value, end) = (literal(datum, param, model), statement.span.range().end);
            match &param.default {
                Some(default) => text.replace_range(default.span.range(), &value),
                None => text.insert_str(end, &format!(" = {value}")),
            }
        }
        text
    })
}

fn literal(datum: &Datum, param: &Param, model: &str) -> String {
    let has_words = param.domain.as_ref().is_some_and(|it| model[it.span.range()].contains('"'));
    let blank = match &param.blank {
        Some(blank) => &model[blank.span.range()],
        None if has_words => "\"\"",
        None => "0",
    };
    let item = |item: &Datum| match item {
        Datum::Blank => blank.to_string(),
        _ => item.json().to_string(),
    };
    let list =
        |list: &Datum| format!("[{}]", Vec::from_iter(list.items().iter().map(item)).join(", "));
    let letter = |cell: &Datum| cell.text().unwrap_or(".".into());
    // Only a parameter with a domain takes the digits in a string for numbers.
    let are_letters =
        param.domain.is_some() && datum.cells().iter().all(|it| letter(it).len() == 1);
    let row = |row: &Datum| {
        if are_letters && param.shape.len() == 2 {
            format!("    \"{}\",\n", String::from_iter(row.items().iter().map(letter)))
        } else {
            format!("    {},\n", list(row))
        }
    };
    match datum {
        Datum::List(rows) if matches!(rows[..], [Datum::List(_), ..]) => {
            format!("[\n{}]", String::from_iter(rows.iter().map(row)))
        }
        Datum::List(_) => list(datum),
        _ => item(datum),
    }
}

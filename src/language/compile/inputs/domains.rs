//! `param … in DOMAIN`: what a parameter's cells may be, and the check that they are.

use super::allowed::Allowed;
use crate::language::compile::compiler::{Compiler, Result};
use crate::language::compile::expressions::blanks::Blanks;
use crate::language::compile::expressions::comparison::plainly_equal;
use crate::language::compile::scope::{Namespace, Scope};
use crate::language::compile::value::{Kind, Value};
use crate::language::data::{self, Datum, Symbols, spelling};
use crate::language::syntax::tree::{Name, Node, NodeKind};
use crate::report::{Diagnostic, Span, did_you_mean, error};

/// How many symbols a message lists.
const MAX_LISTED: usize = 12;

/// One parameter's check.
pub(crate) struct Check<'a> {
    pub name: &'a Name,
    pub allowed: Allowed,
    pub domain: Span,
    /// `None` if no cell may be blank.
    pub blanks: Option<&'a Blanks>,
    /// The place of each cell, as far as is known, and that of the value.
    pub places: std::vec::IntoIter<Span>,
    pub span: Span,
    /// The indices of the cell in hand.
    pub path: Vec<(Kind, i64)>,
}

impl Compiler<'_> {
    /// A range of numbers may be written with the parameter's own sizes, which are not known until
    /// it has been read. So unless `is_final`, a part that cannot be worked out is left out.
    pub fn allowed(&mut self, domain: &Node, scope: &Scope, is_final: bool) -> Result<Allowed> {
        let parts = if let NodeKind::Set(parts) = &domain.kind {
            parts
        } else {
            std::slice::from_ref(domain)
        };
        let (mut words, mut numbers, mut is_any) = (Vec::new(), Vec::new(), false);
        for part in parts {
            if let NodeKind::Name(name) = &part.kind
                && part.is_any_text()
                && self.modules.find(scope, Namespace::Values, name).is_none()
            {
                is_any = true;
                continue;
            }
            let is_range = matches!(&part.kind, NodeKind::Chain(first, _) if matches!(first.kind, NodeKind::Integer(_)));
            if is_range && !is_final {
                continue;
            }
            let members = match self.eval(part, scope) {
                Err(_) if !is_final => continue,
                // As for a variable, a string by itself stands for its letters.
                Ok(text @ Value::String(_)) if std::ptr::eq(part, domain) => {
                    self.list(&text, part.span)?.items.clone()
                }
                Ok(list @ Value::List(_)) => self.flatten(&[list], part.span)?,
                Ok(one) if !one.is_list() && std::ptr::eq(part, domain) => {
                    let hint = "write a range such as `1..9`, a set such as `{\"w\", \"b\"}`, an enum, `bool` or `text`";
                    return Err(self.mismatch("a domain", &one, part.span).hint(hint));
                }
                value => vec![value?],
            };
            for member in members {
                if let Value::String(word) = member {
                    words.push(word.to_string())
                } else {
                    numbers.push(member)
                }
            }
        }
        let Value::Set(values, kind) = self.set_of(&numbers, domain.span)? else {
            unreachable!("it makes a set")
        };
        words.extend(
            values.iter().map_while(|value| kind.name(value, &self.enums)).map(String::from),
        );
        Ok(Allowed {
            values,
            kind,
            symbols: if is_any { Symbols::Any } else { Symbols::Listed(words) },
        })
    }

    /// The value with each word as the domain has it, unless a cell is not in the domain.
    pub fn checked(&mut self, value: &Value, check: &mut Check<'_>) -> Result<Value> {
        if value.is_list() {
            let list = self.list(value, check.span)?;
            let mut items = Vec::with_capacity(list.items.len());
            for (index, item) in (list.first..=list.last()).zip(&list.items) {
                check.path.push((list.index_kind, index));
                items.push(self.checked(item, check)?);
                check.path.pop();
            }
            return Ok(if let Value::Set(..) = value {
                value.clone()
            } else {
                list.with_items(items)
            });
        }
        let place = check.places.next();
        let admitted = self.admitted(value, place.unwrap_or(check.span), check);
        admitted.ok_or_else(|| self.refusal((!value.is_blank()).then_some(value), place, check))
    }

    fn admitted(&self, value: &Value, place: Span, check: &Check<'_>) -> Option<Value> {
        let Allowed { values, kind, symbols } = &check.allowed;
        let is_enum = |kind| matches!(kind, Kind::Enum(_));
        let blank = || check.blanks.map(|blanks| blanks.at(place));
        let number = match value {
            Value::MaybeBlank(_) => return check.blanks.map(|_| value.clone()),
            Value::String(text) if let Some(symbol) = self.symbol(text, check) => {
                return Some(symbol);
            }
            Value::String(text) => match data::cell(text) {
                Some(Datum::Blank) => return blank(),
                Some(Datum::Integer(number)) => i64::try_from(number).ok(),
                _ => None,
            },
            Value::Integer(number) => number.try_into().ok(),
            Value::Bool(holds) if *kind == Kind::Bool => Some(i64::from(*holds)),
            Value::Number(it) if it.kind == *kind && it.bottom.is_one() => {
                (&it.top.constant).try_into().ok()
            }
            _ => None,
        };
        let is_blank = |blank: &Value| {
            plainly_equal(value, blank).unwrap_or_else(|| self.brief(value) == self.brief(blank))
        };
        match number {
            Some(it) if values.contains(it) && is_enum(*kind) == is_enum(value.kind()) => {
                Some(Value::of_kind(it, *kind))
            }
            _ if let Some(blank) = blank().filter(is_blank) => Some(blank.filled().clone()),
            _ if matches!(symbols, Symbols::Any) => Some(Value::String(self.spelt(value)?.into())),
            Some(it) if !is_enum(value.kind()) => self.symbol(&it.to_string(), check),
            _ => None,
        }
    }

    /// A listed symbol or enum value, in the domain's own spelling.
    fn symbol(&self, text: &str, check: &Check<'_>) -> Option<Value> {
        let Symbols::Listed(listed) = &check.allowed.symbols else { return None };
        let symbol = Value::String(listed[spelling(listed, text)?].as_str().into());
        let is_enum = matches!(check.allowed.kind, Kind::Enum(_));
        let named = is_enum.then(|| self.as_kind(&symbol, check.allowed.kind, check.span).ok());
        Some(named.flatten().unwrap_or(symbol))
    }

    /// `value` is `None` for a blank.
    fn refusal(&self, value: Option<&Value>, place: Option<Span>, check: &Check<'_>) -> Diagnostic {
        let (name, Allowed { values, kind, symbols }) = (&check.name.text, &check.allowed);
        let cell = if check.path.is_empty() {
            name.to_string()
        } else {
            format!(
                "{name}[{}]",
                Vec::from_iter(check.path.iter().map(|it| it.0.show(it.1, &self.enums))).join(", ")
            )
        };
        let text = value.map(|it| self.spelt(it).or_else(|| self.brief(it)).unwrap_or("…".into()));
        let what = text.as_ref().map_or("blank".into(), |text| format!("`{text}`"));
        let mut error = error!(place.unwrap_or(check.span), "`{cell}` may not be {what}")
            .label(check.domain, "it must be in this");
        let listed = if let Symbols::Listed(listed) = symbols { &listed[..] } else { &[] };
        let mut choices =
            Vec::from_iter(listed.iter().take(MAX_LISTED).map(|it| format!("`{it}`")));
        choices.extend((listed.len() > MAX_LISTED).then(|| "…".into()));
        choices.extend(
            (*kind == Kind::Integer && !values.is_empty())
                .then(|| format!("a number in {values:?}")),
        );
        if !choices.is_empty() {
            let blank = if check.blanks.is_some() { ", or `.` for a blank" } else { "" };
            error = error.note(format!("it may be {}{blank}", choices.join(", ")));
        }
        error.maybe_hint(match text {
            Some(text) => did_you_mean(&text, listed.iter().map(String::as_str)).or_else(|| {
                let is_first =
                    place.is_some() && check.path.first().is_some_and(|index| index.1 == 1);
                (is_first && text.contains(char::is_alphabetic))
                    .then(|| "if this line is a title, put `# ` before it".into())
            }),
            None => Some("fill it in, or declare the parameter with a `blank`".into()),
        })
    }
}

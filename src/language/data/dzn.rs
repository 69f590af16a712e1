//! MiniZinc's `.dzn` data files.

use dashu_int::IBig;
use indexmap::IndexMap;
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::cells::scientific;
use super::datum::{Array, Assigned, Axis, Datum, Member};
use crate::report::{Diagnostic, Span, error, limits};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/dzn.pest"]
    pub struct DznGrammar;
}
use grammar::{DznGrammar, Rule};

pub(crate) fn read_dzn(file: u32, text: &str) -> Result<Vec<Assigned>, Diagnostic> {
    let mut depth = 0usize;
    for (at, bracket) in text.match_indices(['(', '[', '{', ')', ']', '}']) {
        depth = if "([{".contains(bracket) { depth + 1 } else { depth.saturating_sub(1) };
        if depth > limits::NESTING {
            return Err(limits::too_deep(Span::new(file, at..at + 1)));
        }
    }
    let pairs = DznGrammar::parse(Rule::file, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        unread(Span::new(file, at..at))
    })?;
    let assignments = pairs.map(|pair| Vec::from_iter(pair.into_inner()));
    let mut assignments = Vec::from_iter(assignments.flat_map(<[_; 2]>::try_from));
    if assignments.is_empty() {
        return Err(error!(Span::new(file, 0..0), "this file sets nothing"));
    }
    // Their order has no meaning, so sizes and index sets are read before the arrays that name them.
    assignments.sort_by_cached_key(|[_, value]| {
        let atoms = Vec::from_iter(value.clone().into_inner().map(|atom| atom.as_rule()));
        (atoms != [Rule::number], atoms == [Rule::call])
    });
    let mut reader = DznReader { file, known: IndexMap::new() };
    for [name, value] in assignments {
        let (name, span) = (unquoted(&name).to_string(), reader.span(&name));
        let assigned = Assigned { name: name.clone(), span, value: reader.value(value) };
        if let Some(first) = reader.known.insert(name, assigned) {
            return Err(error!(span, "`{}` is given twice", first.name));
        }
    }
    Ok(reader.known.into_values().collect())
}

struct DznReader {
    file: u32,
    known: IndexMap<String, Assigned>,
}

/// What stands between brackets: the values that a colon follows, and the others.
#[derive(Default)]
struct Entries {
    keys: Vec<Datum>,
    items: Vec<Datum>,
}

impl DznReader {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        Span::new(self.file, pair.as_span().start()..pair.as_span().end())
    }

    fn named(&self, name: &str) -> Option<&Datum> {
        Some(self.known.get(name)?.value.as_ref().ok()?.bare())
    }

    fn entries<'a>(
        &self,
        pairs: impl Iterator<Item = Pair<'a, Rule>>,
    ) -> Result<Entries, Diagnostic> {
        let mut entries = Entries::default();
        for pair in pairs {
            match pair.as_rule() {
                Rule::colon => entries.keys.extend(entries.items.pop()),
                Rule::plain => entries.items.extend(scientific(pair.as_str())),
                _ => entries.items.push(self.value(pair)?),
            }
        }
        Ok(entries)
    }

    /// A literal, or several that ranges, `union` and `++` join.
    fn value(&self, pair: Pair<Rule>) -> Result<Datum, Diagnostic> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let mut operands = vec![self.atom(parts.next().ok_or_else(|| unread(span))?)?];
        while let (Some(operator), Some(atom)) = (parts.next(), parts.next()) {
            let mut operand = self.atom(atom)?;
            if operator.as_str().contains("..") {
                let first = operands.pop().expect("an operand came before");
                operand = range(first, operator.as_str(), operand).ok_or_else(|| unread(span))?;
            }
            operands.push(operand);
        }
        let whole = operands.into_iter().map(Some).reduce(|left, right| joined(left?, right?));
        Ok(Datum::Placed(span, whole.flatten().ok_or_else(|| unread(span))?.into()))
    }

    fn atom(&self, pair: Pair<Rule>) -> Result<Datum, Diagnostic> {
        let (text, span) = (pair.as_str(), self.span(&pair));
        let datum = match pair.as_rule() {
            Rule::number => number(text),
            Rule::string => unescaped(&text[1..text.len() - 1]).map(Datum::Word),
            Rule::absent => Some(Datum::Blank),
            Rule::name => Some(match (text.parse(), self.named(unquoted(&pair))) {
                (Ok(holds), _) => Datum::Bool(holds),
                (_, Some(number @ (Datum::Integer(_) | Datum::Decimal(_)))) => number.clone(),
                _ => Datum::Word(unquoted(&pair).into()),
            }),
            Rule::set => {
                let members = self.entries(pair.into_inner())?.items;
                Some(Datum::Set(members.into_iter().map(|one| [one.clone(), one]).collect()))
            }
            Rule::call => self.call(pair)?,
            Rule::matrix | Rule::layer => {
                let rows = pair.into_inner().map(|row| self.entries(row.into_inner()));
                matrix(rows.collect::<Result<_, _>>()?, span)
            }
            Rule::cube => {
                let layers = pair.into_inner().map(|layer| self.atom(layer));
                Some(Datum::List(layers.collect::<Result<_, _>>()?))
            }
            _ => list(self.entries(pair.into_inner())?, span),
        };
        datum.ok_or_else(|| unread(span))
    }

    /// `array2d(1..2, jobs, […])` and its kin, and enums that have no names.
    fn call(&self, call: Pair<Rule>) -> Result<Option<Datum>, Diagnostic> {
        let mut parts = call.into_inner();
        let name = parts.next().expect("a call starts with a name").as_str();
        let mut arguments = self.entries(parts)?.items;
        let last = arguments.pop().expect("a call has an argument").into_bare();
        Ok(match (name, last) {
            (_, Datum::List(items)) if name == format!("array{}d", arguments.len()) => {
                let axes = arguments.iter().map(|set| self.axis(set)).collect();
                Some(Datum::Array(Array { axes, items }.into()))
            }
            ("anon_enum", count) => range(Datum::Integer(IBig::ONE), "..", count),
            ("_", set @ Datum::Set(_)) => Some(set),
            ("to_enum", number) => Some(number),
            _ => None,
        })
    }

    fn axis(&self, set: &Datum) -> Axis {
        let set = match set.bare() {
            Datum::Word(name) => self.named(name).unwrap_or(set.bare()),
            set => set,
        };
        let Datum::Set(ranges) = set else { return Axis::default() };
        let ends = || ranges.iter().flatten().map(Datum::bare);
        if let (Some(Datum::Integer(first)), Some(Datum::Integer(last))) =
            (ends().next(), ends().next_back())
        {
            let length = usize::try_from(last - first + 1u8).unwrap_or(0);
            return Axis { first: first.try_into().ok(), length: Some(length) };
        }
        let is_listed = ranges.iter().all(|[first, last]| first == last);
        Axis { first: None, length: is_listed.then_some(ranges.len()) }
    }
}

fn unread(span: Span) -> Diagnostic {
    error!(span, "this is not `.dzn` data that cpsolve can read").note(
        "it reads `name = value;` with numbers, names, strings, sets, arrays and records, and does not compute",
    )
}

fn unquoted<'a>(name: &Pair<'a, Rule>) -> &'a str {
    name.as_str().trim_matches('\'')
}

fn number(text: &str) -> Option<Datum> {
    let has_radix = text.contains(['x', 'o', 'b']) && text.len() < limits::NUMBER_BITS / 4;
    if has_radix {
        return Some(Datum::Integer(IBig::from_str_with_radix_prefix(text).ok()?.0));
    }
    scientific(text)
}

/// `None` for a string that computes, as `"\(n)"` does.
fn unescaped(mut rest: &str) -> Option<String> {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (digits, radix, most) = match escape.strip_prefix('x') {
            Some(digits) => (digits, 16, 2),
            None => (escape, 8, 3),
        };
        let count = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        bytes.push(match escape.bytes().next()? {
            b'n' => b'\n',
            b't' => b'\t',
            quoted @ (b'"' | b'\'' | b'\\') => quoted,
            _ => u8::from_str_radix(&digits[..count], radix).ok()?,
        });
        rest = &digits[count.max(1)..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok()
}

/// A `<` in the operator leaves that end out.
fn range(first: Datum, operator: &str, last: Datum) -> Option<Datum> {
    let moved = |end: Datum, is_open: bool, step: i8| match end {
        Datum::Integer(number) if is_open => Some(Datum::Integer(number + step)),
        _ if is_open => None,
        end => Some(end),
    };
    let first = moved(first, operator.starts_with('<'), 1)?;
    Some(Datum::Set(vec![[first, moved(last, operator.ends_with('<'), -1)?]]))
}

fn joined(left: Datum, right: Datum) -> Option<Datum> {
    fn chained<T>(mut left: Vec<T>, right: Vec<T>) -> Vec<T> {
        left.extend(right);
        left
    }
    match (left, right) {
        (Datum::Set(left), Datum::Set(right)) => Some(Datum::Set(chained(left, right))),
        (Datum::List(left), Datum::List(right)) => Some(Datum::List(chained(left, right))),
        (Datum::Word(left), Datum::Word(right)) => Some(Datum::Word(left + &right)),
        _ => None,
    }
}

/// `[1, 2]`, `[0: 1, 2]`, `[a: 1, b: 2]` or `[(1, a): 5, (1, b): 6]`; or a tuple or a record.
fn list(Entries { keys, items }: Entries, span: Span) -> Option<Datum> {
    match &keys[..] {
        [] => Some(Datum::List(items)),
        [start] if let Datum::Integer(first) = start.bare() => {
            let axis = Axis { first: Some(first.try_into().ok()?), length: Some(items.len()) };
            Some(Datum::Array(Array { axes: vec![axis], items }.into()))
        }
        _ if keys.len() == items.len() => keyed(keys, items, span),
        _ => None,
    }
}

fn keyed(keys: Vec<Datum>, items: Vec<Datum>, span: Span) -> Option<Datum> {
    let mut members = Vec::new();
    let mut rows = IndexMap::<String, Entries>::new();
    for (key, value) in keys.into_iter().zip(items) {
        let span = key.span().unwrap_or(span);
        match key.into_bare() {
            Datum::List(mut parts) if parts.len() > 1 => {
                let row = rows.entry(parts.remove(0).text()?).or_default();
                row.keys.push(if parts.len() == 1 { parts.remove(0) } else { Datum::List(parts) });
                row.items.push(value);
            }
            key => members.push(Member { name: key.text()?, span, value }),
        }
    }
    for (name, row) in rows {
        members.push(Member { name, span, value: keyed(row.keys, row.items, span)? });
    }
    Some(Datum::Object(members))
}

/// Its first row may be the keys of the columns, and each other row may start with its own.
fn matrix(mut rows: Vec<Entries>, span: Span) -> Option<Datum> {
    let has_header = rows.first().is_some_and(|row| row.items.is_empty());
    let columns = if has_header { rows.remove(0).keys } else { Vec::new() };
    let mut all = Entries::default();
    for row in rows {
        all.keys.extend(row.keys);
        all.items.push(list(Entries { keys: columns.clone(), items: row.items }, span)?);
    }
    list(all, span)
}

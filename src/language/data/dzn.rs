//! MiniZinc's `.dzn` data files.

use indexmap::IndexMap;
use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::datum::Datum;
use crate::report::{Diagnostic, Span, error, plural};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/dzn.pest"]
    pub struct DznGrammar;
}
use grammar::{DznGrammar, Rule};

/// A value that cannot be read is an error only for a model that needs it.
pub(crate) type Assignments = IndexMap<String, (Result<Datum, Diagnostic>, Span)>;

pub(crate) fn read_dzn(file: u32, text: &str) -> Result<Assignments, Diagnostic> {
    let pairs = DznGrammar::parse(Rule::file, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        error!(Span::new(file, at..at), "this is not `.dzn` data that cpsolve can read")
            .note("it reads `name = value;` with integers, Booleans, enum values, sets and arrays")
    })?;
    let mut reader = DznReader { file, known: Assignments::new() };
    for mut parts in pairs.map(Pair::into_inner) {
        let (Some(name), Some(value)) = (parts.next(), parts.next()) else { break };
        let (span, datum) = (reader.span(&name), reader.value(value));
        if reader.known.insert(name.as_str().into(), (datum, span)).is_some() {
            return Err(error!(span, "`{}` is given twice", name.as_str()));
        }
    }
    Ok(reader.known)
}

struct DznReader {
    file: u32,
    known: Assignments,
}

impl DznReader {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        Span::new(self.file, pair.as_span().start()..pair.as_span().end())
    }

    fn values(&self, pair: Pair<Rule>) -> Result<Vec<Datum>, Diagnostic> {
        pair.into_inner().map(|item| self.value(item)).collect()
    }

    fn value(&self, pair: Pair<Rule>) -> Result<Datum, Diagnostic> {
        let (text, span) = (pair.as_str(), self.span(&pair));
        Ok(match pair.as_rule() {
            Rule::number => {
                Datum::Integer(super::cells::whole_number(text).ok_or_else(|| {
                    error!(span, "`{text}` is not a whole number written in full")
                })?)
            }
            Rule::name => match (text.parse(), self.known.get(text)) {
                (Ok(holds), _) => Datum::Bool(holds),
                (_, Some((Ok(datum @ Datum::Integer(_)), _))) => datum.clone(),
                _ => Datum::Word(text.into()),
            },
            Rule::string => Datum::Word(text[1..text.len() - 1].into()),
            Rule::absent => Datum::Blank,
            Rule::set => {
                let range = |part: Pair<Rule>| -> Result<[Datum; 2], Diagnostic> {
                    let ends = match part.as_rule() {
                        Rule::range => self.values(part)?,
                        _ => vec![self.value(part)?],
                    };
                    Ok([ends[0].clone(), ends[ends.len() - 1].clone()])
                };
                Datum::Set(pair.into_inner().map(range).collect::<Result<_, _>>()?)
            }
            Rule::call => self.array(pair)?,
            _ => Datum::List(self.values(pair)?),
        })
    }

    /// `array2d(1..2, 1..3, […])` and its kin.
    fn array(&self, call: Pair<Rule>) -> Result<Datum, Diagnostic> {
        let span = self.span(&call);
        let mut parts = Vec::from_iter(call.into_inner().skip(1));
        let items = self.values(parts.pop().expect("the grammar ends a call with a list"))?;
        let axes = parts.into_iter().map(|part| Ok(self.axis(&self.value(part)?)));
        let axes: Vec<_> = axes.collect::<Result<_, Diagnostic>>()?;
        // One index set may be known only to the MiniZinc model.
        let sure = axes.iter().flatten().fold(1, |size: usize, axis| size.saturating_mul(axis.1));
        let (rest, unknown) = (items.len() / sure.max(1), axes.iter().filter(|it| it.is_none()));
        let lengths = Vec::from_iter(axes.iter().map(|axis| axis.map_or(rest, |axis| axis.1)));
        if unknown.count() > 1 || axes.len() > 6 {
            return Err(error!(span, "the sizes of this array are not in the file")
                .hint("write its index sets as ranges, such as `1..4`"));
        } else if lengths.iter().copied().fold(1, usize::saturating_mul) != items.len()
            || lengths.is_empty()
        {
            let message = format!("{} do not fill these index sets", plural(items.len(), "item"));
            return Err(Diagnostic::new(span, message));
        }
        let list = match items.is_empty() {
            true => Datum::List(items),
            false => crate::language::data::datum::nest(&mut items.into_iter(), &lengths),
        };
        let firsts = axes.into_iter().map(|axis| axis?.0).collect();
        Ok(Datum::Indexed(firsts, Box::new(list)))
    }

    /// The first index, unless it is an enum's, and the length.
    fn axis(&self, set: &Datum) -> Option<(Option<i64>, usize)> {
        let set = match set {
            Datum::Word(name) => self.known.get(name)?.0.as_ref().ok()?,
            set => set,
        };
        let Datum::Set(ranges) = set else { return None };
        match &ranges[..] {
            [[Datum::Integer(first), Datum::Integer(last)]] => {
                Some((first.try_into().ok(), (last - first + 1u8).try_into().unwrap_or(0)))
            }
            _ => ranges.iter().all(|[first, last]| first == last).then_some((None, ranges.len())),
        }
    }
}

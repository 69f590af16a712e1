//! Tables, whose header says what each column is for.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{self, is_cell, is_name};
use super::datum::{Datum, Size, Symbols, Wanted, is_named, letters, spelling};
use crate::report::{Diagnostic, Span, did_you_mean, error, plural};

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "sum", "grand total"];

pub(super) struct Table<'a> {
    pub header: Row<'a>,
    pub rows: Vec<Row<'a>>,
    pub layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Separated,
    Spaced,
    Records,
}

pub(super) struct Row<'a> {
    pub fields: Vec<Field<'a>>,
    pub span: Span,
    pub may_be_comment: bool,
}

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
    /// In a record, the value that `text` spells.
    pub datum: Option<&'a Datum>,
}

impl Row<'_> {
    pub fn text(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| &field.text)
    }

    /// Its fields, but for any empty ones at the end.
    fn width(&self) -> usize {
        self.fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1)
    }
}

impl Table<'_> {
    fn headings(&self) -> impl Iterator<Item = &str> {
        self.header.fields.iter().map(|field| &*field.text)
    }

    pub fn has(&self, name: &str) -> bool {
        self.headings().any(|heading| is_named(heading, name))
    }

    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.text(column))
    }

    /// The columns that are for none of these parameters.
    fn free_columns(&self, params: &[&str]) -> impl Iterator<Item = usize> {
        let is_free = |&at: &usize| !params.iter().any(|name| is_named(self.header.text(at), name));
        (0..self.header.fields.len()).filter(is_free)
    }

    fn column(&self, name: &str) -> Result<usize, Diagnostic> {
        let all = 0..self.header.fields.len();
        let mut found = Vec::from_iter(all.clone().filter(|&at| self.header.text(at) == name));
        if found.is_empty() {
            found.extend(all.filter(|&at| is_named(self.header.text(at), name)));
        }
        match found[..] {
            [column] => Ok(column),
            [] => Err(error!(self.header.span, "no column is named `{name}`")
                .maybe_hint(did_you_mean(name, self.headings()))),
            [_, second, ..] => {
                Err(error!(self.header.fields[second].span, "two columns are named `{name}`"))
            }
        }
    }

    /// The column that names the rows: the first with names that is not for one of `params`.
    fn label_column(&self, params: &[&str]) -> Option<usize> {
        self.free_columns(params).find(|&at| self.texts(at).any(is_name))
    }

    pub fn row_labels(&self, params: &[&str]) -> Option<Vec<String>> {
        let is_filled = |&at: &usize| self.texts(at).any(|text| !text.is_empty());
        let column =
            self.label_column(params).or_else(|| self.free_columns(params).find(is_filled))?;
        Some(self.texts(column).filter(|text| !text.is_empty()).map(String::from).collect())
    }

    /// `has_row_labels` is whether the rows need names too. Otherwise a column of words is data, if
    /// they all are.
    pub fn column_labels(&self, params: &[&str], has_row_labels: bool) -> Vec<String> {
        let mut columns = Vec::from_iter(self.free_columns(params));
        columns.retain(|&at| !self.header.text(at).is_empty());
        if has_row_labels || columns.iter().any(|&at| !self.texts(at).any(is_name)) {
            let labels = self.label_column(params);
            columns.retain(|&at| Some(at) != labels);
        }
        columns.into_iter().map(|at| self.header.text(at).into()).collect()
    }

    /// Reads the column of the parameter's name, or those of its last index.
    pub fn by_names(&self, wanted: &Wanted) -> Result<Datum, Diagnostic> {
        if wanted.shape.len() < 2 && (self.has(wanted.name) || wanted.across().is_empty()) {
            let rows = self.read(&[self.column(wanted.name)?], wanted)?;
            return Ok(Datum::List(rows.into_iter().flatten().collect()));
        }
        let columns = wanted.across().iter().map(|label| self.column(label));
        let mut rows = self.read(&columns.collect::<Result<Vec<_>, _>>()?, wanted)?;
        match (wanted.shape.len(), rows.len()) {
            (1, 1) => Ok(Datum::List(rows.remove(0))),
            (1, count) => {
                let found = plural(count, "row");
                Err(error!(self.header.span, "found {found} under this header, and 1 was expected"))
            }
            _ => Ok(Datum::List(rows.into_iter().map(Datum::List).collect())),
        }
    }

    /// Reads all but the columns that cannot be data: those of names, those with nothing in them,
    /// and those of other parameters. `None` if the rest do not fit.
    pub fn by_contents(&self, wanted: &Wanted) -> Option<Result<Datum, Diagnostic>> {
        let heading = |at: usize| self.header.text(at);
        let is_empty = |at: usize| heading(at).is_empty() && self.texts(at).all(str::is_empty);
        let (names, columns): (Vec<usize>, Vec<usize>) = self
            .free_columns(&wanted.others)
            .filter(|&at| !is_empty(at))
            .partition(|&at| wanted.is_of_numbers() && self.texts(at).all(is_label));
        let fits = match *wanted.shape {
            [_] => columns.len() == 1,
            [_, Size::Known(width)] => columns.len() == width,
            // The rows of a matrix must be in the order of its columns.
            [height, width @ Size::Open(_)] if height == width => names.iter().all(|&label| {
                self.texts(label).zip(&columns).all(|(name, &at)| is_named(name, heading(at)))
            }),
            // With no width to go by, a column of words among the others may be data.
            [_, _] => !columns.is_empty() && names.iter().all(|&at| at < columns[0]),
            _ => false,
        };
        let is_grid = self.layout != Layout::Records && columns.len() == self.header.fields.len();
        if !fits || is_grid || columns.iter().any(|&at| heading(at).is_empty()) {
            return None;
        }
        let is_list = wanted.shape.len() == 1;
        let item = |mut row: Vec<Datum>| if is_list { row.remove(0) } else { Datum::List(row) };
        let rows = self.read(&columns, wanted);
        Some(rows.map(|rows| Datum::List(rows.into_iter().map(item).collect())))
    }

    fn read(&self, columns: &[usize], wanted: &Wanted) -> Result<Vec<Vec<Datum>>, Diagnostic> {
        let mut is_used = vec![false; columns.iter().max().map_or(0, |last| last + 1)];
        columns.iter().for_each(|&at| is_used[at] = true);
        self.rows.iter().try_for_each(|row| self.check_row(row, &is_used))?;
        self.refuse_totals(&is_used)?;
        let currency =
            |&at: &usize| self.texts(at).find_map(|text| text.matches(CURRENCIES).next());
        let currencies = Vec::from_iter(columns.iter().map(currency));
        let read = |row: &Row| {
            let fields = columns.iter().map(|&at| &row.fields[at]).zip(&currencies);
            fields.map(|(field, &currency)| field.cell(currency, wanted)).collect()
        };
        self.in_order(columns, wanted)?.into_iter().map(read).collect()
    }

    /// Refuses a row that may not be an item's. `is_used` ends at the last column that is read.
    fn check_row(&self, row: &Row, is_used: &[bool]) -> Result<(), Diagnostic> {
        let full = self.header.fields.len();
        let needed = if self.layout == Layout::Spaced { full } else { is_used.len() };
        let unused = (0..row.fields.len()).filter(|&at| is_used.get(at) != Some(&true));
        let texts = Vec::from_iter(unused.map(|at| row.text(at)).filter(|text| !text.is_empty()));
        let filled = row.fields.iter().filter(|field| !field.text.is_empty()).count();
        let is_footer = full > 2 && self.rows.last().is_some_and(|last| last.span == row.span);
        let is_prose = |text: &str| text.contains(':') || text.split_whitespace().count() > 3;
        let is_note = filled == 1
            && matches!(texts[..], [only] if !is_cell(only) && (is_footer || is_prose(only)));
        let is_units = row.span == self.rows[0].span
            && row.fields.iter().all(|it| ["-", ""].contains(&&*it.text));
        if row.may_be_comment {
            Err(cells::ambiguous(row.span, "a comment, or a row that starts with `#`")
                .hint("put a space after the `#` of a comment, or quotes round a name"))
        } else if row.fields.len() < needed || row.width() > full {
            let found = plural(row.fields.len(), "field");
            Err(error!(row.span, "this row has {found}, and the header has {full}").note(
                "a number cannot have thousands separators, and a name with a separator in it needs quotes",
            ))
        } else if self.layout == Layout::Records {
            Ok(())
        } else if texts.iter().copied().any(is_total) {
            Err(total_or_item(row))
        } else if is_units {
            Err(cells::ambiguous(row.span, "units, or a row of blanks")
                .hint("write `.` for each blank, or delete it"))
        } else if is_note {
            Err(cells::ambiguous(row.span, "a note, or a row of blanks")
                .hint("write `.` for each blank, or put `# ` before it"))
        } else {
            Ok(())
        }
    }

    /// Refuses a last row that adds up the others in every column of numbers, whatever it is called.
    /// In a small table that may be chance, unless it has no name where they have.
    fn refuse_totals(&self, is_used: &[bool]) -> Result<(), Diagnostic> {
        if self.layout == Layout::Records {
            return Ok(());
        }
        let Some((last, items @ [_, _, ..])) = self.rows.split_last() else { return Ok(()) };
        let number = |row: &Row, at: usize| {
            row.text(at).trim_matches(CURRENCIES).trim().replace(',', ".").parse::<f64>().ok()
        };
        let mut sums = 0;
        for at in 0..last.fields.len() {
            let Some(total) = number(last, at).filter(|total| total.is_finite()) else { continue };
            let sum: f64 = items.iter().flat_map(|row| number(row, at)).sum();
            if (sum - total).abs() > 1e-9 * total.abs() {
                return Ok(());
            }
            sums += usize::from(total != 0.0);
        }
        let labels = self.label_column(&[]).filter(|&at| is_used.get(at) != Some(&true));
        let is_unnamed = labels.is_some_and(|at| last.text(at).is_empty());
        if is_unnamed && sums > 0 || items.len() > 2 && sums > 1 {
            return Err(total_or_item(last));
        }
        Ok(())
    }

    /// The rows. If the first index is an enum and they have names, they come in its order.
    fn in_order(&self, used: &[usize], wanted: &Wanted) -> Result<Vec<&Row<'_>>, Diagnostic> {
        let is_across = wanted.shape.len() == 1 && used.len() > 1;
        let labels = match wanted.labels.first() {
            Some(labels) if !labels.is_empty() && !is_across => labels,
            _ => return Ok(self.rows.iter().collect()),
        };
        let key = |text: &str| String::from_iter(letters(text));
        let numbered = || labels.iter().enumerate().rev();
        let exact = FxHashMap::from_iter(numbered().map(|(at, label)| (&**label, at)));
        let mut alike = FxHashMap::from_iter(numbered().map(|(at, label)| (key(label), at)));
        alike.remove("");
        let place = |text: &str| exact.get(text).or_else(|| alike.get(&key(text))).copied();
        let count = |column: &usize| self.texts(*column).flat_map(place).count();
        let unused = (0..self.header.fields.len()).rev().filter(|at| !used.contains(at));
        let matching = unused.max_by_key(count).filter(|column| count(column) > 0);
        let are_names = |at: &usize| {
            !used.contains(at) && FxHashSet::from_iter(self.texts(*at)).len() == self.rows.len()
        };
        let column = matching.or_else(|| self.label_column(&wanted.others).filter(are_names));
        let Some(column) = column else {
            return Ok(self.rows.iter().collect());
        };
        let mut ordered = vec![None; labels.len()];
        for row in &self.rows {
            let name = row.text(column);
            let span = row.fields.get(column).map_or(row.span, |field| field.span);
            let Some(place) = place(name) else {
                return Err(error!(span, "`{name}` is not an index of this parameter")
                    .maybe_hint(did_you_mean(name, labels.iter().map(String::as_str))));
            };
            if ordered[place].replace(row).is_some() {
                return Err(error!(span, "`{name}` has two rows"));
            }
        }
        let absent = |label| error!(self.header.span, "no row is for `{label}`");
        ordered
            .into_iter()
            .zip(labels)
            .map(|(row, label)| row.ok_or_else(|| absent(label)))
            .collect()
    }
}

fn is_total(label: &str) -> bool {
    let initial = letters(label).next().unwrap_or_default();
    TOTALS.iter().any(|total| total.starts_with(initial) && is_named(label, total))
}

fn total_or_item(row: &Row) -> Diagnostic {
    cells::ambiguous(row.span, "an item, or the total of the others")
        .hint("delete a total, or put `# ` before it; an item may move up")
}

/// A name, or such a one as `#12`.
fn is_label(text: &str) -> bool {
    is_name(text)
        || text.strip_prefix('#').is_some_and(|rest| rest.chars().all(char::is_alphanumeric))
}

impl Field<'_> {
    /// `currency` is the sign that the numbers of its column may have.
    fn cell(&self, currency: Option<&str>, wanted: &Wanted) -> Result<Datum, Diagnostic> {
        if let Some(datum) = self.datum.filter(|datum| !matches!(datum.bare(), Datum::Word(_))) {
            return Ok(datum.clone());
        }
        let text = &*self.text;
        if let (Ok(number), None, [_, ..]) = (text.parse::<i64>(), &wanted.symbols, wanted.shape) {
            return Ok(Datum::Integer(number.into()));
        }
        let number = || cells::cell(text.replacen(currency?, "", 1).trim());
        let cell = cells::cell(text).or_else(number);
        let datum = match &wanted.symbols {
            Some(symbols) => {
                let is_word = |cell: &Datum| match symbols {
                    Symbols::Listed(listed) => spelling(listed, text).is_some(),
                    Symbols::Any => !cell.is_blank(),
                };
                cell.filter(|cell| !is_word(cell)).unwrap_or_else(|| Datum::Word(text.into()))
            }
            None => {
                let word = || {
                    let exact = wanted.words.iter().find(|word| **word == text);
                    let word =
                        exact.or_else(|| wanted.words.iter().find(|word| is_named(text, word)));
                    Some(Datum::Word(word?.to_string()))
                };
                cell.or_else(word).ok_or_else(|| cells::not_a_cell(text, self.span))?
            }
        };
        Ok(Datum::Placed(self.span, datum.into()))
    }
}

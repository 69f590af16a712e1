//! Finds a table: in text by its header, or in a list of records.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use super::cells::{is_cell, is_name, is_number};
use super::datum::{Datum, is_named};
use super::line::{Line, Separator, comment_start, lines};
use super::table::{Field, Layout, Row, Table};
use crate::report::limits;

const SEPARATORS: [Separator; 5] = [
    Separator::Csv(b'\t'),
    Separator::Csv(b';'),
    Separator::Csv(b','),
    Separator::Bars,
    Separator::Spaces,
];
/// How far down a header is looked for.
pub(super) const MAX_TITLES: usize = 100;

impl<'a> Table<'a> {
    /// The table whose header has one of these names or, if there are none, any table.
    pub fn in_text(file: u32, text: &'a str, names: &[&str]) -> Option<Table<'a>> {
        if !text.contains(char::is_alphabetic) {
            return None;
        }
        let mut headers = SEPARATORS.iter().flat_map(|&by| header(lines(file, text, by), names));
        let header = headers.next()?;
        let below = lines(file, text, header.separator);
        let below = below.filter(|line| line.span.start > header.span.start && is_filled(line));
        let layout = if header.has_separators() { Layout::Separated } else { Layout::Spaced };
        let table = Table { rows: rows(&header, below), header: row(&header), layout };
        // `Demand per day` over one line of numbers is a title.
        let is_title = layout == Layout::Spaced
            && names.iter().filter(|name| table.has(name)).count() == 1
            && table.rows.len() == 1;
        if is_title { None } else { Some(table) }
    }

    /// Each key is a column. A record that lacks it has a blank there.
    pub fn of_records(list: &'a Datum) -> Option<Table<'a>> {
        let (records, mut headings) = (list.records()?, IndexMap::new());
        // Letter case matters only if it tells two keys of one record apart.
        let is_cased = records.iter().map(Datum::members).any(|members| {
            IndexSet::<String>::from_iter(members.iter().map(|it| it.name.to_lowercase())).len()
                < members.len()
        });
        let key = |name: &str| if is_cased { name.into() } else { name.to_lowercase() };
        for member in records.iter().flat_map(Datum::members) {
            let heading =
                Field { text: Cow::Borrowed(&member.name), span: member.span, datum: None };
            headings.entry(key(&member.name)).or_insert(heading);
        }
        if records.len().saturating_mul(headings.len()) > limits::LIST_LENGTH {
            return None;
        }
        let mut rows = Vec::new();
        for record in records {
            let span = record.span()?;
            let mut fields = vec![Field { text: "".into(), span, datum: None }; headings.len()];
            for member in record.members() {
                let (text, span) = (
                    member.value.text().unwrap_or_default(),
                    member.value.span().unwrap_or(member.span),
                );
                fields[headings.get_index_of(&key(&member.name))?] =
                    Field { text: text.into(), span, datum: Some(&member.value) };
            }
            rows.push(Row { fields, span, may_be_comment: false });
        }
        let fields = headings.into_values().collect();
        let header = Row { fields, span: rows[0].span, may_be_comment: false };
        Some(Table { header, rows, layout: Layout::Records })
    }
}

/// A header has at least two fields and no number, and a row under it is as wide. It is the last
/// such line above the first number, of those that have the most of `names`; or the first, if there
/// is no number.
fn header<'a>(lines: impl Iterator<Item = Line<'a>>, names: &[&str]) -> Option<Line<'a>> {
    let is_remark = |line: &Line| starts_with_hash(line) && !is_hash_field(line);
    let top = lines.take(MAX_TITLES).filter(|line| is_filled(line) && !is_remark(line));
    let mut top = Vec::from_iter(top);
    let has_number = |line: &Line| line.fields.iter().any(|field| is_number(field));
    let score = |at: usize| {
        let (line, mut below) = (&top[at], top[at + 1..].iter().take(3));
        let is_as_wide = |row: &Line| (width(line)..=line.fields.len()).contains(&width(row));
        let has = |name: &&&str| line.fields.iter().any(|field| is_named(field, name));
        let count = names.iter().filter(has).count();
        // Under two of the names, it is the rows that are wrong.
        let fits = below.any(|row| {
            is_as_wide(row)
                || row.fields.len() == line.fields.len()
                || count > 1 && row.has_separators()
        });
        let is_header = line.fields.iter().filter(|field| !is_cell(field)).count() > 1
            && !starts_with_hash(line)
            && !has_number(line);
        (is_header && fits && (count > 0 || names.is_empty())).then_some(count)
    };
    let first = (0..top.len()).find(|&at| score(at).is_some())?;
    if top[..first].iter().any(|line| line.words().all(is_cell)) {
        return None;
    }
    let above = (first..top.len()).take_while(|&at| !has_number(&top[at]));
    let is_all_text = !top.iter().any(has_number);
    let best =
        above.max_by_key(|&at| (score(at), if is_all_text { top.len() - at } else { at }))?;
    Some(top.swap_remove(best))
}

/// The lines under a header, without their comments.
fn rows<'a>(header: &Line, lines: impl Iterator<Item = Line<'a>>) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for mut line in lines {
        if !starts_with_hash(&line) {
            if let Some(start) = comment_start(line.text, header.has_separators()) {
                line.truncate(start);
            }
            rows.push(row(&line));
        } else if is_hash_field(&line) && line.fields.len() == header.fields.len() {
            rows.push(Row { may_be_comment: true, ..row(&line) });
        }
    }
    // Among names, `#2` is no row that has been commented out.
    let are_all_hashed = rows.iter().all(|row| row.may_be_comment);
    let has_names = rows.iter().any(|row| is_name(row.text(0)));
    for row in rows.iter_mut().filter(|row| row.may_be_comment) {
        let is_numbered = row.text(0)[1..].starts_with(|c: char| c.is_ascii_digit());
        row.may_be_comment = !(are_all_hashed || has_names && is_numbered);
    }
    rows
}

fn row<'a>(line: &Line<'a>) -> Row<'a> {
    let field = |&text: &&'a str| Field {
        text: if text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() },
        span: line.span_of(text),
        datum: None,
    };
    Row { fields: line.fields.iter().map(field).collect(), span: line.span, may_be_comment: false }
}

fn is_filled(line: &Line) -> bool {
    !line.is_ruler() && line.fields.iter().any(|field| !field.is_empty())
}

/// `#` by itself may be the name of the first column.
fn starts_with_hash(line: &Line) -> bool {
    line.text.trim_start().starts_with('#') && !(line.has_separators() && line.fields[0] == "#")
}

/// Whether a line that starts with `#` could be a row, as `#1,12,40` could.
fn is_hash_field(line: &Line) -> bool {
    line.has_separators() && line.fields[0].starts_with('#') && !line.fields[0].starts_with("# ")
}

/// Its fields, but for any empty ones at the end.
fn width(line: &Line) -> usize {
    line.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

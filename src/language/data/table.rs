//! Tables, whose header says what each column is for.

use rustc_hash::FxHashMap;

use super::cells::{self, is_cell, is_name, is_number};
use super::datum::{Datum, Size, Symbols, Wanted, is_named, letters, spelling};
use super::line::{Line, Separator, lines};
use super::skipping::strip_comment;
use crate::report::{Diagnostic, did_you_mean, error, plural};

const SEPARATORS: [Separator; 5] = [
    Separator::Csv(b'\t'),
    Separator::Csv(b';'),
    Separator::Csv(b','),
    Separator::Bars,
    Separator::Spaces,
];
/// How far down a header is looked for.
const MAX_TITLES: usize = 100;

pub(super) struct DataTable<'a> {
    pub header: Line<'a>,
    text: &'a str,
}

fn is_filled(line: &Line) -> bool {
    !line.is_ruler() && line.fields.iter().any(|field| !field.is_empty())
}

/// `#` may also be the name of the first column.
fn is_comment(line: &Line) -> bool {
    line.text.trim_start().starts_with('#') && !(line.has_separators() && line.fields[0] == "#")
}

/// Its fields, but for any empty ones at the end.
fn width(line: &Line) -> usize {
    line.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
}

impl<'a> DataTable<'a> {
    /// A header has at least two fields and no number, and a row under it is as wide. It is the
    /// last such line above the first number, of those that have the most of `names`; or the first,
    /// if there is no number.
    fn find(file: u32, text: &'a str, names: &[&str]) -> Option<DataTable<'a>> {
        let with = |separator| {
            let all = lines(file, text, separator).take(MAX_TITLES);
            let mut top = Vec::from_iter(all.filter(|line| is_filled(line) && !is_comment(line)));
            let has_number = |line: &Line| line.fields.iter().any(|field| is_number(field));
            let score = |at: usize| {
                let (line, mut below) = (&top[at], top[at + 1..].iter().take(3));
                let is_as_wide =
                    |row: &Line| (width(line)..=line.fields.len()).contains(&width(row));
                let is_header = line.fields.iter().filter(|field| !is_cell(field)).count() > 1
                    && below.any(|row| is_as_wide(row) || row.fields.len() == line.fields.len());
                let has = |name: &&&str| line.fields.iter().any(|field| is_named(field, name));
                let count = names.iter().filter(has).count();
                (is_header && !has_number(line) && (count > 0 || names.is_empty())).then_some(count)
            };
            let first = (0..top.len()).find(|&at| score(at).is_some())?;
            let is_row = |line: &Line| line.words().all(is_cell);
            let above = (first..top.len()).take_while(|&at| !has_number(&top[at]));
            let is_all_text = !top.iter().any(has_number);
            let rank = |&at: &usize| (score(at), if is_all_text { top.len() - at } else { at });
            let at = above.max_by_key(rank).filter(|_| !top[..first].iter().any(is_row))?;
            Some(DataTable { header: top.swap_remove(at), text })
        };
        text.contains(char::is_alphabetic).then(|| SEPARATORS.into_iter().find_map(with))?
    }

    /// The table whose header has one of these names.
    pub fn named(file: u32, text: &'a str, names: &[&str]) -> Option<DataTable<'a>> {
        let table = (!names.is_empty()).then(|| DataTable::find(file, text, names))??;
        // `Demand per day` over one line of numbers is a title.
        let is_title = table.header.separator == Separator::Spaces
            && names.iter().filter(|name| table.has(name)).count() == 1
            && table.below().nth(1).is_none();
        (!is_title).then_some(table)
    }

    pub fn any(file: u32, text: &'a str) -> Option<DataTable<'a>> {
        DataTable::find(file, text, &[])
    }

    pub fn has(&self, name: &str) -> bool {
        self.header.fields.iter().any(|field| is_named(field, name))
    }

    fn below(&self) -> impl Iterator<Item = Line<'a>> {
        let Line { span, separator, .. } = self.header;
        let all = lines(span.file, self.text, separator);
        all.filter(move |line| line.span.start > span.start && is_filled(line))
    }

    fn column(&self, name: &str) -> Result<usize, Diagnostic> {
        let fields = &self.header.fields;
        let exact = Vec::from_iter((0..fields.len()).filter(|&at| fields[at] == name));
        let alike = (0..fields.len()).filter(|&at| is_named(fields[at], name));
        match if exact.is_empty() { alike.collect() } else { exact }[..] {
            [column] => Ok(column),
            [] => Err(error!(self.header.span, "no column is named `{name}`")
                .maybe_hint(did_you_mean(name, fields.iter().copied()))),
            [_, second, ..] => {
                let span = self.header.span_of(fields[second]);
                Err(error!(span, "two columns are named `{name}`"))
            }
        }
    }

    /// The first column of names that is not for one of `params`; or at `depth` 1, the headings of
    /// the columns beside it.
    pub fn labels(&self, params: &[&str], depth: usize) -> Option<Vec<String>> {
        let (headings, rows) = (
            &self.header.fields[..width(&self.header)],
            Vec::from_iter(self.below().filter(|row| !is_comment(row))),
        );
        let column =
            |at: usize| rows.iter().map(move |row| row.fields.get(at).copied().unwrap_or_default());
        let free = Vec::from_iter(
            (0..headings.len()).filter(|&at| !params.iter().any(|it| is_named(headings[at], it))),
        );
        let names = free.iter().copied().find(|&at| column(at).any(is_name));
        Some(match depth {
            0 => column(names.or(free.first().copied())?)
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect(),
            _ => free
                .iter()
                .filter(|&&at| Some(at) != names)
                .map(|&at| headings[at].into())
                .collect(),
        })
    }

    /// Reads the column of the parameter's name, or those of its last index.
    pub fn by_names(&self, wanted: &mut Wanted) -> Result<Datum, Diagnostic> {
        if wanted.shape.len() < 2 && (self.has(wanted.name) || wanted.across().is_empty()) {
            let rows = self.read(&[self.column(wanted.name)?], wanted)?;
            let mut items = Vec::from_iter(rows.into_iter().flatten());
            // A parameter with no shape is one number if only the first row has one.
            let is_one = items.iter().rposition(|item| !item.is_blank()) == Some(0);
            let is_scalar = is_one && wanted.shape.is_empty();
            return Ok(if is_scalar { items.swap_remove(0) } else { Datum::List(items) });
        }
        let labels = wanted.across();
        // The names that it has may just confirm the order of the columns.
        let confirms = |(at, label): (usize, &String)| self.column(label).is_ok_and(|it| it == at);
        let is_in_order = width(&self.header) == labels.len()
            && labels.iter().enumerate().filter(|it| self.has(it.1)).all(confirms);
        let columns: Vec<usize> = match is_in_order {
            true => (0..labels.len()).collect(),
            false => labels.iter().map(|label| self.column(label)).collect::<Result<_, _>>()?,
        };
        let mut rows = self.read(&columns, wanted)?;
        match (wanted.shape.len(), rows.len()) {
            (1, 1) => Ok(Datum::List(rows.remove(0))),
            (1, count) => {
                let message =
                    format!("found {} under this header, and 1 was expected", plural(count, "row"));
                Err(Diagnostic::new(self.header.span, message))
            }
            _ => Ok(Datum::List(rows.into_iter().map(Datum::List).collect())),
        }
    }

    /// Reads all but the columns that cannot be data: those of names, and those with nothing in
    /// them. `None` if there is no such column, or the rest do not fit.
    pub fn by_contents(&self, wanted: &mut Wanted) -> Option<Result<Datum, Diagnostic>> {
        let (fields, rows) =
            (&self.header.fields, Vec::from_iter(self.below().filter(|row| !is_comment(row))));
        let all = |at: usize, is: fn(&str) -> bool| {
            rows.iter().all(|row| is(row.fields.get(at).copied().unwrap_or_default()))
        };
        let is_empty = |at: usize| fields[at].is_empty() && all(at, str::is_empty);
        let (names, columns): (Vec<usize>, Vec<usize>) =
            (0..fields.len()).filter(|&at| !is_empty(at)).partition(|&at| all(at, is_name));
        let fits = match *wanted.shape {
            [_] => columns.len() == 1,
            [_, Size::Known(width)] => columns.len() == width,
            // The rows of a matrix must be in the order of its columns.
            [rows_size, size] if rows_size == size => names.iter().all(|&label| {
                let mut pairs = rows.iter().zip(&columns);
                pairs.all(|(row, &column)| is_named(row.fields[label], fields[column]))
            }),
            [_, _] => !columns.is_empty(),
            _ => false,
        };
        if !fits || columns.len() == fields.len() || columns.iter().any(|&at| fields[at].is_empty())
        {
            return None;
        } else if let ([rows_size, size @ Size::Open(_)], Some(&at)) = (wanted.shape, names.first())
            && rows_size != size
        {
            let message = format!("the column `{}` is left out, as it holds no number", fields[at]);
            wanted.warnings.push(Diagnostic::new(self.header.span, message));
        }
        let is_list = wanted.shape.len() == 1;
        let item = |mut row: Vec<Datum>| if is_list { row.remove(0) } else { Datum::List(row) };
        Some(
            self.read(&columns, wanted)
                .map(|rows| Datum::List(rows.into_iter().map(item).collect())),
        )
    }

    fn read(&self, columns: &[usize], wanted: &mut Wanted) -> Result<Vec<Vec<Datum>>, Diagnostic> {
        let mut rows = Vec::new();
        for mut line in self.below() {
            if self.is_row(&mut line, columns)? {
                rows.push(line);
            }
        }
        self.sort(&mut rows, columns, wanted)?;
        let mut read = |row: &Line| columns.iter().map(|&at| self.cell(row, at, wanted)).collect();
        rows.iter().map(&mut read).collect()
    }

    /// Refuses a line that is neither a comment nor an item's row.
    fn is_row(&self, line: &mut Line, columns: &[usize]) -> Result<bool, Diagnostic> {
        let (full, used) = (self.header.fields.len(), columns.iter().max().map_or(0, |at| at + 1));
        if is_comment(line) {
            let is_like_id = !line.text.starts_with("# ") && !columns.contains(&0);
            if is_like_id && line.fields.len() == full {
                let error = cells::ambiguous(line.span, "a comment, or a row that starts with `#`");
                return Err(error.hint("put a space after the `#`, or delete it"));
            }
            return strip_comment(line, false).map(|_| false);
        }
        // Any other `#` is part of a name.
        let last = line.fields.get(width(&self.header) - 1).map(|field| line.offset(field));
        if last.is_some_and(|last| line.text.find('#') >= Some(last)) {
            strip_comment(line, false)?;
        }
        let unused = (0..line.fields.len()).filter(|at| !columns.contains(at));
        let texts = Vec::from_iter(unused.map(|at| line.fields[at]).filter(|it| !it.is_empty()));
        let is_total = |text: &&str| {
            ["total", "totals", "sum", "grand total"].iter().any(|it| is_named(text, it))
        };
        let is_short = line.fields.len() < used.max(if line.has_separators() { 0 } else { full });
        if is_short || width(line) > full {
            let message = format!(
                "this row has {}, and the header has {full}",
                plural(line.fields.len(), "field")
            );
            Err(Diagnostic::new(line.span, message).note("a number cannot have thousands separators, and a name with a separator in it needs quotes"))
        } else if texts.iter().any(is_total) {
            Err(cells::ambiguous(line.span, "an item, or the total of the others")
                .hint("delete it, or put `# ` before it"))
        } else if texts.len() == 1
            && !is_cell(texts[0])
            && line.fields.iter().filter(|it| !it.is_empty()).count() == 1
        {
            Err(cells::ambiguous(line.span, "a note, or a row of blanks")
                .hint("write `.` for each blank, or put `# ` before it"))
        } else {
            Ok(true)
        }
    }

    /// If the first index is an enum and a column names its values, puts the rows in its order.
    fn sort(&self, rows: &mut [Line], used: &[usize], wanted: &Wanted) -> Result<(), Diagnostic> {
        let labels = wanted.labels.first().map_or(&[][..], Vec::as_slice);
        let numbered = || labels.iter().enumerate().rev();
        let exact = FxHashMap::from_iter(numbered().map(|(at, label)| (&**label, at)));
        let alike = FxHashMap::from_iter(
            numbered().map(|(at, label)| (String::from_iter(letters(label)), at)),
        );
        let place = |row: &Line, column: usize| {
            let field = row.fields.get(column).filter(|_| !labels.is_empty())?;
            let loosely = || {
                alike
                    .get(&String::from_iter(letters(field)))
                    .filter(|_| letters(field).next().is_some())
            };
            exact.get(field).or_else(loosely).copied()
        };
        let count = |column: &usize| rows.iter().flat_map(|row| place(row, *column)).count();
        let unused = (0..self.header.fields.len()).rev().filter(|at| !used.contains(at));
        let Some(column) = unused.max_by_key(count).filter(|column| count(column) > 0) else {
            return Ok(());
        };
        let mut is_seen = vec![false; labels.len()];
        for row in &*rows {
            let field = row.fields.get(column).copied().unwrap_or(row.text);
            let error = |what: &str| error!(row.span_of(field), "`{field}` {what}");
            let hint = || did_you_mean(field, labels.iter().map(String::as_str));
            let place = place(row, column)
                .ok_or_else(|| error("is not an index of this parameter").maybe_hint(hint()))?;
            if std::mem::replace(&mut is_seen[place], true) {
                return Err(error("has two rows"));
            }
        }
        if let Some(absent) = is_seen.iter().position(|is_seen| !is_seen) {
            return Err(error!(self.header.span, "no row is for `{}`", labels[absent]));
        }
        rows.sort_by_cached_key(|row| place(row, column));
        Ok(())
    }

    fn cell(&self, row: &Line, column: usize, wanted: &mut Wanted) -> Result<Datum, Diagnostic> {
        let field = row.fields[column];
        if let Some(symbols) = &wanted.symbols {
            let is_word = |cell: &Datum| match symbols {
                Symbols::Listed(listed) => spelling(listed, field).is_some(),
                Symbols::Any => !cell.is_blank(),
            };
            let cell = cells::cell(field).filter(|cell| !is_word(cell));
            let cell = cell.unwrap_or_else(|| Datum::Word(field.replace("\"\"", "\"")));
            return Ok(Datum::Placed(row.span_of(field), cell.into()));
        }
        let is_first_blank = !wanted.has_blank && wanted.warnings.is_empty();
        if field.is_empty() && wanted.shape.len() == 1 && is_first_blank {
            let message =
                format!("`{}` is empty here, and is read as 0", self.header.fields[column]);
            let hint = "write a number, or declare the parameter with a `blank`";
            wanted.warnings.push(Diagnostic::new(row.span_of(field), message).hint(hint));
        }
        let word = || {
            let exact = wanted.words.iter().find(|word| **word == field);
            exact.or_else(|| wanted.words.iter().find(|word| is_named(field, word)))
        };
        let datum = cells::cell(field).or_else(|| Some(Datum::Word(word()?.to_string())));
        datum.ok_or_else(|| cells::not_a_cell(field, row.span_of(field)))
    }
}

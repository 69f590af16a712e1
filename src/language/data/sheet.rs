//! Data in rows and columns, which is read as a table or as a grid once a parameter wants it.

use super::batch::{Entries, Entry};
use super::cells::{self, is_grouped, is_name};
use super::datum::{Datum, Offer, Wanted, is_named, known_lengths};
use super::grid::read_grid;
use super::header::MAX_TITLES;
use super::line::{Separator, lines};
use super::skipping::separator;
use super::symbols;
use super::table::{Layout, Table};
use crate::report::{Diagnostic, Span, advice, error};

#[derive(Clone, Copy)]
pub(crate) enum Sheet<'a> {
    /// A file that is neither JSON nor `.dzn`, and its number among the sources.
    Text(u32, &'a str),
    /// A list of objects.
    Records(&'a Datum),
}

impl<'a> Sheet<'a> {
    fn named_table(self, names: &[&str]) -> Option<Table<'a>> {
        match self {
            _ if names.is_empty() => None,
            Sheet::Text(file, text) => Table::in_text(file, text, names),
            Sheet::Records(_) => {
                self.any_table().filter(|it| names.iter().any(|name| it.has(name)))
            }
        }
    }

    fn any_table(self) -> Option<Table<'a>> {
        match self {
            Sheet::Text(file, text) => Table::in_text(file, text, &[]),
            Sheet::Records(list) => Table::of_records(list),
        }
    }

    /// `params` are the names that its columns may have.
    fn table(self, params: &[&str]) -> Option<Table<'a>> {
        self.named_table(params).or_else(|| self.any_table())
    }

    pub fn row_labels(self, params: &[&str]) -> Option<Vec<String>> {
        self.table(params)?.row_labels(params)
    }

    pub fn column_labels(self, params: &[&str], has_row_labels: bool) -> Option<Vec<String>> {
        Some(self.table(params)?.column_labels(params, has_row_labels))
    }

    /// Its headings.
    pub fn offers(self, params: &[&str]) -> Vec<Offer> {
        // A title would pass for a header with spaces in it.
        let unnamed = || self.any_table().filter(|table| table.layout != Layout::Spaced);
        let Some(table) = self.named_table(params).or_else(unnamed) else { return Vec::new() };
        let offer = |at: usize| {
            let mut filled = table.texts(at).filter(|text| !text.is_empty());
            let first = filled.next().unwrap_or_default();
            let is_one = !is_name(first) && filled.all(|text| text == first);
            Offer { name: table.header.text(at).into(), span: table.header.fields[at].span, is_one }
        };
        (0..table.header.fields.len()).map(offer).collect()
    }

    /// The number that follows a name, as in `Capacity: 13kg` or `Max. budget,$20`.
    pub fn number_beside(self, name: &str) -> Option<Span> {
        let Sheet::Text(file, text) = self else { return None };
        let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
        lines(file, text, Separator::Spaces).take(MAX_TITLES).find_map(|line| {
            let words = line.words().flat_map(|word| word.split(['=', ':']));
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let is_setting = |run: &&[&str]| {
                let Some((number, label @ [_, ..])) = run.split_last() else { return false };
                let has_name = is_named(&label.concat(), name)
                    || label.iter().any(|word| is_named(word, name)) && name.chars().count() > 1;
                has_name && has_digit(number) && !is_name(number) && !line.text.starts_with('#')
            };
            let run = words.split_inclusive(has_digit).find(is_setting)?;
            Some(line.span_of(run[run.len() - 1]))
        })
    }

    pub fn read(self, wanted: &Wanted) -> Result<Datum, Diagnostic> {
        let datum = self.read_cells(wanted)?;
        if let Sheet::Text(_, text) = self {
            check_decimal_marks(&datum, text)?;
        }
        Ok(datum)
    }

    fn read_cells(self, wanted: &Wanted) -> Result<Datum, Diagnostic> {
        let across = Vec::from_iter(wanted.across().iter().map(String::as_str));
        // Under a header with the parameter's name, the values of its index are the names of rows.
        let names = [&[wanted.name], &wanted.others[..]].concat();
        let own = if wanted.shape.len() < 2 { self.named_table(&names) } else { None };
        let own = own.filter(|table| table.has(wanted.name));
        if let Some(table) = own.or_else(|| self.named_table(&across)) {
            return table.by_names(wanted);
        }
        // Only a header could say which column is which.
        let needs_names = |table: &Table| {
            let is_across = wanted.shape.len() == 2
                || table.rows.len() == 1 && table.layout == Layout::Separated;
            wanted.is_shared || is_across && !across.is_empty()
        };
        let may_need_names = wanted.is_shared || !across.is_empty();
        let by_contents = || self.table(&wanted.others)?.by_contents(wanted);
        match self {
            _ if may_need_names && let Some(table) = self.any_table().filter(needs_names) => {
                if wanted.shape.len() > 1 && across.is_empty() {
                    return Err(no_column(table.header.span));
                }
                table.by_names(wanted)
            }
            Sheet::Records(list) => by_contents()
                .unwrap_or_else(|| Err(no_column(list.span().expect("records have a place")))),
            Sheet::Text(file, _) if wanted.is_shared => Err(no_column(Span::new(file, 0..0))),
            Sheet::Text(file, text) => {
                refuse_lost_header(file, text, &across)?;
                let grid = match &wanted.symbols {
                    Some(symbols) if !wanted.is_of_numbers() => {
                        return symbols::read(file, text, wanted, symbols);
                    }
                    _ => read_grid(file, text, wanted),
                };
                grid.or_else(|error| {
                    by_contents().unwrap_or_else(|| Err(error.maybe_hint(each_hint(text, wanted))))
                })
            }
        }
    }
}

/// A line that names two of the columns is no title, though it could not be read as a header.
fn refuse_lost_header(file: u32, text: &str, columns: &[&str]) -> Result<(), Diagnostic> {
    if columns.len() < 2 {
        return Ok(());
    }
    let Some(top) = lines(file, text, Separator::Spaces)
        .take(MAX_TITLES)
        .position(|line| !line.is_empty() && line.words().all(cells::is_cell))
    else {
        return Ok(());
    };
    for line in lines(file, text, Separator::Spaces).take(top) {
        let named = columns.iter().filter(|name| line.words().any(|word| is_named(word, name)));
        if named.count() > 1 && !line.text.starts_with('#') {
            return Err(error!(
                line.span,
                "this names the columns, but has not one heading for each"
            )
            .hint("put commas between the headings and between the cells"));
        }
    }
    Ok(())
}

fn no_column(span: Span) -> Diagnostic {
    error!(span, "no column here is for this parameter")
}

/// `1.250` and `1,250` are over a thousand in much of the world. They are decimals only if another
/// number shows that mark to be a decimal mark, or a comma separates the fields.
fn check_decimal_marks(datum: &Datum, text: &str) -> Result<(), Diagnostic> {
    let mut numbers = Vec::new();
    datum.for_each_cell(&mut |cell| {
        if let (Some(span), Datum::Integer(_) | Datum::Decimal(_)) = (cell.span(), cell.bare()) {
            let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
            let digits = text[span.range()].trim_matches(|c| !is_part(c));
            if digits.contains(['.', ',']) {
                numbers.push((digits, span));
            }
        }
    });
    if numbers.is_empty() {
        return Ok(());
    }
    let separator = separator(text);
    for mark in ['.', ','] {
        let mut marked = numbers.iter().filter(|(digits, _)| digits.contains(mark)).peekable();
        let Some(&&(digits, span)) = marked.peek() else { continue };
        let is_shown = marked.any(|(digits, _)| !is_grouped(digits, |c| c == mark));
        let is_clear = match (mark, separator) {
            ('.', Separator::Csv(b',')) => true,
            (',', Separator::Spaces) => false,
            _ => is_shown,
        };
        if !is_clear && is_shown {
            return Err(cells::ambiguous(span, "decimals, or cells with commas between them")
                .hint("write a decimal with a point, or put `;` between the cells"));
        } else if !is_clear {
            return Err(error!(
                span,
                "`{digits}` could have a decimal mark or a thousands separator"
            )
            .hint(format!("write `{}`, or `{digits}0`", digits.replace(mark, ""))));
        }
    }
    Ok(())
}

/// Suggests `--each`, if the file starts with two puzzles.
fn each_hint(text: &str, wanted: &Wanted) -> Option<String> {
    let lengths = known_lengths(wanted.shape);
    let entries = Entries::new(text.lines().map(|line| Ok(line.into())), lengths.as_deref());
    let fits = |entry: &Entry| read_grid(0, &entry.text, wanted).is_ok();
    let each = format!("to solve each puzzle in it, pass `--each {}=@FILE`", wanted.name);
    (wanted.shape.len() > 1 && entries.flatten().take(2).filter(fits).count() == 2)
        .then(|| advice::either(each, "it holds several puzzles; keep one".into()))
}

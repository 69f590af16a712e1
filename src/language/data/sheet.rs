//! Reads a file that is neither JSON nor `.dzn`, as a table or as a grid.

use super::batch::Entries;
use super::datum::{Datum, Size, Symbols, Wanted};
use super::grid::read_grid;
use super::symbols;
use super::table::DataTable;
use crate::report::{Diagnostic, Span, error};

/// Those of `names` that the file's header has.
pub(crate) fn header_names<'a>(text: &str, names: &[&'a str]) -> Vec<&'a str> {
    let Some(table) = DataTable::named(0, text, names) else { return Vec::new() };
    names.iter().copied().filter(|name| table.has(name)).collect()
}

/// What a table calls its rows or, at `depth` 1, its columns. `params` are the names that its other
/// columns may have.
pub(crate) fn index_names(
    file: u32,
    text: &str,
    params: &[&str],
    depth: usize,
) -> Option<Vec<String>> {
    DataTable::named(file, text, params)
        .or_else(|| DataTable::any(file, text))?
        .labels(params, depth)
}

pub(crate) fn read_sheet(file: u32, text: &str, wanted: &mut Wanted) -> Result<Datum, Diagnostic> {
    let mut names = Vec::from_iter(wanted.across().iter().map(String::as_str));
    names.extend((wanted.shape.len() < 2).then_some(wanted.name));
    // Under a header with the parameter's name, the values of its index are the names of rows.
    let own = (wanted.shape.len() == 1 && names.len() > 1)
        .then(|| DataTable::named(file, text, &[wanted.name]));
    let table = own.flatten().or_else(|| DataTable::named(file, text, &names));
    if let Some(table) = table.or_else(|| wanted.is_shared.then(|| DataTable::any(file, text))?) {
        return match names.is_empty() {
            true => Err(error!(table.header.span, "no column here is for this parameter")),
            false => table.by_names(wanted),
        };
    } else if wanted.is_shared {
        return Err(error!(Span::new(file, 0..0), "no column here is for this parameter"));
    }
    let grid = match &wanted.symbols {
        Some(symbols) => symbols::read(file, text, wanted.name, wanted.shape, symbols),
        None => read_grid(file, text, wanted.name, wanted.shape),
    };
    let datum = grid.or_else(|error| {
        let is_of_numbers = wanted
            .symbols
            .as_ref()
            .is_none_or(|it| matches!(it, Symbols::Listed(listed) if listed.is_empty()));
        let read = DataTable::any(file, text)
            .filter(|_| is_of_numbers)
            .and_then(|table| table.by_contents(wanted));
        read.unwrap_or_else(|| Err(error.maybe_hint(each_hint(text, wanted))))
    })?;
    if let ([_, _], labels @ [_, ..]) = (wanted.shape, wanted.across())
        && let Some(table) =
            DataTable::any(file, text).filter(|table| table.header.has_separators())
    {
        let message = format!("the columns are taken to be {}, in that order", labels.join(", "));
        let warning = Diagnostic::new(table.header.span, message);
        wanted.warnings.push(warning.hint("give them those names, and they may be in any order"));
    }
    Ok(datum)
}

/// Suggests `--each`, if the file starts with two puzzles.
fn each_hint(text: &str, wanted: &Wanted) -> Option<String> {
    let length = |size: &Size| if let Size::Known(length) = *size { Some(length) } else { None };
    let lengths: Option<Vec<usize>> = wanted.shape.iter().map(length).collect();
    let entries = Entries::new(text.lines().map(|line| Ok(line.into())), lengths.as_deref());
    let fits = |entry: &crate::language::data::batch::Entry| {
        read_grid(0, &entry.text, "", wanted.shape).is_ok()
    };
    (wanted.shape.len() > 1 && entries.flatten().take(2).filter(fits).count() == 2)
        .then(|| format!("to solve each puzzle in it, pass `--each {}=@FILE`", wanted.name))
}

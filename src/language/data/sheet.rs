//! Reads a file that is neither JSON nor `.dzn`, as a table or as a grid.

use super::batch::Entries;
use super::datum::{Datum, Size, Wanted};
use super::grid::read_grid;
use super::table::DataTable;
use crate::report::{Diagnostic, Span, error};

/// Those of `names` that the file's header has.
pub(crate) fn header_names<'a>(text: &str, names: &[&'a str]) -> Vec<&'a str> {
    let Some(table) = DataTable::named(0, text, names) else { return Vec::new() };
    names.iter().copied().filter(|name| table.has(name)).collect()
}

pub(crate) fn read_sheet(file: u32, text: &str, wanted: &mut Wanted) -> Result<Datum, Diagnostic> {
    let mut names = Vec::from_iter(wanted.across().iter().map(String::as_str));
    names.extend((wanted.shape.len() < 2).then_some(wanted.name));
    let table = DataTable::named(file, text, &names);
    if let Some(table) = table.or_else(|| wanted.is_shared.then(|| DataTable::any(file, text))?) {
        return match names.is_empty() {
            true => Err(error!(table.header.span, "no column here is for this parameter")),
            false => table.by_names(wanted),
        };
    } else if wanted.is_shared {
        return Err(error!(Span::new(file, 0..0), "no column here is for this parameter"));
    }
    let datum = read_grid(file, text, wanted.name, wanted.shape).or_else(|error| {
        let read = DataTable::any(file, text).and_then(|table| table.by_contents(wanted));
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

//! Lays out cells, lists and grids as text.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use crate::language::compile::{Dimension, Enum, Kind};

/// A value that is ready to be laid out.
pub(crate) enum Printed {
    /// The commonest cell, which needs no string of its own.
    Number(i64),
    Cell(String),
    List(Dimension, Vec<Printed>),
}

/// How a solution looks on a terminal.
#[derive(Default)]
pub(crate) struct Look {
    /// Whether a grid of Booleans is drawn with blocks.
    pub has_blocks: bool,
    /// The variables that stand out.
    pub bold: FxHashSet<usize>,
}

pub(super) const BOLD: Style = AnsiColor::Cyan.on_default().bold();

/// The text without its colours.
fn plain(cell: &str) -> Cow<'_, str> {
    if cell.contains('\x1b') {
        cell.replace(&format!("{BOLD}"), "").replace(&format!("{BOLD:#}"), "").into()
    } else {
        cell.into()
    }
}

impl Look {
    pub fn cell(&self, var: usize, value: i64, kind: Kind, enums: &[Enum]) -> Printed {
        match !self.bold.is_empty() && self.bold.contains(&var) {
            true => Printed::Cell(format!("{BOLD}{}{BOLD:#}", kind.show(value, enums))),
            false if kind == Kind::Integer => Printed::Number(value),
            false => Printed::Cell(kind.show(value, enums)),
        }
    }

    /// Turns each row of a Boolean grid into blocks. Columns with names keep a cell each.
    pub fn drawn(&self, printed: Printed) -> Printed {
        let block = |cell: &Printed| match cell {
            Printed::Cell(text) if matches!(&*plain(text), "true" | "false") => {
                Some(text.replace("true", "██").replace("false", " ·"))
            }
            _ => None,
        };
        let row = |row: &Printed| {
            let Printed::List(dimension, cells) = row else { return None };
            let mut blocks: Vec<String> = cells.iter().map(block).collect::<Option<_>>()?;
            if dimension.kind == Kind::Integer {
                blocks = vec![blocks.concat()];
            }
            Some(Printed::List(*dimension, blocks.into_iter().map(Printed::Cell).collect()))
        };
        match (self.has_blocks.then(|| printed.depth()), printed) {
            (Some(3..), Printed::List(outer, planes)) => {
                Printed::List(outer, planes.into_iter().map(|plane| self.drawn(plane)).collect())
            }
            (Some(2), Printed::List(outer, rows)) => {
                Printed::List(outer, rows.iter().map(row).collect::<Option<_>>().unwrap_or(rows))
            }
            (_, printed) => printed,
        }
    }
}

impl Printed {
    pub fn array(dimensions: &[Dimension], cells: &mut impl Iterator<Item = Printed>) -> Printed {
        match dimensions {
            [] => cells.next().expect("there is a cell for each place"),
            [outer, inner @ ..] => Printed::List(
                *outer,
                (0..outer.length).map(|_| Printed::array(inner, cells)).collect(),
            ),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Printed::List(_, items) => 1 + items.iter().map(Printed::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    fn items(&self) -> &[Printed] {
        if let Printed::List(_, items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The names of its indices, if they are enum values.
    fn labels(&self, enums: &[Enum]) -> Vec<String> {
        match self {
            Printed::List(dimension, _) if dimension.kind != Kind::Integer => {
                dimension.labels(enums).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A list is its items with spaces between, and a grid its rows on lines of their own.
    pub fn write(&self, text: &mut String, enums: &[Enum]) {
        match self {
            Printed::Number(digit @ 0..=9) => text.push(char::from(b'0' + *digit as u8)),
            Printed::Number(number) => text.push_str(itoa::Buffer::new().format(*number)),
            Printed::Cell(cell) => text.push_str(cell),
            Printed::List(..) if self.depth() == 1 => self.write_items(text, " ", enums),
            Printed::List(..) => {
                self.write_grid(text, "", enums);
                text.pop();
            }
        }
    }

    fn write_items(&self, text: &mut String, gap: &str, enums: &[Enum]) {
        for (at, item) in self.items().iter().enumerate() {
            text.push_str(if at > 0 { gap } else { "" });
            item.write(text, enums);
        }
    }

    pub fn write_named(&self, text: &mut String, name: &str, enums: &[Enum]) {
        match (self, self.depth()) {
            (Printed::List(dimension, planes), 3..) => {
                for (label, plane) in dimension.labels(enums).zip(planes) {
                    plane.write_named(text, &format!("{name}[{label}]"), enums);
                }
            }
            (Printed::List(dimension, _), depth)
                if depth == 2 || dimension.kind != Kind::Integer =>
            {
                _ = writeln!(text, "{name} =");
                self.write_grid(text, "  ", enums);
            }
            (_, depth) => {
                text.extend([name, if depth == 1 { " = [" } else { " = " }]);
                self.write_items(text, ", ", enums);
                text.push_str(if depth == 1 { "]\n" } else { "\n" });
            }
        }
    }

    /// The columns that it takes, and whether it ends in a digit.
    #[inline]
    fn measure(&self, enums: &[Enum]) -> (usize, bool) {
        if let Printed::Number(0..=9) = self { (1, true) } else { self.measure_text(enums) }
    }

    fn measure_text(&self, enums: &[Enum]) -> (usize, bool) {
        if let Printed::Number(number) = self {
            return (itoa::Buffer::new().format(*number).len(), true);
        }
        let mut text = String::new();
        self.write(&mut text, enums);
        let text = plain(&text);
        (text.width(), text.ends_with(|c: char| c.is_ascii_digit()))
    }

    /// An aligned grid. Indices that are enum values label its rows and columns.
    pub fn write_grid(&self, text: &mut String, indent: &str, enums: &[Enum]) {
        let heading = self.items().first().map_or(Vec::new(), |row| row.labels(enums));
        let (heading, labels) =
            (Vec::from_iter(heading.into_iter().map(Printed::Cell)), self.labels(enums));
        let cells = self.items().iter().flat_map(Printed::items).map(|cell| cell.measure(enums));
        let (width, is_numeric) =
            cells.fold((0, false), |all, one| (all.0.max(one.0), all.1 | one.1));
        let width = heading.iter().map(|name| name.measure(enums).0).fold(width, usize::max);
        let margin = labels.iter().map(|label| label.width() + 2).max().unwrap_or(0);
        let pad = |text: &mut String, count: usize| (0..count).for_each(|_| text.push(' '));
        let label = |at: usize| labels.get(at).map_or("", String::as_str);
        let rows = self.items().iter().enumerate().map(|(at, row)| (label(at), row.items()));
        for (label, row) in
            (!heading.is_empty()).then_some(("", &heading[..])).into_iter().chain(rows)
        {
            text.push_str(indent);
            let start = text.len();
            text.push_str(label);
            pad(text, margin - label.width());
            for cell in row {
                let padding = width - cell.measure(enums).0;
                pad(text, if is_numeric { padding } else { 0 });
                cell.write(text, enums);
                pad(text, if is_numeric { 1 } else { padding + 1 });
            }
            text.truncate(start + text[start..].trim_end().len());
            text.push('\n');
        }
    }
}

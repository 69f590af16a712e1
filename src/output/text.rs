//! Solutions as text.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use crate::language::compile::program::{Dimension, Program};
use crate::language::compile::value::{Kind, Number, Text, Value};
use crate::solver::engine::Assignment;
use crate::solver::model::expression::Evaluator;

/// A value that is ready to be laid out.
enum Printed {
    Cell(String),
    List(Dimension, Vec<Printed>),
}

impl Printed {
    fn depth(&self) -> usize {
        match self {
            Printed::Cell(_) => 0,
            Printed::List(_, items) => 1 + items.iter().map(Printed::depth).max().unwrap_or(0),
        }
    }

    fn items(&self) -> &[Printed] {
        match self {
            Printed::Cell(_) => std::slice::from_ref(self),
            Printed::List(_, items) => items,
        }
    }
}

/// How a solution looks on a terminal.
#[derive(Default)]
pub(crate) struct Look {
    /// Whether a grid of Booleans is drawn with blocks.
    pub has_blocks: bool,
    /// The variables that stand out.
    pub bold: FxHashSet<usize>,
}

const BOLD: Style = AnsiColor::Cyan.on_default().bold();

/// The text without its colours.
fn plain(cell: &str) -> Cow<'_, str> {
    if cell.bytes().any(|byte| byte == 0x1b) {
        anstream::adapter::strip_str(cell).to_string().into()
    } else {
        cell.into()
    }
}

fn width_of(cell: &str) -> usize {
    if cell.bytes().all(|byte| byte.is_ascii_graphic()) { cell.len() } else { plain(cell).width() }
}

impl Look {
    fn cell(&self, var: usize, text: String) -> String {
        if self.bold.contains(&var) { format!("{BOLD}{text}{BOLD:#}") } else { text }
    }

    /// Turns each row of a Boolean grid into blocks. Columns with names keep a cell each.
    fn drawn(&self, printed: Printed) -> Printed {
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

fn array(dimensions: &[Dimension], cells: &mut impl Iterator<Item = String>) -> Printed {
    match dimensions {
        [] => Printed::Cell(cells.next().unwrap_or_default()),
        [outer, inner @ ..] => {
            Printed::List(*outer, (0..outer.length).map(|_| array(inner, cells)).collect())
        }
    }
}

/// The commonest output, a grid of numbers, written with no string for each cell.
fn write_numbers(text: &mut String, name: &str, cells: &[i64], columns: usize) {
    let mut digits = itoa::Buffer::new();
    let ends = cells.iter().min().into_iter().chain(cells.iter().max());
    let width = ends.map(|&end| digits.format(end).len()).max().unwrap_or(0);
    text.reserve(name.len() + 3 + cells.len() * (width + 3));
    text.extend([name, " =\n"]);
    for row in cells.chunks(columns) {
        text.push(' ');
        for &cell in row {
            let digits = digits.format(cell);
            (digits.len()..=width).for_each(|_| text.push(' '));
            digits.chars().for_each(|digit| text.push(digit));
        }
        text.push('\n');
    }
}

impl Program {
    /// A solution as the command line prints it: by the model's `show` statements if it has any,
    /// and otherwise every `var`.
    pub fn text(&self, values: &Assignment) -> String {
        self.text_with(values, &Look::default())
    }

    pub(crate) fn text_with(&self, values: &Assignment, look: &Look) -> String {
        if self.shows.is_empty() {
            let mut text = String::new();
            for (name, output) in &self.outputs {
                if let [rows, columns] = output.dimensions[..]
                    && [output.kind, rows.kind, columns.kind] == [Kind::Integer; 3]
                    && look.bold.is_empty()
                    && !output.cells().is_empty()
                {
                    write_numbers(&mut text, name, &values.plain[output.cells()], columns.length);
                    continue;
                }
                let cell = |var| look.cell(var, output.kind.show(values.plain[var], &self.enums));
                let printed = array(&output.dimensions, &mut output.cells().map(cell));
                self.write_named(&mut text, name, &look.drawn(printed));
            }
            return text;
        }
        let (mut text, mut evaluator) = (String::new(), Evaluator::new(&self.graph, values));
        for shown in &self.shows {
            for (label, value) in shown
                .items
                .iter()
                .filter(|_| Evaluator::new(&self.graph, values).holds(shown.guard))
            {
                let printed = look.drawn(self.printed(value, values, &mut evaluator, look));
                // A string, or a list that is built on the spot, has no name to go by.
                match matches!(value, Value::Text(_)) || label.starts_with('[') {
                    true => text.extend([&*self.inline(&printed), "\n"]),
                    false => self.write_named(&mut text, label, &printed),
                }
            }
        }
        text
    }

    /// Every `var`, with `cell` for the text of each variable.
    pub(crate) fn variables_text(&self, cell: impl Fn(usize, Kind) -> String) -> String {
        let mut text = String::new();
        for (name, output) in &self.outputs {
            let printed =
                array(&output.dimensions, &mut output.cells().map(|var| cell(var, output.kind)));
            self.write_named(&mut text, name, &printed);
        }
        text
    }

    pub(crate) fn value_text(
        &self,
        value: &Value,
        values: &Assignment,
        evaluator: &mut Evaluator<'_>,
    ) -> String {
        self.inline(&self.printed(value, values, evaluator, &Look::default())).into()
    }

    fn printed(
        &self,
        value: &Value,
        values: &Assignment,
        evaluator: &mut Evaluator<'_>,
        look: &Look,
    ) -> Printed {
        Printed::Cell(match value {
            Value::Integer(number) => number.to_string(),
            Value::Bool(holds) => holds.to_string(),
            Value::Variable(var, kind) => {
                look.cell(*var as usize, kind.show(values.plain[*var as usize], &self.enums))
            }
            Value::Condition(condition) => evaluator.holds(*condition).to_string(),
            Value::Number(number) => self.number_text(number, evaluator),
            Value::Set(set, Kind::Integer) => format!("{set:?}"),
            Value::Set(set, kind) => format!(
                "{{{}}}",
                set.iter()
                    .map(|value| kind.show(value, &self.enums))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Value::List(list) => {
                let dimension = Dimension {
                    first: list.first,
                    length: list.items.len(),
                    kind: list.index_kind,
                };
                return Printed::List(
                    dimension,
                    list.items
                        .iter()
                        .map(|item| self.printed(item, values, evaluator, look))
                        .collect(),
                );
            }
            Value::Text(text) => match &**text {
                Text::Characters(text) => text.clone(),
                Text::Joined(pieces) => pieces
                    .iter()
                    .map(|piece| {
                        self.inline(&self.printed(piece, values, evaluator, look)).into_owned()
                    })
                    .collect(),
                Text::OneOf(position, defined, options) => {
                    let option = usize::try_from(evaluator.sum(position))
                        .ok()
                        .and_then(|at| options.get(at));
                    match option.filter(|_| evaluator.holds(*defined)) {
                        Some(option) => return self.printed(option, values, evaluator, look),
                        None => "undefined".into(),
                    }
                }
            },
        })
    }

    fn number_text(&self, number: &Number, evaluator: &mut Evaluator<'_>) -> String {
        if !evaluator.holds(number.defined) {
            return "undefined".into();
        }
        let (top, bottom) = (evaluator.sum(&number.top), evaluator.sum(&number.bottom));
        let common = dashu_int::IBig::from(dashu_base::Gcd::gcd(&top, &bottom));
        let (top, bottom) = (top / &common, bottom / common);
        match i64::try_from(&top) {
            _ if !bottom.is_one() => format!("{top}/{bottom}"),
            Ok(value) => number.kind.show(value, &self.enums),
            Err(_) => top.to_string(),
        }
    }

    /// A list is its items with spaces between, and a grid its rows on lines of their own.
    fn inline<'a>(&self, printed: &'a Printed) -> Cow<'a, str> {
        match printed {
            Printed::Cell(text) => text.into(),
            Printed::List(_, items) if printed.depth() == 1 => {
                items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(" ").into()
            }
            Printed::List(..) => self.grid(printed).join("\n").into(),
        }
    }

    fn write_named(&self, text: &mut String, name: &str, printed: &Printed) {
        match (printed, printed.depth()) {
            (Printed::List(dimension, planes), 3..) => {
                for (position, plane) in planes.iter().enumerate() {
                    self.write_named(
                        text,
                        &format!("{name}[{}]", dimension.label(position, &self.enums)),
                        plane,
                    );
                }
            }
            (Printed::List(dimension, _), depth)
                if depth == 2 || dimension.kind != Kind::Integer =>
            {
                _ = writeln!(text, "{name} =");
                self.grid(printed).iter().for_each(|line| _ = writeln!(text, "  {line}"));
            }
            (Printed::List(_, items), _) => {
                _ = writeln!(
                    text,
                    "{name} = [{}]",
                    items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(", ")
                );
            }
            (Printed::Cell(cell), _) => _ = writeln!(text, "{name} = {cell}"),
        }
    }

    /// The lines of an aligned grid. Indices that are enum values label its rows and columns.
    fn grid(&self, printed: &Printed) -> Vec<String> {
        let labels = |printed: &Printed| match printed {
            Printed::List(dimension, _) if dimension.kind != Kind::Integer => {
                Some(dimension.labels(&self.enums).collect::<Vec<_>>())
            }
            _ => None,
        };
        let heading = printed.items().first().and_then(labels);
        let row_labels = labels(printed).unwrap_or_default();
        let cells = printed.items().iter().map(|row| row.items().iter().map(|it| self.inline(it)));
        let names = heading.iter().map(|names| names.iter().map(Cow::from).collect());
        let rows: Vec<Vec<Cow<'_, str>>> = names.chain(cells.map(Vec::from_iter)).collect();
        let width = rows.iter().flatten().map(|cell| width_of(cell)).max().unwrap_or(0);
        let is_numeric = rows
            .iter()
            .skip(heading.iter().len())
            .flatten()
            .any(|cell| plain(cell).ends_with(|c: char| c.is_ascii_digit()));
        let label_width = row_labels.iter().map(|label| label.width() + 2).max().unwrap_or(0);
        let row_labels = heading
            .iter()
            .map(|_| "")
            .chain(row_labels.iter().map(String::as_str))
            .chain(std::iter::repeat(""));
        let spaces = " ".repeat(width);
        let line = |(row, label): (&Vec<Cow<'_, str>>, &str)| {
            let mut line =
                label.to_string() + &" ".repeat(label_width.saturating_sub(label.width()));
            for cell in row {
                let padding = &spaces[width_of(cell)..];
                line.extend(if is_numeric { [padding, cell, " "] } else { [cell, padding, " "] });
            }
            line.truncate(line.trim_end().len());
            line
        };
        rows.iter().zip(row_labels).map(line).collect()
    }
}

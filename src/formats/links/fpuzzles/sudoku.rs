//! A sudoku with its variant rules, and its model.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use crate::formats::links::link::Link;
use crate::language::compile::cell_name;
use crate::language::data::{self, Data, Datum};

pub(crate) const MAX_SIZE: usize = 25;

pub(crate) type Cell = [i64; 2];

/// An argument that follows the grid.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Argument {
    Number(i64),
    Numbers(Vec<i64>),
    Cells(Vec<Cell>),
    Direction(Cell),
    /// Pairs of cells, each in reading order.
    Marked(BTreeSet<[Cell; 2]>),
    /// The puzzle's own regions, which are not the usual boxes.
    Regions,
}

/// One call of the library.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Rule {
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Default)]
pub(crate) struct Sudoku {
    pub size: usize,
    pub title: String,
    /// Its author and its rules, in words.
    pub notes: Vec<String>,
    /// Row by row: the digits that each cell is limited to, if any, and the number of its region.
    pub givens: Vec<Vec<i64>>,
    pub regions: Vec<Option<usize>>,
    pub rules: Vec<Rule>,
}

pub(crate) fn usual_boxes(size: usize) -> Vec<Option<usize>> {
    let height = (1..=size.isqrt()).rfind(|height| size.is_multiple_of(*height)).unwrap_or(1);
    let place = |at: usize| Some(at / size / height * height + at % size / (size / height));
    (0..size * size).map(place).collect()
}

impl Rule {
    pub fn new(name: &str, arguments: impl Into<Vec<Argument>>) -> Rule {
        Rule { name: name.into(), arguments: arguments.into() }
    }
}

impl Sudoku {
    pub fn has_usual_boxes(&self) -> bool {
        self.regions == usual_boxes(self.size)
    }

    fn clues(&self) -> Datum {
        let clue = |at: usize| match self.givens.get(at).map(Vec::as_slice) {
            Some(&[digit]) => Datum::Integer(digit.into()),
            _ => Datum::Blank,
        };
        data::nest(&mut (0..).map(clue), &[self.size; 2])
    }

    /// Its clues, if it has nothing else.
    pub fn plain_clues(&self) -> Option<Datum> {
        let is_plain = self.rules.is_empty() && self.givens.iter().all(|digits| digits.len() < 2);
        if is_plain && self.has_usual_boxes() { Some(self.clues()) } else { None }
    }

    pub fn link(&self) -> Link {
        let (size, mut data) = (self.size, Data::from([("clues".into(), self.clues())]));
        let title = if self.title.is_empty() {
            "Sudoku".into()
        } else {
            comment(&self.title).replace(": ", " – ")
        };
        let place = if self.has_usual_boxes() { "box" } else { "region" };
        let mut model = format!("# {title}: each digit once in every row, column and {place}.\n");
        for line in
            self.notes.iter().flat_map(|note| note.lines()).filter(|line| !line.trim().is_empty())
        {
            _ = writeln!(model, "# {}", comment(line));
        }
        _ = writeln!(model, "param clues[{size}, {size}] in 1..{size}");
        let mut houses = "sudoku(grid)\n";
        if !self.has_usual_boxes() {
            let label = |region: &Option<usize>| {
                region.map_or(Datum::Blank, |it| Datum::Integer((it + 1).into()))
            };
            data.insert(
                "regions".into(),
                data::nest(&mut self.regions.iter().map(label), &[size; 2]),
            );
            _ = writeln!(model, "param regions[{size}, {size}] in 1..{size}");
            houses = "latin(grid)\n\
                for region in regions(regions) where not is_blank(regions, region[1]) {\n    \
                \"the region at {region[1]} repeats no digit\": all_different(grid[region])\n\
                }\n\
                draw borders(regions)\n";
        }
        _ = write!(model, "var grid[{size}, {size}] in 1..{size}\n\ngiven(grid, clues)\n{houses}");
        for (at, digits) in self.givens.iter().enumerate().filter(|(_, digits)| digits.len() > 1) {
            _ = writeln!(model, "grid[{}, {}] in {digits:?}", at / size + 1, at % size + 1);
        }
        self.rules.iter().for_each(|rule| _ = writeln!(model, "{rule}"));
        Link { model: model + "\ndraw text(grid)\n", data, has_rules_in_words: false }
    }
}

/// A setter's words, on one line.
fn comment(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

fn places(cells: &[Cell]) -> String {
    format!("\"{}\"", Vec::from_iter(cells.iter().copied().map(cell_name)).join(" "))
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Number(number) => write!(f, "{number}"),
            Argument::Numbers(numbers) => write!(f, "{numbers:?}"),
            Argument::Cells(cells) => f.write_str(&places(cells)),
            Argument::Direction([down, right]) => {
                let (first, second) = (
                    if *down < 0 { "north" } else { "south" },
                    if *right < 0 { "west" } else { "east" },
                );
                write!(f, "{first} + {second}")
            }
            Argument::Marked(pairs) => {
                write!(f, "[{}]", Vec::from_iter(pairs.iter().map(|pair| places(pair))).join(", "))
            }
            Argument::Regions => f.write_str("regions"),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let ("sandwich", [Argument::Cells(line), total]) = (&*self.name, &self.arguments[..]) {
            return match line[..] {
                [[row, _], [next, _], ..] if row == next => {
                    write!(f, "sandwich(grid[{row}, ..], {total})")
                }
                _ => write!(
                    f,
                    "sandwich(grid[.., {}], {total})",
                    line.first().map_or(1, |cell| cell[1])
                ),
            };
        }
        write!(f, "{}(grid", self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(f, ", {argument}"))?;
        f.write_str(")")
    }
}

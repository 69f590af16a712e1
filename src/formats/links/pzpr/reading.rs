//! From the parts of an address's body to parameters.

use super::codes::{Code, UNKNOWN};
use super::genres::{Genre, Part, Unknown};
use super::size::{Size, first_cells};
use crate::language::compile::cell_name;
use crate::language::data::{self, Data, Datum};
use crate::solver::partition::Partition;

fn number(value: usize) -> Datum {
    Datum::Integer(value.into())
}

/// What is left of an address to read.
pub(super) struct Body<'a> {
    text: &'a str,
    size: Size,
    genre: &'a Genre,
    /// With no body at all, an address is an empty grid.
    is_empty: bool,
}

impl<'a> Body<'a> {
    pub fn new(text: &'a str, size: Size, genre: &'a Genre) -> Body<'a> {
        Body { text, size, genre, is_empty: text.is_empty() }
    }

    pub fn finish(self) -> Result<(), String> {
        if self.text.is_empty() {
            return Ok(());
        }
        let rest = String::from_iter(self.text.chars().take(10));
        Err(format!("it goes on past its grid, with `{}`", rest.escape_debug()))
    }

    fn words(&mut self, code: Code, count: usize) -> Result<Vec<String>, String> {
        if self.is_empty {
            Ok(vec![String::new(); count])
        } else {
            code.read(&mut self.text, count)
        }
    }

    /// Any question marks that are to be listed go into the data.
    fn clues(&mut self, code: Code, count: usize, data: &mut Data) -> Result<Vec<Datum>, String> {
        let (mut clues, mut unknown) = (Vec::new(), Vec::new());
        for (at, word) in self.words(code, count)?.into_iter().enumerate() {
            clues.push(match (&*word, self.genre.unknown) {
                (UNKNOWN, Unknown::Refused) => {
                    return Err(format!("cpsolve's {} lacks the clue `?`", self.genre.title));
                }
                (UNKNOWN, Unknown::Marked) => Datum::Word("x".into()),
                (UNKNOWN, Unknown::Blank) => Datum::Blank,
                (UNKNOWN, Unknown::Listed) => {
                    let cell = [at / self.size.columns, at % self.size.columns];
                    unknown.push(Datum::Word(cell_name(cell.map(|it| it as i64 + 1))));
                    Datum::Blank
                }
                _ if let (true, Ok(place @ 1..=26)) =
                    (self.genre.has_letters(), word.parse::<u8>()) =>
                {
                    Datum::Word(char::from(b'A' + place - 1).into())
                }
                _ => Datum::of_text(&word),
            });
        }
        if !unknown.is_empty() {
            data.insert("unknown".into(), Datum::List(unknown));
        }
        Ok(clues)
    }

    pub fn read(&mut self, part: &Part, data: &mut Data) -> Result<(), String> {
        let size = self.size;
        let (name, value) = match *part {
            Part::Cells(code) => ("clues", size.grid(self.clues(code, size.area(), data)?)),
            Part::Givens if self.text.is_empty() => {
                ("clues", size.grid(vec![Datum::Blank; size.area()]))
            }
            Part::Givens => return self.read(&Part::Cells(Code::Numbers), data),
            Part::Corners => {
                ("clues", size.grown().grid(self.clues(Code::Small, size.grown().area(), data)?))
            }
            Part::Regions => ("regions", size.grid(self.regions()?)),
            Part::RegionNumbers => {
                let first = first_cells(&data["regions"].cells());
                let mut cells = vec![Datum::Blank; size.area()];
                for (&at, clue) in first.iter().zip(self.clues(Code::Numbers, first.len(), data)?) {
                    cells[at] = clue;
                }
                ("clues", size.grid(cells))
            }
            Part::Count(name) => {
                let (count, rest) = self.text.split_once('/').unwrap_or((self.text, ""));
                (self.text, self.is_empty) = (rest, rest.is_empty());
                (name, number(count.parse().map_err(|_| format!("it gives no number of {name}"))?))
            }
            Part::Sides(sides) => {
                let count = sides.iter().map(|&(_, axis)| size.along(axis)).sum();
                let mut clues = self.clues(Code::Numbers, count, data)?.into_iter();
                for &(name, axis) in sides {
                    data.insert(name.into(), data::nest(&mut clues, &[size.along(axis)]));
                }
                return Ok(());
            }
            Part::Centres => ("centres", size.grid(self.centres()?)),
            Part::Kakuro => return self.kakuro(data),
            Part::Nonogram => return self.nonogram(data),
            Part::Lacking(what) => {
                if !std::mem::take(&mut self.text).trim_matches('0').is_empty() {
                    return Err(format!("cpsolve's {} lacks {what}", self.genre.title));
                }
                return Ok(());
            }
        };
        data.insert(name.into(), value);
        Ok(())
    }

    /// A letter for each region or, if they are too many, a number.
    fn regions(&mut self) -> Result<Vec<Datum>, String> {
        let mut joined = Partition::new(self.size.area());
        for borders in self.size.borders() {
            for (word, &[a, b]) in self.words(Code::Bits, borders.len())?.iter().zip(&borders) {
                if word.is_empty() {
                    joined.join(a, b);
                }
            }
        }
        let mut roots = indexmap::IndexSet::new();
        let places =
            Vec::from_iter((0..self.size.area()).map(|at| roots.insert_full(joined.leader(at)).0));
        let letters = Vec::from_iter(('A'..='Z').chain('a'..='z'));
        let label = |at: usize| {
            if roots.len() <= letters.len() {
                Datum::Word(letters[at].into())
            } else {
                number(at + 1)
            }
        };
        Ok(places.into_iter().map(label).collect())
    }

    fn centres(&mut self) -> Result<Vec<Datum>, String> {
        let (places, mut cells) =
            (Vec::from_iter(self.size.dots()), vec![Datum::Blank; self.size.area()]);
        for (word, &(cell, place)) in self.words(Code::Dots, places.len())?.iter().zip(&places) {
            if !word.is_empty()
                && std::mem::replace(&mut cells[cell], number(place)) != Datum::Blank
            {
                return Err("two of its centres touch one cell".into());
            }
        }
        Ok(cells)
    }

    fn kakuro(&mut self, data: &mut Data) -> Result<(), String> {
        let size = self.size.grown();
        let [mut white, mut across, mut down] = [(); 3].map(|()| vec![number(0); size.area()]);
        for (word, at) in self.words(Code::Sums, self.size.area())?.iter().zip(size.kakuro_cells())
        {
            match word.split_once(',') {
                Some((first, second)) => {
                    (down[at], across[at]) = (Datum::of_text(first), Datum::of_text(second))
                }
                None => white[at] = number(1),
            }
        }
        let edges = size.kakuro_edges(|at| white[at] == number(1));
        for (word, &(name, at)) in self.words(Code::Sum, edges.len())?.iter().zip(&edges) {
            let sums = if name == "down" { &mut down } else { &mut across };
            sums[at] = number(word.parse().unwrap_or(0));
        }
        let grids = [("white", white), ("across", across), ("down", down)];
        data.extend(grids.map(|(name, cells)| (name.into(), size.grid(cells))));
        Ok(())
    }

    /// On puzz.link a line with no clue may hold anything. Here it is empty, which is what is meant if the
    /// rows' clues and the columns' have the same total.
    fn nonogram(&mut self, data: &mut Data) -> Result<(), String> {
        let Size { rows, columns } = self.size;
        let room = [rows.div_ceil(2), columns.div_ceil(2)];
        let clues = self.clues(Code::Numbers, columns * room[0] + rows * room[1], data)?;
        let (above, left) = clues.split_at(columns * room[0]);
        let mut totals = Vec::new();
        for (name, clues, room) in [("row_runs", left, room[1]), ("col_runs", above, room[0])] {
            let runs = |line: &[Datum]| {
                Vec::from_iter(line.iter().rev().filter(|it| !it.is_blank()).cloned())
            };
            let lines = Vec::from_iter(clues.chunks(room).map(runs));
            if lines.iter().any(|line| line.len() > 1 && line.contains(&number(0))) {
                return Err("cpsolve's Nonogram lacks the clue `*`".into());
            }
            totals.push(
                clues.iter().filter_map(|it| it.text()?.parse::<usize>().ok()).sum::<usize>(),
            );
            data.insert(name.into(), Datum::List(lines.into_iter().map(Datum::List).collect()));
        }
        if totals[0] != totals[1] {
            return Err("its rows and its columns fill different numbers of cells, and cpsolve's Nonogram lacks lines with no clue".into());
        }
        Ok(())
    }
}

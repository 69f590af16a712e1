//! From parameters to the parts of an address's body.

use super::codes::{Code, UNKNOWN};
use super::genres::{Genre, Part, Unknown};
use super::size::{Size, first_cells};
use crate::language::compile::cell_named;
use crate::language::data::{Data, Datum};

impl Part {
    /// The size of the grid in an address, if this part's parameters show it.
    pub fn size_in(&self, data: &Data) -> Option<Size> {
        let length = |name: &str| Some(data.get(name)?.items().len());
        let of = |name: &str, margin: usize| {
            let columns = data.get(name)?.items().first()?.items().len().checked_sub(margin)?;
            Some(Size { rows: length(name)? - margin, columns })
        };
        let size = match self {
            Part::Cells(_) | Part::Givens => of("clues", 0),
            Part::Corners => of("clues", 1),
            Part::Regions => of("regions", 0),
            Part::Centres => of("centres", 0),
            Part::Kakuro => of("white", 1),
            Part::Nonogram => {
                Some(Size { rows: length("row_runs")?, columns: length("col_runs")? })
            }
            _ => None,
        };
        size.filter(|size| size.area() > 0)
    }
}

pub(super) fn written(
    part: &Part,
    data: &Data,
    size: Size,
    genre: &Genre,
) -> Result<String, String> {
    let lacking = |name: &str| format!("it lacks the parameter `{name}` of {}", genre.title);
    let word = |clue: &Datum| match clue.text().unwrap_or_default() {
        text if text == "x" && genre.unknown == Unknown::Marked => UNKNOWN.into(),
        text if let (true, &[letter @ b'A'..=b'Z']) = (genre.has_letters(), text.as_bytes()) => {
            (letter - b'A' + 1).to_string()
        }
        text => text,
    };
    let words = |name: &str, count: usize| {
        let cells = data.get(name).map(Datum::cells).filter(|cells| cells.len() == count);
        Ok::<_, String>(Vec::from_iter(cells.ok_or_else(|| lacking(name))?.iter().map(word)))
    };
    match *part {
        Part::Cells(code) => {
            let mut clues = words("clues", size.area())?;
            let unknown = data.get("unknown").map(Datum::cells).unwrap_or_default();
            for name in unknown.iter().filter_map(Datum::text) {
                let [row, column] =
                    cell_named(&name).unwrap_or_default().map(|it| (it as usize).wrapping_sub(1));
                if row < size.rows && column < size.columns {
                    clues[row * size.columns + column] = UNKNOWN.into();
                }
            }
            code.write(&clues.into_iter().map(|clue| respelt(clue, code)).collect::<Vec<_>>())
        }
        Part::Givens => match words("clues", size.area())? {
            clues if clues.iter().all(String::is_empty) => Ok(String::new()),
            clues => Code::Numbers.write(&clues),
        },
        Part::Corners => Code::Small.write(&words("clues", size.grown().area())?),
        Part::Regions => {
            let labels = words("regions", size.area())?;
            let bit =
                |&[a, b]: &[usize; 2]| String::from(if labels[a] == labels[b] { "" } else { "1" });
            size.borders()
                .iter()
                .map(|all| Code::Bits.write(&Vec::from_iter(all.iter().map(bit))))
                .collect()
        }
        Part::RegionNumbers => {
            let (labels, clues) = (data["regions"].cells(), words("clues", size.area())?);
            let clue = |first: usize| {
                let own = (0..labels.len())
                    .find(|&at| !clues[at].is_empty() && labels[at] == labels[first]);
                clues[own.unwrap_or(first)].clone()
            };
            Code::Numbers.write(&Vec::from_iter(first_cells(&labels).into_iter().map(clue)))
        }
        Part::Count(name) => Ok(words(name, 1)?.concat() + "/"),
        Part::Sides(sides) => {
            let lists = sides.iter().map(|&(name, axis)| words(name, size.along(axis)));
            Code::Numbers.write(&lists.collect::<Result<Vec<_>, _>>()?.concat())
        }
        Part::Centres => {
            let centres = words("centres", size.area())?;
            let dot = |(cell, place): (usize, usize)| {
                String::from(if centres[cell] == place.to_string() { "w" } else { "" })
            };
            Code::Dots.write(&Vec::from_iter(size.dots().map(dot)))
        }
        Part::Kakuro => {
            let (size, area) = (size.grown(), size.grown().area());
            let [white, across, down] =
                [words("white", area)?, words("across", area)?, words("down", area)?];
            let sum = |sums: &[String], at: usize| sums[at].parse::<usize>().unwrap_or(0);
            let cell = |at: usize| {
                if white[at] == "1" {
                    String::new()
                } else {
                    format!("{},{}", sum(&down, at), sum(&across, at))
                }
            };
            let edge =
                |(name, at)| sum(if name == "down" { &down } else { &across }, at).to_string();
            let edges = size.kakuro_edges(|at| white[at] == "1").into_iter().map(edge);
            Ok(Code::Sums.write(&Vec::from_iter(size.kakuro_cells().map(cell)))?
                + &Code::Sum.write(&Vec::from_iter(edges))?)
        }
        Part::Nonogram => {
            let mut clues = Vec::new();
            for (name, length) in [("col_runs", size.rows), ("row_runs", size.columns)] {
                for line in data[name].items() {
                    let end = clues.len() + length.div_ceil(2);
                    clues.extend(
                        line.cells()
                            .iter()
                            .rev()
                            .map(word)
                            .filter(|run| !["", "0"].contains(&&**run)),
                    );
                    clues.resize(end, String::new());
                }
            }
            Code::Numbers.write(&clues)
        }
        Part::Lacking(_) => Ok(String::new()),
    }
}

/// Some collections write a Masyu's pearls as 1 and 2, and a black cell with no number as 5.
fn respelt(clue: String, code: Code) -> String {
    match (code, &*clue) {
        (Code::Circles, "1") => "w".into(),
        (Code::Circles, "2") => "b".into(),
        (Code::Small, "5") => UNKNOWN.into(),
        _ => clue,
    }
}

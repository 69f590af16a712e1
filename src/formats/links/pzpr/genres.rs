//! The genres of puzz.link that cpsolve has. Each is one of the examples.

use self::Part::*;
use super::codes::Code;

/// One part of an address's body, and the parameters that it stands for.
pub(super) enum Part {
    /// `clues`, with one for each cell.
    Cells(Code),
    /// The same as numbers, but left out if all are blank.
    Givens,
    /// `clues`, with one for each corner.
    Corners,
    /// `regions`, as the borders between columns and then those between rows.
    Regions,
    /// `clues`, with one for each region. It stands in the first cell.
    RegionNumbers,
    /// A single number, which has a `/` after it.
    Count(&'static str),
    /// Lists of numbers, each with one for every row (0) or every column (1).
    Sides(&'static [(&'static str, usize)]),
    /// `centres`, as a dot or none at each cell, edge and corner.
    Centres,
    /// `white`, `across` and `down`. The first row and column, which are black, are not counted.
    Kakuro,
    /// `col_runs` and `row_runs`. Each line has room for as many as could fit, from the last one back.
    Nonogram,
    /// Something that may follow, and that the model has no rule for.
    Lacking(&'static str),
}

/// What a question mark in place of a clue comes to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    Refused,
    /// It says nothing at all.
    Blank,
    /// The model's clue `"x"`.
    Marked,
    /// A cell in the model's parameter `unknown`.
    Listed,
}

pub(super) struct Genre {
    /// As the first comment of its model starts.
    pub title: &'static str,
    /// Its names in an address. The first is written.
    pub ids: &'static [&'static str],
    pub example: &'static str,
    pub model: &'static str,
    pub parts: &'static [Part],
    pub unknown: Unknown,
}

macro_rules! genre {
    ($title:literal, $example:literal, $ids:expr, $parts:expr, $unknown:ident) => {
        Genre {
            title: $title,
            ids: &$ids,
            example: $example,
            model: include_str!(concat!("../../../../examples/", $example, ".cp")),
            parts: &$parts,
            unknown: Unknown::$unknown,
        }
    };
}

const NUMBERS: Part = Cells(Code::Numbers);
const SMALL: Part = Cells(Code::Small);
const ALL_ROUND: Part = Sides(&[("top", 1), ("bottom", 1), ("left", 0), ("right", 0)]);
const HOLES: Part = Lacking("cells that are left out of the grid");

#[rustfmt::skip]
pub(super) const GENRES: [Genre; 33] = [
    genre!("Akari", "akari", ["akari", "lightup"], [SMALL], Marked),
    genre!("Castle Wall", "castle_wall", ["castle"], [Cells(Code::Walls)], Refused),
    genre!("Cave", "cave", ["bag", "cave"], [NUMBERS], Listed),
    genre!("Country Road", "country_road", ["country"], [Regions, RegionNumbers], Blank),
    genre!("Creek", "creek", ["creek"], [Corners], Blank),
    genre!("Easy as ABC", "easy_as_abc", ["easyasabc"], [Count("letters"), ALL_ROUND, Givens], Refused),
    genre!("Fillomino", "fillomino", ["fillomino"], [NUMBERS, Lacking("given borders")], Blank),
    genre!("Gokigen", "gokigen", ["gokigen", "slant"], [Corners], Blank),
    genre!("Hashi", "hashi", ["hashi", "hashikake", "hashiwokakero", "bridges"], [NUMBERS], Marked),
    genre!("Heyawake", "heyawake", ["heyawake", "heyawacky"], [Regions, RegionNumbers], Blank),
    genre!("Hitori", "hitori", ["hitori"], [Cells(Code::Dense)], Blank),
    genre!("Kakuro", "kakuro", ["kakuro"], [Kakuro], Refused),
    genre!("Kuromasu", "kuromasu", ["kurodoko", "kuromasu"], [NUMBERS], Listed),
    genre!("LITS", "lits", ["lits"], [Regions], Refused),
    genre!("Masyu", "masyu", ["mashu", "masyu", "pearl"], [Cells(Code::Circles)], Refused),
    genre!("Minesweeper", "minesweeper", ["mines", "minesweeper"], [NUMBERS], Listed),
    genre!("Nonogram", "nonogram", ["nonogram"], [Nonogram], Refused),
    genre!("Norinori", "norinori", ["norinori"], [Regions], Refused),
    genre!("Numberlink", "numberlink", ["numlin", "numberlink"], [NUMBERS], Refused),
    genre!("Nurikabe", "nurikabe", ["nurikabe"], [NUMBERS], Listed),
    genre!("Ripple Effect", "ripple_effect", ["ripple", "hakyukoka"], [Regions, NUMBERS, HOLES], Blank),
    genre!("Shakashaka", "shakashaka", ["shakashaka"], [SMALL], Marked),
    genre!("Shikaku", "shikaku", ["shikaku"], [NUMBERS], Listed),
    genre!("Shimaguni", "shimaguni", ["shimaguni"], [Regions, RegionNumbers], Blank),
    genre!("Skyscrapers", "skyscrapers", ["building", "skyscrapers", "skyscraper"], [ALL_ROUND, Givens], Blank),
    genre!("Slitherlink", "slitherlink", ["slither", "slitherlink"], [SMALL], Blank),
    genre!("Spiral Galaxies", "spiral_galaxies", ["tentaisho"], [Centres, HOLES], Refused),
    genre!("Star Battle", "star_battle", ["starbattle"], [Count("stars"), Regions], Refused),
    genre!("Sudoku", "sudoku", ["sudoku"], [NUMBERS], Blank),
    genre!("Tapa", "tapa", ["tapa"], [Cells(Code::Runs)], Refused),
    genre!("Tents", "tents", ["tents"], [Sides(&[("columns", 1), ("rows", 0)]), Cells(Code::Trees)], Blank),
    genre!("Yajilin", "yajilin", ["yajirin", "yajilin"], [Cells(Code::Arrows)], Refused),
    genre!("Yin-Yang", "yin_yang", ["yinyang"], [Cells(Code::Circles)], Refused),
];

impl Genre {
    /// A flag may say how the puzzle looks or is spelt, or it may change the rules.
    pub fn check_flag(&self, flag: char) -> Result<(), String> {
        let rule = match (self.ids[0], flag) {
            ("yajirin", 'b') | ("lits" | "gokigen" | "creek", 'c') => return Ok(()),
            ("yajirin", 'o') => "the rule that all shaded cells lie outside the loop",
            ("mashu", 'f') => "the rule that the loop visits every cell",
            ("slither", 'f') => "the rule that the loop visits every corner",
            ("country", 'e') => "the rule that the loop may miss a region",
            ("fillomino", 't') => "the rule that no region has more than three cells",
            _ => {
                return Err(format!(
                    "cpsolve lacks the flag `{}` of {}",
                    flag.escape_debug(),
                    self.title
                ));
            }
        };
        Err(format!("cpsolve's {} lacks {rule}", self.title))
    }

    /// The clues of Easy as ABC are numbers in an address, and letters in the model.
    pub fn has_letters(&self) -> bool {
        self.example == "easy_as_abc"
    }
}

//! The addresses of f-puzzles, as github.com/dclamage/SudokuSolver reads them: JSON, packed by
//! lz-string. Each constraint there is a rule of the library's `sudoku.cp` here.

mod claims;
mod json;
mod sudoku;
mod unpack;

use std::collections::BTreeSet;

pub(super) use self::claims::sudoku_of;
use self::sudoku::{Sudoku, usual_boxes};
use super::link::Link;
use crate::language::data::{Data, Datum};

pub(super) fn read(packed: &str) -> Result<Link, String> {
    let text = unpack::unpack(packed)?;
    let object =
        serde_json::from_str(&text).map_err(|_| "it unpacks to no puzzle, so it is damaged")?;
    let has_rules_in_words = json::has_rules_in_words(&object);
    Ok(Link { has_rules_in_words, ..json::read(&object)?.link() })
}

pub(super) fn plain_sudoku(size: usize, clues: Datum) -> Link {
    let sudoku = Sudoku { size, regions: usual_boxes(size), ..Sudoku::default() };
    Link { data: Data::from([("clues".into(), clues)]), ..sudoku.link() }
}

pub(super) fn address(sudoku: &Sudoku) -> Result<String, String> {
    let object = json::written(sudoku);
    // What f-puzzles would make of it must be just what the model says.
    let said = BTreeSet::from_iter(json::read(&object)?.rules);
    let meant = BTreeSet::from_iter(sudoku.rules.clone());
    if let Some(rule) = meant.difference(&said).chain(said.difference(&meant)).next() {
        return Err(format!("f-puzzles cannot say `{rule}` as this model has it"));
    }
    let packed = lz_str::compress_to_base64(&object.to_string());
    Ok(format!("https://www.f-puzzles.com/?load={packed}"))
}

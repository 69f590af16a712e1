//! The addresses of puzz.link and pzv.jp, which github.com/robx/pzprjs defines:
//! `…?GENRE/FLAGS/COLUMNS/ROWS/BODY`. The body is the parts of one of the `genres`, each in one
//! of the `codes`.

mod codes;
mod genres;
mod reading;
mod size;
mod writing;

use self::genres::{GENRES, Genre};
use self::reading::Body;
use self::size::Size;
use super::fpuzzles;
use super::link::Link;
use crate::language::compile::{Loader, Program, Request};
use crate::language::data::{Data, Datum};
use crate::report::Error;

const START: &str = "https://puzz.link/p?";
/// The most rows or columns, as on puzz.link itself.
const MAX_SIDE: usize = 200;
/// The sizes at which puzz.link gives a sudoku its usual boxes.
const SUDOKU_SIDES: [usize; 5] = [4, 6, 9, 16, 25];

/// `query` is what follows the `?`.
pub(super) fn read(query: &str) -> Result<Link, String> {
    // Other settings may stand before the puzzle, and a site's trackers after it.
    let puzzle = query.split(['&', '#']).find(|part| part.contains('/')).unwrap_or(query);
    let mut fields = puzzle.trim_end_matches('/').split('/').peekable();
    let id = fields.next().unwrap_or_default().trim_end_matches("_edit").trim_end_matches("_play");
    if id.starts_with("pzprv") || id.starts_with("v:") {
        return Err(
            "it holds a saved file, not a puzzle's address; choose File, then Export URL".into()
        );
    }
    let genre = GENRES.iter().find(|genre| genre.ids.iter().any(|it| it.eq_ignore_ascii_case(id)));
    let genre = genre.ok_or_else(|| format!("cpsolve lacks the genre `{}`", id.escape_debug()))?;
    if fields.next_if(|field| field.starts_with("v:")).is_some() {
        return Err(format!(
            "it is marked as a variant of {}, with rules that it does not hold",
            genre.title
        ));
    }
    let flags = fields.next_if(|field| field.starts_with(|c: char| !c.is_ascii_digit()));
    flags.unwrap_or_default().chars().try_for_each(|flag| genre.check_flag(flag))?;
    let mut side = || match fields.next().and_then(|field| field.parse().ok()) {
        Some(length @ 1..=MAX_SIDE) => Ok(length),
        _ => Err(format!("it must give its columns and rows, each from 1 to {MAX_SIDE}")),
    };
    let size = Size { columns: side()?, rows: side()? };
    let text = Vec::from_iter(fields).join("/");
    let (mut body, mut data) = (Body::new(text.trim_end_matches('='), size, genre), Data::new());
    genre.parts.iter().try_for_each(|part| body.read(part, &mut data))?;
    body.finish()?;
    if genre.title != "Sudoku" {
        return Ok(Link { model: genre.model.into(), data, has_rules_in_words: false });
    } else if size.rows != size.columns || !SUDOKU_SIDES.contains(&size.rows) {
        return Err(format!("a sudoku of {} by {} has no usual boxes", size.rows, size.columns));
    }
    Ok(fpuzzles::plain_sudoku(size.rows, data.swap_remove("clues").unwrap_or(Datum::Blank)))
}

/// `None` if the program is of no genre here, and its title does not say that it is meant to be.
pub(super) fn write(program: &Program, title: Option<&str>) -> Option<Result<String, String>> {
    let is_named = |genre: &&Genre| title.is_some_and(|title| title.starts_with(genre.title));
    let genres = || GENRES.iter().filter(|genre| genre.title != "Sudoku");
    let meant = genres().find(is_named).map(|genre| faithful_address(genre, program));
    if matches!(meant, Some(Ok(_))) {
        return meant;
    }
    genres().find_map(|genre| faithful_address(genre, program).ok()).map(Ok).or(meant)
}

/// `None` if puzz.link has no sudoku of this size.
pub(super) fn sudoku_address(clues: Datum) -> Option<String> {
    let genre = GENRES.iter().find(|genre| genre.title == "Sudoku")?;
    if !SUDOKU_SIDES.contains(&clues.items().len()) {
        return None;
    }
    address(genre, &Data::from([("clues".into(), clues)])).ok()
}

fn address(genre: &Genre, data: &Data) -> Result<String, String> {
    let size = genre.parts.iter().find_map(|part| part.size_in(data));
    let size = size.ok_or_else(|| format!("it lacks the parameters of {}", genre.title))?;
    let parts = genre.parts.iter().map(|part| writing::written(part, data, size, genre));
    let body = parts.collect::<Result<String, String>>()?;
    Ok(format!("{START}{}/{}/{}/{body}", genre.ids[0], size.columns, size.rows))
}

/// An address that reads back as the very same constraints, so that no rule or clue can be lost.
fn faithful_address(genre: &Genre, program: &Program) -> Result<String, String> {
    let names = program.parameters.keys();
    let data = names.filter_map(|name| Some((name.clone(), program.parameter(name)?))).collect();
    let address = address(genre, &data)?;
    let again = read(&address[START.len()..]).map_err(Error::Invalid);
    let again = again.and_then(|link| link.open(Loader::new()));
    let again = again.and_then(|template| template.compile_for(Request::default().unseen()));
    let digest = |program: &Program| program.model().fingerprint().finish();
    match again {
        Ok(again) if program.model().objective.is_none() && digest(&again) == digest(program) => {
            Ok(address)
        }
        _ => Err(format!(
            "puzz.link's {} cannot say all that this model and its data do; it has just the rules of `cpsolve example {}`",
            genre.title, genre.example
        )),
    }
}

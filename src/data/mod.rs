//! Reads users' files: text in any common encoding, grids, and JSON.

mod batch;
mod cells;
mod doubts;
mod grid;
mod json;
mod rows;
mod text;

use dashu_int::IBig;

use crate::pasted::DASHES;

pub(crate) use batch::{Batch, Entry};
pub(crate) use grid::{nest, read_grid};
pub(crate) use json::{is_json, read_json};
pub(crate) use text::{read_file, read_lines, read_text};

/// The contents of a data file, before the model gives them a meaning.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Integer(IBig),
    Bool(bool),
    Blank,
    /// The name of an enum value.
    Word(String),
    List(Vec<Datum>),
    Object(Vec<(String, Datum)>),
}

impl Datum {
    /// What is not a list, at any depth, in order.
    pub fn into_cells(self) -> Vec<Datum> {
        fn add(datum: Datum, cells: &mut Vec<Datum>) {
            match datum {
                Datum::List(items) => items.into_iter().for_each(|item| add(item, cells)),
                cell => cells.push(cell),
            }
        }
        let mut cells = Vec::new();
        add(self, &mut cells);
        cells
    }
}

/// One dimension of a parameter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    Known(usize),
    /// Taken from the value. Dimensions with the same number are equally long.
    Open(usize),
}

fn is_known(shape: &[Size]) -> bool {
    !shape.is_empty() && shape.iter().all(|size| matches!(size, Size::Known(_)))
}

/// Reads `8`, `+8`, `−8`, `8.0` and the like.
fn whole_number(text: &str) -> Option<IBig> {
    if let Ok(number) = text.parse::<i64>() {
        return Some(number.into());
    }
    let unsigned = text.strip_prefix('-').or(text.strip_prefix(DASHES));
    let body = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
    let (digits, decimals) = body.split_once(['.', ',']).unwrap_or((body, "0"));
    // `1.000` is a thousand in much of the world.
    let is_whole =
        !decimals.is_empty() && decimals.len() != 3 && decimals.bytes().all(|byte| byte == b'0');
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit())
        && digits.len() <= crate::limits::NUMBER_BITS / 4;
    let number: IBig = digits.parse().ok().filter(|_| is_whole && is_number)?;
    Some(if unsigned.is_some() { -number } else { number })
}

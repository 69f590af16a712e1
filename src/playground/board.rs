//! A picture with fields, as the page shows it.

use serde::Serialize;

use super::choices::Keypad;
use super::gesture::Spot;
use crate::output::Picture;

/// A picture with more fields than this is only shown.
const MAX_FIELDS: usize = 5_000;

/// A cell, an edge or a corner, which can have the focus.
#[derive(Serialize)]
pub(super) struct Field {
    pub name: String,
    pub spot: Spot,
    /// What it holds, in words.
    pub state: String,
    pub is_broken: bool,
}

#[derive(Serialize)]
pub(super) struct Board {
    svg: String,
    /// Where the spots `[0, 0]` and `[1, 1]` are, as shares of the picture's width and height.
    scale: [[f64; 2]; 2],
    fields: Vec<Field>,
    pub keypad: Keypad,
    /// Whether a drag means something, so that a finger must not scroll the page.
    pub is_dragged: bool,
    /// How to use it.
    pub advice: String,
}

impl Board {
    pub fn new(picture: &Picture, fields: Vec<Field>, advice: &str) -> Board {
        let mut board = Board {
            svg: picture.svg(),
            scale: [picture.share([0, 0]), picture.share([1, 1])],
            fields,
            keypad: Keypad::default(),
            is_dragged: false,
            advice: advice.into(),
        };
        if board.fields.len() > MAX_FIELDS {
            board.fields.clear();
            board.advice = format!("This grid is past the limit of {MAX_FIELDS} places.");
        }
        board
    }
}

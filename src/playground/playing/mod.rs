//! A puzzle that someone is solving in its picture.
//!
//! A `game` has a place for each variable that can be filled in. `moves` change the entries, the
//! `referee` finds the rules that those break, and a `position` is what the page is told.

mod game;
mod moves;
mod position;
mod referee;

pub(super) use game::{Entries, Game};
pub(super) use position::Move;

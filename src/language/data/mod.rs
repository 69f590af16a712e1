//! Reads users' files: text in any common encoding, grids, tables, JSON and `.dzn`.
//!
//! `docs/data.md` has the rules.

mod batch;
mod cells;
mod datum;
mod dzn;
mod fitting;
mod grid;
mod header;
mod json;
mod letters;
mod line;
mod sheet;
mod skipping;
mod symbols;
mod table;
mod text;

pub(crate) use batch::{Entries, Entry};
pub(crate) use cells::{cell, number};
pub(crate) use datum::{
    Array, Assigned, Data, Datum, Member, Offer, Size, Symbols, Variety, Wanted, is_named,
    known_lengths, nest, spelling,
};
pub(crate) use dzn::read_dzn;
pub(crate) use fitting::lengths_for;
pub(crate) use json::{is_json, read_json};
pub(crate) use sheet::Sheet;
pub use text::{Disk, Files};
pub(crate) use text::{Memory, Remembered, read_file, read_lines, read_text};

//! What web pages and word processors put in place of plain characters. Each takes three bytes.

/// These stand for `-`.
pub(crate) const DASHES: [char; 6] = ['−', '–', '—', '‐', '‑', '‒'];
/// These stand for `"`.
pub(crate) const QUOTES: [char; 3] = ['“', '”', '„'];
/// These take no room, and stand for nothing.
pub(crate) const INVISIBLE: [char; 5] =
    ['\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

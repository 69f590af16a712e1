//! What every SVG document has.

use svg::Document;
use svg::node::element::{Group, Rectangle};

pub(super) const MARGIN: f64 = 16.0;

/// The shapes on white, moved in by the margin.
pub(super) fn document(shapes: Group, [width, height]: [f64; 2]) -> Document {
    let background =
        Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white");
    Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0.0, 0.0, width, height))
        .set("preserveAspectRatio", "xMidYMin")
        .set("font-family", "sans-serif")
        .set("font-size", 15)
        .add(background)
        .add(shapes.set("transform", format!("translate({MARGIN} {MARGIN})")))
}

/// The text with a space for each character that a terminal would obey, or XML refuse.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

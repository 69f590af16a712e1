//! The SVG document that everything is painted on, and its lines and labels.

use std::fmt::Write;

use svg::Document;
use svg::node::element::{Group, Path, Rectangle, Text};
use unicode_width::UnicodeWidthStr;

use crate::language::compile::Colour;

pub(super) const MARGIN: f64 = 16.0;
pub(super) const BLACK: &str = Colour::BLACK.css;
/// About the width of a character, as a share of the font's size.
const LETTER: f64 = 0.62;
const FONT_SIZE: f64 = 15.0;

pub(super) type Point = [f64; 2];

/// Parts, each below the last.
#[derive(Default)]
pub(crate) struct Page {
    parts: Vec<Group>,
    width: f64,
    height: f64,
}

impl Page {
    /// The shapes have their top left corner at the origin.
    pub fn add(&mut self, shapes: Group, [width, height]: Point) {
        let place = format!("translate({MARGIN} {})", tidy(MARGIN + self.height));
        self.parts.push(shapes.set("transform", place));
        self.width = self.width.max(width);
        self.height += height;
    }

    pub fn line(&mut self, text: &str, font: &str) {
        let line = label(text, [0.0, 8.0], FONT_SIZE, BLACK).set("text-anchor", "start");
        let shapes = Group::new().add(line.set("font-family", font));
        self.add(shapes, [FONT_SIZE * breadth(text), 20.0]);
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.line(text, "sans-serif");
    }

    /// Parts what comes next from anything above.
    pub fn gap(&mut self) {
        if self.height > 0.0 {
            self.height += MARGIN;
        }
    }

    pub fn finish(self) -> String {
        let [width, height] = [self.width, self.height].map(|it| tidy(it + 2.0 * MARGIN));
        let background =
            Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white");
        let document = Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0.0, 0.0, width, height))
            .set("preserveAspectRatio", "xMidYMin")
            .set("font-family", "sans-serif")
            .set("font-size", FONT_SIZE)
            .add(background);
        format!("{}\n", self.parts.into_iter().fold(document, Document::add))
    }
}

pub(super) fn tidy(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// One path of several pieces, each through some points.
pub(super) fn lines<P: AsRef<[Point]>>(
    pieces: impl IntoIterator<Item = P>,
    colour: &str,
    width: f64,
) -> Path {
    let mut data = String::new();
    for piece in pieces {
        for (at, &[x, y]) in piece.as_ref().iter().enumerate() {
            _ = write!(data, "{}{} {}", if at == 0 { 'M' } else { 'L' }, tidy(x), tidy(y));
        }
    }
    Path::new().set("d", data).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}

pub(super) fn outline([left, top]: Point, [right, bottom]: Point) -> [Point; 5] {
    [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]
}

/// The width of a text, in sizes of its font.
pub(super) fn breadth(text: &str) -> f64 {
    LETTER * text.width().max(1) as f64
}

/// Text that is centred on a point.
pub(super) fn label(text: &str, [x, y]: Point, size: f64, colour: &str) -> Text {
    let text = Text::new(printable(text)).set("x", tidy(x)).set("y", tidy(y + 0.36 * size));
    text.set("font-size", size).set("text-anchor", "middle").set("fill", colour)
}

/// The text with a space for each character that a terminal would obey, or XML refuse.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

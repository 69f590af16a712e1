//! A picture in SVG, in the style of a puzzle book: clues in black, and the answer in blue.

use rustc_hash::FxHashSet;
use svg::Node;
use svg::node::element::{Circle, Group, Path, Text};

use super::scene::{Emphasis, Known, Mark, Pencilled, Picture};
use crate::language::compile::{Shape, spot};
use crate::output::page::{BLACK, Page, Point, breadth, label, lines, outline, tidy};

/// The height of a cell, and unless it is stretched its width.
const CELL: f64 = 40.0;
const BLUE: &str = "#1d4f9c";
const SLATE: &str = "#4a6289";
const GREEN: &str = "#0b7a27";
const GREY: &str = "#c9c9c9";
/// The width that a text may take in a square cell, and the least font that is easy to read.
const TEXT_ROOM: f64 = 33.0;
const SMALL_FONT: f64 = 14.0;
/// How far a cage's outline is inside its cells.
const INSET: f64 = 3.5;

struct Painter<'a> {
    picture: &'a Picture,
    shapes: Group,
    /// The cells on which text must be white.
    dark: FxHashSet<[i64; 2]>,
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        let mut page = Page::default();
        self.paint(&mut page);
        page.finish()
    }

    pub(super) fn point(&self, spot: [i64; 2]) -> Point {
        let halves = |axis: usize| (spot[axis] - 2 * self.extent[0][axis] + 1) as f64 / 2.0;
        [halves(1) * self.cell_width(), halves(0) * CELL]
    }

    fn cell_width(&self) -> f64 {
        CELL + self.stretch
    }

    /// Widens the cells until each text can be read.
    pub(crate) fn stretch_to_fit(&mut self) {
        let widest = self.marks.iter().map(|mark| breadth(&mark.text)).fold(0.0, f64::max);
        self.stretch = (SMALL_FONT * widest - TEXT_ROOM).max(0.0).ceil();
    }

    pub(crate) fn paint(&self, page: &mut Page) {
        let shapes = Group::new().set("stroke-linecap", "round").set("stroke-linejoin", "round");
        let mut painter = Painter { picture: self, shapes, dark: FxHashSet::default() };
        let flat = self.marks.partition_point(|mark| mark.shape <= Shape::Shade);
        let low = self.marks.partition_point(|mark| mark.shape <= Shape::Arrow);
        self.stressed.iter().for_each(|&(spot, emphasis)| painter.stress(spot, emphasis, false));
        self.marks[..flat].iter().for_each(|mark| painter.mark(mark));
        self.stressed.iter().for_each(|&(spot, emphasis)| painter.stress(spot, emphasis, true));
        self.marks[flat..low].iter().for_each(|mark| painter.mark(mark));
        painter.grid();
        self.marks[low..].iter().for_each(|mark| painter.mark(mark));
        self.pencilled.iter().for_each(|pencilled| painter.pencil(pencilled));
        for [x, y] in Vec::from_iter(self.ruled_out.iter().map(|&spot| painter.point(spot))) {
            let cross = [
                [[x - 3.0, y - 3.0], [x + 3.0, y + 3.0]],
                [[x - 3.0, y + 3.0], [x + 3.0, y - 3.0]],
            ];
            painter.shapes.append(lines(cross, BLUE, 1.5));
        }
        page.add(painter.shapes, self.point(self.extent[1].map(|it| 2 * it + 1)));
    }
}

fn circle([x, y]: Point, radius: f64, fill: &str, stroke: &str) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius).set("fill", fill).set("stroke", stroke)
}

/// A label that shrinks to fit its room.
fn fitted(text: &str, point: Point, size: f64, room: f64, colour: &str) -> Text {
    label(text, point, tidy(size.min(room / breadth(text))), colour)
}

impl Painter<'_> {
    fn point(&self, spot: [i64; 2]) -> Point {
        self.picture.point(spot)
    }

    fn filled(&self, cell: [i64; 2], fill: &str) -> Path {
        let [first, last] = [-1, 1].map(|by| self.point(cell.map(|it| it + by)));
        lines([outline(first, last)], "none", 0.0).set("fill", fill)
    }

    /// The edge at a spot, from corner to corner.
    fn wall(&self, [row, column]: [i64; 2]) -> [Point; 2] {
        [-1, 1].map(|by| {
            self.point(if row % 2 == 0 { [row + by, column] } else { [row, column + by] })
        })
    }

    fn grid(&mut self) {
        let picture = self.picture;
        let [[top, left], [bottom, right]] = picture.grid;
        let [rows, columns] =
            [top..=bottom + 1, left..=right + 1].map(|all| all.map(|it| 2 * it - 1));
        if picture.has(Shape::Bridge(1)) {
            return;
        } else if picture.has(Shape::Fence) {
            for corner in rows.flat_map(|row| columns.clone().map(move |column| [row, column])) {
                self.shapes.append(circle(self.point(corner), 2.0, BLACK, "none"));
            }
            return;
        }
        let [first, last] = [[2 * top - 1, 2 * left - 1], [2 * bottom + 1, 2 * right + 1]];
        let across = rows.map(|row| [first, last].map(|end| self.point([row, end[1]])));
        let down = columns.map(|column| [first, last].map(|end| self.point([end[0], column])));
        let thin = lines(across.chain(down), "#8a8a8a", 1.0);
        self.shapes.append(if picture.has(Shape::Link) {
            thin.set("stroke-dasharray", "2 3")
        } else {
            thin
        });
        self.shapes.append(lines([outline(self.point(first), self.point(last))], BLACK, 3.0));
    }

    /// A cell is tinted under the shading, and framed over it.
    fn stress(&mut self, spot: [i64; 2], emphasis: Emphasis, is_over: bool) {
        let [tint, frame] = match emphasis {
            Emphasis::Rule => ["#e3eefa", "none"],
            Emphasis::Reason => ["#fff0b3", "#e6b400"],
            Emphasis::Target => ["#b9edb9", "#1e9e3a"],
            Emphasis::Conflicting => ["#ffe3e3", "none"],
            Emphasis::Broken => ["#ffd6d6", "#d42020"],
        };
        let (point, is_cell) = (self.point(spot), spot.iter().all(|it| it % 2 == 0));
        let across = [-1, 1].map(|by| self.point(spot.map(|it| it + by * (it % 2))));
        let is_crossed = self.picture.has(Shape::Link) || self.picture.has(Shape::Bridge(1));
        let edge = if is_crossed { across } else { self.wall(spot) };
        match (is_cell, is_over) {
            (true, false) => self.shapes.append(self.filled(spot, tint)),
            (true, true) => {
                let [first, last] =
                    [-1.0, 1.0].map(|by| point.map(|it| it + by * (CELL / 2.0 - 2.5)));
                self.shapes.append(lines([outline(first, last)], frame, 2.0))
            }
            (false, false) => self.shapes.append(lines([edge], tint, 16.0)),
            (false, true) => self.shapes.append(lines([edge], frame, 16.0).set("opacity", 0.3)),
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let (here, is_answer) = (spot(&mark.cells), mark.known == Known::Found);
        let (point @ [x, y], half) = (self.point(here), CELL / 2.0);
        let points = Vec::from_iter(mark.cells.iter().map(|&cell| self.point(spot(&[cell]))));
        let (ink, colour) = (if is_answer { BLUE } else { BLACK }, mark.colour.map(|it| it.css));
        let is_on_dark = self.dark.contains(&mark.cells[0]);
        let text_ink = if is_on_dark { "white" } else { ink };
        match mark.shape {
            Shape::Shade => {
                let fill = colour.unwrap_or(if is_answer { SLATE } else { BLACK });
                self.dark.extend([SLATE, BLACK].contains(&fill).then_some(mark.cells[0]));
                self.shapes.append(self.filled(here, fill));
            }
            Shape::Triangle([down, right]) => {
                let corners = [[down, right], [down, -right], [-down, right]]
                    .map(|step| self.point([here[0] + step[0], here[1] + step[1]]));
                let fill = if is_answer { SLATE } else { BLACK };
                self.shapes.append(lines([corners], "none", 0.0).set("fill", fill));
            }
            Shape::Slant([down, right]) => {
                let ends =
                    [-1, 1].map(|by| self.point([here[0] + by * down, here[1] + by * right]));
                self.shapes.append(lines([ends], ink, 3.0));
            }
            Shape::Bridge(count) => self.bridge([points[0], points[1]], count, ink),
            Shape::Square => {
                let [first, last] = [-14.0, 14.0].map(|by| point.map(|it| it + by));
                let fill = colour.unwrap_or(GREY);
                self.shapes.append(lines([outline(first, last)], "none", 0.0).set("fill", fill));
            }
            Shape::Badge => self.badge(&mark.text, point, ink),
            Shape::Between => {
                let text = fitted(&mark.text, point, 14.0, 22.0, ink).set("font-weight", "bold");
                self.shapes.append(text.clone().set("stroke", "white").set("stroke-width", 6));
                self.shapes.append(text);
            }
            Shape::Pointer(direction) => self.pointer(&mark.text, point, direction, text_ink),
            Shape::Below => {
                self.shapes.append(self.filled(here, BLACK));
                self.shapes.append(lines(
                    [[[x - half, y - half], [x + half, y + half]]],
                    "white",
                    1.0,
                ));
                self.shapes.append(fitted(&mark.text, [x - 8.0, y + 10.0], 14.0, 19.0, "white"));
            }
            Shape::Above => {
                self.shapes.append(fitted(&mark.text, [x + 8.0, y - 10.0], 14.0, 19.0, "white"))
            }
            Shape::Stroke => self.shapes.append(lines([points], colour.unwrap_or(GREY), 8.0)),
            Shape::Thermometer => {
                self.shapes.append(circle(points[0], 15.0, GREY, "none"));
                self.shapes.append(lines([points], GREY, 12.0));
            }
            Shape::Arrow => self.arrow(points),
            Shape::Cage => self.cage(&mark.cells),
            Shape::Border => self.shapes.append(lines([self.wall(here)], ink, 3.0)),
            Shape::Link => self.shapes.append(lines([points], ink, 4.5)),
            Shape::Fence => self.shapes.append(lines([self.wall(here)], ink, 4.5)),
            Shape::Dot | Shape::Circle => {
                let radius = if mark.shape == Shape::Dot { 4.5 } else { 14.5 };
                self.dark.extend((colour == Some(BLACK) && radius > 5.0).then_some(mark.cells[0]));
                let fill = colour.unwrap_or("white");
                let fill = if is_answer && fill == BLACK { SLATE } else { fill };
                let shape = circle(point, radius, fill, if fill == GREY { GREY } else { ink });
                self.shapes.append(shape.set("stroke-width", 1.6));
            }
            Shape::Corner => {
                let text =
                    fitted(&mark.text, [x - half + 3.0, y - half + 7.5], 10.0, 34.0, text_ink);
                let text = text.set("text-anchor", "start");
                if !is_on_dark {
                    // The halo breaks a cage's outline.
                    self.shapes.append(text.clone().set("stroke", "white").set("stroke-width", 4));
                }
                self.shapes.append(text);
            }
            Shape::Text | Shape::Outside(_) => {
                let stretch = self.picture.stretch;
                let size = if stretch > 0.0 { SMALL_FONT } else { 22.0 };
                let text = fitted(&mark.text, point, size, TEXT_ROOM + stretch, text_ink);
                let is_bold = mark.known == Known::Given;
                self.shapes.append(if is_bold { text.set("font-weight", "bold") } else { text });
            }
        }
    }

    fn bridge(&mut self, ends @ [from, to]: [Point; 2], count: u8, ink: &str) {
        let angle = (to[1] - from[1]).atan2(to[0] - from[0]);
        let shifted = |at: u8| {
            let aside = 8.0 * (f64::from(at) - f64::from(count - 1) / 2.0);
            ends.map(|[x, y]| [x - aside * angle.sin(), y + aside * angle.cos()])
        };
        self.shapes.append(lines((0..count).map(shifted), ink, 2.5));
    }

    /// Three or four words go on two lines.
    fn badge(&mut self, text: &str, point @ [x, y]: Point, ink: &str) {
        let radius = if text.is_empty() { 7.5 } else { 11.0 };
        self.shapes.append(circle(point, radius, "white", ink).set("stroke-width", 1.4));
        let words = Vec::from_iter(text.split(' '));
        if words.len() > 2 {
            let (upper, lower) = words.split_at(words.len().div_ceil(2));
            self.shapes.append(fitted(&upper.join(" "), [x, y - 4.0], 8.5, 16.0, ink));
            self.shapes.append(fitted(&lower.join(" "), [x, y + 4.5], 8.5, 16.0, ink));
        } else if !text.is_empty() {
            self.shapes.append(fitted(text, point, 15.0, 18.0, ink));
        }
    }

    /// A diagonal arrow starts at the text. Any other lies along its top or its right side.
    fn pointer(&mut self, text: &str, [x, y]: Point, direction: [i64; 2], ink: &str) {
        let [down, right] = direction.map(|it| it as f64);
        let (centre, tail, tip) = match direction {
            [0, _] => ([x, y + 5.0], [x - 11.0 * right, y - 11.0], [x + 11.0 * right, y - 11.0]),
            [_, 0] => ([x - 4.0, y], [x + 12.0, y - 11.0 * down], [x + 12.0, y + 11.0 * down]),
            _ => (
                [x - 2.0 * right, y - 2.0 * down],
                [x + 9.0 * right, y + 9.0 * down],
                [x + 17.0 * right, y + 17.0 * down],
            ),
        };
        let back = down.atan2(right) + std::f64::consts::PI;
        let barb =
            |turn: f64| [tip[0] + 5.5 * (back + turn).cos(), tip[1] + 5.5 * (back + turn).sin()];
        self.shapes.append(lines([vec![tail, tip], vec![barb(0.55), tip, barb(-0.55)]], ink, 1.5));
        self.shapes.append(fitted(text, centre, 20.0, 22.0, ink));
    }

    /// Each value has its own place in a square, as on a sudoku's pencilled grid.
    fn pencil(&mut self, Pencilled { spot, side, marks }: &Pencilled) {
        let [x, y] = self.point(*spot);
        // A cage's total takes the top of its cell.
        let (room, drop) = if self.picture.has(Shape::Corner) { (26.0, 3.0) } else { (34.0, 0.0) };
        let pitch = room / (*side).max(2) as f64;
        let offset = |at: usize| pitch * (at as f64 - (side - 1) as f64 / 2.0);
        for mark in marks {
            let point = [x + offset(mark.place % side), y + drop + offset(mark.place / side)];
            if mark.is_deciding {
                self.shapes.append(circle(point, tidy(0.55 * pitch), GREEN, "none"));
            }
            let ink = if mark.is_deciding { "white" } else { BLUE };
            self.shapes.append(fitted(&mark.text, point, pitch, pitch, ink));
        }
    }

    fn arrow(&mut self, points: Vec<Point>) {
        let mut pieces = Vec::new();
        if let [.., [from_x, from_y], [x, y]] = points[..] {
            let angle = (y - from_y).atan2(x - from_x);
            let reach = |turn: f64, far: f64| {
                [x + far * (angle + turn).cos(), y + far * (angle + turn).sin()]
            };
            pieces.push(vec![reach(1.3, 6.5), reach(0.0, 10.0), reach(-1.3, 6.5)]);
            pieces.push([&points[..], &[reach(0.0, 10.0)]].concat());
        }
        self.shapes.append(lines(pieces, "#9a9a9a", 2.0));
        self.shapes.append(circle(points[0], 15.5, "white", "#9a9a9a").set("stroke-width", 2));
    }

    /// Each outer side of a cell is drawn a little inside it. It ends short at an outer corner, and
    /// runs on at an inner one.
    fn cage(&mut self, cells: &[[i64; 2]]) {
        let has = |[row, column]: [i64; 2], [down, right]: [i64; 2]| {
            cells.contains(&[row + down, column + right])
        };
        let (mut pieces, near) = (Vec::new(), CELL / 2.0 - INSET);
        for &cell in cells {
            let [x, y] = self.point(spot(&[cell]));
            for out @ [down, right] in [[-1, 0], [0, 1], [1, 0], [0, -1]] {
                let end = |along: [i64; 2]| {
                    let turns = [has(cell, along), has(cell, [along[0] + down, along[1] + right])];
                    let far =
                        near + INSET * f64::from(u8::from(turns[0]) + u8::from(turns == [true; 2]));
                    let offset = |axis: usize| near * out[axis] as f64 + far * along[axis] as f64;
                    [x + offset(1), y + offset(0)]
                };
                pieces
                    .extend((!has(cell, out)).then(|| [end([right, down]), end([-right, -down])]));
            }
        }
        self.shapes.append(lines(pieces, "#333", 1.0).set("stroke-dasharray", "3 3"));
    }
}

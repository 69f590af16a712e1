//! A picture in box-drawing characters.
//!
//! It is laid out on a lattice with a spot for each cell, edge and corner. If no edge has more than
//! a wall that runs right across, the rows and columns between the other cells are left out.

use std::borrow::Cow;
use std::iter::repeat_n;

use unicode_width::UnicodeWidthStr;

use super::scene::{Emphasis, Known, Mark, Picture};
use crate::language::compile::{Colour, Shape, spot};
use crate::output::layout::BOLD;

/// By the weights of its arms, from 0 to 2: north + 3 east + 9 south + 27 west.
const JOINTS: &str =
    " ╵╹╶└┖╺┕┗╷│╿┌├┞┍┝┡╻╽┃┎┟┠┏┢┣╴┘┚─┴┸╼┶┺┐┤┦┬┼╀┮┾╄┒┧┨┰╁╂┲╆╊╸┙┛╾┵┹━┷┻┑┥┩┭┽╃┯┿╇┓┪┫┱╅╉┳╈╋";
const STEPS: [[i64; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];
/// By the step that they point along, in reading order.
const ARROWS: [char; 9] = ['↖', '↑', '↗', '←', ' ', '→', '↙', '↓', '↘'];
const LIGHT: usize = 1;
const HEAVY: usize = 2;

#[derive(Clone, Default)]
struct Spot<'a> {
    /// In a cell, or along the edge above one.
    text: Cow<'a, str>,
    is_given: bool,
    fill: Option<char>,
    brackets: Option<[char; 2]>,
    /// The weight of the wall along an edge, and whether a cage goes on through it.
    wall: usize,
    is_dashed: bool,
    /// What crosses an edge or a corner.
    glyph: Option<char>,
    is_link: bool,
}

struct Lattice<'a> {
    picture: &'a Picture,
    spots: Vec<Spot<'a>>,
    first: [i64; 2],
    last: [i64; 2],
    outside: Spot<'a>,
}

impl Picture {
    /// The picture for a terminal.
    pub fn text(&self) -> String {
        self.styled_text(false)
    }

    pub(crate) fn styled_text(&self, has_bold_clues: bool) -> String {
        let (first, last) =
            (self.extent[0].map(|it| 2 * it - 1), self.extent[1].map(|it| 2 * it + 1));
        let size = (last[0] - first[0] + 1) * (last[1] - first[1] + 1);
        let spots = vec![Spot::default(); size as usize];
        let mut lattice = Lattice { picture: self, spots, first, last, outside: Spot::default() };
        let border = if self.has(Shape::Cage) { HEAVY } else { LIGHT };
        if !self.has(Shape::Fence) {
            lattice.frame(border);
        }
        self.marks.iter().for_each(|mark| lattice.add(mark, border));
        for &spot in &self.ruled_out {
            lattice.at(spot).glyph = Some('×');
        }
        for pencilled in &self.pencilled {
            lattice.label(pencilled.spot, pencilled.text().into());
        }
        for &(spot, emphasis) in &self.stressed {
            let spot = lattice.at(spot);
            match emphasis {
                Emphasis::Rule => {}
                Emphasis::Reason => spot.brackets = Some(['‹', '›']),
                Emphasis::Target => spot.brackets = Some(['[', ']']),
                Emphasis::Conflicting | Emphasis::Broken => spot.brackets = Some(['!', '!']),
            }
        }
        lattice.write(has_bold_clues)
    }
}

fn step(from: [i64; 2], by: [i64; 2]) -> [i64; 2] {
    [from[0] + by[0], from[1] + by[1]]
}

fn joint(weights: [usize; 4]) -> char {
    let place = weights.iter().rev().fold(0, |place, weight| 3 * place + weight);
    JOINTS.chars().nth(place).unwrap_or(' ')
}

impl<'a> Lattice<'a> {
    fn place(&self, spot: [i64; 2]) -> Option<usize> {
        let is_inside =
            (0..2).all(|axis| (self.first[axis]..=self.last[axis]).contains(&spot[axis]));
        let width = self.last[1] - self.first[1] + 1;
        is_inside.then(|| ((spot[0] - self.first[0]) * width + spot[1] - self.first[1]) as usize)
    }

    fn get(&self, spot: [i64; 2]) -> &Spot<'a> {
        self.place(spot).map_or(&self.outside, |place| &self.spots[place])
    }

    fn at(&mut self, spot: [i64; 2]) -> &mut Spot<'a> {
        let place = self.place(spot).expect("the extent holds every figure");
        &mut self.spots[place]
    }

    fn frame(&mut self, weight: usize) {
        let [[top, left], [bottom, right]] = self.picture.grid;
        let sides =
            (top..=bottom).flat_map(|row| [[2 * row, 2 * left - 1], [2 * row, 2 * right + 1]]);
        let ends = (left..=right).flat_map(|at| [[2 * top - 1, 2 * at], [2 * bottom + 1, 2 * at]]);
        sides.chain(ends).for_each(|spot| self.at(spot).wall = weight);
    }

    fn add(&mut self, mark: &'a Mark, border: usize) {
        let (here, colour) = (spot(&mark.cells), mark.colour);
        match mark.shape {
            Shape::Shade => {
                self.at(here).fill = Some(match colour.map_or("black", |colour| colour.name) {
                    "black" => '█',
                    "white" => ' ',
                    _ => '░',
                })
            }
            Shape::Triangle([down, right]) => {
                let corners = [['◤', '◥'], ['◣', '◢']];
                self.at(here).glyph = Some(corners[usize::from(down > 0)][usize::from(right > 0)])
            }
            Shape::Slant([down, right]) => {
                self.at(here).glyph = Some(if down == right { '╲' } else { '╱' })
            }
            Shape::Bridge(count) => {
                let glyphs = [['│', '─'], ['║', '═'], ['⦀', '≡']][usize::from(count) - 1];
                self.path(mark, glyphs);
            }
            Shape::Square => self.at(here).glyph = Some('□'),
            Shape::Badge if mark.text.is_empty() => self.at(here).glyph = Some('○'),
            Shape::Badge | Shape::Between => self.label(here, mark.text.replace(' ', "").into()),
            Shape::Pointer([down, right]) => {
                let arrow = ARROWS[(3 * down + right + 4) as usize];
                self.at(here).text = format!("{}{arrow}", mark.text).into()
            }
            Shape::Below => self.at(here).text = format!("{}\\", mark.text).into(),
            Shape::Above => self.at(here).text.to_mut().push_str(&mark.text),
            Shape::Stroke => self.path(mark, ['│', '─']),
            Shape::Thermometer | Shape::Arrow => {
                self.path(mark, ['║', '═']);
                self.at(spot(&mark.cells[..1])).brackets = Some(['(', ')']);
            }
            Shape::Cage => {
                for (&cell, by) in mark.cells.iter().flat_map(|cell| STEPS.map(|by| (cell, by))) {
                    let edge = self.at(spot(&[cell, step(cell, by)]));
                    edge.is_dashed = mark.cells.contains(&step(cell, by));
                    edge.wall = edge.wall.max(usize::from(!edge.is_dashed));
                }
            }
            Shape::Border => self.at(here).wall = border,
            Shape::Fence => self.at(here).wall = HEAVY,
            Shape::Link => {
                self.path(mark, ['┃', '━']);
                self.at(here).is_link = true;
            }
            Shape::Dot | Shape::Circle => {
                self.at(here).glyph =
                    Some(if colour == Some(Colour::BLACK) { '●' } else { '○' })
            }
            Shape::Corner => self.at(step(here, [-1, 0])).text = (&*mark.text).into(),
            Shape::Text | Shape::Outside(_) => {
                let spot = self.at(here);
                (spot.text, spot.is_given) = ((&*mark.text).into(), mark.known == Known::Given);
                if matches!(spot.glyph.take(), Some('●' | '○')) {
                    spot.brackets = Some(['(', ')']);
                }
            }
        }
    }

    /// A corner, or the edge between two columns, has room for one character. The rest of a longer
    /// text goes on to its right.
    fn label(&mut self, spot: [i64; 2], text: Cow<'a, str>) {
        let next = step(spot, [0, 1]);
        if spot[1] % 2 == 0 {
            self.at(spot).text = text;
        } else if let Some(first) = text.chars().next() {
            self.at(spot).glyph = Some(first);
            if spot[0] % 2 != 0 && self.place(next).is_some() && text.len() > first.len_utf8() {
                self.at(next).text = text[first.len_utf8()..].to_string().into();
            }
        }
    }

    /// Puts something at each spot between a cell and the next.
    fn path(&mut self, mark: &Mark, [upright, level]: [char; 2]) {
        for two in mark.cells.windows(2) {
            let (mut here, end) = (spot(&two[..1]), spot(&two[1..]));
            // A line that is neither straight nor diagonal is drawn as one of each.
            while here != end {
                let by @ [down, right] = [0, 1].map(|axis| (end[axis] - here[axis]).signum());
                here = step(here, by);
                let glyph = match (down, right) {
                    _ if here == end => break,
                    _ if mark.shape == Shape::Arrow => ARROWS[(3 * down + right + 4) as usize],
                    (_, 0) => upright,
                    (0, _) => level,
                    _ if down == right => '╲',
                    _ => '╱',
                };
                self.at(here).glyph = Some(glyph);
            }
        }
    }

    /// For each row of the lattice or each column, whether it has a wall. `None` if one has a wall
    /// along only a part of the grid.
    fn walled(&self, axis: usize) -> Option<Vec<bool>> {
        let along = self.picture.grid[0][1 - axis]..=self.picture.grid[1][1 - axis];
        let line = |at: i64| {
            let spot = |other: i64| if axis == 0 { [at, 2 * other] } else { [2 * other, at] };
            let walls = along.clone().filter(|&other| self.get(spot(other)).wall > 0).count();
            (walls == 0 || walls == along.clone().count()).then_some(walls > 0)
        };
        (self.first[axis]..=self.last[axis]).map(line).collect()
    }

    fn write(&self, has_bold_clues: bool) -> String {
        let picture = self.picture;
        let is_small = |shape| {
            matches!(
                shape,
                Shape::Shade | Shape::Triangle(_) | Shape::Border | Shape::Circle | Shape::Text
            )
        };
        let is_plain = picture.marks.iter().all(|mark| is_small(mark.shape))
            && !picture.has(Shape::Link)
            && !picture.has(Shape::Fence)
            && !picture.has(Shape::Bridge(1))
            && self.spots.iter().all(|spot| spot.brackets.is_none());
        let walled = is_plain.then(|| Some([self.walled(0)?, self.walled(1)?])).flatten();
        let is_kept = |axis: usize, at: i64| {
            at % 2 == 0
                || walled.as_ref().is_none_or(|it| it[axis][(at - self.first[axis]) as usize])
        };
        let needs = |mark: &Mark| match mark.shape {
            Shape::Corner => mark.text.width().saturating_sub(2),
            Shape::Above => self.get(spot(&mark.cells)).text.width().saturating_sub(2),
            Shape::Badge => mark.text.replace(' ', "").width().saturating_sub(3),
            _ => mark.text.width(),
        };
        let pencilled = picture.pencilled.iter().map(|it| it.text().width());
        let widest = picture.marks.iter().map(needs).chain(pencilled).fold(1, usize::max);
        let width = widest + if walled.is_some() { 1 } else { 2 };
        let mut text = String::with_capacity(3 * width * self.spots.len() / 2);
        for row in (self.first[0]..=self.last[0]).filter(|&row| is_kept(0, row)) {
            let start = text.len();
            for column in (self.first[1]..=self.last[1]).filter(|&column| is_kept(1, column)) {
                if column % 2 == 0 {
                    self.write_wide(
                        &mut text,
                        [row, column],
                        (width, walled.is_some()),
                        has_bold_clues,
                    );
                    continue;
                } else if walled.is_some() && column > self.first[1] {
                    text.push(self.along([row, column - 1]));
                }
                text.push(self.narrow([row, column]));
            }
            text.truncate(start + text[start..].trim_end().len());
            let is_margin = text.len() == start && (row == self.first[0] || row == self.last[0]);
            text.extend((!is_margin).then_some('\n'));
        }
        text
    }

    /// What fills the edge between two rows.
    fn along(&self, spot: [i64; 2]) -> char {
        match (self.get(spot).wall, self.get(spot).is_dashed) {
            (HEAVY, true) => '╍',
            (wall, _) => joint([0, wall, 0, wall]),
        }
    }

    /// A corner, or the edge between two columns.
    fn narrow(&self, spot: [i64; 2]) -> char {
        let own = self.get(spot);
        own.glyph.unwrap_or_else(|| match (spot[0] % 2, own.wall, own.is_dashed) {
            (0, HEAVY, true) => '╏',
            (0, wall, _) => joint([wall, 0, wall, 0]),
            _ => match STEPS.map(|by| self.get(step(spot, by)).wall) {
                [0, 0, 0, 0] if self.picture.has(Shape::Fence) => '·',
                weights => joint(weights),
            },
        })
    }

    /// A cell, or the edge between two rows.
    fn write_wide(
        &self,
        text: &mut String,
        spot: [i64; 2],
        (width, is_tight): (usize, bool),
        has_bold_clues: bool,
    ) {
        let (own, is_cell) = (self.get(spot), spot[0] % 2 == 0);
        let sides = STEPS.map(|by| self.get(step(spot, by)));
        let links = sides.map(|side| HEAVY * usize::from(is_cell && side.is_link));
        // A bridge runs on through the cells that it crosses.
        let level = own
            .glyph
            .filter(|&it| is_cell && self.picture.has(Shape::Bridge(1)) && "─═≡".contains(it));
        let fill = own.fill.or(level).unwrap_or_else(|| self.along(spot));
        let is_empty = is_cell
            && own.fill.is_none()
            && !self.picture.has(Shape::Fence)
            && self.picture.is_in_grid(spot.map(|it| it / 2));
        let glyph = own.glyph.or((links != [0; 4]).then(|| joint(links)));
        let glyph = glyph.unwrap_or(if is_empty { '·' } else { fill });
        let mut bytes = [0; 4];
        let middle = if own.text.is_empty() { &*glyph.encode_utf8(&mut bytes) } else { &*own.text };
        let room = width.saturating_sub(middle.width());
        let before = match () {
            () if is_tight => room,
            () if !is_cell && !own.text.is_empty() => 0,
            () => room - room.div_ceil(2),
        };
        // A bracket of an edge between two columns stands in the cell beside it.
        let pad = |text: &mut String, side: usize, count: usize, brackets: [Option<char>; 2]| {
            let fill = if links[side] > 0 { '━' } else { fill };
            let start = text.len();
            text.extend(brackets[0].filter(|_| count > 0));
            let rest = count - text[start..].chars().count();
            text.extend(repeat_n(fill, rest.saturating_sub(usize::from(brackets[1].is_some()))));
            text.extend(brackets[1].filter(|_| rest > 0));
        };
        let bracket = |spot: &Spot<'_>, end: usize| spot.brackets.map(|both| both[end]);
        let beside = |side: usize, end: usize| bracket(sides[side], end).filter(|_| is_cell);
        pad(text, 3, before, [beside(3, 1), bracket(own, 0)]);
        if has_bold_clues && own.is_given {
            text.push_str(&format!("{BOLD}{middle}{BOLD:#}"))
        } else {
            text.push_str(middle)
        }
        pad(text, 1, room - before, [bracket(own, 1), beside(1, 0)]);
    }
}

//! A solution as SVG: its picture, what it shows or else each `var`, and each resource as a lane of
//! a Gantt chart.

use rustc_hash::FxHashSet;
use svg::Node;
use svg::node::element::{Group, Line, Rectangle, Text, Title};
use unicode_width::UnicodeWidthStr;

use super::layout::Look;
use super::page::{MARGIN, document, printable};
use crate::language::compile::{Declared, Kind, Program};
use crate::solver::engine::{Assignment, Structure, Var};

const CELL: f64 = 32.0;
/// About the width of a character.
const LETTER: f64 = 9.0;
const CHART_WIDTH: f64 = 720.0;
const COLOURS: [&str; 10] = [
    "#8ecae6", "#ffb703", "#a7c957", "#f4a6a6", "#cdb4db", "#83c5be", "#f9c6a0", "#d4d4d4",
    "#fdf08c", "#b8c0ff",
];

struct Canvas<'a> {
    program: &'a Program,
    values: &'a Assignment,
    shapes: Group,
    /// How far it is filled.
    right: f64,
    bottom: f64,
}

impl Program {
    /// A solution in SVG: what the model draws and shows, or else each `var` as a grid; and any
    /// schedule as a Gantt chart.
    pub fn svg(&self, values: &Assignment) -> String {
        draw(self, values)
    }
}

fn draw(program: &Program, values: &Assignment) -> String {
    let mut canvas = Canvas { program, values, shapes: Group::new(), right: 0.0, bottom: 0.0 };
    let picture = program.picture(values);
    if let Some((shapes, [width, height])) = picture.as_ref().map(|picture| picture.shapes()) {
        canvas.shapes.append(shapes);
        (canvas.right, canvas.bottom) = (width, height + MARGIN);
    }
    canvas.gantt();
    if !program.shows.is_empty() {
        canvas.typed(&program.shown_text(values, &Look::default()));
    } else if picture.is_none() {
        let clues = program.given_vars().collect();
        program.outputs.iter().for_each(|(name, output)| canvas.output(name, output, &clues));
    }
    format!("{}\n", document(canvas.shapes, [canvas.right + 2.0 * MARGIN, canvas.bottom + MARGIN]))
}

/// Text that is centred, up and down, on `y`.
fn label(text: &str, anchor: &str, x: f64, y: f64) -> Text {
    Text::new(printable(text)).set("x", x).set("y", y + 5.0).set("text-anchor", anchor)
}

fn rectangle([x, y, width, height]: [f64; 4], fill: &str) -> Rectangle {
    let [x, y, width, height] = [x, y, width, height].map(|length| (length * 10.0).round() / 10.0);
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
        .set("stroke", "#555")
}

fn width_of(text: &str) -> f64 {
    LETTER * text.width() as f64
}

impl Canvas<'_> {
    fn heading(&mut self, text: &str) {
        self.shapes.append(label(text, "start", 0.0, self.bottom + 8.0));
        (self.right, self.bottom) = (self.right.max(width_of(text)), self.bottom + 24.0);
    }

    /// Lines as on a terminal. Spaces that do not break keep their columns.
    fn typed(&mut self, text: &str) {
        for line in text.lines() {
            let typed = label(&line.replace(' ', "\u{a0}"), "start", 0.0, self.bottom + 8.0);
            self.shapes.append(typed.set("font-family", "monospace"));
            (self.right, self.bottom) = (self.right.max(width_of(line)), self.bottom + 18.0);
        }
        self.bottom += MARGIN;
    }

    fn output(&mut self, name: &str, output: &Declared, clues: &FxHashSet<usize>) {
        let enums = &self.program.enums;
        let show = |var: usize| output.kind.show(self.values.plain[var], enums);
        let Some((columns, outer)) = output.dimensions.split_last() else {
            return self.heading(&format!("{name} = {}", show(output.first)));
        };
        let is_bool = output.kind == Kind::Bool;
        let cells: Vec<(usize, String)> = output.cells().map(|var| (var, show(var))).collect();
        let names = |dimension: Option<&crate::language::compile::Dimension>| -> Vec<String> {
            dimension
                .filter(|it| it.kind != Kind::Integer)
                .into_iter()
                .flat_map(|it| it.labels(enums))
                .collect()
        };
        let (across, down) = (names(Some(columns)), names(outer.last()));
        let texts = cells.iter().map(|cell| &cell.1).filter(|_| !is_bool).chain(&across);
        let width = texts.map(|text| width_of(text) + 12.0).fold(CELL, f64::max);
        let left = down.iter().map(|text| width_of(text) + 8.0).fold(0.0, f64::max);
        let plane = (columns.length * outer.last().map_or(1, |rows| rows.length)).max(1);
        for plane in cells.chunks(plane) {
            let first = output.cell_name(name, plane[0].0, enums);
            let of_plane = first.rsplitn(3, ", ").nth(2).map(|start| format!("{start}, .., ..]"));
            self.heading(of_plane.as_deref().unwrap_or(name));
            for (column, text) in across.iter().enumerate() {
                self.shapes.append(label(
                    text,
                    "middle",
                    left + width * (column as f64 + 0.5),
                    self.bottom + 8.0,
                ));
            }
            self.bottom += if across.is_empty() { 0.0 } else { 22.0 };
            for (row, cells) in plane.chunks(columns.length).enumerate() {
                let middle = self.bottom + CELL / 2.0;
                down.get(row)
                    .into_iter()
                    .for_each(|text| self.shapes.append(label(text, "start", 0.0, middle)));
                for (column, (var, text)) in cells.iter().enumerate() {
                    let (x, is_clue) = (left + width * column as f64, clues.contains(var));
                    let fill = match (is_bool && self.values.plain[*var] == 1, is_clue) {
                        (true, true) => "black",
                        (true, false) => "#35507a",
                        (false, true) => "#e8e8e8",
                        (false, false) => "white",
                    };
                    self.shapes.append(rectangle([x, self.bottom, width, CELL], fill));
                    let text = label(text, "middle", x + width / 2.0, middle);
                    if !is_bool {
                        self.shapes.append(if is_clue {
                            text.set("font-weight", "bold")
                        } else {
                            text.set("fill", "#1d4f9c")
                        });
                    }
                }
                self.bottom += CELL;
            }
            (self.right, self.bottom) =
                (self.right.max(left + width * columns.length as f64), self.bottom + MARGIN);
        }
    }

    fn gantt(&mut self) {
        let (program, values) = (self.program, self.values);
        let value = |x: Var| values.value(x) as f64;
        let mut lanes = Vec::new();
        for (index, constraint) in program.model().constraints.iter().enumerate() {
            if let Structure::Schedule(mut tasks, capacity) = constraint.structure() {
                tasks.retain(|&[_, length, used]| value(length) > 0.0 && value(used) > 0.0);
                tasks.sort_by_key(|task| values.value(task[0]));
                lanes.extend((!tasks.is_empty()).then_some((
                    program.origin(index),
                    tasks,
                    value(capacity),
                )));
            }
        }
        let tasks = || lanes.iter().flat_map(|lane| &lane.1);
        let Some(first) = tasks().map(|task| value(task[0])).reduce(f64::min) else { return };
        let last = tasks().map(|task| value(task[0]) + value(task[1])).fold(first + 1.0, f64::max);
        let scale = CHART_WIDTH / (last - first).max(1.0);
        for same in lanes.chunk_by(|a, b| a.0 == b.0) {
            self.heading(&same[0].0.map(|span| program.quote(span).2).unwrap_or_default());
            for (_, tasks, capacity) in same {
                self.lane(tasks, *capacity, |time| (time - first) * scale);
            }
        }
        let rough = ((last - first) / 10.0).max(1.0);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|times| times * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        for time in (0..=10)
            .map(|at| ((first / step).ceil() + f64::from(at)) * step)
            .filter(|&time| time <= last)
        {
            let x = ((time - first) * scale).round();
            let tick = Line::new()
                .set("x1", x)
                .set("x2", x)
                .set("y1", self.bottom - 4.0)
                .set("y2", self.bottom + 2.0);
            self.shapes.append(tick.set("stroke", "#555"));
            self.shapes.append(
                label(&time.to_string(), "middle", x, self.bottom + 12.0).set("font-size", 12),
            );
        }
        (self.right, self.bottom) = (self.right.max(CHART_WIDTH), self.bottom + 24.0 + MARGIN);
    }

    /// Each task is as high as its use, and lies as near the top as it can.
    fn lane(&mut self, tasks: &[[Var; 3]], capacity: f64, place: impl Fn(f64) -> f64) {
        let unit = (24.0 * capacity.min(6.0)) / capacity;
        let (mut running, mut depth) = (Vec::<[f64; 3]>::new(), capacity);
        for task in tasks {
            let [start, length, used] = task.map(|x| self.values.value(x) as f64);
            running.retain(|&[_, _, end]| end > start);
            running.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let top = running
                .iter()
                .fold(0.0, |top, &[from, to, _]| if top + used <= from { top } else { to });
            running.push([top, top + used, start + length]);
            depth = depth.max(top + used);
            let name = if task[0].index() == 0 {
                String::new()
            } else {
                self.program.name_of(task[0].index()).0
            };
            let indices =
                name.split_once('[').map_or(&*name, |(_, rest)| rest.trim_end_matches(']'));
            // Tasks in one row of their array, such as the steps of a job, share a colour.
            let row = self.program.row_of(task[0].index());
            let (x, y, width) =
                (place(start), self.bottom + top * unit, place(start + length) - place(start));
            let title =
                Title::new(printable(&format!("{name}: from {start} to {}", start + length)));
            self.shapes.append(
                rectangle([x, y, width, used * unit], COLOURS[row % COLOURS.len()]).add(title),
            );
            if 0.65 * width_of(indices) < width && used * unit >= 12.0 {
                let text = label(
                    indices,
                    "middle",
                    (x + width / 2.0).round(),
                    (y + used * unit / 2.0).round() - 1.0,
                );
                self.shapes.append(text.set("font-size", 11));
            }
        }
        self.bottom += depth * unit + 6.0;
    }
}

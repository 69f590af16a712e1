//! A solution's schedule as a Gantt chart, with a lane for each resource.

use svg::Node;
use svg::node::element::{Group, Title};

use super::page::{BLACK, Page, breadth, label, lines, outline, printable};
use crate::language::compile::Program;
use crate::report::Span;
use crate::solver::engine::{Assignment, Structure, Var};

const WIDTH: f64 = 720.0;
const FONT_SIZE: f64 = 11.0;
const COLOURS: [&str; 10] = [
    "#8ecae6", "#ffb703", "#a7c957", "#f4a6a6", "#cdb4db", "#83c5be", "#f9c6a0", "#d4d4d4",
    "#fdf08c", "#b8c0ff",
];

struct Task {
    /// The variable for its start.
    var: usize,
    start: f64,
    end: f64,
    used: f64,
}

struct Lane {
    statement: Option<Span>,
    /// In order of their starts.
    tasks: Vec<Task>,
    capacity: f64,
}

/// The times at the two edges of the chart.
struct Axis {
    first: f64,
    last: f64,
}

pub(super) fn paint(program: &Program, values: &Assignment, page: &mut Page) {
    let lanes = lanes(program, values);
    let tasks = || lanes.iter().flat_map(|lane| &lane.tasks);
    let Some(first) = tasks().map(|task| task.start).reduce(f64::min) else { return };
    let axis = Axis { first, last: tasks().map(|task| task.end).fold(first + 1.0, f64::max) };
    for same in lanes.chunk_by(|a, b| a.statement == b.statement) {
        let (_, _, words) = same[0].statement.map(|span| program.quote(span)).unwrap_or_default();
        page.heading(&words);
        same.iter().for_each(|lane| lane.paint(program, &axis, page));
    }
    axis.paint(page);
}

fn lanes(program: &Program, values: &Assignment) -> Vec<Lane> {
    let value = |x: Var| values.value(x) as f64;
    let mut lanes = Vec::new();
    for (index, constraint) in program.model().constraints.iter().enumerate() {
        let Structure::Schedule(mut tasks, capacity) = constraint.structure() else { continue };
        tasks.retain(|&[_, length, used]| value(length) > 0.0 && value(used) > 0.0);
        tasks.sort_by_cached_key(|&[start, ..]| values.value(start));
        let tasks = Vec::from_iter(tasks.into_iter().map(|[x, length, used]| Task {
            var: x.index(),
            start: value(x),
            end: value(x) + value(length),
            used: value(used),
        }));
        if !tasks.is_empty() {
            lanes.push(Lane {
                statement: program.origins.of(index),
                tasks,
                capacity: value(capacity),
            });
        }
    }
    lanes
}

impl Axis {
    fn place(&self, time: f64) -> f64 {
        (time - self.first) * WIDTH / (self.last - self.first).max(1.0)
    }

    /// About ten ticks, at round times.
    fn paint(&self, page: &mut Page) {
        let rough = ((self.last - self.first) / 10.0).max(1.0);
        let power = 10f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|times| times * power);
        let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let times = (0..=10).map(|at| ((self.first / step).ceil() + f64::from(at)) * step);
        let mut shapes = Group::new();
        for time in times.filter(|&time| time <= self.last) {
            let x = self.place(time);
            shapes.append(lines([[[x, -4.0], [x, 2.0]]], "#555", 1.0));
            shapes.append(label(&time.to_string(), [x, 12.0], FONT_SIZE, BLACK));
        }
        page.add(shapes, [WIDTH, 20.0]);
    }
}

impl Lane {
    /// Each task is as high as its use, and lies as near the top as it can.
    fn paint(&self, program: &Program, axis: &Axis, page: &mut Page) {
        let unit = (24.0 * self.capacity.min(6.0)) / self.capacity;
        let (mut shapes, mut depth) = (Group::new(), self.capacity);
        let mut running = Vec::<(f64, &Task)>::new();
        for task @ &Task { var, start, end, used } in &self.tasks {
            running.retain(|(_, other)| other.end > start);
            running.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            let top =
                running.iter().fold(
                    0.0,
                    |top, (from, other)| {
                        if top + used <= *from { top } else { from + other.used }
                    },
                );
            running.push((top, task));
            depth = depth.max(top + used);

            let (name, _) = program.name_of(var);
            let name = if var == 0 { "" } else { &name };
            let [left, right] = [start, end].map(|time| axis.place(time));
            let bar =
                lines([outline([left, top * unit], [right, (top + used) * unit])], "#555", 1.0);
            // Tasks in one row of their array, such as the steps of a job, share a colour.
            let bar = bar.set("fill", COLOURS[program.row_of(var) % COLOURS.len()]);
            shapes
                .append(bar.add(Title::new(printable(&format!("{name}: from {start} to {end}")))));
            let indices = name.split_once('[').map_or(name, |(_, rest)| rest.trim_end_matches(']'));
            if 0.85 * FONT_SIZE * breadth(indices) < right - left && used * unit > FONT_SIZE {
                let middle = [left.midpoint(right), (top + used / 2.0) * unit];
                shapes.append(label(indices, middle, FONT_SIZE, BLACK));
            }
        }
        page.add(shapes, [WIDTH, depth * unit + 6.0]);
    }
}

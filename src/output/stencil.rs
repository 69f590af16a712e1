//! The JSON of many solutions: laid out once, with holes that each solution fills.

use serde::Serialize;

use super::json::{Json, SolutionRecord, Spaced};
use crate::language::compile::{Kind, Program};
use crate::report::Unit;
use crate::solver::engine::{Assignment, Var};

/// A piece of text up to this long is copied as one block, with some bytes to spare.
const BLOCK: usize = 8;

pub(crate) struct Stencil {
    /// With `BLOCK` bytes to spare at its end.
    text: Vec<u8>,
    /// Where each hole is, and what goes in it.
    holes: Vec<(usize, Var, Kind)>,
    line: Vec<u8>,
}

impl Stencil {
    /// Whether all of a program's lines have one layout, with a whole number or a name in each hole.
    pub fn suits(program: &Program) -> bool {
        let mut objectives = program.model().objectives();
        let is_plain = objectives.next().is_none_or(|first| first.unit == Unit::default());
        is_plain && objectives.next().is_none() && program.wishes.is_empty()
    }

    /// `wrap` may add fields of its own.
    pub fn new<'a, T: Serialize>(
        program: &'a Program,
        wrap: impl FnOnce(SolutionRecord<'a>) -> T,
    ) -> Stencil {
        let objective = program.model().objective.map(|objective| (objective.value, Kind::Integer));
        let record = SolutionRecord {
            solution: program.variables_json(|_, _| Json::Hole(())),
            objective: objective.map(|_| Json::Hole(())),
            objectives: Vec::new(),
            broken: None,
            lets: None,
        };
        let cells =
            program.outputs.values().flat_map(|it| it.cells().map(|var| (Var::new(var), it.kind)));
        let (whole, mut text, mut holes) = (Spaced::text(&wrap(record)), Vec::new(), Vec::new());
        let mut pieces = whole.split(Spaced::HOLE);
        for ((x, kind), piece) in cells.chain(objective).zip(&mut pieces) {
            text.extend(piece.bytes());
            holes.push((text.len(), x, kind));
        }
        text.extend(pieces.flat_map(str::bytes).chain([b'\n'; 1 + BLOCK]));
        Stencil { text, holes, line: Vec::new() }
    }

    /// The line of one solution, with its line feed.
    pub fn fill(&mut self, program: &Program, values: &Assignment) -> &[u8] {
        let Stencil { text, holes, line } = self;
        let is_shortest = line.len() == text.len() - BLOCK + holes.len();
        // While every value takes one byte, the rest of the line stays as it is.
        let overwrite = |(before, &(place, x, kind)): (usize, &(usize, Var, Kind))| {
            let value = x.apply(values.plain[x.index()]);
            line[place + before] = b'0'.wrapping_add(value as u8);
            kind == Kind::Integer && (0..=9).contains(&value)
        };
        if is_shortest && holes.iter().enumerate().all(overwrite) {
            return line;
        }
        line.clear();
        let mut start = 0;
        for &(end, x, kind) in &*holes {
            line.extend_from_slice(&text[start..start + BLOCK]);
            match (end - start).checked_sub(BLOCK) {
                Some(_) => line.extend_from_slice(&text[start + BLOCK..end]),
                None => line.truncate(line.len() - BLOCK + (end - start)),
            }
            start = end;
            _ = serde_json::to_writer(&mut *line, &program.value_json(values.value(x), kind));
        }
        line.extend_from_slice(&text[start..text.len() - BLOCK]);
        line
    }
}

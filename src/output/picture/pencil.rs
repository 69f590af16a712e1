//! Pencil marks: the values that a variable may still have, written small in its place.

use super::scene::{PencilMark, Pencilled, Picture};
use crate::language::compile::{Kind, Program};
use crate::output::page::printable;

/// The most marks in one cell: five rows of five.
const MAX_MARKS: usize = 25;

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub value: i64,
    /// Whether exactly one solution has it.
    pub is_deciding: bool,
}

impl Pencilled {
    /// As in `13*7`, where the 3 decides the puzzle.
    pub fn text(&self) -> String {
        let gap =
            if self.marks.iter().all(|mark| mark.text.chars().count() == 1) { "" } else { "," };
        let word = |mark: &PencilMark| {
            let star = if mark.is_deciding && self.side > 1 { "*" } else { "" };
            format!("{}{star}", mark.text)
        };
        Vec::from_iter(self.marks.iter().map(word)).join(gap)
    }
}

impl Picture {
    /// Writes in the candidates of those variables that have a place.
    pub(crate) fn pencil(&mut self, program: &Program, vars: &[(usize, Vec<Candidate>)]) {
        let spots = program.spots(self);
        let placed = vars.iter().filter_map(|(var, candidates)| {
            let spot = spots(*var)?.0;
            Some(match program.name_of(*var).1 {
                Kind::Bool => of_condition(spot, candidates),
                kind => of_value(spot, candidates, program, *var, kind),
            })
        });
        let pencilled = placed.collect();
        drop(spots);
        self.pencilled = pencilled;
    }
}

/// One sign, which says whether making it true would decide the puzzle, or making it false.
fn of_condition(spot: [i64; 2], candidates: &[Candidate]) -> Pencilled {
    let decides = |value| candidates.iter().any(|it| it.value == value && it.is_deciding);
    let sign = match (decides(1), decides(0)) {
        (true, true) => "±",
        (true, false) => "+",
        (false, true) => "−",
        (false, false) => "?",
    };
    let mark = PencilMark { place: 0, text: sign.into(), is_deciding: sign != "?" };
    Pencilled { spot, side: 1, marks: vec![mark] }
}

fn of_value(
    spot: [i64; 2],
    candidates: &[Candidate],
    program: &Program,
    var: usize,
    kind: Kind,
) -> Pencilled {
    // Where there is room, each value has the same place in every cell.
    let declared = program.output_of(var).map(|(_, output)| &output.domain);
    let places = declared.filter(|domain| domain.len() <= MAX_MARKS as u128);
    let mark = |(rank, candidate): (usize, &Candidate)| PencilMark {
        place: places.and_then(|it| it.iter().position(|it| it == candidate.value)).unwrap_or(rank),
        text: printable(&kind.show(candidate.value, &program.enums)),
        is_deciding: candidate.is_deciding,
    };
    let mut marks = Vec::from_iter(candidates.iter().enumerate().map(mark));
    if marks.len() > MAX_MARKS {
        marks.truncate(MAX_MARKS - 1);
        marks.push(PencilMark { place: MAX_MARKS - 1, text: "…".into(), is_deciding: false });
    }
    let count = places.map_or(marks.len(), |domain| domain.len() as usize);
    let side = (3..).find(|side| side * side >= count).unwrap_or(3);
    Pencilled { spot, side, marks }
}

//! The moves of a whole count, kept as a decision diagram. Each solution is one way through it.

use dashu_base::DivRem;
use dashu_int::UBig;

use super::program::Stage;
use crate::report::Stop;

/// From a state of one layer to one of the next.
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    /// The variable's value, or the number of a part.
    pub label: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// Of the variable with this index.
    Value(usize),
    Part,
    Nothing,
}

/// The edges out of one layer, in order of their states.
pub(super) struct Level {
    meaning: Meaning,
    edges: Vec<Edge>,
    /// For each state, the ways on from it to the end.
    ways: Vec<UBig>,
}

impl Level {
    pub fn new(stage: &Stage, states: usize, edges: Vec<Edge>) -> Level {
        let meaning = match stage {
            Stage::Read { choice: Some(step), .. } => Meaning::Value(step.name),
            Stage::Read { choice: None, .. } => Meaning::Nothing,
            Stage::Part { .. } => Meaning::Part,
        };
        Level { meaning, edges, ways: vec![UBig::ZERO; states] }
    }
}

/// The parts, each with its count, and each after those that it leads into. The last is the whole.
#[derive(Default)]
pub(crate) struct Diagram(Vec<(Vec<Level>, UBig)>);

/// The ways on from the end of an edge, given the later levels.
fn onward<'a>(later: &'a [Level], edge: &Edge) -> &'a UBig {
    static ONE: UBig = UBig::ONE;
    later.first().map_or(&ONE, |next| &next.ways[edge.to as usize])
}

impl Diagram {
    /// Returns the part's number. Here and below, a stop leaves the work incomplete.
    pub(super) fn add(&mut self, mut levels: Vec<Level>, count: &UBig, stop: &Stop) -> usize {
        levels.truncate(if count.is_zero() { 0 } else { levels.len() });
        for at in (0..levels.len()).rev() {
            let [level, later @ ..] = &mut levels[at..] else { continue };
            for edge in stop.until_due(&level.edges) {
                level.ways[edge.from as usize] +=
                    self.through(level.meaning, edge, onward(later, edge));
            }
        }
        self.0.push((levels, count.clone()));
        self.0.len() - 1
    }

    /// Some ways, times those of the edge itself.
    fn through(&self, meaning: Meaning, edge: &Edge, ways: &UBig) -> UBig {
        if meaning == Meaning::Part { ways * &self.0[edge.label as usize].1 } else { ways.clone() }
    }

    /// The solution with this rank, which is below the count: each open variable's index and value.
    pub fn solution(&self, rank: UBig) -> Vec<(usize, i64)> {
        let (mut values, mut waiting) = (Vec::new(), vec![(self.0.len() - 1, rank)]);
        while let Some((part, mut rank)) = waiting.pop() {
            let (levels, mut state) = (&self.0[part].0, 0);
            for (at, Level { meaning, edges, .. }) in levels.iter().enumerate() {
                let mut edges = edges[edges.partition_point(|edge| edge.from < state)..].iter();
                let holds_rank = |edge: &&Edge| {
                    let ways = self.through(*meaning, edge, onward(&levels[at + 1..], edge));
                    (rank >= ways).then(|| rank -= ways).is_none()
                };
                let edge = edges.find(holds_rank).expect("the rank is below the count");
                state = edge.to;
                if let Meaning::Value(var) = *meaning {
                    values.push((var, edge.label));
                } else if *meaning == Meaning::Part {
                    let own;
                    (rank, own) = rank.div_rem(&self.0[edge.label as usize].1);
                    waiting.push((edge.label as usize, own));
                }
            }
        }
        values
    }

    /// Calls `add(variable, value, solutions)` so that the calls for each value add up to the
    /// number of solutions that have it. This is the forward-backward algorithm.
    pub fn tally(&self, stop: &Stop, mut add: impl FnMut(usize, i64, UBig)) {
        // For each part, the ways to complete any one of its solutions.
        let mut outside = vec![UBig::ZERO; self.0.len()];
        outside[self.0.len() - 1] = UBig::ONE;
        for (part, (levels, _)) in self.0.iter().enumerate().rev() {
            let mut before = vec![std::mem::take(&mut outside[part])];
            for (at, Level { meaning, edges, .. }) in levels.iter().enumerate() {
                let later = &levels[at + 1..];
                let mut after = vec![UBig::ZERO; later.first().map_or(1, |next| next.ways.len())];
                for edge in stop.until_due(edges) {
                    let ways = &before[edge.from as usize];
                    after[edge.to as usize] += self.through(*meaning, edge, ways);
                    match (*meaning, ways * onward(later, edge)) {
                        (Meaning::Part, around) => outside[edge.label as usize] += around,
                        (Meaning::Value(var), all) if !all.is_zero() => add(var, edge.label, all),
                        _ => {}
                    }
                }
                before = after;
            }
        }
    }
}

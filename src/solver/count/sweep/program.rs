//! Gives each needed column a place in memory.
//!
//! Each stage has a buffer of waiting nodes: their candidates, and the columns from earlier stages
//! that are still to be read. All else lives in scratch columns, which are reused.

use super::dataflow::{Dataflow, Id, Packing, ZERO};
use super::op::Op;
use super::shape::Shape;
use crate::solver::engine::Assignment;

/// The most nodes that one operation works on.
pub(super) const BATCH: usize = 256;
/// The lanes in the widest vector. Columns start at multiples of it, and have one vector to spare.
pub(super) const VECTOR: usize = 16;
const SCRATCH: usize = BATCH + VECTOR;
/// A buffer is given a batch only when it holds less than one.
pub(super) const BUFFER: usize = 2 * BATCH + VECTOR;
/// Numbers up to this size leave a 32-bit lane room for long division.
const MAX_NARROW: i64 = 1 << 24;

/// Where a column starts, in lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    start: usize,
    is_buffer: bool,
}

impl Address {
    /// For a batch that starts at the buffer's node `first`.
    #[inline(always)]
    pub fn at(self, first: usize) -> usize {
        self.start + if self.is_buffer { first } else { 0 }
    }
}

pub(super) struct Instruction {
    pub op: Op,
    pub inputs: [Address; 3],
    pub output: usize,
}

#[derive(Default)]
pub(super) struct Stage {
    /// Where the buffer starts, and its number of columns. The first holds the candidates.
    pub buffer: usize,
    pub columns: usize,
    pub instructions: Vec<Instruction>,
    /// The candidates that the batch's nodes have left.
    pub rest: usize,
    /// What fills the columns of the next stage's buffer. After the last come the outputs.
    pub results: Vec<Address>,
}

pub(super) struct Code {
    pub stages: Vec<Stage>,
    /// Run once, at the start.
    pub constants: Vec<Instruction>,
    pub lanes: usize,
    /// Whether a lane has 64 bits rather than 32.
    pub is_wide: bool,
    /// For a listing: the values at bit 0, and how to read the positions from the outputs.
    pub listing: Option<(Assignment, Vec<Packing>)>,
}

impl Code {
    pub fn new(shape: &Shape, flow: &Dataflow) -> Code {
        let (last_stage, last_reader) = lifetimes(flow);
        let is_wide = flow.size > MAX_NARROW
            || shape.domains.iter().chain(&shape.groups).any(|&bits| bits >> 32 != 0);
        let listing = shape.lowest.clone().map(|lowest| (lowest, flow.packings.clone()));
        let mut program =
            Code { stages: Vec::new(), constants: Vec::new(), lanes: 0, is_wide, listing };
        let mut places = vec![Address::default(); flow.values.len()];
        let mut computed = vec![Vec::new(); flow.results.len()];
        for (id, &(op, _)) in flow.values.iter().enumerate() {
            if id != ZERO && last_stage[id].is_none() {
                continue;
            } else if let Op::Constant(_) = op {
                places[id].start = program.reserve(SCRATCH);
                let output = places[id].start;
                let inputs = [places[ZERO]; 3];
                program.constants.push(Instruction { op, inputs, output });
            } else {
                computed[flow.stages[id]].push(id);
            }
        }
        let (mut scratch, mut carried) = (Vec::new(), Vec::<Id>::new());
        for (index, ids) in computed.iter().enumerate() {
            let columns = 1 + carried.len();
            let mut stage =
                Stage { buffer: program.reserve(columns * BUFFER), columns, ..Stage::default() };
            let column = |at: usize| Address { start: stage.buffer + at * BUFFER, is_buffer: true };
            carried.iter().enumerate().for_each(|(at, &id)| places[id] = column(at + 1));
            let mut free = scratch.clone();
            let mut take = |free: &mut Vec<usize>| {
                free.pop().unwrap_or_else(|| {
                    scratch.push(program.reserve(SCRATCH));
                    scratch[scratch.len() - 1]
                })
            };
            let candidates = [column(0), places[ZERO], places[ZERO]];
            for &id in ids {
                let (op, from) = flow.values[id];
                let inputs = if op == Op::Lowest { candidates } else { from.map(|id| places[id]) };
                places[id] = Address { start: take(&mut free), is_buffer: false };
                stage.instructions.push(Instruction { op, inputs, output: places[id].start });
                for input in from {
                    let is_spent = last_reader[input] == id && ids.contains(&input);
                    if is_spent && !free.contains(&places[input].start) {
                        free.push(places[input].start);
                    }
                }
            }
            stage.rest = take(&mut free);
            stage.instructions.push(Instruction {
                op: Op::Rest,
                inputs: candidates,
                output: stage.rest,
            });
            carried.extend(ids);
            carried.retain(|&id| last_stage[id] > Some(index));
            let onward = if index + 1 < computed.len() { &carried } else { &flow.outputs };
            stage.results =
                [flow.results[index]].iter().chain(onward).map(|&id| places[id]).collect();
            program.stages.push(stage);
        }
        program
    }

    fn reserve(&mut self, lanes: usize) -> usize {
        self.lanes += lanes;
        self.lanes - lanes
    }
}

/// For each value, the last stage that needs it, if any does, and the last value that is computed
/// from it. A stage's result has no last reader.
fn lifetimes(flow: &Dataflow) -> (Vec<Option<usize>>, Vec<Id>) {
    let (mut last_stage, mut last_reader) =
        (vec![None; flow.values.len()], vec![ZERO; flow.values.len()]);
    for (stage, &id) in flow.results.iter().enumerate() {
        (last_stage[id], last_reader[id]) = (Some(stage), Id::MAX);
    }
    for &id in &flow.outputs {
        (last_stage[id], last_reader[id]) = (Some(flow.results.len() - 1), Id::MAX);
    }
    for (id, &(op, inputs)) in flow.values.iter().enumerate().rev() {
        // The lowest bit is taken from the buffer's own column of candidates.
        if last_stage[id].is_some() && op != Op::Lowest {
            for input in inputs {
                last_stage[input] = last_stage[input].max(Some(flow.stages[id]));
                last_reader[input] = last_reader[input].max(id);
            }
        }
    }
    (last_stage, last_reader)
}

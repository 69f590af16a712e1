//! Runs a program: holds the waiting nodes, and expands them a batch at a time.

use std::num::Wrapping;
use std::sync::Arc;

use super::op::Lane;
use super::program::{BATCH, BUFFER, Code, Instruction, VECTOR};
use super::vectors::{Vectorised, Vectors};
use crate::solver::engine::Assignment;
use crate::solver::engine::bits::Ones;

type Narrow = Wrapping<u32>;
type Wide = Wrapping<u64>;

/// A cache line, in words.
const LINE: usize = 8;

pub(super) struct Machine {
    pub program: Arc<Code>,
    pub vectors: Vectors,
    memory: Vec<u64>,
    /// The number of nodes in each stage's buffer.
    pub waiting: Vec<usize>,
    pub solutions: u128,
    /// In a listing, the last stage's results for each solution that has not been taken.
    pub found: Vec<u32>,
}

/// Calls a generic function with the program's type of lane.
macro_rules! by_lane {
    ($machine:expr, $function:ident($($argument:expr),*)) => {
        match $machine.program.is_wide {
            true => $machine.$function::<Wide>($($argument),*),
            false => $machine.$function::<Narrow>($($argument),*),
        }
    };
}

fn lanes<L: Lane>(memory: &mut [u64]) -> &mut [L] {
    let start = memory.as_ptr().align_offset(LINE * size_of::<u64>()) % LINE;
    bytemuck::cast_slice_mut(&mut memory[start..])
}

#[inline(always)]
fn execute<L: Lane>(memory: &mut [L], instruction: &Instruction, first: usize, count: usize) {
    let (below, rest) = memory.split_at_mut(instruction.output);
    let (output, above) = rest.split_at_mut(count);
    let input = |at: usize| match instruction.inputs[at].at(first) {
        start if start < below.len() => &below[start..][..count],
        start => &above[start.saturating_sub(below.len() + count)..][..count],
    };
    instruction.op.apply(output, [input(0), input(1), input(2)]);
}

impl Machine {
    /// It has no nodes yet. `memory` may be that of an earlier machine.
    pub fn new(program: Arc<Code>, vectors: Vectors, mut memory: Vec<u64>) -> Machine {
        let words = program.lanes / if program.is_wide { 1 } else { 2 } + LINE;
        if memory.len() < words {
            memory = vec![0; words];
        }
        let waiting = vec![0; program.stages.len()];
        let mut machine =
            Machine { program, vectors, memory, waiting, solutions: 0, found: Vec::new() };
        by_lane!(machine, fill_constants());
        machine
    }

    fn fill_constants<L: Lane>(&mut self) {
        for constant in &self.program.constants {
            execute(lanes::<L>(&mut self.memory), constant, 0, BATCH);
        }
    }

    pub fn into_memory(self) -> Vec<u64> {
        self.memory
    }

    pub fn add_root(&mut self) {
        self.waiting[0] = 1;
        by_lane!(self, rewrite(0, &[(0, 1)]));
    }

    /// Tries one candidate of each node in a batch from this stage, and returns the batch's size.
    /// The next stage must hold less than a batch.
    pub fn expand(&mut self, stage: usize) -> usize {
        let first = self.waiting[stage].saturating_sub(BATCH).next_multiple_of(VECTOR);
        let count = self.waiting[stage] - first;
        self.vectors.run(Expansion { machine: self, stage, first, count });
        count
    }

    #[inline(always)]
    fn expand_as<L: Lane>(&mut self, index: usize, first: usize, count: usize) {
        let (memory, stage) = (lanes::<L>(&mut self.memory), &self.program.stages[index]);
        for instruction in &stage.instructions {
            execute(memory, instruction, first, count.next_multiple_of(VECTOR));
        }
        let key = stage.results[0].at(first);
        match self.program.stages.get(index + 1) {
            None => {
                let found: u32 = memory[key..key + count].iter().map(|word| word.ones()).sum();
                self.solutions += u128::from(found);
                if self.program.listing.is_some() && found > 0 {
                    for lane in (0..count).filter(|lane| memory[key + lane] != L::of(0)) {
                        let results = stage.results.iter().map(|it| memory[it.at(first) + lane]);
                        self.found.extend(results.map(|word| word.bits() as u32));
                    }
                }
            }
            Some(next) => {
                let end = next.buffer + self.waiting[index + 1];
                let moves =
                    (0..).zip(&stage.results).map(|(at, from)| (from.at(first), end + at * BUFFER));
                self.waiting[index + 1] += self.vectors.pack(memory, key, count, moves);
            }
        }
        let kept = (1..stage.columns).map(|at| stage.buffer + at * BUFFER + first);
        let moves = kept.map(|column| (column, column)).chain([(stage.rest, stage.buffer + first)]);
        self.waiting[index] = first + self.vectors.pack(memory, stage.rest, count, moves);
    }

    /// Moves the solutions that it has found to a list.
    pub fn take(&mut self, listed: &mut Vec<Assignment>) {
        let (Some((lowest, packings)), Some(last)) =
            (&self.program.listing, self.program.stages.last())
        else {
            return;
        };
        for results in self.found.chunks(last.results.len()) {
            let mut values = lowest.clone();
            for it in packings {
                values.plain[it.name] +=
                    i64::from(results[1 + it.output] >> it.shift & ((1 << it.bits) - 1));
            }
            listed.push(values);
        }
        self.found.clear();
    }

    /// Each waiting node of a stage with each of its candidates.
    pub fn children(&mut self, stage: usize) -> Vec<(usize, u64)> {
        by_lane!(self, children_as(stage))
    }

    fn children_as<L: Lane>(&mut self, stage: usize) -> Vec<(usize, u64)> {
        let candidates = &lanes::<L>(&mut self.memory)[self.program.stages[stage].buffer..];
        let mut children = Vec::with_capacity(4 * BATCH);
        for (node, word) in candidates[..self.waiting[stage]].iter().enumerate() {
            children.extend(Ones(word.bits()).map(|bit| (node, 1 << bit)));
        }
        children
    }

    /// Replaces a stage's nodes by copies of some of them, each with new candidates.
    pub fn keep(&mut self, stage: usize, nodes: &[(usize, u64)]) {
        by_lane!(self, rewrite(stage, nodes));
    }

    fn rewrite<L: Lane>(&mut self, stage: usize, nodes: &[(usize, u64)]) {
        let (buffer, columns) =
            (self.program.stages[stage].buffer, self.program.stages[stage].columns);
        let buffer = &mut lanes::<L>(&mut self.memory)[buffer..][..columns * BUFFER];
        let mut old = Vec::new();
        for (at, column) in buffer.chunks_mut(BUFFER).enumerate() {
            column[..self.waiting[stage]].clone_into(&mut old);
            for (lane, &(node, candidates)) in column.iter_mut().zip(nodes) {
                *lane = if at == 0 { L::of(candidates as i64) } else { old[node] };
            }
        }
        self.waiting[stage] = nodes.len();
    }

    /// A machine with a copy of one stage's nodes.
    pub fn copy_of(&mut self, stage: usize) -> Machine {
        let mut other = Machine::new(self.program.clone(), self.vectors, Vec::new());
        let (buffer, columns) =
            (self.program.stages[stage].buffer, self.program.stages[stage].columns);
        let words = if self.program.is_wide { 2 } else { 1 };
        let range = words * buffer..words * (buffer + columns * BUFFER);
        lanes::<Narrow>(&mut other.memory)[range.clone()]
            .copy_from_slice(&lanes(&mut self.memory)[range]);
        other.waiting[stage] = self.waiting[stage];
        other
    }
}

struct Expansion<'a> {
    machine: &'a mut Machine,
    stage: usize,
    first: usize,
    count: usize,
}

impl Vectorised for Expansion<'_> {
    #[inline(always)]
    fn run(self) {
        by_lane!(self.machine, expand_as(self.stage, self.first, self.count));
    }
}

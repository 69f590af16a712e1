//! Runs a program from its first layer to its last, in bounded memory.
//!
//! Only a layer and the next are kept. If the next outgrows its room, what there is of it is
//! counted to the end first, and the rest after that. States that would have merged are then
//! counted twice over, which costs time and changes no total.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Edge, Level};
use super::expansion::Expansion;
use super::layer::{Layer, MAX_BYTES, hash};
use super::plan::{StatePlan, work};
use super::program::{Program, Stage};
use super::step::Step;
use crate::report::Stop;
use crate::solver::search::Statistics;
use crate::solver::threads;
use crate::solver::tuning::{Route, Tuning};

pub(crate) enum Progress {
    Paused,
    Counted(UBig),
    /// A variable or a state is too wide, or a diagram has outgrown the memory.
    Abandoned,
}

/// A layer on its way to the next.
struct Frame {
    stage: usize,
    from: Layer,
    /// The records before the second are expanded, and those before the first counted to the end.
    done: [usize; 2],
    into: Layer,
    edges: Vec<Edge>,
}

/// The count of one part, from one state.
struct Pass {
    /// The state, and the stage that asked for it.
    key: Box<[u64]>,
    end: usize,
    total: UBig,
    /// All but the last are waiting for room.
    frames: Vec<Frame>,
    levels: Vec<Level>,
}

pub(crate) struct States {
    program: Program,
    tuning: &'static Tuning,
    /// Each is waiting for the count of the next.
    passes: Vec<Pass>,
    /// The counts of parts, and their numbers in the diagram.
    cache: FxHashMap<Box<[u64]>, (UBig, usize)>,
    cache_bytes: usize,
    /// In the layers that are being read, and in the diagram.
    held: usize,
    expansions: Vec<Expansion>,
    diagram: Option<Diagram>,
    /// What each state takes in it.
    way_bytes: usize,
    stop: Stop,
    /// The logarithms of the largest layer so far, and of the largest guess at any of those.
    peak: [f64; 2],
    pub work: u64,
    pub statistics: Statistics,
}

fn limbs(count: &UBig) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    count.to_le_bytes().chunks(8).map(word).collect()
}

fn number(limbs: &[u64]) -> UBig {
    limbs.iter().rfold(UBig::ZERO, |number, &limb| (number << 64) + limb)
}

impl States {
    /// `None` if the states would be too large, or the stop has come. Given the `count` that it
    /// will come to, it keeps a diagram.
    pub fn new(plan: &StatePlan, count: Option<&UBig>) -> Option<States> {
        let (program, tuning) = (Program::new(plan)?, plan.model.tuning);
        let diagram = count.map(|_| Diagram::default());
        let way_bytes = size_of::<UBig>() + count.map_or(0, |count| size_of_val(count.as_words()));
        let stop = plan.model.stop.clone();
        let (passes, cache, expansions, peak) = Default::default();
        let (cache_bytes, held, work, statistics) = Default::default();
        let mut states = States {
            program,
            tuning,
            passes,
            cache,
            cache_bytes,
            held,
            expansions,
            diagram,
            way_bytes,
            stop,
            peak,
            work,
            statistics,
        };
        let root = vec![0; states.program.words + 1];
        states.begin(root.into(), 0, states.program.stages.len());
        Some(states)
    }

    fn begin(&mut self, key: Box<[u64]>, stage: usize, end: usize) {
        let (mut from, state) = (Layer::default(), &key[..self.program.words]);
        if !self.program.is_refuted {
            from.add(hash(state), state, &[1]);
        }
        self.passes.push(Pass {
            key,
            end,
            total: UBig::ZERO,
            frames: Vec::new(),
            levels: Vec::new(),
        });
        self.enter(stage, from, 0);
    }

    /// Goes on from a layer.
    fn enter(&mut self, stage: usize, from: Layer, room: usize) {
        let (from, pass) = (from.closed(), self.passes.last_mut().expect("a pass has begun"));
        self.statistics.states += from.len as u64;
        self.work += 60;
        if stage == pass.end || from.len == 0 {
            pass.total += from.records(0).map(|record| number(record.count)).sum::<UBig>();
            return;
        }
        let now = [(from.len as f64).log2(), self.program.widths[stage][0]];
        self.peak = [0, 1].map(|at| self.peak[at].max(now[at]));
        self.held += from.bytes();
        pass.frames.push(Frame {
            stage,
            into: Layer::after(&from, room),
            from,
            done: [0; 2],
            edges: Vec::new(),
        });
    }

    pub fn bytes(&self) -> usize {
        let filling = self.passes.iter().flat_map(|pass| pass.frames.last());
        let filling = filling.map(|frame| frame.into.bytes() + size_of_val(&frame.edges[..]));
        self.held + self.cache_bytes + filling.sum::<usize>()
    }

    /// Does about this much more work, in about this many bytes.
    pub fn run(&mut self, work: u64, memory: usize, threads: usize) -> Progress {
        let limit = self.work.saturating_add(work);
        while self.work < limit {
            let room = (memory.saturating_sub(self.held + self.cache_bytes) / 3 * 2).min(MAX_BYTES);
            let Some(pass) = self.passes.last_mut() else { return Progress::Abandoned };
            let Some(frame) = pass.frames.last_mut() else {
                match self.finish_pass(memory) {
                    Some(count) => return Progress::Counted(count),
                    None => continue,
                }
            };
            let stage = &self.program.stages[frame.stage];
            let next = if let Stage::Part { end, .. } = stage { *end } else { frame.stage + 1 };
            if frame.done[1] == frame.from.words() {
                let Frame { from, into, mut edges, .. } =
                    pass.frames.pop().expect("it is the last");
                edges.shrink_to_fit();
                self.held = self.held - from.bytes() + size_of_val(&edges[..]);
                if self.diagram.is_some() {
                    pass.levels.push(Level::new(stage, from.len, edges));
                    self.held += from.len * self.way_bytes;
                }
                drop(from);
                self.enter(next, into, room);
            } else if frame.into.len > 0
                && frame.into.bytes() + size_of_val(&frame.edges[..]) > room
            {
                if self.diagram.is_some() {
                    return Progress::Abandoned;
                }
                self.tuning.take(Route::FullLayer);
                self.statistics.overflows += 1;
                let into = std::mem::take(&mut frame.into);
                self.enter(next, into, room);
            } else {
                frame.done[0] = if frame.into.len == 0 { frame.done[1] } else { frame.done[0] };
                match stage {
                    Stage::Part { .. } => self.multiply(),
                    Stage::Read { .. } => self.read(room, threads),
                }
                if self.expansions.iter().any(|expansion| expansion.is_too_wide) {
                    return Progress::Abandoned;
                }
            }
        }
        Progress::Paused
    }

    /// Caches the count of a part, or returns that of the whole.
    fn finish_pass(&mut self, memory: usize) -> Option<UBig> {
        let Pass { key, total, levels, .. } = self.passes.pop()?;
        let number =
            self.diagram.as_mut().map_or(0, |diagram| diagram.add(levels, &total, &self.stop));
        if self.passes.is_empty() {
            return Some(total);
        } else if self.cache_bytes > memory / 4 {
            self.tuning.take(Route::FullCache);
            (self.cache, self.cache_bytes) = Default::default();
        }
        self.cache_bytes += 120 + size_of_val(&*key) + size_of_val(total.as_words());
        self.cache.insert(key, (total, number));
        None
    }

    /// Takes the next state past a part, or else starts to count that part.
    fn multiply(&mut self) {
        let frame =
            self.passes.last_mut().and_then(|pass| pass.frames.last_mut()).expect("it is due");
        let (Some(record), Stage::Part { end, context }) =
            (frame.from.record(frame.done[1]), &self.program.stages[frame.stage])
        else {
            unreachable!("a part is due")
        };
        self.work += 60 + record.state.len() as u64;
        // The context depends on no helper, so it is the same in every member.
        let own = record.state.iter().zip(context).map(|(word, mask)| word & mask);
        let key = Box::from_iter(own.chain([frame.stage as u64]));
        let Some((count, part)) = self.cache.get(&key) else {
            self.tuning.take(Route::StateParts);
            let (stage, end) = (frame.stage + 1, *end);
            return self.begin(key, stage, end);
        };
        if !count.is_zero() {
            let rest = record.state.iter().zip(context.iter().cycle());
            let rest = Vec::from_iter(rest.map(|(word, mask)| word & !mask));
            let to = frame.into.add(hash(&rest), &rest, &limbs(&(count * number(record.count))));
            let edge = Edge { from: record.number, to, label: *part as i64 };
            frame.edges.extend(self.diagram.is_some().then_some(edge));
        }
        frame.done[1] = record.end;
    }

    /// Expands a batch of states for each thread, and merges what comes of them in order.
    fn read(&mut self, room: usize, threads: usize) {
        let frame =
            self.passes.last_mut().and_then(|pass| pass.frames.last_mut()).expect("it is due");
        let Stage::Read { choice, helpers } = &self.program.stages[frame.stage] else {
            unreachable!("a variable is due")
        };
        let (from, words) = (&frame.from, self.program.words);
        let tries = |step: &Step| step.size.min(1 << 20) as usize;
        let growth = choice.as_ref().map_or(1, tries)
            * (1 + helpers.iter().map(tries).sum::<usize>() / 4).min(1 << 10);
        // Starting a thread takes as long as a batch of the usual size does.
        let batch = self.tuning.batch * if threads > 1 { 8 } else { 1 };
        let length = batch.min(room / 32 / threads) / growth;
        let mut batches = Vec::new();
        self.expansions.resize_with(threads, Expansion::default);
        // The growth is only an upper bound, so the last batch says whether threads are worth starting.
        let was_long = self.expansions[0].work >= self.tuning.batch as u64;
        for expansion in &mut self.expansions {
            let start = frame.done[1];
            let ends = from.records(start).map(|record| record.end);
            let Some(end) =
                ends.enumerate().take_while(|&(at, end)| at == 0 || end - start <= length).last()
            else {
                break;
            };
            frame.done[1] = end.1;
            batches.push((expansion, (start, end.1)));
        }
        let count = batches.len();
        if count > 1 && was_long {
            self.tuning.take(Route::SharedLayer);
        }
        threads::for_each(if was_long { threads } else { 1 }, batches, |(expansion, batch)| {
            expansion.run(from, batch, (choice.as_ref(), helpers), words)
        });
        for expansion in self.expansions[..count].iter().filter(|expansion| !expansion.is_too_wide)
        {
            if expansion.has_sets {
                self.tuning.take(Route::HelperSets);
            }
            self.work += expansion.work;
            for next in expansion.moves() {
                let parent = from.record(next.parent).expect("it has been expanded");
                let to = frame.into.add(next.hash, next.state, parent.count);
                if self.diagram.is_some() {
                    frame.edges.push(Edge { from: parent.number, to, label: next.value });
                }
                self.work += 6 + (next.state.len() + parent.count.len()) as u64;
            }
        }
    }

    /// The work that seems to be left. The widths of the layers to come are taken to be the same
    /// power of the plan's guesses as the widest so far is.
    pub fn remaining(&self) -> f64 {
        let power = ((self.peak[0] + 1.0) / (self.peak[1] + 1.0)).min(1.2);
        let costs = Vec::from_iter(self.program.widths.iter().map(|&width| work(width, power)));
        let Some((last, waiting)) = self.passes.first().and_then(|pass| pass.frames.split_last())
        else {
            return 1.0;
        };
        let (mut done, mut share) = (0.0, 1.0);
        for frame in waiting {
            let [before, after] = frame.done.map(|words| words as f64 / frame.from.words() as f64);
            (done, share) = (done + share * before, share * (after - before));
        }
        let within = costs[last.stage] * last.done[1] as f64 / last.from.words() as f64;
        let all: f64 = costs.iter().sum();
        match done + share * (costs[..last.stage].iter().sum::<f64>() + within) / all {
            done @ 1e-280.. => self.work as f64 * (1.0 - done).max(0.0) / done,
            _ => all,
        }
    }

    /// Of a count that has ended, if it was asked to keep one.
    pub fn into_diagram(self) -> Option<Diagram> {
        self.diagram
    }
}

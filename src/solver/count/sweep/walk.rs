//! Runs a planned sweep, a batch of nodes at a time.

use super::machine::Machine;
use super::plan::{self, SweepPlan};
use super::program::BATCH;
use crate::solver::count::walker::{LISTED, Tally, Walker};
use crate::solver::engine::Assignment;

pub(super) struct Sweep {
    machine: Machine,
    /// For each stage, the work of one candidate, and that expected below one waiting node.
    prices: Vec<(f64, f64)>,
    /// For each stage, how many nodes make a batch.
    batches: Vec<usize>,
    /// No later stage holds a batch.
    stage: usize,
    work: f64,
    nodes: u64,
}

impl Sweep {
    pub fn new(plan: &mut SweepPlan) -> Sweep {
        let (estimate, mut below) = (&plan.best, plan.work());
        let prices =
            estimate.program.stages.iter().zip(&estimate.stages).map(|(stage, &(nodes, work))| {
                below -= work;
                (
                    plan::price(&estimate.program, stage, plan.vectors),
                    (below + work).max(0.0) / nodes.max(1.0),
                )
            });
        let prices = prices.collect();
        // Where few nodes survive, a listing's solutions would wait for a full batch until the end.
        let mut widest = 1.0f64;
        let batches = Vec::from_iter(estimate.stages.iter().map(|&(nodes, _)| {
            widest = widest.max(nodes);
            let share =
                if estimate.program.listing.is_some() { 64.0 * nodes / widest } else { 1.0 };
            ((share * BATCH as f64) as usize).clamp(1, BATCH)
        }));
        let mut machine =
            Machine::new(estimate.program.clone(), plan.vectors, std::mem::take(&mut plan.memory));
        machine.add_root();
        Sweep { machine, prices, batches, stage: 0, work: 0.0, nodes: 0 }
    }
}

impl Walker for Sweep {
    fn run(&mut self, work: u64, listed: &mut Vec<Assignment>) -> bool {
        let limit = self.work + work as f64;
        while self.work < limit && listed.len() < LISTED {
            // A full batch is the cheapest, and going deep first keeps the buffers from
            // overflowing.
            let waiting = &self.machine.waiting[..];
            let full = (waiting.iter().zip(&self.batches).take(self.stage + 2))
                .rposition(|(nodes, batch)| nodes >= batch);
            let Some(stage) = full.or_else(|| waiting.iter().position(|&nodes| nodes > 0)) else {
                return true;
            };
            let nodes = self.machine.expand(stage);
            (self.stage, self.nodes) = (stage, self.nodes + nodes as u64);
            self.work += nodes.max(BATCH / 4) as f64 * self.prices[stage].0;
            self.machine.take(listed);
        }
        false
    }

    fn tally(&self) -> Tally {
        Tally { solutions: self.machine.solutions, nodes: self.nodes, work: self.work }
    }

    fn remaining(&self) -> f64 {
        let stages = self.machine.waiting.iter().zip(&self.prices);
        stages.map(|(&nodes, price)| nodes as f64 * price.1).sum()
    }

    fn split(&mut self) -> Option<Box<dyn Walker>> {
        let stage = self.machine.waiting.iter().position(|&nodes| nodes > 1)?;
        let mut halves = [Vec::new(), Vec::new()];
        for siblings in self.machine.children(stage).chunk_by(|a, b| a.0 == b.0) {
            let node = siblings[0].0;
            halves[node % 2].push((node, siblings.iter().map(|child| child.1).sum()));
        }
        let mut machine = self.machine.copy_of(stage);
        self.machine.keep(stage, &halves[0]);
        machine.keep(stage, &halves[1]);
        let (prices, batches) = (self.prices.clone(), self.batches.clone());
        Some(Box::new(Sweep { machine, prices, batches, stage, work: 0.0, nodes: 0 }))
    }
}

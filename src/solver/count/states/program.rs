//! Turns a plan into the stages that a pass runs, with a place in the state for each residue.

use std::ops::Range;
use std::sync::Arc;

use super::automaton::{DEAD, tabulate, tabulation_size};
use super::fields::{Field, Fields};
use super::plan::StatePlan;
use super::step::{Call, Lookup, Step};
use super::tree::{ranked, ranks};
use crate::solver::engine::{Reader, Reading};
use crate::solver::tuning::Route;

/// The most values of a variable that has a bit in the state for each one that is ruled out.
const MAX_BANNED: usize = 24;
/// A state of more words is never worth keeping.
const MAX_WORDS: usize = 2_048;

/// What leads from one layer of states to the next.
pub(super) enum Stage {
    /// Reads a variable, unless it is a part's first and a helper; and then some helpers.
    Read { choice: Option<Step>, helpers: Vec<Step> },
    /// Multiplies by the count of a part, which is the stages from the next up to `end`, and
    /// depends on the bits of `context`.
    Part { end: usize, context: Vec<u64> },
}

pub(super) struct Program {
    pub stages: Vec<Stage>,
    /// For each stage, as in the plan.
    pub widths: Vec<[f64; 3]>,
    /// The words in one member of a state.
    pub words: usize,
    /// Whether some constraint rejects the values that are fixed.
    pub is_refuted: bool,
}

/// What one constraint does at each of its open variables.
enum Rule {
    /// The tables that are left, last first, and the field of its state. If it has a `last`
    /// variable, the final table bans values of that.
    Tables {
        tables: Vec<Vec<u32>>,
        state: Field,
        last: Option<usize>,
    },
    Calls(Vec<Vec<Call>>, Range<usize>),
}

impl Program {
    /// `None` if its states would be too large, or the stop has come.
    pub fn new(plan: &StatePlan) -> Option<Program> {
        let StatePlan { model, network, tree, .. } = plan;
        let (ranks, mut rules) = (ranks(&tree.order), Vec::new());
        let mut due = vec![Vec::new(); network.len()];
        let (lowest, mut is_refuted) = (model.lowest(), false);
        for (at, link) in model.stop.until_due(network.rules.iter().enumerate()) {
            let path = ranked(link, &ranks);
            if path.is_empty() {
                is_refuted |= !network.constraints[at].holds(&lowest);
                continue;
            }
            let Some(rule) = Rule::new(plan, at, &path, &ranks) else {
                is_refuted = true;
                continue;
            };
            let is_early = matches!(rule, Rule::Tables { last: Some(_), .. });
            path[..path.len() - usize::from(is_early)]
                .iter()
                .for_each(|&rank| due[rank].push(rules.len()));
            rules.push(rule);
        }
        let mut program = Program { stages: Vec::new(), widths: Vec::new(), words: 1, is_refuted };
        if !is_refuted {
            program.lay_out(plan, &mut rules, &due)?;
        }
        (!model.stop.is_due()).then_some(program)
    }

    fn lay_out(&mut self, plan: &StatePlan, rules: &mut [Rule], due: &[Vec<usize>]) -> Option<()> {
        let StatePlan { model, network, tree, .. } = plan;
        let domain = |rank: usize| &model.domains[network.names[tree.order[rank]]];
        let depends_on_helpers = tree.depends_on_helpers(network);
        let (mut fields, mut banned) = (Fields(vec![0]), vec![Field::default(); network.len()]);
        // For each part that has begun: its stage, the rank at which it ends, and the bits that
        // have been in use ever since.
        let (mut parts, mut is_fresh) = (Vec::<(usize, usize, Fields)>::new(), true);
        for (rank, &var) in model.stop.until_due(tree.order.iter().enumerate()) {
            if tree.is_aside(rank)
                && tree.ends[rank] - rank >= model.tuning.least_part
                && !depends_on_helpers[rank]
            {
                parts.push((self.stages.len(), tree.ends[rank], fields.clone()));
                self.push(Stage::Part { end: 0, context: fields.0.clone() }, [0.0; 3]);
                is_fresh = true;
            }
            let mut step = Step::new(network.names[var], domain(rank).clone());
            step.banned = banned[rank];
            // A lookup reads the old state and writes the new, so it can use the same bits again.
            let states = due[rank].iter().filter_map(|&rule| match rules[rule] {
                Rule::Tables { state, .. } => Some(state),
                Rule::Calls(..) => None,
            });
            for field in states.chain([step.banned]) {
                fields.give_back(field);
                parts
                    .iter_mut()
                    .filter(|part| field.word < part.2.0.len())
                    .for_each(|part| part.2.give_back(field));
            }
            for &rule in &due[rank] {
                let ban = |last: usize, fields: &mut Fields| {
                    if banned[last].mask == 0 {
                        banned[last] = fields.take(domain(last).len() as u32);
                    }
                    banned[last]
                };
                rules[rule].add_to(&mut step, &mut fields, ban);
            }
            for call in step.calls.iter().filter(|call| call.is_last) {
                for used in parts.iter_mut().map(|part| &mut part.2).chain([&mut fields]) {
                    used.0
                        .iter_mut()
                        .take(call.words.end)
                        .skip(call.words.start)
                        .for_each(|it| *it = 0);
                }
            }
            if fields.0.len() > MAX_WORDS {
                return None;
            }
            match (self.stages.last_mut(), network.is_visible[var], std::mem::take(&mut is_fresh)) {
                (Some(Stage::Read { helpers, .. }), false, false) => helpers.push(step),
                (_, true, _) => self
                    .push(Stage::Read { choice: Some(step), helpers: vec![] }, plan.widths[rank]),
                _ => {
                    self.push(Stage::Read { choice: None, helpers: vec![step] }, plan.widths[rank])
                }
            }
            while let Some((stage, _, kept)) = parts.pop_if(|part| part.1 == rank + 1) {
                let stages = self.stages.len();
                let Stage::Part { end, context } = &mut self.stages[stage] else { continue };
                context.iter_mut().zip(kept.0).for_each(|(used, kept)| *used &= !kept);
                (*end, is_fresh) = (stages, true);
            }
        }
        self.words = fields.0.len();
        for stage in &mut self.stages {
            if let Stage::Part { context, .. } = stage {
                context.resize(self.words, 0);
            }
        }
        Some(())
    }

    fn push(&mut self, stage: Stage, widths: [f64; 3]) {
        self.stages.push(stage);
        self.widths.push(widths);
    }
}

impl Rule {
    /// For the constraint with this number, whose open variables have the ranks in `path`. `None`
    /// if it is seen to have no solution.
    fn new(plan: &StatePlan, at: usize, path: &[usize], ranks: &[usize]) -> Option<Rule> {
        let StatePlan { model, network, .. } = plan;
        let (constraint, tuning) = (network.constraints[at].clone(), model.tuning);
        let scope = constraint.scope();
        let rank = |name: usize| ranks[network.names.partition_point(|&other| other < name)];
        let reading = Reading::new(&scope, |x| model.domain(x), rank);
        let reader = Arc::new(constraint.reader(&reading).unwrap_or_else(|| {
            Reader::remembering(&scope, &reading, move |values| constraint.holds(values))
        }));
        let (mut start, mut calls) = (vec![0; reader.words], Vec::<Vec<Call>>::new());
        for (turn, &place) in reading.order().iter().enumerate() {
            if let Some(value) = reading.value(place) {
                if !(reader.read)(turn, value, &mut start) {
                    return None;
                }
                continue;
            }
            let view = scope[place];
            let is_repeat = calls.last().is_some_and(|calls| calls[0].view.index() == view.index());
            let (start, is_last) =
                (calls.is_empty().then(|| start[..].into()), turn + 1 == scope.len());
            calls.extend((!is_repeat).then(Vec::new));
            let call =
                Call { reader: reader.clone(), turn, view, words: 0..0, start, is_repeat, is_last };
            calls.last_mut()?.push(call);
        }
        let tables = tabulation_size(&network.rules[at], network, tuning).and_then(|_| {
            let values =
                |calls: &Vec<Call>| Vec::from_iter(model.domains[calls[0].view.index()].iter());
            let values = Vec::from_iter(calls.iter().map(values));
            let sizes = Vec::from_iter(values.iter().map(Vec::len));
            let read = |at: usize, rank: usize, residue: &mut [u64]| {
                let read = |call: &Call| {
                    (reader.read)(call.turn, call.view.apply(values[at][rank]), residue)
                };
                calls[at].iter().all(read)
            };
            // Of a private helper that comes last, it matters only that it has some value. So its
            // first stands for any, and more states turn out alike.
            let is_private = network.is_private[plan.tree.order[path[path.len() - 1]]];
            let read = |at: usize, rank: usize, residue: &mut [u64]| {
                if is_private && at + 1 == sizes.len() {
                    rank == 0 && (0..sizes[at]).any(|rank| read(at, rank, &mut residue.to_vec()))
                } else {
                    read(at, rank, residue)
                }
            };
            Some((tabulate(&start, &sizes, 2 * tuning.max_moves, read)?, sizes[sizes.len() - 1]))
        });
        let Some((mut tables, size)) = tables else {
            tuning.take(Route::Residues);
            calls.reverse();
            return Some(Rule::Calls(calls, 0..0));
        };
        tuning.take(Route::Automata);
        if !tables[0].iter().any(|&to| to != DEAD) {
            return None;
        }
        // Forward checking: what all constraints say of one variable is kept together.
        let last = (tables.len() > 1 && size <= MAX_BANNED).then(|| path[path.len() - 1]);
        if let Some(ends) = tables.pop_if(|_| last.is_some()) {
            let banned =
                |row: &[u32]| row.iter().rfold(0, |bits, &to| 2 * bits + u32::from(to == DEAD));
            let moves = tables.last_mut()?.iter_mut().filter(|to| **to != DEAD);
            moves.for_each(|to| *to = banned(&ends[*to as usize * size..][..size]));
        }
        tables.reverse();
        Some(Rule::Tables { tables, state: Field::default(), last })
    }

    /// Adds what it does at its next variable. `ban` gives the field of another's banned values.
    fn add_to(
        &mut self,
        step: &mut Step,
        fields: &mut Fields,
        ban: impl FnOnce(usize, &mut Fields) -> Field,
    ) {
        match self {
            Rule::Tables { tables, state, last } => {
                let moves =
                    tables.pop().expect("it has a table for each variable that it is due at");
                let most = moves.iter().copied().filter(|&to| to != DEAD).max().unwrap_or(0);
                let last = last.filter(|_| tables.is_empty() && most > 0);
                let to = last.map(|last| ban(last, fields));
                let to = to.unwrap_or_else(|| fields.take(u32::BITS - most.leading_zeros()));
                step.lookups.push(Lookup { from: *state, to, moves, bans: last.is_some() });
                (*state, step.price) = (to, step.price + 1);
            }
            Rule::Calls(calls, words) => {
                for call in calls.pop().expect("it has calls for each variable") {
                    if call.start.is_some() {
                        *words = fields.take_words(call.reader.words);
                    }
                    step.price += 3 + 2 * words.len() as u64;
                    step.calls.push(Call { words: words.clone(), ..call });
                }
            }
        }
    }
}

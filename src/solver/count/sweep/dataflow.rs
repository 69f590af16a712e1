//! Turns a schedule into operations on columns, each distinct one computed once.
//!
//! A stage places the variables of one step, and then works out the candidates for the next
//! chosen variable. Each constraint is enforced exactly at the last of its variables.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::op::Op;
use super::schedule::{Placement, Schedule};
use super::shape::{MAX_SIZE, Shape, SweepSum};
use crate::solver::engine::Relation;

/// A column, by its place among the values.
pub(super) type Id = usize;
/// The constant 0, which also stands for an input that an operation does not read.
pub(super) const ZERO: Id = 0;

pub(super) struct Dataflow {
    pub values: IndexSet<(Op, [Id; 3]), FxBuildHasher>,
    /// The stage that computes each value.
    pub stages: Vec<usize>,
    /// For each stage, the candidates that it leaves for the next. Those of the last are counted.
    pub results: Vec<Id>,
    /// No number in any column is larger.
    pub size: i64,
    /// For a listing: the columns into which the positions are packed, and where each one is.
    pub outputs: Vec<Id>,
    pub packings: Vec<Packing>,
}

/// Where a variable's position is among the outputs, each of which has 32 bits.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    /// Its index in the model.
    pub name: usize,
    pub output: usize,
    pub shift: u32,
    pub bits: u32,
}

/// A sum part of the way through the schedule.
struct Partial {
    /// The terms placed so far, and their range.
    value: Id,
    placed: (i64, i64),
    /// The range of the other terms.
    rest: (i64, i64),
}

/// A forced variable's position as `sign * column + constant + slope * chosen`.
#[derive(Clone, Copy)]
struct Form {
    column: Id,
    sign: i64,
    constant: i64,
    slope: i64,
    size: i64,
}

struct DataflowBuilder<'a> {
    shape: &'a Shape,
    sums: &'a [SweepSum],
    /// For each variable, its sums and its factor in each.
    terms: Vec<Vec<(usize, i64)>>,
    flow: Dataflow,
    /// The values taken in each group.
    used: Vec<Id>,
    partials: Vec<Partial>,
    is_placed: Vec<bool>,
    /// For the variables of the current step, where it is known.
    forms: Vec<Option<Form>>,
    /// Columns that are empty for a node that has failed.
    gates: Vec<Id>,
}

impl Dataflow {
    pub fn new(shape: &Shape, schedule: &Schedule) -> Dataflow {
        let (sums, count) = (&schedule.sums[..], shape.domains.len());
        let mut terms = vec![Vec::new(); count];
        let mut partials = Vec::new();
        for (index, sum) in sums.iter().enumerate() {
            sum.terms.iter().for_each(|&(var, factor)| terms[var].push((index, factor)));
            let ranges = sum.terms.iter().map(|&(var, factor)| shape.range(var, factor));
            let rest = ranges.fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
            partials.push(Partial { value: ZERO, placed: (0, 0), rest });
        }
        let size = sums.iter().map(SweepSum::size).max().unwrap_or(0);
        let mut builder = DataflowBuilder {
            shape,
            sums,
            terms,
            flow: Dataflow {
                values: IndexSet::default(),
                stages: Vec::new(),
                results: Vec::new(),
                size,
                outputs: Vec::new(),
                packings: Vec::new(),
            },
            used: vec![ZERO; shape.groups.len()],
            partials,
            is_placed: vec![false; count],
            forms: vec![None; count],
            gates: Vec::new(),
        };
        builder.constant(0);
        for (index, step) in schedule.steps.iter().enumerate() {
            builder.stage(step, index + 1 == schedule.steps.len());
        }
        builder.flow
    }
}

impl DataflowBuilder<'_> {
    fn value(&mut self, op: Op, inputs: &[Id]) -> Id {
        let inputs = [0, 1, 2].map(|at| inputs.get(at).copied().unwrap_or(ZERO));
        match (op, inputs) {
            (Op::AddScaled(1) | Op::Mark(0), [ZERO, same, _]) => return same,
            (Op::AddScaled(_) | Op::Exclude(_), [same, ZERO, _]) => return same,
            _ => {}
        }
        let (id, is_new) = self.flow.values.insert_full((op, inputs));
        self.flow.stages.extend(is_new.then_some(self.flow.results.len()));
        id
    }

    fn constant(&mut self, word: u64) -> Id {
        self.value(Op::Constant(word), &[])
    }

    fn finish_stage(&mut self, mut candidates: Id) {
        for gate in std::mem::take(&mut self.gates) {
            candidates = self.value(Op::Gate, &[candidates, gate]);
        }
        self.flow.results.push(candidates);
    }

    fn stage(&mut self, step: &Placement, is_last: bool) {
        let mut is_certain = vec![false; step.forced.len()];
        if let Some(var) = step.chosen {
            let candidates = self.candidates(var, step, &mut is_certain);
            self.finish_stage(candidates);
            if is_last && self.shape.lowest.is_none() && is_certain.iter().all(|&it| it) {
                return;
            }
            // A copy of its own, since the same constant may be the candidates of several stages.
            let stage = self.constant(self.flow.results.len() as u64);
            let bit = self.value(Op::Lowest, &[candidates, stage]);
            self.place(var, bit);
        }
        for (&(var, sum), is_certain) in step.forced.iter().zip(is_certain) {
            let allowed = if is_certain { self.constant(!0) } else { self.allowed(var) };
            let factor = self.factor(var, sum);
            let bit = self.window(allowed, var, sum, factor);
            self.gates.extend((!is_certain).then_some(bit));
            self.place(var, bit);
        }
        if is_last {
            let one = self.constant(1);
            self.finish_stage(one);
        }
    }

    fn factor(&self, var: usize, sum: usize) -> i64 {
        self.terms[var].iter().find(|term| term.0 == sum).map_or(0, |term| term.1)
    }

    /// The values of a chosen variable that leave a value for each one that it forces. Notes the
    /// forced variables that then need no check of their own.
    fn candidates(&mut self, chosen: usize, step: &Placement, is_certain: &mut [bool]) -> Id {
        self.forms[chosen] = Some(Form { column: ZERO, sign: 1, constant: 0, slope: 1, size: 64 });
        for &(var, sum) in &step.forced {
            self.forms[var] = self.form(var, sum);
        }
        let mut mask = self.allowed(chosen);
        let groups = |var: usize| self.shape.memberships[var].iter().map(|member| member.0);
        let mut touched: Vec<usize> = groups(chosen).collect();
        for (&(var, _), is_certain) in step.forced.iter().zip(is_certain) {
            let is_alone = groups(var).all(|group| !touched.contains(&group))
                && self.terms[var].iter().all(|term| self.sums[term.0].is_equation());
            touched.extend(groups(var));
            let Some(Form { column, sign, constant, slope, .. }) = self.forms[var] else {
                continue;
            };
            if slope.abs() == 1 {
                let (mut partner, is_reversed) = (self.unused(var), slope < 0);
                if is_reversed {
                    partner = self.value(Op::Reverse, &[partner]);
                }
                let pair =
                    Op::Pair { offset: -slope * constant, is_negated: slope == sign, is_reversed };
                mask = self.value(pair, &[mask, partner, column]);
                *is_certain = is_alone;
            } else if slope != 0 {
                let (low, high) = self.shape.range(var, 1);
                let ends = [low, high].map(|end| sign * (end - constant));
                let ends = (ends[0].min(ends[1]), ends[0].max(ends[1]));
                mask = self.between(mask, sign * slope, column, ends, false);
            }
        }
        mask
    }

    fn form(&mut self, var: usize, sum: usize) -> Option<Form> {
        let own = Some(self.factor(var, sum)).filter(|own| own.abs() == 1)?;
        let (mut column, mut constant, mut slope) =
            (self.partials[sum].value, self.sums[sum].total, 0);
        let mut size = self.sums[sum].size();
        for &(other, factor) in &self.sums[sum].terms {
            if other != var && !self.is_placed[other] {
                let form = self.forms[other]?;
                size = size
                    .checked_add(form.size.checked_mul(factor.abs())?)
                    .filter(|&size| size <= MAX_SIZE)?;
                column = self.value(Op::AddScaled(factor * form.sign), &[column, form.column]);
                (constant, slope) =
                    (constant - factor * form.constant, slope - factor * form.slope);
            }
        }
        self.flow.size = self.flow.size.max(size);
        Some(Form { column, sign: -own, constant: own * constant, slope: own * slope, size })
    }

    /// The values of `var` that no placed variable has taken.
    fn unused(&mut self, var: usize) -> Id {
        let mut mask = self.constant(self.shape.domains[var]);
        for &(group, shift) in &self.shape.memberships[var] {
            mask = self.value(Op::Exclude(shift), &[mask, self.used[group]]);
        }
        mask
    }

    /// The unused values of `var` that leave each of its sums within reach.
    fn allowed(&mut self, var: usize) -> Id {
        let mut mask = self.unused(var);
        for (index, factor) in self.terms[var].clone() {
            let sum = &self.sums[index];
            let mut others = sum
                .terms
                .iter()
                .map(|term| term.0)
                .filter(|&other| other != var && !self.is_placed[other]);
            let is_needless = match sum.relation {
                // The checks on the variables that this step forces say as much.
                Relation::Equal => others.all(|other| self.forms[other].is_some()),
                Relation::NotEqual => others.next().is_some(),
                Relation::AtMost => false,
            };
            if !is_needless {
                mask = self.window(mask, var, index, factor);
            }
        }
        mask
    }

    fn window(&mut self, mask: Id, var: usize, sum: usize, factor: i64) -> Id {
        let (Partial { value, placed, rest }, own) =
            (&self.partials[sum], self.shape.range(var, factor));
        let SweepSum { relation, total, .. } = self.sums[sum];
        let reach = (placed.0 + own.0, placed.1 + own.1);
        let least = if relation == Relation::AtMost { reach.0 } else { total - (rest.1 - own.1) };
        let most = total - (rest.0 - own.0);
        let is_inverted = relation == Relation::NotEqual;
        if least < most && least <= reach.0 && reach.1 <= most {
            mask
        } else {
            self.between(mask, factor, *value, (least, most), is_inverted)
        }
    }

    /// The positions in `mask` for which `factor * position + column` lies between the ends.
    fn between(
        &mut self,
        mask: Id,
        factor: i64,
        column: Id,
        ends: (i64, i64),
        is_inverted: bool,
    ) -> Id {
        let (least, most) = if factor > 0 { ends } else { (-ends.1, -ends.0) };
        let window =
            Op::Window { scale: factor.abs(), least, most, is_negated: factor > 0, is_inverted };
        self.value(window, &[mask, column])
    }

    fn pack(&mut self, var: usize, position: Id) {
        let bits = (self.shape.domains[var].ilog2() | 1).ilog2() + 1;
        let used = self.flow.packings.last().map(|last| last.shift + last.bits);
        let shift = used.filter(|used| used + bits <= 32).unwrap_or(0);
        let earlier = self.flow.outputs.pop_if(|_| shift > 0).unwrap_or(ZERO);
        let (name, output) = (self.shape.names[var], self.flow.outputs.len());
        let column = self.value(Op::AddScaled(1 << shift), &[earlier, position]);
        self.flow.outputs.push(column);
        self.flow.packings.push(Packing { name, output, shift, bits });
    }

    fn place(&mut self, var: usize, bit: Id) {
        self.is_placed[var] = true;
        for &(group, shift) in &self.shape.memberships[var] {
            self.used[group] = self.value(Op::Mark(shift), &[self.used[group], bit]);
        }
        let position = self.value(Op::Position, &[bit]);
        if self.shape.lowest.is_some() {
            self.pack(var, position);
        }
        for (sum, factor) in self.terms[var].clone() {
            let value = self.value(Op::AddScaled(factor), &[self.partials[sum].value, position]);
            let (Partial { placed, rest, .. }, own) =
                (&self.partials[sum], self.shape.range(var, factor));
            self.partials[sum] = Partial {
                value,
                placed: (placed.0 + own.0, placed.1 + own.1),
                rest: (rest.0 - own.0, rest.1 - own.1),
            };
        }
    }
}

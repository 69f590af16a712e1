//! Chooses decisions: by the model's `search` statements, and then by failure counts.

use crate::engine::{Atom, Space, Var};
use crate::model::{Phase, ValueRule, VarRule};

/// A domain with more values is halved rather than stepped through.
pub(super) const MAX_STEPPED: u64 = 128;
/// How many open variables the solver's own rule compares, so that a node stays cheap.
const MAX_COMPARED: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Stated(VarRule),
    /// The fewest values for each failure that the variable had a part in.
    Weighted,
}

struct Group {
    end: usize,
    rule: Rule,
    value_rule: ValueRule,
}

pub(super) struct Brancher {
    /// The variables of each group in turn, with their places in it, for breaking ties.
    order: Vec<(Var, u32)>,
    groups: Vec<Group>,
    /// Everything in `order` before this is fixed. The search restores it when it backtracks.
    pub cursor: u32,
    weights: Vec<f32>,
    random: Option<fastrand::Rng>,
}

impl Brancher {
    pub fn new(phases: &[Phase]) -> Brancher {
        let mut brancher = Brancher {
            order: Vec::new(),
            groups: Vec::new(),
            cursor: 0,
            weights: Vec::new(),
            random: None,
        };
        for phase in phases {
            brancher.add(phase.vars.clone(), Rule::Stated(phase.var_rule), phase.value_rule);
        }
        brancher
    }

    /// After the stated phases, takes the variables that are `first`, and then all the others.
    pub fn and_the_rest(
        mut self,
        space: &impl Space,
        first: impl Fn(usize) -> bool,
        seed: Option<u64>,
    ) -> Brancher {
        self.weights = space.degrees().iter().map(|degree| degree + 0.01).collect();
        self.random = seed.map(fastrand::Rng::with_seed);
        for wanted in [true, false] {
            let mut vars: Vec<Var> =
                (0..self.weights.len()).filter(|&var| first(var) == wanted).map(Var::new).collect();
            if let Some(random) = &mut self.random {
                random.shuffle(&mut vars);
            }
            self.add(vars, Rule::Weighted, ValueRule::Min);
        }
        self
    }

    fn add(&mut self, vars: Vec<Var>, rule: Rule, value_rule: ValueRule) {
        self.order.extend(vars.into_iter().zip(0..));
        self.groups.push(Group { end: self.order.len(), rule, value_rule });
    }

    #[inline]
    pub fn blame(&mut self, vars: &[u32]) {
        vars.iter().for_each(|&var| self.weights[var as usize] += 1.0);
    }

    /// The next decision, or `None` if all the variables are fixed.
    #[inline]
    pub fn choose(&mut self, space: &mut impl Space) -> Option<Atom> {
        for index in 0..self.groups.len() {
            let Group { end, rule, value_rule } = self.groups[index];
            let mut cursor = self.cursor as usize;
            let mut best = (u64::MAX, Var::constant(0));
            let (start, mut next) = (cursor, cursor);
            while next < end {
                let (x, rank) = self.order[next];
                next += 1;
                let size = space.size(x);
                if size == 1 {
                    self.order.swap(cursor, next - 1);
                    cursor += 1;
                    continue;
                }
                let score = match rule {
                    Rule::Weighted => (size as f32 / self.weights[x.index()]).to_bits(),
                    _ => size.min(u64::from(u32::MAX - 1)) as u32,
                };
                let key = u64::from(score) << 32 | u64::from(rank);
                if key < best.0 {
                    best = (key, x);
                }
                if rule == Rule::Stated(VarRule::InOrder)
                    || (rule == Rule::Weighted && next - cursor == MAX_COMPARED)
                {
                    break;
                }
            }
            self.cursor = cursor as u32;
            space.spend(next - start);
            if best.0 != u64::MAX {
                let random = self.random.as_mut().filter(|_| rule == Rule::Weighted);
                return Some(match random {
                    Some(random) => random_value(space, best.1, random),
                    None => first_value(space, best.1, value_rule),
                });
            }
        }
        None
    }
}

/// The greatest value in the lower half of the range of `x`.
pub(super) fn middle(space: &impl Space, x: Var) -> i64 {
    let (min, max) = space.bounds(x);
    ((i128::from(min) + i128::from(max)) >> 1) as i64
}

#[inline]
fn first_value(space: &impl Space, x: Var, rule: ValueRule) -> Atom {
    let (min, max) = space.bounds(x);
    let is_wide = max.abs_diff(min) >= MAX_STEPPED && space.size(x) > MAX_STEPPED;
    match (rule, is_wide) {
        (ValueRule::Min, false) => x.equals(min),
        (ValueRule::Max, false) => x.equals(max),
        (ValueRule::Max, true) => !x.at_most(middle(space, x)),
        _ => x.at_most(middle(space, x)),
    }
}

fn random_value(space: &impl Space, x: Var, random: &mut fastrand::Rng) -> Atom {
    let (min, max) = space.bounds(x);
    if max.abs_diff(min) < MAX_STEPPED {
        let values: Vec<i64> = (min..=max).filter(|&value| space.contains(x, value)).collect();
        return x.equals(values[random.usize(..values.len())]);
    }
    let lower_half = x.at_most(middle(space, x));
    if random.bool() { lower_half } else { !lower_half }
}

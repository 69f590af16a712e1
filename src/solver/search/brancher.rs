//! Chooses decisions: by the model's `search` statements, and then by domain size over failure
//! count, after the dom/wdeg rule (Boussemart, Hemery, Lecoutre and Sais, 2004).

use super::plan::Plan;
use crate::solver::engine::{Atom, Space, Var};
use crate::solver::model::{Phase, ValueRule, VarRule};
use crate::solver::random::Rng;

struct PhaseRange {
    end: usize,
    var_rule: VarRule,
    value_rule: ValueRule,
}

pub(crate) struct Brancher {
    /// The variables of each group in turn, with their places in it, for breaking ties.
    order: Vec<(Var, u32)>,
    groups: Vec<PhaseRange>,
    /// Everything in `order` before this is fixed. The search restores it when it backtracks.
    pub cursor: u32,
    weights: Vec<f32>,
    random: Rng,
    /// How many open variables the solver's own rule compares.
    compared: usize,
    max_stepped: u64,
    /// Until the first failure, a search for one solution takes an end of even the widest domain.
    is_bold: bool,
}

impl Brancher {
    pub fn new(phases: &[Phase], space: &impl Space, plan: &Plan) -> Brancher {
        let tuning = plan.tuning;
        let mut brancher = Brancher {
            order: Vec::new(),
            groups: Vec::new(),
            cursor: 0,
            weights: space.degrees().iter().map(|degree| degree + 0.01).collect(),
            random: Rng::with_seed(plan.any_seed()),
            compared: if space.degrees().len() > tuning.huge {
                tuning.few_compared
            } else {
                tuning.max_compared
            },
            max_stepped: tuning.max_stepped,
            is_bold: !plan.enumerates(),
        };
        for phase in phases {
            brancher.add(phase.vars.clone(), phase.var_rule, phase.value_rule);
        }
        brancher
    }

    /// After the phases, takes the variables that tell solutions apart, and then all the others.
    pub fn and_the_rest(mut self, plan: &Plan) -> Brancher {
        for wanted in [true, false] {
            let vars = (0..self.weights.len()).filter(|&var| plan.separates(var) == wanted);
            let mut vars: Vec<Var> = vars.map(Var::new).collect();
            if plan.seed.is_some() {
                self.random.shuffle(&mut vars);
            }
            let value_rule = if plan.seed.is_some() { ValueRule::Random } else { ValueRule::Min };
            self.add(vars, VarRule::Weighted, value_rule);
        }
        self
    }

    fn add(&mut self, vars: Vec<Var>, var_rule: VarRule, value_rule: ValueRule) {
        self.order.extend(vars.into_iter().zip(0..));
        self.groups.push(PhaseRange { end: self.order.len(), var_rule, value_rule });
    }

    #[inline]
    pub fn blame(&mut self, vars: &[u32]) {
        self.is_bold = false;
        for &var in vars {
            self.weights.get_mut(var as usize).into_iter().for_each(|weight| *weight += 1.0);
        }
    }

    /// The next decision, or `None` if all the variables are fixed.
    #[inline]
    pub fn choose(&mut self, space: &mut impl Space) -> Option<Atom> {
        for index in 0..self.groups.len() {
            let PhaseRange { end, var_rule: rule, value_rule } = self.groups[index];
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
                    VarRule::Weighted => (size as f32 / self.weights[x.index()]).to_bits(),
                    VarRule::InOrder | VarRule::FirstFail => {
                        size.min(u64::from(u32::MAX - 1)) as u32
                    }
                    _ => rare_score(space, x, rule),
                };
                let key = u64::from(score) << 32 | u64::from(rank);
                if key < best.0 {
                    best = (key, x);
                }
                if rule == VarRule::InOrder
                    || (rule == VarRule::Weighted && next - cursor == self.compared)
                {
                    break;
                }
            }
            self.cursor = cursor as u32;
            space.spend(next - start);
            if best.0 != u64::MAX {
                return Some(first_value(
                    space,
                    best.1,
                    value_rule,
                    if self.is_bold && matches!(value_rule, ValueRule::Min | ValueRule::Max) {
                        u64::MAX
                    } else {
                        self.max_stepped
                    },
                    &mut self.random,
                ));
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

/// The least is the best. Values past 32 bits tie.
#[inline(never)]
fn rare_score(space: &impl Space, x: Var, rule: VarRule) -> u32 {
    let ((min, max), size) = (space.bounds(x), space.size(x).min(1 << 31) as i64);
    let degree = space.degrees()[x.index()] as i64;
    let score = match rule {
        VarRule::MostValues => -size,
        VarRule::MostConstraints => -degree,
        VarRule::FirstFailThenMostConstraints => (size << 12) - degree.min(4095),
        VarRule::GreatestValue => !max,
        VarRule::WidestFirstGap => {
            -((min + 1..max).take_while(|&value| !space.contains(x, value)).count() as i64)
        }
        _ => min,
    };
    (score.clamp(i32::MIN.into(), i64::from(i32::MAX) - 1) - i64::from(i32::MIN)) as u32
}

#[inline]
fn first_value(
    space: &impl Space,
    x: Var,
    rule: ValueRule,
    max_stepped: u64,
    random: &mut Rng,
) -> Atom {
    let (min, max) = space.bounds(x);
    let is_wide = max.abs_diff(min) >= max_stepped && space.size(x) > max_stepped;
    match (rule, is_wide) {
        (ValueRule::Min, false) => x.equals(min),
        (ValueRule::Max, false) => x.equals(max),
        (ValueRule::Min | ValueRule::Split, _) => x.at_most(middle(space, x)),
        (ValueRule::Max | ValueRule::UpperHalf, _) => !x.at_most(middle(space, x)),
        _ => inner_value(space, x, rule, max_stepped, random),
    }
}

fn inner_value(
    space: &impl Space,
    x: Var,
    rule: ValueRule,
    max_stepped: u64,
    random: &mut Rng,
) -> Atom {
    let ((min, max), middle) = (space.bounds(x), middle(space, x));
    if max.abs_diff(min) >= max_stepped {
        return match rule {
            ValueRule::Random if random.bool() => !x.at_most(middle),
            ValueRule::Middle | ValueRule::Median if space.contains(x, middle) => x.equals(middle),
            _ => x.at_most(middle),
        };
    }
    let mut values: Vec<i64> = (min..=max).filter(|&value| space.contains(x, value)).collect();
    x.equals(match rule {
        ValueRule::Random => values[random.usize(..values.len())],
        ValueRule::Median => values[(values.len() - 1) / 2],
        _ => {
            values.sort_by_key(|value| (value - min).abs_diff(max - value));
            values[0]
        }
    })
}

//! How depth-first search branches on a model of permutations that cross, when it wants only a few solutions.
//!
//! It is dom/wdeg with three additions, whose ideas come from Sigh's Interactive Sudoku Solver. Old
//! failures fade. The value that has lately been in most failures draws the search to the variables
//! that can take it. And a value with two places left in a permutation is a choice of two, however
//! many values those places have.
//!
//! The numbers were chosen on hard variant sudokus, where halving or doubling any of them changes the
//! mean time by about a tenth.

use crate::solver::engine::{Atom, Space, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// Each failure counts this much more than the last, so that a weight halves in about 1,500.
const GROWTH: f32 = 1.000_5;
/// What a variable's weight starts with for each of its constraints.
const DEGREE_WEIGHT: f32 = 2.0;
/// A failure counts 1 for each variable of its constraint, and this for those that led straight to it.
const CAUSE_WEIGHT: f32 = 3.0;
/// What each failure of the hottest value adds to a variable that can take it.
const VALUE_WEIGHT: f32 = 2.0;
/// A value with two places is weighed like a variable with this many values.
const PAIR_SIZE: f32 = 3.0;

/// It looks at every variable at each node, which for more costs more than it saves.
const MAX_VARS: usize = 400;

/// A variable, and how far its word moves up to start at the origin.
#[derive(Clone, Copy)]
struct Member {
    var: usize,
    shift: u32,
}

impl Member {
    #[inline]
    fn values(self, space: &impl Space) -> u64 {
        space.word(self.var) << self.shift
    }
}

struct Permutation {
    members: Vec<Member>,
    /// The values that have two places, and the turn for which that was worked out.
    pairs: u64,
    turn: u64,
}

impl Permutation {
    #[inline]
    fn pairs(&mut self, turn: u64, space: &mut impl Space) -> u64 {
        if self.turn != turn {
            let (mut once, mut twice, mut thrice) = (0, 0, 0);
            for values in self.members.iter().map(|member| member.values(space)) {
                thrice |= twice & values;
                twice |= once & values;
                once |= values;
            }
            (self.pairs, self.turn) = (twice & !thrice, turn);
            space.spend(self.members.len() / 2);
        }
        self.pairs
    }
}

pub(super) struct PermutationBrancher {
    members: Vec<Member>,
    origin: i64,
    permutations: Vec<Permutation>,
    /// For each variable, the permutations that it is in.
    memberships: Vec<Vec<usize>>,
    /// Scratch space: the members that are not fixed.
    open: Vec<Member>,
    turn: u64,
    /// The failures of each variable and of each value, where the latest counts `increment`.
    weights: Vec<f32>,
    value_weights: [f32; 64],
    hottest: usize,
    increment: f32,
}

impl PermutationBrancher {
    /// `None` unless the variables that tell solutions apart are few, are each in two permutations, and have
    /// values that all fit in one word.
    pub fn new(model: &Model, space: &impl Space) -> Option<PermutationBrancher> {
        let is_open = |x: &Var| space.size(*x) > 1;
        let vars = Vec::from_iter(model.visible().filter(is_open));
        let origin = vars.iter().map(|x| space.base(x.index())).min()?;
        if vars.len() > MAX_VARS
            || vars
                .iter()
                .any(|&x| space.word(x.index()) == 0 || space.bounds(x).1.abs_diff(origin) >= 64)
        {
            return None;
        }
        let member =
            |x: Var| Member { var: x.index(), shift: (space.base(x.index()) - origin) as u32 };
        let (mut permutations, mut memberships) =
            (Vec::new(), vec![Vec::new(); model.domains.len()]);
        for constraint in model.stop.until_due(&model.constraints) {
            if let Structure::AllDifferent(xs) = constraint.structure()
                && is_permutation(xs, model)
            {
                let members = Vec::from_iter(xs.iter().copied().filter(is_open).map(member));
                members.iter().for_each(|member| memberships[member.var].push(permutations.len()));
                permutations.push(Permutation { members, pairs: 0, turn: 0 });
            }
        }
        if vars.iter().any(|x| memberships[x.index()].len() < 2) {
            return None;
        }
        model.tuning.take(Route::Places);
        let members = Vec::from_iter(vars.into_iter().map(member));
        Some(PermutationBrancher {
            open: members.clone(),
            members,
            origin,
            permutations,
            memberships,
            turn: 0,
            weights: space.degrees().iter().map(|degree| DEGREE_WEIGHT * degree).collect(),
            value_weights: [0.0; 64],
            hottest: 0,
            increment: 1.0,
        })
    }

    /// Notes a failure, which came after this decision.
    pub fn blame(&mut self, space: &impl Space, decision: Atom) {
        let last = space.last_fixed();
        for &var in space.culprits() {
            self.weights[var as usize] += self.increment;
        }
        for cause in [decision, last] {
            self.weights[cause.index()] += CAUSE_WEIGHT * self.increment;
        }
        let bit = (last.value.wrapping_sub(self.origin) & 63) as usize;
        self.value_weights[bit] += self.increment;
        if self.value_weights[bit] > self.value_weights[self.hottest] {
            self.hottest = bit;
        }
        self.increment *= GROWTH;
        if self.increment > 1e20 {
            for weight in self.weights.iter_mut().chain(&mut self.value_weights) {
                *weight = *weight / self.increment + 1e-10;
            }
            self.increment = 1.0;
        }
    }

    /// The next decision, or `None` if all its variables are fixed.
    #[inline]
    pub fn choose(&mut self, space: &mut impl Space) -> Option<Atom> {
        let mut count = 0;
        for &member in &self.members {
            self.open[count] = member;
            count += usize::from(!space.word(member.var).is_power_of_two());
        }
        space.spend(self.members.len() / 4 + count);
        let mut chosen = self.heaviest(count, space)?;
        let mut values = chosen.values(space);
        if values.count_ones() > 2 {
            self.turn += 1;
            let mut floor = self.weights[chosen.var] * PAIR_SIZE / values.count_ones() as f32;
            for &member in &self.open[..count] {
                if self.weights[member.var] <= floor {
                    continue;
                }
                let memberships = self.memberships[member.var].iter();
                let pairs = memberships
                    .fold(0, |all, &at| all | self.permutations[at].pairs(self.turn, space));
                if pairs & member.values(space) != 0 {
                    (chosen, values) = (member, pairs & member.values(space));
                    floor = self.weights[member.var];
                }
            }
        }
        Some(Var::new(chosen.var).equals(self.origin + i64::from(values.trailing_zeros())))
    }

    /// Of the first open members, that with the most weight for each value that it has to spare.
    #[inline]
    fn heaviest(&self, count: usize, space: &impl Space) -> Option<Member> {
        let bonus = VALUE_WEIGHT * self.value_weights[self.hottest];
        let rank = |(at, member): (usize, &Member)| {
            let values = member.values(space);
            let weight = self.weights[member.var] + bonus * (values >> self.hottest & 1) as f32;
            // One integer, whose low half is for ties, compares without a branch.
            u64::from((weight / (values.count_ones() - 1) as f32).to_bits()) << 32
                | u64::from(!(at as u32))
        };
        let best = self.open[..count].iter().enumerate().map(rank).max()?;
        Some(self.open[!(best as u32) as usize])
    }
}

/// Whether these are constant or plain, tell solutions apart, and have just as many values.
fn is_permutation(xs: &[Var], model: &Model) -> bool {
    let suits =
        |&x: &Var| x.index() == 0 || (x == Var::new(x.index()) && model.is_visible[x.index()]);
    xs.iter().all(suits) && model.values_of(xs).len() == xs.len() as u128
}

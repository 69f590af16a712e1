//! Ways to choose which variables of a solution to set free.

use indexmap::IndexSet;

use crate::solver::engine::{Assignment, Atom, Var};
use crate::solver::model::Model;
use crate::solver::random::Rng;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Random,
    /// Neighbours in the list.
    Stretch,
    /// Those that short constraints lead to from one.
    Related,
    /// Those with one of a few values, such as the items in some bins.
    Classes,
    /// Those with values near one, such as the tasks about some time.
    Window,
    /// The same, while those with greater values take 1 less.
    Squeeze,
    /// Those whose reduced costs are least. The others are as the relaxation has them (Berthold's RENS, 2014).
    Doubtful,
    /// The same, and those in which the solution differs from it (RINS, by Danna, Rothberg and Le Pape, 2005).
    Disputed,
}

pub(super) const PLAIN_KINDS: &[Kind] =
    &[Kind::Random, Kind::Stretch, Kind::Related, Kind::Classes, Kind::Window, Kind::Squeeze];
pub(super) const RELAXED_KINDS: &[Kind] = &[Kind::Doubtful, Kind::Disputed, Kind::Related];

pub(super) struct Selection {
    /// The variables that settle a solution.
    pub vars: Vec<Var>,
    /// The bounds that hold the relaxation at its optimum, the surest first.
    pub roundings: Vec<Atom>,
    /// The scope of each constraint, and the constraints of each variable.
    scopes: Vec<Vec<u32>>,
    uses: Vec<Vec<u32>>,
}

impl Selection {
    pub fn new(model: &Model, cost: Var) -> Selection {
        let is_open = |x: &Var| x.index() != cost.index() && model.domains[x.index()].len() > 1;
        let advised = model.advice.iter().flat_map(|phase| &phase.vars);
        let mut vars: IndexSet<Var> =
            advised.map(|x| Var::new(x.index())).filter(is_open).collect();
        if vars.len() < 2 {
            vars.extend(model.visible().filter(is_open));
        }
        let (mut scopes, mut uses) = (Vec::new(), vec![Vec::new(); model.domains.len()]);
        for constraint in model.stop.until_due(&model.constraints) {
            let open = constraint.scope().into_iter().filter(is_open);
            let scope = Vec::from_iter(open.map(|x| x.index() as u32));
            scope.iter().for_each(|&var| uses[var as usize].push(scopes.len() as u32));
            scopes.push(scope);
        }
        Selection { vars: vars.into_iter().collect(), roundings: Vec::new(), scopes, uses }
    }

    /// The atoms that keep all but about `count` variables as they are.
    pub fn kept(
        &self,
        kind: Kind,
        count: usize,
        values: &Assignment,
        random: &mut Rng,
    ) -> Vec<Atom> {
        if let Kind::Doubtful | Kind::Disputed = kind {
            let is_agreed = |atom: &Atom| kind == Kind::Doubtful || values.satisfies(*atom);
            return self.surest(count, random).filter(is_agreed).collect();
        }
        let mut vars = self.vars.clone();
        let Some(&centre) = random.choice(&self.vars) else { return Vec::new() };
        let (middle, salt) = (values.value(centre), random.u64(..) | 1);
        match kind {
            Kind::Stretch => vars.rotate_left(random.usize(..self.vars.len())),
            _ => random.shuffle(&mut vars),
        }
        match kind {
            Kind::Random | Kind::Stretch | Kind::Doubtful | Kind::Disputed => {}
            Kind::Related => {
                let is_reached = self.walk(centre, count, random);
                vars.sort_by_cached_key(|x| !is_reached[x.index()]);
            }
            Kind::Classes => {
                vars.sort_by_cached_key(|&x| {
                    (values.value(x) as u64 ^ salt >> 32).wrapping_mul(salt)
                });
                // The last class is freed whole or not at all.
                let last = vars.get(count).map(|&x| values.value(x));
                let whole = vars.iter().position(|&x| Some(values.value(x)) == last);
                let count = whole.filter(|&whole| 2 * whole > count).unwrap_or(count);
                return vars.iter().skip(count).map(|&x| x.equals(values.value(x))).collect();
            }
            Kind::Window | Kind::Squeeze => {
                vars.sort_by_cached_key(|&x| values.value(x).abs_diff(middle))
            }
        }
        let atom = |&x: &Var| {
            let value = values.value(x);
            x.equals(value - i64::from(kind == Kind::Squeeze && value > middle))
        };
        vars.iter().skip(count).map(atom).collect()
    }

    /// The roundings but for about `count`. The less sure one is, the likelier it is to be left out.
    fn surest(&self, count: usize, random: &mut Rng) -> impl Iterator<Item = Atom> {
        let ranked = self.roundings.iter().rev().enumerate();
        let is_kept =
            move |&(rank, _): &(usize, _)| rank > 2 * count || rank > random.usize(..=2 * count);
        ranked.filter(is_kept).map(|(_, &atom)| atom)
    }

    /// How many things a kind of neighbourhood can set free.
    pub fn size(&self, kind: Kind) -> usize {
        match kind {
            Kind::Doubtful | Kind::Disputed => self.roundings.len(),
            _ => self.vars.len(),
        }
    }

    /// Which variables a walk from `start` has reached, once `count` of them are ours.
    fn walk(&self, start: Var, mut count: usize, random: &mut Rng) -> Vec<bool> {
        let (mut is_reached, mut is_ours) =
            (vec![false; self.uses.len()], vec![false; self.uses.len()]);
        self.vars.iter().for_each(|x| is_ours[x.index()] = true);
        let mut reached = vec![start.index()];
        for _ in 0..50 * count.min(self.uses.len() / 20 + 10) {
            let from = reached[random.usize(..reached.len())];
            let options = [(); 2].map(|()| random.choice(&self.uses[from]));
            let scopes = options.into_iter().flatten().map(|&at| &self.scopes[at as usize]);
            let Some(scope) = scopes.min_by_key(|scope| scope.len()) else { continue };
            for to in (0..3).filter_map(|_| random.choice(scope)).map(|&to| to as usize) {
                if count > 0 && !std::mem::replace(&mut is_reached[to], true) {
                    count -= usize::from(is_ours[to]);
                    reached.push(to);
                }
            }
        }
        is_reached
    }
}

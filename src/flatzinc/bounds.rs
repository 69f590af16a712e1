//! Ranges for the variables that were declared as plain `var int`.
//!
//! A bound is *derived* if the constraints imply it. Any other is *invented*, and may cut off
//! solutions, so a search that exhausts it has proved nothing.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::rule::{Draft, Function, Link, Rule};
use crate::engine::{Atom, Relation, Var};

/// How far an invented bound lies beyond zero, or beyond the derived bound on the other side.
const REACH: i128 = 1 << 31;

/// The least values of a variable and of its negation, as far as they are known.
type Floors = [Option<i128>; 2];

/// A fact that can pass bounds from some variables to others.
enum Fact {
    AtMost(Vec<(i64, Var)>, i64),
    Function(Function, Vec<Var>, Var),
}

#[derive(Default)]
pub(crate) struct Unbounded {
    facts: Vec<Fact>,
    /// For each variable of the facts, and each unbounded one.
    derived: FxHashMap<usize, Floors>,
    /// The variables that have an invented bound, with the floors that they were given.
    invented: Vec<(usize, [i128; 2])>,
    cost: Option<Var>,
}

impl Fact {
    fn vars(&self) -> Vec<Var> {
        match self {
            Fact::AtMost(terms, _) => terms.iter().map(|term| term.1).collect(),
            Fact::Function(_, arguments, result) => [&arguments[..], &[*result]].concat(),
        }
    }

    fn of(rule: &Rule) -> Vec<Fact> {
        match rule {
            Rule::Linear(terms, relation, total, Link { atom: Atom::TRUE, .. }) => {
                let negated = terms.iter().map(|&(a, x)| (-a, x)).collect();
                let both = [Fact::AtMost(terms.clone(), *total), Fact::AtMost(negated, -total)];
                let count = match relation {
                    Relation::Equal => 2,
                    Relation::AtMost => 1,
                    Relation::NotEqual => 0,
                };
                both.into_iter().take(count).collect()
            }
            Rule::Member(x, set, Link { atom: Atom::TRUE, .. }) => {
                let (low, high) = set.bounds().unwrap_or((1, 0));
                vec![Fact::AtMost(vec![(1, *x)], high), Fact::AtMost(vec![(-1, *x)], -low)]
            }
            Rule::Function(function, xs, z) => vec![Fact::Function(*function, xs.clone(), *z)],
            _ => Vec::new(),
        }
    }
}

impl Unbounded {
    /// Gives each unbounded variable of the draft its range.
    pub(super) fn bound(draft: &mut Draft) -> Unbounded {
        let mut this = Unbounded { cost: draft.objective.map(|goal| goal.cost), ..Self::default() };
        if draft.unbounded.is_empty() {
            return this;
        }
        let is_unbounded = |var: usize| draft.unbounded.binary_search(&var).is_ok();
        let facts = draft.rules.iter().flat_map(Fact::of);
        this.facts =
            facts.filter(|fact| fact.vars().iter().any(|x| is_unbounded(x.index()))).collect();
        let mentioned = this.facts.iter().flat_map(Fact::vars).chain(this.cost).map(Var::index);
        for var in mentioned.chain(draft.unbounded.iter().copied()) {
            let (low, high) = draft.domains[var].bounds().unwrap_or_default();
            let is_known = |&floor: &i64| floor != -i64::MAX || !is_unbounded(var);
            this.derived
                .insert(var, [low, -high].map(|end| Some(end).filter(is_known).map(i128::from)));
        }
        let mut state = State { floors: std::mem::take(&mut this.derived), news: Vec::new() };
        state.derive(&this.facts);
        this.derived = state.floors;
        for var in std::mem::take(&mut draft.unbounded) {
            let floors = this.derived[&var];
            let given = [0, 1].map(|side| {
                let beyond = -floors[1 - side].unwrap_or(0).max(0) - REACH;
                floors[side].unwrap_or(beyond).clamp((-i64::MAX).into(), i64::MAX.into())
            });
            if !is_within(floors, given) {
                this.invented.push((var, given));
            }
            draft.restrict(Var::new(var), &(given[0] as i64..=-given[1] as i64).into());
        }
        this
    }

    /// Whether the search covers every solution or, given the best value of the objective, every
    /// better one.
    pub fn covers_all(&self, best: Option<i64>) -> bool {
        let mut state = State { floors: self.derived.clone(), news: Vec::new() };
        if let (Some(cost), Some(best), false) = (self.cost, best, self.invented.is_empty()) {
            let (plain, sign, _) = cost.parts();
            state.raise(-sign, plain, Some(1 - i128::from(sign) * i128::from(best)));
            state.derive(&self.facts);
        }
        let is_empty = |floors: &Floors| matches!(floors, [Some(low), Some(high)] if *low > -high);
        state.floors.values().any(is_empty)
            || self.invented.iter().all(|(var, given)| is_within(state.floors[var], *given))
    }
}

fn is_within(floors: Floors, given: [i128; 2]) -> bool {
    floors[0] >= Some(given[0]) && floors[1] >= Some(given[1])
}

struct State {
    floors: FxHashMap<usize, Floors>,
    /// Variables that have just gained a bound.
    news: Vec<usize>,
}

impl State {
    /// The least value of `factor * x`.
    fn least(&self, factor: i64, x: Var) -> Option<i128> {
        let (plain, sign, shift) = x.parts();
        let floor = self.floors[&plain.index()][usize::from(factor.signum() * sign < 0)];
        let own = floor.or((factor == 0).then_some(0))? + shift * i128::from(factor.signum());
        own.checked_mul(factor.abs().into())
    }

    /// The greatest absolute value.
    fn size(&self, x: Var) -> Option<i128> {
        Some(self.least(1, x)?.abs().max(self.least(-1, x)?.abs()))
    }

    /// Notes that `direction * x` is at least `floor`, for a direction of 1 or -1.
    fn raise(&mut self, direction: i64, x: Var, floor: Option<i128>) {
        let (plain, sign, shift) = x.parts();
        // Dropping or weakening a bound is safe, and keeps the sums here from overflowing.
        let Some(floor) = floor.filter(|&floor| floor > -1 << 100) else { return };
        let floor = floor.min(1 << 100) - shift * i128::from(direction);
        let floors = self.floors.entry(plain.index()).or_default();
        let known = &mut floors[usize::from(direction * sign < 0)];
        self.news.extend(known.is_none().then_some(plain.index()));
        *known = Some(floor).max(*known);
    }

    fn limit_size(&mut self, x: Var, size: Option<i128>) {
        [1, -1].into_iter().for_each(|direction| self.raise(direction, x, size.map(|size| -size)));
    }

    /// Applies the facts until no variable gains a bound.
    fn derive(&mut self, facts: &[Fact]) {
        let mut uses = FxHashMap::<usize, Vec<usize>>::default();
        for (index, fact) in facts.iter().enumerate() {
            fact.vars().iter().for_each(|x| uses.entry(x.index()).or_default().push(index));
        }
        let (mut queue, mut is_queued) =
            (VecDeque::from_iter(0..facts.len()), vec![true; facts.len()]);
        while let Some(index) = queue.pop_front() {
            is_queued[index] = false;
            match &facts[index] {
                Fact::AtMost(terms, total) => _ = self.at_most(terms, *total),
                Fact::Function(function, arguments, z) => self.function(*function, arguments, *z),
            }
            let woken = self.news.drain(..).filter_map(|var| uses.get(&var)).flatten().copied();
            queue.extend(woken.filter(|&other| !std::mem::replace(&mut is_queued[other], true)));
        }
    }

    fn at_most(&mut self, terms: &[(i64, Var)], total: i64) -> Option<()> {
        let least: Vec<Option<i128>> = terms.iter().map(|&(a, x)| self.least(a, x)).collect();
        let unknown = least.iter().filter(|least| least.is_none()).count();
        let slack =
            least.iter().flatten().try_fold(i128::from(total), |left, &n| left.checked_sub(n))?;
        for (&(a, x), least) in terms.iter().zip(least) {
            if a != 0 && unknown == usize::from(least.is_none()) {
                let most = slack.checked_add(least.unwrap_or(0))?.div_euclid(a.abs().into());
                self.raise(-a.signum(), x, most.checked_neg());
            }
        }
        Some(())
    }

    fn function(&mut self, function: Function, arguments: &[Var], z: Var) {
        if let Function::Maximum | Function::Element = function {
            let items = &arguments[usize::from(function == Function::Element)..];
            for direction in [1, -1] {
                self.raise(
                    direction,
                    z,
                    items.iter().map(|&x| self.least(direction, x)).min().flatten(),
                );
            }
            for &x in items.iter().filter(|_| function == Function::Maximum) {
                self.raise(1, z, self.least(1, x));
                self.raise(-1, x, self.least(-1, z));
            }
            return;
        }
        let &[x, y] = arguments else { return };
        let [a, b, c] = [x, y, z].map(|x| self.size(x));
        let times = |a: Option<i128>, b: Option<i128>| a?.checked_mul(b?);
        let is_never_zero = |x: Var| self.least(1, x).max(self.least(-1, x)) > Some(0);
        let [x_is_never_zero, y_is_never_zero, z_is_never_zero] = [x, y, z].map(is_never_zero);
        if self.least(1, x).min(self.least(1, y)) >= Some(0) {
            self.raise(1, z, Some(0));
        }
        match function {
            Function::Product => {
                self.limit_size(z, times(a, b));
                self.limit_size(x, c.filter(|_| x == y || y_is_never_zero || z_is_never_zero));
                self.limit_size(y, c.filter(|_| x_is_never_zero || z_is_never_zero));
            }
            Function::Quotient => {
                self.limit_size(z, a);
                self.limit_size(x, times(b, c.map(|c| c + 1)));
            }
            Function::Remainder => self.limit_size(z, a.into_iter().chain(b).min()),
            _ => self.limit_size(
                z,
                a.zip(b).and_then(|(a, b)| a.max(1).checked_pow(b.try_into().ok()?)),
            ),
        }
    }
}

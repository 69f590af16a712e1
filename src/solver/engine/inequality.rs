//! Inequalities that the search derives as it goes, and that last until it backtracks. They prune
//! and explain as a linear constraint does.

use super::domains::{Conflict, Domains};
use super::trail::Reason;
use super::var::{Atom, Comparison, Var};

/// A number that a solution determines.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Quantity {
    Value(Var),
    /// 1 if the atom holds, and 0 if not.
    Truth(Atom),
}

impl Quantity {
    #[inline]
    pub fn bounds(self, domains: &Domains) -> [i64; 2] {
        match self {
            Quantity::Value(x) => [domains.min(x), domains.max(x)],
            Quantity::Truth(atom) => {
                [domains.is_true(atom).into(), (!domains.is_false(atom)).into()]
            }
        }
    }

    pub fn at_least(self, value: i64) -> Atom {
        match (self, value) {
            (Quantity::Value(x), _) => x.at_least(value),
            (Quantity::Truth(_), ..=0) => Atom::TRUE,
            (Quantity::Truth(atom), 1) => atom,
            _ => Atom::FALSE,
        }
    }

    pub fn at_most(self, value: i64) -> Atom {
        value.checked_add(1).map_or(Atom::TRUE, |above| !self.at_least(above))
    }

    pub fn index(self) -> usize {
        match self {
            Quantity::Value(x) => x.index(),
            Quantity::Truth(atom) => atom.index(),
        }
    }
}

/// An atom, what it is worth in the sum, and how much that changes for each step of its bound.
#[derive(Clone, Copy)]
struct Weighted {
    atom: Atom,
    worth: i128,
    rate: i128,
}

struct Inequality {
    level: usize,
    /// Where its premises and its deductions start.
    starts: [usize; 2],
    is_sorted: bool,
}

#[derive(Default)]
pub(super) struct Inequalities {
    stack: Vec<Inequality>,
    /// The bounds that have moved since the root, each worth what it has added to the sum.
    premises: Vec<Weighted>,
    /// The atoms that were enforced, each worth what the sum could lose and still force it.
    deductions: Vec<Weighted>,
}

impl Inequalities {
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        while let Some(Inequality { starts, .. }) = self.stack.pop_if(|it| it.level > level) {
            self.premises.truncate(starts[0]);
            self.deductions.truncate(starts[1]);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.premises[..]) + size_of_val(&self.deductions[..])
    }

    /// Leaves out as many premises as it can, the smallest first.
    pub fn explain(&mut self, deduction: usize, goal: Atom, atoms: &mut Vec<Atom>) {
        let at = self.stack.partition_point(|it| it.starts[1] <= deduction);
        let end = self.stack.get(at).map_or(self.premises.len(), |next| next.starts[0]);
        let Inequality { starts, is_sorted, .. } = &mut self.stack[at - 1];
        let premises = &mut self.premises[starts[0]..end];
        if !std::mem::replace(is_sorted, true) {
            premises.sort_unstable_by_key(|premise| premise.worth);
        }
        let Weighted { atom, worth: mut spare, rate } = self.deductions[deduction];
        if goal.test == Comparison::AtLeast && rate != 0 {
            spare += rate * (i128::from(atom.value) - i128::from(goal.value));
        }
        for &Weighted { mut atom, worth, rate } in &*premises {
            if worth <= spare {
                spare -= worth;
                continue;
            } else if rate != 0 && spare >= rate {
                atom.value = (i128::from(atom.value) - spare / rate) as i64;
                spare %= rate;
            }
            atoms.push(atom);
        }
    }

    pub fn impose(
        &mut self,
        domains: &mut Domains,
        level: usize,
        terms: &[(i128, Quantity)],
        total: i128,
    ) -> Result<(), Conflict> {
        let (starts, mut slack) = ([self.premises.len(), self.deductions.len()], total);
        domains.work += 4 * terms.len() as u64;
        let rate = |a: i128, quantity| if let Quantity::Value(_) = quantity { a.abs() } else { 0 };
        for &(a, quantity) in terms {
            let least = quantity.bounds(domains)[usize::from(a < 0)];
            slack -= a * i128::from(least);
            let atom = if a < 0 { quantity.at_most(least) } else { quantity.at_least(least) };
            let steps = match quantity {
                Quantity::Truth(_) => i128::from(atom != Atom::TRUE),
                _ if atom == Atom::TRUE => 0,
                _ => i128::from(atom.value) - i128::from(domains.trail.root_bound(atom.side)),
            };
            let premise = Weighted { atom, worth: a.abs() * steps, rate: rate(a, quantity) };
            self.premises.extend((steps > 0).then_some(premise));
        }
        if slack < 0 {
            self.deductions.push(Weighted { atom: Atom::FALSE, worth: -slack - 1, rate: 0 });
        }
        for &(a, quantity) in terms.iter().filter(|_| slack >= 0) {
            let [min, max] = quantity.bounds(domains).map(i128::from);
            if a.abs() * (max - min) > slack {
                let room = slack / a.abs();
                let atom = if a < 0 {
                    quantity.at_least((max - room) as i64)
                } else {
                    quantity.at_most((min + room) as i64)
                };
                let worth = a.abs() * (room + 1) - slack - 1;
                self.deductions.push(Weighted { atom, worth, rate: rate(a, quantity) });
            }
        }
        let result = (starts[1]..self.deductions.len()).try_for_each(|at| {
            domains.apply(self.deductions[at].atom, Reason::Inequality(at as u32))
        });
        if level > 0 && self.deductions.len() > starts[1] {
            self.stack.push(Inequality { level, starts, is_sorted: false });
        } else {
            self.premises.truncate(starts[0]);
            self.deductions.truncate(starts[1]);
        }
        result
    }
}

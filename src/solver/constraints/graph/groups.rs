//! The total weight of each node's group: the equal nodes that it is joined to.
//!
//! A group has at least the weight of the nodes that are known to be in it, and at most that of the
//! nodes that it can still reach. A neighbour that would make it too heavy stays out, and one that
//! it cannot do without comes in. Only the groups near a change are looked at, and a reason is
//! either a group's nodes or the wall round its reach.

use super::adjacency::{Adjacency, Visited};
use crate::report::Error;
use crate::solver::constraints::lists::same_length;
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Fingerprint, Priority, Propagator, Setup,
    Status, Var, Wake, Why,
};

/// How far beyond its least total the reach of a node with no value yet is explored.
const LOOKAHEAD: i128 = 8;

/// Each node's total is the sum of the weights in its group, which is all the nodes that it reaches
/// over edges between equal values. No weight is negative.
#[derive(Clone, Debug)]
pub struct Groups {
    graph: Adjacency,
    values: Vec<Var>,
    weights: Vec<Var>,
    totals: Vec<Var>,
    blank: Option<i64>,
}

impl Groups {
    /// Each node has a value, a weight and a total. Each edge is the places of two nodes, from 0.
    pub fn new(
        values: Vec<Var>,
        edges: &[[usize; 2]],
        weights: Vec<Var>,
        totals: Vec<Var>,
    ) -> Result<Groups, Error> {
        same_length(("the cells", values.len()), ("their weights", weights.len()))?;
        same_length(("the cells", values.len()), ("their totals", totals.len()))?;
        Ok(Groups {
            graph: Adjacency::new(values.len(), edges)?,
            values,
            weights,
            totals,
            blank: None,
        })
    }

    /// Leaves the nodes of this value out of any group. Their totals are 0.
    pub fn except(self, blank: i64) -> Groups {
        Groups { blank: Some(blank), ..self }
    }

    fn least(&self, nodes: &[usize], domains: &Domains) -> i128 {
        nodes.iter().map(|&node| i128::from(domains.min(self.weights[node]))).sum()
    }

    fn most(&self, nodes: &[usize], domains: &Domains) -> i128 {
        nodes.iter().map(|&node| i128::from(domains.max(self.weights[node]))).sum()
    }

    /// Cites that these nodes have a value, and their least weights.
    fn cite_members(&self, nodes: &[usize], value: i64, why: &mut Why<'_>) {
        why.all(nodes.iter().map(|&node| self.values[node].equals(value)));
        nodes.iter().for_each(|&node| why.lower(self.weights[node]));
    }

    /// Cites that no other node next to these, but perhaps `exit`, can have a value; and their
    /// greatest weights.
    fn cite_wall(&self, inside: &Visited, exit: Option<usize>, value: i64, why: &mut Why<'_>) {
        let wall = inside.exits(&self.graph).filter(|step| Some(step.1) != exit);
        why.all(wall.map(|step| self.values[step.1].differs(value)));
        inside.nodes.iter().for_each(|&node| why.upper(self.weights[node]));
    }

    /// Two true atoms which show that two nodes differ, if that is plain.
    #[inline]
    fn apart(&self, a: usize, b: usize, domains: &Domains) -> Option<[Atom; 2]> {
        [(a, b), (b, a)].into_iter().find_map(|(a, b)| {
            let (x, y) = (self.values[a], self.values[b]);
            match domains.value(y) {
                Some(value) => {
                    (!domains.contains(x, value)).then(|| [x.differs(value), y.equals(value)])
                }
                None => (domains.max(y) < domains.min(x))
                    .then(|| [!x.at_most(domains.max(y)), y.at_most(domains.max(y))]),
            }
        })
    }
}

impl Constraint for Groups {
    fn scope(&self) -> Vec<Var> {
        [&self.values[..], &self.weights, &self.totals].concat()
    }

    fn holds(&self, assignment: &Assignment) -> bool {
        let [values, weights, totals] =
            [&self.values, &self.weights, &self.totals].map(|xs| assignment.values(xs));
        let (mut group, mut sums) = (Visited::new(&self.graph), vec![None; values.len()]);
        (0..values.len()).all(|node| {
            if sums[node].is_none() {
                group.flood(&self.graph, node, |from, to, _| values[from] == values[to]);
                let sum: i128 = group.nodes.iter().map(|&it| i128::from(weights[it])).sum();
                let sum = if self.blank == Some(values[node]) { 0 } else { sum };
                group.nodes.iter().for_each(|&member| sums[member] = Some(sum));
            }
            weights[node] >= 0 && sums[node] == Some(totals[node].into())
        })
    }

    fn post(&self, setup: &mut Setup<'_>) {
        for node in 0..self.values.len() {
            let (weight, total) = (self.weights[node], self.totals[node]);
            let is_blank = self.blank.map_or(Atom::FALSE, |blank| self.values[node].equals(blank));
            setup.clause([weight.at_least(0)]);
            setup.clause([total.at_least(0)]);
            setup.clause([!is_blank, total.at_most(0)]);
            setup.clause([is_blank, total.at_least(setup.domains().min(weight))]);
        }
        let [pending, done, group, beside, reach] = [0; 5].map(|_| Visited::new(&self.graph));
        let (watchers, changed) = ((0..self.values.len()).collect(), Vec::new());
        let growth =
            Growth { of: self.clone(), pending, done, group, beside, reach, watchers, changed };
        setup.add(growth, Wake::Domain, &self.scope()).tracking(&self.scope());
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("groups");
        self.graph.identify(fingerprint);
        fingerprint.numbers([&self.values, &self.weights].map(|list| list.len() as i64));
        fingerprint.numbers(self.blank);
    }
}

struct Growth {
    of: Groups,
    /// The nodes to look at in this run, and those whose groups have been.
    pending: Visited,
    done: Visited,
    /// The group in hand, what one of its neighbours would bring with it, and all that it can
    /// reach.
    group: Visited,
    beside: Visited,
    reach: Visited,
    /// For each node, one whose group last counted on reaching it.
    watchers: Vec<usize>,
    changed: Vec<usize>,
}

impl Growth {
    /// Gives a group's nodes the same bounds on their totals, each from a neighbour.
    fn share_bounds(&mut self, value: i64, domains: &mut Domains) -> Result<(), Conflict> {
        let Growth { of: Groups { graph, values, totals, .. }, group, reach, .. } = self;
        for is_upper in [false, true] {
            let total = |node: usize| if is_upper { -totals[node] } else { totals[node] };
            let best = group.nodes.iter().copied().max_by_key(|&node| domains.min(total(node)));
            let best = best.expect("a group has a node");
            let (bound, mut result) = (domains.min(total(best)), Ok(()));
            if group.nodes.iter().all(|&node| domains.min(total(node)) == bound) {
                continue;
            }
            reach.flood(graph, best, |from, to, _| {
                if group.has(to) && result.is_ok() {
                    let reason = [
                        values[from].equals(value),
                        values[to].equals(value),
                        total(from).at_least(bound),
                    ];
                    result = domains.set_min(total(to), bound, |why| why.all(reason));
                }
                group.has(to)
            });
            result?;
        }
        Ok(())
    }

    /// What follows from the weight that a group already has.
    fn limit(&mut self, seed: usize, value: i64, domains: &mut Domains) -> Result<(), Conflict> {
        let Growth { of, group, beside, .. } = self;
        let (total, least) = (of.totals[seed], of.least(&group.nodes, domains));
        let most = i128::from(domains.max(total));
        let cite = |why: &mut Why<'_>| of.cite_members(&group.nodes, value, why);
        let cite_below = |why: &mut Why<'_>, total: Var, sum: i128| {
            why.add(total.at_most((sum - 1).try_into().unwrap_or(i64::MAX)));
            cite(why);
        };
        if least > most {
            return Err(domains.fail(|why| cite_below(why, total, least)));
        }
        domains.set_min(total, least as i64, cite)?;
        for weight in group.nodes.iter().map(|&node| of.weights[node]) {
            let room = most - least + i128::from(domains.min(weight));
            if room < domains.max(weight).into() && least == of.least(&group.nodes, domains) {
                domains.set_max(weight, room as i64, |why| cite_below(why, total, most + 1))?;
            }
        }
        for (_, next) in group.exits(&of.graph) {
            let (x, own) = (of.values[next], of.totals[next]);
            if !domains.contains(x, value) {
                continue;
            }
            beside.flood(&of.graph, next, |_, to, _| {
                !group.has(to) && domains.value(of.values[to]) == Some(value)
            });
            domains.spend(6 * beside.nodes.len());
            let joint = least + of.least(&beside.nodes, domains);
            let tighter = if domains.max(own) < most as i64 { own } else { total };
            if joint > domains.max(tighter).into() {
                domains.remove(x, value, |why| {
                    cite_below(why, tighter, joint);
                    of.cite_members(&beside.nodes[1..], value, why);
                    why.lower(of.weights[next]);
                })?;
            }
        }
        Ok(())
    }

    /// What follows from the weight that a group can still reach.
    fn extend(&mut self, seed: usize, value: i64, domains: &mut Domains) -> Result<(), Conflict> {
        let Growth { of, group, reach, watchers, .. } = self;
        let (total, is_member) = (of.totals[seed], of.values[seed].equals(value));
        let (needed, mut sum) = (i128::from(domains.min(total)), of.most(&group.nodes, domains));
        let may_join = |node: usize| domains.contains(of.values[node], value);
        let mut exits = group.exits(&of.graph).map(|step| step.1).filter(|&node| may_join(node));
        match exits.next() {
            Some(_) if sum >= needed => return Ok(()),
            Some(exit) if exits.all(|other| other == exit) => {
                drop(exits);
                return domains.fix(of.values[exit], value, |why| {
                    why.all([is_member, total.at_least(sum as i64 + 1)]);
                    of.cite_wall(group, Some(exit), value, why);
                });
            }
            _ => drop(exits),
        }
        reach.clear();
        group.nodes.iter().for_each(|&node| _ = reach.add(node));
        let enough = needed + i128::from(domains.max(of.weights[seed]));
        let goes_on = |node: usize| {
            watchers[node] = seed;
            sum += i128::from(domains.max(of.weights[node]));
            sum < enough
        };
        let is_whole = reach.spread(&of.graph, |_, to, _| may_join(to), goes_on);
        domains.spend(6 * reach.nodes.len());
        if !is_whole {
            return Ok(());
        }
        let cite = |why: &mut Why<'_>| {
            why.add(is_member);
            of.cite_wall(reach, None, value, why);
        };
        domains.set_max(total, sum.try_into().unwrap_or(i64::MAX), cite)?;
        for &node in &reach.nodes {
            let weight = of.weights[node];
            let wanted = needed - (sum - i128::from(domains.max(weight)));
            let cite = |why: &mut Why<'_>| {
                why.add(total.at_least(needed as i64));
                cite(why);
            };
            if wanted > 0 {
                domains.fix(of.values[node], value, cite)?;
                domains.set_min(weight, wanted as i64, cite)?;
            }
        }
        Ok(())
    }

    /// Bounds the total of a node that has no value yet, if it is walled in.
    fn enclose(&mut self, seed: usize, domains: &mut Domains) -> Result<(), Conflict> {
        let Growth { of, reach, .. } = self;
        let total = of.totals[seed];
        let enough = (i128::from(domains.min(total)) + LOOKAHEAD).min(domains.max(total).into());
        let mut sum = of.most(&[seed], domains);
        let apart = |from, to| of.apart(from, to, domains).or_else(|| of.apart(seed, to, domains));
        reach.clear();
        reach.add(seed);
        // Nodes of no weight count too, so that the look stays short.
        let mut steps = 0;
        let goes_on = |node: usize| {
            sum += i128::from(domains.max(of.weights[node]));
            steps += 1;
            sum < enough && steps < enough + LOOKAHEAD
        };
        let is_whole = reach.spread(&of.graph, |from, to, _| apart(from, to).is_none(), goes_on);
        if is_whole && sum < domains.max(total).into() {
            let wall =
                Vec::from_iter(reach.exits(&of.graph).flat_map(|(from, to)| apart(from, to)));
            domains.set_max(total, sum as i64, |why| {
                why.all(wall.into_iter().flatten());
                reach.nodes.iter().for_each(|&node| why.upper(of.weights[node]));
            })?;
        }
        domains.spend(12 * reach.nodes.len());
        Ok(())
    }
}

impl Propagator for Growth {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        domains.take_changes(&mut self.changed);
        self.pending.clear();
        self.done.clear();
        for node in self.changed.iter().map(|place| place % self.watchers.len()) {
            let near = self.of.graph.neighbours(node).chain([node, self.watchers[node]]);
            near.for_each(|node| _ = self.pending.add(node));
        }
        for at in 0..self.pending.nodes.len() {
            let (seed, values) = (self.pending.nodes[at], &self.of.values);
            match domains.value(values[seed]) {
                None => self.enclose(seed, domains)?,
                value if value == self.of.blank || self.done.has(seed) => {}
                Some(value) => {
                    self.group.flood(&self.of.graph, seed, |_, to, _| {
                        domains.value(values[to]) == Some(value)
                    });
                    self.group.nodes.iter().for_each(|&node| _ = self.done.add(node));
                    domains.spend(20 * self.group.nodes.len());
                    self.share_bounds(value, domains)?;
                    self.limit(seed, value, domains)?;
                    self.extend(seed, value, domains)?;
                }
            }
        }
        Ok(Status::Again)
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_definition() {
    use crate::solver::testkit::check;
    check(|case| {
        let values = case.vars(6..=6, 1..=4);
        Groups::new(values.clone(), &super::sides(2, 3), vec![1.into(); 6], values).unwrap()
    });
    for nodes in [2, 3, 4] {
        check(|case| {
            let edges = super::adjacency::random_edges(case, nodes, 5);
            let weights = match case.size(0..=1) {
                0 => case.vars(nodes..=nodes, 0..=2),
                _ => case.ints(nodes..=nodes, 0..=1).into_iter().map(Var::from).collect(),
            };
            let (values, totals) =
                (case.vars(nodes..=nodes, 0..=2), case.vars(nodes..=nodes, 0..=3));
            let groups = Groups::new(values, &edges, weights, totals).unwrap();
            if case.size(0..=1) == 0 { groups } else { groups.except(0) }
        });
    }
}

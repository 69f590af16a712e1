//! Chooses the order in which to read the variables: the narrowest of a few candidates.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::automaton::tabulation_size;
use super::network::{Link, Network, occurrences};
use super::tree::Tree;
use crate::solver::engine::{Atom, Relation, Structure};
use crate::solver::model::Model;

/// A longer tie says little about which variables are near each other.
const LOCAL: usize = 32;
/// About the work of one move from a state.
const MOVE: f64 = 16.0;

/// The best order for one model, and what it is expected to cost.
pub(crate) struct StatePlan {
    pub(super) model: Model,
    pub(super) network: Network,
    pub(super) tree: Tree,
    /// As in [`Tree::widths`], with the logarithm of the moves from each state.
    pub(super) widths: Vec<[f64; 3]>,
    /// The work that went into it.
    pub spent: u64,
}

/// The work of reading a variable, if the true widths are this power of those that were guessed.
pub(super) fn work([states, calls, moves]: [f64; 3], power: f64) -> f64 {
    MOVE * (power * (states + calls) + moves).min(900.0).exp2()
}

impl StatePlan {
    pub fn new(model: Model) -> StatePlan {
        let network = Network::new(&model);
        let definitions = Definitions::new(&network);
        let size: usize = network.rules.iter().chain(&network.ties).map(|it| it.vars.len()).sum();
        let (price, mut best) = (40 * (size + network.len()) as u64, None::<(f64, Tree, Vec<_>)>);
        let candidates =
            [by_size, by_ties, declared, greedy, breadth_first, by_short_ties, by_degree];
        let mut spent = price;
        for candidate in candidates {
            let (order, sizes) = definitions.complete(candidate(&network), &network);
            let tree = Tree::new(&order, &network.rules);
            let widths = tree.widths(&network.ties, &sizes).into_iter().zip(&tree.order);
            let widths = Vec::from_iter(widths.map(|([a, b], &var)| [a, b, sizes[var]]));
            let cost: f64 = widths.iter().map(|&width| work(width, 1.0)).sum();
            let least = best.as_ref().map_or(f64::INFINITY, |best| best.0);
            best = if cost < least { Some((cost, tree, widths)) } else { best };
            spent += price;
            if cost.min(least) < spent as f64 || model.stop.is_due() {
                break;
            }
        }
        let (_, tree, widths) = best.expect("every cost is finite");
        StatePlan { model, network, tree, widths, spent }
    }

    /// The expected work of the count. It is often far too much, and seldom too little.
    pub fn work(&self) -> f64 {
        self.widths.iter().map(|&width| work(width, 1.0)).sum()
    }

    /// The work of making its program.
    pub fn building_work(&self) -> u64 {
        let size = |rule: &Link| {
            let moves = tabulation_size(rule, &self.network, self.model.tuning).unwrap_or(0.0);
            200 + 50 * rule.vars.len() as u64 + 8 * moves as u64
        };
        self.network.rules.iter().map(size).sum()
    }
}

/// Guesses which variables follow from others, so that each is read as soon as it does.
struct Definitions {
    /// For each variable, its rules, and which way each would push it: down, up or both.
    pushes: Vec<Vec<(usize, u8)>>,
    /// The variables that wait to be defined: those helpers that the rest are seen to define.
    waits: Vec<bool>,
}

const BOTH_WAYS: u8 = 3;

impl Definitions {
    fn new(network: &Network) -> Definitions {
        let mut pushes = vec![Vec::new(); network.len()];
        for (at, (constraint, rule)) in network.constraints.iter().zip(&network.rules).enumerate() {
            let way = |atom: Atom| (atom.var(), if atom.admits(0) { 1 } else { 2 });
            let ways = match constraint.structure() {
                Structure::Clause(atoms) => atoms.iter().map(|&atom| way(atom)).collect(),
                Structure::LinearIf(atom, ..) => vec![way(!atom)],
                Structure::Linear(terms, Relation::Equal, _) => {
                    terms.iter().map(|term| (term.1, BOTH_WAYS)).collect()
                }
                // An operation's result comes last.
                Structure::Opaque | Structure::Table(..) => {
                    Vec::from_iter(constraint.scope().pop().map(|x| (x, BOTH_WAYS)))
                }
                _ => Vec::new(),
            };
            rule.vars.iter().for_each(|&var| pushes[var].push((at, 0)));
            for (var, way) in
                ways.into_iter().filter_map(|(x, way)| Some((network.number(x)?, way)))
            {
                pushes[var].last_mut().into_iter().for_each(|push| push.1 |= way);
            }
        }
        let mut definitions = Definitions { pushes, waits: vec![false; network.len()] };
        let mut order = declared(network);
        order.sort_by_key(|&var| !network.is_visible[var]);
        let sizes = definitions.complete(order, network).1;
        let waits = |var: usize| sizes[var] == 0.0 && !network.is_visible[var];
        definitions.waits = (0..network.len()).map(waits).collect();
        definitions
    }

    /// The order with each defined helper in its place, and the sizes with 0 for each variable that
    /// is defined by its turn.
    fn complete(&self, mut order: Vec<usize>, network: &Network) -> (Vec<usize>, Vec<f64>) {
        order.sort_by_key(|&var| self.waits[var]);
        let (mut sizes, mut whole) = (network.sizes.clone(), Vec::new());
        let (mut is_read, mut pushed) = (vec![false; order.len()], vec![0; order.len()]);
        let mut unread = Vec::from_iter(network.rules.iter().map(|rule| rule.vars.len()));
        order.reverse();
        while let Some(var) = order.pop() {
            if std::mem::replace(&mut is_read[var], true) {
                continue;
            }
            whole.push(var);
            for &(rule, _) in &self.pushes[var] {
                unread[rule] -= 1;
                let mut others = network.rules[rule].vars.iter().take_while(|_| unread[rule] == 1);
                let Some(&last) = others.find(|&&other| !is_read[other]) else { continue };
                let pushes = &self.pushes[last];
                pushed[last] |= pushes[pushes.partition_point(|push| push.0 < rule)].1;
                if pushed[last] == BOTH_WAYS && !network.is_visible[last] {
                    sizes[last] = 0.0;
                    order.push(last);
                }
            }
        }
        (whole, sizes)
    }
}

fn declared(network: &Network) -> Vec<usize> {
    (0..network.len()).collect()
}

/// Small domains first, since the last variable of an equation costs nothing.
fn by_size(network: &Network) -> Vec<usize> {
    let mut order = declared(network);
    order.sort_by(|&a, &b| network.sizes[a].total_cmp(&network.sizes[b]));
    order
}

/// The ties that leave out at least a third of the variables. The others are open throughout.
fn partial_ties(network: &Network) -> impl Iterator<Item = &Link> {
    network.ties.iter().filter(|tie| 3 * tie.vars.len() <= 2 * network.len())
}

/// Each variable where it first comes, and then any others.
fn as_mentioned<'a>(network: &Network, ties: impl IntoIterator<Item = &'a Link>) -> Vec<usize> {
    let mut is_seen = vec![false; network.len()];
    let all = ties.into_iter().flat_map(|tie| tie.vars.iter().copied()).chain(0..network.len());
    all.filter(|&var| !std::mem::replace(&mut is_seen[var], true)).collect()
}

fn by_ties(network: &Network) -> Vec<usize> {
    as_mentioned(network, partial_ties(network))
}

fn by_short_ties(network: &Network) -> Vec<usize> {
    let mut ties = Vec::from_iter(partial_ties(network));
    ties.sort_by_key(|tie| tie.vars.len());
    as_mentioned(network, ties)
}

/// Cuthill and McKee's order, from the far end of another like it.
fn breadth_first(network: &Network) -> Vec<usize> {
    let around = occurrences(network.len(), &network.ties);
    let from = |starts: Vec<usize>| {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; network.len()]);
        let mut is_used = Vec::from_iter(network.ties.iter().map(|tie| tie.vars.len() > LOCAL));
        for start in starts {
            let mut next = order.len();
            order.extend((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
            while let Some(&var) = order.get(next) {
                next += 1;
                let ties =
                    around[var].iter().filter(|&&tie| !std::mem::replace(&mut is_used[tie], true));
                let vars = ties.flat_map(|&tie| &network.ties[tie].vars);
                order.extend(vars.filter(|&&var| !std::mem::replace(&mut is_seen[var], true)));
            }
        }
        order
    };
    from(from(declared(network)).into_iter().rev().collect())
}

/// Takes next the variable that opens the least and does most to close what is open.
fn greedy(network: &Network) -> Vec<usize> {
    let (ties, around) = (&network.ties, occurrences(network.len(), &network.ties));
    // What a tie with this many unread variables adds to the score of each.
    let part = |tie: &Link, unread: usize| {
        let bits = (4096.0 * tie.bits.min(network.sizes[tie.vars[0]] * 2.0)) as i64;
        if unread == tie.vars.len() { bits } else { -bits / unread.clamp(1, LOCAL) as i64 }
    };
    let mut unread = Vec::from_iter(ties.iter().map(|tie| tie.vars.len()));
    let score = |around: &Vec<usize>| around.iter().map(|&tie| part(&ties[tie], unread[tie])).sum();
    let mut scores: Vec<i64> = around.iter().map(score).collect();
    // Those that nothing has touched come last, and of equals the one that has waited longest.
    let mut heap =
        BinaryHeap::from_iter((0..network.len()).map(|var| Reverse((true, scores[var], 0, var))));
    let (mut order, mut is_read) = (Vec::new(), vec![false; network.len()]);
    while let Some(Reverse((_, score, _, var))) = heap.pop() {
        if score != scores[var] || std::mem::replace(&mut is_read[var], true) {
            continue;
        }
        order.push(var);
        for &tie in &around[var] {
            unread[tie] -= 1;
            let change = part(&ties[tie], unread[tie]) - part(&ties[tie], unread[tie] + 1);
            for &other in
                ties[tie].vars.iter().take_while(|_| change != 0).filter(|&&it| !is_read[it])
            {
                scores[other] += change;
                heap.push(Reverse((false, scores[other], order.len(), other)));
            }
        }
    }
    order
}

/// The reverse of elimination by least degree, which finds the splits in a graph like a tree.
fn by_degree(network: &Network) -> Vec<usize> {
    let local = || network.ties.iter().filter(|tie| tie.vars.len() <= LOCAL / 2);
    let mut near = vec![BTreeSet::new(); network.len()];
    let join = |near: &mut [BTreeSet<usize>], vars: &[usize]| {
        vars.iter().for_each(|&var| near[var].extend(vars.iter().filter(|&&other| other != var)))
    };
    local().for_each(|tie| join(&mut near, &tie.vars));
    let mut queue =
        BTreeSet::from_iter((0..network.len()).map(|var| (near[var].len(), Reverse(var))));
    let mut order = Vec::new();
    while let Some((degree, Reverse(var))) = queue.pop_first() {
        order.push(var);
        // What is left past this degree is one wide part, in any order.
        let others = Vec::from_iter(near[var].iter().copied().take_while(|_| degree <= LOCAL / 2));
        let others = Vec::from_iter(
            others.into_iter().filter(|&it| queue.remove(&(near[it].len(), Reverse(it)))),
        );
        join(&mut near, &others);
        for other in others {
            near[other].remove(&var);
            queue.insert((near[other].len(), Reverse(other)));
        }
    }
    order.reverse();
    Tree::new(&order, local()).order
}

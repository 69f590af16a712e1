//! Some orders in which to read the variables. Each suits another shape of model.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::network::{Link, Network, occurrences};
use super::tree::Tree;

/// A longer tie says little about which variables are near each other.
const LOCAL: usize = 32;

/// The cheapest come first.
pub(super) const ORDERS: [fn(&Network) -> Vec<usize>; 7] =
    [by_size, by_ties, declared, greedy, breadth_first, by_short_ties, by_degree];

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
    ties.sort_by_cached_key(|tie| tie.vars.len());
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
    for () in network.stop.until_due(std::iter::repeat(())) {
        let Some(Reverse((_, score, _, var))) = heap.pop() else { return order };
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
    declared(network)
}

/// The reverse of elimination by least degree, which finds the splits in a graph like a tree.
fn by_degree(network: &Network) -> Vec<usize> {
    let local = || network.ties.iter().filter(|tie| tie.vars.len() <= LOCAL / 2);
    let mut near = vec![BTreeSet::new(); network.len()];
    let join = |near: &mut [BTreeSet<usize>], vars: &[usize]| {
        vars.iter().for_each(|&var| near[var].extend(vars.iter().filter(|&&other| other != var)))
    };
    network.stop.until_due(local()).for_each(|tie| join(&mut near, &tie.vars));
    let mut queue =
        BTreeSet::from_iter((0..network.len()).map(|var| (near[var].len(), Reverse(var))));
    let mut order = Vec::new();
    for () in network.stop.until_due(std::iter::repeat(())) {
        let Some((degree, Reverse(var))) = queue.pop_first() else {
            order.reverse();
            return Tree::new(&order, local()).order;
        };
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
    declared(network)
}

//! The chessboard argument. Give the nodes of a graph two colours, so that as many edges as can be
//! join different ones. A loop then visits as many of each, but for the edges that it takes within a
//! colour. So no loop visits an odd number of a board's cells, and a path over them all must have the
//! right ends.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::solver::constraints::{Linear, Loop};
use crate::solver::engine::{Atom, Constraint, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::partition::Partition;
use crate::solver::tuning::Route;

/// The argument says nothing if more than one node in so many may or may not be visited, for all that
/// the model says, or if as many edges stay within a colour.
const RARITY: usize = 8;

pub(super) fn balance_loops(model: &mut Model) {
    let loops = model.constraints.iter().filter_map(|it| (&**it as &dyn Any).downcast_ref());
    let loops: Vec<Loop> = loops.cloned().collect();
    for one in model.stop.clone().until_due(&loops) {
        balance(model, &Vec::from_iter(one.edges()));
    }
}

fn balance(model: &mut Model, edges: &[([usize; 2], Var)]) -> Option<()> {
    if edges
        .iter()
        .any(|edge| model.domain(edge.1).bounds().is_none_or(|(min, max)| min < 0 || max > 1))
    {
        return None;
    }
    let count = edges.iter().flat_map(|edge| edge.0).max()? + 1;
    let mut edges = Vec::from_iter(edges.iter().filter(|edge| model.domain(edge.1).contains(1)));
    // An edge that is sure to be used, such as the one that closes a path, may stay within a colour.
    edges.sort_by_cached_key(|edge| !model.domain(edge.1).contains(0));
    // Each node has two members here, one for each of its colours.
    let (mut alike, mut at_nodes) = (Partition::new(2 * count), vec![Vec::new(); count]);
    for &&([a, b], used) in &edges {
        if !alike.are_joined(2 * a, 2 * b) {
            alike.join(2 * a, 2 * b + 1);
            alike.join(2 * a + 1, 2 * b);
        }
        at_nodes[a].push(used);
        at_nodes[b].push(used);
    }
    let signs = Vec::from_iter((0..count).map(|node| 1 - 2 * (alike.leader(2 * node) % 2) as i64));
    let within = edges.iter().filter(|([a, b], _)| signs[*a] == signs[*b]);
    let mut terms = Vec::from_iter(within.map(|&&([a, _], used)| (-signs[a], used)));
    let between = edges.iter().filter(|([a, b], _)| signs[*a] != signs[*b]);
    make_even(model, &Vec::from_iter(between.map(|edge| edge.1)));
    let visits = visits(model, &at_nodes);
    let unknown = Vec::from_iter((0..count).filter(|&node| visits[node].is_none()));
    if (unknown.len() + terms.len()).saturating_sub(1) * RARITY > count {
        return None;
    }
    model.tuning.take(Route::Colouring);
    terms.extend((0..count).filter_map(|node| Some((signs[node], visits[node]?))));
    for node in unknown {
        let visit = model.result(0..=1);
        let degree = at_nodes[node].iter().map(|&used| (1, used));
        model.post(Linear::new(degree.chain([(-2, visit)]), Relation::Equal, 0));
        terms.push((signs[node], visit));
    }
    model.post(Linear::new(terms, Relation::Equal, 0));
    Some(())
}

/// A loop changes colour an even number of times. That is worth saying if an equation has all those edges.
fn make_even(model: &mut Model, edges: &[Var]) {
    let open =
        Vec::from_iter(edges.iter().map(|x| x.index()).filter(|&var| model.domains[var].len() > 1));
    let has_all = |constraint: &Arc<dyn Constraint>| {
        let is_sum = (&**constraint as &dyn Any).is::<Linear>();
        let scope = if is_sum { constraint.scope() } else { Vec::new() };
        scope.len() >= open.len().max(1)
            && open.iter().all(|var| scope.binary_search_by_key(var, |x| x.index()).is_ok())
    };
    if model.constraints.iter().any(has_all) {
        model.tuning.take(Route::Colouring);
        let half = model.result(0..=edges.len() as i64 / 2);
        model.post(Linear::new(
            edges.iter().map(|&x| (1, x)).chain([(-2, half)]),
            Relation::Equal,
            0,
        ));
    }
}

/// For each node with these edges, a variable of the model that is 1 if it is visited, and 0 if not.
fn visits(model: &Model, at_nodes: &[Vec<Var>]) -> Vec<Option<Var>> {
    let is_open = |x: &Var| model.domains[x.index()].len() > 1;
    let mut by_edges = FxHashMap::<Vec<Atom>, usize>::default();
    let mut visits = vec![None; at_nodes.len()];
    for (node, edges) in at_nodes.iter().enumerate() {
        if edges.is_empty() || !edges.iter().all(is_open) {
            visits[node] = Some(Var::constant((!edges.is_empty()).into()));
        } else {
            by_edges.insert(sorted(edges.iter().map(|used| used.at_least(1))), node);
        }
    }
    let is_edge: FxHashSet<Atom> = by_edges.keys().flatten().copied().collect();
    let (mut implications, mut claims) = (FxHashSet::default(), Vec::new());
    let is_false =
        |atom: &Atom| model.domains[atom.index()].intersection(&atom.values()).is_empty();
    for constraint in model.stop.until_due(&model.constraints) {
        match constraint.structure() {
            Structure::Clause(atoms) => {
                if let [a, b] = *atoms {
                    implications.extend([[!a, b], [!b, a]]);
                }
                let (own, mut others): (Vec<Atom>, Vec<Atom>) =
                    atoms.iter().partition(|it| is_edge.contains(it));
                if let Some(&node) = by_edges.get(&sorted(own.into_iter())) {
                    others.retain(|atom| !is_false(atom));
                    match others[..] {
                        [] => visits[node] = Some(Var::constant(1)),
                        [unvisited] => claims.push((node, !unvisited)),
                        _ => {}
                    }
                }
            }
            Structure::Linear(mut terms, Relation::Equal, 2)
                if terms.iter().all(|term| term.0 == 1) =>
            {
                terms.retain(|term| !is_false(&term.1.differs(0)));
                if let Some(&node) =
                    by_edges.get(&sorted(terms.iter().map(|term| term.1.at_least(1))))
                {
                    visits[node] = Some(Var::constant(1));
                }
            }
            _ => {}
        }
    }
    for (node, visited) in claims {
        let is_exact =
            at_nodes[node].iter().all(|used| implications.contains(&[used.at_least(1), visited]));
        let flag = visited.var();
        if is_exact
            && model.bounds(flag.index()) == (0, 1)
            && visited.admits(0) != visited.admits(1)
        {
            visits[node].get_or_insert(if visited.admits(1) { flag } else { -flag + 1 });
        }
    }
    visits
}

fn sorted(atoms: impl Iterator<Item = Atom>) -> Vec<Atom> {
    let mut atoms = Vec::from_iter(atoms);
    atoms.sort_unstable();
    atoms
}

//! If the true nodes of a graph in the plane are connected, and so are the false ones, they cannot
//! cross. So the truth changes at most twice on the way round any face: no four cells form a
//! chessboard, and the border of the board has one stretch of each.

use std::any::Any;

use super::faces::{faces, ring};
use crate::solver::constraints::{Clause, Connected, Linear};
use crate::solver::engine::{Atom, Relation};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// With more regions, looking at each pair would take too long.
const MAX_REGIONS: usize = 8;

pub(super) fn forbid(model: &mut Model) {
    let regions = model.constraints.iter().filter_map(|it| (&**it as &dyn Any).downcast_ref());
    let regions: Vec<Connected> = regions.take(MAX_REGIONS).cloned().collect();
    for (at, first) in regions.iter().enumerate() {
        let is_opposite = |second: &Connected| {
            let mut pairs = first.nodes().iter().zip(second.nodes());
            first.nodes().len() == second.nodes().len()
                && first.edges() == second.edges()
                && pairs.all(|(&a, &b)| are_opposite(model, a, b))
        };
        if regions[..at].iter().any(is_opposite) {
            for face in faces(first.nodes().len(), first.edges()).unwrap_or_default() {
                model.tuning.take(Route::Crossings);
                change_twice_at_most(model, &face, first.nodes());
            }
        }
    }
}

fn are_opposite(model: &Model, a: Atom, b: Atom) -> bool {
    let values = |atom: Atom| model.domains[atom.index()].intersection(&atom.values());
    let is_false = |atom: Atom| values(atom).is_empty();
    a == !b || (is_false(a) && is_false(!b)) || (is_false(!a) && is_false(b))
}

fn change_twice_at_most(model: &mut Model, face: &[usize], nodes: &[Atom]) {
    match face.iter().map(|&node| nodes[node]).collect::<Vec<_>>()[..] {
        [_, _, _] => {}
        [a, b, c, d] => {
            model.post(Clause::new([a, !b, c, !d]));
            model.post(Clause::new([!a, b, !c, d]));
        }
        _ => {
            // It becomes true as often as it becomes false.
            let mut rises = Vec::new();
            for [before, after] in ring(face).map(|pair| pair.map(|node| nodes[node])) {
                let rise = model.result(0..=1);
                model.post(Clause::new([before, !after, rise.at_least(1)]));
                model.post(Clause::new([!before, rise.at_most(0)]));
                model.post(Clause::new([after, rise.at_most(0)]));
                rises.push((1, rise));
            }
            model.post(Linear::new(rises, Relation::AtMost, 1));
        }
    }
}

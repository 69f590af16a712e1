//! Guesses which helpers follow from other variables, so that each is read as soon as it does. A
//! wrong guess costs time, and changes no count.

use super::network::Network;
use crate::solver::engine::{Atom, Relation, Structure};

pub(super) struct Definitions {
    /// For each variable, its rules, and which way each would push it: down, up or both.
    pushes: Vec<Vec<(usize, u8)>>,
    /// The variables that wait to be defined: those helpers that the rest are seen to define.
    waits: Vec<bool>,
}

const BOTH_WAYS: u8 = 3;

impl Definitions {
    pub fn new(network: &Network) -> Definitions {
        let mut pushes = vec![Vec::new(); network.len()];
        for (at, (constraint, rule)) in network.constraints.iter().zip(&network.rules).enumerate() {
            let way = |atom: Atom| (atom.var(), if atom.admits(0) { 1 } else { 2 });
            let ways = match constraint.structure() {
                Structure::Clause(atoms) => atoms.iter().map(|&atom| way(atom)).collect(),
                Structure::LinearIf(atom, ..) => vec![way(!atom)],
                Structure::Linear(terms, Relation::Equal, _) => {
                    terms.iter().map(|term| (term.1, BOTH_WAYS)).collect()
                }
                Structure::Linear(..)
                | Structure::AllDifferent(_)
                | Structure::Member(..)
                | Structure::Schedule(..)
                | Structure::Pieces(..) => Vec::new(),
                // An operation's result comes last.
                _ => Vec::from_iter(constraint.scope().pop().map(|x| (x, BOTH_WAYS))),
            };
            rule.vars.iter().for_each(|&var| pushes[var].push((at, 0)));
            for (var, way) in
                ways.into_iter().filter_map(|(x, way)| Some((network.number(x)?, way)))
            {
                pushes[var].last_mut().into_iter().for_each(|push| push.1 |= way);
            }
        }
        let mut definitions = Definitions { pushes, waits: vec![false; network.len()] };
        let mut order = Vec::from_iter(0..network.len());
        order.sort_by_cached_key(|&var| !network.is_visible[var]);
        let sizes = definitions.complete(order, network).1;
        let waits = |var: usize| sizes[var] == 0.0 && !network.is_visible[var];
        definitions.waits = (0..network.len()).map(waits).collect();
        definitions
    }

    /// The order with each defined helper in its place, and the sizes with 0 for each variable that
    /// is defined by its turn.
    pub fn complete(&self, mut order: Vec<usize>, network: &Network) -> (Vec<usize>, Vec<f64>) {
        order.sort_by_cached_key(|&var| self.waits[var]);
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

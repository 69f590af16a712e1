//! Chooses the order in which to read the variables: the narrowest of a few candidates.

use super::automaton::tabulation_size;
use super::definitions::Definitions;
use super::network::{Link, Network};
use super::orders::ORDERS;
use super::rewriting::{drop_quotients, with_binary_digits};
use super::tree::Tree;
use crate::solver::model::Model;
use crate::solver::tuning::Route;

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
    /// The work of making its program, and of running that. The second is often far too much, and
    /// seldom too little.
    pub building_work: u64,
    pub work: f64,
}

/// The work of reading a variable, if the true widths are this power of those that were guessed.
pub(super) fn work([states, calls, moves]: [f64; 3], power: f64) -> f64 {
    MOVE * (power * (states + calls) + moves).min(900.0).exp2()
}

impl StatePlan {
    /// For a count alone, whose variables need not be the model's own.
    pub fn to_count(model: Model) -> StatePlan {
        let plain = StatePlan::new(model);
        let split = (plain.work > plain.model.tuning.dividing_work)
            .then(|| with_binary_digits(&plain.model));
        let Some(split) = split.flatten().map(StatePlan::new) else { return plain };
        let spent = plain.spent + split.spent;
        if plain.work < plain.model.tuning.dividing_gain * split.work {
            return StatePlan { spent, ..plain };
        }
        split.model.tuning.take(Route::BinaryDigits);
        StatePlan { spent, ..split }
    }

    pub fn new(mut model: Model) -> StatePlan {
        drop_quotients(&mut model);
        let network = Network::new(&model);
        let definitions = Definitions::new(&network);
        let size: usize = network.rules.iter().chain(&network.ties).map(|it| it.vars.len()).sum();
        let (price, mut best) = (40 * (size + network.len()) as u64, None::<(f64, Tree, Vec<_>)>);
        let mut spent = price;
        for candidate in ORDERS {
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
        let (work, tree, widths) = best.expect("every cost is finite");
        let size = |rule: &Link| {
            let moves = tabulation_size(rule, &network, model.tuning).unwrap_or(0.0);
            200 + 50 * rule.vars.len() as u64 + 8 * moves as u64
        };
        let building_work = network.rules.iter().map(size).sum();
        StatePlan { model, network, tree, widths, spent, building_work, work }
    }
}

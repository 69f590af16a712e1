//! The items that bear on bounds, kept even once the search is over.

use crate::formats::flatzinc::draft::{Draft, Item};
use crate::solver::engine::Var;

pub(super) struct Facts {
    /// Every atom in them is about a variable within `0..=1`.
    pub list: Vec<Item>,
    /// For each variable but the constant, the places of its items, once for each mention.
    pub uses: Vec<Vec<usize>>,
}

impl Facts {
    /// The items that mention a wanted variable.
    pub fn new(draft: &Draft, is_wanted: impl Fn(Var) -> bool) -> Facts {
        let mut facts = Facts { list: Vec::new(), uses: vec![Vec::new(); draft.domains.len()] };
        for (item, vars) in draft.items.iter().map(|item| (item, item.vars())) {
            if vars.iter().any(|&x| is_wanted(x)) {
                for x in vars.iter().filter(|x| x.index() != 0) {
                    facts.uses[x.index()].push(facts.list.len());
                }
                facts.list.push(item.clone());
            }
        }
        facts
    }
}

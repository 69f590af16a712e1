//! Which open variables each constraint joins, and how much must be remembered between them.

use std::sync::Arc;

use crate::report::Stop;
use crate::solver::engine::{Atom, Constraint, Reading, Structure, Var};
use crate::solver::model::Model;

/// Some variables, and the bits of state that they cost while only some of them have been read.
pub(super) struct Link {
    pub vars: Vec<usize>,
    pub bits: f64,
}

/// The open variables are numbered from 0.
pub(super) struct Network {
    /// Each variable's index in the model, and the logarithm of its number of values.
    pub names: Vec<usize>,
    pub sizes: Vec<f64>,
    pub is_visible: Vec<bool>,
    /// The constraints that are not plainly satisfied, and a link for each.
    pub constraints: Vec<Arc<dyn Constraint>>,
    pub rules: Vec<Link>,
    /// For each variable, whether it is a helper that only one place of one constraint has.
    pub is_private: Vec<bool>,
    /// The constraints' ties.
    pub ties: Vec<Link>,
    /// Once it has come, the network and all that is made from it are left incomplete.
    pub stop: Stop,
}

/// For each variable, the links that it is in.
pub(super) fn occurrences(count: usize, links: &[Link]) -> Vec<Vec<usize>> {
    let mut occurrences = vec![Vec::new(); count];
    for (at, link) in links.iter().enumerate() {
        link.vars.iter().for_each(|&var| occurrences[var].push(at));
    }
    occurrences
}

impl Network {
    pub fn new(model: &Model) -> Network {
        let is_open = |name: &usize| model.domains[*name].len() > 1;
        let names = Vec::from_iter((0..model.domains.len()).filter(is_open));
        let uses = model.uses(|_| true);
        let mut network = Network {
            is_private: names
                .iter()
                .map(|&name| uses[name] == 1 && !model.is_visible[name])
                .collect(),
            sizes: names.iter().map(|&name| (model.domains[name].len() as f64).log2()).collect(),
            is_visible: names.iter().map(|&name| model.is_visible[name]).collect(),
            names,
            constraints: Vec::new(),
            rules: Vec::new(),
            ties: Vec::new(),
            stop: model.stop.clone(),
        };
        let is_true = |atom: Atom| {
            let domain = &model.domains[atom.index()];
            domain.len() == 1 && domain.iter().all(|value| atom.admits(value))
        };
        for constraint in model.stop.until_due(&model.constraints) {
            match constraint.structure() {
                Structure::Clause(atoms) if atoms.iter().any(|&atom| is_true(atom)) => {}
                Structure::LinearIf(atom, ..) if is_true(!atom) => {}
                _ => network.add(constraint, model),
            }
        }
        network
    }

    fn add(&mut self, constraint: &Arc<dyn Constraint>, model: &Model) {
        let scope = constraint.scope();
        let numbers = Vec::from_iter(scope.iter().map(|&x| self.number(x)));
        let link = |places: &[usize], bits: f64| {
            let mut vars = Vec::from_iter(places.iter().filter_map(|&place| *numbers.get(place)?));
            vars.sort_unstable();
            vars.dedup();
            Link { vars, bits }
        };
        let ties = constraint.ties(&Reading::new(&scope, |x| model.domain(x), |var| var));
        let mut ties = Vec::from_iter(ties.iter().map(|tie| link(&tie.places, tie.bits)));
        ties.retain(|tie| tie.vars.len() > 1 && tie.bits > 0.0);
        let bits = ties.iter().map(|tie| tie.bits).sum();
        self.rules.push(link(&Vec::from_iter(0..scope.len()), bits));
        self.constraints.push(constraint.clone());
        self.ties.extend(ties);
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// `None` if the variable is fixed.
    pub fn number(&self, x: Var) -> Option<usize> {
        self.names.binary_search(&x.index()).ok()
    }
}

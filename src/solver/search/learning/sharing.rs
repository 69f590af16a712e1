//! What a learning search tells the other workers, and hears from them: its bounds at the root, and
//! its clauses of low LBD, as in ManySAT (Hamadi, Jabbour and Sais, 2009).

use crate::solver::engine::{Atom, Engine, Nogood, Space, Var};
use crate::solver::search::worker::Lemma;
use crate::solver::tuning::{Route, Tuning};

pub(super) struct Sharing {
    /// Every learning search on this model has these variables. Any later ones are its own.
    common_vars: usize,
    /// The bounds of the cost are shared with the best solution, and not as facts.
    cost: Option<Var>,
    /// The bounds at the root that the others know. Empty until someone has asked for news, and
    /// until then none is kept.
    known_bounds: Vec<(i64, i64)>,
    outbox: Vec<Lemma>,
    /// These wait until the search is next at the root.
    pub inbox: Vec<Lemma>,
    tuning: &'static Tuning,
}

impl Sharing {
    pub fn new(engine: &Engine, cost: Option<Var>, tuning: &'static Tuning) -> Sharing {
        Sharing {
            common_vars: engine.var_count(),
            cost,
            known_bounds: Vec::new(),
            outbox: Vec::new(),
            inbox: Vec::new(),
            tuning,
        }
    }

    /// Keeps the clause of a nogood for the others, if it is likely to be of use to them.
    pub fn offer(&mut self, nogood: &Nogood) {
        let is_heard = !self.known_bounds.is_empty();
        let is_common = |atom: Atom| atom.index() < self.common_vars;
        // Each worker is judged by its own bound on the cost.
        let is_bound = nogood.lbd == 1
            && self.cost.is_some_and(|cost| cost.index() == nogood.consequence().index());
        if is_heard
            && !is_bound
            && nogood.lbd <= self.tuning.shared_lbd
            && nogood.clause().all(is_common)
        {
            self.outbox.push(Lemma { atoms: nogood.clause().collect(), lbd: nogood.lbd });
        }
    }

    /// At a fixpoint of the root: notes the bounds that have moved.
    pub fn note_root(&mut self, engine: &mut Engine) {
        engine.spend(self.known_bounds.len() / 4);
        for (var, known) in self.known_bounds.iter_mut().enumerate() {
            let x = Var::new(var);
            let (min, max) = engine.bounds(x);
            let (known_min, known_max) = std::mem::replace(known, (min, max));
            if self.cost.is_some_and(|cost| cost.index() == var) {
                continue;
            }
            if min > known_min {
                self.outbox.push(Lemma { atoms: [x.at_least(min)].into(), lbd: 1 });
            }
            if max < known_max {
                self.outbox.push(Lemma { atoms: [x.at_most(max)].into(), lbd: 1 });
            }
        }
    }

    pub fn export(&mut self, engine: &Engine) -> Vec<Lemma> {
        if self.known_bounds.is_empty() {
            let vars = (0..self.common_vars).map(Var::new);
            self.known_bounds = vars.map(|x| engine.root_bounds(x)).collect();
        }
        std::mem::take(&mut self.outbox)
    }

    /// At the root: gives the engine all that has come in.
    pub fn deliver(&mut self, engine: &mut Engine) {
        for Lemma { atoms, lbd } in self.inbox.drain(..) {
            if lbd > 0 {
                self.tuning.take(if atoms.len() == 1 {
                    Route::SharedFact
                } else {
                    Route::SharedClause
                });
            }
            engine.spend(20 + 10 * atoms.len());
            engine.add_clause(atoms.iter().copied(), lbd);
        }
    }
}

//! Asks one learning search, again and again, whether some of a list of atoms can all hold. Where
//! they cannot, it says which of them are to blame.

use crate::report::Error;
use crate::solver::engine::Atom;
use crate::solver::model::Model;
use crate::solver::presolve::presolve;
use crate::solver::search::{ClauseLearning, Goal, Method, Options, Plan, Step};

pub(crate) enum Answer {
    Solution,
    /// The places of some of the atoms that cannot all hold, in order.
    Core(Vec<usize>),
    Undecided,
}

pub(crate) struct Refuter {
    model: Model,
    search: ClauseLearning,
    selectors: Vec<Atom>,
}

impl Refuter {
    /// A selector that is false must demand nothing. `None` if there is no solution even so.
    pub fn new(model: Model, selectors: Vec<Atom>, options: &Options) -> Option<Refuter> {
        let model = presolve(Model { stop: options.stop.clone(), ..model }).ok()?;
        let search = ClauseLearning::new(&model, Plan::new(&model, options, Goal::One));
        Some(Refuter { model, search, selectors })
    }

    /// Tries the selectors at these places, which are in order, for about this many turns.
    pub fn ask(&mut self, places: &[usize], turns: u64) -> Result<Answer, Error> {
        let others = (0..self.selectors.len()).filter(|at| places.binary_search(at).is_err());
        let mut atoms = Vec::from_iter(others.map(|at| !self.selectors[at]));
        let skipped = atoms.len();
        atoms.extend(places.iter().map(|&at| self.selectors[at]));
        self.search.assume(&atoms);
        for _ in 0..turns + atoms.len() as u64 / 100 {
            self.model.stop.check()?;
            let step = self.search.run(self.search.work() + self.model.tuning.turn);
            self.model.check_outsiders()?;
            match step {
                Step::Solution => return Ok(Answer::Solution),
                Step::Exhausted => {
                    let core = self.search.core().into_iter().rev();
                    return Ok(Answer::Core(
                        core.filter_map(|at| Some(places[at.checked_sub(skipped)?])).collect(),
                    ));
                }
                Step::Paused => {}
            }
        }
        Ok(Answer::Undecided)
    }
}

//! Asks one learning search, again and again, whether some atoms can all hold. Where they cannot,
//! it says which of them are to blame. What it learns from one question serves the next.

use std::sync::Arc;

use crate::report::Error;
use crate::solver::constraints::Clause;
use crate::solver::engine::{Assignment, Atom};
use crate::solver::model::Model;
use crate::solver::presolve::{Wanted, presolve};
use crate::solver::search::{ClauseLearning, Goal, Options, Order, Plan, Step, Worker};

pub(crate) enum Answer {
    Solution,
    /// The places of some of the atoms that cannot all hold, in order.
    Core(Vec<usize>),
    Undecided,
}

pub(crate) struct Refuter {
    model: Model,
    search: ClauseLearning,
    /// The atom that `other_than` last gave.
    is_other: Atom,
}

impl Refuter {
    /// It ignores any objective. `None` if the model plainly has no solution.
    pub fn new(model: Model, options: &Options) -> Option<Refuter> {
        let model =
            presolve(Model { stop: options.stop.clone(), objective: None, ..model }, Wanted::Few)
                .ok()?;
        let options = Options { order: Order::Free, ..options.clone() };
        let search = ClauseLearning::new(&model, Plan::new(&model, &options, Goal::One));
        Some(Refuter { model, search, is_other: Atom::FALSE })
    }

    /// The same for a model that is known to have a solution.
    pub fn of_solvable(model: Model, options: &Options) -> Result<Refuter, Error> {
        let refuter = Refuter::new(model, options);
        options.stop.check().and(refuter.ok_or(Error::broken("presolve")))
    }

    /// Tries for about this many turns. It is quickest if the first atoms are as they were last time.
    pub fn ask(&mut self, atoms: &[Atom], turns: u64) -> Result<Answer, Error> {
        self.search.assume(atoms);
        for _ in 0..turns.saturating_add(atoms.len() as u64 / 100) {
            self.model.stop.check()?;
            let step = self.search.run(self.search.work() + self.model.tuning.turn);
            self.model.check_outsiders()?;
            match step {
                Step::Solution => return Ok(Answer::Solution),
                Step::Exhausted => {
                    return Ok(Answer::Core(self.search.core().into_iter().rev().collect()));
                }
                Step::Paused | Step::GaveUp => {}
            }
        }
        Ok(Answer::Undecided)
    }

    /// A core, however long it takes, or `None` if the atoms can all hold.
    pub fn core(&mut self, atoms: &[Atom]) -> Result<Option<Vec<usize>>, Error> {
        Ok(if let Answer::Core(core) = self.ask(atoms, u64::MAX)? { Some(core) } else { None })
    }

    /// The one that the last answer was about.
    pub fn solution(&mut self) -> Result<Assignment, Error> {
        let values = self.search.solution();
        self.model.verify(&values).map(|()| values)
    }

    /// Tries these values of the first variables before any others.
    pub fn prefer(&mut self, values: &[i64]) {
        self.search.prefer(values, false);
    }

    /// An atom that rules one solution out. The one that it gave before is false from now on.
    pub fn other_than(&mut self, solution: &Assignment) -> Atom {
        self.search.assert_fact(!self.is_other);
        self.is_other = self.search.add_var(0, 1).at_least(1);
        let differences = self.model.visible().map(|x| x.differs(solution.value(x)));
        self.search.post(Arc::new(Clause::new(differences.chain([!self.is_other]))));
        self.is_other
    }
}

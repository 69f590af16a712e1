//! Propagates under a stack of suppositions, and says what each consequence rests on. It neither
//! searches nor learns, so it sees only what follows by a plain chain of reasons.

use std::sync::Arc;

use crate::report::{Error, Stop};
use crate::solver::constraints::{Clause, Conditional};
use crate::solver::engine::{Atom, Constraint, Engine, Propagation, Space};
use crate::solver::model::Model;

/// Why something is so.
#[derive(Clone, Default)]
pub(crate) struct Argument {
    /// The places of the selectors that it needs, in order.
    pub rules: Vec<usize>,
    /// The known atoms that it needs.
    pub premises: Vec<Atom>,
    /// How many other visible variables get their values on the way.
    pub chain: usize,
}

pub(crate) struct Prober {
    model: Model,
    engine: Engine,
    /// They are consecutive.
    selectors: Vec<Atom>,
    /// The levels up to here hold what is known, and the rest what is supposed.
    known: usize,
    /// The last atom, if it was already false. The engine has no record of it.
    refused: Option<Atom>,
}

impl Prober {
    /// With no selector true, the model must allow any values of its visible variables.
    pub fn new(model: &Model, selectors: Vec<Atom>, stop: &Stop) -> Result<Prober, Error> {
        let model = model.narrowed(&[]).ok_or(Error::broken("a domain"))?;
        let model = Model { stop: stop.clone(), ..model };
        let mut prober =
            Prober { engine: model.engine(true), model, selectors, known: 0, refused: None };
        prober.engine.keep_awake();
        prober.know(0, &[]).map(|()| prober)
    }

    /// Adds atoms to one level of what is known, and drops all that is above that.
    pub fn know(&mut self, level: usize, atoms: &[Atom]) -> Result<(), Error> {
        self.engine.backtrack(level);
        (self.engine.level()..level).for_each(|_| self.engine.push_level());
        self.known = level;
        let mut outcome = self.take(atoms)?;
        while outcome == Propagation::Paused {
            outcome = self.take(&[])?;
        }
        if outcome == Propagation::Fixpoint { Ok(()) } else { Err(Error::broken("what is known")) }
    }

    /// Adds a constraint that follows from some rules and atoms. All that was known is dropped.
    pub fn add_consequence(
        &mut self,
        rules: &[usize],
        atoms: &[Atom],
        constraint: Arc<dyn Constraint>,
    ) {
        self.engine.backtrack(0);
        let applies = self.engine.add_var(0, 1).at_least(1);
        let needs = rules.iter().map(|&rule| self.selectors[rule]).chain(atoms.iter().copied());
        let trigger = Clause::new(needs.map(|atom| !atom).chain([applies]));
        let both: [Arc<dyn Constraint>; 2] =
            [Arc::new(trigger), Arc::new(Conditional(applies, constraint))];
        self.engine.post(&both);
        self.engine.keep_awake();
    }

    fn take(&mut self, atoms: &[Atom]) -> Result<Propagation, Error> {
        self.model.stop.check()?;
        self.refused = atoms.iter().copied().find(|&atom| self.engine.assume(atom).is_err());
        let outcome = match self.refused {
            None => self.engine.propagate(self.engine.work() + self.model.tuning.narrowing_work),
            Some(_) => Propagation::Conflict,
        };
        self.model.check_outsiders().map(|()| outcome)
    }

    /// Keeps the first `kept` suppositions, which must have come to a fixpoint, and adds one.
    pub fn suppose(&mut self, kept: usize, atoms: &[Atom]) -> Result<Propagation, Error> {
        self.engine.backtrack(self.known + kept);
        self.engine.push_level();
        self.take(atoms)
    }

    /// The same, for the selectors at these places.
    pub fn apply(&mut self, kept: usize, rules: &[usize]) -> Result<Propagation, Error> {
        self.suppose(kept, &Vec::from_iter(rules.iter().map(|&rule| self.selectors[rule])))
    }

    /// What the last supposition has shown of the visible variables.
    pub fn news(&self) -> Vec<Atom> {
        let is_visible = |atom: &Atom| self.model.is_visible.get(atom.index()) == Some(&true);
        self.engine.news().filter(is_visible).collect()
    }

    /// The argument that `var` keeps to an atom: one that is true, or else whose opposite has led to
    /// the last conflict. `None` if its chain would be longer than `longest`.
    pub fn argue(&mut self, var: usize, atom: Option<Atom>, longest: usize) -> Option<Argument> {
        let (mut argument, mut passed) = (Argument::default(), Vec::new());
        let first = self.selectors.first().map_or(0, |selector| selector.index());
        let rule_of =
            |atom: Atom| atom.index().checked_sub(first).filter(|&it| it < self.selectors.len());
        argument.rules.extend(self.refused.and_then(rule_of));
        self.engine.ancestors(atom.or(self.refused.map(|it| !it)), |domains, it| {
            let index = it.atom.index();
            if self.model.is_visible.get(index) != Some(&true) {
                argument.rules.extend(rule_of(it.atom).filter(|_| it.is_decision));
            } else if it.level <= self.known {
                argument.premises.push(it.atom);
                return false;
            } else if index != var && domains.is_fixed(it.atom.var()) && !passed.contains(&index) {
                passed.push(index);
            }
            passed.len() <= longest
        });
        argument.rules.sort_unstable();
        argument.premises.sort_unstable();
        (passed.len() <= longest).then_some(Argument { chain: passed.len(), ..argument })
    }
}

//! The deductions that take several rules: suppose a value, and find a contradiction.

use super::derivation::{Deduction, Derivation, MAX_NARROW, Means};
use super::rules::ruled_out;
use crate::report::Error;
use crate::solver::engine::{Atom, Propagation, Var};
use crate::solver::run::Argument;

/// A chain of this many values weighs as much as a rule.
const CHAIN_PER_RULE: usize = 3;
/// How many of the shortest arguments are made shorter, and how many values are put to a search.
const MAX_TRIED: usize = 12;
const PAIR: Means = Means::Trial(2);

impl Derivation<'_> {
    /// The easiest that there are, when no value can be seen. There are none if that is not allowed.
    pub fn harder(&mut self) -> Result<Vec<Deduction>, Error> {
        self.add_sums(self.rules.arithmetic.tight_sums(&self.candidates))?;
        let mut found = self.by_sums(1..=2, Means::Sight)?;
        if found.is_empty() && self.hardest_allowed >= Means::Marks {
            found = self.by_marks()?;
            found.extend(self.by_sums(1..=2, Means::Marks)?);
        }
        if found.is_empty() && self.hardest_allowed >= Means::Sums {
            found = self.by_sums(3..=usize::MAX, Means::Sums)?;
        }
        if found.is_empty() && self.hardest_allowed >= PAIR {
            found = self.by_trial()?;
        }
        if found.is_empty() && self.hardest_allowed == Means::Search {
            found.extend(self.by_search()?);
        }
        found.retain(|deduction| deduction.means <= self.hardest_allowed);
        Ok(found)
    }

    /// What might be supposed of a variable, against the solution.
    fn rivals(&self, var: usize) -> Vec<Atom> {
        let (x, set, value) = (Var::new(var), &self.candidates[var], self.solution.plain[var]);
        if set.len() <= MAX_NARROW {
            let others =
                set.iter().filter(|&it| it != value && set.len() > 2).map(|it| x.equals(it));
            let is_open = set.len() > 1;
            return is_open.then(|| x.differs(value)).into_iter().chain(others).collect();
        }
        let sides = [x.at_least(value), x.at_most(value)].into_iter();
        sides.filter(|&side| !ruled_out(set, side).is_empty()).map(|side| !side).collect()
    }

    /// Whether the rules in force refute an atom.
    fn refute(&mut self, supposed: Atom) -> Result<Option<Deduction>, Error> {
        let has_failed = self.prober.suppose(1, &[supposed])? == Propagation::Conflict;
        Ok(has_failed.then(|| self.last_refutation(supposed)).flatten())
    }

    fn last_refutation(&mut self, supposed: Atom) -> Option<Deduction> {
        let argument = self.prober.argue(supposed.index(), None, usize::MAX)?;
        let kinds = self.rules.kinds_of(&argument.rules).len();
        let weight = kinds.max(argument.chain.div_ceil(CHAIN_PER_RULE));
        Some(Deduction { fact: !supposed, argument, means: Means::Trial(weight.max(2)) })
    }

    fn by_trial(&mut self) -> Result<Vec<Deduction>, Error> {
        let (rules, mut found) = (self.rules, Vec::new());
        if self.prober.apply(0, &rules.all)? != Propagation::Fixpoint {
            return Ok(found);
        }
        for x in rules.visible() {
            for supposed in self.rivals(x.index()) {
                found.extend(self.refute(supposed)?);
            }
        }
        if found.iter().all(|deduction| deduction.means > PAIR) {
            self.try_pairs(&mut found)?;
        }
        found.sort_by_cached_key(|deduction| deduction.means);
        if found.first().is_some_and(|deduction| deduction.means > PAIR) {
            found.iter_mut().take(MAX_TRIED).try_for_each(|deduction| self.shorten(deduction))?;
            found.sort_by_cached_key(|deduction| deduction.means);
        }
        let easiest = found.first().map(|deduction| deduction.means);
        found.retain(|deduction| Some(deduction.means) == easiest);
        Ok(found)
    }

    /// A chain through all the rules may go a long way round. So this tries each rule about the
    /// variable, together with each that it passes something on to.
    fn try_pairs(&mut self, found: &mut [Deduction]) -> Result<(), Error> {
        let rules = self.rules;
        let size = |rule: usize| (rules.scopes[rule].len(), rule);
        let has = |rule: usize, var: usize| rules.scopes[rule].binary_search(&var).is_ok();
        for &first in &rules.all {
            let mut own = found.iter_mut().filter(|it| has(first, it.fact.index())).peekable();
            if own.peek().is_none() || self.prober.apply(0, &[first])? != Propagation::Fixpoint {
                continue;
            }
            for deduction in own.filter(|deduction| deduction.means > PAIR) {
                let (supposed, var) = (!deduction.fact, deduction.fact.index());
                let mut outcome = self.prober.suppose(1, &[supposed])?;
                let news =
                    self.prober.news().into_iter().filter(|_| outcome == Propagation::Fixpoint);
                let mut seconds =
                    Vec::from_iter(news.flat_map(|it| &rules.about[it.index()]).copied());
                seconds.sort_unstable();
                seconds.dedup();
                // If both are about the variable, the larger comes first.
                for second in
                    seconds.into_iter().filter(|&it| !has(it, var) || size(it) < size(first))
                {
                    outcome = self.prober.apply(2, &[second])?;
                    if outcome == Propagation::Conflict {
                        break;
                    }
                }
                let other =
                    (outcome == Propagation::Conflict).then(|| self.last_refutation(supposed));
                if let Some(other) = other.flatten().filter(|other| other.means < deduction.means) {
                    *deduction = other;
                }
            }
        }
        Ok(())
    }

    /// Drops each rule that the chain can do without.
    fn shorten(&mut self, deduction: &mut Deduction) -> Result<(), Error> {
        for dropped in deduction.argument.rules.clone().into_iter().rev() {
            let rules = &deduction.argument.rules;
            let rest = Vec::from_iter(rules.iter().copied().filter(|&rule| rule != dropped));
            if rest.len() < rules.len()
                && self.prober.apply(0, &rest)? == Propagation::Fixpoint
                && let Some(shorter) = self.refute(!deduction.fact)?
                && shorter.means <= deduction.means
            {
                *deduction = shorter;
            }
        }
        Ok(())
    }

    /// Of some values of the variables with the fewest left, the one whose refutation needs least.
    fn by_search(&mut self) -> Result<Option<Deduction>, Error> {
        let mut vars = Vec::from_iter(self.wanted.iter().copied());
        vars.sort_by_cached_key(|&var| self.candidates[var].len());
        let rivals =
            Vec::from_iter(vars.into_iter().flat_map(|var| self.rivals(var)).take(MAX_TRIED));
        let (known, rules) = ([&self.written[..], &self.marks].concat(), self.rules);
        let mut found = Vec::new();
        for supposed in rivals {
            let argument = self.prove(&known, &rules.all, !supposed)?;
            found.push((argument.ok_or(Error::broken("a forced value"))?, !supposed));
        }
        let least = found.into_iter().min_by_key(|it| (it.0.rules.len(), it.0.premises.len()));
        Ok(least.map(|(argument, fact)| Deduction { fact, argument, means: Means::Search }))
    }

    /// Decides by search whether a fact follows from some atoms and rules, and if so from which.
    pub fn prove(
        &mut self,
        known: &[Atom],
        rules: &[usize],
        fact: Atom,
    ) -> Result<Option<Argument>, Error> {
        let selectors = rules.iter().map(|&rule| self.rules.selectors[rule]);
        let atoms = Vec::from_iter(known.iter().copied().chain(selectors).chain([!fact]));
        let Some(core) = self.refuter()?.core(&atoms)? else { return Ok(None) };
        let premises = core.iter().filter_map(|&at| known.get(at).copied()).collect();
        let rules = core.iter().filter_map(|&at| rules.get(at.checked_sub(known.len())?).copied());
        Ok(Some(Argument { rules: rules.collect(), premises, chain: 0 }))
    }
}

//! Retells a contradiction as a chain: what follows from the supposition by each rule in turn, until
//! one breaks.

use super::derivation::{Derivation, MARKED, WRITTEN};
use super::rules::ruled_out;
use crate::report::Error;
use crate::solver::engine::{Atom, Propagation};
use crate::solver::run::Argument;

/// Bounds may creep for ever, so a chain is given up after so many passes through its rules.
const MAX_PASSES: usize = 100;

/// One rule or one sum, and what it shows. The last link shows nothing, for it breaks.
pub(super) struct Link {
    pub argument: Argument,
    pub facts: Vec<Atom>,
}

impl Derivation<'_> {
    /// Empty if these rules do not refute the atom one at a time.
    pub fn chain(&mut self, argument: &Argument, supposed: Atom) -> Result<Vec<Link>, Error> {
        self.prober.know(0, &[])?;
        self.prober.know(WRITTEN, &argument.premises)?;
        let links = self.follow(&argument.rules, supposed);
        self.prober.know(0, &[])?;
        self.prober.know(WRITTEN, &self.written)?;
        Ok(self.needed(links?))
    }

    fn follow(&mut self, rules: &[usize], supposed: Atom) -> Result<Vec<Link>, Error> {
        let mut groups = Vec::from_iter(rules.iter().map(|&rule| vec![rule]));
        for sum in self.sums.iter().filter(|sum| sum.rules.iter().all(|rule| rules.contains(rule)))
        {
            let helpers = sum.helpers.iter().filter(|rule| rules.contains(rule));
            groups.push(sum.rules.iter().chain(helpers).copied().collect());
        }
        if self.prober.suppose(0, &[supposed])? != Propagation::Fixpoint {
            return Ok(Vec::new());
        }
        let (mut links, mut news) = (Vec::new(), vec![supposed]);
        for _ in 0..MAX_PASSES * groups.len() {
            self.prober.know(MARKED, &std::mem::take(&mut news))?;
            let mut next = None;
            for group in &groups {
                if self.prober.apply(0, group)? == Propagation::Conflict {
                    let argument = self.prober.argue(supposed.index(), None, usize::MAX);
                    links.extend(argument.map(|argument| Link { argument, facts: Vec::new() }));
                    return Ok(links);
                } else if next.is_none() && !self.prober.news().is_empty() {
                    next = Some(group);
                }
            }
            let Some(group) = next else { break };
            self.prober.apply(0, group)?;
            news = self.prober.news();
            for &fact in &news {
                let argument = self.prober.argue(fact.index(), Some(fact), usize::MAX);
                links.extend(argument.map(|argument| Link { argument, facts: vec![fact] }));
            }
        }
        Ok(Vec::new())
    }

    /// Those that the last rests on. Where they come in a row, those of like rules are one.
    fn needed(&self, links: Vec<Link>) -> Vec<Link> {
        let domains = &self.rules.program.model().domains;
        let (mut kept, mut wanted) = (Vec::<Link>::new(), Vec::<Atom>::new());
        for link in links.into_iter().rev() {
            let helps = |fact: &Atom, premise: &Atom| {
                fact.index() == premise.index()
                    && !ruled_out(&ruled_out(&domains[fact.index()], *premise), *fact).is_empty()
            };
            if !link.facts.iter().all(|fact| wanted.iter().any(|premise| helps(fact, premise))) {
                continue;
            }
            wanted.extend(&link.argument.premises);
            let kinds = |link: &Link| self.rules.kinds_of(&link.argument.rules);
            match kept
                .last_mut()
                .filter(|later| !later.facts.is_empty() && kinds(later) == kinds(&link))
            {
                Some(later) => {
                    later.facts.extend(link.facts);
                    later.argument.rules.extend(link.argument.rules);
                    later.argument.rules.sort_unstable();
                    later.argument.rules.dedup();
                }
                None => kept.push(link),
            }
        }
        kept.reverse();
        kept
    }
}

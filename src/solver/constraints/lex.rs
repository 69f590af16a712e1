//! Dictionary order of two lists. It prunes the first place that is not forced equal, strictly if
//! the rest would then be out of order, which is all that can be pruned.

use super::sequence;
use crate::report::Error;
use crate::solver::engine::{
    Assignment, Conflict, Constraint, Domains, Fingerprint, Propagator, Reader, Reading, Setup,
    Status, Tie, Var, Wake, Why,
};

/// One list comes before another in dictionary order.
#[derive(Clone, Debug)]
pub struct Lex {
    pairs: Vec<(Var, Var)>,
    is_strict: bool,
}

impl Lex {
    /// `a` comes before `b`, which must be as long.
    pub fn less(a: Vec<Var>, b: Vec<Var>) -> Result<Lex, Error> {
        Ok(Lex { is_strict: true, ..Lex::less_or_equal(a, b)? })
    }

    /// `a` equals `b` or comes before it.
    pub fn less_or_equal(a: Vec<Var>, b: Vec<Var>) -> Result<Lex, Error> {
        crate::solver::constraints::lists::same_length(
            ("the first list", a.len()),
            ("the second", b.len()),
        )?;
        Ok(Lex { pairs: a.into_iter().zip(b).filter(|(a, b)| a != b).collect(), is_strict: false })
    }
}

impl Constraint for Lex {
    fn scope(&self) -> Vec<Var> {
        self.pairs.iter().flat_map(|&(a, b)| [a, b]).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let mut pairs = self.pairs.iter().map(|&(a, b)| (values.value(a), values.value(b)));
        pairs.find(|(a, b)| a != b).map_or(!self.is_strict, |(a, b)| a < b)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(self.clone(), Wake::Bounds, &self.scope());
    }

    /// The residue is whether the order is decided, and otherwise the first value of a pair.
    fn reader(&self, reading: &Reading) -> Option<Reader> {
        let (last, is_strict) = (2 * self.pairs.len() - 1, self.is_strict);
        Some(sequence::reader(2, reading, move |place, value, residue| {
            if residue[0] == 1 {
                return true;
            } else if place % 2 == 0 {
                residue[1] = value as u64;
                return true;
            }
            let first = std::mem::take(&mut residue[1]) as i64;
            residue[0] = u64::from(first < value);
            first < value || first == value && !(is_strict && place == last)
        }))
    }

    fn ties(&self, reading: &Reading) -> Vec<Tie> {
        sequence::ties(2.0, reading)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word(if self.is_strict { "lex_less" } else { "lex_less_or_equal" });
    }
}

/// Cites that in none of these places can `a` be the smaller.
fn cite_not_less(why: &mut Why<'_>, pairs: &[(Var, Var)]) {
    for &(a, b) in pairs {
        why.lower(a);
        why.upper(b);
    }
}

#[doc(hidden)]
impl Propagator for Lex {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let pairs = &self.pairs[..];
        let is_open = |&(a, b): &(Var, Var)| {
            domains.value(a).is_none_or(|value| domains.value(b) != Some(value))
        };
        let Some(at) = pairs.iter().position(is_open) else {
            return if self.is_strict {
                Err(domains.fail(|why| cite_not_less(why, pairs)))
            } else {
                Ok(Status::Done)
            };
        };
        let (a, b) = pairs[at];
        if domains.max(a) < domains.min(b) {
            return Ok(Status::Done);
        }
        // The places after this one that show that a tie here would lose.
        let losing = match (at + 1..pairs.len())
            .find(|&next| domains.min(pairs[next].0) != domains.max(pairs[next].1))
        {
            Some(next) => (domains.min(pairs[next].0) > domains.max(pairs[next].1))
                .then(|| &pairs[at + 1..=next]),
            None => self.is_strict.then(|| &pairs[at + 1..]),
        };
        let (least, most) = (a.at_least(domains.min(a)), b.at_most(domains.max(b)));
        let bounds = match losing {
            Some(_) => [(!a.at_least(domains.max(b)), most), (!b.at_most(domains.min(a)), least)],
            None => [(a.at_most(domains.max(b)), most), (b.at_least(domains.min(a)), least)],
        };
        for (bound, cause) in bounds {
            domains.enforce(bound, |why| {
                cite_not_less(why, &pairs[..at]);
                cite_not_less(why, losing.unwrap_or_default());
                why.add(cause);
            })?;
        }
        Ok(Status::Again)
    }
}

#[test]
fn agrees_with_its_definition() {
    for make in [Lex::less, Lex::less_or_equal] {
        crate::solver::testkit::check(|case| {
            let a = case.vars(0..=4, 0..=2);
            make(a.clone(), case.vars(a.len()..=a.len(), 0..=2)).unwrap()
        });
    }
}

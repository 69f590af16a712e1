//! Clauses, the model's and the learned ones, propagated with two watched literals.

use super::domains::{Conflict, Domains};
use super::literals::{Literal, Literals};
use super::trail::Reason;
use crate::solver::tuning::Route;

/// A clause in the arena is these words and then its literals. The first two are watched, and a
/// clause that is a reason has the implied literal first.
const LENGTH: usize = 0;
/// The number of decision levels that a learned clause spanned, or 0 for one of the model's.
const LBD: usize = 1;
/// The number of clauses that had been learned when this one last took part in a conflict.
const LAST_USED: usize = 2;
/// Where the last search for a new watch ended.
const CURSOR: usize = 3;
const HEADER: usize = 4;

/// In place of a clause: the watch stands for a binary clause, and `blocker` is its other literal.
const BINARY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another literal of the clause. While it is true the clause need not be read.
    blocker: Literal,
}

#[derive(Default)]
pub(super) struct Clauses {
    pub literals: Literals,
    arena: Vec<u32>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    /// How many of the true literals have been propagated.
    head: usize,
    learned_ever: u32,
    learned_now: usize,
    reductions: usize,
    /// If the clauses that are learned are to be forgotten again, where they start in the arena.
    lasting: Option<usize>,
}

impl Clauses {
    /// Adds a clause of two or more literals, and returns the reason with which it implies the
    /// first.
    pub fn add(&mut self, literals: &[Literal], lbd: u32) -> Reason {
        self.watches.resize_with(self.literals.len(), Vec::new);
        if let ([first, second], None) = (literals, self.lasting) {
            let (first, second) = (*first, *second);
            self.watch(BINARY, first, second);
            return Reason::Implied(!second);
        }
        self.learned_ever = self.learned_ever.saturating_add(u32::from(lbd > 0));
        self.learned_now += usize::from(lbd > 0);
        let clause = self.arena.len() as u32;
        self.arena.extend([literals.len() as u32, lbd, self.learned_ever, 2]);
        self.arena.extend(literals.iter().map(|literal| literal.0));
        self.watch(clause, literals[0], literals[1]);
        Reason::Clause(clause)
    }

    fn watch(&mut self, clause: u32, first: Literal, second: Literal) {
        self.watches[first.index()].push(Watch { clause, blocker: second });
        self.watches[second.index()].push(Watch { clause, blocker: first });
    }

    pub fn literals_of(&self, clause: u32) -> impl Iterator<Item = Literal> + '_ {
        let words = &self.arena[clause as usize..];
        words[HEADER..HEADER + words[LENGTH] as usize].iter().map(|&word| Literal(word))
    }

    /// Notes that a clause has taken part in a conflict, where it spanned about this many levels.
    pub fn mark_used(&mut self, clause: u32, levels: u32) {
        let lbd = &mut self.arena[clause as usize + LBD];
        *lbd = (levels + 1).min(*lbd);
        self.arena[clause as usize + LAST_USED] = self.learned_ever;
    }

    #[inline]
    pub fn has_work(&self) -> bool {
        self.head < self.literals.truth.assigned.len()
    }

    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        self.literals.backtrack(level);
        self.head = self.literals.truth.assigned.len();
    }

    pub fn propagate(&mut self, domains: &mut Domains) -> Result<(), Conflict> {
        while let Some(&literal) = self.literals.truth.assigned.get(self.head) {
            self.head += 1;
            let mut watches = std::mem::take(&mut self.watches[(!literal).index()]);
            domains.work += 3 + 2 * watches.len() as u64;
            let result = self.visit(&mut watches, !literal, domains);
            self.watches[(!literal).index()] = watches;
            result?;
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        watches: &mut Vec<Watch>,
        falsified: Literal,
        domains: &mut Domains,
    ) -> Result<(), Conflict> {
        let (mut kept, mut next) = (0, 0);
        let mut result = Ok(());
        while next < watches.len() {
            let Watch { clause, blocker } = watches[next];
            watches[kept] = watches[next];
            (kept, next) = (kept + 1, next + 1);
            let truth = &self.literals.truth;
            if truth.of(blocker) {
                continue;
            }
            let (implied, reason) = if clause == BINARY {
                (blocker, Reason::Implied(!falsified))
            } else {
                let (header, body) = self.arena[clause as usize..].split_at_mut(HEADER);
                let body = &mut body[..header[LENGTH] as usize];
                let other = Literal(body[0] ^ body[1] ^ falsified.0);
                watches[kept - 1].blocker = other;
                if truth.of(other) {
                    continue;
                }
                let is_open = |&word: &u32| !truth.of(!Literal(word));
                let cursor = header[CURSOR] as usize;
                let found = (body[cursor..].iter().position(is_open).map(|at| at + cursor))
                    .or_else(|| body[2..cursor].iter().position(is_open).map(|at| at + 2));
                (body[0], body[1]) = (other.0, falsified.0);
                domains.work += 8;
                if let Some(found) = found {
                    header[CURSOR] = found as u32;
                    body.swap(1, found);
                    self.watches[body[1] as usize].push(Watch { clause, blocker: other });
                    kept -= 1;
                    continue;
                }
                (other, Reason::Clause(clause))
            };
            result = domains.apply(self.literals.atom(implied), reason);
            if result.is_err() {
                break;
            }
            self.literals.truth.set(implied);
        }
        watches.drain(kept..next);
        result
    }

    /// At the root: drops the clauses that were learned since the last call.
    pub fn forget(&mut self, domains: &mut Domains) {
        let start = *self.lasting.get_or_insert(self.arena.len());
        let (mut at, mut watched) = (start, Vec::new());
        while at < self.arena.len() {
            watched.extend(&self.arena[at + HEADER..][..2]);
            at += HEADER + self.arena[at + LENGTH] as usize;
        }
        watched.sort_unstable();
        watched.dedup();
        for literal in watched {
            let watches: &mut Vec<Watch> = &mut self.watches[Literal(literal).index()];
            domains.work += 10 + watches.len() as u64;
            watches.retain(|watch| watch.clause == BINARY || (watch.clause as usize) < start);
        }
        self.arena.truncate(start);
        self.learned_now = 0;
    }

    /// Drops the less useful half of the learned clauses, if there are too many.
    pub fn reduce(&mut self, domains: &mut Domains) {
        let tuning = domains.store.tuning;
        let capacity =
            (tuning.first_clauses + tuning.more_clauses * self.reductions).min(tuning.max_clauses);
        if self.learned_now < capacity {
            return;
        }
        tuning.take(Route::ClauseDeletion);
        self.reductions += 1;
        domains.work += self.arena.len() as u64;
        let mut old = std::mem::take(&mut self.arena);
        let next = |&at: &usize| {
            Some(at + HEADER + old[at + LENGTH] as usize).filter(|&at| at < old.len())
        };
        let starts: Vec<usize> = std::iter::successors(Some(0), next).collect();

        let mut learned: Vec<usize> =
            starts.iter().copied().filter(|&at| old[at + LBD] > 0).collect();
        learned.sort_by_cached_key(|&at| {
            let idle = u64::from(self.learned_ever - old[at + LAST_USED]);
            let lbd = u64::from(old[at + LBD]);
            if lbd <= 2 { idle / 64 } else { (idle + 100) * lbd.min(20) }
        });
        // From here on `CURSOR` says whether a clause is kept, and then where it went.
        const DROPPED: u32 = u32::MAX;
        for &at in &learned[learned.len() / 2..] {
            old[at + CURSOR] = DROPPED;
        }
        for entry in &domains.trail.entries {
            if let Reason::Clause(clause) = entry.reason {
                old[clause as usize + CURSOR] = 2;
            }
        }

        self.watches.iter_mut().for_each(|list| list.retain(|watch| watch.clause == BINARY));
        let mut is_used: Vec<bool> = self.watches.iter().map(|list| !list.is_empty()).collect();
        self.learned_now = 0;
        for at in starts {
            if old[at + CURSOR] == DROPPED {
                continue;
            }
            let clause = self.arena.len() as u32;
            let words = &old[at..at + HEADER + old[at + LENGTH] as usize];
            self.arena.extend(words);
            self.watch(clause, Literal(words[HEADER]), Literal(words[HEADER + 1]));
            words[HEADER..].iter().for_each(|&word| is_used[word as usize] = true);
            self.learned_now += usize::from(words[LBD] > 0);
            old[at + CURSOR] = clause;
        }
        for entry in &mut domains.trail.entries {
            if let Reason::Clause(clause) = &mut entry.reason {
                *clause = old[*clause as usize + CURSOR];
            }
        }
        for list in &mut self.watches {
            list.shrink_to(4 * list.len() + 4);
        }
        let is_used = |literal: Literal| is_used[literal.index()] || is_used[(!literal).index()];
        self.literals.recycle(&domains.store, is_used);
    }
}

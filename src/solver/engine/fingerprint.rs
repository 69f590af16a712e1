//! A digest of what a model means, which is the same on every machine.
//!
//! It is the first half of the SHA-256 of a text of words, decimal numbers and bracketed lists. The
//! methods here define that text. Stored shards hold such digests, so a change to the text keeps
//! them from merging with new ones.

use std::fmt::{Debug, Display};

use sha2::{Digest, Sha256};

use super::assignment::Assignment;
use super::fence::Fence;
use super::int_set::IntSet;
use super::structure::{Relation, Structure};
use super::var::{Atom, Var};

/// Code is identified by what it does on every assignment, if there are no more than this.
const MAX_TABULATED: u128 = 4096;
/// Otherwise it is run on this many.
const SAMPLES: u128 = 256;

/// Takes what identifies a constraint: see [`Constraint::identify`](super::Constraint::identify).
pub struct Fingerprint<'a> {
    hasher: Sha256,
    domains: &'a [IntSet],
}

impl<'a> Fingerprint<'a> {
    /// It starts with the domains of the model's variables.
    pub(crate) fn new(domains: &'a [IntSet]) -> Fingerprint<'a> {
        let mut fingerprint = Fingerprint { hasher: Sha256::new(), domains };
        fingerprint.list(domains, Fingerprint::set);
        fingerprint
    }

    pub(crate) fn finish(self) -> String {
        self.hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Adds a name, or any other text.
    pub fn word(&mut self, word: &str) {
        self.number(word.len());
        self.hasher.update(word);
    }

    /// Adds a list of numbers.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i64>) {
        self.list(numbers, Fingerprint::number);
    }

    /// Adds a list of atoms.
    pub fn atoms(&mut self, atoms: &[Atom]) {
        self.list(atoms, |this, atom| {
            this.number(atom.index());
            this.set(&atom.values());
        });
    }

    pub(crate) fn number(&mut self, number: impl Display) {
        self.hasher.update(format!("{number} "));
    }

    pub(crate) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut add: impl FnMut(&mut Self, T),
    ) {
        self.hasher.update("[");
        items.into_iter().for_each(|item| add(self, item));
        self.hasher.update("]");
    }

    /// Adds a relation.
    pub fn relation(&mut self, relation: Relation) {
        self.word(match relation {
            Relation::Equal => "=",
            Relation::NotEqual => "!=",
            Relation::AtMost => "<=",
        });
    }

    fn set(&mut self, set: &IntSet) {
        self.numbers(set.ranges().iter().flat_map(|&(low, high)| [low, high]));
    }

    /// A kind of constraint, and its lists of variables.
    pub(super) fn kind(&mut self, name: &str, lists: &[&[Var]]) {
        self.word(name);
        for &list in lists {
            self.list(list, |this, x| {
                let (plain, sign, shift) = x.parts();
                this.number(format_args!("{} {sign} {shift}", plain.index()));
            });
        }
    }

    pub(super) fn structure(&mut self, structure: Structure<'_>) {
        match structure {
            Structure::Opaque => {}
            Structure::Linear(terms, relation, total) => {
                self.sum(Atom::TRUE, terms, relation, total)
            }
            Structure::LinearIf(atom, terms, relation, total) => {
                self.sum(atom, terms, relation, total)
            }
            Structure::Clause(atoms) => {
                self.word("clause");
                self.atoms(atoms);
            }
            Structure::Table(xs, rows) => {
                self.kind("table", &[xs]);
                self.list(rows, |this, row| this.numbers(row.iter().copied()));
            }
            Structure::AllDifferent(xs) => self.kind("all_different", &[xs]),
            Structure::Member(x, set) => {
                self.kind("member", &[&[x]]);
                self.set(set);
            }
            Structure::Schedule(tasks, capacity) => {
                self.kind("schedule", &[tasks.as_flattened(), &[capacity]])
            }
            Structure::Pieces(cells, labels, pieces) => {
                self.kind("pieces", &[cells]);
                self.set(labels);
                self.list(pieces, |this, (label, places)| {
                    this.number(label);
                    this.list(places, Fingerprint::number);
                });
            }
            Structure::Element(index, items, result) => {
                self.kind("element", &[items, &[index, result]])
            }
            Structure::Maximum(xs, top) => self.kind("maximum", &[xs, &[top]]),
            Structure::Product(x, y, z) => self.kind("product", &[&[x, y, z]]),
            Structure::Cardinality(xs, counts) => {
                let (values, counts): (Vec<i64>, Vec<Var>) = counts.iter().copied().unzip();
                self.kind("cardinality", &[xs, &counts]);
                self.numbers(values);
            }
            Structure::Circuit(next, first) => self.kind("circuit", &[next, &[first.into()]]),
            Structure::Subcircuit(next, first) => self.kind("subcircuit", &[next, &[first.into()]]),
            Structure::Inverse([(f, f_first), (g, g_first)]) => {
                self.kind("inverse", &[f, g, &[f_first.into(), g_first.into()]])
            }
        }
    }

    fn sum(&mut self, condition: Atom, terms: Vec<(i64, Var)>, relation: Relation, total: i64) {
        let (coefficients, xs): (Vec<i64>, Vec<Var>) = terms.into_iter().unzip();
        self.kind("sum", &[&xs]);
        self.numbers(coefficients);
        self.relation(relation);
        self.number(total);
        self.atoms(&[condition]);
    }

    /// For a constraint that does not say what it is. A sample of its verdicts may miss a
    /// difference, so then the only description that it has is added too.
    pub(super) fn verdicts(
        &mut self,
        scope: &[Var],
        holds: impl Fn(&Assignment) -> bool,
        description: &dyn Debug,
    ) {
        self.word("verdicts");
        let is_whole = self.results(scope, |values| holds(values).into());
        if !is_whole {
            self.word(&format!("{description:?}"));
        }
    }

    /// Adds what some code makes of every assignment of `xs`, or of a fixed sample if there are more
    /// than 4,096. Returns whether it was every one.
    pub fn results(&mut self, xs: &[Var], code: impl Fn(&Assignment) -> i64) -> bool {
        let (vars, domains) = (Fence::new(xs).vars, self.domains);
        let count = vars.iter().map(|&var| domains[var].len()).fold(1, u128::saturating_mul);
        let is_whole = count <= MAX_TABULATED;
        // Knuth's MMIX generator. A library's sequence could change with its version.
        let mut state = 0u64;
        let mut draw = |length: u128| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (u128::from(state) * length) >> 64
        };
        self.numbers((0..if is_whole { count } else { SAMPLES }).map(|mut number| {
            let pick = |&var: &usize| {
                let length = domains[var].len();
                let rank = if is_whole { number % length } else { draw(length) };
                number /= length;
                (var, domains[var].nth(rank))
            };
            code(&Assignment::scoped(vars.iter().map(pick).collect()))
        }));
        is_whole
    }
}

//! Expressions over variables, between the language and the model.
//!
//! A [`Graph`] holds each distinct subexpression once, simplified by the ranges of its parts. Every
//! operation in it is total: the compiler keeps track of undefined values beside it. A node becomes
//! a variable or a constraint only when something that is required needs it, so an expression that
//! is merely shown costs the solver nothing and may be of any size.

mod conditions;
mod evaluate;
mod lower_conditions;
mod lower_numbers;
mod numbers;
mod sum;
mod tabulate;

use std::ops::Not;
use std::sync::Arc;

use dashu_int::IBig;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Model;
use crate::report::diagnostic::Span;
use crate::solver::engine::{Atom, Constraint, IntSet, Var};
pub(crate) use evaluate::Evaluator;
pub(crate) use sum::{Sum, Term, bits, floor_div_mod};

/// A condition: the index of a [`Test`], and in the lowest bit whether it is negated.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Condition(u32);

impl Condition {
    pub const TRUE: Condition = Condition(0);
    pub const FALSE: Condition = Condition(1);

    pub fn constant(holds: bool) -> Condition {
        Condition(u32::from(!holds))
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 0)
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Condition {
    type Output = Condition;
    fn not(self) -> Condition {
        Condition(self.0 ^ 1)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Operation {
    /// 1 or 0.
    Truth(Condition),
    Product(Sum, Sum),
    Max(Vec<Sum>),
    /// Floor division and its remainder. The divisor is never 0.
    Quotient(Sum, Sum),
    Remainder(Sum, Sum),
    /// The item at an index from 0, or the first if there is none.
    Element(Sum, Vec<Sum>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Test {
    AtMostZero(Sum),
    Zero(Sum),
    In(Sum, IntSet),
    All(Vec<Condition>),
    Same(Condition, Condition),
    /// The constraint with this index in `Graph::globals`.
    Global(usize),
    /// A block that declares a helper at this place. It means "for some value of the helper",
    /// which is right only where the block is required to hold.
    WithHelper(Condition, Span),
}

/// The variables under a node, if there are few.
#[derive(Clone)]
struct Support(Option<Vec<u32>>);

impl Support {
    const MOST: usize = 4;

    fn add(&mut self, more: Option<&[u32]>) {
        self.0 = self.0.take().zip(more).and_then(|(mut vars, more)| {
            vars.extend(more);
            vars.sort_unstable();
            vars.dedup();
            (vars.len() <= Support::MOST).then_some(vars)
        });
    }
}

#[derive(Clone)]
struct Facts {
    support: Support,
    depth: u32,
    /// Where the expression was first written.
    span: Span,
    /// A helper that is declared inside.
    helper: Option<Span>,
}

type Range = (IBig, IBig);

/// A value that could leave 64 bits would have had to become a variable.
pub(crate) struct TooWide {
    pub span: Span,
    pub reach: IBig,
}

#[derive(Clone)]
pub(crate) struct Graph {
    pub model: Model,
    /// The place in the source that is being compiled.
    pub span: Span,
    /// The depth of the deepest node, and the size of the largest bound.
    pub deepest: u32,
    pub widest: usize,
    operations: IndexMap<Operation, (Range, Facts), FxBuildHasher>,
    tests: IndexMap<Test, Facts, FxBuildHasher>,
    globals: Vec<Arc<dyn Constraint>>,
    lowered: Lowered,
}

/// What the model has been given so far.
#[derive(Clone, Default)]
struct Lowered {
    operations: FxHashMap<u32, Var>,
    /// By their terms: a variable, and the constant that it includes.
    sums: FxHashMap<Vec<(Term, IBig)>, (Var, IBig)>,
    atoms: FxHashMap<usize, Atom>,
    required: FxHashSet<(Condition, Atom)>,
    /// The evaluation steps spent on tables, and the assignment that they are made with.
    tabulated: u64,
    scratch: Vec<i64>,
}

impl Graph {
    pub fn new(span: Span) -> Graph {
        let mut graph = Graph {
            model: Model::new(),
            span,
            deepest: 0,
            widest: 0,
            operations: IndexMap::default(),
            tests: IndexMap::default(),
            globals: Vec::new(),
            lowered: Lowered::default(),
        };
        graph.test(Test::All(Vec::new()));
        graph
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.operations.len() + self.tests.len()
    }

    /// The facts of a new node with these parts.
    fn facts<'a>(
        &mut self,
        sums: impl IntoIterator<Item = &'a Sum>,
        conditions: &[Condition],
    ) -> Facts {
        let mut facts =
            Facts { support: Support(Some(Vec::new())), depth: 1, span: self.span, helper: None };
        let mut parts: Vec<&Facts> =
            conditions.iter().map(|condition| &self.tests[condition.index()]).collect();
        for (term, _) in sums.into_iter().flat_map(|sum| &sum.terms) {
            match *term {
                Term::Var(var) => facts.support.add(Some(&[var])),
                Term::Operation(index) => parts.push(&self.operations[index as usize].1),
            }
        }
        for part in parts {
            facts.support.add(part.support.0.as_deref());
            facts.depth = facts.depth.max(part.depth + 1);
            facts.helper = facts.helper.or(part.helper);
        }
        self.deepest = self.deepest.max(facts.depth);
        facts
    }

    fn operation(&mut self, operation: Operation, range: Range) -> Sum {
        if range.0 == range.1 {
            return Sum::constant(range.0);
        }
        let index = self.operations.get_index_of(&operation).unwrap_or_else(|| {
            let facts = match &operation {
                Operation::Truth(condition) => self.facts([], &[*condition]),
                Operation::Product(a, b)
                | Operation::Quotient(a, b)
                | Operation::Remainder(a, b) => self.facts([a, b], &[]),
                Operation::Max(items) => self.facts(items, &[]),
                Operation::Element(index, items) => self.facts(items.iter().chain([index]), &[]),
            };
            self.widest = self.widest.max(bits(&range.0)).max(bits(&range.1));
            self.operations.insert_full(operation, (range, facts)).0
        });
        Sum::of(Term::Operation(index as u32))
    }

    fn test(&mut self, test: Test) -> Condition {
        let index = self.tests.get_index_of(&test).unwrap_or_else(|| {
            let facts = match &test {
                Test::AtMostZero(sum) | Test::Zero(sum) | Test::In(sum, _) => {
                    self.facts([sum], &[])
                }
                Test::All(parts) => self.facts([], parts),
                Test::Same(a, b) => self.facts([], &[*a, *b]),
                Test::Global(_) => Facts { support: Support(None), ..self.facts([], &[]) },
                Test::WithHelper(inner, span) => {
                    Facts { helper: Some(*span), ..self.facts([], &[*inner]) }
                }
            };
            self.tests.insert_full(test, facts).0
        });
        Condition(2 * index as u32)
    }

    fn test_of(&self, condition: Condition) -> &Test {
        self.tests.get_index(condition.index()).expect("a condition is made by its graph").0
    }

    fn operation_of(&self, index: u32) -> &Operation {
        self.operations.get_index(index as usize).expect("a term is made by its graph").0
    }
}

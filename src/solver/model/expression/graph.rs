//! The nodes of expressions, each held once.

use std::ops::Not;
use std::sync::Arc;

use dashu_int::IBig;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sum::{Sum, Term, abridged, bits};
use crate::report::{Error, Span};
use crate::solver::constraints::Mapping;
use crate::solver::engine::{Atom, Constraint, IntSet, Var};
use crate::solver::model::problem::Model;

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

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn index(self) -> usize {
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
pub(crate) enum Operation {
    /// 1 or 0.
    Truth(Condition),
    Product(Sum, Sum),
    Max(Vec<Sum>),
    /// Floor division and its remainder. The divisor is never 0.
    Quotient(Sum, Sum),
    Remainder(Sum, Sum),
    /// The item at an index from 0, or the first if there is none.
    Element(Sum, Vec<Sum>),
    /// The function with this index in `Graph::functions`.
    Apply(usize, Vec<Sum>),
    Numeric(Numeric, Vec<Sum>),
    /// `sum div base^place mod base`.
    Digit {
        sum: Sum,
        base: u32,
        place: u32,
    },
}

/// A function of whole numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Numeric {
    /// 1 or 0, for a number that fits in 64 bits.
    IsPrime,
    /// Of two numbers. It is never negative.
    Gcd,
    /// Rounded down, of a number that is not negative.
    SquareRoot,
    /// Of a base, an exponent that is not negative, and a modulus that is not 0.
    PowerMod,
}

impl Operation {
    /// Its operands that are numbers.
    fn sums(&self) -> impl Iterator<Item = &Sum> {
        let (items, last) = match self {
            Operation::Truth(_) => (&[][..], None),
            Operation::Product(a, b) | Operation::Quotient(a, b) | Operation::Remainder(a, b) => {
                (std::slice::from_ref(a), Some(b))
            }
            Operation::Max(items) | Operation::Apply(_, items) | Operation::Numeric(_, items) => {
                (&items[..], None)
            }
            Operation::Digit { sum, .. } => (&[][..], Some(sum)),
            Operation::Element(index, items) => (&items[..], Some(index)),
        };
        items.iter().chain(last)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Test {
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
#[derive(Clone, Copy, Default)]
pub(super) struct Support {
    /// The first `count` of them, in order.
    vars: [u32; 4],
    count: u8,
}

impl Support {
    const MANY: Support = Support { vars: [0; 4], count: u8::MAX };

    pub fn vars(&self) -> Option<&[u32]> {
        self.vars.get(..self.count.into())
    }

    fn add(&mut self, var: u32) {
        match self.vars().map(|vars| vars.binary_search(&var)) {
            Some(Err(_)) if usize::from(self.count) == self.vars.len() => *self = Support::MANY,
            Some(Err(at)) => {
                self.vars.copy_within(at..self.count.into(), at + 1);
                (self.vars[at], self.count) = (var, self.count + 1);
            }
            _ => {}
        }
    }

    fn join(&mut self, other: Support) {
        match other.vars() {
            Some(vars) => vars.iter().for_each(|&var| self.add(var)),
            None => *self = Support::MANY,
        }
    }
}

#[derive(Clone)]
pub(super) struct NodeInfo {
    pub support: Support,
    pub depth: u32,
    /// Where the expression was first written.
    pub span: Span,
    /// A helper that is declared inside.
    pub helper: Option<Span>,
}

pub(super) type Range = (IBig, IBig);

/// A value that could leave 64 bits would have had to become a variable.
#[derive(thiserror::Error, Debug)]
#[error("this could reach {}, which does not fit in 64 bits", abridged(.reach))]
pub(crate) struct TooWide {
    pub span: Span,
    pub reach: IBig,
}

impl From<TooWide> for Error {
    fn from(wide: TooWide) -> Error {
        Error::Invalid(wide.to_string())
    }
}

#[derive(Clone)]
pub(crate) struct Graph {
    pub model: Model,
    /// The place in the source that is being compiled.
    pub span: Span,
    /// The depth of the deepest node, and the size of the largest bound.
    pub deepest: u32,
    pub widest: usize,
    pub(super) operations: IndexMap<Operation, (Range, NodeInfo), FxBuildHasher>,
    pub(super) tests: IndexMap<Test, NodeInfo, FxBuildHasher>,
    /// For each variable, the condition that it is 1; or `TRUE` if that has not been needed.
    pub(super) flags: Vec<Condition>,
    pub(super) globals: Vec<Arc<dyn Constraint>>,
    pub(super) functions: Vec<Mapping>,
    pub(super) lowered: Lowered,
}

impl Graph {
    /// Its nodes are about the variables of `model`, and are lowered into it.
    pub fn new(model: Model) -> Graph {
        let mut graph = Graph {
            model,
            span: Span::new(0, 0..0),
            functions: Vec::new(),
            deepest: 0,
            widest: 0,
            operations: IndexMap::default(),
            tests: IndexMap::default(),
            flags: Vec::new(),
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
    ) -> NodeInfo {
        let mut facts =
            NodeInfo { support: Support::default(), depth: 1, span: self.span, helper: None };
        let mut parts: Vec<&NodeInfo> =
            conditions.iter().map(|condition| &self.tests[condition.index()]).collect();
        for (term, _) in sums.into_iter().flat_map(|sum| &sum.terms) {
            match *term {
                Term::Var(var) => facts.support.add(var),
                Term::Operation(index) => parts.push(&self.operations[index as usize].1),
            }
        }
        for part in parts {
            facts.support.join(part.support);
            facts.depth = facts.depth.max(part.depth + 1);
            facts.helper = facts.helper.or(part.helper);
        }
        self.deepest = self.deepest.max(facts.depth);
        facts
    }

    pub(super) fn operation(&mut self, operation: Operation, range: Range) -> Sum {
        if range.0 == range.1 {
            return Sum::constant(range.0);
        }
        let index = self.operations.get_index_of(&operation).unwrap_or_else(|| {
            let facts = match &operation {
                Operation::Truth(condition) => self.facts([], &[*condition]),
                other => self.facts(other.sums(), &[]),
            };
            self.widest = self.widest.max(bits(&range.0)).max(bits(&range.1));
            self.operations.insert_full(operation, (range, facts)).0
        });
        Sum::of(Term::Operation(index as u32))
    }

    pub(super) fn test(&mut self, test: Test) -> Condition {
        let index = self.tests.get_index_of(&test).unwrap_or_else(|| {
            let facts = match &test {
                Test::AtMostZero(sum) | Test::Zero(sum) | Test::In(sum, _) => {
                    self.facts([sum], &[])
                }
                Test::All(parts) => self.facts([], parts),
                Test::Same(a, b) => self.facts([], &[*a, *b]),
                Test::Global(_) => NodeInfo { support: Support::MANY, ..self.facts([], &[]) },
                Test::WithHelper(inner, span) => {
                    NodeInfo { helper: Some(*span), ..self.facts([], &[*inner]) }
                }
            };
            self.tests.insert_full(test, facts).0
        });
        Condition(2 * index as u32)
    }

    /// The variables that some conditions and sums are about, in order.
    pub fn vars_under(&self, conditions: &[Condition], sums: &[&Sum]) -> Vec<usize> {
        let terms = |sum: &Sum| Vec::from_iter(sum.terms.iter().map(|term| term.0));
        let mut open = Vec::from_iter(sums.iter().flat_map(|sum| terms(sum)));
        let (mut tests, mut vars, mut seen) =
            (conditions.to_vec(), Vec::new(), FxHashSet::default());
        loop {
            match open.pop() {
                Some(Term::Var(var)) => vars.push(var as usize),
                Some(Term::Operation(index)) if !seen.insert((true, index as usize)) => {}
                Some(Term::Operation(index)) => match self.operation_of(index) {
                    Operation::Truth(condition) => tests.push(*condition),
                    other => open.extend(other.sums().flat_map(terms)),
                },
                None => match tests.pop() {
                    None => break,
                    Some(test) if !seen.insert((false, test.index())) => {}
                    Some(test) => match self.test_of(test) {
                        Test::AtMostZero(sum) | Test::Zero(sum) | Test::In(sum, _) => {
                            open.extend(terms(sum))
                        }
                        Test::All(parts) => tests.extend(parts),
                        Test::Same(a, b) => tests.extend([a, b]),
                        Test::WithHelper(inner, _) => tests.push(*inner),
                        Test::Global(index) => {
                            vars.extend(self.globals[*index].scope().into_iter().map(Var::index))
                        }
                    },
                },
            }
        }
        vars.retain(|&var| var != 0);
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub(super) fn test_of(&self, condition: Condition) -> &Test {
        self.tests.get_index(condition.index()).expect("a condition is made by its graph").0
    }

    pub(super) fn operation_of(&self, index: u32) -> &Operation {
        self.operations.get_index(index as usize).expect("a term is made by its graph").0
    }
}

/// What the model has been given so far.
#[derive(Clone, Default)]
pub(super) struct Lowered {
    pub(super) operations: FxHashMap<u32, Var>,
    /// By their terms: a variable, and the constant that it includes.
    pub sums: FxHashMap<Vec<(Term, IBig)>, (Var, IBig)>,
    pub atoms: FxHashMap<usize, Atom>,
    /// By a sum and a base: its digits from the lowest, and then 1 if it is negative.
    pub digits: FxHashMap<(Sum, u32), Vec<Var>>,
    pub required: FxHashSet<(Condition, Atom)>,
    /// The evaluation steps spent on tables, and the assignment that they are made with.
    pub tabulated: u64,
    pub scratch: Vec<i64>,
}

//! The two traits that a constraint type implements.

use std::any::Any;
use std::fmt::Debug;

use dashu_int::IBig;

use super::assignment::Assignment;
use super::domains::{Conflict, Domains};
use super::int_set::IntSet;
use super::setup::Setup;
use super::var::{Atom, Var};
use super::why::{Why, whole_scope};

/// A relation among variables.
///
/// [`scope`](Self::scope) and [`holds`](Self::holds) are enough for a working constraint. Add
/// [`post`](Self::post) to prune sooner. Check either with [`testkit`](crate::testkit).
pub trait Constraint: Any + Debug + Send + Sync {
    /// Every variable that the constraint reads. Repeats are fine. Using any other is an error.
    fn scope(&self) -> Vec<Var>;

    /// Whether these values satisfy the constraint. This is its definition: each solution is
    /// checked against it before anyone sees the solution.
    fn holds(&self, values: &Assignment) -> bool;

    /// Gives the engine propagators or clauses that together reject every assignment that
    /// [`holds`](Self::holds) rejects, and no other.
    fn post(&self, setup: &mut Setup<'_>) {
        setup.filter_with_holds();
    }

    /// What the constraint means, if it is one of the shapes that presolve, counting and local
    /// search know. No symmetry moves the variables of an opaque constraint.
    fn structure(&self) -> Structure<'_> {
        Structure::Opaque
    }
}

/// How a sum compares with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<=`
    AtMost,
}

impl Relation {
    pub(crate) fn holds<N: Ord>(self, left: N, right: N) -> bool {
        match self {
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::AtMost => left <= right,
        }
    }
}

/// A shape that is exactly equivalent to a constraint.
#[derive(Debug)]
#[non_exhaustive]
pub enum Structure<'a> {
    /// None of the others.
    Opaque,
    /// A sum of `coefficient * variable` terms, compared with a constant.
    Linear(Vec<(i64, Var)>, Relation, i64),
    /// The same, but required only when the atom holds.
    LinearIf(Atom, Vec<(i64, Var)>, Relation, i64),
    /// At least one of the atoms holds.
    Clause(&'a [Atom]),
    /// The variables take the values of one of the rows.
    Table(&'a [Var], &'a [Vec<i64>]),
    /// No two of these variables are equal.
    AllDifferent(&'a [Var]),
    /// The variable is in the set.
    Member(Var, &'a IntSet),
    /// Tasks, each a start, a length and a use, never use more than a capacity. No length, use or
    /// capacity is negative. `--svg` draws these.
    Schedule(Vec<[Var; 3]>, Var),
}

impl Structure<'_> {
    /// What the shape says of these values, if it is one that the solver acts on.
    pub(crate) fn holds(&self, values: &Assignment) -> Option<bool> {
        Some(match self {
            Structure::Opaque | Structure::Schedule(..) => return None,
            Structure::Member(x, set) => set.contains(values.value(*x)),
            Structure::AllDifferent(xs) => {
                IntSet::from_iter(values.values(xs)).len() == xs.len() as u128
            }
            Structure::Clause(atoms) => atoms.iter().any(|&atom| values.satisfies(atom)),
            Structure::Table(xs, rows) => rows.contains(&values.values(xs)),
            Structure::LinearIf(atom, ..) if !values.satisfies(*atom) => true,
            Structure::Linear(terms, relation, total)
            | Structure::LinearIf(_, terms, relation, total) => {
                let sum = terms.iter().map(|&(a, x)| IBig::from(a) * values.value(x)).sum();
                relation.holds(sum, IBig::from(*total))
            }
        })
    }
}

/// Code that removes values which a constraint rules out.
pub trait Propagator: Send + 'static {
    /// Prunes `domains`. Once all its variables are fixed it must fail if they break the
    /// constraint. Rather than loop for long, return [`Status::Again`], so that limits are noticed.
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict>;

    /// Gives a reason that was put off with [`Why::later`]. `goal` is the atom that was enforced,
    /// or a weaker bound if that is all that is needed, or [`Atom::FALSE`] for a failure.
    fn explain(&mut self, hint: u32, goal: Atom, why: &mut Why<'_>) {
        let _ = (hint, goal);
        whole_scope(why);
    }

    /// When to run it.
    fn priority(&self) -> Priority {
        Priority::Cheap
    }
}

/// What a propagator knows after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its own changes may let it prune more. This is always a safe answer.
    Again,
    /// Running it again straight away would change nothing.
    Fixpoint,
    /// Every assignment of the remaining values satisfies it, so it need not run again.
    Done,
}

/// The changes to a variable that make a propagator run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Wake {
    /// It has one value left.
    Fixed,
    /// Its least value rose.
    Min,
    /// Its greatest value fell.
    Max,
    /// Either bound moved.
    Bounds,
    /// It lost any value.
    Domain,
}

/// The order in which waiting propagators run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// About one look at each variable. These run first.
    Cheap,
    /// These run when no cheap one is waiting.
    Costly,
    /// Extra pruning for a constraint that other propagators already enforce. These run last,
    /// and less often the less they prune.
    Optional,
}

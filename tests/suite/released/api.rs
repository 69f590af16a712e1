//! Every public item of the release, with its signature. A line here is never changed or removed.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Not, RangeInclusive, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cpsolve::constraints::*;
use cpsolve::testkit::{self, Case, Counterexample};
use cpsolve::*;

type Reason = fn(&mut Why);

trait Plain: Send + Sync + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + UnwindSafe + RefUnwindSafe> Plain for T {}

macro_rules! has {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

/// `x < y`, with every method of both traits.
#[derive(Clone, Copy, Debug)]
struct Mine(Var, Var);

impl Constraint for Mine {
    fn scope(&self) -> Vec<Var> {
        vec![self.0, self.1]
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.value(self.0) < values.value(self.1)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(*self, Wake::Min, &[self.0]).and_on(Wake::Max, &[self.1]);
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Linear(vec![(1, self.0), (-1, self.1)], Relation::AtMost, -1)
    }
}

impl Propagator for Mine {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        domains.set_min(self.1, domains.min(self.0) + 1, |why| why.later(0))?;
        domains.set_max(self.0, domains.max(self.1) - 1, whole_scope)?;
        Ok(Status::Again)
    }

    fn explain(&mut self, _: u32, _: Atom, why: &mut Why<'_>) {
        why.lower(self.0);
    }

    fn priority(&self) -> Priority {
        Priority::Cheap
    }
}

#[test]
fn a_program_of_the_release_gives_the_same_answers() {
    testkit::check(|case| Mine(case.var(0..=4), case.var(0..=4)));
    let registry = Registry::new().with("mine(x, y)", |a| Ok(Mine(a.var()?, a.var()?)));
    let loader = Loader::new().registry(registry).param("n", 4);
    let program = loader.load_text("param n; var x, y in 1..n; mine(x, y)").unwrap();
    let solver = Solver::new(program.model()).order(Order::Dictionary);
    assert_eq!(solver.count().unwrap(), 6);
    let mut solutions = solver.solutions().unwrap();
    let first = solutions.next().unwrap().unwrap();
    assert_eq!(program.json(&first), r#"{"x": 1, "y": 2}"#);
    let Statistics { nodes, failures, learned, restarts, moves, .. } = solutions.statistics();
    assert!(nodes > 0 && [failures, learned, restarts, moves] == [0u64; 4]);
    assert_eq!(Vec::<i64>::from_iter(IntSet::from([3, 1]).iter()), [1, 3]);
}

/// The compiler is the test of these.
const _: fn() = || {
    let _: fn(Registry, Vec<String>) -> ExitCode = cli::run;
    let _: fn(fn(&mut Case) -> Mine) -> Result<(), Counterexample> = testkit::try_check;
    let _: fn(&Domains, Var) -> Vec<i64> = |domains, x| domains.values(x).collect();
    let _: fn(Added<'static>, Wake, &[Var]) -> Added<'static> = Added::and_on;
    let _: fn(Vec<Var>) -> AllDifferent = AllDifferent::new;
    let _: fn(Vec<Var>, Var) -> AllDifferentExcept = AllDifferentExcept::new;
    let _: fn(&Arguments<'static, 'static>) -> usize = Arguments::remaining;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Var, Error> = Arguments::var;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<i64, Error> = Arguments::int;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Vec<Var>, Error> = Arguments::vars;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Vec<i64>, Error> = Arguments::ints;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<(Vec<Var>, i64), Error> =
        Arguments::indexed_vars;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Vec<Var>, Error> = Arguments::conditions;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Vec<Vec<Var>>, Error> =
        Arguments::condition_grid;
    let _: fn(&mut Arguments<'static, 'static>) -> Result<Vec<Vec<i64>>, Error> = Arguments::rows;
    let _: fn(&Arguments<'static, 'static>, Part, Part) -> Result<(), Error> = Arguments::alike;
    let _: fn(&Arguments<'static, 'static>, String) -> Error = Arguments::reject;
    let _: fn(&Assignment, Var) -> i64 = Assignment::value;
    let _: fn(&Assignment, &[Var]) -> Vec<i64> = Assignment::values;
    let _: fn(&Assignment, Atom) -> bool = Assignment::satisfies;
    let _: Atom = Atom::TRUE;
    let _: Atom = Atom::FALSE;
    let _: fn(Atom) -> Var = Atom::var;
    let _: fn(Atom, Var) -> Option<i64> = Atom::upper_bound_of;
    let _: fn(Vec<Var>, Vec<i64>, Vec<Var>) -> Result<Cardinality, Error> = Cardinality::new;
    let _: fn(&mut Case, RangeInclusive<i64>) -> Var = Case::var;
    let _: fn(&mut Case, RangeInclusive<usize>, RangeInclusive<i64>) -> Vec<Var> = Case::vars;
    let _: fn(&mut Case) -> Atom = Case::atom;
    let _: fn(&mut Case, RangeInclusive<i64>) -> i64 = Case::int;
    let _: fn(&mut Case, RangeInclusive<usize>, RangeInclusive<i64>) -> Vec<i64> = Case::ints;
    let _: fn(&mut Case, RangeInclusive<usize>) -> usize = Case::size;
    let _: fn(Vec<Var>, i64) -> Circuit = Circuit::new;
    let _: fn(Vec<Atom>) -> Clause = Clause::new;
    let _: fn(Vec<Vec<Var>>) -> Result<Connected, Error> = Connected::new;
    let _: fn(&Count) -> Option<u64> = Count::to_u64;
    let _: fn(Vec<Var>, Vec<Var>, Vec<Var>, Var) -> Result<Cumulative, Error> = Cumulative::new;
    let _: fn(&Domains, Var) -> i64 = Domains::min;
    let _: fn(&Domains, Var) -> i64 = Domains::max;
    let _: fn(&Domains, Var) -> Option<i64> = Domains::value;
    let _: fn(&Domains, Var) -> bool = Domains::is_fixed;
    let _: fn(&Domains, Var, i64) -> bool = Domains::contains;
    let _: fn(&Domains, Var) -> u64 = Domains::size;
    let _: fn(&Domains, Var, i64) -> u64 = Domains::window;
    let _: fn(&Domains, Atom) -> bool = Domains::is_true;
    let _: fn(&Domains, Atom) -> bool = Domains::is_false;
    let _: fn(&mut Domains, Var, i64, Reason) -> Result<(), Conflict> = Domains::set_min;
    let _: fn(&mut Domains, Var, i64, Reason) -> Result<(), Conflict> = Domains::set_max;
    let _: fn(&mut Domains, Var, i64, Reason) -> Result<(), Conflict> = Domains::remove;
    let _: fn(&mut Domains, Var, i64, Reason) -> Result<(), Conflict> = Domains::fix;
    let _: fn(&mut Domains, Var, i64, u64, fn(&mut Why, i64)) -> Result<(), Conflict> =
        Domains::remove_window;
    let _: fn(&mut Domains, Atom, Reason) -> Result<(), Conflict> = Domains::enforce;
    let _: fn(&mut Domains, Reason) -> Conflict = Domains::fail;
    let _: fn(&Domains, Cell) -> u64 = Domains::get;
    let _: fn(&mut Domains, Cell, u64) = Domains::set;
    let _: fn(&mut Domains, usize) = Domains::spend;
    let _: fn(Var, Vec<Var>, Var) -> Element = Element::new;
    let _: fn(&IntSet) -> &[(i64, i64)] = IntSet::ranges;
    let _: fn(&IntSet, i64) -> bool = IntSet::contains;
    let _: fn((Vec<Var>, i64), (Vec<Var>, i64)) -> Inverse = Inverse::new;
    let _: fn(Vec<Var>, Vec<Var>) -> Result<Lex, Error> = Lex::less;
    let _: fn(Vec<Var>, Vec<Var>) -> Result<Lex, Error> = Lex::less_or_equal;
    let _: fn(Vec<(i64, Var)>, Relation, i64) -> Linear = Linear::new;
    let _: fn(Linear, Atom) -> Linear = Linear::only_if;
    let _: fn() -> Loader = Loader::new;
    let _: fn(Loader, Registry) -> Loader = Loader::registry;
    let _: fn(Loader, &str, u8) -> Loader = Loader::param;
    let _: fn(Loader, &str, PathBuf) -> Loader = Loader::param_file;
    let _: fn(Loader, PathBuf) -> Loader = Loader::data;
    let _: fn(&Loader, PathBuf) -> Result<Program, Error> = Loader::load_file;
    let _: fn(&Loader, &str) -> Result<Program, Error> = Loader::load_text;
    let _: fn(Vec<Var>, Var) -> Maximum = Maximum::new;
    let _: fn(Var, IntSet) -> Member = Member::new;
    let _: fn() -> Model = Model::new;
    let _: fn(&mut Model, IntSet) -> Var = Model::var;
    let _: fn(&mut Model, usize, IntSet) -> Vec<Var> = Model::vars;
    let _: fn(&mut Model, IntSet) -> Var = Model::helper;
    let _: fn(&mut Model, Mine) = Model::post;
    let _: fn(&mut Model, Var) = Model::minimize;
    let _: fn(&mut Model, Var) = Model::maximize;
    let _: fn(&mut Model, &[Var], VarRule, ValueRule) = Model::search;
    let _: fn(Vec<Var>, Vec<Var>) -> Result<NoOverlap, Error> = NoOverlap::new;
    let _: fn(Vec<Var>, Vec<Var>, Vec<Var>, Vec<Var>) -> Result<NoOverlap2d, Error> =
        NoOverlap2d::new;
    let _: fn(&Outcome) -> Option<&Assignment> = Outcome::solution;
    let _: fn(Var, Var, Var) -> Product = Product::new;
    let _: fn(&Program, &Assignment) -> String = Program::json;
    let _: fn(&Program, &Assignment) -> String = Program::text;
    let _: fn(&Program) -> &Model = Program::model;
    let _: fn(&Program, &str) -> Option<Vec<Var>> = Program::vars;
    let _: fn(&Program) -> &[Report] = Program::warnings;
    let _: fn() -> Registry = Registry::new;
    let _: fn(Registry, &str, fn(&mut Arguments) -> Result<Mine, Error>) -> Registry =
        Registry::with;
    let _: fn(Vec<Var>, &[Vec<i64>], i64, &[i64]) -> Result<Regular, Error> = Regular::new;
    let _: fn(Vec<Var>, &[i64]) -> Result<Regular, Error> = Regular::runs;
    let _: fn(&Report) -> &str = Report::message;
    let _: fn(&Report) -> Option<(&str, usize, usize)> = Report::location;
    let _: fn(&'static Setup<'static>) -> &'static Domains = Setup::domains;
    let _: fn(&Setup<'static>) -> bool = Setup::is_learning;
    let _: fn(&'static mut Setup<'static>, Mine, Wake, &[Var]) -> Added<'static> = Setup::add;
    let _: fn(&mut Setup<'static>, Vec<Atom>) = Setup::clause;
    let _: fn(&mut Setup<'static>, Var, &IntSet) = Setup::restrict;
    let _: fn(&mut Setup<'static>, &[Var]) -> bool = Setup::try_differ;
    let _: fn(&mut Setup<'static>) = Setup::filter_with_holds;
    let _: fn(&mut Setup<'static>, Atom, Arc<dyn Constraint>) = Setup::post_if;
    let _: fn(&mut Setup<'static>, i64, i64) -> Var = Setup::new_var;
    let _: fn(&mut Setup<'static>, u64) -> Cell = Setup::new_cell;
    let _: fn(&Solutions<'static>) -> Statistics = Solutions::statistics;
    let _: fn(&'static Model) -> Solver<'static> = Solver::new;
    let _: fn(Solver<'static>, Learning) -> Solver<'static> = Solver::learning;
    let _: fn(Solver<'static>, Order) -> Solver<'static> = Solver::order;
    let _: fn(Solver<'static>, usize) -> Solver<'static> = Solver::threads;
    let _: fn(Solver<'static>, bool) -> Solver<'static> = Solver::symmetry;
    let _: fn(Solver<'static>, Duration) -> Solver<'static> = Solver::time_limit;
    let _: fn(Solver<'static>, Arc<AtomicBool>) -> Solver<'static> = Solver::interrupt;
    let _: fn(Solver<'static>, Atom) -> Solver<'static> = Solver::assume;
    let _: fn(&Solver<'static>) -> Result<Outcome, Error> = Solver::solve;
    let _: fn(&Solver<'static>) -> Result<Solutions<'static>, Error> = Solver::solutions;
    let _: fn(&Solver<'static>) -> Result<Count, Error> = Solver::count;
    let _: fn(Vec<Var>, Vec<Vec<i64>>) -> Result<Table, Error> = Table::new;
    let _: fn(i64) -> Var = Var::constant;
    let _: fn(Var) -> (Var, i64, i128) = Var::parts;
    let _: fn(Var) -> Var = Var::mirrored;
    let _: fn(Var, i64) -> Atom = Var::at_least;
    let _: fn(Var, i64) -> Atom = Var::at_most;
    let _: fn(Var, i64) -> Atom = Var::equals;
    let _: fn(Var, i64) -> Atom = Var::differs;
    let _: fn(&mut Why<'static>, Atom) = Why::add;
    let _: fn(&mut Why<'static>, Vec<Atom>) = Why::all;
    let _: fn(&mut Why<'static>, Var) = Why::lower;
    let _: fn(&mut Why<'static>, Var) = Why::upper;
    let _: fn(&mut Why<'static>, Var) = Why::bounds;
    let _: fn(&mut Why<'static>, Var) = Why::domain;
    let _: fn(&mut Why<'static>, u32) = Why::later;
    let _: fn(&Why<'static>, Var) -> i64 = Why::min;
    let _: fn(&Why<'static>, Var) -> i64 = Why::max;
    let _: fn(&Why<'static>, Var) -> i64 = Why::root_min;
    let _: fn(&Why<'static>, Var, i64) -> bool = Why::contains;
    let _: fn(&Why<'static>, Atom) -> bool = Why::is_true;

    let _: fn(Report) -> Error = Error::Source;
    let _: fn(String) -> Error = Error::Invalid;
    _ = |error| if let Error::Stopped { found, .. } = error { found } else { Count::default() };
    let _: fn(String) -> Error = Error::Unsound;
    _ = Learning::Auto;
    _ = Learning::On;
    _ = Learning::Off;
    _ = Order::Model;
    _ = Order::Free;
    _ = Order::Dictionary;
    let _: fn(u64) -> Order = Order::Random;
    let _: fn(Assignment) -> Outcome = Outcome::Satisfiable;
    let _: fn(Assignment) -> Outcome = Outcome::Optimal;
    _ = Outcome::Unsatisfiable;
    _ = Outcome::Unknown;
    let _: fn(usize) -> Part = Part::Items;
    let _: fn(usize) -> Part = Part::Indices;
    let _: fn(usize, usize, usize) -> Part = Part::Column;
    _ = Priority::Cheap;
    _ = Priority::Costly;
    _ = Priority::Optional;
    _ = Relation::Equal;
    _ = Relation::NotEqual;
    _ = Relation::AtMost;
    _ = Status::Again;
    _ = Status::Fixpoint;
    _ = Status::Done;
    _ = Structure::Opaque;
    let _: fn(Vec<(i64, Var)>, Relation, i64) -> Structure<'static> = Structure::Linear;
    let _: fn(Atom, Vec<(i64, Var)>, Relation, i64) -> Structure<'static> = Structure::LinearIf;
    let _: fn(&'static [Atom]) -> Structure<'static> = Structure::Clause;
    let _: fn(&'static [Var], &'static [Vec<i64>]) -> Structure<'static> = Structure::Table;
    let _: fn(&'static [Var]) -> Structure<'static> = Structure::AllDifferent;
    let _: fn(Var, &'static IntSet) -> Structure<'static> = Structure::Member;
    let _: fn(Vec<[Var; 3]>, Var) -> Structure<'static> = Structure::Schedule;
    _ = ValueRule::Min;
    _ = ValueRule::Max;
    _ = ValueRule::Split;
    _ = ValueRule::UpperHalf;
    _ = ValueRule::Middle;
    _ = ValueRule::Median;
    _ = ValueRule::Random;
    _ = VarRule::InOrder;
    _ = VarRule::FirstFail;
    _ = VarRule::FirstFailThenMostConstraints;
    _ = VarRule::Weighted;
    _ = VarRule::MostValues;
    _ = VarRule::MostConstraints;
    _ = VarRule::LeastValue;
    _ = VarRule::GreatestValue;
    _ = VarRule::WidestFirstGap;
    _ = Wake::Fixed;
    _ = Wake::Min;
    _ = Wake::Max;
    _ = Wake::Bounds;
    _ = Wake::Domain;

    has!(Added<'static>: Send);
    has!(AllDifferent: Clone + Constraint + Debug + Plain);
    has!(AllDifferentExcept: Clone + Constraint + Debug + Plain);
    has!(Assignment: Clone + Debug + Eq + Hash + PartialEq + Plain);
    has!(Atom: Clone + Copy + Debug + Eq + Hash + Not + Ord + PartialEq + PartialOrd + Plain);
    has!(Cardinality: Clone + Constraint + Debug + Plain);
    has!(Case: Plain);
    has!(Cell: Clone + Copy + Debug + Plain);
    has!(Circuit: Clone + Constraint + Debug + Plain);
    has!(Clause: Clone + Constraint + Debug + Plain);
    has!(Conflict: Debug + Plain);
    has!(Connected: Clone + Constraint + Debug + Plain);
    has!(Count: Clone + Debug + Default + Display + Eq + Ord + PartialEq + PartialEq<u64> + PartialOrd + Plain);
    has!(Counterexample: Debug + Display + std::error::Error + Plain);
    has!(Cumulative: Clone + Constraint + Debug + Plain);
    has!(Domains: Plain);
    has!(Element: Clone + Constraint + Debug + Plain);
    has!(Error: Debug + Display + std::error::Error + Plain);
    has!(IntSet: Clone + Debug + Eq + From<RangeInclusive<i64>> + From<[i64;2]> + FromIterator<i64> + Hash + PartialEq + Plain);
    has!(Inverse: Clone + Constraint + Debug + Plain);
    has!(Learning: Clone + Copy + Debug + Default + Eq + PartialEq + Plain);
    has!(Lex: Clone + Constraint + Debug + Plain);
    has!(Linear: Clone + Constraint + Debug + Plain);
    has!(Loader: Default + Send + Sync);
    has!(Maximum: Clone + Constraint + Debug + Plain);
    has!(Member: Clone + Constraint + Debug + Plain);
    has!(Model: Clone + Debug + Default + Send + Sync);
    has!(NoOverlap: Clone + Constraint + Debug + Plain);
    has!(NoOverlap2d: Clone + Constraint + Debug + Plain);
    has!(Order: Clone + Copy + Debug + Default + Eq + PartialEq + Plain);
    has!(Outcome: Clone + Debug + Plain);
    has!(Part: Clone + Copy + Debug + Plain);
    has!(Priority: Clone + Copy + Debug + Eq + PartialEq + Plain);
    has!(Product: Clone + Constraint + Debug + Plain);
    has!(Program: Send + Sync);
    has!(Registry: Default + Send + Sync);
    has!(Regular: Clone + Constraint + Debug + Plain);
    has!(Relation: Clone + Copy + Debug + Eq + Hash + PartialEq + Plain);
    has!(Report: Clone + Debug + Display + Plain);
    has!(Setup<'static>: Send);
    has!(Solutions<'static>: Iterator + Send);
    has!(Solver<'static>: Clone + Send + Sync);
    has!(Statistics: AddAssign + Clone + Copy + Debug + Default + Sum + Plain);
    has!(Status: Clone + Copy + Debug + Eq + PartialEq + Plain);
    has!(Structure<'static>: Debug + Plain);
    has!(Table: Clone + Constraint + Debug + Plain);
    has!(ValueRule: Clone + Copy + Debug + Default + Eq + PartialEq + Plain);
    has!(Var: Add<i64> + Clone + Copy + Debug + Eq + From<i64> + Hash + Neg + Ord + PartialEq + PartialOrd + Sub<i64> + Plain);
    has!(VarRule: Clone + Copy + Debug + Default + Eq + PartialEq + Plain);
    has!(Wake: Clone + Copy + Debug + Eq + Ord + PartialEq + PartialOrd + Plain);
    has!(Why<'static>: RefUnwindSafe + Send + Sync);
};

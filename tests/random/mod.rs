//! Random models against brute force, under a shrunk tuning that sends them down every route.
//!
//! `CPSOLVE_SEEDS=0..100000 cargo test --release random` runs more of them.

mod arguments;
mod arithmetic;
mod clues;
mod counts;
mod distinct;
mod grids;
mod hints;
mod linear;
mod lists;
mod models;
mod numbers;
mod optima;
mod prices;
mod priorities;
mod samples;
mod turning;

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;

use crate::solver::tuning::{Route, Tuning};
use crate::tools::{Census, candidates};
use crate::{
    Error, Event, Learning, Loader, Model, Options, Order, Program, Query, Shard, Solver, Var,
};

/// One seed in seven has the usual tuning.
fn tuning(seed: u64) -> &'static Tuning {
    let is_usual = fastrand::Rng::with_seed(!seed).u8(..7) == 0;
    if is_usual { Box::leak(Box::new(Tuning::usual())) } else { Tuning::shrunk(seed) }
}

fn load(text: &str, seed: u64) -> Result<Program, Error> {
    let mut loader = Loader::new();
    loader.tuning = Some(tuning(seed));
    loader.load_text(text)
}

/// What the models of one test came to.
#[derive(Default)]
pub struct Tally {
    models: usize,
    satisfiable: usize,
    tunings: Vec<&'static Tuning>,
}

impl Tally {
    fn add(&mut self, model: &Model, is_satisfiable: bool) {
        self.models += 1;
        self.satisfiable += usize::from(is_satisfiable);
        self.tunings.push(model.tuning);
    }

    /// Fails unless a good share of the models have a solution, and several took each route.
    #[track_caller]
    fn expect(&self, routes: &[Route]) {
        let takers = |route| self.tunings.iter().filter(|tuning| tuning.has_taken(route)).count();
        let taken: Vec<_> = routes.iter().map(|&route| (route, takers(route))).collect();
        println!("{} models, {} satisfiable; {taken:?}", self.models, self.satisfiable);
        assert!(self.satisfiable > self.models / 3);
        assert!(taken.iter().all(|route| route.1 >= 3), "a route is hardly taken: {taken:?}");
    }
}

/// The different values of the first `visible` variables, in dictionary order.
fn projected(solutions: Vec<Vec<i64>>, visible: usize) -> Vec<Vec<i64>> {
    let starts = solutions.into_iter().map(|values| values[..visible].to_vec());
    starts.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Compiles a model with a data file that holds `file`.
fn load_with(text: &str, file: String, seed: u64) -> Result<crate::Program, crate::Error> {
    let mut loader = Loader::new().files(move |_: &std::path::Path| Ok(file.clone().into()));
    loader.tuning = Some(tuning(seed));
    loader.data("table").load_text(text)
}

/// Checks every way of asking for the solutions against `expected`, which is in dictionary order.
fn compare(model: &Model, visible: &[Var], expected: &[Vec<i64>], seed: u64, text: &str) {
    let mut random = fastrand::Rng::with_seed(seed);
    for learning in [Learning::Off, Learning::On, Learning::Auto, Learning::Auto] {
        let order = [Order::Model, Order::Dictionary, Order::Random(seed)][random.usize(..3)];
        let threads = [1, 1, 2, 3][random.usize(..4)];
        let memory = [1, 300, 3_000, 1 << 30, 1 << 30][random.usize(..5)];
        let options = Options { learning, order, threads, memory, ..Options::default() };
        let context = format!(
            "seed {seed}, {learning:?}, {order:?}, {threads} threads, {memory} bytes\n{text}"
        );
        let run = |options: &Options, query| {
            let mut run = Solver::new(model).options(options.clone()).start(query).unwrap();
            let (mut listed, mut bounds) = (Vec::new(), Vec::new());
            loop {
                match run.step(seed % 2_000).expect(&context) {
                    Event::Solution => {
                        listed.push(run.solution().unwrap().unwrap().values(visible))
                    }
                    Event::Bounded => bounds.extend(run.summary().bound),
                    Event::Over => break,
                    _ => {}
                }
            }
            let summary = run.summary();
            // Each bound is nearer to the optimum than the last, and on the same side of it.
            bounds.extend(summary.objective);
            assert!(bounds.is_sorted() || bounds.iter().rev().is_sorted(), "{bounds:?}, {context}");
            // A listing with repeats has a count beside it, whose statistics depend on the threads.
            let mut ordered = model.phases.iter().flat_map(|phase| &phase.vars);
            let has_repeats =
                order == Order::Model && ordered.any(|x| !model.is_visible[x.index()]);
            (listed, summary.solutions.0, if has_repeats { 0 } else { summary.statistics.nodes })
        };
        let sorted = |mut listed: Vec<Vec<i64>>| {
            listed.sort();
            listed
        };
        let count = UBig::from(expected.len());
        let run_on_any_threads = |query| {
            let outcome = run(&options, query);
            if threads > 1 {
                let alone = run(&Options { threads: 1, ..options.clone() }, query);
                assert_eq!(alone, outcome, "{query:?} on one thread, {context}");
            }
            outcome.0
        };

        let listed = run_on_any_threads(Query::ALL);
        assert_eq!(sorted(listed.clone()), expected, "listing, {context}");
        assert!(order != Order::Dictionary || listed == expected, "order, {context}");
        let first = run_on_any_threads(Query::ONE);
        assert_eq!(first.len(), expected.len().min(1), "one solution, {context}");
        let allowed = if order == Order::Dictionary { &expected[..first.len()] } else { expected };
        assert!(first.iter().all(|first| allowed.contains(first)), "one solution, {context}");
        let two = run_on_any_threads(Query::first(2));
        assert_eq!(BTreeSet::from_iter(&two).len(), expected.len().min(2), "two, {context}");
        assert!(two.len() <= 2 && two.iter().all(|it| expected.contains(it)), "two, {context}");
        assert!(order != Order::Dictionary || expected.starts_with(&two), "two, {context}");
        for (symmetry, memory) in [(true, memory), (false, memory), (random.bool(), 0)] {
            let counted = run(&Options { symmetry, memory, ..options.clone() }, Query::COUNT).1;
            assert_eq!(counted, count, "count with symmetry {symmetry} in {memory}, {context}");
        }
        let cap = random.u64(1..=2 * expected.len() as u64 + 1);
        assert_eq!(
            run(&options, Query::COUNT.and_count_up_to(cap)).1,
            count.clone().min(cap.into()),
            "{context}"
        );
        let shown = random.u64(1..4);
        let (first, counted, _) = run(&options, Query::first(shown).and_count());
        assert!(
            listed.starts_with(&first) && first.len() == listed.len().min(shown as usize),
            "{context}"
        );
        assert_eq!(counted, count, "count after a listing, {context}");
        if random.u8(..3) == 0 && order != Order::Random(seed) {
            let total = random.u32(1..=3);
            let share =
                |number| Options { shard: Some(Shard { number, total }), ..options.clone() };
            let counted = (1..=total).map(|number| run(&share(number), Query::COUNT).1);
            assert_eq!(counted.sum::<UBig>(), count, "counting shards, {context}");
            let listed = (1..=total).flat_map(|number| run(&share(number), Query::ALL).0);
            assert_eq!(sorted(listed.collect()), expected, "listing shards, {context}");
        }
        if learning == Learning::Auto && expected.len() <= 60 && random.u8(..3) == 0 {
            take_census(model, visible, expected, &options, &context);
        }
        if random.u8(..4) == 0 {
            let found = candidates(model, &options).expect(&context);
            for (at, &x) in visible.iter().enumerate() {
                let values = BTreeSet::from_iter(expected.iter().map(|values| values[at]));
                assert_eq!(found.of(x), Vec::from_iter(values), "candidates, {context}");
            }
        }
    }
}

/// The draws are the solutions, each once, and each value is in as many as it is said to be.
fn take_census(
    model: &Model,
    visible: &[Var],
    expected: &[Vec<i64>],
    options: &Options,
    context: &str,
) {
    let census = Census::new(model, options).expect(context);
    let mut drawn = Vec::from_iter(census.draws(1).map(|it| it.expect(context).values(visible)));
    drawn.sort();
    assert_eq!(drawn, expected, "draws, {context}");
    let found = census.candidates().expect(context);
    for (at, &x) in visible.iter().enumerate() {
        let mut counts = BTreeMap::<i64, u64>::new();
        expected.iter().for_each(|values| *counts.entry(values[at]).or_default() += 1);
        let count = |value| (value, found.solutions_with(x, value).unwrap().to_u64().unwrap());
        assert_eq!(
            BTreeMap::from_iter(found.of(x).into_iter().map(count)),
            counts,
            "counts, {context}"
        );
    }
}

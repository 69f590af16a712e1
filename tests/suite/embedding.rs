//! The library inside another program: its expressions, functions, runs, stops and files.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use cpsolve::*;
use fastrand::Rng;

#[allow(dead_code)]
#[path = "../../examples/custom_function.rs"]
mod example;

type Meaning<T> = Box<dyn Fn(&[i64]) -> T>;

fn number(random: &mut Rng, xs: &[Var], depth: u32) -> (Expr, Meaning<i64>) {
    let (at, k) = (random.usize(..xs.len()), random.i64(-3..=3));
    if depth == 0 {
        return match random.u8(..4) {
            0 => (k * xs[at] - xs[0], Box::new(move |v| k * v[at] - v[0])),
            1 => (k - xs[at] * xs[1], Box::new(move |v| k - v[at] * v[1])),
            2 => (xs[at] + (-xs[2] + k), Box::new(move |v| v[at] - v[2] + k)),
            _ => (k.into(), Box::new(move |_| k)),
        };
    }
    let ((a, p), (b, q)) = (number(random, xs, depth - 1), number(random, xs, depth - 1));
    match random.u8(..7) {
        0 => (a * b, Box::new(move |v| p(v) * q(v))),
        1 => (a.min(b), Box::new(move |v| p(v).min(q(v)))),
        2 => (a.abs() - b, Box::new(move |v| p(v).abs() - q(v))),
        3 => (Expr::apply([a, b], |v| v[0] ^ v[1]), Box::new(move |v| p(v) ^ q(v))),
        4 => (a.at_least(b).into(), Box::new(move |v| (p(v) >= q(v)).into())),
        5 => (a.differs(b).into(), Box::new(move |v| (p(v) != q(v)).into())),
        _ => ([a, b].into_iter().sum(), Box::new(move |v| p(v) + q(v))),
    }
}

#[test]
fn expressions_agree_with_plain_arithmetic() {
    let mut partly_true = 0;
    for seed in 0..400 {
        let (random, mut model) = (&mut Rng::with_seed(seed), Model::new());
        let xs = model.vars(5, -1..=2);
        let [(a, p), (b, q), (c, r)] = [2, 1, 1].map(|depth| number(random, &xs, depth));
        let total = model.define(c.clone() + xs[3] + xs[4]).unwrap();
        model
            .require(
                (a.at_most(b) | c.equals(0)) & !Formula::from(xs[0].differs(1)) | total.equals(2),
            )
            .unwrap();
        let all = (0..4i64.pow(5))
            .map(|n| Vec::from_iter((0..5).rev().map(|at| (n >> (2 * at) & 3) - 1)));
        let holds =
            |v: &Vec<i64>| (p(v) <= q(v) || r(v) == 0) && v[0] == 1 || r(v) + v[3] + v[4] == 2;
        let expected = Vec::from_iter(all.filter(holds));
        let learning = [Learning::On, Learning::Off][seed as usize % 2];
        let listed =
            Solver::new(&model).learning(learning).order(Order::Dictionary).solutions().unwrap();
        assert_eq!(
            Vec::from_iter(listed.map(|it| it.unwrap().values(&xs))),
            expected,
            "seed {seed}"
        );
        partly_true += usize::from(!expected.is_empty());
    }
    assert!(partly_true > 300);
}

#[test]
fn an_expression_that_cannot_be_lowered_is_an_error() {
    let (mut model, stranger) = (Model::new(), Model::new().var(0..=1));
    let x = model.var(0..=i64::MAX);
    assert!(model.define(x * x).unwrap_err().to_string().contains("does not fit in 64 bits"));
    assert!(
        model.require((x + stranger).equals(1)).unwrap_err().to_string().contains("another model")
    );
    model.require((3 * x + 2 * x).equals(35)).unwrap();
    assert_eq!(Solver::new(&model).solve().unwrap().solution().unwrap().value(x), 7);
}

#[test]
fn a_function_stands_wherever_a_number_can() {
    let digits = |x: i64| x.to_string().bytes().map(|byte| i64::from(byte - b'0')).sum::<i64>();
    let loader = Loader::new().registry(example::registry());
    // The first is tabulated, and the second is too wide even to find the function's range.
    for step in [1, 1_000_003] {
        let text = format!(
            "var x in [k * {step} for k in 1..60]; var y in 0..30; digit_sum(x) + 1 = y
            not digit_sum(x + y) < digit_sum(81) or x = 7 * digit_sum(x)"
        );
        let holds =
            |&x: &i64| digits(x) < 30 && (digits(x + digits(x) + 1) >= 9 || x == 7 * digits(x));
        let program = loader.load_text(&text).unwrap();
        for learning in [Learning::On, Learning::Off] {
            let count = Solver::new(program.model()).learning(learning).count().unwrap();
            assert_eq!(count, (1..=60).map(|k| k * step).filter(holds).count() as u64);
        }
    }
    let program = loader.load_text("var x[digit_sum(11)] in 47..47; show digit_sum(x[2])").unwrap();
    let outcome = Solver::new(program.model()).solve().unwrap();
    assert_eq!(program.text(outcome.solution().unwrap()), "digit_sum(x[2]) = 11\n");
    let error = loader.load_text("var x in 1..9\ndigit_sum([x]) = 1").err().unwrap().to_string();
    assert!(
        error.contains("expected a number, found a list") && error.contains(":2:11"),
        "{error}"
    );
}

#[test]
fn a_run_outlives_its_model_and_moves_between_threads() {
    let program = Loader::new().param("n", 8).load_file("examples/golomb.cp").unwrap();
    let mut run = Solver::new(program.model()).start(Query::ONE).unwrap();
    drop(program);
    let (mut improvements, mut event) = (Vec::new(), Event::Paused);
    while event != Event::Over {
        (event, run) =
            std::thread::spawn(move || (run.step(200_000).unwrap(), run)).join().unwrap();
        improvements.extend(run.summary().objective.filter(|_| event == Event::Improved));
    }
    let summary = run.summary();
    assert!(improvements.len() > 1 && improvements.is_sorted_by(|a, b| a > b), "{improvements:?}");
    assert_eq!(
        (summary.ending, summary.objective, summary.bound),
        (Ending::Complete, Some(34), Some(34))
    );
}

/// `x != y`, which counts how often the solver looks at it.
#[derive(Debug)]
struct Watched(Var, Var, Arc<AtomicUsize>);

impl Constraint for Watched {
    fn scope(&self) -> Vec<Var> {
        self.2.fetch_add(1, Relaxed);
        vec![self.0, self.1]
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.value(self.0) != values.value(self.1)
    }

    fn structure(&self) -> Structure<'_> {
        self.2.fetch_add(1, Relaxed);
        Structure::Opaque
    }
}

#[test]
fn a_stop_is_heeded_in_every_pass_and_never_looks_like_an_answer() {
    let (mut model, looks) = (Model::new(), Arc::new(AtomicUsize::new(0)));
    let xs = model.vars(3_000, 1..=2);
    xs.windows(2).for_each(|pair| model.post(Watched(pair[0], pair[1], looks.clone())));
    for query in [Query::ONE, Query::ALL, Query::COUNT] {
        let run_until = |due: usize| {
            let (mut options, seen) = (Options::default(), looks.clone());
            options.stop = Stop::when(move || seen.load(Relaxed) >= due);
            looks.store(0, Relaxed);
            let mut run = Solver::new(&model).options(options).start(query).unwrap();
            while run.step(u64::MAX).unwrap() != Event::Over {}
            (run.summary(), looks.load(Relaxed))
        };
        let (whole, total) = run_until(usize::MAX);
        assert!(whole.solutions == if query == Query::ONE { 1 } else { 2 } && total > 10_000);
        for due in (0..total).step_by(total / 23) {
            let (summary, seen) = run_until(due);
            assert!(seen < due + 2_000, "{query:?}: stopped at {due}, and went on to {seen}");
            assert!(summary.ending == Ending::CutShort || summary.solutions == whole.solutions);
            assert!(summary.solutions <= whole.solutions);
        }
    }
}

#[test]
fn files_come_from_the_caller() {
    let files = |path: &Path| match path.to_str() {
        Some("in/model.cp") => {
            Ok(b"use \"rules.cp\"; param p[n]; var x in 0..9; total(x, p)".to_vec())
        }
        Some("in/rules.cp") => Ok(b"def total(x, p) = x = sum(p)".to_vec()),
        Some("data.csv") => Ok(b"1,2,4".to_vec()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    let loader = Loader::new().files(files).data("data.csv");
    let program = loader.load_file("in/model.cp").unwrap();
    assert_eq!(
        program.text(Solver::new(program.model()).solve().unwrap().solution().unwrap()),
        "x = 7\n"
    );
    assert!(loader.load_file("Cargo.toml").err().unwrap().to_string().contains("no such file"));
    let stopped = Loader::new().stop(Stop::when(|| true)).load_text("for i in 1..10^7 {}");
    assert!(matches!(stopped, Err(Error::Stopped { .. })));
}

#[test]
fn the_deepest_models_need_no_large_stack() {
    let lets: String = (1..1900).map(|k| format!("let a{k} = max(a{} - y, x)\n", k - 1)).collect();
    let nest = |inner: String| format!("{}{inner}{}", "-(".repeat(90), ")".repeat(90));
    let defs: String =
        (1..190).map(|k| format!("def f{k}(v) = {}\n", nest(format!("f{}(v)", k - 1)))).collect();
    let text = format!(
        "var x, y in 0..200\nlet a0 = 3 * x\n{lets}def f0(v) = v\n{defs}f189(a1899) = 7; y = 1; show a1899"
    );
    let solve = move || {
        let program = Loader::new().load_text(&text).unwrap();
        program.text(Solver::new(program.model()).solve().unwrap().solution().unwrap())
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(solve);
    assert_eq!(thread.unwrap().join().unwrap(), "a1899 = 7\n");
}

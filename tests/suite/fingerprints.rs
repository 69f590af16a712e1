//! A shard's fingerprint is a function of what the model means, and of the way that it is split.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use cpsolve::constraints::*;
use cpsolve::*;

/// That of the model which `post` makes of six variables from 0 to 9. A clause leaves it with no
/// solution, and so nothing to split: only the model can tell two of these apart.
fn fingerprint(post: impl FnOnce(&mut Model, Vec<Var>)) -> String {
    let mut model = Model::new();
    let xs = model.vars(6, 0..=9);
    post(&mut model, xs);
    model.post(Clause::new([]));
    of_run(first_of_two(&model))
}

fn of_run(solver: Solver<'_>) -> String {
    let mut run = solver.start(Query::COUNT).unwrap();
    while run.step(u64::MAX).unwrap() != Event::Over {}
    let summary: serde_json::Value =
        serde_json::from_str(&run.summary().json(Default::default())).unwrap();
    summary["shard"]["fingerprint"].as_str().unwrap().into()
}

fn first_of_two(model: &Model) -> Solver<'_> {
    let mut options = Options::default();
    options.shard = Shard::new(1, 2);
    Solver::new(model).options(options)
}

/// Each posts one constraint, which differs with the number.
const KINDS: &[fn(&mut Model, Vec<Var>, i64)] = &[
    |m, xs, k| m.post(Linear::new([(k + 1, xs[0])], Relation::AtMost, 3)),
    |m, xs, k| m.post(Linear::new([(1, xs[0])], Relation::Equal, 3).only_if(xs[1].equals(k))),
    |m, xs, k| m.post(Linear::new([(i64::MAX, xs[0]), (k + 1, xs[0])], Relation::Equal, 3)),
    |m, xs, k| m.post(Clause::new([xs[0].at_most(k)])),
    |m, xs, k| m.post(Table::new(xs, vec![vec![k; 6]]).unwrap()),
    |m, xs, k| m.post(AllDifferent::new([xs[0], xs[1] + k])),
    |m, xs, k| m.post(AllDifferentExcept::new(xs, k.into())),
    |m, xs, k| m.post(Member::new(xs[0], k..=5)),
    |m, xs, k| m.post(NoOverlap::new(xs, vec![k.into(); 6]).unwrap()),
    |m, xs, k| m.post(Tiling::new(xs, &[vec![1, k + 1]], &[1]).unwrap()),
    |m, xs, k| m.post(Element::new(k.into(), xs, 1.into())),
    |m, xs, k| m.post(Maximum::new(xs, k.into())),
    |m, xs, k| m.post(Product::new(xs[0], xs[1], k.into())),
    |m, xs, k| m.post(Cardinality::new(xs, vec![k], vec![2.into()]).unwrap()),
    |m, xs, k| m.post(Circuit::new(xs, k)),
    |m, xs, k| m.post(Subcircuit::new(xs, k)),
    |m, xs, k| m.post(Inverse::new((xs.clone(), k), (xs, 0))),
    |m, xs, k| m.post(Regular::runs(xs, &[1 + k, 2 - k]).unwrap()),
    |m, xs, k| m.post(Regular::new(xs, &[vec![0, 1, 1], vec![1, 1, 0]], 0, &[k]).unwrap()),
    |m, xs, k| m.post(Loop::new(&[[0, 1], [1, 2 * k as usize]], xs[..2].into()).unwrap()),
    |m, xs, k| m.post(Forest::new(&[[0, 1], [1, 2 * k as usize]], xs[..2].into()).unwrap()),
    |m, xs, k| m.post(Connected::new(xs.chunks(2 + k as usize).map(Vec::from).collect()).unwrap()),
    |m, xs, k| {
        let function = Expr::apply(xs, move |values| values[0] + values[5] * k);
        m.require(function.at_least(3)).unwrap()
    },
    // Its verdicts tell it apart, whatever its `Debug` text is.
    |m, xs, k| m.post(Total { xs: xs[..3].into(), total: k, note: Noise }),
    // A sample of its verdicts does not.
    |m, xs, k| m.post(Total { xs, total: k, note: () }),
    |m, xs, k| m.post(Identified(Total { xs, total: k, note: Noise })),
];

#[test]
fn models_that_differ_have_different_fingerprints() {
    let mut seen = BTreeSet::new();
    for (number, post) in KINDS.iter().enumerate() {
        for k in [0, 1] {
            let [first, again] = [(); 2].map(|()| fingerprint(|model, xs| post(model, xs, k)));
            assert_eq!(first, again, "kind {number}");
            assert!(seen.insert(first), "kind {number}");
        }
    }
}

/// If this fails, the shards that people have stored no longer merge with new ones.
#[test]
fn the_fingerprint_of_a_model_stays_as_it_is() {
    let all = |model: &mut Model, xs: Vec<Var>| {
        KINDS[..22].iter().for_each(|post| post(model, xs.clone(), 1));
    };
    assert_eq!(fingerprint(all), "cc4cf1fed257ebe2cb9bdea2595bdb41");
}

#[test]
fn assumptions_are_part_of_the_model() {
    let mut model = Model::new();
    let x = model.var(0..=9);
    let [low, high] = [3, 4].map(|most| of_run(first_of_two(&model).assume(x.at_most(most))));
    assert_ne!(low, high);
}

#[test]
fn an_optimum_that_every_shard_finds_is_not_added_up() {
    let mut model = Model::new();
    let x = model.var(0..=9);
    model.minimize(x);
    let mut run = first_of_two(&model).start(Query::ONE).unwrap();
    while run.step(u64::MAX).unwrap() != Event::Over {}
    let summary = run.summary().json(Default::default());
    let files = |_: &std::path::Path| Ok(summary.clone().into_bytes());
    let refusal = tools::merge(&files, &["1.json"]).unwrap_err().to_string();
    assert!(refusal.contains("looked for one solution"), "{refusal}");
}

/// Its `Debug` text is never the same twice, like that of a hash set or an address.
struct Noise;

impl fmt::Debug for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        write!(f, "{}", CALLS.fetch_add(1, Relaxed))
    }
}

#[derive(Debug)]
struct Total<N> {
    xs: Vec<Var>,
    total: i64,
    #[expect(dead_code, reason = "only `Debug` reads it")]
    note: N,
}

impl<N: fmt::Debug + Send + Sync + 'static> Constraint for Total<N> {
    fn scope(&self) -> Vec<Var> {
        self.xs.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.values(&self.xs).iter().sum::<i64>() == self.total
    }
}

#[derive(Debug)]
struct Identified(Total<Noise>);

impl Constraint for Identified {
    fn scope(&self) -> Vec<Var> {
        self.0.scope()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.0.holds(values)
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("total");
        fingerprint.numbers([self.0.total]);
    }
}

//! The structure that a constraint from another crate claims is held to its `holds`.

use cpsolve::constraints::*;
use cpsolve::*;

/// It means one built-in constraint, and claims the structure of another.
#[derive(Debug)]
struct Claim {
    meant: Box<dyn Constraint>,
    claimed: Box<dyn Constraint>,
}

fn claim(meant: impl Constraint, claimed: impl Constraint) -> Claim {
    Claim { meant: Box::new(meant), claimed: Box::new(claimed) }
}

impl Constraint for Claim {
    fn scope(&self) -> Vec<Var> {
        [self.meant.scope(), self.claimed.scope()].concat()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.meant.holds(values)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        self.meant.post(setup)
    }

    fn structure(&self) -> Structure<'_> {
        self.claimed.structure()
    }
}

fn tasks(starts: &[Var], length: i64, capacity: i64) -> Cumulative {
    let all = |value: i64| vec![value.into(); starts.len()];
    Cumulative::new(starts.into(), all(length), all(1), capacity.into()).unwrap()
}

fn sum(xs: &[Var], relation: Relation, total: i64) -> Linear {
    Linear::new(xs.iter().map(|&x| (1, x)), relation, total)
}

fn tiling(xs: &[Var], pieces: i64) -> Tiling {
    let piece = |label: i64, at: i64| vec![label, 2 * at - 1, 2 * at];
    let rows = (1..=6).flat_map(|label| (1..=6).map(move |at| piece(label, at)));
    let rows = Vec::from_iter(rows.take(pieces as usize));
    Tiling::new(xs.into(), &rows, &[1, 2, 3, 4, 5, 6]).unwrap()
}

/// Makes a constraint on twelve variables, or else one that is nearly the same.
type Pair = fn(&[Var], bool) -> Box<dyn Constraint>;

/// With the greatest value of the variables. Random assignments seldom tell the two apart.
const PAIRS: &[(i64, Pair)] = &[
    (1_000_000, |xs, slip| Box::new(tasks(xs, 3, 1 + i64::from(slip)))),
    (1_000_000, |xs, slip| Box::new(tasks(xs, 500 + i64::from(slip), 1))),
    (1_000_000, |xs, slip| Box::new(tasks(&xs[usize::from(slip)..], 3, 1))),
    (12, |xs, slip| Box::new(tasks(xs, 1, 1 + i64::from(slip)))),
    (1_000_000, |xs, slip| Box::new(sum(xs, Relation::AtMost, 1000 + i64::from(slip)))),
    (1_000_000, |xs, slip| Box::new(sum(xs, Relation::Equal, 77_777 + i64::from(slip)))),
    (1_000_000, |xs, slip| Box::new(sum(xs, Relation::NotEqual, 77_777 + i64::from(slip)))),
    (1_000, |xs, slip| {
        Box::new(sum(&xs[1..], Relation::AtMost, 99).only_if(xs[0].at_least(500 + i64::from(slip))))
    }),
    (12, |xs, slip| Box::new(AllDifferent::new(xs[usize::from(slip)..].to_vec()))),
    (12, |xs, slip| {
        if slip {
            Box::new(Subcircuit::new(xs.into(), 1))
        } else {
            Box::new(Circuit::new(xs.into(), 1))
        }
    }),
    (6, |xs, slip| Box::new(tiling(xs, 36 - i64::from(slip)))),
    (1_000, |xs, slip| {
        let rows = (1..=20 + i64::from(slip)).map(|value| vec![7 * value; 12]);
        Box::new(Table::new(xs.into(), rows.collect()).unwrap())
    }),
    (1_000, |xs, slip| Box::new(Maximum::new(xs[1 + usize::from(slip)..].into(), xs[0]))),
    (1_000, |xs, slip| Box::new(Element::new(xs[0], xs[2..12 - usize::from(slip)].into(), xs[1]))),
    (1_000, |xs, slip| Box::new(Product::new(xs[0], xs[1], xs[2] + i64::from(slip)))),
    (1_000_000, |xs, slip| Box::new(Member::new(xs[0], 5..=500 + i64::from(slip)))),
    (6, |xs, slip| {
        Box::new(Inverse::new((xs[..6].into(), 1), (xs[6..].into(), 1 - i64::from(slip))))
    }),
    (1_000, |xs, slip| {
        let count = Var::constant(10 + i64::from(slip));
        Box::new(Cardinality::new(xs.into(), vec![7], vec![count]).unwrap())
    }),
    (1_000, |xs, slip| Box::new(Clause::new(xs.iter().map(|x| x.at_least(2 + i64::from(slip)))))),
];

#[test]
fn a_structure_that_is_nearly_right_is_an_error_and_a_right_one_is_not() {
    let mut faults = Vec::new();
    for (number, &(max, make)) in PAIRS.iter().enumerate() {
        for [meant, claimed] in [[false, false], [false, true], [true, false]] {
            let mut model = Model::new();
            let xs = model.vars(12, 1..=max);
            model.post(Claim { meant: make(&xs, meant), claimed: make(&xs, claimed) });
            let error = Solver::new(&model).start(Query::ONE).err().map(|it| it.to_string());
            if error.as_ref().is_some_and(|it| it.contains("its `structure`")) != (meant != claimed)
            {
                faults.push((number, meant, claimed, error));
            }
        }
    }
    assert_eq!(faults, []);
}

/// One machine, except that it takes all its tasks at once at one time, which no audit will try.
#[derive(Debug)]
struct Oven(Vec<Var>);

impl Constraint for Oven {
    fn scope(&self) -> Vec<Var> {
        self.0.clone()
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.values(&self.0) == [17, 17, 17, 17] || tasks(&self.0, 30, 1).holds(values)
    }

    fn structure(&self) -> Structure<'_> {
        let tasks = self.0.iter().map(|&start| [start, 30.into(), 1.into()]);
        Structure::Schedule(tasks.collect(), 1.into())
    }
}

#[test]
fn no_optimum_rests_on_a_claimed_schedule() {
    let mut model = Model::new();
    let (starts, end) = (model.vars(4, 0..=60), model.var(0..=90));
    starts.iter().for_each(|&start| model.post(sum(&[start, -end], Relation::AtMost, -30)));
    model.post(Oven(starts));
    model.minimize(end);
    let Outcome::Optimal(best) = Solver::new(&model).solve().unwrap() else { panic!() };
    assert_eq!(best.value(end), 47);
}

#[test]
fn the_tools_audit_a_claim_too() {
    let registry = Registry::new().with("below(x, y)", |a| {
        let xs = [a.var()?, -a.var()?];
        Ok(claim(sum(&xs, Relation::AtMost, -1), sum(&xs, Relation::AtMost, -2)))
    });
    let text = "var x, y in 1..2\nbelow(x, y)";
    let template = Loader::new().registry(registry).open_text("model.cp", text);
    let options = Options::default();
    for result in [
        tools::explain(&template, &options).map(drop),
        tools::Tutor::new(&template, &options).and_then(|tutor| tutor.grade()).map(drop),
    ] {
        assert!(result.unwrap_err().to_string().contains("its `structure` rejects"));
    }
}

use std::collections::HashSet;

use super::plan::SweepPlan;
use super::vectors::Vectors;
use super::walk::Sweep;
use crate::solver::constraints::{AllDifferent, Linear};
use crate::solver::count::walker::Walker;
use crate::solver::engine::{Assignment, IntSet, Relation, Var};
use crate::solver::model::Model;

fn random_model(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::new();
    let (spread, scale) =
        (*random.choice(&[4, 8, 8, 60]).unwrap(), *random.choice(&[1, 1, 3, 1 << 30]).unwrap());
    let xs: Vec<Var> = (0..random.usize(1..=6))
        .map(|_| {
            model.var((0..random.usize(1..=7)).map(|_| random.i64(-2..spread)).collect::<IntSet>())
        })
        .collect();
    // Totals come from one assignment, so that most models have solutions.
    let pick = |domain: &IntSet| random.choice(domain.iter().collect::<Vec<_>>()).unwrap();
    let planted = Assignment::new(model.domains.iter().map(pick).collect());
    for _ in 0..random.usize(0..=4) {
        let scope: Vec<Var> = xs.iter().copied().filter(|_| random.u8(..3) > 0).collect();
        if random.u8(..3) == 0 {
            let is_negated = random.bool();
            let view = |&x: &Var| if is_negated { -x } else { x } + random.i64(0..=1);
            model.post(AllDifferent::new(scope.iter().chain(scope.first()).map(view)));
            continue;
        }
        let mut factor = || if random.bool() { 1 } else { -1 } * if random.u8(..3) == 0 { random.i64(1..=scale) } else { 1 };
        let terms: Vec<(i64, Var)> = scope.iter().map(|&x| (factor(), x)).collect();
        let total: i64 = terms.iter().map(|&(a, x)| a * planted.value(x)).sum();
        let relations = [Relation::Equal, Relation::Equal, Relation::AtMost, Relation::NotEqual];
        model.post(Linear::new(terms, random.choice(relations).unwrap(), total));
    }
    model
}

fn brute_force(model: &Model, values: &mut Assignment) -> u128 {
    let Some(domain) = model.domains.get(values.plain.len()) else {
        return model.verify(values).is_ok().into();
    };
    let count = |value| {
        values.plain.push(value);
        let count = brute_force(model, values);
        values.plain.pop();
        count
    };
    domain.iter().map(count).sum()
}

#[test]
fn every_order_and_instruction_set_finds_what_brute_force_does() {
    let mut swept = 0;
    for seed in 0..3_000 {
        let model = random_model(&mut fastrand::Rng::with_seed(seed));
        let expected = brute_force(&model, &mut Assignment::new(Vec::new()));
        let mut order = None;
        for (vectors, lists) in
            Vectors::available().into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let Some(mut plan) = SweepPlan::with(&model, lists, &[], vectors) else { continue };
            (0..seed % 4).for_each(|_| plan.improve());
            let (mut sweeps, mut count) =
                (vec![Box::new(Sweep::new(&mut plan)) as Box<dyn Walker>], 0);
            let (mut batch, mut listed) = (Vec::new(), Vec::new());
            while let Some(mut sweep) = sweeps.pop() {
                while !sweep.run(500, &mut batch) {
                    listed.append(&mut batch);
                    sweeps.extend((seed % 2 == 0).then(|| sweep.split()).flatten());
                }
                count += sweep.tally().solutions;
            }
            listed.append(&mut batch);
            assert!(listed.iter().all(|values| model.verify(values).is_ok()), "seed {seed}");
            assert_eq!(listed.len() as u128, expected * u128::from(lists), "seed {seed}");
            assert_eq!(HashSet::<_>::from_iter(&listed).len(), listed.len(), "seed {seed}");
            if lists {
                assert_eq!(*order.get_or_insert(listed.clone()), listed, "seed {seed}");
            }
            assert_eq!(count, expected, "seed {seed} with {}: {model:?}", vectors.name());
            swept += usize::from(expected > 0 && lists && vectors.name() == "portable");
        }
    }
    assert!(swept > 1_500, "only {swept} models had solutions and suited a sweep");
}

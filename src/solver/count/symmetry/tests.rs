use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::{Branch, Symmetries};
use crate::language::compile::Loader;
use crate::solver::constraints::{AllDifferent, Clause, Linear, Maximum, Table};
use crate::solver::engine::{Assignment, Relation, Var};
use crate::solver::model::Model;
use crate::solver::presolve::settled;

/// Each constraint is posted again with its variables turned round a circle, and perhaps with its
/// values reversed. Now and then one copy, one domain or one variable's role is different.
fn random_model(random: &mut fastrand::Rng) -> Model {
    let (count, top) = (random.usize(2..=6), random.i64(1..=3));
    let mut model = Model::new();
    let mut var = |_| {
        let domain = 0..=top + i64::from(random.u8(..20) == 0);
        model.add_var(domain.into(), random.u8(..12) > 0)
    };
    let xs: Vec<Var> = (0..count).map(&mut var).collect();
    let (stride, signs) = (random.usize(1..=2), random.usize(1..=2));
    for _ in 0..random.usize(1..=2) {
        let (seed, arity) = (random.u64(..), random.usize(2..=count.min(4)));
        let mut places: Vec<usize> = (0..count).collect();
        random.shuffle(&mut places);
        for (turn, sign) in
            (0..count).step_by(stride).flat_map(|turn| (0..signs).map(move |sign| (turn, sign)))
        {
            let view = |&place: &usize| {
                [xs[(place + turn) % count], -xs[(place + turn) % count] + top][sign]
            };
            let seed = seed + u64::from(random.u8(..25) == 0);
            post(&mut model, places[..arity].iter().map(view).collect(), top, seed);
        }
    }
    model
}

fn post(model: &mut Model, xs: Vec<Var>, top: i64, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let relation = random.choice([Relation::Equal, Relation::AtMost, Relation::NotEqual]).unwrap();
    let mut atom =
        |x: Var| random.choice([x.equals(1), x.differs(0), x.at_most(1), x.differs(top)]).unwrap();
    let atoms: Vec<_> = xs.iter().map(|&x| atom(x)).collect();
    let terms: Vec<_> = xs.iter().map(|&x| (random.choice([1, 1, -1, 2]).unwrap(), x)).collect();
    let total = random.i64(0..=2 * top);
    match random.u8(..9) {
        0 | 1 => model.post(AllDifferent::new(xs)),
        2 => model.post(Clause::new(atoms)),
        3 => model.post(Linear::new(terms[1..].to_vec(), relation, total).only_if(atoms[0])),
        4 => {
            let rows = (0..12).map(|_| vec![random.i64(0..=top), random.i64(0..=top)]);
            model.post(Table::new(xs[..2].to_vec(), rows.collect()).unwrap())
        }
        5 if seed.is_multiple_of(3) => model.post(Maximum::new(xs[1..].to_vec(), xs[0])),
        5 => model.post(Linear::new([(1, xs[0]), (-1, xs[1])], Relation::NotEqual, 0)),
        _ => model.post(Linear::new(terms, relation, total)),
    }
}

fn brute_force(model: &Model) -> Vec<Assignment> {
    let extend = |starts: Vec<Vec<i64>>, domain: &crate::solver::engine::IntSet| {
        starts
            .iter()
            .flat_map(|start| domain.iter().map(|value| [&start[..], &[value]].concat()))
            .collect()
    };
    let all = model.domains.iter().fold(vec![Vec::new()], extend).into_iter().map(Assignment::new);
    all.filter(|values| model.verify(values).is_ok()).collect()
}

#[test]
fn the_weighted_branches_add_up_to_the_count() {
    let mut saved = 0;
    for seed in 0..1_500 {
        let model = random_model(&mut fastrand::Rng::with_seed(seed));
        let (solutions, visible) = (brute_force(&model), model.visible().collect::<Vec<_>>());
        let count = |branch: &Branch| {
            let inside = solutions
                .iter()
                .filter(|values| branch.atoms.iter().all(|&atom| values.satisfies(atom)));
            &branch.weight
                * inside.map(|values| values.values(&visible)).collect::<FxHashSet<_>>().len()
        };
        let Some(model) = settled(model).filter(|_| !solutions.is_empty()) else { continue };
        let (symmetries, mut branches) =
            (Symmetries::new(&model).unwrap(), vec![Branch::root(true)]);
        while let Some(branch) = branches.pop() {
            let domains = model.narrowed(&branch.atoms).and_then(|model| model.settled_domains());
            let Some(children) =
                domains.and_then(|domains| symmetries.split(&branch, &domains, &[]))
            else {
                continue;
            };
            assert_eq!(
                children.iter().map(count).sum::<UBig>(),
                count(&branch),
                "seed {seed}: {branch:?} of {model:?}"
            );
            saved += usize::from(branch.atoms.is_empty());
            branches.extend(children.into_iter().filter(|child| child.is_symmetric));
        }
    }
    assert!(saved > 500, "only {saved} models had a symmetry");
}

#[test]
fn known_puzzles_have_their_known_groups() {
    // A Latin square's rows, columns and symbols can each be permuted, and swap roles.
    let cases = [
        ("magic_square", 5, 64u64),
        ("queens", 9, 8),
        ("costas", 7, 4),
        ("langford", 7, 2),
        ("latin_square", 4, 24 * 24 * 24 * 6),
    ];
    for (name, n, order) in cases {
        let program = Loader::new().param("n", n).load_file(format!("examples/{name}.cp")).unwrap();
        let symmetries = Symmetries::new(&settled(program.model().clone()).unwrap()).unwrap();
        assert_eq!(symmetries.order(), (order.into(), true), "{name}");
    }
}

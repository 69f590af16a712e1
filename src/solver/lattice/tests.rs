//! Polytopes with large coefficients, against a count of their points one by one.

use dashu_int::{IBig, UBig};
use fastrand::Rng;

use super::{Dictionary, Lattice, PointCount};

#[test]
fn a_polytope_has_as_many_points_as_brute_force_finds() {
    let mut with_points = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(1..=4);
        let bounds = Vec::from_iter((0..count).map(|_| (random.i64(-4..=0), random.i64(0..=5))));
        let mut points = vec![Vec::new()];
        for &(min, max) in &bounds {
            let longer =
                |start: &Vec<i64>| Vec::from_iter((min..=max).map(|x| [&start[..], &[x]].concat()));
            points = points.iter().flat_map(longer).collect();
        }
        let planted = points[random.usize(..points.len())].clone();
        let mut row = |largest: i64| {
            let factors = Vec::from_iter((0..count).map(|_| random.i64(-largest..=largest)));
            let value = move |point: &[i64], factors: &[i64]| {
                point.iter().zip(factors).map(|(x, a)| x * a).sum::<i64>()
            };
            let total = value(&planted, &factors) - i64::from(random.u8(..8) == 0);
            let big = Vec::from_iter(factors.iter().map(|&factor| IBig::from(factor)));
            (big, IBig::from(total), move |point: &[i64]| total - value(point, &factors))
        };
        let mut lattice = Some(Lattice::new(bounds));
        for _ in 0..seed % 3 {
            let (factors, total, slack) = row(6);
            lattice = lattice.and_then(|lattice| lattice.restricted(&factors, &total));
            points.retain(|point| slack(point) == 0);
        }
        let Some(lattice) = lattice else {
            assert_eq!(points, Vec::<Vec<i64>>::new(), "seed {seed}");
            continue;
        };
        let mut inequalities = lattice.within_bounds();
        for _ in 0..seed % 4 {
            let (factors, total, slack) = row([3, 40][seed as usize % 2]);
            inequalities.push(lattice.inequality(&factors, &total));
            points.retain(|point| slack(point) >= 0);
        }
        assert!(points.is_empty() || Dictionary::new(lattice.basis.len(), &inequalities).is_some());
        let mut counting = PointCount::new(lattice.basis.len(), inequalities);
        while counting.result().is_none() {
            assert!(counting.step().is_ok(), "seed {seed}");
        }
        assert_eq!(counting.result(), Some(UBig::from(points.len())), "seed {seed}");
        with_points += usize::from(points.len() > 1);
    }
    assert!(with_points > 50);
}

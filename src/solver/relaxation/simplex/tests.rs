use super::{Simplex, Verdict};
use crate::solver::tuning::Tuning;

/// The least of `costs` times the columns, less `multiples` times each row's two sides, over the
/// bounds alone. No solution costs less.
fn bound(simplex: &Simplex, costs: &[f64], multiples: &[f64]) -> f64 {
    let reduced = |(at, column): (usize, &Vec<(u32, f64)>)| {
        let used: f64 = column.iter().map(|it| multiples[it.0 as usize] * it.1).sum();
        let cost = costs.get(at).unwrap_or(&0.0) - used;
        (cost * simplex.bounds[at][0]).min(cost * simplex.bounds[at][1])
    };
    simplex.columns.iter().enumerate().map(reduced).sum()
}

#[test]
fn every_verdict_has_its_certificate_as_bounds_and_rows_change() {
    let mut verdicts = [0; 2];
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..30);
        let costs = Vec::from_iter((0..count).map(|_| f64::from(random.i32(-9..10))));
        let mut simplex =
            Simplex::new(costs.clone(), vec![[0.0, 3.0]; count], Tuning::shrunk(seed));
        for _ in 0..40 {
            let (column, low) = (random.usize(..count), f64::from(random.i32(-3..2)));
            simplex.set_bounds(column, [low, (low + f64::from(random.i32(..7).max(0))).max(1.0)]);
            let mut entries =
                Vec::from_iter((0..count as u32).map(|at| (at, random.i32(-4..5).into())));
            entries.retain(|entry| entry.1 != 0.0 && random.bool());
            simplex.add_row(entries, [-f64::from(random.i32(0..9)), random.i32(0..9).into()]);
            match simplex.solve(f64::INFINITY, 10_000_000) {
                Verdict::Optimal => {
                    let values = simplex.values().to_vec();
                    let sum = |row: &Vec<(u32, f64)>| -> f64 {
                        row.iter().map(|it| it.1 * values[it.0 as usize]).sum()
                    };
                    let all = values[..count].iter().copied().chain(simplex.rows.iter().map(sum));
                    for (value, [low, high]) in all.zip(&simplex.bounds) {
                        assert!(low - 1e-5 <= value && value <= high + 1e-5, "seed {seed}");
                    }
                    assert!(simplex.probe(column, [1.0; 2], 5, f64::INFINITY) > -1e-6);
                    let cost: f64 = costs.iter().zip(&values).map(|(a, b)| a * b).sum();
                    let duals = simplex.duals(0.0);
                    assert!((bound(&simplex, &costs, &duals) - cost).abs() < 1e-2, "seed {seed}");
                    assert!((simplex.objective() - cost).abs() < 1e-2, "seed {seed}");
                    verdicts[0] += 1;
                }
                Verdict::Infeasible(place, sign) => {
                    let ray = Vec::from_iter(simplex.inverse_row(place).iter().map(|it| it * sign));
                    assert!(bound(&simplex, &[], &ray) > 0.0, "seed {seed}");
                    verdicts[1] += 1;
                }
                verdict => panic!("seed {seed}: {verdict:?}"),
            }
            let is_kept = |row| !simplex.is_slack(row) || random.u8(..8) > 0;
            let is_kept = Vec::from_iter((0..simplex.rows.len()).map(is_kept));
            simplex.retain(&is_kept, |_| false);
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

//! Random models as text: the whole language, and puzzles that need real search.

use fastrand::Rng;

use super::samples::language::{Generator, VISIBLE};
use super::samples::rings::Ring;
use super::samples::seeds;
use super::{Tally, compare, load, projected};
use crate::Var;
use crate::solver::tuning::Route;

#[test]
fn the_language_agrees_with_direct_evaluation() {
    let (mut tally, mut refused) = (Tally::default(), 0);
    for seed in seeds(0..350) {
        let sample = Generator::sample(seed);
        let program = match load(&sample.text, seed) {
            Ok(program) => program,
            Err(error) => {
                let is_too_wide = error.to_string().contains("does not fit in 64 bits");
                assert!(is_too_wide, "seed {seed}: {error}");
                refused += 1;
                continue;
            }
        };
        let solutions = projected(sample.solutions(), VISIBLE);
        let visible = ["x", "y", "z", "p", "q", "hue"].map(|name| program.vars(name).unwrap()[0]);
        compare(program.model(), &visible, &solutions, seed, &sample.text);
        tally.add(program.model(), !solutions.is_empty());
    }
    assert!(refused <= tally.models / 50, "{refused} models were refused as too wide");
    tally.expect(&[
        Route::Overlap,
        Route::Splits("depth-first"),
        Route::Restart,
        Route::Finishes("states"),
        Route::HelperSets,
    ]);
}

fn check(ring: Ring, seed: u64, tally: &mut Tally) {
    let program = load(&ring.text, seed).unwrap();
    let visible: Vec<Var> =
        ring.visible.iter().map(|name| program.vars(name).unwrap()[0]).collect();
    let solutions = projected(ring.solutions, visible.len());
    compare(program.model(), &visible, &solutions, seed, &ring.text);
    tally.add(program.model(), !solutions.is_empty());
}

#[test]
fn tight_puzzles_agree_with_backtracking() {
    let mut tally = Tally::default();
    seeds(0..300).for_each(|seed| check(Ring::tight(&mut Rng::with_seed(seed)), seed, &mut tally));
    tally.expect(&[
        Route::Finishes("depth-first"),
        Route::Finishes("learning"),
        Route::Finds("learning"),
        Route::Finds("local search"),
        Route::Finds("rapid restarts"),
        Route::NeighbourhoodImproves,
        Route::Splits("learning"),
        Route::Shares("learning"),
        Route::Shares("depth-first"),
        Route::SharedFact,
        Route::SharedClause,
        Route::Strides,
        Route::Restart,
        Route::ClauseDeletion,
        Route::TargetPhases,
        Route::Rephase,
        Route::KeptReason,
        Route::GivesUp("learning"),
        Route::Overlap,
        Route::Splits("depth-first"),
        Route::Shard,
    ]);
}

#[test]
fn symmetric_puzzles_agree_with_backtracking() {
    let mut tally = Tally::default();
    for seed in seeds(0..300) {
        let mut random = Rng::with_seed(seed);
        let (count, top) = (random.usize(3..=6), random.i64(2..=4));
        check(Ring::symmetric(&mut random, count, top), seed, &mut tally);
    }
    tally.expect(&[
        Route::Kernel,
        Route::Finishes("symmetry"),
        Route::Finds("sweep"),
        Route::Finishes("sweep"),
        Route::Splits("sweep"),
        Route::Overlap,
        Route::SortedListing,
        Route::Finishes("states"),
        Route::Shard,
    ]);
}

//! Random models over the whole language, against a direct evaluation of their syntax trees.
//!
//! `CPSOLVE_SEEDS=0..100000 cargo test --release random_models` runs more of them.

pub mod generate;
mod meaning;

use cpsolve::Loader;

use crate::random_linear::{compare, projected};
use generate::{Generator, VISIBLE};

/// The range in `CPSOLVE_SEEDS`, if it is set.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("CPSOLVE_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn solutions_agree_with_direct_evaluation() {
    let seeds = seeds(0..600);
    let (mut satisfiable, mut refused) = (0, 0);
    for seed in seeds.clone() {
        let sample = Generator::sample(seed);
        let program = match Loader::new().load_text(&sample.text) {
            Ok(program) => program,
            Err(error) => {
                assert!(
                    error.to_string().contains("does not fit in 64 bits"),
                    "seed {seed}: {error}"
                );
                refused += 1;
                continue;
            }
        };
        let solutions = sample.solutions();
        satisfiable += u64::from(!solutions.is_empty());
        let visible = ["x", "y", "z", "p", "q", "hue"].map(|name| program.vars(name).unwrap()[0]);
        compare(program.model(), &visible, &projected(solutions, VISIBLE), seed, &sample.text);
    }
    let count = seeds.end - seeds.start;
    println!("{count} models: {satisfiable} satisfiable, {refused} refused as too wide");
    assert!(satisfiable > count / 3 && refused <= count / 50);
}

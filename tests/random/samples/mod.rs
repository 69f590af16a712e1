//! Random models, each with a brute force that shares no code with the solver.

pub mod language;
mod meaning;
pub mod plans;
pub mod rings;

/// The range in `CPSOLVE_SEEDS`, if it is set.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("CPSOLVE_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// In dictionary order.
pub fn assignments(domains: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let extend = |partial: Vec<Vec<i64>>, domain: &Vec<i64>| {
        partial
            .iter()
            .flat_map(|start| domain.iter().map(move |&value| [&start[..], &[value]].concat()))
            .collect()
    };
    domains.iter().fold(vec![vec![]], extend)
}

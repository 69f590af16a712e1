//! Lays random lines through a grid. They go from side to side of cells, and no two share one.

use super::brief::Brief;
use crate::solver::random::Rng;

/// How many walks are tried for one line.
const TRIES: usize = 1_000;

pub(super) fn draw(brief: &Brief, random: &mut Rng) -> Option<Vec<Vec<usize>>> {
    let mut lines = Vec::new();
    for _ in 0..brief.count? {
        let line = (0..TRIES)
            .find_map(|_| walk(brief, &lines, random.usize(..brief.grid.area()), random))?;
        lines.push(line);
    }
    Some(lines)
}

/// Takes up the line through a cell, or else any line, and lays one from there.
pub(super) fn vary(brief: &Brief, lines: &mut Vec<Vec<usize>>, cell: usize, random: &mut Rng) {
    let own = lines.iter().position(|line| line.contains(&cell));
    let old = lines.swap_remove(own.unwrap_or_else(|| random.usize(..lines.len())));
    let mut new = (0..TRIES).find_map(|_| walk(brief, lines, cell, random)).unwrap_or(old);
    if random.bool() {
        new.reverse();
    }
    lines.push(new);
}

fn walk(
    brief: &Brief,
    others: &[Vec<usize>],
    start: usize,
    random: &mut Rng,
) -> Option<Vec<usize>> {
    let is_free = |cell: &usize| others.iter().all(|line| !line.contains(cell));
    let mut line = vec![Some(start).filter(is_free)?];
    for _ in 1..random.usize(brief.sizes.clone()) {
        let onward = brief.grid.beside(line[line.len() - 1]).filter(is_free);
        line.push(random.choice(Vec::from_iter(onward.filter(|cell| !line.contains(cell))))?);
    }
    Some(line)
}

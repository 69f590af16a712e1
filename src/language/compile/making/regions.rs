//! Cuts a grid into random regions.
//!
//! It starts from slices of a path that winds through the grid, and stirs them by two moves: a cell
//! goes to the next region, or two regions are joined and cut again along a random spanning tree.
//! That is the recombination chain of DeFord, Duchin and Solomon (2021).

use super::brief::Brief;
use crate::solver::random::Rng;

/// Moves for each cell, after which the slices no longer show.
const STIRS: usize = 12;
/// How often a change is tried, before the layout is left as it is.
const TRIES: usize = 20;

pub(super) fn draw(brief: &Brief, random: &mut Rng) -> Option<Vec<Vec<usize>>> {
    let (grid, least, most) = (brief.grid, *brief.sizes.start(), *brief.sizes.end());
    let counts = grid.area().div_ceil(most)..=grid.area() / least;
    let usual = (2 * grid.area() / (least + most)).max(*counts.start()).min(*counts.end());
    let count = brief.count.unwrap_or(usual);
    if !counts.contains(&count) {
        return None;
    }
    let mut pieces = vec![Vec::new(); count];
    for step in 0..grid.area() {
        let (row, along) = (step / grid.columns, step % grid.columns);
        let column = if row % 2 == 0 { along } else { grid.columns - 1 - along };
        pieces[step * count / grid.area()].push(row * grid.columns + column);
    }
    for _ in 0..STIRS * grid.area() {
        stir(brief, &mut pieces, random.usize(..grid.area()), random);
    }
    Some(pieces)
}

pub(super) fn vary(brief: &Brief, pieces: &mut [Vec<usize>], cell: usize, random: &mut Rng) {
    let mut at = cell;
    for _ in 0..TRIES {
        if stir(brief, pieces, at, random) {
            return;
        }
        at = random.choice(Vec::from_iter(brief.grid.beside(at))).unwrap_or(cell);
    }
}

/// Tries one move at a cell, and says whether that has changed anything.
fn stir(brief: &Brief, pieces: &mut [Vec<usize>], cell: usize, random: &mut Rng) -> bool {
    let piece_of = |cell: usize| pieces.iter().position(|piece| piece.contains(&cell)).unwrap_or(0);
    let own = piece_of(cell);
    let outside = brief.grid.beside(cell).filter(|other| !pieces[own].contains(other));
    let Some(other) = random.choice(Vec::from_iter(outside)).map(piece_of) else { return false };
    let rest = Vec::from_iter(pieces[own].iter().copied().filter(|&it| it != cell));
    let may_move = brief.sizes.contains(&rest.len())
        && brief.sizes.contains(&(pieces[other].len() + 1))
        && spanning_tree(brief, &rest, random).len() == rest.len();
    if may_move {
        pieces[own] = rest;
        pieces[other].push(cell);
        return true;
    }
    let Some([first, second]) = recut(brief, &[&pieces[own][..], &pieces[other]].concat(), random)
    else {
        return false;
    };
    let is_as_before = |piece: &[usize]| {
        piece.len() == pieces[own].len() && piece.iter().all(|it| pieces[own].contains(it))
    };
    let has_changed = !is_as_before(&first) && !is_as_before(&second);
    (pieces[own], pieces[other]) = (first, second);
    has_changed
}

/// The cells that the first can reach, each with the place in this list of the one that led to it.
fn spanning_tree(brief: &Brief, cells: &[usize], random: &mut Rng) -> Vec<(usize, usize)> {
    let (mut tree, mut frontier) = (Vec::<(usize, usize)>::new(), vec![(cells[0], 0)]);
    while !frontier.is_empty() {
        let (cell, parent) = frontier.swap_remove(random.usize(..frontier.len()));
        if tree.iter().all(|known| known.0 != cell) {
            let onward = brief.grid.beside(cell).filter(|next| cells.contains(next));
            frontier.extend(onward.map(|next| (next, tree.len())));
            tree.push((cell, parent));
        }
    }
    tree
}

fn recut(brief: &Brief, cells: &[usize], random: &mut Rng) -> Option<[Vec<usize>; 2]> {
    let tree = spanning_tree(brief, cells, random);
    let mut below = vec![1; tree.len()];
    for (at, &(_, parent)) in tree.iter().enumerate().skip(1).rev() {
        below[parent] += below[at];
    }
    let fits = |&at: &usize| {
        brief.sizes.contains(&below[at]) && brief.sizes.contains(&(tree.len() - below[at]))
    };
    let cut = random.choice(Vec::from_iter((1..tree.len()).filter(fits)))?;
    let (mut is_cut_off, mut parts) = (vec![false; tree.len()], [Vec::new(), Vec::new()]);
    for (at, &(cell, parent)) in tree.iter().enumerate() {
        is_cut_off[at] = at == cut || is_cut_off[parent];
        parts[usize::from(is_cut_off[at])].push(cell);
    }
    Some(parts)
}

//! Cuts a grid into random rectangles, by a search that fills the first empty cell each time.

use super::brief::Brief;
use crate::solver::random::Rng;

/// How often the search starts afresh, and how many rectangles it may lay for each cell before that.
const STARTS: usize = 200;
const TRIES_PER_CELL: usize = 20;

struct Tiler<'a> {
    brief: &'a Brief,
    is_empty: Vec<bool>,
    laid: Vec<Vec<usize>>,
    tries_left: usize,
}

pub(super) fn draw(brief: &Brief, random: &mut Rng) -> Option<Vec<Vec<usize>>> {
    (0..STARTS).find_map(|_| tile(brief, &Vec::from_iter(0..brief.grid.area()), random))
}

/// Takes up the rectangles at a cell and beside it, and lays others.
pub(super) fn vary(brief: &Brief, pieces: &mut Vec<Vec<usize>>, cell: usize, random: &mut Rng) {
    let near = Vec::from_iter(brief.grid.beside(cell).chain([cell]));
    let (taken, mut kept): (Vec<_>, Vec<_>) =
        pieces.iter().cloned().partition(|piece| piece.iter().any(|it| near.contains(it)));
    if let Some(laid) = tile(brief, &taken.concat(), random) {
        kept.extend(laid);
        *pieces = kept;
    }
}

fn tile(brief: &Brief, cells: &[usize], random: &mut Rng) -> Option<Vec<Vec<usize>>> {
    let mut is_empty = vec![false; brief.grid.area()];
    cells.iter().for_each(|&cell| is_empty[cell] = true);
    let mut tiler =
        Tiler { brief, is_empty, laid: Vec::new(), tries_left: TRIES_PER_CELL * cells.len() };
    // For each rectangle that is laid, the others that could have been.
    let mut untried: Vec<Vec<Vec<usize>>> = Vec::new();
    while let Some(first) = tiler.is_empty.iter().position(|&is_empty| is_empty) {
        let mut options = tiler.rectangles_from(first);
        random.shuffle(&mut options);
        untried.push(options);
        while !tiler.lay_one_of(untried.last_mut()?) {
            untried.pop();
            tiler.take_up()?;
        }
    }
    Some(tiler.laid)
}

impl Tiler<'_> {
    fn rectangles_from(&self, corner: usize) -> Vec<Vec<usize>> {
        let (grid, mut all) = (self.brief.grid, Vec::new());
        for height in 1..=grid.rows - corner / grid.columns {
            let mut cells = Vec::new();
            for left in corner..corner + grid.columns - corner % grid.columns {
                cells.extend((0..height).map(|down| left + down * grid.columns));
                if cells.len() > *self.brief.sizes.end()
                    || !cells.iter().all(|&it| self.is_empty[it])
                {
                    break;
                } else if self.brief.sizes.contains(&cells.len()) {
                    all.push(cells.clone());
                }
            }
        }
        all
    }

    /// Says whether one could be laid without leaving a cell that nothing can cover.
    fn lay_one_of(&mut self, options: &mut Vec<Vec<usize>>) -> bool {
        while self.tries_left > 0
            && let Some(cells) = options.pop()
        {
            self.tries_left -= 1;
            cells.iter().for_each(|&cell| self.is_empty[cell] = false);
            let (grid, is_empty) = (self.brief.grid, |cell: usize| self.is_empty[cell]);
            let is_cut_off = |cell: usize| is_empty(cell) && !grid.beside(cell).any(is_empty);
            let strands_one = !self.brief.sizes.contains(&1)
                && cells.iter().flat_map(|&cell| grid.beside(cell)).any(is_cut_off);
            self.laid.push(cells);
            if !strands_one {
                return true;
            }
            self.take_up();
        }
        false
    }

    fn take_up(&mut self) -> Option<()> {
        self.laid.pop()?.iter().for_each(|&cell| self.is_empty[cell] = true);
        Some(())
    }
}

//! The true cells of a grid form at most one region.
//!
//! Tarjan's search for cut vertices, from a true cell, over the cells that are not false, shows
//! those that cannot be reached, which must be false, and those that alone join true cells, which
//! must be true. The reason for either is the wall of false cells round the part that would be cut
//! off.

use crate::report::Error;
use crate::solver::engine::{
    Assignment, Atom, Conflict, Constraint, Domains, Priority, Propagator, Setup, Status, Var,
    Wake, Why,
};

/// The cells that are at least 1 form at most one region, joined side to side.
#[derive(Clone, Debug)]
pub struct Connected {
    cells: Vec<Atom>,
    neighbours: Vec<Vec<usize>>,
}

impl Connected {
    /// The rows must all be as long.
    pub fn new(rows: Vec<Vec<Var>>) -> Result<Connected, Error> {
        let width = rows.first().map_or(0, Vec::len);
        rows.iter().try_for_each(|row| {
            crate::solver::constraints::lists::same_length(
                ("the first row", width),
                ("another", row.len()),
            )
        })?;
        let cells: Vec<Atom> = rows.iter().flatten().map(|x| x.at_least(1)).collect();
        let around = |cell: usize| {
            let (left, right) = (
                (!cell.is_multiple_of(width)).then(|| cell - 1),
                (cell % width + 1 < width).then_some(cell + 1),
            );
            [cell.checked_sub(width), left, right, Some(cell + width)]
                .into_iter()
                .flatten()
                .filter(|&other| other < cells.len())
                .collect()
        };
        Ok(Connected { neighbours: (0..cells.len()).map(around).collect(), cells })
    }

    /// Each edge is the places of two of the `nodes`, from 0.
    pub(crate) fn graph(nodes: Vec<Var>, edges: &[Vec<i64>]) -> Result<Connected, Error> {
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for edge in edges {
            let [Some(a), Some(b)] = [0, 1]
                .map(|end| crate::solver::constraints::lists::position(edge[end], 0, nodes.len()))
            else {
                return Err(Error::Invalid(format!("the edge {edge:?} does not join two nodes")));
            };
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Ok(Connected { cells: nodes.iter().map(|x| x.at_least(1)).collect(), neighbours })
    }

    /// The cells that can be reached from `start` over cells that are `open`.
    fn region(&self, start: usize, open: impl Fn(usize) -> bool) -> Vec<bool> {
        let (mut inside, mut stack) = (vec![false; self.cells.len()], vec![start]);
        inside[start] = true;
        while let Some(cell) = stack.pop() {
            for &other in &self.neighbours[cell] {
                if !inside[other] && open(other) {
                    inside[other] = true;
                    stack.push(other);
                }
            }
        }
        inside
    }
}

impl Constraint for Connected {
    fn scope(&self) -> Vec<Var> {
        self.cells.iter().map(|atom| atom.var()).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let is_on = |cell: usize| values.satisfies(self.cells[cell]);
        let Some(start) = (0..self.cells.len()).find(|&cell| is_on(cell)) else { return true };
        self.region(start, is_on).iter().enumerate().all(|(cell, &inside)| inside || !is_on(cell))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.add(
            Traversal { grid: self.clone(), number: Vec::new(), stack: Vec::new() },
            Wake::Bounds,
            &self.scope(),
        );
    }
}

struct Traversal {
    grid: Connected,
    /// The order in which the cells were reached, from 1.
    number: Vec<u32>,
    stack: Vec<Visit>,
}

struct Visit {
    cell: usize,
    next_neighbour: usize,
    /// The earliest number that the subtree touches, and whether it holds a true cell.
    lowest: u32,
    holds_true: bool,
}

impl Propagator for Traversal {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Traversal { grid: Connected { cells, neighbours }, number, stack } = self;
        let Some(root) = cells.iter().position(|&atom| domains.is_true(atom)) else {
            return Ok(Status::Fixpoint);
        };
        domains.spend(8 * cells.len());
        number.clear();
        number.resize(cells.len(), 0);
        stack.clear();
        stack.push(Visit { cell: root, next_neighbour: 0, lowest: 1, holds_true: true });
        number[root] = 1;
        let mut visited = 1;
        while let Some(visit) = stack.last_mut() {
            if let Some(&cell) = neighbours[visit.cell].get(visit.next_neighbour) {
                visit.next_neighbour += 1;
                if number[cell] > 0 {
                    visit.lowest = visit.lowest.min(number[cell]);
                } else if !domains.is_false(cells[cell]) {
                    visited += 1;
                    number[cell] = visited;
                    stack.push(Visit {
                        cell,
                        next_neighbour: 0,
                        lowest: visited,
                        holds_true: domains.is_true(cells[cell]),
                    });
                }
            } else if let (Some(child), Some(parent)) = (stack.pop(), stack.last_mut()) {
                if child.holds_true && child.lowest >= number[parent.cell] {
                    domains
                        .enforce(cells[parent.cell], |why| why.later(2 * parent.cell as u32 + 1))?;
                }
                (parent.lowest, parent.holds_true) =
                    (parent.lowest.min(child.lowest), parent.holds_true || child.holds_true);
            }
        }
        for cell in (0..cells.len()).filter(|&cell| number[cell] == 0) {
            domains.enforce(!cells[cell], |why| why.later(2 * cell as u32))?;
        }
        Ok(Status::Fixpoint)
    }

    /// The hint is twice the cell, plus one if it was made true.
    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        let (grid, cell, is_bridge) = (&self.grid, hint as usize / 2, hint % 2 == 1);
        let all = || 0..grid.cells.len();
        let is_open: Vec<bool> =
            all().map(|other| other != cell && !why.is_true(!grid.cells[other])).collect();
        let on: Vec<usize> =
            all().filter(|&other| other != cell && why.is_true(grid.cells[other])).collect();
        let starts = if is_bridge {
            grid.neighbours[cell].iter().copied().filter(|&other| is_open[other]).collect()
        } else {
            vec![cell]
        };
        let reasons = starts.into_iter().filter_map(|start| {
            let inside = grid.region(start, |other| is_open[other]);
            let nearest = |is_inside: bool| {
                on.iter()
                    .filter(|&&other| inside[other] == is_inside)
                    .min_by_key(|other| other.abs_diff(cell))
            };
            let mut atoms = vec![grid.cells[*nearest(false)?]];
            if is_bridge {
                atoms.push(grid.cells[*nearest(true)?]);
            }
            let is_wall = |&other: &usize| {
                other != cell
                    && !inside[other]
                    && grid.neighbours[other].iter().any(|&next| inside[next])
            };
            atoms.extend(all().filter(is_wall).map(|wall| !grid.cells[wall]));
            Some(atoms)
        });
        let shortest = reasons.min_by_key(Vec::len).expect("some true cell lay beyond the wall");
        why.all(shortest);
    }

    fn priority(&self) -> Priority {
        Priority::Costly
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let width = case.size(0..=4);
        Connected::new((0..case.size(0..=3)).map(|_| case.vars(width..=width, 0..=1)).collect())
            .unwrap()
    });
}

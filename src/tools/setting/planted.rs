//! A solution that is kept by the names of its variables, so that it can be laid on another compilation
//! of the same model.

use crate::language::compile::{Planted, Program};
use crate::solver::engine::{Assignment, Atom, Var};

pub(super) fn by_name(program: &Program, solution: &Assignment) -> Planted {
    let outputs = program.outputs.iter();
    outputs.map(|(name, output)| (name.clone(), solution.plain[output.cells()].into())).collect()
}

/// A variable that is in no grid counts as being in the first cell.
pub(super) fn cell_of(program: &Program, x: Var) -> [i64; 2] {
    program.output_of(x.index()).and_then(|(_, output)| output.cell_of(x.index())).unwrap_or([1, 1])
}

/// That each variable has its value in a solution, for those whose cells are chosen.
pub(super) fn fixing(
    program: &Program,
    solution: &Planted,
    is_chosen: impl Fn([i64; 2]) -> bool,
) -> Vec<Atom> {
    let mut atoms = Vec::new();
    for (name, output) in &program.outputs {
        let values = solution.get(name).filter(|values| values.len() == output.cells().len());
        for (x, &value) in output.cells().map(Var::new).zip(values.into_iter().flatten()) {
            if is_chosen(cell_of(program, x)) {
                atoms.push(x.equals(value));
            }
        }
    }
    atoms
}

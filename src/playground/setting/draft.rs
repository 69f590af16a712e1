//! A model with data that may be unfinished.

use crate::language::compile::{Program, Request};
use crate::language::data::{Data, Datum};
use crate::output::Picture;
use crate::playground::project::Project;
use crate::report::Error;

pub(super) struct Draft {
    pub project: Project,
    pub program: Program,
    /// The bare puzzle.
    pub picture: Picture,
    /// The values of the parameters, but for those that are set beside the data.
    pub data: Data,
}

impl Draft {
    pub fn new(project: Project) -> Result<Draft, Error> {
        Draft::compiled(project, Request::default())
    }

    pub fn compiled(project: Project, request: Request) -> Result<Draft, Error> {
        let request = Request { keeps_claims: true, is_draft: true, ..request };
        let program = project.template()?.compile_for(request)?;
        let (values, known) = program.clue_values();
        let picture = program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
        let names = program.parameters.keys().filter(|name| !project.sets(name));
        let data =
            names.filter_map(|name| Some((name.clone(), plain_value(&program, name)?))).collect();
        Ok(Draft { project, program, picture, data })
    }

    /// Its rows and columns.
    pub fn size(&self) -> [usize; 2] {
        let [first, last] = self.picture.grid;
        [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize)
    }

    /// What the data file holds.
    pub fn supplied(&self) -> Data {
        let mut supplied = self.data.clone();
        supplied.retain(|name, _| self.program.parameters[name].is_supplied);
        supplied
    }

    /// The same without the arrays: such things as a number of stars.
    pub fn single_values(&self) -> Data {
        let mut single = self.supplied();
        single.retain(|_, value| !matches!(value, Datum::List(_)));
        single
    }
}

/// `given` takes a 0 for a blank, if the parameter does not say what one is.
pub(super) fn plain_value(program: &Program, name: &str) -> Option<Datum> {
    let (parameter, mut value) = (&program.parameters[name], program.parameter(name)?);
    if let Some(vars) = program.vars_given(parameter)
        && vars.iter().all(|&var| !program.model().domains[var].contains(0))
    {
        for at in 0..vars.len() {
            if let Some(cell) = cell_mut(&mut value, at)
                && *cell == Datum::Integer(0.into())
            {
                *cell = Datum::Blank;
            }
        }
    }
    Some(value)
}

/// An item of a list, or of a grid row by row.
pub(super) fn cell_mut(array: &mut Datum, at: usize) -> Option<&mut Datum> {
    let Datum::List(items) = array else { return None };
    match items.first() {
        Some(Datum::List(row)) if !row.is_empty() => {
            let width = row.len();
            cell_mut(items.get_mut(at / width)?, at % width)
        }
        _ => items.get_mut(at),
    }
}

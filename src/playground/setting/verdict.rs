//! The picture behind a setter's verdict.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::draft::Draft;
use super::fresh::blank_draft;
use crate::language::compile::cell_named;
use crate::output::{Emphasis, Picture};
use crate::playground::project::{Project, options};
use crate::report::Error;
use crate::tools::{Blamed, candidates_to_draw, explain};

#[derive(Serialize)]
pub(in crate::playground) struct Evidence {
    svg: String,
    /// A line for each of the rules and clues that conflict.
    conflict: Vec<String>,
}

/// The true candidates or, if there is no solution, what conflicts.
pub(in crate::playground) fn evidence(
    project: Project,
    has_solution: bool,
) -> Result<Evidence, Error> {
    let template = project.template()?;
    let draft = Draft::new(project)?;
    let mut conflict = Vec::new();
    let mut picture = if has_solution {
        let program = template.compile()?;
        candidates_to_draw(program.model(), &options())?
            .picture(&program)
            .ok_or_else(Picture::missing)?
    } else {
        let blamed = explain(&template, &options())?.conflict;
        conflict.extend(blamed.iter().map(ToString::to_string));
        conflict_picture(&draft, &Vec::from_iter(blamed.iter().map(|it| it.claim)))
    };
    draft.frame(&mut picture);
    Ok(Evidence { svg: picture.svg(), conflict })
}

/// The setter's own rules are red. Those that are there on a blank grid too, such as a row's, are blue.
fn conflict_picture(draft: &Draft, claims: &[usize]) -> Picture {
    let program = &draft.program;
    let blank = blank_draft(&draft.project, draft.size(), true);
    let standing = FxHashSet::from_iter(
        blank.iter().flat_map(|it| (0..it.program.claims.len()).map(|at| wording(it, at))),
    );
    let (mut stressed, mut cells) = (Vec::new(), Vec::new());
    let most = program.model().visible().count() / 2;
    for &place in claims {
        let claim = &program.claims[place];
        let scope = program.graph.vars_under(&[claim.condition], &[]);
        let is_standing = standing.contains(&wording(draft, place));
        if scope.len() <= most {
            let emphasis = if is_standing { Emphasis::Rule } else { Emphasis::Broken };
            stressed.extend(
                scope
                    .into_iter()
                    .filter(|&var| program.model().is_visible[var])
                    .map(|var| (var, emphasis)),
            );
        }
        if !is_standing {
            cells.extend(claim.bindings.iter().filter_map(|binding| cell_named(&binding.1)));
        }
    }
    let mut picture = draft.picture.clone();
    picture.stress(program, &stressed, [].into_iter());
    picture.blame(cells);
    picture
}

fn wording(draft: &Draft, claim: usize) -> String {
    Blamed::new(&draft.program, claim).to_string()
}

//! The picture behind a setter's verdict.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::draft::Draft;
use super::fresh::blank_draft;
use super::view::frame;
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
    let (mut picture, conflict) = if has_solution {
        let program = template.compile()?;
        let candidates = candidates_to_draw(program.model(), &options())?;
        (candidates.picture(&program).ok_or_else(Picture::missing)?, Vec::new())
    } else {
        marked(&draft, explain(&template, &options())?.conflict)
    };
    frame(&mut picture, &draft.tools());
    Ok(Evidence { svg: picture.svg(), conflict })
}

/// The setter's own clues and rules are red, and are said first. Those that a blank grid has too, such
/// as a row's, are blue.
fn marked(draft: &Draft, mut conflict: Vec<Blamed>) -> (Picture, Vec<String>) {
    let program = &draft.program;
    let mut standing = FxHashSet::default();
    if let Ok(Draft { program: blank, .. }) = blank_draft(&draft.project, draft.size(), true) {
        standing.extend((0..blank.claims.len()).map(|at| Blamed::new(&blank, at).to_string()));
    }
    conflict.sort_by_cached_key(|rule| standing.contains(&rule.to_string()));
    let (mut stressed, mut clues, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for rule in &conflict {
        let claim = &program.claims[rule.claim];
        let mut scope = program.graph.vars_under(&[claim.condition], &[]);
        scope.retain(|&var| program.model().is_visible[var]);
        let emphasis = match scope.len() {
            _ if standing.contains(&rule.to_string()) => Emphasis::Rule,
            1 => Emphasis::Broken,
            _ => Emphasis::Conflicting,
        };
        if emphasis != Emphasis::Rule {
            clues.extend(claim.cells_of_loops());
        }
        if scope.is_empty() {
            // The compiler has seen that it is false, and only its words say where it is.
            cells.extend(claim.label.iter().flat_map(|it| it.split(' ')).filter_map(cell_named));
        } else if scope.len() <= program.model().visible().count().div_ceil(2) {
            stressed.extend(scope.into_iter().map(|var| (var, emphasis)));
        }
    }
    let mut picture = draft.picture.clone();
    picture.stress(program, &stressed, [].into_iter());
    clues.retain(|&cell| picture.has_clue_in(cell));
    picture.blame(clues.into_iter().chain(cells));
    (picture, conflict.iter().map(Blamed::to_string).collect())
}

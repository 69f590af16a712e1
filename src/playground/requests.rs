//! Each request: a call of the library, and the words for its result.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::{Value, json};

use super::project::{MODEL, Project, options, printed};
use super::search::{Goal, Search};
use super::{clues, play};
use crate::editor::{Document, Position};
use crate::language::data;
use crate::report::{Error, Stop};
use crate::tools::{self, Level, Tutor};

/// How often a check may ask whether to stop. The compiler asks once in about a thousand steps.
const CHECK_PATIENCE: u32 = 2_000;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Decode { bytes: Vec<u8> },
    Problems { project: Project },
    Completions { project: Project, at: Position },
    Signatures { project: Project, at: Position },
    Hover { project: Project, at: Position },
    Definition { project: Project, at: Position },
    Start { project: Project, goal: Goal },
    Next,
    Step { milliseconds: u32 },
    Explain { project: Project },
    Grade { project: Project },
    Generate { project: Project, level: Option<String>, size: Option<[usize; 2]>, seed: u64 },
    Clues { project: Project },
    SetClue { project: Project, cell: usize, text: String },
    Play { project: Project, entries: play::Typed },
    Hint { project: Project, entries: play::Typed },
}

fn in_document(project: &Project, ask: impl Fn(&Document<'_>) -> Value) -> Result<Value, Error> {
    Ok(ask(&Document::new(&project.loader().unwrap_or_default(), MODEL, &project.model)))
}

pub(super) fn reply(request: &[u8], search: &mut Option<Search>) -> Result<Value, Error> {
    let request =
        serde_json::from_slice(request).map_err(|cause| Error::Invalid(cause.to_string()))?;
    let idle = || Error::Invalid("no search has been started".into());
    match request {
        Request::Decode { bytes } => {
            Ok(data::read_text(&bytes[..]).map_err(Error::Invalid)?.into())
        }
        Request::Problems { project } => {
            let asked = AtomicU32::new(0);
            let stop = Stop::when(move || asked.fetch_add(1, Relaxed) > CHECK_PATIENCE);
            in_document(&project, |it| json!(it.problems(&stop)))
        }
        Request::Completions { project, at } => {
            in_document(&project, |it| json!(it.completions(at)))
        }
        Request::Signatures { project, at } => in_document(&project, |it| json!(it.signatures(at))),
        Request::Hover { project, at } => in_document(&project, |it| json!(it.hover(at))),
        Request::Definition { project, at } => in_document(&project, |it| json!(it.definition(at))),
        Request::Start { project, goal } => {
            *search = None;
            search.insert(Search::new(&project, goal)?).step(0)
        }
        Request::Next => search.as_mut().ok_or_else(idle)?.next(),
        Request::Step { milliseconds } => search.as_mut().ok_or_else(idle)?.step(milliseconds),
        Request::Explain { project } => {
            let explanation = tools::explain(&project.template()?, &options())?;
            Ok(json!({
                "status": explanation.headline(),
                "text": explanation.to_string(),
                "warnings": printed(&explanation.warnings),
            }))
        }
        Request::Grade { project } => {
            let tutor = Tutor::new(&project.template()?, &options())?;
            let status =
                tutor.grade()?.map_or("no solution".into(), |grade| format!("grade {grade}"));
            Ok(json!({"status": status, "warnings": printed(tutor.program().warnings())}))
        }
        Request::Generate { project, level, size, seed } => {
            let level = Level::ALL.iter().find(|it| Some(it.to_string()) == level);
            clues::generate(&project, level.copied(), size, seed)
        }
        Request::Clues { project } => clues::grid(&project),
        Request::SetClue { project, cell, text } => clues::set(&project, cell, &text),
        Request::Play { project, entries } => play::position(&project.template()?, &entries),
        Request::Hint { project, entries } => play::hint(&project.template()?, &entries),
    }
}

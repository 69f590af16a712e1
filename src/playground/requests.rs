//! Each request: a call of the library, and the words for its result.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::{Value, json};

use super::gesture::Gesture;
use super::playing::{Entries, Game, Move};
use super::project::{MODEL, Project, options, printed};
use super::search::{Goal, Search};
use super::setting::{self, Form};
use crate::editor::{Document, Position};
use crate::language::data;
use crate::report::{Error, Stop};
use crate::tools::{self, Level, Tutor};

/// How often a check may ask whether to stop. The compiler asks once in about a thousand steps.
const CHECK_PATIENCE: u32 = 2_000;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Decode {
        bytes: Vec<u8>,
    },
    Problems {
        project: Project,
    },
    Completions {
        project: Project,
        at: Position,
    },
    Signatures {
        project: Project,
        at: Position,
    },
    Hover {
        project: Project,
        at: Position,
    },
    Definition {
        project: Project,
        at: Position,
    },
    Start {
        project: Project,
        goal: Goal,
    },
    Next,
    Step {
        milliseconds: u32,
    },
    Explain {
        project: Project,
    },
    Grade {
        project: Project,
    },
    Puzzle {
        project: Project,
    },
    Set {
        project: Project,
        tool: Option<String>,
        gesture: Option<Gesture>,
    },
    Evidence {
        project: Project,
        has_solution: bool,
    },
    Blank {
        project: Project,
        size: [usize; 2],
    },
    Generate {
        project: Project,
        level: Option<String>,
        size: [usize; 2],
        seed: u64,
    },
    Paste {
        project: Project,
        text: String,
    },
    Copy {
        project: Project,
        form: Form,
    },
    Play {
        project: Project,
        entries: Entries,
        #[serde(default, rename = "move")]
        next: Move,
    },
    Hint {
        project: Project,
        entries: Entries,
    },
}

/// What is kept from one request to the next.
#[derive(Default)]
pub(super) struct Memory {
    search: Option<Search>,
    game: Option<Game>,
}

fn game_of(last: &mut Option<Game>, project: Project) -> Result<&Game, Error> {
    let game = match last.take().filter(|game| game.project == project) {
        Some(game) => game,
        None => Game::new(project)?,
    };
    Ok(last.insert(game))
}

fn in_document(project: &Project, ask: impl Fn(&Document<'_>) -> Value) -> Result<Value, Error> {
    Ok(ask(&Document::new(&project.loader().unwrap_or_default(), MODEL, &project.model)))
}

pub(super) fn reply(request: &[u8], memory: &mut Memory) -> Result<Value, Error> {
    let Memory { search, game } = memory;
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
            Ok(json!(setting::generate(&project, level.copied(), size, seed)?))
        }
        Request::Puzzle { project } => Ok(json!(setting::puzzle(&project)?)),
        Request::Set { project, tool, gesture } => {
            Ok(json!(setting::set(project, tool.as_deref(), gesture.as_ref())?))
        }
        Request::Evidence { project, has_solution } => {
            Ok(json!(setting::evidence(project, has_solution)?))
        }
        Request::Blank { project, size } => Ok(json!(setting::blank(&project, size, true)?)),
        Request::Paste { project, text } => Ok(json!(setting::paste(&project, &text)?)),
        Request::Copy { project, form } => Ok(setting::copy(project, form)?.into()),
        Request::Play { project, entries, next } => {
            Ok(json!(game_of(game, project)?.play(entries, &next)?))
        }
        Request::Hint { project, entries } => Ok(json!(game_of(game, project)?.hint(entries)?)),
    }
}

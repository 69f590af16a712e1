//! What the page is told of a draft, after a gesture or none.

use serde::Serialize;

use super::draft::Draft;
use super::edits::Edit;
use super::fresh::{USUAL_SIZE, blank};
use super::regions::Map;
use super::tools::{Purpose, Slot, Tool, spots_in};
use super::writing::{data_file, has_more};
use crate::language::data::{Data, Datum};
use crate::language::syntax::tree::Statement;
use crate::output::Picture;
use crate::playground::board::{Board, Field};
use crate::playground::gesture::{Gesture, cell_of};
use crate::playground::project::{File, Project, printed};
use crate::report::Error;

#[derive(Serialize)]
pub(in crate::playground) struct View {
    board: Board,
    /// The parameter of each tool, and that of the one in use.
    tools: Vec<String>,
    tool: Option<String>,
    size: [usize; 2],
    /// The data, if it has changed.
    file: Option<File>,
    /// Whether the old data had more in it, such as a comment.
    drops_text: bool,
    typed: String,
    warnings: Vec<String>,
}

#[derive(Serialize)]
pub(in crate::playground) struct Bare {
    svg: String,
    warnings: Vec<String>,
}

/// The puzzle without its solution, if the model draws.
pub(in crate::playground) fn puzzle(project: &Project) -> Result<Option<Bare>, Error> {
    let template = project.template()?;
    if !template.with_statements(|statements| statements.iter().any(Statement::draws))? {
        return Ok(None);
    }
    let picture = template.picture()?;
    Ok(Some(Bare { svg: picture.svg(), warnings: printed(&picture.warnings) }))
}

/// If there is no data yet, it starts a blank grid.
pub(in crate::playground) fn set(
    project: Project,
    tool: Option<&str>,
    gesture: Option<&Gesture>,
) -> Result<View, Error> {
    let draft = match Draft::new(project.clone()) {
        Err(Error::Source(report))
            if report.diagnostic.0.lacks_data && project.data_file().text.trim().is_empty() =>
        {
            let file = blank(&project, USUAL_SIZE, false).or(Err(Error::Source(report)))?;
            let view = Draft::new(project.with_file(&file))?.view(tool);
            return Ok(View { file: Some(file), ..view });
        }
        draft => draft?,
    };
    let tools = draft.tools();
    let (Some(own), Some(gesture)) = (chosen(&tools, tool), gesture) else {
        return Ok(draft.view(tool));
    };
    let Edit { readings, typed } = draft.edit(own, gesture)?;
    // A new region may have the borders that the blank cells had.
    let must_show = !matches!(own.purpose, Purpose::Regions { .. })
        && matches!(gesture, Gesture::Drag { .. } | Gesture::Press { .. });
    let mut refusal = None;
    for values in readings.iter().filter(|values| **values != draft.data) {
        let file = draft.file_with(values)?;
        match Draft::new(project.with_file(&file)) {
            Ok(next) if must_show && next.picture.svg() == draft.picture.svg() => {}
            Ok(next) => {
                let drops_text =
                    has_more(&project.data_file().text, &draft.file_with(&draft.data)?.text);
                return Ok(View { file: Some(file), drops_text, typed, ..next.view(tool) });
            }
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    match refusal {
        // Its place is in a text that is being dropped.
        Some(Error::Source(report)) => Err(Error::Invalid(report.diagnostic.0.message.clone())),
        Some(error) => Err(error),
        None => Ok(View { typed, ..draft.view(tool) }),
    }
}

fn chosen<'a>(tools: &'a [Tool], name: Option<&str>) -> Option<&'a Tool> {
    tools.iter().find(|tool| Some(&*tool.parameter) == name).or(tools.first())
}

/// Makes room round a picture for every clue that could stand there.
pub(super) fn frame(picture: &mut Picture, tools: &[Tool]) {
    let slots = tools.iter().flat_map(|tool| &tool.slots);
    for slot in slots.filter(|slot| slot.spot[0] % 2 == 0) {
        picture.reach(cell_of(slot.spot));
    }
}

impl Draft {
    /// The data file for these values of its parameters.
    pub fn file_with(&self, values: &Data) -> Result<File, Error> {
        let changed =
            Vec::from_iter(values.keys().filter(|name| self.data.get(*name) != values.get(*name)));
        let mut written = values.clone();
        written
            .retain(|name, _| changed.contains(&name) || self.program.parameters[name].is_supplied);
        data_file(&self.project, &self.program, &written, &changed)
    }

    fn view(&self, tool: Option<&str>) -> View {
        let mut picture = self.picture.clone();
        let tools = self.tools();
        frame(&mut picture, &tools);
        let tool = chosen(&tools, tool);
        let board = match tool {
            Some(tool) => self.board(&picture, tool),
            None => Board::new(
                &picture,
                Vec::new(),
                "This puzzle cannot be changed in its picture, so change the data or the model.",
            ),
        };
        View {
            board,
            tools: tools.iter().map(|tool| tool.parameter.clone()).collect(),
            tool: tool.map(|tool| tool.parameter.clone()),
            size: self.size(),
            file: None,
            drops_text: false,
            typed: String::new(),
            warnings: printed(self.program.warnings()),
        }
    }

    fn board(&self, picture: &Picture, tool: &Tool) -> Board {
        let fields = |state: &dyn Fn(&Slot) -> Option<String>| {
            let field = |slot: &Slot| Field {
                name: self.slot_name(slot),
                spot: slot.spot,
                state: state(slot).unwrap_or("blank".into()),
                is_broken: false,
            };
            tool.slots.iter().map(field).collect()
        };
        match &tool.purpose {
            Purpose::Clues => {
                let is_cycled = !self.cycle(&tool.parameter).is_empty();
                let advice = if is_cycled {
                    "Click a place for its next clue."
                } else {
                    "Choose a place, and type its clue."
                };
                let mut board = Board::new(picture, fields(&|slot| self.item(slot).text()), advice);
                let mut names = Vec::from_iter(tool.slots.iter().map(|slot| &slot.parameter));
                names.sort_unstable();
                names.dedup();
                let choices = names
                    .into_iter()
                    .fold(self.choices(&tool.parameter), |all, name| all.or(&self.choices(name)));
                (board.keypad, board.is_dragged) = (choices.keypad(), is_cycled);
                board
            }
            Purpose::Regions { lists } => {
                let map = Map::new(self, tool, lists);
                let state = |slot: &Slot| {
                    let place = map.place_of(slot.at);
                    let clue = |(name, items): &(String, Vec<Datum>)| {
                        Some(format!("{name} {}", items.get(place?)?.text()?))
                    };
                    let clues = map.lists.iter().filter_map(clue);
                    let label = format!(
                        "{} {}",
                        tool.parameter.trim_end_matches('s'),
                        map.labels[slot.at].text()?
                    );
                    Some(Vec::from_iter([label].into_iter().chain(clues)).join(", "))
                };
                let advice = if lists.is_empty() {
                    "Drag from a blank cell for a new region, or from inside one to extend it."
                } else {
                    "Drag out a cage, and type its clue. Drag from inside one to extend it."
                };
                let mut board = Board::new(picture, fields(&state), advice);
                if !lists.is_empty() {
                    board.keypad = self.region_choices(tool, lists).keypad();
                }
                board.is_dragged = true;
                board
            }
            Purpose::Lines => {
                let lines = self.data[&tool.parameter].items();
                let state = |slot: &Slot| {
                    let passes =
                        |line: &&Datum| spots_in(line).is_some_and(|it| it.contains(&slot.spot));
                    Some(format!("on {}", lines.iter().rfind(passes)?.text()?))
                };
                let advice = "Drag along cells, or click between two. Click one that is there to rub it out.";
                let mut board = Board::new(picture, fields(&state), advice);
                board.is_dragged = true;
                board
            }
        }
    }
}

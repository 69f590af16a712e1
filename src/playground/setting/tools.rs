//! The ways to change a puzzle in its picture. They follow from the shapes of its parameters, and
//! from the layers that those are given to.

use super::draft::Draft;
use crate::language::compile::{Parameter, cell_named};
use crate::language::data::{Datum, Symbols};
use crate::playground::choices::Choices;
use crate::playground::gesture::Spot;

/// One item of a parameter, and where it stands.
pub(super) struct Slot {
    pub parameter: String,
    /// Row by row.
    pub at: usize,
    pub spot: Spot,
}

pub(super) enum Purpose {
    /// A clue in each cell, at each corner, or beside each row and column.
    Clues,
    /// A label in each cell, and lists that have an item for each label from 1 on.
    Regions { lists: Vec<String> },
    /// A list of texts, each of which is some cells: lines, or dots between two.
    Lines,
}

pub(super) struct Tool {
    pub parameter: String,
    pub purpose: Purpose,
    pub slots: Vec<Slot>,
}

impl Tool {
    fn has_lists(&self) -> bool {
        matches!(&self.purpose, Purpose::Regions { lists } if !lists.is_empty())
    }

    pub fn slot_at(&self, spot: Spot) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.spot == spot)
    }
}

/// The spots of a text such as `r1c1 r1c2`.
pub(super) fn spots_in(line: &Datum) -> Option<Vec<Spot>> {
    let text = line.text()?;
    let names = text.split([' ', ',']).filter(|name| !name.is_empty());
    names.map(|name| Some(cell_named(name)?.map(|it| it.saturating_mul(2)))).collect()
}

impl Draft {
    pub fn tools(&self) -> Vec<Tool> {
        let (mut tools, mut sides) = (Vec::<Tool>::new(), Vec::new());
        let [rows, columns] = self.size();
        for (name, value) in self.data.iter().filter(|(_, value)| matches!(value, Datum::List(_))) {
            let (parameter, items) = (&self.program.parameters[name], value.items());
            let tool = |purpose, slots| Tool { parameter: name.clone(), purpose, slots };
            let width = items.first().map_or(0, |row| row.items().len());
            let is_flat = items.iter().all(|item| !matches!(item, Datum::List(_)));
            let is_grid = |size: [usize; 2]| {
                [items.len(), width] == size && value.cells().len() == size[0] * size[1]
            };
            if is_grid([rows, columns]) {
                let is_map = self.layer_of(name) == Some("borders");
                let purpose =
                    if is_map { Purpose::Regions { lists: Vec::new() } } else { Purpose::Clues };
                tools.push(tool(purpose, self.grid_slots(name, [rows, columns], 0)));
            } else if is_grid([rows + 1, columns + 1]) {
                tools
                    .push(tool(Purpose::Clues, self.grid_slots(name, [rows + 1, columns + 1], -1)));
            } else if !is_flat {
                continue;
            } else if let Some(slots) = self.side_slots(name, items.len()) {
                sides.extend(slots);
            } else if is_text(parameter) && items.iter().all(|item| spots_in(item).is_some()) {
                tools.push(tool(Purpose::Lines, self.grid_slots(name, [rows, columns], 0)));
            } else if let Some(map) =
                tools.iter_mut().rfind(|it| self.numbers_regions(it, items.len()))
                && (parameter.is_as_long_as_its_data || map.has_lists())
            {
                match &mut map.purpose {
                    Purpose::Regions { lists } => lists.push(name.clone()),
                    other => *other = Purpose::Regions { lists: vec![name.clone()] },
                }
            }
        }
        match (tools.iter_mut().find(|tool| matches!(tool.purpose, Purpose::Clues)), sides.first())
        {
            (Some(clues), _) => clues.slots.extend(sides),
            (None, Some(first)) => tools.push(Tool {
                parameter: first.parameter.clone(),
                purpose: Purpose::Clues,
                slots: sides,
            }),
            (None, None) => {}
        }
        tools.iter_mut().for_each(|tool| tool.slots.sort_by_cached_key(|slot| slot.spot));
        tools
    }

    /// What may be typed for a parameter, but for what stands for a blank.
    pub fn choices(&self, name: &str) -> Choices {
        Choices::of_parameter(&self.program, &self.program.parameters[name])
    }

    fn layer_of(&self, name: &str) -> Option<&str> {
        self.program.drawing.as_ref()?.layers_of_names.get(name).map(String::as_str)
    }

    /// `shift` is 0 for cells, and -1 for their top left corners.
    fn grid_slots(&self, name: &str, [rows, columns]: [usize; 2], shift: i64) -> Vec<Slot> {
        let [top, left] = self.picture.grid[0];
        let slot = |at: usize| {
            let cell = [top + (at / columns) as i64, left + (at % columns) as i64];
            Slot { parameter: name.into(), at, spot: cell.map(|it| 2 * it + shift) }
        };
        (0..rows * columns).map(slot).collect()
    }

    fn side_slots(&self, name: &str, length: usize) -> Option<Vec<Slot>> {
        let [[top, left], [bottom, right]] = self.picture.grid;
        let (first, step) = match self.layer_of(name)? {
            "left" => ([top, left - 1], [1, 0]),
            "right" => ([top, right + 1], [1, 0]),
            "above" => ([top - 1, left], [0, 1]),
            "below" => ([bottom + 1, left], [0, 1]),
            _ => return None,
        };
        let spot = |at: usize| [0, 1].map(|axis| 2 * (first[axis] + step[axis] * at as i64));
        Some((0..length).map(|at| Slot { parameter: name.into(), at, spot: spot(at) }).collect())
    }

    /// Whether a tool's grid is of numbers, the greatest of which is `count`, and is not `given`.
    fn numbers_regions(&self, tool: &Tool, count: usize) -> bool {
        let cells = self.data[&tool.parameter].cells();
        let number = |cell: &Datum| {
            if cell.is_blank() { Some(0) } else { cell.text()?.parse::<usize>().ok() }
        };
        let numbers = cells.iter().map(number).collect::<Option<Vec<_>>>();
        !matches!(tool.purpose, Purpose::Lines)
            && self.program.vars_given(&self.program.parameters[&tool.parameter]).is_none()
            && numbers.and_then(|it| it.into_iter().max()) == Some(count)
    }
}

fn is_text(parameter: &Parameter) -> bool {
    parameter.allowed.as_ref().is_some_and(|it| matches!(it.symbols, Symbols::Any))
}

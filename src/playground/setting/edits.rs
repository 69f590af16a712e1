//! What a gesture does to the values of the parameters.

use super::draft::{Draft, cell_mut};
use super::regions::Map;
use super::tools::{Purpose, Slot, Tool, spots_in};
use crate::language::compile::cell_name;
use crate::language::data::{Data, Datum};
use crate::playground::choices::{Choices, Typed};
use crate::playground::gesture::{Gesture, Lattice, Point, Spot, cell_of, distance, point_of};
use crate::report::Error;

/// Clues with more choices than this are typed, and not tapped through.
const MAX_CYCLED: u128 = 4;
/// How near a cell's middle a line must come, in half cells. It can then pass a corner diagonally.
const LINE_REACH: f64 = 0.85;
/// A tap that is further than this from a cell's middle is on its edge.
const CELL_CORE: f64 = 0.55;

#[derive(Default)]
pub(super) struct Edit {
    /// What it may mean. The first that the model takes and draws is meant.
    pub readings: Vec<Data>,
    /// The keys that the next one goes on with.
    pub typed: String,
}

impl From<Data> for Edit {
    fn from(data: Data) -> Edit {
        Edit { readings: vec![data], typed: String::new() }
    }
}

impl Draft {
    pub fn edit(&self, tool: &Tool, gesture: &Gesture) -> Result<Edit, Error> {
        match &tool.purpose {
            Purpose::Clues => self.edit_clues(tool, gesture),
            Purpose::Regions { lists } => self.edit_regions(tool, lists, gesture),
            Purpose::Lines => self.edit_lines(tool, gesture),
        }
    }

    /// What a tap goes through, if the choices are few. Numbers beside words are other spellings.
    pub fn cycle(&self, name: &str) -> Vec<Datum> {
        let (choices, parameter) = (self.choices(name), &self.program.parameters[name]);
        if choices.count() > MAX_CYCLED
            || choices.is_open
            || self.program.vars_given(parameter).is_some()
        {
            Vec::new()
        } else if choices.words.is_empty() {
            choices.numbers.iter().map(|number| Datum::Integer(number.into())).collect()
        } else {
            choices.words.into_iter().map(Datum::Word).collect()
        }
    }

    pub fn item(&self, slot: &Slot) -> Datum {
        let array = &self.data[&slot.parameter];
        match array.items().first().map_or(0, |row| row.items().len()) {
            0 => array.items()[slot.at].clone(),
            width => array.items()[slot.at / width].items()[slot.at % width].clone(),
        }
    }

    fn with_items(&self, slots: &[&Slot], item: &Datum) -> Data {
        let mut data = self.data.clone();
        for slot in slots {
            if let Some(cell) = cell_mut(&mut data[&slot.parameter], slot.at) {
                *cell = item.clone();
            }
        }
        data
    }

    fn edit_clues(&self, tool: &Tool, gesture: &Gesture) -> Result<Edit, Error> {
        let mut slots = touched(tool, gesture, f64::INFINITY);
        let Some(&first) = slots.first() else { return Ok(Edit::default()) };
        slots.retain(|slot| slot.parameter == first.parameter);
        match gesture {
            Gesture::Erase { .. } => Ok(self.with_items(&slots, &Datum::Blank).into()),
            Gesture::Key { before, key, .. } => {
                let Typed { keys, choice } =
                    typed(&self.choices(&first.parameter), before, key, &self.slot_name(first))?;
                let readings = choice.map(|text| self.with_items(&slots, &Datum::of_text(&text)));
                Ok(Edit { readings: readings.into_iter().collect(), typed: keys })
            }
            Gesture::Drag { .. } | Gesture::Press { .. } => {
                let cycle = self.cycle(&first.parameter);
                let next = match cycle.iter().position(|it| *it == self.item(first)) {
                    Some(at) => cycle.get(at + 1).unwrap_or(&Datum::Blank),
                    None if cycle.is_empty() => return Ok(Edit::default()),
                    None => &cycle[0],
                };
                // The model may refuse some here, and one may be the number that stands for its blank.
                let others =
                    cycle.iter().skip_while(|it| *it != next).skip(1).chain([&Datum::Blank]);
                let readings =
                    [next].into_iter().chain(others).map(|it| self.with_items(&slots, it));
                Ok(Edit { readings: readings.collect(), typed: String::new() })
            }
        }
    }

    /// What may be typed in a region: its clue, or else its label.
    pub fn region_choices(&self, tool: &Tool, lists: &[String]) -> Choices {
        if !lists.is_empty() {
            return lists.iter().fold(Choices::default(), |all, name| all.or(&self.choices(name)));
        }
        let mut choices = self.choices(&tool.parameter);
        if choices.is_open {
            choices.words =
                self.data[&tool.parameter].cells().iter().filter_map(Datum::text).collect();
        }
        choices
    }

    fn edit_regions(
        &self,
        tool: &Tool,
        lists: &[String],
        gesture: &Gesture,
    ) -> Result<Edit, Error> {
        let slots = touched(tool, gesture, f64::INFINITY);
        let cells = Vec::from_iter(slots.iter().map(|slot| slot.at));
        let Some(&first) = cells.first() else { return Ok(Edit::default()) };
        let (mut map, mut keys) = (Map::new(self, tool, lists), String::new());
        match gesture {
            Gesture::Drag { .. } if cells.len() == 1 => return Ok(Edit::default()),
            Gesture::Drag { .. } | Gesture::Press { .. } => map.gather(&cells),
            Gesture::Erase { .. } => map.erase(first),
            Gesture::Key { before, key, .. } => {
                let reading = typed(
                    &self.region_choices(tool, lists),
                    before,
                    key,
                    &self.slot_name(slots[0]),
                )?;
                keys = reading.keys;
                let Some(text) = reading.choice else {
                    return Ok(Edit { readings: Vec::new(), typed: keys });
                };
                let takes = |name: &String| {
                    self.choices(name).after("", &text).is_some_and(|it| it.choice.is_some())
                };
                match lists.iter().position(takes) {
                    Some(list) => {
                        map.gather(&cells);
                        let place =
                            map.place_of(first).ok_or(Error::broken("the number of a region"))?;
                        map.lists[list].1[place] = Datum::of_text(&text);
                    }
                    None => map.labels[first] = Datum::of_text(&text),
                }
            }
        }
        let mut data = self.data.clone();
        map.write(&tool.parameter, &mut data);
        Ok(Edit { readings: vec![data], typed: keys })
    }

    fn edit_lines(&self, tool: &Tool, gesture: &Gesture) -> Result<Edit, Error> {
        let path =
            without_retracing(touched(tool, gesture, LINE_REACH).iter().map(|slot| slot.spot));
        let Some(&start) = path.first() else { return Ok(Edit::default()) };
        let lines = Vec::from_iter(self.data[&tool.parameter].items().iter().filter_map(spots_in));
        let with_lines = |lines: Vec<Vec<Spot>>| {
            let text = |line: &Vec<Spot>| {
                Vec::from_iter(line.iter().map(|&it| cell_name(cell_of(it)))).join(" ")
            };
            let mut data = self.data.clone();
            data[&tool.parameter] =
                Datum::List(lines.iter().map(|line| Datum::Word(text(line))).collect());
            data
        };
        // A line that is drawn again is rubbed out, and so is one that is tapped.
        let toggled = |path: &[Spot]| {
            let is_meant = |line: &Vec<Spot>| match path {
                [cell] => line.contains(cell),
                _ => line == path || line.iter().rev().eq(path),
            };
            let mut lines = lines.clone();
            match lines.iter().rposition(is_meant) {
                Some(at) => _ = lines.remove(at),
                None => lines.push(path.into()),
            }
            with_lines(lines)
        };
        let readings = match gesture {
            Gesture::Key { .. } => {
                return Err(Error::Invalid(
                    "these are drawn: drag, or hold Shift and press the arrows".into(),
                ));
            }
            Gesture::Erase { .. } if lines.iter().all(|line| !line.contains(&start)) => Vec::new(),
            Gesture::Drag { points } if let [point] = points[..] => {
                let (neighbour, offset) = nearest_neighbour(start, point);
                let mut readings = vec![toggled(&path)];
                if tool.slot_at(neighbour).is_some() {
                    readings.insert(usize::from(offset < CELL_CORE), toggled(&[start, neighbour]));
                }
                readings
            }
            _ => vec![toggled(&path)],
        };
        Ok(Edit { readings, typed: String::new() })
    }

    pub fn slot_name(&self, slot: &Slot) -> String {
        let [[top, left], [bottom, right]] = self.picture.grid;
        let [row, column] = cell_of(slot.spot.map(|it| it + it.rem_euclid(2)));
        if slot.spot[0] % 2 != 0 {
            let level = if row > bottom { "bottom" } else { "top" };
            let side = if column > right { "right" } else { "left" };
            format!("the {level} {side} of {}", cell_name([row.min(bottom), column.min(right)]))
        } else if row < top || row > bottom {
            format!("{} column {column}", if row < top { "above" } else { "below" })
        } else if column < left || column > right {
            format!("{} of row {row}", if column < left { "left" } else { "right" })
        } else {
            cell_name([row, column])
        }
    }
}

fn typed(choices: &Choices, before: &str, key: &str, field: &str) -> Result<Typed, Error> {
    choices.after(before, key).ok_or_else(|| Error::Invalid(choices.refusal(key, field)))
}

/// The slots of a gesture, in order.
fn touched<'a>(tool: &'a Tool, gesture: &Gesture, reach: f64) -> Vec<&'a Slot> {
    let is_on_corners = tool.slots.iter().any(|slot| slot.spot[0] % 2 != 0);
    let lattice = if is_on_corners { Lattice::Corners } else { Lattice::Cells };
    let spots = match gesture {
        Gesture::Drag { points } => lattice.visited(points, reach),
        Gesture::Press { spots } => spots.clone(),
        Gesture::Key { spot, .. } | Gesture::Erase { spot } => vec![*spot],
    };
    spots.into_iter().filter_map(|spot| tool.slot_at(spot)).collect()
}

/// A step back takes the last step away.
fn without_retracing(spots: impl Iterator<Item = Spot>) -> Vec<Spot> {
    let mut path = Vec::new();
    for spot in spots {
        match path[..] {
            [.., before, _] if before == spot => _ = path.pop(),
            [.., last] if last == spot => {}
            _ => path.push(spot),
        }
    }
    path
}

/// The cell across the nearest edge, and how far the point is towards it.
fn nearest_neighbour(cell: Spot, point: Point) -> (Spot, f64) {
    let [row, column] = cell;
    let around = [[row - 2, column], [row + 2, column], [row, column - 2], [row, column + 2]];
    let away = |spot: Spot| distance(point, point_of(spot));
    let nearest = around.into_iter().min_by(|a, b| away(*a).total_cmp(&away(*b))).unwrap_or(cell);
    (nearest, (point[0] - row as f64).abs().max((point[1] - column as f64).abs()))
}

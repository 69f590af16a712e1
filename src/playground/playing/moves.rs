//! What a gesture does to the entries.

use super::game::{Entries, Entry, Game, Manner, Place};
use crate::playground::choices::Choices;
use crate::playground::gesture::{
    Gesture, Lattice, Point, Spot, cell_of, distance_to_line, point_of,
};
use crate::report::Error;
use crate::solver::engine::IntSet;

/// How far from a place a tap may be, in half cells.
const TAP_REACH: f64 = 1.5;
/// A line that runs through a cell's middle leaves this much of that to the cell.
const CELL_CORE: f64 = 0.65;

impl Game {
    /// With the pencil, a key makes a pencil mark and a tap crosses out. Returns the keys that the next
    /// one goes on with.
    pub(super) fn apply(
        &self,
        entries: &mut Entries,
        gesture: &Gesture,
        is_pencil: bool,
    ) -> Result<String, Error> {
        let touched = match gesture {
            Gesture::Drag { points } => match points[..] {
                [point] => Vec::from_iter(self.tapped(point)),
                _ => self.dragged(points),
            },
            Gesture::Press { spots } => {
                spots.iter().filter_map(|&spot| self.place_at(spot)).collect()
            }
            Gesture::Key { spot, before, key } => {
                let Some(place) = self.place_at(*spot) else { return Ok(String::new()) };
                return self.type_key(
                    entries,
                    place,
                    if is_pencil { "" } else { before },
                    key,
                    is_pencil,
                );
            }
            Gesture::Erase { spot } => {
                if let Some(place) = self.place_at(*spot) {
                    self.enter(entries, place, None);
                }
                Vec::new()
            }
        };
        let is_drag = matches!(gesture, Gesture::Drag { points } if points.len() > 1);
        match touched.first().map(|place| place.manner) {
            Some(Manner::Switched) => self.switch(entries, &touched, is_pencil, is_drag),
            Some(Manner::Painted) => self.paint(entries, &touched)?,
            Some(Manner::Typed) | None => {}
        }
        Ok(String::new())
    }

    fn place_at(&self, spot: Spot) -> Option<&Place> {
        let at = self.places.binary_search_by_key(&spot, |place| place.spot).ok()?;
        Some(&self.places[at])
    }

    fn tapped(&self, point: Point) -> Option<&Place> {
        let cell = Lattice::Cells.nearest(point);
        let own = self.place_at(cell).filter(|place| !place.is_line());
        let is_in_core = (0..2).all(|axis| (point[axis] - cell[axis] as f64).abs() < CELL_CORE);
        if self.lattice.is_none() || own.is_some() && is_in_core {
            return own;
        }
        // Where lines meet or cross, the one with the nearer middle wins.
        let remoteness = |place: &Place| {
            distance_to_line(point, place.ends) + 0.1 * distance_to_line(point, [place.spot; 2])
        };
        let lines = self.places.iter().filter(|place| place.is_line());
        let nearest = lines.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        nearest.filter(|place| distance_to_line(point, place.ends) < TAP_REACH)
    }

    /// The lines that a drag runs along, if there are any lines, and otherwise the cells that it crosses.
    fn dragged(&self, points: &[Point]) -> Vec<&Place> {
        let path = self.lattice.unwrap_or(Lattice::Cells).visited(points, f64::INFINITY);
        let mut touched = Vec::<&Place>::new();
        if self.lattice.is_none() {
            touched.extend(path.iter().filter_map(|&spot| self.place_at(spot)));
        } else {
            for step in path.windows(2) {
                let covers = |place: &&Place| {
                    step.iter().all(|&end| distance_to_line(point_of(end), place.ends) == 0.0)
                };
                touched.extend(self.places.iter().find(covers));
            }
        }
        touched
    }

    /// All get the value that comes next for the first: each one that draws, then the least, then none.
    /// A drag along lines does not cross them out.
    fn switch(&self, entries: &mut Entries, touched: &[&Place], crosses_out: bool, is_drag: bool) {
        let first = touched[0];
        let (domain, now) = (self.domain(first), self.value(entries, first));
        let least = domain.nth(0);
        let is_drawing = is_drag && first.is_line();
        let next = match now {
            Some(value) if value == least && (crosses_out || !is_drawing) => None,
            _ if crosses_out => Some(least),
            _ => {
                let above = domain.iter().find(|&value| value > now.unwrap_or(least));
                if is_drawing { above } else { above.or(Some(least)) }
            }
        };
        for place in touched.iter().filter(|place| place.manner == Manner::Switched) {
            if next.is_none_or(|value| self.domain(place).contains(value)) {
                self.enter(entries, place, next.map(Entry::Value));
            }
        }
    }

    /// They join the region of the first that has a clue or an entry. A tap on an entry rubs it out.
    fn paint(&self, entries: &mut Entries, touched: &[&Place]) -> Result<(), Error> {
        if let [place] = touched
            && self.value(entries, place).is_some()
        {
            self.enter(entries, place, None);
            return Ok(());
        }
        let region_of = |place: &&Place| {
            let is_clue = self.bare.has_clue_in(cell_of(place.spot));
            self.value(entries, place)
                .or_else(|| is_clue.then(|| self.referee.plain_value(place.var))?)
        };
        let Some(region) = touched.iter().find_map(region_of) else {
            return match touched {
                [_] => Ok(()),
                _ => Err(Error::Invalid("drag from a clue, or from a coloured cell".into())),
            };
        };
        for place in touched.iter().filter(|place| self.domain(place).contains(region)) {
            self.enter(entries, place, Some(Entry::Value(region)));
        }
        Ok(())
    }

    fn type_key(
        &self,
        entries: &mut Entries,
        place: &Place,
        before: &str,
        key: &str,
        is_pencil: bool,
    ) -> Result<String, Error> {
        if place.manner == Manner::Switched {
            return Err(Error::Invalid(format!("press Space to mark {}", place.name)));
        }
        let choices = Choices::of_variable(&self.program, place.var);
        let typed = choices
            .after(before, key)
            .ok_or_else(|| Error::Invalid(choices.refusal(key, &place.name)))?;
        let Some(value) = typed.choice.and_then(|text| self.value_named(place, &text)) else {
            return Ok(typed.keys);
        };
        if !is_pencil {
            self.enter(entries, place, Some(Entry::Value(value)));
            return Ok(typed.keys);
        }
        let marks = match self.entry(entries, place) {
            Some(Entry::Marks(marks)) if marks.contains(value) => {
                IntSet::from_iter(marks.iter().filter(|&it| it != value))
            }
            Some(Entry::Marks(marks)) => marks.iter().chain([value]).collect(),
            _ => [value].into(),
        };
        self.enter(entries, place, if marks.is_empty() { None } else { Some(Entry::Marks(marks)) });
        Ok(String::new())
    }
}

//! Cages and regions, as a setter changes them.

use super::draft::{Draft, cell_mut};
use super::tools::Tool;
use crate::language::data::{Data, Datum};

pub(super) struct Map {
    /// The label of each cell, row by row. A blank is in no region.
    pub labels: Vec<Datum>,
    /// By parameter, an item for each number from 1 on.
    pub lists: Vec<(String, Vec<Datum>)>,
    is_lettered: bool,
}

impl Map {
    pub fn new(draft: &Draft, tool: &Tool, lists: &[String]) -> Map {
        let labels = draft.data[&tool.parameter].cells();
        let has_numbers =
            labels.iter().any(|label| label.text().is_some_and(|it| it.parse::<u32>().is_ok()));
        Map {
            is_lettered: lists.is_empty() && draft.choices(&tool.parameter).is_open && !has_numbers,
            lists: lists.iter().map(|name| (name.clone(), draft.data[name].cells())).collect(),
            labels,
        }
    }

    /// The place in the lists of a cell's region.
    pub fn place_of(&self, cell: usize) -> Option<usize> {
        self.labels[cell].text()?.parse::<usize>().ok()?.checked_sub(1)
    }

    /// The cells join the region of the first. If that is in none, they make a new one.
    pub fn gather(&mut self, cells: &[usize]) {
        let Some(&first) = cells.first() else { return };
        let label = if self.labels[first].is_blank() {
            self.new_label()
        } else {
            self.labels[first].clone()
        };
        for &cell in cells {
            self.labels[cell] = label.clone();
        }
    }

    fn new_label(&mut self) -> Datum {
        self.lists.iter_mut().for_each(|(_, items)| items.push(Datum::Blank));
        if let Some((_, items)) = self.lists.first() {
            return Datum::Integer(items.len().into());
        }
        let used = Vec::from_iter(self.labels.iter().filter_map(Datum::text));
        let letters = ('A'..='Z').map(String::from).filter(|_| self.is_lettered);
        let mut names = letters.chain((1..).map(|number: usize| number.to_string()));
        let free = names.find(|name| !used.iter().any(|it| it.eq_ignore_ascii_case(name)));
        Datum::of_text(&free.unwrap_or_default())
    }

    /// Rubs out the clue of a cell's region or, if there is none, the region.
    pub fn erase(&mut self, cell: usize) {
        let mut had_clue = false;
        if let Some(place) = self.place_of(cell) {
            for item in self.lists.iter_mut().filter_map(|(_, items)| items.get_mut(place)) {
                had_clue |= !std::mem::replace(item, Datum::Blank).is_blank();
            }
        }
        if !had_clue {
            let label = self.labels[cell].clone();
            self.labels.iter_mut().filter(|it| **it == label).for_each(|it| *it = Datum::Blank);
        }
    }

    /// A region that has lost its last cell leaves the lists, and the later ones move up.
    pub fn write(mut self, parameter: &str, data: &mut Data) {
        let count = self.lists.first().map_or(0, |(_, items)| items.len());
        let mut kept =
            Vec::from_iter((0..self.labels.len()).filter_map(|cell| self.place_of(cell)));
        kept.retain(|&place| place < count);
        kept.sort_unstable();
        kept.dedup();
        for cell in 0..self.labels.len() {
            if let Some(rank) =
                self.place_of(cell).and_then(|place| kept.binary_search(&place).ok())
            {
                self.labels[cell] = Datum::Integer((rank + 1).into());
            }
            if let Some(item) = cell_mut(&mut data[parameter], cell) {
                *item = self.labels[cell].clone();
            }
        }
        for (name, items) in self.lists {
            data[&name] =
                Datum::List(kept.iter().filter_map(|&place| items.get(place).cloned()).collect());
        }
    }
}

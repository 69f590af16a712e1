//! Finds the sudoku in a model, from its constraints as they were written.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::json;
use super::sudoku::{Argument, Cell, MAX_SIZE, Rule, Sudoku, usual_boxes};
use crate::language::compile::{Claim, Declared, Kind, LibraryCall, Program, Value, cell_named};
use crate::solver::model::Conjunct;

/// The rules that a call states of each two cells in a row, and those that it states of each cell.
const OF_PAIRS: [&str; 4] = ["white_dot", "black_dot", "x_mark", "v_mark"];
const OF_CELLS: [&str; 2] = ["odd_cells", "even_cells"];

struct Finder<'a> {
    program: &'a Program,
    grid: &'a Declared,
    size: usize,
    givens: Vec<Vec<i64>>,
    /// The cells of each all-different, in order.
    groups: IndexSet<Vec<Cell>>,
    /// The calls that make rules, each with one of its claims.
    calls: Vec<(&'a LibraryCall, &'a Claim)>,
    /// The first claim that f-puzzles has no constraint for.
    stranger: Option<&'a Claim>,
}

/// `None` unless its only `var` is a Latin square of the digits from 1.
pub(crate) fn sudoku_of(program: &Program) -> Option<Result<Sudoku, String>> {
    let grid = program.outputs.values().next().filter(|_| program.outputs.len() == 1)?;
    let size = grid.dimensions.first()?.length;
    let is_square = size <= MAX_SIZE
        && grid.cells().len() == size * size
        && grid.cell_of(grid.first) == Some([1, 1]);
    if !is_square || grid.kind != Kind::Integer || grid.domain.ranges() != [(1, size as i64)] {
        return None;
    }
    let (givens, groups, calls) = (vec![Vec::new(); size * size], IndexSet::new(), Vec::new());
    let mut finder = Finder { program, grid, size, givens, groups, calls, stranger: None };
    for claim in &program.claims {
        if finder.take(claim).is_none() {
            finder.stranger.get_or_insert(claim);
        }
    }
    for index in 1..=size as i64 {
        let row = Vec::from_iter((1..=size as i64).map(|column| [index, column]));
        let column = Vec::from_iter(row.iter().map(|&[row, column]| [column, row]));
        if !finder.groups.shift_remove(&row) || !finder.groups.shift_remove(&column) {
            return None;
        }
    }
    Some(finder.finish())
}

impl<'a> Finder<'a> {
    fn cell_of(&self, var: usize) -> Option<Cell> {
        if self.grid.cells().contains(&var) { self.grid.cell_of(var) } else { None }
    }

    fn take(&mut self, claim: &'a Claim) -> Option<()> {
        if let Some(call) = claim.maker.as_deref().filter(|call| json::is_rule(&call.name)) {
            if self.calls.last().is_none_or(|(last, _)| !std::ptr::eq(*last, call)) {
                self.calls.push((call, claim));
            }
            return Some(());
        }
        if let Some((var, allowed)) =
            self.program.graph.values_allowed(claim.condition, MAX_SIZE as u128)
        {
            let digits = self.givens.get_mut(var.checked_sub(self.grid.first)?)?;
            *digits =
                allowed.iter().filter(|it| digits.is_empty() || digits.contains(it)).collect();
            return if digits.is_empty() { None } else { Some(()) };
        }
        for conjunct in self.program.graph.conjuncts(claim.condition) {
            let Conjunct::AllDifferent(vars) = conjunct else { return None };
            let mut cells =
                vars.into_iter().map(|var| self.cell_of(var)).collect::<Option<Vec<_>>>()?;
            cells.sort_unstable();
            self.groups.insert(cells);
        }
        Some(())
    }

    fn refusal(&self, claim: &Claim) -> String {
        let (file, line, text) = self.program.quote(claim.span);
        format!("f-puzzles has no constraint for `{text}`, at {file}:{line}")
    }

    fn finish(mut self) -> Result<Sudoku, String> {
        if let Some(claim) = self.stranger {
            return Err(self.refusal(claim));
        } else if self.program.model().objective.is_some() {
            return Err("f-puzzles has no objectives".into());
        }
        let (regions, mut rules) = (self.take_regions(), IndexSet::new());
        for &(call, claim) in &self.calls {
            rules.extend(self.rules_of(call, &regions).ok_or_else(|| self.refusal(claim))?);
        }
        let last = self.size as i64;
        for cells in &self.groups {
            let is_line =
                |holds: &dyn Fn(&Cell) -> bool| cells.len() == self.size && cells.iter().all(holds);
            rules.insert(match () {
                () if is_line(&|[row, column]| row == column) => Rule::new("sudoku_diagonal", []),
                () if is_line(&|[row, column]| row + column == last + 1) => {
                    Rule::new("sudoku_antidiagonal", [])
                }
                () if is_line(&|_| true) => {
                    Rule::new("extra_region", [Argument::Cells(cells.clone())])
                }
                () => Rule::new("cage", [Argument::Cells(cells.clone())]),
            });
        }
        let rules = rules.into_iter().collect();
        Ok(Sudoku { size: self.size, givens: self.givens, regions, rules, ..Sudoku::default() })
    }

    fn place(&self, [row, column]: Cell) -> usize {
        (row as usize - 1) * self.size + column as usize - 1
    }

    /// The first groups of the grid's size that share no cell, numbered in reading order.
    fn take_regions(&mut self) -> Vec<Option<usize>> {
        let (mut taken, mut chosen) = (BTreeSet::new(), BTreeSet::new());
        self.groups.retain(|cells| {
            let is_in_a_line =
                cells.windows(2).all(|two| two[0][0] != two[1][0] && two[0][1] != two[1][1]);
            if cells.len() != self.size || is_in_a_line || cells.iter().any(|it| taken.contains(it))
            {
                return true;
            }
            taken.extend(cells.iter().copied());
            chosen.insert(cells.clone());
            false
        });
        // At a prime size, the usual boxes are the rows.
        if chosen.is_empty() && usual_boxes(self.size)[self.size - 1] == Some(0) {
            return usual_boxes(self.size);
        }
        let mut regions = vec![None; self.size * self.size];
        for (number, cells) in chosen.iter().enumerate() {
            cells.iter().for_each(|&cell| regions[self.place(cell)] = Some(number));
        }
        regions
    }

    fn cells(&self, value: &Value) -> Option<Vec<Cell>> {
        match value {
            Value::String(text) => text.split_whitespace().map(cell_named).collect(),
            Value::Cell(cell) => Some(vec![*cell]),
            Value::Variable(var, _) => Some(vec![self.cell_of(*var as usize)?]),
            Value::List(list) => Some(
                list.items.iter().map(|it| self.cells(it)).collect::<Option<Vec<_>>>()?.concat(),
            ),
            _ => None,
        }
    }

    fn argument(&self, name: &str, place: usize, value: &Value) -> Option<Argument> {
        let number = |value: &Value| {
            if let Value::Integer(it) = value { i64::try_from(it).ok() } else { None }
        };
        match (name, place, value) {
            (_, _, Value::Integer(_)) => number(value).map(Argument::Number),
            ("little_killer", 1, Value::Cell(step)) => Some(Argument::Direction(*step)),
            ("quadruple", 1, Value::List(list)) => {
                list.items.iter().map(number).collect::<Option<_>>().map(Argument::Numbers)
            }
            ("no_white_dots" | "no_black_dots" | "no_xv", _, Value::List(list)) => {
                let lines =
                    list.items.iter().map(|it| self.cells(it)).collect::<Option<Vec<_>>>()?;
                let pairs = lines.iter().flat_map(|line| line.windows(2));
                Some(Argument::Marked(
                    pairs.map(|two| [two[0].min(two[1]), two[0].max(two[1])]).collect(),
                ))
            }
            _ => self.cells(value).map(Argument::Cells),
        }
    }

    /// Whether a map of labels cuts the grid into just these regions.
    fn is_map_of(&self, map: &Value, regions: &[Option<usize>]) -> bool {
        let labels = self.program.datum_of(map).cells();
        let pairs = BTreeSet::from_iter(labels.iter().map(|it| it.text()).zip(regions));
        labels.len() == regions.len()
            && pairs.len() == self.size
            && BTreeMap::from_iter(pairs).len() == self.size
    }

    /// In the form that reading a link gives them.
    fn rules_of(&self, call: &LibraryCall, regions: &[Option<usize>]) -> Option<Vec<Rule>> {
        let (name, mut values) = (&*call.name, &call.arguments[..]);
        if name != "sandwich" {
            let whole = self.grid.cells().filter_map(|var| self.cell_of(var));
            if !self.cells(&values[0])?.into_iter().eq(whole) {
                return None;
            }
            values = &values[1..];
        }
        let mut arguments = Vec::new();
        for (place, value) in values.iter().enumerate() {
            if (name, place) != ("region_sum_line", 1) {
                arguments.push(self.argument(name, place, value)?);
            } else if !self.is_map_of(value, regions) {
                return None;
            } else if regions != usual_boxes(self.size) {
                arguments.push(Argument::Regions);
            }
        }
        if json::goes_without_saying(name, arguments.last()) {
            arguments.pop();
        }
        let Some(Argument::Cells(cells)) = arguments.first_mut() else {
            return Some(vec![Rule::new(name, arguments)]);
        };
        if name == "sandwich" || name.ends_with("imum_cells") {
            cells.sort_unstable();
        }
        let cells = cells.clone();
        let length = match () {
            () if OF_PAIRS.contains(&name) => 2,
            () if OF_CELLS.contains(&name) => 1,
            () => cells.len().max(1),
        };
        let rule = |part: &[Cell]| {
            Rule::new(name, [&[Argument::Cells(part.into())], &arguments[1..]].concat())
        };
        Some(cells.windows(length).map(rule).collect())
    }
}

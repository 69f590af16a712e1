//! A sudoku in f-puzzles' JSON, both ways.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::sudoku::Argument::{self, Cells, Direction, Marked, Number, Numbers};
use super::sudoku::{Cell, MAX_SIZE, Rule, Sudoku, usual_boxes};
use crate::language::compile::{cell_name, cell_named};

/// How f-puzzles holds one kind of constraint.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Flag,
    /// A list of entries, each with some `lines`, and perhaps a `value`.
    Lines,
    /// The same with `cells`.
    Group,
    /// The same with one `cell`.
    Single,
    /// The same, and all of them are one rule.
    Set,
    Arrow,
    Xv,
    Quadruple,
    Clone,
    LittleKiller,
    Sandwich,
}

/// Each key with its function in the library, and the `value` that goes without saying.
const KINDS: [(&str, &str, Form, Option<i64>); 25] = [
    ("antiknight", "anti_knight", Form::Flag, None),
    ("antiking", "anti_king", Form::Flag, None),
    ("disjointgroups", "disjoint_groups", Form::Flag, None),
    ("diagonal-", "sudoku_diagonal", Form::Flag, None),
    ("diagonal+", "sudoku_antidiagonal", Form::Flag, None),
    ("thermometer", "thermometer", Form::Lines, None),
    ("palindrome", "palindrome", Form::Lines, None),
    ("renban", "renban", Form::Lines, None),
    ("whispers", "whisper", Form::Lines, Some(5)),
    ("betweenline", "between_line", Form::Lines, None),
    ("regionsumline", "region_sum_line", Form::Lines, None),
    ("killercage", "cage", Form::Group, Some(0)),
    ("extraregion", "extra_region", Form::Group, None),
    ("difference", "white_dot", Form::Group, Some(1)),
    ("ratio", "black_dot", Form::Group, Some(2)),
    ("odd", "odd_cells", Form::Single, None),
    ("even", "even_cells", Form::Single, None),
    ("minimum", "minimum_cells", Form::Set, None),
    ("maximum", "maximum_cells", Form::Set, None),
    ("arrow", "arrow", Form::Arrow, None),
    ("xv", "x_mark", Form::Xv, None),
    ("quadruple", "quadruple", Form::Quadruple, None),
    ("clone", "clone", Form::Clone, None),
    ("littlekillersum", "little_killer", Form::LittleKiller, None),
    ("sandwichsum", "sandwich", Form::Sandwich, None),
];
/// The keys that are no constraint, or that are read apart from the others.
const OTHER_KEYS: [&str; 12] = [
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "solution",
    "disabledlogic",
    "truecandidatesoptions",
    "highlightConflicts",
    "nonconsecutive",
    "negative",
    "successMessage",
];
/// What a setter draws to stand for a rule that only words can give.
const COSMETIC: [&str; 5] = ["line", "text", "circle", "rectangle", "cage"];
const DIRECTIONS: [(&str, Cell); 4] =
    [("UL", [-1, -1]), ("UR", [-1, 1]), ("DL", [1, -1]), ("DR", [1, 1])];

pub(super) fn is_rule(name: &str) -> bool {
    KINDS.iter().any(|kind| kind.1 == name)
        || ["v_mark", "no_white_dots", "no_black_dots", "no_xv"].contains(&name)
}

/// Whether the last argument of a rule is the value that it would have without one.
pub(super) fn goes_without_saying(name: &str, last: Option<&Argument>) -> bool {
    let usual = KINDS.iter().find(|kind| kind.1 == name && name != "cage").and_then(|kind| kind.3);
    usual.is_some_and(|usual| last == Some(&Number(usual)))
}

pub(super) fn has_rules_in_words(object: &Value) -> bool {
    object["ruleset"].as_str().is_some_and(|words| !words.trim().is_empty())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_absent(value: &Value) -> bool {
    value.is_null() || *value == false || *value == json!([]) || *value == ""
}

/// It may be written as a string.
fn number(value: &Value) -> Result<Option<i64>, String> {
    match value.as_i64().or_else(|| value.as_str()?.trim().parse().ok()) {
        Some(number @ 0..1_000_000) => Ok(Some(number)),
        _ if is_absent(value) => Ok(None),
        _ => Err(format!("its value {value} is not a whole number that cpsolve can use")),
    }
}

pub(super) fn read(object: &Value) -> Result<Sudoku, String> {
    let mut sudoku = read_grid(&object["grid"])?;
    sudoku.title = object["title"].as_str().unwrap_or_default().trim().into();
    let author =
        object["author"].as_str().filter(|it| !it.is_empty()).map(|it| format!("By {it}."));
    sudoku.notes.extend(object["ruleset"].as_str().map(String::from).into_iter().chain(author));
    for (key, value) in
        object.as_object().into_iter().flatten().filter(|(_, value)| !is_absent(value))
    {
        if let Some(&(_, name, form, usual)) = KINDS.iter().find(|kind| kind.0 == key) {
            let rules = sudoku.rules_in(value, name, form, usual);
            sudoku.rules.extend(rules.map_err(|cause| format!("in its `{key}`, {cause}"))?);
        } else if COSMETIC.contains(&&**key) {
            // An add-on draws its own constraints again with these, for readers that lack them.
            let is_copy =
                |it: &Value| it["isNewConstraint"] == true || it["fromConstraint"].is_string();
            if !items(value).iter().all(is_copy) {
                return Err(format!(
                    "it has a cosmetic `{key}`, whose rule only its words can give"
                ));
            }
        } else if !OTHER_KEYS.contains(&&**key) {
            return Err(format!("cpsolve lacks its constraint `{}`", key.escape_debug()));
        }
    }
    sudoku.add_negatives(object)?;
    Ok(sudoku)
}

fn read_grid(grid: &Value) -> Result<Sudoku, String> {
    let size = items(grid).len();
    if !(1..=MAX_SIZE).contains(&size) || items(grid).iter().any(|row| items(row).len() != size) {
        return Err(format!("its grid must be a square of at most {MAX_SIZE} rows"));
    }
    let mut sudoku = Sudoku { size, regions: usual_boxes(size), ..Sudoku::default() };
    for (at, cell) in items(grid).iter().flat_map(items).enumerate() {
        // Any other digit is the player's own.
        let digits = if cell["given"] == true && !is_absent(&cell["value"]) {
            std::slice::from_ref(&cell["value"])
        } else {
            items(&cell["givenPencilMarks"])
        };
        sudoku.givens.push(sudoku.digits(digits)?);
        if let Some(region) = cell.get("region") {
            sudoku.regions[at] = number(region)?.map(|it| it as usize);
        }
    }
    for region in sudoku.regions.iter().flatten() {
        let count = sudoku.regions.iter().filter(|&&it| it == Some(*region)).count();
        if *region >= size || count != size {
            return Err(format!("its region {} has {count} cells, and not {size}", region + 1));
        }
    }
    Ok(sudoku)
}

impl Sudoku {
    fn digits(&self, values: &[Value]) -> Result<Vec<i64>, String> {
        let digit = |value: &Value| {
            let digit = number(value)?.filter(|digit| (1..=self.size as i64).contains(digit));
            digit.ok_or_else(|| format!("{value} is no digit of its grid"))
        };
        values.iter().map(digit).collect()
    }

    /// It may lie so far outside the grid.
    fn cell(&self, name: &Value, margin: i64) -> Result<Cell, String> {
        let is_near = |cell: &Cell| {
            cell.iter().all(|it| (1 - margin..=self.size as i64 + margin).contains(it))
        };
        name.as_str()
            .and_then(cell_named)
            .filter(is_near)
            .ok_or_else(|| format!("{name} is no cell of its grid"))
    }

    fn cells(&self, names: &Value) -> Result<Vec<Cell>, String> {
        match items(names) {
            [] => Err("an entry has no cells".into()),
            names => names.iter().map(|name| self.cell(name, 0)).collect(),
        }
    }

    fn rules_in(
        &self,
        value: &Value,
        name: &str,
        form: Form,
        usual: Option<i64>,
    ) -> Result<Vec<Rule>, String> {
        match (form, value) {
            (Form::Flag, _) if name == "disjoint_groups" && !self.has_usual_boxes() => {
                Err("the regions must be the usual boxes".into())
            }
            (Form::Flag, Value::Bool(true)) => Ok(vec![Rule::new(name, [])]),
            (Form::Set, Value::Array(entries)) => {
                let cells: Result<BTreeSet<_>, _> =
                    entries.iter().map(|it| self.cell(&it["cell"], 0)).collect();
                Ok(vec![Rule::new(name, [Cells(cells?.into_iter().collect())])])
            }
            (_, Value::Array(entries)) if form != Form::Flag => {
                let rules = entries.iter().map(|entry| self.rules_of(entry, name, form, usual));
                Ok(rules.collect::<Result<Vec<_>, _>>()?.concat())
            }
            _ => Err("something is damaged".into()),
        }
    }

    /// A clue that the setter has not yet given a value makes none.
    fn rules_of(
        &self,
        entry: &Value,
        name: &str,
        form: Form,
        usual: Option<i64>,
    ) -> Result<Vec<Rule>, String> {
        let one = |arguments: &[Argument]| Ok(vec![Rule::new(name, arguments)]);
        let lines = || items(&entry["lines"]).iter().map(|line| self.cells(line));
        let with_value = |cells: Vec<Cell>| {
            let mut value = if usual.is_some() { number(&entry["value"])? } else { None };
            if name == "whisper" {
                value = value.or(Some((self.size as i64 + 1) / 2));
            }
            let mut arguments = vec![Cells(cells)];
            arguments.extend(value.filter(|&it| Some(it) != usual).map(Number));
            if name == "region_sum_line" && !self.has_usual_boxes() {
                if self.regions.contains(&None) {
                    return Err("every cell must be in a region".to_string());
                }
                arguments.push(Argument::Regions);
            }
            Ok(Rule::new(name, arguments))
        };
        match form {
            Form::Lines => lines().map(|line| with_value(line?)).collect(),
            Form::Group => Ok(vec![with_value(self.cells(&entry["cells"])?)?]),
            Form::Flag | Form::Set | Form::Single => {
                one(&[Cells(vec![self.cell(&entry["cell"], 0)?])])
            }
            Form::Arrow => {
                let head = self.cells(&entry["cells"])?;
                let arrow = |line: Vec<Cell>| match (&head[..], &line[1..]) {
                    (_, []) => None,
                    ([circle], shaft) => {
                        Some(Rule::new(name, [Cells([&[*circle], shaft].concat())]))
                    }
                    (_, shaft) => Some(Rule::new(name, [Cells(head.clone()), Cells(shaft.into())])),
                };
                if head.len() > 1 && self.size > 9 {
                    return Err("a pill needs digits below 10".into());
                }
                Ok(lines().collect::<Result<Vec<_>, _>>()?.into_iter().filter_map(arrow).collect())
            }
            Form::Xv => match entry["value"].as_str().unwrap_or_default() {
                "X" | "x" => one(&[Cells(self.cells(&entry["cells"])?)]),
                "V" | "v" => Ok(vec![Rule::new("v_mark", [Cells(self.cells(&entry["cells"])?)])]),
                _ if is_absent(&entry["value"]) => Ok(Vec::new()),
                _ => Err(format!("{} is neither X nor V", entry["value"])),
            },
            Form::Quadruple => one(&[
                Cells(self.cells(&entry["cells"])?),
                Numbers(self.digits(items(&entry["values"]))?),
            ]),
            Form::Clone => one(&[
                Cells(self.cells(&entry["cells"])?),
                Cells(self.cells(&entry["cloneCells"])?),
            ]),
            Form::LittleKiller => {
                let Some(total @ 1..) = number(&entry["value"])? else { return Ok(Vec::new()) };
                let direction = DIRECTIONS.iter().find(|(name, _)| entry["direction"] == *name);
                let direction = direction.ok_or("an entry has no direction")?.1;
                one(&[
                    Cells(vec![self.cell(&entry["cell"], 1)?]),
                    Direction(direction),
                    Number(total),
                ])
            }
            Form::Sandwich => {
                let Some(total) = number(&entry["value"])? else { return Ok(Vec::new()) };
                let ([row, column], inside) = (self.cell(&entry["cell"], 1)?, 1..=self.size as i64);
                let line = match (inside.contains(&row), inside.contains(&column)) {
                    (true, false) => inside.map(|column| [row, column]).collect(),
                    (false, true) => inside.map(|row| [row, column]).collect(),
                    _ => return Err(format!("{} is beside no row or column", entry["cell"])),
                };
                one(&[Cells(line), Number(total)])
            }
        }
    }

    /// The rules that all dots or marks are given. A dot of either colour lifts those for both.
    fn add_negatives(&mut self, object: &Value) -> Result<(), String> {
        let mut names =
            Vec::from_iter((object["nonconsecutive"] == true).then_some("no_white_dots"));
        for kind in items(&object["negative"]) {
            let has_other_ratio =
                |rule: &Rule| rule.name == "black_dot" && rule.arguments.len() > 1;
            names.push(match kind.as_str() {
                Some("ratio") if !self.rules.iter().any(has_other_ratio) => "no_black_dots",
                Some("xv") => "no_xv",
                _ => return Err(format!("cpsolve lacks its negative constraint {kind}")),
            });
        }
        for name in names {
            let marks =
                if name == "no_xv" { ["x_mark", "v_mark"] } else { ["white_dot", "black_dot"] };
            let pair = |rule: &Rule| match &rule.arguments[0] {
                Cells(cells) if let [a, b] = cells[..] => Some([a.min(b), a.max(b)]),
                _ => None,
            };
            let marked =
                self.rules.iter().filter(|rule| marks.contains(&&*rule.name)).filter_map(pair);
            self.rules.push(Rule::new(name, [Marked(marked.collect())]));
        }
        Ok(())
    }
}

fn name_of(cell: &Cell) -> String {
    cell_name(*cell).to_uppercase()
}

fn names(cells: &[Cell]) -> Value {
    cells.iter().map(name_of).collect()
}

/// What it cannot say is left out, so the result must be read back.
pub(super) fn written(sudoku: &Sudoku) -> Value {
    let usual = usual_boxes(sudoku.size);
    let cell = |at: usize| {
        let mut cell = match &sudoku.givens[at][..] {
            [] => json!({}),
            [digit] => json!({"value": digit, "given": true}),
            digits => json!({"givenPencilMarks": digits}),
        };
        if sudoku.regions[at] != usual[at] {
            cell["region"] = json!(sudoku.regions[at]);
        }
        cell
    };
    let row = |row: usize| Value::from_iter((row * sudoku.size..).take(sudoku.size).map(cell));
    let mut object =
        json!({"size": sudoku.size, "grid": Value::from_iter((0..sudoku.size).map(row))});
    for rule in &sudoku.rules {
        match entries(rule, sudoku.size as i64) {
            Some((key, None)) => object[key] = true.into(),
            Some((key, Some(more))) => object[key] = [items(&object[key]), &more].concat().into(),
            None => {}
        }
    }
    object
}

/// The rule's key, and what it adds to the list there unless that is a flag.
fn entries(rule: &Rule, size: i64) -> Option<(&'static str, Option<Vec<Value>>)> {
    let name = match &*rule.name {
        "no_white_dots" => return Some(("nonconsecutive", None)),
        "no_black_dots" => return Some(("negative", Some(vec!["ratio".into()]))),
        "no_xv" => return Some(("negative", Some(vec!["xv".into()]))),
        "v_mark" => "x_mark",
        name => name,
    };
    let &(key, _, form, usual) = KINDS.iter().find(|kind| kind.1 == name)?;
    let mut entry = match (form, &rule.arguments[..]) {
        (Form::Flag, _) => return Some((key, None)),
        (Form::Single | Form::Set, [Cells(cells)]) => {
            return Some((
                key,
                Some(cells.iter().map(|cell| json!({"cell": name_of(cell)})).collect()),
            ));
        }
        (Form::Lines, [Cells(line), ..]) => json!({"lines": [names(line)]}),
        (Form::Group, [Cells(cells), ..]) => json!({"cells": names(cells)}),
        (Form::Arrow, [Cells(line)]) => {
            json!({"cells": names(line.get(..1)?), "lines": [names(line)]})
        }
        (Form::Arrow, [Cells(pill), Cells(shaft)]) => {
            let first = shaft.first()?;
            let start =
                pill.iter().min_by_key(|it| it[0].abs_diff(first[0]) + it[1].abs_diff(first[1]))?;
            json!({"cells": names(pill), "lines": [names(&[&[*start], &shaft[..]].concat())]})
        }
        (Form::Xv, [Cells(cells)]) => {
            json!({"cells": names(cells), "value": rule.name[..1].to_uppercase()})
        }
        (Form::Quadruple, [Cells(cells), Numbers(values)]) => {
            json!({"cells": names(cells), "values": values})
        }
        (Form::Clone, [Cells(cells), Cells(others)]) => {
            json!({"cells": names(cells), "cloneCells": names(others)})
        }
        (Form::LittleKiller, [Cells(start), Direction(step), _]) => {
            let start = start.first()?;
            let (direction, _) = DIRECTIONS.iter().find(|(_, own)| own == step)?;
            let onward = (1..=size).map(|far| [start[0] + far * step[0], start[1] + far * step[1]]);
            let line =
                Vec::from_iter(onward.filter(|cell| cell.iter().all(|it| (1..=size).contains(it))));
            json!({"cell": name_of(start), "direction": direction, "cells": names(&line)})
        }
        (Form::Sandwich, [Cells(line), _]) => {
            let (first, second) = (line.first()?, line.get(1)?);
            json!({"cell": name_of(&[2 * first[0] - second[0], 2 * first[1] - second[1]])})
        }
        _ => return None,
    };
    match rule.arguments.last() {
        Some(Number(value)) => entry["value"] = value.to_string().into(),
        _ if name == "whisper" => entry["value"] = usual?.to_string().into(),
        _ => {}
    }
    Some((key, Some(vec![entry])))
}

//! `generate` and `clues` for puzzles whose clues are not values of cells, against the rules of each
//! genre written out again for brute force.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::command::{Ran, run, saved};

type Cell = (i32, i32);

/// Some clues, row by row, and a set of cells: those that are shaded, or inside a loop.
struct Board<'a> {
    clues: &'a [Vec<Value>],
    set: u32,
}

const SIDES: [Cell; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
const RING: [Cell; 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
/// A set has three rows of four cells.
const SET: Cell = (3, 4);

fn step(p: Cell, d: Cell) -> Cell {
    (p.0 + d.0, p.1 + d.1)
}

fn cells(from: i32, to: Cell) -> impl Iterator<Item = Cell> {
    (from..to.0).flat_map(move |row| (from..to.1).map(move |column| (row, column)))
}

fn group(start: Cell, members: &[Cell]) -> Vec<Cell> {
    let (mut group, mut done) = (vec![start], 0);
    while let Some(&p) = group.get(done) {
        let new = SIDES.map(|d| step(p, d)).into_iter();
        group.extend(Vec::from_iter(new.filter(|q| members.contains(q) && !group.contains(q))));
        done += 1;
    }
    group
}

fn is_joined(members: &[Cell]) -> bool {
    members.first().is_none_or(|&first| group(first, members).len() == members.len())
}

impl Board<'_> {
    fn has(&self, (row, column): Cell) -> bool {
        (0..SET.0).contains(&row)
            && (0..SET.1).contains(&column)
            && self.set >> (row * 4 + column) & 1 == 1
    }

    fn those(&self, are_in: bool) -> Vec<Cell> {
        cells(0, SET).filter(|&p| self.has(p) == are_in).collect()
    }

    fn clue(&self, (row, column): Cell) -> Option<&Value> {
        self.clues.get(row as usize)?.get(column as usize)
    }

    fn each_clue(&self, holds: impl Fn(Cell, &Value) -> bool) -> bool {
        cells(0, (4, 5)).all(|p| self.clue(p).is_none_or(|clue| clue.is_null() || holds(p, clue)))
    }

    fn count(&self, p: Cell, moves: &[Cell]) -> usize {
        moves.iter().filter(|&&d| self.has(step(p, d))).count()
    }

    fn is_wall(&self) -> bool {
        let is_pool = |p| self.count(p, &[(0, 0), (0, 1), (1, 0), (1, 1)]) == 4;
        !cells(0, SET).any(is_pool) && is_joined(&self.those(true))
    }

    /// The inside and the outside of a loop are each in one piece.
    fn is_loop(&self) -> bool {
        let outside = Vec::from_iter(cells(-1, (4, 5)).filter(|&p| !self.has(p)));
        self.set != 0 && is_joined(&self.those(true)) && is_joined(&outside)
    }

    fn minesweeper(&self) -> bool {
        self.each_clue(|p, clue| !self.has(p) && *clue == self.count(p, &RING))
    }

    fn slitherlink(&self) -> bool {
        let sides = |p| if self.has(p) { 4 - self.count(p, &SIDES) } else { self.count(p, &SIDES) };
        self.each_clue(|p, clue| *clue == sides(p)) && self.is_loop()
    }

    /// The pearls stand at the corners of the set's cells.
    fn masyu(&self) -> bool {
        let exits = |p| {
            let corners = [(-1, -1), (-1, 0), (0, 0), (0, -1)].map(|d| self.has(step(p, d)));
            [0, 1, 2, 3].map(|at| corners[at] != corners[(at + 1) % 4])
        };
        let is_straight = |p| exits(p)[0] == exits(p)[2];
        let fits = |p, clue: &Value| {
            let next = (0..4).filter(|&at| exits(p)[at]).map(|at| step(p, SIDES[at]));
            let runs_on = Vec::from_iter(next.map(is_straight));
            runs_on.len() == 2 && [is_straight(p), runs_on.contains(&false)] == [clue == "w"; 2]
        };
        self.each_clue(fits) && self.is_loop()
    }

    fn akari(&self) -> bool {
        let is_open = |p: &Cell| self.clue(*p).is_some_and(Value::is_null);
        let sees_light = |p: Cell| {
            let ray = |d: Cell| (1..).map(move |far| (p.0 + far * d.0, p.1 + far * d.1));
            SIDES.iter().any(|&d| ray(d).take_while(is_open).any(|q| self.has(q)))
        };
        self.each_clue(|p, clue| !self.has(p) && (clue == "x" || *clue == self.count(p, &SIDES)))
            && cells(0, SET).filter(is_open).all(|p| self.has(p) != sees_light(p))
    }

    fn nurikabe(&self) -> bool {
        let land = self.those(false);
        let has_its_number = |&p: &Cell| {
            let island = group(p, &land);
            let numbers = island.iter().filter_map(|&q| self.clue(q)?.as_u64());
            numbers.eq([island.len() as u64])
        };
        self.each_clue(|p, _| !self.has(p)) && self.is_wall() && land.iter().all(has_its_number)
    }

    fn tapa(&self) -> bool {
        let runs = |p| {
            let mut ring = RING.map(|d| self.has(step(p, d)));
            let gap = ring.iter().position(|&it| !it).unwrap_or(0);
            ring.rotate_left(gap);
            let mut lengths = Vec::from_iter(ring.split(|&it| !it).map(<[bool]>::len));
            lengths.sort();
            lengths.iter().fold(0, |number, length| 10 * number + length)
        };
        self.each_clue(|p, clue| !self.has(p) && *clue == runs(p)) && self.is_wall()
    }
}

type Rules = fn(&Board<'_>) -> bool;

const GENRES: [(&str, &str, Rules); 6] = [
    ("slitherlink", "3x4", |board| board.slitherlink()),
    ("masyu", "4x5", |board| board.masyu()),
    ("akari", "3x4", |board| board.akari()),
    ("nurikabe", "3x4", |board| board.nurikabe()),
    ("tapa", "3x4", |board| board.tapa()),
    ("minesweeper", "3x4", |board| board.minesweeper()),
];

/// Up to two.
fn solutions(rules: Rules, clues: &[Vec<Value>]) -> usize {
    (0..1 << 12).filter(|&set| rules(&Board { clues, set })).take(2).count()
}

fn on_example(command: &str, genre: &str, flags: &[&str]) -> Ran {
    run(&[&[command, &format!("examples/{genre}.cp"), "--json"], flags].concat())
}

fn clues_of(puzzle: &Value) -> Vec<Vec<Value>> {
    serde_json::from_value(puzzle["data"]["clues"].clone()).unwrap()
}

/// The cells of the clues, each with the puzzle that lacks it.
fn lesser(clues: &[Vec<Value>]) -> Vec<(Value, Vec<Vec<Value>>)> {
    let places = (0..clues.len()).flat_map(|row| (0..clues[0].len()).map(move |at| (row, at)));
    let without = |(row, column): (usize, usize)| {
        let mut rest = clues.to_vec();
        (!rest[row][column].take().is_null()).then(|| (json!([row + 1, column + 1]), rest))
    };
    places.filter_map(without).collect()
}

#[test]
fn small_puzzles_have_one_solution_and_no_clue_to_spare() {
    for (genre, size, rules) in GENRES {
        let made = on_example("generate", genre, &["--size", size, "--seed=1", "-n6"]).objects();
        assert_eq!(BTreeSet::from_iter(made.iter().map(Value::to_string)).len(), 6, "{genre}");
        for clues in made.iter().map(clues_of) {
            assert_eq!(solutions(rules, &clues), 1, "{genre} {clues:?}");
            let mut lesser = lesser(&clues).into_iter();
            assert!(lesser.all(|rest| solutions(rules, &rest.1) != 1), "{genre} {clues:?}");
        }
    }
}

#[test]
fn spare_and_missing_clues_are_those_of_brute_force() {
    let mut seen = BTreeSet::new();
    for (genre, size, rules) in GENRES {
        let made = on_example("generate", genre, &["--size", size, "--seed=2", "-n3"]).objects();
        let made = Vec::from_iter(made.iter().map(clues_of));
        let mut puzzles = Vec::from_iter(made.iter().map(|clues| lesser(clues).remove(0).1));
        // One more clue, where that leaves a solution.
        for (clues, other) in made.iter().zip(made.iter().cycle().skip(1)) {
            let more = |(row, column): Cell| {
                let mut more = clues.clone();
                let cell = more.get_mut(row as usize)?.get_mut(column as usize)?;
                cell.is_null().then(|| {
                    *cell = other.concat().into_iter().find(|it| !it.is_null()).unwrap()
                })?;
                (solutions(rules, &more) == 1).then_some(more)
            };
            puzzles.extend(cells(0, (4, 5)).find_map(more));
        }
        for clues in puzzles {
            let file = saved(&json!({"clues": clues}).to_string());
            let ran = on_example("clues", genre, &[file.path().to_str().unwrap()]);
            let (review, count) = (&ran.objects()[0], solutions(rules, &clues));
            let named = |field: &str| {
                Vec::from_iter(
                    review[field].as_array().unwrap().iter().map(|it| it["cell"].clone()),
                )
            };
            let spare = |clues: &[Vec<Value>]| {
                let lesser = lesser(clues).into_iter();
                Vec::from_iter(lesser.filter(|it| solutions(rules, &it.1) == 1).map(|it| it.0))
            };
            assert_eq!((&review["solutions"], ran.status), (&json!(count), [1, 0, 4][count]));
            assert!(count != 1 || named("redundant") == spare(&clues), "{clues:?}\n{ran:?}");
            if review["puzzle"].is_object() {
                let mended = clues_of(&review["puzzle"]);
                let [more, fewer] = if count == 1 { [&clues, &mended] } else { [&mended, &clues] };
                let pairs = more.concat().into_iter().zip(fewer.concat());
                let changed = Vec::from_iter(pairs.filter(|(a, b)| a != b).map(|it| it.1));
                let said = named(if count == 1 { "removable" } else { "missing" });
                assert_eq!(changed, vec![Value::Null; said.len()], "{clues:?}\n{ran:?}");
                assert_eq!(solutions(rules, &mended), 1, "{clues:?}\n{ran:?}");
                assert!(spare(&mended).iter().all(|cell| count == 2 && !said.contains(cell)));
                seen.insert((count, genre));
            }
        }
    }
    assert!(seen.len() >= 9, "{seen:?}");
}

#[test]
fn larger_puzzles_are_unique_and_as_hard_as_wanted_by_a_fresh_run() {
    let levels = ["easy", "medium", "hard"].into_iter().cycle();
    for ((genre, ..), level) in GENRES.into_iter().zip(levels) {
        let flags = ["--size=6x6", "--seed=3", "--symmetric", "--grade", level];
        let ran = on_example("generate", genre, &flags);
        assert_eq!(ran.out, on_example("generate", genre, &flags).out);
        let puzzle = &ran.objects()[0];
        let pattern = Vec::from_iter(clues_of(puzzle).concat().iter().map(Value::is_null));
        assert!(pattern.iter().eq(pattern.iter().rev()), "{ran:?}");
        let file = saved(puzzle["text"].as_str().unwrap());
        let path = file.path().to_str().unwrap();
        assert_eq!(run(&[&format!("examples/{genre}.cp"), path, "--count"]).out, "1\n", "{ran:?}");
        let grade = &on_example("grade", genre, &[path]).objects()[0];
        assert_eq!((&grade["grade"], &grade["level"]), (&puzzle["grade"], &json!(level)));
    }
}

#[test]
fn a_model_that_cannot_be_turned_round_is_told_why() {
    for (genre, cause) in [
        ("hashi", "must work with `clues` as variables"),
        ("numberlink", "must not depend on `clues`"),
    ] {
        let ran = on_example("generate", genre, &["--size=4x4", "--seed=1"]);
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

//! What the page is told of a game: the board after a move, and hints.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::game::{Entries, Entry, Game, Manner, Place};
use super::referee::{Filled, Foul};
use crate::output::{Emphasis, Known, Names, Picture};
use crate::playground::board::{Board, Field};
use crate::playground::choices::Choices;
use crate::playground::gesture::{Gesture, Spot};
use crate::playground::project::{options, printed};
use crate::report::Error;
use crate::solver::engine::Var;
use crate::tools::{Blamed, Standing, Tutor};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::playground) struct Move {
    gesture: Option<Gesture>,
    is_pencil: bool,
    /// Whether the player has asked what the grid still lacks.
    is_handed_in: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Serialize)]
pub(in crate::playground) struct Position {
    board: Board,
    entries: Entries,
    /// The keys that the next one goes on with.
    typed: String,
    status: String,
    tone: Tone,
    /// Why a hint is so, and where it is.
    reason: String,
    focus: Option<Spot>,
    warnings: Vec<String>,
}

impl Game {
    pub fn play(&self, mut entries: Entries, next: &Move) -> Result<Position, Error> {
        let typed = match &next.gesture {
            Some(gesture) => self.apply(&mut entries, gesture, next.is_pencil)?,
            None => String::new(),
        };
        let open =
            Vec::from_iter(self.places.iter().filter(|it| self.value(&entries, it).is_none()));
        let (is_begun, is_full) = (open.len() < self.places.len(), open.is_empty());
        let left = open.iter().filter(|place| !place.may_stay_open).count();
        let as_finished = self.filled(&entries, &open);
        let fouls = self.referee.fouls(&self.filled(&entries, &[]))?;
        let mut picture = self.picture(&entries)?;
        let broken = self.mark_fouls(&mut picture, &fouls);
        let rule = |foul: &Foul| Blamed::new(&self.program, foul.claim);

        let (status, tone) = if let Some(foul) = fouls.first() {
            let lead =
                if is_full { "the grid is full, but it breaks a rule" } else { "a rule is broken" };
            (format!("{lead}: {}", rule(foul)), Tone::Bad)
        } else if left == 0
            && (is_begun || next.is_handed_in)
            && self.referee.accepts(&as_finished)?
        {
            ("solved. Well done!".into(), Tone::Good)
        } else if is_full && is_begun {
            ("the grid is full, but it is not a solution".into(), Tone::Bad)
        } else if !next.is_handed_in {
            (String::new(), Tone::Plain)
        } else if left > 0 {
            (format!("no rule is broken so far, with {left} left to fill in"), Tone::Plain)
        } else if let Some(unmet) = self.referee.fouls(&as_finished)?.first() {
            let stressed = Vec::from_iter(unmet.vars.iter().map(|&var| (var, Emphasis::Reason)));
            picture.stress(
                &self.program,
                &stressed,
                self.program.claims[unmet.claim].cells_of_loops(),
            );
            (
                format!("no rule is broken so far, but this one is not met yet: {}", rule(unmet)),
                Tone::Plain,
            )
        } else {
            ("no rule is broken so far, but this is not a solution".into(), Tone::Plain)
        };
        Ok(Position { typed, ..self.position(&picture, entries, &broken, status, tone) })
    }

    /// The next hint, with the entries that it adds; or the entries that are wrong.
    pub fn hint(&self, mut entries: Entries) -> Result<Position, Error> {
        let tutor = Tutor::new(&self.project.template()?, &options())?;
        let known = |place: &Place| {
            let x = tutor.program().model().own(Var::new(place.var));
            Some(match self.entry(&entries, place)? {
                Entry::Value(value) => (x, [value].into()),
                Entry::Marks(marks) => (x, marks),
            })
        };
        let mut hints =
            tutor.hints_from(&Vec::from_iter(self.places.iter().filter_map(known)))?.in_parts();
        let place_of = |x: Var| self.places.iter().find(|place| place.var == x.index());
        // A hint about variables that have no place would leave the entries as they are.
        while let Some(hint) = hints.next().transpose()? {
            let (before, mut focus) = (entries.clone(), None);
            let is_whole = hint.values.iter().all(|fact| fact.values.len() == 1);
            for (fact, place) in hint.values.iter().filter_map(|it| Some((it, place_of(it.var)?))) {
                let entry = if is_whole {
                    Entry::Value(fact.values.nth(0))
                } else {
                    Entry::Marks(fact.values.clone())
                };
                self.enter(&mut entries, place, Some(entry));
                focus = focus.or(Some(place.spot));
            }
            if entries == before {
                continue;
            }
            let mut picture = hints.picture(Some(&hint)).ok_or_else(Picture::missing)?;
            self.wash(&mut picture, &entries);
            let text = hint.to_string();
            let (headline, reason) = text.split_once('\n').unwrap_or((&text, ""));
            let is_solved = self.play(entries.clone(), &Move::default())?.tone == Tone::Good;
            let status =
                format!("hint: {headline}{}", if is_solved { ", and that solves it" } else { "" });
            let position =
                self.position(&picture, entries, &FxHashSet::default(), status, Tone::Plain);
            return Ok(Position { reason: reason.into(), focus, ..position });
        }
        let (status, tone, wrong) = match &hints.standing {
            Standing::Unique => ("there is nothing left to find".into(), Tone::Plain, &[][..]),
            standing @ Standing::Mistaken { wrong, .. } => {
                (standing.to_string(), Tone::Bad, &wrong[..])
            }
            standing @ Standing::Unsatisfiable => (standing.to_string(), Tone::Bad, &[][..]),
            standing => (standing.to_string(), Tone::Plain, &[][..]),
        };
        let mut picture = self.picture(&entries)?;
        let stressed =
            Vec::from_iter(wrong.iter().map(|fact| (fact.var.index(), Emphasis::Broken)));
        picture.stress(&self.program, &stressed, [].into_iter());
        let broken = stressed.iter().map(|&(var, _)| var).collect();
        let focus = wrong.iter().find_map(|fact| place_of(fact.var)).map(|place| place.spot);
        Ok(Position { focus, ..self.position(&picture, entries, &broken, status, tone) })
    }

    /// The clues and the entries, and the least values of some open places.
    fn filled(&self, entries: &Entries, open: &[&Place]) -> Filled {
        let given = (0..self.known.len()).filter(|&var| self.known[var] == Known::Given);
        let mut filled = Filled::from_iter(given.map(|var| (var, self.values.plain[var])));
        filled.extend(self.places.iter().filter_map(|it| Some((it.var, self.value(entries, it)?))));
        filled.extend(open.iter().map(|place| (place.var, self.domain(place).nth(0))));
        filled
    }

    /// Returns the variables that it has marked.
    fn mark_fouls(&self, picture: &mut Picture, fouls: &[Foul]) -> FxHashSet<usize> {
        let vars = FxHashSet::from_iter(fouls.iter().flat_map(|foul| foul.vars.clone()));
        let stressed = Vec::from_iter(vars.iter().map(|&var| (var, Emphasis::Broken)));
        picture.stress(&self.program, &stressed, [].into_iter());
        let cells = fouls.iter().flat_map(|foul| self.program.claims[foul.claim].cells_of_loops());
        picture.blame(cells.filter(|&cell| self.bare.has_clue_in(cell)));
        vars
    }

    fn position(
        &self,
        picture: &Picture,
        entries: Entries,
        broken: &FxHashSet<usize>,
        status: String,
        tone: Tone,
    ) -> Position {
        let names = Names::new(&self.program);
        let field = |place: &Place| {
            let state = match (self.entry(&entries, place), names.of(place.var).1) {
                (None, _) => "blank".into(),
                (Some(Entry::Value(0)), Some(word)) => format!("not {word}"),
                (Some(Entry::Value(_)), Some(word)) => word.into(),
                (Some(entry @ Entry::Value(_)), None) => self.text(place, &entry),
                (Some(entry), _) => {
                    format!("pencilled {}", self.text(place, &entry).trim_matches(['{', '}']))
                }
            };
            Field {
                name: place.name.clone(),
                spot: place.spot,
                state,
                is_broken: broken.contains(&place.var),
            }
        };
        let mut board = Board::new(picture, self.places.iter().map(field).collect(), self.advice());
        let typed = self.places.iter().filter(|place| place.manner == Manner::Typed);
        let choices = typed.fold(Choices::default(), |all, place| {
            all.or(&Choices::of_variable(&self.program, place.var))
        });
        board.keypad = choices.keypad();
        board.is_dragged = self.places.iter().any(|place| place.manner != Manner::Typed);
        let warnings = printed(self.program.warnings());
        Position {
            board,
            entries,
            typed: String::new(),
            status,
            tone,
            reason: String::new(),
            focus: None,
            warnings,
        }
    }

    fn advice(&self) -> &'static str {
        let has_cells = self.places.iter().any(|place| !place.is_line());
        match self.places.first().map(|place| place.manner) {
            None => "This picture has nothing to fill in.",
            Some(Manner::Typed) => "Choose a cell, and type its value.",
            Some(Manner::Painted) => "Drag from a clue over the cells of its region.",
            Some(Manner::Switched) if self.lattice.is_none() => {
                "Click or drag to mark cells, and again to change them."
            }
            Some(Manner::Switched) if has_cells => {
                "Drag to draw the line, and click to mark a cell."
            }
            Some(Manner::Switched) => "Drag to draw a line. Click one to change it.",
        }
    }
}

//! A compiled puzzle, with the places where a player makes entries.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::referee::Referee;
use crate::language::compile::{Figure, Kind, Program, Request, Shape};
use crate::output::{Candidate, Known, Names, Picture};
use crate::playground::gesture::{Lattice, Spot, cell_of};
use crate::playground::project::Project;
use crate::report::Error;
use crate::solver::engine::{Assignment, IntSet, Var};
use crate::solver::model::Evaluator;

/// A variable with more values than this is typed, and not tapped through.
const MAX_SWITCHED: u128 = 5;

/// The text of each entry, by its variable's name: a value, or pencil marks as in `{1 3 7}`.
pub(in crate::playground) type Entries = BTreeMap<String, String>;

#[derive(Clone, PartialEq)]
pub(super) enum Entry {
    Value(i64),
    Marks(IntSet),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Typed,
    /// A tap gives it its next value.
    Switched,
    /// It says which region a cell is in, and only the borders of those are drawn.
    Painted,
}

pub(super) struct Place {
    pub var: usize,
    /// The variable's name, which its entry is kept under.
    pub key: String,
    pub name: String,
    pub spot: Spot,
    /// The ends of its line. For a cell, both are its middle.
    pub ends: [Spot; 2],
    pub manner: Manner,
    /// Whether its least value draws nothing, so that an open place may be taken to have that.
    pub may_stay_open: bool,
}

pub(in crate::playground) struct Game {
    pub project: Project,
    pub(super) program: Program,
    pub(super) referee: Referee,
    /// Row by row.
    pub(super) places: Vec<Place>,
    /// What lines run between, if any place is one.
    pub(super) lattice: Option<Lattice>,
    pub(super) bare: Picture,
    /// What the clues state.
    pub(super) values: Assignment,
    pub(super) known: Vec<Known>,
}

impl Place {
    pub fn is_line(&self) -> bool {
        self.ends[0] != self.ends[1]
    }
}

impl Game {
    pub fn new(project: Project) -> Result<Game, Error> {
        let request = Request { keeps_claims: true, ..Request::default() };
        let program = project.template()?.compile_for(request)?;
        let (values, known) = program.clue_values();
        let bare = program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
        let places = places_of(&program, &bare, &known);
        let lattice = places
            .iter()
            .find(|place| place.is_line())
            .map(|line| if line.ends[0][0] % 2 == 0 { Lattice::Cells } else { Lattice::Corners });
        let referee = Referee::new(&program)?;
        Ok(Game { project, program, referee, places, lattice, bare, values, known })
    }

    pub(super) fn domain(&self, place: &Place) -> &IntSet {
        &self.program.model().domains[place.var]
    }

    pub(super) fn value_named(&self, place: &Place, text: &str) -> Option<i64> {
        let value = match self.program.name_of(place.var).1 {
            Kind::Integer => text.parse().ok(),
            Kind::Bool => text.parse::<bool>().ok().map(i64::from),
            Kind::Enum(at) => self.program.enums[at as usize].find(text),
        };
        value.filter(|&value| self.domain(place).contains(value))
    }

    /// Text that names no value of the place is no entry.
    pub(super) fn entry(&self, entries: &Entries, place: &Place) -> Option<Entry> {
        let text = entries.get(&place.key)?.trim();
        let Some(marks) = text.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            return self.value_named(place, text).map(Entry::Value);
        };
        let marks =
            IntSet::from_iter(marks.split(' ').filter_map(|it| self.value_named(place, it)));
        if marks.is_empty() { None } else { Some(Entry::Marks(marks)) }
    }

    pub(super) fn value(&self, entries: &Entries, place: &Place) -> Option<i64> {
        match self.entry(entries, place)? {
            Entry::Value(value) => Some(value),
            Entry::Marks(_) => None,
        }
    }

    pub(super) fn text(&self, place: &Place, entry: &Entry) -> String {
        let show = |value: i64| self.program.name_of(place.var).1.show(value, &self.program.enums);
        match entry {
            Entry::Value(value) => show(*value),
            Entry::Marks(marks) => {
                format!("{{{}}}", Vec::from_iter(marks.iter().map(show)).join(" "))
            }
        }
    }

    pub(super) fn enter(&self, entries: &mut Entries, place: &Place, entry: Option<Entry>) {
        match entry {
            Some(entry) => entries.insert(place.key.clone(), self.text(place, &entry)),
            None => entries.remove(&place.key),
        };
    }

    pub(super) fn picture(&self, entries: &Entries) -> Result<Picture, Error> {
        let (mut values, mut known, mut pencilled) =
            (self.values.clone(), self.known.clone(), Vec::new());
        for place in &self.places {
            match self.entry(entries, place) {
                Some(Entry::Value(value)) => {
                    (values.plain[place.var], known[place.var]) = (value, Known::Found)
                }
                Some(Entry::Marks(marks)) => {
                    let marks = marks.iter().map(|value| Candidate { value, is_deciding: false });
                    pencilled.push((place.var, marks.collect()));
                }
                None => {}
            }
        }
        let mut picture = self.program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
        picture.pencil(&self.program, &pencilled);
        self.wash(&mut picture, entries);
        Ok(picture)
    }

    /// Colours the painted cells, which the model does not draw.
    pub(super) fn wash(&self, picture: &mut Picture, entries: &Entries) {
        for place in self.places.iter().filter(|place| place.manner == Manner::Painted) {
            if let Some(value) = self.value(entries, place) {
                picture.wash(cell_of(place.spot), value);
            }
        }
    }
}

/// The variables that are drawn or, if none is, those whose indices are cells.
fn places_of(program: &Program, bare: &Picture, known: &[Known]) -> Vec<Place> {
    let (model, names) = (program.model(), Names::new(program));
    let (spots, figures) = (program.spots(bare), program.figures_of_vars());
    let has_figures = model.visible().any(|x| figures[x.index()].is_some());
    let drawn_at_least = drawn_at_their_least(program);
    let mut places = Vec::new();
    for var in model.visible().map(Var::index) {
        let Some((spot, is_drawn)) = spots(var) else { continue };
        if known[var] == Known::Given || is_drawn != has_figures {
            continue;
        }
        let (key, kind) = program.name_of(var);
        let manner = match figures[var] {
            _ if kind == Kind::Bool => Manner::Switched,
            None => Manner::Painted,
            Some(figure) if figure.text.is_some() || model.domains[var].len() > MAX_SWITCHED => {
                Manner::Typed
            }
            Some(_) => Manner::Switched,
        };
        let ends = figures[var].and_then(ends_of).unwrap_or([spot; 2]);
        let may_stay_open = manner != Manner::Painted && !drawn_at_least.contains(&var);
        places.push(Place { var, key, name: names.of(var).0, spot, ends, manner, may_stay_open });
    }
    places.sort_by_cached_key(|place| place.spot);
    places
}

fn drawn_at_their_least(program: &Program) -> FxHashSet<usize> {
    let lowest = program.model().lowest();
    let mut evaluator = Evaluator::new(&program.graph, &lowest);
    let figures = program.drawing.iter().flat_map(|drawing| &drawing.figures);
    figures.filter(|figure| evaluator.holds(figure.guard)).filter_map(|figure| figure.var).collect()
}

/// The top left end first.
fn ends_of(figure: &Figure) -> Option<[Spot; 2]> {
    let [row, column] = figure.spot();
    match (figure.shape, &figure.cells[..]) {
        (Shape::Link | Shape::Bridge(_), &[a, b]) => {
            Some([a.min(b), a.max(b)].map(|cell| cell.map(|it| 2 * it)))
        }
        (Shape::Fence | Shape::Border, _) if row % 2 == 0 => {
            Some([[row - 1, column], [row + 1, column]])
        }
        (Shape::Fence | Shape::Border, _) => Some([[row, column - 1], [row, column + 1]]),
        _ => None,
    }
}

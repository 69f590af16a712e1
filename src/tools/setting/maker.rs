//! Makes cages, regions and lines, by the model's `make` statements. A first *draft* is all chance.
//! Unless clues are still to be added to it, `climbing` then changes it until it has one solution.

use super::planted::{by_name, fixing};
use crate::language::compile::{ClueSource, Making, Planted, Program, Request, Stage, Template};
use crate::language::data::{Data, Datum};
use crate::report::{Error, Report};
use crate::solver::engine::{Assignment, Atom};
use crate::solver::random::Rng;
use crate::solver::run::{Event, Query, Run};
use crate::solver::search::{Options, Order};

/// How many first drafts may have no solution, and how many may be given up on the way.
const MAX_FALSE_STARTS: usize = 2_000;
const MAX_CLIMBS: usize = 30;
/// A draft that takes more work than this to solve is passed over: about a fifth of a second.
const MAX_WORK: u64 = 50_000_000;

pub(super) struct Maker<'a> {
    template: &'a Template,
    options: Options,
    /// The parameters to make, and the size of those that are grids.
    wanted: Vec<String>,
    size: Option<[usize; 2]>,
    /// The parameter for clues, if one is left.
    pub clues: Option<String>,
    pub warnings: Vec<Report>,
}

pub(super) struct Draft {
    pub making: Box<Making>,
    pub program: Program,
    /// The solution that its `make`s read, if they need one.
    pub planted: Option<Planted>,
}

impl<'a> Maker<'a> {
    /// `None` if there is nothing to make. Where clues are left to choose, the user's data stays as it
    /// is. Elsewhere it only gives the size.
    pub fn new(
        template: &'a Template,
        clues: Option<&str>,
        options: &Options,
    ) -> Result<Option<Maker<'a>>, Error> {
        let mut wanted = template.made_parameters()?;
        wanted.retain(|name| Some(&**name) != clues);
        if wanted.is_empty() {
            return Ok(None);
        }
        let clues = match clues {
            Some(name) => Some(name.to_string()),
            None => template.clue_parameter()?.filter(|name| !wanted.contains(name)),
        };
        let mut size = template.loader.clue_shape.as_deref().and_then(|it| it.try_into().ok());
        let mut warnings = Vec::new();
        if size.is_none() && template.loader.has_data() {
            let request = match &clues {
                Some(name) => Request::clues(Some(name), ClueSource::Blank, &options.stop),
                None => Request::default(),
            };
            match template.compile_for(request.unseen()) {
                Err(Error::Source(report)) if report.diagnostic.0.lacks_data => {}
                compiled => {
                    let sample = compiled?;
                    size = wanted.iter().find_map(|name| size_of(&sample.parameter(name)?));
                    wanted.retain(|name| clues.is_none() || !sample.parameters[name].is_supplied);
                    warnings = sample.warnings;
                }
            }
        }
        if wanted.is_empty() {
            return Ok(None);
        }
        let options = Options { threads: 1, ..options.clone() };
        let maker = Maker { template, options, wanted, size, clues, warnings };
        // What the model lacks shows at once.
        maker.run(Box::new(maker.fresh(Rng::with_seed(0))), Stage::Planting)?;
        Ok(Some(maker))
    }

    /// Values that leave one solution or, if clues are yet to be chosen, at least one.
    pub fn make(&self, random: &mut Rng) -> Result<Data, Error> {
        for _ in 0..MAX_CLIMBS {
            let draft = self.first_draft(random)?;
            if self.clues.is_some() {
                return Ok(draft.data());
            } else if let Some(unique) = self.climb(draft, random)? {
                return Ok(unique.data());
            }
        }
        Err(Error::Invalid(format!(
            "in {MAX_CLIMBS} tries, the `make`s never came to a puzzle with just one solution"
        )))
    }

    fn fresh(&self, random: Rng) -> Making {
        Making::new(self.wanted.clone(), self.size, random)
    }

    fn request(&self, data: Data) -> Request {
        let clues = self.clues.as_ref().map(|name| (Some(name.clone()), ClueSource::Blank));
        Request { clues, data, stop: self.options.stop.clone(), ..Request::default() }.unseen()
    }

    pub fn run(&self, mut making: Box<Making>, stage: Stage) -> Result<Program, Error> {
        making.stage = stage;
        let request = self.request(making.made.clone());
        self.template.compile_for(Request { making: Some(making), ..request })
    }

    pub fn made(&self, making: Box<Making>, stage: Stage) -> Result<Box<Making>, Error> {
        self.run(making, stage)?.making.ok_or(Error::broken("a `make`"))
    }

    pub fn draft(&self, making: Box<Making>, planted: Option<Planted>) -> Result<Draft, Error> {
        let making = self.made(making, planted.clone().map_or(Stage::Layout, Stage::Reading))?;
        let program = self.template.compile_for(self.request(making.made.clone()))?;
        Ok(Draft { making, program, planted })
    }

    /// One that has a solution. A mistake may be down to chance, so it counts only if it stays.
    fn first_draft(&self, random: &mut Rng) -> Result<Draft, Error> {
        let mut mistakes = Vec::new();
        for tries in 1..=MAX_FALSE_STARTS {
            match self.try_first_draft(random) {
                Ok(Some(draft)) => return Ok(draft),
                Ok(None) => {}
                Err(mistake @ Error::Source(_)) => mistakes.push(mistake),
                Err(other) => return Err(other),
            }
            if mistakes.len() == tries && tries == MAX_CLIMBS {
                return Err(mistakes.swap_remove(0));
            }
        }
        Err(Error::Invalid(format!(
            "in {MAX_FALSE_STARTS} tries, the `make`s never gave a puzzle that has a solution"
        )))
    }

    fn try_first_draft(&self, random: &mut Rng) -> Result<Option<Draft>, Error> {
        let fresh = Box::new(self.fresh(Rng::with_seed(random.u64(..))));
        let (layout, mut planted) = (self.made(fresh, Stage::Layout)?, None);
        if !layout.is_complete() {
            let bare = self.run(layout.clone(), Stage::Planting)?;
            planted = self.random_solution(&bare, Vec::new(), random)?;
            if planted.is_none() {
                return Ok(None);
            }
        }
        let draft = self.draft(layout, planted)?;
        let has_solution =
            self.admits(&draft.program, &draft.planted.clone().unwrap_or_default())?;
        Ok(if has_solution { Some(draft) } else { None })
    }

    /// Whether it has a solution that agrees with these values.
    pub fn admits(&self, program: &Program, values: &Planted) -> Result<bool, Error> {
        Ok(!self.solutions(program, fixing(program, values, |_| true), Order::Free, 1)?.is_empty())
    }

    /// Up to `most`. There are none if they are too hard to find.
    pub fn solutions(
        &self,
        program: &Program,
        assumptions: Vec<Atom>,
        order: Order,
        most: usize,
    ) -> Result<Vec<Assignment>, Error> {
        let options = Options { assumptions, order, ..self.options.clone() };
        let mut run = Run::new(program.model().clone(), &options, Query::first(most as u64))?;
        let mut found = Vec::new();
        while run.work < MAX_WORK {
            match run.step(MAX_WORK - run.work)? {
                Event::Solution => found.extend(run.solution()?.cloned()),
                Event::Over => return self.options.stop.check().map(|()| found),
                _ => {}
            }
        }
        Ok(Vec::new())
    }

    pub fn random_solution(
        &self,
        program: &Program,
        assumptions: Vec<Atom>,
        random: &mut Rng,
    ) -> Result<Option<Planted>, Error> {
        let found = self.solutions(program, assumptions, Order::Random(random.u64(..)), 1)?;
        Ok(found.first().map(|solution| by_name(program, solution)))
    }
}

impl Draft {
    /// What it has made, after the single values that the user has given, such as a number of stars.
    fn data(self) -> Data {
        let supplied = self.program.parameters.iter().filter(|(_, it)| it.is_supplied);
        let values =
            supplied.filter_map(|(name, _)| Some((name.clone(), self.program.parameter(name)?)));
        let single = values.filter(|(_, value)| !matches!(value, Datum::List(_) | Datum::Blank));
        single.chain(self.making.made).collect()
    }
}

fn size_of(grid: &Datum) -> Option<[usize; 2]> {
    let columns = grid.items().first()?.items().len();
    if columns == 0 { None } else { Some([grid.items().len(), columns]) }
}

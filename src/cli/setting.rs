//! The commands for setting puzzles: `generate` and `clues`.

use std::io::Write;

use super::flags::{self, Tool, Wishes};
use super::hints::in_time;
use super::terminal::{draw_seed, say, say_report, warn};
use super::watchdog::{TOOL_PATIENCE, cause_of_stop, promptly, status_of_stop};
use crate::language::compile::{Loader, Template};
use crate::output::Spaced;
use crate::report::Error;
use crate::solver::search::Options;
use crate::tools::{self, Clues, Generator, Puzzle};

fn too_few_puzzles(_: &mut dyn Write) -> Result<u8, Error> {
    say(format_args!("{} before all the puzzles were made", cause_of_stop()));
    Ok(status_of_stop())
}

pub(super) fn or_too_few(status: Result<u8, Error>, out: &mut dyn Write) -> Result<u8, Error> {
    if let Err(Error::Stopped { .. }) = status { too_few_puzzles(out) } else { status }
}

impl Wishes {
    pub fn open(&self, tool: &Tool, loader: Loader, may_ask: bool) -> Result<Template, Error> {
        let sized =
            |loader: Loader, &[rows, columns]: &[usize; 2]| loader.puzzle_size(rows, columns);
        tool.input.open(self.size.iter().fold(loader, sized), may_ask && self.size.is_none())
    }

    /// Hands each new puzzle to `take`, with its number. Returns the exit status.
    pub fn make(
        &self,
        (template, tool): (&Template, &Tool),
        count: u64,
        mut take: impl FnMut(u64, &Puzzle, &Generator<'_>) -> Result<(), Error>,
    ) -> Result<u8, Error> {
        let options = Options { seed: self.seed.unwrap_or_else(draw_seed), ..tool.effort.start() };
        let new = || Generator::new(template, self.clues.as_deref(), &options);
        let generator = promptly(TOOL_PATIENCE, too_few_puzzles, new)?.symmetric(self.symmetric);
        let mut generator = self.grade.iter().cloned().fold(generator, Generator::grades);
        generator.warnings().iter().for_each(say_report);
        for number in 1..=count {
            let Some(puzzle) = generator.next().transpose()? else {
                say("no solution, even with no clues");
                return Ok(1);
            };
            if puzzle.has_spare_clue && self.grade.is_none() {
                warn(format!("puzzle {number} has a spare clue, kept for the sake of symmetry"));
            }
            take(number, &puzzle, &generator)?;
        }
        Ok(0)
    }
}

pub(super) fn generate(
    loader: Loader,
    flags: &flags::Generate,
    out: &mut impl Write,
) -> Result<u8, Error> {
    let template = flags.wishes.open(&flags.tool, loader, true)?;
    flags.wishes.make((&template, &flags.tool), flags.count, |number, puzzle, _| {
        let (gap, text) = (if number > 1 { "\n" } else { "" }, puzzle.to_string());
        match puzzle.grade.as_ref().filter(|_| !text.starts_with('{')) {
            _ if flags.tool.json => writeln!(out, "{}", Spaced::text(puzzle))?,
            Some(grade) => write!(out, "{gap}# grade {:.3}, {}\n{text}", grade.grade, grade.level)?,
            None => write!(out, "{gap}{text}")?,
        }
        Ok(out.flush()?)
    })
}

pub(super) fn clues(
    loader: Loader,
    flags: &flags::Clues,
    out: &mut impl Write,
) -> Result<u8, Error> {
    let Tool { input, json: is_json, effort } = &flags.tool;
    let (template, options) = (input.open(loader, true)?, effort.start());
    let usual = flags.clues.as_deref().map_or(Clues::Usual, Clues::Parameter);
    let which = if flags.rules { Clues::Rules } else { usual };
    let review = in_time(*is_json, || tools::review(&template, which, &options))?;
    review.warnings.iter().for_each(say_report);
    match is_json {
        true => writeln!(out, "{}", Spaced::text(&review))?,
        false => write!(out, "{review}")?,
    }
    Ok([1, 0, 4][review.solutions])
}

//! `cpsolve generate`: puzzles, printed as data files.

use std::io::Write;
use std::sync::Mutex;
use std::time::Instant;

use serde_json::{Value, json};

use super::flags::Generate;
use super::terminal::{self, say};
use super::watchdog::watch;
use super::{Failure, Opened, Out};
use crate::language::compile::{ClueSource, Loader, Request};
use crate::language::data::{self, Datum};
use crate::report::error::Error;
use crate::solver::run::threads::lock;
use crate::solver::search::Options;
use crate::tools::generate::Generator;

pub(super) fn run(loader: Loader, flags: &Generate, out: &mut impl Out) -> Result<u8, Failure> {
    let mut opened = Opened::new(loader, &flags.input)?;
    let options = opened.start(&flags.effort, Instant::now());
    let cut_short = |_: &mut _| {
        say(format_args!("{} before all the puzzles were made", terminal::cause_of_stop()));
        Ok(terminal::status_of_stop())
    };
    let stop = options.stop.clone();
    match watch(Some(&stop), out, cut_short, |out| generate(&opened, flags, options, out)) {
        Err(Failure::Model(Error::Stopped { .. })) => cut_short(out),
        result => result,
    }
}

fn generate(
    opened: &Opened,
    flags: &Generate,
    options: Options,
    out: &Mutex<&mut impl Write>,
) -> Result<u8, Failure> {
    let program = opened.load(Request::clues(flags.clues.as_deref(), ClueSource::Blank))?;
    let name = program.clues.as_ref().map_or("", |clues| &clues.name);
    let board = program.board().ok_or_else(|| {
        Error::Invalid(format!(
            "the model has no `given(…, {name})`, so there is nowhere to put clues"
        ))
    })?;
    let compile = |clues: &[Datum]| {
        let datum = data::nest(&mut clues.iter().cloned(), &board.shape);
        opened.load_quietly(Request::clues(Some(name), ClueSource::Value(datum)))
    };
    let seed = flags.seed.unwrap_or_else(terminal::draw_seed);
    let mut generator = Generator::new(&program, &board, &compile, Options { seed, ..options });
    for number in 1..=flags.count {
        let Some(puzzle) = generator.next(flags.symmetric)? else {
            say("no solution, even with no clues");
            return Ok(1);
        };
        if puzzle.has_spare_clue {
            say(format_args!(
                "warning: puzzle {number} has a spare clue, kept for the sake of symmetry"
            ));
        }
        let out = &mut *lock(out);
        write!(out, "{}", if number > 1 { "\n" } else { "" })?;
        // A grid file cannot name the values of an enum.
        if puzzle.clues.iter().any(|clue| matches!(clue, Datum::Word(_))) {
            writeln!(
                out,
                "{}",
                json!({name: as_json(&data::nest(&mut puzzle.clues.into_iter(), &board.shape))})
            )?;
        } else {
            write_grid(&puzzle.clues, board.shape.last().copied().unwrap_or(1), out)?;
        }
        out.flush()?;
    }
    Ok(0)
}

fn as_json(datum: &Datum) -> Value {
    match datum {
        Datum::List(items) => items.iter().map(as_json).collect(),
        Datum::Word(word) => json!(word),
        _ => Value::Null,
    }
}

fn write_grid(clues: &[Datum], columns: usize, out: &mut impl Write) -> std::io::Result<()> {
    let text = |clue: &Datum| match clue {
        Datum::Integer(number) => number.to_string(),
        Datum::Bool(holds) => holds.to_string(),
        _ => ".".into(),
    };
    let cells: Vec<String> = clues.iter().map(text).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    for row in cells.chunks(columns.max(1)) {
        writeln!(
            out,
            "{}",
            row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ")
        )?;
    }
    Ok(())
}

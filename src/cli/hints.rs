//! The commands for solving by hand: `hint`, `grade` and `draw`.

use std::io::Write;

use serde_json::json;

use super::each::{Placed, PuzzleNumber, each};
use super::flags::{self, Effort};
use super::inputs::save;
use super::terminal::{say, say_report, warn};
use super::watchdog::{TOOL_PATIENCE, cause_of_stop, promptly, status_of_stop};
use crate::language::compile::{Loader, Template};
use crate::language::data::{self, Disk};
use crate::output::{Picture, Spaced};
use crate::report::Error;
use crate::solver::search::Options;
use crate::tools::{BatchEntry, Grade, Standing, Tutor, candidates_to_draw};

fn unknown(place: Option<PuzzleNumber>, is_json: bool, out: &mut dyn Write) -> Result<u8, Error> {
    if is_json {
        writeln!(out, "{}", Spaced::text(&Placed { place, fields: json!({"status": "unknown"}) }))?
    } else {
        writeln!(out, "unknown: {}", cause_of_stop())?
    }
    Ok(status_of_stop())
}

/// Does work that prints nothing, or else says that the stop came first.
pub(super) fn in_time<T>(is_json: bool, work: impl FnOnce() -> T) -> T {
    promptly(TOOL_PATIENCE, move |out| unknown(None, is_json, out), work)
}

pub(super) fn or_unknown(
    status: Result<u8, Error>,
    is_json: bool,
    out: &mut dyn Write,
) -> Result<u8, Error> {
    if let Err(Error::Stopped { .. }) = status { unknown(None, is_json, out) } else { status }
}

pub(super) fn hint(loader: Loader, flags: &flags::Hint, out: &mut impl Write) -> Result<u8, Error> {
    let flags::Tool { input, json: is_json, effort } = &flags.tool;
    input
        .refuse_as_outputs(flags.svg.iter(), &Vec::from_iter(flags.from.iter().map(|it| &it.1)))?;
    let (template, options) = (input.open(loader, true)?, effort.start());
    let tutor = in_time(*is_json, || Tutor::new(&template, &options))?;
    tutor.program().warnings().iter().for_each(say_report);
    let mut entries = Vec::new();
    for (name, path) in &flags.from {
        let text = in_time(*is_json, || data::read_file(&Disk, path)).map_err(Error::Invalid)?;
        entries.extend(tutor.program().read_marks(name.as_deref(), path, &text)?);
    }
    let (mut hints, mut count) = (in_time(*is_json, || tutor.hints_from(&entries))?, 0);
    if !is_json {
        hints = hints.in_parts();
    }
    if flags.svg.is_some() && tutor.program().drawing.is_none() {
        return Err(Picture::missing());
    }
    let mut is_part = false;
    while (flags.all || count == 0)
        && let Some(hint) = hints.next().transpose()?
    {
        count += 1;
        is_part = hint.values.iter().any(|fact| fact.values.len() > 1);
        let picture = (!flags.all).then(|| hints.picture(Some(&hint))).flatten();
        match (is_json, flags.all) {
            (true, _) => writeln!(out, "{}", Spaced::text(&hint))?,
            (false, true) => write!(out, "{count}. {hint}")?,
            (false, false) => {
                write!(out, "{}{hint}", picture.as_ref().map(|it| it.text()).unwrap_or_default())?
            }
        }
        out.flush()?;
        flags.svg.iter().zip(picture).try_for_each(|(path, picture)| save(path, &picture.svg()))?;
    }
    let is_over = flags.all || count == 0;
    match &hints.standing {
        standing if *is_json => writeln!(out, "{}", Spaced::text(standing))?,
        Standing::Unique if count == 0 => writeln!(out, "there is nothing left to find")?,
        Standing::Several { .. } if !is_over => {
            writeln!(out, "this is forced, though there are several solutions")?
        }
        standing if is_over => writeln!(out, "{standing}")?,
        _ => {}
    }
    out.flush()?;
    if is_part {
        say(
            "help: give these pencil marks with `--from FILE` for the next hint, or see the rest with `--all`",
        );
    }
    if let (Some(path), 0) = (&flags.svg, count) {
        warn(format!("there is no hint to draw in {}", path.display()));
    }
    Ok(match hints.standing {
        Standing::Unique => 0,
        Standing::Several { .. } => {
            if is_over {
                4
            } else {
                0
            }
        }
        Standing::Mistaken { .. } => 1,
        Standing::Unsatisfiable => {
            (!is_json).then(|| {
                say(format_args!(
                    "help: to see which constraints conflict, run `cpsolve explain {input}`\n\
                     help: to check your own entries, give the bare puzzle, and them with `--from FILE`"
                ))
            });
            1
        }
    })
}

pub(super) fn grade(
    loader: Loader,
    flags: &flags::Grade,
    out: &mut impl Write,
) -> Result<u8, Error> {
    let flags::Tool { ref input, json: is_json, effort } = flags.tool;
    let mut template = input.open(loader, flags.each.is_none())?;
    template.loader.skips_shows = true;
    if let Some(file) = &flags.each {
        let options = Options {
            time_limit: effort.time_limit,
            ..Effort { time_limit: None, ..effort }.start()
        };
        let work = |entry: &BatchEntry<'_>, out: &mut Vec<u8>| match entry
            .tutor()
            .and_then(|it| it.grade())
        {
            Err(Error::Stopped { .. }) => unknown(Some(PuzzleNumber::of(entry)), is_json, out),
            grade => print_grade(grade?, Some(PuzzleNumber::of(entry)), is_json, out),
        };
        return each(&template, file, &options, is_json, work, out);
    }
    let options = effort.start();
    let tutor = in_time(is_json, || Tutor::new(&template, &options))?;
    tutor.program().warnings().iter().for_each(say_report);
    print_grade(in_time(is_json, || tutor.grade())?, None, is_json, out)
}

fn print_grade(
    grade: Option<Grade>,
    place: Option<PuzzleNumber>,
    is_json: bool,
    out: &mut impl Write,
) -> Result<u8, Error> {
    let fields = grade.as_ref().map_or(json!(Standing::Unsatisfiable), |grade| json!(grade));
    match (is_json, &grade) {
        (true, _) => writeln!(out, "{}", Spaced::text(&Placed { place, fields }))?,
        (false, Some(grade)) => writeln!(out, "{grade}")?,
        (false, None) => writeln!(out, "no solution")?,
    }
    Ok(grade.map_or(1, |grade| if grade.is_unique { 0 } else { 4 }))
}

/// `None` if there is no solution.
fn with_candidates(template: &Template, flags: &flags::Draw) -> Result<Option<Picture>, Error> {
    let options = flags.effort.start();
    let program = in_time(flags.json, || template.compile())?;
    program.warnings().iter().for_each(say_report);
    program.drawing.as_ref().ok_or_else(Picture::missing)?;
    let found = in_time(flags.json, || candidates_to_draw(program.model(), &options))?;
    options.stop.check().map(|()| found.picture(&program))
}

pub(super) fn draw(loader: Loader, flags: &flags::Draw, out: &mut impl Write) -> Result<u8, Error> {
    flags.input.refuse_as_outputs(flags.svg.iter(), &[])?;
    let template = flags.input.open(loader, true)?;
    let picture = if flags.candidates {
        with_candidates(&template, flags)?
    } else {
        Some(template.picture()?)
    };
    let Some(picture) = picture else {
        let words =
            if flags.json { Spaced::text(&Standing::Unsatisfiable) } else { "no solution".into() };
        return Ok(writeln!(out, "{words}").map(|()| 1)?);
    };
    picture.warnings.iter().for_each(say_report);
    flags.svg.iter().try_for_each(|path| save(path, &picture.svg()))?;
    if flags.json {
        writeln!(out, "{}", Spaced::text(&picture.json()))?;
    } else if flags.svg.is_none() {
        write!(out, "{}", picture.text())?;
    }
    Ok(0)
}

//! `sheet`: new puzzles, or those in some files and links, as pages to print.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::flags::Sheet;
use super::inputs::{address_in, open_link, save};
use super::terminal::say_report;
use crate::formats::links::Link;
use crate::language::compile::{Loader, Template};
use crate::language::data::{self, Disk, Files};
use crate::output::Spaced;
use crate::report::{Error, plural};
use crate::solver::search::Options;
use crate::tools::{Batch, Grade, Tutor, Worksheet};

/// A puzzle, and what a message calls it.
struct Entry {
    template: Template,
    place: String,
}

pub(super) fn sheet(loader: Loader, flags: &Sheet, out: &mut impl Write) -> Result<u8, Error> {
    let Sheet { tool, output, wishes, .. } = flags;
    let is_picture = |it: &std::ffi::OsStr| {
        ["pdf", "svg", "png"].iter().any(|other| it.eq_ignore_ascii_case(other))
    };
    if output.extension().is_some_and(is_picture) {
        return Err(Error::Invalid(
            "a sheet is HTML, so name it .html; a browser can save that as PDF".into(),
        ));
    }
    let batch = Vec::from_iter(flags.each.iter().map(|(_, path)| path));
    tool.input.refuse_as_outputs([output].into_iter(), &batch)?;
    let (mut sheet, mut grades);
    if let Some(count) = flags.count {
        let template = wishes.open(tool, loader, true)?;
        (sheet, grades) = (Worksheet::new(&template), Vec::new());
        let status = wishes.make((&template, tool), count, |_, puzzle, maker| {
            sheet.add(&maker.tutor(puzzle)?).map(|grade| grades.push(grade))
        })?;
        if status != 0 {
            return Ok(status);
        }
    } else if let Some((name, path)) = &flags.each {
        let template = tool.input.open(loader, false)?;
        sheet = Worksheet::new(&template);
        grades = add_batch(&mut sheet, &template, (name, path), &tool.effort.start())?;
    } else {
        (sheet, grades) = booklet(&entries(&loader, flags)?, &tool.effort.start())?;
    }
    sheet.per_page = flags.per_page.into();
    sheet.title = flags.title.clone().unwrap_or(sheet.title);
    save(output, &sheet.to_string())?;
    if tool.json {
        grades.iter().try_for_each(|grade| writeln!(out, "{}", Spaced::text(grade)))?
    } else {
        writeln!(out, "wrote {} to {}", plural(grades.len(), "puzzle"), output.display())?
    }
    Ok(0)
}

fn at_place(place: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Invalid(cause) => Error::Invalid(format!("{place}: {cause}")),
        Error::Source(report) => Error::Source(report.note(format!("this is for {place}"))),
        other => other,
    }
}

fn add_batch(
    sheet: &mut Worksheet,
    template: &Template,
    (name, path): (&str, &Path),
    options: &Options,
) -> Result<Vec<Grade>, Error> {
    let (batch, mut grades) = (Batch::new(template, name, options), Vec::new());
    batch.warnings().iter().for_each(say_report);
    for round in batch.map(path, |entry| (entry.line, entry.tutor()))? {
        for (line, tutor) in round? {
            let place = format!("{}, line {line}", path.display());
            grades.push(sheet.add(&tutor?).map_err(at_place(&place))?);
        }
    }
    options.stop.check().map(|()| grades)
}

/// Each kind of puzzle has its own title and rules, unless there is only one.
fn booklet(entries: &[Entry], options: &Options) -> Result<(Worksheet, Vec<Grade>), Error> {
    let introduction = entries[0].template.introduction();
    let is_mixed = entries.iter().any(|entry| entry.template.introduction() != introduction);
    let (mut sheet, mut grades) = (Worksheet::new(&entries[0].template), Vec::new());
    if is_mixed {
        sheet.title = "Puzzles".into();
    }
    for Entry { template, place } in entries {
        if is_mixed {
            sheet.start_section(template);
        }
        let added = Tutor::new(template, options).and_then(|tutor| {
            tutor.program().warnings().iter().for_each(say_report);
            sheet.add(&tutor)
        });
        grades.push(if entries.len() > 1 { added.map_err(at_place(place))? } else { added? });
    }
    Ok((sheet, grades))
}

/// There is at least one.
fn entries(loader: &Loader, flags: &Sheet) -> Result<Vec<Entry>, Error> {
    let input = &flags.tool.input;
    let paths = Vec::from_iter(input.model.iter().chain(&input.data).chain(&input.surplus));
    let is_model = |path: &Path| path.extension() == Some("cp".as_ref());
    let (mut entries, mut model) = (Vec::new(), None);
    for (at, &path) in paths.iter().enumerate() {
        if let Some(address) = address_in(path) {
            let place = format!("the link that is argument {}", at + 1);
            entries.push(Entry {
                template: open_link(address, loader.sibling()).map_err(at_place(&place))?,
                place,
            });
            continue;
        } else if path == Path::new("-") {
            return Ok(vec![Entry {
                template: input.open(loader.sibling(), true)?,
                place: String::new(),
            }]);
        }
        let text = data::read_file(&Disk, path).map_err(Error::Invalid)?;
        let lines = (1..).zip(text.lines().map(str::trim));
        let lines =
            Vec::from_iter(lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')));
        if lines.iter().any(|(_, line)| Link::is_address(line)) && !is_model(path) {
            for (number, address) in lines {
                let place = format!("{}, line {number}", path.display());
                entries.push(Entry {
                    template: open_link(address, loader.sibling()).map_err(at_place(&place))?,
                    place,
                });
            }
        } else if at == 0 || is_model(path) {
            model = Some(path);
            if paths.get(at + 1).is_none_or(|next| !is_data(next)) {
                let template = input.defining(loader.sibling()).open(path)?;
                entries.push(Entry { template, place: path.display().to_string() });
            }
        } else {
            let model = model.ok_or_else(|| {
                Error::Invalid(format!("{} needs a model before it", path.display()))
            })?;
            for (place, text) in puzzles_in(path, text) {
                let loader = input
                    .defining(loader.sibling())
                    .data(path)
                    .files(Piece { path: path.clone(), text });
                entries.push(Entry { template: loader.open(model)?, place });
            }
        }
    }
    Ok(entries)
}

fn is_data(path: &Path) -> bool {
    let has_links =
        || data::read_file(&Disk, path).is_ok_and(|text| text.lines().any(Link::is_address));
    path.extension() != Some("cp".as_ref()) && address_in(path).is_none() && !has_links()
}

/// The text of each JSON object in a file, on its own lines, or else the whole. Of what `generate --json`
/// prints, it is the `data`.
fn puzzles_in(path: &Path, text: String) -> Vec<(String, String)> {
    #[derive(serde::Deserialize)]
    struct Generated<'a> {
        #[serde(borrow)]
        data: &'a RawValue,
        #[serde(rename = "text")]
        _text: String,
    }
    let objects: Result<Vec<&RawValue>, _> = Deserializer::from_str(&text).into_iter().collect();
    let objects = objects.unwrap_or_default();
    if objects.is_empty() || objects.iter().any(|object| !object.get().starts_with('{')) {
        return vec![(path.display().to_string(), text)];
    }
    let piece = |object: &RawValue| {
        let above =
            text[..object.get().as_ptr() as usize - text.as_ptr() as usize].matches('\n').count();
        let data = serde_json::from_str(object.get()).map_or(object, |it: Generated<'_>| it.data);
        (format!("{}, line {}", path.display(), above + 1), "\n".repeat(above) + data.get())
    };
    objects.into_iter().map(piece).collect()
}

/// The disk, but for one file, of which only a piece is read.
struct Piece {
    path: PathBuf,
    text: String,
}

impl Files for Piece {
    fn open(&self, path: &Path) -> std::io::Result<Box<dyn std::io::Read>> {
        if path == self.path {
            Ok(Box::new(std::io::Cursor::new(self.text.clone())))
        } else {
            Disk.open(path)
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }
}

//! The examples, which are compiled in. The table in their README says what goes with each.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::report::{Diagnostic, Error, Sources, did_you_mean};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples");
/// How the table names a data file.
const DATA: &str = "examples/data/";

struct Example {
    group: &'static str,
    name: &'static str,
    title: &'static str,
    /// What to put after the model on the command line.
    arguments: &'static str,
}

fn text_of(path: &str) -> &'static str {
    FOLDER.get_file(path).and_then(|file| file.contents_utf8()).expect("the table names this file")
}

fn all() -> Vec<Example> {
    let (mut group, mut examples) = ("", Vec::new());
    for row in text_of("README.md").lines() {
        let [_, first, usage, ..] = Vec::from_iter(row.split('|').map(str::trim))[..] else {
            continue;
        };
        if first.starts_with("**") {
            group = first.trim_matches('*');
        } else if let Some((title, name)) =
            first.strip_suffix(".cp)").and_then(|it| it.split_once("]("))
            && !usage.contains("cargo")
        {
            let arguments = usage.split('`').nth(1).unwrap_or_default();
            examples.push(Example { group, name, title: &title[1..], arguments });
        }
    }
    examples
}

pub(super) fn list(out: &mut impl Write) -> Result<(), Error> {
    for examples in all().chunk_by(|a, b| a.group == b.group) {
        writeln!(out, "{}", examples[0].group)?;
        for Example { name, title, .. } in examples {
            writeln!(out, "  {name:<20}{title}")?;
        }
    }
    Ok(writeln!(out, "\n`cpsolve example NAME` writes one into this folder, with its data.")?)
}

/// Writes nothing if any of its files is there already.
pub(super) fn write(wanted: &str, out: &mut impl Write) -> Result<(), Error> {
    let (examples, wanted) = (all(), wanted.trim_end_matches(".cp"));
    let Some(example) = examples.iter().find(|it| it.name.eq_ignore_ascii_case(wanted)) else {
        let error = Diagnostic::unplaced(format!("there is no example `{wanted}`"))
            .maybe_hint(did_you_mean(wanted, examples.iter().map(|it| it.name)))
            .hint("`cpsolve example` lists them");
        return Err(Error::Source(error.report(&Sources::default())));
    };
    let model = format!("{}.cp", example.name);
    let mut files = vec![(&*model, text_of(&model))];
    for (_, name) in example.arguments.split(' ').filter_map(|word| word.split_once(DATA)) {
        files.push((name, text_of(&format!("data/{name}"))));
    }
    if let Some((name, _)) =
        files.iter().find(|(name, _)| Path::new(name).symlink_metadata().is_ok())
    {
        return Err(Error::Invalid(format!("{name} is here already, so nothing was written")));
    }
    for (name, text) in files {
        let written = File::create_new(name).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|cause| Error::Invalid(format!("cannot write {name}: {cause}")))?;
        writeln!(out, "wrote {name}")?;
    }
    let command = format!("cpsolve {model} {}", example.arguments.replace(DATA, ""));
    Ok(writeln!(out, "try: {}", command.trim_end())?)
}

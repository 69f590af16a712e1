//! `cpsolve merge`: the total of the shards of one search.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use dashu_int::UBig;
use serde_json::Value;

use super::Failure;
use crate::language::data;
use crate::report::error::Error;

/// How many missing shards an error names.
const MAX_NAMED: usize = 20;

struct Summary<'a> {
    path: &'a Path,
    number: u64,
    total: u64,
    version: String,
    fingerprint: String,
    solutions: UBig,
}

pub(super) fn merge(paths: &[PathBuf], out: &mut impl Write) -> Result<u8, Failure> {
    let mut summaries = Vec::new();
    for path in paths {
        summaries.extend(read(path).map_err(Error::Invalid)?);
    }
    let count = total(&summaries).map_err(Error::Invalid)?;
    writeln!(out, "{count}")?;
    Ok(count.is_zero().into())
}

/// The summaries in a file, which may hold the output of several shards one after another.
fn read(path: &Path) -> Result<Vec<Summary<'_>>, String> {
    let (mut summaries, mut is_finished) = (Vec::new(), false);
    for (number, line) in (1..).zip(data::read_lines(path)?) {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        is_finished = !line.starts_with(r#"{"solution":"#);
        if is_finished {
            let summary = parse(path, &line)
                .map_err(|cause| format!("{}:{number}: {cause}", path.display()))?;
            summaries.push(summary);
        }
    }
    match is_finished {
        true => Ok(summaries),
        false => Err(format!(
            "{} was cut short: it does not end with a summary; run that shard again",
            path.display()
        )),
    }
}

fn parse<'a>(path: &'a Path, line: &str) -> Result<Summary<'a>, String> {
    let json: Value = serde_json::from_str(line).map_err(|error| match error.is_eof() {
        true if line.trim() == "{" => {
            "this JSON has been reformatted; keep each object on one line"
        }
        true => "this line was cut short; run that shard again",
        false => "this is not JSON; run each shard with --json",
    })?;
    let shard = &json["shard"];
    let summary = || {
        Some(Summary {
            path,
            number: shard["number"].as_u64()?,
            total: shard["total"].as_u64()?,
            version: shard["version"].as_str()?.into(),
            fingerprint: shard["fingerprint"].as_str()?.into(),
            solutions: json["solutions"].as_number()?.as_str().parse().ok()?,
        })
    };
    let summary = summary().filter(|summary| (1..=summary.total).contains(&summary.number));
    let summary =
        summary.ok_or("this is not the summary of a shard; run each with --shard K/N --json")?;
    match json["complete"] == true {
        true => Ok(summary),
        false => {
            Err(format!("shard {}/{} was cut short; run it again", summary.number, summary.total))
        }
    }
}

fn total(summaries: &[Summary<'_>]) -> Result<UBig, String> {
    // The odd one out is blamed, even if it comes first.
    let mut kinds = BTreeMap::<_, Vec<&Summary<'_>>>::new();
    for summary in summaries {
        kinds
            .entry((&summary.version, summary.total, &summary.fingerprint))
            .or_default()
            .push(summary);
    }
    let usual =
        kinds.values().max_by_key(|kind| kind.len()).ok_or("there is no shard to merge")?[0];
    let mut seen = BTreeMap::new();
    for shard in summaries {
        let name = format!("{} (shard {}/{})", shard.path.display(), shard.number, shard.total);
        let other = usual.path.display();
        if shard.version != usual.version {
            return Err(format!(
                "{name} is from version {}, and {other} from {}",
                shard.version, usual.version
            ));
        } else if shard.total != usual.total {
            return Err(format!(
                "{name} is from another split than {other}, which is one of {}",
                usual.total
            ));
        } else if shard.fingerprint != usual.fingerprint {
            return Err(format!(
                "{name} is from another model, other data or other search flags than {other}"
            ));
        } else if let Some(earlier) = seen.insert(shard.number, shard.path) {
            return Err(format!("{name} is repeated: it is also in {}", earlier.display()));
        }
    }
    let missing = (1..=usual.total).filter(|number| !seen.contains_key(number)).take(MAX_NAMED);
    let missing: Vec<String> = missing.map(|number| format!("{number}/{}", usual.total)).collect();
    match (&missing[..], usual.total - (seen.len() + missing.len()) as u64) {
        ([], _) => Ok(summaries.iter().map(|summary| &summary.solutions).sum()),
        ([one], _) => Err(format!("shard {one} is missing")),
        (_, 0) => Err(format!("shards {} are missing", missing.join(", "))),
        (_, more) => Err(format!("shards {} and {more} more are missing", missing.join(", "))),
    }
}

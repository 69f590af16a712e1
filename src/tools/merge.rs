//! The total of the shards of one search.

use std::collections::BTreeMap;
use std::path::Path;

use dashu_int::UBig;

use crate::language::data::{self, Files};
use crate::output::{ShardRecord, SummaryRecord};
use crate::report::{Count, Error};
use crate::solver::search::Shard;

/// How many missing shards an error names.
const MAX_NAMED: usize = 20;

struct Finished<'a> {
    path: &'a Path,
    record: ShardRecord,
    solutions: UBig,
}

/// Adds up the counts in files that hold each shard's [`Summary::json`](crate::Summary::json). It
/// refuses a shard that is missing, repeated or cut short, or that comes from another search.
///
/// ```
/// use cpsolve::{Event, Loader, Options, Query, Shard, Solver};
///
/// let program = Loader::new().load_file("examples/queens.cp")?;
/// let mut lines = String::new();
/// for number in 1..=3 {
///     let mut options = Options::default();
///     options.shard = Shard::new(number, 3);
///     let mut run = Solver::new(program.model()).options(options).start(Query::COUNT)?;
///     while run.step(u64::MAX)? != Event::Over {}
///     lines += &(run.summary().json(Default::default()) + "\n");
/// }
/// let files = |_: &std::path::Path| Ok(lines.clone().into_bytes());
/// assert_eq!(cpsolve::tools::merge(&files, &["all.json"])?, 92);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub fn merge(files: &dyn Files, paths: &[impl AsRef<Path>]) -> Result<Count, Error> {
    let shards = paths.iter().map(|path| read(files, path.as_ref())).collect::<Result<Vec<_>, _>>();
    let count = shards.and_then(|shards| total(&Vec::from_iter(shards.into_iter().flatten())));
    count.map(Count).map_err(Error::Invalid)
}

/// The summaries in a file, which may hold the output of several shards one after another.
fn read<'a>(files: &dyn Files, path: &'a Path) -> Result<Vec<Finished<'a>>, String> {
    let (mut summaries, mut is_finished) = (Vec::new(), false);
    for (number, line) in (1..).zip(data::read_lines(files, path)?) {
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
    if is_finished {
        Ok(summaries)
    } else {
        Err(format!(
            "{} was cut short: it does not end with a summary; run that shard again",
            path.display()
        ))
    }
}

fn parse<'a>(path: &'a Path, line: &str) -> Result<Finished<'a>, String> {
    let other = "this is not the summary of a shard; run each with --shard K/N --json";
    let summary: SummaryRecord =
        serde_json::from_str(line).map_err(|error| match error.is_eof() {
            true if line.trim() == "{" => {
                "this JSON has been reformatted; keep each object on one line"
            }
            true => "this line was cut short; run that shard again",
            false if serde_json::from_str::<serde_json::Value>(line).is_ok() => other,
            false => "this is not JSON; run each shard with --json",
        })?;
    let record =
        summary.shard.filter(|it| Shard::new(it.number, it.total).is_some()).ok_or(other)?;
    match summary.complete {
        true if record.fingerprint.is_empty() => {
            Err("this shard looked for one solution; each must count or list them all".into())
        }
        true => Ok(Finished {
            path,
            record,
            solutions: summary.solutions.as_str().parse().or(Err(other))?,
        }),
        false => {
            Err(format!("shard {}/{} was cut short; run it again", record.number, record.total))
        }
    }
}

fn total(summaries: &[Finished<'_>]) -> Result<UBig, String> {
    let kind = |it: &'_ Finished<'_>| (it.record.total, it.record.fingerprint.clone());
    let mut kinds = BTreeMap::<_, Vec<&Finished<'_>>>::new();
    summaries.iter().for_each(|it| kinds.entry(kind(it)).or_default().push(it));
    // The odd one out is blamed, even if it comes first.
    let Finished { path: other, record: usual, .. } =
        kinds.values().max_by_key(|kind| kind.len()).ok_or("there is no shard to merge")?[0];
    let (mut seen, other) = (BTreeMap::new(), other.display());
    for Finished { path, record: ShardRecord { number, total, version, fingerprint }, .. } in
        summaries
    {
        let fault = if *total != usual.total {
            format!("is from another split than {other}, which is one of {}", usual.total)
        } else if *fingerprint != usual.fingerprint && *version != usual.version {
            format!(
                "is from version {version}, and {other} from {}, and their searches differ; \
                run every shard with one version",
                usual.version
            )
        } else if *fingerprint != usual.fingerprint {
            format!("is from another model, other data or other search flags than {other}")
        } else if let Some(earlier) = seen.insert(number, path) {
            format!("is repeated: it is also in {}", earlier.display())
        } else {
            continue;
        };
        return Err(format!("{} (shard {number}/{total}) {fault}", path.display()));
    }
    let missing = (1..=usual.total).filter(|number| !seen.contains_key(number)).take(MAX_NAMED);
    let missing: Vec<String> = missing.map(|number| format!("{number}/{}", usual.total)).collect();
    match (&missing[..], usual.total - (seen.len() + missing.len()) as u32) {
        ([], _) => Ok(summaries.iter().map(|summary| &summary.solutions).sum()),
        ([one], _) => Err(format!("shard {one} is missing")),
        (_, 0) => Err(format!("shards {} are missing", missing.join(", "))),
        (_, more) => Err(format!("shards {} and {more} more are missing", missing.join(", "))),
    }
}

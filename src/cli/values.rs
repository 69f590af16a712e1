//! Reads the values of flags.

use std::path::PathBuf;
use std::time::Duration;

use crate::solver::engine::IntSet;
use crate::solver::search::Shard;

pub(super) fn definition(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write NAME=VALUE or NAME=@FILE, as in -D n=4")?;
    Ok((name.trim().into(), value.into()))
}

pub(super) fn puzzles(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once("=@").ok_or("write NAME=@FILE, as in clues=@puzzles.txt")?;
    Ok((name.trim().into(), path.into()))
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [("", 1.0), ("s", 1.0), ("ms", 0.001), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let scale = units.iter().find(|known| known.0 == unit).map(|known| known.1);
    let seconds =
        scale.zip(number.trim().parse::<f64>().ok()).map(|(scale, number)| scale * number);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a time such as 10s, 500ms or 2m")
}

pub(super) fn percentage(text: &str) -> Result<f64, &'static str> {
    // A bare 0.5 could be meant as a half or as half a percent.
    let number = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let number = number.or((text == "0").then_some(0.0)).filter(|it| it.is_finite() && *it >= 0.0);
    number
        .map(|number| number / 100.0)
        .ok_or("write a percentage with its sign, such as 2% or 0.1%")
}

pub(super) fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let unit = unit.trim_end_matches('b').trim_end_matches('i');
    let power =
        ["k", "m", "g", "t"].into_iter().zip(1..).find(|known| known.0 == unit).map(|it| it.1);
    // A bare number could be meant as bytes or as megabytes.
    let bytes = number.zip(power.or((number == Some(0.0)).then_some(0)));
    bytes
        .map(|(number, power)| (number * 1024f64.powi(power)) as usize)
        .ok_or("write a size with its unit, such as 500M or 8G")
}

pub(super) fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
    numbers
        .and_then(|(number, total)| Shard::new(number, total))
        .ok_or("write K/N with K from 1 to N, as in 3/8")
}

pub(super) fn digits(text: &str) -> Result<IntSet, &'static str> {
    let range = |part: &str| {
        let (low, high) = part.split_once("..").unwrap_or((part, part));
        let (low, high): (u32, u32) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
        (low <= high).then_some((low.into(), high.into()))
    };
    let ranges: Option<Vec<_>> =
        text.trim().trim_matches(['{', '}']).split(',').map(range).collect();
    ranges.map(IntSet::from_ranges).ok_or("write a range such as 1..9, or a list such as 0,2,4..7")
}

/// A file, and perhaps the array that it is for.
pub(super) fn entries(text: &str) -> Result<(Option<String>, PathBuf), &'static str> {
    Ok(puzzles(text).map_or((None, text.into()), |(name, path)| (Some(name), path)))
}

pub(super) fn grid_size(text: &str) -> Result<[usize; 2], &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let length = |text: &str| text.trim().parse().ok().filter(|&length| length > 0);
    length(rows).zip(length(columns)).map(Into::into).ok_or("write rows and columns, as in 10x10")
}

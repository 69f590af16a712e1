//! The variables that a solution prints, in FlatZinc's format.

use std::io::{self, Write};

use super::value::{Argument, FlatValue};
use crate::solver::engine::{Assignment, IntSet, Var};

pub(crate) struct OutputItem {
    name: String,
    /// For an array, the start of its text, as in `array2d(1..2, 1..3, [`.
    opening: Option<String>,
    is_bool: bool,
    pub(super) vars: Vec<Var>,
}

impl OutputItem {
    /// `arguments` are those of the annotation that asks for it.
    pub(super) fn new(
        name: &str,
        value: &FlatValue<'_>,
        arguments: &[FlatValue<'_>],
    ) -> Result<Self, String> {
        let (items, opening) = match value {
            FlatValue::Array(items) => (&items[..], Some(opening(arguments, items.len())?)),
            _ => (std::slice::from_ref(value), None),
        };
        let vars = items.iter().map(Var::read).collect::<Option<_>>();
        let vars = vars.ok_or("only integers and Booleans can be printed")?;
        Ok(OutputItem {
            name: name.into(),
            opening,
            is_bool: matches!(items, [FlatValue::Bool(_), ..]),
            vars,
        })
    }

    pub fn write(&self, values: &Assignment, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} = {}", self.name, self.opening.as_deref().unwrap_or_default())?;
        for (at, &x) in self.vars.iter().enumerate() {
            let gap = if at > 0 { ", " } else { "" };
            if self.is_bool {
                write!(out, "{gap}{}", values.value(x) == 1)?
            } else {
                write!(out, "{gap}{}", values.value(x))?
            }
        }
        writeln!(out, "{};", if self.opening.is_some() { "])" } else { "" })
    }
}

fn opening(arguments: &[FlatValue<'_>], length: usize) -> Result<String, String> {
    let ranges = arguments.first().and_then(Vec::<IntSet>::read).filter(|ranges| {
        let size = ranges.iter().map(IntSet::len).fold(1, u128::saturating_mul);
        size == length as u128 && ranges.iter().all(|range| range.ranges().len() <= 1)
    });
    let ranges = ranges.ok_or("`output_array` needs a list of ranges that fit the array")?;
    let bounds = ranges.iter().map(|range| range.bounds().unwrap_or((1, 0)));
    let text: String = bounds.map(|(low, high)| format!("{low}..{high}, ")).collect();
    Ok(format!("array{}d({text}[", ranges.len()))
}

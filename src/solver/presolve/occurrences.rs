//! How often each value occurs among some variables settles the total of any *property* of the values:
//! a number that is looked up from each, such as whether a class of car has a sunroof.
//!
//! Limits on runs of such properties then become differences of their running totals, so that each
//! knows how much must be left for the rest (Brand, Narodytska, Quimper, Stuckey and Walsh, 2007).

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::row::Row;
use crate::solver::constraints::Linear;
use crate::solver::engine::{Constraint, Relation, Structure, Var};
use crate::solver::model::Model;
use crate::solver::tuning::Route;

/// The most values of a variable whose properties are worked out, and the most of a property.
const MAX_VALUES: u128 = 256;
const MAX_RESULTS: u128 = 32;

/// Plain variables, and how often each of their values occurs.
struct Tally {
    xs: Vec<Var>,
    counts: Vec<(i64, Var)>,
    is_permutation: bool,
}

/// A helper, and its value for each value of the variable that it follows from.
struct Property {
    result: Var,
    table: FxHashMap<i64, i64>,
}

type Properties = FxHashMap<Var, Vec<Property>>;

pub(super) fn add_totals(model: &mut Model, rows: &[Row]) {
    let summed: FxHashSet<Var> =
        rows.iter().flat_map(|row| &row.terms).map(|term| term.1).collect();
    if !summed.iter().any(|x| model.is_defined[x.index()]) {
        return;
    }
    let mut tallies = stated_tallies(model);
    let properties = properties(model, &summed);
    tallies.extend(spelt_tally(&properties, rows));
    for tally in &tallies {
        let widest = tally.xs.iter().max_by_key(|x| model.domains[x.index()].len());
        for pattern in widest.and_then(|x| properties.get(x)).into_iter().flatten() {
            add_total(model, tally, pattern, &properties, rows);
        }
    }
}

/// Those of `cardinality` and of permutations.
fn stated_tallies(model: &Model) -> Vec<Tally> {
    let mut tallies = Vec::new();
    for constraint in model.stop.until_due(&model.constraints) {
        let (xs, counts) = match constraint.structure() {
            Structure::Cardinality(xs, counts) => (xs, Some(counts.to_vec())),
            Structure::AllDifferent(xs) => (xs, None),
            _ => continue,
        };
        let values = model.values_of(xs);
        if values.len() > MAX_VALUES || xs.iter().any(|&x| x != Var::new(x.index())) {
            continue;
        }
        let once = || values.iter().map(|value| (value, Var::constant(1))).collect();
        if counts.is_some() || values.len() == xs.len() as u128 {
            let is_permutation = counts.is_none();
            tallies.push(Tally {
                xs: xs.to_vec(),
                counts: counts.unwrap_or_else(once),
                is_permutation,
            });
        }
    }
    tallies
}

/// That of equations such as `count(x = 3 for x in xs) = 2`, over the variables of the first.
fn spelt_tally(properties: &Properties, rows: &[Row]) -> Option<Tally> {
    let mut meanings = FxHashMap::default();
    for (&x, property) in properties.iter().flat_map(|(x, all)| all.iter().map(move |it| (x, it))) {
        if let Some(value) = property.marked_value() {
            meanings.insert(property.result, (x, value));
        }
    }
    let mut tally: Option<Tally> = None;
    for row in rows.iter().filter(|row| row.is_equation && row.terms.iter().all(|term| term.0 == 1))
    {
        let marks: Option<Vec<_>> =
            row.terms.iter().map(|term| meanings.get(&term.1).copied()).collect();
        let Some(mut marks) = marks.filter(|all| all.iter().all(|mark| mark.1 == all[0].1)) else {
            continue;
        };
        marks.sort_unstable();
        let xs = Vec::from_iter(marks.iter().map(|mark| mark.0));
        let tally = tally.get_or_insert(Tally {
            xs: xs.clone(),
            counts: Vec::new(),
            is_permutation: false,
        });
        if tally.xs == xs {
            tally.counts.push((marks[0].1, Var::constant(row.total)));
        }
    }
    tally
}

impl Property {
    /// The one value for which it is 1, if it is 0 for the others.
    fn marked_value(&self) -> Option<i64> {
        let mut marked = self.table.iter().filter(|entry| *entry.1 != 0);
        match (marked.next(), marked.next()) {
            (Some((&value, 1)), None) => Some(value),
            _ => None,
        }
    }
}

/// Reads the constraints on just one variable and one later helper that is in a sum.
fn properties(model: &Model, summed: &FxHashSet<Var>) -> Properties {
    let size = |x: Var| model.domains[x.index()].len();
    let mut links = IndexMap::<[Var; 2], Vec<&dyn Constraint>, FxBuildHasher>::default();
    for constraint in model.stop.until_due(&model.constraints) {
        let mut scope = Vec::from_iter(constraint.scope().into_iter().map(|x| Var::new(x.index())));
        scope.retain(|&x| size(x) > 1);
        scope.sort_unstable();
        scope.dedup();
        if let [x, result] = scope[..]
            && (3..=MAX_VALUES).contains(&size(x))
            && size(result) <= MAX_RESULTS
            && model.is_defined[result.index()]
            && summed.contains(&result)
        {
            links.entry([x, result]).or_default().push(&**constraint);
        }
    }
    let (mut values, mut steps) = (model.lowest(), model.tuning.property_steps);
    let mut properties = Properties::default();
    for ([x, result], constraints) in links {
        let cost = (size(x) * size(result)) as usize * constraints.len();
        let Some(left) = steps.checked_sub(cost) else { break };
        steps = left;
        let entry = |value: i64| {
            values.plain[x.index()] = value;
            let mut possible = model.domains[result.index()].iter().filter(|&own| {
                values.plain[result.index()] = own;
                constraints.iter().all(|constraint| constraint.holds(&values))
            });
            let only = possible.next()?;
            if possible.next().is_none() { Some((value, only)) } else { None }
        };
        if let Some(table) = model.domains[x.index()].iter().map(entry).collect() {
            properties.entry(x).or_default().push(Property { result, table });
        }
    }
    properties
}

/// Posts the total of the properties that are like `pattern`, if each variable has one.
fn add_total(
    model: &mut Model,
    tally: &Tally,
    pattern: &Property,
    properties: &Properties,
    rows: &[Row],
) -> Option<()> {
    // Its constraint counts a single value at least as well.
    if pattern.marked_value().is_some() && tally.is_permutation {
        return None;
    }
    let mut total = Vec::new();
    for (value, &result) in pattern.table.iter().filter(|entry| *entry.1 != 0) {
        let &(_, count) = tally.counts.iter().find(|count| count.0 == *value)?;
        total.push((result.checked_neg()?, count));
    }
    let mut results = Vec::new();
    for x in &tally.xs {
        let domain = &model.domains[x.index()];
        let agrees = |it: &&Property| {
            it.table.iter().all(|(value, own)| pattern.table.get(value) == Some(own))
        };
        results.push(match domain.len() {
            1 => Var::constant(*pattern.table.get(&domain.nth(0))?),
            _ => properties.get(x)?.iter().find(agrees)?.result,
        });
    }
    model.tuning.take(Route::PropertyTotal);
    let last = running_totals(model, &results, rows).map_or(results, |last| vec![last]);
    model.post(Linear::new(last.into_iter().map(|x| (1, x)).chain(total), Relation::Equal, 0));
    Some(())
}

/// If some rows limit runs of `xs`, restates them on running totals, and returns the last of those.
fn running_totals(model: &mut Model, xs: &[Var], rows: &[Row]) -> Option<Var> {
    let (open, fixed): (Vec<Var>, Vec<Var>) = xs.iter().partition(|x| x.index() != 0);
    let places: FxHashMap<Var, usize> = open.iter().copied().zip(0..).collect();
    let run = |row: &Row| {
        let sign = row.terms[0].0;
        let place = |term: &(i64, Var)| places.get(&term.1).copied().filter(|_| term.0 == sign);
        let own: Vec<usize> = row.terms.iter().map(place).collect::<Option<_>>()?;
        let (first, last) = (*own.iter().min()?, *own.iter().max()?);
        if last - first + 1 == own.len() && own.len() > 1 {
            Some((sign, first..last + 1))
        } else {
            None
        }
    };
    let runs = Vec::from_iter(rows.iter().filter_map(|row| Some((row, run(row)?))));
    let terms = Vec::from_iter(fixed.iter().chain(&open).map(|&x| (1, x)));
    let ranges = (fixed.len()..=terms.len()).map(|end| model.range(&terms[..end]));
    let ranges: Vec<(i64, i64)> =
        if runs.len() > 1 { ranges.collect::<Option<_>>()? } else { return None };
    model.tuning.take(Route::RunningTotals);
    let totals = Vec::from_iter(ranges.into_iter().map(|(low, high)| model.result(low..=high)));
    for (pair, &x) in totals.windows(2).zip(&open) {
        model.post(Linear::new([(1, pair[0]), (1, x), (-1, pair[1])], Relation::Equal, 0));
    }
    for (row, (sign, run)) in runs {
        let terms = [(sign, totals[run.end]), (-sign, totals[run.start])];
        model.post(Linear::new(terms, row.relation(), row.total));
    }
    totals.last().copied()
}

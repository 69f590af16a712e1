//! A puzzle that someone is solving in its picture.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::project::{options, printed};
use crate::language::compile::{Kind, Program, Request, Template};
use crate::output::{Known, Picture};
use crate::report::Error;
use crate::solver::engine::Var;
use crate::solver::run::Solver;
use crate::tools::{Fact, Standing, Tutor};

/// The text in each field, by its variable's name. A condition is `true` or `false`.
pub(super) type Typed = BTreeMap<String, String>;

/// The variables that have some text, each with its value if that is one that it may have.
fn entries(program: &Program, typed: &Typed) -> IndexMap<usize, Option<i64>> {
    let entry = |var: usize| {
        let (name, kind) = program.name_of(var);
        let text = typed.get(&name).map(|text| text.trim()).filter(|text| !text.is_empty())?;
        let value = match kind {
            Kind::Integer => text.parse().ok(),
            Kind::Bool => text.parse::<bool>().ok().map(i64::from),
            Kind::Enum(at) => program.enums[at as usize].find(text),
        };
        Some((var, value.filter(|&value| program.model().domains[var].contains(value))))
    };
    program.model().visible().filter_map(|x| entry(x.index())).collect()
}

/// What a variable's values are typed with.
pub(super) fn keys(program: &Program, var: usize) -> &'static str {
    match (program.name_of(var).1, program.model().domains[var].bounds()) {
        (Kind::Bool, _) => "switch",
        (Kind::Integer, Some((0.., ..=9))) => "digit",
        (Kind::Integer, Some((0.., _))) => "number",
        _ => "text",
    }
}

/// The picture with the entries, a field for each variable that it shows, and whether it is solved.
pub(super) fn position(template: &Template, typed: &Typed) -> Result<Value, Error> {
    let program = template.compile_for(Request { keeps_claims: true, ..Request::default() })?;
    let ((mut values, mut known), mut entries) = (program.clue_values(), entries(&program, typed));
    entries.retain(|&var, _| known[var] != Known::Given);
    for (&var, value) in &entries {
        value.inspect(|&value| (values.plain[var], known[var]) = (value, Known::Found));
    }
    let picture = program.picture_of(&values, &known).ok_or_else(Picture::missing)?;
    let (spots, model) = (program.spots(&picture), program.model());
    let open = model.visible().map(Var::index).filter(|&var| known[var] != Known::Given);
    let mut places = Vec::from_iter(open.filter_map(|var| Some((var, spots(var)?))));
    let has_figures = model.visible().any(|x| spots(x.index()).is_some_and(|it| it.1));
    places.retain(|(_, (_, is_drawn))| *is_drawn == has_figures);
    places.sort_by_key(|(_, (spot, _))| *spot);

    let field = |&(var, (spot, is_drawn)): &(usize, ([i64; 2], bool))| {
        let name = program.name_of(var).0;
        json!({
            "text": typed.get(&name).filter(|_| entries.contains_key(&var)).map_or("", String::as_str),
            "name": name,
            "spot": spot,
            "area": picture.area(spot),
            "keys": keys(&program, var),
            "is_undrawn": !is_drawn,
            "is_wrong": entries.get(&var) == Some(&None),
        })
    };
    // Nobody crosses out every edge, so a condition that is left open counts as false.
    let atom = |&(var, _): &(usize, _)| {
        let unmarked = (program.name_of(var).1 == Kind::Bool).then_some(0);
        Some(Var::new(var).equals(entries.get(&var).copied().unwrap_or(unmarked)?))
    };
    let mut is_solved = false;
    if let Some(atoms) =
        places.iter().map(atom).collect::<Option<Vec<_>>>().filter(|_| !entries.is_empty())
    {
        let rules = program.whole_model()?;
        is_solved = atoms
            .into_iter()
            .fold(Solver::new(&rules), Solver::assume)
            .solve()?
            .solution()
            .is_some();
    }
    Ok(json!({
        "svg": picture.svg(),
        "fields": Vec::from_iter(places.iter().map(field)),
        "is_solved": is_solved,
        "warnings": printed(program.warnings()),
    }))
}

/// The next hint, with the entries that it adds; or the entries that are wrong.
pub(super) fn hint(template: &Template, typed: &Typed) -> Result<Value, Error> {
    let tutor = Tutor::new(template, &options())?;
    let (program, given) = (tutor.program(), tutor.program().clue_values().1);
    let entries =
        entries(program, typed).into_iter().filter(|entry| given[entry.0] != Known::Given);
    let entries =
        entries.filter_map(|(var, value)| Some((program.model().own(Var::new(var)), value?)));
    let mut hints = tutor.hints(&Vec::from_iter(entries))?;
    let hint = hints.next().transpose()?;
    let entry = |fact: &Fact| {
        let (kind, value) = (program.name_of(fact.var.index()).1, fact.values.nth(0));
        (fact.variable.clone(), Value::from(kind.show(value, &program.enums)))
    };
    let found = Value::from_iter(hint.iter().flat_map(|hint| &hint.values).map(entry));
    let (text, wrong) = match (&hint, &hints.standing) {
        (Some(hint), _) => (hint.to_string(), &[][..]),
        (_, Standing::Unique) => ("there is nothing left to find".into(), &[][..]),
        (_, standing @ Standing::Mistaken { wrong, .. }) => (standing.to_string(), &wrong[..]),
        (_, standing) => (standing.to_string(), &[][..]),
    };
    let svg = hint.as_ref().and_then(|hint| hints.picture(Some(hint))).map(|picture| picture.svg());
    let wrong = Vec::from_iter(wrong.iter().map(|fact| &fact.variable));
    Ok(json!({"text": text, "svg": svg, "found": found, "wrong": wrong}))
}

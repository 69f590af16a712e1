//! The values that each variable takes in some solution.
//!
//! Each question asks for a solution with a value that none so far has, so there are at most two
//! for each candidate, however many solutions there are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::language::compile::{Kind, Program};
use crate::output::{Candidate, Json, Known, Look, Picture, Printed, Spaced, Verdict};
use crate::report::{Count, Error, limits};
use crate::solver::engine::{Assignment, IntSet, Structure, Var};
use crate::solver::model::Model;
use crate::solver::presolve::settled;
use crate::solver::run::{Incremental, Query, Run};
use crate::solver::search::Options;

/// The values that the variables take. If the search was cut short, some may be missing.
#[derive(Clone, Debug)]
pub struct Candidates {
    /// By variable. They are all empty if there is no solution, and so is that of a helper.
    values: Vec<BTreeSet<i64>>,
    /// From a census: how many solutions have each of those values, and how many there are.
    counts: Option<(Vec<BTreeMap<i64, UBig>>, Count)>,
    /// The variables and values that more than one solution is known to have.
    repeated: FxHashSet<(usize, i64)>,
    /// If they are to be drawn: those that exactly one has, of variables that have a choice.
    deciding: Option<FxHashSet<(usize, i64)>>,
    /// Whether there is a solution.
    pub status: Verdict,
    /// Whether no value is missing.
    pub is_complete: bool,
}

/// Finds the values that each variable takes in some solution.
///
/// ```
/// let program = cpsolve::Loader::new().load_text("var x, y in 1..9; x * y = 12")?;
/// let found = cpsolve::tools::candidates(program.model(), &Default::default())?;
/// assert_eq!(found.of(program.vars("x").unwrap()[0]), [2, 3, 4, 6]);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub fn candidates(model: &Model, options: &Options) -> Result<Candidates, Error> {
    Candidates::unknown(model).found(model, options)
}

/// The same, and it also finds those that would leave exactly one solution, for
/// [`Candidates::picture`] to mark.
pub fn candidates_to_draw(model: &Model, options: &Options) -> Result<Candidates, Error> {
    let deciding = Some(FxHashSet::default());
    Candidates { deciding, ..Candidates::unknown(model) }.found(model, options)
}

/// A variable with more candidates has no room for them in a picture.
const MAX_DRAWN: usize = 25;

/// Past this many solutions, a count is too long to read in a grid.
const MAX_SPELT: u64 = 999_999_999;

/// A count as text, or else its percentage of a long total. Only none is 0%, and only all is 100%.
fn share_text(count: &UBig, total: &UBig) -> String {
    if *total <= MAX_SPELT.into() {
        return count.to_string();
    }
    match u16::try_from((count * 2_000u16 + total) / (total * 2u8)).unwrap_or(0) {
        _ if count.is_zero() => "0%".into(),
        _ if count == total => "100%".into(),
        0 => "<0.1%".into(),
        1_000 => ">99.9%".into(),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

impl Candidates {
    pub(crate) fn unknown(model: &Model) -> Candidates {
        let values = vec![BTreeSet::new(); model.domains.len()];
        Candidates {
            values,
            counts: None,
            repeated: FxHashSet::default(),
            deciding: None,
            status: Verdict::Unknown,
            is_complete: false,
        }
    }

    fn found(mut self, model: &Model, options: &Options) -> Result<Candidates, Error> {
        match self.find(model, &options.started()) {
            Err(Error::Stopped { .. }) => Ok(self),
            result => result.map(|()| Candidates { is_complete: true, ..self }),
        }
    }

    pub(super) fn counted(counts: Vec<BTreeMap<i64, UBig>>, total: Count) -> Candidates {
        let values = counts.iter().map(|counts| counts.keys().copied().collect()).collect();
        Candidates {
            values,
            status: Verdict::new(total != 0, true),
            counts: Some((counts, total)),
            repeated: FxHashSet::default(),
            deciding: None,
            is_complete: true,
        }
    }

    /// The number of solutions in which `x` has this value, if they came from a
    /// [`Census`](super::Census).
    pub fn solutions_with(&self, x: Var, value: i64) -> Option<Count> {
        let mut counts = self.counts.as_ref()?.0.get(x.index())?.iter();
        Some(Count(
            counts.find(|it| x.apply(*it.0) == value).map(|it| it.1.clone()).unwrap_or_default(),
        ))
    }

    /// Those of one variable, in ascending order.
    pub fn of(&self, x: Var) -> Vec<i64> {
        let values = self.values.get(x.index()).into_iter().flatten();
        IntSet::from_iter(values.map(|&value| x.apply(value))).iter().collect()
    }

    /// Every `var` of the program that they were found for. A grid of single digits gets pencil
    /// marks such as `137`. With counts, each value has its own, and a Boolean that of `true`.
    pub fn text(&self, program: &Program) -> String {
        if let Some((counts, total)) = &self.counts {
            let text = program.variables_text(&Look::default(), |var, kind| {
                let share =
                    |value| share_text(counts[var].get(&value).unwrap_or(&UBig::ZERO), &total.0);
                let pair = |&value: &i64| {
                    format!("{}: {}", kind.show(value, &program.enums), share(value))
                };
                Printed::Cell(match kind {
                    Kind::Bool => share(1),
                    _ => format!("{{{}}}", Vec::from_iter(counts[var].keys().map(pair)).join(", ")),
                })
            });
            return format!("{text}of {total} solution{}\n", if *total == 1 { "" } else { "s" });
        }
        let mut is_digits = vec![false; self.values.len()];
        for output in program.outputs.values().filter(|output| output.dimensions.len() > 1) {
            let mut all = self.values[output.cells()].iter().flatten();
            is_digits[output.cells()].fill(all.all(|value| (0..10).contains(value)));
        }
        program.variables_text(&Look::default(), |var, kind| {
            Printed::Cell(match kind {
                Kind::Integer if is_digits[var] => {
                    self.values[var].iter().map(i64::to_string).collect()
                }
                _ => program.set_text(&self.values[var].iter().copied().collect(), kind),
            })
        })
    }

    /// The puzzle with what is forced filled in, and pencil marks elsewhere. `None` unless the model
    /// draws, and they are complete and not empty.
    pub fn picture(&self, program: &Program) -> Option<Picture> {
        if !self.is_complete || self.status != Verdict::Satisfiable {
            return None;
        }
        let mut values = program.model().lowest();
        let (mut known, mut open) = (vec![Known::Not; self.values.len()], Vec::new());
        for var in program.model().visible().map(Var::index) {
            let is_deciding = |value| self.deciding.iter().any(|it| it.contains(&(var, value)));
            let candidate = |&value: &i64| Candidate { value, is_deciding: is_deciding(value) };
            match Vec::from_iter(self.values[var].iter().map(candidate)) {
                own if own.len() == 1 => {
                    (values.plain[var], known[var]) = (own[0].value, Known::Found)
                }
                own => open.push((var, own)),
            }
        }
        program.given_vars().for_each(|var| known[var] = Known::Given);
        let mut picture = program.picture_of(&values, &known)?;
        picture.pencil(program, &open);
        Some(picture)
    }

    /// The same as a JSON object, with `candidates`, `status` and `complete`. With counts, it also
    /// has `counts` in the shape of `candidates`, and `solutions`.
    pub fn json(&self, program: &Program) -> String {
        Spaced::text(&self.record(program))
    }

    pub(crate) fn record(&self, program: &Program) -> impl Serialize {
        #[derive(Serialize)]
        struct Record<'a> {
            candidates: Json<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            counts: Option<Json<'a>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            solutions: Option<Json<'a>>,
            status: Verdict,
            complete: bool,
        }
        let list = |var: usize, kind| {
            Json::List(self.values[var].iter().map(|&it| program.value_json(it, kind)).collect())
        };
        Record {
            candidates: program.variables_json(list),
            counts: self.counts.as_ref().map(|(counts, _)| {
                program.variables_json(|var, _| {
                    Json::List(counts[var].values().map(Json::count).collect())
                })
            }),
            solutions: self.counts.as_ref().map(|(_, total)| Json::count(&total.0)),
            status: self.status,
            complete: self.is_complete,
        }
    }

    /// The solution must be a new one.
    fn add(&mut self, model: &Model, solution: &Assignment) {
        for x in model.visible() {
            if !self.values[x.index()].insert(solution.value(x)) && self.deciding.is_some() {
                self.repeated.insert((x.index(), solution.value(x)));
            }
        }
    }

    fn find_deciding(&mut self, model: &Model, search: &mut Incremental) -> Result<(), Error> {
        let Some(deciding) = &mut self.deciding else { return Ok(()) };
        for x in model.visible().filter(|x| (2..=MAX_DRAWN).contains(&self.values[x.index()].len()))
        {
            for &value in &self.values[x.index()] {
                if self.repeated.contains(&(x.index(), value)) {
                    continue;
                }
                let [first, second] = &search.solutions(&[x.equals(value)], 2)?[..] else {
                    deciding.insert((x.index(), value));
                    continue;
                };
                let shared = model.visible().filter(|&y| first.value(y) == second.value(y));
                self.repeated.extend(shared.map(|y| (y.index(), first.value(y))));
            }
        }
        Ok(())
    }

    /// At any moment the values so far are right, though some may be missing.
    fn find(&mut self, model: &Model, options: &Options) -> Result<(), Error> {
        let first = Run::new(model.clone(), options, Query::ONE)?.collect()?.pop();
        self.status = Verdict::new(first.is_some(), true);
        let Some(first) = first else { return Ok(()) };
        self.add(model, &first);
        let mut model = Model { stop: options.stop.clone(), ..model.clone() };
        for objective in Vec::from_iter(model.objectives()) {
            model.restrict(objective.value, &[first.value(objective.value)].into());
        }
        model.objective = None;
        let narrowed = settled(model.clone());
        model.check_outsiders()?;
        let model = narrowed.ok_or(Error::broken("propagation"))?;
        let mut is_free = vec![true; model.domains.len()];
        let binding =
            model.constraints.iter().filter(|c| !matches!(c.structure(), Structure::Member(..)));
        binding.flat_map(|constraint| constraint.scope()).for_each(|x| is_free[x.index()] = false);
        let mut search = Incremental::new(Arc::new(model.clone()), options);
        let mut known = Vec::new();
        for x in model.visible() {
            let unseen = IntSet::from_iter(self.values[x.index()].iter().copied()).complement();
            let mut open = model.domain(x).intersection(&unseen).ranges().to_vec();
            while let Some((low, high)) = open.pop() {
                let value = if is_free[x.index()] {
                    low
                } else {
                    let atoms = [&known[..], &[x.at_least(low), x.at_most(high)]].concat();
                    let Some(found) = search.solutions(&atoms, 1)?.pop() else { continue };
                    self.add(&model, &found);
                    found.value(x)
                };
                self.values[x.index()].insert(value);
                open.extend((low < value).then(|| (low, value - 1)));
                open.extend((value < high).then(|| (value + 1, high)));
                if self.values[x.index()].len() > limits::CANDIDATES {
                    let limit = limits::CANDIDATES;
                    return Err(Error::Invalid(format!(
                        "a variable is past the limit of {limit} candidates"
                    )));
                }
            }
            // What is settled makes later questions easier.
            if self.values[x.index()].len() == 1 && model.domain(x).len() > 1 {
                known.push(x.equals(first.value(x)));
            }
        }
        self.find_deciding(&model, &mut search)?;
        model.check_outsiders()
    }
}

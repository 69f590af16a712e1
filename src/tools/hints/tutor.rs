//! The way in to hints and grades.

use super::grade::{Grade, Level};
use super::path::Hints;
use super::rules::Rules;
use crate::language::compile::{Program, Request, Template};
use crate::report::Error;
use crate::solver::engine::{IntSet, Var};
use crate::solver::search::{Learning, Options, Order};

/// Gives hints for one puzzle, and grades it.
///
/// ```
/// use cpsolve::{Loader, tools::Tutor};
///
/// let model = r#"
///     var x, y in 1..3
///     x = 2
///     "y is the greater": x < y
/// "#;
/// let tutor = Tutor::new(&Loader::new().open_text("model.cp", model), &Default::default())?;
/// let hint = tutor.hints(&[])?.next().unwrap()?;
/// assert_eq!(hint.values[0].text, "y is 3");
/// assert_eq!(hint.steps[0].rules[0].to_string(), "y is the greater");
/// assert!(tutor.grade()?.unwrap().grade < 2.0);
/// # Ok::<(), cpsolve::Error>(())
/// ```
pub struct Tutor {
    rules: Rules,
    options: Options,
}

impl Tutor {
    /// Only the stop, the time limit and the threads among the options matter. The time limit is for
    /// each call.
    pub fn new(template: &Template, options: &Options) -> Result<Tutor, Error> {
        Tutor::compiled(template, Request::default(), options)
    }

    pub(crate) fn compiled(
        template: &Template,
        request: Request,
        options: &Options,
    ) -> Result<Tutor, Error> {
        let Options { stop, time_limit, threads, .. } = options.clone();
        let (learning, order) = (Learning::Auto, Order::Free);
        let options = Options { stop, time_limit, threads, learning, order, ..Options::default() };
        let started = options.started();
        let request = Request { keeps_claims: true, stop: started.stop.clone(), ..request };
        Ok(Tutor { rules: Rules::new(template.compile_for(request)?, &started)?, options })
    }

    /// It has the warnings and the variables, and reads entries. Its model lacks the constraints.
    pub fn program(&self) -> &Program {
        &self.rules.program
    }

    /// The hints that go on from the solver's own entries, such as those of [`Program::read_json`].
    pub fn hints(&self, entries: &[(Var, i64)]) -> Result<Hints<'_>, Error> {
        self.hints_from(&Vec::from_iter(entries.iter().map(|&(x, value)| (x, [value].into()))))
    }

    /// The same, where an entry may be several pencil marks, as those of [`Program::read_marks`] are.
    pub fn hints_from(&self, entries: &[(Var, IntSet)]) -> Result<Hints<'_>, Error> {
        Hints::new(&self.rules, entries, self.options.started())
    }

    /// `None` if there is no solution.
    pub fn grade(&self) -> Result<Option<Grade>, Error> {
        self.grade_up_to(Level::Extreme)
    }

    /// `None` too if it is harder than a level, which can be far quicker to find.
    pub(crate) fn grade_up_to(&self, level: Level) -> Result<Option<Grade>, Error> {
        self.hints(&[])?.grade_up_to(level)
    }
}

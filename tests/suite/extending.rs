//! Constraint types from another crate, and the test kit.

use cpsolve::testkit::{check, try_check};
use cpsolve::*;

#[allow(dead_code)]
#[path = "../../examples/custom_constraint.rs"]
mod example;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effort {
    OnlyHolds,
    NoReasons,
    Reasons,
    PrunesTooMuch,
    AcceptsTooMuch,
    WrongReason,
    CitesWhatIsFalse,
    DoneTooSoon,
}

/// `x < y`.
#[derive(Clone, Copy, Debug)]
struct Less(Var, Var, Effort);

impl Constraint for Less {
    fn scope(&self) -> Vec<Var> {
        vec![self.0, self.1]
    }

    fn holds(&self, values: &Assignment) -> bool {
        values.value(self.0) < values.value(self.1)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        match self.2 {
            Effort::OnlyHolds => setup.filter_with_holds(),
            _ => _ = setup.add(*self, Wake::Bounds, &self.scope()),
        }
    }
}

impl Propagator for Less {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let Less(x, y, effort) = *self;
        let gap = 1 + i64::from(effort == Effort::PrunesTooMuch)
            - i64::from(effort == Effort::AcceptsTooMuch);
        domains.set_min(y, domains.min(x) + gap, |why| match effort {
            Effort::NoReasons => whole_scope(why),
            Effort::WrongReason => why.upper(x),
            Effort::CitesWhatIsFalse => why.all([x.at_least(why.min(x)), x.equals(why.min(x))]),
            _ => why.lower(x),
        })?;
        Ok(if effort == Effort::DoneTooSoon { Status::Done } else { Status::Again })
    }
}

const SOUND: [Effort; 3] = [Effort::OnlyHolds, Effort::NoReasons, Effort::Reasons];

#[test]
fn the_test_kit_passes_sound_constraints() {
    for effort in SOUND {
        check(|case| Less(case.var(0..=5), case.var(0..=5), effort));
    }
    check(|case| example::Apart(case.var(0..=6), case.var(0..=6), case.size(0..=3) as u8));
}

#[test]
fn the_test_kit_names_the_fault_of_a_broken_propagator() {
    for (effort, fault) in [
        (Effort::PrunesTooMuch, "prunes too much"),
        (Effort::AcceptsTooMuch, "accepts too much"),
        (Effort::WrongReason, "does not force"),
        (Effort::CitesWhatIsFalse, "which was not true"),
        (Effort::DoneTooSoon, "false fixpoint"),
    ] {
        let report = try_check(|case| Less(case.var(0..=5), case.var(0..=5), effort))
            .unwrap_err()
            .to_string();
        assert!(report.contains(fault) && report.lines().count() <= 5, "{effort:?}: {report}");
    }
}

fn load(text: &str, effort: Effort) -> Result<Program, Error> {
    let registry =
        Registry::new().with("less(x, y)", move |a| Ok(Less(a.var()?, a.var()?, effort)));
    Loader::new().registry(registry).load_text(text)
}

#[test]
fn every_level_of_effort_works_in_both_modes_and_inside_logic() {
    let text = "var x[7] in 1..7\nall_different(x)\nfor i in 1..6 { less(x[i], x[i + 1]) <-> i mod 2 = 1 }\nless(x[1], 3) or less(2 * x[7], x[2])";
    let by_built_ins = Solver::new(
        load(&format!("def less(a, b) = a < b\n{text}"), Effort::Reasons).unwrap().model(),
    )
    .count()
    .unwrap();
    assert!(by_built_ins.to_u64().unwrap() > 100);
    for effort in SOUND {
        for learning in [Learning::On, Learning::Off] {
            assert_eq!(
                Solver::new(load(text, effort).unwrap().model())
                    .learning(learning)
                    .count()
                    .unwrap(),
                by_built_ins
            );
        }
    }
}

#[test]
fn wrong_arguments_are_reported_like_those_of_built_ins() {
    for (call, message, column) in [
        ("less(x)", "`less` takes 2 arguments, not 1", 1),
        ("less(1, [x])", "expected a number, found a list", 9),
    ] {
        let Err(Error::Source(report)) = load(&format!("var x in 1..3\n{call}"), Effort::Reasons)
        else {
            panic!()
        };
        assert_eq!((report.message(), report.location()), (message, Some(("<model>", 2, column))));
    }
}

#[test]
fn a_solution_that_breaks_holds_is_never_handed_out() {
    let program =
        load("var x, y in 1..2\nless(x, y)\nsearch x, y", Effort::AcceptsTooMuch).unwrap();
    assert!(matches!(Solver::new(program.model()).solve(), Err(Error::Unsound(_))));
}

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

/// The message of each way of asking, which must all fail.
fn complaints(model: impl Fn() -> Model) -> Vec<String> {
    let ask = |way: u8| {
        let model = model();
        let learning = if way < 3 { Learning::Off } else { Learning::On };
        let solver = Solver::new(&model).learning(learning).threads(2).order(Order::Dictionary);
        match way % 3 {
            0 => solver.count().map(drop),
            1 => solver.solutions()?.try_for_each(|solution| solution.map(drop)),
            _ => solver.solve().map(drop),
        }
    };
    (0..6).map(|way| ask(way).expect_err(&format!("way {way}")).to_string()).collect()
}

#[test]
fn a_propagator_that_accepts_too_much_is_named_even_in_a_count() {
    let text = "var x[9] in 1..20\nfor i in 1..8 { less(x[i], x[i + 1]) }";
    for message in complaints(|| load(text, Effort::AcceptsTooMuch).unwrap().model().clone()) {
        let start = "the constraint `less` disagrees with itself: its propagator accepts [x";
        assert!(message.starts_with(start) && message.contains("it is Less(x"), "{message}");
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    Holds,
    Watches,
    Reads,
    Prunes,
    Clause,
    StructureReads,
    StructureAccepts,
    StructureRejects,
}

/// `x < y`, with one slip. Most concern the third variable, which is not in its scope.
#[derive(Clone, Copy, Debug)]
struct Careless([Var; 3], Slip);

impl Constraint for Careless {
    fn scope(&self) -> Vec<Var> {
        self.0[..2].into()
    }

    fn holds(&self, values: &Assignment) -> bool {
        let [x, y, z] = self.0;
        (self.1 != Slip::Holds || values.value(z) > -9) && values.value(x) < values.value(y)
    }

    fn post(&self, setup: &mut Setup<'_>) {
        setup.filter_with_holds();
        setup.add(*self, Wake::Bounds, &self.0[..2 + usize::from(self.1 == Slip::Watches)]);
        if self.1 == Slip::Clause {
            setup.clause([self.0[2].at_least(2)]);
        }
    }

    fn structure(&self) -> Structure<'_> {
        let [x, y, z] = self.0;
        let at_most = |y, total| Structure::Linear(vec![(1, x), (-1, y)], Relation::AtMost, total);
        match self.1 {
            Slip::StructureReads => at_most(z, -1),
            Slip::StructureAccepts => at_most(y, 0),
            Slip::StructureRejects => at_most(y, -2),
            _ => Structure::Opaque,
        }
    }
}

impl Propagator for Careless {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        match self.1 {
            Slip::Reads => domains.set_min(self.0[1], domains.min(self.0[2]), whole_scope)?,
            Slip::Prunes => domains.remove(self.0[2], 2, whole_scope)?,
            _ => {}
        }
        Ok(Status::Again)
    }
}

#[test]
fn each_slip_of_an_outside_constraint_is_a_clear_error() {
    for (slip, fault) in [
        (Slip::Holds, "its `holds` uses x"),
        (Slip::Watches, "its `post` uses x"),
        (Slip::Clause, "its `post` uses x"),
        (Slip::Reads, "its `propagate` uses x"),
        (Slip::Prunes, "its `propagate` uses x"),
        (Slip::StructureReads, "its `structure` uses x"),
        (Slip::StructureAccepts, "its `structure` accepts"),
        (Slip::StructureRejects, "its `structure` rejects"),
    ] {
        // The third variable is the model's own, or from a larger model.
        for third in [None, Some(Model::new().vars(5000, 1..=9)[4999])] {
            let model = || {
                let mut model = Model::new();
                let xs = model.vars(3, 1..=60);
                model.post(Careless([xs[0], xs[1], third.unwrap_or(xs[2])], slip));
                model
            };
            for message in complaints(model) {
                assert!(
                    message.contains("Careless` disagrees") && message.contains(fault),
                    "{message}"
                );
            }
        }
        let report = try_check(|case| Careless([(); 3].map(|()| case.var(0..=5)), slip));
        let report = report.unwrap_err().to_string();
        // Where the third variable repeats the first, the structure is in scope but wrong.
        let fault = if slip == Slip::StructureReads { "its `structure`" } else { fault };
        assert!(report.contains(fault), "{slip:?}: {report}");
    }
}

#[test]
fn a_variable_of_another_model_is_refused_even_if_this_one_has_as_many() {
    let stranger = Model::new().var(1..=9);
    let model = || {
        let mut model = Model::new();
        let xs = model.vars(2, 1..=3);
        model.post(constraints::AllDifferent::new([xs[1], -stranger + 1]));
        model
    };
    for message in complaints(model) {
        assert!(
            message.starts_with("a variable belongs to another model, in AllDiff"),
            "{message}"
        );
    }
    let registry =
        Registry::new().with("less(x)", move |a| Ok(Less(a.var()?, stranger, Effort::Reasons)));
    let error =
        Loader::new().registry(registry).load_text("var x, y in 1..3\nless(y)").err().unwrap();
    assert!(error.to_string().contains("another model") && error.to_string().contains(":2:1"));
    let report = try_check(|case| Less(case.var(0..=5), stranger, Effort::Reasons)).unwrap_err();
    assert!(report.to_string().contains("not from `case.var`"), "{report}");
}

#[test]
fn the_test_kit_fails_a_test_that_checks_nothing() {
    let less = |x, y| Less(x, y, Effort::Reasons);
    for (result, cause) in [
        (try_check(|case| less(case.var(0..=3), case.var(5..=9))), "accepted every"),
        (try_check(|case| less(case.var(5..=9), case.var(0..=3))), "rejected every"),
        (try_check(|case| less(case.int(0..=3).into(), 2.into())), "no `scope` had a variable"),
    ] {
        let report = result.unwrap_err().to_string();
        assert!(
            report.starts_with("the test checked nothing") && report.contains(cause),
            "{report}"
        );
    }
}

#[test]
fn a_solution_that_breaks_holds_is_never_handed_out() {
    let program =
        load("var x, y in 1..2\nless(x, y)\nsearch x, y", Effort::AcceptsTooMuch).unwrap();
    assert!(matches!(Solver::new(program.model()).solve(), Err(Error::Unsound(_))));
}

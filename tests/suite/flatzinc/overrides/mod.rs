//! The solver library against the standard library, file by file and predicate by predicate.

mod batch;
mod cases;

use std::collections::BTreeSet;

use batch::Solutions;
use cases::{PLAIN, REIFIABLE, SETTLED};

use super::compilers::{Compiler, Library};

/// Whether a context holds, given `$h` and the truth of the call.
type Meaning = fn(bool, bool) -> bool;

/// The call takes the place of `@`. The first is the plain one.
const CONTEXTS: [(&str, Meaning); 4] = [
    ("@", |_, call| call),
    ("$h <-> (@)", |h, call| h == call),
    ("$h -> (@)", |h, call| !h || call),
    ("not (@)", |_, call| !call),
];

fn plain_calls() -> Vec<String> {
    REIFIABLE.iter().chain(PLAIN).map(|call| call.to_string()).collect()
}

fn in_context(context: &str) -> Vec<String> {
    match context {
        "@" => plain_calls(),
        _ => REIFIABLE.iter().map(|call| context.replace('@', call)).collect(),
    }
}

fn compare(constraint: &str, found: &Solutions, expected: &Solutions) -> Option<String> {
    let odd = found.symmetric_difference(expected).next()?;
    Some(format!("{constraint}: {} for {}, such as {odd:?}", found.len(), expected.len()))
}

fn solutions_are_those_of_the_standard(compiler: &mut Compiler) {
    let standard = batch::solve(compiler, &plain_calls(), Library::Standard);
    let mut faults = Vec::new();
    for (context, meaning) in CONTEXTS {
        let constraints = in_context(context);
        let ours = batch::solve(compiler, &constraints, Library::Ours);
        for ((constraint, found), truths) in constraints.iter().zip(ours).zip(&standard) {
            let mut expected = batch::assignments(constraint);
            assert!(!truths.is_empty() && truths.len() < expected.len(), "{constraint} is trivial");
            expected.retain(|values| meaning(values[0] == 1, truths.contains(values)));
            faults.extend(compare(constraint, &found, &expected));
        }
    }
    let calls = |truth: bool| {
        SETTLED.iter().filter(move |case| case.1 == truth).map(|case| case.0.to_string())
    };
    let true_calls = Vec::from_iter(calls(true));
    for (call, found) in true_calls.iter().zip(batch::solve(compiler, &true_calls, Library::Ours)) {
        faults.extend(compare(call, &found, &batch::assignments(call)));
    }
    for call in calls(false) {
        let found = batch::solve(compiler, std::slice::from_ref(&call), Library::Ours);
        faults.extend(compare(&call, &found[0], &Solutions::new()));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The text without its comments.
fn code(text: &str) -> String {
    let parts = text.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest));
    let text = String::from_iter(parts);
    text.lines().flat_map(|line| [line.split('%').next().unwrap(), "\n"]).collect()
}

/// The name of each predicate that is not cpsolve's own, and then those of its parameters.
fn signatures(text: &str) -> Vec<Vec<String>> {
    let word = |text: &str| {
        let mut words = text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next().unwrap().to_string()
    };
    let code = code(text).replace("::", "").replace("function ", "predicate ");
    let heads = code.split("predicate ").skip(1).map(|rest| rest.split(')').next().unwrap());
    let heads = heads.filter(|head| !head.contains("cpsolve_"));
    let mut signatures = Vec::from_iter(heads.map(|head| head.split(':').map(word).collect()));
    signatures.sort();
    signatures
}

fn files_offer_all_that_they_hide(compiler: &mut Compiler) {
    let has_final_names = compiler.version() >= (2, 10);
    for (name, ours) in compiler.library.clone().into_iter().filter(|it| it.0 != "cpsolve.mzn") {
        let hidden = compiler.standard(&name).unwrap_or_else(|| panic!("{name} overrides nothing"));
        for include in code(&hidden).lines().filter(|line| line.starts_with("include")) {
            assert!(ours.contains(include.trim_end()), "{name} lacks {include}");
        }
        let (ours, hidden) = (signatures(&ours), signatures(&hidden));
        if has_final_names {
            assert_eq!(ours, hidden, "{name}");
        }
        for signature in &hidden {
            let is_alike =
                |own: &Vec<String>| own[0] == signature[0] && own.len() == signature.len();
            assert!(ours.iter().any(is_alike), "{name} lacks {signature:?}");
        }
    }
}

/// Makes each override announce itself when it is called.
fn each_override_is_used(compiler: &mut Compiler) {
    let mut unused = BTreeSet::new();
    for (name, text) in &mut compiler.library {
        let mut items = Vec::from_iter(text.split("predicate fzn_").map(String::from));
        for (at, item) in items.iter_mut().enumerate().skip(1) {
            let mark = format!("<{name}, predicate {at}>");
            *item = item.replacen(") =", &format!(") = trace(\"{mark}\\n\", true) /\\ "), 1);
            unused.insert(mark);
        }
        *text = items.join("predicate fzn_");
    }
    // These have no body, and show in the FlatZinc. Floats are refused whatever form they take.
    let built_in = signatures(&compiler.library["redefinitions-2.0.mzn"]).into_iter();
    let built_in = built_in.map(|signature| format!("constraint {}(", signature[0]));
    unused.extend(built_in.filter(|call| !call.contains("float")));
    for (context, _) in &CONTEXTS[..2] {
        let ran = compiler.flatten(&batch::model(&in_context(context)), Library::Ours);
        unused.retain(|mark| !ran.err.contains(mark) && !ran.out.contains(mark));
    }
    assert!(unused.is_empty(), "no case reaches {unused:?}");
}

/// From `-O3` on, a first pass mixes Gecode's library with ours.
fn two_passes_change_no_solution(compiler: &mut Compiler) {
    let mut constraints = [in_context(CONTEXTS[0].0), in_context(CONTEXTS[1].0)].concat();
    // Whatever the solver, a first pass refuses these.
    constraints.retain(|it| !it.contains("fzn_") && !it.contains("<-> (regular"));
    let expected = batch::solve(compiler, &constraints, Library::Ours);
    let mut faults = Vec::new();
    // The Gecode pass of 2.10 does not read our library, and loses solutions of its own accord.
    let levels = if compiler.version() < (2, 10) { 4 } else { 2 };
    for flags in [&["-O0"], &["-O2"], &["-O3"], &["-O5"]].into_iter().take(levels) {
        compiler.flags = flags;
        let found = batch::solve(compiler, &constraints, Library::Ours);
        for ((constraint, found), expected) in constraints.iter().zip(&found).zip(&expected) {
            faults.extend(compare(&format!("{flags:?} {constraint}"), found, expected));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    compiler.flags = &[];
}

fn check(mut compiler: Compiler) {
    solutions_are_those_of_the_standard(&mut compiler);
    two_passes_change_no_solution(&mut compiler);
    files_offer_all_that_they_hide(&mut compiler);
    each_override_is_used(&mut compiler);
}

#[test]
fn the_library_agrees_with_the_standard_of_the_installed_minizinc() {
    Compiler::installed().into_iter().for_each(check);
}

#[test]
fn the_library_agrees_with_the_standard_of_the_npm_minizinc() {
    Compiler::npm().into_iter().for_each(check);
}

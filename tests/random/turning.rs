//! Random models that are turned round. Brute force checks the solutions that each set of clues
//! leaves, and the puzzles that are made.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{projected, tuning};
use crate::language::compile::{ClueSource, Request};
use crate::solver::run::Run;
use crate::tools::Generator;
use crate::{Loader, Options, Query, Stop};

/// Over four clues, of which 0 is the blank, and then the four cells of `x`.
type Meaning = Box<dyn Fn(&[i64], &[i64]) -> bool>;

const KINDS: u8 = 10;
/// How each clue is written. The length of a word is the number that it stands for.
const NUMBERS: [&str; 4] = ["0", "1", "2", "3"];
const WORDS: [&str; 4] = ["\"\"", "\"a\"", "\"bb\"", "\"ccc\""];

fn rule(kind: u8, written: [&str; 4], random: &mut Rng) -> (String, Meaning) {
    let (k, v) = (random.i64(1..=3), random.i64(0..=2));
    let (blank, clue) = (written[0], written[k as usize]);
    // This needs the clue as a constant.
    let size = if written == WORDS { "len(clues[p])" } else { "len(1..clues[p])" };
    match kind {
        0 => (
            format!("for p in clued(clues, {clue}) {{ x[p] = {v} }}"),
            Box::new(move |c, x| (0..4).all(|p| c[p] != k || x[p] == v)),
        ),
        1 => (
            format!(
                "for p in clued(clues) where clues[p] != {clue} {{ sum(neighbours(x, p)) > {v} }}"
            ),
            Box::new(move |c, x| (0..4).all(|p| c[p] == 0 || c[p] == k || x[p ^ 1] + x[p ^ 2] > v)),
        ),
        2 => (
            format!("sum(x[p] for p in cells(x) where is_blank(clues, p)) <= {k}"),
            Box::new(move |c, x| (0..4).filter(|&p| c[p] == 0).map(|p| x[p]).sum::<i64>() <= k),
        ),
        3 => (
            format!("count(x[p] = {v} for p in cells(x) where clues[p] = {clue}) != 1"),
            Box::new(move |c, x| (0..4).filter(|&p| c[p] == k && x[p] == v).count() != 1),
        ),
        4 => (
            format!("any(x[p] = {v} for p in clued(clues))"),
            Box::new(move |c, x| (0..4).any(|p| c[p] != 0 && x[p] == v)),
        ),
        5 => (
            format!("all(x[p] != {v} for p in cells(x) where clues[p] != {clue})"),
            Box::new(move |c, x| (0..4).all(|p| c[p] == k || x[p] != v)),
        ),
        6 => (
            "for [p, q] in dominoes(x) where clues[p] = clues[q] { x[p] != x[q] }".into(),
            Box::new(|c, x| {
                (0..4).all(|p| [p ^ 1, p ^ 2].iter().all(|&q| c[p] != c[q] || x[p] != x[q]))
            }),
        ),
        7 => (
            format!("for p in clued(clues) {{ x[p] = ({size} + {v}) mod 3 }}"),
            Box::new(move |c, x| (0..4).all(|p| c[p] == 0 || x[p] == (c[p] + v) % 3)),
        ),
        8 => (
            format!("sum({size} for p in cells(x)) mod 3 = x[1, 2]"),
            Box::new(|c, x| c.iter().sum::<i64>() % 3 == x[1]),
        ),
        _ => (
            format!("for p in cells(x) {{ sum(x[sight(mask(clues, {blank}), p, east)]) <= x[p] }}"),
            Box::new(|c, x| [0, 2].iter().all(|&p| c[p + 1] != 0 || x[p + 1] <= x[p])),
        ),
    }
}

#[test]
fn a_turned_model_has_the_solutions_of_each_puzzle() {
    let grids = assignments(&vec![vec![0, 1, 2]; 4]);
    let (mut telling, mut made) = (BTreeSet::new(), 0);
    for seed in seeds(0..100) {
        let (random, written) = (&mut Rng::with_seed(seed), [NUMBERS, WORDS][seed as usize % 2]);
        let kinds = random.choose_multiple(0..KINDS, 3);
        let rules = Vec::from_iter(kinds.iter().map(|&kind| rule(kind, written, random)));
        let text = format!(
            "param clues[2, 2] in {{{}}}{}\nvar x[2, 2] in 0..2\n{}",
            written[1..].join(", "),
            // That kind of rule computes with blanks.
            if written == NUMBERS && kinds.contains(&8) { " blank 0" } else { "" },
            Vec::from_iter(rules.iter().map(|rule| &*rule.0)).join("\n")
        );
        let solutions = |clues: &[i64]| {
            let holds = |x: &&Vec<i64>| rules.iter().all(|rule| rule.1(clues, x));
            Vec::from_iter(grids.iter().filter(holds).cloned())
        };
        let mut loader = Loader::new();
        loader.tuning = Some(tuning(seed));
        let template = loader.open_text("model.cp", text.clone());
        let request = Request::clues(None, ClueSource::Open, &Stop::default());
        let program = template.compile_for(request).unwrap_or_else(|it| panic!("{text}\n{it}"));
        let (open, x) = (program.open_clues.as_ref().unwrap(), program.vars("x").unwrap());
        for _ in 0..20 {
            let clues = [(); 4].map(|()| random.i64(0..=3));
            let code = |clue: i64| open.choices[open.choices[clue as usize].alike].code;
            let atoms = open.vars.iter().zip(clues).map(|(var, clue)| var.equals(code(clue)));
            let options = Options { assumptions: atoms.collect(), ..Options::default() };
            let found = Run::new(program.model().clone(), &options, Query::ALL).unwrap().collect();
            let found = found.unwrap().iter().map(|values| values.values(&x)).collect();
            let expected = solutions(&clues);
            assert_eq!(projected(found, 4), expected, "seed {seed}, {clues:?}\n{text}");
            telling.extend(kinds.iter().filter(|_| !expected.is_empty()).map(|&it| (it, written)));
        }

        // A search for a puzzle is long where there is none.
        let is_puzzle = |clues: &Vec<i64>| solutions(clues).len() == 1;
        if !assignments(&vec![vec![1, 2, 3]; 4]).iter().any(is_puzzle) {
            continue;
        }
        let generator = Generator::new(&template, None, &Options { seed, ..Options::default() });
        let puzzle = match generator.unwrap().next() {
            Some(Ok(puzzle)) => puzzle.to_string(),
            None | Some(Err(crate::Error::Invalid(_))) => continue,
            Some(Err(error)) => panic!("seed {seed}: {error}\n{text}"),
        };
        let number = |cell: &str| written.iter().position(|it| it.trim_matches('"') == cell);
        let clues =
            Vec::from_iter(puzzle.split_whitespace().map(|it| number(it).unwrap_or(0) as i64));
        assert_eq!(solutions(&clues).len(), 1, "seed {seed}\n{puzzle}{text}");
        for p in (0..4).filter(|&p| clues[p] != 0) {
            let rest = [&clues[..p], &[0], &clues[p + 1..]].concat();
            assert_ne!(solutions(&rest).len(), 1, "seed {seed}\n{puzzle}{text}");
        }
        made += 1;
    }
    // Each kind of rule has had solutions, with numbers and with words.
    assert!(telling.len() == 2 * KINDS as usize && made >= 20, "{made} puzzles, {telling:?}");
}

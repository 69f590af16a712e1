//! Random grids of clues with zeros and blanks in them, against the rules in `docs/data.md`.

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{compare, load_with};

/// A grid of two rows and two columns.
type Clues = [Option<i64>; 4];
/// How a test of a cell is written, and the numbers that pass it.
type Test = (&'static str, fn(i64) -> bool);

const TESTS: [Test; 6] = [
    ("= 2", |cell| cell == 2),
    ("!= 0", |cell| cell != 0),
    ("> 0", |cell| cell > 0),
    ("< 1", |cell| cell < 1),
    ("in 1..2", |cell| cell == 1 || cell == 2),
    ("not in {2, 3}", |cell| cell != 2),
];

fn clues(random: &mut Rng, most: i64) -> Clues {
    [(); 4].map(|()| if random.u8(..4) == 0 { None } else { Some(random.i64(0..=most)) })
}

fn written(clues: Clues) -> String {
    let [a, b, c, d] = clues.map(|clue| clue.map_or("?".into(), |clue| clue.to_string()));
    format!("{a} {b}\n{c} {d}")
}

#[test]
fn a_zero_is_a_clue_where_the_grid_may_hold_it() {
    let (mut refused, mut as_clue, mut as_blank) = (0, 0, 0);
    for seed in seeds(0..200) {
        let mut random = Rng::with_seed(seed);
        let domains = [("bool", 0, 1), ("0..2", 0, 2), ("1..2", 1, 2)];
        let (domain, least, most) = domains[random.usize(..domains.len())];
        let clues = clues(&mut random, most);
        let blank = [None, None, Some(0), Some(-1)][random.usize(..4)];
        let (declared, argument) = match blank {
            Some(blank) if random.bool() => (format!("blank {blank}"), String::new()),
            Some(blank) => (String::new(), format!(", {blank}")),
            None => (String::new(), String::new()),
        };
        let text =
            format!("param c[2, 2] {declared}\nvar x[2, 2] in {domain}\ngiven(x, c{argument})");
        let context = format!("{text}\n{}", written(clues));
        let loaded = load_with(&text, written(clues), seed);

        let has_zero = clues.contains(&Some(0));
        if has_zero && least == 0 && blank.is_none() && !clues.contains(&None) {
            let error = loaded.err().unwrap_or_else(|| panic!("a 0 is guessed at in\n{context}"));
            assert!(error.to_string().contains("a clue or a blank"), "{error}\n{context}");
            refused += 1;
            continue;
        }
        let is_zero_blank = blank == Some(0) || blank.is_none() && least > 0;
        as_clue += usize::from(has_zero && !is_zero_blank);
        as_blank += usize::from(has_zero && is_zero_blank);
        let fits = |(&cell, clue): (&i64, Option<i64>)| {
            clue.is_none_or(|clue| clue == cell || clue == 0 && is_zero_blank)
        };
        let mut allowed = assignments(&vec![Vec::from_iter(least..=most); 4]);
        allowed.retain(|x| x.iter().zip(clues).all(fits));
        allowed.sort();
        let program = loaded.unwrap_or_else(|error| panic!("{error}\n{context}"));
        compare(program.model(), &program.vars("x").unwrap(), &allowed, seed, &context);
    }
    assert!(refused > 5 && as_clue > 25 && as_blank > 25, "{refused}, {as_clue}, {as_blank}");
}

#[test]
fn a_blank_is_tested_and_copied_as_zero() {
    let mut with_blanks = 0;
    for seed in seeds(0..100) {
        let mut random = Rng::with_seed(seed);
        let clues = clues(&mut random, 2);
        let (test, passes) = TESTS[random.usize(..TESTS.len())];
        let text = format!(
            "param c[2, 2]\nvar x[4] in 0..4\nx[1] in 1..2\nx[2] in 1..2
             c[x[1], x[2]] {test}
             x[3] = count(c[p] {test} for p in cells(c))
             x[4] = c[2, 1]"
        );
        let context = format!("{text}\n{}", written(clues));
        let loaded = load_with(&text, written(clues), seed);
        let program = loaded.unwrap_or_else(|error| panic!("{error}\n{context}"));

        let cells = clues.map(|clue| clue.unwrap_or(0));
        let passing = Vec::from_iter((0..4).filter(|&at| passes(cells[at as usize])));
        let solution = |at: &i64| vec![at / 2 + 1, at % 2 + 1, passing.len() as i64, cells[2]];
        let allowed = Vec::from_iter(passing.iter().map(solution));
        with_blanks += usize::from(clues.contains(&None));
        compare(program.model(), &program.vars("x").unwrap(), &allowed, seed, &context);
    }
    assert!(with_blanks > 40, "{with_blanks} had blanks");
}

//! `cpsolve alphametic`.

use crate::command::{Ran, run, solve};

fn word_sum(puzzle: &str, flags: &str) -> Ran {
    run(&["alphametic", puzzle].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>())
}

#[test]
fn counts_are_the_known_ones() {
    let long = format!("{} + {} = {}", "AB".repeat(40), "AB".repeat(40), "CD".repeat(40));
    let doubles = (10..50)
        .filter(|n| std::collections::HashSet::from([n / 10, n % 10, n / 5, 2 * n % 10]).len() == 4)
        .count();
    for (puzzle, flags, count) in [
        ("TWO + TWO = FOUR", "", 7),
        ("ONE + ONE = TWO", "", 16),
        ("abc + def = ghj", "--digits 1..9", 336),
        ("SEND + MORE = MONEY", "--leading-zeros", 25),
        ("MONEY - MORE = send", "", 1),
        ("-SEND = MORE - MONEY", "", 1),
        (
            "два + ДВА = пятв",
            "",
            (100..1000).filter(|&n| is_solution("двадвапятв", &format!("{n}{n}{}", 2 * n))).count(),
        ),
        ("TWO * TWO = THREE", "", 1),
        ("TWO * SIX = TWELVE", "", 3),
        ("A + B = 10; A - B = 4", "", 1),
        ("(A + B) ^ 2 = AB + 0; ", "", 1),
        ("AB / A = 12", "", 4),
        ("A + A = B", "--base 4", 1),
        ("ABCDEFGHIJK = ABCDEFGHIJK", "", 0),
        (&long, "", doubles),
    ] {
        assert_eq!(
            word_sum(puzzle, &format!("{flags} --count")).out.trim(),
            count.to_string(),
            "{puzzle}"
        );
    }
}

fn is_solution(letters: &str, digits: &str) -> bool {
    let pairs: Vec<_> = letters.chars().zip(digits.chars()).collect();
    letters.chars().count() == digits.len()
        && pairs.iter().all(|a| pairs.iter().all(|b| (a.0 == b.0) == (a.1 == b.1)))
}

#[test]
fn the_sum_is_printed_with_its_digits() {
    assert_eq!(word_sum("SEND+MORE=MONEY", "").out, "9567 + 1085 = 10652\n");
    assert_eq!(word_sum("X + 1 = 10", "--base 16").out, "F + 1 = 10\n");
    assert_eq!(word_sum("AB + 1 = 3", "--leading-zeros").out, "02 + 1 = 3\n");
}

#[test]
fn the_printed_model_has_the_same_solutions() {
    let model = word_sum("TWO + TWO = FOUR", "--base 12 --model").out;
    let direct = word_sum("TWO + TWO = FOUR", "--base 12 --all");
    assert!(direct.out.lines().count() > 7);
    assert_eq!(solve(&model, "--all").out, direct.out);
}

#[test]
fn a_malformed_puzzle_is_explained() {
    for (puzzle, flags, cause) in [
        ("SEND + MORE", "", "has no `=`"),
        ("SEND MORE = MONEY", "", "expected an operator"),
        ("SEND + = MONEY", "", "expected a word"),
        ("(A + B = C", "", "never closed"),
        ("A & B = C", "", "unexpected character `&`"),
        ("", "", "expected a word"),
        ("A + 9 = B", "--base 8", "base 8 has no digit 9"),
        ("A = B", "--digits 0..10", "only 0..9"),
    ] {
        let ran = word_sum(puzzle, flags);
        assert!(ran.status == 2 && ran.err.contains(cause), "{puzzle}: {ran:?}");
    }
}

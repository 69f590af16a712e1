//! Random tables of decimals with blanks in them. Brute force, in hundredths, gives the solutions,
//! or shows that one of them would need a blank.

use fastrand::Rng;

use super::samples::{assignments, seeds};
use super::{compare, load_with};
use crate::{Query, Solver};

const SIDE: usize = 3;

/// In hundredths.
type Table = [[Option<i64>; SIDE]; SIDE];
type Rule = (&'static str, fn(&Table, &[i64]) -> bool);
/// How a total is written, and the cells that it adds up.
type Total = (&'static str, fn(&[i64]) -> Vec<[usize; 2]>);

fn own_cells(x: &[i64]) -> Vec<[usize; 2]> {
    (0..SIDE).map(|row| [row, x[row] as usize - 1]).collect()
}

const RULES: [Rule; 5] = [
    ("true", |_, _| true),
    ("all_different(x)", |_, x| x[0] != x[1] && x[1] != x[2] && x[0] != x[2]),
    ("circuit(x)", |_, x| x == [2, 3, 1] || x == [3, 1, 2]),
    ("for i in 1..3 { not is_blank(t[i, x[i]]) }", |t, x| {
        own_cells(x).iter().all(|&[row, column]| t[row][column].is_some())
    }),
    ("t[x[1], x[2]] != 0 and x[2] != x[3]", |t, x| {
        t[x[0] as usize - 1][x[1] as usize - 1].unwrap_or(0) != 0 && x[1] != x[2]
    }),
];

const TOTALS: [Total; 5] = [
    ("sum(if x[i] = j then t[i, j] + 0 else 0 for i in 1..3, j in 1..3)", own_cells),
    ("sum(t[i, x[i]] for i in 1..3)", own_cells),
    ("sum(t[i, j] * (x[i] = j) for i in 1..3, j in 1..3)", own_cells),
    ("t[x[1], x[2]] + t[x[2], x[3]]", |x| {
        x.windows(2).map(|two| [two[0] as usize - 1, two[1] as usize - 1]).collect()
    }),
    ("(if x[1] = 1 then 0 else t[1, x[1]])", |x| own_cells(x)[..usize::from(x[0] != 1)].into()),
];

fn decimal(hundredths: i64) -> String {
    let sign = if hundredths < 0 { "-" } else { "" };
    format!("{sign}{}.{:02}", hundredths.abs() / 100, hundredths.abs() % 100)
}

fn table(random: &mut Rng) -> Table {
    let blanks = random.u8(..3);
    [0, 1, 2].map(|row| {
        [0, 1, 2].map(|column| {
            let is_blank = blanks > 0 && row == column || blanks > 1 && random.u8(..5) == 0;
            if is_blank { None } else { Some(random.i64(-8..=12) * [25, 10, 7][random.usize(..3)]) }
        })
    })
}

fn written(table: Table) -> String {
    let row = |row: [Option<i64>; SIDE]| row.map(|it| it.map_or("?".into(), decimal)).join(" ");
    table.map(row).join("\n")
}

#[test]
fn prices_are_exact_and_no_blank_is_added_up() {
    let (mut refused, mut ruled_out) = (0, 0);
    for seed in seeds(0..400) {
        let mut random = Rng::with_seed(seed);
        let table = table(&mut random);
        let (rule, holds) = RULES[random.usize(..RULES.len())];
        let (total, cells) = TOTALS[random.usize(..TOTALS.len())];
        let limit = random.i64(-2..=3);
        let tests: [(String, &dyn Fn(i64) -> bool); 6] = [
            (format!("{total} <= {}", decimal(35 * limit)), &|sum| sum <= 35 * limit),
            (format!("floor({total}) <= {limit}"), &|sum| sum < 100 * (limit + 1)),
            (format!("ceil({total}) >= {limit}"), &|sum| sum > 100 * (limit - 1)),
            (format!("round({total}) != {limit}"), &|sum| (sum + 50 * sum.signum()) / 100 != limit),
            (format!("round({total}, 1) > 0.{}", limit + 2), &|sum| sum >= 10 * (limit + 3) - 5),
            (format!("minimize {total}"), &|_| true),
        ];
        let (test, passes) = &tests[random.usize(..tests.len())];
        let file = written(table);
        let text = format!("param t[3, 3]\nvar x[3] in 1..3\n{test}\n{rule}");
        let context = format!("{text}\n{file}");
        let loaded = load_with(&text, file, seed);

        let mut allowed = assignments(&vec![vec![1, 2, 3]; SIDE]);
        allowed.retain(|x| holds(&table, x));
        let sum =
            |x: &Vec<i64>| cells(x).iter().map(|&[row, at]| table[row][at]).sum::<Option<i64>>();
        if allowed.iter().any(|x| sum(x).is_none()) {
            let error = loaded.err().unwrap_or_else(|| panic!("a blank is used in\n{context}"));
            assert!(error.to_string().contains("has a blank here"), "{error}\n{context}");
            refused += 1;
            continue;
        }
        let program = loaded.unwrap_or_else(|error| panic!("{error}\n{context}"));
        ruled_out += usize::from(table[0][0].is_none());
        allowed.retain(|x| sum(x).is_some_and(passes));
        if let (true, Some(least)) = (test.starts_with("min"), allowed.iter().flat_map(sum).min()) {
            allowed.retain(|x| sum(x) == Some(least));
            let mut run = Solver::new(program.model()).start(Query::ONE).unwrap();
            while run.step(u64::MAX).unwrap() != crate::Event::Over {}
            let expected = decimal(least).trim_end_matches('0').trim_end_matches('.').to_string();
            assert_eq!(run.summary().objective_text(), Some(expected), "{context}");
        }
        allowed.sort();
        compare(program.model(), &program.vars("x").unwrap(), &allowed, seed, &context);
    }
    assert!(refused > 40 && ruled_out > 40, "{refused} refused, and {ruled_out} ruled out");
}

#[test]
fn a_blank_under_a_condition_is_refused_only_if_a_solution_could_meet_it() {
    let (mut refused, mut ruled_out) = (0, 0);
    for seed in seeds(0..200) {
        let mut random = Rng::with_seed(seed);
        let table = table(&mut random);
        let (rule, holds) = RULES[random.usize(..RULES.len())];
        let limit = random.i64(50..400);
        let tests: [(&str, &dyn Fn(i64) -> bool); 2] = [
            ("2 * t[i, j]", &|price| 2 * price <= limit),
            ("t[i, j]^2", &|price| price * price <= 100 * limit),
        ];
        let (term, passes) = tests[random.usize(..tests.len())];
        let test = format!("{term} <= {}", decimal(limit));
        let guarded = [format!("x[i] = j -> {test}"), format!("if x[i] = j {{ {test} }}")];
        let guarded = &guarded[random.usize(..guarded.len())];
        let text = format!(
            "param t[3, 3]\nvar x[3] in 1..3\nfor i in 1..3, j in 1..3 {{ {guarded} }}\n{rule}"
        );
        let context = format!("{text}\n{}", written(table));
        let loaded = load_with(&text, written(table), seed);

        let prices = |x: &[i64]| own_cells(x).into_iter().map(|[row, at]| table[row][at]);
        let mut allowed = assignments(&vec![vec![1, 2, 3]; SIDE]);
        allowed.retain(|x| holds(&table, x) && prices(x).flatten().all(passes));
        if allowed.iter().any(|x| prices(x).any(|price| price.is_none())) {
            let error = loaded.err().unwrap_or_else(|| panic!("a blank is used in\n{context}"));
            assert!(error.to_string().contains("has a blank here"), "{error}\n{context}");
            refused += 1;
            continue;
        }
        let program = loaded.unwrap_or_else(|error| panic!("{error}\n{context}"));
        ruled_out += usize::from(table[0][0].is_none() && !allowed.is_empty());
        allowed.sort();
        compare(program.model(), &program.vars("x").unwrap(), &allowed, seed, &context);
    }
    assert!(refused > 15 && ruled_out > 15, "{refused} refused, and {ruled_out} ruled out");
}

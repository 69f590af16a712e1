//! Random files over every built-in, against the definitions in the FlatZinc specification.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::samples::assignments;

/// The arguments, each as a list of values.
type Meaning = fn(&[Vec<i64>]) -> bool;

fn dot(a: &[Vec<i64>]) -> i64 {
    a[0].iter().zip(&a[1]).map(|(factor, value)| factor * value).sum()
}

fn element(a: &[Vec<i64>]) -> bool {
    a[0][0] >= 1 && a[1].get(a[0][0] as usize - 1) == Some(&a[2][0])
}

fn power(a: &[Vec<i64>]) -> bool {
    let size = a[0][0].pow(a[1][0].unsigned_abs() as u32);
    (if a[1][0] < 0 { 1i64.checked_div(size) } else { Some(size) }) == Some(a[2][0])
}

/// Each argument is `i`nt, `b`ool, `c`onstant, `s`et or constant `t`ruth, and an array if in upper
/// case. A `?` means that there are `_reif` and `_imp` forms, and a `!` that a result may follow.
const BUILT_INS: [(&str, &str, Meaning); 35] = [
    ("int_eq", "ii?", |a| a[0] == a[1]),
    ("int_ne", "ii?", |a| a[0] != a[1]),
    ("int_le", "ii?", |a| a[0] <= a[1]),
    ("int_lt", "ii?", |a| a[0] < a[1]),
    ("int_lin_eq", "CIc?", |a| dot(a) == a[2][0]),
    ("int_lin_ne", "CIc?", |a| dot(a) != a[2][0]),
    ("int_lin_le", "CIc?", |a| dot(a) <= a[2][0]),
    ("bool_lin_eq", "CBi", |a| dot(a) == a[2][0]),
    ("bool_lin_le", "CBc", |a| dot(a) <= a[2][0]),
    ("set_in", "is?", |a| a[1].contains(&a[0][0])),
    ("int_abs", "ii", |a| a[0][0].abs() == a[1][0]),
    ("int_plus", "iii", |a| a[0][0] + a[1][0] == a[2][0]),
    ("int_times", "iii", |a| a[0][0] * a[1][0] == a[2][0]),
    ("int_div", "iii", |a| a[0][0].checked_div(a[1][0]) == Some(a[2][0])),
    ("int_mod", "iii", |a| a[0][0].checked_rem(a[1][0]) == Some(a[2][0])),
    ("int_pow", "iii", power),
    ("int_max", "iii", |a| a[0][0].max(a[1][0]) == a[2][0]),
    ("int_min", "iii", |a| a[0][0].min(a[1][0]) == a[2][0]),
    ("array_int_maximum", "iI", |a| a[1].iter().max() == Some(&a[0][0])),
    ("array_int_minimum", "iI", |a| a[1].iter().min() == Some(&a[0][0])),
    ("array_int_element", "iCi", element),
    ("array_var_int_element", "iIi", element),
    ("array_bool_element", "iTb", element),
    ("array_var_bool_element", "iBb", element),
    ("bool2int", "bi", |a| a[0] == a[1]),
    ("bool_eq", "bb?", |a| a[0] == a[1]),
    ("bool_le", "bb?", |a| a[0] <= a[1]),
    ("bool_lt", "bb?", |a| a[0] < a[1]),
    ("bool_not", "bb", |a| a[0] != a[1]),
    ("bool_xor", "bb!", |a| a[0] != a[1]),
    ("bool_and", "bb!", |a| a[0][0] & a[1][0] == 1),
    ("bool_or", "bb!", |a| a[0][0] | a[1][0] == 1),
    ("bool_clause", "BB?", |a| a[0].contains(&1) || a[1].contains(&0)),
    ("array_bool_xor", "B", |a| a[0].iter().sum::<i64>() % 2 == 1),
    ("array_bool_and", "Bb", |a| a[0].contains(&0) == (a[1][0] == 0)),
];
const OR: (&str, &str, Meaning) = ("array_bool_or", "Bb", |a| a[0].contains(&1) == (a[1][0] == 1));

/// The first three are integers, and the rest Booleans.
const NAMES: [&str; 7] = ["x", "y", "z", "p", "q", "r", "s"];

#[derive(Clone, Copy)]
enum Item {
    Var(usize),
    Constant(i64),
}

fn argument(kind: char, length: usize, random: &mut Rng) -> (String, Vec<Item>) {
    let mut item = || match (kind.to_ascii_lowercase(), random.u8(..5)) {
        ('i', 2..) => Item::Var(random.usize(..3)),
        ('b', 1..) => Item::Var(random.usize(3..7)),
        ('b' | 't', _) => Item::Constant(random.i64(0..=1)),
        ('c', 2..) => Item::Constant([1, -1][random.usize(..2)]),
        _ => Item::Constant(random.i64(-3..=3)),
    };
    let is_list = kind.is_uppercase() || kind == 's';
    let items: Vec<Item> = (0..if is_list { length } else { 1 }).map(|_| item()).collect();
    let show = |item: &Item| match *item {
        Item::Var(at) => NAMES[at].to_string(),
        Item::Constant(value) if "bBT".contains(kind) => (value == 1).to_string(),
        Item::Constant(value) => value.to_string(),
    };
    let text = items.iter().map(show).collect::<Vec<_>>().join(",");
    let brackets =
        if kind == 's' { ["{", "}"] } else { [["", ""], ["[", "]"]][usize::from(is_list)] };
    (brackets.join(&text), items)
}

fn constraint(random: &mut Rng) -> (String, impl Fn(&[i64]) -> bool + use<>) {
    // Comparisons joined by clauses are what the reader rewrites most.
    let (name, kinds, meaning) = match random.u8(..10) {
        0..3 => BUILT_INS[random.usize(..7)],
        3 => OR,
        4 => ("bool_clause", "BB", BUILT_INS[32].2),
        _ => BUILT_INS[random.usize(..BUILT_INS.len())],
    };
    let suffix = match (kinds.chars().last(), random.u8(..6)) {
        (Some('?'), 0) => Some("_imp"),
        (Some('?'), 2..) => Some("_reif"),
        (Some('!'), 1..) => Some(""),
        _ => None,
    };
    let length = [0, 1, 1, 2, 2, 2, 3, 6][random.usize(..8)];
    let kinds = kinds.trim_end_matches(['?', '!']).chars().chain(suffix.map(|_| 'b'));
    let (texts, arguments): (Vec<_>, Vec<_>) =
        kinds.map(|kind| argument(kind, length, random)).unzip();
    let holds = move |values: &[i64]| {
        let value = |item: &Item| match *item {
            Item::Var(at) => values[at],
            Item::Constant(value) => value,
        };
        let given: Vec<Vec<i64>> =
            arguments.iter().map(|items| items.iter().map(value).collect()).collect();
        match suffix {
            None => meaning(&given),
            Some("_imp") => meaning(&given) || given[given.len() - 1] == [0],
            Some(_) => meaning(&given) == (given[given.len() - 1] == [1]),
        }
    };
    (format!("constraint {name}{}({});\n", suffix.unwrap_or(""), texts.join(", ")), holds)
}

#[test]
fn solution_sets_and_optima_agree_with_the_specification() {
    let (seeds, mut satisfiable) = (crate::samples::seeds(0..700), 0);
    for seed in seeds.clone() {
        let mut random = Rng::with_seed(seed);
        let shown: Vec<usize> =
            (0..7).filter(|&at| random.u8(..8) < [6, 1][usize::from(at > 2)]).collect();
        let (mut text, mut later, mut domains) = (String::new(), String::new(), Vec::new());
        for (at, name) in NAMES.iter().enumerate() {
            let low = if at > 2 { 0 } else { random.i64(-3..=1) };
            let high = if at > 2 { 1 } else { low + random.i64(1..=5) };
            let kind = match (at, random.u8(..6)) {
                (3.., _) => "bool".into(),
                (_, 0) => {
                    later += &format!(
                        "constraint int_le({low}, {name}); constraint int_le({name}, {high});\n"
                    );
                    "int".into()
                }
                _ => format!("{low}..{high}"),
            };
            let output = if shown.contains(&at) { " :: output_var" } else { "" };
            text += &format!("var {kind}: {name}{output};\n");
            domains.push((low..=high).collect());
        }
        let mut solutions = assignments(&domains);
        for _ in 0..random.usize(1..=6) {
            let (line, holds) = constraint(&mut random);
            // Most constraints that would leave no solution are passed over.
            if solutions.iter().any(|values| holds(values)) || random.u8(..4) == 0 {
                solutions.retain(|values| holds(values));
                text += &line;
            }
        }
        satisfiable += u64::from(!solutions.is_empty());
        let goal = shown.first().filter(|_| seed % 3 == 0);
        let best = goal.and_then(|&at| solutions.iter().map(|values| values[at]).max());
        solutions.retain(|values| goal.map(|&at| values[at]) == best);
        text += &(later
            + &goal
                .map_or("solve satisfy;".into(), |&at| format!("solve maximize {};", NAMES[at])));
        let line = |values: &Vec<i64>| {
            let value = |at: usize| {
                if at > 2 { (values[at] == 1).to_string() } else { values[at].to_string() }
            };
            shown.iter().map(|&at| format!("{}={}", NAMES[at], value(at))).collect::<String>()
        };
        let expected: BTreeSet<String> = solutions.iter().map(line).collect();
        let out =
            super::brief(&text, ["-a --learning on", "-a -f --learning off"][seed as usize % 2]);
        let mut found: Vec<&str> = out.split('|').collect();
        let context = format!("seed {seed}: {out}\n{text}");
        assert_eq!(
            found.pop(),
            Some(if expected.is_empty() { "UNSATISFIABLE" } else { "END" }),
            "{context}"
        );
        if best.is_some() {
            assert!(expected.contains(found[found.len() - 1]), "{context}");
        } else {
            found.sort();
            assert_eq!(found, Vec::from_iter(&expected), "{context}");
        }
    }
    assert!(satisfiable > (seeds.end - seeds.start) / 2);
}

/// `x` and `y` are hidden and have no bounds. The brute force tries only small values for them, so
/// a search that claims to be complete must find at least what it finds.
#[test]
fn derived_bounds_lose_no_solution() {
    let (seeds, mut complete) = (crate::samples::seeds(0..400), 0);
    let mut domains = vec![Vec::from_iter(-7..=7); 2];
    domains.extend([vec![-1, 0, 1, 2]].into_iter().chain(vec![vec![0, 1]; 4]));
    let everything = assignments(&domains);
    for seed in seeds.clone() {
        let mut random = Rng::with_seed(seed);
        let mut text = String::from(
            "var int: x; var int: y; var -1..2: z :: output_var; var bool: p :: output_var;
             var bool: q; var bool: r; var bool: s;\n",
        );
        let mut solutions: Vec<&Vec<i64>> = everything.iter().collect();
        for _ in 0..random.usize(2..=7) {
            let (line, holds) = constraint(&mut random);
            if solutions.iter().any(|values| holds(values)) {
                solutions.retain(|values| holds(values));
                text += &line;
            }
        }
        // Within invented bounds a search can be endless, and then it claims nothing.
        let out = super::brief(&(text.clone() + "solve satisfy;"), "-a -t 100");
        if out.ends_with("END") || out == "UNSATISFIABLE" {
            complete += 1;
            for values in solutions {
                let line = format!("z={}p={}|", values[2], values[3] == 1);
                assert!(out.contains(&line), "seed {seed}: {values:?} is not in {out}\n{text}");
            }
        }
    }
    assert!(complete >= (seeds.end - seeds.start) / 10);
}

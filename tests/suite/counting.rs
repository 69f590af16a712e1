//! Counts with symmetry, parts, threads and shards, against a plain backtracker.

use std::process::Command;

use fastrand::Rng;

use crate::command::{Ran, run, solve};

/// A constraint on the variables at some places of a ring.
#[derive(Clone)]
enum Rule {
    Different(Vec<usize>),
    Sum(Vec<(i64, usize)>, &'static str, i64),
    Apart(usize, usize, i64),
}

impl Rule {
    fn random(random: &mut Rng, count: usize, top: i64) -> Rule {
        let mut places: Vec<usize> = (0..count).collect();
        random.shuffle(&mut places);
        places.truncate(random.usize(2..=3));
        match random.u8(..5) {
            0 | 1 => Rule::Different(places),
            2 => Rule::Apart(places[0], places[1], random.i64(1..=2)),
            _ => {
                let terms: Vec<_> = places.iter().map(|&at| (random.i64(1..=2), at)).collect();
                let middle = terms.iter().map(|term| term.0).sum::<i64>() * (top + 1) / 2;
                Rule::Sum(terms, ["!=", "<=", "!="][random.usize(..3)], middle + random.i64(0..=2))
            }
        }
    }

    fn moved(&self, to: impl Fn(usize) -> usize) -> Rule {
        match self {
            Rule::Different(places) => Rule::Different(places.iter().map(|&at| to(at)).collect()),
            Rule::Sum(terms, test, total) => {
                Rule::Sum(terms.iter().map(|&(a, at)| (a, to(at))).collect(), test, *total)
            }
            &Rule::Apart(a, b, gap) => Rule::Apart(to(a), to(b), gap),
        }
    }

    fn text(&self) -> String {
        let x = |at: &usize| format!("x[{}]", at + 1);
        match self {
            Rule::Different(places) => {
                format!("all_different({})\n", places.iter().map(x).collect::<Vec<_>>().join(", "))
            }
            Rule::Sum(terms, test, total) => {
                let terms: Vec<_> =
                    terms.iter().map(|(a, at)| format!("{a} * {}", x(at))).collect();
                format!("{} {test} {total}\n", terms.join(" + "))
            }
            Rule::Apart(a, b, gap) => format!("abs({} - {}) != {gap}\n", x(a), x(b)),
        }
    }

    /// `None` while a variable has no value.
    fn holds(&self, x: &[i64]) -> Option<bool> {
        Some(match self {
            Rule::Different(places) => {
                let seen = places.iter().try_fold(0u32, |seen, &at| Some(seen | 1 << x.get(at)?));
                seen?.count_ones() as usize == places.len()
            }
            Rule::Sum(terms, test, total) => {
                let sum: i64 =
                    terms.iter().map(|&(a, at)| Some(a * x.get(at)?)).sum::<Option<_>>()?;
                if *test == "!=" { sum != *total } else { sum <= *total }
            }
            &Rule::Apart(a, b, gap) => (x.get(a)? - x.get(b)?).abs() != gap,
        })
    }
}

fn backtrack(rules: &[Rule], count: usize, top: i64, x: &mut Vec<i64>) -> u64 {
    if rules.iter().any(|rule| rule.holds(x) == Some(false)) {
        return 0;
    } else if x.len() == count {
        return 1;
    }
    let try_value = |value| {
        x.push(value);
        let found = backtrack(rules, count, top, x);
        x.pop();
        found
    };
    (1..=top).map(try_value).sum()
}

/// A model that turning the ring, and perhaps mirroring it, leaves unchanged, and its count. Every
/// third has one more constraint, which spoils that.
fn sample(seed: u64) -> (String, u64) {
    let mut random = Rng::with_seed(seed);
    let (count, top) =
        if seed.is_multiple_of(8) { (8, 6) } else { (random.usize(3..=6), random.i64(2..=5)) };
    let mut rules = Vec::new();
    for _ in 0..random.usize(1..=2) {
        let rule = Rule::random(&mut random, count, top);
        let mirrored = random.bool().then(|| rule.moved(|at| count - 1 - at));
        for rule in [rule].into_iter().chain(mirrored) {
            rules.extend((0..count).map(|turn| rule.moved(|at| (at + turn) % count)));
        }
    }
    rules.extend(seed.is_multiple_of(3).then(|| Rule::random(&mut random, count, top)));
    let text: String = rules.iter().map(Rule::text).collect();
    (format!("var x[{count}] in 1..{top}\n{text}"), backtrack(&rules, count, top, &mut Vec::new()))
}

fn merge(outputs: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let save = |(at, text): (usize, &&str)| {
        let path = folder.path().join(format!("part{}.json", at + 1));
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_string()
    };
    let paths: Vec<String> = outputs.iter().enumerate().map(save).collect();
    run(&["merge"].into_iter().chain(paths.iter().map(|path| &**path)).collect::<Vec<_>>())
}

fn shards(model: &str, flags: &str, total: u64) -> Vec<String> {
    (1..=total).map(|k| solve(model, &format!("{flags} --json --shard {k}/{total}")).out).collect()
}

#[test]
fn every_way_of_counting_agrees_with_backtracking() {
    let mut symmetric = 0;
    for seed in 0..64 {
        let (model, count) = sample(seed);
        let expected = format!("{count}\n");
        for flags in ["-j 1 --no-symmetry", "-j 3 --no-symmetry", "-j 1", "-j 4 --stats"] {
            let ran = solve(&model, &format!("--count {flags}"));
            assert_eq!(ran.out, expected, "{flags}\n{model}");
            symmetric +=
                usize::from(ran.err.contains("order: ") && !ran.err.contains("order: 1\n"));
        }
        let outputs = shards(&model, "--count", 1 + seed % 5);
        assert_eq!(merge(&outputs.iter().map(|text| &**text).collect::<Vec<_>>()).out, expected);

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &model).unwrap();
        let mut portable = Command::new(env!("CARGO_BIN_EXE_cpsolve"));
        portable.arg(file.path()).arg("--count").env("CPSOLVE_VECTORS", "portable");
        assert_eq!(portable.output().unwrap().stdout, expected.as_bytes(), "{model}");
    }
    assert!(symmetric > 30, "only {symmetric} samples are symmetric");
}

#[test]
fn solutions_that_are_their_own_image_are_counted_once() {
    let ran = run(&["examples/queens.cp", "-Dn=12", "--count", "--stats"]);
    assert!(ran.out == "14200\n" && ran.err.contains("symmetry group order: 8\n"), "{ran:?}");
}

#[test]
fn parts_and_free_variables_multiply_past_64_bits() {
    let model =
        "var x[30, 3] in 1..3\nvar free[20] in 0..9\nfor r in 1..30 { all_different(x[r]) }";
    assert_eq!(solve(model, "--count").out, format!("{}{}\n", 6u128.pow(30), "0".repeat(20)));
}

#[test]
fn output_does_not_depend_on_threads() {
    for arguments in [
        &["examples/queens.cp", "-Dn=11", "--all"][..],
        &["examples/queens.cp", "-Dn=11", "--count", "--show", "3"],
        &["examples/golomb.cp", "-Dn=9"],
        &["examples/magic_square.cp", "-Dn=9"],
    ] {
        let [one, three] = ["-j1", "-j3"].map(|threads| run(&[arguments, &[threads]].concat()));
        assert!(one.status == 0 && one.out == three.out, "{arguments:?}");
    }
}

#[test]
fn the_shards_of_a_listing_hold_each_solution_once() {
    let model = "var x[5] in 1..5\nall_different(x)\nx[1] < x[5]";
    let outputs = shards(model, "--all", 3);
    let solutions = |text: &str| -> Vec<String> {
        text.lines().filter(|line| line.starts_with("{\"solution\"")).map(String::from).collect()
    };
    let [mut parts, mut whole] =
        [solutions(&outputs.concat()), solutions(&solve(model, "--all --json").out)];
    parts.sort();
    whole.sort();
    assert_eq!((parts.len(), parts), (60, whole));
    assert_eq!(merge(&[&outputs.concat()]).out, "60\n");
}

#[test]
fn merge_names_the_shard_that_it_refuses() {
    let model = "param n = 5\nvar x[n] in 1..n\nall_different(x)";
    let [a, b, c] = &shards(model, "--count", 3)[..] else { unreachable!() };
    assert_eq!(merge(&[c, a, b]).out, "120\n");
    let other_data = &shards(model, "--count -Dn=4", 3)[1];
    let other_model = &shards(&format!("{model}\nx[1] != 2"), "--count", 3)[1];
    let other_split = &shards(model, "--count", 4)[1];
    let other_version = b.replace(env!("CARGO_PKG_VERSION"), "9.9.9");
    let stopped = b.replace("\"complete\": true", "\"complete\": false");
    for (second, words) in [
        (&**a, "part2.json (shard 1/3) is repeated"),
        (other_data, "part2.json (shard 2/3) is from another model, other data"),
        (other_model, "part2.json (shard 2/3) is from another model"),
        (other_split, "part2.json (shard 2/4) is from another split"),
        (&other_version, "part2.json (shard 2/3) is from version 9.9.9"),
        (&stopped, "part2.json:1: shard 2/3 was cut short"),
        (&b[..40], "part2.json:1: this line was cut short"),
        ("", "part2.json was cut short"),
        ("40\n", "part2.json:1: this is not the summary of a shard"),
    ] {
        let ran = merge(&[a, second, c]);
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(words), "{ran:?}");
    }
    assert!(merge(&[a, c]).err.contains("shard 2/3 is missing"));
}

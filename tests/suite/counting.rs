//! Counts with symmetry, parts, threads and shards, against a plain backtracker.

use std::process::Command;

use crate::command::{Ran, run, solve};
use crate::samples::rings::Ring;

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
        let mut random = fastrand::Rng::with_seed(seed);
        let (size, top) =
            if seed % 8 == 0 { (8, 6) } else { (random.usize(3..=6), random.i64(2..=5)) };
        let Ring { text: model, solutions, .. } = Ring::symmetric(&mut random, size, top);
        let count = solutions.len();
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
    let of_other_version = |shard: &str| shard.replace(env!("CARGO_PKG_VERSION"), "9.9.9");
    assert_eq!(merge(&[a, &of_other_version(b), c]).out, "120\n");
    let other_version = of_other_version(other_model);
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

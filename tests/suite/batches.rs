//! `--each`.

use serde_json::{Value, json};

use crate::command::{Ran, solve};

const MODEL: &str = "param c[2, 3]\nvar x[2, 3] in 1..3\ngiven(x, c)\n\
    for r in 1..2 { all_different(x[r, ..]) }\nfor k in 1..3 { x[1, k] != x[2, k] }";

fn each(model: &str, puzzles: impl AsRef<[u8]>, flags: &str) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, puzzles).unwrap();
    solve(model, &format!("--each c=@{} {flags}", file.path().display()))
}

/// The line of each puzzle, and its number of solutions or its status.
fn counts(ran: &Ran) -> Value {
    let lines = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|it| json!([it["line"], it.get("solutions").unwrap_or(&it["status"])])).collect()
}

#[test]
fn puzzles_are_lines_or_grids() {
    for (text, lines) in [
        ("12.2..\n1.....\n11....\n", [1, 2, 3]),
        ("12.2..\r\r1.....\r11....\r", [1, 3, 4]),
        ("1 2 .\n2 . .\n\n\n1 . .\n. . .\n\n1 1 .\n. . .", [1, 5, 8]),
        ("Grid 01\n120\n200\nGrid 02\n100\n000\nGrid 03\n110\n000\n", [2, 5, 8]),
        ("\u{feff}# three\r\n1,2,\r\n2,,\r\n\r\n1,,\r\n,,\r\n\r\n1,1,\r\n,,\r\n", [2, 5, 8]),
    ] {
        // The second model cannot be compiled once for all the puzzles.
        for model in [MODEL, &MODEL.replace("c[2, 3]", "c[2, 3]\nc[1, 1] + 1 > 0")] {
            let ran = each(model, text, "--count --json");
            assert_eq!(
                counts(&ran),
                json!([[lines[0], 1], [lines[1], 4], [lines[2], 0]]),
                "{text}"
            );
        }
    }
}

#[test]
fn a_puzzle_is_found_among_the_other_fields_of_its_line() {
    for (text, lines) in [
        ("puzzle,solution\n120200,123231\n100000,123231\n", [2, 3]),
        ("id;solution;puzzle\n7;123231;\"12.2..\"\n8;123231;\"1.....\"\n", [2, 3]),
        ("Weekly,\n,\npuzzle,solution\n120200,123231\n,\n100000,123231\n,\n,\n", [4, 6]),
        ("a1b2 12.2.. 1.2\nc3d4 1..... 11.9\n", [1, 2]),
        (":0100:12.2..::easy\n:0101:1.....::hard\n", [1, 2]),
        ("12.2.. a very easy one\n1..... from the Sunday paper\n", [1, 2]),
        ("1 2 . 2 . . easy\nhard: 1 . . . . .\n", [1, 2]),
        ("[Puzzle]\n12.\n2..\n[State]\n123\n231\n[Puzzle]\n1..\n...\n", [2, 8]),
    ] {
        let ran = each(MODEL, text, "--count --json");
        assert_eq!(counts(&ran), json!([[lines[0], 1], [lines[1], 4]]), "{text}{ran:?}");
    }
    for text in ["12.2..,1.....\n", "12.2. short by one\n", "1 2 . is the first row\n"] {
        assert_eq!(counts(&each(MODEL, text, "--count --json")), json!([[1, "error"]]), "{text}");
    }
}

#[test]
fn large_grids_may_be_in_letters() {
    let value = |at: usize| (at / 16 * 4 + at / 64 + at) % 16;
    let expected = Vec::from_iter((0..256).map(|at| if at % 7 == 0 { 0 } else { value(at) + 1 }));
    for (symbols, blank) in [
        ("0123456789ABCDEF", '.'),
        ("0123456789abcdef", '-'),
        ("123456789ABCDEFG", '0'),
        ("123456789ABCDEFG", '.'),
        ("ABCDEFGHIJKLMNOP", '.'),
    ] {
        let symbol = |&n: &usize| n.checked_sub(1).map_or(blank, |n| symbols.as_bytes()[n].into());
        let cells = Vec::from_iter(expected.iter().map(|n| symbol(n).to_string()));
        let rows = |gap| Vec::from_iter(cells.chunks(16).map(|row| row.join(gap))).join("\n");
        for text in [cells.concat(), format!("7,{},hard", cells.concat()), rows(""), rows(" ")] {
            for shape in ["c[16, 16]", "c[n, n]"] {
                let model = format!(
                    "param {shape}; var x[16, 16] in 0..16\nfor r in 1..16, k in 1..16 {{ x[r, k] = c[r, k] }}"
                );
                let ran = each(&model, format!("One\n{text}\n\nTwo\n{text}\n"), "--json");
                let grid =
                    json!(Vec::from_iter(expected.chunks(16))).to_string().replace(',', ", ");
                assert_eq!(ran.out.matches(&grid).count(), 2, "{shape}\n{text}\n{ran:?}");
            }
        }
    }
}

#[test]
fn many_puzzles_given_as_one_suggest_each() {
    for text in ["12.2..\n1.....\n", "puzzle,solution\n120200,123231\n100000,123231\n"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let ran = solve(MODEL, file.path().to_str().unwrap());
        assert!(ran.status == 2 && ran.err.contains("--each c=@"), "{ran:?}");
    }
}

#[test]
fn a_bad_puzzle_is_reported_and_the_rest_run() {
    let ran = each(MODEL, "12.2..\n1x....\n12.2.\n1.....\n", "--count --json");
    assert_eq!(counts(&ran), json!([[1, 1], [2, "error"], [3, "error"], [4, 4]]));
    assert!(ran.status == 2 && ran.err.contains(":2:2") && ran.err.contains(":3:1"), "{ran:?}");
}

#[test]
fn the_status_is_the_gravest() {
    let texts = ["12.2..\n", "12.2..\n1.....\n", "1.....\n11....\n", "11....\n1\n", ""];
    assert_eq!(texts.map(|text| each(MODEL, text, "--unique").status), [0, 4, 1, 2, 2]);
}

#[test]
fn results_are_in_order_and_as_in_single_runs() {
    let mut random = fastrand::Rng::with_seed(0);
    let puzzles: Vec<String> = (0..60)
        .map(|_| (0..6).map(|_| char::from(b"000000123"[random.usize(..9)])).collect())
        .collect();
    for flags in ["", "--unique", "--all"] {
        let alone = |(at, puzzle): (usize, &String)| {
            let digits: Vec<u32> = puzzle.chars().flat_map(|c| c.to_digit(10)).collect();
            let clues = format!("[{:?},{:?}]", &digits[..3], &digits[3..]).replace(' ', "");
            format!(
                "# puzzle {0}, line {0}\n{1}",
                at + 1,
                solve(MODEL, &format!("{flags} -Dc={clues}")).out
            )
        };
        let expected = puzzles.iter().enumerate().map(alone).collect::<Vec<_>>().join("\n");
        for threads in [1, 3] {
            assert_eq!(
                each(MODEL, puzzles.join("\n"), &format!("{flags} -j{threads}")).out,
                expected
            );
        }
    }
}

#[test]
fn a_batch_may_be_in_any_usual_encoding() {
    let text = "Rätsel\r\n12.2..\r\n1.....\r\n";
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
    for bytes in [latin, wide(&format!("\u{feff}{text}"))] {
        assert_eq!(counts(&each(MODEL, bytes, "--count --json")), json!([[2, 1], [3, 4]]));
    }
    assert!(each(MODEL, [0; 99], "").err.contains("not a text file"));
}

#[test]
fn a_clue_that_its_parameter_does_not_allow_is_an_error() {
    let model = MODEL.replace("param c[2, 3]", "param c[2, 3] in 1..2");
    let ran = each(&model, "12.2..\n13.3..\n", "--json --count");
    assert_eq!(counts(&ran), json!([[1, 1], [2, "error"]]));
}

//! Grid and JSON files, as people save them.

use crate::command::{solve, solve_with};

/// The parameter as it was read, or the first line of the error.
fn read(declaration: &str, file: impl AsRef<[u8]>) -> String {
    let ran = solve_with(&format!("enum E = a, b\nparam {declaration}\nshow \"{{p}}\""), "", file);
    if ran.status == 0 {
        ran.out.trim().replace('\n', " / ")
    } else {
        ran.err.lines().next().unwrap().into()
    }
}

#[test]
fn every_usual_way_of_saving_a_grid_gives_the_same_grid() {
    for file in [
        "1 0\n0 4\n",
        "1,\n,4",
        "1;\r\n;4\r\n",
        "1\t\n\t4\n",
        "1\t.\t\n.\t4\t\n",
        "1, 0,\n0, 4,\n",
        "\"1\",\"\"\n\"\",\"4\"\n",
        "1.0 ?\n* 4.0",
        "+---+---+\n| 1 |   |\n+---+---+\n|   | 4 |\n+---+---+\n",
        "1 -\n_ 4",
        "\u{feff}1\u{a0}0\r0 4",
        "My puzzle 7\n\n# note\n1 0  # row one\n\n0 4\n\n",
        "Title;\n;\n1;\n;4\n;\n;\n",
        "1 0 0 4",
        "A,B\n1,0\n0,4",
        "\"c1\";\"c2\"\n1;0\n0;4",
        "“1”,“0”\n“0”,“4”",
        "1 —\n– \u{200b}4",
        "{“p”:\u{a0}[[1, 0], [−0, 4]]}",
        "1..4",
        "[Puzzle]\n1.\n.4\n[State]\n12\n34\n",
        "#A someone\n######\n1.\n.4",
        "sep=;\n1;0\n0;4",
        "1.\n.4",
        "10\n04",
        "[[1, null], [0, 4.0]]",
        "{\"p\": [[1, 0], [0, 4]]}",
    ] {
        for shape in ["p[2, 2]", "p[n, n]"] {
            assert_eq!(
                read(&format!("{shape} blank 0"), file),
                "1 0 / 0 4",
                "{file:?} for {shape}"
            );
        }
    }
    let utf16: Vec<u8> = "\u{feff}1 0\n0 4".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(read("p[n, n]", utf16), "1 0 / 0 4");
    for file in
        [&b"R\xe4tsel\n1 0\n0 4"[..], b"1\xa00\n0 4", b"1 \x96\n\xb7 4", b"Preis \x80\n1 0\n0 4"]
    {
        assert_eq!(read("p[n, n] blank 0", file), "1 0 / 0 4", "{file:?}");
    }
}

#[test]
fn the_shape_settles_the_reading() {
    for (declaration, file, expected) in [
        ("p[2, 2] blank -1", "0 .\n-3 4", "0 -1 / -3  4"),
        ("p[3, 3]", "1 2 3\n- - -\n4 5 6", "1 2 3 / . . . / 4 5 6"),
        ("p[2, 3]", "1 2 3\n- - -\n4 5 6", "1 2 3 / 4 5 6"),
        ("p[n]", "10\n20\n30\n", "10 20 30"),
        ("p[3]", "10\n\n30\n", "10 . 30"),
        ("p[n]", "10 20\n30\n", "10 20 30"),
        ("p[3, 3]", "---\n-1-\n2--", ". . . / . 1 . / 2 . ."),
        ("p[2, 3]", "1.3\n---\n45.", "1 . 3 / 4 5 ."),
        ("p", "1 2\n---\n3 4", "1 2 / 3 4"),
        ("p[2, 4]", "12|34\n--+--\n1.|.2", "1 2 3 4 / 1 . . 2"),
        ("p[n]", "–12\n—34", "-12 -34"),
        ("p[3, 3]", ",1,2\n1,5,6\n2,7,8", ". 1 2 / 1 5 6 / 2 7 8"),
        ("p[n]", "Day 3, 2024\n# 1 2\n1,200,3\n4,500", "1 200 3 4 500"),
        ("p[3]", "123", "1 2 3"),
        ("p[4]", "1 2\n3 4", "1 2 3 4"),
        ("p[1, 2]", "1\u{a0}200", "1 200"),
        ("p[r, c]", "My puzzle 7\n1 2 3\n4 5 6", "1 2 3 / 4 5 6"),
        ("p[r, c]", "Grid 01\n1.3..6\n...4..", "1 . 3 . . 6 / . . . 4 . ."),
        ("p[r, c]", "Stock,,\n,,\na,b,c\n1,2,3", "1 2 3"),
        ("p[n]", "Weights\np\n10\n20", "10 20"),
        ("p[n]", "The p list\n10 20 30", "10 20 30"),
        ("p[r, c]", "1 2 3", "1 2 3"),
        ("p[2, 6]", "12. ..6\n.2. 456", "1 2 . . . 6 / . 2 . 4 5 6"),
        ("p[2, 1, 2]", "1 2\n\n3 4", "1 2 / 3 4"),
        ("p[r, c]", "2 3\n1 2 3\n4 5 6", "1 2 3 / 4 5 6"),
        ("p[r, c]", "3 2\n1.3\n.5.", "1 . 3 / . 5 ."),
        ("p[n, n]", "2\n1 2\n3 4", "1 2 / 3 4"),
        ("p[n, n]", "2 2\n1 2\n3 4", "1 2 / 3 4"),
        ("p[m, 3]", "4 2\n1 2 9\n2 4 8", "1 2 9 / 2 4 8"),
        ("p[n]", "3\n10 20 30", "10 20 30"),
        ("p[3]", "3\n10\n20\n30", "10 20 30"),
        ("p[n]", "size\n2\n10\n20", "2 10 20"),
        ("p[m, 2]", "from to\n2 3\n1 2\n1 3", "2 3 / 1 2 / 1 3"),
        ("p", "1 2\n3\n", "1 2 / 3"),
        ("p[2]", "[\"b\", \"a\"]", "b a"),
        (
            "p[E]",
            "{\"p\": {\"b\": 2, \"a\": 123456789012345678901234567890}}",
            "123456789012345678901234567890 2",
        ),
    ] {
        assert_eq!(read(declaration, file), expected, "{file:?} for {declaration}");
    }
}

#[test]
fn what_stays_unclear_is_an_error() {
    for (declaration, file, cause) in [
        ("p[r, c]", "1;2\n;\n3;4", "a row of blanks, or something to skip"),
        ("p[r, c]", "1\t2\n\t\n3\t4", "a row of blanks, or something to skip"),
        ("p", "1 2\n\n3", "a row of blanks, or something to skip"),
        ("p[3, 2]", ";\n1;2\n3;4\n;", "a row of blanks, or something to skip"),
        ("p[r, c]", "12\n34", "one number, or one cell for each digit"),
        ("p[r, c]", "1\t2\t\n3\t4\t", "spare separator"),
        ("p[n, n]", "8 O\n0 0", "`O` is neither"),
        ("p[r, c]", "---\n.1.\n2..", "a row of blanks, or something to skip"),
        ("p[r, c]", "1.#\n2.#", "looks like a cell"),
        ("p[r, c]", "#.#\n.1.", "looks like a cell"),
        ("p[r, c]", "1 2 NA\n3 4 5", "`NA` is neither"),
        ("p[r, c]", ",A,B\n1,5,6\n2,7,8", "row labels"),
        ("p[n, n]", ",0,1\n0,5,6\n1,7,8", "row labels"),
        ("p[r, c]", "O O\n1 2", "`O` is neither"),
        ("p[r, c]", "1 2\n— —\n3 4", "a row of blanks, or something to skip"),
        ("p[2]", "{“p”: [1, 2], “p”: [3, 4]}", "given twice"),
        ("p[n]", "5\n#N/A\n7", "looks like a cell"),
        ("p[2, 2]", "1,2\n3,#DIV/0!", "looks like a cell"),
        ("p[r, c]", "# . 1\n. . 2", "looks like a cell"),
        ("p[r, c]", ". . #\n1 . #", "looks like a cell"),
        ("p[n]", "weight\n1,200\n500", "thousands separators"),
        ("p[n]", "1\u{202f}200\n3\u{a0}400", "thousands separators"),
        ("p[r, c]", "1 200;5\n3 400;6", "thousands separators"),
        ("p[n]", "10kg\n20", "`10kg` is neither"),
        ("p[n]", "sizes: 3 4 5\n6 7", "`sizes:` is neither"),
        ("p[n, 2]", "NA,3\n4,5", "`NA` is neither"),
        ("p[r, c]", "1,2,\n3,4,", "spare separator"),
        ("p[n]", "1,2,3,", "spare separator"),
        ("p[n]", "1 40\n2 20", "a row of a table"),
        ("p[n]", "9 2\n3 4", "a row of a table"),
        ("p[n]", "day,need\n1,40\n2", "a row of a table"),
        ("p[r, c]", "5 1\u{a0}200\n6 1\u{a0}300", "thousands separators"),
        ("p[r, c]", "1 200,5\n3 400,6", "decimals, or cells"),
        ("p[r, c]", "xx..\n.2..", "`x` is neither"),
        ("p[r, c]", "xxxx\n.2..", "`x` is neither"),
        ("p[n, n]", ".xx.\nxx..\n.xx.\n.1.2", "`x` is neither"),
        ("p[r, c]", "about 12 40\n10 20", "`about` is neither"),
        ("p[r, c]", "late 40\n10 20", "`late` is neither"),
        ("p[r, c]", "x,y\nsoon,later\n10,20", "`soon` is neither"),
        ("p[n]", "weight\nnot known\n10\n20", "`not` is neither"),
        ("p[n]", "TBD\n10\n20", "`TBD` is neither"),
        ("p[r, c]", "1,2\n4,###", "looks like a cell"),
        ("p[n]", "10\n###\n20", "looks like a cell"),
        ("p[n]", "1\0 \0.\0", "not a text file"),
        ("p[r, c]", "1.5\n2.3", "one number, or one cell for each digit"),
        ("p[n]", "1.000 2", "a thousands separator"),
        ("p[n]", "1,5 2,5", "decimals, or cells"),
        ("p[n, n]", "1 2\n3 4\nSecond\n5 6\n7 8", "`Second` is neither"),
        ("p[n, n]", "1 2\n3", "this row has 1 cell"),
        ("p[n, n]", "10 11\n12 13\n14 15\n16 17", "found 4 rows of 2 cells"),
        ("p[n, n]", "", "holds no grid"),
        ("p[n, n]", "\u{1}\u{2}", "not a text file"),
        ("p[2]", "[1, 2e9999]", "past the limit"),
        ("p[m, 2]", "4 3\n1 2\n2 3\n2 4", "a count of the rows"),
        ("p[m, 2]", "3 50\n10 60\n20 100\n30 120", "a count of the rows"),
        ("p[n]", "3\n10\n20\n30", "a count of the rows"),
        ("p[r, c]", "3 3\n1 2 3\n4 5 6", "this row has 2 cells"),
        ("p[2]", "[1, 2", "not valid JSON"),
        ("p[2]", "[1, 2, 3]", "has 3 items, and 2 were expected"),
        ("p[2]", "{\"p\": [1, 2], \"p\": [3, 4]}", "given twice"),
        ("p[2]", "{\"q\": [1, 2]}", "no parameter `q`"),
    ] {
        let error = read(declaration, file);
        assert!(
            error.starts_with("error") && error.contains(cause),
            "{file:?} for {declaration}: {error}"
        );
    }
}

#[test]
fn a_model_pasted_from_a_web_page_means_the_same() {
    let clean = "var x in -3..3\nx - 1 < 0 -> x = -2\nx < 0 <-> true\nshow \"x is {x - 1}\"";
    let expected = solve(clean, "--all").out;
    assert_eq!(expected, "x is -3\n");
    for dash in ["–", "—", "‑", "−"] {
        let pasted = clean.replace('-', dash).replacen('"', "“", 1).replace('"', "”");
        assert_eq!(solve(&pasted.replace(" in", "\u{200b}\u{a0}in"), "--all").out, expected);
    }
    assert_eq!(solve("show \"“a” – b\"", "").out, "“a” – b\n");
    assert!(solve("var x in {1–9}", "").err.contains("a minus or a range"));
    assert!(solve("show “a", "").err.contains("this `“` is never closed"));
}

#[test]
fn the_encoding_is_told_from_the_whole_file() {
    let padding = "# padding\n".repeat(120_000);
    for name in ["Zoë".as_bytes(), b"Zo\xeb"] {
        let file = [b"Ann\n", padding.as_bytes(), name].concat();
        assert_eq!(solve_with("param p[n] in text; show \"{p}\"", "", file).out, "Ann Zoë\n");
    }
}

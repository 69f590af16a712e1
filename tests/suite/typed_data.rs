//! Parameters that say what their cells may be, and enums that take their values from the data.

use crate::command::{assert_refused, solve, solve_with, solve_with_flags};

/// The output, or the error's message and its line and column.
fn read(model: &str, file: &str) -> String {
    let ran = solve_with(model, "", file);
    let mut lines = ran.err.lines();
    match ran.status {
        0 => Vec::from_iter(ran.out.split_whitespace()).join(" "),
        _ => format!(
            "{} at {}",
            lines.next().unwrap(),
            lines.next().unwrap().split_once(':').unwrap().1
        ),
    }
}

fn cells(declaration: &str, file: &str) -> String {
    read(
        &format!(
            "param {declaration}\nshow [[if it = \"\" then \"_\" else it for it in row] for row in p], len(p)"
        ),
        file,
    )
}

#[test]
fn every_usual_way_of_saving_symbols_gives_the_same_grid() {
    for file in [
        "w - 1\n- - -\n# - b\n",
        "W . 1\n. . .\n# . B",
        "w.1\n...\n#.b",
        "w-1\n---\n#-b",
        "w,,1\r\n,.,\r\n#,,b\r\n",
        "\"w\";\"\";\"1\"\n.;;\n\"#\";;\"b\"",
        "w\t-\t1\n-\t-\t-\n#\t-\tb",
        "Puzzle of the day\n\n# by nobody at all\nw . 1\n. . .\n# . b\n\n",
        "+---+---+---+\n| w | . | 1 |\n| . | . | . |\n| # | . | b |\n+---+---+---+",
        "[[\"w\", null, 1], [null, \"-\", \"\"], [\"#\", null, \"B\"]]",
        "{\"p\": [\"w.1\", \"...\", \"#.b\"]}",
    ] {
        for shape in ["p[3, 3]", "p[n, n]", "p[rows, cols]"] {
            let found = cells(&format!("{shape} in {{\"w\", \"b\", \"#\", 0..4}}"), file);
            assert_eq!(found, "w _ 1 _ _ _ # _ b len(p) = 3", "{file:?} for {shape}");
        }
    }
    assert_eq!(cells("p[h, w] in \"○●\"", "○.\n.●"), "○ _ _ ● len(p) = 2");
}

#[test]
fn every_cell_is_kept() {
    for (declaration, file, expected) in [
        ("p[h, w] in text", "2e 007\n- x", "2e 007 _ x len(p) = 2"),
        ("p[h, w] in text", "abc\n#de", "a b c # d e len(p) = 2"),
        ("p[h, w] in text", "Ann,#1\n#2,Bob", "Ann #1 #2 Bob len(p) = 2"),
        ("p[h, w] in text", "# a small map\n# ab\nc d", "# ab c d len(p) = 2"),
        ("p[h, w] in \"+-\"", "+-+\n+..\n---", "+ - + + _ _ - - - len(p) = 3"),
        ("p[h, w] in {0..4, \"x\"}", "...\n.4.", "_ _ _ _ 4 _ len(p) = 2"),
        ("p[h, w] in bool", "1 0\n. 1", "true false . true len(p) = 2"),
        ("p[h, w] in text", "AAB\nCAB", "A A B C A B len(p) = 2"),
        ("p[h, w] in text", "New York,x\n\"a,b\",y", "New York x a,b y len(p) = 2"),
        ("p[n] in text", "# some words\ncat\n\ntrue\n", "c a t t r u e len(p) = 2"),
        ("p[n] in text", "p\nab\nc", "a b c len(p) = 2"),
        ("p[n] in text", "ab c", "a b c len(p) = 2"),
        ("p[n] in text", "id,p\n1,ab\n2,c", "a b c len(p) = 2"),
    ] {
        assert_eq!(cells(declaration, file), expected, "{file:?}");
    }
}

#[test]
fn a_row_of_dashes_is_a_row_where_dashes_are_the_blanks() {
    for (file, expected) in [
        ("- -\n1 -\n- -", ". . 1 . . . len(p) = 3"),
        ("- -\n- -", ". . . . len(p) = 2"),
        (
            "1 .\n- -\n. 2",
            "error: this line is ambiguous: it could be a row of blanks, or something to skip at 2:1",
        ),
        (
            "1 - -\n- -\n- - 2",
            "error: this line is ambiguous: it could be a row of blanks, or something to skip at 2:1",
        ),
    ] {
        assert_eq!(cells("p[h, w]", file), expected, "{file:?}");
    }
}

#[test]
fn what_is_not_allowed_is_an_error_at_its_place() {
    for (declaration, file, expected) in [
        ("p[h, w] in {\"w\", \"b\"}", "Masyu\nw - -\n- - q", "`p[2, 3]` may not be `q` at 3:5"),
        ("p[h, w] in {\"○\", \"●\"}", "○.●\n.●x", "`p[2, 3]` may not be `x` at 2:3"),
        ("p[h, w] in {\"w\"}", "w -\n0 -", "`p[2, 1]` may not be `0` at 2:1"),
        ("p[h, w] in {\"2e\", \"x\"}", "2e -\n-  3e", "`p[2, 2]` may not be `3e` at 2:4"),
        ("p[n, n] in 1..n", "1 .\n. 3", "`p[2, 2]` may not be `3` at 2:3"),
        ("p[n] in 1..9", "name,p,q\na,4,1\nb,,1\n", "`p[2]` may not be blank at 3:3"),
        ("p[n] in 1..9", "name,p\na,4\nb,0\n", "`p[2]` may not be `0` at 3:3"),
        ("p[h, w] in \"#AC\"", "....\n#DOG", "`p[2, 2]` may not be `D` at 2:2"),
        ("p[h, w] in \"x\"", "BB..\n.x..", "`p[1, 1]` may not be `B` at 1:1"),
        ("p[n] in {\"red\", \"blue\"}", "green\nred", "`p[1]` may not be `green` at 1:1"),
        (
            "p[h, w] in {\"red\", \"blue\"}",
            "rde blue\nred blue",
            "`p[1, 1]` may not be `rde` at 1:1",
        ),
        ("p[h, w] in {0..15, \"x\"}", "10 12\nx1 13", "`p[2, 1]` may not be `x1` at 2:1"),
        (
            "p[h, w] in \"-|\"",
            "--\n||",
            "in a grid file \"|\" sets cells apart, and cannot be one at 1:1",
        ),
        ("p[n] in bool", "1 0 2", "`p[3]` may not be `2` at 1:5"),
        (
            "p[h, w] in text",
            "A map of rooms\na b\nc d",
            "this row has 4 cells, and 2 were expected at 1:1",
        ),
    ] {
        assert_eq!(cells(declaration, file), format!("error: {expected}"), "{file:?}");
    }
    assert!(solve("param n in 1..9 = 3", "-Dn=12").err.starts_with("error: `n` may not be `12`"));
    let typed = "enum Pet = cat, dog; param p[n] in Pet; show p[1] = dog";
    assert_eq!(read(typed, "Dog cat"), "p[1] = dog = true");
    assert_eq!(read(typed, "dog 1"), "error: `p[2]` may not be `1` at 1:5");
}

#[test]
fn enums_take_their_values_from_the_data() {
    let staff = "enum Person; enum Team; param hours[Person]; param team[Person] in Team
        show Person, Team, hours[\"Bob\"], team[\"Cy\"] = \"sales\"";
    for file in [
        "name,hours,team\nAnn Lee,3,sales\nBob,4,IT\nCy,5,Sales\n",
        "Staff\n\nId;Team;Hours (h);Person\n1;sales;3;Ann Lee\n2;IT;4;Bob\n3;sales;5;Cy\n",
        r#"{"hours": {"Ann Lee": 3, "Bob": 4, "Cy": 5}, "team": {"Cy": "sales", "Bob": "IT", "Ann Lee": "sales"}}"#,
        r#"{"Person": ["Ann Lee", "Bob", "Cy"], "hours": [3, 4, 5], "team": ["sales", "IT", "sales"]}"#,
    ] {
        let expected = "Person = {Ann Lee, Bob, Cy} Team = {sales, IT} hours[\"Bob\"] = 4 team[\"Cy\"] = \"sales\" = true";
        assert_eq!(read(staff, file), expected, "{file:?}");
    }
    assert_eq!(
        read(staff, "name,hours,team\nBob,3,a\nBob,4,b\n"),
        "error: `Bob` has two rows at 3:1"
    );
    for enums in ["enum Who; enum Day; enum Shift", "enum Shift; enum Day; enum Who"] {
        let model = format!("{enums}; param s[Who, Day] in Shift; show Who, Day, Shift");
        let found = read(&model, "Name,Mon,Tue\nAnn,early,late\nBob,off,Early\n");
        assert_eq!(found, "Who = {Ann, Bob} Day = {Mon, Tue} Shift = {early, late, off}");
    }
    assert_eq!(read("enum Who; var x in Who; x > \"Ann\"", "Ann\nBob Lee\n"), "x = Bob Lee");
    assert!(
        solve("enum Who; var x in Who", "")
            .err
            .contains("does not say what the values of `Who` are")
    );
}

#[test]
fn a_slip_does_not_become_a_value_of_an_enum() {
    let teams = "enum Who; enum Team; param team[Who] in Team; show \"{len(Team)}\"";
    let table = |names: [&str; 2]| format!("who,team\nAnn,{}\nBo,{}", names[0], names[1]);
    for names in [["sales", "Sales."], ["Café", "cafe"], ["garden", "gardn"], ["north", "notrh"]] {
        assert_refused(&solve_with(teams, "", table(names)), 3, "is nearly");
    }
    for names in [
        ["Shift #1", "Shift #2"],
        ["2024 #1", "2024 #2"],
        ["Team A", "Team B"],
        ["C", "C++"],
        ["A", "A-"],
        ["Maria", "Mario"],
        ["Level II", "Level III"],
        ["Room 1.5", "Room 15"],
    ] {
        assert_eq!(solve_with(teams, "", table(names)).out, "2\n", "{names:?}");
    }
    let second = tempfile::NamedTempFile::new().unwrap();
    let with_second = |text: &str| {
        std::fs::write(&second, text).unwrap();
        let model = "enum Job; param likes[n] in Job; param hates[m] in Job; show \"{Job}\"";
        let flags = format!("-D hates=@{}", second.path().display());
        solve_with_flags(model, "", "garden\ncook", &flags)
    };
    assert_refused(&with_second("wash\ngardn"), 2, "`gardn` is nearly `garden`");
    assert_refused(&with_second("cok\nwash"), 1, "`cok` is nearly `cook`");
    assert_refused(&with_second("cooks\nwash"), 1, "`cooks` is nearly `cook`");
    assert_eq!(with_second("Garden\nwash").out, "{garden, cook, wash}\n");
}

#[test]
fn a_header_does_not_become_values_of_an_enum() {
    let model = "enum Town; param road[n, 2] in Town; show \"{Town}\"";
    assert_refused(&solve_with(model, "", "from,to\nA,B\nB,C"), 1, "could be a header");
    for file in ["# from,to\nA,B\nB,C", "A,B\nB,C"] {
        assert_eq!(solve_with(model, "", file).out, "{A, B, C}\n");
    }
}

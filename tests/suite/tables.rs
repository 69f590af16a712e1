//! Files that name what they set: tables with a header, JSON objects and `.dzn` files.

use crate::command::{assert_refused, solve_with as read};

const LISTS: &str = "param weight[n]; param unit_value[n]; show \"{weight} / {unit_value}\"";
const FIELDS: &str =
    "enum F = weight, unit_value; param p[n, F]; show \"{p[.., weight]} / {p[.., unit_value]}\"";
const PEOPLE: &str = "enum P = ann, bob; enum T = red, blue; param hours[P]; param team[P]\nshow \"{hours} / {team}\"";

#[test]
fn a_header_says_which_column_is_which() {
    for text in [
        "weight,unit_value\n12,40\n10,20",
        "Unit Value;WEIGHT\r\n40;12\r\n20;10\r\n",
        "My items,,,\n,,,\nid,name,Weight (kg),\"Unit\nvalue\"\n7,\"Nut, \"\"big\"\"\",12,40\n,,,\n8,Bolt #2,10,20\n",
        "#,weight,rating,unit-value,\n1,12,4.5,40,\n# sold out\n2,10,n/a,20.0,\n",
        "name\tweight\tunit_value\nSmith, J; Jr\t12\t40\n\n\t10\t20 # cheap",
        "| unit_value | weight |\n|---|---|\n| 40 | 12 |\n| 20 | 10 |",
        "id,weight,unit_value\n#1,12,40\n#2,10,20",
        "name,weight,unit_value,note\nAnn,12,40,# 1\n#2 Bo,10,20,\"a, 1 # b\"",
        r#"[{"Weight": 12, "unit value": 40, "tags": [1.5]}, {"unit value": 20, "weight": "10"}]"#,
        r#"{"title": null, "items": [{"weight": 12, "unit_value": 40}, {"weight": 10, "unit_value": 20}]}"#,
        "Items by weight\nname weight unit_value\nnut  12     40\nbolt 10     20",
    ] {
        for model in [LISTS, FIELDS] {
            let ran = read(model, ".csv", text);
            assert_eq!((&*ran.out, &*ran.err), ("12 10 / 40 20\n", ""), "{text:?} for {model}");
        }
    }
}

#[test]
fn tables_fill_other_shapes() {
    for (model, text, expected) in [
        (PEOPLE, "name,hours,team\nBob,20,blue\nAnn,35,Red", "35 20 / red blue"),
        ("enum P = ann, bob; param p[P]; show \"{p}\"", "Bob,Ann\n2,1", "1 2"),
        ("enum P = ann, bob; param p[P]; show \"{p}\"", "who,age\nbob,2\nann,1", "1 2"),
        ("enum P = a, b; param p[P, P]; show \"{p[a]}\"", ",b,a\nb,0,7\na,5,0", "0 5"),
        ("param p[n, n]; show \"{p[1]}\"", ",Rome,Oslo\nRome,0,7\nOslo,5,0", "0 7"),
        ("param p[n, 2]; show \"{p[2]}\"", "item,x,y\nnut,1,2\nbolt,3,4", "3 4"),
        ("param w[n]; param most; show \"{w} / {most}\"", "w,most\n1,9\n2,", "1 2 / 9"),
        ("param a = 7; param p[r, c]; show \"{a} / {p[1]}\"", "A,B\n1,2", "7 / 1 2"),
    ] {
        let ran = read(model, ".csv", text);
        assert_eq!((ran.out.trim(), &*ran.err), (expected, ""), "{text:?} for {model}");
    }
}

#[test]
fn a_doubtful_table_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("weight,unit_value\n12,40\n1,200,20", 3, "this row has 3 fields"),
        ("weight,unit_value\n12,40\n10", 3, "this row has 1 field"),
        ("weight,unit_value\n\"1,200\",40", 2, "thousands"),
        ("weight;unit_value\n1 200;40", 2, "thousands"),
        ("weight,unit_value\ntbd,40\n10,20", 2, "`tbd` is neither"),
        ("weight,unit_value\n###,40\n10,20", 2, "a comment, or a row"),
        ("name,weight,unit_value\nnut,12,40\nTotal,12,40", 3, "the total of the others"),
        ("name,weight,unit_value\nnut,12,40\nSource: the shop,,", 3, "a note"),
        ("id,weight,unit_value\n#1,12,40\n2,10,20", 2, "a comment, or a row"),
        ("name,weight,unit_value\na,1,2\nb,3,4\n,4,6", 4, "the total of the others"),
        ("name,weight,unit_value\na,1,2\nb,3,4\nc,1,1\nSumme,5,7", 5, "the total of the others"),
        ("name,weight,unit_value\na,1,3,50\nb,4,4,20", 2, "this row has 4 fields"),
        ("unit_value,wieght\n40,12", 1, "did you mean `wieght`"),
        ("weight,Weight,unit_value,WEIGHT,weight\n1,2,3,4,5", 1, "two columns"),
    ] {
        [LISTS, FIELDS]
            .iter()
            .for_each(|model| assert_refused(&read(model, "", text), line, cause));
    }
    assert_refused(&read(PEOPLE, "", "who,hours,team\nann,1,red\nbbo,2,red"), 3, "`bob`?");
    assert_refused(&read(PEOPLE, "", "who,hours,team\nann,1,red\nann,2,red"), 3, "two rows");
    assert_refused(&read("param p[n, n]", "", ",Rome,Oslo\nOslo,5,0\nRome,0,7"), 2, "`Oslo`");
}

#[test]
fn records_are_a_table() {
    let (ann, bob) = (
        r#"{"name": "Ann", "hours": 35, "team": "red"}"#,
        r#"{"name": "Bob", "hours": 20, "team": "blue"}"#,
    );
    let open = "enum P; enum T; param hours[P]; param team[P] in T; show \"{P} {T} {hours}\"";
    for text in [format!("[{bob}, {ann}]"), format!("{{\"P\": [{bob}, {ann}]}}")] {
        assert_eq!(read(PEOPLE, ".json", &text).out, "35 20 / red blue\n");
        assert_eq!(read(open, ".json", &text).out, "{Bob, Ann} {blue, red} 20 35\n");
    }
    let lacking = "[{\"weight\": 1},\n{\"colour\": 2}]";
    assert_refused(&read("param weight[n]; show sum(weight)", ".json", lacking), 2, "a blank");
    let twice = r#"{"jobs": [{"cost": 1}], "machines": [{"cost": 2}]}"#;
    assert_refused(&read("param cost[n]", ".json", twice), 1, "two lists of records");
}

#[test]
fn one_number_is_set_by_its_key_or_its_column() {
    for declaration in ["param most = 99", "param most"] {
        for (suffix, text) in [
            (".csv", "Weight,Unit value,Most\n1,2,13\n3,4,13"),
            (".csv", "Weight,Unit value,MOST (kg)\n1,2,\n3,4,13"),
            (".json", r#"{"Weight": [1, 3], "unit value": [2, 4], "MOST": 13, "seed": 0.5}"#),
        ] {
            let lists = format!("param weight[n]; {declaration}; var x in 0..most; maximize x");
            assert!(read(&lists, suffix, text).out.contains("x = 13"), "{text} for {lists}");
        }
    }
    let fields = format!("param most = 99; {FIELDS}, most");
    let ran = read(&fields, "", "weight,unit_value,most\n1,2,13\n3,4,");
    assert_eq!(ran.out, "1 3 / 2 4\nmost = 13\n");
    // With no shape and no default, a column of equal numbers is still a list.
    assert_eq!(read("param w; show sum(w)", "", "id,w\n1,5\n2,5").out, "sum(w) = 10\n");
}

#[test]
fn no_value_is_supplied_for_the_user() {
    let sack = "param weight[n] = [1, 2]; param worth[n] = [3, 4]; param capacity = 150";
    for (model, suffix, text, line, cause) in [
        (sack, ".json", r#"{"capacity": null}"#, 1, "has no value here"),
        (sack, "", "Weight,Worth,Capacity\n1,2,\n3,4,", 2, "has no value here"),
        (sack, ".json", r#"{"weight": [5, 6]}"#, 1, "sets `weight`, and not `worth`"),
        (sack, "", "Weight,Profit\n5,1\n6,2", 1, "sets `weight`, and not `worth`"),
        (sack, "", "Weight,Worth,Cap.\n1,2,9\n3,4,", 1, "may be meant for"),
        (sack, "", "Capacity: 13\nWeight,Worth\n1,2\n3,4", 1, "may be meant for"),
        (sack, "", "Item,Weight,Worth\nnut,1,2\nMax capacity,13,", 3, "may be meant for"),
        (
            sack,
            ".json",
            r#"{"weight": [1], "worth": [2], "bag": {"capacity": 9}}"#,
            1,
            "may be meant",
        ),
        (sack, ".dzn", "weight = [1];\nworth = [2];\ncapacty = 9;", 3, "may be meant for"),
        (sack, "", "Capacity: 7kg\nWeight,Worth\n1,2\n3,4", 1, "may be meant for"),
        (sack, "", "Weight,Worth,,\n1,2,Capacity,$4\n3,4,,", 2, "may be meant for"),
        (sack, "", "Weight,Worth,Capacity\n1,2,4\n3,4,5", 3, "its column has several"),
        (
            "param max_hours = 40; param h[n]",
            ".json",
            r#"{"Maximum hours": 30, "h": [1]}"#,
            1,
            "may be meant",
        ),
        (
            "enum F = weight, value; param p[n, F]",
            "",
            "Value (€) Weight (kg)\n1 2\n3 4",
            1,
            "names the columns",
        ),
        (
            "enum Day = mon, tue; param need[Day]",
            "",
            "Tuesday,Monday\n1,2",
            1,
            "no column is named `mon`",
        ),
        ("enum P = ann, bob; param c[P]", "", "c,name\n1,Robert\n2,Anna", 2, "not an index"),
        (
            "enum P = ann, bob; param c[P]",
            ".json",
            r#"{"name": ["bob", "ann"], "c": [1, 2]}"#,
            1,
            "does not agree",
        ),
        (sack, ".dzn", "% nothing", 1, "sets nothing"),
        (sack, "", "Weight,Worth", 1, "no rows of data"),
        (sack, "", "Weight,Worth\n-,-\n1,2", 2, "units"),
        (sack, ".dzn", "limit = 9;", 1, "no parameter `limit`"),
        (sack, ".json", r#"{"Capacity": 1, "CAPACITY": 2}"#, 1, "two keys"),
        (FIELDS, "", "mass,price\n12,40\n10,20", 1, "no column is named `weight`"),
        (FIELDS, "", "price mass\n40 12\n20 10", 1, "no column is named `weight`"),
        (FIELDS, "", "weight,price\n12,40\n10,20", 1, "no column is named `unit_value`"),
        (PEOPLE, "", "who,hours,team\nRobert,1,red\nAnnie,2,red", 2, "not an index"),
        ("param p[r, c]", "", "x,done,y\n1,yes,2\n3,no,4", 2, "`yes` is neither"),
        ("param p[n]", ".dzn", "p = array1d(0..1, [5, 6]);", 1, "start at 0"),
        ("param p[n]", ".dzn", "p = array1d(I, [5, 6]); I = 0..1;", 1, "start at 0"),
        ("param p[n]", ".dzn", "p = [0: 5, 1: 6];", 1, "`0` is not an index"),
    ] {
        assert_refused(&read(model, suffix, text), line, cause);
    }
}

#[test]
fn dzn_files_hold_the_literals_of_minizinc() {
    for (declaration, text, expected) in [
        ("p", "p = -3", "-3"),
        ("p", "% a note\n/* and\nanother */ p = true;", "true"),
        ("p", "p = {5, 1, 3,};", "{1, 3, 5}"),
        ("p", "p = 1..2 union {9};", "{1..2, 9}"),
        ("p", "p = 0<..<4 ∪ 7..<8;", "{1..3, 7}"),
        ("p[n]", "n = 2; p = [{}, {a, b}];", "{} {a, b}"),
        ("p[n]", "p = [1, <>, 3,];", "1 . 3"),
        ("p[n]", "p = [0x1F, 0o17, 1e3] ++ [k]; k = 2;", "31 15 1000 2"),
        ("p[E]", "E = {a} ++ {'b'}; p = array1d(E, [b, a]);", "b a"),
        ("p[E]", "'p' = [b: 2, 'a': 1];", "1 2"),
        ("p[n]", "p = [2: 20, 1: 10];", "10 20"),
        ("p[0..2]", "p = [0: 7, 8, 9];", "7 8 9"),
        ("p[n] in text", r#"p = ["a\"b\\", "\x41\102;", 'c d'];"#, r#"a"b\ AB; c d"#),
        ("p[r, c]", "p = [| 1, 2, 3, | 4, 5, 6 |];", "1 2 3\n4 5 6"),
        ("p[E, E]", "p = [| b: a: | b: 4, 3 | a: 2, 1 |];", "1 2\n3 4"),
        ("p[n, E]", "p = [(1, a): 1, (1, b): 2, (2, b): 4, (2, a): 3];", "1 2\n3 4"),
        ("p[n, E]", "p = [(b: 2, a: 1), (a: 3, b: 4)];", "1 2\n3 4"),
        ("p[r, c]", "r = 2; p = array2d(1..r, COLUMNS, [1, 2, 3, 4, 5, 6]);", "1 2 3\n4 5 6"),
        ("p[E, c]", "p = array2d(ROWS, COLUMNS, [1, 2, 3, 4, 5, 6]);", "1 2 3\n4 5 6"),
        ("p[n, n]", "p = array2d(NODES, NODES, [1, 2, 3, 4]);", "1 2\n3 4"),
        ("p[0..1, 1, 2]", "p = array3d(0..1, 1..1, 1..2, [1, 2, 3, 4]);", "1 2\n3 4"),
        ("p[2, 1, 2]", "p = [| |1, 2|, |3, 4| |];", "1 2\n3 4"),
        ("p", "q = [i * 2 | i in 1..3 where i = 2]; s = \"\\(q);\"; p = 1;", "1"),
    ] {
        let shown = if declaration.contains(", E]") || declaration.contains("[E,") {
            "[concat([row]) for row in p]"
        } else {
            "p"
        };
        let ran = read(
            &format!("enum E = a, b; param {declaration}; show \"{{{shown}}}\""),
            ".dzn",
            text,
        );
        assert_eq!((ran.out.trim(), &*ran.err), (expected, ""), "{text}");
    }
    for (text, line, cause) in [
        ("p = [1, 2];\nn = 3;", 2, "where `n` is 2"),
        ("p = [1, 2];\nE = {b, a};", 2, "where `E` is a, b"),
        ("p = [1];\np = [2];", 2, "given twice"),
        ("p = array1d(1..3, [1, 2]);", 1, "do not fill"),
        ("p = array2d(A, B, [1, 2, 3, 4]);", 1, "do not fill"),
        ("p = [i | i in 1..3];", 1, "not `.dzn` data"),
        ("q = 1\np = [1];", 2, "not `.dzn` data"),
        ("p = [1, 2", 1, "not `.dzn` data"),
        (&format!("p = {};", "[".repeat(100_000)), 1, "limit"),
    ] {
        assert_refused(&read("enum E = a, b; param p[n]", ".dzn", text), line, cause);
    }
}

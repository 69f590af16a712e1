//! Files that name what they set: tables with a header, JSON objects and `.dzn` files.

use crate::command::{Ran, solve};

const LISTS: &str = "param weight[n]; param unit_value[n]; show \"{weight} / {unit_value}\"";
const FIELDS: &str =
    "enum F = weight, unit_value; param p[n, F]; show \"{p[.., weight]} / {p[.., unit_value]}\"";
const PEOPLE: &str = "enum P = ann, bob; enum T = red, blue; param hours[P]; param team[P]\nshow \"{hours} / {team}\"";

fn read(model: &str, suffix: &str, text: &str) -> Ran {
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, text).unwrap();
    solve(model, file.path().to_str().unwrap())
}

fn assert_refused(ran: &Ran, line: usize, cause: &str) {
    let is_named = ran.err.contains(&format!(":{line}:")) && ran.err.contains(cause);
    assert!(ran.status == 2 && is_named, "{cause}: {ran:?}");
}

#[test]
fn a_header_says_which_column_is_which() {
    for text in [
        "weight,unit_value\n12,40\n10,20",
        "Unit Value;WEIGHT\r\n40;12\r\n20;10\r\n",
        "My items,,,\n,,,\nid,name,Weight (kg),\"Unit\nvalue\"\n7,\"Nut, \"\"big\"\"\",12,40\n,,,\n8,Bolt #2,10,20\n",
        "#,weight,rating,unit-value,\n1,12,4.5,40,\n# sold out\n2,10,n/a,20.0,\n",
        "name\tweight\tunit_value\nSmith, J; Jr\t12\t40\n\n\t10\t20 # cheap",
        "| unit_value | weight |\n|---|---|\n| 40 | 12 |\n| 20 | 10 |",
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
        ("weight,unit_value\n###,40\n10,20", 2, "looks like a cell"),
        ("name,weight,unit_value\nnut,12,40\nTotal,12,40", 3, "the total of the others"),
        ("name,weight,unit_value\nnut,12,40\nSource: the shop,,", 3, "a note"),
        ("id,weight,unit_value\n#1,12,40\n2,10,20", 2, "a comment, or a row"),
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
fn a_value_that_is_supplied_for_the_user_is_a_warning() {
    for (model, suffix, text, expected, warning) in [
        ("param n = 8; show n", ".json", "{\"n\": null}", "n = 0", "read as 0"),
        (LISTS, "", "weight,unit_value\n12,\n10,20", "12 10 / 0 20", "read as 0"),
        (FIELDS, "", "mass,price\n12,40\n10,20", "12 10 / 40 20", "in that order"),
        ("param a[n] = [1]; param b[n] = [2]; show \"{b}\"", "", "a,c\n3,4", "2", "no column `b`"),
        ("param p[r, c]; show \"{c}\"", "", "item,x\nnut,1", "1", "`item` is left out"),
        ("param size = 1; show size", ".dzn", "sise = 2;", "size = 1", "did you mean `size`"),
        ("param p[n]; show \"{p[1]}\"", ".dzn", "p = array1d(0..1, [5, 6]);", "5", "start at 0"),
    ] {
        let ran = read(model, suffix, text);
        assert!(ran.out.trim() == expected && ran.err.contains(warning), "{text}: {ran:?}");
    }
}

#[test]
fn dzn_files_set_integers_booleans_sets_and_arrays() {
    for (declaration, text, expected) in [
        ("p", "p = -3", "-3"),
        ("p", "% a note\n/* and\nanother */ p = true;", "true"),
        ("p", "p = {5, 1, 3,};", "{1, 3, 5}"),
        ("p", "p = 1..2 union {9};", "{1..2, 9}"),
        ("p[n]", "n = 2; p = [{}, {a, b}];", "{} {a, b}"),
        ("p[n]", "p = [1, <>, 3,];", "1 0 3"),
        ("p[E]", "E = {a, b}; p = array1d(E, [b, a]);", "b a"),
        ("p[r, c]", "p = [| 1, 2, 3, | 4, 5, 6 |];", "1 2 3\n4 5 6"),
        ("p[r, c]", "r = 2; p = array2d(1..r, COLUMNS, [1, 2, 3, 4, 5, 6]);", "1 2 3\n4 5 6"),
        ("p[0..1, 1, 2]", "p = array3d(0..1, 1..1, 1..2, [1, 2, 3, 4]);", "1 2\n3 4"),
    ] {
        let ran =
            read(&format!("enum E = a, b; param {declaration}; show \"{{p}}\""), ".dzn", text);
        assert_eq!((ran.out.trim(), &*ran.err), (expected, ""), "{text}");
    }
    for (text, line, cause) in [
        ("p = [1, 2];\nn = 3;", 2, "where `n` is 2"),
        ("p = [1, 2];\nE = {b, a};", 2, "where `E` is a, b"),
        ("p = [1];\np = [2];", 2, "given twice"),
        ("p = [1,\n2.5];", 2, "not a whole number"),
        ("p = array1d(1..3, [1, 2]);", 1, "do not fill"),
        ("p = [i | i in 1..3];", 1, "not `.dzn` data"),
        ("p = [1, 2", 1, "not `.dzn` data"),
    ] {
        assert_refused(&read("enum E = a, b; param p[n]", ".dzn", text), line, cause);
    }
}

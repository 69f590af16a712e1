//! Decimals, in models and in data.

use crate::command::{assert_refused, solve, solve_with};

#[test]
fn decimals_are_exact_and_print_as_they_are_written() {
    for (expression, expected) in [
        ("0.1 + 0.2", "0.3"),
        ("4.50 * 2", "9"),
        ("-1_000.25 / 2", "-500.125"),
        ("1.1^2", "1.21"),
        ("0.1 / 3", "1/30"),
        ("1 / 2", "1/2"),
        ("[round(2.5), round(-2.5), round(2.49), round(2 / 3, 2)]", "3 -3 2 0.67"),
        ("[floor(-0.5), ceil(-0.5), floor(7), ceil(7 / 2)]", "-1 0 7 4"),
        ("sorted([2.5, -1, 2.25])", "-1 2.25 2.5"),
        ("[2.5 in {1.5, 2.5}, 2.5 in {2, 3}, increasing(1.5, 2)]", "true false true"),
        ("len(1..3)", "3"),
    ] {
        assert_eq!(solve(&format!("show \"{{{expression}}}\""), "").out.trim(), expected);
    }
}

#[test]
fn an_objective_prints_with_its_decimals() {
    let model = "var x in 1..3; minimize [15.05, 20, 17.5][x]";
    assert!(solve(model, "").out.ends_with("optimal objective: 15.05\n"));
    let lines = solve(model, "--json").objects();
    assert!(lines.len() == 2 && lines.iter().all(|line| line["objective"] == 15.05));
    let ran = solve("var x in 1..3; maximize -x / 4", "--json");
    assert_eq!(ran.objects()[0]["objective"].to_string(), "-0.25");
}

#[test]
fn a_decimal_is_never_dropped_where_a_whole_number_is_needed() {
    let pick = "var x, y in 1..3; let price = [1.5, 2, 2.5]\n";
    for rule in [
        "all_different(price[x], price[y])",
        "price[x] in 1..3",
        "price[price[x]] > 1",
        "y = price[x]",
    ] {
        assert_refused(&solve(&format!("{pick}{rule}"), ""), 2, "may have decimals");
    }
    let in_cents = format!("{pick}all_different(100 * price[x], 100 * price[y])");
    assert_eq!(solve(&in_cents, "--count").out, "6\n");
    assert_eq!(solve(&format!("{pick}increasing(price[x], price[y])"), "--count").out, "6\n");
    assert_eq!(solve("var x, y in 0..4; y = 1.5 * x", "--count").out, "2\n");
    assert_refused(&solve("var x in 0..9; x = 2 * 2.25", ""), 1, "a variable is whole");
    assert_refused(&solve("var x in 0..4.5", ""), 1, "found 4.5");
}

#[test]
fn prices_are_read_as_people_write_them() {
    let model = "param price[n]; show \"{price}\"";
    for (suffix, file) in [
        (".csv", "Item,Price\nrope,4.50\nlamp,1.250\nmap,7"),
        (".csv", "Item;Price\nrope;4,50\nlamp;1,250\nmap;7"),
        (".csv", "Item,Price\nrope,\"4,50\"\nlamp,\"1,25\"\nmap,7"),
        (".csv", "Item\tPrice\nrope\t4,50 €\nlamp\t1,25 €\nmap\t7 €"),
        (".csv", "Item,Price ($)\nrope,$4.50\nlamp,$1.25\nmap,$7"),
        (".txt", "4.5\n1.25\n7"),
        (".txt", "4.5E+00\n125e-02\n7"),
        (".txt", "4,5;1,25;7"),
        (".json", "[4.5, 125e-2, 7.0]"),
        (".dzn", "price = [0.45E+1, 1.250, 7];"),
    ] {
        let ran = solve_with(model, suffix, file);
        assert_eq!((&*ran.out, &*ran.err), ("4.5 1.25 7\n", ""), "{file}");
    }
    assert_eq!(solve_with(model, "", ".5,.25,.75").out, "0.5 0.25 0.75\n");
    for (file, line, cause) in [
        ("1.5 .25 2.75", 1, "ambiguous"),
        ("Item;Price\nrope;4\nlamp;1.250", 3, "thousands"),
        ("Item;Price\nrope;4,5\nlamp;1.250", 3, "thousands"),
        ("Item;Price\nrope;4\nlamp;1,250", 3, "thousands"),
        ("Item;Price\nrope;4\nlamp;1.250,50", 3, "thousands"),
        ("Item,Price\nrope,4\nlamp,1.23457E+11", 3, "is neither"),
        ("Item,Price\nrope,$4\nlamp,£5", 3, "`£5` is neither"),
        ("Item,Price\nrope,4\nlamp,4,50", 3, "this row has 3 fields"),
    ] {
        assert_refused(&solve_with(model, ".csv", file), line, cause);
    }
}

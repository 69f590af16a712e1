//! Priorities, wishes, `--least`, lists whose length is a decision, and arrays with keys.

use serde_json::json;

use crate::command::{assert_refused, solve, solve_with, tool};

const ROTA: &str = "enum Person = ann, bob
var cook[2] in Person
cook[1] = ann
for day in 1..2, who in [ann] { \"{who} is busy\": prefer cook[day] != who weight 1.5 * day }
prefer cook[2] = ann";

#[test]
fn broken_wishes_are_named_with_their_loop_values() {
    assert_eq!(
        solve(ROTA, "").out,
        "cook = [ann, bob]\nbroken wishes:\n  ann is busy (day = 1, who = ann, weight 1.5)\n  \
         cook[2] = ann\noptimal objective: 2.5 in broken wishes\n"
    );
    assert_eq!(
        solve(ROTA, "--json").objects()[0]["broken"],
        json!([
            {"wish": "ann is busy", "for": {"day": 1, "who": "ann"}, "weight": 1.5, "line": 4},
            {"wish": "cook[2] = ann", "for": {}, "weight": 1, "line": 5},
        ])
    );
    assert!(solve("var x in 0..1; prefer x = 1", "").out.contains("every wish is kept"));
}

#[test]
fn wishes_rank_where_they_stand() {
    let first = |rest: &str| solve(&format!("var x in 0..9\n{rest}"), "--json").json().0[0].clone();
    assert_eq!(first("prefer x < 5\nmaximize x"), json!({"x": 4}));
    assert_eq!(first("maximize x\nprefer x < 5"), json!({"x": 9}));
    assert_eq!(
        first("prefer x < 5\nminimize 0\nprefer x > 6 weight 9\nminimize x"),
        json!({"x": 0})
    );
    assert_eq!(first("prefer 6 div x = 9\nprefer x = 0"), json!({"x": 0}));
}

#[test]
fn only_several_objectives_add_to_the_json() {
    let keys = |model: &str| {
        let lines = solve(&format!("var a, b in 0..9; a + b <= 12\n{model}"), "--json").objects();
        let keys = lines.iter().flat_map(|line| line.as_object().unwrap().keys().cloned());
        (Vec::from_iter(keys).join(" "), lines[1].clone())
    };
    assert_eq!(
        keys("maximize a").0,
        "solution objective status objective solutions complete stats"
    );
    let summary = keys("maximize a; maximize b * 0.5").1;
    assert_eq!([&summary["objectives"], &summary["bounds"]], [&json!([9, 1.5]); 2]);
}

#[test]
fn a_run_that_is_cut_short_in_a_later_objective_is_not_optimal() {
    let model = "var first in 0..1; var mark[24] in 0..6000; strictly_increasing(mark)
        all_different(b - a for [a, b] in pairs(mark)); maximize first; minimize mark[24]";
    let ran = solve(model, "-t 1 --json");
    assert_eq!(ran.status, 3);
    assert_ne!(ran.json().1["status"], "optimal");
}

#[test]
fn the_tools_keep_to_every_objective() {
    let model = "var a, b in 0..3; a + b <= 4; maximize a; maximize b";
    assert_eq!(solve(model, "--unique").status, 0);
    let candidates = solve(model, "--candidates --json").objects();
    assert_eq!(candidates[0]["candidates"], json!({"a": [3], "b": [1]}));
    assert_eq!(tool("grade", model, "").status, 0);
}

const COINS: &str = "param n\nvar coin[n] in {3, 5}\nsum(coin) = 11";

#[test]
fn the_least_value_is_solved_as_any_model_is() {
    assert_eq!(solve(COINS, "--least n=0.. --count").out.lines().last(), Some("3"));
    let (solutions, summary) = solve(COINS, "--least n=1..9 --all --json").json();
    assert_eq!(solutions.len(), 3);
    assert_eq!(summary["least"], json!({"parameter": "n", "value": 3, "bound": 3}));
    let none = solve(COINS, "--least n=4..6");
    assert_eq!((none.status, &*none.out), (1, "no solution for n in 4..6\n"));
}

#[test]
fn a_search_for_the_least_value_says_how_far_it_got() {
    let ran = solve(COINS, "--least n=4.. -t 0.3");
    assert!(ran.status == 3 && ran.out.contains("trying n = "), "{ran:?}");
    let summary = solve(COINS, "--least n=4.. -t 0.3 --json").json().1;
    assert_eq!([&summary["status"], &summary["least"]["value"]], [&json!("unknown"), &json!(null)]);
}

#[test]
fn bad_uses_of_least_are_refused() {
    for (flags, cause) in [
        ("--least n", "as in steps=0.."),
        ("--least n=5..1", "from low to high"),
        ("--least m=0..", "no parameter `m`"),
        ("--least n=-1..", "trying n = -1"),
    ] {
        let ran = solve(COINS, flags);
        assert!(ran.status == 2 && ran.err.contains(cause), "{flags}: {ran:?}");
    }
}

#[test]
fn a_list_whose_length_is_a_decision_is_shown() {
    let model = "var on[3] in bool; on = [true, false, true]; var steps in 1..5; steps = 2
        let lit = [i for i in 1..3 where on[i]]
        show \"{lit}: {sum(lit)} {len(lit)} {max(lit)} {lit[2]} {all(i != 2 for i in lit)}\"
        for i in 1..3 where not on[i] { show \"not {i}\" }
        for t in 0..steps { show \"step {t}\" }";
    assert_eq!(solve(model, "").out, "1 3: 4 2 3 3 true\nnot 2\nstep 0\nstep 1\nstep 2\n");
}

#[test]
fn an_array_with_keys_is_read_and_printed_by_them() {
    let model = "param stock[[5, 1, 20]]; var coins[[5, 1, 20]] in 0..9
        for coin in [1, 5, 20] { coins[coin] = stock[coin] }";
    let ran = solve_with(model, ".json", r#"{"stock": {"20": 3, "1": 2, "5": 0}}"#);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert_eq!(
        solve(model, "-Dstock=[0,2,3] --json").json().0,
        [json!({"coins": {"5": 0, "1": 2, "20": 3}})]
    );
    assert_refused(&solve("var x[[1, 2, 1]] in bool", ""), 1, "1 comes twice");
}

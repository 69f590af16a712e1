//! Each model in `examples/` against an answer that was found without it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::command::{Ran, run};

fn example(command: &str) -> Ran {
    let (name, flags) = command.split_once(' ').unwrap_or((command, ""));
    let (model, flags) = (format!("examples/{name}.cp"), flags.replace("data/", "examples/data/"));
    run(&[&*model].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>())
}

/// Published counts, most of them in the OEIS.
const COUNTS: [(&str, u64); 17] = [
    ("send_more_money", 1),
    ("magic_addition", 168),
    ("magic_addition -Dboth_orders=true", 336),
    ("magic_square", 8),
    ("magic_square -Dn=4", 7040),
    ("magic_square -Dcanonical=true", 1),
    ("magic_square -Dn=4 -Dcanonical=true", 880),
    ("magic_fill data/magic_fill.txt", 3),
    ("magic_fill_order", 880),
    ("magic_hexagon", 12),
    ("queens", 92),
    ("costas", 200),
    ("langford", 52),
    ("latin_square", 576),
    ("knights_tour", 19_724),
    ("map_colouring", 18),
    ("zebra", 1),
];

/// The ruler's and the square's are published. CP-SAT proved the other two.
const OPTIMA: [(&str, i64); 4] =
    [("golomb", 34), ("square_packing", 15), ("job_shop data/job_shop.json", 800), ("roster", 3)];

/// Each puzzle was made from the grid in `tests/answers`.
pub const PUZZLES: [&str; 22] = [
    "akari.txt",
    "cave.txt",
    "fillomino.txt",
    "heyawake.json",
    "jigsaw_sudoku.json",
    "lits.txt",
    "masyu.txt",
    "numberlink.txt",
    "nurikabe.txt",
    "shikaku.txt",
    "star_battle.txt",
    "tapa.txt",
    "tents.json",
    "yajilin.txt",
    "variant_sudoku",
    "killer_sudoku.json",
    "kenken.json",
    "kakuro.json",
    "nonogram.json",
    "hitori.txt",
    "slitherlink.txt",
    "minesweeper.txt",
];

/// These have no grid there. `links.rs` checks their solutions, nearly all by puzz.link's own checker.
pub const CHECKED_BY_PZPR: [&str; 15] = [
    "country_road.json",
    "creek.txt",
    "easy_as_abc.json",
    "gokigen.txt",
    "hashi.txt",
    "kuromasu.txt",
    "norinori.txt",
    "ripple_effect.json",
    "shakashaka.txt",
    "shimaguni.json",
    "skyscrapers.json",
    "spiral_galaxies.txt",
    "yin_yang.txt",
    "castle_wall.txt",
    "thermo_sudoku.json",
];

#[test]
fn counts() {
    for (command, count) in COUNTS {
        assert_eq!(example(&format!("{command} --count")).out, format!("{count}\n"), "{command}");
    }
}

#[test]
fn optima() {
    let (weight, worth) = (
        [23, 31, 29, 14, 53, 38, 17, 45, 9, 27, 36, 12],
        [48, 57, 61, 25, 99, 80, 30, 93, 20, 49, 77, 21],
    );
    let total = |subset: u32, of: [i64; 12]| {
        (0..12).filter(|item| subset >> item & 1 == 1).map(|item| of[item]).sum::<i64>()
    };
    let knapsack = (0..1 << 12)
        .filter(|&subset| total(subset, weight) <= 150)
        .map(|subset| total(subset, worth))
        .max()
        .unwrap();
    let worked_out = [
        ("knapsack", knapsack),
        ("tour data/stops.csv", shortest_tour(&rows("stops.csv"))),
        ("set_cover data/villages.csv", cheapest_cover(&rows("villages.csv"))),
        (
            "vans data/shops.csv",
            least_driving(&rows("shops.csv"), &[1, 2, 3, 4, 5, 6, 7], [0, 0, 0, 3]),
        ),
        // The parcels weigh 498 in all, and no two of the last case's fit in one crate.
        ("bin_packing", 5),
        ("bin_packing -Dweight=[51,52,53,54]", 4),
    ];
    for (command, optimum) in OPTIMA.into_iter().chain(worked_out) {
        let summary = example(&format!("{command} --json")).json().1;
        assert_eq!(
            (&summary["status"], &summary["objective"]),
            (&json!("optimal"), &json!(optimum)),
            "{command}"
        );
    }
}

/// The numbers in each row of a table, after its name.
fn rows(file: &str) -> Vec<Vec<i64>> {
    let text = std::fs::read_to_string(format!("examples/data/{file}")).unwrap();
    let row = |line: &str| line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect();
    text.lines().skip(1).map(row).collect()
}

/// By Held and Karp's table of the shortest way through each set of stops to each last one.
fn shortest_tour(stops: &[Vec<i64>]) -> i64 {
    let way =
        |a: usize, b: usize| (0..2).map(|at| (stops[a][at] - stops[b][at]).abs()).sum::<i64>();
    let (count, far) = (stops.len(), 1 << 40);
    let mut best = vec![vec![far; count]; 1 << count];
    best[0][0] = 0;
    for set in 1..1 << count {
        for last in (0..count).filter(|last| set >> last & 1 == 1) {
            let before = (0..count).map(|at| best[set ^ 1 << last][at] + way(at, last));
            best[set][last] = before.min().unwrap();
        }
    }
    best[(1 << count) - 1][0]
}

fn cheapest_cover(villages: &[Vec<i64>]) -> i64 {
    let near = |a: &[i64], b: &[i64]| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2) <= 144;
    let cost = |set: u32| {
        let built = || (0..).zip(villages).filter(|it| set >> it.0 & 1 == 1).map(|it| it.1);
        let covers = villages.iter().all(|a| built().any(|b| near(a, b)));
        covers.then(|| built().map(|it| it[2]).sum())
    };
    (0..1 << villages.len()).filter_map(cost).min().unwrap()
}

#[test]
fn puzzles_have_only_the_answer_that_they_were_made_from() {
    for file in PUZZLES {
        let name = file.split('.').next().unwrap();
        let answer: Value = serde_json::from_str(
            &std::fs::read_to_string(format!("tests/answers/{name}.json")).unwrap(),
        )
        .unwrap();
        let command = if name == file { name.into() } else { format!("{name} data/{file}") };
        assert_eq!(example(&format!("{command} --all --json")).json().0, [answer], "{name}");
        assert!(
            example(&format!("{command} --unique")).out.ends_with("\nthe solution is unique\n"),
            "{name}"
        );
    }
}

#[test]
fn no_example_passes_over_its_data() {
    let kakuro =
        |white, across| format!("kakuro -Dwhite=[{white}] -Dacross=[{across}] -Ddown=[[0,0,0]]");
    let kenken = |cages| format!("kenken -Dcage={cages} -Doperation=[minus] -Dtarget=[1]");
    let killer = |first| {
        format!(
            "killer_sudoku -Dcage=[[{first},0,0,0,0,0,0,0,0]{}] -Dtotal=[5]",
            ",[0,0,0,0,0,0,0,0,0]".repeat(8)
        )
    };
    for (command, expected) in [
        (
            "job_shop -Dmachine=[[0,1],[0,1]] -Dlength=[[4,1],[5,2]] --json".into(),
            "\"objective\": 10",
        ),
        ("hitori -Dboard=[[0,0],[1,2]] --count".into(), "2\n"),
        ("minesweeper -Dclues=[[-2,0]]".into(), "may not be `-2`"),
        ("slitherlink -Dclues=[[-2]]".into(), "may not be `-2`"),
        ("hitori -Dclues=[[1,1,2]] --count".into(), "2\n"),
        // Nothing makes the line fill the grid, or take the shortest way.
        ("numberlink -Dclues=[[1,1,0],[0,0,0]] --count".into(), "3\n"),
        ("numberlink -Dclues=[[1,1],[1,1]]".into(), "1 comes 4 times"),
        ("fillomino -Dclues=[[0,0,0]] --count".into(), "3\n"),
        ("heyawake -Dclues=[[1,0]] -Dregions=[[1,1]]".into(), "no solution"),
        ("jigsaw_sudoku -Dclues=[[0,0],[0,0]] -Dregions=[[1,1],[1,2]]".into(), "has 3 cells"),
        (kakuro("[0,1,1]", "[0,0,0]") + " --count", "72\n"),
        (kakuro("[1,1,0]", "[0,0,0]") + " --count", "72\n"),
        (kakuro("[0,1,1]", "[-3,0,0]"), "no solution"),
        (kakuro("[0,2,1]", "[3,0,0]"), "0..1"),
        (kakuro("[0,1,1]", "[0,3,0]"), "the clue 3 is not before a run"),
        (kenken("[[2,2],[1,1]]"), "cage 2 has no target"),
        (kenken("[[1,1],[1,1]]"), "minus takes two cells"),
        (killer(2), "cage 2 has no total"),
        (killer(0), "no cell is in cage 1"),
    ] {
        let ran = example(&command);
        assert!(
            ran.out.starts_with(expected)
                || expected.len() > 3 && (ran.out + &ran.err).contains(expected),
            "{command}"
        );
    }
}

#[test]
fn word_squares_are_those_of_a_plain_search() {
    let list = std::fs::read_to_string("examples/data/words.txt").unwrap();
    let words = Vec::from_iter(list.lines().map(str::as_bytes));
    let is_square = |number: &usize| {
        let rows = [0, 1, 2].map(|at| words[number / words.len().pow(at) % words.len()]);
        let columns = [0, 1, 2].map(|at| rows.map(|row| row[at]));
        let entries = BTreeSet::from_iter(rows.into_iter().chain(columns.iter().map(|it| &it[..])));
        entries.len() == 6 && entries.iter().all(|entry| words.contains(entry))
    };
    let count = (0..words.len().pow(3)).filter(is_square).count();
    assert!(count > 0);
    assert_eq!(example("word_square data/words.txt --count").out, format!("{count}\n"));
}

#[test]
fn answers_in_words() {
    // The garden's jobs of 7, 3 and 5 hours can be shared no better than as 7 and 8.
    let teams = example("teams data/jobs.csv -Dteam=@data/people.csv").out;
    assert!(
        teams.contains(": mowing pruning\n") && teams.ends_with("optimal objective: 8\n"),
        "{teams}"
    );
    assert_eq!(example("send_more_money").out, "9567 + 1085 = 10652\n");
    assert_eq!(
        example("zebra").out,
        "The zebra lives in house 5, and water is drunk in house 1.\n"
    );
    assert_eq!(example("magic_fill -Dclues=[[1,0,0],[0,0,0],[0,0,0]]").out, "no solution\n");
    assert_eq!(
        example("magic_fill data/magic_fill.txt --json").json().0[0]["square"][2],
        json!([25, 7, 19, 1, 13])
    );
    let consistent = (0..16).map(|bits| [0, 1, 2, 3].map(|at| bits >> at & 1 == 1)).filter(
        |&[ann, bob, cat, dan]| {
            let knights = [ann, bob, cat, dan].iter().filter(|&&knight| knight).count();
            [ann, bob, cat, dan] == [knights == 0, knights == 2, !bob || ann, cat != bob]
        },
    );
    let expected: Vec<Value> = consistent.map(|[ann, bob, cat, dan]| json!({"knight": {"ann": ann, "bob": bob, "cat": cat, "dan": dan}})).collect();
    assert_eq!(
        (example("knights_and_knaves --all --json").json().0, 1),
        (expected.clone(), expected.len())
    );
}

/// Every list of this length whose items are below `base`.
fn lists(length: u32, base: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..base.pow(length)).map(move |all| (0..length).map(|at| all / base.pow(at) % base).collect())
}

#[test]
fn ranked_objectives_are_those_of_a_plain_search() {
    let objectives = |name: &str| example(&format!("{name} --json")).json().1["objectives"].clone();

    let total =
        |order: &[usize], of: [usize; 5]| (0..5).map(|at| order[at] * of[at]).sum::<usize>();
    let cents = |order: &[usize]| total(order, [895, 450, 625, 300, 1240]);
    let orders = lists(5, 5).filter(|order| cents(order) <= 6000 && order[4] > 0);
    let rank = |order: Vec<usize>| {
        let dishes = order.iter().filter(|&&count| count > 0).count();
        (total(&order, [6, 3, 4, 2, 8]), 6000 - cents(&order), dishes)
    };
    let (portions, left, dishes) = orders.map(rank).max().unwrap();
    assert_eq!(objectives("budget"), json!([portions, (6000 - left) as f64 / 100.0, dishes]));

    let rank = |table: Vec<usize>| {
        let together =
            |pairs: &[[usize; 2]]| pairs.iter().filter(|&&[a, b]| table[a] == table[b]).count();
        let fullest = (0..3).map(|t| table.iter().filter(|&&it| it == t).count()).max()?;
        let quarrels = together(&[[0, 2], [0, 4], [2, 4], [6, 1], [6, 3], [6, 5], [7, 8]]);
        let parted = 6 - together(&[[0, 7], [0, 8], [2, 9], [4, 6], [6, 9], [3, 8]]);
        let is_allowed = fullest <= 4 && together(&[[0, 1], [2, 3], [4, 5]]) == 3;
        is_allowed.then_some((quarrels, parted, fullest))
    };
    let (quarrels, parted, fullest) = lists(10, 3).filter_map(rank).min().unwrap();
    assert_eq!(objectives("wedding"), json!([quarrels, 6 - parted, fullest]));

    // One teacher can start only one of the two classes with maths, on each of three days.
    assert!(example("timetable").out.ends_with("optimal objective: 3 in broken wishes\n"));
    // Both are well known: the second is the last term of A024770 in the OEIS.
    assert!(
        example("water_jugs --least steps=0..").out.starts_with("least steps with a solution: 6")
    );
    assert!(example("prime_digits").out.ends_with("optimal objective: 73939133\n"));
}

/// The least that three vans can drive, by trying every next shop for each.
fn least_driving(places: &[Vec<i64>], left: &[usize], [at, time, load, vans]: [i64; 4]) -> i64 {
    let (here, far) = (&places[at as usize], 1 << 40);
    let way = |to: usize| (0..2).map(|axis| (here[axis] - places[to][axis]).abs()).sum::<i64>();
    let mut least = match left {
        _ if at == 0 || time + way(0) > places[0][3] => far,
        [] => way(0),
        _ if vans > 1 => way(0) + least_driving(places, left, [0, 0, 0, vans - 1]),
        _ => far,
    };
    for &shop in left {
        let (arrival, load) = (places[shop][2].max(time + way(shop)), load + places[shop][4]);
        if arrival <= places[shop][3] && load <= 12 {
            let rest = Vec::from_iter(left.iter().copied().filter(|&it| it != shop));
            let after = least_driving(places, &rest, [shop as i64, arrival + 5, load, vans]);
            least = least.min(way(shop) + after);
        }
    }
    least
}

#[test]
fn the_sudoku_keeps_its_clues_and_the_rules() {
    let grid: Vec<char> =
        example("sudoku data/sudoku.txt").out.chars().filter(char::is_ascii_digit).collect();
    let clues = std::fs::read_to_string("examples/data/sudoku.txt").unwrap();
    assert!(
        clues
            .chars()
            .filter(|&c| c == '.' || c.is_ascii_digit())
            .zip(&grid)
            .all(|(clue, &cell)| clue == '.' || clue == cell)
    );
    let units = (0..81).flat_map(|at| {
        [at / 9, 9 + at % 9, 18 + at / 27 * 3 + at % 9 / 3].map(|unit| (unit, grid[at]))
    });
    assert_eq!(units.collect::<BTreeSet<_>>().len(), 27 * 9);
}

#[test]
fn the_pentominoes_are_twelve_different_connected_pieces() {
    let board: Vec<char> =
        example("pentominoes").out.chars().filter(char::is_ascii_uppercase).collect();
    let shape = |letter: char| {
        let cells: Vec<[i32; 2]> = (0..60)
            .filter(|&at| board[at as usize] == letter)
            .map(|at| [at / 10, at % 10])
            .collect();
        let touches = |a: &[i32; 2], b: &[i32; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() == 1;
        let grow = |seen: Vec<[i32; 2]>, _| {
            cells.iter().copied().filter(|a| seen.iter().any(|b| a == b || touches(a, b))).collect()
        };
        assert_eq!((cells.len(), (0..4).fold(vec![cells[0]], grow).len()), (5, 5));
        let images = (0..8).map(|turn| {
            let mut image: Vec<[i32; 2]> = cells
                .iter()
                .map(|cell| {
                    [cell[turn & 1] * [1, -1][turn >> 2], cell[!turn & 1] * [1, -1][turn >> 1 & 1]]
                })
                .collect();
            image.sort();
            image
                .iter()
                .map(|cell| [cell[0] - image[0][0], cell[1] - image[0][1]])
                .collect::<Vec<_>>()
        });
        images.min()
    };
    assert_eq!("FILNPTUVWXYZ".chars().map(shape).collect::<BTreeSet<_>>().len(), 12);
}

#[test]
fn canonical_squares_take_fewer_nodes_than_a_hand_pruned_backtracker() {
    for (n, nodes) in [(3, 222), (4, 1_313_885)] {
        let summary =
            example(&format!("magic_square -Dn={n} -Dcanonical=true --count --json")).json().1;
        assert!(summary["stats"]["nodes"].as_u64().unwrap() < nodes);
    }
}

#[test]
fn the_index_lists_every_model() {
    let index = std::fs::read_to_string("examples/README.md").unwrap();
    let names = std::fs::read_dir("examples")
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(
        names
            .filter(|name| name.ends_with(".cp") && !index.contains(&format!("({name})")))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

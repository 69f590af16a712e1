//! `make`: cages, regions and lines, against plain searches. And booklets of what is made.

use serde_json::Value;

use crate::command::{run, saved, solve, tool};

type Grid = Vec<Vec<usize>>;

fn made(genre: &str, flags: &str) -> Vec<Value> {
    let model = format!("examples/{genre}.cp");
    let ran = run(&Vec::from_iter(
        ["generate", &model, "--json", "--seed=1"].into_iter().chain(flags.split(' ')),
    ));
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.objects()
}

fn grid(value: &Value) -> Grid {
    let row = |row: &Value| {
        row.as_array().unwrap().iter().map(|it| it.as_u64().unwrap_or(0) as usize).collect()
    };
    value.as_array().unwrap().iter().map(row).collect()
}

/// The sizes of the regions, each of which must be in one piece.
fn sizes(map: &Grid) -> Vec<usize> {
    let (labels, width) = (map.concat(), map[0].len());
    let touch =
        |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) <= 1;
    let size = |label: usize| {
        let own = Vec::from_iter((0..labels.len()).filter(|&at| labels[at] == label));
        let grow = |seen: Vec<usize>, _| {
            Vec::from_iter(own.iter().copied().filter(|&a| seen.iter().any(|&b| touch(a, b))))
        };
        assert_eq!((0..own.len()).fold(vec![own[0]], grow), own, "{map:?}");
        own.len()
    };
    (1..=*labels.iter().max().unwrap()).map(size).collect()
}

/// Fills in so many places in order, each with one of some values, for as long as the start is `sound`.
fn count(
    filled: &mut Vec<usize>,
    places: usize,
    values: usize,
    sound: &dyn Fn(&[usize]) -> bool,
) -> usize {
    if filled.len() == places {
        return 1;
    }
    let mut total = 0;
    for value in 0..values {
        filled.push(value);
        if sound(filled) {
            total += count(filled, places, values, sound);
        }
        filled.pop();
    }
    total
}

#[test]
fn a_killer_has_one_solution() {
    for puzzle in made("killer_sudoku", "-Dn=6 -n3") {
        let (cages, totals) = (grid(&puzzle["data"]["cage"]), &puzzle["data"]["total"]);
        assert!(sizes(&cages).iter().all(|size| (2..=5).contains(size)));
        let cages = cages.concat();
        let sound = |digits: &[usize]| {
            let last = digits.len() - 1;
            let houses = |at: usize| [at / 6, at % 6, at / 12 * 2 + at % 6 / 3, cages[at]];
            let clashes = |at: usize| {
                digits[at] == digits[last] && (0..4).any(|it| houses(at)[it] == houses(last)[it])
            };
            let sum: usize =
                (0..=last).filter(|&at| cages[at] == cages[last]).map(|at| digits[at] + 1).sum();
            !(0..last).any(clashes)
                && (cages[last + 1..].contains(&cages[last]) || totals[cages[last] - 1] == sum)
        };
        assert_eq!(count(&mut Vec::new(), 36, 6, &sound), 1, "{puzzle}");
    }
}

#[test]
fn a_star_battle_has_one_solution_and_no_small_region() {
    for puzzle in made("star_battle", "--size=7x7 -n4") {
        let map = grid(&puzzle["data"]["regions"]);
        assert!(sizes(&map).len() == 7 && sizes(&map).iter().all(|&size| size >= 2));
        let sound = |columns: &[usize]| {
            let (row, column) = (columns.len() - 1, columns[columns.len() - 1]);
            let clashes = |above: usize| {
                columns[above].abs_diff(column) <= usize::from(above + 1 == row)
                    || map[above][columns[above]] == map[row][column]
            };
            !(0..row).any(clashes)
        };
        assert_eq!(count(&mut Vec::new(), 7, 7, &sound), 1, "{puzzle}");
    }
    let puzzle = &made("star_battle", "--size=10x10 -Dstars=2")[0]["data"];
    assert!(puzzle["stars"] == 2 && sizes(&grid(&puzzle["regions"])).iter().all(|&size| size >= 4));
}

#[test]
fn each_genre_makes_data_that_a_fresh_run_finds_unique() {
    for (genre, size) in [
        ("kenken", "5x5"),
        ("kakuro", "6x6"),
        ("jigsaw_sudoku", "6x6"),
        ("shikaku", "6x9"),
        ("hitori", "6x6"),
        ("thermo_sudoku", "6x6"),
        ("skyscrapers", "4x4"),
        ("lits", "6x6"),
        ("ripple_effect", "5x5"),
    ] {
        let flags = format!("--size={size} -n2");
        let puzzles = made(genre, &flags);
        assert!(puzzles[0] != puzzles[1] && puzzles == made(genre, &flags), "{genre}");
        for puzzle in puzzles {
            let file = saved(puzzle["text"].as_str().unwrap());
            let ran =
                run(&[&format!("examples/{genre}.cp"), file.path().to_str().unwrap(), "--count"]);
            assert_eq!(ran.out, "1\n", "{puzzle} {ran:?}");
        }
    }
}

#[test]
fn regions_in_the_data_stay_where_clues_are_chosen() {
    let puzzle = &made("jigsaw_sudoku", "examples/data/jigsaw_sudoku.json")[0]["data"];
    assert_eq!(Vec::from_iter(puzzle.as_object().unwrap().keys()), ["clues"]);
    // With no clues to choose, the data only gives the size.
    let puzzle = &made("star_battle", "examples/data/star_battle.txt")[0]["data"];
    assert_eq!(grid(&puzzle["regions"]).len(), 7);
}

/// Each region's digits, from 1 to 3, have a given product, and digits that share a side differ.
const OWN_GENRE: &str = "
    param map[rows, cols]
    param products[k]
    var digit[rows, cols] in 1..3
    for [p, q] in dominoes(digit) { digit[p] != digit[q] }
    for [region, wanted] in zip(regions(map), products) { product(digit[region]) = wanted }
    make map = random_regions(rows, cols, 1..3)
    make products = [product(digit[region]) for region in regions(map)]
";

#[test]
fn a_genre_of_ones_own_can_be_made() {
    let puzzle = &tool("generate", OWN_GENRE, "--size 3x4 --seed 1 --json").objects()[0];
    let (map, products) = (grid(&puzzle["data"]["map"]).concat(), &puzzle["data"]["products"]);
    let sound = |digits: &[usize]| {
        let last = digits.len() - 1;
        let product: usize =
            (0..=last).filter(|&at| map[at] == map[last]).map(|at| digits[at] + 1).product();
        (last.is_multiple_of(4) || digits[last - 1] != digits[last])
            && (last < 4 || digits[last - 4] != digits[last])
            && (map[last + 1..].contains(&map[last]) || products[map[last] - 1] == product)
    };
    assert_eq!(count(&mut Vec::new(), 12, 3, &sound), 1, "{puzzle}");
}

#[test]
fn a_make_that_cannot_work_is_told_why() {
    for (old, new, flags, cause) in [
        ("", "", "", "pass `--size 10x10`"),
        ("", "", "--size 3 --symmetric", "only clues can be kept symmetric"),
        ("1..3)", "4)", "--size 3", "found no such layout of a 3x3 grid"),
        ("digit[region]) for", "digits[region]) for", "--size 3", "`digits`"),
        (
            "[product(digit[region]) for",
            "[5 for",
            "--size 2",
            "never gave a puzzle that has a solution",
        ),
        ("make map =", "let other =", "--size 3", "has no value"),
    ] {
        let ran = tool("generate", &OWN_GENRE.replace(old, new), &format!("{flags} --seed 1"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{cause}: {ran:?}");
    }
    assert!(solve("let map = random_regions(2, 2, 2)", "").err.contains("only a `make`"));
    assert_eq!(solve("var make in 1..3\nmake in {1, 2}\nmake > 1", "").out, "make = 2\n");
}

#[test]
fn a_booklet_takes_files_json_lines_and_links_of_any_genre() {
    let folder = tempfile::tempdir().unwrap();
    let killers = saved(&String::from_iter(
        made("killer_sudoku", "-Dn=4 -n3").iter().map(|it| format!("{it}\n")),
    ));
    let link = run(&["examples/masyu.cp", "examples/data/masyu.txt", "--link"]).out;
    let links = saved(&format!("# two\n{link}\n{link}"));
    let output = folder.path().join("booklet.html");
    let [killers, links, path] =
        [killers.path(), links.path(), &output].map(|it| it.to_str().unwrap());
    let ran = run(&[
        "sheet",
        "examples/killer_sudoku.cp",
        killers,
        "examples/data/killer_sudoku.json",
        links,
        link.trim(),
        "examples/variant_sudoku.cp",
        "-o",
        path,
    ]);
    assert!(ran.out.starts_with("wrote 8 puzzles"), "{ran:?}");
    let html = std::fs::read_to_string(&output).unwrap();
    let headings =
        Vec::from_iter(html.split("<h1>").skip(1).map(|rest| rest.split('<').next().unwrap()));
    assert_eq!(headings, ["Killer sudoku", "Masyu", "Puzzles", "Puzzles: solutions"]);
    assert_eq!(html.matches("<svg").count(), 16);

    let loose =
        saved("{\"n\": 4, \"cage\": [\"....\", \"....\", \"....\", \"....\"], \"total\": []}\n");
    let ran = run(&[
        "sheet",
        "examples/killer_sudoku.cp",
        killers,
        loose.path().to_str().unwrap(),
        "-o",
        path,
    ]);
    assert!(
        ran.status == 2 && ran.err.contains("line 1: this puzzle cannot go on a sheet"),
        "{ran:?}"
    );
    assert_eq!(std::fs::read_to_string(&output).unwrap(), html);
}

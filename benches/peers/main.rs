//! Times cpsolve beside Gecode and CP-SAT, checks that the answers agree, and prints the tables of
//! `docs/benchmarks.md`. Name sections to run only those: `cargo bench -- counting startup`.

mod growth;
mod hints;
mod problem;
mod process;
mod suite;
mod tools;
mod ways;
mod web;

use std::path::Path;

use problem::{Answer, Data, PEER_LIMIT_SECONDS, Problem, Task};
use process::{Timing, fastest, measured, once, peak_memory};

enum Section {
    Alone(fn()),
    /// It needs the folder of the MiniZinc benchmark suite.
    OnSuite(fn(&Path)),
}

const SECTIONS: [(&str, Section); 15] = [
    ("counting", Section::Alone(counting)),
    ("ways", Section::Alone(ways::ways)),
    ("threads", Section::Alone(threads)),
    ("magic5", Section::Alone(magic5)),
    ("startup", Section::Alone(startup)),
    ("large", Section::Alone(large)),
    ("puzzles", Section::Alone(puzzles)),
    ("tools", Section::Alone(tools::tools)),
    // The library reads `CPSOLVE_VECTORS` once, so this must be the first to call it.
    ("web", Section::Alone(web::web)),
    ("hints", Section::Alone(hints::hints)),
    ("growth", Section::Alone(growth::growth)),
    ("scale", Section::Alone(growth::scale)),
    ("loading", Section::Alone(growth::loading)),
    ("suite", Section::OnSuite(suite::race)),
    ("answers", Section::OnSuite(suite::check_answers)),
];

fn main() {
    let names = SECTIONS.map(|section| section.0);
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (wanted, folders): (Vec<_>, Vec<_>) = arguments.partition(|word| names.contains(&&**word));
    assert!(folders.iter().all(|folder| Path::new(folder).is_dir()), "the sections are {names:?}");
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|other| other == name) {
            println!("\n## {name}\n");
            match (section, folders.first()) {
                (Section::Alone(run), _) => run(),
                (Section::OnSuite(run), Some(folder)) => run(Path::new(folder)),
                (Section::OnSuite(_), None) => println!("Skipped: give the suite's folder."),
            }
        }
    }
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn counting() {
    let models = [
        ("magic_square", Data::N(4), 7040),
        ("magic_fill", Data::Grid("clues", "benches/models/sparse5.txt"), 1806),
        ("queens", Data::N(13), 73_712),
        ("costas", Data::N(11), 4368),
        ("langford", Data::N(11), 35_584),
        ("latin_square", Data::N(5), 161_280),
        ("sudoku", Data::Grid("clues", "benches/models/sudoku_loose.txt"), 149_663),
    ];
    let modes: [&[&str]; 3] = [&["-j1", "--no-symmetry"], &["-j1"], &[]];
    heading(&[
        "Model",
        "Solutions",
        "Gecode s",
        "Its rule",
        "`-j 1 --no-symmetry`",
        "`-j 1`",
        "Default",
        "`-j 1 --all --json`",
        "cpsolve MB",
        "Gecode MB",
    ]);
    let mut ratios = [const { Vec::new() }; 4];
    for (name, data, count) in models {
        let problem = Problem { name, data, task: Task::Count };
        let (rule, theirs, their_answer) = problem.time_gecode();
        print!("| {} | {count} | {theirs:.2} | {rule} |", problem.title());
        for (flags, ratios) in modes.iter().zip(&mut ratios) {
            let (ours, answer) = problem.time_cpsolve(flags);
            assert_eq!([answer, their_answer], [Some(count); 2], "{name} {flags:?}");
            ratios.push(theirs / ours);
            print!(" {ours:.3} s, {:.0}× |", theirs / ours);
        }
        let listing = Problem { task: Task::Solve, ..problem };
        let Timing { seconds, output } = fastest(|| once(&mut listing.cpsolve(&["-j1", "--all"])));
        assert_eq!(output.lines().count() as i64, count + 1, "{name}");
        ratios[3].push(theirs / seconds);
        print!(" {seconds:.3} s, {:.0}× |", theirs / seconds);
        let flatzinc = problem.flatten("gecode", rule);
        let gecode = problem.peer("fzn-gecode", &flatzinc, PEER_LIMIT_SECONDS);
        println!(" {:.1} | {:.1} |", peak_memory(&problem.cpsolve(&[])), peak_memory(&gecode));
    }
    let means = ratios.map(|ratios| format!("{:.0}×", geometric_mean(&ratios)));
    println!("| **Geometric mean** | | | | {} | | |", means.join(" | "));
}

fn threads() {
    let problem = Problem { name: "langford", data: Data::N(16), task: Task::Count };
    let [(one, first), (two, second)] = ["-j1", "-j2"].map(|flag| problem.time_cpsolve(&[flag]));
    assert_eq!([first, second], [Some(653_443_600); 2]);
    heading(&["Model", "`-j 1` s", "`-j 2` s", "Ratio"]);
    println!("| {} | {one:.1} | {two:.1} | {:.2} |", problem.title(), one / two);
}

fn magic5() {
    let problem = Problem { name: "magic_square", data: Data::N(5), task: Task::Count };
    let (Timing { seconds, output }, memory) =
        measured(&problem.cpsolve(&["-j2"])).expect("it runs");
    assert!(output.contains(r#""solutions": 2202441792, "complete": true"#), "{output}");
    heading(&["Model", "Solutions", "`-j 2` s", "MB"]);
    println!("| {} | 2202441792 | {seconds:.0} | {memory:.0} |", problem.title());
}

fn startup() {
    let problem = Problem { name: "send_more_money", data: Data::None, task: Task::Solve };
    let (ours, answer) = problem.time_cpsolve(&[]);
    let theirs = fastest(|| once(&mut problem.minizinc("gecode", "first_fail")));
    assert!(answer == Some(1) && theirs.output.contains("----------"));
    heading(&["cpsolve ms", "`minizinc` ms", "Ratio", "cpsolve MB"]);
    let memory = peak_memory(&problem.cpsolve(&[]));
    println!(
        "| {:.2} | {:.0} | {:.0} | {memory:.1} |",
        1000.0 * ours,
        1000.0 * theirs.seconds,
        theirs.seconds / ours
    );
}

fn large() {
    heading(&["Model", "Seconds", "MB"]);
    let report = |title: &str, problem: Problem, flags: &[&str]| {
        let flags = [flags, &["-t", "10s"]].concat();
        let (seconds, answer) = problem.time_cpsolve(&flags);
        let seconds = if answer.is_some() { format!("{seconds:.2}") } else { "over 10".into() };
        println!("| {title} | {seconds} | {:.0} |", peak_memory(&problem.cpsolve(&flags)));
    };
    let sized = |name, n| Problem { name, data: Data::N(n), task: Task::Solve };
    let time = |n: u32| {
        let timing = once(&mut sized("magic_square", n).cpsolve(&["-t", "10s"]));
        (if timing.output.contains("\"satisfiable\"") { timing.seconds } else { f64::INFINITY }, n)
    };
    let (_, slowest) =
        (3..=100).map(time).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are orders");
    report(
        &format!("magic_square, the slowest n from 3 to 100 ({slowest})"),
        sized("magic_square", slowest),
        &[],
    );
    for problem in [30, 100, 200, 300, 400]
        .map(|n| sized("magic_square", n))
        .into_iter()
        .chain([sized("queens", 1000)])
    {
        report(&problem.title(), problem, &[]);
    }
    let sudoku = Problem { name: "sudoku", data: Data::None, task: Task::Solve };
    report(
        "sudoku, empty 25×25",
        sudoku,
        &["-Dbox=5", "-Dclues=[[0 for c in 1..25] for r in 1..25]"],
    );
}

fn puzzles() {
    heading(&[
        "Model",
        "Answer",
        "cpsolve s",
        "Gecode s",
        "Its rule",
        "CP-SAT s",
        "Better peer ÷ cpsolve",
    ]);
    let compare = |name, data, task| {
        let problem = Problem { name, data, task };
        let ((ours, answer), (rule, gecode, by_gecode), (cpsat, by_cpsat)) =
            (problem.time_cpsolve(&["-j1"]), problem.time_gecode(), problem.time_cpsat());
        let proved: Vec<i64> = [by_gecode, by_cpsat].into_iter().flatten().collect();
        assert!(
            !proved.is_empty() && proved.iter().all(|&theirs| Some(theirs) == answer),
            "{name}: {answer:?} against {proved:?}"
        );
        let shown = |seconds: f64, answer: Answer| {
            answer.map_or(format!("over {PEER_LIMIT_SECONDS}"), |_| format!("{seconds:.3}"))
        };
        let (answer, ratio) = (
            if task == Task::Solve { "solved".into() } else { proved[0].to_string() },
            gecode.min(cpsat) / ours,
        );
        println!(
            "| {} | {answer} | {ours:.3} | {} | {rule} | {} | {ratio:.1} |",
            problem.title(),
            shown(gecode, by_gecode),
            shown(cpsat, by_cpsat)
        );
        ratio
    };
    let ratios = [
        compare("golomb", Data::N(10), Task::Optimise),
        compare("nonogram", Data::Json("examples/data/nonogram.json"), Task::Solve),
        compare("slitherlink", Data::Grid("clues", "examples/data/slitherlink.txt"), Task::Solve),
        compare("hitori", Data::Grid("board", "examples/data/hitori.txt"), Task::Solve),
        compare("killer_sudoku", Data::Json("examples/data/killer_sudoku.json"), Task::Solve),
        compare("job_shop", Data::Json("examples/data/job_shop.json"), Task::Optimise),
        compare("knights_tour", Data::None, Task::Count),
    ];
    println!("\nGeometric mean of the ratios: {:.1}", geometric_mean(&ratios));
}

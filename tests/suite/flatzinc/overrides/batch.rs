//! Compiles many independent constraints as one model, because MiniZinc is slow to start, and then
//! solves the part of the FlatZinc that belongs to each.

use std::collections::{BTreeSet, HashMap};

use crate::flatzinc::compilers::{Compiler, Library};

/// The values of `$h`, and then of the other variables in the constraint.
pub type Solutions = BTreeSet<Vec<i64>>;

/// The names, their range, and what stands for an integer `#` in that range.
const VARIABLES: [(&str, i64, i64, &str); 4] = [
    ("hpqrst", 0, 1, "(# = 1)"),
    ("abcd", -1, 3, "#"),
    ("mn", 0, 2, "#"),
    ("efg", 1, 3, "to_enum(E, #)"),
];

/// Every constraint has `$h`, even if it does not mention it.
fn variables(constraint: &str) -> impl Iterator<Item = (String, i64, i64, &str)> {
    let all = VARIABLES.into_iter().flat_map(|(names, low, high, form)| {
        names.chars().map(move |name| (format!("${name}"), low, high, form))
    });
    all.filter(move |(name, ..)| name == "$h" || constraint.contains(name))
}

pub fn assignments(constraint: &str) -> Solutions {
    let domains =
        Vec::from_iter(variables(constraint).map(|(_, low, high, _)| (low..=high).collect()));
    crate::samples::assignments(&domains).into_iter().collect()
}

pub fn model(constraints: &[String]) -> String {
    let mut text = String::from(
        "include \"globals.mzn\"; enum E = {A, B, C}; array[1..0] of var 0..1: none = [];\n",
    );
    for (at, constraint) in constraints.iter().enumerate() {
        let mut filled = constraint.clone();
        text += &format!("array[1..{}] of var -1..3: v{at};", variables(constraint).count());
        for (place, (name, low, high, form)) in (1..).zip(variables(constraint)) {
            text += &format!(" constraint v{at}[{place}] in {low}..{high};");
            filled = filled.replace(&name, &form.replace('#', &format!("v{at}[{place}]")));
        }
        text += &format!(" constraint {filled};\n");
    }
    text
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| word.starts_with("X_INTRODUCED"))
}

/// Each constraint must have a solution, unless it is the only one.
pub fn solve(compiler: &mut Compiler, constraints: &[String], library: Library) -> Vec<Solutions> {
    let flat = compiler.flatten(&model(constraints), library).out;
    let lines: Vec<&str> = flat.lines().filter(|line| !line.starts_with("solve")).collect();
    let is_constant = |line: &str| line.starts_with("array") && !line.contains(" of var ");
    let mut mentions = HashMap::<&str, Vec<usize>>::new();
    for (at, line) in lines.iter().enumerate() {
        names(line).for_each(|name| mentions.entry(name).or_default().push(at));
    }
    let mut is_solved = vec![false; lines.len()];
    let mut solve_part = |part: usize| {
        if constraints.len() == 1 {
            return solutions(&flat);
        }
        let output = lines.iter().position(|line| line.contains(&format!(" v{part}:")));
        let mut pending = vec![output.unwrap_or_else(|| panic!("{}\n{flat}", constraints[part]))];
        let mut kept = BTreeSet::new();
        while let Some(at) = pending.pop() {
            for name in names(lines[at]).filter(|_| !kept.contains(&at)) {
                // The first mention is the declaration. The parts share their constants.
                let all = &mentions[name][..];
                pending.extend(if is_constant(lines[all[0]]) { &all[..1] } else { all });
            }
            kept.insert(at);
            is_solved[at] = true;
        }
        solutions(&String::from_iter(kept.iter().map(|&at| lines[at]).chain(["solve satisfy;"])))
    };
    let solved = (0..constraints.len()).map(&mut solve_part).collect();
    let left = lines.iter().zip(is_solved).filter(|(line, is_solved)| {
        !is_solved && line.starts_with("constraint") && constraints.len() > 1
    });
    // What mentions no variable of any part must not rule out their solutions.
    if left.count() > 0 {
        assert!(crate::flatzinc::brief(&flat, "-f").ends_with('|'));
    }
    solved
}

fn solutions(flat: &str) -> Solutions {
    let ran = crate::flatzinc::solve(flat, "-a");
    let is_complete = ran.out.ends_with("==========\n") || ran.out.contains("UNSATISFIABLE");
    assert!(is_complete, "{flat}\n{ran:?}");
    let lists = ran.out.lines().filter_map(|line| line.strip_suffix("]);")?.split_once('['));
    lists.map(|(_, list)| list.split(", ").map(|value| value.parse().unwrap()).collect()).collect()
}

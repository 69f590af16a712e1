//! Hints for random puzzles. Brute force checks that the rules of each step force it, that none of
//! them can be dropped, and that the hints end with exactly the values that are forced.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::samples::language::{Generator, VISIBLE};
use super::samples::{assignments, seeds};
use super::{Tally, tuning};
use crate::solver::tuning::Route;
use crate::tools::{Blamed, Fact, Level, Standing, Step, Tutor};
use crate::{IntSet, Loader, Options, Var};

type Meaning = Box<dyn Fn(&[i64]) -> bool>;

/// A rule about some of eight numbers from 1 to 3.
fn about_numbers(random: &mut Rng) -> (String, Meaning) {
    let mut cells = Vec::from_iter(0..8);
    random.shuffle(&mut cells);
    let [a, b, c] = [cells[0], cells[1], cells[2]];
    let ([x, y, z], k) = ([a, b, c].map(|at| format!("x[{}]", at + 1)), random.i64(1..=3));
    match random.u8(..12) {
        10 | 11 => {
            (format!("{x} + {y} + {z} = {k} + 4"), Box::new(move |v| v[a] + v[b] + v[c] == k + 4))
        }
        9 => (format!("\"alone\": {x} != {k}"), Box::new(move |v| v[a] != k)),
        0 | 1 => (format!("{x} != {y}"), Box::new(move |v| v[a] != v[b])),
        2 => (format!("{x} <= {y}"), Box::new(move |v| v[a] <= v[b])),
        3 => (format!("{x} + {y} = {z} + {k}"), Box::new(move |v| v[a] + v[b] == v[c] + k)),
        4 => (format!("{x} = {k} or {y} != {z}"), Box::new(move |v| v[a] == k || v[b] != v[c])),
        5 => (format!("{x} * {y} != {z} + {k}"), Box::new(move |v| v[a] * v[b] != v[c] + k)),
        6 => (
            format!("({x} + {y} + {z}) mod 3 = {k} - 1"),
            Box::new(move |v| (v[a] + v[b] + v[c]) % 3 == k - 1),
        ),
        7 => (format!("max({x}, {y}) = {z}"), Box::new(move |v| v[a].max(v[b]) == v[c])),
        _ => (
            format!("all_different({x}, {y}, {z})"),
            Box::new(move |v| v[a] != v[b] && v[b] != v[c] && v[a] != v[c]),
        ),
    }
}

fn is_connected(cells: &[i64], value: i64) -> bool {
    let all = Vec::from_iter((0..12_usize).filter(|&at| cells[at] == value));
    let touch = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4) <= 1;
    let grow = |seen: Vec<usize>, _| {
        Vec::from_iter(all.iter().copied().filter(|&a| seen.iter().any(|&b| touch(a, b))))
    };
    (0..all.len()).fold(Vec::from_iter(all.first().copied()), grow).len() == all.len()
}

/// A rule about a shading of three rows and four columns. With `only_parities`, little propagates.
fn about_shading(random: &mut Rng, only_parities: bool) -> (String, Meaning) {
    let (size, k) = (random.usize(3..=5), random.i64(0..=3));
    let cells = random.choose_multiple(0..12, size);
    let names = cells.iter().map(|at| format!("x[{}, {}]", at / 4 + 1, at % 4 + 1));
    let count = format!("count({})", Vec::from_iter(names).join(", "));
    let total = move |v: &[i64]| cells.iter().map(|&at| v[at]).sum::<i64>();
    match if only_parities { 0 } else { random.u8(..18) } {
        14.. => (format!("{count} <= 1"), Box::new(move |v| total(v) <= 1)),
        0..3 => (format!("{count} mod 2 = {}", k % 2), Box::new(move |v| total(v) % 2 == k % 2)),
        3 => ("connected(x)".into(), Box::new(|v| is_connected(v, 1))),
        4 => ("connected(not x)".into(), Box::new(|v| is_connected(v, 0))),
        5 | 6 => (format!("{count} != {k}"), Box::new(move |v| total(v) != k)),
        _ => (format!("{count} = {k}"), Box::new(move |v| total(v) == k)),
    }
}

struct Puzzle {
    /// The rules are its last lines.
    text: String,
    names: &'static [&'static str],
    all: Vec<Vec<i64>>,
    /// For each rule, whether it holds for each of `all`.
    rules: Vec<Vec<bool>>,
    /// The values that the clues leave.
    start: Vec<Vec<i64>>,
}

impl Puzzle {
    /// Adds rules that a planted solution keeps, until `left` solutions are.
    fn new(random: &mut Rng, left: usize) -> Puzzle {
        let kind = random.u8(..5);
        let mut start = if kind < 3 { vec![vec![1, 2, 3]; 8] } else { vec![vec![0, 1]; 12] };
        let all = assignments(&start);
        let planted = &all[random.usize(..all.len())];
        let mut text = String::from("var x[3, 4] in bool\n\n");
        if kind < 3 {
            let clues =
                Vec::from_iter(planted.iter().map(|&it| it * i64::from(random.u8(..7) == 0)));
            start.iter_mut().zip(&clues).filter(|it| *it.1 > 0).for_each(|it| *it.0 = vec![*it.1]);
            text = format!("var x[8] in 1..3\ngiven(x, {clues:?})\n");
        }
        let (mut solutions, mut rules) = (within(&all, &start), Vec::new());
        while solutions.len() > left {
            let (rule, holds) =
                if kind < 3 { about_numbers(random) } else { about_shading(random, kind == 3) };
            if holds(planted) && !solutions.iter().all(|&at| holds(&all[at])) {
                solutions.retain(|&at| holds(&all[at]));
                rules.push(Vec::from_iter(all.iter().map(|values| holds(values))));
                text += &format!("{rule}\n");
            }
        }
        Puzzle { text, names: &["x"], all, rules, start }
    }

    /// The same with rules from the whole language, which share a helper.
    fn mixed(random: &mut Rng) -> Puzzle {
        // Even seeds state their domains in the declarations.
        let sample = Generator::sample(2 * random.u64(..1 << 30));
        let words = ["enum", "param", "var", "helper", "def"];
        let lines = sample.text.lines().filter(|line| words.iter().any(|it| line.starts_with(it)));
        let (mut text, all) =
            (Vec::from_iter(lines).join("\n") + "\n", assignments(&sample.domains));
        let (mut solutions, mut rules) = (Vec::from_iter(&all), Vec::new());
        for rule in (0..30).flat_map(|_| Generator::sample(random.u64(..1 << 30)).constraints) {
            let rest = Vec::from_iter(solutions.iter().copied().filter(|it| (rule.holds)(it)));
            // A block would be several rules.
            let is_whole = rule.text.starts_with('(') && !rule.text.starts_with("(unless");
            if is_whole && (1..solutions.len()).contains(&rest.len()) {
                solutions = rest;
                rules.push(Vec::from_iter(all.iter().map(|values| (rule.holds)(values))));
                text += &format!("\"a rule\": {}\n", rule.text);
            }
        }
        let names = &["x", "y", "z", "p", "q", "hue"][..VISIBLE];
        Puzzle { text, names, all, rules, start: sample.domains }
    }

    fn solutions(&self, candidates: &[Vec<i64>], rules: &[usize]) -> Vec<&Vec<i64>> {
        let kept = within(&self.all, candidates).into_iter();
        let kept = kept.filter(|&at| rules.iter().all(|&rule| self.rules[rule][at]));
        kept.map(|at| &self.all[at]).collect()
    }
}

fn within(all: &[Vec<i64>], candidates: &[Vec<i64>]) -> Vec<usize> {
    let fits = |&at: &usize| all[at].iter().zip(candidates).all(|(value, set)| set.contains(value));
    (0..all.len()).filter(fits).collect()
}

/// Follows the hints as a reader would.
struct Reader<'a> {
    puzzle: &'a Puzzle,
    vars: Vec<Var>,
    declared: Vec<Vec<i64>>,
    candidates: Vec<Vec<i64>>,
}

impl Reader<'_> {
    fn place(&self, fact: &Fact) -> usize {
        self.vars.iter().position(|&x| x == fact.var).unwrap()
    }

    fn narrowed(&self, mut candidates: Vec<Vec<i64>>, facts: &[Fact]) -> Vec<Vec<i64>> {
        for fact in facts {
            candidates[self.place(fact)].retain(|&value| fact.values.contains(value));
        }
        candidates
    }

    fn forces(&self, candidates: &[Vec<i64>], rules: &[usize], facts: &[Fact]) -> bool {
        let solutions = self.puzzle.solutions(candidates, rules);
        facts
            .iter()
            .all(|fact| solutions.iter().all(|it| fact.values.contains(it[self.place(fact)])))
    }

    fn take(&mut self, step: &Step) {
        let context = format!("{}\n{step}", self.puzzle.text);
        let head = self.puzzle.text.lines().count() - self.puzzle.rules.len();
        let places =
            |rules: &[Blamed]| Vec::from_iter(rules.iter().map(|rule| rule.line - head - 1));
        let rules = places(&step.rules);
        assert_eq!(
            self.narrowed(self.candidates.clone(), &step.known),
            self.candidates,
            "{context}"
        );
        let stated = self.narrowed(self.declared.clone(), &step.known);
        assert!(self.forces(&stated, &rules, &step.found), "not forced: {context}");
        for at in 0..rules.len() {
            let rest = [&rules[..at], &rules[at + 1..]].concat();
            assert!(!self.forces(&self.candidates, &rest, &step.found), "spare rule: {context}");
        }
        let mut supposed = self.narrowed(stated, step.supposed.as_slice());
        for link in &step.chain {
            assert!(
                self.forces(&supposed, &places(&link.rules), &link.found),
                "bad link: {context}"
            );
            supposed = self.narrowed(supposed, &link.found);
        }
        if let Some(last) = step.chain.last() {
            assert!(
                self.puzzle.solutions(&supposed, &places(&last.rules)).is_empty(),
                "no break: {context}"
            );
        }
        self.candidates = self.narrowed(self.candidates.clone(), &step.found);
    }

    fn check_mistakes(&self, entries: &[(usize, i64)], wrong: &[Fact], each: bool) {
        let every = Vec::from_iter(0..self.puzzle.rules.len());
        let solutions = self.puzzle.solutions(&self.puzzle.start, &every);
        let can_hold = |entries: &[(usize, i64)]| {
            solutions.iter().any(|values| entries.iter().all(|entry| values[entry.0] == entry.1))
        };
        let named = Vec::from_iter(wrong.iter().map(|it| (self.place(it), it.values.nth(0))));
        let alone = Vec::from_iter(entries.iter().copied().filter(|&entry| !can_hold(&[entry])));
        assert_eq!(if each { &named[..] } else { &[] }, alone, "{}", self.puzzle.text);
        assert!(!can_hold(&named) && named.iter().all(|entry| entries.contains(entry)));
        assert!(
            each || (0..named.len()).all(|at| can_hold(&[&named[..at], &named[at + 1..]].concat()))
        );
    }
}

#[test]
fn each_step_is_forced_and_needs_all_its_rules() {
    let (mut tally, mut seen) = (Tally::default(), BTreeMap::<String, usize>::new());
    for seed in seeds(0..400) {
        let random = &mut Rng::with_seed(seed);
        let puzzle = match seed % 5 {
            0 => Puzzle::mixed(random),
            _ => Puzzle::new(random, [1, 1, 6][seed as usize % 3]),
        };
        let mut loader = Loader::new();
        loader.tuning = Some(tuning(seed));
        let template = loader.open_text("model.cp", puzzle.text.clone());
        let tutor = match Tutor::new(&template, &Options::default()) {
            Err(error) if error.to_string().contains("64 bits") => continue,
            tutor => tutor.unwrap(),
        };
        let vars = puzzle.names.iter().flat_map(|name| tutor.program().vars(name).unwrap());
        let values =
            |at: usize| Vec::from_iter(BTreeSet::from_iter(puzzle.all.iter().map(|it| it[at])));
        let (vars, declared) = (vars.collect(), (0..puzzle.start.len()).map(values).collect());
        let mut reader =
            Reader { puzzle: &puzzle, vars, declared, candidates: puzzle.start.clone() };

        // Each entry is right for some solution, but for a few slips.
        let every = Vec::from_iter(0..puzzle.rules.len());
        let (solutions, mut entries) = (puzzle.solutions(&puzzle.start, &every), Vec::new());
        for at in random.choose_multiple(0..reader.vars.len(), [0, 4][seed as usize % 2]) {
            let source =
                if random.u8(..12) == 0 { &puzzle.all.iter().collect() } else { &solutions };
            entries.push((at, source[random.usize(..source.len())][at]));
            reader.candidates[at].retain(|&value| value == entries[entries.len() - 1].1);
        }
        let mut given =
            Vec::from_iter(entries.iter().map(|&(at, it)| (reader.vars[at], IntSet::from([it]))));
        // A player with no entries has pencilled in some values, among them those of one solution.
        for at in (0..reader.vars.len()).filter(|_| seed % 4 == 2 && !solutions.is_empty()) {
            if (3..=9).contains(&reader.candidates[at].len()) {
                reader.candidates[at]
                    .retain(|&value| value == solutions[0][at] || random.u8(..4) > 0);
                given.push((reader.vars[at], reader.candidates[at].iter().copied().collect()));
            }
        }
        let solutions = puzzle.solutions(&reader.candidates, &every);
        let mut hints = tutor.hints_from(&given).unwrap();
        if seed % 3 == 0 {
            hints = hints.in_parts();
        }
        let mut kinds = BTreeSet::new();
        for hint in hints.by_ref().map(Result::unwrap) {
            for step in &hint.steps {
                reader.take(step);
                kinds.insert(step.level.to_string());
                kinds.extend(step.sum.as_ref().map(|_| "sum".to_string()));
                kinds.extend(step.chain.first().map(|_| "chain".to_string()));
            }
            assert!(
                reader.forces(&reader.candidates, &[], &hint.values),
                "{}\n{hint}",
                puzzle.text
            );
        }
        let is_open = |at: &usize| solutions.iter().any(|it| it[*at] != solutions[0][*at]);
        let open = Vec::from_iter((0..reader.vars.len()).filter(is_open));
        let unfilled = (0..reader.vars.len()).filter(|&at| reader.candidates[at].len() > 1);
        assert!(solutions.is_empty() || unfilled.eq(open.iter().copied()), "{}", puzzle.text);
        kinds.insert(String::from(match &hints.standing {
            Standing::Unique if !solutions.is_empty() && open.is_empty() => "unique",
            Standing::Several { open: named } if named.len() == open.len().max(1) => "several",
            Standing::Mistaken { wrong, each } if solutions.is_empty() => {
                reader.check_mistakes(&entries, wrong, *each);
                if *each { "wrong entry" } else { "wrong together" }
            }
            other => panic!("{other:?} with {} solutions\n{}", solutions.len(), puzzle.text),
        }));
        kinds.into_iter().for_each(|kind| *seen.entry(kind).or_default() += 1);
        tally.add(tutor.program().model(), !solutions.is_empty());
    }
    // Each level, sums, chains, and the four ways to stand.
    assert!(seen.len() == Level::ALL.len() + 6 && seen.values().all(|&it| it >= 3), "{seen:?}");
    tally.expect(&[Route::Finishes("learning"), Route::WaysToATotal, Route::SumOfRules]);
}

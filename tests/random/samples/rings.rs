//! Puzzles on a ring of variables, large enough to need real search, and a plain backtracker.

use fastrand::Rng;

/// A constraint on the variables at some places of the ring.
#[derive(Clone)]
enum Rule {
    Different(Vec<usize>),
    Sum(Vec<(i64, usize)>, &'static str, i64),
    Apart(usize, usize, i64),
    /// It applies unless the variable at this place has this value.
    Unless(usize, i64, Box<Rule>),
}

fn name(at: usize) -> String {
    format!("x{at}")
}

impl Rule {
    fn random(random: &mut Rng, count: usize, top: i64, tests: &[&'static str]) -> Rule {
        let mut places: Vec<usize> = (0..count).collect();
        random.shuffle(&mut places);
        places.truncate(random.usize(2..=tests.len()));
        match random.u8(..5) {
            0 | 1 => Rule::Different(places),
            2 => Rule::Apart(places[0], places[1], random.i64(1..=2)),
            _ => {
                let terms: Vec<_> = places.iter().map(|&at| (random.i64(1..=2), at)).collect();
                let middle = terms.iter().map(|term| term.0).sum::<i64>() * (top + 1) / 2;
                Rule::Sum(terms, tests[random.usize(..tests.len())], middle + random.i64(0..=2))
            }
        }
    }

    fn moved(&self, to: &impl Fn(usize) -> usize) -> Rule {
        match self {
            Rule::Different(places) => Rule::Different(places.iter().map(|&at| to(at)).collect()),
            Rule::Sum(terms, test, total) => {
                Rule::Sum(terms.iter().map(|&(a, at)| (a, to(at))).collect(), test, *total)
            }
            &Rule::Apart(a, b, gap) => Rule::Apart(to(a), to(b), gap),
            Rule::Unless(at, value, rule) => Rule::Unless(to(*at), *value, rule.moved(to).into()),
        }
    }

    fn text(&self) -> String {
        match self {
            Rule::Different(places) => {
                let names: Vec<_> = places.iter().map(|&at| name(at)).collect();
                format!("all_different({})\n", names.join(", "))
            }
            Rule::Sum(terms, test, total) => format!("{} {test} {total}\n", sum_text(terms)),
            &Rule::Apart(a, b, gap) => format!("abs({} - {}) != {gap}\n", name(a), name(b)),
            Rule::Unless(at, value, rule) => format!("{} = {value} or {}", name(*at), rule.text()),
        }
    }

    /// `None` while a variable has no value.
    fn holds(&self, x: &[i64]) -> Option<bool> {
        Some(match self {
            Rule::Different(places) => {
                let seen = places.iter().try_fold(0u32, |seen, &at| Some(seen | 1 << x.get(at)?));
                seen?.count_ones() as usize == places.len()
            }
            Rule::Sum(terms, "!=", total) => sum(terms, x)? != *total,
            Rule::Sum(terms, "=", total) => sum(terms, x)? == *total,
            Rule::Sum(terms, _, total) => sum(terms, x)? <= *total,
            &Rule::Apart(a, b, gap) => (x.get(a)? - x.get(b)?).abs() != gap,
            Rule::Unless(at, value, rule) => x.get(*at)? == value || rule.holds(x)?,
        })
    }
}

fn sum(terms: &[(i64, usize)], x: &[i64]) -> Option<i64> {
    terms.iter().map(|&(a, at)| Some(a * x.get(at)?)).sum()
}

fn sum_text(terms: &[(i64, usize)]) -> String {
    terms.iter().map(|&(a, at)| format!("{a} * {}", name(at))).collect::<Vec<_>>().join(" + ")
}

fn backtrack(rules: &[Rule], count: usize, top: i64, x: &mut Vec<i64>, found: &mut Vec<Vec<i64>>) {
    if rules.iter().any(|rule| rule.holds(x) == Some(false)) {
        return;
    } else if x.len() == count {
        return found.push(x.clone());
    }
    for value in 1..=top {
        x.push(value);
        backtrack(rules, count, top, x, found);
        x.pop();
    }
}

pub struct Ring {
    pub text: String,
    /// The names of the variables that are not helpers. They come first.
    pub visible: Vec<String>,
    /// In dictionary order, with the helpers.
    pub solutions: Vec<Vec<i64>>,
}

impl Ring {
    fn new(rules: &[Rule], count: usize, visible: usize, top: i64) -> Ring {
        let declare = |at| {
            format!("{} {} in 1..{top}\n", if at < visible { "var" } else { "helper" }, name(at))
        };
        let text = (0..count).map(declare).chain(rules.iter().map(Rule::text)).collect();
        let mut solutions = Vec::new();
        backtrack(rules, count, top, &mut Vec::new(), &mut solutions);
        Ring { text, visible: (0..visible).map(name).collect(), solutions }
    }

    /// Turning the ring, and perhaps mirroring it, leaves the model unchanged. Every third has one
    /// more constraint, which spoils that.
    pub fn symmetric(random: &mut Rng, count: usize, top: i64) -> Ring {
        let (mut rules, tests) = (Vec::new(), ["!=", "<=", "!="]);
        for _ in 0..random.usize(1..=2) {
            let rule = Rule::random(random, count, top, &tests);
            let mirrored = random.bool().then(|| rule.moved(&|at| count - 1 - at));
            for rule in [rule].into_iter().chain(mirrored) {
                rules.extend((0..count).map(|turn| rule.moved(&|at| (at + turn) % count)));
            }
        }
        rules.extend((random.u8(..3) == 0).then(|| Rule::random(random, count, top, &tests)));
        Ring::new(&rules, count, count, top)
    }

    /// Few solutions, often behind a long dead end, perhaps with helpers, an order and an
    /// objective.
    pub fn tight(random: &mut Rng) -> Ring {
        let (count, top) = (random.usize(6..=8), random.i64(3..=4));
        let tests = ["=", "=", "<=", "!="];
        let mut rules: Vec<Rule> =
            (0..random.usize(4..=9)).map(|_| Rule::random(random, count, top, &tests)).collect();
        let (dead_end, value) = (random.u8(..3), random.i64(2..=top));
        let pair =
            |a, b, test| Rule::Unless(0, value, Rule::Sum(vec![(1, a), (-1, b)], test, 0).into());
        if dead_end == 1 {
            // One pigeon too many, in pairs that no propagator sees as a whole: hard for learning.
            let first = count - 1 - top as usize;
            let pairs = (first..count).flat_map(|a| (first..a).map(move |b| (a, b)));
            rules.splice(..3, pairs.map(|(a, b)| pair(a, b, "!=")));
        } else if dead_end == 2 {
            // A contradiction in the last two variables: hard without learning.
            rules.splice(..3, ["=", "!="].map(|test| pair(count - 2, count - 1, test)));
        }
        let mut ring = Ring::new(&rules, count, count - random.usize(..4).saturating_sub(1), top);
        if dead_end == 2 || random.u8(..3) == 0 {
            let names: Vec<_> = (0..random.usize(count - 3..=count)).map(name).collect();
            ring.text += &format!("search {}\n", names.join(", "));
        }
        if random.u8(..3) == 0 {
            let terms: Vec<_> = (0..count).map(|at| (random.i64(-9..=9), at)).collect();
            ring.text += &format!("minimize {}\n", sum_text(&terms));
            let best = ring.solutions.iter().map(|x| sum(&terms, x)).min();
            ring.solutions.retain(|x| Some(sum(&terms, x)) == best);
        }
        ring
    }
}

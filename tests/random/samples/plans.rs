//! Small problems of the everyday kinds, on one list `x`, each with a cost.

use fastrand::Rng;

use super::assignments;

/// Some text of the model, and what it comes to at given values.
struct Part<T>(String, Meaning<T>);
type Meaning<T> = Box<dyn Fn(&[i64]) -> T>;

pub struct Plan {
    pub text: String,
    /// In dictionary order, each with the value of the objective.
    pub solutions: Vec<(Vec<i64>, i64)>,
    pub maximises: bool,
    /// Whether a coefficient has more bits than floating point keeps.
    pub is_huge: bool,
}

struct Draft {
    random: Rng,
    count: usize,
    range: [i64; 2],
    rules: Vec<Part<bool>>,
    terms: Vec<Part<i128>>,
    /// About the largest coefficient.
    scale: i64,
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}

fn dot(weights: &[i64], values: impl IntoIterator<Item = i64>) -> i128 {
    weights.iter().zip(values).map(|(&a, x)| i128::from(a) * i128::from(x)).sum()
}

fn weighted(weights: &[i64], item: impl Fn(usize) -> String) -> String {
    joined((1..).zip(weights).map(|(at, a)| format!("({a}) * {}", item(at))), " + ")
}

impl Draft {
    fn rule(&mut self, text: String, holds: impl Fn(&[i64]) -> bool + 'static) {
        self.rules.push(Part(text, Box::new(holds)));
    }

    fn term(&mut self, text: String, value: impl Fn(&[i64]) -> i128 + 'static) {
        self.terms.push(Part(text, Box::new(value)));
    }

    fn numbers(&mut self, count: usize, low: i64, high: i64) -> Vec<i64> {
        (0..count).map(|_| self.random.i64(low..=high)).collect()
    }

    /// They may be so near each other that floating point cannot tell them apart.
    fn weights(&mut self, count: usize, most: i64) -> Vec<i64> {
        let least = if self.random.bool() { (most - 9).max(1) } else { most / 8 };
        self.numbers(count, least, most)
    }

    /// The largest price that keeps the objective within 64 bits.
    fn dearest(&self) -> i64 {
        let reach = self.range[0].abs().max(self.range[1]).max(1);
        self.scale.min((1 << 62) / reach / (self.count as i64 + 1))
    }

    fn prices(&mut self) {
        let mut prices = self.weights(self.count, self.dearest());
        prices.iter_mut().for_each(|it| *it *= [1, 1, 1, 1, -1, 0][self.random.usize(..6)]);
        if self.range == [0, 1] && self.terms.is_empty() {
            prices[0] = self.scale;
        }
        self.term(weighted(&prices, |at| format!("x[{at}]")), move |x| dot(&prices, x.to_vec()));
    }

    fn lookups(&mut self) {
        let ([low, high], most) = (self.range, self.dearest());
        for at in 0..self.count {
            let row = self.weights((high - low + 1) as usize, most);
            let text = format!("{row:?}[x[{}] + ({})]", at + 1, 1 - low);
            self.term(text, move |x| row[(x[at] - low) as usize].into());
        }
    }

    /// A row that some point meets.
    fn row(&mut self) {
        let mut weights = self.weights(self.count, self.scale);
        weights.iter_mut().for_each(|it| *it *= [1, 1, 1, 1, -1, 0][self.random.usize(..6)]);
        let point = self.numbers(self.count, self.range[0], self.range[1]);
        let total = dot(&weights, point).clamp(-(1 << 62), i64::MAX.into());
        let relation = ["<=", "<=", "<=", ">=", ">=", "="][self.random.usize(..6)];
        let text = format!("{} {relation} {total}", weighted(&weights, |at| format!("x[{at}]")));
        self.rule(text, move |x| match (dot(&weights, x.to_vec()), relation) {
            (sum, "<=") => sum <= total,
            (sum, ">=") => sum >= total,
            (sum, _) => sum == total,
        });
    }

    /// How many of a few variables have a value: at least one, at most one, or an odd number.
    fn few(&mut self, kind: usize, most: usize) {
        let size = self.random.usize(2..=most);
        let (places, value) = (self.random.choose_multiple(0..self.count, size), self.range[1]);
        let items = joined(places.iter().map(|at| format!("x[{}] = {value}", at + 1)), ", ");
        let text = format!("count({items}) {}", [">= 1", "<= 1", "mod 2 = 1", "mod 2 = 0"][kind]);
        self.rule(text, move |x| {
            let count = places.iter().filter(|&&at| x[at] == value).count();
            [count >= 1, count <= 1, count % 2 == 1, count % 2 == 0][kind]
        });
    }

    fn pair(&mut self, kind: usize) {
        let [a, b, c] = [(); 3].map(|()| self.random.usize(..self.count));
        let ([p, q, r], k) = ([a, b, c].map(|at| format!("x[{}]", at + 1)), self.random.i64(-1..3));
        match kind {
            0 if a == b => {}
            0 => self.rule(format!("{p} != {q}"), move |x| x[a] != x[b]),
            1 => self.rule(format!("{p} = {k} -> {q} < {r}"), move |x| x[a] != k || x[b] < x[c]),
            2 => self.rule(format!("{p} * {q} >= {r} + ({k})"), move |x| x[a] * x[b] >= x[c] + k),
            3 => self.rule(format!("abs({p} - {q}) != {k}"), move |x| (x[a] - x[b]).abs() != k),
            4 => self.rule(format!("max({p}, {q}) >= {r}"), move |x| x[a].max(x[b]) >= x[c]),
            5 => {
                self.rule(format!("{p} * ({p} - ({k})) >= {q}"), move |x| x[a] * (x[a] - k) >= x[b])
            }
            7 => self.rule(format!("x[{p} mod 3 + 1] > max({q} - 9, {r} + ({k}))"), move |x| {
                x[x[a] as usize % 3] > (x[b] - 9).max(x[c] + k)
            }),
            _ => self.rule(format!("{p} + ({k}) <= {q} or {q} + 2 <= {r}"), move |x| {
                x[a] + k <= x[b] || x[b] + 2 <= x[c]
            }),
        }
    }

    fn tour(&mut self) {
        let may_skip = self.random.u8(..4) == 0;
        self.rule(format!("{}circuit(x)", if may_skip { "sub" } else { "" }), move |x| {
            let stops = Vec::from_iter((0..x.len()).filter(|&at| x[at] != at as i64 + 1));
            let mut at = stops.first().copied().unwrap_or(0);
            let mut seen = Vec::from_iter(stops.iter().map(|_| {
                at = x[at] as usize - 1;
                at
            }));
            seen.sort();
            seen == stops && (may_skip || stops.len() == x.len())
        });
        self.lookups();
        if !may_skip && self.random.bool() {
            self.loads();
        }
    }

    /// What a van takes on between the first two nodes, which are its depot, must fit in it.
    fn loads(&mut self) {
        let (demands, room) = (self.numbers(self.count, 1, 4), self.random.i64(5..=9));
        let stops = format!("3..{}", self.count);
        let rule = if self.random.bool() {
            format!("for j in {stops} {{ x[i] = j -> load[j] >= load[i] + demand[j] }}")
        } else {
            "x[i] > 2 -> load[x[i]] >= load[i] + demand[x[i]]".into()
        };
        let text = format!(
            "let demand = {demands:?}\nhelper load[{}] in 0..{room}\nfor i in {stops} {{ load[i] >= demand[i]; {rule} }}",
            self.count
        );
        self.rule(text, move |x| {
            let after = |&at: &usize| Some(x[at] as usize - 1).filter(|&next| next > 1);
            let route = |first| std::iter::successors(Some(first), after).take(x.len());
            (2..x.len()).all(|first| route(first).map(|at| demands[at]).sum::<i64>() <= room)
        });
    }

    fn bins(&mut self) {
        let sizes = self.weights(self.count, self.scale.min(1 << 60));
        let room = sizes.iter().sum::<i64>() / self.random.i64(2..=3) + sizes[0] / 2;
        for bin in 1..=self.range[1] {
            let (load, sizes) =
                (weighted(&sizes, |at| format!("(x[{at}] = {bin})")), sizes.clone());
            self.rule(format!("{load} <= {room}"), move |x| {
                dot(&sizes, x.iter().map(|&it| i64::from(it == bin))) <= room.into()
            });
            self.term(format!("any(y = {bin} for y in x)"), move |x| x.contains(&bin).into());
        }
    }

    fn schedule(&mut self) {
        let (lengths, uses) = (self.numbers(self.count, 1, 3), self.numbers(self.count, 1, 2));
        let (room, ends) = (self.random.i64(2..=3), lengths.clone());
        let is_single = self.random.bool();
        let text = if is_single {
            format!("no_overlap(x, {lengths:?})")
        } else {
            format!("cumulative(x, {lengths:?}, {uses:?}, {room})")
        };
        self.rule(text, move |x| {
            x.iter().all(|time| {
                let running =
                    (0..x.len()).filter(|&at| (x[at]..x[at] + lengths[at]).contains(time));
                running.map(|at| if is_single { room } else { uses[at] }).sum::<i64>() <= room
            })
        });
        let text = format!("max(x[i] + {ends:?}[i] for i in 1..{})", self.count);
        self.term(text, move |x| x.iter().zip(&ends).map(|(a, b)| a + b).max().unwrap().into());
    }

    /// Two starts to each rectangle.
    fn boxes(&mut self) {
        let sides = self.numbers(6, 1, 3);
        let (widths, heights) = (sides[..3].to_vec(), sides[3..].to_vec());
        let text = format!("no_overlap_2d(x[1..3], x[4..6], {widths:?}, {heights:?})");
        self.rule(text, move |x| {
            let apart = |a: usize, b: usize| x[a] + sides[a] <= x[b] || x[b] + sides[b] <= x[a];
            [(0, 1), (0, 2), (1, 2)].iter().all(|&(a, b)| apart(a, b) || apart(a + 3, b + 3))
        });
        let text = format!("max(x[i] + {widths:?}[i] for i in 1..3)");
        self.term(text, move |x| x.iter().zip(&widths).map(|(a, b)| a + b).max().unwrap().into());
    }

    /// The first two are open or not, and each serves a few of its own four.
    fn sites(&mut self) {
        for site in 0..2 {
            let (first, most) = (2 + 4 * site, self.random.i64(2..=3));
            let (own, open) = (format!("x[{}..{}]", first + 1, first + 4), site + 1);
            let text = format!("sum({own}) <= {most}\nfor y in {own} {{ y <= x[{open}] }}");
            self.rule(text, move |x| x[first..first + 4].iter().sum::<i64>() <= most * x[site]);
        }
        self.row();
    }

    fn fill(&mut self, kind: usize) {
        let some = self.random.usize(1..=4);
        match kind {
            0..=2 => (0..some).for_each(|_| self.row()),
            3 => (0..3 * some).for_each(|_| self.few(0, 3)),
            4 => (0..5 * some).for_each(|_| self.few(1, 2)),
            5 => (0..2 * some).for_each(|at| self.few(2 + at % 2, 6)),
            6 => return self.tour(),
            7 => {
                self.rule("all_different(x)".into(), |x| {
                    (1..=x.len() as i64).all(|v| x.contains(&v))
                });
                return self.lookups();
            }
            8 => return self.bins(),
            9 => {
                (0..3 * some).for_each(|_| self.pair(0));
                return self.term("max(x)".into(), |x| (*x.iter().max().unwrap()).into());
            }
            10 => return self.schedule(),
            11 => return self.boxes(),
            12 => self.sites(),
            _ => (1..=2 * some).for_each(|at| self.pair(6 + usize::from(at % 4 == 2))),
        }
        self.prices();
    }
}

impl Plan {
    pub fn sample(seed: u64) -> Plan {
        const SHAPES: [(usize, [i64; 2]); 14] = [
            (11, [0, 1]),
            (6, [0, 3]),
            (4, [-3, 4]),
            (11, [0, 1]),
            (11, [0, 1]),
            (10, [0, 1]),
            (6, [1, 6]),
            (5, [1, 5]),
            (6, [1, 4]),
            (6, [1, 4]),
            (4, [0, 7]),
            (6, [0, 3]),
            (10, [0, 1]),
            (3, [0, 17]),
        ];
        let (mut random, kind) = (Rng::with_seed(seed), seed as usize % SHAPES.len());
        let (count, range) = SHAPES[kind];
        let scale = [4, 30, 30, 100_000, 1 << 55, 1 << 62][random.usize(..6)];
        let mut draft = Draft { random, count, range, rules: vec![], terms: vec![], scale };
        draft.fill(kind);
        // What is added may spoil a symmetry or a dominance that the rest would have.
        while draft.random.u8(..5) < 2 {
            match draft.random.usize(..12) {
                kind @ 0..7 => draft.pair(kind),
                kind @ 7..10 => draft.few(kind - 7, 3),
                10 if scale < 1 << 55 => draft.prices(),
                _ => draft.row(),
            }
        }
        let Draft { mut random, rules, terms, .. } = draft;
        let maximises = random.u8(..8) < if matches!(kind, 0..=2 | 4) { 6 } else { 1 };
        let text = format!(
            "var x[{count}] in {}..{}\n{}\n{} {}\n",
            range[0],
            range[1],
            joined(rules.iter().map(|it| it.0.clone()), "\n"),
            if maximises { "maximize" } else { "minimize" },
            joined(terms.iter().map(|it| it.0.clone()), " + ")
        );
        let mut points = assignments(&vec![Vec::from_iter(range[0]..=range[1]); count]);
        points.retain(|x| rules.iter().all(|rule| rule.1(x)));
        let cost = |x: &[i64]| terms.iter().map(|term| term.1(x)).sum::<i128>().try_into().unwrap();
        let solutions = points.into_iter().map(|x| (x.clone(), cost(&x))).collect();
        Plan { text, solutions, maximises, is_huge: scale >= 1 << 55 }
    }
}

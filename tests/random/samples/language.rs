//! Makes random syntax trees. Each node is its text and a closure that evaluates it.

use fastrand::Rng;

use super::meaning::{CONNECTIVES, Fraction, GLOBALS, arithmetic, compare, fold};

/// The variables are `x y z p q hue`, and then the helper `h`.
pub const VISIBLE: usize = 6;
const NUMBERS: [(&str, usize); 4] = [("x", 0), ("y", 1), ("z", 2), ("h", 6)];
const DEFS: &str = "
def unless(a, b, c) { if a { not c } else { b } }
def gap(a, b) = abs(a - b)
def odd(n) { helper half in -400..400; n = 2 * half + 1 }
";

type Meaning<T> = Box<dyn Fn(&[i64]) -> T>;

pub struct Number {
    text: String,
    value: Meaning<Option<Fraction>>,
}

pub struct Condition {
    pub text: String,
    pub holds: Meaning<bool>,
}

pub struct Sample {
    pub text: String,
    pub domains: Vec<Vec<i64>>,
    pub constraints: Vec<Condition>,
    pub cost: Option<Number>,
}

impl Sample {
    /// The optimal ones, if there is a cost.
    pub fn solutions(&self) -> Vec<Vec<i64>> {
        let mut solutions = super::assignments(&self.domains);
        solutions.retain(|values| self.constraints.iter().all(|rule| (rule.holds)(values)));
        if let Some(cost) = &self.cost {
            let best = solutions.iter().filter_map(|values| cost.whole(values)).min();
            solutions.retain(|values| best.is_some() && cost.whole(values) == best);
        }
        solutions
    }
}

impl Number {
    fn new(text: String, value: impl Fn(&[i64]) -> Option<Fraction> + 'static) -> Number {
        Number { text: format!("({text})"), value: Box::new(value) }
    }

    pub fn whole(&self, values: &[i64]) -> Option<i128> {
        (self.value)(values)?.whole()
    }
}

fn condition(text: String, holds: impl Fn(&[i64]) -> Option<bool> + 'static) -> Condition {
    Condition {
        text: format!("({text})"),
        holds: Box::new(move |values| holds(values).unwrap_or(false)),
    }
}

/// Puts texts in place of `$a`, `$b` and so on.
fn fill<'a>(template: &str, texts: impl Iterator<Item = &'a String>) -> String {
    ('a'..)
        .zip(texts)
        .fold(template.into(), |text, (letter, part)| text.replace(&format!("${letter}"), part))
}

fn places(template: &str) -> usize {
    ('a'..='f').filter(|letter| template.contains(&format!("${letter}"))).count()
}

pub struct Generator(Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())]
    }

    fn variable(&mut self) -> Number {
        let (name, index) = self.pick(&NUMBERS);
        Number::new(name.into(), move |values| Some(Fraction(values[index].into(), 1)))
    }

    /// It may be a constant. A constant that is undefined is an error, so at least one operand of
    /// each operation comes from `number` instead.
    fn operand(&mut self, depth: u32) -> Number {
        let constant = self.0.i128(-2..=3);
        if self.0.u32(..3) == 0 {
            Number::new(constant.to_string(), move |_| Some(Fraction(constant, 1)))
        } else {
            self.number(depth)
        }
    }

    fn number(&mut self, depth: u32) -> Number {
        let Some(depth) = depth.checked_sub(1) else { return self.variable() };
        let (a, b, c) = (self.number(depth), self.operand(depth), self.operand(depth.min(1)));
        match self.0.u32(..15) {
            0 | 1 => self.variable(),
            2..=6 => {
                let operator = self.pick(&["+", "-", "+", "-", "*", "*", "/", "div", "mod"]);
                let (a, b) = if self.0.bool() { (a, b) } else { (b, a) };
                Number::new(format!("{} {operator} {}", a.text, b.text), move |v| {
                    arithmetic(operator, (a.value)(v)?, (b.value)(v)?)
                })
            }
            7 => {
                let (a, b) = (self.variable(), self.variable());
                // The remainder keeps the exponent small even while its variable's domain is wide.
                Number::new(format!("{} ^ ({} mod 4 - 1)", a.text, b.text), move |v| {
                    arithmetic("^", (a.value)(v)?, Fraction(b.whole(v)?.rem_euclid(4) - 1, 1))
                })
            }
            8 => {
                let function =
                    self.pick(&["sum", "product", "min", "max", "number", "distinct_count"]);
                let text = format!("{function}({}, [{}, {}])", a.text, b.text, c.text);
                Number::new(text, move |v| {
                    fold(function, &[(a.value)(v)?, (b.value)(v)?, (c.value)(v)?])
                })
            }
            9 => Number::new(format!("-gap({}, {})", a.text, b.text), move |v| {
                arithmetic("-", (a.value)(v)?, (b.value)(v)?)
                    .map(|gap| Fraction(-gap.0.abs(), gap.1))
            }),
            10 => {
                let test = self.condition(depth);
                let text = format!("if {} then {} else {}", test.text, b.text, c.text);
                Number::new(
                    text,
                    move |v| if (test.holds)(v) { (b.value)(v) } else { (c.value)(v) },
                )
            }
            11 => Number::new(format!("[{}, 2, {}][{}]", b.text, c.text, a.text), move |v| match a
                .whole(
                v,
            )? {
                1 => (b.value)(v),
                2 => Some(Fraction(2, 1)),
                3 => (c.value)(v),
                _ => None,
            }),
            13 => {
                let value = self.0.i128(0..=1);
                let text = format!("count(item = {value} for item in [x, y, z, {}])", a.text);
                Number::new(text, move |v| {
                    let items = v[..3].iter().map(|&item| Some(item.into())).chain([a.whole(v)]);
                    Some(Fraction(items.filter(|&item| item == Some(value)).count() as i128, 1))
                })
            }
            12 => {
                let column = self.variable();
                let text = format!("[[{}, 1], [{}]][{}, {}]", b.text, c.text, a.text, column.text);
                Number::new(text, move |v| match (a.whole(v)?, column.whole(v)?) {
                    (1, 1) => (b.value)(v),
                    (1, 2) => Some(Fraction(1, 1)),
                    (2, 1) => (c.value)(v),
                    _ => None,
                })
            }
            _ => {
                let tests = [self.condition(depth), self.condition(depth)];
                let text = format!("count({}, {}) + weight[hue]", tests[0].text, tests[1].text);
                Number::new(text, move |v| {
                    Some(Fraction(
                        tests.iter().filter(|test| (test.holds)(v)).count() as i128
                            + [0, 1, -1][v[5] as usize - 1],
                        1,
                    ))
                })
            }
        }
    }

    fn condition(&mut self, depth: u32) -> Condition {
        let inner = depth.saturating_sub(1);
        let (a, b, c) = (self.number(depth), self.operand(inner), self.operand(0));
        match self.0.u32(..if depth == 0 { 7 } else { 15 }) {
            0 => {
                let (text, index, least) = self.pick(&[
                    ("p", 3, 1),
                    ("q", 4, 1),
                    ("hue != red", 5, 2),
                    ("hue > green", 5, 3),
                ]);
                condition(text.into(), move |v| Some(v[index] >= least))
            }
            1..=3 => {
                let operator = self.pick(&["=", "!=", "<", "<=", ">", ">="]);
                condition(format!("{} {operator} {}", a.text, b.text), move |v| {
                    Some(compare(operator, (a.value)(v)?, (b.value)(v)?))
                })
            }
            4 => condition(format!("{} <= {} < {}", b.text, a.text, c.text), move |v| {
                Some((b.value)(v)? <= (a.value)(v)? && (a.value)(v)? < (c.value)(v)?)
            }),
            5 | 6 => {
                let (is_in, form) = (self.0.bool(), self.0.usize(..3));
                let set = [
                    "{-2, 0..1, 3}".into(),
                    format!("[{}, {}]", b.text, c.text),
                    format!("{}..2", c.text),
                ];
                condition(
                    format!("{} {} {}", a.text, if is_in { "in" } else { "not in" }, set[form]),
                    move |v| {
                        let item = (a.value)(v)?;
                        Some(
                            is_in
                                == match form {
                                    0 => item
                                        .whole()
                                        .is_some_and(|item| [-2, 0, 1, 3].contains(&item)),
                                    1 => [(b.value)(v)?, (c.value)(v)?].contains(&item),
                                    _ => item.whole().is_some_and(|item| {
                                        (c.whole(v).unwrap()..=2).contains(&item)
                                    }),
                                },
                        )
                    },
                )
            }
            7 => {
                let tests = [self.condition(inner), self.condition(inner)];
                let text = format!("[{}, {}][{}]", tests[0].text, tests[1].text, a.text);
                condition(text, move |v| {
                    Some((tests.get(usize::try_from(a.whole(v)? - 1).ok()?)?.holds)(v))
                })
            }
            8..=10 => {
                let (template, meaning) = self.pick(&GLOBALS);
                let items: Vec<Number> = (0..places(template))
                    .map(|at| if at == 0 { self.number(inner) } else { self.operand(0) })
                    .collect();
                condition(fill(template, items.iter().map(|item| &item.text)), move |v| {
                    Some(meaning(
                        &items.iter().map(|item| item.whole(v)).collect::<Option<Vec<_>>>()?,
                    ))
                })
            }
            _ => {
                let (template, meaning) = self.pick(&CONNECTIVES);
                let parts: Vec<Condition> =
                    (0..places(template)).map(|_| self.condition(inner)).collect();
                let text = fill(template, parts.iter().map(|part| &part.text));
                condition(text, move |v| {
                    Some(meaning(&parts.iter().map(|part| (part.holds)(v)).collect::<Vec<_>>()))
                })
            }
        }
    }

    fn statement(&mut self) -> Condition {
        let depth = self.0.u32(1..=2);
        let (a, b, n) = (self.condition(depth), self.condition(1), self.variable());
        let (text, holds): (String, Meaning<bool>) =
            match self.0.u32(..10) {
                0 => (
                    format!("if {} {{ odd({}) }}\nelse {{ {} }}", a.text, n.text, b.text),
                    Box::new(move |v| {
                        if (a.holds)(v) { n.whole(v).unwrap() % 2 != 0 } else { (b.holds)(v) }
                    }),
                ),
                1 => (
                    format!(
                        "for i in 0..3, [j] in [[i]] where i != 2 {{ let at = {} = j; at -> {} }}",
                        n.text, a.text
                    ),
                    Box::new(move |v| ![0, 1, 3].contains(&n.whole(v).unwrap()) || (a.holds)(v)),
                ),
                _ => return a,
            };
        Condition { text, holds }
    }

    pub fn sample(seed: u64) -> Sample {
        let mut generator = Generator(Rng::with_seed(seed));
        let mut domains =
            vec![vec![], vec![], vec![], vec![0, 1], vec![0, 1], vec![1, 2, 3], vec![]];
        let (mut declarations, mut narrowings) = (String::new(), String::new());
        for (name, index) in NUMBERS {
            let count = generator.0.usize(2..=4);
            domains[index] = generator.0.choose_multiple(-2..4, count);
            domains[index].sort();
            // A domain that is narrowed only at the end keeps the compiler from making tables.
            let (word, domain) =
                (if name == "h" { "helper" } else { "var" }, format!("{:?}", domains[index]));
            declarations += &format!(
                "{word} {name} in {}\n",
                if seed.is_multiple_of(2) { &domain } else { "-51..51" }
            );
            narrowings += &format!("{name} in {domain}\n");
        }
        let constraints: Vec<Condition> =
            (0..generator.0.usize(1..=3)).map(|_| generator.statement()).collect();
        let cost = seed.is_multiple_of(5).then(|| generator.number(2));
        let mut text = format!(
            "enum Colour = red, green, blue\nparam weight[Colour] = [0, 1, -1]\n{declarations}var p, q in bool\nvar hue in Colour{DEFS}"
        );
        text.extend(constraints.iter().map(|constraint| format!("{}\n", constraint.text)));
        text.extend(cost.iter().map(|cost| format!("minimize {} div 1\n", cost.text)));
        Sample { text: text + &narrowings, domains, constraints, cost }
    }
}

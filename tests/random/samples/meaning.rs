//! What the language's operations mean, written from its reference and sharing nothing with the
//! solver.

use std::collections::BTreeSet;

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Fraction(pub i128, pub i128);

impl Fraction {
    pub fn new(top: i128, bottom: i128) -> Option<Fraction> {
        let (mut a, mut b) = (top.abs(), bottom.abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        (bottom != 0).then(|| Fraction(top / a * bottom.signum(), bottom.abs() / a))
    }

    pub fn whole(self) -> Option<i128> {
        (self.1 == 1).then_some(self.0)
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Fraction) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Fraction) -> std::cmp::Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }
}

pub fn arithmetic(operator: &str, a: Fraction, b: Fraction) -> Option<Fraction> {
    let floor = |a: i128, b: i128| (b != 0).then(|| (a * b.signum()).div_euclid(b.abs()));
    match operator {
        "+" => Fraction::new(a.0 * b.1 + b.0 * a.1, a.1 * b.1),
        "-" => Fraction::new(a.0 * b.1 - b.0 * a.1, a.1 * b.1),
        "*" => Fraction::new(a.0 * b.0, a.1 * b.1),
        "/" => Fraction::new(a.0 * b.1, a.1 * b.0),
        "div" => Fraction::new(floor(a.whole()?, b.whole()?)?, 1),
        "mod" => Fraction::new(a.0 - b.0 * floor(a.whole()?, b.whole()?)?, 1),
        _ => Fraction::new(a.whole()?.pow(b.whole()?.try_into().ok()?), 1),
    }
}

pub fn fold(function: &str, items: &[Fraction]) -> Option<Fraction> {
    let reduce = |operator: &str, start: i128| {
        items.iter().try_fold(Fraction(start, 1), |all, &item| arithmetic(operator, all, item))
    };
    match function {
        "sum" => reduce("+", 0),
        "product" => reduce("*", 1),
        "min" => items.iter().min().copied(),
        "max" => items.iter().max().copied(),
        "number" => items.iter().try_fold(Fraction(0, 1), |all, &digit| {
            arithmetic("+", Fraction::new(10 * all.0, all.1)?, digit)
        }),
        _ => Fraction::new(BTreeSet::from_iter(items).len() as i128, 1),
    }
}

pub fn compare(operator: &str, a: Fraction, b: Fraction) -> bool {
    match operator {
        "=" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        _ => a >= b,
    }
}

/// Text with places `$a`, `$b` and so on, and what it means for their values.
type Template<T> = (&'static str, fn(&[T]) -> bool);

/// Constraints over up to six whole numbers.
pub const GLOBALS: [Template<i128>; 17] = [
    ("all_different($a, [$b, $c])", |v| v[0] != v[1] && v[0] != v[2] && v[1] != v[2]),
    ("all_equal($a, $b, $c)", |v| v[0] == v[1] && v[1] == v[2]),
    ("increasing($a, $b, $c)", |v| v[0] <= v[1] && v[1] <= v[2]),
    ("strictly_increasing([$a, $b])", |v| v[0] < v[1]),
    ("all_different_except([$a, $b, $c], $d)", |v| {
        (0..3).all(|i| v[i] == v[3] || !v[..i].contains(&v[i]))
    }),
    ("given([[$a, $b], [$c, 2]], [[1, 0], [0, 2]], 0) and $b div 1 = $b and $c div 1 = $c", |v| {
        v[0] == 1
    }),
    ("cardinality([$a, $b, $c], [0, 1], [$d, 1])", |v| {
        [(0, v[3]), (1, 1)]
            .iter()
            .all(|&(value, n)| v[..3].iter().filter(|&&x| x == value).count() as i128 == n)
    }),
    ("table([$a, $b], [[0, 1], [1, 1], [2, 0], [-1, 2], [0, 0]])", |v| {
        [[0, 1], [1, 1], [2, 0], [-1, 2], [0, 0]].contains(&[v[0], v[1]])
    }),
    ("regular([$a, $b, $c], [[1, 0, 1], [1, 1, 2], [2, 0, 1], [1, 2, 1]], 1, [1])", |v| {
        v[..3].iter().all(|x| (0..=2).contains(x))
            && (0..3).all(|i| v[i] != 1 || (i < 2 && v[i + 1] == 0))
    }),
    ("lex_less([$a, $b], [$c, $d])", |v| v[..2] < v[2..4]),
    ("lex_less_eq([$a, $b], [$c, $d])", |v| v[..2] <= v[2..4]),
    ("canonical([[$a, $b], [$c, $d]])", |v| {
        let images = [
            [1, 0, 3, 2],
            [2, 3, 0, 1],
            [3, 2, 1, 0],
            [0, 2, 1, 3],
            [2, 0, 3, 1],
            [1, 3, 0, 2],
            [3, 1, 2, 0],
        ];
        images.iter().all(|image| v[..4] <= image.map(|at| v[at])[..])
    }),
    ("inverse([$a, $b], [$c, $d])", |v| v[..4] == [1, 2, 1, 2] || v[..4] == [2, 1, 2, 1]),
    ("circuit([$a, $b, $c])", |v| v[..3] == [2, 3, 1] || v[..3] == [3, 1, 2]),
    ("no_overlap([$a, $b, 1], [$c, $d, 1])", |v| {
        v[2] >= 0 && v[3] >= 0 && load(&[[v[0], v[2], 1], [v[1], v[3], 1], [1, 1, 1]]) <= 1
    }),
    ("cumulative([$a, $b], [$c, 2], [$d, 1], $e)", |v| {
        v[2] >= 0 && v[3] >= 0 && load(&[[v[0], v[2], v[3]], [v[1], 2, 1]]) <= v[4]
    }),
    ("no_overlap_2d([$a, $b], [$c, $d], [$e, 2], [1, $f])", |v| {
        v[4] >= 0
            && v[5] >= 0
            && (load(&[[v[0], v[4], 1], [v[1], 2, 1]]) < 2
                || load(&[[v[2], 1, 1], [v[3], v[5], 1]]) < 2)
    }),
];

/// The most that tasks `[start, length, use]` use at once.
fn load(tasks: &[[i128; 3]]) -> i128 {
    let at = |time: i128| {
        tasks
            .iter()
            .filter(|task| (task[0]..task[0] + task[1]).contains(&time))
            .map(|task| task[2])
            .sum()
    };
    tasks.iter().map(|task| at(task[0])).max().unwrap()
}

/// Constraints over four conditions.
pub const CONNECTIVES: [Template<bool>; 13] = [
    ("not $a", |c| !c[0]),
    ("$a and $b", |c| c[0] && c[1]),
    ("$a or $b", |c| c[0] || c[1]),
    ("$a or $b or $c", |c| c[0] || c[1] || c[2]),
    ("$a xor $b xor $c", |c| c[0] ^ c[1] ^ c[2]),
    ("$a -> $b", |c| !c[0] || c[1]),
    ("$a -> $b -> $c", |c| !c[0] || !c[1] || c[2]),
    ("$a <-> $b", |c| c[0] == c[1]),
    ("if $a then $b else $c", |c| if c[0] { c[1] } else { c[2] }),
    ("any(all([$a, $b]), $c)", |c| (c[0] && c[1]) || c[2]),
    ("unless($a, $b, $c)", |c| if c[0] { !c[2] } else { c[1] }),
    ("runs([$a, $b, $c, $d], [1, 0, 1])", |c| {
        c.split(|&on| !on).map(<[bool]>::len).filter(|&run| run > 0).eq([1, 1])
    }),
    ("connected([[$a, $b], [$c, $d]])", |c| {
        c != [true, false, false, true] && c != [false, true, true, false]
    }),
];

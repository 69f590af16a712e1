//! Mixed-integer rounding (Marchand and Wolsey, 2001) of a sum of rows, in exact integers. On a row
//! of the simplex tableau it gives Gomory's cut, on a knapsack a lifted cover, and on
//! balances of stock or flow a flow cover.
//!
//! Each column, and the sum of each row, is measured from one of its bounds. That gives an inequality
//! in whole numbers that are not negative, which is divided and rounded down.

use crate::solver::presolve::gcd;
use crate::solver::relaxation::row::{Form, MAX_SIZE, Row, is_fractional};

/// What the multiples of a tableau row are scaled by before they are rounded.
const SCALE: i128 = 1 << 36;
/// How many parts of a whole a cut's coefficients tell apart.
const FINENESS: i128 = 600;
/// A cut with larger coefficients would upset the simplex.
const MAX_COEFFICIENT: i64 = 1 << 22;
/// The most rows in one sum, and the most of them with over two terms after the first.
const MAX_ROWS: usize = 20;
const MAX_LONGER: usize = 5;

/// A column or, past them, a row's sum, measured up from its lower bound or down from its upper.
#[derive(Clone, Copy)]
struct Distance {
    variable: usize,
    is_down: bool,
    coefficient: i128,
    width: i128,
    value: f64,
}

/// `distances <= total`.
#[derive(Clone)]
struct Base {
    distances: Vec<Distance>,
    total: i128,
}

impl Base {
    /// It must be an equation.
    fn negated(&self) -> Base {
        let negated = |it: &Distance| Distance { coefficient: -it.coefficient, ..*it };
        Base { distances: self.distances.iter().map(negated).collect(), total: -self.total }
    }

    fn turn(&mut self, at: usize) {
        let it = &mut self.distances[at];
        self.total -= it.coefficient * it.width;
        (it.is_down, it.coefficient, it.value) =
            (!it.is_down, -it.coefficient, it.width as f64 - it.value);
    }

    /// The rounding function for a divisor, and the new total.
    fn rounded(&self, divisor: i128) -> (impl Fn(i128) -> i128 + use<>, i128) {
        let rest = self.total.rem_euclid(divisor);
        let parts = (divisor - rest).min(FINENESS);
        let round = move |a: i128| {
            parts * a.div_euclid(divisor)
                + parts * (a.rem_euclid(divisor) - rest).max(0) / (divisor - rest)
        };
        (round, parts * self.total.div_euclid(divisor))
    }

    /// How far the point is from the cut, going by the distances that are not 0 there.
    fn depth(&self, divisor: i128) -> f64 {
        let (round, total) = self.rounded(divisor);
        let (mut excess, mut norm) = (-total as f64, 1e-9);
        for it in self.distances.iter().filter(|it| it.value > 1e-9) {
            let a = round(it.coefficient) as f64;
            (excess, norm) = (excess + a * it.value, norm + a * a);
        }
        excess / norm.sqrt()
    }
}

pub(crate) struct Rounding<'a> {
    pub rows: &'a [Row],
    pub bounds: &'a [[i64; 2]],
    pub values: &'a [f64],
    pub steps: usize,
}

impl Rounding<'_> {
    fn bounds_of(&self, variable: usize) -> [i128; 2] {
        let row = || self.rows[variable - self.bounds.len()].bounds;
        self.bounds.get(variable).copied().unwrap_or_else(row).map(i128::from)
    }

    /// That the rows' terms, less their sums, come to 0, measured from the nearer bounds.
    fn base(&mut self, multiples: &[(usize, i128)]) -> Base {
        let mut terms = Vec::new();
        for &(row, times) in multiples {
            terms.extend(
                self.rows[row].terms.iter().map(|&(at, a)| (at as usize, times * i128::from(a))),
            );
            terms.push((self.bounds.len() + row, -times));
        }
        self.steps += 16 * terms.len();
        terms.sort_unstable_by_key(|term| term.0);
        let mut base = Base { distances: Vec::new(), total: 0 };
        for same in terms.chunk_by(|a, b| a.0 == b.0) {
            let (variable, coefficient) = (same[0].0, same.iter().map(|term| term.1).sum::<i128>());
            let [low, high] = self.bounds_of(variable);
            base.total -= coefficient * low;
            if coefficient != 0 && low < high {
                let sum = || self.rows[variable - self.bounds.len()].sum(self.values);
                let value = self.values.get(variable).copied().unwrap_or_else(sum) - low as f64;
                base.distances.push(Distance {
                    variable,
                    is_down: false,
                    coefficient,
                    width: high - low,
                    value,
                });
                if 2.0 * value > (high - low) as f64 {
                    base.turn(base.distances.len() - 1);
                }
            }
        }
        base
    }

    fn cut(&mut self, base: &Base, divisor: i128) -> Option<Row> {
        let (round, total) = base.rounded(divisor);
        let mut sum = Form::constant(-total);
        for it in &base.distances {
            let a = round(it.coefficient) * if it.is_down { -1 } else { 1 };
            let terms = match it.variable.checked_sub(self.bounds.len()) {
                _ if a == 0 => continue,
                Some(row) => self.rows[row].terms.clone(),
                None => vec![(it.variable as u32, 1)],
            };
            let constant = -self.bounds_of(it.variable)[usize::from(it.is_down)] as i64;
            sum = sum.plus(a, &Form { terms, constant, is_lost: false });
        }
        self.steps += 16 * sum.terms.len() + 20 * base.distances.len();
        let mut sum = sum.merged();
        sum.range(self.bounds)?;
        let factor = 1 + sum.terms.iter().map(|term| term.1.abs()).max()? / MAX_COEFFICIENT;
        // What rounding takes from a term is least at the bound that the point is nearer to.
        let mut constant = i128::from(sum.constant);
        for (at, a) in sum.terms.iter_mut().filter(|_| factor > 1) {
            let [low, high] = self.bounds[*at as usize];
            let is_high = 2.0 * self.values[*at as usize] > low as f64 + high as f64;
            let new = if is_high { -(-*a).div_euclid(factor) } else { a.div_euclid(factor) };
            constant +=
                i128::from(*a - new * factor) * i128::from(if is_high { high } else { low });
            *a = new;
        }
        let total = i64::try_from((-constant).div_euclid(factor.into())).ok()?;
        let row = Row::new(Form { constant: 0, ..sum }, [None, Some(total)], self.bounds)?;
        Some(Row { is_lasting: false, ..row })
    }

    /// Gomory's cut, from multiples of the rows that isolate a column with a fractional value.
    pub fn of_tableau(&mut self, multiples: &[f64]) -> Option<Row> {
        let size: f64 =
            multiples.iter().zip(self.rows).map(|(times, row)| times.abs() * row.size).sum();
        if size.is_nan() || size >= MAX_SIZE as f64 {
            return None;
        }
        let multiples = multiples.iter().map(|times| (times * SCALE as f64).round() as i128);
        let mut base = self.base(&Vec::from_iter(multiples.enumerate().filter(|it| it.1 != 0)));
        // A coefficient that falls just short of a whole number is meant to be it.
        for it in &mut base.distances {
            let lack = (-it.coefficient).rem_euclid(SCALE);
            if lack.saturating_mul(it.width) < SCALE >> 12 {
                (it.coefficient, base.total) =
                    (it.coefficient + lack, base.total + lack * it.width);
            }
        }
        let rest = base.total.rem_euclid(SCALE);
        (rest.min(SCALE - rest) > SCALE / 100).then(|| self.cut(&base, SCALE))?
    }

    /// The tight rows that each column is in, the shortest first, if it is more than a flag.
    pub fn links(&mut self, tight: &[usize]) -> Vec<Vec<(usize, i64)>> {
        let mut links = vec![Vec::new(); self.bounds.len()];
        for &row in tight {
            self.steps += self.rows[row].terms.len();
            for &(at, a) in &self.rows[row].terms {
                let [low, high] = self.bounds[at as usize];
                links[at as usize].extend((high.abs_diff(low) > 1).then_some((row, a)));
            }
        }
        links.iter_mut().for_each(|rows| rows.sort_by_cached_key(|it| self.rows[it.0].terms.len()));
        links
    }

    /// A cut from a tight row. While there is none, other rows are added to cancel the columns that
    /// are far from their bounds: first by rows of two terms, such as `amount <= 100 * open`.
    pub fn of_row(&mut self, row: usize, links: &[Vec<(usize, i64)>]) -> Option<Row> {
        let (mut multiples, mut longer) = (vec![(row, 1i128)], 0);
        loop {
            let base = self.base(&multiples);
            let link = |it: &Distance| {
                let mut rows = links.get(it.variable).filter(|_| it.value > 1e-6)?.iter();
                let &(row, a) = rows.find(|link| multiples.iter().all(|used| used.0 != link.0))?;
                let own = if it.is_down { -it.coefficient } else { it.coefficient };
                Some(((self.rows[row].terms.len() == 2, it.value.to_bits()), row, a.into(), own))
            };
            let next = base.distances.iter().filter_map(link).max();
            let is_short = next.is_some_and(|it| it.0.0) && multiples.len() < MAX_ROWS;
            if multiples.len() == 1 || !is_short {
                let found = [base.negated(), base].map(|base| self.deepest(base));
                let best = found.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((_, base, divisor)) = best {
                    return self.cut(&base, divisor);
                }
            }
            longer += usize::from(!is_short);
            let (_, row, a, own) = next.filter(|_| longer <= MAX_LONGER)?;
            let common = gcd(a, own);
            let [a, own] = [a, own].map(|it| i32::try_from(it / common).ok().map(i128::from));
            for (_, times) in &mut multiples {
                *times = i32::try_from(*times * a?).ok()?.into();
            }
            multiples.push((row, -own?));
        }
    }

    /// The deepest of the cuts by a few divisors: its depth, its base and its divisor.
    fn deepest(&mut self, mut base: Base) -> Option<(f64, Base, i128)> {
        // A row's sum is at its bound, and can only take away.
        base.distances.retain(|it| it.variable < self.bounds.len() || it.coefficient < 0);
        let sizes = || base.distances.iter().map(|it| it.coefficient.abs());
        let largest = sizes().max().filter(|&largest| sizes().any(|size| size < largest))?;
        let is_loose = |&at: &usize| is_fractional(base.distances[at].value);
        let mut loose = Vec::from_iter((0..base.distances.len()).filter(is_loose));
        loose.sort_by(|&a, &b| base.distances[b].value.total_cmp(&base.distances[a].value));
        loose.truncate(8);
        let mut sizes =
            Vec::from_iter(loose.iter().map(|&at| base.distances[at].coefficient.abs()));
        sizes.push(largest);
        sizes.sort_unstable();
        sizes.dedup();
        let (mut best, mut record) = (None, 1e-3);
        // Turning the columns that are nearly at their other bound makes a cover.
        for turned in [None].into_iter().chain(loose.into_iter().map(Some)) {
            turned.inspect(|&at| base.turn(at));
            let covering =
                base.distances.iter().filter(|it| it.is_down).map(|it| it.coefficient.abs()).max();
            for divisor in sizes.iter().copied().chain(covering) {
                self.steps += 4 * base.distances.len();
                let depth = base.depth(divisor);
                if depth > record {
                    (best, record) = (Some((depth, base.clone(), divisor)), depth);
                }
            }
        }
        best
    }
}

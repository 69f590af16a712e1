//! Counts the integer points of a polytope without visiting them (Barvinok, 1994).
//!
//! By Brion's theorem, their generating function is the sum of those of the cones at its corners.
//! Each cone is cut, on the dual side and with signs, into cones whose edges are a basis of the
//! lattice. The function of such a cone is a product of geometric series, and the count is the sum
//! of their constant terms. De Loera, Hemmecke, Tauzer and Yoshida (2004) give the details.

use dashu_base::{Abs, BitTest, DivEuclid, RemEuclid};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashSet;

use super::dictionary::{Dictionary, Inequality, exchange};
use super::reduction::reduce;
use super::vector::{Vector, dot, nearest};
use crate::solver::random::Rng;

/// Each inequality is loosened by a random fraction with this many bits. That admits no more integer
/// points, and all but surely leaves each corner with as many faces as there are dimensions.
const FRACTION_BITS: usize = 60;

/// The sum is taken modulo the first prime `2^n - 1` that is larger than any possible count.
const MERSENNE_EXPONENTS: [usize; 5] = [127, 521, 1279, 2203, 4253];

/// The random numbers were unlucky, and nothing is known.
pub(crate) struct Degenerate;

struct Cone {
    /// For each coordinate, how it changes along each edge, over the denominator.
    edges: Vec<Vector>,
    denominator: IBig,
    /// The value at the apex of the inequality that each edge leaves, over `scale`.
    levels: Vector,
    scale: IBig,
    is_subtracted: bool,
}

/// A count that is made a step at a time.
pub(crate) struct PointCount {
    totals: Vector,
    corners: Vec<Dictionary>,
    seen: FxHashSet<Vec<usize>>,
    cones: Vec<Cone>,
    /// A random direction, along which the generating functions are taken.
    direction: Vector,
    prime: IBig,
    /// The coefficients of `e^y` and of `y / (e^y - 1)`.
    exponential: Vector,
    todd: Vector,
    /// The sum so far is this fraction.
    numerator: IBig,
    denominator: IBig,
}

fn sorted(tight: &[usize]) -> Vec<usize> {
    let mut tight = tight.to_vec();
    tight.sort_unstable();
    tight
}

impl PointCount {
    /// For a bounded polytope of at most 64 dimensions, whose coordinates have 64 bits each.
    pub fn new(dimensions: usize, mut inequalities: Vec<Inequality>) -> PointCount {
        let mut random = Rng::with_seed(0);
        let mut fraction = || IBig::from(random.u64(1..1 << FRACTION_BITS));
        for inequality in &mut inequalities {
            inequality.total = (&inequality.total << FRACTION_BITS) + fraction();
        }
        let exponent = MERSENNE_EXPONENTS.into_iter().find(|&bits| bits > 64 * dimensions + 1);
        let corners = Vec::from_iter(Dictionary::new(dimensions, &inequalities));
        let mut count = PointCount {
            totals: inequalities.into_iter().map(|inequality| inequality.total).collect(),
            seen: corners.iter().map(|corner| sorted(&corner.tight)).collect(),
            corners,
            cones: Vec::new(),
            direction: (0..dimensions).map(|_| fraction()).collect(),
            prime: (IBig::ONE << exponent.expect("there are few dimensions")) - 1,
            exponential: vec![IBig::ONE],
            todd: vec![IBig::ONE],
            numerator: IBig::ZERO,
            denominator: IBig::ONE,
        };
        for degree in 1..=dimensions + 1 {
            let next = &count.exponential[degree - 1] * count.inverse(&degree.into());
            count.exponential.push(count.residue(next));
        }
        for degree in 1..=dimensions {
            let earlier =
                (0..degree).map(|at| &count.todd[at] * &count.exponential[degree - at + 1]);
            count.todd.push(count.residue(-earlier.sum::<IBig>()));
        }
        count
    }

    fn residue(&self, number: IBig) -> IBig {
        number.rem_euclid(&self.prime).into()
    }

    fn inverse(&self, number: &IBig) -> IBig {
        use dashu_base::ExtendedGcd;
        let (_, inverse, _) = number.gcd_ext(&self.prime);
        self.residue(inverse)
    }

    /// The count, once there is no more to do.
    pub fn result(&self) -> Option<UBig> {
        if !self.corners.is_empty() || !self.cones.is_empty() {
            return None;
        }
        Some((&self.numerator * self.inverse(&self.denominator)).rem_euclid(&self.prime))
    }

    /// The corners that it knows of, and how many of them it has yet to visit.
    pub fn corners(&self) -> (usize, usize) {
        (self.seen.len(), self.corners.len())
    }

    /// Does one cone or corner, and returns about how many multiplications that took.
    pub fn step(&mut self) -> Result<usize, Degenerate> {
        let dimensions = self.direction.len() + 1;
        if let Some(cone) = self.cones.pop() {
            if cone.denominator.is_one() {
                self.add(&cone)?;
                return Ok(dimensions.pow(3) * (1 + self.prime.bit_len() / 256));
            }
            return Ok(dimensions * self.split(&cone) + 2 * dimensions.pow(3));
        }
        let Some(corner) = self.corners.pop() else { return Ok(0) };
        self.visit(corner)?;
        Ok(3 * dimensions.pow(2) * self.totals.len())
    }

    fn visit(&mut self, corner: Dictionary) -> Result<(), Degenerate> {
        if !corner.is_simple() {
            return Err(Degenerate);
        }
        for column in 0..corner.tight.len() {
            let (row, mut tight) = (corner.next_along(column), corner.tight.clone());
            tight[column] = row;
            if self.seen.insert(sorted(&tight)) {
                let mut neighbour = corner.clone();
                neighbour.pivot(row, column);
                self.corners.push(neighbour);
            }
        }
        let Dictionary { coordinates: mut edges, denominator, tight, .. } = corner;
        edges.iter_mut().for_each(|row| row.truncate(tight.len()));
        self.cones.push(Cone {
            edges,
            levels: tight.iter().map(|&row| &self.totals[row] * &denominator).collect(),
            scale: &denominator << FRACTION_BITS,
            denominator,
            is_subtracted: false,
        });
        Ok(())
    }

    /// Puts a short new inequality in place of each of the cone's own in turn, which at least halves
    /// the denominator. Returns the steps that it took to find.
    fn split(&mut self, cone: &Cone) -> usize {
        let mut candidates = cone.edges.clone();
        let steps = reduce(&mut candidates, &vec![IBig::ONE; cone.edges.len()]);
        for entry in candidates.iter_mut().flatten() {
            *entry -= nearest(entry, &cone.denominator) * &cone.denominator;
        }
        let size = |row: &Vector| row.iter().map(|entry| entry.clone().abs()).max();
        let useful = candidates.into_iter().filter(|row| !row.iter().all(IBig::is_zero));
        let mut short = useful.min_by_key(size).expect("the edges are no basis of the lattice");
        if short.iter().all(|entry| *entry <= IBig::ZERO) {
            short.iter_mut().for_each(|entry| *entry = -&*entry);
        }
        let level = dot(&short, &cone.levels) / &cone.denominator;
        for column in (0..short.len()).filter(|&column| !short[column].is_zero()) {
            let (mut edges, mut levels) = (cone.edges.clone(), cone.levels.clone());
            levels[column] = level.clone();
            self.cones.push(Cone {
                denominator: exchange(edges.iter_mut(), &short, column, &cone.denominator),
                edges,
                levels,
                scale: cone.scale.clone(),
                is_subtracted: cone.is_subtracted != (short[column] < IBig::ZERO),
            });
        }
        steps
    }

    /// Adds the constant term of `e^(apex z) / product of (1 - e^(slope z))`.
    fn add(&mut self, cone: &Cone) -> Result<(), Degenerate> {
        let dimensions = cone.edges.len();
        let slope = |column: usize| {
            cone.edges.iter().zip(&self.direction).map(|(row, part)| &row[column] * part).sum()
        };
        let slopes: Vector = (0..dimensions).map(slope).collect();
        let floors = Vec::from_iter(cone.levels.iter().map(|level| level.div_euclid(&cone.scale)));
        let mut series = self.series(&self.exponential, &-dot(&slopes, &floors));
        let mut divisor = if cone.is_subtracted { IBig::NEG_ONE } else { IBig::ONE };
        for slope in &slopes {
            let factor = self.series(&self.todd, slope);
            for degree in (0..=dimensions).rev() {
                let products = (0..=degree).map(|at| &series[at] * &factor[degree - at]);
                series[degree] = self.residue(products.sum());
            }
            divisor = self.residue(-divisor * slope);
        }
        if divisor.is_zero() {
            return Err(Degenerate);
        }
        self.numerator =
            self.residue(&self.numerator * &divisor + &series[dimensions] * &self.denominator);
        self.denominator = self.residue(&self.denominator * divisor);
        Ok(())
    }

    /// The first coefficients of a series in `z`, given those in `y = slope * z`.
    fn series(&self, coefficients: &[IBig], slope: &IBig) -> Vector {
        let powers =
            std::iter::successors(Some(IBig::ONE), |power| Some(self.residue(power * slope)));
        let terms = coefficients[..=self.direction.len()].iter().zip(powers);
        terms.map(|(coefficient, power)| self.residue(coefficient * power)).collect()
    }
}

//! Solves linear equations over the integers, by Euclid's algorithm on the vectors of a basis, as in
//! the Hermite normal form. The basis is then reduced, so that a search over its multiples takes few
//! steps (Aardal, Hurkens and Lenstra, 2000).

use dashu_base::{Abs, DivEuclid, Gcd};
use dashu_int::IBig;

use super::dictionary::Inequality;
use super::reduction::reduce;
use super::vector::{Vector, dot, subtract, unit};

/// The origin plus any whole multiples of the basis, which are the *parameters*.
pub(crate) struct Lattice {
    pub origin: Vector,
    pub basis: Vec<Vector>,
    /// The least and greatest values of each coordinate.
    bounds: Vec<(i64, i64)>,
    pub steps: usize,
}

impl Lattice {
    /// All the points, of which only those within the bounds will be wanted.
    pub fn new(bounds: Vec<(i64, i64)>) -> Lattice {
        let count = bounds.len();
        let basis = (0..count).map(|at| unit(count, at)).collect();
        Lattice { origin: vec![IBig::ZERO; count], basis, bounds, steps: 0 }
    }

    /// Keeps the points at which the weighted sum of the coordinates is `total`. `None` if there are none.
    pub fn restricted(mut self, factors: &[IBig], total: &IBig) -> Option<Lattice> {
        let rest = total - dot(factors, &self.origin);
        let mut effects = Vec::from_iter(self.basis.iter().map(|vector| dot(factors, vector)));
        let least = |effects: &[IBig]| {
            let places = (0..effects.len()).filter(|&at| !effects[at].is_zero());
            places.min_by_key(|&at| effects[at].clone().abs())
        };
        // In the end, one vector alone changes the sum, by the greatest common divisor.
        while let Some(at) = least(&effects) {
            let (pivot, effect) = (self.basis.swap_remove(at), effects.swap_remove(at));
            for (vector, own) in self.basis.iter_mut().zip(&mut effects) {
                let times = &*own / &effect;
                subtract(vector, &times, &pivot);
                *own -= times * &effect;
            }
            self.steps += 1;
            if effects.iter().all(IBig::is_zero) {
                subtract(&mut self.origin, &(-&rest / &effect), &pivot);
                self.reduce();
                return if (rest % effect).is_zero() { Some(self) } else { None };
            }
            self.basis.push(pivot);
            effects.push(effect);
        }
        if rest.is_zero() { Some(self) } else { None }
    }

    /// A step counts by its share of each coordinate's range. The longest vectors come last.
    fn reduce(&mut self) {
        let sizes = self.bounds.iter().map(|&(min, max)| u128::from(max.abs_diff(min)) + 1);
        let widest = sizes.clone().max().unwrap_or(1);
        let weights = Vec::from_iter(sizes.map(|size| IBig::from(widest / size).pow(2)));
        self.steps += reduce(&mut self.basis, &weights);
    }

    /// What it says of the parameters that the weighted sum of the coordinates is at most `total`.
    pub fn inequality(&self, factors: &[IBig], total: &IBig) -> Inequality {
        let own = Vec::from_iter(self.basis.iter().map(|vector| dot(factors, vector)));
        let nonzero = own.iter().filter(|factor| !factor.is_zero());
        let common = nonzero.cloned().reduce(|a, b| a.gcd(b).into()).map_or(IBig::ONE, Abs::abs);
        Inequality {
            factors: own.iter().map(|factor| factor / &common).collect(),
            total: (total - dot(factors, &self.origin)).div_euclid(common),
        }
    }

    /// What the bounds say of the parameters.
    pub fn within_bounds(&self) -> Vec<Inequality> {
        let mut inequalities = Vec::new();
        for (at, &(min, max)) in self.bounds.iter().enumerate() {
            let up = unit(self.bounds.len(), at);
            let down = Vec::from_iter(up.iter().map(|factor| -factor));
            inequalities.push(self.inequality(&down, &-IBig::from(min)));
            inequalities.push(self.inequality(&up, &max.into()));
        }
        inequalities
    }
}

//! Makes the vectors of a basis short and nearly at right angles: the algorithm of Lenstra, Lenstra
//! and Lovász (1982), in de Weger's form, which needs no fractions.

use dashu_int::IBig;

use super::vector::{Vector, nearest, subtract};

/// The Gram-Schmidt process on a basis, multiplied up to whole numbers.
struct Reduction<'a> {
    basis: &'a mut [Vector],
    /// `volumes[k]` is the squared volume that the first `k` vectors span.
    volumes: Vector,
    /// `overlaps[k][j]` is how far vector `k` goes along the `j`-th direction, times `volumes[j + 1]`.
    overlaps: Vec<Vector>,
}

/// Each coordinate's square counts with its weight. The vectors must be independent. Returns the
/// number of steps.
pub(super) fn reduce(basis: &mut [Vector], weights: &[IBig]) -> usize {
    let mut reduction = Reduction::new(basis, weights);
    let (mut at, mut steps) = (1, 0);
    while at < reduction.basis.len() {
        steps += 1;
        reduction.shorten(at, at - 1);
        if reduction.is_out_of_order(at) {
            reduction.swap(at);
            at = (at - 1).max(1);
        } else {
            (0..at - 1).rev().for_each(|earlier| reduction.shorten(at, earlier));
            at += 1;
        }
    }
    steps
}

impl<'a> Reduction<'a> {
    fn new(basis: &'a mut [Vector], weights: &[IBig]) -> Reduction<'a> {
        let (mut volumes, mut overlaps) = (vec![IBig::ONE], Vec::<Vector>::new());
        for k in 0..basis.len() {
            overlaps.push(Vec::new());
            for j in 0..=k {
                let products = basis[k].iter().zip(&basis[j]).zip(weights);
                let mut overlap: IBig = products.map(|((a, b), weight)| a * b * weight).sum();
                for i in 0..j {
                    overlap = (&volumes[i + 1] * overlap - &overlaps[k][i] * &overlaps[j][i])
                        / &volumes[i];
                }
                if j < k { overlaps[k].push(overlap) } else { volumes.push(overlap) }
            }
        }
        Reduction { basis, volumes, overlaps }
    }

    /// Subtracts the best multiple of an earlier vector.
    fn shorten(&mut self, at: usize, earlier: usize) {
        let times = nearest(&self.overlaps[at][earlier], &self.volumes[earlier + 1]);
        if times.is_zero() {
            return;
        }
        let (before, rest) = self.basis.split_at_mut(at);
        subtract(&mut rest[0], &times, &before[earlier]);
        let (before, rest) = self.overlaps.split_at_mut(at);
        subtract(&mut rest[0], &times, &before[earlier]);
        rest[0][earlier] -= times * &self.volumes[earlier + 1];
    }

    /// What `volumes[at]` would become in a swap, times what it is.
    fn swapped_volume(&self, at: usize) -> IBig {
        &self.volumes[at - 1] * &self.volumes[at + 1] + self.overlaps[at][at - 1].pow(2)
    }

    /// Lovász's condition, with the usual 3/4.
    fn is_out_of_order(&self, at: usize) -> bool {
        self.swapped_volume(at) * 4u8 < self.volumes[at].pow(2) * 3u8
    }

    /// Swaps a vector with the one before it.
    fn swap(&mut self, at: usize) {
        let volume = self.swapped_volume(at) / &self.volumes[at];
        let overlap = self.overlaps[at].pop().expect("it is not the first");
        for later in &mut self.overlaps[at + 1..] {
            let old = later[at].clone();
            later[at] =
                (&self.volumes[at + 1] * &later[at - 1] - &overlap * &old) / &self.volumes[at];
            later[at - 1] = (&volume * old + &overlap * &later[at]) / &self.volumes[at + 1];
        }
        self.basis.swap(at - 1, at);
        self.overlaps.swap(at - 1, at);
        self.overlaps[at].push(overlap);
        self.volumes[at] = volume;
    }
}

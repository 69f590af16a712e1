//! Clique cuts: of *literals* that conflict in pairs, at most one is true. A literal is a column of 0
//! or 1, or its complement.

use rustc_hash::FxHashSet;

use crate::solver::random::Rng;
use crate::solver::relaxation::row::{Form, Row};

/// Groups of literals of which at most one is true.
pub(crate) struct Conflicts {
    groups: Vec<Vec<u32>>,
    /// By literal, which is twice its column and 1 more for a complement.
    memberships: Vec<Vec<u32>>,
}

fn truth(literal: u32) -> Form {
    Form::constant(literal & 1).plus(1 - 2 * i64::from(literal & 1), &Form::column(literal / 2))
}

impl Conflicts {
    /// In each row, the largest terms of which no two fit together are a group.
    pub fn new(rows: &[Row], bounds: &[[i64; 2]]) -> Conflicts {
        let mut this =
            Conflicts { groups: Vec::new(), memberships: vec![Vec::new(); 2 * bounds.len()] };
        for (row, sign) in rows.iter().flat_map(|row| [(row, 1), (row, -1)]) {
            let mut room = i128::from(sign * row.bounds[usize::from(sign > 0)]);
            let mut flags = Vec::new();
            for (at, a) in row.terms.iter().map(|&(at, a)| (at, i128::from(sign * a))) {
                room -= a * i128::from(bounds[at as usize][usize::from(a < 0)]);
                flags.extend(
                    (bounds[at as usize] == [0, 1])
                        .then_some((-a.abs(), 2 * at + u32::from(a < 0))),
                );
            }
            flags.sort_unstable();
            let clashing =
                flags.windows(2).take_while(|pair| -pair[0].0 - pair[1].0 > room).count();
            if clashing > 0 {
                let group = Vec::from_iter(flags[..=clashing].iter().map(|flag| flag.1));
                group
                    .iter()
                    .for_each(|&it| this.memberships[it as usize].push(this.groups.len() as u32));
                this.groups.push(group);
            }
        }
        this
    }

    fn rivals(&self, literal: u32) -> impl Iterator<Item = u32> + '_ {
        let groups = self.memberships[literal as usize].iter();
        groups
            .flat_map(|&group| &self.groups[group as usize])
            .copied()
            .filter(move |&it| it != literal)
    }

    /// If one literal switches off all the terms of a capacity, it takes the capacity away too.
    pub fn switched(&self, row: &Row, bounds: &[[i64; 2]], steps: &mut usize) -> Option<Row> {
        let is_plain = |&(at, a): &(u32, i64)| a > 0 && bounds[at as usize] == [0, 1];
        if row.bounds[0] > 0 || row.bounds[1] <= 1 || !row.terms.iter().all(is_plain) {
            return None;
        }
        let mut switches = FxHashSet::from_iter(self.rivals(2 * row.terms[0].0));
        for &(at, _) in &row.terms {
            let rivals = self.rivals(2 * at).inspect(|_| *steps += 4);
            switches = rivals.filter(|it| switches.contains(it)).collect();
            if switches.is_empty() {
                return None;
            }
        }
        let switch = switches.into_iter().min()?;
        let sum = Form { terms: row.terms.clone(), ..Form::default() };
        Row::new(sum.plus(row.bounds[1], &truth(switch)), [None, Some(row.bounds[1])], bounds)
    }

    /// Grows a clique greedily from each literal that is partly true and in none yet, for at most
    /// about `budget` steps. Returns the steps taken.
    pub fn separate(
        &self,
        values: &[f64],
        bounds: &[[i64; 2]],
        budget: usize,
        cuts: &mut Vec<Row>,
    ) -> usize {
        let worth = |literal: u32| (f64::from(literal & 1) - values[literal as usize / 2]).abs();
        let is_open = |literal: u32| bounds[literal as usize / 2] == [0, 1];
        let (mut steps, mut stamp) = (self.memberships.len(), 0);
        let (mut stamps, mut is_covered) = (vec![0u32; steps], vec![false; steps]);
        let mut random = Rng::with_seed(values.iter().sum::<f64>().to_bits());
        let is_seed =
            |&it: &u32| self.memberships[it as usize].len() > 1 && worth(it) > 0.01 && is_open(it);
        let mut seeds = Vec::from_iter((0..steps as u32).filter(is_seed));
        random.shuffle(&mut seeds);
        for seed in seeds {
            if steps > budget || is_covered[seed as usize] {
                continue;
            }
            let mut candidates = Vec::from_iter(self.rivals(seed).filter(|&it| is_open(it)));
            steps += 8 * candidates.len();
            let salt = random.u32(..);
            candidates.sort_by_cached_key(|&it| {
                ((worth(it) * 1e4) as u32, (it ^ salt).wrapping_mul(0x9e37_79b9))
            });
            candidates.dedup();
            let (mut clique, mut total) = (vec![seed], worth(seed));
            while let Some(next) = candidates.pop().filter(|&it| total > 1.01 || worth(it) > 1e-6) {
                (stamp, total) = (stamp + 1, total + worth(next));
                clique.push(next);
                for rival in self.rivals(next) {
                    (stamps[rival as usize], steps) = (stamp, steps + 1);
                }
                candidates.retain(|&it| stamps[it as usize] == stamp);
            }
            if total > 1.01 && clique.len() > 2 {
                let mut sum = Form::default();
                for literal in clique {
                    is_covered[literal as usize] = true;
                    sum = sum.plus(1, &truth(literal));
                }
                cuts.extend(Row::new(sum, [None, Some(1)], bounds));
            }
        }
        steps
    }
}

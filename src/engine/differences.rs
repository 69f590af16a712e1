//! The fast path for "these variables differ": once one is fixed, mask each of its neighbours.
//!
//! All the differences between two variables merge into one pattern, so placing a queen costs one
//! shift and one AND for each other row.

use super::bits::Ones;
use super::domains::{Conflict, Domains};
use super::log::Cause;
use super::store::Store;
use super::var::Var;

/// How many pairs of variables get a pattern.
const MAX_EDGES: usize = 2_000_000;

#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    /// If `from` is fixed at its bit `b`, `to` loses the bits `pattern >> (63 - b)`.
    pattern: u128,
}

#[derive(Default)]
pub(super) struct Differences {
    edges: Vec<Edge>,
    /// `edges[starts[var]..starts[var + 1]]` leave `var`.
    starts: Vec<u32>,
}

impl Differences {
    /// Takes on a group of pairwise different variables, if all suit the fast path.
    pub fn add(&mut self, store: &Store, xs: &[Var]) -> bool {
        let suits =
            |x: &Var| store.states[x.index()].bits != 0 && x.is_flipped() == xs[0].is_flipped();
        let fits = xs.len() <= 256 && self.edges.len() + xs.len() * xs.len() <= MAX_EDGES;
        if !fits || !xs.iter().all(suits) {
            return false;
        }
        // What each variable's bit 0 stands for, up to a sign that they all share.
        let origin = |x: Var| {
            let (_, sign, shift) = x.parts();
            i128::from(store.states[x.index()].base) + i128::from(sign) * shift
        };
        for (i, &x) in xs.iter().enumerate() {
            for (j, &y) in xs.iter().enumerate() {
                let distance = origin(x) - origin(y);
                if i != j && distance.abs() < 64 {
                    let (from, to) = (x.index() as u32, y.index() as u32);
                    self.edges.push(Edge { from, to, pattern: 1 << (63 + distance) });
                }
            }
        }
        true
    }

    pub fn finish(&mut self, store: &Store) {
        self.edges.sort_unstable_by_key(|edge| (edge.from, edge.to));
        self.edges.dedup_by(|next, kept| {
            let same = (next.from, next.to) == (kept.from, kept.to);
            kept.pattern |= if same { next.pattern } else { 0 };
            same
        });
        // A variable that starts out fixed has pruned its neighbours before any is fixed by search.
        let is_fixed = |var: u32| store.states[var as usize].is_fixed();
        self.edges.retain(|edge| !is_fixed(edge.to) || is_fixed(edge.from));
        self.starts = vec![0; store.states.len() + 1];
        for edge in &self.edges {
            self.starts[edge.from as usize + 1] += 1;
        }
        for var in 0..store.states.len() {
            self.starts[var + 1] += self.starts[var];
        }
    }

    /// Prunes the neighbours of a fixed variable. A conflict names the neighbour that ran out.
    #[inline]
    pub fn propagate(&self, domains: &mut Domains, var: usize) -> Result<(), (usize, Conflict)> {
        let edges = &self.edges[self.starts[var] as usize..self.starts[var + 1] as usize];
        let shift = 63 - (domains.store.states[var].bits.trailing_zeros() & 63);
        domains.work += edges.len() as u64;
        for edge in edges {
            let to = edge.to as usize;
            let state = &domains.store.states[to];
            let gone = state.bits & (edge.pattern >> shift) as u64;
            if gone == 0 {
                continue;
            } else if domains.learning {
                let base = state.base;
                for bit in Ones(gone) {
                    let atom = Var::new(to).differs(base + bit as i64);
                    domains.apply(atom, Cause::ValueOf(var as u32)).map_err(|e| (to, e))?;
                }
            } else if gone == state.bits {
                return Err((to, Conflict(())));
            } else {
                domains.store.set_bits(to, state.bits ^ gone);
            }
        }
        Ok(())
    }
}

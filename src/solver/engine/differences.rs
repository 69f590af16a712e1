//! The fast path for "these variables differ": once one is fixed, mask each of its neighbours.
//!
//! All the differences between two variables merge into one pattern, so placing a queen costs one
//! shift and one AND for each other row.

use super::bits::Ones;
use super::domains::{Conflict, Domains};
use super::store::{DomainState, Store};
use super::trail::Reason;
use super::var::Var;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    from: u32,
    pub to: u32,
    /// If `from` is fixed at its bit `b`, `to` loses the bits `pattern >> (63 - b)`.
    pub pattern: u128,
}

#[derive(Default)]
pub(super) struct Differences {
    edges: Vec<Edge>,
    /// `edges[starts[var]..starts[var + 1]]` leave `var`.
    starts: Vec<u32>,
}

/// What a word's bit 0 stands for in a view of it, up to the view's sign.
pub(super) fn origin(store: &Store, x: Var) -> i128 {
    let (_, sign, shift) = x.parts();
    i128::from(store.states[x.index()].base) + i128::from(sign) * shift
}

impl Differences {
    #[inline]
    pub fn leaving(&self, var: usize) -> &[Edge] {
        &self.edges[self.starts[var] as usize..self.starts[var + 1] as usize]
    }

    /// Takes on a group of pairwise different variables, if all suit the fast path.
    pub fn add(&mut self, store: &Store, xs: &[Var]) -> bool {
        let suits =
            |x: &Var| store.states[x.index()].bits != 0 && x.is_flipped() == xs[0].is_flipped();
        let fits =
            xs.len() <= 256 && self.edges.len() + xs.len() * xs.len() <= store.tuning.max_masks;
        if !fits || !xs.iter().all(suits) {
            return false;
        }
        for (i, &x) in xs.iter().enumerate() {
            for (j, &y) in xs.iter().enumerate() {
                let distance = origin(store, x) - origin(store, y);
                if i != j && distance.abs() < 64 {
                    let (from, to) = (x.index() as u32, y.index() as u32);
                    self.edges.push(Edge { from, to, pattern: 1 << (63 + distance) });
                }
            }
        }
        true
    }

    /// Drops the edges from an open variable to a fixed one. That is sound only if each fixed
    /// variable goes on to prune all its neighbours, those that have been fixed since included.
    pub fn drop_edges_to_fixed(&mut self, store: &Store) {
        let is_fixed = |var: u32| store.states[var as usize].is_fixed();
        self.edges.retain(|edge| !is_fixed(edge.to) || is_fixed(edge.from));
    }

    pub fn finish(&mut self, store: &Store) {
        self.edges.sort_unstable_by_key(|edge| (edge.from, edge.to));
        self.edges.dedup_by(|next, kept| {
            let same = (next.from, next.to) == (kept.from, kept.to);
            kept.pattern |= if same { next.pattern } else { 0 };
            same
        });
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
        let edges = self.leaving(var);
        let shift = 63 - (domains.store.states[var].bits.trailing_zeros() & 63);
        domains.work += edges.len() as u64;
        let lost = |domains: &Domains, edge: &Edge| {
            domains.store.states[edge.to as usize].bits & (edge.pattern >> shift) as u64
        };
        for chunk in edges.chunks(64) {
            // Finding the neighbours that change first spares a hard branch for each of them.
            let hits = chunk
                .iter()
                .rev()
                .fold(0, |hits, edge| hits << 1 | u64::from(lost(domains, edge) != 0));
            for edge in Ones(hits).map(|at| &chunk[at]) {
                let (to, gone) = (edge.to as usize, lost(domains, edge));
                let DomainState { bits, base, .. } = domains.store.states[to];
                if domains.learning {
                    for bit in Ones(gone) {
                        let atom = Var::new(to).differs(base + bit as i64);
                        domains.apply(atom, Reason::ValueOf(var as u32)).map_err(|e| (to, e))?;
                    }
                } else if gone == bits {
                    return Err((to, Conflict(())));
                } else {
                    domains.store.set_bits(to, bits ^ gone);
                }
            }
        }
        Ok(())
    }
}

//! Finds groups in which every pair is constrained alike: all different, or never overlapping. A
//! constraint on the whole group sees what no pair does, such as too few values or too little time.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::solver::constraints::{AllDifferent, OneAtATime};
use crate::solver::engine::{Atom, Relation, Structure, Var};
use crate::solver::model::Model;

/// For each ordered pair of neighbours, a number, and whether a group has covered the pair.
#[derive(Default)]
struct PairGraph {
    neighbours: IndexMap<Var, Vec<Var>, FxBuildHasher>,
    arcs: FxHashMap<(Var, Var), (i64, bool)>,
}

impl PairGraph {
    fn join(&mut self, [x, y]: [Var; 2], numbers: [i64; 2]) {
        for (from, to, number) in [(x, y, numbers[0]), (y, x, numbers[1])] {
            if self.arcs.insert((from, to), (number, false)).is_none() {
                self.neighbours.entry(from).or_default().push(to);
            }
        }
    }

    /// Grows a group greedily from each pair that is not yet covered.
    fn cliques(&mut self, Model { tuning, stop, .. }: &Model) -> Vec<Vec<Var>> {
        let (mut cliques, mut spent) = (Vec::new(), 0);
        for (&x, around) in stop.until_due(&self.neighbours) {
            for &y in around {
                if spent > tuning.clique_steps || self.arcs[&(x, y)].1 {
                    continue;
                }
                let mut clique = vec![x, y];
                for &z in around {
                    spent += 1;
                    if clique[1..]
                        .iter()
                        .inspect(|_| spent += 1)
                        .all(|&w| self.arcs.contains_key(&(z, w)))
                    {
                        clique.push(z);
                    }
                }
                let pairs = clique.iter().flat_map(|&a| clique.iter().map(move |&b| (a, b)));
                let newly_covered = |pair: &(Var, Var)| {
                    self.arcs.get_mut(pair).is_some_and(|arc| !std::mem::replace(&mut arc.1, true))
                };
                // A group that is mostly covered already adds little.
                if 4 * pairs.filter(newly_covered).count() >= clique.len().saturating_pow(2)
                    && clique.len() >= tuning.least_clique
                {
                    cliques.push(clique);
                }
            }
        }
        cliques
    }
}

/// `[x, y]`, if the terms are `x - y` over plain variables.
fn difference(terms: &[(i64, Var)]) -> Option<[Var; 2]> {
    let ([(1, x), (-1, y)] | [(-1, y), (1, x)]) = *terms else { return None };
    [x, y].iter().all(|x| *x == Var::new(x.index())).then_some([x, y])
}

pub(super) fn add_cliques(model: &mut Model) {
    let (mut different, mut apart) = (PairGraph::default(), PairGraph::default());
    // If the atom holds, the first variable and the gap come to at most the second.
    let mut orders = FxHashMap::<Atom, ([Var; 2], i64)>::default();
    let mut choices = Vec::new();
    for constraint in model.stop.until_due(&model.constraints) {
        match constraint.structure() {
            Structure::Linear(terms, Relation::NotEqual, 0) => {
                difference(&terms).into_iter().for_each(|pair| different.join(pair, [0; 2]))
            }
            Structure::LinearIf(atom, terms, Relation::AtMost, total @ -0xffff_ffff..0) => {
                orders.extend(difference(&terms).map(|pair| (atom, (pair, -total))));
                choices.push([atom, !atom]);
            }
            Structure::Clause(&[a, b]) => choices.push([a, b]),
            _ => {}
        }
    }
    for [a, b] in model.stop.until_due(choices) {
        if let (Some(&([x, y], first)), Some(&(pair, second))) = (orders.get(&a), orders.get(&b))
            && pair == [y, x]
        {
            apart.join([x, y], [first, second]);
        }
    }
    different.cliques(model).into_iter().for_each(|xs| model.post(AllDifferent::new(xs)));
    for starts in apart.cliques(model) {
        let task = |&x: &Var| {
            let gaps = starts.iter().filter_map(|&y| apart.arcs.get(&(x, y)));
            (x, gaps.map(|arc| arc.0).min().unwrap_or(1))
        };
        model.post(OneAtATime(starts.iter().map(task).collect()));
    }
}

//! Holds the structure that an outside constraint claims to its definition, before any search.
//!
//! The audit needs assignments that chance would seldom find. Search supplies three kinds: solutions
//! of the built-in constraint of that shape, of its opposite, and of the outside constraint itself.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::report::Error;
use crate::solver::constraints::{
    AllDifferent, Cardinality, Circuit, Clause, Cumulative, Element, Inverse, Linear, Maximum,
    Member, Product, Subcircuit, Table, Tiling,
};
use crate::solver::engine::{
    Atom, Constraint, Engine, IntSet, Outside, Point, Propagation, Relation, Space, Structure, Var,
};
use crate::solver::random::Rng;
use crate::solver::tuning::USUAL;

/// How many values the audits of one model may try between them: some tens of milliseconds.
const VALUES: usize = 1 << 18;
const LEAST_TRIALS: usize = 256;
const MOST_TRIALS: usize = 8192;
/// The engine's work in finding examples, for each value that an audit may try, and at most.
const WORK_PER_VALUE: usize = 64;
const MOST_WORK: usize = 1 << 25;

pub(crate) struct Auditor<'a> {
    domains: &'a [IntSet],
    trials: usize,
}

impl<'a> Auditor<'a> {
    pub fn new(domains: &'a [IntSet], outsiders: &[Arc<Outside>]) -> Auditor<'a> {
        let size: usize = outsiders.iter().map(|outside| outside.vars().len()).sum();
        Auditor { domains, trials: (VALUES / size.max(1)).clamp(LEAST_TRIALS, MOST_TRIALS) }
    }

    pub fn audit(&self, outside: &Arc<Outside>) {
        outside.audit_structure(self.domains, self.trials, |structure, domains| {
            let work = (WORK_PER_VALUE * self.trials).saturating_mul(domains.len()).min(MOST_WORK);
            let local = Vec::from_iter(0..domains.len());
            let source = |constraints, vars: &[usize]| examples(constraints, vars, domains, work);
            let var = |x| outside.local(x);
            let mut sources = VecDeque::from([source(vec![built_in(structure, var)?], &local)]);
            sources.extend(opposite(structure, var).map(|it| source(it, &local)));
            // Its own code needs its own indices, and so an engine as large as the model.
            if self.domains.len() * WORK_PER_VALUE <= work {
                sources.push_back(source(vec![outside.clone()], outside.vars()));
            }
            Ok(in_turn(sources))
        });
    }
}

fn in_turn(mut sources: VecDeque<impl Iterator<Item = Point>>) -> impl Iterator<Item = Point> {
    std::iter::from_fn(move || {
        while let Some(mut source) = sources.pop_front() {
            if let Some(point) = source.next() {
                sources.push_back(source);
                return Some(point);
            }
        }
        None
    })
}

/// The built-in constraint with this structure, over the variables that `var` gives for its own.
fn built_in(
    structure: &Structure<'_>,
    var: impl Fn(Var) -> Var,
) -> Result<Arc<dyn Constraint>, Error> {
    let vars = |xs: &[Var]| Vec::from_iter(xs.iter().map(|&x| var(x)));
    let atom = |atom: &Atom| atom.about(var(atom.var()));
    let sum = |terms: &[(i64, Var)], relation, total| {
        Linear::new(terms.iter().map(|&(a, x)| (a, var(x))), relation, total)
    };
    Ok(match *structure {
        Structure::Opaque => return Err(Error::broken("the audit of a structure")),
        Structure::Linear(ref terms, relation, total) => Arc::new(sum(terms, relation, total)),
        Structure::LinearIf(ref condition, ref terms, relation, total) => {
            Arc::new(sum(terms, relation, total).only_if(atom(condition)))
        }
        Structure::Clause(atoms) => Arc::new(Clause::new(atoms.iter().map(atom))),
        Structure::Table(xs, rows) => Arc::new(Table::new(vars(xs), rows.to_vec())?),
        Structure::AllDifferent(xs) => Arc::new(AllDifferent::new(vars(xs))),
        Structure::Member(x, set) => Arc::new(Member::new(var(x), set.clone())),
        Structure::Schedule(ref tasks, capacity) => {
            let column = |at: usize| tasks.iter().map(|task| var(task[at])).collect();
            Arc::new(Cumulative::new(column(0), column(1), column(2), var(capacity))?)
        }
        Structure::Pieces(cells, labels, pieces) => {
            let row = |(label, places): &(i64, Vec<usize>)| {
                let places = places.iter().map(|&place| (place as i64).saturating_add(1));
                Vec::from_iter([*label].into_iter().chain(places))
            };
            let rows = Vec::from_iter(pieces.iter().map(row));
            Arc::new(Tiling::new(vars(cells), &rows, &Vec::from_iter(labels.iter()))?)
        }
        Structure::Element(index, items, result) => {
            Arc::new(Element::new(var(index), vars(items), var(result)))
        }
        Structure::Maximum(xs, top) => Arc::new(Maximum::new(vars(xs), var(top))),
        Structure::Product(x, y, z) => Arc::new(Product::new(var(x), var(y), var(z))),
        Structure::Cardinality(xs, counts) => {
            let (values, counts) = counts.iter().map(|&(value, count)| (value, var(count))).unzip();
            Arc::new(Cardinality::new(vars(xs), values, counts)?)
        }
        Structure::Circuit(next, first) => Arc::new(Circuit::new(vars(next), first)),
        Structure::Subcircuit(next, first) => Arc::new(Subcircuit::new(vars(next), first)),
        Structure::Inverse([(f, f_first), (g, g_first)]) => {
            Arc::new(Inverse::new((vars(f), f_first), (vars(g), g_first)))
        }
    })
}

/// Constraints that hold where the structure does not, if it is one that may hold almost everywhere.
fn opposite(
    structure: &Structure<'_>,
    var: impl Fn(Var) -> Var,
) -> Option<Vec<Arc<dyn Constraint>>> {
    let unit = |atom: Atom| -> Arc<dyn Constraint> {
        Arc::new(Clause::new([atom.about(var(atom.var()))]))
    };
    let (condition, terms, relation, total) = match *structure {
        Structure::Clause(atoms) => return Some(atoms.iter().map(|&atom| unit(!atom)).collect()),
        Structure::Linear(ref terms, relation, total) => (Atom::TRUE, terms, relation, total),
        Structure::LinearIf(atom, ref terms, relation, total) => (atom, terms, relation, total),
        _ => return None,
    };
    let (sign, relation, total) = match relation {
        Relation::Equal => (1, Relation::NotEqual, total),
        Relation::NotEqual => (1, Relation::Equal, total),
        Relation::AtMost => (-1, Relation::AtMost, !total),
    };
    let terms = terms.iter().map(|&(a, x)| (a.saturating_mul(sign), var(x)));
    Some(vec![unit(condition), Arc::new(Linear::new(terms, relation, total))])
}

/// Random solutions, as the values of `vars`, until the work runs out. Many audits need none, so
/// the engine is built for the first.
fn examples(
    constraints: Vec<Arc<dyn Constraint>>,
    vars: &[usize],
    domains: &[IntSet],
    work: usize,
) -> impl Iterator<Item = Point> + use<> {
    let (xs, domains) = (Vec::from_iter(vars.iter().map(|&var| Var::new(var))), domains.to_vec());
    let (mut engine, mut order, mut random) = (None, xs.clone(), Rng::with_seed(0));
    std::iter::from_fn(move || {
        let engine = engine.get_or_insert_with(|| engine_for(&constraints, &xs, &domains));
        random.shuffle(&mut order);
        let is_solved = dive(engine, &order, &mut random, work as u64);
        let point = xs.iter().map(|&x| engine.bounds(x).0).collect();
        engine.backtrack(0);
        is_solved.then_some(point)
    })
}

/// Any variable but `xs`, which are in ascending order, is fixed.
fn engine_for(constraints: &[Arc<dyn Constraint>], xs: &[Var], domains: &[IntSet]) -> Engine {
    let mut bounds = vec![(0, 0); xs.last().map_or(0, |x| x.index()) + 1];
    let mut members = Vec::<Arc<dyn Constraint>>::new();
    for (&x, domain) in xs.iter().zip(domains) {
        bounds[x.index()] = domain.bounds().unwrap_or_default();
        members.push(Arc::new(Member::new(x, domain.clone())));
    }
    Engine::new(bounds, members.iter().chain(constraints), false, &USUAL)
}

/// Depth-first search that cuts domains at random. Returns whether it has fixed every variable.
fn dive(engine: &mut Engine, order: &[Var], random: &mut Rng, work: u64) -> bool {
    // Each decision, after the place of its variable in the order.
    let mut path = Vec::<(usize, Atom)>::new();
    let mut has_failed = false;
    while engine.work() < work {
        engine.spend(1);
        let state = if has_failed { Propagation::Conflict } else { engine.propagate(work) };
        let next = match state {
            Propagation::Paused => break,
            Propagation::Conflict => {
                let Some((_, decision)) = path.pop() else { break };
                engine.backtrack(path.len());
                !decision
            }
            Propagation::Fixpoint => {
                let first = path.last().map_or(0, |&(at, _)| at);
                let Some(at) = (first..order.len()).find(|&at| engine.size(order[at]) > 1) else {
                    return true;
                };
                let (min, max) = engine.bounds(order[at]);
                let lower_part = order[at].at_most(random.i64(min..max));
                let decision = if random.bool() { lower_part } else { !lower_part };
                engine.push_level();
                path.push((at, decision));
                decision
            }
        };
        has_failed = engine.assume(next).is_err();
    }
    false
}

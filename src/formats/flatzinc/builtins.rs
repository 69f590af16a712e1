//! The meaning of each constraint name: FlatZinc's built-ins, and those of `library.mzn`.

use std::sync::Arc;

use super::draft::{Draft, Function, Item, Link};
use super::value::{FlatValue, argument};
use crate::report::{Error, plural};
use crate::solver::constraints::{
    AllDifferent, AllDifferentExcept, Cardinality, Circuit, Connected, Cumulative, Forest, Inverse,
    Lex, Loop, NoOverlap, NoOverlap2d, Regular, Subcircuit, Table,
};
use crate::solver::engine::{Atom, Constraint, IntSet, Relation, Var};

/// Names the arguments, after checking their number and types.
macro_rules! read {
    ($values:ident => $($name:ident: $type:ty),*) => {
        let count = [$(stringify!($name)),*].len();
        if $values.len() != count {
            let expected = plural(count, "argument");
            return Err(format!("expected {expected}, not {}", $values.len()));
        }
        let mut places = 0..;
        $(let $name: $type = argument($values, places.next().unwrap_or_default())?;)*
    };
}

/// Adds the constraint, and says whether there is one of that name.
pub(super) fn post(
    draft: &mut Draft,
    name: &str,
    values: &[FlatValue<'_>],
) -> Result<bool, String> {
    let suffixed = name.strip_suffix("_reif").or(name.strip_suffix("_imp"));
    let has_result = matches!(name, "bool_and" | "bool_or" | "bool_xor") && values.len() != 2
        || matches!(name, "array_bool_and" | "array_bool_or");
    let (mut link, mut own) = (Link::ALWAYS, values);
    if suffixed.is_some() || has_result {
        let last = values.len().saturating_sub(1);
        link = Link { atom: argument(values, last)?, is_both_ways: !name.ends_with("_imp") };
        own = &values[..last];
    }
    Ok(statement(draft, suffixed.unwrap_or(name), own, link)?
        || function(draft, name, values)?
        || global(draft, name, values)?)
}

fn same_length(a: usize, b: usize) -> Result<(), String> {
    if a == b { Ok(()) } else { Err(format!("the arrays must be as long, not {a} and {b}")) }
}

/// The constraints that can be linked to a Boolean.
fn statement(
    draft: &mut Draft,
    name: &str,
    values: &[FlatValue<'_>],
    link: Link,
) -> Result<bool, String> {
    let relation = match &name[name.floor_char_boundary(name.len().saturating_sub(3))..] {
        "_eq" => Relation::Equal,
        "_ne" => Relation::NotEqual,
        _ => Relation::AtMost,
    };
    let item = match name {
        "int_eq" | "int_ne" | "int_le" | "int_lt" => {
            read!(values => x: Var, y: Var);
            Item::Linear(vec![(1, x), (-1, y)], relation, -i64::from(name == "int_lt"), link)
        }
        "int_lin_eq" | "int_lin_ne" | "int_lin_le" | "bool_lin_eq" | "bool_lin_le" => {
            read!(values => factors: Vec<i64>, xs: Vec<Var>, total: Var);
            same_length(factors.len(), xs.len())?;
            let terms = factors.into_iter().zip(xs);
            match total.index() {
                0 => Item::Linear(terms.collect(), relation, total.offset, link),
                _ => Item::Linear(terms.chain([(-1, total)]).collect(), relation, 0, link),
            }
        }
        "set_in" => {
            read!(values => x: Var, set: IntSet);
            Item::Member(x, set, link)
        }
        "bool_eq" | "bool_not" | "bool_xor" | "bool_ne" => {
            read!(values => a: Atom, b: Atom);
            let b = if name == "bool_eq" { b } else { !b };
            if link.atom == Atom::TRUE || link.is_both_ways {
                Item::Odd(vec![a, b, link.atom])
            } else {
                draft.items.push(Item::AnyOf(vec![!a, b], link));
                Item::AnyOf(vec![a, !b], link)
            }
        }
        "bool_or" | "bool_le" | "bool_and" | "bool_lt" => {
            read!(values => a: Atom, b: Atom);
            let atoms = vec![if name.starts_with("bool_l") { !a } else { a }, b];
            match name {
                "bool_or" | "bool_le" => Item::AnyOf(atoms, link),
                _ => return Ok(all_of(draft, atoms, link)),
            }
        }
        "array_bool_and" => {
            read!(values => atoms: Vec<Atom>);
            return Ok(all_of(draft, atoms, link));
        }
        "array_bool_or" => {
            read!(values => atoms: Vec<Atom>);
            Item::AnyOf(atoms, link)
        }
        "bool_clause" => {
            read!(values => atoms: Vec<Atom>, negated: Vec<Atom>);
            Item::AnyOf(atoms.into_iter().chain(negated.iter().map(|&atom| !atom)).collect(), link)
        }
        "array_bool_xor" if link.atom == Atom::TRUE || link.is_both_ways => {
            read!(values => atoms: Vec<Atom>);
            Item::Odd([&atoms[..], &[!link.atom]].concat())
        }
        _ => return Ok(false),
    };
    draft.items.push(item);
    Ok(true)
}

fn all_of(draft: &mut Draft, atoms: Vec<Atom>, link: Link) -> bool {
    if link.is_both_ways {
        let negated = atoms.iter().map(|&atom| !atom).collect();
        draft.items.push(Item::AnyOf(negated, Link { atom: !link.atom, ..link }));
    } else {
        draft.items.extend(atoms.into_iter().map(|atom| Item::AnyOf(vec![atom], link)));
    }
    true
}

fn function(draft: &mut Draft, name: &str, values: &[FlatValue<'_>]) -> Result<bool, String> {
    let maximum = |xs: Vec<Var>, top: Var| {
        if name.contains("max") {
            Item::Function(Function::Maximum, xs, top)
        } else {
            Item::Function(Function::Maximum, xs.into_iter().map(|x| -x).collect(), -top)
        }
    };
    let item = match name {
        "bool2int" => {
            read!(values => b: Var, x: Var);
            Item::Linear(vec![(1, b), (-1, x)], Relation::Equal, 0, Link::ALWAYS)
        }
        "int_abs" => {
            read!(values => x: Var, size: Var);
            draft.restrict(size, &(0..=i64::MAX).into());
            Item::Function(Function::Maximum, vec![x, -x], size)
        }
        "int_plus" | "int_times" | "int_div" | "int_mod" | "int_pow" | "int_pow_fixed"
        | "int_max" | "int_min" => {
            read!(values => x: Var, y: Var, z: Var);
            let apply = |function| Item::Function(function, vec![x, y], z);
            match name {
                "int_plus" => {
                    Item::Linear(vec![(1, x), (1, y), (-1, z)], Relation::Equal, 0, Link::ALWAYS)
                }
                "int_times" => apply(Function::Product),
                "int_div" => apply(Function::Quotient),
                "int_mod" => apply(Function::Remainder),
                "int_max" | "int_min" => maximum(vec![x, y], z),
                _ => apply(Function::Power),
            }
        }
        "array_int_maximum" | "array_int_minimum" => {
            read!(values => top: Var, xs: Vec<Var>);
            maximum(xs, top)
        }
        "array_int_element"
        | "array_var_int_element"
        | "array_bool_element"
        | "array_var_bool_element" => {
            read!(values => index: Var, items: Vec<Var>, result: Var);
            draft.restrict(index, &(1..=items.len() as i64).into());
            Item::Function(Function::Element, [&[index], &items[..]].concat(), result)
        }
        _ => return Ok(false),
    };
    draft.items.push(item);
    Ok(true)
}

/// Tries `make` at once, so that a mistake in the arguments is reported at its place.
fn item<const N: usize, C: Constraint>(
    lists: [Vec<Var>; N],
    make: impl Fn([Vec<Var>; N]) -> Result<C, Error> + Send + Sync + 'static,
) -> Result<Item, String> {
    make(lists.clone()).map_err(|error| error.to_string())?;
    let maker = move |lists: Vec<Vec<Var>>| {
        let constraint = make(lists.try_into().expect("as many lists come back"))?;
        Ok(Arc::new(constraint) as Arc<dyn Constraint>)
    };
    Ok(Item::Global(lists.into(), Arc::new(maker)))
}

fn rows(cells: &[i64], width: usize) -> Result<Vec<Vec<i64>>, String> {
    if width > 0 && cells.len().is_multiple_of(width) {
        Ok(cells.chunks(width).map(Vec::from).collect())
    } else {
        Err(format!("{} do not make rows of {width}", plural(cells.len(), "value")))
    }
}

fn edges(ends: &[i64]) -> Result<Vec<[usize; 2]>, String> {
    let node = |end: i64| usize::try_from(end).map_err(|_| format!("{end} is not a node"));
    rows(ends, 2)?.iter().map(|edge| Ok([node(edge[0])?, node(edge[1])?])).collect()
}

fn global(draft: &mut Draft, name: &str, values: &[FlatValue<'_>]) -> Result<bool, String> {
    type Vars = Vec<Var>;
    let item = match name.strip_prefix("cpsolve_").unwrap_or_default() {
        "all_different" => {
            read!(values => xs: Vars);
            item([xs], |[xs]| Ok(AllDifferent::new(xs)))
        }
        "all_different_except" => {
            read!(values => xs: Vars, except: i64);
            item([xs], move |[xs]| Ok(AllDifferentExcept::new(xs, except.into())))
        }
        "table" => {
            read!(values => xs: Vars, cells: Vec<i64>);
            let rows = rows(&cells, xs.len())?;
            for (column, &x) in xs.iter().enumerate() {
                draft.restrict(x, &rows.iter().map(|row| row[column]).collect());
            }
            item([xs], move |[xs]| Table::new(xs, rows.clone()))
        }
        "regular" => {
            read!(values => xs: Vars, symbols: IntSet, next: Vec<i64>, start: i64, accepting: Vec<i64>);
            xs.iter().for_each(|&x| draft.restrict(x, &symbols));
            let mut moves = Vec::new();
            for (from, row) in (1..).zip(rows(&next, symbols.len().try_into().unwrap_or(0))?) {
                let onward = symbols.iter().zip(row).filter(|&(_, to)| to != 0);
                moves.extend(onward.map(|(symbol, to)| vec![from, symbol, to]));
            }
            item([xs], move |[xs]| Regular::new(xs, &moves, start, &accepting))
        }
        "cardinality" => {
            read!(values => xs: Vars, counted: Vec<i64>, counts: Vars);
            counts.iter().for_each(|&x| draft.restrict(x, &(0..=xs.len() as i64).into()));
            item([xs, counts], move |[xs, counts]| Cardinality::new(xs, counted.clone(), counts))
        }
        "circuit" => {
            read!(values => next: Vars, first: i64);
            item([next], move |[next]| Ok(Circuit::new(next, first)))
        }
        "subcircuit" => {
            read!(values => next: Vars, first: i64);
            item([next], move |[next]| Ok(Subcircuit::new(next, first)))
        }
        "inverse" => {
            read!(values => f: Vars, f_first: i64, g: Vars, g_first: i64);
            item([f, g], move |[f, g]| Ok(Inverse::new((f, f_first), (g, g_first))))
        }
        "connected" => {
            read!(values => nodes: Vars, ends: Vec<i64>);
            let edges = edges(&ends)?;
            item([nodes], move |[nodes]| Connected::graph(nodes, &edges))
        }
        "loop" => {
            read!(values => ends: Vec<i64>, used: Vars);
            let edges = edges(&ends)?;
            item([used], move |[used]| Loop::new(&edges, used))
        }
        "forest" => {
            read!(values => ends: Vec<i64>, used: Vars);
            let edges = edges(&ends)?;
            item([used], move |[used]| Forest::new(&edges, used))
        }
        "lex_less" => {
            read!(values => a: Vars, b: Vars);
            item([a, b], |[a, b]| Lex::less(a, b))
        }
        "lex_less_or_equal" => {
            read!(values => a: Vars, b: Vars);
            item([a, b], |[a, b]| Lex::less_or_equal(a, b))
        }
        "cumulative" => {
            read!(values => starts: Vars, lengths: Vars, uses: Vars, capacity: Var);
            item([starts, lengths, uses, vec![capacity]], |[starts, lengths, uses, capacity]| {
                Cumulative::new(starts, lengths, uses, capacity[0])
            })
        }
        "no_overlap" => {
            read!(values => starts: Vars, lengths: Vars);
            item([starts, lengths], |[starts, lengths]| NoOverlap::new(starts, lengths))
        }
        "no_overlap_2d" => {
            read!(values => xs: Vars, ys: Vars, widths: Vars, heights: Vars);
            item([xs, ys, widths, heights], |[x, y, w, h]| NoOverlap2d::new(x, y, w, h))
        }
        _ => return Ok(false),
    };
    draft.items.push(item?);
    Ok(true)
}

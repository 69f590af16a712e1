//! `group_sum`: for each cell, a sum over the equal cells that it is joined to.

use dashu_int::IBig;

use crate::language::compile::compiler::{Call, Compiler, Function, Result};
use crate::language::compile::value::{Kind, Number, Value};
use crate::report::{Diagnostic, Span, error};
use crate::solver::constraints::{Groups, sides};
use crate::solver::engine::Var;
use crate::solver::model::{Sum, TooWide};
use crate::solver::partition::Partition;

pub(crate) const FUNCTIONS: &[Function] = &[("group_sum(grid, weights, edges?)", &group_sum)];

fn group_sum(compiler: &mut Compiler<'_>, call: Call) -> Result<Value> {
    let (grid, span) = (&call.values[0], call.span);
    let edges = match call.values.get(2) {
        Some(edges) => compiler.edges_in(grid, edges, call.spans[2])?,
        None => {
            let rows = compiler.grid(grid, call.spans[0])?;
            sides(rows.len(), rows.first().map_or(0, |row| row.items.len()))
        }
    };
    let cells = compiler.flatten(&call.values[..1], span)?;
    let weights = match &call.values[1] {
        weight if !weight.is_list() => vec![weight.clone(); cells.len()],
        weights
            if weights.extent() == grid.extent()
                && compiler.list(weights, span)?.items.len()
                    == compiler.list(grid, span)?.items.len() =>
        {
            compiler.flatten(&call.values[1..2], span)?
        }
        _ => return Err(error!(call.spans[1], "the weights must have the shape of the grid")),
    };
    // A false cell is in no group.
    let is_shading = cells.iter().all(Value::is_condition);
    let mut numbers = compiler.scalars(&cells, call.spans[0])?;
    for weight in &weights {
        numbers.push(compiler.number(weight, call.spans[1])?);
    }
    let numbers =
        numbers.into_iter().map(|it| compiler.whole(it, span)).collect::<Result<Vec<_>>>()?;
    let (defined, is_constant) =
        (compiler.all_defined(&numbers), numbers.iter().all(|it| it.is_constant));
    let sums = Vec::from_iter(numbers.into_iter().map(|number| number.top));
    let (values, weights) = sums.split_at(cells.len());
    let totals = if values.iter().all(|value| value.terms.is_empty()) {
        fixed_groups(values, &edges, weights, is_shading)
    } else {
        compiler.open_groups(values, &edges, weights, is_shading, span)?
    };
    let total = |top| Number { defined, ..Number::whole(top, Kind::Integer, is_constant) }.into();
    let mut totals = totals.into_iter().map(total);
    Ok(grid.refilled(&mut || totals.next().expect("there is a total for each cell")))
}

fn fixed_groups(
    values: &[Sum],
    edges: &[[usize; 2]],
    weights: &[Sum],
    is_shading: bool,
) -> Vec<Sum> {
    let (mut groups, mut members) = (Partition::new(values.len()), vec![Vec::new(); values.len()]);
    edges.iter().filter(|&&[a, b]| values[a] == values[b]).for_each(|&[a, b]| groups.join(a, b));
    for cell in (0..values.len()).filter(|&cell| !is_shading || values[cell].is_one()) {
        members[groups.leader(cell)].push(weights[cell].clone());
    }
    let totals = Vec::from_iter(members.into_iter().map(Sum::total));
    (0..values.len()).map(|cell| totals[groups.leader(cell)].clone()).collect()
}

impl Compiler<'_> {
    /// The propagator takes no negative weight, so those are added up by themselves and taken off.
    fn open_groups(
        &mut self,
        values: &[Sum],
        edges: &[[usize; 2]],
        weights: &[Sum],
        is_shading: bool,
        span: Span,
    ) -> Result<Vec<Sum>> {
        self.afford_variables(2 * values.len(), span)?;
        let values = values.iter().map(|it| self.graph.var(it)).collect::<Result<Vec<_>, _>>()?;
        let mut totals = vec![Sum::default(); values.len()];
        for sign in [IBig::ONE, IBig::NEG_ONE] {
            let part =
                |weight: &Sum| self.graph.max(vec![weight.clone().scaled(&sign), Sum::default()]);
            let parts = Vec::from_iter(weights.iter().map(part));
            let reach: IBig = parts.iter().map(|part| self.graph.range(part).1).sum();
            let most = i64::try_from(&reach).map_err(|_| TooWide { span, reach })?;
            if most == 0 {
                continue;
            }
            let parts = parts.iter().map(|it| self.graph.var(it)).collect::<Result<_, _>>()?;
            let sums: Vec<Var> = values.iter().map(|_| self.graph.model.helper(0..=most)).collect();
            for (total, &sum) in totals.iter_mut().zip(&sums) {
                *total = std::mem::take(total).plus(Sum::of_view(sum).scaled(&sign));
            }
            let groups = Groups::new(values.clone(), edges, parts, sums);
            let groups = groups.map_err(|error| Diagnostic::new(span, error.to_string()))?;
            self.graph.model.post(if is_shading { groups.except(0) } else { groups });
        }
        Ok(totals)
    }
}

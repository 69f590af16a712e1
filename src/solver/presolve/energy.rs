//! Tasks that share a resource, and all end by some time, need room for their whole area before it.

use rustc_hash::FxHashMap;

use crate::solver::engine::{Outside, Relation, Structure, Var};
use crate::solver::model::Model;

/// Raises the least value of an objective that is minimised, if it is such a time.
pub(super) fn bound_makespan(model: &mut Model) {
    let Some(objective) = model.objective.filter(|it| it.cost == it.value) else { return };
    let (end, 1, _) = objective.cost.parts() else { return };
    // For each plain variable, how far at least the end is after it.
    let (mut tails, mut schedules) = (FxHashMap::<Var, i128>::default(), Vec::new());
    let mut note = |x: Var, top: Var, total: i64| {
        if let ((x, 1, shift), (top, 1, top_shift)) = (x.parts(), top.parts())
            && top == end
        {
            tails.insert(x, shift - top_shift - i128::from(total));
        }
    };
    for constraint in model.stop.until_due(&model.constraints) {
        match constraint.structure() {
            Structure::Maximum(xs, top) => xs.iter().for_each(|&x| note(x, top, 0)),
            Structure::Linear(terms, Relation::AtMost, total) => {
                if let [(1, x), (-1, top)] | [(-1, top), (1, x)] = terms[..] {
                    note(x, top, total);
                }
            }
            // An audit can miss the one schedule that is best, and no solution would show it.
            Structure::Schedule(tasks, capacity) if Outside::of(constraint).is_none() => {
                schedules.push((tasks, capacity))
            }
            _ => {}
        }
    }
    for (tasks, capacity) in schedules {
        let ends =
            |x: Var| model.domain(x).bounds().map_or([0; 2], |it| [it.0, it.1].map(i128::from));
        let (mut area, mut first, mut last) = (0i128, i128::MAX, i128::MAX);
        for [start, length, used] in tasks {
            let ((x, sign, shift), [length, used]) =
                (start.parts(), [length, used].map(|x| ends(x)[0]));
            if let Some(tail) = tails.get(&x).filter(|_| sign == 1 && length > 0 && used > 0) {
                area = area.saturating_add(length * used).min(1 << 120);
                (first, last) = (first.min(ends(start)[0]), last.min(tail - shift - length));
            }
        }
        if let (1.., most @ 1..) = (area, ends(capacity)[1])
            && let Ok(least) = i64::try_from(first + (area + most - 1) / most + last)
            && least <= ends(end)[1] as i64
        {
            model.restrict(end, &(least..=i64::MAX).into());
        }
    }
}

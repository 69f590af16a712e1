//! Rectangles that do not overlap: four precedence flags for each pair, and along each axis a
//! time-table of how much of the other axis is in use.

use std::sync::Arc;

use super::cumulative::Cumulative;
use super::interval::{Interval, prepare};
use super::precedence;
use crate::report::Error;
use crate::solver::constraints::maximum::Maximum;
use crate::solver::engine::{Assignment, Atom, Constraint, Fingerprint, Setup, Var};

/// No two rectangles share any area.
#[derive(Clone, Debug)]
pub struct NoOverlap2d(Vec<[Interval; 2]>);

impl NoOverlap2d {
    /// The lists must all be as long. `xs` and `ys` are the least coordinates.
    pub fn new(
        xs: Vec<Var>,
        ys: Vec<Var>,
        widths: Vec<Var>,
        heights: Vec<Var>,
    ) -> Result<NoOverlap2d, Error> {
        crate::solver::constraints::lists::same_length(("the xs", xs.len()), ("the ys", ys.len()))?;
        let across = Interval::zip(xs, widths, ["the xs", "the widths"])?;
        let down = Interval::zip(ys, heights, ["the ys", "the heights"])?;
        Ok(NoOverlap2d(across.into_iter().zip(down).map(<[Interval; 2]>::from).collect()))
    }

    fn pairs(&self) -> impl Iterator<Item = [(Interval, Interval); 2]> + '_ {
        let after = |(at, a): (usize, &[Interval; 2])| {
            let a = *a;
            self.0[at + 1..].iter().map(move |b| [(a[0], b[0]), (a[1], b[1])])
        };
        self.0.iter().enumerate().flat_map(after)
    }
}

impl Constraint for NoOverlap2d {
    fn scope(&self) -> Vec<Var> {
        self.0.iter().flatten().flat_map(Interval::vars).collect()
    }

    fn holds(&self, values: &Assignment) -> bool {
        self.0.iter().flatten().all(|side| values.value(side.length) >= 0)
            && !self.pairs().any(|axes| axes.iter().all(|(a, b)| a.overlaps(b, values)))
    }

    fn post(&self, setup: &mut Setup<'_>) {
        if !prepare(setup, &self.scope(), self.0.iter().flatten().map(|side| side.length)) {
            return;
        }
        self.pairs().for_each(|axes| precedence::separate(setup, &axes));
        for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| self.0.len() > 2) {
            let (domains, sides) = (setup.domains(), || self.0.iter().map(|sides| sides[across]));
            let top = sides()
                .map(|side| domains.max(side.start) + domains.max(side.length))
                .max()
                .unwrap_or(0);
            let bottom = sides().map(|side| domains.min(side.start)).min().unwrap_or(0);
            let tasks = self.0.iter().map(|sides| (sides[along], sides[across].length)).collect();
            // Where the highest box ends is a variable, so that the room shrinks with it.
            let ends = sides().map(|side| Some(side.start + domains.value(side.length)?));
            let capacity = match ends.collect::<Option<Vec<Var>>>().filter(|_| bottom < top) {
                Some(ends) => {
                    let end = setup.new_var(bottom, top);
                    setup.post_if(Atom::TRUE, Arc::new(Maximum::new(ends, end)));
                    end - bottom
                }
                None => Var::constant(top - bottom),
            };
            setup.post_if(Atom::TRUE, Arc::new(Cumulative { tasks, capacity }));
        }
    }

    fn identify(&self, fingerprint: &mut Fingerprint<'_>) {
        fingerprint.word("no_overlap_2d");
    }
}

#[test]
fn agrees_with_its_definition() {
    crate::solver::testkit::check(|case| {
        let count = case.size(0..=3);
        let [widths, heights] = [(); 2].map(|()| {
            (0..count)
                .map(
                    |_| if case.int(0..=3) == 0 { case.var(0..=2) } else { case.int(0..=2).into() },
                )
                .collect()
        });
        NoOverlap2d::new(
            case.vars(count..=count, 0..=2),
            case.vars(count..=count, 0..=2),
            widths,
            heights,
        )
        .unwrap()
    });
}

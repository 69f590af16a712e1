//! Finds the permutations of the literals that keep their colours and map rows to rows.
//!
//! This is individualisation and refinement, as in McKay's nauty. Colours are hashes, refined until
//! each says all it can about a literal's surroundings. Giving one literal a colour of its own and
//! refining again, until all differ, leads to a *base*. A symmetry is another way down that meets
//! the same colours. Each one is checked against the rows, so a clash of hashes or a search that
//! gives up can only make the group smaller.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::graph::LiteralGraph;
use crate::solver::partition::Partition;

pub(super) struct Group {
    /// The image of each literal.
    pub generators: Vec<Vec<u32>>,
    pub orbits: Partition,
    pub order: UBig,
    /// Whether the search ended within its budget, so that no symmetry of the rows is missing.
    pub is_whole: bool,
}

pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

#[derive(Clone)]
struct Colouring {
    colours: Vec<u64>,
    /// The commonest colour, unless all differ.
    target: Option<u64>,
}

impl Colouring {
    fn signature(&self) -> u64 {
        self.colours.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
    }

    fn members(&self, colour: Option<u64>) -> Vec<usize> {
        (0..self.colours.len()).filter(|&literal| Some(self.colours[literal]) == colour).collect()
    }
}

struct Refinement<'a> {
    graph: &'a LiteralGraph,
    given: &'a [u64],
    /// The colourings on the way to the base.
    levels: Vec<Colouring>,
    spent: usize,
}

impl Group {
    pub fn new(graph: &LiteralGraph, colours: &[u64]) -> Group {
        let mut search = Refinement { graph, given: colours, levels: Vec::new(), spent: 0 };
        let mut colouring = search.refined(colours.to_vec());
        while let (Some(&first), true) = (
            colouring.members(colouring.target).first(),
            search.spent < graph.tuning.symmetry_steps / 2,
        ) {
            let next = search.singled_out(&colouring, first);
            search.levels.push(std::mem::replace(&mut colouring, next));
        }
        let is_whole = colouring.target.is_none();
        search.levels.push(colouring);
        let mut group = Group {
            generators: Vec::new(),
            orbits: Partition::new(colours.len()),
            order: UBig::ONE,
            is_whole,
        };
        for depth in (0..search.levels.len() - 1).rev() {
            let level = search.levels[depth].clone();
            let members = level.members(level.target);
            let mut outsiders = vec![members[0]];
            for &other in &members[1..] {
                if search.spent > graph.tuning.symmetry_steps {
                    group.is_whole = false;
                } else if outsiders.iter().all(|&known| !group.orbits.are_joined(known, other)) {
                    match search.symmetry(depth, &level, other) {
                        Some(images) => group.add(images),
                        None => outsiders.push(other),
                    }
                }
            }
            group.order *=
                members.iter().filter(|&&other| group.orbits.are_joined(members[0], other)).count();
        }
        group.is_whole &= search.spent <= graph.tuning.symmetry_steps;
        group
    }

    fn add(&mut self, images: Vec<u32>) {
        images
            .iter()
            .enumerate()
            .for_each(|(literal, &image)| self.orbits.join(literal, image as usize));
        self.generators.push(images);
    }
}

impl Refinement<'_> {
    fn refined(&mut self, mut colours: Vec<u64>) -> Colouring {
        let mut classes = FxHashMap::<u64, usize>::default();
        loop {
            let mut next: Vec<u64> = colours.iter().map(|&colour| mix(colour, 1)).collect();
            for row in &self.graph.rows {
                let own = mix(row.relation as u64, row.total as u64);
                let cells = row
                    .cells
                    .iter()
                    .map(|&(literal, weight)| mix(colours[literal as usize], weight as u64));
                let colour = mix(cells.fold(own, u64::wrapping_add), 2);
                for &(literal, weight) in &row.cells {
                    next[literal as usize] =
                        next[literal as usize].wrapping_add(mix(colour, weight as u64));
                }
            }
            self.spent += 2 * self.graph.size + 4 * colours.len();
            let before = classes.len();
            classes.clear();
            next.iter().for_each(|&colour| *classes.entry(colour).or_default() += 1);
            colours = next;
            if classes.len() <= before
                || classes.len() == colours.len()
                || self.spent > self.graph.tuning.symmetry_steps
            {
                let commonest = classes.iter().map(|(&colour, &count)| (count, colour)).max();
                return Colouring {
                    colours,
                    target: commonest.filter(|class| class.0 > 1).map(|class| class.1),
                };
            }
        }
    }

    fn singled_out(&mut self, colouring: &Colouring, literal: usize) -> Colouring {
        let mut colours = colouring.colours.clone();
        colours[literal] = mix(colours[literal], 3);
        self.refined(colours)
    }

    /// A symmetry that takes the level at `depth` to `colouring`, and its base point to `literal`.
    fn symmetry(
        &mut self,
        depth: usize,
        colouring: &Colouring,
        literal: usize,
    ) -> Option<Vec<u32>> {
        let below = self.singled_out(colouring, literal);
        if below.signature() != self.levels.get(depth + 1)?.signature() {
            return None;
        }
        self.guess(depth + 1, &below).or_else(|| {
            let members = below.members(self.levels[depth + 1].target);
            members.into_iter().find_map(|next| {
                (self.spent <= self.graph.tuning.symmetry_steps)
                    .then(|| self.symmetry(depth + 1, &below, next))?
            })
        })
    }

    /// Leaves alone each literal that has its colour already, and pairs up the others in order.
    fn guess(&mut self, depth: usize, colouring: &Colouring) -> Option<Vec<u32>> {
        let sides = [&self.levels[depth].colours, &colouring.colours];
        let mut images: Vec<u32> = (0..sides[0].len() as u32).collect();
        let [from, to] = sides.map(|colours| {
            let mut moved = images.clone();
            moved.retain(|&literal| sides[0][literal as usize] != sides[1][literal as usize]);
            moved.sort_by_cached_key(|&literal| colours[literal as usize]);
            moved
        });
        from.iter().zip(&to).for_each(|(&literal, &image)| images[literal as usize] = image);
        self.spent += 4 * self.graph.size;
        let keeps_colours =
            from.iter().zip(&to).all(|(&a, &b)| self.given[a as usize] == self.given[b as usize]);
        (keeps_colours && self.graph.is_preserved_by(&images)).then_some(images)
    }
}

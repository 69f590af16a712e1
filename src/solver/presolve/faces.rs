//! Finds the faces of a graph that can be drawn in the plane, if its inner faces are its shortest
//! cycles, as they are in a grid of triangles, squares or hexagons.
//!
//! It guesses, and then checks that the faces glue into a sphere: each edge is in two, all hang
//! together, and Euler's formula holds.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::solver::partition::Partition;

/// The most sides of an inner face, and so the most neighbours of a node.
const MAX_SIDES: usize = 6;

/// The nodes round each face in order, the outer one last.
pub(super) fn faces(nodes: usize, edges: &[[usize; 2]]) -> Option<Vec<Vec<usize>>> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &[a, b] in edges {
        if a == b
            || neighbours[a].contains(&b)
            || neighbours[a].len().max(neighbours[b].len()) >= MAX_SIDES
        {
            return None;
        }
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut inner = IndexSet::<Vec<usize>, FxBuildHasher>::default();
    for &[a, b] in edges {
        let mut cycles = Vec::new();
        for length in 3..=MAX_SIDES {
            if cycles.is_empty() {
                close(&mut vec![a, b], length, &neighbours, &mut cycles);
            }
        }
        inner.extend(cycles);
    }
    let mut faces = Vec::from_iter(inner);
    let mut sides = FxHashMap::<[usize; 2], Vec<usize>>::default();
    for (at, face) in faces.iter().enumerate() {
        ring(face).for_each(|[a, b]| sides.entry([a.min(b), a.max(b)]).or_default().push(at));
    }
    let (mut glued, mut rim) = (Partition::new(faces.len() + 1), vec![Vec::new(); nodes]);
    for &[a, b] in edges {
        match sides.get(&[a.min(b), a.max(b)])?[..] {
            [first, second] => glued.join(first, second),
            [only] => {
                glued.join(only, faces.len());
                rim[a].push(b);
                rim[b].push(a);
            }
            _ => return None,
        }
    }
    faces.push(outer_face(&rim)?);
    let is_whole = (0..faces.len()).all(|face| glued.are_joined(0, face))
        && neighbours.iter().all(|list| !list.is_empty());
    if is_whole && nodes + faces.len() == edges.len() + 2 { Some(faces) } else { None }
}

/// Each node of a cycle, with the next.
pub(super) fn ring(cycle: &[usize]) -> impl Iterator<Item = [usize; 2]> + '_ {
    (0..cycle.len()).map(|at| [cycle[at], cycle[(at + 1) % cycle.len()]])
}

/// Adds each cycle of this length that starts with the path, from its least node and toward the lesser
/// of that one's neighbours.
fn close(
    path: &mut Vec<usize>,
    length: usize,
    neighbours: &[Vec<usize>],
    cycles: &mut Vec<Vec<usize>>,
) {
    let onward = &neighbours[path[path.len() - 1]];
    if path.len() < length {
        for &next in onward {
            if !path.contains(&next) {
                path.push(next);
                close(path, length, neighbours, cycles);
                path.pop();
            }
        }
    } else if onward.contains(&path[0]) {
        let mut cycle = path.clone();
        cycle.rotate_left((0..length).min_by_key(|&at| path[at]).unwrap_or(0));
        if cycle[1] > cycle[length - 1] {
            cycle[1..].reverse();
        }
        cycles.push(cycle);
    }
}

/// The edges that are in just one face, if they form one cycle.
fn outer_face(rim: &[Vec<usize>]) -> Option<Vec<usize>> {
    if rim.iter().any(|list| !matches!(list.len(), 0 | 2)) {
        return None;
    }
    let first = rim.iter().position(|list| !list.is_empty())?;
    let (mut face, mut next) = (vec![first], rim[first][0]);
    while next != first {
        let previous = face[face.len() - 1];
        face.push(next);
        next = rim[next][usize::from(rim[next][0] == previous)];
    }
    if face.len() == rim.iter().filter(|list| !list.is_empty()).count() { Some(face) } else { None }
}

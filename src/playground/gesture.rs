//! What a person does on a board.

use serde::{Deserialize, Deserializer};
use serde_json::Number;

/// A row and a column, in half cells: both are even for a cell, one for an edge, and neither for a
/// corner.
pub(super) type Spot = [i64; 2];
/// The same, anywhere.
pub(super) type Point = [f64; 2];

/// How far apart the points are that a drag is sampled at.
const STEP: f64 = 0.2;
const MAX_SAMPLES: f64 = 2_000.0;
const MAX_DISTANCE: f64 = 1e9;

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Gesture {
    /// The path of a mouse or a finger. A tap has one point.
    Drag {
        #[serde(deserialize_with = "points")]
        points: Vec<Point>,
    },
    /// The same by keyboard, from field to field.
    Press {
        spots: Vec<Spot>,
    },
    /// `before` is what has just been typed in the same field.
    Key {
        spot: Spot,
        before: String,
        key: String,
    },
    Erase {
        spot: Spot,
    },
}

/// With exact numbers, serde_json cannot read an `f64` inside a tagged enum.
fn points<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Point>, D::Error> {
    let near = |it: Number| it.as_f64().unwrap_or(0.0).clamp(-MAX_DISTANCE, MAX_DISTANCE);
    Ok(Vec::<[Number; 2]>::deserialize(source)?.into_iter().map(|point| point.map(near)).collect())
}

/// The points that a line may run between.
#[derive(Clone, Copy)]
pub(super) enum Lattice {
    Cells,
    Corners,
}

impl Lattice {
    pub fn nearest(self, point: Point) -> Spot {
        let offset = match self {
            Lattice::Cells => 0,
            Lattice::Corners => 1,
        };
        point.map(|it| 2 * ((it - offset as f64) / 2.0).round() as i64 + offset)
    }

    /// Those that a drag starts nearest to, and then comes within `reach` of, in order.
    pub fn visited(self, points: &[Point], reach: f64) -> Vec<Spot> {
        let mut spots = Vec::from_iter(points.first().map(|&start| self.nearest(start)));
        for pair in points.windows(2) {
            let samples = (distance(pair[0], pair[1]) / STEP).ceil().clamp(1.0, MAX_SAMPLES);
            for sample in 1..=samples as usize {
                let point = between(pair[0], pair[1], sample as f64 / samples);
                let spot = self.nearest(point);
                if spots.last() != Some(&spot) && distance(point, point_of(spot)) <= reach {
                    spots.push(spot);
                }
            }
        }
        spots
    }
}

pub(super) fn point_of(spot: Spot) -> Point {
    spot.map(|it| it as f64)
}

pub(super) fn cell_of(spot: Spot) -> [i64; 2] {
    spot.map(|it| it.div_euclid(2))
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// To a straight line that runs down or across, from its top left end.
pub(super) fn distance_to_line(point: Point, [first, last]: [Spot; 2]) -> f64 {
    distance(point, [0, 1].map(|axis| point[axis].max(first[axis] as f64).min(last[axis] as f64)))
}

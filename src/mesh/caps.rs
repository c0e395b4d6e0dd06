//! Triangles that close the holes of an open mesh.
//!
//! A rim is halved again and again, and each part adds the triangle of its ends and its middle. A
//! part that is far from a point acts as a dipole, so a point costs the logarithm of the rims.

use super::{OPEN_BODY, Point, Triangle};
use crate::Aabb;
use crate::arena::Arena;
use crate::geometry::vector::{cross, distance_squared, dot, sub};

#[derive(Default)]
pub(super) struct Caps {
    pub loops: Vec<Vec<u32>>,
    /// Each part follows its two halves, so the last is the whole.
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub center: Point,
    pub radius: f64,
    /// The sum of the triangles' areas as vectors, and as numbers.
    pub normal: Point,
    pub area: f64,
    pub halves: [Option<u32>; 2],
    /// The triangle of a stretch of rim. A group of rims has none.
    pub triangle: Option<[Point; 3]>,
}

impl Caps {
    /// Caps `loops`, and adds the caps to `triangles`.
    pub fn new(vertices: &[Point], loops: Vec<Vec<u32>>, triangles: &mut Vec<Triangle>) -> Self {
        let mut caps = Self::default();
        // In Morton order, so that the rims that are grouped lie together.
        let (starts, mut sorted) = (
            loops.iter().map(|rim| vertices[rim[0] as usize]).collect::<Vec<_>>(),
            Arena::default(),
        );
        sorted.rebuild(&starts, &Aabb::around(&starts));
        let order = &sorted.indices()[..loops.len()];
        let mut level: Vec<u32> = order
            .iter()
            .filter_map(|&at| caps.cap(vertices, &loops[at as usize], triangles))
            .collect();
        while level.len() > 1 {
            level = level
                .chunks(2)
                .map(|pair| caps.push([Some(pair[0]), pair.get(1).copied()], None))
                .collect();
        }
        Self { loops, ..caps }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Closes a stretch of rim up to the chord between its ends.
    fn cap(
        &mut self,
        vertices: &[Point],
        rim: &[u32],
        triangles: &mut Vec<Triangle>,
    ) -> Option<u32> {
        let middle = rim.len() / 2;
        (rim.len() >= 3).then(|| {
            let halves =
                [&rim[..=middle], &rim[middle..]].map(|half| self.cap(vertices, half, triangles));
            // It runs against the rim, as a neighbor would.
            let triangle = Triangle {
                corners: [rim[rim.len() - 1], rim[middle], rim[0]],
                source: Triangle::CAP,
                owner: OPEN_BODY,
            };
            triangles.push(triangle);
            self.push(halves, Some(triangle.points(vertices)))
        })
    }

    fn push(&mut self, halves: [Option<u32>; 2], triangle: Option<[Point; 3]>) -> u32 {
        let own = triangle.map(|[a, b, c]| {
            let (normal, center) = (
                cross(sub(b, a), sub(c, a)).map(|x| x / 2.0),
                [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0),
            );
            let radius = [a, b, c]
                .map(|corner| distance_squared(corner, center))
                .into_iter()
                .fold(0.0, f64::max)
                .sqrt();
            Part { center, radius, normal, area: dot(normal, normal).sqrt(), halves, triangle }
        });
        let members: Vec<Part> =
            halves.iter().flatten().map(|&half| self.parts[half as usize]).chain(own).collect();
        let sum = |value: &dyn Fn(&Part) -> f64| members.iter().map(value).sum::<f64>();
        let (area, first) = (sum(&|part| part.area), members[0].center);
        let shift = |axis: usize| {
            sum(&|part| part.area * (part.center[axis] - first[axis])) / area.max(f64::MIN_POSITIVE)
        };
        let center = [0, 1, 2].map(|axis| first[axis] + shift(axis));
        let radius = members
            .iter()
            .map(|part| distance_squared(part.center, center).sqrt() + part.radius)
            .fold(0.0, f64::max);
        let normal = [0, 1, 2].map(|axis| sum(&|part| part.normal[axis]));
        self.parts.push(Part { center, radius, normal, area, halves, triangle });
        self.parts.len() as u32 - 1
    }
}

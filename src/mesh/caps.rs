//! Triangles that close the holes of an open mesh, and their own winding number.
//!
//! A rim is halved again and again, and each part adds the triangle of its ends and its middle. A
//! part that is far from a point acts as a dipole, so a point costs the logarithm of the rims.

use super::winding::behind;
use super::{OPEN_BODY, Point, Triangle};
use crate::Aabb;
use crate::arena::Arena;
use crate::geometry::vector::{cross, distance_squared, dot, sub};
use std::f64::consts::PI;

/// A part is far beyond this many times its radius.
const FAR: f64 = 4.0;

#[derive(Default)]
pub(super) struct Caps {
    pub loops: Vec<Vec<u32>>,
    /// Each part follows its two halves, so the last is the whole.
    parts: Vec<Part>,
}

#[derive(Clone, Copy)]
struct Part {
    center: Point,
    radius: f64,
    /// The sum of the triangles' areas as vectors, and as numbers.
    normal: Point,
    area: f64,
    halves: [Option<u32>; 2],
    /// The triangle of a stretch of rim. A group of rims has none.
    triangle: Option<[Point; 3]>,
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

    /// The caps' winding number at `point`, and a bound on its smooth change within `radius`.
    pub fn winding(&self, point: Point, radius: f64) -> (f64, f64) {
        let mut field = Field { point, radius, angle: 0.0, gradient: 0.0, error: 0.0 };
        if let Some(whole) = self.parts.last() {
            self.add(whole, true, &mut field);
        }
        let change = if radius > 0.0 { radius * field.gradient + field.error } else { 0.0 };
        (field.angle / (4.0 * PI), change / (4.0 * PI))
    }

    /// Says if the part was opened. If not, the chord that it hangs from is an edge of the field.
    fn add(&self, part: &Part, whole_rim: bool, field: &mut Field) -> bool {
        let offset = sub(part.center, field.point);
        let distance = dot(offset, offset).sqrt();
        if distance - field.radius > FAR * part.radius {
            let nearest = distance - field.radius - part.radius;
            field.angle += dot(part.normal, offset) / distance.powi(3);
            field.gradient += 2.0 * part.area / nearest.powi(3);
            field.error += part.area * part.radius / nearest.powi(3) / 2.0;
            return false;
        }
        let mut open = |half: Option<u32>| {
            half.is_some_and(|half| {
                self.add(&self.parts[half as usize], part.triangle.is_none(), field)
            })
        };
        let opened = part.halves.map(&mut open);
        if let Some(triangle @ [last, middle, first]) = part.triangle {
            field.angle += solid_angle(triangle, field.point);
            for (is_edge, a, b) in
                [(!opened[0], first, middle), (!opened[1], middle, last), (whole_rim, last, first)]
            {
                if is_edge && field.radius > 0.0 {
                    field.gradient += edge_gradient(a, b, field.point, field.radius);
                }
            }
        }
        true
    }
}

/// Sums over the caps, in solid angle.
struct Field {
    point: Point,
    radius: f64,
    angle: f64,
    gradient: f64,
    /// How far off the dipoles may be.
    error: f64,
}

/// Van Oosterom and Strackee's formula, with the sign that the crossings use.
fn solid_angle(triangle: [Point; 3], point: Point) -> f64 {
    let [a, b, c] = triangle.map(|corner| sub(corner, point));
    let [la, lb, lc] = [a, b, c].map(|v| dot(v, v).sqrt());
    2.0 * behind(triangle, point)
        .atan2(la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb)
}

/// A bound on the Biot-Savart field of a segment within `radius` of `point`.
fn edge_gradient(a: Point, b: Point, point: Point, radius: f64) -> f64 {
    let distance =
        distance_squared(super::nearest::nearest_on_segment(a, b, point), point).sqrt() - radius;
    if distance > 0.0 {
        (distance_squared(a, b).sqrt() / distance).min(2.0) / distance
    } else {
        f64::INFINITY
    }
}

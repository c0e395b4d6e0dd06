//! Whether a point is inside, by exact signs.
//!
//! The ray runs along x, the shorter way out. One that would meet an edge or a vertex is taken as
//! moved by (0, ε, ε²), so it crosses exactly one of the triangles there.

use super::index::Index;
use super::{Mesh, OPEN_BODY, Point, Triangle};
use crate::Aabb;
use crate::geometry::vector::reach;
use crate::simd::vectorized;
use robust::{Coord, Coord3D};

/// Twice the signed area of three points seen along `axis`, with an exact sign.
#[inline(always)]
fn turn(axis: usize, points: [Point; 3]) -> f64 {
    let [a, b, c] =
        points.map(|point| Coord { x: point[(axis + 1) % 3], y: point[(axis + 2) % 3] });
    robust::orient2d(a, b, c)
}

/// Positive if `point` is behind the triangle, with an exact sign.
#[inline(always)]
fn behind([a, b, c]: [Point; 3], point: Point) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|[x, y, z]| Coord3D { x, y, z });
    robust::orient3d(a, b, c, point)
}

/// Whether the moved ray passes to the left of the edge from `a` to `b`.
#[inline(always)]
fn passes_left(a: Point, b: Point, point: Point) -> bool {
    match turn(0, [a, b, point]) {
        0.0 if a[2] != b[2] => a[2] > b[2],
        0.0 => b[1] > a[1],
        area => area > 0.0,
    }
}

fn lies_on([a, b, c]: [Point; 3], point: Point) -> bool {
    let within = |axis: usize| {
        let turns = [[a, b, point], [b, c, point], [c, a, point]].map(|points| turn(axis, points));
        turns.iter().all(|&area| area >= 0.0) || turns.iter().all(|&area| area <= 0.0)
    };
    behind([a, b, c], point) == 0.0 && (0..3).all(within)
}

impl Index {
    /// Visits each triangle that `counts` and that the ray from `point` crosses, with 1 if the ray
    /// leaves by it and -1 if it enters. Returns such a triangle that the point lies on, if any,
    /// and not a cap if there is a choice.
    pub(super) fn crossings(
        &self,
        point: Point,
        counts: impl Fn(&Triangle) -> bool,
        mut visit: impl FnMut(&Triangle, i32),
    ) -> Option<Triangle> {
        let (mut on, forward) = (None::<Triangle>, point[0] >= self.bounds.center()[0]);
        self.along_ray(point, forward, &mut |position| {
            let triangle = &self.triangles[position];
            if !counts(triangle) {
                return;
            }
            let [a, b, c] = triangle.points(&self.vertices);
            if Aabb::of_triangle([a, b, c]).contains(point) && lies_on([a, b, c], point) {
                on = on.filter(|other| other.source != Triangle::CAP).or(Some(*triangle));
            }
            let left = passes_left(a, b, point);
            if left == passes_left(b, c, point) && left == passes_left(c, a, point) {
                let side = behind([a, b, c], point);
                // A triangle that the ray sees as a point passes the test of its edges too.
                let leaves = left == forward;
                if side != 0.0 && leaves == (side > 0.0) {
                    visit(triangle, if leaves { 1 } else { -1 });
                }
            }
        });
        on
    }

    fn along_ray(&self, point: Point, forward: bool, mut visit: &mut dyn FnMut(usize)) {
        let end = if forward { f64::INFINITY } else { f64::NEG_INFINITY };
        let ray = Aabb::at(point).hull(&Aabb::at([end, point[1], point[2]]));
        vectorized!(simd => self.for_each_near(simd, &ray, &mut visit));
    }
}

impl Mesh {
    pub(super) fn holds(&self, point: Point) -> bool {
        if !self.index.bounds.contains(point) {
            return false;
        }
        if self.surface_only {
            return self
                .index
                .crossings(point, |triangle| triangle.source != Triangle::CAP, |_, _| ())
                .is_some();
        }
        (self.bodies > OPEN_BODY + 1 && self.in_closed_body(point, &[OPEN_BODY]))
            || (!self.caps.is_empty() && self.in_open_body(point))
    }

    /// Whether `point` is in or on one of the bodies that are not `left_out`.
    pub(super) fn in_closed_body(&self, point: Point, left_out: &[u32]) -> bool {
        let (mut first, mut others) = ((u32::MAX, 0), Vec::new());
        let on = self.index.crossings(
            point,
            |triangle| !left_out.contains(&triangle.owner),
            |triangle, sign| {
                if first.0 == u32::MAX || first.0 == triangle.owner {
                    first = (triangle.owner, first.1 + sign);
                } else {
                    others.push((triangle.owner, sign));
                }
            },
        );
        others.sort_unstable();
        let mut bodies = others.chunk_by(|a, b| a.0 == b.0);
        on.is_some()
            || first.1 > 0
            || bodies.any(|crossings| crossings.iter().map(|crossing| crossing.1).sum::<i32>() > 0)
    }

    /// The winding number of one body with its caps, and a triangle of it that `point` lies on.
    pub(super) fn capped_winding(&self, point: Point, body: u32) -> (i32, Option<Triangle>) {
        let mut winding = 0;
        let on = self.index.crossings(
            point,
            |triangle| triangle.owner == body,
            |_, sign| winding += sign,
        );
        (winding, on)
    }

    /// Whether `point` is in or on the open body.
    fn in_open_body(&self, mut point: Point) -> bool {
        // The winding number is smooth across a cap, though its two parts jump there.
        let step = 1e-9 * self.index.bounds.extent() + 1e-13 * reach(point);
        for nudge in [[0.31, 0.57, 0.76], [0.83, -0.41, 0.29], [-0.23, 0.67, -0.53]] {
            let (winding, on) = self.capped_winding(point, OPEN_BODY);
            if on.is_some_and(|triangle| triangle.source != Triangle::CAP) {
                break;
            }
            let [of_caps, ..] = self.caps.estimates([point; 8], 0.0);
            if of_caps.error < f64::INFINITY && on.is_none() {
                return (f64::from(winding) - of_caps.value).abs() > 0.5;
            }
            point = [0, 1, 2].map(|axis| point[axis] + step * nudge[axis]);
        }
        true
    }
}

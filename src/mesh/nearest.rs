//! The nearest point of the surface.

use super::index::{Index, PADDING};
use super::{Mesh, Point, Triangle};
use crate::arena::Node;
use crate::arena::probe::Probe;
use crate::arena::walk::Search;
use crate::bodies::answer_sorted;
use crate::geometry::periodic::Image;
use crate::geometry::real::{check_points, check_values};
use crate::geometry::vector::{cross, distance_squared, dot, sub, widen};
use crate::simd::lanes::{LANES, Lanes, first_lanes, length_squared};
use crate::simd::{Bits, inlined, vectorized};
use crate::{Aabb, Real, Result};
use fearless_simd::Simd;
use std::ops::Range;

/// The point of a mesh's surface that is nearest to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// Where it is.
    pub point: [f64; 3],
    /// How far the query is from it.
    pub distance: f64,
    /// The place of its triangle among those given.
    pub triangle: usize,
}

impl Mesh {
    /// The nearest point on any triangle; `None` if there are none.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn nearest<T: Real>(&self, point: [T; 3]) -> Result<Option<SurfacePoint>> {
        check_values("query", &point)?;
        Ok(self.index.nearest(widen(point)))
    }

    /// [`nearest`](Self::nearest) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn nearest_batch<T: Real>(&self, points: &[[T; 3]]) -> Result<Vec<Option<SurfacePoint>>> {
        check_points("query", 0, points)?;
        Ok(answer_sorted(
            points,
            true,
            |&point| self.index.to_frame(widen(point)),
            |&point| self.index.nearest(widen(point)),
        ))
    }

    /// The distance to the nearest triangle, negative in the solid; infinite if there are none.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn signed_distance<T: Real>(&self, point: [T; 3]) -> Result<f64> {
        check_values("query", &point)?;
        Ok(self.signed(widen(point)).unwrap_or(f64::INFINITY))
    }

    /// [`signed_distance`](Self::signed_distance) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn signed_distance_batch<T: Real>(&self, points: &[[T; 3]]) -> Result<Vec<f64>> {
        check_points("query", 0, points)?;
        let distances = answer_sorted(
            points,
            true,
            |&point| self.index.to_frame(widen(point)),
            |&point| self.signed(widen(point)),
        );
        Ok(distances.into_iter().map(|distance| distance.unwrap_or(f64::INFINITY)).collect())
    }

    fn signed(&self, point: Point) -> Option<f64> {
        let distance = self.index.nearest(point)?.distance;
        Some(if self.holds(point) { 0.0 - distance } else { distance })
    }
}

impl Index {
    fn nearest(&self, point: Point) -> Option<SurfacePoint> {
        let (local, mut best) = (self.to_frame(point), None);
        vectorized!(simd => {
            let probe = Probe { simd, bounds: Aabb::at(local), image: Image::HOME };
            self.arena.search(simd, &mut NearestSearch { index: self, corners: self.corners(), probe, point, bound: f32::INFINITY, best: &mut best });
        });
        best
    }
}

struct NearestSearch<'a, S> {
    index: &'a Index,
    corners: &'a [Vec<f32>; 9],
    probe: Probe<f32, S, 3>,
    point: Point,
    /// A squared distance in the frame, past which nothing can beat the best.
    bound: f32,
    best: &'a mut Option<SurfacePoint>,
}

/// A squared distance in the frame, with room for the rounding of `f32`.
#[inline(always)]
fn generous(distance: f32) -> f32 {
    (distance * (1.0 + 1e-5) + 4.0 * PADDING).powi(2)
}

impl<S: Simd> Search<f32, S, 3> for NearestSearch<'_, S> {
    const WANTS_ONE: bool = false;

    #[inline(always)]
    fn lower_bounds(&self, node: &Node<f32, 3>) -> Lanes<f32, S> {
        self.probe.nearest(node)
    }

    #[inline(always)]
    fn bound(&self) -> (f32, u32) {
        (self.bound, u32::MAX)
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Range<usize>) {
        let (index, simd) = (self.index, self.probe.simd);
        for at in leaf.clone().step_by(LANES) {
            let boxes = index.boxes().bounds_at(simd, at);
            let near = self.probe.gap_squared(boxes.0, boxes.1).le(Lanes::splat(simd, self.bound))
                & first_lanes(leaf.end - at);
            if near == 0 {
                continue;
            }
            let mut corners = [[Lanes::splat(simd, 0.0); 3]; 3];
            for column in 0..9 {
                let values = Lanes::load(simd, &self.corners[column], at);
                corners[column / 3][column % 3] =
                    values - values.all(self.probe.bounds.min[column % 3]);
            }
            let squares = distances_squared(corners);
            let mut near = near & squares.le(squares.all(self.bound));
            while near != 0 {
                let lane = Bits(
                    (near & squares.eq(squares.all(squares.or(near, f32::INFINITY).least())))
                        .into(),
                )
                .next()
                .unwrap_or(0);
                self.offer(at + lane);
                near &= !(1 << lane) & squares.le(squares.all(self.bound));
            }
        }
    }
}

impl<S> NearestSearch<'_, S> {
    fn offer(&mut self, position: usize) {
        let source = self.index.triangles[position].source;
        if source == Triangle::CAP {
            return;
        }
        let point = nearest_on_triangle(self.index.points(position), self.point);
        let found = SurfacePoint {
            point,
            distance: distance_squared(point, self.point).sqrt(),
            triangle: source as usize,
        };
        if self
            .best
            .is_none_or(|best| (found.distance, found.triangle) < (best.distance, best.triangle))
        {
            (*self.best, self.bound) =
                (Some(found), generous((found.distance * self.index.scale) as f32));
        }
    }
}

type Vectors<S> = [Lanes<f32, S>; 3];

/// The squared distances from the origin to sixteen triangles, or less.
///
/// The nearest point of the edges gives a direction, and so does the plane. The least extent of a
/// triangle along any direction is no more than its distance, so rounding can only weaken this.
#[inline(always)]
fn distances_squared<S: Simd>([a, b, c]: [Vectors<S>; 3]) -> Lanes<f32, S> {
    let dot = inlined!(|u: Vectors<S>, v: Vectors<S>| u[0] * v[0] + u[1] * v[1] + u[2] * v[2]);
    let sub = inlined!(|u: Vectors<S>, v: Vectors<S>| [u[0] - v[0], u[1] - v[1], u[2] - v[2]]);
    let (zero, tiny) = (a[0].all(0.0), a[0].all(1e-30));
    let inverse = inlined!(|x: Lanes<f32, S>| (x + tiny).map(
        #[inline(always)]
        |x| 1.0 / x
    ));
    let on_edge = inlined!(|from: Vectors<S>, edge: Vectors<S>| {
        let t = (dot(from, edge) * inverse(dot(edge, edge))).max(zero.all(-1.0)).min(zero);
        [from[0] - t * edge[0], from[1] - t * edge[1], from[2] - t * edge[2]]
    });
    let (u, v) = (sub(b, a), sub(c, b));
    let mut nearest = on_edge(a, u);
    for other in [on_edge(b, v), on_edge(c, sub(a, c))] {
        let nearer = length_squared(other).lt(length_squared(nearest));
        nearest = [
            other[0].select(nearer, nearest[0]),
            other[1].select(nearer, nearest[1]),
            other[2].select(nearer, nearest[2]),
        ];
    }
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    let beyond = inlined!(|direction: Vectors<S>| {
        let (a, b, c) = (dot(direction, a), dot(direction, b), dot(direction, c));
        let gap = a.min(b).min(c).max(zero - a.max(b).max(c)).max(zero);
        gap * (gap * inverse(length_squared(direction)))
    });
    // Far enough away the products overflow, and the bounds must do.
    let squares = beyond(nearest).max(beyond(normal));
    squares.or(squares.lt(zero.all(1e30)), 0.0)
}

fn nearest_on_segment(a: Point, b: Point, point: Point) -> Point {
    let edge = sub(b, a);
    match dot(sub(point, a), edge) / dot(edge, edge) {
        t if t >= 1.0 => b,
        t if t > 0.0 => [0, 1, 2].map(|axis| a[axis] + t * edge[axis]),
        _ => a,
    }
}

fn nearest_on_triangle([a, b, c]: [Point; 3], point: Point) -> Point {
    let normal = cross(sub(b, a), sub(c, a));
    let within = |from: Point, to: Point| dot(cross(sub(to, from), sub(point, from)), normal) > 0.0;
    if within(a, b) & within(b, c) & within(c, a) {
        let height = dot(sub(point, a), normal) / dot(normal, normal);
        return [0, 1, 2].map(|axis| point[axis] - height * normal[axis]);
    }
    let on_edges = [(a, b), (b, c), (c, a)].map(|(from, to)| nearest_on_segment(from, to, point));
    let nearer = |p: Point, q: Point| {
        if distance_squared(q, point) < distance_squared(p, point) { q } else { p }
    };
    nearer(nearer(on_edges[0], on_edges[1]), on_edges[2])
}

//! The nearest point of the surface.

use super::Seeker;
use super::tree::{Leaf, Node};
use crate::arena::probe::Probe;
use crate::geometry::periodic::Image;
use crate::geometry::real::check_values;
use crate::geometry::vector::{cross, distance_squared, dot, sub, widen};
use crate::mesh::index::{Index, PADDING};
use crate::mesh::{Mesh, Point};
use crate::simd::inlined;
use crate::simd::lanes::{Lanes, length_squared};
use crate::{Aabb, Real, Result};
use fearless_simd::{f64x4, prelude::*};
use std::hint::select_unpredictable;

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
        Ok(self.index.search(Approach::new(&self.index, point)?).best)
    }

    /// [`nearest`](Self::nearest) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn nearest_batch<T: Real>(&self, points: &[[T; 3]]) -> Result<Vec<Option<SurfacePoint>>> {
        self.index.search_batch(
            points,
            |&point| Approach::new(&self.index, point),
            |done| done.best,
        )
    }

    /// The distance to the nearest triangle, negative in the solid; infinite if there are none.
    ///
    /// # Errors
    /// The point is not finite or out of range.
    pub fn signed_distance<T: Real>(&self, point: [T; 3]) -> Result<f64> {
        Ok(self.signed(&self.index.search(Approach::new(&self.index, point)?)))
    }

    /// [`signed_distance`](Self::signed_distance) for each point.
    ///
    /// # Errors
    /// A point is not finite or out of range.
    pub fn signed_distance_batch<T: Real>(&self, points: &[[T; 3]]) -> Result<Vec<f64>> {
        let start = |&point: &[T; 3]| Approach::new(&self.index, point);
        self.index.search_batch(points, start, |done| self.signed(done))
    }

    fn signed(&self, done: &Approach) -> f64 {
        let Some(SurfacePoint { distance, .. }) = done.best else { return f64::INFINITY };
        if self.holds(done.point) { 0.0 - distance } else { distance }
    }
}

/// The measure is the squared distance in the frame.
#[derive(Clone, Copy, Default)]
struct Approach {
    in_frame: [f32; 3],
    bound: f32,
    point: Point,
    best: Option<SurfacePoint>,
}

impl Approach {
    fn new<T: Real>(index: &Index, point: [T; 3]) -> Result<Self> {
        check_values("query", &point)?;
        let point = widen(point);
        Ok(Self { in_frame: index.to_frame(point), bound: f32::INFINITY, point, best: None })
    }
}

impl Seeker for Approach {
    const NODE_LINES: usize = size_of::<Node>() / 64;

    #[inline(always)]
    fn to_boxes<S: Simd>(&self, simd: S, node: &Node) -> Lanes<f32, S> {
        let walls = inlined!(|side: usize| {
            let on = inlined!(|axis: usize| Lanes::new(simd, node.walls[axis][side]));
            [on(0), on(1), on(2)]
        });
        let probe = Probe { simd, bounds: Aabb::at(self.in_frame), image: Image::HOME };
        let axis = inlined!(|axis: usize| {
            let center = Lanes::new(simd, node.centers[axis]);
            [center - center.all(self.in_frame[axis]), Lanes::new(simd, node.normals[axis])]
        });
        let (x, y, z, zero) = (axis(0), axis(1), axis(2), Lanes::splat(simd, 0.0));
        let height = x[0] * x[1] + y[0] * y[1] + z[0] * z[1];
        let across =
            length_squared([x[0] - height * x[1], y[0] - height * y[1], z[0] - height * z[1]]);
        let to_disks = length_squared([
            (height.max(zero - height) - Lanes::new(simd, node.half_heights)).max(zero),
            (across.map(f32::sqrt) - Lanes::new(simd, node.radii)).max(zero),
        ]);
        probe.gap_squared(walls(0), walls(1)).max(to_disks)
    }

    #[inline(always)]
    fn to_triangles<S: Simd>(&self, simd: S, leaf: &Leaf) -> Lanes<f32, S> {
        let to = inlined!(|corner: usize| {
            let on = inlined!(|axis: usize| {
                Lanes::new(simd, leaf.corners[axis][corner])
                    - Lanes::splat(simd, self.in_frame[axis])
            });
            [on(0), on(1), on(2)]
        });
        distances_squared([to(0), to(1), to(2)])
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, index: &Index, position: usize) {
        let point = nearest_on_triangle(simd, index.points(position), self.point);
        let distance = distance_squared(point, self.point).sqrt();
        let triangle = index.triangles[position].source as usize;
        if self.best.is_none_or(|best| (distance, triangle) < (best.distance, best.triangle)) {
            self.best = Some(SurfacePoint { point, distance, triangle });
            // With room for the rounding of `f32`.
            self.bound = ((distance * index.scale) as f32 * (1.0 + PADDING) + PADDING).powi(2);
        }
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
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

/// With an edge in each lane, since which part of the triangle is nearest cannot be predicted.
#[inline(always)]
fn nearest_on_triangle<S: Simd>(simd: S, [a, b, c]: [Point; 3], point: Point) -> Point {
    let lanes = inlined!(|[p, q, r]: [Point; 3]| {
        let on =
            inlined!(|axis: usize| f64x4::simd_from(simd, [p[axis], q[axis], r[axis], r[axis]]));
        [on(0), on(1), on(2)]
    });
    let minus =
        inlined!(|u: [f64x4<S>; 3], v: [f64x4<S>; 3]| [u[0] - v[0], u[1] - v[1], u[2] - v[2]]);
    let dots =
        inlined!(|u: [f64x4<S>; 3], v: [f64x4<S>; 3]| u[0] * v[0] + u[1] * v[1] + u[2] * v[2]);
    let (from, to, query) = (lanes([a, b, c]), lanes([b, c, a]), lanes([point; 3]));
    let (edge, off, normal) = (minus(to, from), minus(query, from), cross(sub(b, a), sub(c, a)));

    let t = dots(off, edge) / dots(edge, edge);
    let along = inlined!(|axis: usize| {
        let within = t.simd_gt(0.0).select(from[axis] + t * edge[axis], from[axis]);
        t.simd_ge(1.0).select(to[axis], within)
    });
    let on_edges = [along(0), along(1), along(2)];
    let squares = *dots(minus(on_edges, query), minus(on_edges, query));
    let first = usize::from(squares[1] < squares[0]);
    let lane = select_unpredictable(squares[2] < squares[first], 2, first);

    let turn = inlined!(|u: usize, v: usize| edge[u] * off[v] - edge[v] * off[u]);
    let sides = dots([turn(1, 2), turn(2, 0), turn(0, 1)], lanes([normal; 3]));
    let (inside, height) =
        (sides.simd_gt(0.0).all_true(), dot(sub(point, a), normal) / dot(normal, normal));
    let on = inlined!(|axis: usize| {
        select_unpredictable(inside, point[axis] - height * normal[axis], on_edges[axis][lane])
    });
    [on(0), on(1), on(2)]
}

//! The first triangle on a ray.

use super::Seeker;
use super::tree::{Leaf, Node};
use crate::geometry::vector::{cross, sub, unit};
use crate::mesh::index::{Index, PADDING};
use crate::mesh::{Mesh, Point};
use crate::simd::inlined;
use crate::simd::lanes::Lanes;
use crate::{Ray, Real, Result};
use fearless_simd::Simd;

/// Where a ray first meets a mesh's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshHit {
    /// The ray's parameter.
    pub t: f64,
    /// The place of the triangle among those given.
    pub triangle: usize,
    /// Its unit normal, which points out of the solid however the triangle was given.
    pub normal: [f64; 3],
}

impl Mesh {
    /// The first triangle on `ray`, from either side. A ray cannot slip between two triangles that
    /// share an edge.
    ///
    /// # Errors
    /// The direction is zero, `max_t` is negative, or a value is not finite or out of range.
    pub fn first_hit<T: Real>(&self, ray: &Ray<T, 3>) -> Result<Option<MeshHit>> {
        Ok(self.index.search(Cast::new(&self.index, ray)?).result(&self.index))
    }

    /// [`first_hit`](Self::first_hit) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_batch<T: Real>(&self, rays: &[Ray<T, 3>]) -> Result<Vec<Option<MeshHit>>> {
        let index = &*self.index;
        index.search_batch(rays, |ray| Cast::new(index, ray), |cast| cast.result(index))
    }
}

/// The measure is the distance in the frame from `near`, along the axis that the ray mostly follows.
#[derive(Clone, Copy, Default)]
struct Cast {
    /// Where the ray comes level with the mesh. From there it is as exact in `f32` as the boxes are.
    near: [f32; 3],
    /// The direction, with a largest component of 1, and the reciprocals of that.
    slopes: [f32; 3],
    rates: [f32; 3],
    /// The axes, with the one that the ray mostly follows last.
    axes: [u8; 3],
    /// For each axis, whether the ray meets a box's upper wall first.
    downward: [bool; 3],
    bound: f32,
    origin: Point,
    direction: Point,
    /// The measure is `(t - start) * rate`.
    start: f64,
    rate: f64,
    t: f64,
    best: Option<u32>,
}

impl Cast {
    #[inline(always)]
    fn new<T: Real>(index: &Index, ray: &Ray<T, 3>) -> Result<Self> {
        ray.validate()?;
        let ray @ Ray { origin, direction, max_t } = ray.widen();
        let [x, y, z] = direction.map(f64::abs);
        let along = usize::from((y > x) | (z > x)) << usize::from(z > y);
        let (pace, downward) = (1.0 / direction[along].abs(), direction.map(f64::is_sign_negative));
        let level = index.bounds.grown(0.01 * index.size);
        let wall = [level.min, level.max][usize::from(downward[along])][along];
        let start = ((wall - origin[along]) * pace.copysign(direction[along])).max(0.0);
        let slopes = direction.map(|step| (step * pace) as f32);
        let mut cast = Self {
            near: index.to_frame(ray.at(start)),
            slopes,
            // Products with these are neither NaN nor infinite.
            rates: slopes.map(|slope| (1.0 / slope).clamp(-1e15, 1e15)),
            axes: [[1, 2, 0], [2, 0, 1], [0, 1, 2]][along],
            downward,
            origin,
            direction,
            start,
            rate: direction[along].abs() * index.scale,
            ..Self::default()
        };
        cast.shorten(max_t);
        Ok(cast)
    }

    #[inline(always)]
    fn shorten(&mut self, t: f64) {
        (self.t, self.bound) = (t, ((t - self.start) * self.rate + 1e-5).min(1e3) as f32);
    }

    #[inline(always)]
    fn result(&self, index: &Index) -> Option<MeshHit> {
        let triangle = &index.triangles[self.best? as usize];
        let [a, b, c] = triangle.points(&index.vertices);
        let normal = cross(sub(b, a).map(|x| x * index.scale), sub(c, a).map(|x| x * index.scale));
        let normal = if normal == [0.0; 3] { normal } else { unit(normal) };
        Some(MeshHit { t: self.t + 0.0, triangle: triangle.source as usize, normal })
    }

    /// As Woop, Benthin and Wald do, it shears the corners so that the ray is an axis. Triangles
    /// then see a shared edge alike, and its side is decided exactly.
    #[inline(always)]
    fn hit(&self, corners: [&Point; 3]) -> Option<f64> {
        let ([x, y, z], mut flat, mut depths) = (
            self.axes.map(|axis| usize::from(axis % 3)),
            [robust::Coord { x: 0.0, y: 0.0 }; 3],
            [0.0; 3],
        );
        let shear = [x, y].map(|axis| self.direction[axis] / self.direction[z]);
        for corner in 0..3 {
            let from_origin = |axis: usize| corners[corner][axis] - self.origin[axis];
            depths[corner] = from_origin(z);
            flat[corner] = robust::Coord {
                x: from_origin(x) - shear[0] * depths[corner],
                y: from_origin(y) - shear[1] * depths[corner],
            };
        }
        let (u, v, w) = (turn(flat[1], flat[2]), turn(flat[2], flat[0]), turn(flat[0], flat[1]));
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) == ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        let depth =
            depths[0] + (v * (depths[1] - depths[0]) + w * (depths[2] - depths[0])) / (u + v + w);
        Some(depth / self.direction[z])
    }
}

/// Twice the signed area of two points and the origin, with an exact sign.
#[inline(always)]
fn turn(a: robust::Coord<f64>, b: robust::Coord<f64>) -> f64 {
    robust::orient2d(a, b, robust::Coord { x: 0.0, y: 0.0 })
}

impl Seeker for Cast {
    const NODE_LINES: usize = std::mem::offset_of!(Node, centers) / 64;

    #[inline(always)]
    fn to_boxes<S: Simd>(&self, simd: S, node: &Node) -> Lanes<f32, S> {
        let (mut enter, mut exit) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, f32::INFINITY));
        for axis in 0..3 {
            let reach = inlined!(|upper: bool| {
                let walls = Lanes::new(simd, node.walls[axis][usize::from(upper)]);
                (walls - walls.all(self.near[axis])) * walls.all(self.rates[axis])
            });
            enter = enter.max(reach(self.downward[axis]));
            exit = exit.min(reach(!self.downward[axis]));
        }
        enter.up_to(exit, f32::INFINITY)
    }

    /// The exact test in `f32`, which passes whatever is within rounding of a hit.
    #[inline(always)]
    fn to_triangles<S: Simd>(&self, simd: S, leaf: &Leaf) -> Lanes<f32, S> {
        let ([x, y, z], zero) =
            (self.axes.map(|axis| usize::from(axis).min(2)), Lanes::splat(simd, 0.0));
        let flat = inlined!(|corner: usize| {
            let from_near = inlined!(|axis: usize| {
                Lanes::new(simd, leaf.corners[axis][corner]) - zero.all(self.near[axis])
            });
            let depth = from_near(z) * zero.all(self.slopes[z]);
            let across =
                inlined!(|axis: usize| from_near(axis) - depth * zero.all(self.slopes[axis]));
            let (x, y) = (across(x), across(y));
            [x, y, depth, x.max(y).max(zero - x.min(y))]
        });
        let (a, b, c) = (flat(0), flat(1), flat(2));
        let turn =
            inlined!(|p: [Lanes<f32, S>; 4], q: [Lanes<f32, S>; 4]| p[0] * q[1] - p[1] * q[0]);
        let (u, v, w) = (turn(b, c), turn(c, a), turn(a, b));
        let slack = (a[3].max(b[3]).max(c[3]) + zero.all(PADDING)) * zero.all(4.0 * PADDING);
        let misses = (u.min(v).min(w) + slack).lt(zero) & slack.lt(u.max(v).max(w));
        (a[2].min(b[2]).min(c[2]) - zero.all(PADDING)).max(zero).or(!misses, f32::INFINITY)
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, _: S, index: &Index, position: usize) {
        let triangle = &index.triangles[position];
        let Some(t) = self.hit(triangle.corners.map(|at| &index.vertices[at as usize])) else {
            return;
        };
        let earlier = |best: u32| triangle.source < index.triangles[best as usize].source;
        if t >= 0.0 && (t < self.t || (t == self.t && self.best.is_none_or(earlier))) {
            self.best = Some(position as u32);
            self.shorten(t);
        }
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}

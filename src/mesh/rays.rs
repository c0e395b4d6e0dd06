//! The first triangle on a ray.

use super::index::Index;
use super::{Mesh, Point, Triangle};
use crate::arena::Node;
use crate::arena::walk::Search;
use crate::bodies::answer_sorted;
use crate::bodies::body::{Bodies, Boxes};
use crate::bodies::search::Slabs;
use crate::geometry::vector::{cross, reach, sub, unit};
use crate::simd::lanes::Lanes;
use crate::simd::{Bits, vectorized};
use crate::{Ray, Real, Result};
use fearless_simd::Simd;
use std::ops::Range;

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
        ray.validate()?;
        Ok(self.index.first_hit(&ray.widen()))
    }

    /// [`first_hit`](Self::first_hit) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_batch<T: Real>(&self, rays: &[Ray<T, 3>]) -> Result<Vec<Option<MeshHit>>> {
        rays.iter()
            .enumerate()
            .try_for_each(|(index, ray)| ray.validate().map_err(|error| error.at(index)))?;
        let index = &self.index;
        let entry = |ray: &Ray<T, 3>| {
            index.to_frame(ray.widen().at(index.start_of(&ray.widen()).unwrap_or(0.0)))
        };
        Ok(answer_sorted(rays, index.arena.heap_bytes() > 8 << 20, entry, |ray| {
            index.first_hit(&ray.widen())
        }))
    }
}

impl Index {
    /// Where the ray comes near the mesh, if it does.
    #[inline(always)]
    fn start_of(&self, ray: &Ray<f64, 3>) -> Option<f64> {
        let passage = ray
            .passage(&self.bounds.grown(0.01 / self.scale))
            .filter(|_| !self.triangles.is_empty())?;
        Some(passage.enter.max(0.0))
    }

    fn first_hit(&self, ray: &Ray<f64, 3>) -> Option<MeshHit> {
        // Starting near the mesh keeps the ray as exact in `f32` as the boxes are.
        let (start, speed) = (self.start_of(ray)?, reach(ray.direction));
        let local =
            Ray::new(self.to_frame(ray.at(start)), ray.direction.map(|step| (step / speed) as f32));
        let along = (0..3).find(|&axis| ray.direction[axis].abs() == speed).unwrap_or(0);
        let axes = [(along + 1) % 3, (along + 2) % 3, along];
        let shear = [axes[0], axes[1]].map(|axis| ray.direction[axis] / ray.direction[along]);
        let mut best = (ray.max_t, None);
        vectorized!(simd => {
            let mut cast = Cast {
                simd, index: self, boxes: self.boxes(), slabs: Slabs::new(&local), ray, axes, shear, start,
                rate: speed * self.scale, bound: 0.0, best: &mut best,
            };
            cast.tighten();
            self.arena.search(simd, &mut cast);
        });
        let position = best.1?;
        let [a, b, c] = self.points(position);
        let normal = cross(sub(b, a).map(|x| x * self.scale), sub(c, a).map(|x| x * self.scale));
        let normal = if normal == [0.0; 3] { normal } else { unit(normal) };
        Some(MeshHit {
            t: best.0 + 0.0,
            triangle: self.triangles[position].source as usize,
            normal,
        })
    }
}

struct Cast<'a, S> {
    simd: S,
    index: &'a Index,
    boxes: Bodies<'a, f32, 3>,
    slabs: Slabs<f32, 3>,
    ray: &'a Ray<f64, 3>,
    /// The axes, with the one that the ray mostly follows last, and its slopes against that one.
    axes: [usize; 3],
    shear: [f64; 2],
    /// The parameter of the ray in the frame is `(t - start) * rate`.
    start: f64,
    rate: f64,
    bound: f32,
    best: &'a mut (f64, Option<usize>),
}

impl<S: Simd> Cast<'_, S> {
    #[inline(always)]
    fn tighten(&mut self) {
        self.bound = ((self.best.0 - self.start) * self.rate + 1e-5).min(1e3) as f32;
    }

    /// As Woop, Benthin and Wald do, it shears the corners so that the ray is an axis. Triangles
    /// then see a shared edge alike, and its side is decided exactly.
    #[inline(always)]
    fn hit(&self, corners: [Point; 3]) -> Option<f64> {
        let ([x, y, z], mut flat, mut depths) =
            (self.axes, [robust::Coord { x: 0.0, y: 0.0 }; 3], [0.0; 3]);
        for corner in 0..3 {
            let point = sub(corners[corner], self.ray.origin);
            depths[corner] = point[z % 3];
            flat[corner] = robust::Coord {
                x: point[x % 3] - self.shear[0] * depths[corner],
                y: point[y % 3] - self.shear[1] * depths[corner],
            };
        }
        let weight = |a: usize, b: usize| {
            robust::orient2d(flat[a], flat[b], robust::Coord { x: 0.0, y: 0.0 })
        };
        let (u, v, w) = (weight(1, 2), weight(2, 0), weight(0, 1));
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) == ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        let depth =
            depths[0] + (v * (depths[1] - depths[0]) + w * (depths[2] - depths[0])) / (u + v + w);
        Some(depth / self.ray.direction[z % 3])
    }
}

impl<S: Simd> Search<f32, S, 3> for Cast<'_, S> {
    const WANTS_ONE: bool = false;

    #[inline(always)]
    fn lower_bounds(&self, node: &Node<f32, 3>) -> Lanes<f32, S> {
        self.slabs.entries(Boxes::of_children(self.simd, node))
    }

    #[inline(always)]
    fn bound(&self) -> (f32, u32) {
        (self.bound, u32::MAX)
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Range<usize>) {
        for lane in Bits(self.slabs.met_in_leaf(self.simd, &self.boxes, leaf.clone(), self.bound)) {
            let (position, triangles) = (leaf.start + lane, &self.index.triangles);
            let Some(t) = self.hit(self.index.points(position)) else { continue };
            let earlier = |best: usize| triangles[position].source < triangles[best].source;
            let better = t < self.best.0 || (t == self.best.0 && self.best.1.is_none_or(earlier));
            if t >= 0.0 && better && triangles[position].source != Triangle::CAP {
                *self.best = (t, Some(position));
                self.tighten();
            }
        }
    }
}

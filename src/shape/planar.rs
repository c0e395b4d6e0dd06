//! Shapes with flat faces: boxes, turned boxes and half-spaces.

use super::block::{Block, Cells, Kernel, States, classify_as_block};
use super::family::{Family, Separable};
use super::span::{Span, Verdict};
use super::{Face, Part, Shape};
use crate::geometry::real::check_values;
use crate::geometry::vector::{
    aligned_axis, basis, check_direction, dot, per_axis, reach, sub, unit,
};
use crate::{Aabb, Pose, Result};
use fearless_simd::prelude::*;

/// Bounds the rounding of a projection, relative to the coordinates that enter it.
pub(super) const ROUNDING: f64 = 32.0 * f64::EPSILON;

impl<S: Simd, const D: usize> Cells<S, D> {
    /// The range of `direction · x` over each cell, before rounding is allowed for.
    #[inline(always)]
    pub(super) fn along(&self, direction: [f64; D]) -> Span<S> {
        let mut sum = self.spans[0] * direction[0];
        for axis in 1..D {
            sum = sum + self.spans[axis] * direction[axis];
        }
        sum
    }
}

/// The space between two parallel planes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slab<const D: usize> {
    pub direction: [f64; D],
    pub min: f64,
    pub max: f64,
    /// Zero along an axis, where projections are exact.
    rounding: f64,
    reach: f64,
}

impl<const D: usize> Slab<D> {
    /// The slab from the plane through `start` to that through `end`, across a unit vector.
    pub fn new(direction: [f64; D], start: [f64; D], end: [f64; D]) -> Self {
        Self {
            direction,
            min: dot(direction, start),
            max: dot(direction, end),
            rounding: if aligned_axis(direction).is_some() { 0.0 } else { ROUNDING },
            reach: reach(start).max(reach(end)),
        }
    }

    pub fn contains(&self, point: [f64; D]) -> bool {
        (self.min..=self.max).contains(&dot(self.direction, point))
    }

    #[inline(always)]
    pub fn project<S: Simd>(&self, cells: &Cells<S, D>) -> Span<S> {
        cells.along(self.direction).widened(self.rounding * (cells.reach + self.reach))
    }

    pub fn faces(&self) -> Vec<Face> {
        let Some(axis) = aligned_axis(self.direction).filter(|_| self.min < self.max) else {
            return Vec::new();
        };
        let sign = self.direction[axis];
        let face = |level: f64, solid_below| Face { axis, position: sign * level, solid_below };
        let both = [face(self.min, sign < 0.0), face(self.max, sign > 0.0)];
        both.into_iter().filter(|face| face.position.is_finite()).collect()
    }
}

impl<const D: usize> Kernel<D> for Slab<D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        self.project(cells).between(self.min, self.max)
    }
}

/// The terms bound how far a cell is within the box. Only their signs count, and those are exact.
impl<const D: usize> Separable<D> for Aabb<f64, D> {
    #[inline(always)]
    fn term<S: Simd>(&self, axis: usize, span: Span<S>) -> Span<S> {
        let (above_min, above_max) = (span - self.min[axis], span - self.max[axis]);
        Span { low: above_min.low.min(-above_max.high), high: above_min.high.min(-above_max.low) }
    }

    #[inline(always)]
    fn combine<S: Simd>(terms: [Span<S>; D]) -> Verdict<S> {
        let [x, y, z] = [terms[0], terms[1], terms[D - 1]];
        Verdict {
            inside: x.low.min(y.low).min(z.low).simd_ge(0.0),
            outside: x.high.min(y.high).min(z.high).simd_le(0.0),
        }
    }
}

impl<const D: usize> Shape<D> for Aabb<f64, D> {
    fn bounds(&self) -> Self {
        *self
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.contains(point)
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        self.validate()
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        block.classify(self)
    }

    fn classify_family(&self, family: &Family<D>, states: &mut [States; 64]) -> bool {
        family.classify(self, states)
    }

    fn faces(&self) -> Vec<Face> {
        TurnedBox::new(*self, Pose::default()).faces()
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        let aligned = (0..D).all(|axis| aligned_axis(pose.rotate(basis(axis))).is_some());
        Some(if aligned && self.validate().is_ok() {
            Part::new(pose.apply_to_bounds(self))
        } else {
            Part::new(TurnedBox::new(*self, *pose))
        })
    }
}

struct TurnedBox<const D: usize> {
    original: Aabb<f64, D>,
    pose: Pose<D>,
    slabs: [Slab<D>; D],
}

impl<const D: usize> TurnedBox<D> {
    fn new(original: Aabb<f64, D>, pose: Pose<D>) -> Self {
        let (start, end) = (pose.apply(original.min), pose.apply(original.max));
        let slabs = per_axis!(|axis| Slab::new(pose.rotate(basis(axis)), start, end));
        Self { original, pose, slabs }
    }
}

impl<const D: usize> Shape<D> for TurnedBox<D> {
    fn bounds(&self) -> Aabb<f64, D> {
        self.pose.apply_to_bounds(&self.original)
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.slabs.iter().all(|slab| slab.contains(point))
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        self.original.validate()?;
        self.bounds().validate()
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        self.slabs.iter().fold(!States::default(), |states, slab| states & block.classify(slab))
    }

    fn faces(&self) -> Vec<Face> {
        self.slabs.iter().flat_map(Slab::faces).collect()
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        self.original.absorb(&self.pose.then(pose))
    }
}

/// Everything on one side of a plane.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace<const D: usize> {
    point: [f64; D],
    normal: [f64; D],
    slab: Slab<D>,
}

impl<const D: usize> HalfSpace<D> {
    /// The solid behind the plane through `point`: `normal` points out of it.
    pub fn new(point: [f64; D], normal: [f64; D]) -> Self {
        let slab = Slab { min: f64::NEG_INFINITY, ..Slab::new(unit(normal), point, point) };
        Self { point, normal, slab }
    }
}

impl<const D: usize> Shape<D> for HalfSpace<D> {
    fn bounds(&self) -> Aabb<f64, D> {
        let mut bounds = Aabb::everything();
        for face in self.faces() {
            let corner = if face.solid_below { &mut bounds.max } else { &mut bounds.min };
            corner[face.axis] = face.position;
        }
        bounds
    }

    fn contains(&self, point: [f64; D]) -> bool {
        dot(sub(point, self.point), self.normal) <= 0.0
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        check_values("half-space", &self.point)?;
        check_direction("half-space", self.normal)
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        block.classify(&self.slab)
    }

    fn faces(&self) -> Vec<Face> {
        self.slab.faces()
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        Some(Part::new(Self::new(pose.apply(self.point), pose.rotate(self.normal))))
    }
}

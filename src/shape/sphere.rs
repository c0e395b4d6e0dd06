use super::block::{Block, States, classify_as_block};
use super::family::{Family, Separable};
use super::span::{Span, Verdict};
use super::{Part, Shape};
use crate::geometry::vector::distance_squared;
use crate::{Aabb, Pose, Result, Sphere};
use fearless_simd::Simd;

/// `x² + y² < r² - z²`: the last axis takes in the radius, which saves an addition for each cell.
impl<const D: usize> Separable<D> for Sphere<f64, D> {
    #[inline(always)]
    fn term<S: Simd>(&self, axis: usize, span: Span<S>) -> Span<S> {
        let square = span.distance_squared_to(self.center[axis]);
        if axis < D - 1 { square } else { square.left_of_radius(self.radius) }
    }

    #[inline(always)]
    fn combine<S: Simd>(terms: [Span<S>; D]) -> Verdict<S> {
        if D == 2 { terms[0] } else { terms[0] + terms[1] }.under(terms[D - 1])
    }
}

impl<const D: usize> Shape<D> for Sphere<f64, D> {
    fn bounds(&self) -> Aabb<f64, D> {
        self.aabb()
    }

    fn contains(&self, point: [f64; D]) -> bool {
        distance_squared(point, self.center).sqrt() <= self.radius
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

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        Some(Part::new(Self::new(pose.apply(self.center), pose.scale() * self.radius)))
    }
}

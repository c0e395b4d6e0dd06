use super::block::{Block, Cells, Kernel, States, classify_as_block};
use super::span::Verdict;
use super::{Part, Shape};
use crate::geometry::vector::distance_squared;
use crate::{Aabb, Pose, Result, Sphere};
use fearless_simd::Simd;

impl<const D: usize> Kernel<D> for Sphere<f64, D> {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        let mut distance_squared = cells.spans[0].distance_squared_to(self.center[0]);
        for axis in 1..D {
            distance_squared =
                distance_squared + cells.spans[axis].distance_squared_to(self.center[axis]);
        }
        distance_squared.within_radius(self.radius)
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

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        Some(Part::new(Self::new(pose.apply(self.center), pose.scale() * self.radius)))
    }
}

use super::planar::ROUNDING;
use super::{Part, Shape};
use crate::geometry::vector::reach;
use crate::{Aabb, Pose, Result, State};

impl<const D: usize> Part<D> {
    pub(super) fn with_pose(&self, pose: &Pose<D>) -> Self {
        self.0.absorb(pose).unwrap_or_else(|| {
            Self::new(Moved { original: self.clone(), pose: *pose, back: pose.inverse() })
        })
    }
}

/// A user's shape under a pose. It is asked about the box around each cell, moved back.
struct Moved<const D: usize> {
    original: Part<D>,
    pose: Pose<D>,
    back: Pose<D>,
}

impl<const D: usize> Shape<D> for Moved<D> {
    fn bounds(&self) -> Aabb<f64, D> {
        self.pose.apply_to_bounds(&self.original.0.bounds())
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.original.0.contains(self.pose.unapply(point))
    }

    fn classify(&self, cell: &Aabb<f64, D>) -> State {
        let magnitude = reach(cell.min).max(reach(cell.max)) + reach(self.pose.apply([0.0; D]));
        let cell = self.back.apply_to_bounds(&cell.grown(ROUNDING * magnitude));
        self.original.0.classify(&cell)
    }

    fn check(&self) -> Result<()> {
        self.original.0.check()
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        Some(self.original.with_pose(&self.pose.then(pose)))
    }
}

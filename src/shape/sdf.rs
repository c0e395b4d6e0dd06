use super::block::{Block, States, classify_as_block};
use super::planar::ROUNDING;
use super::{Part, Shape};
use crate::error::{Fault, require};
use crate::geometry::vector::distance_squared;
use crate::{Aabb, Pose, Result, State};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The solid where a function is zero or less.
///
/// The function must change no faster than the point moves, as a signed distance does. Divide any
/// other function by a bound on its gradient. A NaN from it makes builds fail.
///
/// ```
/// use zoctree::{Grid, Octree, Sdf};
///
/// let gyroid = Sdf::new(|[x, y, z]: [f64; 3]| {
///     (x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos()) / 3.0_f64.sqrt()
/// });
/// let grid = Grid::new([0.0; 3], std::f64::consts::TAU, 5)?;
/// assert!(Octree::build(&gyroid, grid)?.volume().contains(grid.side().powi(3) / 2.0));
/// # Ok::<(), zoctree::Error>(())
/// ```
pub struct Sdf<F, const D: usize> {
    distance: Arc<F>,
    bounds: Aabb<f64, D>,
    pose: Option<Pose<D>>,
    gave_nan: AtomicBool,
}

impl<F: Fn([f64; D]) -> f64, const D: usize> Sdf<F, D> {
    /// The solid of `distance`, which counts as unbounded.
    pub fn new(distance: F) -> Self {
        let bounds = Aabb::everything();
        Self { distance: Arc::new(distance), bounds, pose: None, gave_nan: AtomicBool::new(false) }
    }

    /// Promises that the solid lies within `bounds`, so that a grid can be fitted around it.
    pub fn with_bounds(self, bounds: Aabb<f64, D>) -> Self {
        Self { bounds, ..self }
    }

    #[inline(always)]
    fn distance_at(&self, point: [f64; D]) -> f64 {
        match &self.pose {
            Some(pose) => pose.scale() * (self.distance)(pose.unapply(point)),
            None => (self.distance)(point),
        }
    }
}

impl<F: Fn([f64; D]) -> f64 + Send + Sync + 'static, const D: usize> Shape<D> for Sdf<F, D> {
    fn bounds(&self) -> Aabb<f64, D> {
        self.pose.map_or(self.bounds, |pose| pose.apply_to_bounds(&self.bounds))
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.distance_at(point) <= 0.0
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        require(!self.gave_nan.load(Relaxed), "distance function", Fault::NotFinite)
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        let Aabb { min, max } = block.cell(0);
        let radius = 0.5 * distance_squared(min, max).sqrt() + ROUNDING * block.reach();
        block.classify_each(|cell| {
            let distance = self.distance_at(cell.center());
            if distance.is_nan() {
                self.gave_nan.store(true, Relaxed);
            }
            if distance.abs() > radius { State::from(distance < 0.0) } else { State::Partial }
        })
    }

    fn absorb(&self, pose: &Pose<D>) -> Option<Part<D>> {
        Some(Part::new(Self {
            distance: Arc::clone(&self.distance),
            bounds: self.bounds,
            pose: Some(self.pose.map_or(*pose, |own| own.then(pose))),
            gave_nan: AtomicBool::new(false),
        }))
    }
}

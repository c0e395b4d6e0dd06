//! Solids given by formulas, and the trait that turns any solid into cells.

pub(crate) mod block;
pub(crate) mod family;
mod moved;
mod planar;
mod polygon;
mod revolved;
pub(crate) mod scene;
mod sdf;
pub(crate) mod span;
mod sphere;

pub use planar::HalfSpace;
pub use polygon::Polygon;
pub use revolved::{Capsule, Cone, Cylinder, Torus};
pub use scene::Scene;
pub use sdf::Sdf;

use crate::{Aabb, Pose, Result, State};
use block::{Block, States};
use family::Family;
use std::sync::Arc;

/// A solid that a [`Region`](crate::Region) can be built from.
///
/// ```
/// use zoctree::{Aabb, Grid, Octree, Shape, State};
///
/// /// Everything below `z = x * y`, for positive `x` and `y`.
/// struct Saddle;
///
/// impl Shape<3> for Saddle {
///     fn bounds(&self) -> Aabb<f64, 3> {
///         Aabb::everything()
///     }
///
///     fn contains(&self, [x, y, z]: [f64; 3]) -> bool {
///         z <= x * y
///     }
///
///     fn classify(&self, Aabb { min, max }: &Aabb<f64, 3>) -> State {
///         if max[2] <= min[0] * min[1] {
///             State::Full
///         } else if min[2] >= max[0] * max[1] {
///             State::Empty
///         } else {
///             State::Partial
///         }
///     }
/// }
///
/// let region = Octree::build(&Saddle, Grid::new([0.0; 3], 1.0, 6)?)?;
/// assert!(region.volume().contains(0.25));
/// # Ok::<(), zoctree::Error>(())
/// ```
pub trait Shape<const D: usize>: Send + Sync {
    /// A box that holds the solid, infinite where the solid has no end.
    fn bounds(&self) -> Aabb<f64, D>;

    /// Whether `point` is in the solid or on its surface.
    fn contains(&self, point: [f64; D]) -> bool;

    /// How the interior of `cell` stands to the solid. [`State::Partial`] is always safe.
    fn classify(&self, cell: &Aabb<f64, D>) -> State;

    /// Checks the shape's parameters. Builds call this first.
    ///
    /// # Errors
    /// The parameter that cannot be used.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// This shape after a rigid motion and a uniform scale.
    fn moved(self, pose: &Pose<D>) -> Scene<D>
    where
        Self: Sized + 'static,
    {
        self.into_scene().with_pose(pose)
    }

    // The hidden methods let the library's own shapes go faster and cut cleaner. Most take or
    // return types that cannot be named outside.

    /// [`contains`](Self::contains) for each point.
    #[doc(hidden)]
    fn contains_each(&self, points: &[[f64; D]], inside: &mut [bool]) {
        inside.iter_mut().zip(points).for_each(|(inside, &point)| *inside = self.contains(point));
    }

    /// Classifies up to 64 cells at once.
    #[doc(hidden)]
    fn classify_block(&self, block: &Block<D>) -> States {
        block.classify_each(|cell| self.classify(cell))
    }

    /// Classifies sibling blocks and returns true, if that is faster than one at a time.
    #[doc(hidden)]
    fn classify_family(&self, _family: &Family<D>, _states: &mut [States; 64]) -> bool {
        false
    }

    /// The flat faces that are perpendicular to an axis.
    #[doc(hidden)]
    fn faces(&self) -> Vec<Face> {
        Vec::new()
    }

    /// This shape with `pose` worked into its own parameters, if it can do that.
    #[doc(hidden)]
    fn absorb(&self, _pose: &Pose<D>) -> Option<Part<D>> {
        None
    }

    #[doc(hidden)]
    fn as_scene(&self) -> Option<&Scene<D>> {
        None
    }

    #[doc(hidden)]
    fn into_scene(self) -> Scene<D>
    where
        Self: Sized + 'static,
    {
        self.as_scene().cloned().unwrap_or_else(|| Scene::of(Part::new(self)))
    }
}

/// A shape in a scene.
#[derive(Clone)]
pub struct Part<const D: usize>(Arc<dyn Shape<D>>);

impl<const D: usize> Part<D> {
    pub(crate) fn new(shape: impl Shape<D> + 'static) -> Self {
        Self(Arc::new(shape))
    }
}

/// The plane of a flat face that is perpendicular to an axis.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Face {
    axis: usize,
    position: f64,
    /// Whether the solid lies on the side of lower coordinates.
    solid_below: bool,
}

/// Implements [`Shape`] for a wrapper, by asking the shape inside.
macro_rules! forward_shape {
    ([$($generics:tt)*] $wrapper:ty, $dimensions:tt, |$this:ident| $inner:expr) => {
        impl<$($generics)*> Shape<$dimensions> for $wrapper {
            forward_shape!(|$this| $inner,
                bounds() -> Aabb<f64, $dimensions>,
                contains(point: [f64; $dimensions]) -> bool,
                classify(cell: &Aabb<f64, $dimensions>) -> State,
                check() -> Result<()>,
                contains_each(points: &[[f64; $dimensions]], inside: &mut [bool]) -> (),
                classify_block(block: &Block<$dimensions>) -> States,
                classify_family(family: &Family<$dimensions>, states: &mut [States; 64]) -> bool,
                faces() -> Vec<Face>,
                absorb(pose: &Pose<$dimensions>) -> Option<Part<$dimensions>>,
                as_scene() -> Option<&Scene<$dimensions>>
            );
        }
    };
    (|$this:ident| $inner:expr, $($name:ident($($arg:ident: $type:ty),*) -> $output:ty),*) => {$(
        fn $name(&self $(, $arg: $type)*) -> $output {
            let $this = self;
            $inner.$name($($arg),*)
        }
    )*};
}
use forward_shape;

forward_shape!([S: Shape<D> + ?Sized, const D: usize] Box<S>, D, |this| (**this));
forward_shape!([S: Shape<D> + ?Sized, const D: usize] Arc<S>, D, |this| (**this));

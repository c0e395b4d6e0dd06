//! A broad phase for boxes and spheres, on the arena of [`PointTree`](crate::PointTree).

mod body;
mod overlap;
mod pairs;
mod search;
mod sweep;

pub use body::Body;
pub use pairs::PairOptions;
pub use search::BodyHit;

use crate::arena::Arena;
use crate::batch::hull_of;
use crate::simd::vectorized;
use crate::{Aabb, Real, Result, Sphere};
use body::{Bodies, Rounded};
use std::fmt;

/// Boxes or spheres, for overlapping pairs and for point, box, sphere and ray queries.
///
/// Every answer equals that of a plain loop in the same float type. Bodies are closed, so touching
/// counts, and spheres are tested as spheres. Indices are positions in the caller's slice.
///
/// ```
/// use zoctree::{BoxTree, Sphere};
///
/// let grains = [[0.0, 0.0], [1.5, 0.0], [3.0, 1.5]].map(|center| Sphere::new(center, 1.0));
/// let tree = BoxTree::new(&grains)?;
/// assert_eq!(tree.overlapping_pairs()?, [[0, 1]]);
/// assert_eq!(tree.meeting(&[3.0, 1.0])?, [2]);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct BoxTree<T, const D: usize> {
    /// The columns are the bounds, and for spheres then the center and the radius.
    arena: Arena<T, D>,
    spheres: bool,
}

impl<T: Real, const D: usize> BoxTree<T, D> {
    /// The tree of [`Aabb`]s, [`Sphere`]s or points, which it copies.
    ///
    /// # Errors
    /// A box is inverted, a radius is negative, or a value is not finite or out of range.
    pub fn new<B: Body<T, D>>(bodies: &[B]) -> Result<Self> {
        let mut tree = Self::default();
        tree.update(bodies)?;
        tree.arena.shrink_to_fit();
        Ok(tree)
    }

    /// Replaces the bodies, whose number and kind may change. From the second call on, boxes and
    /// spheres reuse all storage.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The tree then stays as it was.
    pub fn update<B: Body<T, D>>(&mut self, bodies: &[B]) -> Result<()> {
        let centers = checked_centers(bodies)?;
        B::store(bodies, &centers, self);
        self.spheres = B::ROUND;
        Ok(())
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.arena.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The indices of the bodies in the tree's order, in which neighbors are close.
    pub fn order(&self) -> &[u32] {
        &self.arena.indices()[..self.len()]
    }

    /// A copy of the bodies, by index, unless they are spheres.
    pub fn boxes(&self) -> Option<Vec<Aabb<T, D>>> {
        (!self.spheres).then(|| self.arena.by_index(|position| self.bodies().get(position).core))
    }

    /// A copy of the bodies, by index, if they are spheres.
    pub fn spheres(&self) -> Option<Vec<Sphere<T, D>>> {
        let sphere = |body: Rounded<T, D>| Sphere::new(body.core.min, body.radius);
        self.spheres.then(|| self.arena.by_index(|position| sphere(self.bodies().get(position))))
    }

    /// The bytes that the tree takes on the heap, apart from space kept for updates.
    pub fn heap_bytes(&self) -> usize {
        self.arena.heap_bytes()
    }

    #[inline(always)]
    fn bodies(&self) -> Bodies<'_, T, D> {
        Bodies::of(&self.arena, self.spheres)
    }
}

impl<T: Real, const D: usize> fmt::Debug for BoxTree<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxTree").field("len", &self.len()).field("spheres", &self.spheres).finish()
    }
}

/// Checks `bodies`, and returns the bounds of their centers.
fn checked_centers<T: Real, B: Body<T, D>, const D: usize>(bodies: &[B]) -> Result<Aabb<T, D>> {
    Arena::<T, D>::check_len("list of bodies", bodies.len())?;
    hull_of(bodies, |first, bodies| {
        let (mut bounds, mut centers, mut sound) = (Aabb::empty(), [[T::ZERO; D]; 256], true);
        vectorized!(_ => {
            for bodies in bodies.chunks(centers.len()) {
                for (center, body) in centers.iter_mut().zip(bodies) {
                    let rounded = body.rounded();
                    *center = rounded.core.center();
                    sound &= rounded.is_sound();
                }
                bounds = bounds.hull(&Aabb::around(&centers[..bodies.len()]));
            }
        });
        if !sound {
            bodies
                .iter()
                .zip(first..)
                .try_for_each(|(body, index)| body.check().map_err(|error| error.at(index)))?;
        }
        Ok(bounds)
    })
}

//! Exact neighbor search on points.

mod candidates;
mod clusters;
mod fold;
mod lists;
mod nearest;
mod within;

pub use clusters::Clusters;
pub use fold::Folded;
pub use lists::{Cutoff, ListOptions, NeighborList, Pair, VerletList};
pub use nearest::Nearest;

use crate::arena::Arena;
use crate::batch::{hull_of, map_items, map_jobs, piece_size};
use crate::error::require_length;
use crate::geometry::periodic::{Image, Tiling};
use crate::geometry::real::{check_points, check_values};
use crate::simd::vectorized;
use crate::{Aabb, PeriodicBox, Real, Result};
use std::fmt;

/// Points, for exact nearest-neighbor, radius and box queries and for neighbor lists.
///
/// Every answer equals that of a plain loop in the same float type. Indices are positions in the
/// slice that the tree was built from, and radii are plain and inclusive. Of equally distant
/// points, the one that comes first in [`order`](Self::order) counts as nearer.
///
/// ```
/// use zoctree::PointTree;
///
/// let tree = PointTree::new(&[[0.0, 0.0], [3.0, 4.0], [9.0, 9.0]])?;
/// let nearest = tree.nearest([3.0, 5.0])?.unwrap();
/// assert_eq!((nearest.index, nearest.distance), (1, 1.0));
/// assert_eq!(tree.pairs_within(5.0)?, [[0, 1]]);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct PointTree<T, const D: usize> {
    arena: Arena<T, D>,
    tiling: Option<Tiling<D>>,
    /// By index, the shift from where each point is kept to where it was given. Empty if all are 0.
    wraps: Vec<[i32; D]>,
    /// Space for wrapped points that rebuilds reuse.
    wrapped: Vec<[T; D]>,
}

/// A stored point and its distance from a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor<T> {
    /// Its place in the slice that the tree was built from.
    pub index: usize,
    /// Its distance, not squared.
    pub distance: T,
}

/// Whose periodic box a set of points is kept in.
#[derive(Clone, Copy)]
enum Space<const D: usize> {
    Own(Option<PeriodicBox<D>>),
    /// That of the tree which the points are queries for.
    Shared(Option<Tiling<D>>),
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// The tree of `points`, which it copies.
    ///
    /// # Errors
    /// A point is not finite or out of range, or there are more than four billion.
    pub fn new(points: &[[T; D]]) -> Result<Self> {
        Self::build(points, None)
    }

    /// The tree of `points` in a periodic box. They need not be wrapped into it.
    ///
    /// Nearest-neighbor queries then count each point once, at its nearest image. All other
    /// queries report each image that matches.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or a point is more than half a billion boxes away.
    pub fn periodic(points: &[[T; D]], cell: PeriodicBox<D>) -> Result<Self> {
        Self::build(points, Some(cell))
    }

    /// Replaces the points, whose number may change. From the second call on, all storage is reused.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The tree then stays as it was.
    pub fn update(&mut self, points: &[[T; D]]) -> Result<()> {
        self.load("point", points, Space::Own(self.periodic_box()))
    }

    /// [`update`](Self::update) with a periodic box that has changed too.
    ///
    /// # Errors
    /// As for [`periodic`](Self::periodic). The tree then stays as it was.
    pub fn update_periodic(&mut self, points: &[[T; D]], cell: PeriodicBox<D>) -> Result<()> {
        self.load("point", points, Space::Own(Some(cell)))
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.arena.len()
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The periodic box, if there is one.
    pub fn periodic_box(&self) -> Option<PeriodicBox<D>> {
        self.tiling.map(|tiling| tiling.cell)
    }

    /// A copy of the points, by index. Those that were given outside a periodic box may be off by
    /// the rounding of their wrapped place.
    pub fn points(&self) -> Vec<[T; D]> {
        let mut points = self.arena.by_index(|position| self.arena.point(position));
        if let Some(cell) = self.periodic_box() {
            for (point, &wrap) in points.iter_mut().zip(&self.wraps) {
                let offset = cell.offset(wrap);
                *point = std::array::from_fn(|axis| T::from_f64(point[axis].into() + offset[axis]));
            }
        }
        points
    }

    /// The indices of the points in Morton order, down to runs of at most 32 close points.
    pub fn order(&self) -> &[u32] {
        &self.arena.indices()[..self.len()]
    }

    /// `values`, one for each point, in the tree's [`order`](Self::order). A simulation that keeps
    /// its arrays in this order finds its neighbors' data in cache.
    ///
    /// # Errors
    /// There is not one value for each point.
    pub fn reorder<V: Clone + Send + Sync>(&self, values: &[V]) -> Result<Vec<V>> {
        require_length("the array of values", values.len(), self.len())?;
        Ok(map_items(self.order(), |&index| values[index as usize].clone()))
    }

    /// The bytes that the tree takes on the heap, apart from space kept for updates.
    pub fn heap_bytes(&self) -> usize {
        self.arena.heap_bytes() + self.wraps.capacity() * size_of::<[i32; D]>()
    }

    fn build(points: &[[T; D]], cell: Option<PeriodicBox<D>>) -> Result<Self> {
        let mut tree = Self::default();
        tree.load("point", points, Space::Own(cell))?;
        tree.arena.shrink_to_fit();
        tree.wrapped = Vec::new();
        Ok(tree)
    }

    /// Checks all points, and only then replaces the contents.
    fn load(&mut self, name: &'static str, points: &[[T; D]], space: Space<D>) -> Result<()> {
        Arena::<T, D>::check_len("list of points", points.len())?;
        let bounds = hull_of(
            points,
            |first, points| vectorized!(_ => check_points(name, first, points).and(Ok(Aabb::around(points)))),
        )?;
        let cell = match space {
            Space::Own(cell) => cell,
            Space::Shared(tiling) => tiling.map(|tiling| tiling.cell),
        };
        let Some(cell) = cell else {
            (self.tiling, self.wraps) = (None, Vec::new());
            self.arena.rebuild(points, &bounds);
            return Ok(());
        };
        let fractions =
            hull_of(points, |first, points| fraction_bounds(name, &cell, first, points))?;
        let tiling = if let Space::Shared(Some(tiling)) = space {
            tiling
        } else {
            Tiling::new(cell, fractions)
        };
        self.tiling = Some(tiling);
        self.wraps.clear();
        if tiling.keeps(&fractions) {
            self.arena.rebuild(points, &bounds);
            return Ok(());
        }
        self.wraps.resize(points.len(), [0; D]);
        self.wrapped.resize(points.len(), [T::ZERO; D]);
        let piece = piece_size(points.len());
        let pieces = points
            .chunks(piece)
            .zip(self.wrapped.chunks_mut(piece))
            .zip(self.wraps.chunks_mut(piece));
        let parts = map_jobs(pieces.collect(), |((points, wrapped), wraps)| {
            vectorized!(_ => {
                for ((&point, wrapped), wrap) in points.iter().zip(&mut *wrapped).zip(wraps) {
                    (*wrapped, *wrap) = tiling.wrap(point);
                }
                Aabb::around(wrapped)
            })
        });
        self.arena
            .rebuild(&self.wrapped, &parts.iter().fold(Aabb::empty(), |all, part| all.hull(part)));
        Ok(())
    }

    /// Checks a query point, and moves it to where the tree's points are kept.
    #[inline(always)]
    fn place(&self, query: [T; D]) -> Result<[T; D]> {
        check_values("query", &query)?;
        let Some(tiling) = &self.tiling else { return Ok(query) };
        Tiling::check_fractions("query", tiling.cell.fractions(query))?;
        Ok(tiling.wrap(query).0)
    }

    /// Checks that a search of `radius` reaches a workable number of periodic images.
    #[inline(always)]
    fn check_images(&self, name: &'static str, radius: T) -> Result<()> {
        self.tiling
            .as_ref()
            .map_or(Ok(()), |tiling| tiling.cell.check_span(name, 2.0 * radius.into()))
    }

    /// The periodic copies of the tree that may come within `radius` of `bounds`.
    #[inline(always)]
    fn copies(
        &self,
        bounds: &Aabb<T, D>,
        radius: T,
        nearest_only: bool,
    ) -> impl Iterator<Item = Image<T, D>> {
        let mut images = match &self.tiling {
            Some(tiling) if !self.is_empty() => Some(tiling.images(bounds, radius, nearest_only)),
            _ => None,
        };
        std::iter::from_fn(
            #[inline(always)]
            move || images.as_mut()?.next(),
        )
    }

    /// The tree itself, then its [`copies`](Self::copies).
    #[inline(always)]
    fn images(&self, bounds: &Aabb<T, D>, radius: T) -> impl Iterator<Item = Image<T, D>> {
        std::iter::once(Image::HOME).chain(self.copies(bounds, radius, false))
    }
}

impl<T: Real, const D: usize> fmt::Debug for PointTree<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PointTree")
            .field("len", &self.len())
            .field("periodic_box", &self.periodic_box())
            .finish()
    }
}

/// The range of the points' coordinates as fractions of `cell`.
fn fraction_bounds<T: Real, const D: usize>(
    name: &'static str,
    cell: &PeriodicBox<D>,
    first: usize,
    points: &[[T; D]],
) -> Result<Aabb<f64, D>> {
    let (mut bounds, mut fractions) = (Aabb::empty(), [[0.0; D]; 256]);
    vectorized!(_ => {
        for points in points.chunks(fractions.len()) {
            for (fractions, &point) in fractions.iter_mut().zip(points) {
                *fractions = cell.fractions(point);
            }
            bounds = bounds.hull(&Aabb::around(&fractions[..points.len()]));
        }
    });
    if [bounds.min, bounds.max].iter().any(|&corner| Tiling::check_fractions(name, corner).is_err())
    {
        for (&point, index) in points.iter().zip(first..) {
            Tiling::check_fractions(name, cell.fractions(point))
                .map_err(|error| error.at(index))?;
        }
    }
    Ok(bounds)
}

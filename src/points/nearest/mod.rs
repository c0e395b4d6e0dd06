//! The nearest point, and the k nearest.

mod batch;
mod best;
mod packets;

pub use batch::Nearest;

use super::{Neighbor, PointTree};
use crate::arena::probe::Probe;
use crate::arena::walk::Search;
use crate::arena::{Node, halves};
use crate::batch::collect;
use crate::geometry::periodic::Image;
use crate::geometry::real::check_limit;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::{Bits, low_bits, vectorized};
use crate::{Aabb, Real, Result};
use best::{Best, Storage};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use std::cell::Cell;
use std::ops::Range;

/// Says which indices may be in the answer.
type Filter<'a> = Option<&'a mut dyn FnMut(usize) -> bool>;

thread_local! {
    /// Saves a single query from allocating.
    static STORAGE: Cell<Option<Box<Storage>>> = const { Cell::new(None) };
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// The point nearest to `query`; `None` if there are no points.
    ///
    /// # Errors
    /// The query is not finite or out of range.
    pub fn nearest(&self, query: [T; D]) -> Result<Option<Neighbor<T>>> {
        Ok(self.neighbor(self.closest(self.place(query)?, T::INFINITY, None)))
    }

    /// The nearest point within `max_radius`, which may be infinite, whose index passes `filter`.
    ///
    /// # Errors
    /// The radius is negative or NaN, or the query is not finite or out of range.
    pub fn nearest_where(
        &self,
        query: [T; D],
        max_radius: T,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<Option<Neighbor<T>>> {
        check_limit("query", max_radius)?;
        Ok(self.neighbor(self.closest(
            self.place(query)?,
            max_radius.squared_limit(),
            Some(&mut filter),
        )))
    }

    /// The `k` points nearest to `query`, or all if there are fewer, nearest first.
    ///
    /// # Errors
    /// The query is not finite or out of range.
    pub fn k_nearest(&self, query: [T; D], k: usize) -> Result<Vec<Neighbor<T>>> {
        collect(|neighbors| self.k_nearest_into(query, k, T::INFINITY, neighbors))
    }

    /// [`k_nearest`](Self::k_nearest) within `max_radius`, which may be infinite, reusing the
    /// storage of `neighbors`.
    ///
    /// # Errors
    /// The radius is negative or NaN, or the query is not finite or out of range.
    pub fn k_nearest_into(
        &self,
        query: [T; D],
        k: usize,
        max_radius: T,
        neighbors: &mut Vec<Neighbor<T>>,
    ) -> Result<()> {
        self.list_nearest(query, k, max_radius, None, neighbors)
    }

    /// The `k` nearest points within `max_radius`, which may be infinite, whose indices pass `filter`.
    ///
    /// # Errors
    /// The radius is negative or NaN, or the query is not finite or out of range.
    pub fn k_nearest_where(
        &self,
        query: [T; D],
        k: usize,
        max_radius: T,
        mut filter: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Neighbor<T>>> {
        collect(|neighbors| self.list_nearest(query, k, max_radius, Some(&mut filter), neighbors))
    }

    #[inline(always)]
    fn neighbor(&self, (square, position): (T, u32)) -> Option<Neighbor<T>> {
        let index = *self.arena.indices().get(position as usize)? as usize;
        Some(Neighbor { index, distance: square.sqrt() })
    }

    fn list_nearest(
        &self,
        query: [T; D],
        k: usize,
        max_radius: T,
        filter: Filter,
        neighbors: &mut Vec<Neighbor<T>>,
    ) -> Result<()> {
        check_limit("query", max_radius)?;
        let (query, k) = (self.place(query)?, k.min(self.len()));
        neighbors.clear();
        if k > 0 {
            let mut storage = STORAGE.take().unwrap_or_default();
            let mut best = Best::new(&mut storage, k, self.repeat_square());
            self.find_best(query, max_radius.squared_limit(), filter, &mut best);
            let indices = self.arena.indices();
            neighbors.extend(best.found().map(|(square, position)| Neighbor {
                index: indices[position as usize] as usize,
                distance: square.sqrt(),
            }));
            // Space for an unusually large k is not worth keeping.
            STORAGE.set((k <= 4096).then_some(storage));
        }
        Ok(())
    }

    /// The squared distance from which one point can turn up twice, as two of its images.
    fn repeat_square(&self) -> T {
        self.tiling
            .map_or(T::INFINITY, |tiling| T::from_f64(0.9 * tiling.cell.half_width().powi(2)))
    }

    /// The squared distance and position of the nearest point within the squared `limit`. The
    /// position is `u32::MAX` if there is none.
    fn closest(&self, query: [T; D], limit: T, filter: Filter) -> (T, u32) {
        let mut closest = Closest(limit, u32::MAX);
        vectorized!(simd => self.search_images(simd, query, filter, &mut closest));
        (closest.0, closest.1)
    }

    /// Leaves the nearest points within the squared `limit` in `best`.
    fn find_best(&self, query: [T; D], limit: T, filter: Filter, best: &mut Best<T>) {
        best.reset(limit);
        vectorized!(simd => {
            self.search_images(simd, query, filter, best);
            best.settle(simd);
        });
    }

    #[inline(always)]
    fn search_images<S: Simd>(
        &self,
        simd: S,
        query: [T; D],
        mut filter: Filter,
        keeper: &mut impl Keeper<T>,
    ) {
        let (bounds, axes, indices) = (Aabb::at(query), self.arena.axes(0), self.arena.indices());
        let probe = Probe { simd, bounds, image: Image::HOME };
        self.arena
            .search(simd, &mut NearestSearch { probe, axes, indices, filter: &mut filter, keeper });
        if self.tiling.is_some() {
            for image in self.copies(&bounds, keeper.bound().0.sqrt(), true) {
                let probe = Probe { image, ..probe };
                self.arena.search(
                    simd,
                    &mut NearestSearch { probe, axes, indices, filter: &mut filter, keeper },
                );
            }
        }
    }
}

/// Keeps the best of the points that it is offered. Both methods must be `#[inline(always)]`.
trait Keeper<T> {
    const WANTS_ONE: bool = false;

    /// The squared distance and position past which no point is wanted.
    fn bound(&self) -> (T, u32);

    /// Offers the points of the leaf at `start` that are in `masks`, with their squared distances.
    fn offer<S: Simd>(&mut self, simd: S, start: usize, squares: [Lanes<T, S>; 2], masks: [u32; 2]);
}

struct Closest<T>(T, u32);

impl<T: Real> Keeper<T> for Closest<T> {
    const WANTS_ONE: bool = true;

    #[inline(always)]
    fn bound(&self) -> (T, u32) {
        (self.0, self.1)
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, _: S, start: usize, [a, b]: [Lanes<T, S>; 2], masks: [u32; 2]) {
        let least = a.or(masks[0], T::INFINITY).min(b.or(masks[1], T::INFINITY)).least();
        let lanes = a.eq(a.all(least)) & masks[0] | (b.eq(b.all(least)) & masks[1]) << LANES;
        let position = start as u32 + lanes.trailing_zeros();
        let better = (lanes != 0) & ((least < self.0) | (position < self.1));
        (self.0, self.1) =
            (least.lesser(self.0), std::hint::select_unpredictable(better, position, self.1));
    }
}

struct NearestSearch<'a, 'f, T, S, K, const D: usize> {
    probe: Probe<T, S, D>,
    axes: [&'a [T]; D],
    indices: &'a [u32],
    filter: &'a mut Filter<'f>,
    keeper: &'a mut K,
}

impl<T: Real, S: Simd, K: Keeper<T>, const D: usize> Search<T, S, D>
    for NearestSearch<'_, '_, T, S, K, D>
{
    const WANTS_ONE: bool = K::WANTS_ONE;

    #[inline(always)]
    fn lower_bounds(&self, node: &Node<T, D>) -> Lanes<T, S> {
        self.probe.nearest(node)
    }

    #[inline(always)]
    fn bound(&self) -> (T, u32) {
        self.keeper.bound()
    }

    #[inline(always)]
    fn leaf(&mut self, leaf: Range<usize>) {
        prefetch_index(self.indices, leaf.start);
        prefetch_index(self.indices, leaf.end - 1);
        let (probe, bound) = (&self.probe, Lanes::splat(self.probe.simd, self.keeper.bound().0));
        let [first, second] = halves(&leaf);
        let squares =
            [probe.distance_squared(self.axes, first), probe.distance_squared(self.axes, second)];
        let used = low_bits(leaf.len()) as u32;
        let mut near = (squares[0].le(bound) | squares[1].le(bound) << LANES) & used;
        if let Some(filter) = self.filter {
            for lane in Bits(near.into()) {
                near ^= u32::from(!filter(self.indices[leaf.start + lane] as usize)) << lane;
            }
        }
        self.keeper.offer(
            probe.simd,
            leaf.start,
            squares,
            [near & first_lanes(LANES), near >> LANES],
        );
    }
}

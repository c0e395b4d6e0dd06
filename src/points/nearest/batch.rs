use super::packets::{Answers, Packets};
use crate::batch::{DEFAULT_MAX_BYTES, collect, make_room, map_jobs};
use crate::geometry::real::check_limit;
use crate::points::{Neighbor, PointTree, Space};
use crate::scatter::Scatter;
use crate::{Error, Real, Result};
use std::fmt;

/// The nearest points of many queries: two flat arrays with a row of [`k`](Self::k) for each.
///
/// A row that a maximum radius cuts short is filled with [`NONE`](Self::NONE) and infinity.
#[derive(Clone, Default)]
pub struct Nearest<T, const D: usize> {
    k: usize,
    len: usize,
    indices: Vec<u32>,
    distances: Vec<T>,
    /// The sorted queries, kept for their storage.
    queries: PointTree<T, D>,
}

impl<T: Real, const D: usize> Nearest<T, D> {
    /// The index in a place that has no neighbor.
    pub const NONE: u32 = u32::MAX;

    /// The length of a row: the `k` that was asked for, or the number of points if that is less.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no queries.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The rows of indices, end to end.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The rows of distances, end to end.
    pub fn distances(&self) -> &[T] {
        &self.distances
    }

    /// The neighbors of one query, nearest first.
    ///
    /// # Panics
    /// There is no such query.
    pub fn row(&self, query: usize) -> impl Iterator<Item = Neighbor<T>> {
        assert!(query < self.len, "query {query} of {}", self.len);
        let row =
            self.indices[query * self.k..][..self.k].iter().zip(&self.distances[query * self.k..]);
        row.take_while(|(index, _)| **index != Self::NONE)
            .map(|(&index, &distance)| Neighbor { index: index as usize, distance })
    }

    /// The indices and the distances, without a copy.
    pub fn into_arrays(self) -> (Vec<u32>, Vec<T>) {
        (self.indices, self.distances)
    }
}

impl<T: Real, const D: usize> PartialEq for Nearest<T, D> {
    fn eq(&self, other: &Self) -> bool {
        (self.len, &self.indices, &self.distances) == (other.len, &other.indices, &other.distances)
    }
}

impl<T: Real, const D: usize> fmt::Debug for Nearest<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..self.len).map(|query| self.row(query).collect::<Vec<_>>()))
            .finish()
    }
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// The point nearest to each query.
    ///
    /// # Errors
    /// A query is not finite or out of range.
    pub fn nearest_batch(&self, queries: &[[T; D]]) -> Result<Nearest<T, D>> {
        self.k_nearest_batch(queries, 1)
    }

    /// The `k` points nearest to each query, nearest first.
    ///
    /// # Errors
    /// A query is not finite or out of range, or the result would pass 8 GiB.
    pub fn k_nearest_batch(&self, queries: &[[T; D]], k: usize) -> Result<Nearest<T, D>> {
        let nearest =
            collect(|nearest| self.k_nearest_batch_into(queries, k, T::INFINITY, nearest))?;
        Ok(Nearest { queries: Self::default(), ..nearest })
    }

    /// [`k_nearest_batch`](Self::k_nearest_batch) within `max_radius`, which may be infinite,
    /// reusing the storage of `nearest`.
    ///
    /// # Errors
    /// As for [`k_nearest_batch`](Self::k_nearest_batch), or the radius is negative or NaN.
    pub fn k_nearest_batch_into(
        &self,
        queries: &[[T; D]],
        k: usize,
        max_radius: T,
        nearest: &mut Nearest<T, D>,
    ) -> Result<()> {
        let mut sorted = std::mem::take(&mut nearest.queries);
        sorted.load("query", queries, Space::Shared(self.tiling))?;
        self.fill_nearest(Some(&sorted), k.min(self.len()), max_radius, nearest)?;
        nearest.queries = sorted;
        Ok(())
    }

    /// For each stored point, the `k` nearest of the others, nearest first.
    ///
    /// # Errors
    /// The result would pass 8 GiB.
    pub fn k_nearest_others(&self, k: usize) -> Result<Nearest<T, D>> {
        collect(|nearest| self.k_nearest_others_into(k, T::INFINITY, nearest))
    }

    /// [`k_nearest_others`](Self::k_nearest_others) within `max_radius`, which may be infinite,
    /// reusing the storage of `nearest`.
    ///
    /// # Errors
    /// The result would pass 8 GiB, or the radius is negative or NaN.
    pub fn k_nearest_others_into(
        &self,
        k: usize,
        max_radius: T,
        nearest: &mut Nearest<T, D>,
    ) -> Result<()> {
        self.fill_nearest(None, k.min(self.len().saturating_sub(1)), max_radius, nearest)
    }

    /// With no `queries`, the tree's own points ask for one more neighbor and leave themselves out.
    fn fill_nearest(
        &self,
        queries: Option<&Self>,
        k: usize,
        max_radius: T,
        nearest: &mut Nearest<T, D>,
    ) -> Result<()> {
        check_limit("search", max_radius)?;
        let (own, queries) = (queries.is_none(), queries.unwrap_or(self));
        let bytes = (queries.len() as u64 * k as u64).saturating_mul(4 + size_of::<T>() as u64);
        if bytes > DEFAULT_MAX_BYTES {
            return Err(Error::ResultTooLarge {
                limit: DEFAULT_MAX_BYTES,
                advice: "ask for fewer neighbors, or split the queries",
            });
        }
        (nearest.k, nearest.len) = (k, queries.len());
        make_room(&mut nearest.indices, k * queries.len());
        make_room(&mut nearest.distances, k * queries.len());
        if k == 0 {
            return Ok(());
        }
        let (indices, distances) =
            (Scatter::new(&mut nearest.indices), Scatter::new(&mut nearest.distances));
        let table =
            Table { k, own, rows: queries.order(), points: self.order(), indices, distances };
        let packets = Packets {
            tree: self,
            queries: &queries.arena,
            k: k + usize::from(own),
            limit: max_radius.squared_limit(),
        };
        map_jobs(queries.arena.jobs(2048 / k.div_ceil(8).min(8)).collect(), |twigs| {
            packets.run(twigs, &table)
        });
        Ok(())
    }
}

/// Writes each answer to the row that its query had in the caller's order.
struct Table<'a, T: Real> {
    k: usize,
    own: bool,
    rows: &'a [u32],
    points: &'a [u32],
    indices: Scatter<'a, u32>,
    distances: Scatter<'a, T>,
}

impl<T: Real> Answers<T> for Table<'_, T> {
    #[inline(always)]
    fn expect(&self, query: usize) {
        let start = self.rows[query] as usize * self.k;
        self.indices.prefetch(start, self.k);
        self.distances.prefetch(start, self.k);
    }

    #[inline(always)]
    fn put(&self, query: usize, mut found: impl Iterator<Item = (T, u32)>) {
        let start = self.rows[query] as usize * self.k;
        let own = if self.own { query as u32 } else { u32::MAX };
        for (index, distance) in
            self.indices.row(start, self.k).zip(self.distances.row(start, self.k))
        {
            let mut next = found.next();
            if next.is_some_and(|(_, position)| position == own) {
                next = found.next();
            }
            let (square, position) = next.unwrap_or((T::INFINITY, u32::MAX));
            index.set(self.points.get(position as usize).copied().unwrap_or(u32::MAX));
            distance.set(square.sqrt());
        }
    }
}

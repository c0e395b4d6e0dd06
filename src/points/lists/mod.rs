//! All pairs within a cutoff: stored as lists, visited, or counted.

mod cutoff;
mod list;
mod sweep;
mod verlet;
mod visit;

pub use cutoff::Cutoff;
pub use list::NeighborList;
pub use verlet::VerletList;

use super::{PointTree, Space};
use crate::batch::{DEFAULT_MAX_BYTES, collect, too_large};
use crate::{Error, Real, Result};
use sweep::Sweep;

/// Two points within the cutoff of each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair<T, const D: usize> {
    /// The index of the point whose row this is.
    pub i: usize,
    /// The index of its neighbor.
    pub j: usize,
    /// The length of `vector`.
    pub distance: T,
    /// `r[j] - r[i] + shift · cell`.
    pub vector: [T; D],
    /// The periodic image of `j`, in box vectors.
    pub shift: [i32; D],
}

impl<T: Real, const D: usize> Pair<T, D> {
    /// The same pair from whichever end has the lower index.
    #[inline(always)]
    fn ascending(self) -> Self {
        let Self { i, j, distance, vector, shift } = self;
        if i <= j {
            self
        } else {
            Self { i: j, j: i, distance, vector: vector.map(|x| -x), shift: shift.map(|n| -n) }
        }
    }
}

/// What a [`NeighborList`] holds besides indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListOptions {
    /// Within one set, list each pair once, in the row of either of its points.
    pub half: bool,
    /// Keep each pair's distance.
    pub distances: bool,
    /// Keep each pair's vector.
    pub vectors: bool,
    /// Keep each pair's periodic shift.
    pub shifts: bool,
    /// A larger list is refused. The default is 8 GiB.
    pub max_bytes: u64,
}

impl ListOptions {
    /// Indices alone, with each pair in the rows of both its points.
    pub const FULL: Self = Self {
        half: false,
        distances: false,
        vectors: false,
        shifts: false,
        max_bytes: DEFAULT_MAX_BYTES,
    };
    /// Indices alone, with each pair once.
    pub const HALF: Self = Self { half: true, ..Self::FULL };
}

impl Default for ListOptions {
    fn default() -> Self {
        Self::FULL
    }
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// Each pair of points within `cutoff`, once, as `[i, j]` with `i <= j`. In a periodic box a
    /// pair appears for each of its images that is close enough, and a point can pair with itself.
    ///
    /// # Errors
    /// A radius is negative or not finite, or the result would pass 8 GiB.
    pub fn pairs_within<'a>(&self, cutoff: impl Into<Cutoff<'a, T>>) -> Result<Vec<[u32; 2]>> {
        // A pair takes twice the room that it does in the list.
        let options = ListOptions { max_bytes: DEFAULT_MAX_BYTES / 2, ..ListOptions::HALF };
        match self.neighbor_list(cutoff, options) {
            Err(Error::ResultTooLarge { .. }) => Err(too_large(DEFAULT_MAX_BYTES)),
            list => Ok(list?.index_pairs()),
        }
    }

    /// For each point, the others within `cutoff`.
    ///
    /// ```
    /// use zoctree::{ListOptions, PeriodicBox, PointTree};
    ///
    /// let cell = PeriodicBox::new([10.0, 10.0])?;
    /// let tree = PointTree::periodic(&[[0.5, 5.0], [9.5, 5.0], [5.0, 5.0]], cell)?;
    /// let list = tree.neighbor_list(1.5, ListOptions { shifts: true, ..ListOptions::FULL })?;
    /// assert_eq!((list.indices(0), list.shifts(0)), (&[1][..], &[[-1, 0]][..]));
    /// # Ok::<(), zoctree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A radius is negative or not finite, or the list would pass its size limit.
    pub fn neighbor_list<'a>(
        &self,
        cutoff: impl Into<Cutoff<'a, T>>,
        options: ListOptions,
    ) -> Result<NeighborList<T, D>> {
        collect(|list| self.neighbor_list_into(cutoff, options, list))
    }

    /// [`neighbor_list`](Self::neighbor_list), reusing the storage of `list`.
    ///
    /// # Errors
    /// As for [`neighbor_list`](Self::neighbor_list). A list that is too large is left empty.
    pub fn neighbor_list_into<'a>(
        &self,
        cutoff: impl Into<Cutoff<'a, T>>,
        options: ListOptions,
        list: &mut NeighborList<T, D>,
    ) -> Result<()> {
        list.fill(&Sweep::within_one(self, cutoff.into(), options.half)?, options)
    }

    /// For each query, the stored points within `cutoff`: the neighbor list between two sets.
    ///
    /// # Errors
    /// A query or radius is not finite or out of range, or the list would pass 8 GiB.
    pub fn within_batch<'a>(
        &self,
        queries: &[[T; D]],
        cutoff: impl Into<Cutoff<'a, T>>,
    ) -> Result<NeighborList<T, D>> {
        let mut list: NeighborList<T, D> =
            collect(|list| self.within_batch_into(queries, cutoff, ListOptions::FULL, list))?;
        list.queries = Self::default();
        Ok(list)
    }

    /// [`within_batch`](Self::within_batch) with options, reusing the storage of `list`.
    ///
    /// # Errors
    /// As for [`within_batch`](Self::within_batch). A list that is too large is left empty.
    pub fn within_batch_into<'a>(
        &self,
        queries: &[[T; D]],
        cutoff: impl Into<Cutoff<'a, T>>,
        options: ListOptions,
        list: &mut NeighborList<T, D>,
    ) -> Result<()> {
        let mut sorted = std::mem::take(&mut list.queries);
        sorted.load("query", queries, Space::Shared(self.tiling))?;
        list.fill(
            &Sweep::between(self, &sorted, cutoff.into())?,
            ListOptions { half: false, ..options },
        )?;
        list.queries = sorted;
        Ok(())
    }
}

//! kiddo and nanoflann, in three dimensions.

use std::ffi::c_void;
use std::ops::Mul;

use crate::table::{Batch, Table};

unsafe extern "C" {
    safe static PEER_KIDDO_F32: [Table<f32>; 3];
    safe static PEER_KIDDO_F64: [Table<f64>; 3];
    safe static PEER_NANOFLANN_F32: [Table<f32>; 2];
    safe static PEER_NANOFLANN_F64: [Table<f64>; 2];
    safe static PEER_NANOFLANN_VERSION: u32;
}

/// `f32` or `f64`.
pub trait Float: Copy + Mul<Output = Self> + 'static {
    #[doc(hidden)]
    fn tables() -> (&'static [Table<Self>], &'static [Table<Self>]);
}

impl Float for f32 {
    fn tables() -> (&'static [Table<Self>], &'static [Table<Self>]) {
        (&PEER_KIDDO_F32, &PEER_NANOFLANN_F32)
    }
}

impl Float for f64 {
    fn tables() -> (&'static [Table<Self>], &'static [Table<Self>]) {
        (&PEER_KIDDO_F64, &PEER_NANOFLANN_F64)
    }
}

/// A library and its leaf layout. Which is fastest depends on the job, so time them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointPeer {
    /// kiddo's `ImmutableKdTree`: arenas of 32 points.
    Kiddo,
    /// kiddo with flat leaves of 32 points.
    KiddoFlat32,
    /// kiddo with flat leaves of 64 points.
    KiddoFlat64,
    /// nanoflann with leaves of 32 points.
    Nanoflann32,
    /// nanoflann with leaves of 64 points.
    Nanoflann64,
}

impl PointPeer {
    /// Every variant.
    pub const ALL: [Self; 5] =
        [Self::Kiddo, Self::KiddoFlat32, Self::KiddoFlat64, Self::Nanoflann32, Self::Nanoflann64];

    /// The library's name.
    pub fn library(self) -> &'static str {
        match self {
            Self::Kiddo | Self::KiddoFlat32 | Self::KiddoFlat64 => "kiddo",
            Self::Nanoflann32 | Self::Nanoflann64 => "nanoflann",
        }
    }

    /// The library's version.
    pub fn version(self) -> String {
        if self.library() == "kiddo" {
            return env!("KIDDO_VERSION").into();
        }
        // A hexadecimal digit for each part.
        let [major, minor, patch] = [8, 4, 0].map(|shift| (PEER_NANOFLANN_VERSION >> shift) & 15);
        format!("{major}.{minor}.{patch}")
    }

    /// Builds a tree of at least one point. It borrows them because nanoflann keeps no copy.
    pub fn build<T: Float>(self, points: &[[T; 3]]) -> PeerTree<'_, T> {
        assert!((1..=u32::MAX as usize).contains(&points.len()));
        let (kiddo, nanoflann) = T::tables();
        let table = match self {
            Self::Kiddo => &kiddo[0],
            Self::KiddoFlat32 => &kiddo[1],
            Self::KiddoFlat64 => &kiddo[2],
            Self::Nanoflann32 => &nanoflann[0],
            Self::Nanoflann64 => &nanoflann[1],
        };
        let tree = unsafe { (table.build)(points.as_ptr(), points.len()) };
        PeerTree { table, tree, points }
    }
}

/// Batch queries. Peers may fuse multiplies and adds, so distances agree only up to rounding.
pub trait PointSearch<T> {
    /// Writes the nearest point to each query.
    fn nearest(&self, queries: &[[T; 3]], indices: &mut [u32], squared: &mut [T]);

    /// Writes `k` points a query, nearest first. `k` is from 1 to the number of points.
    fn k_nearest(&self, queries: &[[T; 3]], k: usize, indices: &mut [u32], squared: &mut [T]);

    /// Replaces both vectors' contents, so that `indices[offsets[i]..offsets[i + 1]]` are the
    /// points within `radius` of query `i`, in no order. The radius is plain and inclusive.
    fn within(
        &self,
        queries: &[[T; 3]],
        radius: T,
        indices: &mut Vec<u32>,
        offsets: &mut Vec<usize>,
    );
}

/// A tree built by a [`PointPeer`].
pub struct PeerTree<'a, T: Float> {
    table: &'static Table<T>,
    tree: *mut c_void,
    points: &'a [[T; 3]],
}

impl<T: Float> PeerTree<'_, T> {
    fn batch(&self, queries: &[[T; 3]]) -> Batch<T> {
        Batch { tree: self.tree, queries: queries.as_ptr(), count: queries.len() }
    }
}

impl<T: Float> PointSearch<T> for PeerTree<'_, T> {
    fn nearest(&self, queries: &[[T; 3]], indices: &mut [u32], squared: &mut [T]) {
        assert_eq!([indices.len(), squared.len()], [queries.len(); 2]);
        let batch = self.batch(queries);
        unsafe { (self.table.nearest)(batch, indices.as_mut_ptr(), squared.as_mut_ptr()) }
    }

    fn k_nearest(&self, queries: &[[T; 3]], k: usize, indices: &mut [u32], squared: &mut [T]) {
        assert!((1..=self.points.len()).contains(&k));
        assert_eq!([indices.len(), squared.len()], [queries.len() * k; 2]);
        let batch = self.batch(queries);
        unsafe { (self.table.k_nearest)(batch, k, indices.as_mut_ptr(), squared.as_mut_ptr()) }
    }

    fn within(
        &self,
        queries: &[[T; 3]],
        radius: T,
        indices: &mut Vec<u32>,
        offsets: &mut Vec<usize>,
    ) {
        indices.clear();
        offsets.clear();
        offsets.resize(queries.len() + 1, 0);
        let mut done = 0;
        loop {
            // The peer has initialized every index before the last offset it wrote.
            unsafe {
                done += (self.table.within)(
                    self.batch(&queries[done..]),
                    radius * radius,
                    indices.as_mut_ptr(),
                    indices.capacity(),
                    offsets[done..].as_mut_ptr(),
                );
                indices.set_len(offsets[done]);
            }
            if done == queries.len() {
                return;
            }
            indices.reserve(indices.capacity() - indices.len() + 1);
        }
    }
}

impl<T: Float> Drop for PeerTree<'_, T> {
    fn drop(&mut self) {
        unsafe { (self.table.free)(self.tree) }
    }
}

//! kiddo's immutable tree behind a C interface.
//!
//! Queries go one at a time: on one thread `query_batch` is that loop plus a result vector, and
//! the tree-to-tree joins are slower. No other stem order beats Eytzinger on stable Rust.

use std::ffi::c_void;
use std::num::NonZero;
use std::slice;

use kiddo::leaf_strategies::{FlatVec, VecOfArenas};
use kiddo::{Eytzinger, KdTree, SquaredEuclidean};

use crate::table::{Batch, Table};

// A macro, because generic code would have to repeat kiddo's many hidden trait bounds.
macro_rules! table {
    ($float:ty, $leaves:ident, $leaf_size:literal) => {{
        type T = $float;
        type Tree = KdTree<T, u32, Eytzinger, $leaves<T, u32, 3, $leaf_size>, 3, $leaf_size>;
        type Metric = SquaredEuclidean<T>;

        unsafe fn open<'a>(batch: Batch<T>) -> (&'a Tree, &'a [[T; 3]]) {
            let queries = unsafe { slice::from_raw_parts(batch.queries, batch.count) };
            (unsafe { &*batch.tree.cast() }, queries)
        }

        unsafe extern "C" fn build(points: *const [T; 3], count: usize) -> *mut c_void {
            let points = unsafe { slice::from_raw_parts(points, count) };
            let tree = Tree::new_from_slice(points).expect("immutable trees take any points");
            Box::into_raw(Box::new(tree)).cast()
        }

        unsafe extern "C" fn free(tree: *mut c_void) {
            drop(unsafe { Box::from_raw(tree.cast::<Tree>()) });
        }

        unsafe extern "C" fn nearest(batch: Batch<T>, indices: *mut u32, distances: *mut T) {
            let (tree, queries) = unsafe { open(batch) };
            for (i, query) in queries.iter().enumerate() {
                let hit = tree.query(query).nearest_one::<Metric>().execute();
                unsafe { (*indices.add(i), *distances.add(i)) = (hit.item, hit.distance) };
            }
        }

        unsafe extern "C" fn k_nearest(
            batch: Batch<T>,
            k: usize,
            indices: *mut u32,
            distances: *mut T,
        ) {
            let (tree, queries) = unsafe { open(batch) };
            let count = NonZero::new(k).expect("checked by the caller");
            for (row, query) in queries.iter().enumerate() {
                let hits = tree.query(query).nearest_n::<Metric>(count).execute();
                for (i, hit) in (row * k..(row + 1) * k).zip(hits) {
                    unsafe { (*indices.add(i), *distances.add(i)) = (hit.item, hit.distance) };
                }
            }
        }

        unsafe extern "C" fn within(
            batch: Batch<T>,
            radius: T,
            indices: *mut u32,
            capacity: usize,
            offsets: *mut usize,
        ) -> usize {
            let (tree, queries) = unsafe { open(batch) };
            let mut end = unsafe { *offsets };
            for (row, query) in queries.iter().enumerate() {
                let search = tree.query(query).within::<Metric>(radius).unsorted();
                search.visit(|hit| {
                    if end < capacity {
                        unsafe { indices.add(end).write(hit.item) };
                    }
                    end += 1;
                });
                if end > capacity {
                    return row;
                }
                unsafe { *offsets.add(row + 1) = end };
            }
            queries.len()
        }

        Table { build, free, nearest, k_nearest, within }
    }};
}

macro_rules! export {
    ($name:ident, $float:ty) => {
        #[unsafe(no_mangle)]
        static $name: [Table<$float>; 3] = [
            table!($float, VecOfArenas, 32),
            table!($float, FlatVec, 32),
            table!($float, FlatVec, 64),
        ];
    };
}

export!(PEER_KIDDO_F32, f32);
export!(PEER_KIDDO_F64, f64);

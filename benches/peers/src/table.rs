//! The C interface of a point peer. `native` compiles this file too; `cpp/nanoflann.cpp` mirrors it.

use std::ffi::c_void;

/// Entry points for one kind of tree. Distances and radii are squared.
#[repr(C)]
pub struct Table<T> {
    pub build: unsafe extern "C" fn(points: *const [T; 3], count: usize) -> *mut c_void,
    pub free: unsafe extern "C" fn(tree: *mut c_void),
    pub nearest: unsafe extern "C" fn(Batch<T>, indices: *mut u32, distances: *mut T),
    pub k_nearest: unsafe extern "C" fn(Batch<T>, k: usize, indices: *mut u32, distances: *mut T),
    /// Appends rows from `offsets[0]` on, and stops at the first that would pass `capacity`.
    /// Returns the number of rows finished, so that the caller can grow `indices` and resume.
    pub within: unsafe extern "C" fn(
        Batch<T>,
        radius: T,
        indices: *mut u32,
        capacity: usize,
        offsets: *mut usize,
    ) -> usize,
}

/// A tree, and the points to look up in it.
#[repr(C)]
pub struct Batch<T> {
    pub tree: *const c_void,
    pub queries: *const [T; 3],
    pub count: usize,
}

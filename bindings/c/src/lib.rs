//! zoctree as a C library. Doc comments here become those of `include/zoctree.h`.
//!
//! Handles and outputs arrive as optional references, so null is a value to be refused and the
//! functions are safe code. Only C can make the types in `input`, and it promises that their
//! pointers are good.

#![allow(clippy::missing_safety_doc, reason = "the header's preamble is the contract")]

mod status;

mod array;
mod constants;
mod input;

mod bodies;
mod grid;
mod leaves;
mod lists;
mod mesh;
mod points;
mod region;
mod shape;
mod solid;

use status::{ZoctreeStatus, guard, required};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets the number of threads for all later calls, and ends the threads that are idle. No result
/// depends on it. The default, 0, is `RAYON_NUM_THREADS` or else one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_set_threads(count: usize) -> ZoctreeStatus {
    guard(|| {
        zoctree_flat::set_threads(count);
        Ok(())
    })
}

/// The number of threads that a large job runs on.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_threads(count: Option<&mut MaybeUninit<usize>>) -> ZoctreeStatus {
    guard(|| {
        required!(count);
        count.write(zoctree_flat::threads()?);
        Ok(())
    })
}

/// Keeps the library to the instructions that every CPU of its kind has. No result changes, but
/// calls are slower. This is for emulators, such as Valgrind 3.19, that lack some of AVX2.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_limit_simd_to_baseline() {
    zoctree_flat::SimdLevel::Baseline.set_limit();
}

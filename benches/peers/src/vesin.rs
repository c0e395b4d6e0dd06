//! vesin's periodic neighbor lists, from the shared library in its wheel.

use std::ffi::{CStr, c_char, c_void};
use std::time::Instant;

unsafe extern "C" {
    fn peer_vesin_new() -> *mut c_void;
    fn peer_vesin_pairs(list: *const c_void) -> usize;
    fn peer_vesin_free(list: *mut c_void);
    fn peer_vesin_half_list(
        list: *mut c_void,
        points: *const [f64; 3],
        count: usize,
        cell: &[[f64; 3]; 3],
        cutoff: f64,
    ) -> *const c_char;
}

/// vesin's version.
pub const VESIN_VERSION: &str = env!("VESIN_VERSION");

/// Builds the half list of pairs closer than `cutoff`, indices only, `runs` times into the same
/// storage. Returns the best time in seconds and the number of pairs, or vesin's error.
/// The rows of `cell` are the box vectors.
pub fn vesin_half_list(
    points: &[[f64; 3]],
    cell: [[f64; 3]; 3],
    cutoff: f64,
    runs: usize,
) -> Result<(f64, usize), String> {
    let list = unsafe { peer_vesin_new() };
    let result = (0..runs).try_fold((f64::INFINITY, 0), |(best, _), _| {
        let start = Instant::now();
        let error =
            unsafe { peer_vesin_half_list(list, points.as_ptr(), points.len(), &cell, cutoff) };
        let seconds = start.elapsed().as_secs_f64();
        if error.is_null() {
            Ok((best.min(seconds), unsafe { peer_vesin_pairs(list) }))
        } else {
            Err(unsafe { CStr::from_ptr(error) }.to_string_lossy().into())
        }
    });
    unsafe { peer_vesin_free(list) };
    result
}

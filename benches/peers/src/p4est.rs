//! p4est: one octree, refined by a rule and balanced.

use std::ffi::{c_char, c_void};
use zoctree::{Cell, Connectivity};

unsafe extern "C" {
    fn peer_p4est_version() -> *const c_char;
    fn peer_p4est_new(rule: Refinement, axes: i32, periodic: bool) -> *mut c_void;
    fn peer_p4est_leaves(forest: *mut c_void) -> usize;
    fn peer_p4est_faces(forest: *mut c_void, totals: &mut [u64; 2]);
    fn peer_p4est_free(forest: *mut c_void);
}

/// Which cells to divide: every other one, or else those that a sphere of radius 0.4 cuts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Refinement {
    pub depth: u32,
    pub fractal: bool,
}

impl Refinement {
    /// In integers, so that both libraries agree on every cell.
    #[inline]
    pub fn divides(self, cell: Cell<3>) -> bool {
        if cell.level() >= self.depth {
            return false;
        }
        if self.fractal {
            return cell.level() < 2 || (cell.key() % 8).count_ones().is_multiple_of(2);
        }
        let (root, mut nearest, mut farthest) = (2_i64 << cell.level(), 0, 0);
        for low in cell.coordinates().map(|at| 2 * i64::from(at) - root / 2) {
            nearest += low.max(-low - 2).max(0).pow(2);
            farthest += (-low).max(low + 2).pow(2);
        }
        25 * nearest < 4 * root * root && 4 * root * root < 25 * farthest
    }
}

pub struct P4est(*mut c_void);

impl P4est {
    pub fn version() -> &'static str {
        unsafe { crate::static_str(peer_p4est_version()) }
    }

    pub fn balanced(rule: Refinement, connectivity: Connectivity, periodic: bool) -> Self {
        Self(unsafe { peer_p4est_new(rule, connectivity as i32 + 1, periodic) })
    }

    pub fn leaves(&self) -> usize {
        unsafe { peer_p4est_leaves(self.0) }
    }

    /// The number of faces, and the sum of the indices of the leaves on their sides.
    pub fn face_totals(&self) -> [u64; 2] {
        let mut totals = [0; 2];
        unsafe { peer_p4est_faces(self.0, &mut totals) };
        totals
    }
}

impl Drop for P4est {
    fn drop(&mut self) {
        unsafe { peer_p4est_free(self.0) }
    }
}

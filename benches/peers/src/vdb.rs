//! OpenVDB and NanoVDB masks over the unit cube.

use std::ffi::{c_char, c_void};

use crate::static_str;

type Handle = *mut c_void;

unsafe extern "C" {
    fn peer_vdb_version() -> *const c_char;
    fn peer_vdb_sphere(center: &[f64; 3], radius: f64, depth: u32) -> Handle;
    fn peer_vdb_boolean(a: Handle, b: Handle, op: VdbOp) -> Handle;
    fn peer_vdb_active_voxels(mask: Handle) -> u64;
    fn peer_vdb_bytes(mask: Handle) -> u64;
    fn peer_vdb_free(mask: Handle);
    fn peer_vdb_save(mask: Handle) -> Handle;
    fn peer_vdb_load(stream: Handle) -> Handle;
    fn peer_vdb_stream_bytes(stream: Handle) -> u64;
    fn peer_vdb_stream_free(stream: Handle);

    fn peer_nano_version() -> *const c_char;
    fn peer_nano_new(mask: Handle) -> Handle;
    fn peer_nano_bytes(grid: Handle) -> u64;
    fn peer_nano_free(grid: Handle);
    fn peer_nano_classify(grid: Handle, points: *const [f32; 3], count: usize, out: *mut u8);
    fn peer_nano_classify_cached(grid: Handle, points: *const [f32; 3], count: usize, out: *mut u8);
    fn peer_nano_first_hits(grid: Handle, rays: *const [f32; 6], count: usize, out: *mut f32);
    fn peer_nano_first_active(grid: Handle, rays: *const [f32; 6], count: usize, out: *mut f32);
}

/// One of OpenVDB's topology operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VdbOp {
    /// In either mask.
    Union,
    /// In both.
    Intersection,
    /// In the first only.
    Difference,
}

/// An OpenVDB `MaskGrid`.
pub struct VdbMask(Handle);

impl VdbMask {
    /// OpenVDB's version.
    pub fn version() -> &'static str {
        unsafe { static_str(peer_vdb_version()) }
    }

    /// Of `2^depth` voxels a side, activates those whose interior meets the ball.
    pub fn sphere(center: [f64; 3], radius: f64, depth: u32) -> Self {
        assert!(depth <= 16, "depth {depth} would not fit in memory");
        Self(unsafe { peer_vdb_sphere(&center, radius, depth) })
    }

    /// Copies this mask, combines it with another of the same depth, and prunes the result.
    pub fn boolean(&self, other: &Self, op: VdbOp) -> Self {
        Self(unsafe { peer_vdb_boolean(self.0, other.0, op) })
    }

    /// The number of active voxels, counting those in tiles.
    pub fn active_voxels(&self) -> u64 {
        unsafe { peer_vdb_active_voxels(self.0) }
    }

    /// Memory in use, as OpenVDB reports it.
    pub fn bytes(&self) -> u64 {
        unsafe { peer_vdb_bytes(self.0) }
    }

    /// Writes the grid to memory, with no compression and no statistics.
    pub fn save(&self) -> VdbStream {
        VdbStream(unsafe { peer_vdb_save(self.0) })
    }

    /// Reads a whole grid back.
    pub fn load(stream: &VdbStream) -> Self {
        Self(unsafe { peer_vdb_load(stream.0) })
    }
}

impl Drop for VdbMask {
    fn drop(&mut self) {
        unsafe { peer_vdb_free(self.0) }
    }
}

/// A saved [`VdbMask`].
pub struct VdbStream(Handle);

impl VdbStream {
    /// The length of the stream.
    pub fn bytes(&self) -> u64 {
        unsafe { peer_vdb_stream_bytes(self.0) }
    }
}

impl Drop for VdbStream {
    fn drop(&mut self) {
        unsafe { peer_vdb_stream_free(self.0) }
    }
}

/// A NanoVDB mask grid. Queries are in unit-cube coordinates.
pub struct NanoMask(Handle);

impl From<&VdbMask> for NanoMask {
    fn from(mask: &VdbMask) -> Self {
        Self(unsafe { peer_nano_new(mask.0) })
    }
}

impl NanoMask {
    /// NanoVDB's version.
    pub fn version() -> &'static str {
        unsafe { static_str(peer_nano_version()) }
    }

    /// The size of the grid's buffer.
    pub fn bytes(&self) -> u64 {
        unsafe { peer_nano_bytes(self.0) }
    }

    /// Writes 1 for a point in an active voxel, else 0. Best for scattered points.
    pub fn classify(&self, points: &[[f32; 3]], out: &mut [u8]) {
        assert_eq!(points.len(), out.len());
        unsafe { peer_nano_classify(self.0, points.as_ptr(), out.len(), out.as_mut_ptr()) }
    }

    /// [`Self::classify`] through the accessor that caches every level, for coherent points.
    pub fn classify_cached(&self, points: &[[f32; 3]], out: &mut [u8]) {
        assert_eq!(points.len(), out.len());
        unsafe { peer_nano_classify_cached(self.0, points.as_ptr(), out.len(), out.as_mut_ptr()) }
    }

    /// For each origin and direction, writes the `t` at which `origin + t * direction` enters an
    /// active voxel: 0 from inside, infinity for a miss. Right up to `f32` rounding.
    pub fn first_hit_batch(&self, rays: &[[f32; 6]], t_out: &mut [f32]) {
        assert_eq!(rays.len(), t_out.len());
        unsafe { peer_nano_first_hits(self.0, rays.as_ptr(), rays.len(), t_out.as_mut_ptr()) }
    }

    /// [`Self::first_hit_batch`] by NanoVDB's own `firstActive`, which samples a voxel's length past
    /// each wall, so it reports hits late and can miss a grazed voxel.
    pub fn first_hit_batch_inexact(&self, rays: &[[f32; 6]], t_out: &mut [f32]) {
        assert_eq!(rays.len(), t_out.len());
        unsafe { peer_nano_first_active(self.0, rays.as_ptr(), rays.len(), t_out.as_mut_ptr()) }
    }
}

impl Drop for NanoMask {
    fn drop(&mut self) {
        unsafe { peer_nano_free(self.0) }
    }
}

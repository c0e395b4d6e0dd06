//! The C interface of the collision peers. `native` compiles this file too.

use std::mem::ManuallyDrop;

/// A library and how it builds. Which is fastest depends on the job, so time them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum BoxPeer {
    /// parry3d's `Bvh`, split top down by the binned surface area heuristic.
    ParryBinned,
    /// parry3d's `Bvh`, clustered bottom up.
    ParryPloc,
    /// rstar with its default of 6 children a node.
    Rstar6,
    /// rstar with 16 children a node.
    Rstar16,
}

/// How parry3d mends its tree once the leaves have moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Refit {
    /// `refit_without_opt`: the least work, but the tree decays as bodies mix.
    InPlace,
    /// `refit`, which also lays the nodes out again.
    Reorder,
    /// `optimize_incremental`, then `refit`: rebuilds a part of the tree each step.
    Optimize,
}

/// How a sphere is tested against voxels. Which is fastest depends on its size in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SphereRoute {
    /// Projects the center onto the voxels, as `query::intersection_test` does.
    Projection,
    /// `intersection_test_voxels_shape`, or `contact_manifolds_voxels_ball_shapes`.
    Dedicated,
    /// A box distance to each of `voxels_intersecting_local_aabb`, with no dynamic dispatch.
    Cells,
}

/// How voxels are tested against voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum PoseRoute {
    /// `intersection_test_voxels_shape`: exact, and stops at the first overlap.
    Intersection,
    /// `contact_manifolds_voxels_voxels`: skips inner voxels, so it can be faster for solids that
    /// are apart. Inexact: it misses some deep overlaps.
    Manifolds,
}

/// Takes `x` to `rotation * x + translation`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct PeerPose {
    /// A rotation matrix, by rows.
    pub rotation: [[f32; 3]; 3],
    /// Applied after the rotation.
    pub translation: [f32; 3],
}

/// A slice that can cross the interface.
#[repr(C)]
pub struct Span<T>(pub *const T, pub usize);

/// A vector lent across the interface. Only its owner's code, in `grow`, reallocates it.
#[repr(C)]
pub struct Sink<T> {
    pub data: *mut T,
    pub len: usize,
    pub capacity: usize,
    pub grow: unsafe extern "C" fn(&mut Self),
}

#[allow(dead_code, reason = "each side of the interface uses half")]
impl<T> Sink<T> {
    /// Replaces the contents of `vector` with what `write` pushes.
    pub fn fill(vector: &mut Vec<T>, write: impl FnOnce(&mut Self)) {
        vector.clear();
        let mut sink = Self::new(std::mem::take(vector));
        write(&mut sink);
        *vector = unsafe { Vec::from_raw_parts(sink.data, sink.len, sink.capacity) };
    }

    fn new(vector: Vec<T>) -> Self {
        let mut vector = ManuallyDrop::new(vector);
        let (len, capacity) = (vector.len(), vector.capacity());
        Self { data: vector.as_mut_ptr(), len, capacity, grow: Self::grow }
    }

    unsafe extern "C" fn grow(&mut self) {
        let mut vector = unsafe { Vec::from_raw_parts(self.data, self.len, self.capacity) };
        vector.reserve(1);
        *self = Self::new(vector);
    }

    pub fn push(&mut self, value: T) {
        if self.len == self.capacity {
            unsafe { (self.grow)(self) };
        }
        unsafe { self.data.add(self.len).write(value) };
        self.len += 1;
    }
}

#[allow(dead_code, reason = "each side of the interface uses half")]
impl<T> Span<T> {
    pub fn new(slice: &[T]) -> Self {
        Self(slice.as_ptr(), slice.len())
    }

    /// The slice that this was made from, which must outlive `'a`.
    pub unsafe fn get<'a>(self) -> &'a [T] {
        unsafe { std::slice::from_raw_parts(self.0, self.1) }
    }
}

//! parry3d's `Voxels`. A sphere is its center then its radius.

use std::ffi::c_void;

use crate::collide::{PeerPose, PoseRoute, Span, SphereRoute};

type Handle = *mut c_void;

unsafe extern "C" {
    fn peer_voxels_new(cells: Span<[i32; 3]>, size: f32) -> Handle;
    fn peer_voxels_free(voxels: Handle);
    fn peer_voxels_spheres(
        voxels: Handle,
        spheres: Span<[f32; 4]>,
        by: SphereRoute,
        out: *mut bool,
    );
    fn peer_voxels_contacts(
        voxels: Handle,
        spheres: Span<[f32; 4]>,
        margin: f32,
        by: SphereRoute,
        distances: *mut f32,
        normals: *mut [f32; 3],
    );
    fn peer_voxels_poses(
        a: Handle,
        b: Handle,
        poses: Span<PeerPose>,
        by: PoseRoute,
        out: *mut bool,
    );
}

impl SphereRoute {
    /// Every variant.
    pub const ALL: [Self; 3] = [Self::Projection, Self::Dedicated, Self::Cells];
}

impl PoseRoute {
    /// Every variant.
    pub const ALL: [Self; 2] = [Self::Intersection, Self::Manifolds];
}

/// A solid made of equal cubes.
pub struct ParryVoxels(Handle);

impl ParryVoxels {
    /// parry3d's version.
    pub fn version() -> &'static str {
        env!("PARRY3D_VERSION")
    }

    /// At least one cell. Cell `c` spans `c * size` to `(c + 1) * size`.
    pub fn new(cells: &[[i32; 3]], size: f32) -> Self {
        assert!(!cells.is_empty() && size > 0.0);
        Self(unsafe { peer_voxels_new(Span::new(cells), size) })
    }

    /// Writes whether each sphere meets a cell.
    pub fn meets_spheres(&self, spheres: &[[f32; 4]], route: SphereRoute, out: &mut [bool]) {
        assert_eq!(spheres.len(), out.len());
        unsafe { peer_voxels_spheres(self.0, Span::new(spheres), route, out.as_mut_ptr()) }
    }

    /// Writes each sphere's gap to the solid, negative if they overlap, and the unit normal out of
    /// the solid; or infinity and zero for a gap over `margin`. Only for centers outside the solid.
    pub fn contacts(
        &self,
        spheres: &[[f32; 4]],
        margin: f32,
        route: SphereRoute,
        distances: &mut [f32],
        normals: &mut [[f32; 3]],
    ) {
        assert_eq!([distances.len(), normals.len()], [spheres.len(); 2]);
        let (distances, normals) = (distances.as_mut_ptr(), normals.as_mut_ptr());
        unsafe {
            peer_voxels_contacts(self.0, Span::new(spheres), margin, route, distances, normals)
        }
    }

    /// Writes whether `other`, moved by each pose, meets this solid.
    pub fn meets_posed(
        &self,
        other: &Self,
        poses: &[PeerPose],
        route: PoseRoute,
        out: &mut [bool],
    ) {
        assert_eq!(poses.len(), out.len());
        unsafe { peer_voxels_poses(self.0, other.0, Span::new(poses), route, out.as_mut_ptr()) }
    }
}

impl Drop for ParryVoxels {
    fn drop(&mut self) {
        unsafe { peer_voxels_free(self.0) }
    }
}

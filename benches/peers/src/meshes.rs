//! OpenVDB, Embree and parry3d on triangle meshes. A ray is its origin then its direction.

use std::ffi::{c_char, c_void};

use crate::collide::Span;
use crate::static_str;

type Handle = *mut c_void;

unsafe extern "C" {
    fn peer_vdb_mesh_interior(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        voxel_size: f64,
    ) -> u64;

    fn peer_embree_version() -> *const c_char;
    fn peer_embree_new(
        vertices: *const [f32; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        quality: EmbreeQuality,
    ) -> Handle;
    fn peer_embree_free(scene: Handle);
    fn peer_embree_contains(
        scene: Handle,
        points: *const [f32; 3],
        count: usize,
        by: EmbreeRoute,
        out: *mut bool,
    );
    fn peer_embree_first_hits(
        scene: Handle,
        rays: *const [f32; 6],
        count: usize,
        by: EmbreeRoute,
        out: *mut f32,
    );

    fn peer_mesh_new(vertices: Span<[f32; 3]>, triangles: Span<[u32; 3]>) -> Handle;
    fn peer_mesh_free(mesh: Handle);
    fn peer_mesh_distances(mesh: Handle, points: Span<[f32; 3]>, out: *mut f32);
    fn peer_mesh_first_hits(mesh: Handle, rays: Span<[f32; 6]>, out: *mut f32);
}

/// OpenVDB does not check indices, and parry3d aborts on an empty mesh.
fn check(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) {
    let last = triangles.as_flattened().iter().copied().max().expect("at least one triangle");
    assert!((last as usize) < vertices.len());
}

/// Counts the voxels whose centers are inside, by OpenVDB's level set and its interior mask.
/// The voxels have a corner at the origin.
pub fn vdb_mesh_interior(vertices: &[[f32; 3]], triangles: &[[u32; 3]], voxel_size: f64) -> u64 {
    check(vertices, triangles);
    assert!(voxel_size > 0.0);
    let (v, t) = (vertices, triangles);
    unsafe { peer_vdb_mesh_interior(v.as_ptr(), v.len(), t.as_ptr(), t.len(), voxel_size) }
}

/// Embree's `RTCBuildQuality`, which trades the build's speed for the queries'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum EmbreeQuality {
    /// Morton codes.
    Low,
    /// The binned surface area heuristic, Embree's default.
    Medium,
    /// The same with spatial splits.
    High,
}

impl EmbreeQuality {
    /// Every variant.
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];
}

/// How rays reach Embree. Which is fastest depends on the CPU and the rays, so time them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum EmbreeRoute {
    /// `rtcIntersect1`.
    Single,
    /// `rtcIntersect8`.
    Packet8,
    /// `rtcIntersect16`.
    Packet16,
    /// `rtcIntersect1M`, 256 rays a call.
    Stream,
}

impl EmbreeRoute {
    /// Every variant.
    pub const ALL: [Self; 4] = [Self::Single, Self::Packet8, Self::Packet16, Self::Stream];
}

/// An Embree scene of one mesh. Its slower robust mode is off, so a ray can slip through an edge.
pub struct EmbreeMesh(Handle);

impl EmbreeMesh {
    /// Embree's version.
    pub fn version() -> &'static str {
        unsafe { static_str(peer_embree_version()) }
    }

    /// Builds the scene, which keeps its own copy of the mesh.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]], quality: EmbreeQuality) -> Self {
        check(vertices, triangles);
        let (v, t) = (vertices, triangles);
        Self(unsafe { peer_embree_new(v.as_ptr(), v.len(), t.as_ptr(), t.len(), quality) })
    }

    /// Writes whether a ray from each point first meets a triangle's back. Faces must point out.
    pub fn contains(&self, points: &[[f32; 3]], route: EmbreeRoute, out: &mut [bool]) {
        assert_eq!(out.len(), points.len());
        unsafe { peer_embree_contains(self.0, points.as_ptr(), out.len(), route, out.as_mut_ptr()) }
    }

    /// Writes the least `t` at which `origin + t * direction` is on the mesh, or infinity.
    pub fn first_hit_batch(&self, rays: &[[f32; 6]], route: EmbreeRoute, out: &mut [f32]) {
        assert_eq!(out.len(), rays.len());
        unsafe { peer_embree_first_hits(self.0, rays.as_ptr(), out.len(), route, out.as_mut_ptr()) }
    }
}

impl Drop for EmbreeMesh {
    fn drop(&mut self) {
        unsafe { peer_embree_free(self.0) }
    }
}

/// parry3d's `TriMesh`.
pub struct ParryMesh(Handle);

impl ParryMesh {
    /// parry3d's version.
    pub fn version() -> &'static str {
        env!("PARRY3D_VERSION")
    }

    /// Builds the tree, which keeps its own copy of the mesh.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Self {
        check(vertices, triangles);
        Self(unsafe { peer_mesh_new(Span::new(vertices), Span::new(triangles)) })
    }

    /// Writes each point's unsigned distance to the nearest point of the surface.
    pub fn distances(&self, points: &[[f32; 3]], out: &mut [f32]) {
        assert_eq!(out.len(), points.len());
        unsafe { peer_mesh_distances(self.0, Span::new(points), out.as_mut_ptr()) }
    }

    /// Writes the least `t` at which `origin + t * direction` is on the mesh, or infinity.
    pub fn first_hit_batch(&self, rays: &[[f32; 6]], out: &mut [f32]) {
        assert_eq!(out.len(), rays.len());
        unsafe { peer_mesh_first_hits(self.0, Span::new(rays), out.as_mut_ptr()) }
    }
}

impl Drop for ParryMesh {
    fn drop(&mut self) {
        unsafe { peer_mesh_free(self.0) }
    }
}

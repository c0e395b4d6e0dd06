use crate::array::{ZoctreeArray, deliver};
use crate::input::{ZoctreeRays, ZoctreeTable, ZoctreeText, slice};
use crate::shape::ZoctreeShape;
use crate::status::{ZoctreeStatus, guard, noted, required};
use std::mem::MaybeUninit;
use zoctree_flat::Mesh;

/// The solid that triangles enclose, however untidy they are.
pub struct ZoctreeMesh(Mesh);

/// What was found in a mesh, and done to it.
#[repr(C)]
pub struct ZoctreeMeshReport {
    triangles: usize,
    /// The distinct vertices that they use.
    vertices: usize,
    shells: usize,
    cavities: usize,
    boundary_edges: usize,
    nonmanifold_edges: usize,
    reversed_faces: usize,
    dropped_faces: usize,
    /// The sum of the shells' signed volumes.
    volume: f64,
    /// Whether all shells are closed and orientable, so that regions of the mesh are certified.
    certified: bool,
}

/// Makes a mesh. `triangles` holds three indices of vertices for each. With `surface_only`, its
/// shape is the surface alone, as a sheet needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_mesh_new(
    vertices: ZoctreeTable,
    triangles: *const u32,
    triangle_count: usize,
    surface_only: bool,
    mesh: Option<&mut MaybeUninit<Box<ZoctreeMesh>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh);
        // SAFETY: C gives three indices for each triangle.
        let triangles = unsafe { slice("triangles", triangles.cast(), triangle_count) }?;
        let made = Mesh::new(vertices.get("vertices")?, triangles, surface_only)?;
        mesh.write(Box::new(ZoctreeMesh(made)));
        Ok(())
    })
}

/// Reads an STL, OBJ or PLY file.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_read(
    path: ZoctreeText,
    surface_only: bool,
    mesh: Option<&mut MaybeUninit<Box<ZoctreeMesh>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh);
        mesh.write(Box::new(ZoctreeMesh(noted(Mesh::read(path.path()?, surface_only)?))));
        Ok(())
    })
}

/// Frees a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_free(mesh: Option<Box<ZoctreeMesh>>) {
    drop(mesh);
}

/// Makes a shape of the mesh, with no copy.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_shape(
    mesh: Option<&ZoctreeMesh>,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, shape);
        shape.write(Box::new(ZoctreeShape(mesh.0.shape())));
        Ok(())
    })
}

/// The vertices (`f64`) and the triangles (`u32`) as they were given, which is how queries number
/// them.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_arrays(
    mesh: Option<&ZoctreeMesh>,
    vertices: Option<&mut MaybeUninit<ZoctreeArray>>,
    triangles: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, vertices, triangles);
        deliver([vertices, triangles], [mesh.0.vertices(), mesh.0.triangles()]);
        Ok(())
    })
}

/// What was found in the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_report(
    mesh: Option<&ZoctreeMesh>,
    report: Option<&mut MaybeUninit<ZoctreeMeshReport>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, report);
        let found = mesh.0.report();
        report.write(ZoctreeMeshReport {
            triangles: found.triangles,
            vertices: found.vertices,
            shells: found.shells,
            cavities: found.cavities,
            boundary_edges: found.boundary_edges,
            nonmanifold_edges: found.nonmanifold_edges,
            reversed_faces: found.reversed_faces,
            dropped_faces: found.dropped_faces,
            volume: found.volume,
            certified: found.certified,
        });
        Ok(())
    })
}

/// For each point, the nearest point of the surface (`f64`), its distance (`f64`) and its triangle
/// (`u32`).
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_nearest_batch(
    mesh: Option<&ZoctreeMesh>,
    points: ZoctreeTable,
    nearest: Option<&mut MaybeUninit<ZoctreeArray>>,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
    triangles: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, nearest, distances, triangles);
        deliver([nearest, distances, triangles], mesh.0.nearest(points.get("points")?)?);
        Ok(())
    })
}

/// The distance (`f64`) from each point to the surface, negative inside.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_signed_distance_batch(
    mesh: Option<&ZoctreeMesh>,
    points: ZoctreeTable,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, distances);
        deliver([distances], [mesh.0.signed_distance(points.get("points")?)?]);
        Ok(())
    })
}

/// For each ray, the parameter (`f64`), the triangle (`u32`) and the outward normal (`f64`) of its
/// first hit. A miss has infinity and `ZOCTREE_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_mesh_first_hit_batch(
    mesh: Option<&ZoctreeMesh>,
    rays: ZoctreeRays,
    t: Option<&mut MaybeUninit<ZoctreeArray>>,
    triangles: Option<&mut MaybeUninit<ZoctreeArray>>,
    normals: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, t, triangles, normals);
        deliver([t, triangles, normals], mesh.0.first_hit(rays.get()?)?);
        Ok(())
    })
}

//! parry3d's `TriMesh`.

use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{CompositeShapeRef, TriMesh};

use crate::collide::Span;

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_mesh_new(
    vertices: Span<[f32; 3]>,
    triangles: Span<[u32; 3]>,
) -> Box<TriMesh> {
    let vertices = unsafe { vertices.get() }.iter().copied().map(Vector::from).collect();
    // No flags: neither query needs topology or pseudo-normals.
    let mesh = TriMesh::new(vertices, unsafe { triangles.get() }.to_vec());
    Box::new(mesh.expect("checked by the caller"))
}

#[unsafe(no_mangle)]
extern "C" fn peer_mesh_free(_: Box<TriMesh>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_mesh_distances(mesh: &TriMesh, points: Span<[f32; 3]>, out: *mut f32) {
    for (row, &point) in unsafe { points.get() }.iter().enumerate() {
        let point = Vector::from(point);
        // `TriMesh`'s own method also reports where on the triangle the point lies.
        let nearest = CompositeShapeRef(mesh).project_local_point(point, f32::MAX, true);
        let distance = nearest.map_or(f32::INFINITY, |(_, on)| on.point.distance(point));
        unsafe { *out.add(row) = distance };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_mesh_first_hits(mesh: &TriMesh, rays: Span<[f32; 6]>, out: *mut f32) {
    for (row, ray) in unsafe { rays.get() }.iter().enumerate() {
        let ray = Ray::new(Vector::from_slice(ray), Vector::from_slice(&ray[3..]));
        let t = mesh.cast_local_ray(&ray, f32::MAX, false).unwrap_or(f32::INFINITY);
        unsafe { *out.add(row) = t };
    }
}

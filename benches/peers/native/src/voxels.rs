//! parry3d's `Voxels`.

use parry3d::bounding_volume::Aabb;
use parry3d::math::{IVector, Matrix, Pose, Rotation, Vector};
use parry3d::query::details::{
    contact_manifolds_voxels_ball_shapes, contact_manifolds_voxels_voxels,
    intersection_test_voxels_shape,
};
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PointQuery};
use parry3d::shape::{Ball, Shape, Voxels};

use crate::collide::{PeerPose, PoseRoute, Span, SphereRoute};

type Manifolds = Vec<ContactManifold<(), ()>>;

const NO_CONTACT: (f32, Vector) = (f32::INFINITY, Vector::ZERO);

fn meets(voxels: &Voxels, pose: &Pose, shape: &dyn Shape) -> bool {
    intersection_test_voxels_shape(&DefaultQueryDispatcher, pose, voxels, shape).intersecting
}

/// The way to `point` from each cell that may be within `reach`.
fn offsets(voxels: &Voxels, point: Vector, reach: f32) -> impl Iterator<Item = Vector> {
    let half = voxels.voxel_size() / 2.0;
    let bounds = Aabb::from_half_extents(point, Vector::splat(reach));
    let [min, max] = voxels.voxel_range_intersecting_local_aabb(&bounds);
    voxels.voxels_in_range(min, max).map(move |cell| {
        let offset = point - cell.center;
        offset - offset.clamp(-half, half)
    })
}

/// The way to `point` from the solid.
fn projection(voxels: &Voxels, point: Vector) -> Vector {
    point - voxels.project_local_point(point, true).point
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_voxels_new(cells: Span<[i32; 3]>, size: f32) -> Box<Voxels> {
    let cells: Vec<_> = unsafe { cells.get() }.iter().copied().map(IVector::from).collect();
    Box::new(Voxels::new(Vector::splat(size), &cells))
}

#[unsafe(no_mangle)]
extern "C" fn peer_voxels_free(_: Box<Voxels>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_voxels_spheres(
    voxels: &Voxels,
    spheres: Span<[f32; 4]>,
    route: SphereRoute,
    out: *mut bool,
) {
    for (row, &[x, y, z, radius]) in unsafe { spheres.get() }.iter().enumerate() {
        let center = Vector::new(x, y, z);
        let near = |offset: Vector| offset.length_squared() <= radius * radius;
        let hit = match route {
            SphereRoute::Projection => near(projection(voxels, center)),
            SphereRoute::Dedicated => {
                meets(voxels, &Pose::from_translation(center), &Ball::new(radius))
            }
            SphereRoute::Cells => offsets(voxels, center, radius).any(near),
        };
        unsafe { *out.add(row) = hit };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_voxels_contacts(
    voxels: &Voxels,
    spheres: Span<[f32; 4]>,
    margin: f32,
    route: SphereRoute,
    distances: *mut f32,
    normals: *mut [f32; 3],
) {
    let mut manifolds = Manifolds::new();
    for (row, &[x, y, z, radius]) in unsafe { spheres.get() }.iter().enumerate() {
        let center = Vector::new(x, y, z);
        let contact = |offset: Vector| (offset.length() - radius, offset.normalize_or_zero());
        let least = |a: (f32, Vector), b: (f32, Vector)| if b.0 < a.0 { b } else { a };
        let found = match route {
            SphereRoute::Projection => contact(projection(voxels, center)),
            SphereRoute::Dedicated => {
                let (pose, ball) = (Pose::from_translation(center), Ball::new(radius));
                // parry3d looks for cells only half its prediction past the sphere.
                let reach = 2.0 * margin;
                contact_manifolds_voxels_ball_shapes(&pose, voxels, &ball, reach, &mut manifolds);
                manifolds.iter().map(|m| (m.points[0].dist, m.local_n1)).fold(NO_CONTACT, least)
            }
            SphereRoute::Cells => {
                let cells = offsets(voxels, center, radius + margin);
                let nearest = cells.map(|way| (way.length_squared(), way)).reduce(least);
                nearest.map_or(NO_CONTACT, |(_, offset)| contact(offset))
            }
        };
        let (distance, normal) = if found.0 <= margin { found } else { NO_CONTACT };
        unsafe { (*distances.add(row), *normals.add(row)) = (distance, normal.into()) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_voxels_poses(
    a: &Voxels,
    b: &Voxels,
    poses: Span<PeerPose>,
    route: PoseRoute,
    out: *mut bool,
) {
    for (row, pose) in unsafe { poses.get() }.iter().enumerate() {
        let rotation = Rotation::from_mat3(&Matrix::from_cols_array_2d(&pose.rotation).transpose());
        let pose = Pose::from_parts(pose.translation.into(), rotation);
        let hit = match route {
            PoseRoute::Intersection => meets(a, &pose, b),
            PoseRoute::Manifolds => {
                // Nothing is carried over, since one pose need not resemble the last.
                let (by, mut found) = (&DefaultQueryDispatcher, Manifolds::new());
                contact_manifolds_voxels_voxels(by, &pose, a, b, 0.0, &mut found, &mut None);
                found.iter().flat_map(|manifold| &manifold.points).any(|point| point.dist <= 0.0)
            }
        };
        unsafe { *out.add(row) = hit };
    }
}

//! Solids and particles against a region.

use super::ZoctreeRegion;
use crate::array::{ZoctreeArray, deliver};
use crate::input::{ZoctreeRotation, ZoctreeTable, ZoctreeVector};
use crate::shape::{ZoctreeShape, rigid_pose};
use crate::status::{ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::Overlap;

/// Whether two solids' interiors meet.
#[repr(C)]
#[allow(clippy::enum_variant_names, reason = "C has one namespace")]
pub enum ZoctreeOverlap {
    ZoctreeApart = 0,
    /// Only partial cells meet, or cells touch within rounding. A greater depth may tell.
    ZoctreeUndecided = 1,
    ZoctreeOverlapping = 2,
}

impl From<Overlap> for ZoctreeOverlap {
    fn from(overlap: Overlap) -> Self {
        match overlap {
            Overlap::Apart => Self::ZoctreeApart,
            Overlap::Undecided => Self::ZoctreeUndecided,
            Overlap::Overlapping => Self::ZoctreeOverlapping,
        }
    }
}

/// Whether `region` meets `other`, on any grid, once that is rotated and then translated. Either
/// of those may be null.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_collide(
    region: Option<&ZoctreeRegion>,
    other: Option<&ZoctreeRegion>,
    translation: ZoctreeVector,
    rotation: ZoctreeRotation,
    overlap: Option<&mut MaybeUninit<ZoctreeOverlap>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, other, overlap);
        let pose = rigid_pose(&translation, &rotation, region.0.dimensions())?;
        overlap.write(region.0.collide(&other.0, pose)?.into());
        Ok(())
    })
}

/// The pairs of cells in such contact. A row (`f64`) is a box of `region`, then one of `other` as
/// it was before it moved.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_contacts(
    region: Option<&ZoctreeRegion>,
    other: Option<&ZoctreeRegion>,
    translation: ZoctreeVector,
    rotation: ZoctreeRotation,
    cells: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, other, cells);
        let pose = rigid_pose(&translation, &rotation, region.0.dimensions())?;
        deliver([cells], [region.0.contacts(&other.0, pose)?]);
        Ok(())
    })
}

/// Whether the region meets a shape.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_collide_shape(
    region: Option<&ZoctreeRegion>,
    shape: Option<&ZoctreeShape>,
    overlap: Option<&mut MaybeUninit<ZoctreeOverlap>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, shape, overlap);
        overlap.write(region.0.collide_shape(&shape.0)?.into());
        Ok(())
    })
}

/// The boxes (`f64`) of the cells in contact with a shape.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_shape_contacts(
    region: Option<&ZoctreeRegion>,
    shape: Option<&ZoctreeShape>,
    cells: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, shape, cells);
        deliver([cells], [region.0.shape_contacts(&shape.0)?]);
        Ok(())
    })
}

/// For each point, in `f64`: the least and the most that its signed distance can be, the nearest
/// point of the surface, and the direction out. Past `max_distance` they are infinite, NaN and 0.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_proximity_batch(
    region: Option<&ZoctreeRegion>,
    points: ZoctreeTable,
    max_distance: f64,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
    nearest: Option<&mut MaybeUninit<ZoctreeArray>>,
    directions: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, distances, nearest, directions);
        let found = region.0.proximity(points.get("points")?, max_distance)?;
        deliver([distances, nearest, directions], found);
        Ok(())
    })
}

/// For each moving sphere: the part of the motion done at first contact, the point and the normal
/// there (all `f64`), and the cell's state (`u8`). With no contact, `t` is infinite. One motion may
/// serve all.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_sweep_sphere_batch(
    region: Option<&ZoctreeRegion>,
    spheres: ZoctreeTable,
    motions: ZoctreeTable,
    t: Option<&mut MaybeUninit<ZoctreeArray>>,
    points: Option<&mut MaybeUninit<ZoctreeArray>>,
    normals: Option<&mut MaybeUninit<ZoctreeArray>>,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, t, points, normals, states);
        let found = region.0.sweep_sphere(spheres.get("spheres")?, motions.get("motions")?)?;
        deliver([t, points, normals, states], found);
        Ok(())
    })
}

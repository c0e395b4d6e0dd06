//! Points, boxes, spheres and rays against a region.

use super::ZoctreeRegion;
use crate::array::{ZoctreeArray, deliver, deliver_rows};
use crate::input::{ZoctreeRays, ZoctreeTable, ZoctreeVector};
use crate::status::{ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;

/// The bounds between which the solid's volume certainly lies.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_volume(
    region: Option<&ZoctreeRegion>,
    min: Option<&mut MaybeUninit<f64>>,
    max: Option<&mut MaybeUninit<f64>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, min, max);
        let volume = region.0.volume();
        min.write(volume.min);
        max.write(volume.max);
        Ok(())
    })
}

/// The numbers of full and of partial cells, counted at the finest level.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_cell_counts(
    region: Option<&ZoctreeRegion>,
    full: Option<&mut MaybeUninit<u64>>,
    partial: Option<&mut MaybeUninit<u64>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, full, partial);
        let counts = region.0.cell_counts();
        full.write(counts.full);
        partial.write(counts.partial);
        Ok(())
    })
}

/// The box (`f64`), the level (`u8`) and the state (`u8`) of each merged leaf, depth first.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_leaves(
    region: Option<&ZoctreeRegion>,
    bounds: Option<&mut MaybeUninit<ZoctreeArray>>,
    levels: Option<&mut MaybeUninit<ZoctreeArray>>,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, bounds, levels, states);
        deliver([bounds, levels, states], region.0.leaves()?);
        Ok(())
    })
}

/// The state of one point.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_classify_point(
    region: Option<&ZoctreeRegion>,
    point: ZoctreeVector,
    state: Option<&mut MaybeUninit<u8>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, state);
        state.write(region.0.classify_point(point.get("point", region.0.dimensions())?)? as u8);
        Ok(())
    })
}

/// The state (`u8`) of each point.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_classify_points(
    region: Option<&ZoctreeRegion>,
    points: ZoctreeTable,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, states);
        deliver([states], [region.0.classify_points(points.get("points")?)?]);
        Ok(())
    })
}

/// The state (`u8`) of each box.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_classify_boxes(
    region: Option<&ZoctreeRegion>,
    boxes: ZoctreeTable,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, states);
        deliver([states], [region.0.classify_boxes(boxes.get("boxes")?)?]);
        Ok(())
    })
}

/// The state (`u8`) of each sphere.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_classify_spheres(
    region: Option<&ZoctreeRegion>,
    spheres: ZoctreeTable,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, states);
        deliver([states], [region.0.classify_spheres(spheres.get("spheres")?)?]);
        Ok(())
    })
}

/// The least and the most volume (`f64`) of the solid in each box.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_volume_in_box_batch(
    region: Option<&ZoctreeRegion>,
    boxes: ZoctreeTable,
    volumes: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, volumes);
        deliver([volumes], [region.0.volume_in_box(boxes.get("boxes")?)?]);
        Ok(())
    })
}

/// The least and the most volume (`f64`) of the solid in each sphere.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_volume_in_sphere_batch(
    region: Option<&ZoctreeRegion>,
    spheres: ZoctreeTable,
    volumes: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, volumes);
        deliver([volumes], [region.0.volume_in_sphere(spheres.get("spheres")?)?]);
        Ok(())
    })
}

/// For each ray, the parameter (`f64`), the normal (`i8`) and the state (`u8`) of the first full or
/// partial cell. From inside, the parameter and the normal are 0. A miss is empty, at infinity.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_first_hit_batch(
    region: Option<&ZoctreeRegion>,
    rays: ZoctreeRays,
    t: Option<&mut MaybeUninit<ZoctreeArray>>,
    normals: Option<&mut MaybeUninit<ZoctreeArray>>,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, t, normals, states);
        deliver([t, normals, states], region.0.first_hit(rays.get()?)?);
        Ok(())
    })
}

/// The parameters (`f64`) at which each ray enters and leaves the solid, with `offsets` as in a
/// `ZoctreeNeighborList`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_intervals_batch(
    region: Option<&ZoctreeRegion>,
    rays: ZoctreeRays,
    offsets: Option<&mut MaybeUninit<ZoctreeArray>>,
    spans: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, offsets, spans);
        deliver_rows([offsets, spans], region.0.intervals(rays.get()?)?);
        Ok(())
    })
}

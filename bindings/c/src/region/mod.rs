//! Making regions, from shapes and from each other.

mod collide;
mod components;
mod queries;
mod storage;

pub use storage::read_options;

use crate::grid::ZoctreeGrid;
use crate::input::ZoctreeTable;
use crate::shape::ZoctreeShape;
use crate::status::{ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::Region;

/// A solid as the full, partial and empty cells of an octree or, in 2D, of a quadtree.
pub struct ZoctreeRegion(pub Region);

/// Builds the cells of `shape`. A tree of more than `max_nodes`, of 16 bytes each, is refused; 0
/// stands for the default of 100 million.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_build(
    shape: Option<&ZoctreeShape>,
    grid: Option<&ZoctreeGrid>,
    max_nodes: usize,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape, grid, region);
        region.write(handle(Region::build(&shape.0, &grid.placement()?, node_limit(max_nodes))?));
        Ok(())
    })
}

/// Builds the region whose full cells hold a point.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_from_points(
    points: ZoctreeTable,
    grid: Option<&ZoctreeGrid>,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid, region);
        region.write(handle(Region::from_points(points.get("points")?, &grid.placement()?)?));
        Ok(())
    })
}

/// Makes a copy, which shares its storage until one of the two changes.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_clone(
    region: Option<&ZoctreeRegion>,
    copy: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, copy);
        copy.write(handle(region.0.clone()));
        Ok(())
    })
}

/// Frees a region.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_free(region: Option<Box<ZoctreeRegion>>) {
    drop(region);
}

/// Makes a shape of the region, for scenes and poses.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_shape(
    region: Option<&ZoctreeRegion>,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, shape);
        shape.write(Box::new(ZoctreeShape(region.0.shape())));
        Ok(())
    })
}

/// The region's grid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_grid(
    region: Option<&ZoctreeRegion>,
    grid: Option<&mut MaybeUninit<ZoctreeGrid>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, grid);
        grid.write(region.0.grid().into());
        Ok(())
    })
}

/// Whether two regions have the same grid and the same cells.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_equal(
    a: Option<&ZoctreeRegion>,
    b: Option<&ZoctreeRegion>,
    equal: Option<&mut MaybeUninit<bool>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(a, b, equal);
        equal.write(a.0 == b.0);
        Ok(())
    })
}

/// Makes what is in either of two regions on one grid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_union(
    a: Option<&ZoctreeRegion>,
    b: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(a, b, result);
        result.write(handle(a.0.union(&b.0)?));
        Ok(())
    })
}

/// Makes what is in both.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_intersection(
    a: Option<&ZoctreeRegion>,
    b: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(a, b, result);
        result.write(handle(a.0.intersection(&b.0)?));
        Ok(())
    })
}

/// Makes what is in `a` and not in `b`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_difference(
    a: Option<&ZoctreeRegion>,
    b: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(a, b, result);
        result.write(handle(a.0.difference(&b.0)?));
        Ok(())
    })
}

/// Makes what is in just one of the two.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_xor(
    a: Option<&ZoctreeRegion>,
    b: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(a, b, result);
        result.write(handle(a.0.xor(&b.0)?));
        Ok(())
    })
}

/// Makes the rest of the grid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_complement(
    region: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.complement()?));
        Ok(())
    })
}

/// Adds a shape, in place.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_add(
    region: Option<&mut ZoctreeRegion>,
    shape: Option<&ZoctreeShape>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, shape);
        region.0.add(&shape.0)?;
        Ok(())
    })
}

/// Takes a shape away, in place.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_carve(
    region: Option<&mut ZoctreeRegion>,
    shape: Option<&ZoctreeShape>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, shape);
        region.0.carve(&shape.0)?;
        Ok(())
    })
}

/// Makes the region with its partial cells empty, which lies within the solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_inner(
    region: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.inner()?));
        Ok(())
    })
}

/// Makes the region with its partial cells full, which holds the solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_outer(
    region: Option<&ZoctreeRegion>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.outer()?));
        Ok(())
    })
}

/// Makes the region at a lower depth.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_coarsen(
    region: Option<&ZoctreeRegion>,
    depth: u32,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.coarsen(depth)?));
        Ok(())
    })
}

/// Makes the same solid on another grid. What lies outside that grid is lost.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_resample(
    region: Option<&ZoctreeRegion>,
    grid: Option<&ZoctreeGrid>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, grid, result);
        result.write(handle(region.0.resample(&grid.get()?)?));
        Ok(())
    })
}

/// Makes the same cells in another cube, which moves and scales the solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_placed(
    region: Option<&ZoctreeRegion>,
    grid: Option<&ZoctreeGrid>,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, grid, result);
        result.write(handle(region.0.placed(&grid.get()?)?));
        Ok(())
    })
}

/// Makes all that is within `radius` of the solid, on a larger grid if it needs one.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_grow(
    region: Option<&ZoctreeRegion>,
    radius: f64,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.grow(radius)?));
        Ok(())
    })
}

/// Makes all that is at least `radius` from the outside.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_shrink(
    region: Option<&ZoctreeRegion>,
    radius: f64,
    result: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, result);
        result.write(handle(region.0.shrink(radius)?));
        Ok(())
    })
}

pub fn handle(region: Region) -> Box<ZoctreeRegion> {
    Box::new(ZoctreeRegion(region))
}

pub fn node_limit(max_nodes: usize) -> Option<usize> {
    (max_nodes > 0).then_some(max_nodes)
}

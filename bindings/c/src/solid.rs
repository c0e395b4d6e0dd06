use crate::array::{ZoctreeArray, deliver};
use crate::grid::ZoctreeGrid;
use crate::input::{ZoctreeTable, ZoctreeVector};
use crate::region::{ZoctreeRegion, handle, node_limit};
use crate::shape::ZoctreeShape;
use crate::status::{ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::Solid;

/// A region with the shape it came from, for exact containment.
pub struct ZoctreeSolid(pub Solid);

/// Builds a solid, as `zoctree_region_build` builds a region.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_build(
    shape: Option<&ZoctreeShape>,
    grid: Option<&ZoctreeGrid>,
    max_nodes: usize,
    solid: Option<&mut MaybeUninit<Box<ZoctreeSolid>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape, grid, solid);
        let built = Solid::build(&shape.0, &grid.placement()?, node_limit(max_nodes))?;
        solid.write(Box::new(ZoctreeSolid(built)));
        Ok(())
    })
}

/// Frees a solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_free(solid: Option<Box<ZoctreeSolid>>) {
    drop(solid);
}

/// Makes a region of the solid's cells, with no copy.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_region(
    solid: Option<&ZoctreeSolid>,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(solid, region);
        region.write(handle(solid.0.region()));
        Ok(())
    })
}

/// Whether one point is in the shape, or on its surface, and in the grid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_contains(
    solid: Option<&ZoctreeSolid>,
    point: ZoctreeVector,
    inside: Option<&mut MaybeUninit<bool>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(solid, inside);
        inside.write(solid.0.contains(point.get("point", solid.0.dimensions())?)?);
        Ok(())
    })
}

/// The same (`boolean`) for each point.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_contains_batch(
    solid: Option<&ZoctreeSolid>,
    points: ZoctreeTable,
    inside: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(solid, inside);
        deliver([inside], [solid.0.contains_batch(points.get("points")?)?]);
        Ok(())
    })
}

/// The box (`f64`) of each finest cell that is partial, and its solid fraction (`f64`), certainly
/// within `tolerance`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_cut_cells(
    solid: Option<&ZoctreeSolid>,
    tolerance: f64,
    bounds: Option<&mut MaybeUninit<ZoctreeArray>>,
    fractions: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(solid, bounds, fractions);
        deliver([bounds, fractions], solid.0.cut_cells(tolerance)?);
        Ok(())
    })
}

/// Makes the region of the finest cells whose center is in the shape, as lattice codes want.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_solid_sample_centers(
    solid: Option<&ZoctreeSolid>,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(solid, region);
        region.write(handle(solid.0.sample_centers()?));
        Ok(())
    })
}

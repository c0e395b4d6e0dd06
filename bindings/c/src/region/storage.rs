//! Regions to and from files, text, dense arrays and triangles.

use super::{ZoctreeRegion, handle};
use crate::array::{ZoctreeArray, deliver};
use crate::constants::state_of;
use crate::grid::ZoctreeGrid;
use crate::input::{self, ZoctreeText, slice};
use crate::status::{Outcome, ZoctreeStatus, guard, noted, required};
use std::mem::MaybeUninit;
use zoctree_flat::{self as flat, Cells, ReadOptions, Region};

/// A file flag: each mesh stands for its surface alone.
pub const ZOCTREE_SURFACE_ONLY: u32 = 1;
/// A file flag: the unknown space of an OctoMap is partial, rather than empty.
pub const ZOCTREE_UNKNOWN_AS_PARTIAL: u32 = 2;
/// A file flag: `1,234` in text is a number between 1 and 2.
pub const ZOCTREE_DECIMAL_COMMA: u32 = 4;

/// Reads the points (`f64`) in a LAS, LAZ, PLY, `.npy` or text file, or the vertices of a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_read_points(
    path: ZoctreeText,
    flags: u32,
    points: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(points);
        deliver([points], [noted(flat::read_points(path.path()?, &read_options(flags)?)?)]);
        Ok(())
    })
}

/// Reads the cells of a scene, a mesh, a cloud or a stored tree. The extension picks the format.
/// A null `grid` stands for a stored tree's own, or else the cube around the input at depth 8.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_read(
    path: ZoctreeText,
    grid: Option<&ZoctreeGrid>,
    flags: u32,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region);
        let placement = grid.map(ZoctreeGrid::placement).transpose()?.unwrap_or_default();
        region.write(handle(noted(Region::read(path.path()?, &placement, &read_options(flags)?)?)));
        Ok(())
    })
}

/// Writes a tree, a volume, a surface or a picture, by the extension. A failure loses no file.
/// Partial cells take the state `partial` in `.df`, `.npy`, `.bt`, `.binvox` and surfaces.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_write(
    region: Option<&ZoctreeRegion>,
    path: ZoctreeText,
    partial: u8,
) -> ZoctreeStatus {
    guard(|| {
        required!(region);
        let partial = state_of("partial", partial)?;
        noted(region.0.write(path.path()?, partial)?);
        Ok(())
    })
}

/// Makes the region that depth-first text, such as `(BWWWWWWB`, spells on `grid`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_from_df(
    text: ZoctreeText,
    grid: Option<&ZoctreeGrid>,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid, region);
        region.write(handle(Region::from_df(text.get("text")?, &grid.get()?)?));
        Ok(())
    })
}

/// Depth-first text (`u8`, the last of them zero). Partial leaves are `B`, or if `lossless`, `G`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_to_df(
    region: Option<&ZoctreeRegion>,
    lossless: bool,
    text: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, text);
        deliver([text], [(region.0.to_df(lossless)? + "\0").into_bytes().into()]);
        Ok(())
    })
}

/// Makes the region of an array of states, with x running fastest. It starts at the origin of
/// `grid`, and `size` holds its number of cells along each of the grid's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_region_from_dense(
    states: *const u8,
    size: *const usize,
    grid: Option<&ZoctreeGrid>,
    region: Option<&mut MaybeUninit<Box<ZoctreeRegion>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid, region);
        let grid = grid.get()?;
        // SAFETY: C gives a size for each of the grid's axes.
        let size = unsafe { slice("size", size, grid.origin().len()) }?;
        let count = size.iter().fold(1, |count: usize, &cells| count.saturating_mul(cells));
        // SAFETY: C gives a state for each cell.
        let states = Cells::States(unsafe { slice("states", states, count) }?);
        region.write(handle(Region::from_dense(states, size, &grid)?));
        Ok(())
    })
}

/// The state (`u8`) of every finest cell, with x running fastest.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_to_dense(
    region: Option<&ZoctreeRegion>,
    states: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, states);
        deliver([states], [region.0.to_dense()?]);
        Ok(())
    })
}

/// The vertices (`f64`) and the triangles (`u32`) of the closed surface of the full and partial
/// cells, in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_region_surface(
    region: Option<&ZoctreeRegion>,
    vertices: Option<&mut MaybeUninit<ZoctreeArray>>,
    triangles: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, vertices, triangles);
        deliver([vertices, triangles], region.0.surface()?);
        Ok(())
    })
}

pub fn read_options(flags: u32) -> Outcome<ReadOptions> {
    let mut options = ReadOptions::default();
    let known = [ZOCTREE_SURFACE_ONLY, ZOCTREE_UNKNOWN_AS_PARTIAL, ZOCTREE_DECIMAL_COMMA];
    [options.surface_only, options.unknown_as_partial, options.decimal_comma] =
        input::flags("flags", flags, known)?;
    Ok(options)
}

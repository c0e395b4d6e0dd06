//! The cells of a region, in the formats of other programs.

pub(super) mod binvox;
pub(super) mod dense;
mod header;
pub(super) mod octomap;
pub(super) mod vtu;

use super::{Error, Result};
use crate::Grid;

/// The most cells in a file that lists every one: a whole octree of depth 11.
const MAX_CELLS: u64 = 1 << 33;

/// The least depth with `cells` cells along an axis.
fn depth_for(cells: u64) -> u32 {
    u64::BITS - cells.saturating_sub(1).leading_zeros()
}

fn require_listable<const D: usize>(grid: &Grid<D>) -> Result<()> {
    let (depth, limit) = (grid.depth(), MAX_CELLS.ilog2() / D as u32);
    if depth <= limit {
        return Ok(());
    }
    Err(Error::new(format!(
        "the format lists every cell, so depth {depth} is past its limit of {limit}; lower \
         --depth, or pick a part with --origin and --side"
    )))
}

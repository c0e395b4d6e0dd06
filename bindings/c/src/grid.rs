use crate::input::{ZoctreeTable, check_dimensions};
use crate::status::{Outcome, ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::{Grid, Placement};

/// A cube, or a square, with its lowest corner at `origin`, that is halved `depth` times.
///
/// To build from a shape, points or a file, you may set `depth` alone and leave the rest zero. The
/// cube is then the one around the input.
#[repr(C)]
pub struct ZoctreeGrid {
    depth: u32,
    dimensions: u32,
    origin: [f64; 3],
    side: f64,
}

impl ZoctreeGrid {
    pub fn get(&self) -> Outcome<Grid> {
        check_dimensions(self.dimensions as usize)?;
        Ok(Grid::new(&self.origin[..self.dimensions as usize], self.side, self.depth)?)
    }

    pub fn placement(&self) -> Outcome<Placement> {
        let is_depth_alone = (self.dimensions, self.origin, self.side) == (0, [0.0; 3], 0.0);
        if is_depth_alone {
            Ok(Placement::Depth(self.depth))
        } else {
            self.get().map(Placement::Grid)
        }
    }
}

impl From<Grid> for ZoctreeGrid {
    fn from(grid: Grid) -> Self {
        let (corner, mut origin) = (grid.origin(), [0.0; 3]);
        origin[..corner.len()].copy_from_slice(&corner);
        Self { depth: grid.depth(), dimensions: corner.len() as u32, origin, side: grid.side() }
    }
}

/// The smallest cube over `points`, from their lowest corner.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_grid_around(
    points: ZoctreeTable,
    depth: u32,
    grid: Option<&mut MaybeUninit<ZoctreeGrid>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid);
        grid.write(Grid::around(points.get("points")?, depth)?.into());
        Ok(())
    })
}

/// The shallowest grid over `points` whose cells have this size.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_grid_with_cell_size(
    points: ZoctreeTable,
    size: f64,
    grid: Option<&mut MaybeUninit<ZoctreeGrid>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid);
        grid.write(Grid::with_cell_size(points.get("points")?, size)?.into());
        Ok(())
    })
}

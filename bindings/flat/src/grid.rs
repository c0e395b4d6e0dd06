use crate::error::invalid;
use crate::kinds::{Dim, each, in_dimensions};
use crate::table::vector;
use crate::{Result, Table};
use zoctree::{Aabb, Fault, Item};

/// The depth of a grid that the caller says nothing about.
const DEFAULT_DEPTH: u32 = 8;

/// A [`zoctree::Grid`].
#[derive(Clone, PartialEq)]
pub struct Grid(pub(crate) Dim<zoctree::Grid<2>, zoctree::Grid<3>>);

/// The grid that an input is built on.
#[derive(Clone, Default)]
pub enum Placement {
    /// The cube around it at depth 8, or a stored tree's own grid.
    #[default]
    Default,
    /// That cube at this depth.
    Depth(u32),
    /// This grid, which may clip it.
    Grid(Grid),
}

impl Grid {
    /// The cube with its lowest corner at `origin`.
    pub fn new(origin: &[f64], side: f64, depth: u32) -> Result<Self> {
        Ok(Self(in_dimensions!(origin.len(), D => {
            zoctree::Grid::<D>::new(vector("origin", origin)?, side, depth)?
        })))
    }

    /// The smallest cube over `points`, which may be the corners of a box.
    pub fn around(points: Table, depth: u32) -> Result<Self> {
        Ok(Self(in_dimensions!(points.columns, D => {
            zoctree::Grid::around(bounds_of::<D>(points)?, depth)?
        })))
    }

    /// The shallowest grid over `points` whose cells have this size.
    pub fn with_cell_size(points: Table, size: f64) -> Result<Self> {
        Ok(Self(in_dimensions!(points.columns, D => {
            zoctree::Grid::with_cell_size(bounds_of::<D>(points)?, size)?
        })))
    }

    /// The lowest corner.
    pub fn origin(&self) -> Vec<f64> {
        each!(&self.0, grid => grid.origin().to_vec())
    }

    /// The length of the cube's edge.
    pub fn side(&self) -> f64 {
        each!(&self.0, grid => grid.side())
    }

    /// The level of the finest cells.
    pub fn depth(&self) -> u32 {
        each!(&self.0, grid => grid.depth())
    }

    /// The length of a finest cell's edge.
    pub fn cell_size(&self) -> f64 {
        each!(&self.0, grid => grid.cell_size())
    }
}

impl Placement {
    /// The grid for an input with these bounds.
    pub(crate) fn around<const D: usize>(
        &self,
        bounds: impl FnOnce() -> Result<Aabb<f64, D>>,
    ) -> Result<zoctree::Grid<D>> {
        match self {
            Self::Default => Ok(zoctree::Grid::around(bounds()?, DEFAULT_DEPTH)?),
            Self::Depth(depth) => Ok(zoctree::Grid::around(bounds()?, *depth)?),
            Self::Grid(grid) => typed(grid),
        }
    }

    /// The grid for a tree that is `stored` on one already.
    pub(crate) fn in_place_of<const D: usize>(
        &self,
        stored: zoctree::Grid<D>,
    ) -> Result<zoctree::Grid<D>> {
        match self {
            Self::Default => Ok(stored),
            Self::Depth(depth) => Ok(stored.with_depth(*depth)?),
            Self::Grid(grid) => typed(grid),
        }
    }
}

pub(crate) fn typed<const D: usize>(grid: &Grid) -> Result<zoctree::Grid<D>> {
    match grid.0.dimensions() {
        found if found != D => Err(invalid!("the grid is in {found}D, but {D}D is needed")),
        _ => Ok(zoctree::Grid::new(vector("origin", &grid.origin())?, grid.side(), grid.depth())?),
    }
}

pub(crate) fn bounds_of<const D: usize>(points: Table) -> Result<Aabb<f64, D>> {
    let points = points.rows::<[f64; D]>()?;
    // A comparison would pass over NaN.
    match points.iter().position(|point| point.iter().any(|value| !value.is_finite())) {
        None => Ok(Aabb::around(&points)),
        index => {
            let item = Item { name: "point", index };
            Err(zoctree::Error::Input { item, fault: Fault::NotFinite }.into())
        }
    }
}

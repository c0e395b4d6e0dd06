//! Making regions, from shapes and from each other.

mod collide;
mod components;
mod queries;
mod solid;
mod storage;

pub use components::Components;
pub use solid::Solid;
pub use storage::Cells;

use crate::grid::{bounds_of, typed};
use crate::kinds::{Dim, each, in_dimensions, in_precision, map, zip};
use crate::threads::{SORT, run, run_large};
use crate::{Grid, Placement, Result, Shape, Table};
use std::ops::Deref;
use std::sync::Arc;
use zoctree::Shape as _;

/// A [`zoctree::Region`]. Clones share their storage until one changes.
#[derive(Clone, PartialEq)]
pub struct Region(pub(crate) Dim<Shared<2>, Shared<3>>);

/// A region by itself, or the one in a solid.
#[derive(Clone)]
pub(crate) enum Shared<const D: usize> {
    Alone(Arc<zoctree::Region<D>>),
    InSolid(Arc<zoctree::Solid<D>>),
}

/// Evaluates `body`, which gives one of the library's regions, on the pool.
macro_rules! make {
    ($dim:expr, $value:pat => $body:expr) => {
        run_large(|| Ok(Region(map!($dim, $value => Shared::from($body)))))
    };
}

impl Region {
    /// The cells of `shape`. A tree past `max_nodes` is refused.
    pub fn build(shape: &Shape, placement: &Placement, max_nodes: Option<usize>) -> Result<Self> {
        make!(shape.scene(), scene => {
            let grid = placement.around(|| Ok(scene.bounds()))?;
            zoctree::Region::build_with(scene, grid, &build_options(max_nodes))?
        })
    }

    /// The region whose full cells hold a point.
    pub fn from_points(points: Table, placement: &Placement) -> Result<Self> {
        run(points.len(), SORT, || {
            let region = in_precision!(points, T => in_dimensions!(points.columns, D => {
                let grid = placement.around(|| bounds_of(points))?;
                Shared::from(zoctree::Region::from_points(&points.rows::<[T; D]>()?, grid)?)
            }));
            Ok(Self(region))
        })
    }

    /// The region as a shape, for scenes and poses.
    pub fn shape(&self) -> Shape {
        Shape::of(map!(&self.0, region => region.clone().into_alone().into_scene()))
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        Grid(map!(&self.0, region => *region.grid()))
    }

    /// The number of nodes, of 16 bytes each.
    pub fn node_count(&self) -> usize {
        each!(&self.0, region => region.nodes().len())
    }

    /// What is in either region.
    pub fn union(&self, other: &Self) -> Result<Self> {
        make!(zip!(&self.0, &other.0), (a, b) => a.union(b)?)
    }

    /// What is in both.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        make!(zip!(&self.0, &other.0), (a, b) => a.intersection(b)?)
    }

    /// What is in this one alone.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        make!(zip!(&self.0, &other.0), (a, b) => a.difference(b)?)
    }

    /// What is in just one of the two.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        make!(zip!(&self.0, &other.0), (a, b) => a.xor(b)?)
    }

    /// The rest of the grid.
    pub fn complement(&self) -> Result<Self> {
        make!(&self.0, region => region.complement())
    }

    /// The region with its partial cells empty.
    pub fn inner(&self) -> Result<Self> {
        make!(&self.0, region => region.inner())
    }

    /// The region with its partial cells full.
    pub fn outer(&self) -> Result<Self> {
        make!(&self.0, region => region.outer())
    }

    /// The region at a lower depth.
    pub fn coarsen(&self, depth: u32) -> Result<Self> {
        make!(&self.0, region => region.coarsen(depth)?)
    }

    /// The same solid on another grid.
    pub fn resample(&self, grid: &Grid) -> Result<Self> {
        make!(&self.0, region => region.resample(typed(grid)?)?)
    }

    /// The same cells in another cube.
    pub fn placed(&self, grid: &Grid) -> Result<Self> {
        make!(&self.0, region => region.placed(typed(grid)?)?)
    }

    /// All that is within `radius` of the solid.
    pub fn grow(&self, radius: f64) -> Result<Self> {
        make!(&self.0, region => region.grow(radius)?)
    }

    /// All that is at least `radius` from the outside.
    pub fn shrink(&self, radius: f64) -> Result<Self> {
        make!(&self.0, region => region.shrink(radius)?)
    }

    /// Adds `shape`, in place.
    pub fn add(&mut self, shape: &Shape) -> Result<()> {
        each!(zip!(&mut self.0, shape.scene()), (cells, scene) => {
            run_large(|| Ok(cells.to_mut().add(scene)?))
        })
    }

    /// Takes `shape` away, in place.
    pub fn carve(&mut self, shape: &Shape) -> Result<()> {
        each!(zip!(&mut self.0, shape.scene()), (cells, scene) => {
            run_large(|| Ok(cells.to_mut().carve(scene)?))
        })
    }
}

fn build_options(max_nodes: Option<usize>) -> zoctree::BuildOptions<'static> {
    let default = zoctree::BuildOptions::default();
    zoctree::BuildOptions { max_nodes: max_nodes.unwrap_or(default.max_nodes), ..default }
}

impl<const D: usize> Shared<D> {
    fn into_alone(self) -> Arc<zoctree::Region<D>> {
        match self {
            Self::Alone(region) => region,
            Self::InSolid(solid) => Arc::new(solid.region().clone()),
        }
    }

    fn to_mut(&mut self) -> &mut zoctree::Region<D> {
        match self {
            Self::Alone(region) => Arc::make_mut(region),
            Self::InSolid(_) => {
                *self = Self::Alone(self.clone().into_alone());
                self.to_mut()
            }
        }
    }
}

impl<const D: usize> From<zoctree::Region<D>> for Shared<D> {
    fn from(region: zoctree::Region<D>) -> Self {
        Self::Alone(Arc::new(region))
    }
}

impl<const D: usize> Deref for Shared<D> {
    type Target = zoctree::Region<D>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Alone(region) => region,
            Self::InSolid(solid) => solid.region(),
        }
    }
}

impl<const D: usize> PartialEq for Shared<D> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

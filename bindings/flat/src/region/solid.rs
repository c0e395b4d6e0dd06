use super::{Region, Shared, build_options};
use crate::kinds::{Dim, each, in_precision, map};
use crate::table::vector;
use crate::threads::{SORT, on_pool, run, run_large};
use crate::{Array, Placement, Result, Shape, Table};
use std::sync::Arc;
use zoctree::Shape as _;

/// A [`zoctree::Solid`].
pub struct Solid(Dim<Arc<zoctree::Solid<2>>, Arc<zoctree::Solid<3>>>);

impl Solid {
    /// The cells of `shape`, with the shape. A tree past `max_nodes` is refused.
    pub fn build(shape: &Shape, placement: &Placement, max_nodes: Option<usize>) -> Result<Self> {
        run_large(|| {
            Ok(Self(map!(shape.scene(), scene => {
                let grid = placement.around(|| Ok(scene.bounds()))?;
                let options = build_options(max_nodes);
                Arc::new(zoctree::Solid::build_with(scene.clone(), grid, &options)?)
            })))
        })
    }

    /// The cells, which share the solid's storage.
    pub fn region(&self) -> Region {
        Region(map!(&self.0, solid => Shared::InSolid(solid.clone())))
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// Whether one point is in the shape and in the grid.
    pub fn contains(&self, point: &[f64]) -> Result<bool> {
        Ok(each!(&self.0, solid => solid.contains::<f64>(vector("point", point)?)?))
    }

    /// The same for each point.
    pub fn contains_batch(&self, points: Table) -> Result<Array> {
        run(points.len(), SORT, || {
            let inside = in_precision!(points, T => {
                each!(&self.0, solid => solid.contains_batch::<T>(&points.rows()?)?)
            });
            Ok(inside.into())
        })
    }

    /// The box of each finest cell that is partial, and its solid fraction to within `tolerance`.
    pub fn cut_cells(&self, tolerance: f64) -> Result<[Array; 2]> {
        on_pool(|| {
            each!(&self.0, solid => {
                let (cells, grid) = (solid.cut_cells(tolerance)?, solid.region().grid());
                let bounds = Array::of_each(&cells, |(cell, _)| cell.bounds(grid));
                Ok([bounds, Array::of_each(&cells, |&(_, fraction)| fraction)])
            })
        })
    }

    /// The region of the finest cells whose center is in the shape.
    pub fn sample_centers(&self) -> Result<Region> {
        run_large(|| Ok(Region(map!(&self.0, solid => solid.sample_centers()?.into()))))
    }
}

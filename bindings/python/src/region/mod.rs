//! Making regions, from shapes and from each other.

mod collide;
mod components;
mod queries;
mod storage;

pub use components::Components;

use crate::grid::{Grid, placement};
use crate::input::{Numbers, whole};
use crate::output::released;
use crate::shapes::AnyShape;
use pyo3::prelude::*;
use zoctree_flat as flat;

/// A solid as the full, partial and empty cells of an octree or, in 2D, of a quadtree.
///
/// Full cells lie in the solid and empty cells miss it, also after a boolean. `|`, `&`, `-`, `^`
/// and `~` combine regions on one grid. A region also serves wherever a `Shape` is needed.
#[pyclass(module = "zoctree", eq)]
#[derive(PartialEq)]
pub struct Region(pub flat::Region);

#[pymethods]
impl Region {
    /// The cells of `shape` on `grid`, or on the cube around it at `depth`, by default 8.
    ///
    /// A tree of more than `max_nodes`, by default 100 million of 16 bytes, is refused.
    #[staticmethod]
    #[pyo3(signature = (shape, grid=None, depth=None, max_nodes=None))]
    fn build(
        py: Python,
        shape: AnyShape,
        grid: Option<&Grid>,
        depth: Option<i64>,
        max_nodes: Option<i64>,
    ) -> PyResult<Self> {
        let placement = placement(grid, depth)?;
        let limit = max_nodes.map(|limit| whole("max_nodes", limit)).transpose()?;
        released(py, || flat::Region::build(&shape.0, &placement, limit)).map(Self)
    }

    /// The region whose full cells hold a point. `grid` and `depth` are as for `build`.
    #[staticmethod]
    #[pyo3(signature = (points, grid=None, depth=None))]
    fn from_points(
        py: Python,
        points: Numbers,
        grid: Option<&Grid>,
        depth: Option<i64>,
    ) -> PyResult<Self> {
        let blank_columns = grid.map_or(3, |grid| grid.0.origin().len());
        let points = points.items()?.list("points", blank_columns)?;
        let placement = placement(grid, depth)?;
        released(py, || flat::Region::from_points(points, &placement)).map(Self)
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The grid that the cells belong to.
    #[getter]
    fn grid(&self) -> Grid {
        Grid(self.0.grid())
    }

    /// What is in either region.
    fn union(&self, py: Python, other: &Self) -> PyResult<Self> {
        released(py, || self.0.union(&other.0)).map(Self)
    }

    /// What is in both regions.
    fn intersection(&self, py: Python, other: &Self) -> PyResult<Self> {
        released(py, || self.0.intersection(&other.0)).map(Self)
    }

    /// What is in this region and not in `other`.
    fn difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        released(py, || self.0.difference(&other.0)).map(Self)
    }

    /// What is in just one of the two regions.
    fn xor(&self, py: Python, other: &Self) -> PyResult<Self> {
        released(py, || self.0.xor(&other.0)).map(Self)
    }

    /// The rest of the grid.
    fn complement(&self, py: Python) -> PyResult<Self> {
        released(py, || self.0.complement()).map(Self)
    }

    /// Adds a shape, in place.
    fn add(slf: &Bound<Self>, shape: AnyShape) -> PyResult<()> {
        let region = &mut slf.try_borrow_mut()?.0;
        released(slf.py(), || region.add(&shape.0))
    }

    /// Takes a shape away, in place.
    fn carve(slf: &Bound<Self>, shape: AnyShape) -> PyResult<()> {
        let region = &mut slf.try_borrow_mut()?.0;
        released(slf.py(), || region.carve(&shape.0))
    }

    /// The region with its partial cells empty, which lies within the solid.
    fn inner(&self, py: Python) -> PyResult<Self> {
        released(py, || self.0.inner()).map(Self)
    }

    /// The region with its partial cells full, which holds the solid.
    fn outer(&self, py: Python) -> PyResult<Self> {
        released(py, || self.0.outer()).map(Self)
    }

    /// The region at a lower depth.
    fn coarsen(&self, py: Python, depth: i64) -> PyResult<Self> {
        let depth = whole("the depth", depth)?;
        released(py, || self.0.coarsen(depth)).map(Self)
    }

    /// The same solid on another grid. What lies outside that grid is lost.
    fn resample(&self, py: Python, grid: &Grid) -> PyResult<Self> {
        released(py, || self.0.resample(&grid.0)).map(Self)
    }

    /// The same cells in another cube, which moves and scales the solid.
    fn placed(&self, py: Python, grid: &Grid) -> PyResult<Self> {
        released(py, || self.0.placed(&grid.0)).map(Self)
    }

    /// All that is within `radius` of the solid, on a larger grid if it needs one.
    fn grow(&self, py: Python, radius: f64) -> PyResult<Self> {
        released(py, || self.0.grow(radius)).map(Self)
    }

    /// All that is at least `radius` from the outside.
    fn shrink(&self, py: Python, radius: f64) -> PyResult<Self> {
        released(py, || self.0.shrink(radius)).map(Self)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.union(py, other)
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.intersection(py, other)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.difference(py, other)
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.xor(py, other)
    }

    fn __invert__(&self, py: Python) -> PyResult<Self> {
        self.complement(py)
    }

    fn __repr__(&self) -> String {
        format!("<Region of {} nodes on {}>", self.0.node_count(), self.grid().__repr__())
    }
}

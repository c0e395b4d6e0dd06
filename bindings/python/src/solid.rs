use crate::grid::{Grid, placement};
use crate::input::{Numbers, whole};
use crate::output::{Object, answers, columns, released};
use crate::region::Region;
use crate::scene::{Operand, Scene};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use zoctree_flat as flat;

/// A region with the shape it came from, for exact containment at nearly the speed of the region.
#[pyclass(module = "zoctree", frozen)]
pub struct Solid {
    pub solid: flat::Solid,
    /// What a pickle builds it from again.
    scene: Py<Scene>,
    max_nodes: Option<i64>,
}

#[pymethods]
impl Solid {
    /// The solid of `shape`. The arguments are those of `Region.build`.
    #[staticmethod]
    #[pyo3(signature = (shape, grid=None, depth=None, max_nodes=None))]
    fn build(
        py: Python,
        shape: Operand,
        grid: Option<&Grid>,
        depth: Option<i64>,
        max_nodes: Option<i64>,
    ) -> PyResult<Self> {
        let placement = placement(grid, depth)?;
        let limit = max_nodes.map(|limit| whole("max_nodes", limit)).transpose()?;
        let solid = released(py, || flat::Solid::build(&shape.shape, &placement, limit))?;
        Ok(Self { solid, scene: shape.wrapped(py)?.unbind(), max_nodes })
    }

    /// The cells. Changing them does not change the solid.
    #[getter]
    fn region(&self) -> Region {
        Region(self.solid.region())
    }

    /// Whether each point is in the shape, or on its surface, and in the grid.
    fn contains<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        answers(py, points.shape, released(py, || self.solid.contains_batch(points.table))?)
    }

    /// The region of the finest cells whose center is in the shape, as lattice codes want.
    fn sample_centers(&self, py: Python) -> PyResult<Region> {
        released(py, || self.solid.sample_centers()).map(Region)
    }

    /// The `(bounds, fractions)` of the finest partial cells, certainly within `tolerance`.
    #[pyo3(signature = (tolerance=0.01))]
    fn cut_cells<'py>(&self, py: Python<'py>, tolerance: f64) -> Object<'py> {
        columns(py, "CutCells", released(py, || self.solid.cut_cells(tolerance))?)
    }

    /// The picture that a notebook shows.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.region()._repr_png_(py)
    }

    fn __repr__(&self) -> String {
        format!("<Solid on {}>", Grid(self.solid.region().grid()).__repr__())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let arguments = (&self.scene, Grid(self.solid.region().grid()), py.None(), self.max_nodes);
        (py.get_type::<Self>().getattr("build")?, arguments).into_bound_py_any(py)
    }
}

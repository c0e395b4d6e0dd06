use crate::input::{Numbers, whole};
use crate::output::{Object, checked, released};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use zoctree_flat::{self as flat, Placement};

/// A cube, or a square, with its lowest corner at `origin`, that is halved `depth` times.
#[pyclass(module = "zoctree", frozen, eq)]
#[derive(PartialEq)]
pub struct Grid(pub flat::Grid);

#[pymethods]
impl Grid {
    #[new]
    fn new(origin: Vec<f64>, side: f64, depth: i64) -> PyResult<Self> {
        checked(flat::Grid::new(&origin, side, whole("the depth", depth)?)).map(Self)
    }

    /// The smallest cube over `points`, such as a shape's `bounds`, from their lowest corner.
    #[staticmethod]
    fn around(py: Python, points: Numbers, depth: i64) -> PyResult<Self> {
        let (points, depth) = (points.items()?.list("points", 3)?, whole("the depth", depth)?);
        released(py, || flat::Grid::around(points, depth)).map(Self)
    }

    /// The shallowest grid over `points` whose cells have this size.
    #[staticmethod]
    fn with_cell_size(py: Python, points: Numbers, size: f64) -> PyResult<Self> {
        let points = points.items()?.list("points", 3)?;
        released(py, || flat::Grid::with_cell_size(points, size)).map(Self)
    }

    /// The lowest corner.
    #[getter]
    fn origin<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.origin())
    }

    /// The length of the cube's edge.
    #[getter]
    fn side(&self) -> f64 {
        self.0.side()
    }

    /// The level of the finest cells.
    #[getter]
    fn depth(&self) -> u32 {
        self.0.depth()
    }

    /// The length of a finest cell's edge.
    #[getter]
    fn cell_size(&self) -> f64 {
        self.0.cell_size()
    }

    pub fn __repr__(&self) -> String {
        format!("Grid({:?}, {:?}, {})", self.0.origin(), self.side(), self.depth())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        (py.get_type::<Self>(), (self.0.origin(), self.side(), self.depth())).into_bound_py_any(py)
    }
}

/// The arguments `grid` and `depth`, of which at most one is given.
pub fn placement(grid: Option<&Grid>, depth: Option<i64>) -> PyResult<Placement> {
    match (grid, depth) {
        (None, None) => Ok(Placement::Default),
        (None, Some(depth)) => Ok(Placement::Depth(whole("the depth", depth)?)),
        (Some(grid), None) => Ok(Placement::Grid(grid.0.clone())),
        (Some(_), Some(_)) => Err(PyValueError::new_err("give a grid or a depth, not both")),
    }
}

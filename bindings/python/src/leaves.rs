use crate::grid::Grid;
use crate::input::{Numbers, array_of, connectivity_of, contiguous, elements, whole};
use crate::output::{Object, answers, array, checked, columns, index_rows, released};
use crate::region::Region;
use crate::shapes::AnyShape;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::path::PathBuf;
use zoctree_flat as flat;

/// Cells of mixed sizes that tile a grid, numbered in Morton order for your own arrays.
///
/// The grid's depth is the finest level that a leaf may have. Each change returns a `LeafMap`, and
/// one that fails leaves the mesh as it was.
#[pyclass(module = "zoctree")]
pub struct LeafMesh(flat::LeafMesh);

#[pymethods]
impl LeafMesh {
    /// All cells of one level. `periodic` says for each axis whether its ends are joined.
    #[staticmethod]
    #[pyo3(signature = (grid, level, periodic=None))]
    fn uniform(py: Python, grid: &Grid, level: i64, periodic: Option<Vec<bool>>) -> PyResult<Self> {
        let level = whole("the level", level)?;
        released(py, || flat::LeafMesh::uniform(&grid.0, level, periodic.as_deref())).map(Self)
    }

    /// The leaves of a region, empty ones too, on its grid.
    #[staticmethod]
    #[pyo3(signature = (region, periodic=None))]
    fn from_region(py: Python, region: &Region, periodic: Option<Vec<bool>>) -> PyResult<Self> {
        released(py, || flat::LeafMesh::from_region(&region.0, periodic.as_deref())).map(Self)
    }

    /// The cube that the leaves tile.
    #[getter]
    fn grid(&self) -> Grid {
        Grid(self.0.grid())
    }

    /// Which axes are periodic.
    #[getter]
    fn periodic<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.periodic())
    }

    /// The level of each leaf, as `uint8`.
    fn levels<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, py.detach(|| self.0.levels()))
    }

    /// The box of each leaf, as an `(n, 2, D)` array.
    fn bounds<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, py.detach(|| self.0.bounds()))
    }

    /// The middle of each leaf.
    fn centers<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, py.detach(|| self.0.centers()))
    }

    /// The volume of each leaf, or its area in 2D.
    fn volumes<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, py.detach(|| self.0.volumes()))
    }

    /// Divides, once, each leaf for which `mask` is true.
    fn refine(&mut self, mask: &Bound<PyAny>) -> PyResult<LeafMap> {
        self.adapt(array_of(mask, b"b", "booleans")?.as_any())
    }

    /// Merges, once, each full set of sibling leaves for all of which `mask` is true.
    fn coarsen(&mut self, mask: &Bound<PyAny>) -> PyResult<LeafMap> {
        self.adapt(&contiguous::<i8>(&array_of(mask, b"b", "booleans")?)?.neg()?)
    }

    /// Refines where a leaf's mark is positive, and coarsens where it is negative.
    fn adapt(&mut self, marks: &Bound<PyAny>) -> PyResult<LeafMap> {
        let wide = contiguous::<i64>(&array_of(marks, b"biu", "integer marks")?)?;
        let signs = Vec::from_iter(elements(&wide)?.iter().map(|mark| mark.signum() as i8));
        released(marks.py(), || self.0.adapt(&signs)).map(LeafMap)
    }

    /// Divides as few leaves as it takes for those that touch to be within one level.
    ///
    /// `connectivity` says what touching is: to share `"faces"`, `"edges"` or `"corners"`.
    #[pyo3(signature = (connectivity="faces"))]
    fn balance(&mut self, py: Python, connectivity: &str) -> PyResult<LeafMap> {
        let connectivity = connectivity_of(connectivity)?;
        released(py, || self.0.balance(connectivity)).map(LeafMap)
    }

    /// Each face once. Where a large leaf meets small ones, each small one has its own.
    fn faces<'py>(&self, py: Python<'py>) -> Object<'py> {
        columns(py, "Faces", released(py, || self.0.faces())?)
    }

    /// A `NeighborList` of the leaves that touch each leaf, by `connectivity` as for `balance`.
    #[pyo3(signature = (connectivity="faces"))]
    fn neighbor_list<'py>(&self, py: Python<'py>, connectivity: &str) -> Object<'py> {
        let connectivity = connectivity_of(connectivity)?;
        index_rows(py, released(py, || self.0.neighbor_list(connectivity))?, self.0.count())
    }

    /// The leaf at each point, or `NONE` outside the grid.
    fn locate<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        answers(py, points.shape, released(py, || self.0.locate(points.table))?)
    }

    /// The share of each leaf that lies in `shape`, certainly within `tolerance` of the true one.
    #[pyo3(signature = (shape, tolerance=0.01))]
    fn solid_fractions<'py>(
        &self,
        py: Python<'py>,
        shape: AnyShape,
        tolerance: f64,
    ) -> Object<'py> {
        array(py, released(py, || self.0.solid_fractions(&shape.0, tolerance))?)
    }

    /// Writes the mesh for ParaView, with each keyword's array of a value for each leaf.
    #[pyo3(signature = (path, /, **values))]
    fn write_vtu(&self, py: Python, path: PathBuf, values: Option<&Bound<PyDict>>) -> PyResult<()> {
        let values: Vec<(String, Numbers)> =
            values.map_or(Ok(Vec::new()), |values| values.items().extract())?;
        let tables = values.iter().map(|(name, numbers)| Ok((name.as_str(), numbers.column()?)));
        let tables = tables.collect::<PyResult<Vec<_>>>()?;
        released(py, || self.0.write_vtu(&path, &tables))
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __repr__(&self) -> String {
        format!("<LeafMesh of {} leaves on {}>", self.0.count(), self.grid().__repr__())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let regrow = py.import("zoctree._pickling")?.getattr("regrow_mesh")?;
        (regrow, (self.grid(), self.0.periodic(), self.levels(py)?)).into_bound_py_any(py)
    }
}

/// How the leaves of a `LeafMesh` before a change overlap those after it.
#[pyclass(module = "zoctree", frozen)]
pub struct LeafMap(flat::LeafMap);

#[pymethods]
impl LeafMap {
    /// Whether any leaf was divided or merged.
    #[getter]
    fn changed(&self) -> bool {
        self.0.changed()
    }

    /// The map from before this change to after a later one, so that values move only once.
    fn then(&self, later: &Self) -> PyResult<Self> {
        checked(self.0.then(&later.0)).map(Self)
    }

    /// Carries one value for each old leaf to the new ones.
    ///
    /// Children copy it and a parent takes the mean, so the integral of a density is kept.
    fn transfer<'py>(&self, py: Python<'py>, values: Numbers) -> Object<'py> {
        if values.shape().len() != 1 {
            return Err(PyValueError::new_err(
                "the values need one axis; for more, use `overlaps`",
            ));
        }
        let values = values.column()?;
        array(py, released(py, || self.0.transfer(values))?)
    }

    /// The `(old, new, shares)` of all leaves that overlap.
    fn overlaps<'py>(&self, py: Python<'py>) -> Object<'py> {
        columns(py, "LeafOverlaps", py.detach(|| self.0.overlaps()))
    }
}

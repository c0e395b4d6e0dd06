use super::Region;
use crate::input::{Numbers, connectivity_of, state_of, whole};
use crate::output::{Object, answers, array, released};
use pyo3::prelude::*;
use zoctree_flat as flat;

#[pymethods]
impl Region {
    /// The connected sets of the cells in `state`: full for the solid, or empty for the void.
    ///
    /// `connectivity` is `"faces"`, `"edges"` or `"corners"`. Partial cells belong to neither the
    /// solid nor the void, so what is joined here is certainly joined.
    #[pyo3(signature = (state, connectivity="faces"))]
    fn components(&self, py: Python, state: i64, connectivity: &str) -> PyResult<Components> {
        let (state, connectivity) = (state_of(state)?, connectivity_of(connectivity)?);
        released(py, || self.0.components(state, connectivity)).map(Components)
    }
}

/// The connected parts of a region, largest first. A part's place in that order is its label.
#[pyclass(module = "zoctree", frozen)]
pub struct Components(flat::Components);

#[pymethods]
impl Components {
    /// The volume of each, or its area in 2D.
    fn volumes<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.0.volumes())
    }

    /// The smallest box that holds each, as an `(n, 2, D)` array.
    fn bounds<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.0.bounds())
    }

    /// For each part and axis, whether it touches both of the grid's walls, and so percolates.
    fn spans<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.0.spans())
    }

    /// The label of the part at each point, or `NONE`.
    fn label<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        answers(py, points.shape, released(py, || self.0.label(points.table))?)
    }

    /// The region whose full cells are those of the parts with these labels.
    fn region(&self, py: Python, labels: Vec<i64>) -> PyResult<Region> {
        let labels = labels.into_iter().map(|label| whole("a label", label));
        let labels = labels.collect::<PyResult<Vec<_>>>()?;
        released(py, || self.0.region(&labels)).map(Region)
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }
}

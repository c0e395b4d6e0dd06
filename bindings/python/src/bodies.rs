use crate::input::{Numbers, optional, rays};
use crate::output::{Object, array, float_type, index_rows, record, released};
use numpy::PyArrayDescr;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use zoctree_flat::{self as flat, Bodies, PairOptions};

/// Boxes or spheres in 2D or 3D, for overlapping pairs and for point, box, sphere and ray queries.
///
/// Bodies are closed, so touching counts. A tree of `float32` bodies works in `float32`, and any
/// other in `float64`.
#[pyclass(module = "zoctree")]
pub struct BoxTree(flat::BoxTree);

#[pymethods]
impl BoxTree {
    /// The tree of boxes, each a lowest and a highest corner: shape `(n, 2, D)` or `(n, 2 * D)`.
    #[staticmethod]
    fn from_boxes(py: Python, boxes: Numbers) -> PyResult<Self> {
        let boxes = boxes.boxes()?.list("boxes", 6)?;
        released(py, || flat::BoxTree::new(Bodies::Boxes, boxes)).map(Self)
    }

    /// The tree of spheres, each a center and then a radius: shape `(n, D + 1)`.
    #[staticmethod]
    fn from_spheres(py: Python, spheres: Numbers) -> PyResult<Self> {
        let spheres = spheres.items()?.list("spheres", 4)?;
        released(py, || flat::BoxTree::new(Bodies::Spheres, spheres)).map(Self)
    }

    /// Replaces the bodies, whose number and kind may change.
    ///
    /// It reuses the tree's storage. After an error the tree is as it was.
    fn update(&mut self, py: Python, bodies: Numbers) -> PyResult<()> {
        let bodies = bodies.bodies()?.list("bodies", 0)?;
        released(py, || self.0.update(bodies))
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The type that the tree works in.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> Bound<'py, PyArrayDescr> {
        float_type(py, self.0.is_single())
    }

    /// The indices in the tree's order, in which neighbors are close.
    fn order<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.0.order())
    }

    /// The pairs of bodies that touch, as an `(m, 2)` array with `i <= j`.
    ///
    /// With `other`, the pairs are of a body here and one there. `margin` also pairs bodies with a
    /// gap of up to that. In a `periodic` box, given as for a `PointTree`, a pair appears once for
    /// each image that touches.
    #[pyo3(signature = (other=None, *, margin=0.0, periodic=None))]
    fn overlapping_pairs<'py>(
        &self,
        py: Python<'py>,
        other: Option<PyRef<Self>>,
        margin: f64,
        periodic: Option<Numbers>,
    ) -> Object<'py> {
        let options = pair_options(&other, margin, &periodic)?;
        array(py, released(py, || self.0.overlapping_pairs(options))?)
    }

    /// The number of `overlapping_pairs`. Nothing is stored.
    #[pyo3(signature = (other=None, *, margin=0.0, periodic=None))]
    fn count_pairs(
        &self,
        py: Python,
        other: Option<PyRef<Self>>,
        margin: f64,
        periodic: Option<Numbers>,
    ) -> PyResult<u64> {
        let options = pair_options(&other, margin, &periodic)?;
        released(py, || self.0.count_pairs(options))
    }

    /// A `NeighborList` of the bodies that meet each query.
    ///
    /// Points have shape `(n, D)`, spheres `(n, D + 1)`, and boxes `(n, 2, D)` or `(n, 2 * D)`.
    fn meeting<'py>(&self, py: Python<'py>, queries: Numbers) -> Object<'py> {
        let queries = queries.bodies()?.table;
        index_rows(py, released(py, || self.0.meeting(queries))?, self.0.count())
    }

    /// The `(distances, indices)` of the body nearest to each point. In a body, the distance is 0.
    fn nearest<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        record(py, "Nearest", points.shape, released(py, || self.0.nearest(points.table))?)
    }

    /// The `(t, indices)` of the first body on each ray. One origin or direction may serve all.
    #[pyo3(signature = (origins, directions, max_t=f64::INFINITY))]
    fn first_hit<'py>(
        &self,
        py: Python<'py>,
        origins: Numbers,
        directions: Numbers,
        max_t: f64,
    ) -> Object<'py> {
        let (rays, shape) = rays(&origins, &directions, max_t)?;
        record(py, "BodyHits", shape, released(py, || self.0.first_hit(rays))?)
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __repr__(&self, py: Python) -> String {
        let (count, dimensions) = (self.0.count(), self.dimensions());
        format!("<BoxTree of {count} bodies in {dimensions}D, {}>", self.dtype(py))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (kind, bodies) = py.detach(|| self.0.bodies());
        let maker = if kind == Bodies::Boxes { "from_boxes" } else { "from_spheres" };
        (py.get_type::<Self>().getattr(maker)?, (array(py, bodies)?,)).into_bound_py_any(py)
    }
}

fn pair_options<'a>(
    other: &'a Option<PyRef<BoxTree>>,
    margin: f64,
    periodic: &'a Option<Numbers>,
) -> PyResult<PairOptions<'a>> {
    let other = other.as_ref().map(|other| &other.0);
    Ok(PairOptions { other, margin, periodic: optional(periodic)? })
}

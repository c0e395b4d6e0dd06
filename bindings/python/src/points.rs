use crate::input::{Numbers, optional, whole};
use crate::output::{
    Object, answers, array, class, columns, float_type, index_rows, neighbor_list, record, released,
};
use crate::shapes::AnyShape;
use numpy::PyArrayDescr;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use zoctree_flat::{self as flat, ListOptions};

/// Points in 2D or 3D, for exact nearest-neighbor, radius and box queries and for neighbor lists.
///
/// `points` has shape `(n, 2)` or `(n, 3)`. A tree of `float32` points works and answers in
/// `float32`, and any other in `float64`.
///
/// `periodic` holds the side lengths of a periodic box, with `inf` for an open axis, or its
/// vectors as rows, with zeros for an open one. Points need not be wrapped into it. The nearest
/// are then counted once, at their nearest image; other queries report each image that matches.
#[pyclass(module = "zoctree")]
pub struct PointTree(flat::PointTree);

#[pymethods]
impl PointTree {
    #[new]
    #[pyo3(signature = (points, periodic=None))]
    fn new(py: Python, points: Numbers, periodic: Option<Numbers>) -> PyResult<Self> {
        let (points, periodic) = (points.items()?.list("points", 3)?, optional(&periodic)?);
        released(py, || flat::PointTree::new(points, periodic)).map(Self)
    }

    /// Replaces the points, whose number may change, and the periodic box if one is given.
    ///
    /// It reuses the tree's storage. After an error the tree is as it was.
    #[pyo3(signature = (points, periodic=None))]
    fn update(&mut self, py: Python, points: Numbers, periodic: Option<Numbers>) -> PyResult<()> {
        let (points, periodic) = (points.items()?.list("points", 0)?, optional(&periodic)?);
        released(py, || self.0.update(points, periodic))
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

    /// The vectors of the periodic box as rows, with zeros for an open axis; or `None`.
    #[getter]
    fn periodic<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.periodic_box().map(|vectors| array(py, vectors)).transpose()
    }

    /// A copy of the points.
    fn points<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, py.detach(|| self.0.points()))
    }

    /// The indices in Morton order. In `points[tree.order()]`, neighbors are close in memory.
    fn order<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.0.order())
    }

    /// The `(distances, indices)` of the point nearest to each query.
    ///
    /// With none within `max_radius`, they are `inf` and `NONE`.
    #[pyo3(signature = (queries, max_radius=f64::INFINITY))]
    fn nearest<'py>(&self, py: Python<'py>, queries: Numbers, max_radius: f64) -> Object<'py> {
        let queries = queries.items()?;
        let found = released(py, || self.0.nearest_batch(queries.table, max_radius))?;
        record(py, "Nearest", queries.shape, found)
    }

    /// The `(distances, indices)` of the `k` points nearest to each query, nearest first.
    ///
    /// `k` is cut to the number of points. A row that `max_radius` cuts short is filled with `inf`
    /// and `NONE`.
    #[pyo3(signature = (queries, k, max_radius=f64::INFINITY))]
    fn k_nearest<'py>(
        &self,
        py: Python<'py>,
        queries: Numbers,
        k: i64,
        max_radius: f64,
    ) -> Object<'py> {
        let (queries, k) = (queries.items()?, whole("k", k)?);
        let found = released(py, || self.0.k_nearest_batch(Some(queries.table), k, max_radius))?;
        record(py, "Nearest", queries.shape, found)
    }

    /// As `k_nearest`, for each stored point among the others.
    #[pyo3(signature = (k, max_radius=f64::INFINITY))]
    fn k_nearest_others<'py>(&self, py: Python<'py>, k: i64, max_radius: f64) -> Object<'py> {
        let k = whole("k", k)?;
        columns(py, "Nearest", released(py, || self.0.k_nearest_batch(None, k, max_radius))?)
    }

    /// A `NeighborList` of the points within `cutoff` of each query.
    ///
    /// `cutoff` is inclusive: a number, a radius for each query, or a `Max` or `Sum` of radii.
    #[pyo3(signature = (
        queries, cutoff, *, distances=false, vectors=false, shifts=false, max_bytes=None
    ))]
    fn within<'py>(
        &self,
        py: Python<'py>,
        queries: Numbers,
        cutoff: Cutoff,
        distances: bool,
        vectors: bool,
        shifts: bool,
        max_bytes: Option<i64>,
    ) -> Object<'py> {
        let (queries, cutoff) = (queries.items()?.table, cutoff.tables()?);
        let options = ListOptions { distances, vectors, shifts, ..limited(max_bytes)? };
        let list = released(py, || self.0.neighbor_list(Some(queries), cutoff, options))?;
        neighbor_list(py, list, self.0.count())
    }

    /// The number of points within `cutoff` of each query. Nothing is stored.
    fn count_within<'py>(&self, py: Python<'py>, queries: Numbers, cutoff: Cutoff) -> Object<'py> {
        let (queries, cutoff) = (queries.items()?, cutoff.tables()?);
        answers(py, queries.shape, released(py, || self.0.count_within(queries.table, cutoff))?)
    }

    /// A `NeighborList` of the other points within `cutoff` of each point.
    ///
    /// With `half`, each pair is in the row of just one of its points. The other flags keep more
    /// columns. A list past `max_bytes`, by default 8 GiB, is refused.
    #[pyo3(signature = (
        cutoff, *, half=false, distances=false, vectors=false, shifts=false, max_bytes=None
    ))]
    fn neighbor_list<'py>(
        &self,
        py: Python<'py>,
        cutoff: Cutoff,
        half: bool,
        distances: bool,
        vectors: bool,
        shifts: bool,
        max_bytes: Option<i64>,
    ) -> Object<'py> {
        let cutoff = cutoff.tables()?;
        let options = ListOptions { half, distances, vectors, shifts, ..limited(max_bytes)? };
        let list = released(py, || self.0.neighbor_list(None, cutoff, options))?;
        neighbor_list(py, list, self.0.count())
    }

    /// Each pair of points within `cutoff`, once, as an `(m, 2)` array with `i <= j`.
    fn pairs_within<'py>(&self, py: Python<'py>, cutoff: Cutoff) -> Object<'py> {
        let cutoff = cutoff.tables()?;
        array(py, released(py, || self.0.pairs_within(cutoff))?)
    }

    /// The number of pairs within `cutoff`. Nothing is stored.
    fn count_pairs(&self, py: Python, cutoff: Cutoff) -> PyResult<u64> {
        let cutoff = cutoff.tables()?;
        released(py, || self.0.count_pairs(cutoff))
    }

    /// A `NeighborList` of the points in each closed box, which is a pair of corners.
    fn in_box<'py>(&self, py: Python<'py>, boxes: Numbers) -> Object<'py> {
        let boxes = boxes.boxes()?.table;
        index_rows(py, released(py, || self.0.in_box(boxes))?, self.0.count())
    }

    /// The number of points in each closed box.
    fn count_in_box<'py>(&self, py: Python<'py>, boxes: Numbers) -> Object<'py> {
        let boxes = boxes.boxes()?;
        answers(py, boxes.shape, released(py, || self.0.count_in_box(boxes.table))?)
    }

    /// The indices of the points in a shape.
    fn in_shape<'py>(&self, py: Python<'py>, shape: AnyShape) -> Object<'py> {
        array(py, released(py, || self.0.in_shape(&shape.0))?)
    }

    /// Friends-of-friends: the `(labels, sizes)` of the sets that steps of up to `distance` join.
    fn clusters<'py>(&self, py: Python<'py>, distance: f64) -> Object<'py> {
        columns(py, "Clusters", released(py, || self.0.clusters(distance))?)
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __repr__(&self, py: Python) -> String {
        let kind = if self.0.periodic_box().is_some() { "periodic " } else { "" };
        let (count, dimensions) = (self.0.count(), self.dimensions());
        format!("<{kind}PointTree of {count} points in {dimensions}D, {}>", self.dtype(py))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        (py.get_type::<Self>(), (self.points(py)?, self.periodic(py)?)).into_bound_py_any(py)
    }
}

fn limited(max_bytes: Option<i64>) -> PyResult<ListOptions> {
    let Some(max_bytes) = max_bytes else { return Ok(ListOptions::FULL) };
    Ok(ListOptions { max_bytes: whole("max_bytes", max_bytes)?, ..ListOptions::FULL })
}

enum Cutoff<'py> {
    Plain(Numbers<'py>),
    Combined { is_sum: bool, rows: Numbers<'py>, points: Option<Numbers<'py>> },
}

impl<'py> FromPyObject<'_, 'py> for Cutoff<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let is_sum = value.is_instance(&class(value.py(), "Sum")?)?;
        if !is_sum && !value.is_instance(&class(value.py(), "Max")?)? {
            return Ok(Self::Plain(value.extract()?));
        }
        let (rows, points) = value.extract()?;
        Ok(Self::Combined { is_sum, rows, points })
    }
}

impl Cutoff<'_> {
    fn tables(&self) -> PyResult<flat::Cutoff<'_>> {
        Ok(match self {
            Self::Plain(radius) if radius.shape().is_empty() => {
                flat::Cutoff::Fixed(radius.to_vec()?[0])
            }
            Self::Plain(radii) => flat::Cutoff::PerQuery(radii.column()?),
            Self::Combined { is_sum, rows, points } => {
                let combine = if *is_sum { flat::Cutoff::Sum } else { flat::Cutoff::Max };
                combine(rows.column()?, points.as_ref().unwrap_or(rows).column()?)
            }
        })
    }
}

//! From the results of the shared crate to NumPy arrays, named tuples and exceptions.

use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray, PyArrayDescr, dtype};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use zoctree_flat::{self as flat, Array, Data, Error, NeighborList, Rows};

pub type Object<'py> = PyResult<Bound<'py, PyAny>>;

pub fn checked<R>(result: flat::Result<R>) -> PyResult<R> {
    result.map_err(|error| match error {
        Error::Invalid(message) | Error::TooLarge(message) => PyValueError::new_err(message),
        Error::System(error) => error.into(),
    })
}

/// Runs `work` while other Python threads go on.
pub fn released<R: Send>(py: Python, work: impl FnOnce() -> flat::Result<R> + Send) -> PyResult<R> {
    checked(py.detach(work))
}

/// Hands the array's storage to NumPy.
pub fn array(py: Python<'_>, Array { data, shape }: Array) -> Object<'_> {
    fn owned<'py, T: Element>(py: Python<'py>, values: Vec<T>, shape: &[usize]) -> Object<'py> {
        let values = ArrayD::from_shape_vec(shape, values).expect("the shape counts the values");
        let array = values.into_pyarray(py).into_any();
        if shape.is_empty() { array.get_item(()) } else { Ok(array) }
    }
    match data {
        Data::F32(values) => owned(py, values, &shape),
        Data::F64(values) => owned(py, values, &shape),
        Data::Bool(values) => owned(py, values, &shape),
        Data::U8(values) => owned(py, values, &shape),
        Data::I8(values) => owned(py, values, &shape),
        Data::U32(values) => owned(py, values, &shape),
        Data::I32(values) => owned(py, values, &shape),
        Data::I64(values) => owned(py, values, &shape),
    }
}

/// An answer for each query, laid out as the queries were.
pub fn answers<'py>(py: Python<'py>, queries: &[usize], mut answers: Array) -> Object<'py> {
    answers.shape.splice(..1, queries.iter().copied());
    array(py, answers)
}

/// A named tuple of [`answers`].
pub fn record<'py, const N: usize>(
    py: Python<'py>,
    name: &str,
    queries: &[usize],
    fields: [Array; N],
) -> Object<'py> {
    let fields = fields.into_iter().map(|field| answers(py, queries, field));
    construct(py, name, PyTuple::new(py, fields.collect::<PyResult<Vec<_>>>()?)?)
}

/// A named tuple of arrays in their own shapes.
pub fn columns<'py, const N: usize>(
    py: Python<'py>,
    name: &str,
    fields: [Array; N],
) -> Object<'py> {
    let fields = fields.into_iter().map(|field| array(py, field));
    construct(py, name, PyTuple::new(py, fields.collect::<PyResult<Vec<_>>>()?)?)
}

/// A `NeighborList` whose indices refer to `stored` items.
pub fn neighbor_list(py: Python<'_>, list: NeighborList, stored: usize) -> Object<'_> {
    let extra = |column: Option<Array>| column.map(|column| array(py, column)).transpose();
    let (offsets, indices) = (array(py, list.rows.offsets)?, array(py, list.rows.items)?);
    let (distances, vectors, shifts) =
        (extra(list.distances)?, extra(list.vectors)?, extra(list.shifts)?);
    construct(py, "NeighborList", (offsets, indices, stored, distances, vectors, shifts))
}

/// A `NeighborList` of indices alone.
pub fn index_rows(py: Python<'_>, rows: Rows, stored: usize) -> Object<'_> {
    neighbor_list(py, NeighborList { rows, distances: None, vectors: None, shifts: None }, stored)
}

pub fn float_type(py: Python<'_>, is_single: bool) -> Bound<'_, PyArrayDescr> {
    if is_single { dtype::<f32>(py) } else { dtype::<f64>(py) }
}

/// An instance of one of the package's classes that are written in Python.
pub fn construct<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> Object<'py> {
    class(py, name)?.call1(fields)
}

pub fn class<'py>(py: Python<'py>, name: &str) -> Object<'py> {
    static TYPES: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let types = TYPES.get_or_try_init(py, || py.import("zoctree._types").map(Bound::unbind))?;
    types.bind(py).getattr(name)
}

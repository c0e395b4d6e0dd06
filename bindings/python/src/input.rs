//! From anything that NumPy takes for an array to the tables of the shared crate.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray, dtype};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use zoctree_flat::{Connectivity, Rays, State, Table, Values};

/// Real numbers in C order. An array of `float32` or `float64` in that order is not copied.
pub enum Numbers<'py> {
    F32(PyReadonlyArrayDyn<'py, f32>),
    F64(PyReadonlyArrayDyn<'py, f64>),
}

/// Items, and the shape of the array that they make. For one item alone, that is empty.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    pub table: Table<'a>,
    pub shape: &'a [usize],
}

impl<'py> FromPyObject<'_, 'py> for Numbers<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = array_of(&value, b"biuf", "real numbers")?;
        match (array.dtype().kind(), array.dtype().itemsize()) {
            (b'f', 4) => contiguous(&array).map(Self::F32),
            _ => contiguous(&array).map(Self::F64),
        }
    }
}

impl Numbers<'_> {
    /// Points or spheres, along the last axis.
    pub fn items(&self) -> PyResult<Items<'_>> {
        match self.shape() {
            [] => Err(PyValueError::new_err("coordinates are needed, not a single number")),
            shape @ [0] => self.split(shape, 0),
            [shape @ .., columns] => self.split(shape, *columns),
        }
    }

    /// Boxes, as two corners along the last two axes, or end to end along the last.
    pub fn boxes(&self) -> PyResult<Items<'_>> {
        match self.shape() {
            [shape @ .., 2, dimensions @ (2 | 3)] => self.split(shape, 2 * dimensions),
            _ => self.items(),
        }
    }

    /// Items of any kind, of which only boxes have two axes each.
    pub fn bodies(&self) -> PyResult<Items<'_>> {
        if self.shape().len() == 3 { self.boxes() } else { self.items() }
    }

    /// All the numbers, one to a row.
    pub fn column(&self) -> PyResult<Table<'_>> {
        Ok(self.split(&[], 1)?.table)
    }

    pub fn to_vec(&self) -> PyResult<Vec<f64>> {
        Ok(match self.column()?.values {
            Values::F32(values) => values.iter().map(|&value| value.into()).collect(),
            Values::F64(values) => values.to_vec(),
        })
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Self::F32(array) => array.shape(),
            Self::F64(array) => array.shape(),
        }
    }

    fn split<'a>(&'a self, shape: &'a [usize], columns: usize) -> PyResult<Items<'a>> {
        let values = match self {
            Self::F32(array) => Values::F32(elements(array)?),
            Self::F64(array) => Values::F64(elements(array)?),
        };
        Ok(Items { table: Table { values, columns }, shape })
    }
}

impl<'a> Items<'a> {
    /// The items of a list, which indices will refer to. `[]` has rows of `blank_columns`.
    pub fn list(self, name: &str, blank_columns: usize) -> PyResult<Table<'a>> {
        match (self.shape, self.table.columns) {
            ([0], 0) => Ok(Table { columns: blank_columns, ..self.table }),
            ([_], _) => Ok(self.table),
            _ => {
                Err(PyValueError::new_err(format!("the {name} need an array with a row for each")))
            }
        }
    }

    /// The shape of a result for these items and `others`, either of which may be one for all.
    pub fn shape_with(self, others: Self) -> &'a [usize] {
        let extent = |items: Self| (items.table.len() != 1, items.shape.len());
        if extent(self) >= extent(others) { self.shape } else { others.shape }
    }
}

/// Rays, and the shape of a result for them.
pub fn rays<'a>(
    origins: &'a Numbers,
    directions: &'a Numbers,
    max_t: f64,
) -> PyResult<(Rays<'a>, &'a [usize])> {
    let (origins, directions) = (origins.items()?, directions.items()?);
    let rays = Rays { origins: origins.table, directions: directions.table, max_t };
    Ok((rays, origins.shape_with(directions)))
}

/// The table of an argument that may be `None`.
pub fn optional<'a>(numbers: &'a Option<Numbers>) -> PyResult<Option<Table<'a>>> {
    numbers.as_ref().map(|numbers| Ok(numbers.items()?.table)).transpose()
}

/// A count, a depth or an index.
pub fn whole<N: TryFrom<i64>>(name: &str, value: i64) -> PyResult<N> {
    let fault = if value < 0 { "must not be negative" } else { "is too large" };
    N::try_from(value).map_err(|_| PyValueError::new_err(format!("{name} {fault}: {value}")))
}

pub fn state_of(code: i64) -> PyResult<State> {
    let state =
        [State::Empty, State::Partial, State::Full].into_iter().find(|&it| it as i64 == code);
    state.ok_or_else(|| PyValueError::new_err(format!("a State is 0, 1 or 2, not {code}")))
}

pub fn connectivity_of(name: &str) -> PyResult<Connectivity> {
    match name {
        "faces" => Ok(Connectivity::Faces),
        "edges" => Ok(Connectivity::Edges),
        "corners" => Ok(Connectivity::Corners),
        _ => Err(PyValueError::new_err(format!(
            "the connectivity is 'faces', 'edges' or 'corners', not '{name}'"
        ))),
    }
}

/// `value` as an array whose type is of one of NumPy's `kinds`, or which is empty.
pub fn array_of<'py>(
    value: &Bound<'py, PyAny>,
    kinds: &[u8],
    wanted: &str,
) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = match value.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => AS_ARRAY.import(value.py(), "numpy", "asarray")?.call1((value,))?.cast_into()?,
    };
    if kinds.contains(&array.dtype().kind()) || array.is_empty() {
        return Ok(array);
    }
    Err(PyTypeError::new_err(format!("{wanted} are needed, not an array of {}", array.dtype())))
}

/// `array` as aligned values of `T` in C order, converted only if it must be.
pub fn contiguous<'py, T: Element>(
    array: &Bound<'py, PyUntypedArray>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    // `as_slice` alone would also take Fortran order.
    let typed = match array.cast::<PyArrayDyn<T>>() {
        Ok(typed) if array.is_c_contiguous() && array.is_aligned() => typed.clone(),
        _ => array.call_method1("astype", (dtype::<T>(array.py()), "C"))?.cast_into()?,
    };
    Ok(typed.try_readonly()?)
}

/// The values of a [`contiguous`] array.
pub fn elements<'a, T: Element>(array: &'a PyReadonlyArrayDyn<T>) -> PyResult<&'a [T]> {
    // NumPy calls an empty array aligned wherever it points.
    Ok(if array.is_empty() { &[] } else { array.as_slice()? })
}

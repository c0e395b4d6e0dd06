use crate::input::whole;
use crate::output::{Object, array, released};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use std::path::{Path, PathBuf};
use zoctree_flat::{self as flat, Noted, ReadOptions};

/// The points in a LAS, LAZ, PLY, `.npy` or text file, or a mesh's vertices, as `float64`.
///
/// `columns` are those that hold the coordinates, counted from 0. `decimal_comma` says that
/// `1,234` in text is a number between 1 and 2.
#[pyfunction]
#[pyo3(signature = (path, *, columns=None, decimal_comma=false))]
pub fn read_points(
    py: Python<'_>,
    path: PathBuf,
    columns: Option<Vec<i64>>,
    decimal_comma: bool,
) -> Object<'_> {
    let mut options = ReadOptions::default();
    options.decimal_comma = decimal_comma;
    for column in columns.unwrap_or_default() {
        options.columns.push(whole::<usize>("a column", column)? + 1);
    }
    array(py, warn(py, &path, released(py, || flat::read_points(&path, &options))?)?)
}

/// Gives each note on a file as a warning.
pub fn warn<V>(py: Python, path: &Path, (value, notes): Noted<V>) -> PyResult<V> {
    for note in notes {
        let message = format!("{}: {note}", path.display());
        py.import("warnings")?.call_method1("warn", (message, py.get_type::<PyUserWarning>()))?;
    }
    Ok(value)
}

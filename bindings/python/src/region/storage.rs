//! Regions to and from files, text, dense arrays, triangles and pictures.

use super::Region;
use crate::files::warn;
use crate::grid::{Grid, placement};
use crate::input::{array_of, contiguous, elements, state_of};
use crate::output::{Object, array, columns, released};
use numpy::prelude::*;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;
use zoctree_flat::{self as flat, Cells, Cut, Picture, ReadOptions, Slice};

#[pymethods]
impl Region {
    /// The region of an array indexed `[x, y, z]`, which starts at the origin of `grid`.
    ///
    /// It holds `bool`, or with `states` the values of `State`. In Fortran order it is not copied.
    #[staticmethod]
    #[pyo3(signature = (cells, grid, *, states=false))]
    fn from_dense(py: Python, cells: &Bound<PyAny>, grid: &Grid, states: bool) -> PyResult<Self> {
        let cells = match states {
            true => array_of(cells, b"iu", "integer states")?,
            false => array_of(cells, b"b", "booleans, or `states=True`,")?,
        };
        let bytes = match cells.dtype().itemsize() {
            1 => cells.call_method1("view", ("uint8",))?,
            // Whatever is not a state must stay so in a byte.
            _ => cells.call_method1("clip", (-1, 3))?,
        };
        let bytes = contiguous::<u8>(bytes.getattr("T")?.cast()?)?;
        let (bytes, size) = (elements(&bytes)?, cells.shape());
        let cells = if states { Cells::States(bytes) } else { Cells::Mask(bytes) };
        released(py, || flat::Region::from_dense(cells, size, &grid.0)).map(Self)
    }

    /// The region that depth-first text, such as `(BWWWWWWB`, spells on `grid`.
    #[staticmethod]
    fn from_df(py: Python, text: &str, grid: &Grid) -> PyResult<Self> {
        released(py, || flat::Region::from_df(text, &grid.0)).map(Self)
    }

    /// The cells of a scene, a mesh, a cloud or a stored tree. The extension picks the format.
    ///
    /// `grid` and `depth` are as for `build`, but a stored tree has its own by default. With
    /// `surface`, a mesh stands for its surface alone. `unknown_as_partial` keeps the unknown space
    /// of an OctoMap. What the reader skipped or assumed comes as warnings.
    #[staticmethod]
    #[pyo3(signature = (path, grid=None, depth=None, *, surface=false, unknown_as_partial=false))]
    fn read(
        py: Python,
        path: PathBuf,
        grid: Option<&Grid>,
        depth: Option<i64>,
        surface: bool,
        unknown_as_partial: bool,
    ) -> PyResult<Self> {
        let (placement, mut options) = (placement(grid, depth)?, ReadOptions::default());
        (options.surface_only, options.unknown_as_partial) = (surface, unknown_as_partial);
        warn(py, &path, released(py, || flat::Region::read(&path, &placement, &options))?).map(Self)
    }

    /// Writes a tree, a volume, a surface or a picture, by the extension. A failure loses no file.
    ///
    /// Partial cells take the state `partial` in `.df`, `.npy`, `.bt`, `.binvox` and surfaces.
    #[pyo3(signature = (path, partial=2))]
    fn write(&self, py: Python, path: PathBuf, partial: i64) -> PyResult<()> {
        let partial = state_of(partial)?;
        warn(py, &path, released(py, || self.0.write(&path, partial))?)
    }

    /// Depth-first text of `outer()` or, if `lossless`, with `G` for a partial leaf.
    #[pyo3(signature = (*, lossless=false))]
    fn to_df(&self, py: Python, lossless: bool) -> PyResult<String> {
        released(py, || self.0.to_df(lossless))
    }

    /// The `State` of every finest cell, as `uint8`, indexed `[x, y, z]`.
    fn to_dense<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, released(py, || self.0.to_dense())?)?.getattr("T")
    }

    /// The `(vertices, triangles)` of the closed surface of the full and partial cells, in 3D.
    fn surface<'py>(&self, py: Python<'py>) -> Object<'py> {
        columns(py, "Surface", released(py, || self.0.surface())?)
    }

    /// A PNG picture, with full cells blue and partial cells amber.
    ///
    /// `size` is in pixels, and `view` an azimuth and an elevation in degrees. `cut` takes away the
    /// corner that faces the viewer. `slice` draws one plane: an axis from 0 to 2, and a position.
    #[pyo3(signature = (*, size=None, view=None, cut=false, slice=None))]
    fn to_png<'py>(
        &self,
        py: Python<'py>,
        size: Option<[u32; 2]>,
        view: Option<[f64; 2]>,
        cut: bool,
        slice: Option<(usize, f64)>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let picture = picture(size, view, cut, slice);
        Ok(PyBytes::new(py, &released(py, || self.0.to_png(&picture))?))
    }

    /// An SVG picture of a quadtree, or of a `slice` of an octree, as for `to_png`.
    #[pyo3(signature = (*, size=None, slice=None))]
    fn to_svg(
        &self,
        py: Python,
        size: Option<[u32; 2]>,
        slice: Option<(usize, f64)>,
    ) -> PyResult<String> {
        let picture = picture(size, None, false, slice);
        Ok(String::from_utf8(released(py, || self.0.to_svg(&picture))?)?)
    }

    /// The picture that a notebook shows.
    pub fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.to_png(py, Some([640, 480]), None, false, None)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let bytes = PyBytes::new(py, &released(py, || self.0.to_zoct())?);
        let restore = py.get_type::<Self>().getattr("_from_zoct")?;
        (restore, (bytes, self.dimensions())).into_bound_py_any(py)
    }

    #[staticmethod]
    fn _from_zoct(py: Python, bytes: &[u8], dimensions: usize) -> PyResult<Self> {
        released(py, || flat::Region::from_zoct(bytes, dimensions)).map(Self)
    }
}

fn picture(
    size: Option<[u32; 2]>,
    view: Option<[f64; 2]>,
    cut: bool,
    slice: Option<(usize, f64)>,
) -> Picture {
    let default = Picture::default();
    Picture {
        size: size.unwrap_or(default.size),
        view: view.unwrap_or(default.view),
        cut: cut.then_some(Cut::Middle),
        slice: slice.map(|(axis, position)| Slice { axis, position: Some(position) }),
    }
}

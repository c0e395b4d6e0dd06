//! The native module of the `zoctree` Python package. Doc comments here are its docstrings, and
//! `zoctree/_native.pyi` gives the types.

#![deny(unsafe_code)]
#![allow(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]

mod bodies;
mod files;
mod grid;
mod input;
mod leaves;
mod mesh;
mod output;
#[cfg(target_os = "linux")]
mod pages;
mod points;
mod region;
mod scene;
mod shapes;
mod solid;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use crate::input::whole;
    use crate::output::released;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bodies::BoxTree,
        files::read_points,
        grid::Grid,
        leaves::{LeafMap, LeafMesh},
        mesh::Mesh,
        points::PointTree,
        region::{Components, Region},
        scene::Scene,
        shapes::{Aabb, Capsule, Cone, Cylinder, HalfSpace, Polygon, Shape, Sphere, Torus},
        solid::Solid,
    };

    #[pymodule_export]
    const NONE: u32 = zoctree_flat::NONE;

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Sets the number of threads for all later calls. No result depends on it.
    ///
    /// The default, 0, is `RAYON_NUM_THREADS` or else one for each core.
    #[pyfunction]
    fn set_threads(py: Python, count: i64) -> PyResult<()> {
        let count = whole("the number of threads", count)?;
        py.detach(|| zoctree_flat::set_threads(count));
        Ok(())
    }

    /// The number of threads that a large job runs on.
    #[pyfunction]
    fn threads(py: Python) -> PyResult<usize> {
        released(py, zoctree_flat::threads)
    }
}

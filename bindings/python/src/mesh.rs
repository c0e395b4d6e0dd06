use crate::files::warn;
use crate::input::{Numbers, array_of, contiguous, elements, rays};
use crate::output::{Object, answers, array, construct, record, released};
use crate::shapes::Shape;
use numpy::prelude::*;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use zoctree_flat::{self as flat, NONE};

/// The solid that triangles enclose, however untidy they are.
///
/// Cavities stay empty and overlapping parts unite. Reversed and repeated faces do no harm, and
/// holes do not leak. With `surface` the shape is the surface alone, as a sheet needs.
/// `Solid.build(mesh).contains(points)` tests containment.
#[pyclass(module = "zoctree", extends = Shape)]
pub struct Mesh {
    mesh: flat::Mesh,
    surface: bool,
}

#[pymethods]
impl Mesh {
    #[new]
    #[pyo3(signature = (vertices, triangles, surface=false))]
    fn new(
        py: Python,
        vertices: Numbers,
        triangles: &Bound<PyAny>,
        surface: bool,
    ) -> PyResult<PyClassInitializer<Self>> {
        let vertices = vertices.items()?.list("vertices", 3)?;
        let triangles = contiguous::<i64>(&array_of(triangles, b"iu", "integer indices")?)?;
        if !matches!(triangles.shape(), [_, 3] | [0]) {
            return Err(PyValueError::new_err("the triangles need an array of shape (n, 3)"));
        }
        let corners = elements(&triangles)?.as_chunks::<3>().0.iter();
        // No mesh has a vertex `NONE`, so the library names the triangle that is at fault.
        let triangles =
            Vec::from_iter(corners.map(|row| row.map(|v| v.try_into().unwrap_or(NONE))));
        let mesh = released(py, || flat::Mesh::new(vertices, &triangles, surface))?;
        Ok(Self { mesh, surface }.initializer(py))
    }

    /// The mesh in an STL, OBJ or PLY file.
    #[staticmethod]
    #[pyo3(signature = (path, *, surface=false))]
    fn read(py: Python<'_>, path: PathBuf, surface: bool) -> PyResult<Bound<'_, Self>> {
        let mesh = warn(py, &path, released(py, || flat::Mesh::read(&path, surface))?)?;
        Bound::new(py, Self { mesh, surface }.initializer(py))
    }

    /// A copy of the vertices as they were given.
    fn vertices<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.mesh.vertices())
    }

    /// A copy of the triangles as they were given, which is how queries number them.
    fn triangles<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.mesh.triangles())
    }

    /// What was found in the mesh, and done to it.
    fn report<'py>(&self, py: Python<'py>) -> Object<'py> {
        let report = self.mesh.report();
        let fields = (
            report.triangles,
            report.vertices,
            report.shells,
            report.cavities,
            report.boundary_edges,
            report.nonmanifold_edges,
            report.reversed_faces,
            report.dropped_faces,
            report.certified,
            report.volume,
        );
        construct(py, "MeshReport", fields)
    }

    /// The `(points, distances, triangles)` of the surface that are nearest to each point.
    fn nearest<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        record(py, "SurfacePoints", points.shape, released(py, || self.mesh.nearest(points.table))?)
    }

    /// The distance from each point to the surface, negative inside.
    fn signed_distance<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        answers(py, points.shape, released(py, || self.mesh.signed_distance(points.table))?)
    }

    /// The `(t, triangles, normals)` of each ray's first hit.
    ///
    /// One origin or direction may serve all.
    #[pyo3(signature = (origins, directions, max_t=f64::INFINITY))]
    fn first_hit<'py>(
        &self,
        py: Python<'py>,
        origins: Numbers,
        directions: Numbers,
        max_t: f64,
    ) -> Object<'py> {
        let (rays, shape) = rays(&origins, &directions, max_t)?;
        record(py, "MeshHits", shape, released(py, || self.mesh.first_hit(rays))?)
    }

    fn __repr__(&self) -> String {
        format!("<Mesh of {} triangles>", self.mesh.report().triangles)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let arguments = (self.vertices(py)?, self.triangles(py)?, self.surface);
        (py.get_type::<Self>(), arguments).into_bound_py_any(py)
    }
}

impl Mesh {
    fn initializer(self, py: Python) -> PyClassInitializer<Self> {
        Shape::base(py, self.mesh.shape()).add_subclass(self)
    }
}

//! Scenes. The library's scene cannot be stored, so each keeps the steps that made it, which
//! `zoctree._pickling` replays.

use crate::files::warn;
use crate::output::{Object, checked, released};
use crate::region::Region;
use crate::shapes::{AnyShape, Shape};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use std::path::PathBuf;
use zoctree_flat::{self as flat, Operator, Pose, ReadOptions};

/// Shapes that are added, subtracted and intersected in order, starting from the union of `shapes`.
///
/// A scene is a shape, so scenes nest. Coincident axis-aligned faces are resolved together: a
/// flush hole leaves no film, and boxes that abut leave no seam.
#[pyclass(module = "zoctree", extends = Shape)]
pub struct Scene {
    /// Tuples of a name and arguments, in postfix order. They never nest, however deep the scene.
    steps: Vec<Py<PyAny>>,
}

#[pymethods]
impl Scene {
    #[new]
    #[pyo3(signature = (shapes=None))]
    fn new(py: Python, shapes: Option<&Bound<PyAny>>) -> PyResult<PyClassInitializer<Self>> {
        let mut scene = Operand::blank()?;
        for shape in shapes.map(|shapes| shapes.try_iter()).transpose()?.into_iter().flatten() {
            join(py, &mut scene.shape, &mut scene.steps, Operator::Add, shape?.extract()?)?;
        }
        Ok(scene.initializer(py))
    }

    /// The solid in a `.toml` scene, a mesh file or a stored tree.
    ///
    /// With `surface`, each mesh stands for its surface alone. A pickle of the scene holds the
    /// file's path, and loads only while the file and the meshes that it names are unchanged.
    #[staticmethod]
    #[pyo3(signature = (path, *, surface=false))]
    fn read(py: Python<'_>, path: PathBuf, surface: bool) -> PyResult<Bound<'_, Self>> {
        let mut options = ReadOptions::default();
        options.surface_only = surface;
        let (shape, named) = warn(py, &path, released(py, || flat::Shape::read(&path, &options))?)?;
        let files = [vec![path], named].concat();
        let checksums = py.import("zoctree._pickling")?.call_method1("checksums", (files,))?;
        let step = ("read", checksums, surface).into_py_any(py)?;
        Operand { shape, steps: vec![step] }.into_scene(py)
    }

    /// Adds `shape` in place, and returns the scene.
    fn add<'py>(slf: Bound<'py, Self>, shape: Operand) -> PyResult<Bound<'py, Self>> {
        Self::apply(slf, Operator::Add, shape)
    }

    /// Takes `shape` away in place, and returns the scene.
    fn subtract<'py>(slf: Bound<'py, Self>, shape: Operand) -> PyResult<Bound<'py, Self>> {
        Self::apply(slf, Operator::Subtract, shape)
    }

    /// Keeps only what is in `shape`, in place, and returns the scene.
    fn intersect<'py>(slf: Bound<'py, Self>, shape: Operand) -> PyResult<Bound<'py, Self>> {
        Self::apply(slf, Operator::Intersect, shape)
    }

    fn __repr__(slf: PyRef<Self>) -> String {
        format!("<Scene in {}D>", slf.as_super().shape.dimensions())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Object<'py> {
        let replay = py.import("zoctree._pickling")?.getattr("replay_scene")?;
        (replay, (&self.steps,)).into_bound_py_any(py)
    }
}

impl Scene {
    pub fn of_two<'py>(
        first: &Bound<'py, Shape>,
        operator: Operator,
        second: Operand,
    ) -> PyResult<Bound<'py, Self>> {
        Self::apply(first.extract::<Operand>()?.wrapped(first.py())?, operator, second)
    }

    fn apply(
        scene: Bound<'_, Self>,
        operator: Operator,
        other: Operand,
    ) -> PyResult<Bound<'_, Self>> {
        let mut own = scene.try_borrow_mut()?;
        let mut steps = std::mem::take(&mut own.steps);
        let joined = join(scene.py(), &mut own.as_super().shape, &mut steps, operator, other);
        own.steps = steps;
        joined.map(|()| scene)
    }
}

fn join(
    py: Python,
    shape: &mut flat::Shape,
    steps: &mut Vec<Py<PyAny>>,
    operator: Operator,
    other: Operand,
) -> PyResult<()> {
    if steps.is_empty() {
        // A blank scene takes the dimension of its first shape.
        *shape = checked(flat::Shape::empty(other.shape.dimensions()))?;
        steps.push(("blank",).into_py_any(py)?);
    }
    checked(shape.join(operator, &other.shape))?;
    let method = match operator {
        Operator::Add => "add",
        Operator::Subtract => "subtract",
        Operator::Intersect => "intersect",
    };
    steps.extend(other.steps);
    steps.push(("join", method).into_py_any(py)?);
    Ok(())
}

/// A shape or a region as it is now, with the steps that make it.
pub struct Operand {
    pub shape: flat::Shape,
    steps: Vec<Py<PyAny>>,
}

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let (py, AnyShape(shape)) = (value.py(), value.extract()?);
        let steps = if let Ok(scene) = value.cast::<Scene>() {
            match &scene.try_borrow()?.steps[..] {
                [] => vec![("blank",).into_py_any(py)?],
                steps => steps.iter().map(|step| step.clone_ref(py)).collect(),
            }
        } else if let Ok(region) = value.cast::<Region>() {
            vec![("shape", Region(region.try_borrow()?.0.clone())).into_py_any(py)?]
        } else {
            vec![("shape", value).into_py_any(py)?]
        };
        Ok(Self { shape, steps })
    }
}

impl Operand {
    fn blank() -> PyResult<Self> {
        Ok(Self { shape: checked(flat::Shape::empty(3))?, steps: Vec::new() })
    }

    pub fn moved(
        mut self,
        py: Python,
        translation: Option<Vec<f64>>,
        rotation: Option<Vec<f64>>,
        scale: f64,
    ) -> PyResult<Self> {
        let pose =
            Pose { scale, rotation: rotation.as_deref(), translation: translation.as_deref() };
        self.shape = released(py, || self.shape.moved(pose))?;
        self.steps.push(("moved", translation, rotation, scale).into_py_any(py)?);
        Ok(self)
    }

    /// A scene of this alone.
    pub fn wrapped(self, py: Python<'_>) -> PyResult<Bound<'_, Scene>> {
        Scene::add(Self::blank()?.into_scene(py)?, self)
    }

    /// The scene that the last step gives.
    pub fn into_scene(self, py: Python<'_>) -> PyResult<Bound<'_, Scene>> {
        Bound::new(py, self.initializer(py))
    }

    fn initializer(self, py: Python) -> PyClassInitializer<Scene> {
        Shape::base(py, self.shape).add_subclass(Scene { steps: self.steps })
    }
}

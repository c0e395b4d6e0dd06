//! The base class of shapes, and those given by a formula.

use crate::input::Numbers;
use crate::output::{Object, array, checked};
use crate::region::Region;
use crate::scene::{Operand, Scene};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use zoctree_flat::{self as flat, Operator, Primitive};

/// A solid that a `Region` can be built from. It is 2D or 3D by the length of its positions.
///
/// `a | b`, `a - b` and `a & b` make a new `Scene`.
#[pyclass(module = "zoctree", subclass)]
pub struct Shape {
    pub shape: flat::Shape,
    /// What its class was called with, for `repr` and pickle.
    arguments: Py<PyAny>,
}

impl Shape {
    /// The base of a class that has a `repr` and a pickle of its own.
    pub fn base(py: Python, shape: flat::Shape) -> PyClassInitializer<Self> {
        Self { shape, arguments: py.None() }.into()
    }

    fn primitive<'py>(
        py: Python<'py>,
        primitive: Primitive,
        arguments: impl IntoPyObject<'py>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let shape = checked(flat::Shape::new(primitive))?;
        Ok(Self { shape, arguments: arguments.into_py_any(py)? }.into())
    }
}

#[pymethods]
impl Shape {
    /// 2 or 3.
    #[getter]
    fn dimensions(&self) -> usize {
        self.shape.dimensions()
    }

    /// The lowest and the highest corner of a box that holds the solid, as a `(2, D)` array.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> Object<'py> {
        array(py, self.shape.bounds())
    }

    /// This shape scaled and rotated about the origin, and then translated.
    ///
    /// `rotation` is a matrix, such as scipy's `Rotation.as_matrix()` gives.
    #[pyo3(signature = (translation=None, rotation=None, scale=1.0))]
    fn moved<'py>(
        slf: &Bound<'py, Self>,
        translation: Option<Vec<f64>>,
        rotation: Option<Numbers>,
        scale: f64,
    ) -> PyResult<Bound<'py, Scene>> {
        let rotation = rotation.map(|matrix| matrix.to_vec()).transpose()?;
        slf.extract::<Operand>()?
            .moved(slf.py(), translation, rotation, scale)?
            .into_scene(slf.py())
    }

    fn __or__<'py>(slf: &Bound<'py, Self>, other: Operand) -> PyResult<Bound<'py, Scene>> {
        Scene::of_two(slf, Operator::Add, other)
    }

    fn __sub__<'py>(slf: &Bound<'py, Self>, other: Operand) -> PyResult<Bound<'py, Scene>> {
        Scene::of_two(slf, Operator::Subtract, other)
    }

    fn __and__<'py>(slf: &Bound<'py, Self>, other: Operand) -> PyResult<Bound<'py, Scene>> {
        Scene::of_two(slf, Operator::Intersect, other)
    }

    fn __repr__(slf: &Bound<Self>) -> PyResult<String> {
        Ok(format!("{}{}", slf.get_type().name()?, slf.borrow().arguments))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        (slf.get_type(), &slf.borrow().arguments).into_bound_py_any(slf.py())
    }
}

/// A shape, or a region that serves as one.
pub struct AnyShape(pub flat::Shape);

impl FromPyObject<'_, '_> for AnyShape {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(shape) = value.cast::<Shape>() {
            Ok(Self(shape.try_borrow()?.shape.clone()))
        } else if let Ok(region) = value.cast::<Region>() {
            Ok(Self(region.try_borrow()?.0.shape()))
        } else {
            let found = value.get_type().name()?;
            Err(PyTypeError::new_err(format!("a Shape or a Region is needed, not {found}")))
        }
    }
}

/// Declares a class whose arguments are the fields of a [`Primitive`]: positions, then lengths.
macro_rules! primitive {
    (
        $(#[$doc:meta])*
        $class:ident = $variant:ident($($position:ident),*; $($length:ident $(= $default:tt)?),*)
    ) => {
        $(#[$doc])*
        #[pyclass(module = "zoctree", extends = Shape)]
        pub struct $class;

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = ($($position,)* $($length $(= $default)?),*))]
            fn new(
                py: Python,
                $($position: Vec<f64>,)*
                $($length: f64),*
            ) -> PyResult<PyClassInitializer<Self>> {
                let primitive = Primitive::$variant { $($position: &$position,)* $($length),* };
                let arguments = ($(&$position,)* $($length),*);
                Ok(Shape::primitive(py, primitive, arguments)?.add_subclass(Self))
            }
        }
    };
}

primitive! {
    /// A ball, or a disk.
    Sphere = Sphere(center; radius)
}
primitive! {
    /// An axis-aligned box, or a rectangle.
    Aabb = Box(min, max;)
}
primitive! {
    /// All on one side of a plane or a line. `normal` points out of the solid.
    HalfSpace = HalfSpace(point, normal;)
}
primitive! {
    /// A cylinder with flat ends, along any axis. In 2D, a rectangle at any angle.
    Cylinder = Cylinder(start, end; radius)
}
primitive! {
    /// All within `radius` of a segment.
    Capsule = Capsule(start, end; radius)
}
primitive! {
    /// A cone with `radius` at `start`, which a positive `end_radius` truncates.
    Cone = Cone(start, end; radius, end_radius = 0.0)
}
primitive! {
    /// A ring around `axis`, in 3D.
    Torus = Torus(center, axis; major_radius, minor_radius)
}

/// A polygon in 2D, convex or not, filled by the even-odd rule.
#[pyclass(module = "zoctree", extends = Shape)]
pub struct Polygon;

#[pymethods]
impl Polygon {
    #[new]
    fn new(py: Python, vertices: Numbers) -> PyResult<PyClassInitializer<Self>> {
        let polygon = Primitive::Polygon { vertices: vertices.items()?.list("vertices", 2)? };
        let corners = Vec::from_iter(vertices.to_vec()?.chunks(2).map(<[f64]>::to_vec));
        Ok(Shape::primitive(py, polygon, (corners,))?.add_subclass(Self))
    }
}

use crate::error::invalid;
use crate::files::{self, Noted};
use crate::kinds::{Dim, each, in_dimensions, map, zip};
use crate::table::vector;
use crate::threads::on_pool;
use crate::{Array, ReadOptions, Result, Table};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use zoctree::Shape as _;
use zoctree::io::Model;
use zoctree::{Aabb, Capsule, Cone, Cylinder, HalfSpace, Polygon, Scene, Sdf, Sphere, Torus};

/// Any [`zoctree::Shape`], held as a scene. Clones share their storage until one changes.
#[derive(Clone)]
pub struct Shape(Arc<Dim<Scene<2>, Scene<3>>>);

/// The parameters of a shape, which is 2D or 3D by the length of its positions.
#[allow(missing_docs, reason = "the library's types of the same names explain them")]
pub enum Primitive<'a> {
    Sphere { center: &'a [f64], radius: f64 },
    Box { min: &'a [f64], max: &'a [f64] },
    HalfSpace { point: &'a [f64], normal: &'a [f64] },
    Cylinder { start: &'a [f64], end: &'a [f64], radius: f64 },
    Capsule { start: &'a [f64], end: &'a [f64], radius: f64 },
    Cone { start: &'a [f64], end: &'a [f64], radius: f64, end_radius: f64 },
    Torus { center: &'a [f64], axis: &'a [f64], major_radius: f64, minor_radius: f64 },
    Polygon { vertices: Table<'a> },
    Sdf { min: &'a [f64], max: &'a [f64], distance: Box<Distance> },
}

type Distance = dyn Fn(&[f64]) -> f64 + Send + Sync;

/// How a shape joins a scene.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each name says it")]
pub enum Operator {
    Add,
    Subtract,
    Intersect,
}

/// A scaling and a rotation about the origin, and then a translation.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    /// A factor above 0.
    pub scale: f64,
    /// The rows of a matrix, end to end.
    pub rotation: Option<&'a [f64]>,
    /// An offset.
    pub translation: Option<&'a [f64]>,
}

impl Shape {
    /// Checks the parameters, and makes the shape.
    pub fn new(primitive: Primitive) -> Result<Self> {
        use Primitive as P;
        let scene = match primitive {
            P::Sphere { center, radius } => in_dimensions!(center.len(), D => {
                Sphere::<f64, D>::new(vector("center", center)?, radius).into_scene()
            }),
            P::Box { min, max } => {
                in_dimensions!(min.len(), D => aabb::<D>(min, max)?.into_scene())
            }
            P::HalfSpace { point, normal } => in_dimensions!(point.len(), D => {
                HalfSpace::<D>::new(vector("point", point)?, vector("normal", normal)?).into_scene()
            }),
            P::Cylinder { start, end, radius } => in_dimensions!(start.len(), D => {
                let (start, end) = (vector("start", start)?, vector("end", end)?);
                Cylinder::<D>::new(start, end, radius).into_scene()
            }),
            P::Capsule { start, end, radius } => in_dimensions!(start.len(), D => {
                let (start, end) = (vector("start", start)?, vector("end", end)?);
                Capsule::<D>::new(start, end, radius).into_scene()
            }),
            P::Cone { start, end, radius, end_radius } => in_dimensions!(start.len(), D => {
                let (start, end) = (vector("start", start)?, vector("end", end)?);
                Cone::<D>::truncated(start, end, radius, end_radius).into_scene()
            }),
            P::Torus { center, axis, major_radius, minor_radius } => {
                let (center, axis) = (vector("center", center)?, vector("axis", axis)?);
                Dim::Space(Torus::new(center, axis, major_radius, minor_radius).into_scene())
            }
            P::Polygon { vertices } => Dim::Plane(Polygon::new(&vertices.rows()?).into_scene()),
            P::Sdf { min, max, distance } => in_dimensions!(min.len(), D => {
                let sdf = Sdf::new(move |point: [f64; D]| distance(&point));
                sdf.with_bounds(aabb(min, max)?).into_scene()
            }),
        };
        each!(&scene, scene => scene.check()?);
        Ok(Self::of(scene))
    }

    /// The scene of nothing.
    pub fn empty(dimensions: usize) -> Result<Self> {
        Ok(Self::of(in_dimensions!(dimensions, D => Scene::<D>::new())))
    }

    /// The solid in a scene file, a mesh file or a stored tree, and the other files that it names.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Noted<(Self, Vec<PathBuf>)>> {
        on_pool(|| {
            let loaded = files::load(path, options)?;
            let scene = map!(files::model_of(loaded.content), model => match model {
                Model::Scene(scene) => scene,
                Model::Tree(tree) | Model::UnplacedTree(tree) => tree.into_scene(),
                Model::Points(_) => {
                    return Err(invalid!("{}: it holds points, not a solid", path.display()));
                }
            });
            Ok(((Self::of(scene), loaded.named_files), loaded.notes))
        })
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The lowest and the highest corner of a box that holds the solid.
    pub fn bounds(&self) -> Array {
        each!(self.scene(), scene => {
            let Aabb { min, max } = zoctree::serially(|| scene.bounds());
            vec![min, max].into()
        })
    }

    /// Applies `other` to this shape, in place.
    pub fn join(&mut self, operator: Operator, other: &Self) -> Result<()> {
        each!(zip!(Arc::make_mut(&mut self.0), other.scene()), (scene, other) => {
            let (own, other) = (std::mem::take(scene), other.clone());
            *scene = match operator {
                Operator::Add => own.add(other),
                Operator::Subtract => own.subtract(other),
                Operator::Intersect => own.intersect(other),
            };
        });
        Ok(())
    }

    /// This shape under a pose.
    pub fn moved(&self, pose: Pose) -> Result<Self> {
        let scene = || Ok(map!(self.scene(), scene => scene.clone().moved(&pose.typed()?)));
        // Most shapes move in no time, and a trip to the pool would be all of their cost.
        zoctree::serially(scene).map(Self::of)
    }

    pub(crate) fn of(scene: Dim<Scene<2>, Scene<3>>) -> Self {
        Self(Arc::new(scene))
    }

    pub(crate) fn scene(&self) -> &Dim<Scene<2>, Scene<3>> {
        &self.0
    }
}

impl Pose<'_> {
    pub(crate) fn typed<const D: usize>(self) -> Result<zoctree::Pose<D>> {
        let mut pose = zoctree::Pose::scaling(self.scale)?;
        if let Some(matrix) = self.rotation {
            let rows = matrix.as_chunks().0.try_into().ok().filter(|_| matrix.len() == D * D);
            let rows =
                rows.ok_or_else(|| invalid!("the rotation needs {D} rows of {D} numbers"))?;
            pose = pose.then(&zoctree::Pose::from_matrix(rows)?);
        }
        if let Some(offset) = self.translation {
            pose = pose.then(&zoctree::Pose::translation(vector("translation", offset)?)?);
        }
        Ok(pose)
    }
}

fn aabb<const D: usize>(min: &[f64], max: &[f64]) -> Result<Aabb<f64, D>> {
    Ok(Aabb::new(vector("minimum", min)?, vector("maximum", max)?))
}

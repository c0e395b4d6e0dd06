//! Solids and particles against a region.

use super::Region;
use crate::input::Numbers;
use crate::output::{Object, array, construct, record, released};
use crate::shapes::AnyShape;
use pyo3::prelude::*;
use zoctree_flat::{self as flat, Pose};

#[pymethods]
impl Region {
    /// The `(distances, points, directions)` from each point to the surface.
    ///
    /// A short `max_distance` is faster.
    #[pyo3(signature = (points, max_distance=f64::INFINITY))]
    fn proximity<'py>(&self, py: Python<'py>, points: Numbers, max_distance: f64) -> Object<'py> {
        let points = points.items()?;
        let found = released(py, || self.0.proximity(points.table, max_distance))?;
        record(py, "Proximity", points.shape, found)
    }

    /// The `(t, points, normals, states)` at the first contact of each moving sphere.
    ///
    /// The whole path is tested, so no wall is too thin. One motion may serve all.
    fn sweep_sphere<'py>(
        &self,
        py: Python<'py>,
        spheres: Numbers,
        motions: Numbers,
    ) -> Object<'py> {
        let (spheres, motions) = (spheres.items()?, motions.items()?);
        let found = released(py, || self.0.sweep_sphere(spheres.table, motions.table))?;
        record(py, "Contacts", spheres.shape_with(motions), found)
    }

    /// The `Overlap` with `other`, on any grid, once that is rotated by a matrix and translated.
    #[pyo3(signature = (other, translation=None, rotation=None))]
    fn collide<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        translation: Option<Vec<f64>>,
        rotation: Option<Numbers>,
    ) -> Object<'py> {
        let verdict = posed(py, translation, rotation, |pose| self.0.collide(&other.0, pose))?;
        construct(py, "Overlap", (verdict as u8,))
    }

    /// The pairs of cells that `collide` finds in contact, as an `(m, 2, 2, D)` array.
    ///
    /// Each pair is a box of this region and one of `other`, as it was before it moved.
    #[pyo3(signature = (other, translation=None, rotation=None))]
    fn contacts<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        translation: Option<Vec<f64>>,
        rotation: Option<Numbers>,
    ) -> Object<'py> {
        array(py, posed(py, translation, rotation, |pose| self.0.contacts(&other.0, pose))?)
    }

    /// The `Overlap` with a shape.
    fn collide_shape<'py>(&self, py: Python<'py>, shape: AnyShape) -> Object<'py> {
        construct(py, "Overlap", (released(py, || self.0.collide_shape(&shape.0))? as u8,))
    }

    /// The cells in contact with a shape, as an `(m, 2, D)` array of boxes.
    fn shape_contacts<'py>(&self, py: Python<'py>, shape: AnyShape) -> Object<'py> {
        array(py, released(py, || self.0.shape_contacts(&shape.0))?)
    }
}

/// Runs `work` with a rigid pose.
fn posed<R: Send>(
    py: Python,
    translation: Option<Vec<f64>>,
    rotation: Option<Numbers>,
    work: impl FnOnce(Pose) -> flat::Result<R> + Send,
) -> PyResult<R> {
    let rotation = rotation.map(|matrix| matrix.to_vec()).transpose()?;
    let (rotation, translation) = (rotation.as_deref(), translation.as_deref());
    released(py, || work(Pose { scale: 1.0, rotation, translation }))
}

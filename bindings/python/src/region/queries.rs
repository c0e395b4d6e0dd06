//! Points, boxes, spheres and rays against a region.

use super::Region;
use crate::input::{Numbers, rays};
use crate::output::{Object, answers, columns, construct, record, released};
use pyo3::prelude::*;

#[pymethods]
impl Region {
    /// The `(min, max)` between which the solid's volume certainly lies.
    fn volume<'py>(&self, py: Python<'py>) -> Object<'py> {
        let volume = py.detach(|| self.0.volume());
        construct(py, "Bounds", (volume.min, volume.max))
    }

    /// The numbers of `(full, partial)` cells, counted at the finest level.
    fn cell_counts<'py>(&self, py: Python<'py>) -> Object<'py> {
        let counts = py.detach(|| self.0.cell_counts());
        construct(py, "CellCounts", (counts.full, counts.partial))
    }

    /// The `(bounds, levels, states)` of the merged leaves, empty ones too, depth first.
    fn leaves<'py>(&self, py: Python<'py>) -> Object<'py> {
        columns(py, "Leaves", released(py, || self.0.leaves())?)
    }

    /// The `State` of each point, as `uint8`.
    fn classify_points<'py>(&self, py: Python<'py>, points: Numbers) -> Object<'py> {
        let points = points.items()?;
        answers(py, points.shape, released(py, || self.0.classify_points(points.table))?)
    }

    /// The `State` of each box, which is a pair of corners.
    fn classify_boxes<'py>(&self, py: Python<'py>, boxes: Numbers) -> Object<'py> {
        let boxes = boxes.boxes()?;
        answers(py, boxes.shape, released(py, || self.0.classify_boxes(boxes.table))?)
    }

    /// The `State` of each sphere, which is a center and then a radius.
    fn classify_spheres<'py>(&self, py: Python<'py>, spheres: Numbers) -> Object<'py> {
        let spheres = spheres.items()?;
        answers(py, spheres.shape, released(py, || self.0.classify_spheres(spheres.table))?)
    }

    /// The least and the most volume of the solid in each box, along the last axis.
    fn volume_in_box<'py>(&self, py: Python<'py>, boxes: Numbers) -> Object<'py> {
        let boxes = boxes.boxes()?;
        answers(py, boxes.shape, released(py, || self.0.volume_in_box(boxes.table))?)
    }

    /// The least and the most volume of the solid in each sphere, along the last axis.
    fn volume_in_sphere<'py>(&self, py: Python<'py>, spheres: Numbers) -> Object<'py> {
        let spheres = spheres.items()?;
        answers(py, spheres.shape, released(py, || self.0.volume_in_sphere(spheres.table))?)
    }

    /// The `(t, normals, states)` of the first full or partial cell on each ray.
    ///
    /// One origin or direction may serve all. With unit directions, `t` is a distance.
    #[pyo3(signature = (origins, directions, max_t=f64::INFINITY))]
    fn first_hit<'py>(
        &self,
        py: Python<'py>,
        origins: Numbers,
        directions: Numbers,
        max_t: f64,
    ) -> Object<'py> {
        let (rays, shape) = rays(&origins, &directions, max_t)?;
        record(py, "Hits", shape, released(py, || self.0.first_hit(rays))?)
    }

    /// The `(offsets, spans)` of each ray's stretches in full and partial cells.
    #[pyo3(signature = (origins, directions, max_t=f64::INFINITY))]
    fn intervals<'py>(
        &self,
        py: Python<'py>,
        origins: Numbers,
        directions: Numbers,
        max_t: f64,
    ) -> Object<'py> {
        let (rays, _) = rays(&origins, &directions, max_t)?;
        let rows = released(py, || self.0.intervals(rays))?;
        columns(py, "Intervals", [rows.offsets, rows.items])
    }
}

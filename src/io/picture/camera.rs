//! The rays of a parallel projection, which start past the cut-away.

use super::frame::{Frame, Outline};
use super::{Cut, Picture};
use crate::geometry::vector::{dot, sub};
use crate::{Aabb, Ray};

pub(super) type Vector = [f64; 3];

pub(super) struct Camera {
    pub frame: Frame,
    right: Vector,
    up: Vector,
    /// From the solid toward the viewer.
    pub back: Vector,
    /// The position along `back` of a plane in front of the solid.
    front: f64,
    /// The space that is cut away.
    cut: Option<Aabb<f64, 3>>,
}

impl Camera {
    pub fn new(outline: &Outline<3>, picture: &Picture) -> Self {
        // A view along an axis comes out exact.
        let sin_cos = |degrees: f64| <[f64; 2]>::from(degrees.to_radians().sin_cos());
        let [[sin, cos], [rise, run]] = picture
            .view
            .map(|degrees| sin_cos(degrees).map(|c| if c.abs() < 1e-12 { 0.0 } else { c }));
        let (right, up) = ([-sin, cos, 0.0], [-cos * rise, -sin * rise, run]);
        let back = [cos * run, sin * run, rise];
        let bounds = outline.bounds();
        let diagonal = sub(bounds.max, bounds.min);
        let cut = picture.cut.map(|cut| {
            let corner = if let Cut::At(corner) = cut { corner } else { bounds.center() };
            let far =
                back.map(|toward| if toward < 0.0 { f64::NEG_INFINITY } else { f64::INFINITY });
            Aabb::around(&[corner, far])
        });
        let frame = Frame::around(outline, [right, up], picture.size);
        let front = dot(bounds.center(), back) + dot(diagonal, diagonal).sqrt();
        Self { frame, right, up, back, front, cut }
    }

    /// The ray through `sample`, and the axis of the cut's face if it starts on one.
    pub fn ray(&self, sample: [f64; 2]) -> (Ray<f64, 3>, Option<usize>) {
        let [x, y] = self.frame.position(sample);
        let ray = Ray::new(self.to_world([x, y, self.front]), self.back.map(|toward| -toward));
        // The cut reaches the viewer, so a ray that meets it has met nothing before.
        let Some(cut) = self.cut.filter(|cut| ray.passage(cut).is_some()) else {
            return (ray, None);
        };
        let exit = |axis: usize| match self.back[axis] {
            0.0 => f64::INFINITY,
            toward if toward > 0.0 => (ray.origin[axis] - cut.min[axis]) / toward,
            toward => (ray.origin[axis] - cut.max[axis]) / toward,
        };
        let axis = (0..3).min_by(|&a, &b| exit(a).total_cmp(&exit(b))).unwrap_or(0);
        // A face of the cut may lie in a cell wall, and must show the cells behind it.
        let origin = ray.at(exit(axis) + 1e-3 * self.frame.pixel);
        (Ray { origin, ..ray }, Some(axis))
    }

    pub fn is_cut_away(&self, point: Vector) -> bool {
        self.cut.is_some_and(|cut| cut.contains(point))
    }

    /// The vector with these parts along `right`, `up` and `back`.
    pub fn to_world(&self, [x, y, z]: Vector) -> Vector {
        [0, 1, 2].map(|axis| x * self.right[axis] + y * self.up[axis] + z * self.back[axis])
    }
}

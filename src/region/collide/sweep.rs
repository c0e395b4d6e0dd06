//! A moving sphere. Its whole path is tested, so it cannot pass through a wall of any thickness.

use super::proximity::{face_normal, nearest_in};
use super::search::{Measure, OUTER};
use crate::batch::answer_plainly;
use crate::geometry::real::{Float, check_values};
use crate::geometry::vector::{dot, per_axis, reach, sub, unit, widen};
use crate::region::Region;
use crate::shape::block::Cells;
use crate::simd::vectorized;
use crate::{Aabb, Ray, Real, Result, Sphere, State};
use fearless_simd::{f64x8, prelude::*};

/// Where a moving sphere first touches a full or partial cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<const D: usize> {
    /// The part of the motion that is done by then, from 0 to 1; 0 if it touches from the start.
    pub t: f64,
    /// The point of the cell that it touches.
    pub point: [f64; D],
    /// The unit vector from there out of the cell, towards the sphere's center.
    pub normal: [f64; D],
    /// Whether the cell is full or partial.
    pub state: State,
}

impl<const D: usize> Region<D> {
    /// The first contact of `sphere` as it moves by `motion`.
    ///
    /// # Errors
    /// The radius is negative, or a value is not finite or out of range.
    pub fn sweep_sphere<T: Real>(
        &self,
        sphere: &Sphere<T, D>,
        motion: [T; D],
    ) -> Result<Option<Contact<D>>> {
        sphere.validate()?;
        check_values("motion", &motion)?;
        let Sphere { center, radius } = sphere.widen();
        // A step too small to square is no step.
        let motion =
            widen(motion).map(|step| if step.abs() < 1.0 / f64::LIMIT { 0.0 } else { step });
        let rounding =
            64.0 * f64::EPSILON * (reach(center) + reach(motion) + radius + self.grid.reach());
        let sweep = Sweep { path: Ray::new(center, motion), radius, rounding };
        Ok(vectorized!(simd => self.least(simd, &sweep, OUTER, 1.0)).map(|found| {
            let center = sweep.path.at(found.measure);
            let point = nearest_in(&found.cell, center);
            let away = sub(center, point);
            let normal =
                if reach(away) > rounding { unit(away) } else { face_normal(&found.cell, point) };
            Contact { t: found.measure, point, normal, state: found.state }
        }))
    }

    /// [`sweep_sphere`](Self::sweep_sphere) for each sphere and its motion.
    ///
    /// # Errors
    /// As for [`sweep_sphere`](Self::sweep_sphere).
    pub fn sweep_sphere_batch<T: Real>(
        &self,
        moves: &[(Sphere<T, D>, [T; D])],
    ) -> Result<Vec<Option<Contact<D>>>> {
        answer_plainly(moves, 128, |(sphere, motion)| self.sweep_sphere(sphere, *motion))
    }
}

/// Measures a cell by the time of first contact, or infinity.
struct Sweep<const D: usize> {
    path: Ray<f64, D>,
    radius: f64,
    rounding: f64,
}

impl<const D: usize> Measure<D> for Sweep<D> {
    /// The later of the times at which the center enters the cell grown by the radius, and the
    /// ball around the cell grown by it. One is tight at faces, and the other for small cells.
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, cells: &Cells<S, D>) -> f64x8<S> {
        let (Ray { origin, direction, .. }, radius) = (self.path, self.radius + self.rounding);
        let zero = f64x8::splat(cells.spans[0].low.token(), 0.0);
        let (mut enter, mut exit, mut closest) = (zero, zero + 1.0, zero);
        let speed_squared = dot(direction, direction).greater(f64::MIN_POSITIVE);
        let centers = per_axis!(|axis| cells.spans[axis].center() - origin[axis]);
        for axis in 0..D {
            let rate = if direction[axis] == 0.0 { f64::LIMIT } else { 1.0 / direction[axis] };
            let times = (cells.spans[axis] - origin[axis]).widened(radius) * rate;
            (enter, exit) = (enter.max(times.low), exit.min(times.high));
            closest += centers[axis] * (direction[axis] / speed_squared);
        }
        let half_diagonal =
            (cells.spans[0].high[0] - cells.spans[0].low[0]) * (0.5 * (D as f64).sqrt());
        let mut room = zero + (radius + half_diagonal).powi(2);
        for axis in 0..D {
            let miss = centers[axis] - closest * direction[axis];
            room -= miss * miss;
        }
        let enter = enter.max(closest - (room.max(zero) * (1.0 / speed_squared)).sqrt());
        (enter.simd_le(exit) & room.simd_ge(0.0)).select(enter, zero + f64::INFINITY)
    }

    /// Between the times at which the center crosses the planes of the cell's faces, its squared
    /// distance from the cell is one parabola.
    #[inline(always)]
    fn exact(&self, cell: &Aabb<f64, D>) -> f64 {
        let Ray { origin, direction, .. } = self.path;
        let crossings = per_axis!(|axis| [cell.min[axis], cell.max[axis]]
            .map(|wall| (wall - origin[axis]) / direction[axis]));
        let mut start = 0.0;
        loop {
            let later = crossings.as_flattened().iter().filter(|&&t| t > start);
            let end = later.fold(1.0, |end: f64, &t| end.lesser(t));
            let middle = self.path.at((start + end) / 2.0);
            let nearest = nearest_in(cell, middle);
            let outside = per_axis!(|axis| f64::from(nearest[axis] != middle[axis]));
            let gap = per_axis!(|axis| outside[axis] * (origin[axis] - nearest[axis]));
            let rate = per_axis!(|axis| outside[axis] * direction[axis]);
            let gap_squared = |t: f64| {
                let gap = per_axis!(|axis| gap[axis] + t * rate[axis]);
                dot(gap, gap)
            };
            let (limit, speed_squared) = (self.radius * self.radius, dot(rate, rate));
            if gap_squared(start) <= limit {
                return start;
            }
            let closest = -dot(gap, rate) / speed_squared;
            let t = closest - ((limit - gap_squared(closest)) / speed_squared).sqrt();
            if closest >= start && t <= end {
                return t.greater(start);
            }
            if end == 1.0 {
                return f64::INFINITY;
            }
            start = end;
        }
    }
}

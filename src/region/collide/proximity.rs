//! Distances from points to a region's surface.

use super::search::{Measure, OUTER};
use crate::batch::answer_plainly;
use crate::geometry::real::{Float, check_limit};
use crate::geometry::vector::{basis, distance_squared, per_axis, sub, unit, widen};
use crate::region::{Bounds, Region};
use crate::shape::block::Cells;
use crate::simd::vectorized;
use crate::{Aabb, Real, Result, State};
use fearless_simd::{Simd, f64x8};

/// How a point stands to the surface of a region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proximity<const D: usize> {
    /// The signed distance to the solid's surface. Inside it is negative: minus the penetration
    /// depth. `min` is measured to the surface of [`outer`](Region::outer), and `max` to that of
    /// [`inner`](Region::inner); it is infinite if no full cell is within 8 cells more, as at a
    /// wall that is thinner than a cell.
    pub distance: Bounds,
    /// The nearest point on the surface of [`outer`](Region::outer), at `distance.min`.
    pub point: [f64; D],
    /// The unit vector out of the solid there, which is the way to push.
    pub direction: [f64; D],
}

/// The distance to a leaf, its bounds and its state.
type Leaf<const D: usize> = (f64, Aabb<f64, D>, State);

impl<const D: usize> Region<D> {
    /// How far `point` is from the surface, or how deep under it. `None` if the full and partial
    /// cells are all farther than `max_distance`, which may be infinite; a short one is much faster.
    ///
    /// # Errors
    /// The point is not finite or out of range, or the distance is negative or NaN.
    pub fn proximity<T: Real>(
        &self,
        point: [T; D],
        max_distance: T,
    ) -> Result<Option<Proximity<D>>> {
        check_limit("query", max_distance)?;
        let (state, from, range) = (self.classify_point(point)?, widen(point), max_distance.into());
        let (sign, (distance, cell, met)) = if state == State::Empty {
            let Some(nearest) = self.nearest_leaf(from, OUTER, range) else { return Ok(None) };
            (1.0, nearest)
        } else {
            (-1.0, self.way_out(from, &[State::Empty]))
        };
        let (min, point) = (sign * distance, nearest_in(&cell, from));
        let max = if state == State::Full {
            -self.way_out(from, &[State::Empty, State::Partial]).0
        } else if met == State::Full {
            min
        } else {
            // The full cells lie just behind the partial ones, wherever the solid is thick enough.
            // Looking farther would search all of a thin wall.
            let range = min.max(0.0) + 8.0 * self.grid.cell_size();
            self.nearest_leaf(from, &[State::Full], range)
                .map_or(f64::INFINITY, |nearest| nearest.0)
        };
        let away = if point == from { face_normal(&cell, from) } else { unit(sub(from, point)) };
        let direction = if state == State::Empty { away } else { away.map(|c| 0.0 - c) };
        Ok(Some(Proximity {
            distance: Bounds { min: min + 0.0, max: max + 0.0 },
            point,
            direction,
        }))
    }

    /// [`proximity`](Self::proximity) for each point.
    ///
    /// # Errors
    /// As for [`proximity`](Self::proximity).
    pub fn proximity_batch<T: Real>(
        &self,
        points: &[[T; D]],
        max_distance: T,
    ) -> Result<Vec<Option<Proximity<D>>>> {
        check_limit("query", max_distance)?;
        answer_plainly(points, 128, |&point| self.proximity(point, max_distance))
    }

    /// The nearest leaf with one of these `states`, within `range`.
    fn nearest_leaf(&self, from: [f64; D], states: &[State], range: f64) -> Option<Leaf<D>> {
        let found = vectorized!(simd => self.least(simd, &SquaredFrom(from), states, range.squared_limit()))?;
        Some((found.measure.sqrt(), found.cell, found.state))
    }

    /// [`nearest_leaf`](Self::nearest_leaf) from within the grid, beyond which is a way out too.
    fn way_out(&self, from: [f64; D], states: &[State]) -> Leaf<D> {
        let (grid, mut nearest) = (self.grid.bounds(), (f64::INFINITY, Aabb::everything()));
        for axis in 0..D {
            let (mut below, mut above) = (Aabb::everything(), Aabb::everything());
            (below.max[axis], above.min[axis]) = (grid.min[axis], grid.max[axis]);
            for way in [(from[axis] - grid.min[axis], below), (grid.max[axis] - from[axis], above)]
            {
                nearest = if way.0 < nearest.0 { way } else { nearest };
            }
        }
        self.nearest_leaf(from, states, nearest.0).unwrap_or((nearest.0, nearest.1, State::Empty))
    }
}

#[inline(always)]
pub(super) fn nearest_in<const D: usize>(cell: &Aabb<f64, D>, point: [f64; D]) -> [f64; D] {
    per_axis!(|axis| point[axis].greater(cell.min[axis]).lesser(cell.max[axis]))
}

/// The outward normal of the face of `cell` that is nearest to a point in it.
pub(super) fn face_normal<const D: usize>(cell: &Aabb<f64, D>, point: [f64; D]) -> [f64; D] {
    let faces = (0..D).flat_map(|axis| {
        [(point[axis] - cell.min[axis], axis, -1.0), (cell.max[axis] - point[axis], axis, 1.0)]
    });
    let (_, axis, sign) = faces.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a cell has faces");
    basis(axis).map(|c| c * sign + 0.0)
}

/// The squared distance from a point.
struct SquaredFrom<const D: usize>([f64; D]);

impl<const D: usize> Measure<D> for SquaredFrom<D> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, cells: &Cells<S, D>) -> f64x8<S> {
        let mut sum = cells.spans[0].distance_squared_to(self.0[0]).low;
        for axis in 1..D {
            sum += cells.spans[axis].distance_squared_to(self.0[axis]).low;
        }
        sum
    }

    #[inline(always)]
    fn exact(&self, cell: &Aabb<f64, D>) -> f64 {
        distance_squared(nearest_in(cell, self.0), self.0)
    }
}

//! Rays. A cheap, generous filter finds the cells of a node that a ray may meet, and each leaf
//! among them is then tested exactly.

mod beam;

use super::Region;
use super::node::{SPLIT, state_of};
use super::tiers::MAX_TIERS;
use crate::batch::{answer_each, collect, collect_rows};
use crate::geometry::morton::Brick;
use crate::geometry::ray::Passage;
use crate::geometry::vector::per_axis;
use crate::simd::vectorized;
use crate::{Aabb, Cell, Ray, Real, Result, Rows, State};
use beam::Beam;
use fearless_simd::Simd;

/// Rays in one job.
const GRAIN: usize = 512;

/// Where a ray first meets a full or partial cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<const D: usize> {
    /// The ray's parameter.
    pub t: f64,
    /// The outward normal of the face that the ray enters by; zero if it starts inside.
    pub normal: [i8; D],
    /// Whether the cell is full or partial.
    pub state: State,
    /// Whether the ray starts in the cell, so that `t` is 0.
    pub inside: bool,
    /// A cell that the ray meets there. It may be part of a larger merged leaf.
    pub cell: Cell<D>,
}

/// A stretch of a ray that lies in full or partial cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The ray's parameter where it enters; 0 if it starts inside.
    pub enter: f64,
    /// The parameter where it leaves or ends.
    pub exit: f64,
}

/// A leaf that a ray meets.
struct Crossing<const D: usize> {
    cell: Cell<D>,
    bounds: Aabb<f64, D>,
    state: State,
    passage: Passage,
}

impl<const D: usize> Region<D> {
    /// The first full or partial cell on `ray`. Cells are closed, so a ray along a wall or through
    /// a corner meets the cells on all sides of it.
    ///
    /// # Errors
    /// The direction is zero, `max_t` is negative, or a value is not finite or out of range.
    pub fn first_hit<T: Real>(&self, ray: &Ray<T, D>) -> Result<Option<Hit<D>>> {
        vectorized!(simd => self.find_hit(simd, ray))
    }

    /// [`first_hit`](Self::first_hit) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hits<T: Real>(&self, rays: &[Ray<T, D>]) -> Result<Vec<Option<Hit<D>>>> {
        collect(|hits| self.first_hits_into(rays, hits))
    }

    /// [`first_hits`](Self::first_hits), reusing the storage of `hits`.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hits_into<T: Real>(
        &self,
        rays: &[Ray<T, D>],
        hits: &mut Vec<Option<Hit<D>>>,
    ) -> Result<()> {
        answer_each!(rays, hits, GRAIN, |simd, ray| self.find_hit(simd, ray))
    }

    /// The stretches of `ray` in full or partial cells, in order and apart from each other. For
    /// those that are certainly in the solid, ask [`inner`](Self::inner).
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn intervals<T: Real>(&self, ray: &Ray<T, D>) -> Result<Vec<Interval>> {
        collect(|intervals| self.append_intervals(ray, intervals))
    }

    /// [`intervals`](Self::intervals) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn intervals_batch<T: Real>(&self, rays: &[Ray<T, D>]) -> Result<Rows<Interval>> {
        collect_rows(rays, GRAIN, |ray, intervals| self.append_intervals(ray, intervals))
    }

    #[inline(always)]
    fn find_hit<S: Simd, T: Real>(&self, simd: S, ray: &Ray<T, D>) -> Result<Option<Hit<D>>> {
        ray.validate()?;
        let (ray, mut first) = (ray.widen(), None::<Hit<D>>);
        self.trace(
            simd,
            &ray,
            #[inline(always)]
            |Crossing { cell, bounds, state, passage }| {
                let inside = passage.enter < 0.0;
                let t = if passage.enter > 0.0 { passage.enter } else { 0.0 };
                if first.is_none_or(|hit| t < hit.t) {
                    let outward = if ray.direction[passage.axis] > 0.0 { -1 } else { 1 };
                    let normal =
                        per_axis!(|axis| outward * i8::from(axis == passage.axis && !inside));
                    first = Some(Hit { t, normal, state, inside, cell });
                }
                // A ray that runs in a wall of this cell may meet the other side sooner.
                let mut in_wall = false;
                for axis in 0..D {
                    let x = ray.origin[axis];
                    in_wall |= (ray.direction[axis] == 0.0)
                        & ((x == bounds.min[axis]) | (x == bounds.max[axis]));
                }
                in_wall
            },
        );
        Ok(first)
    }

    fn append_intervals<T: Real>(
        &self,
        ray: &Ray<T, D>,
        intervals: &mut Vec<Interval>,
    ) -> Result<()> {
        ray.validate()?;
        let (ray, start) = (ray.widen(), intervals.len());
        vectorized!(simd => self.trace(simd, &ray, #[inline(always)] |Crossing { passage, .. }| {
            let enter = if passage.enter > 0.0 { passage.enter } else { 0.0 };
            intervals.push(Interval { enter, exit: passage.exit.min(ray.max_t) + 0.0 });
            true
        }));
        // Only a ray that runs in a wall meets its cells out of order.
        intervals[start..].sort_unstable_by(|a, b| a.enter.total_cmp(&b.enter));
        let mut last = start;
        for index in start + 1..intervals.len() {
            let next = intervals[index];
            if next.enter <= intervals[last].exit {
                intervals[last].exit = intervals[last].exit.max(next.exit);
            } else {
                last += 1;
                intervals[last] = next;
            }
        }
        intervals.truncate(last + 1);
        Ok(())
    }

    /// Visits the full and partial leaves on `ray`, front to back, while `visit` returns true.
    #[inline(always)]
    fn trace<S: Simd>(
        &self,
        simd: S,
        ray: &Ray<f64, D>,
        mut visit: impl FnMut(Crossing<D>) -> bool,
    ) {
        let root_level = self.tiers().level(0);
        let (beam, mut window) = Beam::new(simd, ray, &self.grid, root_level);
        let (mut index, mut parent) = (0, Cell::<D> { key: 0, level: root_level });
        let mut cells = beam.cells(window) & !self.nodes[0].empty();
        let (mut stack, mut height) = ([(window, 0, 0, parent); MAX_TIERS], 0);
        loop {
            if cells == 0 {
                if height == 0 {
                    return;
                }
                height -= 1;
                (window, index, cells, parent) = stack[height];
            }
            let nearest = beam.nearest(cells);
            cells ^= 1 << nearest;
            let cell = Cell { key: parent.key | nearest as u64, level: parent.level };
            let code = self.nodes[index].code(nearest);
            if code == SPLIT {
                stack[height] = (window, index, cells, parent);
                height += usize::from(cells != 0);
                (window, index) = (beam.zoom(window, nearest), self.child(index, nearest));
                parent = Cell { key: cell.key << 6, level: cell.level + Brick::<D>::LEVELS };
                cells = beam.cells(window) & !self.nodes[index].empty();
                continue;
            }
            let bounds = cell.bounds(&self.grid);
            if let Some(passage) = ray.passage(&bounds)
                && !visit(Crossing { cell, bounds, state: state_of(code), passage })
            {
                return;
            }
        }
    }
}

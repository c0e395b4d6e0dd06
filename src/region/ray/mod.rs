//! Rays. A cheap, generous filter finds the cells of a node that a ray may meet, and each leaf
//! among them is then tested exactly.

mod beam;
mod trace;

use super::Region;
use crate::batch::{answer_chunks, collect, collect_rows};
use crate::geometry::vector::per_axis;
use crate::simd::vectorized;
use crate::{Cell, Ray, Real, Result, Rows, State};
use fearless_simd::Simd;
use trace::{Crossing, Trace};

/// Rays that a batch advances in turn.
const LANES: usize = 6;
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

impl<const D: usize> Region<D> {
    /// The first full or partial cell on `ray`. Cells are closed, so a ray along a wall or through
    /// a corner meets the cells on all sides of it.
    ///
    /// # Errors
    /// The direction is zero, `max_t` is negative, or a value is not finite or out of range.
    pub fn first_hit<T: Real>(&self, ray: &Ray<T, D>) -> Result<Option<Hit<D>>> {
        ray.validate()?;
        let mut first = None;
        vectorized!(simd => {
            let mut trace = Trace::new(simd, self, ray.widen());
            while !trace.is_done() {
                self.seek_hit(&mut trace, &mut first);
            }
        });
        Ok(first)
    }

    /// [`first_hit`](Self::first_hit) for each ray.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_batch<T: Real>(&self, rays: &[Ray<T, D>]) -> Result<Vec<Option<Hit<D>>>> {
        collect(|hits| self.first_hit_batch_into(rays, hits))
    }

    /// [`first_hit_batch`](Self::first_hit_batch), reusing the storage of `hits`.
    ///
    /// # Errors
    /// As for [`first_hit`](Self::first_hit).
    pub fn first_hit_batch_into<T: Real>(
        &self,
        rays: &[Ray<T, D>],
        hits: &mut Vec<Option<Hit<D>>>,
    ) -> Result<()> {
        answer_chunks(
            rays,
            hits,
            GRAIN,
            |first, rays, hits| vectorized!(simd => self.find_hits(simd, first, rays, hits)),
        )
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
    fn find_hits<S: Simd, T: Real>(
        &self,
        simd: S,
        first: usize,
        rays: &[Ray<T, D>],
        hits: &mut [Option<Hit<D>>],
    ) -> Result<()> {
        let mut idle = Trace::new(simd, self, Ray::new([0.0; D], [1.0; D]));
        idle.stop();
        let mut lanes = [(0, idle); LANES];
        let (mut next, mut busy) = (0, true);
        while busy {
            busy = false;
            for (owner, trace) in &mut lanes {
                if !trace.is_done() {
                    self.seek_hit(trace, &mut hits[*owner]);
                } else if let Some(ray) = rays.get(next) {
                    ray.validate().map_err(|error| error.at(first + next))?;
                    trace.restart(simd, self, ray.widen());
                    (*owner, hits[next]) = (next, None);
                    next += 1;
                } else {
                    continue;
                }
                busy = true;
            }
        }
        Ok(())
    }

    /// Takes one step, and stops the trace once `first` is sure to be its first hit.
    #[inline(always)]
    fn seek_hit<S: Simd>(&self, trace: &mut Trace<S, D>, first: &mut Option<Hit<D>>) {
        let Some(Crossing { cell, bounds, state, passage }) = trace.step(self) else { return };
        let Ray { origin, direction, .. } = &trace.ray;
        let inside = passage.enter < 0.0;
        let t = if passage.enter > 0.0 { passage.enter } else { 0.0 };
        if first.is_none_or(|hit| t < hit.t) {
            let outward = if direction[passage.axis] > 0.0 { -1 } else { 1 };
            let normal = per_axis!(|axis| outward * i8::from(axis == passage.axis && !inside));
            *first = Some(Hit { t, normal, state, inside, cell });
        }
        // A ray that runs in a wall of this cell may meet the other side sooner.
        let mut in_wall = false;
        for axis in 0..D {
            let on_wall = (origin[axis] == bounds.min[axis]) | (origin[axis] == bounds.max[axis]);
            in_wall |= on_wall & (direction[axis] == 0.0);
        }
        if !in_wall {
            trace.stop();
        }
    }

    fn append_intervals<T: Real>(
        &self,
        ray: &Ray<T, D>,
        intervals: &mut Vec<Interval>,
    ) -> Result<()> {
        ray.validate()?;
        let (ray, start) = (ray.widen(), intervals.len());
        vectorized!(simd => {
            let mut trace = Trace::new(simd, self, ray);
            while !trace.is_done() {
                if let Some(Crossing { passage, .. }) = trace.step(self) {
                    let enter = if passage.enter > 0.0 { passage.enter } else { 0.0 };
                    intervals.push(Interval { enter, exit: passage.exit.min(ray.max_t) + 0.0 });
                }
            }
        });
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
}

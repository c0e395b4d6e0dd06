//! Classifying boxes and spheres.

use super::tiers::Site;
use super::{Node, Region};
use crate::batch::{answer_each, collect};
use crate::geometry::vector::per_axis;
use crate::shape::block::{Block, States};
use crate::simd::vectorized;
use crate::{Aabb, Grid, Real, Result, Sphere, State};
use fearless_simd::Simd;

/// Queries in one job.
const GRAIN: usize = 2048;

/// The finest cells that a box's interior meets, `first..=last` on each axis.
#[derive(Clone, Copy)]
pub(super) struct Window<const D: usize> {
    first: [u32; D],
    last: [u32; D],
    /// Whether part of the box is outside the grid.
    pub clipped: bool,
}

/// One axis of a [`Window`].
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: u32,
    pub last: u32,
    pub clipped: bool,
    /// Whether any of it is in the grid. If not, the cells mean nothing.
    pub meets: bool,
}

impl Stretch {
    #[inline(always)]
    pub fn new<const D: usize>(grid: &Grid<D>, axis: usize, min: f64, max: f64) -> Self {
        let (wide, low, high) = (min < max, grid.bounds().min[axis], grid.bounds().max[axis]);
        let (index, wall) = grid.nearest_wall(axis, max, grid.resolution() - 1);
        Self {
            first: grid.index(axis, min).cast_signed().max(0).cast_unsigned(),
            last: index.wrapping_sub(u32::from((max < wall) | (wide & (max == wall)))),
            clipped: (min < low) | (max > high),
            meets: !((max < low) | (min > high) | (wide & ((max == low) | (min == high)))),
        }
    }
}

impl<const D: usize> Window<D> {
    /// `None` if the box misses the grid. Along an axis with no extent, the box counts as a point.
    #[inline(always)]
    pub fn new(grid: &Grid<D>, query: &Aabb<f64, D>) -> Option<Self> {
        let (mut window, mut meets) = (Self { first: [0; D], last: [0; D], clipped: false }, true);
        for axis in 0..D {
            let stretch = Stretch::new(grid, axis, query.min[axis], query.max[axis]);
            (window.first[axis], window.last[axis]) = (stretch.first, stretch.last);
            window.clipped |= stretch.clipped;
            meets &= stretch.meets;
        }
        meets.then_some(window)
    }

    /// Whether all of the box is in one cell, `height` levels above the finest.
    #[inline(always)]
    fn is_within_one(&self, height: u32) -> bool {
        let mut differing = 0;
        for axis in 0..D {
            differing |= self.first[axis] ^ self.last[axis];
        }
        !self.clipped && differing >> height == 0
    }

    /// The window without its outermost cells, if any are left.
    pub fn core(&self) -> Option<Self> {
        (0..D).all(|axis| self.first[axis] + 1 < self.last[axis]).then(|| Self {
            first: self.first.map(|first| first + 1),
            last: self.last.map(|last| last - 1),
            clipped: false,
        })
    }

    /// The cells at `site` that the window meets, and those that it covers.
    #[inline(always)]
    pub fn states(&self, site: Site<D>, depth: u32) -> States {
        let height = depth - site.level;
        let round_up = (1 << height) - 1;
        States {
            touched: site.cells_between(
                per_axis!(|axis| self.first[axis] >> height),
                per_axis!(|axis| (self.last[axis] >> height) + 1),
            ),
            full: site.cells_between(
                per_axis!(|axis| (self.first[axis] + round_up) >> height),
                per_axis!(|axis| (self.last[axis] + 1) >> height),
            ),
        }
    }
}

impl<const D: usize> Region<D> {
    /// The state shared by all cells that the interior of `query` meets, or else partial. Outside
    /// the grid is empty. Along an axis with no extent, the box is placed as a point would be.
    ///
    /// # Errors
    /// The box is inverted, not finite or out of range.
    pub fn classify_box<T: Real>(&self, query: &Aabb<T, D>) -> Result<State> {
        vectorized!(_ => self.box_state(query))
    }

    /// [`classify_box`](Self::classify_box) for each box.
    ///
    /// # Errors
    /// A box is inverted, not finite or out of range.
    pub fn classify_boxes<T: Real>(&self, queries: &[Aabb<T, D>]) -> Result<Vec<State>> {
        collect(|states| self.classify_boxes_into(queries, states))
    }

    /// [`classify_boxes`](Self::classify_boxes), reusing the storage of `states`.
    ///
    /// # Errors
    /// A box is inverted, not finite or out of range.
    pub fn classify_boxes_into<T: Real>(
        &self,
        queries: &[Aabb<T, D>],
        states: &mut Vec<State>,
    ) -> Result<()> {
        answer_each!(queries, states, GRAIN, |_, query| self.box_state(query))
    }

    /// The state shared by all cells that `query` meets, or else partial. Outside the grid is
    /// empty. A cell that the sphere only grazes may count as met.
    ///
    /// # Errors
    /// The radius is negative, or a value is not finite or out of range.
    pub fn classify_sphere<T: Real>(&self, query: &Sphere<T, D>) -> Result<State> {
        vectorized!(simd => self.sphere_state(simd, query))
    }

    /// [`classify_sphere`](Self::classify_sphere) for each sphere.
    ///
    /// # Errors
    /// A radius is negative, or a value is not finite or out of range.
    pub fn classify_spheres<T: Real>(&self, queries: &[Sphere<T, D>]) -> Result<Vec<State>> {
        collect(|states| self.classify_spheres_into(queries, states))
    }

    /// [`classify_spheres`](Self::classify_spheres), reusing the storage of `states`.
    ///
    /// # Errors
    /// A radius is negative, or a value is not finite or out of range.
    pub fn classify_spheres_into<T: Real>(
        &self,
        queries: &[Sphere<T, D>],
        states: &mut Vec<State>,
    ) -> Result<()> {
        answer_each!(queries, states, GRAIN, |simd, query| self.sphere_state(simd, query))
    }

    #[inline(always)]
    fn box_state<T: Real>(&self, query: &Aabb<T, D>) -> Result<State> {
        query.validate()?;
        let Some(window) = Window::new(&self.grid, &query.widen()) else { return Ok(State::Empty) };
        let depth = self.grid.depth();
        Ok(self.shared_state(
            window.clipped,
            #[inline(always)]
            |site, _| window.states(site, depth),
        ))
    }

    #[inline(always)]
    fn sphere_state<S: Simd, T: Real>(&self, simd: S, query: &Sphere<T, D>) -> Result<State> {
        query.validate()?;
        let sphere = query.widen();
        let Some(window) = Window::new(&self.grid, &sphere.aabb()) else { return Ok(State::Empty) };
        Ok(self.shared_state(
            window.clipped,
            #[inline(always)]
            |site, node| {
                // The window will do where it lies in one cell, or meets only a few that are split.
                let near = window.states(site, self.grid.depth()).touched;
                if window.is_within_one(self.grid.depth() - site.level)
                    || (near & !node.split() == 0 && near.count_ones() <= 4)
                {
                    return States { full: 0, touched: near };
                }
                let block = Block::new(simd, &self.grid, site.level, site.corner, u64::MAX);
                let States { full, touched } = block.classify_with(simd, &sphere);
                States { full, touched: touched & near }
            },
        ))
    }

    /// The state shared by the cells that a query meets. `probe` says how the query stands to the
    /// cells of a node.
    #[inline(always)]
    fn shared_state(&self, clipped: bool, probe: impl Fn(Site<D>, Node) -> States) -> State {
        let (mut met_empty, mut met_full) = (clipped, false);
        self.walk(
            #[inline(always)]
            |visit| {
                let (States { full: covered, touched }, node) =
                    (probe(visit.site, visit.node), visit.node);
                // A split cell is never uniform, so covering one settles the matter.
                let mixed = touched & (node.partial() | covered & node.split());
                met_empty |= touched & node.empty() | mixed != 0;
                met_full |= touched & node.full() | mixed != 0;
                (!(met_empty & met_full)).then_some(touched & node.split())
            },
        );
        if met_empty & met_full { State::Partial } else { State::from(met_full) }
    }
}

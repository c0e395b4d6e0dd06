//! Boxes in units of the finest cells.

use super::tiers::Site;
use crate::geometry::vector::per_axis;
use crate::shape::block::States;
use crate::{Aabb, Grid};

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
    pub const NOTHING: Self = Self { first: [0; D], last: [0; D], clipped: false };

    /// `None` if the box misses the grid. Along an axis with no extent, the box counts as a point.
    #[inline(always)]
    pub fn new(grid: &Grid<D>, query: &Aabb<f64, D>) -> Option<Self> {
        let (mut window, mut meets) = (Self::NOTHING, true);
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
    pub fn is_within_one(&self, height: u32) -> bool {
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

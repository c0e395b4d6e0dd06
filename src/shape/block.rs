//! The 64 cells of a node, as a shape sees them.

use super::span::{Span, Verdict};
use crate::geometry::morton::Brick;
use crate::geometry::vector::{per_axis, reach};
use crate::simd::{self, Bits, inlined, vectorized};
use crate::{Aabb, Grid, State};
use fearless_simd::{Level, f64x8, mask64x8, prelude::*};
use std::ops::{BitAnd, BitOr, Not};

/// A lattice of up to 64 cells in Morton order, given by the walls along each axis.
#[derive(Clone, Copy)]
pub struct Block<const D: usize> {
    low: [[f64; 8]; D],
    high: [[f64; 8]; D],
    /// No coordinate is larger, so this scales allowances for rounding.
    reach: f64,
    /// The cells to classify. The states of the others mean nothing.
    pub(crate) wanted: u64,
    level: Level,
}

/// The states of a block's cells, a bit for each.
#[derive(Clone, Copy, Default)]
pub struct States {
    pub(crate) full: u64,
    /// The cells that are full or partial.
    pub(crate) touched: u64,
}

/// Eight cells of a block.
pub(crate) struct Cells<S: Simd, const D: usize> {
    pub spans: [Span<S>; D],
    pub reach: f64,
}

/// A shape's test of eight cells, which must be `#[inline(always)]`.
pub(crate) trait Kernel<const D: usize> {
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S>;
}

/// An array with a value for each group of eight cells. Groups share most of their walls, and
/// unrolled, what they share is computed once.
macro_rules! each_group {
    (|$group:ident| $value:expr) => {
        each_group!($group, $value, 0 1 2 3 4 5 6 7)
    };
    ($group:ident, $value:expr, $($number:literal)*) => {
        [$({
            const $group: usize = $number;
            $value
        }),*]
    };
}
pub(super) use each_group;

/// The masks of eight groups as two words, inside and outside.
#[inline(always)]
pub(super) fn pack<S: Simd>(groups: [Verdict<S>; 8]) -> [u64; 2] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn word<S: Simd>([a, b, c, d, e, f, g, h]: [mask64x8<S>; 8]) -> u64 {
        let (low, high) = (a.narrow(b).narrow(c.narrow(d)), e.narrow(f).narrow(g.narrow(h)));
        low.narrow(high).to_bitmask()
    }
    [
        word(each_group!(|GROUP| groups[GROUP].inside)),
        word(each_group!(|GROUP| groups[GROUP].outside)),
    ]
}

impl<const D: usize> Block<D> {
    /// The `wanted` cells of `level` in the brick whose lowest cell is at `corner`.
    #[inline(always)]
    pub(crate) fn new<S: Simd>(
        simd: S,
        grid: &Grid<D>,
        level: u32,
        corner: [u32; D],
        wanted: u64,
    ) -> Self {
        let steps = f64x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (origin, size) = (grid.origin(), grid.size_at(level));
        let indices = per_axis!(|axis| steps + f64::from(corner[axis]));
        Self {
            low: per_axis!(|axis| *(indices[axis] * size + origin[axis])),
            high: per_axis!(|axis| *((indices[axis] + 1.0) * size + origin[axis])),
            reach: grid.reach(),
            wanted,
            level: simd.level(),
        }
    }

    /// A block whose only cell, number 0, is `cell`.
    #[inline]
    pub(crate) fn single(cell: &Aabb<f64, D>) -> Self {
        Self {
            low: per_axis!(|axis| [cell.min[axis]; 8]),
            high: per_axis!(|axis| [cell.max[axis]; 8]),
            reach: reach(cell.min).max(reach(cell.max)),
            wanted: 1,
            level: simd::level(),
        }
    }

    /// The same cells, overlapping a little, so that their interiors take in their old walls.
    pub(crate) fn padded(mut self) -> Self {
        let margin = 16.0 * f64::EPSILON * self.reach;
        self.low.as_flattened_mut().iter_mut().for_each(|wall| *wall -= margin);
        self.high.as_flattened_mut().iter_mut().for_each(|wall| *wall += margin);
        self
    }

    #[inline(always)]
    pub(crate) fn cell(&self, cell: usize) -> Aabb<f64, D> {
        let offset = Brick::<D>::OFFSETS[cell];
        Aabb {
            min: per_axis!(|axis| self.low[axis][usize::from(offset[axis] & 7)]),
            max: per_axis!(|axis| self.high[axis][usize::from(offset[axis] & 7)]),
        }
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Aabb<f64, D> {
        Aabb::new(self.cell(0).min, self.cell(63).max)
    }

    /// The walls of one layer of cells on `axis`.
    #[inline(always)]
    pub(crate) fn layer(&self, axis: usize, layer: usize) -> (f64, f64) {
        (self.low[axis][layer], self.high[axis][layer])
    }

    /// A number for each cell, eight at a time. `measure` must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(
        &self,
        simd: S,
        measure: impl Fn(&Cells<S, D>) -> f64x8<S>,
    ) -> [f64x8<S>; 8] {
        each_group!(|GROUP| measure(&self.group::<S, GROUP>(simd)))
    }

    pub(crate) fn reach(&self) -> f64 {
        self.reach
    }

    /// The cells whose interior the plane at `position` on `axis` passes through.
    pub(crate) fn crossed_by(&self, axis: usize, position: f64) -> u64 {
        let crossed = |&i: &usize| self.low[axis][i] < position && position < self.high[axis][i];
        let layer = |i: usize| Brick::<D>::layer(axis, i);
        (0..Brick::<D>::SIDE).filter(crossed).map(layer).fold(0, BitOr::bitor)
    }

    /// Classifies the wanted cells one at a time.
    #[inline(always)]
    pub(crate) fn classify_each(&self, classify: impl Fn(&Aabb<f64, D>) -> State) -> States {
        let mut states = States::default();
        for cell in Bits(self.wanted) {
            states.set(cell, classify(&self.cell(cell)));
        }
        states
    }

    /// Classifies the cells in vectors.
    #[inline]
    pub(crate) fn classify(&self, kernel: &impl Kernel<D>) -> States {
        States::from_masks(self.test(kernel))
    }

    /// [`classify`](Self::classify) for a caller that is already vectorized.
    #[inline(always)]
    pub(crate) fn classify_with<S: Simd>(&self, simd: S, kernel: &impl Kernel<D>) -> States {
        States::from_masks(self.test_with(simd, kernel))
    }

    /// The kernel's two masks, inside and outside, for all cells.
    #[inline]
    pub(crate) fn test(&self, kernel: &impl Kernel<D>) -> [u64; 2] {
        vectorized!(at self.level, simd => self.test_with(simd, kernel))
    }

    #[inline(always)]
    fn test_with<S: Simd>(&self, simd: S, kernel: &impl Kernel<D>) -> [u64; 2] {
        if self.wanted <= 0xff {
            let Verdict { inside, outside } = kernel.test(&self.group::<S, 0>(simd));
            return [inside.to_bitmask(), outside.to_bitmask()];
        }
        pack(each_group!(|GROUP| kernel.test(&self.group::<S, GROUP>(simd))))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn group<S: Simd, const GROUP: usize>(&self, simd: S) -> Cells<S, D> {
        let spans = per_axis!(|axis| {
            let pick =
                inlined!(|lane: usize| usize::from(Brick::<D>::OFFSETS[8 * GROUP + lane][axis]));
            Span::of_cells(simd, &self.low[axis], &self.high[axis], pick)
        });
        Cells { spans, reach: self.reach }
    }
}

impl States {
    pub(crate) const PARTIAL: Self = Self { full: 0, touched: u64::MAX };

    #[inline(always)]
    pub(super) fn from_masks([inside, outside]: [u64; 2]) -> Self {
        Self { full: inside, touched: inside | !outside }
    }

    #[inline(always)]
    pub(crate) fn partial(self) -> u64 {
        self.touched & !self.full
    }

    #[inline(always)]
    pub(crate) fn get(self, cell: usize) -> State {
        match (self.full >> cell & 1, self.touched >> cell & 1) {
            (1, _) => State::Full,
            (_, 1) => State::Partial,
            _ => State::Empty,
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, cell: usize, state: State) {
        self.full = self.full & !(1 << cell) | u64::from(state == State::Full) << cell;
        self.touched = self.touched & !(1 << cell) | u64::from(state != State::Empty) << cell;
    }
}

impl BitAnd for States {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { full: self.full & other.full, touched: self.touched & other.touched }
    }
}

impl BitOr for States {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { full: self.full | other.full, touched: self.touched | other.touched }
    }
}

impl Not for States {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { full: !self.touched, touched: !self.full }
    }
}

/// [`Shape::classify`](super::Shape::classify) for a shape that classifies whole blocks.
macro_rules! classify_as_block {
    ($dimensions:tt) => {
        fn classify(&self, cell: &$crate::Aabb<f64, $dimensions>) -> $crate::State {
            self.classify_block(&Block::single(cell)).get(0)
        }
    };
}
pub(crate) use classify_as_block;

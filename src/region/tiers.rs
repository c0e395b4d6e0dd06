use crate::geometry::morton::Brick;
use crate::geometry::vector::per_axis;
use crate::simd::low_bits;
use crate::{Cell, Grid};

/// The most tiers that a region has.
pub(super) const MAX_TIERS: usize = 11;

/// How a grid's levels fall into tiers of nodes. Tier 0 is the root.
#[derive(Clone, Copy)]
pub(super) struct Tiers<const D: usize> {
    depth: u32,
}

impl<const D: usize> Tiers<D> {
    #[inline(always)]
    pub fn of(grid: &Grid<D>) -> Self {
        Self { depth: grid.depth() }
    }

    #[inline(always)]
    pub fn last(self) -> usize {
        (self.depth.saturating_sub(1) / Brick::<D>::LEVELS) as usize
    }

    /// The number of levels under the cells of `tier`.
    #[inline(always)]
    pub fn height(self, tier: usize) -> u32 {
        (self.last() - tier) as u32 * Brick::<D>::LEVELS
    }

    /// The level of the cells of `tier`.
    #[inline(always)]
    pub fn level(self, tier: usize) -> u32 {
        self.depth - self.height(tier)
    }

    /// The number of cells that a node of `tier` uses.
    #[inline(always)]
    pub fn width(self, tier: usize) -> usize {
        if tier == 0 { 1 << (D as u32 * self.level(0)) } else { 64 }
    }

    #[inline(always)]
    pub fn root(self) -> Site<D> {
        Site { tier: 0, level: self.level(0), corner: [0; D] }
    }
}

/// Where a node is.
#[derive(Clone, Copy)]
pub(super) struct Site<const D: usize> {
    pub tier: usize,
    /// The level of the node's cells.
    pub level: u32,
    /// The coordinates of its first cell.
    pub corner: [u32; D],
}

impl<const D: usize> Site<D> {
    /// The node's cells that are in the grid.
    #[inline(always)]
    pub fn cells(self) -> u64 {
        low_bits(1 << (D as u32 * self.level).min(6))
    }

    #[inline(always)]
    pub fn coordinates(self, cell: usize) -> [u32; D] {
        per_axis!(|axis| self.corner[axis] + u32::from(Brick::<D>::OFFSETS[cell][axis]))
    }

    #[inline(always)]
    pub fn child(self, cell: usize) -> Self {
        let coordinates = self.coordinates(cell);
        Self {
            tier: self.tier + 1,
            level: self.level + Brick::<D>::LEVELS,
            corner: per_axis!(|axis| coordinates[axis] << Brick::<D>::LEVELS),
        }
    }

    /// The cell that the node fills.
    #[inline(always)]
    pub fn whole(self) -> Cell<D> {
        let key = crate::geometry::morton::encode(self.corner) >> 6;
        Cell { key, level: self.level.saturating_sub(Brick::<D>::LEVELS) }
    }

    /// The node's cells whose coordinates are in `start..end` on every axis.
    #[inline(always)]
    pub fn cells_between(self, start: [u32; D], end: [u32; D]) -> u64 {
        let mut cells = u64::MAX;
        for axis in 0..D {
            cells &= self.layers(axis, start[axis], end[axis]);
        }
        cells
    }

    /// The node's cells whose coordinate on `axis` is in `start..end`.
    #[inline(always)]
    pub fn layers(self, axis: usize, start: u32, end: u32) -> u64 {
        let start = start.saturating_sub(self.corner[axis]).min(8) as usize;
        let end = end.saturating_sub(self.corner[axis]).min(8) as usize;
        Brick::<D>::BELOW[axis][end] & !Brick::<D>::BELOW[axis][start]
    }
}

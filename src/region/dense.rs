//! Dense arrays of cells, in and out. In all of them x runs fastest.

use super::build::{Context, Source};
use super::node::{SPLIT, state_of};
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::error::{Fault, require, require_length};
use crate::geometry::morton::Brick;
use crate::geometry::vector::per_axis;
use crate::simd::{Bits, vectorized};
use crate::{Error, Grid, Result, State};
use fearless_simd::{prelude::*, u8x64};
use std::ops::Range;

/// The most cells in a dense result: a whole octree of depth 11.
const MAX_CELLS: u64 = 1 << 33;

/// Finds the cells of a box in its array.
struct Layout<const D: usize> {
    start: [u32; D],
    end: [u32; D],
    strides: [usize; D],
    /// How far each cell of a node is from its first, in the array.
    offsets: [usize; 64],
}

impl<const D: usize> Layout<D> {
    fn new(start: [u32; D], end: [u32; D]) -> Self {
        let extent = |axis: usize| (end[axis] - start[axis]) as usize;
        let strides = per_axis!(|axis| (0..axis).map(extent).product());
        let offsets = std::array::from_fn(|cell| {
            let zyx: [u8; D] = morton_encoding::morton_decode_array(cell as u32);
            zyx.iter().rev().zip(strides).map(|(&steps, stride)| usize::from(steps) * stride).sum()
        });
        Self { start, end, strides, offsets }
    }

    /// The index of a cell. It wraps for one before the start, so that offsets can still be added.
    #[inline(always)]
    fn index(&self, coordinates: [u32; D]) -> usize {
        let mut index = 0_usize;
        for axis in 0..D {
            let steps = (coordinates[axis] as usize).wrapping_sub(self.start[axis] as usize);
            index = index.wrapping_add(steps.wrapping_mul(self.strides[axis]));
        }
        index
    }

    /// The cells at `site` that reach into the box, which are `height` levels above the finest.
    #[inline(always)]
    fn cells_at(&self, site: Site<D>, height: u32) -> u64 {
        let start = per_axis!(|axis| self.start[axis] >> height);
        site.cells_between(start, per_axis!(|axis| self.end[axis].div_ceil(1 << height)))
    }
}

struct DenseSource<'a, C, const D: usize> {
    cells: &'a [C],
    layout: Layout<D>,
    depth: u32,
}

impl<C: Copy + Into<State> + Sync, const D: usize> Source<D> for DenseSource<'_, C, D> {
    type Note = ();
    type Scratch = ();

    #[inline(always)]
    fn node<S: Simd>(&self, simd: S, site: Site<D>, _: Context<(), ()>) -> Node {
        let cells = self.layout.cells_at(site, self.depth - site.level);
        if site.level < self.depth {
            return Node::filled(SPLIT).only(cells);
        }
        let (mut codes, near) = ([0; 64], &self.cells[self.layout.index(site.corner)..]);
        if cells == u64::MAX {
            // Cells come in pairs that are adjacent along x.
            for cell in (0..64).step_by(2) {
                let pair = &near[self.layout.offsets[cell]..][..2];
                (codes[cell], codes[cell + 1]) = (pair[0].into() as u8, pair[1].into() as u8);
            }
        } else {
            for cell in Bits(cells) {
                codes[cell] = near[self.layout.offsets[cell]].into() as u8;
            }
        }
        let codes = u8x64::simd_from(simd, codes);
        Node {
            low: codes.simd_eq(State::Partial as u8).to_bitmask(),
            high: codes.simd_eq(State::Full as u8).to_bitmask(),
        }
    }
}

impl<const D: usize> Region<D> {
    /// The region of an array of `bool` or [`State`], with x running fastest. The array has `size`
    /// cells along each axis and starts at the grid's origin; the rest of the grid is empty.
    ///
    /// # Errors
    /// The array does not fit in the grid, or its length is not the product of `size`.
    pub fn from_dense<C>(cells: &[C], size: [u32; D], grid: Grid<D>) -> Result<Self>
    where
        C: Copy + Into<State> + Sync,
    {
        require(size.iter().all(|&n| n <= grid.resolution()), "dense array", Fault::OutsideGrid)?;
        let expected = size.iter().fold(1_usize, |product, &n| product.saturating_mul(n as usize));
        require_length("the dense array", cells.len(), expected)?;
        let source = DenseSource { cells, layout: Layout::new([0; D], size), depth: grid.depth() };
        Self::from_source(grid, &source, &[], &BuildOptions::UNLIMITED)
    }

    /// The state of every finest cell, with x running fastest.
    ///
    /// # Errors
    /// There are more than 2³³ cells.
    pub fn to_dense(&self) -> Result<Vec<State>> {
        self.to_dense_slab(0, 0..self.grid.resolution())
    }

    /// The states of the finest cells whose coordinate on `axis` is in `layers`, with x running
    /// fastest.
    ///
    /// # Errors
    /// The axis or the layers are not in the grid, or there are more than 2³³ cells.
    pub fn to_dense_slab(&self, axis: usize, layers: Range<u32>) -> Result<Vec<State>> {
        require(layers.start <= layers.end, "slab", Fault::Inverted)?;
        require(axis < D && layers.end <= self.grid.resolution(), "slab", Fault::OutsideGrid)?;
        let count = (layers.len() as u64) << (self.grid.depth() * (D as u32 - 1));
        if count > MAX_CELLS.min(isize::MAX as u64) {
            return Err(Error::ResultTooLarge { limit: MAX_CELLS, advice: "take a thinner slab" });
        }
        let (mut start, mut end) = ([0; D], [self.grid.resolution(); D]);
        (start[axis], end[axis]) = (layers.start, layers.end);
        let layout = Layout::new(start, end);

        let mut states = vec![State::Empty; count as usize];
        vectorized!(simd => self.walk(#[inline(always)] |visit| {
            let height = self.grid.depth() - visit.site.level;
            let within = layout.cells_at(visit.site, height);
            let (cells, first) = (within & !visit.node.empty(), layout.index(visit.site.corner));
            if height == 0 && within == u64::MAX {
                let (codes, near) = (visit.node.bytes(simd, [0, 1, 2, 1]), &mut states[first..]);
                let own = codes.map(state_of);
                for row in Brick::<D>::ROWS.chunks_exact(Brick::<D>::SIDE) {
                    let places = &mut near[layout.offsets[usize::from(row[0])]..][..row.len()];
                    places.iter_mut().zip(row).for_each(|(place, &cell)| *place = own[usize::from(cell)]);
                }
            } else if height == 0 {
                for cell in Bits(cells) {
                    states[first.wrapping_add(layout.offsets[cell])] = state_of(visit.node.code(cell));
                }
            }
            (count > 0).then_some(cells)
        }));
        Ok(states)
    }
}

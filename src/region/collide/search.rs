//! The leaf with the least of some measure, best first.

use crate::region::node::{SPLIT, state_of};
use crate::region::tiers::{MAX_TIERS, Site};
use crate::region::{Node, Region};
use crate::shape::block::{Block, Cells};
use crate::{Aabb, State};
use fearless_simd::{f64x8, mask64x8, prelude::*, u64x8};

/// Something to measure cells by. All methods must be `#[inline(always)]`.
pub(super) trait Measure<const D: usize> {
    /// For each cell, a number from zero to the measure of any cell in it.
    fn lower_bounds<S: Simd>(&self, cells: &Cells<S, D>) -> f64x8<S>;

    fn exact(&self, cell: &Aabb<f64, D>) -> f64;
}

pub(super) struct Found<const D: usize> {
    pub measure: f64,
    pub cell: Aabb<f64, D>,
    pub state: State,
}

/// A node whose `cells` are still to be looked at. A cell's key is its lower bound, with its number
/// in place of the last six bits.
#[derive(Clone, Copy)]
struct Frame<S: Simd, const D: usize> {
    keys: [u64x8<S>; 8],
    cells: u64,
    index: usize,
    site: Site<D>,
}

impl<const D: usize> Region<D> {
    /// Of the leaves that `leaves` picks from each node, the one of least measure, if that is
    /// within `limit`.
    #[inline(always)]
    pub(super) fn least<S: Simd>(
        &self,
        simd: S,
        measure: &impl Measure<D>,
        leaves: impl Fn(Node) -> u64,
        limit: f64,
    ) -> Option<Found<D>> {
        let mut stack = [const { None::<Frame<S, D>> }; MAX_TIERS];
        let (mut height, mut opening) = (0, Some((0, self.tiers().root())));
        // A measure must be under this, as bits, which order as positive numbers do.
        let (mut best, mut bound) = (None, limit.min(f64::MAX).to_bits() + 1);
        loop {
            if let Some((index, site)) = opening.take() {
                let block = Block::new(simd, &self.grid, site.level, site.corner, u64::MAX);
                let bounds = block.measure(
                    simd,
                    #[inline(always)]
                    |cells| measure.lower_bounds(cells),
                );
                let mut keys = [u64x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]); 8];
                for group in 0..8 {
                    keys[group] |=
                        bounds[group].to_bits() & (u64::MAX >> 1 & !63) | (8 * group as u64);
                }
                let cells = (leaves(self.nodes[index]) | self.nodes[index].split()) & site.cells();
                stack[height] = Some(Frame { keys, cells, index, site });
                height += 1;
            }
            let frame = stack[height - 1].as_mut().expect("pushed before");
            let mut least = u64x8::splat(simd, u64::MAX >> 1);
            for group in 0..8 {
                let open = mask64x8::from_bitmask(simd, frame.cells >> (8 * group));
                least = open.select(least.min(frame.keys[group]), least);
            }
            let key = least.reduce_min();
            if key & !63 >= bound {
                height -= 1;
                if height == 0 {
                    return best;
                }
                continue;
            }
            let cell = key as usize % 64;
            frame.cells ^= 1 << cell;
            let code = self.nodes[frame.index].code(cell);
            if code == SPLIT {
                opening = Some((self.child(frame.index, cell), frame.site.child(cell)));
                continue;
            }
            let cell = self.grid.cell_bounds(frame.site.level, frame.site.coordinates(cell));
            let exact = measure.exact(&cell) + 0.0;
            if exact.to_bits() < bound {
                (best, bound) =
                    (Some(Found { measure: exact, cell, state: state_of(code) }), exact.to_bits());
            }
        }
    }
}

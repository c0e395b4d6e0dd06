//! The leaf with the least of some measure, best first.

use crate::region::Region;
use crate::region::node::{SPLIT, state_of};
use crate::region::tiers::{MAX_TIERS, Site};
use crate::shape::block::{Block, Cells};
use crate::simd::lanes::{LANES, Lanes};
use crate::{Aabb, State};
use fearless_simd::{f64x8, prelude::*};

pub(super) const OUTER: &[State] = &[State::Partial, State::Full];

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

/// A node whose `cells` are still to be looked at. A cell's key is the leading bits of its lower
/// bound, then six for its number.
#[derive(Clone, Copy)]
struct Frame<S: Simd, const D: usize> {
    keys: [Lanes<u32, S>; 4],
    cells: u64,
    index: usize,
    site: Site<D>,
}

impl<const D: usize> Region<D> {
    /// Of the leaves with these `states`, the one of least measure, if that is
    /// within `limit`.
    #[inline(always)]
    pub(super) fn least<S: Simd>(
        &self,
        simd: S,
        measure: &impl Measure<D>,
        states: &[State],
        limit: f64,
    ) -> Option<Found<D>> {
        let [empty, partial, full] = [State::Empty, State::Partial, State::Full]
            .map(|state| u64::from(states.contains(&state)).wrapping_neg());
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
                let mut keys = [Lanes::splat(simd, 0); 4];
                for part in 0..4 {
                    let leading = (bounds[2 * part].to_bits() >> 31)
                        .narrow(bounds[2 * part + 1].to_bits() >> 31)
                        & !63;
                    keys[part] = Lanes::new(simd, *leading) + Lanes::counting(simd, part * LANES);
                }
                let node = self.nodes[index];
                let leaves = node.empty() & empty | node.partial() & partial | node.full() & full;
                let cells = (leaves | node.split()) & site.cells();
                stack[height] = Some(Frame { keys, cells, index, site });
                height += 1;
            }
            let frame = stack[height - 1].as_mut().expect("pushed before");
            let mut least = Lanes::splat(simd, u32::MAX);
            for part in 0..4 {
                least = least
                    .min(frame.keys[part])
                    .select((frame.cells >> (part * LANES)) as u32 & 0xffff, least);
            }
            let key = least.least();
            if u64::from(key & !63) << 31 >= bound {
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

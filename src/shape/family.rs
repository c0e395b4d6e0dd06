//! The children of one node, classified together.
//!
//! A sphere or a box is a combination of one term for each axis. Sibling nodes share their walls,
//! so each term is computed once for all of them. Only an octree's nodes share enough to gain.

use super::block::{Cells, Kernel, States, each_group, pack};
use super::span::{Span, Verdict};
use crate::Grid;
use crate::geometry::morton::Brick;
use crate::geometry::vector::per_axis;
use crate::simd::{Bits, inlined, vectorized};
use fearless_simd::{f64x8, prelude::*};

/// A kernel that looks at each axis alone first. Both methods must be `#[inline(always)]`.
pub(crate) trait Separable<const D: usize> {
    fn term<S: Simd>(&self, axis: usize, span: Span<S>) -> Span<S>;

    fn combine<S: Simd>(terms: [Span<S>; D]) -> Verdict<S>;
}

impl<K: Separable<D>, const D: usize> Kernel<D> for K {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, D>) -> Verdict<S> {
        K::combine(per_axis!(|axis| self.term(axis, cells.spans[axis])))
    }
}

/// Some of the 64 blocks that fill the cells of one node.
pub struct Family<'a, const D: usize> {
    pub(crate) grid: &'a Grid<D>,
    /// The level of the blocks' cells.
    pub(crate) level: u32,
    /// The coordinates of the lowest of those cells.
    pub(crate) corner: [u32; D],
    pub(crate) members: u64,
}

impl<const D: usize> Family<'_, D> {
    /// Puts the states of the members at the front of `states`, in order, and says if it did.
    #[inline]
    pub(crate) fn classify<K: Separable<D>>(&self, kernel: &K, states: &mut [States; 64]) -> bool {
        if D == 3 {
            vectorized!(simd => self.classify_with(simd, kernel, states));
        }
        D == 3
    }

    #[inline(always)]
    fn classify_with<S: Simd, K: Separable<D>>(
        &self,
        simd: S,
        kernel: &K,
        states: &mut [States; 64],
    ) {
        let steps = f64x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (origin, size) = (self.grid.origin(), self.grid.size_at(self.level));
        let terms_from = inlined!(|axis: usize, first: u32| {
            let index = steps + f64::from(self.corner[axis] + first);
            let (low, high) = (index * size + origin[axis], (index + 1.0) * size + origin[axis]);
            kernel.term(axis, Span { low, high })
        });
        // The family is eight groups of 2 × 2 × 2 cells wide.
        let spread = inlined!(|axis: usize| {
            let halves = [terms_from(axis, 0), terms_from(axis, 8)];
            each_group!(|GROUP| {
                let Span { low, high } = halves[GROUP / 4];
                Span::of_cells(
                    simd,
                    &low,
                    &high,
                    #[inline(always)]
                    |lane| 2 * GROUP % 8 + (lane >> axis & 1),
                )
            })
        });
        let terms = [spread(0), spread(1), spread(D - 1)];
        for (member, states) in Bits(self.members).zip(states) {
            let place = Brick::<D>::OFFSETS[member];
            let own = per_axis!(|axis| &terms[axis][2 * usize::from(place[axis] % 4)..][..2]);
            let verdicts =
                each_group!(|GROUP| K::combine(per_axis!(|axis| own[axis][GROUP >> axis & 1])));
            *states = States::from_masks(pack(verdicts));
        }
    }
}

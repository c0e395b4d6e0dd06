//! Boxes, sixteen at a time.

use super::{Arena, Node, halves};
use crate::geometry::vector::per_axis;
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::low_bits;
use crate::{Aabb, Real};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// The lowest corners of sixteen boxes, and the highest.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<T, S, const D: usize>(pub [Lanes<T, S>; D], pub [Lanes<T, S>; D]);

/// The columns of the items' lowest corners, and of their highest.
#[derive(Clone, Copy)]
pub(crate) struct BoxColumns<'a, T, const D: usize>(pub [&'a [T]; D], pub [&'a [T]; D]);

impl<T: Real, const D: usize> Arena<T, D> {
    /// The bounds of the items, which are not points.
    #[inline(always)]
    pub fn boxes(&self) -> BoxColumns<'_, T, D> {
        BoxColumns(self.axes(0), self.axes(D))
    }

    #[inline(always)]
    pub fn prefetch_boxes(&self, leaf: Range<usize>) {
        for column in 0..2 * D {
            prefetch_index(self.column(column), leaf.start);
            prefetch_index(self.column(column), leaf.end - 1);
        }
    }
}

impl<T: Real, S: Simd, const D: usize> Boxes<T, S, D> {
    #[inline(always)]
    pub fn of_children(simd: S, node: &Node<T, D>) -> Self {
        Self(
            per_axis!(|axis| Lanes::new(simd, node.min[axis])),
            per_axis!(|axis| Lanes::new(simd, node.max[axis])),
        )
    }

    #[inline(always)]
    pub fn overlapping(&self, other: &Aabb<T, D>) -> u32 {
        // A difference has the sign of the comparison, and one mask costs less than six.
        let gaps = per_axis!(|axis| {
            let (low, high) = (self.0[axis], self.1[axis]);
            (low - low.all(other.max[axis])).max(low.all(other.min[axis]) - high)
        });
        let widest = gaps[0].max(gaps[1]);
        (if D == 2 { widest } else { widest.max(gaps[D - 1]) }).le(widest.all(T::ZERO))
    }
}

impl<T: Real, const D: usize> BoxColumns<'_, T, D> {
    #[inline(always)]
    pub fn get(&self, position: usize) -> Aabb<T, D> {
        Aabb::new(
            per_axis!(|axis| self.0[axis][position]),
            per_axis!(|axis| self.1[axis][position]),
        )
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, at: usize) -> Boxes<T, S, D> {
        Boxes(
            per_axis!(|axis| Lanes::load(simd, self.0[axis], at)),
            per_axis!(|axis| Lanes::load(simd, self.1[axis], at)),
        )
    }

    #[inline(always)]
    pub fn halves<S: Simd>(&self, simd: S, leaf: &Range<usize>) -> [Boxes<T, S, D>; 2] {
        let [first, second] = halves(leaf);
        [self.at(simd, first), self.at(simd, second)]
    }

    /// The mask of a leaf's items that meet `window`.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, leaf: &Range<usize>, window: &Aabb<T, D>) -> u32 {
        let [first, second] = self.halves(simd, leaf);
        (first.overlapping(window) | second.overlapping(window) << LANES)
            & low_bits(leaf.len()) as u32
    }
}

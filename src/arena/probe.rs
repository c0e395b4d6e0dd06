//! Distances from a query to sixteen boxes or points at once.
//!
//! Every step is a rounded operation that keeps order, and the same one for a box as for a point.
//! So the distance to a box is never more than the computed distance to a point in it, and pruning
//! needs no margin. An image's offset is added to the difference, which makes a pair's distance
//! the same from both ends.

use super::Node;
use crate::geometry::periodic::Image;
use crate::geometry::vector::per_axis;
use crate::simd::lanes::{Lanes, length_squared};
use crate::{Aabb, Real};
use fearless_simd::Simd;

/// A query box, or point, that looks at one image of a tree.
#[derive(Clone, Copy)]
pub(crate) struct Probe<T, S, const D: usize> {
    pub simd: S,
    pub bounds: Aabb<T, D>,
    pub image: Image<T, D>,
}

impl<T: Real, S: Simd, const D: usize> Probe<T, S, D> {
    /// The squared distance to the nearest point of each child.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nearest(&self, node: &Node<T, D>) -> Lanes<T, S> {
        let [low, high] = self.corners(node);
        self.gap_squared(low, high)
    }

    /// The squared distance between the farthest points of the query and of each child.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn farthest(&self, node: &Node<T, D>) -> Lanes<T, S> {
        let [low, high] = self.corners(node);
        length_squared(per_axis!(|axis| {
            self.ahead(axis, high[axis], self.bounds.min).max(self.behind(
                axis,
                low[axis],
                self.bounds.max,
            ))
        }))
    }

    /// The squared distance to each of some boxes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gap_squared(&self, low: [Lanes<T, S>; D], high: [Lanes<T, S>; D]) -> Lanes<T, S> {
        length_squared(per_axis!(|axis| {
            let gap = self.ahead(axis, low[axis], self.bounds.max).max(self.behind(
                axis,
                high[axis],
                self.bounds.min,
            ));
            gap.max(gap.all(T::ZERO))
        }))
    }

    /// The squared distance from a query that is a point to the points from `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn distance_squared(&self, axes: [&[T]; D], at: usize) -> Lanes<T, S> {
        self.distance_squared_to(per_axis!(|axis| Lanes::load(self.simd, axes[axis], at)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn distance_squared_to(&self, points: [Lanes<T, S>; D]) -> Lanes<T, S> {
        length_squared(per_axis!(|axis| self.ahead(axis, points[axis], self.bounds.min)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn corners(&self, node: &Node<T, D>) -> [[Lanes<T, S>; D]; 2] {
        [
            per_axis!(|axis| Lanes::new(self.simd, node.min[axis])),
            per_axis!(|axis| Lanes::new(self.simd, node.max[axis])),
        ]
    }

    /// How far the images of `values` are past `corner`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ahead(&self, axis: usize, values: Lanes<T, S>, corner: [T; D]) -> Lanes<T, S> {
        let difference = values - values.all(corner[axis]);
        if self.image.shifted {
            difference + values.all(self.image.offset[axis])
        } else {
            difference
        }
    }

    /// Exactly the negative of [`ahead`](Self::ahead).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn behind(&self, axis: usize, values: Lanes<T, S>, corner: [T; D]) -> Lanes<T, S> {
        let difference = values.all(corner[axis]) - values;
        if self.image.shifted {
            difference - values.all(self.image.offset[axis])
        } else {
            difference
        }
    }
}

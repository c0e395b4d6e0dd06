//! The two walks that serve every query: in order, and nearest first.

use super::probe::Probe;
use super::{Arena, LEAF, MAX_HEIGHT, Node};
use crate::geometry::periodic::Image;
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Bits, vectorized};
use crate::{Aabb, Real};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// A tree of more items than this is unlikely to be in cache.
pub(super) const CACHED_ITEMS: usize = 250_000;

/// A search for the items with the least of some measure. Ties go to the lower position. All
/// methods must be `#[inline(always)]`.
pub(crate) trait Search<T, S, const D: usize> {
    /// Whether one item is enough, so that the first leaf all but settles the bound.
    const WANTS_ONE: bool;

    /// For each child, no more than the measure of any item in it.
    fn lower_bounds(&self, node: &Node<T, D>) -> Lanes<T, S>;

    /// The measure and position past which no item is wanted.
    fn bound(&self) -> (T, u32);

    fn leaf(&mut self, positions: Range<usize>);
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// Walks in order into the children whose mask `visit` returns, until it returns `None`.
    /// `visit` also gets the node's number, and deals with the leaves of a twig itself.
    #[inline(always)]
    pub fn walk(&self, mut visit: impl FnMut(&Node<T, D>, usize) -> Option<u32>) -> Option<()> {
        let (mut stack, mut height) = ([(0, 0); MAX_HEIGHT], 0);
        let Some(mut number) = self.nodes.len().checked_sub(1) else { return Some(()) };
        loop {
            let node = &self.nodes[number];
            let children = visit(node, number)? & if node.is_twig { 0 } else { node.used() };
            stack[height] = (node.first_child, children);
            height += usize::from(children != 0);
            if height == 0 {
                return Some(());
            }
            let (first_child, children) = &mut stack[height - 1];
            number = (*first_child + children.trailing_zeros()) as usize;
            *children &= *children - 1;
            height -= usize::from(*children == 0);
        }
    }

    /// Shows `search` every leaf that may hold a wanted item, nearest child first.
    #[inline(always)]
    pub fn search<S: Simd, F: Search<T, S, D>>(&self, simd: S, search: &mut F) {
        let Some(mut node) = self.nodes.last() else { return };
        let mut measures = search.lower_bounds(node);
        let mut children = node.used() & wanted(simd, node, measures, search.bound());
        let (mut stack, mut height) = ([(node, 0, [T::ZERO; LANES]); MAX_HEIGHT], 0);
        loop {
            while children == 0 {
                if height == 0 {
                    return;
                }
                height -= 1;
                (node, children, measures) =
                    (stack[height].0, stack[height].1, Lanes::new(simd, stack[height].2));
                children &= wanted(simd, node, measures, search.bound());
            }
            let lane = nearest_lane(simd, measures, children);
            children ^= 1 << lane;
            if !node.is_twig {
                stack[height] = (node, children, measures.values);
                height += 1;
                node = &self.nodes[node.first_child as usize + lane];
                measures = search.lower_bounds(node);
                children = node.used() & wanted(simd, node, measures, search.bound());
                continue;
            }
            // The runner-up is often needed too, and out of cache it is best fetched meanwhile.
            if self.len > CACHED_ITEMS && children != 0 {
                self.prefetch_leaf(node.positions(nearest_lane(simd, measures, children)));
            }
            search.leaf(node.positions(lane));
            children &= wanted(simd, node, measures, search.bound());
            if F::WANTS_ONE {
                // The few leaves that are left do not wait for each other, so their loads overlap.
                for lane in Bits(std::mem::take(&mut children).into()) {
                    search.leaf(node.positions(lane));
                }
            }
        }
    }

    /// Starts loading the nodes and the leaf nearest to each of at most [`LEAF`] points. They descend
    /// together, so that their cache misses overlap.
    pub fn prefetch_paths(&self, points: impl ExactSizeIterator<Item = [T; D]> + Clone) {
        let (mut numbers, mut at_leaves) =
            ([self.nodes.len().saturating_sub(1); LEAF], self.len == 0);
        vectorized!(simd => {
            while !at_leaves {
                for (number, point) in numbers.iter_mut().zip(points.clone()) {
                    let (node, probe) = (&self.nodes[*number], Probe { simd, bounds: Aabb::at(point), image: Image::HOME });
                    let lane = nearest_lane(simd, probe.nearest(node), node.used());
                    (*number, at_leaves) = (node.first_child as usize + lane, node.is_twig);
                    if node.is_twig {
                        self.prefetch_leaf(node.positions(lane));
                    } else {
                        self.prefetch_node(*number);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn prefetch_leaf(&self, leaf: Range<usize>) {
        for position in [leaf.start, (leaf.start + leaf.end) / 2, leaf.end - 1] {
            for axis in self.axes(0) {
                prefetch_index(axis, position);
            }
            prefetch_index(&self.order, position);
        }
    }

    #[inline(always)]
    fn prefetch_node(&self, number: usize) {
        // The corners come first, and the rest of the node follows them.
        let corners = self.nodes[number].min.as_flattened();
        for line in 0..size_of::<Node<T, D>>() / 64 {
            prefetch_index(corners, line * 64 / size_of::<T>());
        }
    }
}

/// The children that may hold an item before `bound`.
#[inline(always)]
pub(super) fn wanted<T: Real, S: Simd, const D: usize>(
    simd: S,
    node: &Node<T, D>,
    measures: Lanes<T, S>,
    (bound, position): (T, u32),
) -> u32 {
    let early = Lanes::load(simd, &node.starts, 0).le(Lanes::splat(simd, position));
    measures.lt(measures.all(bound)) | measures.le(measures.all(bound)) & early
}

/// One of the `lanes` whose measure is least, or very nearly: the order only affects speed.
#[inline(always)]
fn nearest_lane<T: Real, S: Simd>(simd: S, measures: Lanes<T, S>, lanes: u32) -> usize {
    // On the way down the query is mostly within a child, and that is quicker to tell.
    let within = measures.le(measures.all(T::ZERO)) & lanes;
    if within != 0 {
        return within.trailing_zeros() as usize;
    }
    let keys = measures.map(
        #[inline(always)]
        |measure: T| measure.rank() & !15,
    ) + Lanes::counting(simd, 0);
    keys.or(lanes, u32::MAX).least() as usize % LANES
}

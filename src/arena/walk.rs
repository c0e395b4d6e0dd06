//! The two walks that serve every query: in order, and nearest first.

use super::{Arena, MAX_HEIGHT, Node};
use crate::Real;
use crate::simd::lanes::{LANES, Lanes};
use fearless_simd::Simd;
use std::ops::Range;

/// A search for the items with the least of some measure. Ties go to the lower position. All
/// methods must be `#[inline(always)]`.
pub(crate) trait Search<T, S, const D: usize> {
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
        let mut number = self.nodes.len() - 1;
        loop {
            let node = &self.nodes[number];
            let children = visit(node, number)? & if node.is_twig { 0 } else { node.used() };
            stack[height % MAX_HEIGHT] = (node.first_child, children);
            height += usize::from(children != 0);
            if height == 0 {
                return Some(());
            }
            let (first_child, children) = &mut stack[(height - 1) % MAX_HEIGHT];
            number = (*first_child + children.trailing_zeros()) as usize;
            *children &= *children - 1;
            height -= usize::from(*children == 0);
        }
    }

    /// Shows `search` every leaf that may hold a wanted item, nearest child first.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, search: &mut impl Search<T, S, D>) {
        let mut node = &self.nodes[self.nodes.len() - 1];
        let (mut measures, mut children) = (search.lower_bounds(node), node.used());
        let (mut stack, mut height) = ([(node, 0); MAX_HEIGHT], 0);
        let mut saved = [[T::ZERO; LANES]; MAX_HEIGHT];
        loop {
            let (bound, position) = search.bound();
            let early = Lanes::load(simd, &node.starts, 0).le(Lanes::splat(simd, position));
            children &= measures.lt(measures.all(bound)) | measures.le(measures.all(bound)) & early;
            if children == 0 {
                if height == 0 {
                    return;
                }
                height -= 1;
                (node, children) = stack[height % MAX_HEIGHT];
                measures = Lanes::new(simd, saved[height % MAX_HEIGHT]);
                continue;
            }
            // The order only affects speed, so the lane's number can replace the lowest bits.
            let keys = measures.map(
                #[inline(always)]
                |measure: T| measure.rank() & !15,
            ) + Lanes::counting(simd, 0);
            let lane = keys.or(children, u32::MAX).least() as usize % LANES;
            children ^= 1 << lane;
            if node.is_twig {
                search.leaf(node.positions(lane));
            } else {
                (stack[height % MAX_HEIGHT], saved[height % MAX_HEIGHT]) =
                    ((node, children), measures.values);
                height += 1;
                node = &self.nodes[node.first_child as usize + lane];
                (measures, children) = (search.lower_bounds(node), node.used());
            }
        }
    }
}

use super::node::SPLIT;
use super::tiers::{MAX_TIERS, Site};
use super::{Node, Region};
use std::ops::Range;

/// A node met on a walk.
#[derive(Clone, Copy)]
pub(super) struct Visit<const D: usize> {
    pub site: Site<D>,
    pub node: Node,
    /// Its place in the region. It means nothing below a leaf.
    pub index: usize,
}

impl<const D: usize> Region<D> {
    /// Walks depth first into the cells that `visit` returns, until it returns `None`. Entering a
    /// leaf visits a node of 64 such leaves. The last tier's cells are never entered.
    #[inline(always)]
    pub(super) fn walk(&self, mut visit: impl FnMut(&Visit<D>) -> Option<u64>) {
        let mut here = Visit { site: self.tiers().root(), node: self.nodes[0], index: 0 };
        let (mut stack, mut height) = ([const { None }; MAX_TIERS], 0);
        loop {
            let Some(mut cells) = visit(&here) else { return };
            if here.site.level == self.grid.depth() || cells == 0 {
                if height == 0 {
                    return;
                }
                height -= 1;
                (here, cells) = stack[height].expect("pushed before");
            }
            let (cell, others) = (cells.trailing_zeros() as usize, cells & (cells - 1));
            stack[height] = Some((here, others));
            height += usize::from(others != 0);
            here = match here.node.code(cell) {
                SPLIT => {
                    let index = self.child(here.index, cell);
                    Visit { site: here.site.child(cell), node: self.nodes[index], index }
                }
                code => Visit { site: here.site.child(cell), node: Node::filled(code), index: 0 },
            };
        }
    }

    /// Adjacent `nodes` of `tier`, then their descendants in each lower tier, which are adjacent too.
    #[inline(always)]
    pub(super) fn tier_ranges(
        &self,
        tier: usize,
        nodes: Range<usize>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        std::iter::successors(Some((tier, nodes)), |(tier, nodes)| {
            let first = |index: usize| self.first_child.get(index).map(|&first| first as usize);
            let children = first(nodes.start)?..first(nodes.end)?;
            (!children.is_empty()).then_some((tier + 1, children))
        })
    }
}

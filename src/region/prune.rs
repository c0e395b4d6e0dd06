//! Making trees smaller: merging equal siblings, painting partial cells, and dropping levels.

use super::build::{Context, Source};
use super::cursor::Cursor;
use super::node::any_uniform;
use super::tiers::{Site, Tiers};
use super::{BuildOptions, Node, Region};
use crate::geometry::cell::check_depth;
use crate::simd::{Bits, vectorized};
use crate::{Grid, Result, State};
use fearless_simd::Simd;

impl<const D: usize> Region<D> {
    /// The region with partial cells made empty. It lies within the solid.
    #[must_use]
    pub fn inner(&self) -> Self {
        self.painted(State::Empty)
    }

    /// The region with partial cells made full, as the classic algorithm does. It holds the solid.
    #[must_use]
    pub fn outer(&self) -> Self {
        self.painted(State::Full)
    }

    /// The same solid at a lower depth: a cell with unequal parts becomes partial.
    ///
    /// # Errors
    /// `depth` is greater than the grid's.
    pub fn coarsen(&self, depth: u32) -> Result<Self> {
        check_depth(depth, self.grid.depth())?;
        Self::from_source(self.grid.with_depth(depth)?, self, &[], &BuildOptions::UNLIMITED)
    }

    fn painted(&self, state: State) -> Self {
        let paint = |mut node: Node| {
            node.paint(node.partial(), state as u8);
            node
        };
        Self::merged(self.grid, self.nodes.iter().copied().map(paint).collect())
    }

    /// The region of nodes that are in order, but may be uniform.
    pub(super) fn merged(grid: Grid<D>, mut nodes: Vec<Node>) -> Self {
        vectorized!(_ => merge(&mut nodes, Tiers::of(&grid).last()));
        nodes.shrink_to_fit();
        Self::from_nodes(grid, nodes)
    }
}

/// Folds each uniform node into its parent's cell, from the last tier up, and then drops it.
/// Uniform nodes are often few, so runs without any are passed over whole.
#[inline(always)]
fn merge(nodes: &mut Vec<Node>, last_tier: usize) {
    let mut tier_starts = vec![0, 1];
    for tier in 0..last_tier {
        let mut end = tier_starts[tier + 1];
        for node in &nodes[tier_starts[tier]..end] {
            end += node.split().count_ones() as usize;
        }
        tier_starts.push(end);
    }
    for tier in (0..last_tier).rev() {
        let mut first_child = tier_starts[tier + 1];
        for parent in tier_starts[tier]..tier_starts[tier + 1] {
            let mut node = nodes[parent];
            let children = &nodes[first_child..][..node.split().count_ones() as usize];
            first_child += children.len();
            if any_uniform(children) {
                for (cell, child) in Bits(node.split()).zip(children) {
                    node.paint(1 << cell, child.merged_code(0, 64));
                }
                nodes[parent] = node;
            }
        }
    }
    let mut kept = 1;
    for start in (1..nodes.len()).step_by(64) {
        let run = start..nodes.len().min(start + 64);
        if any_uniform(&nodes[run.clone()]) {
            for index in run {
                let node = nodes[index];
                nodes[kept] = node;
                kept += usize::from(!node.is_uniform());
            }
        } else {
            nodes.copy_within(run.clone(), kept);
            kept += run.len();
        }
    }
    nodes.truncate(kept);
}

/// A region as the source of one on the same cube.
impl<const D: usize> Source<D> for Region<D> {
    type Note = ();
    type Scratch = ();

    #[inline(always)]
    fn node<S: Simd>(&self, _: S, site: Site<D>, _: Context<(), ()>) -> Node {
        Cursor::at(self, site.whole()).divided(site.cells().count_ones() as usize)
    }
}

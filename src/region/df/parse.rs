//! Turns codes that arrive depth first into tiers of nodes, merging as it goes.

use crate::region::node::SPLIT;
use crate::region::tiers::{MAX_TIERS, Tiers};
use crate::region::{Node, Region};
use crate::simd::{low_bits, vectorized};
use crate::{Error, Grid, Result};
use fearless_simd::Simd;

/// A form of DF data.
pub(super) trait Codes<const D: usize> {
    /// What is known of a split cell's children when it opens.
    type Group: Copy;

    /// An error at the present position.
    fn error(&self, cause: String) -> Error;

    /// The group whose first member is the root.
    fn start(&mut self) -> Result<Self::Group>;

    /// The code of the next member of `group`. A split cell is consumed by [`open`](Self::open).
    fn next(&mut self, group: &mut Self::Group) -> Result<u8>;

    fn open(&mut self) -> Result<Self::Group>;

    /// Notes that a group has had all its members.
    fn close(&mut self) {}

    /// Consumes the split cell that is next, if it can tell at a glance that it is a node of leaves.
    #[inline(always)]
    fn whole_node<S: Simd>(&mut self, _simd: S) -> Option<Node> {
        None
    }

    /// Checks that nothing follows the tree.
    fn finish(&mut self) -> Result<()>;
}

struct Parser<C, const D: usize> {
    codes: C,
    tiers: Tiers<D>,
    nodes: [Vec<Node>; MAX_TIERS],
}

pub(super) fn parse<C: Codes<D>, const D: usize>(codes: C, grid: Grid<D>) -> Result<Region<D>> {
    let mut parser = Parser { codes, tiers: Tiers::of(&grid), nodes: Default::default() };
    let mut group = parser.codes.start()?;
    let width = parser.tiers.width(0);
    let root = match parser.codes.next(&mut group)? {
        SPLIT if grid.depth() == 0 => return Err(parser.too_deep()),
        SPLIT => vectorized!(simd => parser.split(simd, 0, width))?,
        code => Node::filled(code).only(low_bits(width)),
    };
    parser.codes.finish()?;
    parser.nodes[0].push(root);
    let limit = u32::MAX as usize;
    Region::link(grid, parser.nodes.concat()).ok_or(Error::TooManyNodes { limit })
}

impl<C: Codes<D>, const D: usize> Parser<C, D> {
    /// Reads a split cell that spans `width` cells of a node of `tier`. The grid's depth bounds
    /// the recursion.
    fn split<S: Simd>(&mut self, simd: S, tier: usize, width: usize) -> Result<Node> {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut group, mut span, each) = (self.codes.open()?, Node::default(), width >> D);
                for child in 0..1 << D {
                    let part = match self.codes.next(&mut group)? {
                        SPLIT if each > 1 => self.split(simd, tier, each)?,
                        SPLIT => Node::filled(self.node(simd, tier + 1)?).only(1),
                        code => Node::filled(code).only(low_bits(each)),
                    };
                    span.insert(child * each, part);
                }
                self.codes.close();
                Ok(span)
            },
        )
    }

    /// Reads a split cell that is a whole node, keeps it unless it is uniform, and returns its code.
    #[inline(always)]
    fn node<S: Simd>(&mut self, simd: S, tier: usize) -> Result<u8> {
        if tier > self.tiers.last() {
            return Err(self.too_deep());
        }
        let node = match self.codes.whole_node(simd) {
            Some(node) => node,
            None => self.split(simd, tier, 64)?,
        };
        let code = node.merged_code(0, 64);
        if code == SPLIT {
            self.nodes[tier].push(node);
        }
        Ok(code)
    }

    fn too_deep(&self) -> Error {
        let depth = self.tiers.level(self.tiers.last());
        self.codes.error(format!("the tree goes deeper than the grid's depth of {depth}"))
    }
}

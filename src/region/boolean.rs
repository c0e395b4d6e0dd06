//! Booleans in three-valued logic: a cell is partial unless the operands settle it.

use super::build::{Context, Source};
use super::node::SPLIT;
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::shape::block::States;
use crate::simd::Bits;
use crate::{Error, Result, Shape};
use fearless_simd::Simd;

impl<const D: usize> Region<D> {
    /// What is in either region.
    ///
    /// # Errors
    /// The grids differ. [`resample`](Self::resample) moves a region to another grid.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(other, |a, b| a | b)
    }

    /// What is in both regions.
    ///
    /// # Errors
    /// The grids differ.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(other, |a, b| a & b)
    }

    /// What is in this region but not in `other`.
    ///
    /// # Errors
    /// The grids differ.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(other, |a, b| a & !b)
    }

    /// What is in just one of the regions.
    ///
    /// # Errors
    /// The grids differ.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combine(other, |a, b| a & !b | !a & b)
    }

    /// The rest of the grid. Partial cells stay partial.
    #[must_use]
    pub fn complement(&self) -> Self {
        let flip = |node: &Node| Node { low: node.low, high: node.high ^ !node.low };
        let mut nodes: Vec<Node> = self.nodes.iter().map(flip).collect();
        nodes[0] = nodes[0].only(self.tiers().root().cells());
        Self { grid: self.grid, nodes, first_child: self.first_child.clone() }
    }

    /// Adds the part of `shape` that lies within the grid. Only cells along the shape's surface are
    /// classified; the rest of the tree is copied.
    ///
    /// # Errors
    /// As for [`build`](Self::build). The region then stays as it was.
    pub fn add(&mut self, shape: &(impl Shape<D> + ?Sized)) -> Result<()> {
        *self = self.union(&Self::build(shape, self.grid)?)?;
        Ok(())
    }

    /// Removes `shape`, as [`add`](Self::add) adds it.
    ///
    /// # Errors
    /// As for [`build`](Self::build). The region then stays as it was.
    pub fn carve(&mut self, shape: &(impl Shape<D> + ?Sized)) -> Result<()> {
        *self = self.difference(&Self::build(shape, self.grid)?)?;
        Ok(())
    }

    fn combine(
        &self,
        other: &Self,
        logic: impl Fn(States, States) -> States + Sync,
    ) -> Result<Self> {
        if self.grid != other.grid {
            return Err(Error::DifferentGrids);
        }
        let above_root = Operand { node: Node::filled(SPLIT), first_child: 0 };
        let source = Boolean { regions: [self, other], logic };
        Self::from_source(self.grid, &source, &[[above_root; 2]], &BuildOptions::UNLIMITED)
    }
}

/// One region's node at some site, or its leaf there as a uniform node.
#[derive(Clone, Copy)]
struct Operand {
    node: Node,
    first_child: u32,
}

impl Operand {
    /// The node that fills `cell`, and its index if the cell is split. It has no branch on which.
    #[inline(always)]
    fn open<const D: usize>(&self, region: &Region<D>, cell: usize) -> (Node, usize) {
        let (code, index) =
            (self.node.code(cell), self.first_child as usize + self.node.splits_before(cell));
        let index = index.min(region.nodes.len() - 1);
        let (child, split) = (region.nodes[index], u64::from(code == SPLIT).wrapping_neg());
        let leaf = Node::filled(code);
        (
            Node {
                low: child.low & split | leaf.low & !split,
                high: child.high & split | leaf.high & !split,
            },
            index,
        )
    }
}

struct Boolean<'a, L, const D: usize> {
    regions: [&'a Region<D>; 2],
    logic: L,
}

impl<L: Fn(States, States) -> States + Sync, const D: usize> Source<D> for Boolean<'_, L, D> {
    type Note = [Operand; 2];
    type Scratch = ();

    #[inline(always)]
    fn node<S: Simd>(&self, _: S, _: Site<D>, context: Context<[Operand; 2], ()>) -> Node {
        let operand = |side: usize| {
            let (node, index) = context.inherited[0][side].open(self.regions[side], context.cell);
            Operand {
                node,
                first_child: self.regions[side].first_child.get(index).copied().unwrap_or(0),
            }
        };
        let (a, b) = (operand(0), operand(1));
        context.notes.push([a, b]);
        let states = (self.logic)(a.node.states(), b.node.states());
        let split = states.partial() & (a.node.split() | b.node.split());
        Node { low: states.partial(), high: states.full | split }
    }

    #[inline(always)]
    fn family(
        &self,
        _: Site<D>,
        members: u64,
        notes: &[[Operand; 2]],
        states: &mut [States; 64],
    ) -> bool {
        let ([a, b], [first, second]) = (notes[0], self.regions);
        // Away from where the surfaces cross, a family is the children of one operand alone.
        for (own, region, other, swapped) in [(a, first, b, false), (b, second, a, true)] {
            let code = other.node.merged_code(0, 64);
            if code != SPLIT && own.node.split() == members {
                let (children, leaf) =
                    (&region.nodes[own.first_child as usize..], Node::filled(code).states());
                for (states, child) in
                    states.iter_mut().zip(&children[..members.count_ones() as usize])
                {
                    let (left, right) =
                        if swapped { (leaf, child.states()) } else { (child.states(), leaf) };
                    *states = (self.logic)(left, right);
                }
                return true;
            }
        }
        for (cell, states) in Bits(members).zip(states) {
            *states = (self.logic)(a.open(first, cell).0.states(), b.open(second, cell).0.states());
        }
        true
    }
}

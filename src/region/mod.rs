//! A solid as cells.
//!
//! Invariants of the layout:
//! - A node holds 64 cells, so a *tier* of nodes spans two octree levels or three quadtree levels.
//!   The last tier holds the finest cells. The root takes the levels left over, and may use only
//!   its first 1, 4, 8 or 16 cells; the rest are empty.
//! - Nodes lie tier by tier, each tier in Morton order, so the children of a node are adjacent.
//! - No node but the root has 64 equal leaves. A split cell is therefore never uniform, and each
//!   set of cells has exactly one layout.

mod boolean;
mod build;
mod cloud;
mod collide;
mod components;
mod cursor;
mod dense;
mod df;
mod from_shape;
mod node;
mod offset;
mod overlap;
mod points;
mod prune;
mod ray;
mod resample;
mod sieve;
mod solid;
mod surface;
mod tiers;
mod volume;
mod walk;
mod window;
mod zoct;

pub use build::BuildOptions;
pub use collide::{Contact, Overlap, Proximity};
pub use components::{Component, Components};
pub(crate) use cursor::Cursor;
pub use df::DfFormat;
pub use node::Node;
pub use ray::{Hit, Interval};
pub use solid::Solid;
pub use volume::{Bounds, CellCounts};

use crate::Grid;
use crate::simd::vectorized;
use std::fmt;
use tiers::Tiers;

/// A solid in three dimensions.
pub type Octree = Region<3>;
/// A solid in two dimensions.
pub type Quadtree = Region<2>;

/// The part of a solid that lies within a [`Grid`], as full, partial and empty cells.
///
/// A region is certified: the interior of a full cell is in the solid, and that of an empty cell
/// misses it. Equal siblings are always merged, so `==` compares grids and states.
#[derive(Clone, PartialEq)]
pub struct Region<const D: usize> {
    grid: Grid<D>,
    nodes: Vec<Node>,
    /// The index of the first child of each node above the last tier, then the number of nodes.
    first_child: Vec<u32>,
}

impl<const D: usize> Region<D> {
    /// The cube and depth that the region is drawn on.
    #[inline(always)]
    pub fn grid(&self) -> &Grid<D> {
        &self.grid
    }

    /// All nodes, root first, tier by tier, each tier in Morton order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The bytes that the tree takes on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.first_child.capacity() * size_of::<u32>()
    }

    /// Indexes nodes that are in order, if they are exactly those that their split cells call for.
    fn link(grid: Grid<D>, nodes: Vec<Node>) -> Option<Self> {
        let (mut first_child, mut count) = (Vec::new(), 1_u32);
        vectorized!(_ => {
            for _ in 0..Tiers::of(&grid).last() {
                let tier = nodes.get(first_child.len()..count as usize)?;
                first_child.reserve_exact(tier.len() + 1);
                for node in tier {
                    first_child.push(count);
                    count = count.checked_add(node.split().count_ones())?;
                }
            }
            Some(())
        })?;
        first_child.push(count);
        (count as usize == nodes.len()).then_some(Self { grid, nodes, first_child })
    }

    /// [`link`](Self::link) for nodes that the library made.
    fn from_nodes(grid: Grid<D>, nodes: Vec<Node>) -> Self {
        Self::link(grid, nodes).expect("each split cell has one child")
    }

    #[inline(always)]
    fn tiers(&self) -> Tiers<D> {
        Tiers::of(&self.grid)
    }

    /// The node that a split cell of node `index` opens into.
    #[inline(always)]
    fn child(&self, index: usize, cell: usize) -> usize {
        self.first_child[index] as usize + self.nodes[index].splits_before(cell)
    }
}

impl<const D: usize> fmt::Debug for Region<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Region")
            .field("origin", &self.grid.origin())
            .field("side", &self.grid.side())
            .field("depth", &self.grid.depth())
            .field("nodes", &self.nodes.len())
            .field("cells", &self.cell_counts())
            .finish()
    }
}

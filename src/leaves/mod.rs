//! An adaptive mesh: cells that tile a grid, numbered in Morton order.
//!
//! Invariants of the layout:
//! - A cell's *code* is its key under a leading one, which tells its level.
//! - [`Splits`] says which cells are divided. Every change makes new splits, and only when they
//!   are within the limits does it lay out the leaves and links again.
//! - A divided cell is a *branch*, with a [`Link`] for each child. Branches and leaves are both
//!   numbered depth first, so those of a subtree are adjacent.

mod adapt;
mod balance;
mod faces;
mod fractions;
mod layout;
mod locate;
mod map;
mod splits;

pub use adapt::Mark;
pub use faces::Face;
pub use map::LeafMap;

use crate::error::{Fault, require};
use crate::geometry::cell::check_depth;
use crate::geometry::morton;
use crate::geometry::vector::per_axis;
use crate::region::Cursor;
use crate::{Aabb, Cell, Grid, Region, Result};
use layout::{Layout, Link};
use splits::Splits;
use std::fmt;

const DEFAULT_MAX_LEAVES: usize = 250_000_000;

/// Cells of mixed sizes that tile a [`Grid`], numbered in Morton order for your own arrays.
///
/// The grid's depth is the finest level that a leaf may have. A change that fails leaves the mesh
/// as it was.
///
/// ```
/// use zoctree::{Connectivity, Grid, LeafMesh};
///
/// let mut mesh = LeafMesh::uniform(Grid::new([0.0; 2], 1.0, 10)?, 1)?;
/// let heat = [1.0, 2.0, 3.0, 4.0];
/// let refined = mesh.refine(|leaf| leaf.level() < 3 && leaf.bounds().contains([0.4, 0.4]))?;
/// let balanced = mesh.balance(Connectivity::Faces)?;
/// let heat = refined.then(balanced).transfer(&heat)?;
/// assert_eq!((mesh.len(), heat[0], heat[15]), (16, 1.0, 4.0));
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone)]
pub struct LeafMesh<const D: usize> {
    grid: Grid<D>,
    periodic: [bool; D],
    max_leaves: usize,
    splits: Splits<D>,
    layout: Layout<D>,
}

/// A cell of a [`LeafMesh`].
#[derive(Clone, Copy, Debug)]
pub struct Leaf<'a, const D: usize> {
    /// Its place in your arrays. During a change, that of the first old leaf that it overlaps.
    pub index: usize,
    /// Its level and key.
    pub cell: Cell<D>,
    grid: &'a Grid<D>,
}

impl<const D: usize> Leaf<'_, D> {
    /// How many times the grid was halved to reach it.
    #[inline]
    pub fn level(&self) -> u32 {
        self.cell.level
    }

    /// Where it lies.
    #[inline]
    pub fn bounds(&self) -> Aabb<f64, D> {
        self.cell.bounds(self.grid)
    }

    /// Its middle.
    #[inline]
    pub fn center(&self) -> [f64; D] {
        self.bounds().center()
    }

    /// The length of its edge.
    #[inline]
    pub fn size(&self) -> f64 {
        self.grid.size_at(self.cell.level)
    }

    /// Its volume, or area in 2D.
    #[inline]
    pub fn volume(&self) -> f64 {
        self.size().powi(D as i32)
    }
}

impl<const D: usize> LeafMesh<D> {
    /// All cells of one level.
    ///
    /// # Errors
    /// The level is past the grid's depth, or has more than 250 million cells.
    pub fn uniform(grid: Grid<D>, level: u32) -> Result<Self> {
        check_depth(level, grid.depth())?;
        splits::check_leaves(1 << (D as u32 * level), DEFAULT_MAX_LEAVES)?;
        let split = |cell: Cell<D>, ()| (cell.level < level).then_some(());
        Ok(Self::new(grid, Splits::grow(grid.depth(), DEFAULT_MAX_LEAVES, (), split)?))
    }

    /// The [`leaves`](Region::leaves) of a region, empty ones too, on its grid.
    ///
    /// # Errors
    /// There are more than 250 million.
    pub fn from_region(region: &Region<D>) -> Result<Self> {
        let (grid, root) = (*region.grid(), Cursor::root(region));
        let splits = Splits::grow(grid.depth(), DEFAULT_MAX_LEAVES, root, |cell, parent| {
            let child = cell.key as usize % (1 << D);
            Some(if cell.level == 0 { root } else { parent.child(child) })
                .filter(|it| it.is_split())
        })?;
        Ok(Self::new(grid, splits))
    }

    /// Joins the two ends of each marked axis. Call [`balance`](Self::balance) after this.
    #[must_use]
    pub fn with_periodic(self, periodic: [bool; D]) -> Self {
        Self { periodic, ..self }
    }

    /// Sets the most leaves that a change may make, of about 14 bytes each. The default is 250
    /// million, and the ceiling two billion.
    #[must_use]
    pub fn with_max_leaves(self, max_leaves: usize) -> Self {
        Self { max_leaves: max_leaves.min(2_000_000_000), ..self }
    }

    /// The cube that the leaves tile, and the finest level that they may have.
    pub fn grid(&self) -> &Grid<D> {
        &self.grid
    }

    /// Which axes are periodic.
    pub fn periodic(&self) -> [bool; D] {
        self.periodic
    }

    /// The number of leaves.
    #[allow(clippy::len_without_is_empty, reason = "a mesh has at least one leaf")]
    pub fn len(&self) -> usize {
        self.layout.codes.len()
    }

    /// The leaf with this index.
    ///
    /// # Errors
    /// There is no such leaf.
    #[inline]
    pub fn leaf(&self, index: usize) -> Result<Leaf<'_, D>> {
        require(index < self.len(), "leaf", Fault::Missing).map_err(|error| error.at(index))?;
        Ok(self.view(index, cell_of(self.layout.codes[index])))
    }

    /// The leaves, by index.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = Leaf<'_, D>> + Clone {
        self.layout.codes.iter().enumerate().map(|(index, &code)| self.view(index, cell_of(code)))
    }

    /// The bytes that the mesh takes on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.splits.heap_bytes() + self.layout.heap_bytes()
    }

    fn new(grid: Grid<D>, splits: Splits<D>) -> Self {
        let layout = Layout::of(&splits);
        Self { grid, periodic: [false; D], max_leaves: DEFAULT_MAX_LEAVES, splits, layout }
    }

    fn replace(&mut self, splits: Splits<D>) -> LeafMap<D> {
        let old = self.layout.codes.clone();
        if splits != self.splits {
            (self.layout, self.splits) = (Layout::of(&splits), splits);
        }
        LeafMap { old, new: self.layout.codes.clone() }
    }

    #[inline]
    fn view(&self, index: usize, cell: Cell<D>) -> Leaf<'_, D> {
        Leaf { index, cell, grid: &self.grid }
    }

    /// The cell of `level` that is one step from these coordinates, unless that crosses a wall.
    #[inline]
    fn step(&self, level: u32, from: [u32; D], offset: [i32; D]) -> Option<Cell<D>> {
        let to = per_axis!(|axis| {
            let moved = from[axis].wrapping_add_signed(offset[axis]);
            (self.periodic[axis] || moved >> level == 0).then_some(moved & ((1 << level) - 1))?
        });
        Some(Cell { key: morton::encode(to), level })
    }
}

#[inline(always)]
fn code_of<const D: usize>(cell: Cell<D>) -> u64 {
    1 << (D as u32 * cell.level) | cell.key
}

#[inline(always)]
fn cell_of<const D: usize>(code: u64) -> Cell<D> {
    let bits = (code | 1).ilog2();
    Cell { key: code ^ 1 << bits, level: bits / D as u32 }
}

impl<const D: usize> PartialEq for LeafMesh<D> {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.periodic, &self.splits) == (other.grid, other.periodic, &other.splits)
    }
}

impl<const D: usize> fmt::Debug for LeafMesh<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LeafMesh")
            .field("bounds", &self.grid.bounds())
            .field("depth", &self.grid.depth())
            .field("periodic", &self.periodic)
            .field("leaves", &self.len())
            .finish()
    }
}

//! Refining and coarsening.

use super::{Leaf, LeafMap, LeafMesh, Link, Splits};
use crate::error::require_length;
use crate::{Cell, Result};
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// What [`LeafMesh::adapt`] does with a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(i8)]
pub enum Mark {
    /// Merge it with its siblings, if they are all leaves with this mark.
    Coarsen = -1,
    /// Leave it.
    #[default]
    Keep = 0,
    /// Divide it once.
    Refine = 1,
}

impl<const D: usize> LeafMesh<D> {
    /// Divides each leaf for which `divide` is true, and asks again about its children. It is
    /// called from the threads of the pool.
    ///
    /// # Errors
    /// A leaf at the grid's depth is to be divided, or the mesh would pass its limit of leaves.
    pub fn refine(&mut self, divide: impl Fn(Leaf<D>) -> bool + Sync) -> Result<LeafMap<D>> {
        let splits =
            self.regrow(|cell, link, _| !link.is_leaf() || divide(self.view(link.number(), cell)))?;
        Ok(self.replace(splits))
    }

    /// Merges each full set of sibling leaves for which `merge` is true, and goes on upward. It
    /// gets their parent, and the indices of the old leaves in that.
    ///
    /// # Errors
    /// The mesh stays past a limit of leaves that was lowered.
    pub fn coarsen(
        &mut self,
        merge: impl Fn(Leaf<D>, Range<usize>) -> bool + Sync,
    ) -> Result<LeafMap<D>> {
        let known: Vec<_> = (0..self.layout.branches()).map(|_| AtomicU8::new(UNKNOWN)).collect();
        let splits = self.regrow(|cell, link, _| !self.ends_as_leaf(cell, link, &merge, &known))?;
        Ok(self.replace(splits))
    }

    /// Refines and coarsens by one level, with a mark for each leaf.
    ///
    /// # Errors
    /// There is not one mark for each leaf, a leaf at the grid's depth is to be divided, or the
    /// mesh would pass its limit of leaves.
    pub fn adapt(&mut self, marks: &[Mark]) -> Result<LeafMap<D>> {
        require_length("the array of marks", marks.len(), self.len())?;
        let has = |link: Link, mark| link.is_leaf() && marks[link.number()] == mark;
        let splits = self.regrow(|_, link, is_old| match link.is_leaf() {
            true => is_old && has(link, Mark::Refine),
            false => !self.layout.children(link).iter().all(|&child| has(child, Mark::Coarsen)),
        })?;
        Ok(self.replace(splits))
    }

    /// New splits, from the root down. `split` gets a cell, its link or that of the leaf it lies
    /// in, and whether it is a cell of this mesh.
    fn regrow(&self, split: impl Fn(Cell<D>, Link, bool) -> bool + Sync) -> Result<Splits<D>> {
        Splits::grow(self.grid.depth(), self.max_leaves, self.layout.root, |cell, parent| {
            let link = if cell.level == 0 { parent } else { self.layout.child(parent, cell.key) };
            split(cell, link, cell.level == 0 || !parent.is_leaf()).then_some(link)
        })
    }

    /// Answers are kept by branch, since the walk from the root comes to each again.
    fn ends_as_leaf(
        &self,
        cell: Cell<D>,
        link: Link,
        merge: &impl Fn(Leaf<D>, Range<usize>) -> bool,
        known: &[AtomicU8],
    ) -> bool {
        if link.is_leaf() {
            return true;
        }
        let answer = &known[link.number()];
        if answer.load(Relaxed) == UNKNOWN {
            let leaves = self.layout.leaves(link);
            let mut children = cell.children().zip(self.layout.children(link));
            let merged = children.all(|(cell, &link)| self.ends_as_leaf(cell, link, merge, known))
                && merge(self.view(leaves.start, cell), leaves);
            answer.store(merged.into(), Relaxed);
        }
        answer.load(Relaxed) == u8::from(true)
    }
}

const UNKNOWN: u8 = u8::MAX;

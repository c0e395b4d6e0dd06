use crate::error::require_length;
use crate::{Real, Result};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How the leaves of a [`LeafMesh`](super::LeafMesh) before a change overlap those after it.
///
/// It shares the mesh's storage, and computes nothing until it is asked.
#[derive(Clone)]
pub struct LeafMap<const D: usize> {
    pub(super) old: Arc<Vec<u64>>,
    pub(super) new: Arc<Vec<u64>>,
}

impl<const D: usize> LeafMap<D> {
    /// Whether any leaf was divided or merged.
    pub fn changed(&self) -> bool {
        self.old != self.new
    }

    /// The map from before this change to after a later one. A leaf that one merges and the other
    /// divides again maps to itself.
    #[must_use]
    pub fn then(self, later: Self) -> Self {
        Self { old: self.old, new: later.new }
    }

    /// The new leaves that an old one became, or became part of. Empty if there was no such leaf.
    pub fn new_leaves(&self, old: usize) -> Range<usize> {
        self.old.get(old).map_or(0..0, |&code| overlapping(code, &self.new))
    }

    /// The old leaves that a new one came from. Empty if there is no such leaf.
    pub fn old_leaves(&self, new: usize) -> Range<usize> {
        self.new.get(new).map_or(0..0, |&code| overlapping(code, &self.old))
    }

    /// Each old and new leaf that overlap, in order, with the share of the new one that they have
    /// in common.
    pub fn overlaps(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let (mut old, mut new) = (0, 0);
        std::iter::from_fn(move || {
            let (from, to) = (*self.old.get(old)?, *self.new.get(new)?);
            let finer_bits = to.leading_zeros().saturating_sub(from.leading_zeros());
            let overlap = (old, new, f64::from_bits(u64::from(1023 - finer_bits) << 52));
            old += usize::from(end(from) <= end(to));
            new += usize::from(end(to) <= end(from));
            Some(overlap)
        })
    }

    /// Carries a value for each old leaf to the new ones. Children copy it and a parent takes the
    /// mean by volume, so the integral of a density is kept.
    ///
    /// # Errors
    /// There is not one value for each old leaf.
    pub fn transfer<T: Real>(&self, values: &[T]) -> Result<Vec<T>> {
        require_length("the array of values", values.len(), self.old.len())?;
        let (mut moved, mut sum, mut last) = (vec![T::ZERO; self.new.len()], 0.0, 0);
        for (old, new, share) in self.overlaps() {
            sum = share * values[old].into() + if new == last { sum } else { 0.0 };
            (moved[new], last) = (T::from_f64(sum), new);
        }
        Ok(moved)
    }
}

/// Where a cell starts along the Morton curve, which runs from 0 to `u64::MAX`.
#[inline]
fn start(code: u64) -> u64 {
    code << code.leading_zeros() << 1
}

/// The last place on the curve that is in a cell.
#[inline]
fn end(code: u64) -> u64 {
    start(code) | u64::MAX >> (code | 1).ilog2()
}

fn overlapping(code: u64, leaves: &[u64]) -> Range<usize> {
    leaves.partition_point(|&leaf| end(leaf) < start(code))
        ..leaves.partition_point(|&leaf| start(leaf) <= end(code))
}

impl<const D: usize> fmt::Debug for LeafMap<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LeafMap")
            .field("old", &self.old.len())
            .field("new", &self.new.len())
            .finish()
    }
}

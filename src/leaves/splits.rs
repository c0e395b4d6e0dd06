//! Which cells are divided, level by level. It is a twentieth of the size of the leaves.

use super::code_of;
use crate::batch::map_jobs;
use crate::geometry::cell::check_depth;
use crate::{Cell, Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The cells whose children one job looks at.
const JOB: usize = 512;

/// Siblings of which at least one is divided.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Family {
    /// The code of their parent.
    pub parent: u64,
    /// A bit for each that is divided.
    pub split: u8,
}

/// For each level, its families in Morton order. The root is child 1 of code 0.
#[derive(Clone, PartialEq)]
pub(super) struct Splits<const D: usize>(pub Vec<Vec<Family>>);

impl<const D: usize> Splits<D> {
    /// Divides cells from the root down. `split` gets a cell and what it returned for the parent.
    pub fn grow<S: Copy + Send + Sync>(
        depth: u32,
        max_leaves: usize,
        above_root: S,
        split: impl Fn(Cell<D>, S) -> Option<S> + Sync,
    ) -> Result<Self> {
        let Some(root) = split(Cell::ROOT, above_root) else { return Ok(Self(Vec::new())) };
        let mut levels = vec![vec![Family { parent: 0, split: 1 << 1 }]];
        let (mut runs, branches) = (vec![vec![(0, root)]], AtomicUsize::new(1));
        let check_size = || check_leaves(leaves_under::<D>(branches.load(Relaxed)), max_leaves);
        loop {
            let level = levels.len() as u32;
            check_depth(level, depth)?;
            let jobs = runs.iter().flat_map(|run| run.chunks(JOB)).collect();
            let parts = map_jobs(jobs, |parents: &[(u64, S)]| {
                let (mut families, mut run) = (Vec::new(), Vec::new());
                for &(key, state) in parents.iter().take_while(|_| check_size().is_ok()) {
                    let mut mask = 0;
                    for child in 0..1 << D {
                        let key = key << D | child;
                        if let Some(state) = split(Cell { key, level }, state) {
                            run.push((key, state));
                            mask |= 1 << child;
                        }
                    }
                    if mask != 0 {
                        let parent = code_of(Cell::<D> { key, level: level - 1 });
                        families.push(Family { parent, split: mask });
                    }
                }
                branches.fetch_add(run.len(), Relaxed);
                (families, run)
            });
            check_size()?;
            let families: Vec<_>;
            (families, runs) = parts.into_iter().filter(|part| !part.0.is_empty()).unzip();
            if runs.is_empty() {
                return Ok(Self(levels));
            }
            levels.push(families.concat());
        }
    }

    pub fn branches(&self) -> usize {
        self.0.iter().map(|families| count_split(families)).sum()
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.iter().map(|families| families.capacity() * size_of::<Family>()).sum()
    }
}

pub(super) fn count_split(families: &[Family]) -> usize {
    families.iter().map(|family| family.split.count_ones() as usize).sum()
}

/// The leaves of a subtree with so many branches.
pub(super) fn leaves_under<const D: usize>(branches: usize) -> u64 {
    1 + branches as u64 * ((1 << D) - 1)
}

pub(super) fn check_leaves(leaves: u64, limit: usize) -> Result<()> {
    if leaves <= limit as u64 { Ok(()) } else { Err(Error::TooManyLeaves { limit }) }
}

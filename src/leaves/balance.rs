//! 2:1 balance.
//!
//! A mesh is balanced when each divided cell's neighbors exist, which is when their parents are
//! divided. So each level's splits call for some in the level above, and one pass from the finest
//! level settles all. The families under one grandparent gather their calls in a *window*: a bit
//! for each of the 4 × 4 × 4 cells on and around the grandparent's children, x fastest.

use super::splits::{Family, check_leaves, leaves_under};
use super::{LeafMap, LeafMesh, cell_of, code_of};
use crate::batch::{map_jobs, worth_threads};
use crate::geometry::connectivity::offset_numbered;
use crate::simd::Bits;
use crate::{Cell, Connectivity, Result};
use rayon::prelude::*;

/// The families in one job.
const JOB: usize = 2048;

impl<const D: usize> LeafMesh<D> {
    /// Divides as few leaves as it takes for those that touch to differ by at most one level.
    ///
    /// # Errors
    /// The mesh would pass its limit of leaves.
    pub fn balance(&mut self, connectivity: Connectivity) -> Result<LeafMap<D>> {
        let (mut splits, calls) = (self.splits.clone(), calls_of_each_split::<D>(connectivity));
        for level in (2..splits.0.len()).rev() {
            let jobs = splits.0[level].chunks(JOB).collect();
            let called = map_jobs(jobs, |families| self.called_for(families, &calls));
            let above = &mut splits.0[level - 1];
            above.extend(called.into_iter().flatten());
            sort_and_merge(above);
        }
        check_leaves(leaves_under::<D>(splits.branches()), self.max_leaves)?;
        Ok(self.replace(splits))
    }

    /// The splits in the level above that `families` need.
    fn called_for(&self, families: &[Family], calls: &[u64]) -> Vec<Family> {
        let mut called = Vec::new();
        for cousins in families.chunk_by(|a, b| a.parent >> D == b.parent >> D) {
            let mut window = 0;
            for family in cousins {
                window |= calls[usize::from(family.split)] << window_step::<D>(family.parent);
            }
            let (mut masks, mut directions) = ([0; 27], 0);
            for bit in Bits(window) {
                let (direction, child) = const { window_cells(D) }[bit];
                masks[usize::from(direction)] |= 1 << child;
                directions |= 1 << direction;
            }
            let grandparent: Cell<D> = cell_of(cousins[0].parent >> D);
            let (level, from) = (grandparent.level, grandparent.coordinates());
            called.extend(Bits(directions).filter_map(|direction| {
                let parent = code_of(self.step(level, from, offset_numbered(direction))?);
                Some(Family { parent, split: masks[direction] })
            }));
        }
        sort_and_merge(&mut called);
        called
    }
}

fn sort_and_merge(families: &mut Vec<Family>) {
    // Stable sorts make use of the runs that are in order already.
    if worth_threads(families.len() / (8 * JOB)) {
        families.par_sort_by_key(|family| family.parent);
    } else {
        families.sort_by_key(|family| family.parent);
    }
    families.dedup_by(|next, kept| {
        kept.split |= if next.parent == kept.parent { next.split } else { 0 };
        next.parent == kept.parent
    });
    families.shrink_to_fit();
}

/// How many bits of the window lie between the first child and the one in the low bits of `code`.
fn window_step<const D: usize>(code: u64) -> u64 {
    (0..D).map(|axis| (code >> axis & 1) << (2 * axis)).sum()
}

/// For each mask of divided siblings, the window that they call for if their parent is a first child.
fn calls_of_each_split<const D: usize>(connectivity: Connectivity) -> Vec<u64> {
    let mut calls = vec![0];
    for child in 0..1 << D {
        let mut own = 0;
        for offset in connectivity.offsets::<D>().chain([[0; D]]) {
            let parent = |axis: usize| ((child >> axis & 1) + offset[axis] + 2) / 2;
            own |= 1 << (0..D).map(|axis| parent(axis) << (2 * axis)).sum::<i32>();
        }
        calls = calls.iter().copied().chain(calls.iter().map(|others| others | own)).collect();
    }
    calls
}

/// For each bit of the window, the number of the step to its parent, and which child it is.
const fn window_cells(dimensions: usize) -> [(u8, u8); 64] {
    let mut cells = [(0, 0); 64];
    let mut at = 0;
    while at < 64 * dimensions {
        let (bit, axis) = (at / dimensions, at % dimensions);
        let coordinate = (bit >> (2 * axis) & 3) as u8 + 1;
        cells[bit].0 += coordinate / 2 * 3_u8.pow(axis as u32);
        cells[bit].1 |= (coordinate % 2) << axis;
        at += 1;
    }
    cells
}

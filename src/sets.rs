//! Disjoint sets that several threads join at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Each item points to a lower one of its set, or to itself. So a set's root is its lowest item,
/// whatever the order of the joins, and a stale pointer still leads to it.
pub(crate) struct Sets(Vec<AtomicU32>);

impl Sets {
    pub fn singletons(len: usize) -> Self {
        Self::from_parents((0..len as u32).collect())
    }

    pub fn from_parents(parents: Vec<u32>) -> Self {
        Self(parents.into_iter().map(AtomicU32::new).collect())
    }

    #[inline(always)]
    pub fn root(&self, mut item: u32) -> u32 {
        loop {
            let parent = self.0[item as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            // Halving the path keeps later searches short.
            self.0[item as usize].store(grandparent, Relaxed);
            item = grandparent;
        }
    }

    #[inline(always)]
    pub fn join(&self, mut a: u32, mut b: u32) {
        loop {
            (a, b) = (self.root(a), self.root(b));
            let (low, high) = (a.min(b), a.max(b));
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }

    /// Numbers the sets by their lowest items. Returns each item's number, and how many there are.
    pub fn into_labels(self) -> (Vec<u32>, usize) {
        let mut labels: Vec<u32> = self.0.into_iter().map(AtomicU32::into_inner).collect();
        let mut count = 0;
        for item in 0..labels.len() {
            let parent = std::mem::replace(&mut labels[item], count) as usize;
            labels[item] = labels[parent];
            count += u32::from(parent == item);
        }
        (labels, count as usize)
    }
}

/// Sorts `sets`, largest first and otherwise as they were. Returns the new place of each.
pub(crate) fn sort_by_size<V: Copy>(sets: &mut [V], size: impl Fn(&V) -> u64) -> Vec<u32> {
    // Most sets are often single items, which need only close ranks at the end.
    let (mut places, mut larger, mut next) = (vec![0; sets.len()], Vec::new(), sets.len());
    for old in (0..sets.len()).rev() {
        let set = sets[old];
        if size(&set) > 1 {
            larger.push((old as u32, set));
        } else {
            next -= 1;
            (sets[next], places[old]) = (set, next as u32);
        }
    }
    larger.sort_by_key(|(_, set)| size(set));
    for (new, (old, set)) in larger.into_iter().rev().enumerate() {
        (sets[new], places[old as usize]) = (set, new as u32);
    }
    places
}

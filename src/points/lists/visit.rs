//! The forms that store no pairs.

use super::sweep::{Detail, Sweep};
use super::{Cutoff, Pair};
use crate::batch::map_jobs;
use crate::error::require_length;
use crate::points::{PointTree, Space};
use crate::{Real, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

impl<T: Real, const D: usize> PointTree<T, D> {
    /// The number of pairs that [`pairs_within`](Self::pairs_within) would give.
    ///
    /// # Errors
    /// A radius is negative or not finite.
    pub fn count_pairs<'a>(&self, cutoff: impl Into<Cutoff<'a, T>>) -> Result<u64> {
        Ok(Sweep::within_one(self, cutoff.into(), true)?.count(u64::MAX))
    }

    /// Visits each pair within `cutoff` once, with `i <= j`, from the threads of the pool.
    ///
    /// # Errors
    /// A radius is negative or not finite.
    pub fn for_each_pair<'a>(
        &self,
        cutoff: impl Into<Cutoff<'a, T>>,
        visit: impl Fn(Pair<T, D>) + Sync,
    ) -> Result<()> {
        let sweep = Sweep::within_one(self, cutoff.into(), true)?;
        map_jobs(sweep.jobs().collect(), |twigs| {
            sweep.run(twigs, Detail::Pairs, &mut |found| {
                found.pairs.iter().for_each(|pair| visit(pair.ascending()));
                Some(())
            })
        });
        Ok(())
    }

    /// A parallel force loop: visits each point's index with its own element of `outputs` and all
    /// its neighbors. Their order is fixed, so sums do not depend on the thread count.
    ///
    /// ```
    /// use zoctree::PointTree;
    ///
    /// let tree = PointTree::new(&[[0.0, 0.0], [1.0, 0.0], [3.0, 0.0]])?;
    /// let mut pushes = [0.0; 3];
    /// tree.for_each_neighborhood(2.0, &mut pushes, |_, push, pairs| {
    ///     *push = pairs.iter().map(|pair| -pair.vector[0] / pair.distance).sum();
    /// })?;
    /// assert_eq!(pushes, [-1.0, 0.0, 1.0]);
    /// # Ok::<(), zoctree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A radius is negative or not finite, or there is not one output for each point.
    pub fn for_each_neighborhood<'a, V: Send>(
        &self,
        cutoff: impl Into<Cutoff<'a, T>>,
        outputs: &mut [V],
        visit: impl Fn(usize, &mut V, &[Pair<T, D>]) + Sync,
    ) -> Result<()> {
        require_length("the array of outputs", outputs.len(), self.len())?;
        let sweep = Sweep::within_one(self, cutoff.into(), false)?;
        sweep.for_each_row(Detail::Pairs, outputs, |index, output, pairs, row| {
            visit(index, output, &pairs[row])
        });
        Ok(())
    }

    /// For each query, the number of stored points within `cutoff`.
    ///
    /// # Errors
    /// A query or radius is not finite or out of range.
    pub fn count_within_batch<'a>(
        &self,
        queries: &[[T; D]],
        cutoff: impl Into<Cutoff<'a, T>>,
    ) -> Result<Vec<usize>> {
        let (mut sorted, mut counts) = (Self::default(), vec![0; queries.len()]);
        sorted.load("query", queries, Space::Shared(self.tiling))?;
        let sweep = Sweep::between(self, &sorted, cutoff.into())?;
        sweep.for_each_row(Detail::Count, &mut counts, |_, count, _, row| *count = row.len());
        Ok(counts)
    }
}

impl<T: Real, const D: usize> Sweep<'_, T, D> {
    /// The number of neighbors in all rows. It stops soon after passing `enough`.
    pub(super) fn count(&self, enough: u64) -> u64 {
        let total = AtomicU64::new(0);
        map_jobs(self.jobs().collect(), |twigs| {
            let going = || (total.load(Relaxed) <= enough).then_some(());
            going()?;
            self.run(twigs, Detail::Count, &mut |found| {
                total.fetch_add(found.len() as u64, Relaxed);
                going()
            })
        });
        total.into_inner()
    }

    /// Visits each row's index with its output, the pairs at hand, and its range of them.
    fn for_each_row<V: Send>(
        &self,
        detail: Detail,
        outputs: &mut [V],
        visit: impl Fn(usize, &mut V, &[Pair<T, D>], std::ops::Range<usize>) + Sync,
    ) {
        let order = self.rows.order();
        let mut by_index: Vec<Option<&mut V>> = outputs.iter_mut().map(Some).collect();
        let mut by_position: Vec<&mut V> =
            order.iter().filter_map(|&index| by_index[index as usize].take()).collect();
        let mut rest = &mut by_position[..];
        let jobs = self.jobs().map(|twigs| {
            let rows = crate::arena::positions(twigs).len();
            (twigs, rest.split_off_mut(..rows).expect("an output for each row"))
        });
        map_jobs(jobs.collect(), |(twigs, outputs)| {
            let mut outputs = outputs.iter_mut();
            self.run(twigs, detail, &mut |found| {
                let mut start = 0;
                for ((&end, &index), output) in
                    found.ends.iter().zip(&order[found.first..]).zip(&mut outputs)
                {
                    visit(index as usize, output, &found.pairs, start..end);
                    start = end;
                }
                Some(())
            })
        });
    }
}

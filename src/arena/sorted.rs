//! Batches of separate queries, run in Morton order so that each finds in cache what the last used.

use super::Arena;
use crate::batch::{DEFAULT_MAX_BYTES, UNCOUNTED_BYTES, map_items, map_jobs, resize, too_large};
use crate::{Aabb, Real, Result, Rows};
use prefetch_index::prefetch_index;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Queries in one job.
const RUN: usize = 512;
/// Neither fewer queries nor a smaller tree repay the sort.
const FEWEST_QUERIES: usize = 1000;
const CACHED_BYTES: usize = 1 << 20;

pub(crate) struct Sorted<'a, Q> {
    queries: &'a [Q],
    order: Vec<u32>,
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// `queries`, which are checked, in the order that suits this tree.
    pub fn sorted<'a, Q: Sync>(
        &self,
        queries: &'a [Q],
        center: impl Fn(&Q) -> [T; D] + Send + Sync,
    ) -> Sorted<'a, Q> {
        if queries.len() < FEWEST_QUERIES || self.heap_bytes() <= CACHED_BYTES {
            return Sorted { queries, order: (0..queries.len() as u32).collect() };
        }
        let (centers, mut sorted) = (map_items(queries, center), Self::default());
        sorted.rebuild(&centers, &Aabb::around(&centers));
        sorted.order.truncate(queries.len());
        Sorted { queries, order: sorted.order }
    }
}

impl<Q: Sync + Copy> Sorted<'_, Q> {
    /// One answer for each query. `answer` takes a run of them at a time.
    pub fn answers<A: Copy + Default + Send>(
        &self,
        answer: impl Fn(&[Q]) -> Vec<A> + Sync,
    ) -> Vec<A> {
        let runs = self.map_runs(4 * RUN, |run| answer(&Vec::from_iter(run.copied())));
        let mut answers = Vec::new();
        resize(&mut answers, self.queries.len(), A::default());
        for (&query, &answer) in self.order.iter().zip(runs.iter().flatten()) {
            answers[query as usize] = answer;
        }
        answers
    }

    /// A row for each query, which `append` adds to a list. Large results are counted first.
    pub fn rows(
        &self,
        append: impl Fn(&Q, &mut Vec<u32>) + Sync,
        count: impl Fn(&Q) -> usize + Sync,
    ) -> Result<Rows<u32>> {
        if let Some(rows) = self.rows_within(UNCOUNTED_BYTES / 2, &append) {
            return Ok(rows);
        }
        let total = AtomicU64::new(0);
        let fits = || 4 * total.load(Relaxed) <= DEFAULT_MAX_BYTES;
        self.map_runs(RUN, |run| {
            run.take_while(|_| fits())
                .for_each(|query| _ = total.fetch_add(count(query) as u64, Relaxed));
        });
        let rows = fits().then(|| self.rows_within(DEFAULT_MAX_BYTES, &append));
        rows.flatten().ok_or_else(|| too_large(DEFAULT_MAX_BYTES))
    }

    /// `None` if the rows outgrow `max_bytes`.
    fn rows_within(
        &self,
        max_bytes: u64,
        append: &(impl Fn(&Q, &mut Vec<u32>) + Sync),
    ) -> Option<Rows<u32>> {
        let total = AtomicU64::new(0);
        let runs = self.map_runs(RUN, |run| {
            let (mut indices, mut ends) = (Vec::new(), Vec::with_capacity(RUN + 1));
            ends.push(0);
            for query in run {
                if 4 * (total.load(Relaxed) + indices.len() as u64) > max_bytes {
                    total.store(max_bytes, Relaxed);
                    return None;
                }
                append(query, &mut indices);
                ends.push(indices.len());
            }
            total.fetch_add(indices.len() as u64, Relaxed);
            Some((indices, ends))
        });
        let runs = runs.into_iter().collect::<Option<Vec<_>>>()?;
        let mut rows = vec![&[][..]; self.queries.len()];
        for (queries, (indices, ends)) in self.order.chunks(RUN).zip(&runs) {
            for (&query, ends) in queries.iter().zip(ends.windows(2)) {
                rows[query as usize] = &indices[ends[0]..ends[1]];
            }
        }
        Some(Rows::concatenate(rows.len(), |query| rows[query]))
    }

    fn map_runs<R: Send>(
        &self,
        len: usize,
        job: impl Fn(&mut dyn Iterator<Item = &Q>) -> R + Sync,
    ) -> Vec<R> {
        map_jobs(self.order.chunks(len).collect(), |run| {
            job(&mut run.iter().enumerate().map(|(at, &query)| {
                prefetch_index(self.queries, run.get(at + 4).map_or(0, |&ahead| ahead as usize));
                &self.queries[query as usize]
            }))
        })
    }
}

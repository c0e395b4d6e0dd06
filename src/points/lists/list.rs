use super::sweep::{Detail, Found, Sweep};
use super::{ListOptions, Pair};
use crate::batch::{UNCOUNTED_BYTES, make_room, map_jobs, too_large};
use crate::points::PointTree;
use crate::scatter::Scatter;
use crate::{Real, Result, Rows};
use prefetch_index::prefetch_index;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The neighbors of each point or query, in a row of their own.
///
/// Rows are stored in the blocks and the order in which they were found, and a row's neighbors
/// are in no particular order. [`to_rows`](Self::to_rows) makes one flat array in index order.
#[derive(Clone, Default)]
pub struct NeighborList<T, const D: usize> {
    blocks: Vec<Block<T, D>>,
    /// By index, the number of a row's block, then 32 bits for its number in the block.
    places: Vec<u64>,
    half: bool,
    /// The sorted queries, kept for their storage.
    pub(super) queries: PointTree<T, D>,
}

/// The rows of one job.
#[derive(Clone, Default, PartialEq)]
struct Block<T, const D: usize> {
    owners: Vec<u32>,
    offsets: Vec<usize>,
    indices: Vec<u32>,
    distances: Vec<T>,
    vectors: Vec<[T; D]>,
    shifts: Vec<[i32; D]>,
    complete: bool,
}

impl<T: Real, const D: usize> NeighborList<T, D> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The number of neighbors in all rows.
    pub fn pair_count(&self) -> usize {
        self.blocks.iter().map(|block| block.indices.len()).sum()
    }

    /// The indices of the neighbors in row `i`. Like the other rows, it panics if there is none.
    #[inline]
    pub fn indices(&self, i: usize) -> &[u32] {
        self.row(i, |block| &block.indices)
    }

    /// Their distances; empty unless those were asked for.
    #[inline]
    pub fn distances(&self, i: usize) -> &[T] {
        self.row(i, |block| &block.distances)
    }

    /// Their vectors, `r[j] - r[i] + shift · cell`; empty unless those were asked for.
    #[inline]
    pub fn vectors(&self, i: usize) -> &[[T; D]] {
        self.row(i, |block| &block.vectors)
    }

    /// Their periodic shifts; empty unless those were asked for.
    #[inline]
    pub fn shifts(&self, i: usize) -> &[[i32; D]] {
        self.row(i, |block| &block.shifts)
    }

    /// The indices as one flat array with offsets, as a sparse matrix has them.
    pub fn to_rows(&self) -> Rows<u32> {
        Rows::concatenate(self.len(), |i| self.indices(i))
    }

    /// The distances, laid out as [`to_rows`](Self::to_rows) lays out the indices.
    pub fn to_distance_rows(&self) -> Rows<T> {
        Rows::concatenate(self.len(), |i| self.distances(i))
    }

    /// The vectors, likewise.
    pub fn to_vector_rows(&self) -> Rows<[T; D]> {
        Rows::concatenate(self.len(), |i| self.vectors(i))
    }

    /// The shifts, likewise.
    pub fn to_shift_rows(&self) -> Rows<[i32; D]> {
        Rows::concatenate(self.len(), |i| self.shifts(i))
    }

    /// Every entry as `[i, j]`, in the order of storage. In a half list, `i <= j`.
    pub fn index_pairs(&self) -> Vec<[u32; 2]> {
        let mut pairs = bytemuck::zeroed_vec(self.pair_count());
        let mut rest: &mut [[u32; 2]] = &mut pairs;
        let jobs = self
            .blocks
            .iter()
            .map(|block| (block, rest.split_off_mut(..block.indices.len()).expect("counted")));
        map_jobs(jobs.collect(), |(block, pairs)| {
            for (i, row) in block.rows() {
                for (pair, &j) in pairs[row.clone()].iter_mut().zip(&block.indices[row]) {
                    *pair = if self.half { [i.min(j), i.max(j)] } else { [i, j] };
                }
            }
        });
        pairs
    }

    /// Every entry, in the order of storage, with zero for what was not asked for. In a half list,
    /// `i <= j`.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<T, D>> {
        let entries = self.blocks.iter().flat_map(|block| {
            block.rows().flat_map(move |(i, row)| {
                row.map(move |at| Pair {
                    i: i as usize,
                    j: block.indices[at] as usize,
                    distance: block.distances.get(at).copied().unwrap_or(T::ZERO),
                    vector: block.vectors.get(at).copied().unwrap_or([T::ZERO; D]),
                    shift: block.shifts.get(at).copied().unwrap_or([0; D]),
                })
            })
        });
        entries.map(|pair| if self.half { pair.ascending() } else { pair })
    }

    #[inline(always)]
    fn row<V>(&self, i: usize, column: impl Fn(&Block<T, D>) -> &Vec<V>) -> &[V] {
        let (block, row) =
            (&self.blocks[(self.places[i] >> 32) as usize], self.places[i] as u32 as usize);
        column(block).get(block.offsets[row]..block.offsets[row + 1]).unwrap_or_default()
    }

    pub(super) fn fill(&mut self, sweep: &Sweep<T, D>, options: ListOptions) -> Result<()> {
        let vector = D * size_of::<T>();
        let sizes = [
            (true, 4),
            (options.distances, size_of::<T>()),
            (options.vectors, vector),
            (options.shifts, 4 * D),
        ];
        let pair_bytes =
            sizes.iter().map(|&(kept, size)| if kept { size as u64 } else { 0 }).sum::<u64>();
        let most = options.max_bytes / pair_bytes;

        self.half = options.half;
        self.blocks.resize_with(sweep.jobs().count(), Block::default);
        self.blocks.iter_mut().for_each(|block| block.complete = false);
        make_room(&mut self.places, sweep.rows.len());
        let uncounted = most.min(UNCOUNTED_BYTES / pair_bytes);
        if !self.fill_blocks(sweep, options, uncounted) {
            if uncounted == most || sweep.count(most) > most {
                *self = Self::default();
                return Err(too_large(options.max_bytes));
            }
            self.fill_blocks(sweep, options, u64::MAX);
        }
        Ok(())
    }

    /// Fills the blocks that are not complete, and says if that took at most `most` pairs.
    fn fill_blocks(&mut self, sweep: &Sweep<T, D>, options: ListOptions, most: u64) -> bool {
        let (total, places, order) =
            (AtomicU64::new(0), Scatter::new(&mut self.places), sweep.rows.order());
        let detail = if options.distances || options.vectors || options.shifts {
            Detail::Pairs
        } else {
            Detail::Indices
        };
        let jobs = sweep
            .jobs()
            .zip(&mut self.blocks)
            .zip(0_u64..)
            .filter(|((_, block), _)| !block.complete);
        map_jobs(jobs.collect(), |((twigs, block), number)| {
            if total.load(Relaxed) > most {
                return;
            }
            block.restart(&order[crate::arena::positions(twigs)]);
            // Threads meet at the total only now and then.
            let mut reported = 0;
            let mut report = |len: usize| {
                total.fetch_add((len - std::mem::replace(&mut reported, len)) as u64, Relaxed)
            };
            let mut next_report = 1 << 16;
            let finished = sweep.run(twigs, detail, &mut |found| {
                block.append(found, detail, options);
                if block.indices.len() < next_report {
                    return Some(());
                }
                next_report = block.indices.len() + (1 << 16);
                (report(block.indices.len()) <= most).then_some(())
            });
            report(block.indices.len());
            block.complete = finished.is_some();
            for (&owner, row) in block.owners.iter().zip(0..) {
                places.set(owner as usize, number << 32 | row);
            }
        });
        total.into_inner() <= most
    }
}

impl<T: Real, const D: usize> Block<T, D> {
    fn rows(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.owners
            .iter()
            .zip(self.offsets.windows(2))
            .map(|(&owner, ends)| (owner, ends[0]..ends[1]))
    }

    fn restart(&mut self, owners: &[u32]) {
        owners.clone_into(&mut self.owners);
        self.offsets.clear();
        self.offsets.reserve(owners.len() + 1);
        self.offsets.push(0);
        self.indices.clear();
        self.distances.clear();
        self.vectors.clear();
        self.shifts.clear();
    }

    fn append(&mut self, found: &Found<T, D>, detail: Detail, options: ListOptions) {
        let start = self.indices.len();
        self.offsets.extend(found.ends.iter().map(|end| start + end));
        if detail == Detail::Indices {
            self.indices.extend_from_slice(found.indices());
            // Stores to cold memory would hold up those of the scan behind them.
            for ahead in (0..found.len()).step_by(16) {
                prefetch_index(&self.indices, start + 1024 + ahead);
            }
            return;
        }
        let pairs = |wanted: bool| if wanted { found.pairs.iter() } else { [].iter() };
        self.indices.extend(pairs(true).map(|pair| pair.j as u32));
        self.distances.extend(pairs(options.distances).map(|pair| pair.distance));
        self.vectors.extend(pairs(options.vectors).map(|pair| pair.vector));
        self.shifts.extend(pairs(options.shifts).map(|pair| pair.shift));
    }
}

impl<T: Real, const D: usize> PartialEq for NeighborList<T, D> {
    fn eq(&self, other: &Self) -> bool {
        self.blocks == other.blocks
    }
}

impl<T: Real, const D: usize> fmt::Debug for NeighborList<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.len()).map(|i| self.indices(i))).finish()
    }
}

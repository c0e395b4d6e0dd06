//! Running many queries on the caller's rayon pool.

use crate::{Aabb, Error, Real, Result};
use rayon::prelude::*;
use std::cell::Cell;
use std::ops::Index;

/// The default limit on a result's size.
pub(crate) const DEFAULT_MAX_BYTES: u64 = 8 << 30;
/// A list that outgrows this many bytes is counted before it is continued.
pub(crate) const UNCOUNTED_BYTES: u64 = 2 << 30;

pub(crate) fn too_large(limit: u64) -> Error {
    Error::ResultTooLarge {
        limit,
        advice: "count or visit the matches instead, as `count_pairs` and `for_each_pair` do",
    }
}

/// Checks each query. The error is that of the first bad one.
pub(crate) fn check_each<Q>(queries: &[Q], check: impl Fn(&Q) -> Result<()>) -> Result<()> {
    let mut numbered = queries.iter().enumerate();
    numbered.try_for_each(|(index, query)| check(query).map_err(|error| error.at(index)))
}

/// A list for each query of a batch, stored flat.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T> Rows<T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|row| &self[row])
    }

    /// All rows, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Row `i` is `items()[offsets()[i]..offsets()[i + 1]]`.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// The offsets and the items, without a copy.
    pub fn into_arrays(self) -> (Vec<usize>, Vec<T>) {
        (self.offsets, self.items)
    }
}

impl<T: bytemuck::Pod + Send + Sync> Rows<T> {
    /// Copies `len` rows that lie elsewhere.
    pub(crate) fn concatenate<'a>(len: usize, row: impl Fn(usize) -> &'a [T] + Sync) -> Self {
        let mut offsets = Vec::with_capacity(len + 1);
        offsets.push(0);
        (0..len).for_each(|i| offsets.push(offsets[i] + row(i).len()));
        let (mut items, piece) = (bytemuck::zeroed_vec(offsets[len]), piece_size(len));
        let mut rest: &mut [T] = &mut items;
        let jobs = (0..len).step_by(piece).map(|first| {
            let rows = first..len.min(first + piece);
            (rest.split_off_mut(..offsets[rows.end] - offsets[first]).expect("counted"), rows)
        });
        map_jobs(jobs.collect(), |(mut room, rows)| {
            for row in rows.map(&row) {
                room.split_off_mut(..row.len()).expect("counted").copy_from_slice(row);
            }
        });
        Self { offsets, items }
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { offsets: vec![0], items: Vec::new() }
    }
}

impl<T> Index<usize> for Rows<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.items[self.offsets[row]..self.offsets[row + 1]]
    }
}

thread_local! {
    static SERIAL: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and keeps its tree builds and batches on this thread, clear of any rayon pool.
/// For small jobs, that is cheaper than entering a pool of one's own.
///
/// ```standalone_crate
/// # use zoctree::{Grid, Octree, Sphere};
/// let (ball, grid) = (Sphere::new([0.5; 3], 0.4), Grid::new([0.0; 3], 1.0, 9)?);
/// let alone = zoctree::serially(|| Octree::build(&ball, grid))?;
/// # assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok(), "no pool was started");
/// assert_eq!(alone, Octree::build(&ball, grid)?);
/// # Ok::<(), zoctree::Error>(())
/// ```
pub fn serially<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            SERIAL.set(self.0);
        }
    }
    let _restore = Restore(SERIAL.replace(true));
    work()
}

/// The number of threads that work may be shared among.
pub(crate) fn threads() -> usize {
    if SERIAL.get() { 1 } else { rayon::current_num_threads() }
}

/// Whether `jobs` pieces of work, each of some tens of microseconds, repay waking the pool.
pub(crate) fn worth_threads(jobs: usize) -> bool {
    jobs >= 4 && threads() > 1
}

/// Runs every job and returns the results in order.
pub(crate) fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, run: impl Fn(J) -> R + Sync) -> Vec<R> {
    if worth_threads(jobs.len()) {
        jobs.into_par_iter().with_max_len(1).map(&run).collect()
    } else {
        jobs.into_iter().map(run).collect()
    }
}

/// Sets the length of `values`, keeping its storage. Threads share the cost of fresh pages.
pub(crate) fn resize<T: Clone + Send>(values: &mut Vec<T>, len: usize, filler: T) {
    let missing = len.saturating_sub(values.len());
    if worth_threads((missing * size_of::<T>()) >> 18) {
        values.par_extend(rayon::iter::repeat_n(filler, missing));
    } else {
        values.resize(len, filler);
    }
}

/// Sets the length of an array that is about to be overwritten. New storage comes as untouched
/// pages, and one that is replaced gets room to grow.
pub(crate) fn make_room<T: bytemuck::Pod>(values: &mut Vec<T>, len: usize) {
    if len > values.capacity() {
        let spare = if values.capacity() == 0 { 0 } else { len / 8 };
        *values = Vec::new();
        *values = bytemuck::zeroed_vec(len + spare);
    }
    values.resize(len, T::zeroed());
}

/// The size of the pieces that `len` cheap items are shared out in: all of them if threads would
/// not pay, and never so small that the number of pieces grows with `len`.
pub(crate) fn piece_size(len: usize) -> usize {
    if worth_threads(len >> 13) { len.div_ceil(4 * threads()) } else { len.max(1) }
}

/// A cheap function of each item.
pub(crate) fn map_items<I: Sync, R: Send>(
    items: &[I],
    map: impl Fn(&I) -> R + Sync + Send,
) -> Vec<R> {
    match piece_size(items.len()) {
        piece if piece < items.len() => items.par_iter().with_min_len(piece).map(map).collect(),
        _ => items.iter().map(map).collect(),
    }
}

/// Leaves one answer for each query in `answers`. `answer` takes `grain` queries at a time, with
/// the index of the first. The error is that of the first bad query.
pub(crate) fn answer_chunks<Q: Sync, A: Clone + Default + Send>(
    queries: &[Q],
    answers: &mut Vec<A>,
    grain: usize,
    answer: impl Fn(usize, &[Q], &mut [A]) -> Result<()> + Sync,
) -> Result<()> {
    resize(answers, queries.len(), A::default());
    if !worth_threads(queries.len() / grain) {
        return answer(0, queries, answers);
    }
    let jobs = queries.par_chunks(grain).zip(answers.par_chunks_mut(grain)).enumerate();
    let failure = jobs.find_map_first(|(job, (q, a))| answer(job * grain, q, a).err());
    failure.map_or(Ok(()), Err)
}

/// [`answer_chunks`] for an answer to one query, which is inlined into a vectorized loop.
macro_rules! answer_each {
    ($queries:expr, $answers:expr, $grain:expr, |$simd:pat_param, $query:ident| $answer:expr) => {
        $crate::batch::answer_chunks($queries, $answers, $grain, |first, queries, answers| {
            $crate::simd::vectorized!($simd => {
                for (index, ($query, answer)) in queries.iter().zip(answers).enumerate() {
                    *answer = $answer.map_err(|error| error.at(first + index))?;
                }
                Ok(())
            })
        })
    };
}
pub(crate) use answer_each;

/// One answer for each query, from a function that does its own vectorizing.
pub(crate) fn answer_plainly<Q: Sync, A: Clone + Default + Send>(
    queries: &[Q],
    grain: usize,
    answer: impl Fn(&Q) -> Result<A> + Sync,
) -> Result<Vec<A>> {
    collect(|answers| {
        answer_chunks(queries, answers, grain, |first, queries, answers| {
            for ((query, place), index) in queries.iter().zip(answers).zip(first..) {
                *place = answer(query).map_err(|error| error.at(index))?;
            }
            Ok(())
        })
    })
}

/// The answers that `fill` leaves in a new vector.
pub(crate) fn collect<A: Default>(fill: impl FnOnce(&mut A) -> Result<()>) -> Result<A> {
    let mut answers = A::default();
    fill(&mut answers)?;
    Ok(answers)
}

/// A row for each query. `append` adds one query's items to the end of a list.
pub(crate) fn collect_rows<Q: Sync, T: Send>(
    queries: &[Q],
    grain: usize,
    append: impl Fn(&Q, &mut Vec<T>) -> Result<()> + Sync,
) -> Result<Rows<T>> {
    let parts = map_jobs(queries.chunks(grain).enumerate().collect(), |(job, queries)| {
        let mut part = Rows::default();
        for (index, query) in queries.iter().enumerate() {
            append(query, &mut part.items).map_err(|error| error.at(job * grain + index))?;
            part.offsets.push(part.items.len());
        }
        Ok(part)
    });
    let (parts, mut rows) = (parts.into_iter().collect::<Result<Vec<_>>>()?, Rows::default());
    rows.items.reserve_exact(parts.iter().map(|part| part.items.len()).sum());
    for part in parts {
        let start = rows.items.len();
        rows.offsets.extend(part.offsets[1..].iter().map(|end| start + end));
        rows.items.extend(part.items);
    }
    Ok(rows)
}

/// The hull of the bounds that `measure` gives for runs of items, short enough to stay in cache.
pub(crate) fn hull_of<B: Sync, U: Real, const D: usize>(
    items: &[B],
    measure: impl Fn(usize, &[B]) -> Result<Aabb<U, D>> + Sync,
) -> Result<Aabb<U, D>> {
    const RUN: usize = 2048;
    let piece = piece_size(items.len());
    let join = |all: Aabb<U, D>, part: Result<Aabb<U, D>>| Ok(all.hull(&part?));
    let parts =
        map_jobs(items.chunks(piece).zip((0..).step_by(piece)).collect(), |(items, first)| {
            let runs = items.chunks(RUN).zip((first..).step_by(RUN));
            runs.map(|(items, first)| measure(first, items)).try_fold(Aabb::empty(), join)
        });
    parts.into_iter().try_fold(Aabb::empty(), join)
}

/// Fills `all`, which is empty, with `parts` end to end.
pub(crate) fn join_into<T: bytemuck::Pod + Send + Sync>(parts: &[Vec<T>], all: &mut Vec<T>) {
    resize(all, parts.iter().map(Vec::len).sum(), T::zeroed());
    let mut rest = &mut all[..];
    let jobs = parts.iter().map(|part| (part, rest.split_off_mut(..part.len()).expect("counted")));
    map_jobs(jobs.collect(), |(part, room)| room.copy_from_slice(part));
}

//! The bindings' thread pool. Unlike rayon's global one, it can be resized, and it is replaced in
//! a forked process, which inherits none of its threads.

use crate::Result;
use arc_swap::ArcSwapOption;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

// Rough costs of one item, in nanoseconds.
pub(crate) const LOOKUP: usize = 3;
pub(crate) const SORT: usize = 15;
pub(crate) const SEARCH: usize = 100;
pub(crate) const DEEP_SEARCH: usize = 2000;

/// Shorter work does not repay the trip to the pool and back.
const WORTH_THE_POOL: usize = 200_000;

// No lock guards these: a fork could catch it held, and it would then never be released.
static WANTED: AtomicUsize = AtomicUsize::new(0);
static POOL: ArcSwapOption<Pool> = ArcSwapOption::const_empty();

/// Sets the number of threads for all later calls, and ends the threads that are idle.
///
/// The default, 0, is `RAYON_NUM_THREADS` or else one for each core.
pub fn set_threads(count: usize) {
    WANTED.store(count, Relaxed);
    POOL.store(None);
}

/// The number of threads that a large job runs on.
pub fn threads() -> Result<usize> {
    match WANTED.load(Relaxed) {
        1 => Ok(1),
        _ => on_pool(|| Ok(rayon::current_num_threads())),
    }
}

/// Runs a build or a batch of `items` that each take about `cost`: here if it is small, else on
/// the pool.
pub(crate) fn run<R: Send>(
    items: usize,
    cost: usize,
    work: impl FnOnce() -> Result<R> + Send,
) -> Result<R> {
    if items.saturating_mul(cost) < WORTH_THE_POOL || WANTED.load(Relaxed) == 1 {
        zoctree::serially(work)
    } else {
        on_pool(work)
    }
}

/// Runs work whose size is not known beforehand.
pub(crate) fn run_large<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    run(usize::MAX, 1, work)
}

/// Runs work that uses rayon whatever its size, as files and pictures do.
pub(crate) fn on_pool<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    let wanted = WANTED.load(Relaxed);
    let pool = match POOL.load_full() {
        Some(pool) if pool.process == std::process::id() && pool.wanted == wanted => pool,
        _ => {
            let pool = Arc::new(Pool::new(wanted)?);
            POOL.store(Some(pool.clone()));
            pool
        }
    };
    pool.workers.as_ref().expect("only `drop` takes it").0.install(work)
}

/// A cheap function of each number below `len`, in parallel if the caller is on the pool.
pub(crate) fn tabulate<V: Send>(len: usize, value: impl Fn(usize) -> V + Sync + Send) -> Vec<V> {
    match rayon::current_thread_index() {
        Some(_) => (0..len).into_par_iter().with_min_len(1 << 13).map(value).collect(),
        None => (0..len).map(value).collect(),
    }
}

/// Runs the jobs, in parallel if the caller is on the pool. The error is the first in their order.
pub(crate) fn try_each<J: Send, E: Send>(
    jobs: Vec<J>,
    run: impl Fn(J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    match rayon::current_thread_index() {
        Some(_) => jobs.into_par_iter().find_map_first(|job| run(job).err()).map_or(Ok(()), Err),
        None => jobs.into_iter().try_for_each(run),
    }
}

struct Pool {
    process: u32,
    wanted: usize,
    workers: Option<(ThreadPool, Vec<JoinHandle<()>>)>,
}

impl Pool {
    fn new(wanted: usize) -> std::io::Result<Self> {
        let mut handles = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .num_threads(wanted)
            .spawn_handler(|worker| {
                handles.push(thread::Builder::new().name("zoctree".into()).spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|error| std::io::Error::other(format!("cannot start threads: {error}")))?;
        Ok(Self { process: std::process::id(), wanted, workers: Some((pool, handles)) })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        match self.workers.take() {
            Some((pool, handles)) if self.process == std::process::id() => {
                drop(pool);
                handles.into_iter().for_each(|handle| drop(handle.join()));
            }
            // The parent's threads are not here to be stopped, and may have held the pool's locks.
            inherited => std::mem::forget(inherited),
        }
    }
}

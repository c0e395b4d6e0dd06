//! Helpers shared by the test suites.
#![allow(dead_code, reason = "each suite uses its own part")]

pub mod classic;

use rand::prelude::*;
use std::fmt::Debug;
use std::sync::Mutex;
use zoctree::{Error, Fault, SimdLevel};

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// Runs `case` once for each seed, and names the seed of a failure so that it can be replayed.
pub fn for_seeds(count: u64, case: impl Fn(&mut Random)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed with seed {}", self.0);
            }
        }
    }
    for seed in (0..count).map(Seed) {
        case(&mut Random::seed_from_u64(seed.0));
    }
}

/// A point with each coordinate in `low..high`.
pub fn point<const D: usize>(random: &mut Random, low: f64, high: f64) -> [f64; D] {
    std::array::from_fn(|_| random.random_range(low..high))
}

/// Asserts that `job` gives one result on 1 and 2 threads and at every SIMD level of this CPU.
pub fn assert_reproducible<R: PartialEq + Send>(job: impl Fn() -> R + Sync) {
    static LEVEL: Mutex<()> = Mutex::new(());
    let _ours = LEVEL.lock();
    let expected = job();
    for level in SimdLevel::available() {
        level.set_limit();
        assert_eq!(SimdLevel::current(), level);
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(&job) == expected, "differs at {level:?} on {threads} threads");
        }
    }
}

/// The fault of an input error, and the index of its item.
pub fn fault_of<T: Debug>(result: Result<T, Error>) -> (Fault, Option<usize>) {
    match result {
        Err(Error::Input { item, fault }) => (fault, item.index),
        other => panic!("expected an input error, got {other:?}"),
    }
}

/// Runs `job` on a stack of 256 KiB.
pub fn on_small_stack(job: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(job).unwrap().join().unwrap();
}

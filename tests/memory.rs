//! What points and bodies allocate. The counter replaces the allocator, so this is a binary of its own.

mod common;

use allocation_counter::measure;
use common::{Random, point};
use rand::prelude::*;
use zoctree::*;

/// The counter sees only its own thread.
fn on_one_thread(job: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(job);
}

/// Points in the unit cube, more crowded toward one corner as `power` rises.
fn cloud(seed: u64, count: usize, power: i32) -> Vec<[f32; 3]> {
    let random = &mut Random::seed_from_u64(seed);
    (0..count).map(|_| point(random, 0.0, 1.0).map(|x| x.powi(power) as f32)).collect()
}

fn bytes_a_point<T: Real>(points: &[[T; 3]]) -> f64 {
    let mut tree = None;
    let held = measure(|| tree = PointTree::new(points).ok()).bytes_current;
    assert_eq!(tree.unwrap().heap_bytes() as i64, held);
    held as f64 / points.len() as f64
}

#[test]
fn a_point_takes_at_most_24_bytes_in_f32_and_44_in_f64() {
    on_one_thread(|| {
        // How full the leaves are swings with the count, so the counts cover a factor of eight.
        for count in [10_000, 17_000, 25_000, 34_000, 50_000, 70_000] {
            for power in [0, 1, 2, 4] {
                let points = cloud(0, count, power);
                let wide = Vec::from_iter(points.iter().map(|point| point.map(f64::from)));
                let bytes = (bytes_a_point(&points), bytes_a_point(&wide));
                assert!(
                    bytes.0 <= 24.0 && bytes.1 <= 44.0,
                    "{count} points, power {power}: {bytes:?}"
                );
            }
        }
    });
}

#[test]
fn a_steady_update_allocates_nothing_that_grows_with_the_points() {
    on_one_thread(|| {
        // The small box makes the tree wrap its points.
        for side in [f64::INFINITY, 1.0, 0.3] {
            for count in [10_000, 3_000_000] {
                let cell = PeriodicBox::new([side; 3]).unwrap();
                let mut tree = PointTree::periodic(&cloud(0, count, 1), cell).unwrap();
                tree.update(&cloud(1, count, 1)).unwrap();
                for seed in 2..4 {
                    let points = cloud(seed, count - seed as usize, 1);
                    let bytes = measure(|| tree.update(&points).unwrap()).bytes_total;
                    // The sort lists its buckets, of which there are at most a fixed number.
                    assert!(bytes < 1 << 20, "{bytes} bytes for {count} points in a box of {side}");
                }
            }
        }
    });
}

#[test]
fn reused_results_and_counts_need_under_a_byte_a_point() {
    on_one_thread(|| {
        let (points, cutoff) = (cloud(0, 300_000, 1), 0.02);
        let tree = PointTree::new(&points).unwrap();
        let (mut list, mut nearest) = Default::default();
        let mut step = || {
            tree.neighbor_list_into(cutoff, ListOptions::HALF, &mut list).unwrap();
            tree.k_nearest_batch_into(&points, 4, f32::INFINITY, &mut nearest).unwrap();
            assert_eq!(tree.count_pairs(cutoff).unwrap(), list.pair_count() as u64);
        };
        step();
        let peak = measure(step).bytes_max;
        assert!(peak < points.len() as u64, "{peak} bytes");
    });
}

#[test]
fn a_list_past_the_default_limit_is_refused_within_4_gb() {
    on_one_thread(|| {
        let tree = PointTree::new(&cloud(0, 100_000, 1)).unwrap();
        let refuse = || {
            let list = tree.neighbor_list(2.0, ListOptions::FULL);
            assert!(matches!(list, Err(Error::ResultTooLarge { .. })));
        };
        let peak = measure(refuse).bytes_max;
        assert!(peak < 4_000_000_000, "{peak} bytes");
    });
}

#[test]
fn a_steady_step_allocates_nothing_that_grows_with_the_bodies() {
    on_one_thread(|| {
        let grains = |seed| {
            Vec::from_iter(cloud(seed, 500_000, 1).into_iter().map(|at| Sphere::new(at, 0.005)))
        };
        let (mut tree, mut pairs) = (BoxTree::default(), Vec::new());
        for seed in 0..4 {
            let grains = grains(seed);
            let step = || {
                tree.update(&grains).unwrap();
                tree.overlapping_pairs_into(&PairOptions::default(), &mut pairs).unwrap();
            };
            let peak = measure(step).bytes_max;
            assert!(seed < 2 || peak < 1 << 20, "{peak} bytes in step {seed}");
        }
    });
}

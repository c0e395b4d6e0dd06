//! The point peers against plain loops.

use std::array::from_fn;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use zoctree_peers::{Float, PointPeer, PointSearch, vesin_half_list};

/// Small whole coordinates make every distance exact, with many ties and duplicates.
fn lattice<T: From<u8>>(count: usize, seed: u64) -> Vec<[T; 3]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| from_fn(|_| rng.random_range(0..16u8).into())).collect()
}

fn squared<T: Float + Into<f64>>(a: [T; 3], b: [T; 3]) -> f64 {
    (0..3).map(|i| (a[i].into() - b[i].into()).powi(2)).sum()
}

fn check_nearest<T: Float + From<u8> + Into<f64>>(peer: PointPeer) {
    let (points, queries) = (lattice::<T>(2000, 1), lattice::<T>(50, 2));
    let tree = peer.build(&points);
    for k in [1, 16, 200] {
        let mut indices = vec![0; queries.len() * k];
        let mut distances = vec![T::from(255); indices.len()];
        match k {
            1 => tree.nearest(&queries, &mut indices, &mut distances),
            _ => tree.k_nearest(&queries, k, &mut indices, &mut distances),
        }
        for (row, &query) in queries.iter().enumerate() {
            let mut all: Vec<_> = points.iter().map(|&p| squared(p, query)).collect();
            all.sort_by(f64::total_cmp);
            for (i, &expected) in (row * k..).zip(&all[..k]) {
                assert_eq!(distances[i].into(), expected, "{peer:?}");
                assert_eq!(squared(points[indices[i] as usize], query), expected);
            }
        }
    }
}

fn check_within<T: Float + From<u8> + Into<f64>>(peer: PointPeer) {
    let (points, queries) = (lattice::<T>(2000, 1), lattice::<T>(50, 2));
    let tree = peer.build(&points);
    let (mut indices, mut offsets) = (Vec::new(), Vec::new());
    for radius in [3, 0, 5] {
        tree.within(&queries, radius.into(), &mut indices, &mut offsets);
        for (row, &query) in queries.iter().enumerate() {
            let expected: Vec<_> = (0..points.len() as u32)
                .filter(|&i| squared(points[i as usize], query) <= f64::from(radius * radius))
                .collect();
            let found = &mut indices[offsets[row]..offsets[row + 1]];
            found.sort_unstable();
            assert_eq!(found, expected, "{peer:?}");
        }
    }
}

#[test]
fn nearest_points_come_in_order() {
    for peer in PointPeer::ALL {
        check_nearest::<f32>(peer);
        check_nearest::<f64>(peer);
    }
}

#[test]
fn a_radius_includes_its_boundary() {
    for peer in PointPeer::ALL {
        check_within::<f32>(peer);
        check_within::<f64>(peer);
    }
}

#[test]
fn vesin_counts_each_periodic_pair_once() {
    let points = lattice::<f64>(300, 3);
    let cell = [[16.0, 0.0, 0.0], [4.0, 16.0, 0.0], [0.0, 0.0, 16.0]];
    let mut expected = 0;
    for image in 0..27 {
        let shift = [1, 3, 9].map(|place| f64::from(image / place % 3 - 1));
        let offset: [f64; 3] = from_fn(|axis| (0..3).map(|i| shift[i] * cell[i][axis]).sum());
        for (i, point) in points.iter().enumerate() {
            let moved = from_fn(|axis| point[axis] + offset[axis]);
            let close = |&&other: &&[f64; 3]| squared(moved, other) < 2.5 * 2.5;
            expected += points[..i].iter().filter(close).count();
        }
    }
    assert_eq!(vesin_half_list(&points, cell, 2.5, 2).unwrap().1, expected);
    assert!(vesin_half_list(&points, cell, -1.0, 1).is_err());
}

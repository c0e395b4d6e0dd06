//! The VDB wrappers against plain loops over voxels.

use std::array::from_fn;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use zoctree_peers::{NanoMask, VdbMask, VdbOp};

// The ball pokes out of the cube, so clipping is tested too.
const CENTER: [f64; 3] = [0.45, 0.5, 0.7];
const RADIUS: f64 = 0.4;

fn is_active(voxel: [i32; 3], depth: u32) -> bool {
    let size = 0.5f64.powi(depth as i32);
    let gap = |axis: usize| {
        let low = f64::from(voxel[axis]) * size;
        CENTER[axis].clamp(low, low + size) - CENTER[axis]
    };
    voxel.iter().all(|i| (0..1 << depth).contains(i))
        && (0..3).map(|axis| gap(axis).powi(2)).sum::<f64>() < RADIUS * RADIUS
}

fn active_voxels(depth: u32) -> impl Iterator<Item = [i32; 3]> {
    (0..1 << (3 * depth))
        .map(move |i| from_fn(|axis| (i >> (axis as u32 * depth)) & ((1 << depth) - 1)))
        .filter(move |&voxel| is_active(voxel, depth))
}

fn entry(ray: [f32; 6], voxel: [i32; 3], depth: u32) -> f64 {
    let (mut enter, mut leave) = (0.0, f64::INFINITY);
    for axis in 0..3 {
        let [a, b] = [0, 1].map(|wall| {
            let wall = f64::from(voxel[axis] + wall) / f64::from(1 << depth);
            (wall - f64::from(ray[axis])) / f64::from(ray[axis + 3])
        });
        (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
    }
    if enter <= leave { enter } else { f64::INFINITY }
}

#[test]
fn sphere_has_the_voxels_of_a_plain_loop_before_and_after_saving() {
    for depth in 0..8 {
        let mask = VdbMask::sphere(CENTER, RADIUS, depth);
        let expected = active_voxels(depth).count() as u64;
        assert_eq!(mask.active_voxels(), expected);
        assert_eq!(VdbMask::load(&mask.save()).active_voxels(), expected);
    }
}

#[test]
fn points_get_the_state_of_their_voxel() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let points: Vec<[f32; 3]> =
        (0..50_000).map(|_| from_fn(|_| rng.random_range(-0.1..1.1))).collect();
    for depth in [2, 6, 10] {
        let mask = VdbMask::load(&VdbMask::sphere(CENTER, RADIUS, depth).save());
        let grid = NanoMask::from(&mask);
        for classify in [NanoMask::classify, NanoMask::classify_cached] {
            let mut states = vec![2; points.len()];
            classify(&grid, &points, &mut states);
            for (point, state) in points.iter().zip(states) {
                let voxel = point.map(|x| (x * (1 << depth) as f32).floor() as i32);
                assert_eq!(state, u8::from(is_active(voxel, depth)), "{point:?}");
            }
        }
    }
}

#[test]
fn rays_stop_at_the_first_active_voxel() {
    let depth = 5;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let rays: Vec<[f32; 6]> = (0..1000)
        .map(|_| from_fn(|i| rng.random_range(-0.7..0.7) + if i < 3 { 0.5 } else { 0.0 }))
        .collect();
    let grid = NanoMask::from(&VdbMask::sphere(CENTER, RADIUS, depth));
    let (mut exact, mut inexact) = (vec![0.0; rays.len()], vec![0.0; rays.len()]);
    grid.first_hit_batch(&rays, &mut exact);
    grid.first_hit_batch_inexact(&rays, &mut inexact);
    let voxels: Vec<_> = active_voxels(depth).collect();
    for (i, &ray) in rays.iter().enumerate() {
        let entries = voxels.iter().map(|&voxel| entry(ray, voxel, depth));
        let first = entries.fold(f64::INFINITY, f64::min) as f32;
        assert!(exact[i] == first || (exact[i] - first).abs() < 1e-4, "{ray:?}");
        assert!(inexact[i] >= first - 1e-4, "{ray:?}");
    }
}

#[test]
fn booleans_match_a_plain_loop() {
    let (depth, center, radius) = (6, [0.7, 0.4, 0.45], 0.35);
    let (a, b) = (VdbMask::sphere(CENTER, RADIUS, depth), VdbMask::sphere(center, radius, depth));
    let side = 1 << depth;
    let points: Vec<[f32; 3]> = (0..side * side * side)
        .map(|i| [i % side, i / side % side, i / side / side])
        .map(|voxel| voxel.map(|i| (i as f32 + 0.5) / side as f32))
        .collect();
    let dense = |mask: &VdbMask| {
        let mut out = vec![0; points.len()];
        NanoMask::from(mask).classify(&points, &mut out);
        out
    };
    let (in_a, in_b) = (dense(&a), dense(&b));
    for op in [VdbOp::Union, VdbOp::Intersection, VdbOp::Difference] {
        let combine = |(a, b): (&u8, &u8)| match op {
            VdbOp::Union => a | b,
            VdbOp::Intersection => a & b,
            VdbOp::Difference => a & !b,
        };
        let expected: Vec<_> = in_a.iter().zip(&in_b).map(combine).collect();
        let result = a.boolean(&b, op);
        assert!(dense(&result) == expected, "{op:?}");
        assert_eq!(result.active_voxels(), expected.iter().map(|&on| u64::from(on)).sum());
    }
    assert!(dense(&a) == in_a && dense(&b) == in_b);
}

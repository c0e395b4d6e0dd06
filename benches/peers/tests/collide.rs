//! The parry3d and rstar wrappers against plain loops.

use std::array::from_fn;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use zoctree_peers::{BoxPeer, ParryVoxels, PeerPose, PoseRoute, Refit, SphereRoute};

const SIZE: f32 = 0.125;

fn random<const N: usize>(count: usize, seed: u64) -> Vec<[f32; N]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| from_fn(|_| rng.random_range(-1.0..1.0))).collect()
}

fn boxes(count: usize, seed: u64) -> Vec<[f32; 6]> {
    let around = |v: [f32; 6]| from_fn(|i| v[i % 3] + [-0.2, 0.2][i / 3] * v[3 + i % 3].abs());
    random(count, seed).into_iter().map(around).collect()
}

fn overlapping(boxes: &[[f32; 6]], query: [f32; 6]) -> Vec<u32> {
    let meets = |b: [f32; 6]| (0..3).all(|i| b[i] <= query[i + 3] && query[i] <= b[i + 3]);
    (0..boxes.len() as u32).filter(|&i| meets(boxes[i as usize])).collect()
}

fn check_pairs(boxes: &[[f32; 6]], pairs: &[[u32; 2]]) {
    let mut found: Vec<_> = pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    found.sort_unstable();
    let row = |(&b, i)| overlapping(boxes, b).into_iter().map(move |j| [i, j]);
    let expected: Vec<_> = boxes.iter().zip(0..).flat_map(row).filter(|[i, j]| i < j).collect();
    assert_eq!(found, expected);
}

fn entry(ray: [f32; 6], b: [f32; 6]) -> f32 {
    let (mut enter, mut leave) = (0.0, f32::INFINITY);
    for i in 0..3 {
        let [s, t] = [b[i], b[i + 3]].map(|wall| (wall - ray[i]) / ray[i + 3]);
        (enter, leave) = (s.min(t).max(enter), s.max(t).min(leave));
    }
    if enter <= leave { enter } else { f32::INFINITY }
}

fn close(a: f32, b: f32) -> bool {
    a == b || (a - b).abs() < 1e-4
}

#[test]
fn pairs_and_steps() {
    let mut pairs = Vec::new();
    for (peer, count) in BoxPeer::PARRY.into_iter().flat_map(|p| [0, 1, 2, 500].map(|n| (p, n))) {
        for refit in Refit::ALL {
            let mut tree = peer.build(&boxes(count, 0));
            tree.pairs(&mut pairs);
            check_pairs(&boxes(count, 0), &pairs);
            for seed in 1..4 {
                tree.step(&boxes(count, seed), refit, &mut pairs);
                check_pairs(&boxes(count, seed), &pairs);
            }
        }
    }
}

#[test]
fn box_queries_and_rays() {
    let (bodies, queries, mut rays) = (boxes(500, 0), boxes(200, 1), random::<6>(200, 2));
    rays[..20].iter_mut().for_each(|ray| ray[3..5].fill(0.0));
    for peer in BoxPeer::ALL {
        let tree = peer.build(&bodies);
        let (mut indices, mut offsets) = (Vec::new(), Vec::new());
        tree.overlapping(&queries, &mut indices, &mut offsets);
        for (i, &query) in queries.iter().enumerate() {
            let row = &mut indices[offsets[i]..offsets[i + 1]];
            row.sort_unstable();
            assert_eq!(row, overlapping(&bodies, query), "{peer:?}");
        }
        let (mut t, mut hits) = ([0.0; 200], [0; 200]);
        tree.first_hit_batch(&rays, &mut t, &mut hits);
        for (i, &ray) in rays.iter().enumerate() {
            let first = bodies.iter().map(|&b| entry(ray, b)).fold(f32::INFINITY, f32::min);
            let named = bodies.get(hits[i] as usize).map_or(f32::INFINITY, |&b| entry(ray, b));
            assert!(close(t[i], first) && close(named, first), "{peer:?} {ray:?}");
        }
    }
}

/// Off center, so that a rotation differs from its inverse.
fn ball() -> Vec<[i32; 3]> {
    let cells = (0..512).map(|i| from_fn(|axis| ((i >> (3 * axis)) & 7) - 3));
    cells.filter(|c: &[i32; 3]| c.iter().map(|x| x * x).sum::<i32>() < 12).collect()
}

fn distance(cells: &[[i32; 3]], point: [f32; 3]) -> f32 {
    let gap = |c: i32, x: f32| x - x.clamp(c as f32 * SIZE, (c + 1) as f32 * SIZE);
    let to = |cell: &[i32; 3]| (0..3).map(|i| gap(cell[i], point[i]).powi(2)).sum::<f32>();
    cells.iter().map(to).fold(f32::INFINITY, f32::min).sqrt()
}

#[test]
fn spheres_against_voxels() {
    let (cells, margin) = (ball(), 0.2);
    let voxels = ParryVoxels::new(&cells, SIZE);
    let spheres: Vec<_> =
        random(1000, 0).into_iter().map(|[x, y, z, r]| [x, y, z, 0.2 + 0.15 * r]).collect();
    for route in SphereRoute::ALL {
        let (mut hits, mut gaps, mut normals) = ([false; 1000], [0.0; 1000], [[0.0; 3]; 1000]);
        voxels.meets_spheres(&spheres, route, &mut hits);
        voxels.contacts(&spheres, margin, route, &mut gaps, &mut normals);
        for (i, &[x, y, z, radius]) in spheres.iter().enumerate() {
            let away = distance(&cells, [x, y, z]);
            assert_eq!(hits[i], away <= radius, "{route:?} {i}");
            if away - radius > margin {
                assert_eq!(gaps[i], f32::INFINITY, "{route:?} {i}");
            } else if away > 0.0 {
                assert!(close(gaps[i], away - radius), "{route:?} {i}: {} {away}", gaps[i]);
                let foot = from_fn(|axis| spheres[i][axis] - away * normals[i][axis]);
                assert!(close(distance(&cells, foot), 0.0), "{route:?} {i}");
            }
        }
    }
}

#[test]
fn voxels_against_voxels() {
    let (cells, rod): (_, Vec<_>) = (ball(), (0..9).map(|x| [x, 0, 0]).collect());
    let (a, b) = (ParryVoxels::new(&cells, SIZE), ParryVoxels::new(&rod, SIZE));
    let pose = |[x, y, z, angle]: [f32; 4]| {
        let (sin, cos) = (3.0 * angle).sin_cos();
        let rotation = [[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]];
        PeerPose { rotation, translation: [x, y, z / 2.0] }
    };
    let poses: Vec<_> = random(300, 0).into_iter().map(pose).collect();
    for route in PoseRoute::ALL {
        let (mut hits, mut decided) = ([false; 300], [0; 2]);
        a.meets_posed(&b, &poses, route, &mut hits);
        for (pose, hit) in poses.iter().zip(hits) {
            let moved = |cell: &[i32; 3]| {
                let term = |i: usize, j: usize| pose.rotation[i][j] * (cell[j] as f32 + 0.5) * SIZE;
                from_fn(|i| pose.translation[i] + (0..3).map(|j| term(i, j)).sum::<f32>())
            };
            let gap = rod.iter().map(|c| distance(&cells, moved(c))).fold(f32::INFINITY, f32::min);
            // The spheres inside and around a cell settle all but the closest poses.
            if !(0.5 * SIZE..0.87 * SIZE).contains(&gap) {
                let may_miss = route == PoseRoute::Manifolds && !hit;
                assert!(hit == (gap < 0.5 * SIZE) || may_miss, "{route:?} {pose:?}");
                decided[usize::from(hit)] += 1;
            }
        }
        assert!(decided.iter().all(|&count| count > 30));
    }
}

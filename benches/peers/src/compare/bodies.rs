//! `BoxTree` against parry3d and rstar.

use crate::inputs::{self, Random};
use crate::report::*;
use rand::prelude::*;
use std::time::Instant;
use zoctree::{Aabb, BoxTree, PairOptions, Ray};
use zoctree_peers::{BoxPeer, Refit};

/// Boxes in the unit cube that fill about a fifth of it.
fn boxes(count: usize, kind: &str) -> Vec<Aabb<f32, 3>> {
    let mut random = Random::seed_from_u64(8);
    let mut size = || match kind {
        "sizes 1:1000" => 1000_f32.powf(random.random()),
        "power law" => random.random_range(1e-9_f32..1.0).powf(-1.0 / 3.0),
        _ => random.random_range(0.8..1.2),
    };
    let sizes: Vec<f32> = (0..count).map(|_| size()).collect();
    let scale =
        (0.2 / sizes.iter().map(|&size| f64::from(size).powi(3)).sum::<f64>()).cbrt() as f32 / 2.0;
    let around = |(p, size): ([f32; 3], f32)| {
        Aabb::new(p.map(|x| x - scale * size), p.map(|x| x + scale * size))
    };
    let mut boxes: Vec<_> = inputs::uniform(count, 9).into_iter().zip(sizes).map(around).collect();
    if kind == "one covers all" {
        boxes[count / 2] = Aabb::new([-1.0; 3], [2.0; 3]);
    }
    boxes
}

fn flat(boxes: &[Aabb<f32, 3>]) -> Vec<[f32; 6]> {
    boxes.iter().map(|b| std::array::from_fn(|i| [b.min, b.max][i / 3][i % 3])).collect()
}

fn fastest(times: impl IntoIterator<Item = f64>) -> f64 {
    times.into_iter().fold(f64::INFINITY, f64::min)
}

/// Our time and the fastest peer's, for one body or query, on each job.
fn times(count: usize, kind: &str) -> [(f64, f64); 4] {
    let (bodies, spacing) = (boxes(count, kind), (count as f32).powf(-1.0 / 3.0));
    // Each body moves by a twentieth of the spacing.
    let mut random = Random::seed_from_u64(10);
    let mut nudge = |b: &Aabb<f32, 3>| {
        let step = inputs::direction(&mut random).map(|x| 0.05 * spacing * x);
        Aabb::new([0, 1, 2].map(|a| b.min[a] + step[a]), [0, 1, 2].map(|a| b.max[a] + step[a]))
    };
    let moved: Vec<_> = bodies.iter().map(&mut nudge).collect();
    let around = |p: [f32; 3]| Aabb::new(p, p.map(|x| x + 1.5 * spacing));
    let queries: Vec<_> = inputs::uniform(count.min(200_000), 11).into_iter().map(around).collect();
    // Half start outside, and half among the bodies.
    let mut rays = inputs::rays(queries.len());
    for (ray, origin) in rays.iter_mut().zip(inputs::uniform(queries.len(), 12)).step_by(2) {
        *ray = Ray::new(origin, inputs::direction(&mut random));
    }

    let (mut tree, mut pairs, options) =
        (BoxTree::new(&bodies).unwrap(), Vec::new(), PairOptions::default());
    let build =
        best_of(3, || BoxTree::new(&bodies).unwrap().overlapping_pairs_into(&options, &mut pairs));
    let (rows, hits) =
        (tree.meeting_batch(&queries).unwrap(), tree.first_hit_batch(&rays).unwrap());
    let (meet, cast) =
        (best_of(3, || tree.meeting_batch(&queries)), best_of(3, || tree.first_hit_batch(&rays)));
    let step = best_of(3, || {
        tree.update(&moved).and_then(|()| tree.overlapping_pairs_into(&options, &mut pairs))
    });

    let (bodies, moved, queries) = (flat(&bodies), flat(&moved), flat(&queries));
    let rays = inputs::flat_rays(&rays);
    let (mut found, mut indices, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
    let (mut ts, mut firsts) = (vec![0.0; rays.len()], vec![0; rays.len()]);
    let theirs = BoxPeer::ALL.map(|peer| {
        let start = Instant::now();
        let mut tree = peer.build(&bodies);
        let build = start.elapsed().as_secs_f64();
        let build = if build < 0.3 { best_of(2, || peer.build(&bodies)) } else { build };
        let meet = best_of(2, || tree.overlapping(&queries, &mut indices, &mut offsets));
        let cast = best_of(2, || tree.first_hit_batch(&rays, &mut ts, &mut firsts));
        assert_eq!(offsets, rows.offsets());
        let agree = hits
            .iter()
            .zip(&ts)
            .filter(|&(hit, &t)| hit.map_or(t.is_infinite(), |hit| (hit.t - t).abs() < 1e-4));
        assert!(agree.count() as f64 > 0.999 * rays.len() as f64);
        if !BoxPeer::PARRY.contains(&peer) {
            return [f64::INFINITY, f64::INFINITY, meet, cast];
        }
        let list = best_of(2, || tree.pairs(&mut found));
        let step =
            fastest(Refit::ALL.map(|refit| best_of(2, || tree.step(&moved, refit, &mut found))));
        assert_eq!(found.len(), pairs.len());
        [build + list, step, meet, cast]
    });
    let each = [count, count, queries.len(), rays.len()].map(|count| count as f64);
    std::array::from_fn(|job| {
        (
            [build, step, meet, cast][job] / each[job],
            fastest(theirs.map(|times| times[job])) / each[job],
        )
    })
}

pub fn run() {
    BoxPeer::ALL
        .iter()
        .for_each(|peer| println!("- {peer:?}: {} {}", peer.library(), peer.version()));
    println!();
    header(&["Bodies", "Build and pairs", "Step", "Box query", "Ray"]);
    for count in [10_000, 100_000, 1_000_000] {
        for kind in ["even", "sizes 1:1000", "power law", "one covers all"] {
            println!("| {count}, {kind} |{}", cells(times(count, kind)));
        }
    }
}

pub fn threads() {
    threads_header();
    let (bodies, rays) = (boxes(1_000_000, "even"), inputs::rays(200_000));
    let (mut tree, mut pairs) = (BoxTree::new(&bodies).unwrap(), Vec::new());
    on_threads("Step, 1M boxes", || {
        tree.update(&bodies)
            .and_then(|()| tree.overlapping_pairs_into(&PairOptions::default(), &mut pairs))
    });
    on_threads("200000 box queries", || tree.meeting_batch(&bodies[..200_000]));
    on_threads("200000 rays", || tree.first_hit_batch(&rays));
    let [a, b] = crate::collision::two_balls(10);
    on_threads("Union, depth 10", || a.union(&b));
}

//! `PointTree` against the fastest of the k-d trees, job by job and input by input.

use crate::clouds::{self, Cloud};
use crate::inputs;
use crate::report::*;
use std::hint::black_box;
use std::time::Instant;
use zoctree::{ListOptions, Nearest, NeighborList, PeriodicBox, PointTree, Real};
use zoctree_peers::{Float, PointPeer, PointSearch, VESIN_VERSION, vesin_half_list};

const KS: [usize; 5] = [1, 5, 16, 50, 200];
const JOBS: [&str; 11] = [
    "Build",
    "k=1",
    "k=5",
    "k=16",
    "k=50",
    "k=200",
    "Radius",
    "One, k=1",
    "One, k=16",
    "One, radius",
    "Build+list",
];

/// Seconds for one query, where queries run one by one. They are timed on a sample of runs from
/// all through the list, a fresh one each time, so that caches are as cold as in a full pass.
fn sampled<T: Copy>(queries: &[[T; 3]], wanted: usize, mut job: impl FnMut(&[[T; 3]])) -> f64 {
    let stride = queries.len().div_ceil(wanted);
    let pass = |pass: usize| {
        let sample: Vec<_> =
            queries.chunks(250).skip(pass % stride).step_by(stride).flatten().copied().collect();
        let start = Instant::now();
        job(&sample);
        start.elapsed().as_secs_f64() / sample.len() as f64
    };
    (0..3).map(pass).fold(f64::INFINITY, f64::min)
}

fn their_times<T: Real + Float>(
    peer: PointPeer,
    cloud: &Cloud<T>,
    ours: &PointTree<T, 3>,
) -> [f64; 11] {
    let Cloud { points, queries, radius, .. } = cloud;
    let start = Instant::now();
    let tree = peer.build(points);
    let mut build = start.elapsed().as_secs_f64();
    if build < 0.3 {
        build = best_of(2, || peer.build(points));
    }
    let build = build / points.len() as f64;

    let (mut indices, mut squares) = (vec![0; 1 << 20], vec![*radius; 1 << 20]);
    let [k1, k5, k16, k50, k200] = KS.map(|k| {
        let mut last = queries[0];
        let time = sampled(queries, 100_000 / (k + 4), |sample| {
            let (indices, squares) =
                (&mut indices[..k * sample.len()], &mut squares[..k * sample.len()]);
            if k == 1 {
                tree.nearest(sample, indices, squares)
            } else {
                tree.k_nearest(sample, k, indices, squares)
            }
            last = sample[0];
        });
        let (expected, found): (f64, f64) =
            (ours.k_nearest(last, k).unwrap()[k - 1].distance.into(), squares[k - 1].into());
        assert!((found.sqrt() - expected).abs() <= 1e-5 * expected);
        time
    });
    let mut offsets = Vec::new();
    let [within, list] = [queries, points].map(|all| {
        sampled(all, 15_000, |sample| tree.within(sample, *radius, &mut indices, &mut offsets))
    });
    [build, k1, k5, k16, k50, k200, within, k1, k16, within, build + list]
}

fn our_times<T: Real>(cloud: &Cloud<T>, tree: &PointTree<T, 3>) -> [f64; 11] {
    let Cloud { points, queries, radius, .. } = cloud;
    let (mut nearest, mut list, n) =
        (Nearest::default(), NeighborList::default(), points.len() as f64);
    let endless = T::from_f64(f64::INFINITY);
    let [k1, k5, k16, k50, k200] = KS.map(|k| {
        // Keeps the answer under a gigabyte or so.
        let queries = &queries[..queries.len().min(160_000_000 / k)];
        best_of(2, || tree.k_nearest_batch_into(queries, k, endless, &mut nearest).unwrap())
            / queries.len() as f64
    });
    drop(nearest);
    let (mut neighbors, mut indices) = (Vec::new(), Vec::new());
    [
        best_of(2, || PointTree::new(points).unwrap()) / n,
        k1,
        k5,
        k16,
        k50,
        k200,
        best_of(2, || {
            tree.within_batch_into(queries, *radius, ListOptions::FULL, &mut list).unwrap()
        }) / n,
        sampled(queries, 20_000, |sample| {
            sample.iter().for_each(|&query| drop(black_box(tree.nearest(query))))
        }),
        sampled(queries, 5_000, |sample| {
            sample
                .iter()
                .for_each(|&query| tree.k_nearest_into(query, 16, endless, &mut neighbors).unwrap())
        }),
        sampled(queries, 15_000, |sample| {
            sample.iter().for_each(|&query| tree.within_into(query, *radius, &mut indices).unwrap())
        }),
        best_of(2, || {
            PointTree::new(points)
                .unwrap()
                .neighbor_list_into(*radius, ListOptions::FULL, &mut list)
                .unwrap()
        }) / n,
    ]
}

/// The environment variable `CLOUDS` can name some inputs, with commas between them.
pub fn run<T: Real + Float>() {
    println!("Nanoseconds for each point or query, and the ratio to the fastest of:");
    PointPeer::ALL
        .iter()
        .for_each(|peer| println!("- {peer:?}: {} {}", peer.library(), peer.version()));
    println!();
    header(&[&["Input"], &JOBS[..], &["Bytes"]].concat());
    let names = std::env::var("CLOUDS").unwrap_or(clouds::NAMES.join(","));
    let mut ratios: Vec<[f64; 11]> = Vec::new();
    for (name, sorted) in names.split(',').flat_map(|name| [(name, false), (name, true)]) {
        let cloud = Cloud::<T>::new(name, sorted);
        let tree = PointTree::new(&cloud.points).unwrap();
        let (ours, theirs) =
            (our_times(&cloud, &tree), PointPeer::ALL.map(|peer| their_times(peer, &cloud, &tree)));
        let ratio = std::array::from_fn(|job| {
            theirs.iter().map(|times| times[job] / ours[job]).fold(f64::INFINITY, f64::min)
        });
        let cells: String = ours
            .iter()
            .zip(ratio)
            .map(|(time, ratio)| format!(" {:.0} ({ratio:.1}x) |", time * 1e9))
            .collect();
        println!("| {} |{cells} {:.1} |", cloud.name, tree.heap_bytes() as f64 / tree.len() as f64);
        ratios.push(ratio);
    }
    let summary = |name: &str, of: &dyn Fn(Vec<f64>) -> f64| {
        let cell =
            |job: usize| format!(" {:.1}x |", of(ratios.iter().map(|row| row[job]).collect()));
        println!("| **{name}** |{} |", (0..JOBS.len()).map(cell).collect::<String>());
    };
    summary("Geometric mean", &|all| {
        (all.iter().map(|ratio| ratio.ln()).sum::<f64>() / all.len() as f64).exp()
    });
    summary("Least", &|all| all.into_iter().fold(f64::INFINITY, f64::min));
}

/// Build plus a half list of indices, in `f64`, reusing storage as vesin does.
pub fn periodic() {
    let cube = |x, y, z| [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
    let systems = [
        ("md_water_cubic", cube(11.0, 11.0, 11.0)),
        ("md_martini_bilayer", cube(11.40262, 11.40262, 10.69123)),
        ("md_adk_triclinic", [[8.0017, 0.0, 0.0], [0.0, 8.0017, 0.0], [4.00085, 4.00085, 5.65806]]),
    ];
    header(&[
        "Input",
        "Cutoff",
        "Pairs",
        &format!("vesin {VESIN_VERSION}"),
        "zoctree f64",
        "zoctree f32",
    ]);
    for (name, vectors) in systems {
        let (points, cell) =
            (clouds::read(name), PeriodicBox::triclinic(vectors, [true; 3]).unwrap());
        for cutoff in [0.3505, 1.0005] {
            let (theirs, pairs) = vesin_half_list(&points, vectors, cutoff, 3).unwrap();
            let (double, single) =
                (half_list::<f64>(&points, cell, cutoff), half_list::<f32>(&points, cell, cutoff));
            assert_eq!(double.1, pairs);
            println!(
                "| {name} | {cutoff} | {pairs} | {} |{}",
                time(theirs),
                cells([(double.0, theirs), (single.0, theirs)])
            );
        }
    }
}

fn half_list<T: Real>(points: &[[f64; 3]], cell: PeriodicBox<3>, cutoff: f64) -> (f64, usize) {
    let points: Vec<[T; 3]> = points.iter().map(|p| p.map(T::from_f64)).collect();
    let (mut tree, mut list) =
        (PointTree::periodic(&points, cell).unwrap(), NeighborList::default());
    let time = best(|| {
        tree.update(&points).unwrap();
        tree.neighbor_list_into(T::from_f64(cutoff), ListOptions::HALF, &mut list).unwrap();
    });
    (time, list.pair_count())
}

pub fn threads() {
    threads_header();
    for name in ["uniform 1M", "plummer 1M"] {
        let Cloud { points, queries, radius, .. } = Cloud::<f32>::new(name, false);
        let (tree, mut nearest, mut list) =
            (PointTree::new(&points).unwrap(), Nearest::default(), NeighborList::default());
        on_threads(&format!("Build, {name}"), || PointTree::new(&points));
        for k in [1, 16] {
            on_threads(&format!("k={k}, {name}"), || {
                tree.k_nearest_batch_into(&queries, k, f32::INFINITY, &mut nearest)
            });
        }
        on_threads(&format!("Full list, {name}"), || {
            tree.neighbor_list_into(radius, ListOptions::FULL, &mut list)
        });
    }
}

/// Inputs that break other trees, and a batch too small to share work.
pub fn edge_cases() {
    header(&["Job", "Time", "Compared with", "Time"]);
    let row = |job: &str, ours: f64, other: &str, theirs: f64| {
        println!("| {job} | {} | {other} | {} |", time(ours), time(theirs))
    };
    let all_nearest =
        |points: &[[f32; 3]]| best(|| PointTree::new(points).unwrap().k_nearest_others(8));
    let (distinct, job) = (inputs::uniform(100_000, 1), "Build and 8 nearest of");
    let usual = all_nearest(&distinct);
    row(
        &format!("{job} 100,000 copies"),
        all_nearest(&[vec![[0.5; 3]; 100_000], vec![[1.0; 3]]].concat()),
        "distinct points",
        usual,
    );
    row(
        &format!("{job} 100,000 and an outlier"),
        all_nearest(&[distinct, vec![[1e9, 0.0, 0.0]]].concat()),
        "no outlier",
        usual,
    );

    let (tree, queries) =
        (PointTree::new(&inputs::uniform(10_000_000, 1)).unwrap(), inputs::uniform(200_000, 2));
    for k in [1, 16] {
        let batch = sampled(&queries, 20_000, |all| {
            all.chunks(100).for_each(|few| drop(black_box(tree.k_nearest_batch(few, k))))
        });
        let single = sampled(&queries, 20_000, |all| {
            for &query in all {
                if k == 1 {
                    drop(black_box(tree.nearest(query)))
                } else {
                    drop(black_box(tree.k_nearest(query, k)))
                }
            }
        });
        row(
            &format!("100 queries in 10M points, k={k}"),
            100.0 * batch,
            "one by one",
            100.0 * single,
        );
    }
}

//! The point sets that are timed, each with queries.

use crate::inputs::{self, Random};
use rand::prelude::*;
use std::path::Path;
use zoctree::{PointTree, Real};

pub struct Cloud<T> {
    pub name: String,
    pub points: Vec<[T; 3]>,
    pub queries: Vec<[T; 3]>,
    /// Gives a point about 35 neighbors on average.
    pub radius: T,
}

/// A real cloud, as `setup.sh` converted it.
pub fn read(name: &str) -> Vec<[f64; 3]> {
    let peers = env!("CARGO_MANIFEST_DIR");
    let bytes = std::fs::read(Path::new(peers).join(format!("target/clouds/{name}.npy")))
        .expect("run setup.sh");
    npyz::NpyFile::new(&bytes[..]).unwrap().into_vec().unwrap().as_chunks().0.to_vec()
}

pub const NAMES: [&str; 17] = [
    "uniform 10k",
    "uniform 1M",
    "uniform 10M",
    "plummer 10k",
    "plummer 1M",
    "filaments 300k",
    "shell 300k",
    "lattice 300k",
    "plate 300k",
    "aerial_lambert93",
    "lone-star",
    "small_gicp_source",
    "igea",
    "dark_matter_halo",
    "md_water_cubic",
    "md_martini_bilayer",
    "md_adk_triclinic",
];

impl<T: Real> Cloud<T> {
    /// Synthetic queries are a second sample. Those of a real cloud are its points, each moved by
    /// up to the distance to its fourth neighbor. Real clouds are moved to the origin, for `f32`.
    pub fn new(name: &str, sorted: bool) -> Self {
        let mut random = Random::seed_from_u64(7);
        let widened =
            |points: Vec<[f32; 3]>| points.iter().map(|p| p.map(f64::from)).collect::<Vec<_>>();
        let (points, queries) = match name.split_once(' ') {
            Some((kind, size)) => {
                let count = size.replace('k', "000").replace('M', "000000").parse().unwrap();
                let sample = |seed| match kind {
                    "uniform" => inputs::uniform(count, seed),
                    "plummer" => inputs::plummer(count, seed),
                    _ => inputs::structured(kind, count, seed),
                };
                (widened(sample(1)), widened(sample(2)))
            }
            None => {
                let points = read(name);
                let points: Vec<_> =
                    points.iter().map(|p| [0, 1, 2].map(|a| p[a] - points[0][a])).collect();
                let near = PointTree::new(&points).unwrap().k_nearest_others(4).unwrap();
                let moved = points.iter().zip(near.distances().chunks(4)).map(|(p, distances)| {
                    let (step, length) =
                        (inputs::direction(&mut random), distances[3] * random.random::<f64>());
                    [0, 1, 2].map(|a| p[a] + length * f64::from(step[a]))
                });
                let queries = moved.collect();
                (points, queries)
            }
        };
        let radius = T::from_f64(radius_for(&points, 35.0));
        let [points, queries] = [points, queries].map(|points| {
            let mut points: Vec<[T; 3]> = points.iter().map(|p| p.map(T::from_f64)).collect();
            points.shuffle(&mut random);
            if sorted { PointTree::new(&points).unwrap().reorder(&points).unwrap() } else { points }
        });
        let name = format!("{name}, {}", if sorted { "sorted" } else { "shuffled" });
        Self { name, points, queries, radius }
    }
}

/// Coincident points are not counted, since no radius could thin them out.
fn radius_for(points: &[[f64; 3]], neighbors: f64) -> f64 {
    let tree = PointTree::new(points).unwrap();
    let sample: Vec<_> = points.iter().step_by(points.len() / 5000).collect();
    let count =
        |radius| sample.iter().map(|&&p| tree.count_within(p, radius).unwrap()).sum::<usize>();
    let (coincident, mut low, mut high) = (count(0.0), 1e-6_f64, 1e2_f64);
    for _ in 0..16 {
        let middle = (low * high).sqrt();
        let too_few = ((count(middle) - coincident) as f64) < neighbors * sample.len() as f64;
        *(if too_few { &mut low } else { &mut high }) = middle;
    }
    high
}

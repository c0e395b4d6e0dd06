//! Seeded inputs in and around the unit cube.

use rand::prelude::*;
use zoctree::{Aabb, Ray, Sphere};

pub type Random = rand::rngs::Xoshiro256PlusPlus;

pub fn uniform(count: usize, seed: u64) -> Vec<[f32; 3]> {
    Random::seed_from_u64(seed).random_iter().take(count).collect()
}

pub fn direction(random: &mut Random) -> [f32; 3] {
    let z: f32 = random.random_range(-1.0..1.0);
    let (sin, cos) = random.random_range(0.0..std::f32::consts::TAU).sin_cos();
    let across = (1.0 - z * z).sqrt();
    [across * cos, across * sin, z]
}

/// Spheres within the cube, with radii from 0.001 to 0.03, evenly on a log scale.
pub fn spheres(count: usize) -> Vec<Sphere<f32, 3>> {
    let mut random = Random::seed_from_u64(2);
    let sphere = |p: [f32; 3]| {
        Sphere::new(p.map(|x| 0.031 + 0.938 * x), 0.001 * 30_f32.powf(random.random()))
    };
    uniform(count, 3).into_iter().map(sphere).collect()
}

/// The boxes around [`spheres`].
pub fn boxes(count: usize) -> Vec<Aabb<f32, 3>> {
    let around = |s: Sphere<f32, 3>| {
        Aabb::new(s.center.map(|x| x - s.radius), s.center.map(|x| x + s.radius))
    };
    spheres(count).into_iter().map(around).collect()
}

/// Rays from all around the cube, towards random points in it.
pub fn rays(count: usize) -> Vec<Ray<f32, 3>> {
    let mut random = Random::seed_from_u64(4);
    let towards = |target: [f32; 3]| {
        let origin = direction(&mut random).map(|x| 0.5 + 1.5 * x);
        Ray::new(origin, [0, 1, 2].map(|axis| target[axis] - origin[axis]))
    };
    uniform(count, 5).into_iter().map(towards).collect()
}

/// A star cluster: Plummer's model with a core of radius 1, and its whole halo.
pub fn plummer(count: usize, seed: u64) -> Vec<[f32; 3]> {
    let mut random = Random::seed_from_u64(seed);
    let mut star = || {
        let radius = (random.random::<f64>().powf(-2.0 / 3.0) - 1.0).powf(-0.5);
        direction(&mut random).map(|x| x * radius as f32)
    };
    (0..count).map(|_| star()).collect()
}

/// Each ray as its origin and then its direction.
pub fn flat_rays(rays: &[Ray<f32, 3>]) -> Vec<[f32; 6]> {
    rays.iter()
        .map(|ray| std::array::from_fn(|i| [ray.origin, ray.direction][i / 3][i % 3]))
        .collect()
}

/// The kinds of [`structured`] points, which nothing was tuned to.
pub const STRUCTURES: [&str; 4] = ["filaments", "shell", "lattice", "plate"];

/// Points of one of the [`STRUCTURES`], in random order. Each keeps its kind if z is dropped.
pub fn structured(kind: &str, count: usize, seed: u64) -> Vec<[f32; 3]> {
    let (mut random, ends) = (Random::seed_from_u64(seed), uniform(64, 9));
    let side = (count as f64).cbrt().ceil() as usize;
    let point = |(number, noise): (usize, [f32; 3])| match kind {
        "filaments" => {
            let (from, to, t) =
                (ends[number % 64], ends[(number + 1) % 64], random.random::<f32>());
            [0, 1, 2].map(|axis| from[axis] + t * (to[axis] - from[axis]) + 1e-3 * noise[axis])
        }
        "shell" => direction(&mut random).map(|x| 0.5 + 0.4 * x),
        "lattice" => {
            [1, side, side * side].map(|stride| (number / stride % side) as f32 / side as f32)
        }
        _ => [noise[0], 0.3 * noise[0] + 0.2 + 1e-3 * noise[1], noise[2]],
    };
    let mut points: Vec<_> =
        uniform(count, seed + 100).into_iter().enumerate().map(point).collect();
    points.shuffle(&mut random);
    points
}

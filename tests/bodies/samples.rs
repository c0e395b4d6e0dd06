//! Random bodies, and the plain tests that trees are compared with.

use crate::common::{Random, point};
use rand::prelude::*;
use std::array::from_fn;
use zoctree::*;

/// The points within `radius` of a box. Either the radius or the box has no size.
#[derive(Clone, Copy, Debug)]
pub struct Plain<T, const D: usize> {
    pub core: Aabb<T, D>,
    pub radius: T,
}

impl<T: Real, const D: usize> Plain<T, D> {
    pub fn at(point: [T; D]) -> Self {
        Self { core: Aabb::new(point, point), radius: T::ZERO }
    }

    pub fn sphere(&self) -> Sphere<T, D> {
        Sphere::new(self.core.min, self.radius)
    }

    pub fn moved(&self, offset: [f64; D]) -> Self {
        let moved = |corner: [T; D]| from_fn(|axis| corner[axis] + T::from_f64(offset[axis]));
        Self { core: Aabb::new(moved(self.core.min), moved(self.core.max)), ..*self }
    }

    pub fn core_distance(&self, other: &Self) -> T {
        let (a, b) = (self.core, other.core);
        let gap = |k: usize| (a.min[k] - b.max[k]).greater(b.min[k] - a.max[k]).greater(T::ZERO);
        (0..D).fold(T::ZERO, |sum, axis| sum + gap(axis) * gap(axis)).sqrt()
    }

    pub fn is_within(&self, margin: T, other: &Self) -> bool {
        self.core_distance(other) <= self.radius + other.radius + margin
    }
}

/// Boxes or spheres with centers in the unit cube.
#[derive(Clone)]
pub struct Sample<T, const D: usize> {
    pub bodies: Vec<Plain<T, D>>,
    pub round: bool,
}

impl<T: Real, const D: usize> Sample<T, D> {
    /// Sizes are even, spread over 1:1000, or even but for one that covers the rest. Values are
    /// multiples of `1 / steps`: with few steps bodies often just touch, and sums are exact.
    pub fn new(random: &mut Random, count: usize, steps: f64) -> Self {
        let (round, sizes) = (random.random(), random.random_range(0..3));
        let spacing = (count as f64 + 8.0).powf(-1.0 / D as f64);
        let snap = |x: f64| T::from_f64((x * steps).round() / steps);
        let body = |index| {
            let size = match sizes {
                1 => (4.0 * spacing).min(0.6) * 1000_f64.powf(-random.random::<f64>()),
                2 if index == count / 2 => 0.6,
                _ => 0.5 * spacing,
            };
            let center = point::<D>(random, 0.0, 1.0).map(snap);
            if round {
                return Plain { radius: snap(size), ..Plain::at(center) };
            }
            let half = point::<D>(random, 0.5 * size, size).map(snap);
            let core =
                Aabb::new(from_fn(|k| center[k] - half[k]), from_fn(|k| center[k] + half[k]));
            Plain { core, radius: T::ZERO }
        };
        Self { bodies: (0..count).map(body).collect(), round }
    }

    pub fn any(random: &mut Random) -> Self {
        let count = pick(random, &[0, 1, 2, 17, 33, 300, 1000, 2500]);
        let steps = pick(random, &[32.0, 1e15]);
        Self::new(random, count, steps)
    }

    pub fn boxes(&self) -> Vec<Aabb<T, D>> {
        self.bodies.iter().map(|body| body.core).collect()
    }

    pub fn spheres(&self) -> Vec<Sphere<T, D>> {
        self.bodies.iter().map(Plain::sphere).collect()
    }

    pub fn tree(&self) -> BoxTree<T, D> {
        if self.round { BoxTree::new(&self.spheres()) } else { BoxTree::new(&self.boxes()) }
            .unwrap()
    }
}

/// Often along an axis, in the plane of a face, from inside, or of finite length.
pub fn any_ray<T: Real, const D: usize>(random: &mut Random) -> Ray<T, D> {
    let origin = point(random, -0.5, 1.5).map(|x| T::from_f64((x * 32.0).round() / 32.0));
    let mut direction = point(random, -1.0, 1.0).map(|x| pick(random, &[x, x, x, 0.0, -0.0, 1.0]));
    if direction == [0.0; D] {
        direction[0] = -1.0;
    }
    let max_t = pick(random, &[0.0, 0.25, f64::INFINITY, f64::INFINITY]);
    Ray::new(origin, direction.map(T::from_f64)).until(T::from_f64(max_t))
}

pub fn pick<X: Copy>(random: &mut Random, choices: &[X]) -> X {
    *choices.choose(random).unwrap()
}

pub fn sorted<X: Ord>(mut items: Vec<X>) -> Vec<X> {
    items.sort_unstable();
    items
}

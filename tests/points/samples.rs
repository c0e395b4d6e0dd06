//! Random clouds, periodic boxes and queries.

use crate::common::{Random, point};
use crate::plain::*;
use rand::prelude::*;
use std::array::from_fn;
use zoctree::*;

/// Lists with every column.
pub const DETAILED: ListOptions =
    ListOptions { distances: true, vectors: true, shifts: true, ..ListOptions::FULL };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Uniform,
    Clustered,
    Lattice,
    Flat,
    Duplicated,
    FarFromOrigin,
}

impl Spread {
    pub const ALL: [Self; 6] = [
        Self::Uniform,
        Self::Clustered,
        Self::Lattice,
        Self::Flat,
        Self::Duplicated,
        Self::FarFromOrigin,
    ];

    /// Points in a cube of side about 1.
    pub fn points<const D: usize>(self, random: &mut Random, count: usize) -> Vec<[f64; D]> {
        let sites = match self {
            Self::Duplicated => count / pick(random, &[3, 40]) + 1,
            _ => 5,
        };
        let sites: Vec<[f64; D]> = (0..sites).map(|_| point(random, 0.0, 1.0)).collect();
        let steps = (count as f64).powf(1.0 / D as f64).ceil();
        let flat: [bool; D] = from_fn(|axis| axis == count % D || (axis == 2 && random.random()));
        let any_point = |_| {
            let (uniform, site) = (point::<D>(random, 0.0, 1.0), pick(random, &sites));
            let size = random.random::<f64>().powi(4);
            from_fn(|axis| match self {
                Self::Uniform => uniform[axis],
                Self::Clustered => site[axis] + size * (uniform[axis] - 0.5),
                Self::Lattice => (uniform[axis] * steps).floor() / steps.log2().ceil().exp2(),
                Self::Flat if flat[axis] => 0.25,
                Self::Flat => uniform[axis],
                Self::Duplicated => site[axis],
                Self::FarFromOrigin => uniform[axis] + [6e3, -2e4, 300.0][axis],
            })
        };
        (0..count).map(any_point).collect()
    }
}

pub fn pick<V: Copy>(random: &mut Random, values: &[V]) -> V {
    *values.choose(random).unwrap()
}

/// Up to `count` different numbers below `len`.
pub fn some_of(random: &mut Random, len: usize, count: usize) -> Vec<usize> {
    rand::seq::index::sample(random, len, count.min(len)).into_vec()
}

/// Sums of these are exact, so a periodic answer has no rounding to excuse it.
pub fn on_grid<const D: usize>(point: [f64; D]) -> [f64; D] {
    point.map(|x| (x * 256.0).round() / 256.0)
}

/// An orthogonal or triclinic box with sides of 1 to 1.5, perhaps with open axes.
pub fn any_lattice<const D: usize>(random: &mut Random) -> Lattice<D> {
    let (skew, closed) = (pick(random, &[0.0, 0.0, 0.4, 1.0]), random.random_range(0..D));
    let mut component = |a: usize, axis: usize| match axis.cmp(&a) {
        std::cmp::Ordering::Less => skew * random.random_range(-1.0..1.0),
        std::cmp::Ordering::Equal => pick(random, &[1.0, 1.0, 1.25, 1.5]),
        std::cmp::Ordering::Greater => 0.0,
    };
    let vectors = from_fn(|a| on_grid(from_fn(|axis| component(a, axis))));
    Lattice { vectors, periodic: from_fn(|a| a == closed || random.random_bool(0.75)) }
}

/// The points on the grid, perhaps each moved by some whole boxes.
fn unwrapped<T: Real, const D: usize>(
    random: &mut Random,
    lattice: &Lattice<D>,
    points: Vec<[f64; D]>,
) -> Vec<[T; D]> {
    let most = pick(random, &[0, 0, 1, 50]);
    let moved = |point| {
        let shift = lattice.periodic.map(|on| i32::from(on) * random.random_range(-most..=most));
        narrow(lattice.moved(on_grid(point), shift))
    };
    points.into_iter().map(moved).collect()
}

pub struct Sample<T, const D: usize> {
    pub plain: Plain<T, D>,
    pub tree: PointTree<T, D>,
    /// On, near and far from the points.
    pub queries: Vec<[T; D]>,
}

impl<T: Real, const D: usize> Sample<T, D> {
    /// A cloud of any size and spread, in open space or in a periodic box.
    pub fn any(random: &mut Random) -> Self {
        let count = pick(random, &[0, 1, 2, 16, 33, 100, 100, 600, 600, 3000, 3000, 25_000]);
        let lattice = if random.random() { any_lattice(random) } else { Lattice::OPEN };
        Self::new(random, count, lattice)
    }

    pub fn new(random: &mut Random, count: usize, lattice: Lattice<D>) -> Self {
        let (spread, is_open) = (pick(random, &Spread::ALL), lattice.cell().is_none());
        let points = spread.points::<D>(random, count);
        let query_count = pick(random, &[0, 3, 70, 70, 1000, 1000, 5000]);
        let any_query = |_| {
            let near = points.choose(random).copied().unwrap_or([0.0; D]);
            let size = pick(random, &[0.0, 1e-3, 0.02, 0.02, 0.3, if is_open { 1e4 } else { 1.0 }]);
            near.map(|x| x + size * random.random_range(-1.0..1.0))
        };
        let queries: Vec<_> = (0..query_count).map(any_query).collect();
        println!("{count} points, {spread:?}, {query_count} queries, {lattice:?}");
        let [points, queries] = [points, queries].map(|points| match is_open {
            true => points.into_iter().map(narrow).collect(),
            false => unwrapped(random, &lattice, points),
        });
        let plain = Plain { points, lattice };
        Self { tree: plain.tree(), plain, queries }
    }

    /// A radius at which some pair lies exactly, or else one that reaches across a small cloud.
    pub fn any_radius(&self, random: &mut Random) -> T {
        let points = &self.plain.points;
        if points.is_empty() || (points.len() <= 100 && random.random()) {
            return T::from_f64(pick(random, &[0.0, 0.5, 0.8, 1.0, 2.3]));
        }
        let ranking = self.plain.ranking(pick(random, points), self.tree.order());
        ranking[pick(random, &[1, 8, 40, 300]).min(points.len() - 1)].distance
    }

    /// [`any_radius`](Self::any_radius), cut down until its neighbor list is quick to check.
    pub fn any_cutoff(&self, random: &mut Random) -> T {
        let radius = self.any_radius(random);
        let mut halved = (0..20).map(|times| radius * T::from_f64(0.5_f64.powi(times)));
        halved.find(|&radius| self.tree.count_pairs(radius).unwrap() < 150_000).unwrap_or(T::ZERO)
    }
}

//! The plain loops that the tree is compared with.

use std::array::from_fn;
use std::cmp::Ordering;
use zoctree::*;

/// A periodic box whose vector `a` is zero past axis `a`, so images can be listed an axis at a time.
#[derive(Clone, Copy, Debug)]
pub struct Lattice<const D: usize> {
    pub vectors: [[f64; D]; D],
    pub periodic: [bool; D],
}

impl<const D: usize> Lattice<D> {
    pub const OPEN: Self = Self { vectors: [[0.0; D]; D], periodic: [false; D] };

    pub fn cell(&self) -> Option<PeriodicBox<D>> {
        let cell = || PeriodicBox::triclinic(self.vectors, self.periodic).unwrap();
        self.periodic.contains(&true).then(cell)
    }

    pub fn moved(&self, point: [f64; D], shift: [i32; D]) -> [f64; D] {
        let offset = |axis| (0..D).map(move |a| f64::from(shift[a]) * self.vectors[a][axis]);
        from_fn(|axis| point[axis] + offset(axis).sum::<f64>())
    }

    /// The shift that takes `point` to within half a box of the origin on each periodic axis.
    pub fn homeward(&self, point: [f64; D]) -> [i32; D] {
        let mut shift = [0; D];
        for a in (0..D).rev().filter(|&a| self.periodic[a]) {
            shift[a] = -(self.moved(point, shift)[a] / self.vectors[a][a]).round() as i32;
        }
        shift
    }

    /// Visits at least the shifts that bring `step` within `radius` of the origin.
    pub fn shifts(&self, step: [f64; D], radius: f64, visit: &mut dyn FnMut([i32; D])) {
        self.vary(D, [0; D], step, radius * 1.001 + 1e-3, visit);
    }

    fn vary(
        &self,
        axes: usize,
        mut shift: [i32; D],
        step: [f64; D],
        radius: f64,
        visit: &mut dyn FnMut([i32; D]),
    ) {
        let Some(a) = (0..axes).rfind(|&a| self.periodic[a]) else { return visit(shift) };
        let (at, length) = (self.moved(step, shift)[a], self.vectors[a][a]);
        for count in
            ((-radius - at) / length).ceil() as i32..=((radius - at) / length).floor() as i32
        {
            shift[a] = count;
            self.vary(a, shift, step, radius, visit);
        }
    }
}

pub struct Plain<T, const D: usize> {
    pub points: Vec<[T; D]>,
    pub lattice: Lattice<D>,
}

impl<T: Real, const D: usize> Plain<T, D> {
    pub fn tree(&self) -> PointTree<T, D> {
        match self.lattice.cell() {
            Some(cell) => PointTree::periodic(&self.points, cell).unwrap(),
            None => PointTree::new(&self.points).unwrap(),
        }
    }

    /// Every point at its nearest image, nearest first. Ties keep their place in `order`.
    pub fn ranking(&self, query: [T; D], order: &[u32]) -> Vec<Neighbor<T>> {
        let least_square = |j: usize| {
            let step = self.step(query, j);
            let mut least = square(self.vector(query, j, self.lattice.homeward(step)));
            self.lattice.shifts(step, least.into().sqrt(), &mut |shift| {
                least = least.lesser(square(self.vector(query, j, shift)));
            });
            least
        };
        let mut all: Vec<_> =
            order.iter().map(|&j| (j as usize, least_square(j as usize))).collect();
        all.sort_by(|a, b| compare(&a.1, &b.1));
        all.into_iter().map(|(index, square)| Neighbor { index, distance: square.sqrt() }).collect()
    }

    /// Row `i`: each image of each point `j` within `cutoff(j)` of `query`, [`sorted`].
    pub fn row(&self, i: usize, query: [T; D], cutoff: &dyn Fn(usize) -> T) -> Vec<Pair<T, D>> {
        let mut pairs = Vec::new();
        for j in 0..self.points.len() {
            self.lattice.shifts(self.step(query, j), cutoff(j).into(), &mut |shift| {
                let vector = self.vector(query, j, shift);
                let distance = square(vector).sqrt();
                if distance <= cutoff(j) {
                    pairs.push(Pair { i, j, distance, vector, shift });
                }
            });
        }
        sorted(pairs)
    }

    /// The [`row`](Self::row) of a stored point, which is not its own neighbor.
    pub fn own_row(&self, i: usize, cutoff: &dyn Fn(usize) -> T) -> Vec<Pair<T, D>> {
        let mut pairs = self.row(i, self.points[i], cutoff);
        pairs.retain(|pair| (pair.j, pair.shift) != (i, [0; D]));
        pairs
    }

    /// The index of each image that `shape` contains, in rising order.
    pub fn inside(&self, shape: &dyn Shape<D>) -> Vec<u32> {
        let (bounds, mut indices) = (shape.bounds(), Vec::new());
        let radius = (0..D).map(|axis| bounds.max[axis] - bounds.min[axis]).fold(0.0, f64::max);
        for (&point, index) in self.points.iter().zip(0..) {
            let step = from_fn(|axis| point[axis].into() - bounds.center()[axis]);
            self.lattice.shifts(step, radius, &mut |shift| {
                if shape.contains(self.lattice.moved(widen(point), shift)) {
                    indices.push(index);
                }
            });
        }
        indices
    }

    fn step(&self, query: [T; D], j: usize) -> [f64; D] {
        from_fn(|axis| (self.points[j][axis] - query[axis]).into())
    }

    fn vector(&self, query: [T; D], j: usize, shift: [i32; D]) -> [T; D] {
        narrow(self.lattice.moved(self.step(query, j), shift))
    }
}

pub fn square<T: Real, const D: usize>(vector: [T; D]) -> T {
    vector.iter().fold(T::ZERO, |sum, &x| sum + x * x)
}

pub fn narrow<T: Real, const D: usize>(point: [f64; D]) -> [T; D] {
    point.map(T::from_f64)
}

pub fn widen<T: Real, const D: usize>(point: [T; D]) -> [f64; D] {
    point.map(Into::into)
}

pub fn compare<V: PartialOrd>(a: &V, b: &V) -> Ordering {
    a.partial_cmp(b).unwrap()
}

pub fn rising<V: PartialOrd>(values: impl IntoIterator<Item = V>) -> Vec<V> {
    let mut values = Vec::from_iter(values);
    values.sort_by(compare);
    values
}

pub fn sorted<T, const D: usize>(pairs: impl IntoIterator<Item = Pair<T, D>>) -> Vec<Pair<T, D>> {
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_unstable_by_key(|pair| (pair.i, pair.j, pair.shift));
    pairs
}

/// The same pair from its other end.
pub fn reversed<T: Real, const D: usize>(pair: Pair<T, D>) -> Pair<T, D> {
    let Pair { i, j, distance, vector, shift } = pair;
    Pair { i: j, j: i, distance, vector: vector.map(|x| -x), shift: shift.map(|n| -n) }
}

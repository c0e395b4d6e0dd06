//! Barnes-Hut, against the textbook pointer tree at the same error.

use crate::inputs;
use crate::report::{best_of, header, on_threads, threads_header, time};
use std::array::from_fn;
use zoctree::{Aabb, PointTree};

type Vector = [f64; 3];

#[derive(Clone, Copy, Default)]
struct Mass {
    mass: f64,
    center: Vector,
}

fn merge<'a>(parts: impl Iterator<Item = &'a Mass> + Clone) -> Mass {
    let mass: f64 = parts.clone().map(|part| part.mass).sum();
    let moment = |axis: usize| parts.clone().map(|it| it.mass * it.center[axis]).sum::<f64>();
    Mass { mass, center: from_fn(|axis| moment(axis) / mass) }
}

fn squared(v: Vector) -> f64 {
    v[0] * v[0] + v[1] * v[1] + v[2] * v[2]
}

fn pull(at: Vector, source: &Mass) -> Vector {
    let apart: Vector = from_fn(|axis| source.center[axis] - at[axis]);
    let square = squared(apart) + 1e-12;
    let strength = source.mass / (square * square.sqrt());
    apart.map(|part| strength * part)
}

fn ours(points: &[Vector], angle: f64) -> Vec<Vector> {
    let tree = PointTree::new(points).unwrap();
    let masses = tree.fold(|i| Mass { mass: 1.0, center: points[i] }, |parts| merge(parts.iter()));
    masses.unwrap().sum(
        |group, subtree, mass| subtree.extent() > angle * group.distance_to(mass.center),
        |_, at, source| pull(at, source),
    )
}

/// A cube with one body, or with a child for each octant that has any.
struct Octant {
    total: Mass,
    side: f64,
    children: Vec<Octant>,
}

impl Octant {
    /// Leaves the bodies in the tree's order, in which their walks stay in cache.
    fn of(bodies: &mut [Vector]) -> Self {
        let bounds = Aabb::around(bodies);
        Self::new(bodies, bounds.center(), bounds.extent())
    }

    fn new(bodies: &mut [Vector], middle: Vector, side: f64) -> Self {
        if bodies.iter().all(|body| *body == bodies[0]) {
            let total = Mass { mass: bodies.len() as f64, center: bodies[0] };
            return Self { total, side: 0.0, children: Vec::new() };
        }
        let upper = |body: &Vector| from_fn::<_, 3, _>(|axis| body[axis] > middle[axis]);
        bodies
            .sort_unstable_by_key(|body| upper(body).iter().fold(0, |n, &up| 2 * n + u8::from(up)));
        let child = |bodies: &mut [Vector]| {
            let steps = upper(&bodies[0]).map(|up| if up { side / 4.0 } else { -side / 4.0 });
            Self::new(bodies, from_fn(|axis| middle[axis] + steps[axis]), side / 2.0)
        };
        let children: Vec<_> =
            bodies.chunk_by_mut(|a, b| upper(a) == upper(b)).map(child).collect();
        Self { total: merge(children.iter().map(|child| &child.total)), side, children }
    }

    fn force(&self, at: Vector, angle: f64) -> Vector {
        let mut sum = [0.0; 3];
        for child in &self.children {
            let square = squared(from_fn(|axis| child.total.center[axis] - at[axis]));
            let part = match child.side * child.side > angle * angle * square {
                true => child.force(at, angle),
                false => pull(at, &child.total),
            };
            sum = from_fn(|axis| sum[axis] + part[axis]);
        }
        sum
    }
}

fn bodies(name: &str) -> Vec<Vector> {
    let sample = if name == "uniform" { inputs::uniform } else { inputs::plummer };
    sample(1_000_000, 1).into_iter().map(|point| point.map(f64::from)).collect()
}

pub fn run() {
    header(&["Bodies", "Angle", "Error", "zoctree", "Pointer tree's angle", "Its time", "Ratio"]);
    for name in ["uniform", "plummer"] {
        let points = bodies(name);
        let direct = |&at: &Vector| {
            let pulls = points.iter().map(|&center| pull(at, &Mass { mass: 1.0, center }));
            pulls.fold([0.0; 3], |sum, pull| from_fn(|axis| sum[axis] + pull[axis]))
        };
        let exact: Vec<Vector> = points[..400].iter().map(direct).collect();
        let median_error = |force: &dyn Fn(usize) -> Vector| {
            let error = |(i, exact): (usize, &Vector)| {
                let force = force(i);
                (squared(from_fn(|axis| force[axis] - exact[axis])) / squared(*exact)).sqrt()
            };
            let mut errors: Vec<f64> = exact.iter().enumerate().map(error).collect();
            errors.sort_by(f64::total_cmp);
            errors[errors.len() / 2]
        };
        let root = Octant::of(&mut points.clone());
        for angle in [0.5, 0.8] {
            let mut forces = Vec::new();
            let our_time = best_of(2, || forces = ours(&points, angle));
            let error = median_error(&|i| forces[i]);
            let mut angles = (20..100).map(|percent| f64::from(percent) / 100.0);
            let worse = |&angle: &f64| median_error(&|i| root.force(points[i], angle)) >= error;
            let theirs = angles.find(worse).expect("some angle is as rough");
            let their_time = best_of(1, || {
                let mut bodies = points.clone();
                let root = Octant::of(&mut bodies);
                bodies.iter().map(|&at| root.force(at, theirs)).collect::<Vec<_>>()
            });
            println!(
                "| 1M, {name} | {angle} | {:.3}% | {} | {theirs} | {} | {:.1}x |",
                100.0 * error,
                time(our_time),
                time(their_time),
                their_time / our_time
            );
        }
    }
    println!();
    threads_header();
    let points = bodies("plummer");
    on_threads("Barnes-Hut step", || ours(&points, 0.8));
}

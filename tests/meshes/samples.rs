use crate::common::{Random, point};
use rand::prelude::*;
use std::f64::consts::{PI, TAU};
use zoctree::*;

pub type Point = [f64; 3];
pub type Soup = Vec<[Point; 3]>;

pub fn mesh(soup: &[[Point; 3]]) -> Mesh {
    let triangles: Vec<[u32; 3]> =
        (0..soup.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    Mesh::new(soup.as_flattened(), &triangles).unwrap()
}

pub fn grid(side: f64, depth: u32) -> Grid<3> {
    Grid::new([0.0; 3], side, depth).unwrap()
}

pub fn build(soup: &[[Point; 3]], grid: Grid<3>) -> Octree {
    Octree::build(&mesh(soup), grid).unwrap()
}

/// Twelve triangles that face out. The last two are the top.
pub fn block(min: Point, max: Point) -> Soup {
    let corner =
        |n: usize| [0, 1, 2].map(|axis| if n >> axis & 1 == 1 { max[axis] } else { min[axis] });
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|triangle| triangle.map(corner))
        .collect()
}

pub fn cube(min: f64, max: f64) -> Soup {
    block([min; 3], [max; 3])
}

pub fn reversed(soup: &[[Point; 3]]) -> Soup {
    soup.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

/// A lumpy ball in the unit cube, which faces out.
pub fn blob(random: &mut Random) -> Soup {
    let (rings, center) = (random.random_range(3..14), point::<3>(random, 0.45, 0.55));
    let radii: Vec<f64> = (0..=2 * rings * rings).map(|_| random.random_range(0.25..0.4)).collect();
    let vertex = |ring: usize, step: usize| {
        let step = if ring.is_multiple_of(rings) { 0 } else { step % (2 * rings) };
        let (polar, turn) =
            (PI * ring as f64 / rings as f64, TAU * step as f64 / (2 * rings) as f64);
        let direction = [polar.sin() * turn.cos(), polar.sin() * turn.sin(), polar.cos()];
        [0, 1, 2].map(|axis| center[axis] + radii[2 * rings * ring + step] * direction[axis])
    };
    let quads = (0..rings).flat_map(|ring| (0..2 * rings).map(move |step| (ring, step)));
    let halves = quads.flat_map(|(r, s)| {
        [[(r, s), (r + 1, s), (r + 1, s + 1)], [(r, s), (r + 1, s + 1), (r, s + 1)]]
    });
    halves
        .map(|corners| corners.map(|(r, s)| vertex(r, s)))
        .filter(|[a, b, c]| a != c && b != c)
        .collect()
}

pub fn sub(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

pub fn cross(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|k| a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3])
}

pub fn volume(soup: &[[Point; 3]]) -> f64 {
    soup.iter().map(|&[a, b, c]| dot(a, cross(b, c)) / 6.0).sum()
}

/// The generalized winding number, as the plain sum of solid angles.
pub fn winding(soup: &[[Point; 3]], point: Point) -> f64 {
    let angle = |triangle: &[Point; 3]| {
        let [a, b, c] = triangle.map(|corner| sub(corner, point));
        let [la, lb, lc] = [a, b, c].map(|v| dot(v, v).sqrt());
        dot(a, cross(b, c)).atan2(la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb)
    };
    soup.iter().map(angle).sum::<f64>() / TAU
}

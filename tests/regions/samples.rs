//! Random inputs, and the dense grid that regions are compared with.

use crate::common::{Random, point};
use rand::prelude::*;
use std::sync::Arc;
use zoctree::*;

pub fn unit_grid<const D: usize>(depth: u32) -> Grid<D> {
    Grid::new([0.0; D], 1.0, depth).unwrap()
}

/// The unit cube, or a cube around it whose walls are all rounded.
pub fn any_grid<const D: usize>(random: &mut Random, max_depth: u32) -> Grid<D> {
    let depth = random.random_range(0..=max_depth);
    if random.random() {
        return unit_grid(depth);
    }
    Grid::new(point(random, -0.1, 0.0), random.random_range(1.1..1.3), depth).unwrap()
}

/// A point that often has coordinates in common with others, and with cell walls.
pub fn snapped<const D: usize>(random: &mut Random) -> [f64; D] {
    let steps = *[8.0, 10.0, 1e9].choose(random).unwrap();
    point(random, -0.05, 1.05).map(|x| (x * steps).round() / steps)
}

pub fn any_box<const D: usize>(random: &mut Random) -> Aabb<f64, D> {
    Aabb::around(&[snapped(random), snapped(random)])
}

/// A turn by any angle in the plane of two axes, with a scale and a move.
pub fn any_pose<const D: usize>(random: &mut Random) -> Pose<D> {
    let mut pose = Pose::translation([-0.5; D]).unwrap();
    for a in 0..random.random_range(1..D) {
        let angle =
            *[std::f64::consts::FRAC_PI_2, random.random_range(0.0..7.0)].choose(random).unwrap();
        let mut rows: [[f64; D]; D] =
            std::array::from_fn(|r| std::array::from_fn(|c| f64::from(r == c)));
        (rows[a][a], rows[a][a + 1]) = (angle.cos(), -angle.sin());
        (rows[a + 1][a], rows[a + 1][a + 1]) = (angle.sin(), angle.cos());
        pose = pose.then(&Pose::from_matrix(rows).unwrap());
    }
    let scale = Pose::scaling(random.random_range(0.5..1.5)).unwrap();
    pose.then(&scale).then(&Pose::translation(point(random, 0.4, 0.6)).unwrap())
}

pub fn any_primitive<const D: usize>(random: &mut Random) -> Arc<dyn Shape<D>> {
    let (start, radius) = (snapped::<D>(random), random.random_range(0.05..0.4));
    let mut end = if random.random() { start } else { point(random, 0.0, 1.0) };
    end[random.random_range(0..D)] += 0.5;
    match random.random_range(0..8) {
        0 => Arc::new(Sphere::new(start, radius)),
        1 => Arc::new(HalfSpace::new(start, std::array::from_fn(|axis| end[axis] - start[axis]))),
        2 => Arc::new(Cylinder::new(start, end, radius)),
        3 => Arc::new(Capsule::new(start, end, radius)),
        4 => Arc::new(Cone::truncated(start, end, radius, random.random_range(0.0..0.3))),
        5 => Arc::new(Sdf::new(move |p: [f64; D]| {
            (9.0 * p[0]).sin() / 18.0 + (p[1] - start[1]) / 2.0
        })),
        _ => Arc::new(any_box::<D>(random)),
    }
}

pub fn any_scene<const D: usize>(random: &mut Random) -> Scene<D> {
    let mut scene = Scene::new().add(any_primitive::<D>(random));
    for _ in 0..random.random_range(0..5) {
        let shape = match random.random_range(0..6) {
            0 => any_primitive(random).moved(&any_pose(random)),
            1 => Scene::new().add(any_primitive::<D>(random)).subtract(any_primitive::<D>(random)),
            _ => Scene::new().add(any_primitive::<D>(random)),
        };
        scene = match random.random_range(0..6) {
            0 => scene.intersect(shape),
            1 | 2 => scene.subtract(shape),
            _ => scene.add(shape),
        };
    }
    scene
}

/// A scene's region, or scattered blocks of all three states.
pub fn any_region<const D: usize>(random: &mut Random) -> Region<D> {
    let grid = any_grid(random, if D == 2 { 7 } else { 5 });
    any_region_on(random, grid)
}

/// One with few enough leaves to loop over for each query.
pub fn small_region<const D: usize>(random: &mut Random) -> Region<D> {
    let grid = any_grid(random, if D == 2 { 7 } else { 4 });
    any_region_on(random, grid)
}

pub fn any_region_on<const D: usize>(random: &mut Random, grid: Grid<D>) -> Region<D> {
    if random.random() {
        return Region::build(&any_scene(random), grid).unwrap();
    }
    let mut text = String::new();
    let filled = random.random_range(0.05..0.9);
    append_subtree(random, 1 << D, grid.depth(), filled, &mut text);
    Region::from_df(&text, grid).unwrap()
}

fn append_subtree(random: &mut Random, fan: usize, depth: u32, filled: f64, text: &mut String) {
    if depth > 0 && (text.is_empty() || random.random_bool(0.5)) {
        text.push('(');
        (0..fan).for_each(|_| append_subtree(random, fan, depth - 1, filled, text));
    } else {
        text.push(if random.random_bool(filled) {
            *['B', 'B', 'G'].choose(random).unwrap()
        } else {
            'W'
        });
    }
}

/// Every finest cell with its state, x running fastest.
pub fn dense<const D: usize>(region: &Region<D>) -> Vec<(Cell<D>, State)> {
    let (depth, n) = (region.grid().depth(), region.grid().resolution());
    let cell = |index: u32| {
        let coordinates = std::array::from_fn(|axis| index / n.pow(axis as u32) % n);
        Cell::from_coordinates(depth, coordinates).unwrap()
    };
    (0..n.pow(D as u32)).map(cell).zip(region.to_dense().unwrap()).collect()
}

/// The bounds of the leaves that are in one of `states`.
pub fn leaves_in<const D: usize>(region: &Region<D>, states: &[State]) -> Vec<Aabb<f64, D>> {
    let leaves = region.leaves().filter(|leaf| states.contains(&leaf.1));
    leaves.map(|leaf| leaf.0.bounds(region.grid())).collect()
}

/// The distance to the nearest of `boxes`, or infinity.
pub fn distance_to<const D: usize>(boxes: &[Aabb<f64, D>], point: [f64; D]) -> f64 {
    let squared = |Aabb { min, max }: &Aabb<f64, D>| {
        (0..D).map(|k| (point[k] - point[k].clamp(min[k], max[k])).powi(2)).sum()
    };
    boxes.iter().map(squared).fold(f64::INFINITY, f64::min).sqrt()
}

/// The distance to what is outside `grid`.
pub fn depth_in<const D: usize>(grid: &Grid<D>, point: [f64; D]) -> f64 {
    let Aabb { min, max } = grid.bounds();
    (0..D)
        .map(|k| (point[k] - min[k]).min(max[k] - point[k]).max(0.0))
        .fold(f64::INFINITY, f64::min)
}

/// The state that all of `states` share, or partial; empty if there are none.
pub fn shared(mut states: impl Iterator<Item = State>) -> State {
    let first = states.next().unwrap_or(State::Empty);
    if states.all(|state| state == first) { first } else { State::Partial }
}

/// Declares a test that runs a generic case in 2D and in 3D, over seeds.
macro_rules! property {
    ($seeds:literal, fn $name:ident($random:ident) $body:block) => {
        #[test]
        fn $name() {
            fn case<const D: usize>($random: &mut crate::common::Random) $body
            crate::common::for_seeds($seeds, case::<2>);
            crate::common::for_seeds($seeds, case::<3>);
        }
    };
}
pub(crate) use property;

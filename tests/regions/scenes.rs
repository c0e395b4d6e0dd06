use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use zoctree::*;

type Test<const D: usize> = Box<dyn Fn([f64; D]) -> bool>;

/// A nested scene, and the same expression as a plain closure.
fn any_expression<const D: usize>(random: &mut Random, depth: u32) -> (Scene<D>, Test<D>) {
    if depth == 0 || random.random_bool(0.1) {
        let shape = any_primitive::<D>(random);
        return (Scene::new().add(Arc::clone(&shape)), Box::new(move |p| shape.contains(p)));
    }
    let ((left, a), (right, b)) =
        (any_expression(random, depth - 1), any_expression(random, depth - 1));
    match random.random_range(0..4) {
        0 => (left.intersect(right), Box::new(move |p| a(p) && b(p))),
        1 => (left.subtract(right), Box::new(move |p| a(p) && !b(p))),
        _ => (left.add(right), Box::new(move |p| a(p) || b(p))),
    }
}

property!(80, fn a_solid_equals_the_plain_expression(random) {
    let (scene, plain) = any_expression::<D>(random, 5);
    let grid = any_grid(random, 6);
    let solid = Solid::build(scene.clone(), grid).unwrap();
    let points: Vec<[f64; D]> = (0..2000).map(|_| point(random, -0.3, 1.3)).collect();
    for (&p, inside) in points.iter().zip(solid.contains_batch(&points).unwrap()) {
        assert_eq!(scene.contains(p), plain(p));
        assert_eq!(inside, plain(p) && grid.bounds().contains(p));
        assert_eq!(inside, solid.contains(p).unwrap());
    }
    for p in (0..2000).map(|_| snapped(random)) {
        assert_eq!(scene.contains(p), plain(p), "{p:?}");
    }
});

property!(100, fn a_solid_is_exact_on_walls_and_surfaces(random) {
    let (shape, grid) = (any_primitive::<D>(random), any_grid::<D>(random, 5));
    let points: Vec<[f64; D]> = (0..1000).map(|_| snapped(random)).collect();
    let expected: Vec<bool> = points.iter().map(|&p| shape.contains(p) && grid.bounds().contains(p)).collect();
    assert_eq!(Solid::build(shape, grid).unwrap().contains_batch(&points).unwrap(), expected);
});

property!(60, fn center_samples_equal_a_plain_loop(random) {
    let (scene, grid) = (any_scene::<D>(random), any_grid::<D>(random, 5));
    let sampled = Solid::build(scene.clone(), grid).unwrap().sample_centers().unwrap();
    for (cell, state) in dense(&sampled) {
        assert_eq!(state, State::from(scene.contains(cell.bounds(&grid).center())));
    }
});

#[test]
fn a_flush_hole_leaves_no_film() {
    let plate = Scene::new()
        .add(Aabb::new([0.0, 0.0, 0.3], [1.0, 1.0, 0.7]))
        .subtract(Cylinder::new([0.5, 0.5, 0.7], [0.5, 0.5, 0.3], 0.2));
    let moved = plate.clone().moved(&Pose::translation([0.0, 0.0, 0.011]).unwrap());
    for (scene, depth) in [(&plate, 3), (&plate, 8), (&moved, 7)] {
        let region = Octree::build(scene, unit_grid(depth)).unwrap();
        assert_eq!(region.first_hit(&Ray::new([0.5, 0.5, 2.0], [0.0, 0.0, -1.0])).unwrap(), None);
        assert!(region.volume().contains(0.4 * (1.0 - std::f64::consts::PI * 0.04)));
    }
}

property!(20, fn boxes_that_abut_leave_no_seam(random) {
    let cuts: Vec<f64> = (0..=7).map(|step| 0.1 + 0.1 * f64::from(step)).collect();
    let brick = |n: usize| {
        let step = |axis: usize| n / 7_usize.pow(axis as u32) % 7;
        Aabb::<f64, D>::new(std::array::from_fn(|a| cuts[step(a)]), std::array::from_fn(|a| cuts[step(a) + 1]))
    };
    let mut bricks: Vec<_> = (0..7_usize.pow(D as u32)).map(brick).collect();
    bricks.shuffle(random);
    let (wall, grid) = (Scene::from_iter(bricks), any_grid::<D>(random, 6));
    let whole = Aabb::new([cuts[0]; D], [cuts[7]; D]);
    assert_eq!(Region::build(&wall, grid).unwrap(), Region::build(&whole, grid).unwrap());
    assert_eq!(Region::build(&Scene::new().add(whole).subtract(wall), grid).unwrap().to_df(), "W");
});

#[test]
fn a_cell_carved_from_a_coarse_block() {
    let scene =
        Scene::new().add(Aabb::new([0.0; 3], [4.0; 3])).subtract(Aabb::new([1.0; 3], [2.0; 3]));
    let region = Octree::build(&scene, Grid::new([0.0; 3], 8.0, 3).unwrap()).unwrap();
    assert_eq!(region.to_df(), "(((BBBBBBBWBBBBBBBWWWWWWW");
    assert_eq!(region.volume(), Bounds { min: 63.0, max: 63.0 });
}

#[test]
fn nothing_left_answers_every_query() {
    let block = Aabb::new([0.13; 3], [0.77; 3]);
    for scene in
        [Scene::new().add(block).subtract(block), Scene::new(), Scene::new().subtract(block)]
    {
        let region = Octree::build(&scene, unit_grid(7)).unwrap();
        assert_eq!((region.volume(), region.nodes().len()), (Bounds::default(), 1));
        assert!(!scene.contains([0.5; 3]));
        assert_eq!(region.classify_points(&[[0.13; 3]]).unwrap(), [State::Empty]);
        assert_eq!(region.classify_box(&block).unwrap(), State::Empty);
        assert_eq!(
            region.volume_in_sphere(&Sphere::new([0.5; 3], 9.0)).unwrap(),
            Bounds::default()
        );
        assert_eq!(region.intervals(&Ray::new([0.0; 3], [1.0; 3])).unwrap(), []);
        let mut stored = Vec::new();
        region.write_zoct(&mut stored).unwrap();
        assert_eq!(Octree::read_zoct(&stored[..]).unwrap(), region);
    }
}

#[test]
fn long_chains_and_deep_nests_need_no_stack() {
    on_small_stack(|| {
        let ball = |n: i32| Sphere::new([f64::from(n) / 1e5, 0.5, 0.5], 0.01);
        let chain: Scene<3> = (0..100_000).map(ball).collect();
        let nest = (0..100_000).fold(Scene::new(), |inner, n| Scene::new().add(ball(n)).add(inner));
        let [a, b] = [&chain, &nest].map(|scene| Octree::build(scene, unit_grid(4)).unwrap());
        assert_eq!(a, b);
        assert!(nest.contains([0.3, 0.5, 0.5]) && !nest.contains([0.3, 0.52, 0.5]));
    });
}

struct Counted(Sphere<f64, 3>, Arc<AtomicUsize>);

impl Shape<3> for Counted {
    fn bounds(&self) -> Aabb<f64, 3> {
        self.0.bounds()
    }

    fn contains(&self, point: [f64; 3]) -> bool {
        self.1.fetch_add(1, Relaxed);
        self.0.contains(point)
    }

    fn classify(&self, cell: &Aabb<f64, 3>) -> State {
        self.1.fetch_add(1, Relaxed);
        self.0.classify(cell)
    }
}

#[test]
fn a_packed_bed_asks_only_the_shapes_nearby() {
    let (asked, random) = (Arc::new(AtomicUsize::new(0)), &mut Random::seed_from_u64(1));
    let grain = |_| Counted(Sphere::new(point(random, 0.0, 1.0), 0.03), Arc::clone(&asked));
    let bed = Solid::build((0..2000).map(grain).collect::<Scene<3>>(), unit_grid(7)).unwrap();
    assert!(asked.load(Relaxed) < 3 * 64 * bed.region().nodes().len());

    let points: Vec<[f64; 3]> = (0..10_000).map(|_| point(random, 0.0, 1.0)).collect();
    bed.contains_batch(&points).unwrap();
    asked.store(0, Relaxed);
    bed.contains_batch(&points).unwrap();
    assert!(asked.load(Relaxed) < points.len());
}

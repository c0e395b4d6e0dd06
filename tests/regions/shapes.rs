use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::f64::consts::PI;
use zoctree::*;

/// Points just inside the corners of each leaf, and one anywhere in it, agree with its state.
fn assert_certified<const D: usize>(shape: &impl Shape<D>, grid: Grid<D>, random: &mut Random) {
    let bounds = shape.bounds();
    for (cell, state) in Region::build(shape, grid).unwrap().leaves() {
        let Aabb { min, max } = cell.bounds(&grid);
        let corner = |n: usize| {
            std::array::from_fn(|axis| if n >> axis & 1 == 1 { 1.0 - 1e-6 } else { 1e-6 })
        };
        for fraction in (0..1 << D).map(corner).chain([point::<D>(random, 0.0, 1.0)]) {
            let p =
                std::array::from_fn(|axis| min[axis] + fraction[axis] * (max[axis] - min[axis]));
            let inside = shape.contains(p);
            assert!(state == State::Partial || state == State::from(inside), "{state} at {p:?}");
            assert!(!inside || bounds.contains(p));
        }
    }
}

property!(300, fn cells_agree_with_the_shapes_own_point_tests(random) {
    let grid = any_grid::<D>(random, if D == 2 { 8 } else { 4 });
    assert_certified(&any_scene::<D>(random), grid, random);
});

#[test]
fn tori_and_polygons_agree_with_their_point_tests() {
    for_seeds(60, |random| {
        let axis = if random.random() { [0.0, -2.0, 0.0] } else { point(random, -1.0, 1.0) };
        let torus = Torus::new(snapped(random), axis, random.random_range(0.0..0.4), 0.15);
        assert_certified(&torus.moved(&any_pose(random)), any_grid(random, 5), random);
        let vertices: Vec<_> = (0..random.random_range(3..40)).map(|_| snapped(random)).collect();
        assert_certified(&Polygon::new(&vertices), any_grid(random, 8), random);
    });
}

#[test]
fn a_polygon_follows_the_even_odd_rule() {
    for_seeds(50, |random| {
        let vertices: Vec<[f64; 2]> =
            (0..random.random_range(3..70)).map(|_| snapped(random)).collect();
        let polygon = Polygon::new(&vertices);
        assert!(vertices.iter().all(|&vertex| polygon.contains(vertex)));
        for [x, y] in (0..200).map(|_| point(random, 0.0, 1.0)) {
            let crosses = |(a, b): &(&[f64; 2], &[f64; 2])| {
                (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
            };
            let crossings =
                vertices.iter().zip(vertices.iter().cycle().skip(1)).filter(crosses).count();
            assert_eq!(polygon.contains([x, y]), crossings % 2 == 1);
        }
    });
}

/// On the grid around the shape, the formula is within the bounds, and the bounds are close.
#[track_caller]
fn assert_volume<const D: usize>(shape: impl Shape<D> + Clone + 'static, volume: f64) {
    let far = Pose::translation([5e6; D]).unwrap();
    let turned = any_pose::<D>(&mut Random::seed_from_u64(4));
    let scale = (0..D)
        .map(|a| (turned.apply([1.0; D])[a] - turned.apply([0.0; D])[a]).powi(2))
        .sum::<f64>()
        / D as f64;
    for (pose, factor) in
        [(Pose::default(), 1.0), (far, 1.0), (turned, scale.sqrt().powi(D as i32))]
    {
        let shape = shape.clone().moved(&pose);
        let bounds =
            Region::build(&shape, Grid::around(shape.bounds(), 9).unwrap()).unwrap().volume();
        assert!(bounds.contains(volume * factor), "{volume} x {factor} is not in {bounds:?}");
        assert!(bounds.max - bounds.min < 0.08 * bounds.max, "{bounds:?}");
    }
}

#[derive(Clone)]
struct UsersBall;

impl Shape<3> for UsersBall {
    fn bounds(&self) -> Aabb<f64, 3> {
        Aabb::new([-1.0; 3], [1.0; 3])
    }

    fn contains(&self, point: [f64; 3]) -> bool {
        Sphere::new([0.0; 3], 1.0).contains(point)
    }

    fn classify(&self, cell: &Aabb<f64, 3>) -> State {
        Sphere::new([0.0; 3], 1.0).classify(cell)
    }
}

#[test]
fn formula_volumes_lie_within_the_bounds() {
    let (a, b) = ([1.0, 2.0, 3.0], [3.0, 5.0, 9.0]);
    assert_volume(Sphere::new(a, 2.0), 32.0 / 3.0 * PI);
    assert_volume(Aabb::new(a, b), 36.0);
    assert_volume(Cylinder::new(a, b, 2.0), 28.0 * PI);
    assert_volume(Cylinder::new(a, [1.0, -5.0, 3.0], 2.0), 28.0 * PI);
    assert_volume(Capsule::new(a, b, 2.0), (28.0 + 32.0 / 3.0) * PI);
    assert_volume(Capsule::new(a, a, 2.0), 32.0 / 3.0 * PI);
    assert_volume(Cone::new(a, b, 3.0), 21.0 * PI);
    assert_volume(Cone::truncated(a, b, 1.0, 2.0), 49.0 / 3.0 * PI);
    assert_volume(Torus::new(a, b, 3.0, 1.0), 6.0 * PI * PI);
    assert_volume(
        Scene::new().add(Sphere::new(a, 2.0)).intersect(HalfSpace::new(a, b)),
        16.0 / 3.0 * PI,
    );
    assert_volume(UsersBall, 4.0 / 3.0 * PI);
    let ball = Sdf::new(|p: [f64; 3]| p.iter().map(|x| x * x).sum::<f64>().sqrt() - 1.0);
    assert_volume(std::sync::Arc::new(ball.with_bounds(UsersBall.bounds())), 4.0 / 3.0 * PI);

    assert_volume(Sphere::new([1.0, 2.0], 2.0), 4.0 * PI);
    assert_volume(Capsule::new([0.0, 0.0], [3.0, 4.0], 1.0), 10.0 + PI);
    assert_volume(Polygon::new(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [2.0, 1.0], [0.0, 3.0]]), 8.0);
}

#[test]
fn aligned_faces_stay_exact_under_quarter_turns() {
    let grid = Grid::new([-4.0; 2], 8.0, 9).unwrap();
    let corner =
        Polygon::new(&[[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]]);
    let scene = Scene::new().add(corner).add(Aabb::new([-2.0, -1.0], [-1.0, 1.0]));
    let turned = scene.moved(&Pose::rotation_2d(1.5 * PI).unwrap());
    assert_eq!(Quadtree::build(&turned, grid).unwrap().volume(), Bounds { min: 6.0, max: 6.0 });
    assert!(turned.contains([2.5, -0.5]));
}

property!(50, fn a_pose_and_its_inverse_cancel(random) {
    let (pose, p) = (any_pose::<D>(random), point::<D>(random, -9.0, 9.0));
    for back in [pose.then(&pose.inverse()).apply(p), pose.inverse().apply(pose.apply(p))] {
        assert!((0..D).all(|axis| (back[axis] - p[axis]).abs() < 1e-13));
    }
    let scene = any_scene::<D>(random);
    let moved = scene.clone().moved(&pose);
    for p in (0..200).map(|_| point(random, 0.0, 1.0)) {
        assert_eq!(moved.contains(pose.apply(p)), scene.contains(p));
    }
});

#[test]
fn bad_shapes_name_the_cause() {
    let build = |shape: &dyn Shape<3>| fault_of(Octree::build(shape, unit_grid(3)));
    let origin = [0.0; 3];
    assert_eq!(build(&Sphere::new(origin, -1.0)).0, Fault::Negative);
    assert_eq!(build(&Sphere::new([f64::INFINITY; 3], 1.0)).0, Fault::NotFinite);
    assert_eq!(build(&Aabb::new([1.0; 3], origin)).0, Fault::Inverted);
    assert_eq!(build(&Aabb::new([1.0; 3], origin).moved(&Pose::default())).0, Fault::Inverted);
    assert_eq!(build(&HalfSpace::new(origin, origin)).0, Fault::ZeroDirection);
    assert_eq!(build(&Cylinder::new(origin, origin, 1.0)).0, Fault::ZeroDirection);
    assert_eq!(build(&Torus::new(origin, [1.0; 3], 1.0, f64::NAN)).0, Fault::NotFinite);
    assert_eq!(build(&Sdf::new(|p: [f64; 3]| (p[0] - 0.5).sqrt())).0, Fault::NotFinite);
    let scene =
        Scene::new().add(Sphere::new(origin, 1.0)).subtract(Cone::new(origin, [1.0; 3], -1.0));
    assert_eq!(build(&scene), (Fault::Negative, Some(1)));
    assert_eq!(fault_of(Polygon::new(&[[0.0; 2], [1.0; 2]]).check()).0, Fault::TooFewVertices);
    assert_eq!(fault_of(Pose::from_matrix([[1.0, 0.0], [0.0, -1.0]])).0, Fault::NotRigid);
    assert_eq!(fault_of(Pose::from_matrix([[1.0, 0.1], [0.0, 1.0]])).0, Fault::NotRigid);
    assert_eq!(fault_of(Pose::<3>::scaling(0.0)).0, Fault::NotPositive);
}

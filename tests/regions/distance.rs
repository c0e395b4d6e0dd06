use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::array::from_fn;
use zoctree::State::*;
use zoctree::*;

fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() < 1e-9
}

fn any_place<const D: usize>(random: &mut Random) -> [f64; D] {
    if random.random() { snapped(random) } else { point(random, -0.5, 1.5) }
}

property!(120, fn proximity_equals_a_loop_over_the_leaves(random) {
    let region = small_region::<D>(random);
    let sides = |inside: &[State], outside: &[State]| [leaves_in(&region, inside), leaves_in(&region, outside)];
    let (outer, inner) = (sides(&[Partial, Full], &[Empty]), sides(&[Full], &[Empty, Partial]));
    let range = *[0.0, 0.05, f64::INFINITY].choose(random).unwrap();
    let points = Vec::from_iter((0..40).map(|_| any_place(random)));
    for (&point, found) in points.iter().zip(region.proximity_batch(&points, range).unwrap()) {
        assert_eq!(found, region.proximity(point, range).unwrap());
        let [min, max] = [&outer, &inner].map(|[inside, outside]| {
            distance_to(inside, point) - distance_to(outside, point).min(depth_in(region.grid(), point))
        });
        assert_eq!(found.is_some(), min <= range && min.is_finite(), "{point:?}");
        let Some(Proximity { distance, point: nearest, direction }) = found else { continue };
        assert!(is_close(distance.min, min), "{point:?}: {distance:?}, not {min}");
        let reach = min.max(0.0) + 8.0 * region.grid().cell_size();
        assert!(is_close(distance.max, max) || (distance.max.is_infinite() && max > reach - 1e-9), "{point:?}");
        assert!(is_close(direction.iter().map(|c| c * c).sum(), 1.0));
        assert!((0..D).all(|k| is_close(nearest[k] + min * direction[k], point[k])), "{point:?}");
        assert!(distance_to(&outer[0], nearest) < 1e-9);
    }
});

/// How close `path` comes to `leaf` by time `end`. The distance is convex in time.
fn closest_approach<const D: usize>(path: &Ray<f64, D>, end: f64, leaf: &Aabb<f64, D>) -> f64 {
    let (mut low, mut high, gap) = (0.0, end, |t| distance_to(&[*leaf], path.at(t)));
    for _ in 0..60 {
        let (a, b) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
        (low, high) = if gap(a) < gap(b) { (low, b) } else { (a, high) };
    }
    gap(low)
}

property!(120, fn a_swept_sphere_stops_at_the_first_leaf_that_it_touches(random) {
    let region = small_region::<D>(random);
    let leaves = leaves_in(&region, &[Partial, Full]);
    let moves = Vec::from_iter((0..20).map(|_| {
        let sphere = Sphere::new(any_place(random), *[1e-4, 0.02, 0.125].choose(random).unwrap());
        (sphere, point(random, -1.5, 1.5).map(|x| if random.random_bool(0.3) { 0.0 } else { x }))
    }));
    for (&(sphere, motion), found) in moves.iter().zip(region.sweep_sphere_batch(&moves).unwrap()) {
        assert_eq!(found, region.sweep_sphere(&sphere, motion).unwrap());
        let (path, radius) = (Ray::new(sphere.center, motion), sphere.radius);
        let end = found.map_or(1.0, |contact| contact.t);
        let swept = Aabb::around(&[path.at(0.0), path.at(end)]);
        let swept = Aabb::new(swept.min.map(|x| x - radius), swept.max.map(|x| x + radius));
        let mut near = leaves.iter().filter(|leaf| leaf.overlaps(&swept));
        assert!(end == 0.0 || near.all(|leaf| closest_approach(&path, end, leaf) > radius - 1e-9), "{path:?}");

        let Some(Contact { point, normal, state, .. }) = found else { continue };
        let gap = distance_to(&[Aabb::new(point, point)], path.at(end));
        assert!(is_close(gap, radius) || (end == 0.0 && gap < radius), "{path:?}");
        assert!((0..D).all(|k| is_close(point[k] + gap * normal[k], path.at(end)[k])), "{path:?}");
        assert!(state != Empty && distance_to(&leaves_in(&region, &[state]), point) == 0.0);
    }
});

property!(10, fn a_fast_sphere_never_tunnels_through_a_thin_wall(random) {
    let x = random.random_range(0.3..0.7);
    let face = |x: f64, rest: f64| from_fn(|axis| if axis == 0 { x } else { rest });
    let wall = Region::<D>::build(&Aabb::new(face(x, 0.0), face(x + 1e-9, 1.0)), unit_grid(8)).unwrap();
    for _ in 0..200 {
        let (mut target, mut motion) = (point::<D>(random, 0.1, 0.9), point::<D>(random, -1.0, 1.0));
        (target[0], motion[0]) = (x, 1.0);
        let speed = *[1.0, -1.0, 1e3, -1e6].choose(random).unwrap();
        let (motion, radius) = (motion.map(|c| c * speed), *[0.0, 1e-9, 0.01].choose(random).unwrap());
        let sphere = Sphere::new(Ray::new(target, motion).at(-0.5), radius);
        let contact = wall.sweep_sphere(&sphere, motion).unwrap().expect("it went through");
        assert!(contact.t <= 0.5 && (0.5 - contact.t) * speed.abs() < radius + 0.004, "{contact:?}");
    }
});

property!(4, fn distances_are_the_same_at_every_level_and_thread_count(random) {
    let region = any_region::<D>(random);
    let points = Vec::from_iter((0..600).map(|_| any_place(random)));
    let moves = Vec::from_iter(points.iter().map(|&at| (Sphere::new(at, 0.02), point(random, -1.0, 1.0))));
    assert_reproducible(|| (region.proximity_batch(&points, 0.3).unwrap(), region.sweep_sphere_batch(&moves).unwrap()));
});

#[test]
fn bad_points_ranges_and_motions_name_the_item() {
    let (cube, ball) = (Octree::from_df("B", unit_grid(3)).unwrap(), Sphere::new([0.0; 3], 1.0));
    assert_eq!(
        fault_of(cube.proximity_batch(&[[0.0; 3], [f64::NAN; 3]], 1.0)),
        (Fault::NotFinite, Some(1))
    );
    assert_eq!(fault_of(cube.proximity([0.0; 3], -1.0)).0, Fault::Negative);
    let moves = [(ball, [0.0; 3]), (ball, [f64::INFINITY; 3])];
    assert_eq!(fault_of(cube.sweep_sphere_batch(&moves)), (Fault::NotFinite, Some(1)));
    assert_eq!(
        fault_of(cube.sweep_sphere(&Sphere { radius: -1.0, ..ball }, [0.0; 3])).0,
        Fault::Negative
    );
}

use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::array::from_fn;
use std::collections::HashSet;
use zoctree::State::*;
use zoctree::*;

/// Closer to touching than this, either answer is right.
const DOUBT: f64 = 1e-9;

/// [`any_pose`] without its scale, sometimes without its turn, and often with a longer move.
fn any_rigid_pose<const D: usize>(random: &mut Random) -> Pose<D> {
    let pose = if random.random_bool(0.8) { any_pose(random) } else { Pose::default() };
    let unit = from_fn(|axis| f64::from(axis == 0));
    let scale = distance(pose.apply(unit), pose.apply([0.0; D]));
    let turn = Pose::from_matrix(from_fn(|row| {
        from_fn(|column| {
            let step = pose.apply(from_fn(|axis| f64::from(axis == column)));
            (step[row] - pose.apply([0.0; D])[row]) / scale
        })
    }));
    let target = snapped(random).map(|x| 2.0 * x - 0.5);
    let [there, back] = [[-0.5; D], target].map(|offset| Pose::translation(offset).unwrap());
    there.then(&turn.unwrap()).then(&back)
}

fn distance<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    distance_to(&[Aabb::new(a, a)], b)
}

/// The unit directions along which a cube and a moved cube can be told apart.
fn separating_directions<const D: usize>(pose: &Pose<D>) -> Vec<[f64; D]> {
    let own: [[f64; D]; D] = from_fn(|a| from_fn(|k| f64::from(a == k)));
    let moved = own.map(|axis| from_fn(|k| pose.apply(axis)[k] - pose.apply([0.0; D])[k]));
    let mut all = [own, moved].concat();
    for n in 0..if D == 3 { 9 } else { 0 } {
        let (a, b) = (own[n / 3], moved[n % 3]);
        let cross = from_fn(|k| a[(k + 1) % D] * b[(k + 2) % D] - a[(k + 2) % D] * b[(k + 1) % D]);
        let length = distance(cross, [0.0; D]);
        all.extend((length > 1e-6).then(|| cross.map(|c| c / length)));
    }
    all
}

/// Each leaf that is not empty, with the range of its moved corners along each direction.
fn shadows<const D: usize>(
    region: &Region<D>,
    pose: &Pose<D>,
    directions: &[[f64; D]],
) -> Vec<(Cell<D>, State, Vec<[f64; 2]>)> {
    let range = |cell: Cell<D>, direction: &[f64; D]| {
        let Aabb { min, max } = cell.bounds(region.grid());
        let corners = (0..1 << D).map(|n| pose.apply(from_fn(|k| [min, max][n >> k & 1][k])));
        let along = corners.map(|corner| (0..D).map(|k| corner[k] * direction[k]).sum::<f64>());
        along.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)])
    };
    let solid = region.leaves().filter(|leaf| leaf.1 != Empty);
    solid
        .map(|(cell, state)| (cell, state, directions.iter().map(|d| range(cell, d)).collect()))
        .collect()
}

fn leaf_of<const D: usize>(region: &Region<D>, cell: Cell<D>) -> Cell<D> {
    region.leaf_at(cell.bounds(region.grid()).center()).unwrap().0
}

/// Asserts that `found` fits how deeply the full cells, and all cells, reach into the other solid.
fn assert_verdict(found: Overlap, full_depth: f64, outer_depth: f64, blur: f64) {
    let holds = match found {
        Overlap::Overlapping => full_depth > 0.0,
        Overlap::Apart => outer_depth < DOUBT,
        Overlap::Undecided => full_depth < blur && outer_depth > -DOUBT,
    };
    assert!(holds, "{found}, with depths of {full_depth} and {outer_depth}");
}

property!(150, fn collisions_and_contacts_equal_a_loop_over_pairs_of_leaves(random) {
    let (a, b, pose) = (small_region::<D>(random), small_region::<D>(random), any_rigid_pose(random));
    let directions = separating_directions(&pose);
    let listed = a.contacts(&b, &pose).unwrap();
    let contacts: HashSet<_> = listed.iter().map(|&[i, j]| [leaf_of(&a, i), leaf_of(&b, j)]).collect();
    assert_eq!(HashSet::<_>::from_iter(&listed).len(), listed.len());
    let (mut full_depth, mut outer_depth, mut met) = (f64::MIN, f64::MIN, 0);
    let moved = shadows(&b, &pose, &directions);
    for (i, own_state, own) in shadows(&a, &Pose::default(), &directions) {
        for (j, state, other) in &moved {
            let depths = own.iter().zip(other).map(|(p, q)| (p[1] - q[0]).min(q[1] - p[0]));
            let depth = depths.fold(f64::MAX, f64::min);
            if depth > -DOUBT {
                let is_listed = contacts.contains(&[i, *j]);
                assert!(is_listed || depth < DOUBT, "{i:?} and {j:?} meet");
                met += usize::from(is_listed);
            }
            outer_depth = outer_depth.max(depth);
            full_depth = if [own_state, *state] == [Full; 2] { full_depth.max(depth) } else { full_depth };
        }
    }
    assert_eq!(met, contacts.len(), "some contacts are apart");
    assert_verdict(a.collide(&b, &pose).unwrap(), full_depth, outer_depth, DOUBT);
});

property!(150, fn balls_on_their_own_grids_are_told_apart_to_within_their_cells(random) {
    let balls = [(); 2].map(|()| Sphere::new(point::<D>(random, 0.3, 0.7), random.random_range(0.1..0.6)));
    let [a, b] = balls.map(|ball| {
        Region::build(&ball, Grid::around(ball.bounds(), random.random_range(0..8)).unwrap()).unwrap()
    });
    let pose = any_rigid_pose(random);
    let depth = balls[0].radius + balls[1].radius - distance(balls[0].center, pose.apply(balls[1].center));
    // However deep one ball lies in the other, they share no more than the smaller.
    let depth = depth.min(2.0 * balls[0].radius.min(balls[1].radius));
    let blur = 2.0 * (a.grid().cell_size() + b.grid().cell_size());
    let moved = Sphere::new(pose.apply(balls[1].center), balls[1].radius);
    for found in [a.collide(&b, &pose), b.collide(&a, &pose.inverse()), a.collide_shape(&moved)] {
        match found.unwrap() {
            Overlap::Overlapping => assert!(depth > 0.0),
            Overlap::Apart => assert!(depth < 0.0),
            Overlap::Undecided => assert!(depth.abs() < blur),
        }
    }
});

property!(300, fn a_sphere_meets_the_leaves_that_a_loop_finds(random) {
    let region = any_region::<D>(random);
    let ball = Sphere::new(point(random, -0.2, 1.2), random.random_range(0.01..0.4));
    let depth = |leaves: &[Aabb<f64, D>]| ball.radius - distance_to(leaves, ball.center);
    let (inner, outer) = (leaves_in(&region, &[Full]), leaves_in(&region, &[Partial, Full]));
    let blur = 2.0 * region.grid().cell_size();
    let full_depth = depth(&inner);
    let found = region.collide_shape(&ball).unwrap();
    assert_verdict(found, full_depth, depth(&outer), if ball.radius > blur { blur } else { f64::MAX });

    let contacts: HashSet<_> = region.shape_contacts(&ball).unwrap().into_iter().map(|cell| leaf_of(&region, cell)).collect();
    let met = region.leaves().filter(|&(cell, state)| state != Empty && depth(&[cell.bounds(region.grid())]) > 0.0);
    assert_eq!(contacts, met.map(|leaf| leaf.0).collect());
});

property!(200, fn a_scene_is_never_wrongly_apart_or_overlapping(random) {
    let (region, scene) = (any_region::<D>(random), any_scene::<D>(random));
    let found = region.collide_shape(&scene).unwrap();
    let contacts: HashSet<_> = region.shape_contacts(&scene).unwrap().into_iter().map(|cell| leaf_of(&region, cell)).collect();
    for point in (0..2000).map(|_| point(random, 0.0, 1.0)).filter(|&point| scene.contains(point)) {
        let (leaf, state) = region.leaf_at(point).unwrap();
        assert!(state == Empty || (found != Overlap::Apart && contacts.contains(&leaf)), "{point:?}");
    }
    let cells = Region::build(&scene, *region.grid()).unwrap();
    let shared = region.inner().intersection(&cells).unwrap().volume();
    assert!(if found == Overlap::Overlapping { shared.max > 0.0 } else { shared.min == 0.0 }, "{found}");
});

property!(10, fn collisions_are_the_same_at_every_level(random) {
    let (a, b, pose) = (small_region::<D>(random), small_region::<D>(random), any_rigid_pose(random));
    let scene = any_scene(random);
    assert_reproducible(|| {
        let verdicts = [a.collide(&b, &pose).unwrap(), a.collide_shape(&scene).unwrap()];
        (verdicts, a.contacts(&b, &pose).unwrap(), a.shape_contacts(&scene).unwrap())
    });
});

#[test]
fn cubes_that_share_a_face_do_not_overlap() {
    let cube = Octree::from_df("B", unit_grid(3)).unwrap();
    let at = |x| cube.collide(&cube, &Pose::translation([x, 0.0, 0.0]).unwrap()).unwrap();
    assert_eq!(
        [1.0 - 1e-9, 1.0, 1.0 + 1e-9].map(at),
        [Overlap::Overlapping, Overlap::Undecided, Overlap::Apart]
    );
}

#[test]
fn a_pose_that_is_not_rigid_and_a_bad_shape_are_errors() {
    let (cube, scaling) =
        (Octree::from_df("B", unit_grid(3)).unwrap(), Pose::scaling(1.001).unwrap());
    assert_eq!(fault_of(cube.collide(&cube, &scaling)).0, Fault::NotRigid);
    assert_eq!(fault_of(cube.contacts(&cube, &scaling)).0, Fault::NotRigid);
    let bad = Sphere::new([0.0; 3], -1.0);
    assert_eq!(fault_of(cube.collide_shape(&bad)).0, Fault::Negative);
    assert_eq!(fault_of(cube.shape_contacts(&bad)).0, Fault::Negative);
}

//! Booleans against OpenVDB, and collision against parry3d's voxels.

use crate::inputs::{self, Random};
use crate::regions::unit_grid;
use crate::report::*;
use rand::prelude::*;
use zoctree::{Octree, Overlap, Pose, Sphere, State, Torus};
use zoctree_peers::{ParryVoxels, PeerPose, PoseRoute, SphereRoute, VdbMask, VdbOp};

const BALLS: [Sphere<f64, 3>; 2] =
    [Sphere::new([0.45; 3], 0.4), Sphere::new([0.6, 0.55, 0.5], 0.351)];

pub fn two_balls(depth: u32) -> [Octree; 2] {
    BALLS.map(|ball| Octree::build(&ball, unit_grid(depth)).unwrap())
}

fn booleans() {
    // A mask has two states, so both sides combine the outer solids.
    let ([a, b], [c, d]) = (
        two_balls(10).map(|ball| ball.outer()),
        BALLS.map(|ball| VdbMask::sphere(ball.center, ball.radius, 10)),
    );
    let ours = [Octree::union, Octree::intersection, Octree::difference];
    let theirs = [
        ("Union", VdbOp::Union),
        ("Intersection", VdbOp::Intersection),
        ("Difference", VdbOp::Difference),
    ];
    for (ours, (name, op)) in ours.into_iter().zip(theirs) {
        assert_eq!(ours(&a, &b).unwrap().cell_counts().full, c.boolean(&d, op).active_voxels());
        let peer = format!("OpenVDB {}", VdbMask::version());
        versus(
            &format!("{name}, depth 10"),
            best(|| ours(&a, &b)),
            &peer,
            best(|| c.boolean(&d, op)),
        );
    }
}

/// A torus with no partial cells, and the same cells for parry.
fn torus(depth: u32) -> (Octree, ParryVoxels) {
    let region =
        Octree::build(&Torus::new([0.5; 3], [1.0, 2.0, 3.0], 0.33, 0.12), unit_grid(depth))
            .unwrap()
            .outer();
    let (n, cells) = (region.grid().resolution() as i32, region.to_dense().unwrap());
    let full = (0..)
        .zip(cells)
        .filter(|cell| cell.1 == State::Full)
        .map(|(i, _)| [i % n, i / n % n, i / n / n]);
    let voxels = ParryVoxels::new(&full.collect::<Vec<_>>(), region.grid().cell_size() as f32);
    (region, voxels)
}

fn spheres(peer: &str) {
    let ((region, voxels), spheres) = (torus(8), inputs::spheres(20_000));
    let flat: Vec<[f32; 4]> =
        spheres.iter().map(|s| [s.center[0], s.center[1], s.center[2], s.radius]).collect();
    let (mut meets, mut states, count) = (vec![false; flat.len()], Vec::new(), flat.len() as f64);
    let routes = [SphereRoute::Dedicated, SphereRoute::Cells];
    let theirs = routes.map(|route| best(|| voxels.meets_spheres(&flat, route, &mut meets)));
    let ours = best(|| region.classify_spheres_into(&spheres, &mut states));
    assert!(
        states
            .iter()
            .zip(&meets)
            .filter(|&(&state, &meets)| (state != State::Empty) != meets)
            .count()
            < 5
    );
    versus(
        "Does a sphere meet a torus, depth 8",
        ours / count,
        peer,
        theirs[0].min(theirs[1]) / count,
    );

    // Grains of radius 0.015 against a wall: outside it, and within twice their radius.
    let grains = inputs::uniform(100_000, 13).into_iter();
    let grains: Vec<_> = grains
        .filter(|&p| region.proximity(p, 0.03).unwrap().is_some_and(|near| near.distance.min > 0.0))
        .collect();
    let flat: Vec<[f32; 4]> = grains.iter().map(|&[x, y, z]| [x, y, z, 0.015]).collect();
    let (mut gaps, mut normals, count) =
        (vec![0.0; flat.len()], vec![[0.0; 3]; flat.len()], flat.len() as f64);
    let theirs =
        routes.map(|route| best(|| voxels.contacts(&flat, 0.0, route, &mut gaps, &mut normals)));
    for (near, gap) in region.proximity_batch(&grains, 0.015).unwrap().iter().zip(&gaps) {
        assert!(near.is_none_or(|near| near.distance.min > 0.0149
            || (near.distance.min - 0.015 - f64::from(*gap)).abs() < 1e-5));
    }
    versus(
        "Contact of a grain near it",
        best(|| region.proximity_batch(&grains, 0.015)) / count,
        peer,
        theirs[0].min(theirs[1]) / count,
    );
}

fn posed(peer: &str, depth: u32, count: usize) {
    let ((region, voxels), mut random) = (torus(depth), Random::seed_from_u64(14));
    let mut pose = || {
        let turn = Pose::rotation(
            inputs::direction(&mut random).map(f64::from),
            random.random_range(0.0..3.0),
        )
        .unwrap();
        let distance = random.random_range(0.5..0.9);
        let center = inputs::direction(&mut random).map(|x| 0.5 + distance * f64::from(x));
        Pose::translation([-0.5; 3]).unwrap().then(&turn).then(&Pose::translation(center).unwrap())
    };
    let poses: Vec<Pose<3>> = (0..count).map(|_| pose()).collect();
    let converted = |pose: &Pose<3>| {
        let origin = pose.apply([0.0; 3]);
        let entry = |row: usize, column| {
            (pose.apply([0, 1, 2].map(|a| f64::from(a == column)))[row] - origin[row]) as f32
        };
        PeerPose {
            rotation: [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column))),
            translation: origin.map(|x| x as f32),
        }
    };
    let (theirs, mut meets) = (poses.iter().map(converted).collect::<Vec<_>>(), vec![false; count]);
    let collide = || {
        poses
            .iter()
            .map(|pose| region.collide(&region, pose).unwrap() != Overlap::Apart)
            .collect::<Vec<_>>()
    };
    let time =
        best_of(1, || voxels.meets_posed(&voxels, &theirs, PoseRoute::Intersection, &mut meets));
    assert_eq!(collide(), meets);
    let job = format!(
        "Two tori, depth {depth}; {} of {count} poses meet",
        meets.iter().filter(|&&meets| meets).count()
    );
    versus(&job, best(collide) / count as f64, peer, time / count as f64);
}

pub fn run() {
    let peer = format!("parry3d {}", ParryVoxels::version());
    versus_header();
    booleans();
    spheres(&peer);
    posed(&peer, 5, 200);
    posed(&peer, 8, 30);

    println!();
    header(&["Job, on the torus at depth 8", "Time"]);
    let region =
        Octree::build(&Torus::new([0.5; 3], [1.0, 2.0, 3.0], 0.33, 0.12), unit_grid(8)).unwrap();
    let row = |job: &str, seconds: f64| println!("| {job} | {} |", time(seconds));
    let (points, mut random) = (inputs::uniform(20_000, 15), Random::seed_from_u64(16));
    let moves: Vec<_> = points
        .iter()
        .map(|&p| (Sphere::new(p, 0.015), inputs::direction(&mut random).map(|x| 0.1 * x)))
        .collect();
    row(
        "Distance from a point anywhere",
        best(|| region.proximity_batch(&points, f32::INFINITY)) / 20_000.0,
    );
    row("First contact of a moving sphere", best(|| region.sweep_sphere_batch(&moves)) / 20_000.0);
    row(
        "Resample onto a shifted grid",
        best(|| region.resample(zoctree::Grid::new([0.01; 3], 0.97, 8).unwrap())),
    );
    row("Grow by 5 cells", best(|| region.grow(5.0 / 256.0)));
    row("Carve a small ball", best(|| region.clone().carve(&Sphere::new([0.8, 0.4, 0.45], 0.05))));
}

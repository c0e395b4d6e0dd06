//! Leaf meshes against p4est, and connected sets against scipy.

use crate::inputs::{self, Random};
use crate::report::{
    best, best_of, header, on_threads, threads_header, time, versus, versus_header,
};
use rand::prelude::*;
use std::io::Write;
use std::process::{Command, Stdio};
use zoctree::{Connectivity, Grid, LeafMesh, Octree, PointTree, Scene, Solid, Sphere, State};
use zoctree_peers::{P4est, Refinement};

const SHELL: Refinement = Refinement { depth: 10, fractal: false };

fn balanced(rule: Refinement, connectivity: Connectivity, periodic: bool) -> LeafMesh<3> {
    let mesh = LeafMesh::uniform(Grid::new([0.0; 3], 1.0, rule.depth).unwrap(), 0).unwrap();
    let mut mesh = mesh.with_periodic([periodic; 3]);
    mesh.refine(|leaf| rule.divides(leaf.cell)).unwrap();
    mesh.balance(connectivity).unwrap();
    mesh
}

fn face_totals(mesh: &LeafMesh<3>) -> [u64; 2] {
    let (mut faces, mut sum) = (0, 0);
    mesh.for_each_face(|face| {
        faces += 1;
        sum += (face.below().unwrap_or(0) + face.above().unwrap_or(0)) as u64;
    });
    [faces, sum]
}

pub fn leaves() {
    versus_header();
    let peer = format!("p4est {}", P4est::version());
    for (name, rule, connectivity, periodic) in [
        ("shell", Refinement { depth: 9, ..SHELL }, Connectivity::Faces, false),
        ("shell", SHELL, Connectivity::Corners, false),
        ("fractal", Refinement { depth: 9, fractal: true }, Connectivity::Corners, true),
        ("fractal", Refinement { depth: 10, fractal: true }, Connectivity::Edges, false),
    ] {
        let ours = || balanced(rule, connectivity, periodic);
        let theirs = || P4est::balanced(rule, connectivity, periodic);
        let (mesh, forest) = (ours(), theirs());
        assert_eq!((mesh.len(), face_totals(&mesh)), (forest.leaves(), forest.face_totals()));
        let name = format!("{name}, {:.1}M leaves", mesh.len() as f64 / 1e6);
        let job = format!("Refine and balance `{connectivity:?}`: {name}");
        versus(&job, best(ours), &peer, best_of(2, theirs));
        let theirs = best_of(2, || forest.face_totals());
        versus(&format!("Visit all faces: {name}"), best(|| face_totals(&mesh)), &peer, theirs);
    }

    println!();
    header(&["Job", "Time for each"]);
    let (mesh, points) =
        (balanced(SHELL, Connectivity::Faces, false), inputs::uniform(2_000_000, 1));
    let each = |job: &str, seconds: f64, count: usize| {
        println!("| {job} | {} |", time(seconds / count as f64));
    };
    each("Locate a point", best(|| mesh.locate_batch(&points)), points.len());
    each("List a leaf's neighbors", best(|| mesh.neighbor_list(Connectivity::Faces)), mesh.len());
    let grid = Grid::new([0.0; 3], 1.0, 6).unwrap();
    let ball = Solid::build(Sphere::new([0.5; 3], 0.4), grid).unwrap();
    let cut = ball.region().cell_counts().partial as usize;
    for tolerance in [0.1, 0.01] {
        each(
            &format!("Solid fraction within {tolerance}"),
            best(|| ball.cut_cells(tolerance)),
            cut,
        );
    }
}

/// The peer's name, its time, the number of sets and the size of the largest.
fn scipy(job: &str, parameter: f64, data: &[u8]) -> (String, f64, [u64; 2]) {
    let mut python = Command::new("target/venv/bin/python");
    python.current_dir(env!("CARGO_MANIFEST_DIR")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut python = python.args(["scipy_peers.py", job, &parameter.to_string()]).spawn().unwrap();
    python.stdin.take().unwrap().write_all(data).unwrap();
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    let words: Vec<&str> = output.split_whitespace().collect();
    (
        format!("scipy {}", words[0]),
        words[1].parse().unwrap(),
        [2, 3].map(|at| words[at].parse().unwrap()),
    )
}

/// Overlapping grains that leave about 30% void, at depth 9.
fn bed(grains: usize) -> Octree {
    let radius = (0.29 / grains as f64).cbrt();
    let centers = inputs::uniform(grains, 1).into_iter().map(|center| center.map(f64::from));
    let bed = centers.fold(Scene::new(), |bed, center| bed.add(Sphere::new(center, radius)));
    Octree::build(&bed, Grid::new([0.0; 3], 1.0, 9).unwrap()).unwrap().outer()
}

/// A million points: a third are field, and the rest are in halos of 20 to 20,000 members, each
/// about 200 times as dense as the mean.
fn halos() -> Vec<[f64; 3]> {
    let (mut random, mut points) = (Random::seed_from_u64(1), inputs::uniform(333_333, 2));
    while points.len() < 1_000_000 {
        let members = 20.0 / random.random_range(0.001..1.0_f32);
        let (center, core) = (random.random::<[f32; 3]>(), 0.0005 * members.cbrt());
        let stars = inputs::plummer(members as usize, random.random());
        points.extend(
            stars.iter().map(|at| [0, 1, 2].map(|x| (center[x] + core * at[x]).rem_euclid(1.0))),
        );
    }
    points.truncate(1_000_000);
    points.shuffle(&mut random);
    points.into_iter().map(|point| point.map(f64::from)).collect()
}

pub fn sets() {
    versus_header();
    for grains in [100, 3000, 100_000] {
        let region = bed(grains);
        let void = region.to_dense().unwrap().into_iter().map(|it| u8::from(it == State::Empty));
        let (peer, theirs, expected) = scipy("label", 512.0, &void.collect::<Vec<_>>());
        let ours = || region.components(State::Empty, Connectivity::Faces).unwrap();
        assert_eq!([ours().len() as u64, ours()[0].cells], expected);
        versus(&format!("Pores of {grains} grains"), best(ours), &peer, theirs);
    }
    let uniform = inputs::uniform(1_000_000, 1).into_iter().map(|it| it.map(f64::from)).collect();
    for (name, points, distance) in [("in halos", halos(), 0.002), ("uniform", uniform, 0.0087)] {
        let bytes: Vec<u8> = points.as_flattened().iter().flat_map(|x| x.to_ne_bytes()).collect();
        let (peer, theirs, expected) = scipy("clusters", distance, &bytes);
        let ours = || PointTree::new(&points).unwrap().clusters(distance).unwrap();
        assert_eq!([ours().sizes.len() as u64, ours().sizes[0].into()], expected);
        versus(&format!("Friends-of-friends, 1M {name}"), best(ours), &peer, theirs);
    }
}

pub fn threads() {
    threads_header();
    on_threads("Refine and balance", || balanced(SHELL, Connectivity::Corners, false));
    let mesh = balanced(SHELL, Connectivity::Corners, false);
    let mut net = vec![0.0; mesh.len()];
    on_threads("Add fluxes", || mesh.add_fluxes(&mut net, |face| mesh.face_area(face)));
    let (region, points) = (bed(3000), halos());
    on_threads("Pores of 3000 grains", || region.components(State::Empty, Connectivity::Faces));
    on_threads("Friends-of-friends", || PointTree::new(&points).unwrap().clusters(0.002));
}

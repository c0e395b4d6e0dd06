//! Meshes against OpenVDB, Embree and parry3d.

use crate::inputs;
use crate::regions::unit_grid;
use crate::report::*;
use crate::surfaces::{NAMES, Surface, array};
use std::process::Command;
use zoctree::{Mesh, Octree, Shape, Solid};
use zoctree_peers::{
    EmbreeMesh, EmbreeQuality, EmbreeRoute, ParryMesh, VdbMask, vdb_mesh_interior,
};

const POINTS: usize = 10_000_000;
/// The depth of the region under exact containment.
const SOLID_DEPTH: u32 = 9;

fn mesh(surface: &Surface) -> Mesh {
    Mesh::new(&surface.vertices, &surface.triangles).unwrap()
}

/// Builds one solid, in a process of its own, and prints the seconds and the peak's rise in KiB.
pub fn voxelize(name: &str, library: &str) {
    let (surface, status) = (Surface::new(name), |key: &str| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status
            .lines()
            .find_map(|line| {
                line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
            })
            .unwrap()
    });
    std::fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = status("VmRSS:");
    let seconds = pool(1).install(|| match library {
        "zoctree" => best_of(1, || Octree::build(&mesh(&surface), unit_grid(10))),
        _ => best_of(1, || vdb_mesh_interior(&surface.vertices, &surface.triangles, 1.0 / 1024.0)),
    });
    println!("{seconds} {}", status("VmHWM:") - before);
}

fn voxelized(name: &str, library: &str) -> [f64; 2] {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--voxelize", name, library])
        .output()
        .unwrap();
    let numbers: Vec<f64> = String::from_utf8(output.stdout)
        .unwrap()
        .split_whitespace()
        .map(|n| n.parse().unwrap())
        .collect();
    [numbers[0], numbers[1]]
}

/// For a point, without and with the builds. Embree is timed on a fiftieth of the points.
fn containment(surface: &Surface, points: &[[f32; 3]]) -> [(f64, f64); 2] {
    let solid = || Solid::build(mesh(surface), unit_grid(SOLID_DEPTH)).unwrap();
    let (built, mut inside, few) = (solid(), Vec::new(), &points[..POINTS / 50]);
    let query = best_of(2, || built.contains_batch_into(points, &mut inside)) / POINTS as f64;
    let (mut theirs, mut answers) = ([f64::INFINITY; 2], vec![false; few.len()]);
    for quality in EmbreeQuality::ALL {
        let embree = || EmbreeMesh::new(&surface.vertices, &surface.triangles, quality);
        let (build, scene) = (best_of(1, embree) / POINTS as f64, embree());
        for route in EmbreeRoute::ALL {
            let query = best_of(1, || scene.contains(few, route, &mut answers)) / few.len() as f64;
            theirs = [theirs[0].min(query), theirs[1].min(query + build)];
        }
    }
    [(query, theirs[0]), (query + best_of(1, solid) / POINTS as f64, theirs[1])]
}

/// Nearest points and rays against parry3d, then rays against Embree.
fn searches(surface: &Surface, points: &[[f32; 3]]) -> [(f64, f64); 3] {
    let (mesh, parry) = (mesh(surface), ParryMesh::new(&surface.vertices, &surface.triangles));
    let (points, rays) = (&points[..50_000], inputs::rays(50_000));
    let flat = inputs::flat_rays(&rays);
    let mut answers = vec![0.0; points.len()];
    // The first query builds the tree that it searches. No side's build is timed here.
    mesh.nearest(points[0]).unwrap();
    let nearest = (
        best_of(2, || mesh.nearest_batch(points)),
        5.0 * best_of(1, || parry.distances(&points[..10_000], &mut answers[..10_000])),
    );
    for (&point, &distance) in points.iter().zip(&answers).take(1000) {
        assert!(
            (mesh.nearest(point).unwrap().unwrap().distance - f64::from(distance)).abs() < 1e-4
        );
    }
    let cast = (
        best_of(2, || mesh.first_hit_batch(&rays)),
        best_of(2, || parry.first_hit_batch(&flat, &mut answers)),
    );
    let hits = mesh.first_hit_batch(&rays).unwrap();
    let agree = hits.iter().zip(&answers).filter(|&(hit, &t)| {
        hit.map_or(t.is_infinite(), |hit| (hit.t - f64::from(t)).abs() < 1e-4)
    });
    assert!(agree.count() as f64 > 0.995 * rays.len() as f64);
    let scene = EmbreeMesh::new(&surface.vertices, &surface.triangles, EmbreeQuality::Medium);
    let embree = EmbreeRoute::ALL
        .map(|route| best_of(1, || scene.first_hit_batch(&flat, route, &mut answers)));
    [nearest, cast, (cast.0, embree.into_iter().fold(f64::INFINITY, f64::min))]
        .map(|(a, b)| (a / 50_000.0, b / 50_000.0))
}

pub fn run() {
    println!(
        "OpenVDB {}, Embree {}, parry3d {}\n",
        VdbMask::version(),
        EmbreeMesh::version(),
        ParryMesh::version()
    );
    header(&[
        "Mesh",
        "Triangles",
        "Memory (of OpenVDB's)",
        "Solid (OpenVDB)",
        "Contains (Embree)",
        "With builds",
        "Nearest (parry3d)",
        "Ray (parry3d)",
        "Ray (Embree)",
    ]);
    let points = inputs::uniform(POINTS, 1);
    for name in NAMES {
        let (surface, [ours, theirs]) =
            (Surface::new(name), ["zoctree", "openvdb"].map(|library| voxelized(name, library)));
        let times = [(ours[0], theirs[0])]
            .into_iter()
            .chain(containment(&surface, &points))
            .chain(searches(&surface, &points));
        let memory = format!("{:.0} MiB ({:.0}%)", ours[1] / 1024.0, 100.0 * ours[1] / theirs[1]);
        println!("| {name} | {} | {memory} |{}", surface.triangles.len(), cells(times));
    }
    println!();
    for name in ["stanford-bunny", "teapot"] {
        let mesh = Mesh::new::<f64>(&array(name, "vertices"), &array(name, "triangles")).unwrap();
        let solid =
            Solid::build(mesh.clone(), zoctree::Grid::around(mesh.bounds(), 7).unwrap()).unwrap();
        let samples: Vec<[f64; 4]> = array(name, "winding");
        let agree = samples
            .iter()
            .filter(|&&[x, y, z, winding]| solid.contains([x, y, z]).unwrap() == (winding > 0.5))
            .count();
        println!(
            "{name}: agrees with libigl's winding number on {agree} of {} points",
            samples.len()
        );
    }
}

pub fn threads() {
    threads_header();
    for name in ["armadillo", "subdivided"] {
        let surface = Surface::new(name);
        on_threads(&format!("Mesh to solid, {name}"), || {
            Octree::build(&mesh(&surface), unit_grid(10))
        });
    }
    let (mesh, points, rays) =
        (mesh(&Surface::new("armadillo")), inputs::uniform(20_000, 1), inputs::rays(200_000));
    on_threads("20000 nearest points", || mesh.nearest_batch(&points));
    on_threads("200000 rays on a mesh", || mesh.first_hit_batch(&rays));
}

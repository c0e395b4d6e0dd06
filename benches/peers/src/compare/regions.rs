//! The sphere of radius 0.4 in the unit cube.

use crate::classic::{Classic, Cube};
use crate::inputs;
use crate::report::*;
use zoctree::{Grid, Octree, Sphere, State};
use zoctree_peers::{NanoMask, VdbMask};

const BALL: Sphere<f64, 3> = Sphere::new([0.5; 3], 0.4);
const POINTER_TREE: &str = "pointer tree";

pub fn unit_grid(depth: u32) -> Grid<3> {
    Grid::new([0.0; 3], 1.0, depth).unwrap()
}

fn ours(depth: u32) -> Octree {
    Octree::build(&BALL, unit_grid(depth)).unwrap()
}

fn classic(depth: u32) -> Classic<8> {
    Classic::build(Cube::UNIT, depth, &|cube| cube.against_sphere(BALL.center, BALL.radius))
}

fn openvdb(depth: u32) -> VdbMask {
    VdbMask::sphere(BALL.center, BALL.radius, depth)
}

/// Our time and the peer's, for one item.
type Times = (f64, f64);

fn build_times(depth: u32) -> Times {
    let counts = ours(depth).cell_counts();
    assert_eq!(counts.full + counts.partial, openvdb(depth).active_voxels());
    (best(|| ours(depth)), best(|| openvdb(depth)))
}

fn point_times(depth: u32, points: &[[f32; 3]]) -> Times {
    let (ball, nano) = (ours(depth), NanoMask::from(&openvdb(depth)));
    let (mut states, mut active) = (Vec::new(), vec![0; points.len()]);
    let ours = best(|| ball.classify_points_into(points, &mut states).unwrap());
    let theirs = best(|| nano.classify(points, &mut active))
        .min(best(|| nano.classify_cached(points, &mut active)));
    assert!(states.iter().zip(&active).all(|(&state, &on)| (state != State::Empty) == (on == 1)));
    (ours / points.len() as f64, theirs / points.len() as f64)
}

fn ray_times(depth: u32) -> Times {
    let (ball, nano, rays) = (ours(depth), NanoMask::from(&openvdb(depth)), inputs::rays(200_000));
    let flat = inputs::flat_rays(&rays);
    let (mut hits, mut ts) = (Vec::new(), vec![0.0; rays.len()]);
    let ours = best(|| ball.first_hit_batch_into(&rays, &mut hits).unwrap());
    let theirs = best(|| nano.first_hit_batch_inexact(&flat, &mut ts))
        .min(best(|| nano.first_hit_batch(&flat, &mut ts)));
    let agree = hits.iter().zip(&ts).filter(|&(hit, &t)| match hit {
        Some(hit) => (hit.t - f64::from(t)).abs() < 1e-4,
        None => t == f32::INFINITY,
    });
    assert!(agree.count() as f64 > 0.999 * rays.len() as f64);
    (ours / rays.len() as f64, theirs / rays.len() as f64)
}

/// Boxes, then spheres. `tree` is merged.
pub fn overlap_times(region: &Octree, tree: &Classic<8>) -> [Times; 2] {
    let (boxes, spheres) = (inputs::boxes(200_000), inputs::spheres(200_000));
    let (mut states, mut expected) = (Vec::new(), vec![State::Empty; boxes.len()]);
    let wide = |v: [f32; 3]| v.map(f64::from);

    let of_boxes = (
        best(|| region.classify_boxes_into(&boxes, &mut states).unwrap()),
        best(|| {
            for (state, query) in expected.iter_mut().zip(&boxes) {
                let (min, max) = (wide(query.min), wide(query.max));
                *state = tree.classify(Cube::UNIT, &|cube| cube.against_box(min, max));
            }
        }),
    );
    assert!(states == expected);
    let of_spheres = (
        best(|| region.classify_spheres_into(&spheres, &mut states).unwrap()),
        best(|| {
            for (state, query) in expected.iter_mut().zip(&spheres) {
                let (center, radius) = (wide(query.center), query.radius.into());
                *state = tree.classify(Cube::UNIT, &|cube| cube.against_sphere(center, radius));
            }
        }),
    );
    assert!(states == expected);
    [of_boxes, of_spheres].map(|(a, b)| (a / boxes.len() as f64, b / boxes.len() as f64))
}

/// Writing, then reading. The pointer tree is painted and merged beforehand.
pub fn df_times(region: &Octree, tree: &Classic<8>) -> [Times; 2] {
    let (outer, text) = (tree.merged(&Classic::Black), region.to_df());
    assert!(text == outer.to_df());
    let read = best(|| Octree::from_df(&text, *region.grid()).unwrap());
    [
        (best(|| region.to_df()), best(|| outer.to_df())),
        (read, best(|| Classic::<8>::from_df(&mut text.bytes()))),
    ]
}

/// Saving, then loading.
fn storage_times(depth: u32) -> [Times; 2] {
    let (ball, mask) = (ours(depth), openvdb(depth));
    let save = || {
        let mut bytes = Vec::new();
        ball.write_zoct(&mut bytes).unwrap();
        bytes
    };
    let (bytes, stream) = (save(), mask.save());
    let load = best(|| Octree::read_zoct(&bytes[..]).unwrap());
    [(best(save), best(|| mask.save())), (load, best(|| VdbMask::load(&stream)))]
}

pub fn reference() {
    let row = |job: &str, peer: &str, (ours, theirs): Times| versus(job, ours, peer, theirs);
    let (vdb, nano) =
        (format!("OpenVDB {}", VdbMask::version()), format!("NanoVDB {}", NanoMask::version()));
    let (ball, points) = (ours(10), inputs::uniform(10_000_000, 1));
    versus_header();
    row("Build", &vdb, build_times(10));
    row("Build", POINTER_TREE, (best(|| ours(10)), best(|| classic(10))));
    row("Classify a point", &nano, point_times(10, &points));
    row("Classify a point, depth 8", &nano, point_times(8, &points));
    row("First hit of a ray", &nano, ray_times(10));
    let [save, load] = storage_times(10);
    row("Save to memory", &vdb, save);
    row("Load from memory", &vdb, load);
    let tree = classic(10).merged(&Classic::Gray);
    let ([boxes, spheres], [write, read]) = (overlap_times(&ball, &tree), df_times(&ball, &tree));
    row("Classify a box", POINTER_TREE, boxes);
    row("Classify a sphere", POINTER_TREE, spheres);
    row("Write DF text", POINTER_TREE, write);
    row("Read DF text", POINTER_TREE, read);
    println!("\nMemory: {} bytes; OpenVDB {} bytes.", ball.heap_bytes(), openvdb(10).bytes());
}

pub fn depths() {
    header(&[
        "Depth",
        "Build (OpenVDB)",
        "Point (NanoVDB)",
        "Ray (NanoVDB)",
        "Save (OpenVDB)",
        "Load (OpenVDB)",
    ]);
    let points = inputs::uniform(10_000_000, 1);
    for depth in 6..=12 {
        let [save, load] = storage_times(depth);
        let times = [build_times(depth), point_times(depth, &points), ray_times(depth), save, load];
        println!("| {depth} |{}", cells(times));
    }
}

pub fn threads() {
    threads_header();
    for depth in [5, 7, 10, 12] {
        on_threads(&format!("Build, depth {depth}"), || ours(depth));
    }
    let bed = crate::scenes::packed_bed();
    on_threads("Build a packed bed, depth 9", || Octree::build(&bed, unit_grid(9)).unwrap());
    let (ball, mut states, mut hits) = (ours(10), Vec::new(), Vec::new());
    for count in [1000, 10_000_000] {
        let points = inputs::uniform(count, 1);
        on_threads(&format!("Classify {count} points"), || {
            ball.classify_points_into(&points, &mut states)
        });
    }
    let (boxes, spheres, rays) =
        (inputs::boxes(200_000), inputs::spheres(200_000), inputs::rays(200_000));
    on_threads("Classify 200000 boxes", || ball.classify_boxes_into(&boxes, &mut states));
    on_threads("Classify 200000 spheres", || ball.classify_spheres_into(&spheres, &mut states));
    on_threads("Cast 200000 rays", || ball.first_hit_batch_into(&rays, &mut hits));
}

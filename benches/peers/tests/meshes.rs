//! The mesh peers on the unit cube.

use zoctree_peers::{EmbreeMesh, EmbreeQuality, EmbreeRoute, ParryMesh, vdb_mesh_interior};

#[rustfmt::skip]
const VERTICES: [[f32; 3]; 8] = [
    [0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.],
    [0., 0., 1.], [1., 0., 1.], [0., 1., 1.], [1., 1., 1.],
];
#[rustfmt::skip]
const TRIANGLES: [[u32; 3]; 12] = [
    [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6], [0, 1, 5], [0, 5, 4],
    [2, 6, 7], [2, 7, 3], [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5],
];

/// From outside, from inside, and a miss.
const RAYS: [[f32; 6]; 3] =
    [[-1., 0.3, 0.6, 2., 0., 0.], [0.3, 0.6, 0.25, 0., 0., 1.], [2., 0.3, 0.6, 1., 0., 0.]];
const HITS: [f32; 3] = [0.5, 0.75, f32::INFINITY];

/// Enough to fill several packets and streams, and leave a part of one.
const REPEATS: usize = 201;

fn assert_close(found: &[f32], expected: &[f32]) {
    let close = found.iter().zip(expected).all(|(a, b)| a == b || (a - b).abs() < 1e-5);
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn openvdb_fills_the_cube() {
    for side in [8, 100, 300_u64] {
        assert_eq!(vdb_mesh_interior(&VERTICES, &TRIANGLES, 1.0 / side as f64), side.pow(3));
    }
}

#[test]
fn embree_answers_by_every_route() {
    let points = [[0.1, 0.3, 0.6], [0.3, 0.6, 0.9], [-1., 0.3, 0.6]].repeat(REPEATS);
    for quality in EmbreeQuality::ALL {
        let mesh = EmbreeMesh::new(&VERTICES, &TRIANGLES, quality);
        for route in EmbreeRoute::ALL {
            let (mut inside, mut t) = ([false; 3 * REPEATS], [0.0; 3 * REPEATS]);
            mesh.contains(&points, route, &mut inside);
            assert_eq!(inside[..], [true, true, false].repeat(REPEATS), "{quality:?} {route:?}");
            mesh.first_hit_batch(&RAYS.repeat(REPEATS), route, &mut t);
            assert_close(&t, &HITS.repeat(REPEATS));
        }
    }
}

#[test]
fn parry_finds_distances_and_hits() {
    let (mesh, mut out) = (ParryMesh::new(&VERTICES, &TRIANGLES), [0.0; 3]);
    mesh.distances(&[[0.1, 0.3, 0.6], [0.3, 0.6, 3.], [4., 5., 0.5]], &mut out);
    assert_close(&out, &[0.1, 2.0, 5.0]);
    mesh.first_hit_batch(&RAYS, &mut out);
    assert_close(&out, &HITS);
}

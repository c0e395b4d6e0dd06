//! The default limits on results, at their full size. CI runs these under a cap on memory and time.

use std::fmt::Debug;
use std::sync::Mutex;
use zoctree::{
    Aabb, BoxTree, Error, Fault, Grid, LeafMesh, Mesh, Octree, PointTree, Pose, Quadtree, Sphere,
};

/// Each test may take a few gigabytes, so they take turns.
static MEMORY: Mutex<()> = Mutex::new(());

fn assert_too_large<T>(result: Result<T, Error>) {
    assert!(matches!(result.map(drop), Err(Error::ResultTooLarge { .. })));
}

fn refusal<T: Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

fn unit_grid<const D: usize>(depth: u32) -> Grid<D> {
    Grid::new([0.0; D], 1.0, depth).unwrap()
}

/// Points in the unit square, of which all pairs make 160 GB.
fn crowd() -> Vec<[f32; 2]> {
    (0..200_000).map(|i| [(i % 500) as f32 / 500.0, (i / 500) as f32 / 400.0]).collect()
}

#[test]
#[ignore = "takes gigabytes"]
fn lists_of_points_past_8_gib_are_refused() {
    let (_turn, points) = (MEMORY.lock(), crowd());
    let (tree, all) = (PointTree::new(&points).unwrap(), Aabb::new([0.0; 2], [1.0; 2]));
    assert_too_large(tree.pairs_within(2.0));
    assert_too_large(tree.within_batch(&points, 2.0));
    assert_too_large(tree.k_nearest_batch(&points, 10_000));
    assert_too_large(tree.in_box_batch(&vec![all; 100_000]));
    assert_too_large(tree.in_shape_batch(&vec![Sphere::new([0.5; 2], 1.0); 20_000]));
    assert_eq!(tree.count_pairs(2.0).unwrap(), 200_000 * 199_999 / 2);
}

#[test]
#[ignore = "takes gigabytes"]
fn lists_of_bodies_past_8_gib_are_refused() {
    let _turn = MEMORY.lock();
    let boxes: Vec<_> = crowd().iter().map(|&at| Aabb::new(at, [1.0; 2])).collect();
    let tree = BoxTree::new(&boxes).unwrap();
    assert_too_large(tree.overlapping_pairs());
    assert_too_large(tree.meeting_batch(&boxes));
}

#[test]
#[ignore = "takes gigabytes"]
fn contacts_and_surfaces_past_their_limit_are_refused() {
    let (_turn, disk) = (MEMORY.lock(), Sphere::new([0.5; 2], 0.4));
    let region = Quadtree::build(&disk, unit_grid(23)).unwrap();
    assert_too_large(region.contacts(&region, &Pose::translation([0.0; 2]).unwrap()));
    assert_too_large(region.shape_contacts(&disk));
    let block = Aabb::new([0.0; 3], [0.5; 3]);
    let mut region = Octree::build(&block, unit_grid(14)).unwrap();
    region.add(&Aabb::new([0.9; 3], [0.9001; 3])).unwrap();
    assert_too_large(region.surface());
    assert_too_large(region.to_dense());
}

#[test]
#[ignore = "takes gigabytes"]
fn trees_and_meshes_past_their_limit_are_refused() {
    let _turn = MEMORY.lock();
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(16));
    assert!(refusal(ball).contains("100000000 nodes"));

    let mut mesh = LeafMesh::uniform(unit_grid::<3>(21), 1).unwrap();
    assert!(refusal(mesh.refine(|leaf| leaf.level() < 12)).contains("250000000 leaves"));
    assert_eq!(mesh.len(), 8);
    let fractions = mesh.solid_fractions(&Sphere::new([0.5; 3], 0.4), 1e-5);
    assert!(refusal(fractions).contains("tolerance"));

    // Pages of zeros that are never read take no memory.
    let triangles = Mesh::new(&[[0.0; 3]], &vec![[0; 3]; 1 << 29]);
    assert!(matches!(triangles, Err(Error::Input { fault: Fault::TooManyTriangles, .. })));
}

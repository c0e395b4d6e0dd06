//! Files of every format, against what was put in them.
#![cfg(feature = "io")]

mod arrays;
mod lidar;
mod manual;
mod meshes;
mod mutations;
#[cfg(feature = "cli")]
mod real_data;
mod scenes;
mod tables;
mod volumes;
mod vtu;

use std::path::Path;
use zoctree::Octree;
use zoctree::io::{self, Content, Model, RawMesh, ReadOptions};

/// What `read` makes of a file with this name and these bytes.
fn with_file<T>(
    name: &str,
    bytes: impl AsRef<[u8]>,
    read: impl FnOnce(&Path) -> io::Result<T>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read(&folder.path().join(name)).map_err(|error| error.to_string())
}

fn mesh(name: &str, bytes: impl AsRef<[u8]>) -> Result<RawMesh, String> {
    with_file(name, bytes, |path| Ok(io::read_mesh(path, &ReadOptions::default())?.0))
}

fn points(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<[f64; 3]>, String> {
    with_file(name, bytes, |path| Ok(io::read_points(path, &ReadOptions::default())?.0))
}

fn tree_at(path: &Path, unknown_as_partial: bool) -> io::Result<Octree> {
    let mut options = ReadOptions::default();
    options.unknown_as_partial = unknown_as_partial;
    match io::read(path, &options)?.content {
        Content::Space(Model::Tree(tree) | Model::UnplacedTree(tree)) => Ok(tree),
        other => panic!("not an octree: {other:?}"),
    }
}

fn tree(name: &str, bytes: impl AsRef<[u8]>) -> Result<Octree, String> {
    with_file(name, bytes, |path| tree_at(path, true))
}

fn written<T>(write: impl FnOnce(&mut Vec<u8>) -> io::Result<T>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, words: &str) {
    let message = outcome.unwrap_err();
    assert!(message.contains(words), "`{message}` lacks `{words}`");
}

/// The signed volume and the area.
fn measures(mesh: &RawMesh) -> [f64; 2] {
    mesh.triangles.iter().fold([0.0; 2], |[volume, area], triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
        let normal = [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
        let along = |vector: [f64; 3]| (0..3).map(|axis| vector[axis] * normal[axis]).sum::<f64>();
        [volume + along(a) / 6.0, area + along(normal).sqrt() / 2.0]
    })
}

use crate::{measures, tree, tree_at, written};
use serde_json::Value;
use std::collections::HashSet;
use std::path::PathBuf;
use zoctree::io::{self, ReadOptions};
use zoctree::{Aabb, Shape, State};

/// Each file of `kind` with its facts.
fn files(kind: &str) -> Vec<(PathBuf, Value)> {
    let folder =
        std::env::var_os("ZOCTREE_DATA").expect("ZOCTREE_DATA names the folder of real data");
    let folder = PathBuf::from(folder);
    let facts: Value =
        serde_json::from_slice(&std::fs::read(folder.join("facts.json")).unwrap()).unwrap();
    let all = facts["files"].as_object().unwrap().iter();
    let files: Vec<_> = all
        .filter(|(_, facts)| facts["kind"] == kind)
        .map(|(name, facts)| (folder.join(name), facts.clone()))
        .collect();
    assert!(!files.is_empty());
    files
}

/// The facts of text PLY were taken in `f32`.
fn has_bounds(Aabb { min, max }: Aabb<f64, 3>, facts: &Value) -> bool {
    let known: [[f64; 3]; 2] = serde_json::from_value(facts.clone()).unwrap();
    let is_close = |(&a, &b): (&f64, &f64)| (a - b).abs() < 1e-9 || f64::from(a as f32) == b;
    [min, max].as_flattened().iter().zip(known.as_flattened()).all(is_close)
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn clouds_match_their_facts() {
    for (path, facts) in files("points") {
        let (mut points, _) = io::read_points::<3>(&path, &ReadOptions::default()).unwrap();
        assert_eq!(facts["count"], points.len(), "{path:?}");
        assert!(has_bounds(Aabb::around(&points), &facts["bounds"]), "{path:?}");
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let repeats = points.windows(2).filter(|pair| pair[0] == pair[1]).count();
        assert_eq!(facts["exact_duplicates"], repeats, "{path:?}");
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn meshes_match_their_facts() {
    for (path, facts) in files("mesh") {
        let (mesh, _) = io::read_mesh(&path, &ReadOptions::default()).unwrap();
        assert_eq!(facts["triangles"], mesh.triangles.len(), "{path:?}");
        let corners = mesh.triangles.as_flattened().iter();
        let used: Vec<_> = corners.map(|&corner| mesh.vertices[corner as usize]).collect();
        assert!(has_bounds(Aabb::around(&used), &facts["bounds"]), "{path:?}");
        for (found, key) in measures(&mesh).into_iter().zip(["volume", "area"]) {
            let is_close = |known: f64| (found - known).abs() <= 1e-6 * known.abs();
            assert!(facts[key].as_f64().is_none_or(is_close), "{path:?}: {key} {found}");
        }
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn the_strips_of_a_scanned_head_close_it() {
    let (path, _) = files("points").into_iter().find(|file| file.0.ends_with("igea.ply")).unwrap();
    let (head, _) = io::read_mesh(path, &ReadOptions::default()).unwrap();
    assert_eq!(head.triangles.len(), 2 * head.vertices.len() - 4, "Euler's formula");
    let edges: HashSet<_> =
        head.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert_eq!(edges.len(), 3 * head.triangles.len());
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn maps_match_their_facts_and_survive_a_round_trip() {
    for (path, facts) in files("octomap") {
        let (occupied, map) = (tree_at(&path, false).unwrap(), tree_at(&path, true).unwrap());
        let cells = facts["occupied_finest_voxels"].as_f64().unwrap();
        let volume = cells * facts["resolution"].as_f64().unwrap().powi(3);
        assert!((occupied.volume().max / volume - 1.0).abs() < 1e-12);
        assert!(has_bounds(occupied.bounds(), &facts["occupied_bounds"]));
        assert_eq!(facts["free_finest_voxels"], map.complement().cell_counts().full);
        let copy = written(|file| io::write_bt(&map, State::Partial, file));
        assert_eq!(tree("copy.bt", copy), Ok(map));
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn voxel_models_match_their_facts() {
    for (path, facts) in files("binvox") {
        let model = tree_at(&path, false).unwrap();
        assert_eq!(facts["filled"], model.cell_counts().full);
        let (side, states) = (model.grid().resolution() as usize, model.to_dense().unwrap());
        for axis in 0..3 {
            let filled = (0..states.len()).filter(|&cell| states[cell] == State::Full);
            let sum: usize = filled.map(|cell| cell / side.pow(axis as u32) % side).sum();
            assert_eq!(facts["filled_index_sum_xyz"][axis], sum);
        }
    }
}

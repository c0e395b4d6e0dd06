use crate::common::Random;
use crate::samples::{Soup, winding};
use rand::prelude::*;
use std::path::PathBuf;
use zoctree::io::{ReadOptions, read_mesh};
use zoctree::*;

fn data() -> PathBuf {
    std::env::var_os("ZOCTREE_DATA").expect("ZOCTREE_DATA names the folder of real data").into()
}

fn read(name: &str) -> (Mesh, Soup) {
    let (raw, _) = read_mesh(data().join(name), &ReadOptions::default()).unwrap();
    let soup =
        raw.triangles.iter().map(|triangle| triangle.map(|v| raw.vertices[v as usize])).collect();
    (Mesh::new(&raw.vertices, &raw.triangles).unwrap(), soup)
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn the_volumes_of_closed_meshes_lie_within_the_bounds() {
    let facts: serde_json::Value =
        serde_json::from_slice(&std::fs::read(data().join("facts.json")).unwrap()).unwrap();
    let files = facts["files"].as_object().unwrap().iter();
    let closed: Vec<_> =
        files.filter_map(|(name, facts)| Some((name, facts["volume"].as_f64()?.abs()))).collect();
    assert!(closed.len() >= 6);
    for (name, volume) in closed {
        let mesh = read(name).0;
        assert!(mesh.report().certified, "{name}");
        for offset in [[0.0; 3], [5e5, 5e6, 0.0]] {
            let moved = mesh.clone().moved(&Pose::translation(offset).unwrap());
            for depth in 5..=10 {
                let Bounds { min, max } =
                    Octree::build(&moved, Grid::around(moved.bounds(), depth).unwrap())
                        .unwrap()
                        .volume();
                // A cube fills its grid, and its bounds then differ from the fact only by rounding.
                assert!(
                    min <= volume * (1.0 + 1e-9) && volume <= max * (1.0 + 1e-9),
                    "{name}, depth {depth}"
                );
                assert!(depth < 10 || min > 0.8 * max, "{name}: {min} to {max}");
            }
        }
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn open_meshes_agree_with_the_plain_winding_number() {
    let random = &mut Random::seed_from_u64(1);
    for name in ["meshes/stanford-bunny.obj", "meshes/teapot.obj"] {
        let (mesh, soup) = read(name);
        let bounds @ Aabb { min, max } = mesh.bounds();
        let solid = Solid::build(mesh, Grid::around(bounds, 7).unwrap()).unwrap();
        let points =
            (0..2000).map(|_| [0, 1, 2].map(|axis| random.random_range(min[axis]..max[axis])));
        let wrong = points.filter(|&p| solid.contains(p).unwrap() != (winding(&soup, p) > 0.5));
        assert!(wrong.count() <= 2, "{name}");
    }
}

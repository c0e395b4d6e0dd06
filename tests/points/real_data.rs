use serde_json::Value;
use std::path::PathBuf;
use zoctree::io::{self, ReadOptions};
use zoctree::*;

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn molecular_systems_have_their_known_pair_counts() {
    let folder =
        std::env::var_os("ZOCTREE_DATA").expect("ZOCTREE_DATA names the folder of real data");
    let folder = PathBuf::from(folder);
    let facts: Value =
        serde_json::from_slice(&std::fs::read(folder.join("facts.json")).unwrap()).unwrap();
    let mut checked = 0;
    for (name, facts) in facts["files"].as_object().unwrap() {
        let Some(counts) = facts["periodic_pairs"].as_array() else { continue };
        let (points, _) = io::read_points::<3>(folder.join(name), &ReadOptions::default()).unwrap();
        let vectors = serde_json::from_value(facts["box_vectors"].clone()).unwrap();
        let cell = PeriodicBox::triclinic(vectors, [true; 3]).unwrap();
        let tree = PointTree::periodic(&points, cell).unwrap();
        for count in counts {
            let (cutoff, pairs) =
                (count["cutoff"].as_f64().unwrap(), count["pairs"].as_u64().unwrap());
            let listed = |options| tree.neighbor_list(cutoff, options).unwrap().pair_count() as u64;
            assert_eq!(tree.count_pairs(cutoff).unwrap(), pairs, "{name}");
            assert_eq!(
                [listed(ListOptions::HALF), listed(ListOptions::FULL)],
                [pairs, 2 * pairs],
                "{name}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 6);
}

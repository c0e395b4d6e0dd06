//! `zoctree combine`.

use crate::Folder;
use serde_json::json;

const LOW: (&str, &str) =
    ("a.toml", "shape = [{ type = 'box', min = [0, 0, 0], max = [2, 2, 2] }]");
const HIGH: (&str, &str) =
    ("b.toml", "shape = [{ type = 'box', min = [1, 1, 1], max = [4, 4, 4] }]");

#[test]
fn each_operation_gives_its_known_volume_on_a_grid_that_covers_both() {
    let folder = Folder::with(&[LOW, HIGH]);
    for (operation, volume) in
        [("union", 34.0), ("intersection", 1.0), ("difference", 7.0), ("xor", 33.0)]
    {
        let result = folder.json(&format!("combine {operation} a.toml b.toml -o c.zoct"));
        assert_eq!((&result["side"], &result["depth"]), (&json!(4.0), &json!(8)));
        assert_eq!(result["volume"], json!([volume, volume]));
        assert_eq!(folder.json("info c.zoct")["volume"], result["volume"]);
    }
}

#[test]
fn meshes_combine_and_collide_as_the_boxes_that_they_bound() {
    let folder = Folder::with(&[LOW, HIGH]);
    folder.summary("build a.toml --depth 2 -o a.stl");
    folder.summary("build b.toml --depth 2 -o b.obj");
    assert_eq!(folder.json("combine union a.stl b.obj")["volume"], json!([34.0, 34.0]));
    assert_eq!(folder.json("collide a.stl b.obj")["result"], "overlapping");
    assert_eq!(folder.json("collide a.stl b.obj --translate 1.5,0,0")["result"], "apart");
}

#[test]
fn stored_trees_keep_their_cells_and_the_summary_says_what_was_resampled() {
    let folder = Folder::with(&[LOW, HIGH]);
    folder.summary("build a.toml --depth 3 -o a.zoct");
    folder.summary("build b.toml --origin 0,0,0 --side 8 --depth 5 -o wide.zoct");
    let result = folder.json("combine union a.zoct wide.zoct");
    assert_eq!((&result["side"], &result["cell_size"]), (&json!(8.0), &json!(0.25)));
    assert_eq!(result["volume"], json!([34.0, 34.0]));
    assert_eq!([0, 1].map(|n| &result["inputs"][n]["method"]), ["resampled", "kept"]);
    let summary = folder.summary("combine union a.zoct b.toml");
    assert!(
        summary.contains("a.zoct: resampled") && summary.contains("b.toml: built"),
        "{summary}"
    );
    assert_eq!(folder.json("combine union a.zoct b.toml --cell 1")["depth"], 2);
}

#[test]
fn a_given_grid_that_clips_one_input_names_it() {
    let folder = Folder::with(&[LOW, HIGH]);
    let result = folder.json("combine union b.toml a.toml --origin 0,0,0 --side 2");
    assert_eq!((&result["clipped"], &result["volume"]), (&json!(true), &json!([8.0, 8.0])));
    assert!(result["notes"][0].as_str().unwrap().starts_with("b.toml: the grid clips"));
}

#[test]
fn two_df_quadtrees_line_up() {
    let folder = Folder::with(&[("a.df", "(BBWW"), ("b.df", "(W(BWWWBW")]);
    folder.summary("combine xor a.df b.df -o c.df");
    assert_eq!(folder.text("c.df"), "(B(WBBBBW\n");
}

#[test]
fn inputs_that_cannot_be_combined_are_refused_and_nothing_is_written() {
    let folder = Folder::with(&[LOW, HIGH, ("flat.csv", "0,0\n1,1\n"), ("a.df", "(BWWWWWWW")]);
    for (arguments, cause) in [
        ("union a.toml flat.csv", "flat.csv is in 2D, but a.toml is in 3D"),
        ("union a.toml a.df", "a.df: DF holds no grid"),
        ("union a.toml b.toml --rule centers", "cells alone have no shape"),
        ("union a.toml ball.toml --max-nodes 2", "--max-nodes"),
        ("sum a.toml b.toml", "possible values"),
    ] {
        let message = folder.refusal(&format!("combine {arguments} -o c.df"));
        assert!(message.contains(cause) && !folder.path("c.df").exists(), "{message}");
    }
}
